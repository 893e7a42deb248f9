//! `tmux` and `screen`, where they start a command or type one into a shell.

use super::options::Options;
use super::process::{Outcome, Process, Status};
use super::{unmodelled, wrappers};
use crate::model::value::Value;

/// The options with a value of the commands below, which agree on their letters.
const TMUX_COMMAND: Options = Options::new("c= e= F= n= s= t= x= y= l= p= T= w=").in_order();
const SEND_KEYS: Options = Options::new("t= N= c=").in_order();

pub fn tmux(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c= f= L= S= T=").in_order())?;
    if let Some(text) = parsed.value("c") {
        process.start_shell(text.clone());
    }
    for command in parsed.operands.split(|word| *word == ";") {
        let Some((verb, words)) = command.split_first() else { continue };
        match &**verb {
            "new-session" | "new" | "new-window" | "neww" | "split-window" | "splitw" | "respawn-pane" | "respawnp"
            | "respawn-window" | "respawnw" | "run-shell" | "run" | "display-popup" | "popup" => start(process, words),
            "send-keys" | "send" => type_in(process, &typed_text(&SEND_KEYS.parse(words).operands)),
            _ => {}
        }
    }
    // The pane's own shell may do anything.
    unmodelled::unseen(process)
}

/// One word goes to a shell, and several are a program with its arguments.
fn start(process: &mut Process, words: &[Value]) {
    let parsed = TMUX_COMMAND.parse(words);
    let command = match &*parsed.operands {
        [] => return,
        [text] => vec!["sh".into(), "-c".into(), text.clone()],
        words => words.to_vec(),
    };
    let folder = process.cwd.descend(&parsed.value("c").cloned().unwrap_or_else(|| ".".into()));
    let here = std::mem::replace(&mut process.cwd, folder);
    wrappers::start_with_variables(process, &[parsed.values("e"), command].concat(), Vec::new());
    process.cwd = here;
}

fn typed_text(keys: &[Value]) -> Value {
    let text_of = |key: &Value| match &**key {
        "Enter" | "ENTER" | "KPEnter" | "C-m" | "C-j" => "\n".into(),
        "Space" => " ".into(),
        "Escape" | "Tab" | "Up" | "Down" | "Left" | "Right" | "BSpace" => Value::default(),
        control if control.starts_with("C-") && control.len() == 3 => Value::default(),
        _ => key.clone(),
    };
    Value::join(&keys.iter().map(text_of).collect::<Vec<_>>(), "")
}

/// What is typed is taken to reach a shell in this folder. A later call may be the one that presses Enter.
fn type_in(process: &mut Process, text: &Value) {
    if !text.trim().is_empty() {
        process.start_shell(text.clone());
    }
}

pub fn screen(process: &mut Process) -> Outcome {
    // Its one long option would read as a cluster.
    let words: Vec<_> =
        process.args.iter().map(|word| if *word == "-Logfile" { "-c".into() } else { word.clone() }).collect();
    let parsed = Options::new("S= c= e= h= p= s= t= T= X r|R|x").in_order().parse(&words);
    match &*parsed.operands {
        _ if words.iter().any(|word| matches!(&**word, "-ls" | "-list" | "-wipe")) => {}
        [verb, text] if parsed.has("X") && *verb == "stuff" => {
            type_in(process, &text.derive(text.replace("\\n", "\n").replace("^M", "\n").replace('\r', "\n")));
        }
        [verb, command @ ..] if parsed.has("X") && (*verb == "screen" || *verb == "exec") => _ = process.start(command),
        command if !command.is_empty() && !parsed.has("X r") => _ = process.start(command),
        _ => {}
    }
    process.note_unseen_work();
    Ok(Status::Unknown)
}
