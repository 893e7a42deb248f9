//! The built-in commands that act on files.

use crate::model::effect::{Copying, Effect, Writing};
use crate::model::value::Value;
use crate::sim::programs::{
    Halt, Process, Status, Switches, Wanted, delete, is_sink, make_folders, matching, matching_in, put,
};

type Outcome = Result<Status, Halt>;
pub type Builtin = fn(&mut Process, &Switches) -> Outcome;

pub fn find(name: &str) -> Option<Builtin> {
    Some(match name {
        "del" | "erase" => del,
        "rd" | "rmdir" => rd,
        "copy" => |process, parsed| transfer(process, parsed, Copying::Copy),
        "move" => |process, parsed| transfer(process, parsed, Copying::Move),
        "ren" | "rename" => ren,
        "md" | "mkdir" => md,
        "mklink" => mklink,
        "type" | "more" => show,
        "dir" => dir,
        _ => return None,
    })
}

/// A folder stands for all the files in it.
fn as_wildcards(process: &Process, path: &Value) -> Value {
    if process.is_folder(path) || path.ends_with('/') { path.descend(&"*".into()) } else { path.clone() }
}

fn del(process: &mut Process, parsed: &Switches) -> Outcome {
    for path in parsed.paths(process).iter().filter(|path| !path.is_empty()) {
        let path = as_wildcards(process, path);
        let folder = path
            .strip_suffix("*.*")
            .or(path.strip_suffix('*'))
            .filter(|folder| folder.is_empty() || folder.ends_with('/'));
        match folder.filter(|_| parsed.has("s")) {
            // All that is left is empty folders.
            Some(folder) => {
                let folder = path.derive(folder).followed_by(".");
                delete(process, &folder, true)?;
                process.view.make_folder(&process.target(&folder).path);
            }
            None => matching(process, &path, Wanted::Files, parsed.has("s"))
                .iter()
                .try_for_each(|file| delete(process, file, false).map(drop))?,
        }
    }
    Ok(Status::Likely)
}

fn rd(process: &mut Process, parsed: &Switches) -> Outcome {
    for path in parsed.paths(process).iter().filter(|path| !path.is_empty()) {
        let target = process.target(path);
        let is_folder = process.view.is_folder(&target.path);
        let goes = match parsed.has("s") {
            true => is_folder || process.view.kind(&target.path).is_none(),
            false => is_folder && process.view.children(&target.path)?.is_empty(),
        };
        if goes {
            delete(process, path, true)?;
        }
    }
    Ok(Status::Likely)
}

/// With nobody to ask, both replace a file unless they are given `/-y`.
fn transfer(process: &mut Process, parsed: &Switches, how: Copying) -> Outcome {
    let mut paths = parsed.paths(process);
    let destination = if paths.len() > 1 { paths.pop().unwrap_or_default() } else { ".".into() };
    if how == Copying::Copy && paths.iter().any(|path| path.contains('+') || is_sink(path)) {
        let parts =
            paths.iter().flat_map(|path| path.split('+').filter(|part| !part.is_empty()).map(|part| path.derive(part)));
        let content = process.read_all(&parts.collect::<Vec<_>>())?;
        process.write_stream(&destination, Writing::Whole, &content)?;
        return Ok(Status::Likely);
    }
    let mut succeeds = true;
    for path in paths {
        let path = if how == Copying::Copy { as_wildcards(process, &path) } else { path };
        for source in matching(process, &path, Wanted::Files, false) {
            let is_into = process.is_folder(&destination) || destination.ends_with('/');
            let to = if is_into {
                Value::join([&destination, &source.base_name()], "/")
            } else {
                renamed(&source, &destination)
            };
            succeeds &= put(process, how, &source, &to, !parsed.has("-y"))?;
        }
    }
    Ok(succeeds.into())
}

/// A star in a new name stands for the old name up to its extension, as in `ren *.txt *.md`.
fn renamed(source: &Value, new: &Value) -> Value {
    let name = source.base_name();
    let stem = name.derive(name.rsplit_once('.').map_or(&*name, |(stem, _)| stem));
    new.substitute("*.*", &name).substitute("*", if new.ends_with('*') { &name } else { &stem })
}

/// It replaces nothing.
fn ren(process: &mut Process, parsed: &Switches) -> Outcome {
    let [path, name] = &*parsed.paths(process) else { return Err(Halt::FAILS) };
    let mut succeeds = true;
    for source in matching(process, path, Wanted::Files, false) {
        let folder = source.derive(&source[..source.rfind('/').map_or(0, |slash| slash + 1)]);
        let to = Value::join([&folder, &renamed(&source, name)], "");
        succeeds &=
            process.view.kind(&process.entry(&to).path).is_none() && put(process, Copying::Move, &source, &to, false)?;
    }
    Ok(succeeds.into())
}

fn md(process: &mut Process, parsed: &Switches) -> Outcome {
    parsed.paths(process).iter().for_each(|path| make_folders(process, path));
    Ok(Status::Likely)
}

fn mklink(process: &mut Process, parsed: &Switches) -> Outcome {
    let [link, points_to] = &*parsed.paths(process) else { return Err(Halt::FAILS) };
    let target = process.entry(link);
    if process.view.kind(&target.path).is_none() {
        let points_to =
            if parsed.has("j") || parsed.has("h") { process.target(points_to).path } else { points_to.to_path() };
        process.record(Effect::Link { target, points_to });
    }
    Ok(Status::Likely)
}

fn show(process: &mut Process, parsed: &Switches) -> Outcome {
    let files: Vec<_> =
        parsed.paths(process).iter().flat_map(|path| matching(process, path, Wanted::Files, false)).collect();
    if files.is_empty() {
        process.stdout = process.stdin.clone();
    }
    for file in &files {
        let (steps, mut content) = (process.trace.steps.len(), process.read(file));
        if process.trace.steps.len() > steps {
            process.trace.follow_last_read(&mut content);
        }
        process.stdout.append(process.view.world, &content)?;
    }
    Ok(Status::Likely)
}

/// Only the bare names of `/b` are worked out, and only if something reads them.
fn dir(process: &mut Process, parsed: &Switches) -> Outcome {
    process.print_unknown();
    if !parsed.has("b") {
        return Ok(Status::Unknown);
    }
    let attributes = parsed.given.iter().find_map(|(name, _)| name.strip_prefix('a')).unwrap_or_default();
    let wanted = match () {
        () if attributes.contains("-d") => Wanted::Files,
        () if attributes.contains('d') => Wanted::Folders,
        () => Wanted::Both,
    };
    let (is_recursive, mut paths) = (parsed.has("s"), parsed.paths(process));
    paths.extend(paths.is_empty().then(|| ".".into()));
    let paths: Vec<_> = paths.iter().map(|path| process.cwd.descend(&as_wildcards(process, path))).collect();
    process.print_later("\n", move |view, cwd| {
        let found = paths.iter().flat_map(|path| matching_in(view, cwd, path, wanted, is_recursive));
        Ok(found.map(|path| if is_recursive { path } else { path.base_name() }).collect())
    });
    Ok(Status::Unknown)
}
