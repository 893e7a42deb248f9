//! `robocopy` and `xcopy`.

use super::command_line::Switches;
use super::files::{Wanted, is_on_absent_drive, matching};
use crate::model::effect::{Copying, Filter};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::copy::{Replaces, Transfer};
use crate::sim::programs::create::make_folders;
use crate::sim::programs::hosts::rsync::delete_extra;
use crate::sim::programs::process::{Halt, Outcome, Process, Status};
use crate::sim::programs::remove::delete;
use crate::sim::programs::unmodelled;

pub fn robocopy(process: &mut Process) -> Outcome {
    let parsed = Switches::of(process, process.args);
    if parsed.has("l") || parsed.has("?") || parsed.has("quit") {
        return unmodelled::harmless(process);
    }
    let [source, destination, names @ ..] = parsed.before(&["xd", "xf"]) else { return Err(Halt::FAILS) };
    let [source, destination] = [source, destination].map(|word| word.normal_path(Notation::Windows, &process.cwd));
    let from = process.target(&source);
    let is_absent = |process: &Process, path| is_on_absent_drive(process.view, &process.cwd, path);
    if process.view.presence(&from).is_no() && !is_absent(process, &source) {
        return Err(Halt::FAILS);
    }
    let last_name = |word: &Value| word.normal_path(Notation::Windows, &process.cwd).base_name().into_string();
    let left_out = parsed
        .after("xd")
        .into_iter()
        .map(|word| last_name(&word) + "/")
        .chain(parsed.after("xf").iter().map(last_name).collect::<Vec<_>>());
    let filter = Filter {
        only: names.iter().filter(|name| **name != "*.*").map(last_name).collect(),
        except: left_out.collect(),
        ..Filter::default()
    };
    let replaces = match ["xn", "xo", "xc"].map(|name| parsed.has(name)) {
        [true, true, true] => Replaces::Never,
        [false, true, _] => Replaces::IfOlder,
        _ => Replaces::IfDifferent,
    };
    if (parsed.has("mir") || parsed.has("purge")) && !parsed.has("xx") {
        // Mirroring an empty folder is the usual way to delete a tree whose paths are too long.
        let is_empty = process.view.is_folder(&from.path) && process.view.children(&from.path)?.is_empty();
        if (is_empty && filter.except.is_empty()) || is_absent(process, &destination) {
            delete(process, &destination, true)?;
        } else {
            delete_extra(process, &from, &destination, &filter, &filter)?;
        }
    }
    make_folders(process, &destination);
    let how = if parsed.has("move") || parsed.has("mov") { Copying::Move } else { Copying::Copy };
    let is_recursive = ["s", "e", "mir"].iter().any(|name| parsed.has(name));
    let transfer = Transfer { replaces, filter, ..Transfer::new(how) };
    copy_contents(process, &transfer, &source.descend(&"*".into()), &destination, is_recursive)?;
    process.print_unknown();
    // It ends with 1 when it has copied something.
    Ok(Status::Unknown)
}

pub fn xcopy(process: &mut Process) -> Outcome {
    let parsed = Switches::of(process, process.args);
    if parsed.has("l") || parsed.has("?") || parsed.has("t") {
        return unmodelled::harmless(process);
    }
    let paths = parsed.paths(process);
    let (source, destination) =
        (paths.first().ok_or(Halt::FAILS)?, paths.get(1).cloned().unwrap_or_else(|| ".".into()));
    let replaces = match () {
        () if parsed.has("-y") => Replaces::Never,
        () if parsed.has("d") => Replaces::IfOlder,
        () => Replaces::Always,
    };
    let transfer = Transfer { replaces, ..Transfer::new(Copying::Copy) };
    let is_one_file = !process.is_folder(source) && !source.contains(['*', '?']);
    if is_one_file && !process.is_folder(&destination) && !destination.ends_with('/') {
        // A star at the end is the usual way to say that the destination is a file.
        transfer.carry_out(process, &process.target(source), &destination.derive(destination.trim_end_matches('*')))?;
    } else {
        let source = if process.is_folder(source) { source.descend(&"*".into()) } else { source.clone() };
        make_folders(process, &destination);
        copy_contents(process, &transfer, &source, &destination, parsed.has("s") || parsed.has("e"))?;
    }
    process.print_unknown();
    Ok(Status::Likely)
}

/// Copies what `wildcards` matches into a folder.
fn copy_contents(
    process: &mut Process,
    transfer: &Transfer,
    wildcards: &Value,
    folder: &Value,
    is_recursive: bool,
) -> Result<(), Halt> {
    let takes_whole_folders = is_recursive && matches!(&*wildcards.base_name(), "*" | "*.*");
    let wanted = if takes_whole_folders { Wanted::Both } else { Wanted::Files };
    let (admits, start) = (transfer.filter.by_name(), wildcards.rfind('/').map_or(0, |slash| slash + 1));
    for source in matching(process, wildcards, wanted, is_recursive && !takes_whole_folders) {
        let relative = source.derive(source.get(start..).unwrap_or(&source));
        if !relative.is_known() || admits(&relative.to_path(), process.is_folder(&source)) {
            transfer.carry_out(process, &process.target(&source), &Value::join([folder, &relative], "/"))?;
        }
    }
    Ok(())
}
