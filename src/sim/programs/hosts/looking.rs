//! The commands that only look around on another host or in a container.

use crate::model::value::Value;
use crate::sim::programs::{unmodelled, wrappers};

/// Programs that read files and have no option to write one.
const READERS: &[&str] =
    &["cat", "zcat", "head", "tail", "ls", "grep", "egrep", "zgrep", "cut", "stat", "pwd", "echo", "jq", "printenv"];
/// Viewers that can also write or send. Where their effects are not followed, they do not count as looking.
const VERSATILE: &[&str] = &["awk", "gawk", "mawk", "sed", "curl", "openssl"];

/// Programs that only look, unless [`CHANGING_OPTIONS`] says otherwise.
#[rustfmt::skip]
const VIEWERS: &[&str] = &[
    "journalctl", "dmesg", "uptime", "free", "top", "htop", "atop", "vmstat", "iostat", "mpstat", "pidstat", "sar", "iotop", "w", "who",
    "last", "lastlog", "users", "groups", "getent", "nproc", "lscpu", "lsblk", "lsmem", "lsmod", "lspci", "lsusb", "blkid", "findmnt",
    "mountpoint", "lsb_release", "sw_vers", "getconf", "locale", "ss", "netstat", "ping", "ping6", "traceroute", "tracepath", "mtr", "dig",
    "nslookup", "host", "whois", "pgrep", "pidof", "pstree", "nvidia-smi", "sensors", "whereis", "locate", "ncdu", "dpkg-query", "apt-cache",
    "getenforce", "sestatus", "pg_isready", "lvs", "vgs", "pvs", "zegrep", "tty", "expr", "bc", "numfmt", "awk", "gawk", "mawk", "sed",
    "curl", "openssl", "squeue", "sinfo", "sacct", "systemd-cgls", "systemd-analyze", "ulimit", "history", "logout",
];
/// The starts of the options under which a viewer changes something.
const CHANGING_OPTIONS: &[(&str, &[&str])] = &[
    ("journalctl", &["--vacuum", "--rotate", "--flush"]),
    ("dmesg", &["-C", "-c", "--clear", "--read-clear"]),
    ("ss", &["-K", "--kill"]),
    ("nvidia-smi", &["-r", "--gpu-reset", "-pl", "-pm"]),
];
/// Subcommands that only look, in any program.
#[rustfmt::skip]
const LOOKING_VERBS: &[&str] = &[
    "status", "list", "ls", "show", "logs", "log", "tail", "info", "version", "help", "ps", "top", "stats", "describe", "inspect", "get",
    "cat", "search", "history", "check", "configtest", "validate", "is-active", "is-enabled", "is-failed", "is-system-running", "jlist",
    "certificates", "freeze", "outdated", "policy", "diff", "ping",
];
/// Programs that only look when they have no operand, and no option but these.
#[rustfmt::skip]
const LOOKING_OPTIONS: &[(&str, &[&str])] = &[
    ("nginx", &["-t", "-T", "-q"]), ("apachectl", &["-t", "-S", "-M"]), ("apache2ctl", &["-t", "-S", "-M"]), ("httpd", &["-t", "-S", "-M"]),
    ("sshd", &["-t", "-T"]), ("crontab", &["-l"]), ("mount", &["-l"]), ("systemctl", &["--failed", "--no-pager", "--all"]),
    ("timedatectl", &[]), ("hostnamectl", &[]), ("ifconfig", &["-a"]), ("route", &["-n"]), ("arp", &["-a", "-n"]), ("sysctl", &["-a"]),
    ("swapon", &["-s", "--show"]), ("service", &["--status-all"]),
];
/// Programs whose first option says whether they only look, and the starts of the options that do.
const QUERY_OPTIONS: &[(&str, &[&str])] = &[
    ("dpkg", &["-l", "-L", "-s", "-S", "--list", "--get-selections"]),
    ("rpm", &["-q"]),
    ("pacman", &["-Q"]),
    ("iptables", &["-L", "-S", "-nL", "-nvL", "-vnL"]),
    ("fdisk", &["-l"]),
    ("screen", &["-ls", "-list"]),
    ("nc", &["-z", "-vz"]),
];

/// Options before a verb whose value is the next word.
const VALUED_OPTIONS: &[(&str, &[&str])] = &[
    (
        "systemctl",
        &["-n", "--lines", "-o", "--output", "-p", "--property", "-t", "--type", "--state", "-M", "--machine"],
    ),
    ("supervisorctl", &["-c", "--configuration", "-s", "--serverurl"]),
];

/// For a program whose effects on files are judged apart from this.
pub fn only_looks(name: &str, words: &[Value]) -> bool {
    let listed = |table: &[(&str, &'static [&'static str])]| {
        table.iter().find(|(own, _)| *own == name).map(|(_, options)| *options)
    };
    let starts_with_any = |word: &Value, starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    if VIEWERS.contains(&name) {
        return !words.iter().any(|word| starts_with_any(word, listed(CHANGING_OPTIONS).unwrap_or_default()));
    }
    let valued = listed(VALUED_OPTIONS).unwrap_or_default();
    let previous = [""].into_iter().chain(words.iter().map(|word| &**word));
    let operands =
        words.iter().zip(previous).filter(|(word, previous)| !word.starts_with('-') && !valued.contains(previous));
    let mut operands = operands.map(|(word, _)| &**word);
    let is_looking =
        |verb: &str| LOOKING_VERBS.contains(&verb) || verb.starts_with("list-") || verb.starts_with("show-");
    let has_looking_verb = match name {
        // The verb of these comes after what it acts on, and `ip` needs none to look.
        "ip" => operands.nth(1).is_none_or(is_looking),
        "service" | "rc-service" => operands.nth(1).is_some_and(is_looking),
        _ => operands.next().is_some_and(is_looking),
    };
    has_looking_verb
        || asks_about_itself(words)
        || listed(LOOKING_OPTIONS).is_some_and(|options| words.iter().all(|word| options.contains(&&**word)))
        || listed(QUERY_OPTIONS).zip(words.first()).is_some_and(|(options, first)| starts_with_any(first, options))
}

fn asks_about_itself(words: &[Value]) -> bool {
    matches!(words, [only] if matches!(&**only, "-v" | "-V" | "-version" | "--version" | "--help"))
}

/// For a command of which nothing else is judged. Only programs that are known by name count.
pub fn command_only_looks(words: &[Value]) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    let name = &*program.base_name();
    READERS.contains(&name)
        || (program.is_known() && !program.contains('/') && asks_about_itself(arguments))
        || unmodelled::HARMLESS.contains(&name)
        || (VIEWERS.contains(&name) && !VERSATILE.contains(&name) && only_looks(name, arguments))
}

/// The same for a list or pipeline of plain commands. A redirection or a substitution may do anything.
pub fn text_only_looks(text: &Value) -> bool {
    let plain = text.replace("2>&1", "").replace("2>/dev/null", "");
    let mut commands = plain.split(['|', ';', '&', '\n']).filter(|command| !command.trim().is_empty());
    text.is_known()
        && !plain.contains(['>', '`', '('])
        && commands.all(|command| command_only_looks(&wrappers::split(&text.derive(command))))
}
