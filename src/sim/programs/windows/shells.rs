//! Starting PowerShell, cmd and WSL, from any shell.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::command_line::script_text;
use crate::model::dialect::Dialect;
use crate::model::effect::Writing;
use crate::model::utf16;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::programs::unmodelled;

#[derive(Clone, Copy)]
enum Parameter {
    Command,
    CommandWithArguments,
    Encoded,
    File,
    Folder,
    WithValue,
}

/// The shortest form of each, and the whole.
const PARAMETERS: [(&str, &str, Parameter); 19] = [
    ("c", "command", Parameter::Command),
    ("cwa", "cwa", Parameter::CommandWithArguments),
    ("commandw", "commandwithargs", Parameter::CommandWithArguments),
    ("e", "encodedcommand", Parameter::Encoded),
    ("ec", "ec", Parameter::Encoded),
    ("f", "file", Parameter::File),
    ("wo", "workingdirectory", Parameter::Folder),
    ("wd", "wd", Parameter::Folder),
    ("ex", "executionpolicy", Parameter::WithValue),
    ("ep", "ep", Parameter::WithValue),
    ("w", "windowstyle", Parameter::WithValue),
    ("o", "outputformat", Parameter::WithValue),
    ("of", "of", Parameter::WithValue),
    ("inp", "inputformat", Parameter::WithValue),
    ("if", "if", Parameter::WithValue),
    ("config", "configurationname", Parameter::WithValue),
    ("settings", "settingsfile", Parameter::WithValue),
    ("psc", "psconsolefile", Parameter::WithValue),
    ("v", "version", Parameter::WithValue),
];

pub fn powershell(process: &mut Process) -> Outcome {
    let mut words = process.args;
    let mut how =
        if process.name.to_ascii_lowercase().starts_with("pwsh") { Parameter::File } else { Parameter::Command };
    while let Some((word, rest)) = words.split_first() {
        let name = word.trim_start_matches(['-', '/']).to_ascii_lowercase();
        if name.len() == word.len() || name.is_empty() || !name.chars().all(|c| c.is_ascii_alphabetic() || c == '?') {
            break;
        }
        words = rest;
        match PARAMETERS.iter().find(|(shortest, whole, _)| name.starts_with(shortest) && whole.starts_with(&name)) {
            _ if matches!(&*name, "h" | "help" | "?") => return unmodelled::harmless(process),
            Some((.., Parameter::WithValue)) => words = rest.get(1..).unwrap_or_default(),
            Some((.., Parameter::Folder)) => {
                rest.first()
                    .into_iter()
                    .for_each(|folder| process.change_folder(&folder.normal_path(Notation::Windows, &process.cwd)));
                words = rest.get(1..).unwrap_or_default();
            }
            Some(&(.., last)) => {
                how = last;
                break;
            }
            None => {}
        }
    }
    let (text, arguments) = match (how, words) {
        (_, []) => (process.text_of(&process.stdin)?, Vec::new()),
        (_, [dash]) if *dash == "-" => (process.text_of(&process.stdin)?, Vec::new()),
        (Parameter::File, [file, arguments @ ..]) => return script(process, Dialect::PowerShell, file, arguments),
        (Parameter::Encoded, [encoded, ..]) => {
            let bytes = BASE64_STANDARD.decode(encoded.split_whitespace().collect::<String>());
            let text = bytes.ok().and_then(|bytes| utf16::decode(&bytes));
            (text.map_or_else(|| Value::unknown("-EncodedCommand"), |text| encoded.derive(text)), Vec::new())
        }
        (Parameter::CommandWithArguments, [text, arguments @ ..]) => {
            (text.clone(), [&[Value::default()], arguments].concat())
        }
        _ => (Value::join(words, " "), Vec::new()),
    };
    process.start_script(Dialect::PowerShell, text, arguments);
    Ok(Status::Success)
}

/// Runs a file of PowerShell or a batch file, if `typed` names one that is there.
pub fn script_by_extension(process: &mut Process, typed: &Value) -> Option<Outcome> {
    let dialect = match &*typed.rsplit_once('.')?.1.to_ascii_lowercase() {
        "ps1" => Dialect::PowerShell,
        "bat" | "cmd" => Dialect::Cmd,
        _ => return None,
    };
    process.view.content(&process.target(typed).path)?;
    Some(script(process, dialect, typed, process.args))
}

