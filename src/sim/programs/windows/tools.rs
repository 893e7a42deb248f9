//! `findstr`, `forfiles`, `format`, and the programs that change who may use a file.

use std::time::Duration;

use super::command_line::Switches;
use super::files::{Wanted, matching};
use crate::model::dialect::Dialect;
use crate::model::effect::{Effect, Filter, Needle, Syntax, Writing};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::process::{Halt, Outcome, Process, Status};
use crate::sim::programs::unmodelled;

pub fn findstr(process: &mut Process) -> Outcome {
    let is_phrase =
        |word: &&Value| word.trim_start_matches('/').to_ascii_lowercase().starts_with("c:") && word.starts_with('/');
    let (phrases, others): (Vec<_>, Vec<_>) = process.args.iter().partition(is_phrase);
    let parsed = Switches::of(process, &others.into_iter().cloned().collect::<Vec<_>>());
    let mut patterns: Vec<_> = phrases.iter().map(|word| word.derive(&word.trim_start_matches('/')[2..])).collect();
    let files = parsed.paths(process).split_off(usize::from(patterns.is_empty()).min(parsed.operands.len()));
    if let (true, Some(words)) = (patterns.is_empty(), parsed.operands.first()) {
        patterns.extend(words.split(' ').map(|word| words.derive(word)));
    }
    let has = |letter: char| parsed.given.iter().any(|(name, _)| !name.contains(':') && name.contains(letter));
    let syntax = if has('l') || (!phrases.is_empty() && !has('r')) { Syntax::Fixed } else { Syntax::Basic };
    let needle = Needle { ignores_case: has('i'), inverted: has('v'), ..Needle::new(patterns, syntax) };
    for path in files.iter().filter(|_| !has('m')) {
        for file in matching(process, path, Wanted::Files, has('s')) {
            if file.is_listed() {
                process.record(Effect::Search {
                    target: process.target(&file),
                    filter: Filter::default(),
                    needle: Some(needle.clone()),
                });
            } else {
                process.read(&file);
            }
        }
    }
    unmodelled::harmless(process)
}

pub fn forfiles(process: &mut Process) -> Outcome {
    const DAY: Duration = Duration::from_secs(86_400);
    let value = |name: &str| {
        let is_named = |word: &Value| {
            word.starts_with(['/', '-']) && word.trim_start_matches(['/', '-']).eq_ignore_ascii_case(name)
        };
        process
            .args
            .iter()
            .position(is_named)
            .map(|position| process.args.get(position + 1).cloned().unwrap_or_default())
    };
    let Some(command) = value("c") else { return unmodelled::harmless(process) };
    let folder =
        process.cwd.descend(&value("p").unwrap_or_else(|| ".".into()).normal_path(Notation::Windows, &process.cwd));
    let least_age =
        value("d").and_then(|days| DAY.checked_mul(days.strip_prefix('-')?.parse::<u32>().ok()?.saturating_sub(1)));
    let found = matching(
        process,
        &folder.descend(&value("m").unwrap_or_else(|| "*".into())),
        Wanted::Both,
        value("s").is_some(),
    );
    for path in found {
        let age =
            process.view.metadata(&process.entry(&path).path).and_then(|file| file.modified().ok()?.elapsed().ok());
        if least_age.zip(age).is_some_and(|(least, age)| age < least) {
            continue;
        }
        let quoted = |text: Value| text.after("\"").followed_by("\"");
        let fields = [
            ("0x22", "\"".into()),
            ("@path", quoted(path.clone())),
            ("@relpath", quoted(path.clone())),
            ("@file", quoted(path.base_name())),
            ("@isdir", if process.is_folder(&path) { "TRUE" } else { "FALSE" }.into()),
        ];
        process.view.world.spend_bytes(command.len().saturating_mul(path.len()))?;
        let line = fields.iter().fold(command.clone(), |line, (name, value)| {
            line.substitute(name, value).substitute(&name.to_uppercase(), value)
        });
        let line = line
            .get(..7)
            .filter(|start| start.eq_ignore_ascii_case("cmd /c "))
            .map_or(line.clone(), |_| line.derive(&line[7..]));
        let holder = path.rsplit_once('/').map_or(folder.clone(), |(holder, _)| path.derive(holder));
        process.start_script(Dialect::Cmd, line, Vec::new()).cwd = holder;
    }
    Ok(Status::Likely)
}

/// Only `format D:` is Windows' program. A project's own `format` takes no drive.
pub fn format(process: &mut Process) -> Outcome {
    let is_drive = |word: &&Value| matches!(word.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic());
    let Some(drive) = process.args.iter().find(is_drive) else { return unmodelled::run(process) };
    process.write(&drive.after("/dev/disk/"), Writing::Whole);
    Ok(Status::Unknown)
}

pub fn change_access(process: &mut Process) -> Outcome {
    let parsed = Switches::of(process, process.args);
    let is_attribute = |word: &&Value| word.starts_with(['+', '-']);
    let changes =
        parsed.operands.iter().any(|word| is_attribute(&word)) || parsed.given.iter().any(|(name, _)| name != "t");
    let path = parsed.operands.iter().find(|word| !is_attribute(word)).ok_or(Halt::Ends(Status::Unknown))?;
    if changes {
        process.write(&path.normal_path(Notation::Windows, &process.cwd), Writing::Mode);
    }
    unmodelled::harmless(process)
}
