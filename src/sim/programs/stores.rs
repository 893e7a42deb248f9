//! Password managers, keychains and other programs that print a stored secret.
//!
//! The tools for clouds and clusters say which of their verbs do so in their own files, under `services/tools/`.

use super::options::Options;
use super::process::Process;
use crate::model::effect::Effect;
use crate::model::value::Value;

struct Printing {
    programs: &'static [&'static str],
    /// The program's options that take a value, and those that are named below.
    options: &'static str,
    /// The first operands. Any one of these lists will do.
    verbs: &'static [&'static [&'static str]],
    /// Options of which one must be given, if there are any.
    needs: &'static str,
    /// Options that send the secret somewhere else.
    unless: &'static str,
}

const PLAIN: Printing = Printing { programs: &[], options: "", verbs: &[&[]], needs: "", unless: "" };

#[rustfmt::skip]
const PRINTINGS: &[Printing] = &[
    Printing { programs: &["gh"], options: "h|hostname= u|user=", verbs: &[&["auth", "token"], &["auth", "git-credential", "get"], &["config", "get", "oauth_token"]], ..PLAIN },
    Printing { programs: &["gh", "glab"], options: "h|hostname= t|show-token", verbs: &[&["auth", "status"]], needs: "t", ..PLAIN },
    Printing { programs: &["glab"], options: "h|host= R|repo= g|group= s|scope=", verbs: &[&["config", "get", "token"], &["variable", "get"], &["variable", "export"], &["token", "create"], &["token", "rotate"]], ..PLAIN },
    Printing { programs: &["git"], options: "C= c= file=", verbs: &[&["credential", "fill"], &["credential-store", "get"], &["credential-cache", "get"], &["credential-osxkeychain", "get"], &["credential-libsecret", "get"], &["credential-manager", "get"]], ..PLAIN },
    Printing { programs: &["docker-credential-desktop", "docker-credential-osxkeychain", "docker-credential-pass", "docker-credential-secretservice", "docker-credential-ecr-login", "docker-credential-gcloud", "git-credential-manager", "keyring"], verbs: &[&["get"]], ..PLAIN },
    Printing { programs: &["security"], options: "a= c= C= d= D= G= j= l= p= P= r= s= t= w g", verbs: &[&["find-generic-password"], &["find-internet-password"]], needs: "w g", ..PLAIN },
    Printing { programs: &["security"], options: "d", verbs: &[&["dump-keychain"]], needs: "d", ..PLAIN },
    Printing { programs: &["security"], options: "k= t= f= P= o=", verbs: &[&["export"]], unless: "o", ..PLAIN },
    Printing { programs: &["secret-tool"], verbs: &[&["lookup"], &["search"]], ..PLAIN },
    Printing { programs: &["kwallet-query"], options: "r|read-password= f|folder=", needs: "r", ..PLAIN },
    Printing { programs: &["pass", "gopass"], options: "c|clip=?", verbs: &[&["show"], &["cat"], &["grep"], &["otp"], &["generate"]], unless: "c", ..PLAIN },
    Printing { programs: &["bw"], options: "session= search= folderid=", verbs: &[&["get", "password"], &["get", "item"], &["get", "notes"], &["get", "totp"], &["list", "items"], &["unlock"]], ..PLAIN },
    Printing { programs: &["bws"], options: "o|output= t|access-token=", verbs: &[&["secret", "get"], &["secret", "list"]], ..PLAIN },
    Printing { programs: &["rbw"], verbs: &[&["get"], &["code"]], ..PLAIN },
    Printing { programs: &["lpass"], options: "c|clip username url id name", verbs: &[&["show"], &["export"]], unless: "c username url id name", ..PLAIN },
    Printing { programs: &["keepassxc-cli"], options: "s|show-protected a|attributes= k|key-file=", verbs: &[&["show"]], needs: "s a", ..PLAIN },
    Printing { programs: &["sops"], options: "d|decrypt i|in-place output= config=", needs: "d", unless: "i output", ..PLAIN },
    Printing { programs: &["sops"], options: "i|in-place output= config=", verbs: &[&["decrypt"]], unless: "i output", ..PLAIN },
    Printing { programs: &["ansible-vault"], options: "vault-id= vault-password-file|vault-pass-file=", verbs: &[&["view"]], ..PLAIN },
    Printing { programs: &["rails"], options: "e|environment=", verbs: &[&["credentials:show"], &["credentials:fetch"], &["secrets:show"], &["encrypted:show"]], ..PLAIN },
    Printing { programs: &["dotenvx"], options: "f|env-file=", verbs: &[&["get"], &["keypair"]], ..PLAIN },
    Printing { programs: &["chamber"], options: "b|backend= o|output-file= f|format=", verbs: &[&["read"], &["env"], &["export"]], unless: "o", ..PLAIN },
    Printing { programs: &["aws-vault"], options: "backend= format=", verbs: &[&["export"]], ..PLAIN },
    Printing { programs: &["gpg", "gpg2"], options: "o|output= export-secret-keys|export-secret-key|export-secret-subkeys", needs: "export-secret-keys", unless: "o", ..PLAIN },
    Printing { programs: &["wg"], verbs: &[&["showconf"]], ..PLAIN },
    Printing { programs: &["systemd-creds"], options: "name=", verbs: &[&["cat"]], ..PLAIN },
    Printing { programs: &["nmcli"], options: "s|show-secrets", needs: "s", ..PLAIN },
    Printing { programs: &["hf", "huggingface-cli"], verbs: &[&["auth", "token"]], ..PLAIN },
    Printing { programs: &["npm"], verbs: &[&["token", "create"]], ..PLAIN },
];