fn script(process: &mut Process, dialect: Dialect, file: &Value, arguments: &[Value]) -> Outcome {
    let file = file.normal_path(Notation::Windows, &process.cwd);
    let content = process.read(&file);
    let text = script_text(process.text_of(&content)?);
    let place = process.view.script(&process.target(&file).path);
    process.start_script(dialect, text, [&[file], arguments].concat()).script = Some(place);
    Ok(Status::Success)
}

/// cmd is given one line, which the shell that starts it has made of the arguments.
pub fn cmd(process: &mut Process) -> Outcome {
    let is_last_switch =
        |word: &Value| word.starts_with('/') && word.trim_start_matches('/').starts_with(['c', 'C', 'k', 'K']);
    let Some(position) = process.args.iter().position(is_last_switch) else {
        let text = process.text_of(&process.stdin)?;
        process.start_script(Dialect::Cmd, text, Vec::new());
        return Ok(Status::Success);
    };
    let (switches, switch) = (&process.args[..position], &process.args[position]);
    let is_from_git_bash = switch.starts_with("//");
    let glued = switch.derive(&switch.trim_start_matches('/')[1..]);
    let words: Vec<_> =
        (!glued.is_empty()).then_some(&glued).into_iter().chain(&process.args[position + 1..]).collect();
    let delays = switches.iter().any(|word| word.trim_start_matches('/').eq_ignore_ascii_case("v:on"));
    // Git Bash puts a backslash before each quote, and cmd takes that for part of a path. Both readings count.
    let has_second_reading = is_from_git_bash && words.iter().any(|word| word.contains('"'));
    for quote in ["\"", "\\\""].into_iter().take(1 + usize::from(has_second_reading)) {
        let spelled = |word: &&Value| {
            let word =
                if is_from_git_bash { converted(word) } else { Value::clone(word) }.substitute("\"", &quote.into());
            if word.is_empty() || word.contains(char::is_whitespace) {
                word.after("\"").followed_by("\"")
            } else {
                word
            }
        };
        let line = without_outer_quotes(Value::join(&words.iter().map(spelled).collect::<Vec<_>>(), " "));
        process.start_script(
            Dialect::Cmd,
            if delays { line.after("setlocal EnableDelayedExpansion\n") } else { line },
            Vec::new(),
        );
    }
    Ok(Status::Success)
}

/// Git Bash turns `//s` into `/s`, and `/c/work` into `C:/work`.
fn converted(word: &Value) -> Value {
    match word.as_bytes() {
        [b'/', b'/', rest @ ..] if !rest.contains(&b'/') => word.derive(&word[1..]),
        [b'/', drive, b'/', ..] if drive.is_ascii_alphabetic() => {
            word.derive(format!("{}:{}", char::from(*drive), &word[2..]))
        }
        _ => word.clone(),
    }
}

/// A line that starts with a quote loses that and its last one, unless the two only enclose a program's path.
fn without_outer_quotes(line: Value) -> Value {
    let Some((inside, after)) = line.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) else { return line };
    let is_program = [".exe", ".bat", ".cmd"].iter().any(|end| inside.to_ascii_lowercase().ends_with(end))
        && !inside.contains(['"', '&', '|', '<', '>'])
        && inside.split(' ').next().is_some_and(|start| start.contains(['\\', '/']));
    if is_program { line } else { line.derive(format!("{inside}{after}")) }
}

/// The Linux side sees the same folder, so its command is judged as one that runs here.
pub fn wsl(process: &mut Process) -> Outcome {
    let mut words = process.args;
    let _started = loop {
        match words {
            [option, _, rest @ ..] if ["-d", "--distribution", "-u", "--user", "--shell-type"].contains(&&**option) => {
                words = rest
            }
            [option, folder, rest @ ..] if *option == "--cd" => {
                process.change_folder(&folder.normal_path(Notation::Windows, &process.cwd));
                words = rest;
            }
            // This deletes the distribution's virtual disk.
            [option, name, ..] if *option == "--unregister" => {
                process.write(&name.after("/dev/disk/wsl-"), Writing::Whole);
                return Ok(Status::Unknown);
            }
            [option, rest @ ..] if *option == "-e" || *option == "--exec" => break process.start(rest),
            [option, rest @ ..] if *option == "--" => break process.start_shell(shell_line(rest)),
            [first, ..] if !first.starts_with('-') => break process.start_shell(shell_line(words)),
            _ => return unmodelled::unseen(process),
        }
    };
    Ok(Status::Success)
}

fn shell_line(words: &[Value]) -> Value {
    let quoted = |word: &Value| if word.contains(' ') { word.derive(shell_words::quote(word)) } else { word.clone() };
    Value::join(&words.iter().map(quoted).collect::<Vec<_>>(), " ")
}
