//! Programs that make files, fill them or change their mode.

use super::options::Options;
use super::process::{Halt, Outcome, Process, Status};
use crate::model::effect::{Effect, Target, Writing};
use crate::model::value::Value;
use crate::sim::world::Stream;

pub fn mkdir(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("m|mode= p|parents v|verbose Z context=?").abbreviated())?;
    let is_taken = parsed.operands.iter().any(|word| process.view.kind(&process.entry(word).path).is_some());
    parsed.operands.iter().for_each(|word| make_folders(process, word));
    Ok((parsed.has("p") || !is_taken).into())
}

/// Makes a folder and those above it.
pub fn make_folders(process: &mut Process, word: &Value) {
    let target = process.target(word);
    let mut missing: Vec<_> =
        target.path.ancestors().take_while(|folder| process.view.kind(folder).is_none()).collect();
    // Only the folder that was asked for is an effect: a rule about it must not trip over its parents.
    while missing.len() > 1
        && let Some(parent) = missing.pop()
    {
        process.view.make_folder(parent);
    }
    if !missing.is_empty() {
        process.record(Effect::Write { target, how: Writing::Folder, content: None });
    }
}

pub fn touch(process: &mut Process) -> Outcome {
    let parsed = process
        .parse(Options::new("a A= c|no-create d|date= f h|no-dereference m r|reference= t= time=").abbreviated())?;
    parsed
        .operands
        .iter()
        .for_each(|word| process.write(word, if parsed.has("c") { Writing::Mode } else { Writing::Touch }));
    Ok(Status::Success)
}

pub fn mktemp(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("d|directory u|dry-run q|quiet suffix= p= tmpdir=? t").abbreviated())?;
    let template = parsed.operands.first().cloned().unwrap_or_else(|| "tmp.".into());
    let stem = template.derive(template.rsplit_once("XXX").map_or(&*template, |(stem, _)| stem.trim_end_matches('X')));
    // The count tells the call's temporary names from one another.
    let name = Value::join([&stem, &Value::fresh()], "").followed_by(&process.trace.steps.len().to_string());
    let temporary = || process.variable("TMPDIR").unwrap_or_else(|| "/tmp".into());
    let path = match parsed.value("p tmpdir") {
        Some(folder) if folder.is_known() => folder.descend(&name),
        _ if parsed.operands.is_empty() || parsed.has("p tmpdir t") || !name.is_known() => {
            temporary().descend(&name.base_name())
        }
        _ => name,
    };
    if !parsed.has("u") {
        process.write(&path, if parsed.has("d") { Writing::Folder } else { Writing::Touch });
    }
    process.print_lines(&[path]);
    Ok(Status::Success)
}

pub fn tee(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("a|append i|ignore-interrupts p output-error=?").abbreviated())?;
    process.stdout = process.stdin.clone();
    for word in &parsed.operands {
        process.write_stream(
            word,
            if parsed.has("a") { Writing::Append } else { Writing::Whole },
            &process.stdin.clone(),
        )?;
    }
    Ok(Status::Success)
}

pub fn dd(process: &mut Process) -> Outcome {
    let words = process.parse(Options::new(""))?.operands;
    let value =
        |key: &str| words.iter().rev().find_map(|word| Some(word.derive(word.strip_prefix(key)?.strip_prefix('=')?)));
    let input = process.read_all(value("if").as_slice())?;
    let is_whole = ["count", "skip", "iseek", "seek", "oseek", "conv"].into_iter().all(|key| value(key).is_none());
    let content = if is_whole { input } else { Stream::unknown("dd") };
    let how = match (value("conv").is_some_and(|list| list.contains("notrunc")), value("oflag")) {
        (true, Some(flags)) if flags.contains("append") => Writing::Append,
        _ => Writing::Whole,
    };
    match value("of") {
        Some(file) => process.write_stream(&file, how, &content)?,
        None => process.stdout = content,
    }
    Ok(Status::Success)
}

pub fn truncate(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c|no-create o|io-blocks r|reference= s|size=").abbreviated())?;
    let grows = parsed.value("s").is_some_and(|size| size.starts_with(['+', '>', '%']));
    parsed.operands.iter().for_each(|word| process.write(word, if grows { Writing::Append } else { Writing::Whole }));
    Ok(Status::Success)
}

pub fn change_mode(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c f h v H L P R|recursive reference= from="))?;
    // A mode such as `-x` looks like an option.
    let has_mode_already = parsed.has("reference") || parsed.unknown.iter().any(|word| !word.starts_with("--"));
    let files = parsed.after(usize::from(!has_mode_already));
    for target in files.iter().map(|word| process.target(word)).collect::<Vec<Target>>() {
        process.record(Effect::Write { target, how: Writing::Mode, content: None });
    }
    if files.is_empty() { Err(Halt::FAILS) } else { Ok(Status::Success) }
}
