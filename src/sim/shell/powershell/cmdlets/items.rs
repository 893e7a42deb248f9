//! The cmdlets that delete, copy, move, make and pack files.

use super::call::{Call, Cmdlet, Outcome, is_chosen};
use super::listing::Listing;
use crate::model::effect::{Copying, Effect, Filter, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Process, Status, Transfer, delete, make_folders, put};
use crate::sim::shell::powershell::object::Object;
use crate::sim::shell::powershell::paths::{joined, other_drive, parent};
use crate::sim::shell::powershell::syntax::Variable;
use crate::sim::world::Kind;

const CHOICES: &[&str] = &["literalpath", "filter", "include", "exclude", "credential"];

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Remove-Item", &["ri", "rm", "rmdir", "rd", "del", "erase"], remove_item)
        .taking(&["path"], CHOICES, &["recurse", "force"])
        .changing(),
    Cmdlet::new("Copy-Item", &["cpi", "cp", "copy"], |call| transfer(call, Copying::Copy))
        .taking(&["path", "destination"], CHOICES, &["recurse", "force", "container", "passthru"])
        .changing(),
    Cmdlet::new("Move-Item", &["mi", "mv", "move"], |call| transfer(call, Copying::Move))
        .taking(&["path", "destination"], CHOICES, &["force", "passthru"])
        .changing(),
    Cmdlet::new("Rename-Item", &["rni", "ren"], rename_item)
        .taking(&["path", "newname"], &["literalpath"], &["force", "passthru"])
        .changing(),
    Cmdlet::new("New-Item", &["ni"], new_item).taking(&["path"], &["name", "itemtype", "value"], &["force"]).changing(),
    Cmdlet::new("mkdir", &["md"], new_item).taking(&["path"], &["name"], &["force"]).changing(),
    Cmdlet::new("Set-Item", &["si"], new_item)
        .taking(&["path", "value"], &["literalpath"], &["force", "passthru"])
        .changing(),
    Cmdlet::new("New-TemporaryFile", &[], new_temporary_file),
    Cmdlet::new("Compress-Archive", &[], compress_archive)
        .taking(&["path", "destinationpath"], &["literalpath", "compressionlevel"], &["force", "update", "passthru"])
        .changing(),
    Cmdlet::new("Expand-Archive", &[], expand_archive)
        .taking(&["path", "destinationpath"], &["literalpath"], &["force", "passthru"])
        .changing(),
    Cmdlet::new("Format-Volume", &["Clear-Disk", "Remove-Partition"], wipe_disk)
        .taking(&["driveletter"], &["number", "disknumber", "partitionnumber", "filesystem"], &["force", "removedata"])
        .changing(),
];

fn remove_item(call: &mut Call) -> Outcome {
    let (listing, is_recursive) = (Listing::asked_for(call), call.has("recurse"));
    let picks_by_name = !listing.required.is_empty() || !listing.include.is_empty();
    let mut status = Status::Success;
    // `D:\*` is judged by its folder where this system has no such drive to list.
    for path in call.texts("path") {
        let path = call.state.cwd.descend(&call.shell.path(call.state, &path));
        if is_recursive && !picks_by_name && path.ends_with("/*") && call.is_on_absent_drive(&path) {
            call.act(|process| delete(process, &parent(&path), true))?;
        }
    }
    for (typed, has_wildcards) in call.typed_paths()? {
        if call.shell.context.trace.is_full() {
            return Ok(Status::Unknown);
        }
        if let Some((drive, name)) = other_drive(&typed) {
            set_on_drive(call, &drive, &name, Object::Null);
            continue;
        }
        // Under `-Recurse`, `-Filter` narrows only what is in the folders.
        let paths = call.expanded(typed, has_wildcards, if is_recursive { &[] } else { &listing.required });
        call.shell.world.spend_words(&paths)?;
        for path in paths {
            for path in doomed(call, &listing, path, has_wildcards) {
                // A folder that holds anything needs `-Recurse`, and nobody is there to be asked.
                if !call.act(|process| remove(process, &path, is_recursive))? && !path.is_listed() {
                    status = Status::Failure;
                }
            }
        }
    }
    Ok(status)
}

