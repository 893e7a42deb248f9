//! Programs that run another command, changing at most its folder and variables.

use super::names::plain_name;
use super::options::Options;
use super::process::{Halt, Outcome, Process, Program, Status};
use super::services::environment;
use super::{producers, unmodelled};
use crate::model::value::Value;

/// The fields that name options do so in the syntax of [`Options`].
struct Wrapper {
    names: &'static [&'static str],
    options: &'static str,
    /// The subcommands that run a command, if it has subcommands.
    verbs: &'static [&'static str],
    /// Operands before the command, such as a duration.
    skips: usize,
    /// The option that names a folder to run in.
    folder: &'static str,
    /// Options whose value is shell text.
    script: &'static str,
    /// Options whose value is `NAME=value`.
    variables: &'static str,
    /// Options that name an env file to load. With none of them given, `.env` is loaded.
    env_files: &'static str,
    /// Options under which nothing is run.
    inert: &'static str,
    command: Command,
}

#[derive(PartialEq)]
enum Command {
    /// The operands are a program and its arguments.
    Words,
    /// The operands are joined and given to a shell.
    Joined,
    /// Each operand is given to a shell of its own.
    EachOperand,
    /// It follows `--`, whatever stands before.
    AfterDashes,
    /// The standard input is given to a shell.
    Input,
}

