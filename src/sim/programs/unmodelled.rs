//! Programs that monban has no model of.

use super::process::{Outcome, Process, Status};
use crate::model::effect::{Effect, Reading};
use crate::model::value::Value;
use crate::sim::world::Kind;

/// Options whose file a program uses without showing it.
const USES: &[&str] = &[
    "env-file",
    "envfile",
    "env_file",
    "dotenv",
    "dotenv-path",
    "env-path",
    "kubeconfig",
    "key",
    "keyfile",
    "key-file",
    "key-path",
    "private-key",
    "private-key-file",
    "identity",
    "identity-file",
    "ssh-key",
    "tls-key",
    "tlskey",
    "ssl-key",
    "ssl-keyfile",
    "sslkey",
    "client-key",
    "inkey",
    "CAkey",
    "signkey",
    "keyout",
    "keystore",
    "cert",
    "certfile",
    "cert-file",
    "cacert",
    "netrc-file",
    "userconfig",
    "credentials",
    "credentials-file",
    "credential-file",
    "state",
    "exclude",
    "ignore",
    "ignore-pattern",
];

/// Programs that neither write files nor show what is in them.
pub const HARMLESS: &[&str] = &[
    "file", "wc", "du", "df", "tree", "type", "lsof", "getfacl", "eza", "exa", "ps", "uname", "whoami", "id",
    "hostname", "man", "ssh-add", "whereis", "whence", "where", "nproc", "uptime", "free", "pgrep", "pidof", "locale",
    "getconf", "sw_vers", "cal", "bc", "expr", "tput", "tty", "groups", "logname", "lscpu", "lsblk", "vm_stat", "mdls",
    "mdfind", "factor", "numfmt", "netstat", "ss", "dig", "nslookup", "ping",
];

/// It may write anything, and passes unless it is handed a secret file.
pub fn run(process: &mut Process) -> Outcome {
    hand_over(process, process.args);
    unseen(process)
}

/// Like [`run`], for a program that has been followed in part. What it has printed so far is kept.
pub fn run_after_output(process: &mut Process) -> Outcome {
    hand_over(process, process.args);
    unseen_after_output(process)
}

/// Like [`unseen`], and keeps what the program has printed so far.
pub fn unseen_after_output(process: &mut Process) -> Outcome {
    let mut printed = std::mem::take(&mut process.stdout);
    let outcome = unseen(process);
    printed.append(process.view.world, &process.stdout)?;
    process.stdout = printed;
    outcome
}

/// Like [`run`], for a program whose arguments are not files that it shows.
pub fn unseen(process: &mut Process) -> Outcome {
    process.note_unseen_work();
    process.print_unknown();
    Ok(Status::Unknown)
}

/// It neither writes files nor shows what is in them.
pub fn harmless(process: &mut Process) -> Outcome {
    process.print_unknown();
    Ok(Status::Unknown)
}

/// A call sleeps to wait for something else to happen, such as a build that writes a file.
pub fn sleep(process: &mut Process) -> Outcome {
    process.view.world.allow_for_unseen_changes();
    // `timeout` may cut it short.
    Ok(Status::Likely)
}

pub fn hand_over(process: &mut Process, words: &[Value]) {
    const LONGEST_PATH: usize = 1024;
    let mut previous = "";
    for word in words {
        let is_used = previous.starts_with('-') && USES.contains(&previous.trim_start_matches('-'));
        if !is_used && !word.starts_with('-') && word.len() <= LONGEST_PATH && word.is_known() {
            let target = process.target(word);
            if process.view.kind(&target.path) == Some(Kind::File) {
                process.record(Effect::Read { target, how: Reading::Handed });
            }
        }
        previous = word;
    }
}