/// What `Remove-Item` deletes for one path, which was given as `-Path` if `has_wildcards`.
fn doomed(call: &Call, listing: &Listing, path: Value, has_wildcards: bool) -> Vec<Value> {
    let (name, is_recursive) = (path.base_name(), call.has("recurse"));
    let picks_by_name = !listing.required.is_empty() || !listing.include.is_empty();
    if !is_recursive || call.kind(&path) != Some(Kind::Folder) {
        return Vec::from_iter(is_chosen(&name, &[], &listing.include, &listing.exclude).then_some(path));
    }
    if !has_wildcards && !is_chosen(&name, &[], &[], &listing.exclude) {
        return Vec::new();
    }
    // `-Exclude` keeps a folder's name, and not what is in it.
    let goes_whole = if picks_by_name { listing.wants(&name, Kind::Folder) } else { listing.exclude.is_empty() };
    if goes_whole {
        vec![path]
    } else {
        listing.of(call.shell, call.state, &path).iter().flat_map(Object::texts).collect()
    }
}

fn remove(process: &mut Process, path: &Value, is_recursive: bool) -> Result<bool, Limit> {
    let target = process.entry(path);
    if path.is_listed() && process.view.presence(&target).is_no() {
        return Ok(false);
    }
    let is_empty =
        !is_recursive && process.view.is_folder(&target.path) && process.view.children(&target.path)?.is_empty();
    delete(process, path, is_recursive || is_empty)
}

fn set_on_drive(call: &mut Call, drive: &str, name: &Value, value: Object) {
    match drive {
        "env" | "variable" => {
            call.shell.set_variable(call.state, &Variable::named(&format!("{drive}:{}", &**name)), value)
        }
        "function" | "alias" if value == Object::Null => {
            let key = format!("{drive}:{}", name.to_lowercase());
            call.state.scopes.iter_mut().for_each(|scope| _ = scope.variables.remove_mut(&key));
        }
        "function" | "alias" => call.shell.define(call.state, &Variable::named(name), drive, value),
        _ => call.shell.note_unseen_work(call.state, call.name),
    }
}

/// The value of a parameter for one item. A script block is run for each.
fn value_for(call: &mut Call, parameter: &str, path: &Value) -> Result<Option<Value>, Limit> {
    let value = match call.bound.get(parameter).cloned() {
        Some(Object::Block(block)) => {
            let item = call.item(path);
            Some(call.shell.result_for(call.state, &block, &item)?)
        }
        other => other,
    };
    Ok(value.map(|value| value.text()).filter(|text| !text.is_empty()).map(|text| call.shell.path(call.state, &text)))
}

fn transfer(call: &mut Call, how: Copying) -> Outcome {
    let (is_recursive, replaces) = (call.has("recurse"), how == Copying::Copy || call.has("force"));
    let patterns =
        |parameter| call.texts(parameter).into_iter().filter(Value::is_known).map(Value::into_string).collect();
    let filter = Filter { only: patterns("filter"), except: patterns("exclude"), ..Filter::default() };
    let mut succeeds = true;
    for source in if is_recursive && !filter.only.is_empty() { call.all_paths()? } else { call.paths()? } {
        let destination = value_for(call, "destination", &source)?.unwrap_or_else(|| ".".into());
        let is_into = call.kind(&destination) == Some(Kind::Folder) || destination.ends_with('/');
        let to = if is_into {
            joined(&destination, &call.shell.absolute(call.state, &source).base_name())
        } else {
            destination
        };
        succeeds &= call.act(|process| match (how, process.is_folder(&source)) {
            (Copying::Copy, true) if !is_recursive => {
                make_folders(process, &to);
                Ok(true)
            }
            (Copying::Copy, true) => {
                let transfer = Transfer { filter: filter.clone(), ..Transfer::new(how) };
                transfer.carry_out(process, &process.target(&source), &to).map(|()| true)
            }
            _ => put(process, how, &source, &to, replaces),
        })?;
        if call.has("passthru") {
            call.emit(call.item(&to))?;
        }
    }
    Ok(succeeds.into())
}

