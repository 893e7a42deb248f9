//! Programs that run another command, changing at most its folder and variables.

use super::{Halt, Options, Outcome, Process, Program, Status, lists, modelled, plain_name};
use crate::model::value::Value;

struct Wrapper {
    names: &'static str,
    options: &'static str,
    /// Operands before the command, such as a duration.
    skips: usize,
    /// The option that names a folder to run in.
    folder: &'static str,
    /// Options whose value is shell text.
    script: &'static str,
    /// Options under which nothing is run.
    inert: &'static str,
    /// The command's words are joined and given to a shell.
    joins: bool,
}

const PLAIN: Wrapper = Wrapper { names: "", options: "", skips: 0, folder: "", script: "", inert: "", joins: false };

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "nohup setsid chronic unbuffer noglob nocorrect busybox toybox torsocks catchsegv coproc and or not begin", ..PLAIN },
    Wrapper { names: "command", options: "p v V", inert: "v V", ..PLAIN },
    Wrapper { names: "sudo", folder: "D", inert: "l v V K", options: "a|auth-type= C|close-from= c|login-class= D|chdir= g|group= h|host= p|prompt=
        R|chroot= r|role= t|type= T|command-timeout= U|other-user= u|user= preserve-env=? l|list v|validate V K|remove-timestamp", ..PLAIN },
    Wrapper { names: "doas", options: "a= C= u=", inert: "C", ..PLAIN },
    Wrapper { names: "time", options: "f|format= o|output=", ..PLAIN },
    Wrapper { names: "timeout", options: "k|kill-after= s|signal=", skips: 1, ..PLAIN },
    Wrapper { names: "nice", options: "n|adjustment=", ..PLAIN },
    Wrapper { names: "ionice", options: "c|class= n|classdata= p|pid= P|pgid= u|uid=", inert: "p P u", ..PLAIN },
    Wrapper { names: "chrt", options: "T|sched-runtime= P|sched-period= D|sched-deadline= p|pid", skips: 1, inert: "p", ..PLAIN },
    Wrapper { names: "taskset", options: "p|pid", skips: 1, inert: "p", ..PLAIN },
    Wrapper { names: "stdbuf", options: "i|input= o|output= e|error=", ..PLAIN },
    Wrapper { names: "caffeinate", options: "t= w=", ..PLAIN },
    Wrapper { names: "proxychains proxychains4", options: "f=", ..PLAIN },
    Wrapper { names: "sshpass", options: "p= f= d= P=", ..PLAIN },
    Wrapper { names: "ssh-agent", options: "a= E= O= P= t=", ..PLAIN },
    Wrapper { names: "fakeroot", options: "l|lib= faked= s= i= b|fd-base=", ..PLAIN },
    Wrapper { names: "xvfb-run", options: "e|error-file= f|auth-file= n|server-num= p|xauth-protocol= s|server-args= w|wait=", ..PLAIN },
    Wrapper { names: "strace ltrace", options: "a= b= e= E= I= o= O= p= P= s= S= u= U= X=", ..PLAIN },
    Wrapper { names: "flock", options: "w|wait|timeout= E|conflict-exit-code= c|command=", skips: 1, script: "c", ..PLAIN },
    Wrapper { names: "watch", options: "n|interval= q|equexit= d|differences=? x|exec", joins: true, ..PLAIN },
    Wrapper { names: "su runuser", options: "c|command|session-command= g|group= G|supp-group= s|shell= u|user= w|whitelist-environment=", script: "c", ..PLAIN },
    Wrapper { names: "script", options: "c|command= B|log-io= I|log-in= O|log-out= T|log-timing= E|echo= m|logging-format= o|output-limit=", skips: 1, script: "c", ..PLAIN },
    Wrapper { names: "dotenv env-cmd", options: "e= f|file= c= v=", ..PLAIN },
    Wrapper { names: "cross-env", ..PLAIN },
];

pub fn find(name: &str) -> Option<Program> {
    match name {
        "env" => Some(env),
        "rtk" => Some(rtk),
        _ => WRAPPERS.iter().any(|wrapper| lists(wrapper.names, name)).then_some(listed),
    }
}

fn listed(process: &mut Process) -> Outcome {
    let wrapper = WRAPPERS.iter().find(|wrapper| lists(wrapper.names, plain_name(process.name))).ok_or(Halt::FAILS)?;
    let options = Options::new(wrapper.options).in_order();
    let parsed = process.parse(options)?;
    if parsed.has(wrapper.inert) {
        return if process.name == "command" {
            super::producers::which(process)
        } else {
            super::unmodelled::harmless(process)
        };
    }
    if let Some(folder) = parsed.value(wrapper.folder) {
        process.change_folder(folder);
    }
    let command = parsed.after(wrapper.skips);
    // `su root -c …` and `flock file -c …` take the option after an operand.
    let later = options.parse(parsed.after(1 + usize::from(parsed.operands.first().is_some_and(|word| *word == "-"))));
    match parsed.value(wrapper.script).or(later.value(wrapper.script)) {
        Some(text) => _ = process.start_shell(text.clone()),
        None if wrapper.joins && !parsed.has("x") => _ = process.start_shell(Value::join(command, " ")),
        None => start_with_variables(process, command, Vec::new()),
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
pub fn declared(process: &mut Process) -> Outcome {
    let words = process.args;
    let first_operand = words.iter().position(|word| !word.starts_with('-'));
    let known = words.iter().position(|word| *word == "--" || modelled(&word.base_name()).is_some());
    let start = if first_operand == Some(0) && known.is_none() { first_operand } else { known.or(first_operand) };
    start_with_variables(process, start.and_then(|start| words.get(start..)).unwrap_or_default(), Vec::new());
    Ok(Status::Success)
}
