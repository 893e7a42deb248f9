//! Programs that only macOS has. Where BSD's `cp`, `ln`, `find` or `sed` differs from GNU's, its own file says so.

use super::copy::Transfer;
use super::options::Options;
use super::process::{Halt, Outcome, Process, Status};
use super::unmodelled;
use crate::model::effect::{Copying, Filter, Writing};
use crate::model::value::Value;

/// Copies what is in a folder into another, and replaces what is there without asking.
pub fn ditto(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c x k z j h v V X keepParent arch= bom= zlibCompressionLevel="))?;
    let (destination, sources) = parsed.operands.split_last().ok_or(Halt::FAILS)?;
    if parsed.has("h") {
        return unmodelled::harmless(process);
    } else if parsed.has("x") {
        process.write(destination, Writing::Folder);
        return unmodelled::unseen(process);
    }
    for source in sources {
        if parsed.has("c") {
            process.read_tree(source, Filter::default());
            continue;
        }
        let goes_inside = !process.is_folder(source) && (sources.len() > 1 || process.is_folder(destination));
        let to = if goes_inside { destination.descend(&source.base_name()) } else { destination.clone() };
        Transfer::new(Copying::Copy).carry_out(process, &process.target(source), &to)?;
    }
    if parsed.has("c") && *destination != "-" {
        process.write(destination, Writing::Whole);
    }
    Ok(Status::Likely)
}

/// Shows or changes extended attributes, and never a file's content.
pub fn xattr(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c d l p r s v w x"))?;
    let values_before_files = match parsed.last_of("c d w") {
        Some("w") => 2,
        Some("d") => 1,
        Some(_) => 0,
        None => return unmodelled::harmless(process),
    };
    parsed.after(values_before_files).iter().for_each(|file| process.write(file, Writing::Mode));
    Ok(Status::Likely)
}

/// Runs a developer tool, or only says where one is.
pub fn xcrun(process: &mut Process) -> Outcome {
    const OPTIONS: Options = Options::new("sdk= toolchain= f|find r|run l|log v|verbose n|no-cache k|kill-cache");
    let parsed = process.parse(OPTIONS.single_dash().in_order())?;
    if parsed.has("f") || parsed.operands.is_empty() {
        return unmodelled::harmless(process);
    }
    process.start(parsed.operands);
    Ok(Status::Success)
}

/// Runs a program for another processor. With no program it prints the processor's name.
pub fn arch(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("arch= d= e= c").single_dash().in_order())?;
    if parsed.operands.is_empty() {
        return unmodelled::harmless(process);
    }
    let variable = |(option, word): (&str, Option<&Value>)| match (option, word?.split_once('=')) {
        ("e", Some((name, value))) => Some((name.to_owned(), Some(word?.derive(value)))),
        _ => Some((word?.to_string(), None)),
    };
    let variables = parsed.each("d e").filter_map(variable).collect();
    process.start(parsed.operands).variables = variables;
    Ok(Status::Success)
}