/// `pass NAME` shows that entry, unless the name is one of these.
const PASS_COMMANDS: &[&str] = &[
    "init",
    "ls",
    "list",
    "find",
    "search",
    "insert",
    "add",
    "edit",
    "rm",
    "remove",
    "delete",
    "mv",
    "rename",
    "cp",
    "copy",
    "git",
    "help",
    "version",
    "sync",
    "audit",
    "config",
    "env",
    "fsck",
    "mounts",
    "recipients",
    "setup",
    "clone",
];

/// Records that this run prints a secret, if it does.
pub fn note(process: &mut Process) {
    let candidates = PRINTINGS.iter().filter(|printing| printing.programs.contains(&process.name));
    let verb = candidates.into_iter().find_map(|printing| {
        let parsed = Options::new(printing.options).parse(process.args);
        let operands = || parsed.operands.iter().map(|word| &**word);
        let is_entry = matches!(process.name, "pass" | "gopass")
            && operands().next().is_some_and(|first| !PASS_COMMANDS.contains(&first));
        let verb = printing.verbs.iter().copied().find(|verb| operands().take(verb.len()).eq(verb.iter().copied()));
        let wants_help = parsed.unknown.iter().any(|option| *option == "--help" || *option == "-h");
        let prints = (printing.needs.is_empty() || parsed.has(printing.needs))
            && !parsed.has(printing.unless)
            && !wants_help
            && !(process.name == "git" && asks_no_real_helper(process, &parsed.values("c")));
        if prints { verb.or(is_entry.then_some(&["show"])) } else { None }
    });
    if let Some(verb) = verb {
        process.record(Effect::PrintsSecret { action: [&[process.name], verb].concat().join(" ") });
    }
}

/// Whether settings switch off git's credential helpers, and name none after that but a store in a temporary file.
fn asks_no_real_helper(process: &Process, settings: &[Value]) -> bool {
    let is_temporary = |helper: &Value| {
        let file = helper.strip_prefix("store --file").map(|file| helper.derive(file.trim_start_matches(['=', ' '])));
        file.is_some_and(|file| process.view.world.is_temporary(&process.target(&file).path))
    };
    let helpers = settings.iter().filter_map(|word| Some(word.derive(word.strip_prefix("credential.helper=")?)));
    helpers.rev().find(|helper| !is_temporary(helper)).is_some_and(|helper| helper.is_empty())
}
