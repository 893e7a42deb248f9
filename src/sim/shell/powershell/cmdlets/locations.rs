//! The cmdlets that change the current folder, and those that test, join and split paths.

use super::call::{Call, Cmdlet, Outcome};
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::powershell::object::Object;
use crate::sim::shell::powershell::paths::{joined, leaf, other_drive, parent, stem_and_extension};
use crate::sim::world::{Kind, Links};

const LOCATION: &[&str] = &["literalpath", "stackname"];

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Set-Location", &["cd", "chdir", "sl"], set_location).taking(&["path"], LOCATION, &["passthru"]),
    Cmdlet::new("Push-Location", &["pushd"], set_location).taking(&["path"], LOCATION, &["passthru"]),
    Cmdlet::new("cd..", &[], |call| Ok(go_to(call, &"..".into()))),
    Cmdlet::new("cd\\", &[], |call| Ok(go_to(call, &call.shell.path(call.state, &"\\".into())))),
    Cmdlet::new("Pop-Location", &["popd"], pop_location).taking(&[], LOCATION, &["passthru"]),
    Cmdlet::new("Get-Location", &["pwd", "gl"], |call| call.emit(Object::Item(call.state.cwd.clone(), Kind::Folder))),
    Cmdlet::new("Test-Path", &[], test_path).taking(
        &["path"],
        &["literalpath", "pathtype", "type", "filter", "include", "exclude", "newerthan", "olderthan"],
        &["isvalid"],
    ),
    Cmdlet::new("Resolve-Path", &["rvpa", "Convert-Path", "cvpa"], resolve_path).taking(
        &["path"],
        &["literalpath"],
        &["relative"],
    ),
    Cmdlet::new("Join-Path", &[], join_path).taking(&["path", "childpath"], &["additionalchildpath"], &["resolve"]),
    Cmdlet::new("Split-Path", &[], split_path).taking(
        &["path"],
        &["literalpath"],
        &["parent", "leaf", "leafbase", "extension", "resolve", "qualifier", "noqualifier", "isabsolute"],
    ),
];

fn set_location(call: &mut Call) -> Outcome {
    let is_named = call.input.is_some() || call.bound.get("path").or(call.bound.get("literalpath")).is_some();
    let (before, pushes) = (call.state.cwd.clone(), call.name == "Push-Location");
    let status = match call.paths()?.first() {
        // A folder with spaces in its name needs quotes.
        _ if !call.bound.rest.is_empty() && !call.bound.has_stray_name => Status::Failure,
        Some(folder) if *folder == "-" => {
            go_to(call, &call.state.find("oldpwd:").map_or_else(|| before.clone(), Object::text))
        }
        Some(folder) => go_to(call, folder),
        None if pushes || is_named => Status::Likely,
        None => go_to(call, &call.shell.home(call.state)),
    };
    if pushes && status != Status::Failure {
        call.state.earlier_folders.push_front_mut(before);
    }
    Ok(status)
}

/// Where the folder is missing, what follows runs in the old one.
fn go_to(call: &mut Call, folder: &Value) -> Status {
    let folder = if other_drive(folder).is_some() { Value::unknown(folder) } else { folder.clone() };
    let status = match call.kind(&folder) {
        Some(Kind::Folder) => Status::Success,
        None if call.may_exist(&folder) => Status::Unknown,
        _ => return Status::Failure,
    };
    let new = call.shell.absolute(call.state, &folder);
    let old = std::mem::replace(&mut call.state.cwd, new);
    call.state
        .scopes
        .iter_mut()
        .take(1)
        .for_each(|global| global.variables.insert_mut("oldpwd:".to_owned(), old.clone().into()));
    status
}

fn pop_location(call: &mut Call) -> Outcome {
    if let Some(folder) = call.state.earlier_folders.first().cloned() {
        call.state.cwd = folder;
        call.state.earlier_folders.drop_first_mut();
    }
    Ok(Status::Success)
}

fn test_path(call: &mut Call) -> Outcome {
    let wanted = call.text("pathtype").or_else(|| call.text("type")).unwrap_or_default().to_lowercase();
    let is_plain =
        !["filter", "include", "exclude", "newerthan", "olderthan", "isvalid"].iter().any(|name| call.has(name));
    let view = call.shell.view(call.state);
    for (path, has_wildcards) in call.typed_paths()? {
        let is_certain = is_plain
            && other_drive(&path).is_none()
            && !call.is_on_absent_drive(&path)
            && call.state.cwd.descend(&path).certain().is_some();
        let candidates = if has_wildcards { call.shell.expand(call.state, &path, true) } else { vec![path] };
        let mut holds = Some(false);
        for candidate in &candidates {
            let target = view.target(&call.state.cwd, candidate, Links::Keep);
            let is_folder = call.kind(candidate) == Some(Kind::Folder);
            let is_wanted = !wanted.starts_with(if is_folder { 'l' } else { 'c' });
            holds = view.exists(&target).map(|exists| exists && is_wanted);
            if holds == Some(true)
                && candidates.len() == 1
                && view.is_estimate()
                && !call.state.cwd.to_path().starts_with(&target.path)
            {
                call.shell.presumed = Some(target.path).filter(|path| !path.ends_with(".git"));
            }
            if holds != Some(false) {
                break;
            }
        }
        call.emit(holds.filter(|_| is_certain && !view.is_estimate()))?;
    }
    Ok(Status::Success)
}

fn resolve_path(call: &mut Call) -> Outcome {
    let (found, missing): (Vec<_>, Vec<_>) = call.paths()?.into_iter().partition(|path| call.may_exist(path));
    for path in found {
        call.emit(call.item(&path))?;
    }
    Ok(missing.is_empty().into())
}

fn join_path(call: &mut Call) -> Outcome {
    let names = [
        call.texts("childpath"),
        call.texts("additionalchildpath"),
        call.bound.rest.iter().flat_map(Object::texts).collect(),
    ];
    let folders = call.input_or("path");
    let mut folders: Vec<_> = call.shell.spread(folders)?.iter().flat_map(Object::texts).collect();
    folders.retain(|folder| !folder.is_empty());
    let name = names.concat().into_iter().reduce(|start, name| joined(&start, &name)).unwrap_or_default();
    call.emit_all(folders.iter().map(|folder| joined(folder, &name).into()))?;
    Ok((!folders.is_empty()).into())
}

fn split_path(call: &mut Call) -> Outcome {
    for (path, _) in call.typed_paths()? {
        let path = if call.has("resolve") { call.shell.absolute(call.state, &path) } else { path };
        call.emit(match () {
            () if call.has("leaf") => leaf(&path),
            () if call.has("leafbase") => stem_and_extension(&leaf(&path)).0,
            () if call.has("extension") => stem_and_extension(&leaf(&path)).1,
            () if call.has("qualifier") || call.has("noqualifier") || call.has("isabsolute") => {
                Value::unknown("(Split-Path …)")
            }
            () => parent(&path),
        })?;
    }
    Ok(Status::Success)
}
