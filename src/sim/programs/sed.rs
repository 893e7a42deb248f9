//! `sed`, GNU's and BSD's, and the editing in place that other programs share.

use super::options::Options;
use super::process::{Outcome, Process, Status};
use super::{copy, sed_script};
use crate::model::effect::{Effect, Syntax, Writing};
use crate::model::value::Value;
use crate::sim::world::{Kind, Links, Stream};

/// No file system takes a longer one.
const LONGEST_NAME: usize = 255;
const OPTIONS: Options = Options::new(
    "n|quiet|silent debug e|expression= f|file= follow-symlinks i|I|in-place=? l|line-length= posix E|r|regexp-extended s|separate
     sandbox u|unbuffered z|null-data b|binary",
);

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse_words(OPTIONS.abbreviated().on_bsd("l"), &with_bsd_suffix_attached(process))?;
    let has_script = parsed.has("e f");
    let scripts = if has_script { parsed.values("e") } else { parsed.operands.iter().take(1).cloned().collect() };
    let files = parsed.after(usize::from(!has_script));
    for (command, operand) in scripts.iter().flat_map(file_commands) {
        match command {
            'r' | 'R' => _ = process.read(&operand),
            'e' if operand.is_empty() => process.note_unseen_work(),
            'e' => _ = process.start_shell(operand),
            _ => process.write(&operand, Writing::Overwrite { program: process.name.to_owned() }),
        }
    }
    if parsed.has("f") || scripts.iter().any(Value::is_wholly_unknown) {
        process.note_unseen_work();
    }
    if parsed.has("i") {
        let links = if parsed.has("follow-symlinks") { Links::Follow } else { Links::Keep };
        edit_in_place(process, files, parsed.value("i"), links, Some(Value::join(&scripts, "\n")));
    } else {
        let (input, syntax) =
            (process.read_all(files)?, if parsed.has("E") { Syntax::Extended } else { Syntax::Basic });
        let script = Value::join(&scripts, "\n");
        let output =
            if parsed.has("f z") { None } else { sed_script::output(&script, syntax, parsed.has("n"), &input) };
        process.stdout = output.unwrap_or_else(|| Stream::unknown(process.name));
    }
    Ok(Status::Likely)
}

/// BSD takes the suffix as a word of its own, which to GNU would be a script or a file.
fn with_bsd_suffix_attached(process: &Process) -> Vec<Value> {
    let is_bare = |word: &str| {
        word.strip_prefix('-')
            .and_then(|word| word.strip_suffix(['i', 'I']))
            .is_some_and(|flags| flags.chars().all(|c| "nErsuzal".contains(c)))
    };
    let is_suffix = |word: &Value| {
        let is_like_one = word.starts_with(['.', '~', '_']) && !word.contains(['/', ' ']);
        word.is_empty() || (is_like_one && process.view.kind(&process.entry(word).path).is_none())
    };
    let mut words: Vec<Value> = Vec::new();
    let mut follows_bare = false;
    for (index, word) in process.args.iter().enumerate() {
        match words.last_mut() {
            Some(option) if follows_bare && index + 1 < process.args.len() && is_suffix(word) => option.push(word),
            _ => words.push(word.clone()),
        }
        follows_bare = is_bare(word);
    }
    words
}

/// `suffix` names the backup, with `*` for the file's name. `script` holds any text that is put in.
pub fn edit_in_place(
    process: &mut Process,
    files: &[Value],
    suffix: Option<&Value>,
    links: Links,
    script: Option<Value>,
) {
    let mut script = script;
    for word in files {
        let target = process.view.target(&process.cwd, word, links);
        let kind = process.view.kind(&target.path);
        if matches!(kind, Some(Kind::Folder | Kind::Special)) {
            continue;
        }
        let backup = suffix.filter(|suffix| !suffix.is_empty() && **suffix != "*").cloned();
        if let Some(suffix) = &backup
            && kind.is_some()
        {
            let path = Value::from_path(&target.path);
            let name = if suffix.contains('*') && suffix.len() <= LONGEST_NAME {
                suffix.substitute("*", &path.base_name())
            } else {
                Value::join([&path.base_name(), suffix], "")
            };
            copy::back_up(process, &target, &path.followed_by("/..").descend(&name));
        }
        if kind == Some(Kind::Link) {
            // The link gives way to an edited copy of what it points to.
            process.read(word);
        }
        let how = Writing::InPlace { program: process.name.to_owned(), backup };
        process.record(Effect::Write { target, how, content: script.take() });
    }
}

/// The commands of a script that read or write a file or start a process, with their operands.
/// An `e` with none runs the text that is being edited.
fn file_commands(script: &Value) -> Vec<(char, Value)> {
    let (mut found, mut rest) = (Vec::new(), &**script);
    let line = |text: &mut &str| {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        let line = script.derive(line.trim());
        *text = rest;
        line
    };
    while let Some(command) = take(&mut rest) {
        match command {
            '/' => skip_past(&mut rest, '/'),
            '\\' => take(&mut rest).into_iter().for_each(|delimiter| skip_past(&mut rest, delimiter)),
            's' | 'y' => {
                let delimiter = take(&mut rest).unwrap_or_default();
                (0..2).for_each(|_| skip_past(&mut rest, delimiter));
                let after = rest.trim_start_matches(|flag: char| flag.is_ascii_digit() || "gpiImMe".contains(flag));
                if rest[..rest.len() - after.len()].contains('e') {
                    found.push(('e', Value::default()));
                }
                rest = after;
            }
            'r' | 'R' | 'w' | 'W' | 'e' => found.push((command, line(&mut rest))),
            'a' | 'i' | 'c' => while line(&mut rest).ends_with('\\') {},
            '#' => _ = line(&mut rest),
            ':' | 'b' | 't' | 'T' => rest = rest.trim_start_matches(|c| c != ';' && c != '\n'),
            _ => {}
        }
    }
    found.retain(|(command, operand)| *command == 'e' || !operand.is_empty());
    found
}

fn take(text: &mut &str) -> Option<char> {
    let mut chars = text.chars();
    let first = chars.next();
    *text = chars.as_str();
    first
}

fn skip_past(text: &mut &str, delimiter: char) {
    while let Some(c) = take(text).filter(|&c| c != delimiter) {
        if c == '\\' {
            take(text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_commands_name_files() {
        for (script, expected) in [
            ("s/r a/w b/g;/w c/d", ""),
            ("1r .env", "r .env"),
            ("s|a\\|b|c|gw out", "w out"),
            ("/x/a\\\nwrite this\n$w end.txt", "w end.txt"),
            (":row;N;$!brow;y/we/rs/", ""),
        ] {
            let found: Vec<_> =
                file_commands(&script.into()).iter().map(|(command, file)| format!("{command} {file}")).collect();
            assert_eq!(found.join(","), expected, "{script}");
        }
    }
}