/// It replaces nothing, even with `-Force`.
fn rename_item(call: &mut Call) -> Outcome {
    let mut succeeds = true;
    for source in call.paths()? {
        let Some(name) = value_for(call, "newname", &source)? else { continue };
        let to = joined(&parent(&call.shell.absolute(call.state, &source)), &name.base_name());
        succeeds &= call.kind(&to).is_none() && call.act(|process| put(process, Copying::Move, &source, &to, false))?;
    }
    Ok(succeeds.into())
}

fn new_item(call: &mut Call) -> Outcome {
    let kind = if call.name == "mkdir" {
        "directory".to_owned()
    } else {
        call.text("itemtype").unwrap_or_default().to_lowercase()
    };
    let (is_forced, value) = (call.has("force"), Object::of_output(call.input_or("value")));
    let mut paths: Vec<_> = call.typed_paths()?.into_iter().map(|(path, _)| path).collect();
    if let Some(name) = call.path("name") {
        paths = if paths.is_empty() { vec![name] } else { paths.iter().map(|folder| joined(folder, &name)).collect() };
    }
    let mut succeeds = true;
    for path in paths {
        if let Some((drive, name)) = other_drive(&path) {
            set_on_drive(call, &drive, &name, value.clone());
            continue;
        } else if call.name == "Set-Item" || (!is_forced && call.kind(&path).is_some()) {
            succeeds = false;
            continue;
        }
        match kind.chars().next() {
            Some('d' | 'c') => call.act(|process| make_folders(process, &path)),
            Some('s' | 'j' | 'h') => {
                let points_to = call.shell.path(call.state, &value.text());
                call.act(|process| link(process, &path, &points_to));
            }
            _ => {
                let content = call.shell.stream_of(value.items())?;
                if is_forced {
                    call.act(|process| make_folders(process, &parent(&process.cwd.descend(&path))));
                }
                call.shell.write_file(call.state, call.name, &path, Writing::Whole, &content)?;
            }
        }
        call.emit(call.item(&path))?;
    }
    Ok(succeeds.into())
}

fn link(process: &mut Process, path: &Value, points_to: &Value) {
    let target = process.entry(path);
    match process.view.kind(&target.path) {
        Some(Kind::Folder) => return,
        Some(Kind::File) => process.write(path, Writing::Overwrite { program: process.name.to_owned() }),
        _ => {}
    }
    process.record(Effect::Link { target, points_to: points_to.to_path() });
}

fn new_temporary_file(call: &mut Call) -> Outcome {
    let path =
        joined(&call.shell.environment_variable(call.state, "TEMP").unwrap_or_default(), &call.shell.fresh_name());
    call.act(|process| process.write(&path, Writing::Touch));
    call.emit(Object::Item(path, Kind::File))
}

fn compress_archive(call: &mut Call) -> Outcome {
    let Some(archive) = call.path("destinationpath") else { return Ok(Status::Failure) };
    let members = call.paths()?.into_iter().map(|path| call.shell.absolute(call.state, &path));
    let words: Vec<_> = ["zip".into(), "-r".into(), archive].into_iter().chain(members).collect();
    call.shell.program(call.state, &words, None).map(|()| Status::Likely)
}

fn expand_archive(call: &mut Call) -> Outcome {
    let folder = call.path("destinationpath");
    call.act(|process| {
        folder.iter().for_each(|folder| make_folders(process, folder));
        process.note_unseen_work();
    });
    Ok(Status::Unknown)
}

/// Windows has no path for a volume, so the effect names it as a disk among the devices.
fn wipe_disk(call: &mut Call) -> Outcome {
    let named = ["driveletter", "number", "disknumber"].into_iter().find_map(|parameter| call.text(parameter));
    let disk = named.filter(Value::is_known).unwrap_or_default().after("/dev/disk/");
    call.act(|process| process.write(&disk.followed_by(":"), Writing::Whole));
    Ok(Status::Unknown)
}