const PLAIN: Wrapper = Wrapper {
    names: &[],
    options: "",
    verbs: &[],
    skips: 0,
    folder: "",
    script: "",
    variables: "",
    env_files: "",
    inert: "",
    command: Command::Words,
};

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: &["nohup", "setsid", "chronic", "unbuffer", "noglob", "nocorrect", "busybox", "toybox", "torsocks", "catchsegv", "coproc", "and", "or", "not", "begin"], ..PLAIN },
    Wrapper { names: &["command"], options: "p v V", inert: "v V", ..PLAIN },
    Wrapper { names: &["sudo"], folder: "D", inert: "l v V K", options: "a|auth-type= C|close-from= c|login-class= D|chdir= g|group= h|host= p|prompt=
        R|chroot= r|role= t|type= T|command-timeout= U|other-user= u|user= preserve-env=? l|list v|validate V K|remove-timestamp", ..PLAIN },
    Wrapper { names: &["doas"], options: "a= C= u=", inert: "C", ..PLAIN },
    Wrapper { names: &["time"], options: "f|format= o|output=", ..PLAIN },
    Wrapper { names: &["timeout"], options: "k|kill-after= s|signal=", skips: 1, ..PLAIN },
    Wrapper { names: &["nice"], options: "n|adjustment=", ..PLAIN },
    Wrapper { names: &["ionice"], options: "c|class= n|classdata= p|pid= P|pgid= u|uid=", inert: "p P u", ..PLAIN },
    Wrapper { names: &["chrt"], options: "T|sched-runtime= P|sched-period= D|sched-deadline= p|pid", skips: 1, inert: "p", ..PLAIN },
    Wrapper { names: &["taskset"], options: "p|pid", skips: 1, inert: "p", ..PLAIN },
    Wrapper { names: &["stdbuf"], options: "i|input= o|output= e|error=", ..PLAIN },
    Wrapper { names: &["caffeinate"], options: "t= w=", ..PLAIN },
    Wrapper { names: &["proxychains", "proxychains4"], options: "f=", ..PLAIN },
    Wrapper { names: &["sshpass"], options: "p= f= d= P=", ..PLAIN },
    Wrapper { names: &["ssh-agent"], options: "a= E= O= P= t=", ..PLAIN },
    Wrapper { names: &["fakeroot"], options: "l|lib= faked= s= i= b|fd-base=", ..PLAIN },
    Wrapper { names: &["xvfb-run"], options: "e|error-file= f|auth-file= n|server-num= p|xauth-protocol= s|server-args= w|wait=", ..PLAIN },
    Wrapper { names: &["strace", "ltrace"], options: "a= b= e= E= I= o= O= p= P= s= S= u= U= X=", ..PLAIN },
    Wrapper { names: &["flock"], options: "w|wait|timeout= E|conflict-exit-code= c|command=", skips: 1, script: "c", ..PLAIN },
    Wrapper { names: &["watch"], options: "n|interval= q|equexit= d|differences=? x|exec", command: Command::Joined, ..PLAIN },
    Wrapper { names: &["su", "runuser"], options: "c|command|session-command= g|group= G|supp-group= s|shell= u|user= w|whitelist-environment=", script: "c", ..PLAIN },
    Wrapper { names: &["script"], options: "c|command= B|log-io= I|log-in= O|log-out= T|log-timing= E|echo= m|logging-format= o|output-limit=", skips: 1, script: "c", ..PLAIN },
    Wrapper { names: &["cross-env", "eatmydata", "valgrind", "firejail", "dumb-init", "tini", "prlimit", "dbus-run-session", "lvm"], ..PLAIN },
    Wrapper { names: &["gosu", "su-exec", "setuidgid", "envchain", "envdir", "faketime", "setarch"], skips: 1, ..PLAIN },
    Wrapper { names: &["corepack", "spring"], ..PLAIN },
    Wrapper { names: &["pkexec"], options: "u|user=", ..PLAIN },
    Wrapper { names: &["sg"], options: "c=", skips: 1, script: "c", command: Command::Joined, ..PLAIN },
    Wrapper { names: &["setpriv"], options: "reuid= regid= ruid= rgid= euid= egid= groups= inh-caps= ambient-caps= bounding-set= pdeathsig=", ..PLAIN },
    Wrapper { names: &["numactl"], options: "i|interleave= m|membind= N|cpunodebind= C|physcpubind= p|preferred=", ..PLAIN },
    Wrapper { names: &["cpulimit"], options: "l|limit= p|pid= e|exe=", ..PLAIN },
    Wrapper { names: &["unshare"], folder: "w", options: "w|wd= R|root= S|setuid= G|setgid= map-user= map-group= map-users= map-groups=
        propagation= setgroups= monotonic= boottime=", ..PLAIN },
    Wrapper { names: &["nsenter"], options: "t|target= S|setuid= G|setgid=", ..PLAIN },
    Wrapper { names: &["systemd-run", "run0"], folder: "working-directory", variables: "E", options: "u|unit= p|property= E|setenv= H|host= M|machine=
        D|working-directory|chdir= description= slice= service-type= uid= gid= nice= timer-property= on-active= on-boot= on-calendar= on-startup=
        on-unit-active= on-unit-inactive=", ..PLAIN },
    Wrapper { names: &["systemd-inhibit", "systemd-cat"], options: "what= who= why= mode= t|identifier= p|priority=", ..PLAIN },
    Wrapper { names: &["sandbox-exec"], options: "f= n= p= D=", ..PLAIN },
    Wrapper { names: &["daemonize"], options: "c= e= E= o= p= u= l=", folder: "c", variables: "E", ..PLAIN },
    Wrapper { names: &["dtach", "abduco"], options: "e=", skips: 1, ..PLAIN },
    Wrapper { names: &["zellij"], verbs: &["run", "r"], options: "n|name= d|direction= s|session= cwd=", folder: "cwd", ..PLAIN },
    Wrapper { names: &["at", "batch"], options: "q= t= f= l r d c", inert: "l r d c", command: Command::Input, ..PLAIN },
    Wrapper { names: &["entr"], options: "s|shell", ..PLAIN },
    Wrapper { names: &["watchexec"], options: "w|watch= e|exts= i|ignore= f|filter= d|debounce= s|signal= workdir=", folder: "workdir", command: Command::Joined, ..PLAIN },
    Wrapper { names: &["hyperfine"], script: "p", command: Command::EachOperand, options: "w|warmup= r|runs= m|min-runs= M|max-runs= p|prepare|s|setup|c|cleanup=
        n|command-name= S|shell= u|time-unit= export-json= export-csv= export-markdown= style= input= output=", ..PLAIN },
    Wrapper { names: &["nix-shell"], options: "run|command= A|attr= I=", script: "run", command: Command::AfterDashes, ..PLAIN },
    Wrapper { names: &["devbox"], verbs: &["run"], options: "c|config= e|env=", variables: "e", ..PLAIN },
    Wrapper { names: &["flox"], verbs: &["activate"], command: Command::AfterDashes, ..PLAIN },
    Wrapper { names: &["berglas", "granted"], verbs: &["exec"], command: Command::AfterDashes, ..PLAIN },
    Wrapper { names: &["teller", "bws", "terramate"], verbs: &["run"], command: Command::AfterDashes, ..PLAIN },
    Wrapper { names: &["devcontainer"], verbs: &["exec"], options: "workspace-folder= config= remote-env= container-id=", folder: "workspace-folder", ..PLAIN },
    Wrapper { names: &["summon"], options: "p|provider= e|environment= f= D= yaml=", ..PLAIN },
    Wrapper { names: &["env-cmd"], options: "e|environments= f|file= r|rc-file=", env_files: "f", ..PLAIN },
    Wrapper { names: &["dotenvx"], verbs: &["run"], options: "f|env-file= e|env= convention=", env_files: "f", variables: "e", ..PLAIN },
    Wrapper { names: &["foreman", "honcho"], verbs: &["run"], options: "e|env= f|procfile=", env_files: "e", ..PLAIN },
];

pub fn find(name: &str) -> Option<Program> {
    match name {
        "env" => Some(env),
        "rtk" => Some(rtk),
        "dotenv" => Some(dotenv),
        "direnv" => Some(direnv),
        "nix" => Some(nix),
        _ => WRAPPERS.iter().any(|wrapper| wrapper.names.contains(&name)).then_some(listed),
    }
}

fn listed(process: &mut Process) -> Outcome {
    let name = plain_name(process.name);
    let wrapper = WRAPPERS.iter().find(|wrapper| wrapper.names.contains(&name)).ok_or(Halt::FAILS)?;
    let options = Options::new(wrapper.options).in_order();
    let mut words = process.args.to_vec();
    if !wrapper.verbs.is_empty() {
        let operands = options.parse(&words).operands;
        if !operands.first().is_some_and(|verb| wrapper.verbs.contains(&&**verb)) {
            return unmodelled::run(process);
        }
        // Without the verb, the options on both sides of it are one list.
        words.remove(words.len() - operands.len());
    }
    let anywhere = wrapper.command == Command::EachOperand;
    let parsed = process.parse_words(if anywhere { Options::new(wrapper.options) } else { options }, &words)?;
    if parsed.has(wrapper.inert) {
        return if name == "command" { producers::which(process) } else { unmodelled::harmless(process) };
    }
    if let Some(folder) = parsed.value(wrapper.folder) {
        process.change_folder(folder);
    }
    let command = parsed.after(wrapper.skips);
    // `su root -c …` and `flock file -c …` take the option after an operand.
    let later = options.parse(parsed.after(1 + usize::from(parsed.operands.first().is_some_and(|word| *word == "-"))));
    let script = parsed.value(wrapper.script).or(later.value(wrapper.script));
    match (script, &wrapper.command) {
        (_, Command::EachOperand) => {
            parsed.values(wrapper.script).iter().chain(command).for_each(|text| _ = process.start_shell(text.clone()));
        }
        (Some(text), _) => _ = process.start_shell(text.clone()),
        (None, Command::Input) => {
            let input = process.read_all(&parsed.values("f"))?;
            process.start_shell(process.text_of(&input)?);
        }
        (None, Command::AfterDashes) => match words.splitn(2, |word| *word == "--").nth(1) {
            Some(command) => start_with_variables(process, command, Vec::new()),
            None => return unmodelled::run(process),
        },
        // `watch -x` does without its shell, and `entr -s` asks for one.
        (None, kind) if (*kind == Command::Joined && !parsed.has("exec")) || (name == "entr" && parsed.has("s")) => {
            process.start_shell(Value::join(command, " "));
        }
        (None, _) => {
            let mut files = parsed.values(wrapper.env_files);
            files.extend((files.is_empty() && !wrapper.env_files.is_empty()).then(|| ".env".into()));
            let variables = environment::loading(process, &files).into_iter().collect();
            start_with_variables(process, &[&parsed.values(wrapper.variables), command].concat(), variables);
        }
    }
    Ok(Status::Success)
}

/// The programs of this name for Node, Python and Ruby.
fn dotenv(process: &mut Process) -> Outcome {
    const OPTIONS: Options = Options::new("e|f|file= c= v= q|quote=").in_order();
    let parsed = process.parse(OPTIONS)?;
    let command = match parsed.operands.first() {
        Some(verb) if *verb == "run" => OPTIONS.parse(parsed.after(1)).operands,
        _ => parsed.operands.clone(),
    };
    let lists = parsed.values("f");
    let mut files: Vec<_> = lists.iter().flat_map(|list| list.split(',').map(|file| list.derive(file))).collect();
    // `-c` takes an environment, unless the command comes next.
    files.extend(parsed.value("c").filter(|name| **name != "--").map(|name| name.after(".env.")));
    files.extend(lists.is_empty().then(|| ".env".into()));
    let variables = environment::loading(process, &files).into_iter().collect();
    start_with_variables(process, &[parsed.values("v"), command].concat(), variables);
    Ok(Status::Success)
}

fn direnv(process: &mut Process) -> Outcome {
    let [verb, folder, command @ ..] = process.args else { return unmodelled::unseen(process) };
    if *verb != "exec" {
        return unmodelled::unseen(process);
    }
    let variables = environment::loading(process, &[folder.descend(&".envrc".into())]).into_iter().collect();
    start_with_variables(process, command, variables);
    Ok(Status::Success)
}

fn nix(process: &mut Process) -> Outcome {
    let has_shell = process.args.iter().any(|word| *word == "develop" || *word == "shell");
    match process.args.splitn(2, |word| *word == "-c" || *word == "--command").nth(1) {
        Some(command) if has_shell => start_with_variables(process, command, Vec::new()),
        _ => return unmodelled::run(process),
    }
    Ok(Status::Success)
}

fn env(process: &mut Process) -> Outcome {
    const OPTIONS: Options = Options::new(
        "i|ignore-environment 0|null u|unset= C|chdir= S|split-string= a|argv0= P= v|debug block-signal=? default-signal=?
         ignore-signal=? list-signal-handling",
    );
    let parsed = process.parse(OPTIONS.abbreviated().in_order())?;
    if let Some(folder) = parsed.value("C") {
        process.change_folder(folder);
    }
    let mut words = parsed.value("S").map(split).unwrap_or_default();
    words.extend(parsed.operands.iter().skip_while(|word| **word == "-").cloned());
    start_with_variables(process, &words, parsed.values("u").iter().map(|name| (name.to_string(), None)).collect());
    Ok(Status::Success)
}

/// Splits a command line that no shell will see.
pub fn split(line: &Value) -> Vec<Value> {
    // No system starts a program with more.
    const LONGEST: usize = 1 << 20;
    shell_words::split(&line[..line.floor_char_boundary(LONGEST)])
        .unwrap_or_default()
        .into_iter()
        .map(|word| line.derive(word))
        .collect()
}

/// Starts `NAME=value… command`.
pub fn start_with_variables(process: &mut Process, mut words: &[Value], mut variables: Vec<(String, Option<Value>)>) {
    while let Some((word, rest)) = words.split_first() {
        match word.split_once('=') {
            Some((name, value)) if !name.contains('/') => variables.push((name.to_owned(), Some(word.derive(value)))),
            _ if *word == "--" => {}
            _ => break,
        }
        words = rest;
    }
    if words.is_empty() && process.name == "env" && !process.args.iter().any(|word| *word == "-i" || *word == "-") {
        super::environment::print_all(process, &variables);
    } else if words.is_empty() {
        process.print_unknown();
    } else {
        process.start(words).variables = variables;
    }
}

/// An output filter with a few subcommands of its own.
fn rtk(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("").in_order())?;
    match parsed.operands.first().map(|word| &**word) {
        Some("proxy" | "err" | "test" | "summary") => _ = process.start(parsed.after(1)),
        Some("read" | "smart" | "json" | "log") => _ = process.start([&["cat".into()], parsed.after(1)].concat()),
        _ => _ = process.start(parsed.operands),
    }
    Ok(Status::Success)
}

/// One that a policy names. Its options are not known, so the command starts after `--`, or at the first known program.
pub fn declared(process: &mut Process, is_modelled: fn(&str) -> bool) -> Outcome {
    let words = process.args;
    let first_operand = words.iter().position(|word| !word.starts_with('-'));
    let known = words.iter().position(|word| *word == "--" || is_modelled(&word.program_name()));
    let start = if first_operand == Some(0) && known.is_none() { first_operand } else { known.or(first_operand) };
    start_with_variables(process, start.and_then(|start| words.get(start..)).unwrap_or_default(), Vec::new());
    Ok(Status::Success)
}
