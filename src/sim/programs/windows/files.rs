//! DOS wildcards, and putting a file in another place.

use crate::model::effect::Copying;
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::platform::path::{Notation, Root, SpelledPath};
use crate::sim::programs::copy::{Replaces, Transfer, transfer_all};
use crate::sim::programs::process::{Halt, Process, Status};
use crate::sim::world::{Extent, Kind, Links, View};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Files,
    Folders,
    Both,
}

/// What the last name of a path in normal form matches, in its folder or also below it.
/// A name with no wildcard that is looked for in one folder stands for itself.
pub fn matching(process: &Process, path: &Value, wanted: Wanted, is_recursive: bool) -> Vec<Value> {
    matching_in(process.view, &process.cwd, path, wanted, is_recursive)
}

pub fn matching_in(view: &View, cwd: &Value, path: &Value, wanted: Wanted, is_recursive: bool) -> Vec<Value> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let (folder, root) = (path.derive(folder), view.target(cwd, &path.derive(folder), Links::Follow));
    if !is_recursive && !name.contains(['*', '?']) {
        return vec![path.clone()];
    } else if let Some(spelling) = root.unknown_value().or(path.unknown_spelling()) {
        return vec![path.substitute("*", &Value::unknown(spelling)).listed()];
    }
    let wildcards = if name == "*.*" { "*".to_owned() } else { name.replace('[', r"\[") };
    let mut found = Vec::new();
    let extent = view.list_tree(&root.path, |entry| {
        let relative = Value::from_path(&entry.relative);
        // git hides its folder.
        let is_seen = relative.base_name() != ".git";
        let is_wanted = wanted == Wanted::Both || (wanted == Wanted::Folders) == (entry.kind == Kind::Folder);
        if is_seen && is_wanted && pattern::matches_ignoring_case(&wildcards, &relative.base_name()) {
            found.push(Value::join([&folder, &relative], "").listed());
        }
        is_seen && is_recursive
    });
    found.extend((extent == Extent::Cut).then(|| view.world.rest_of_listing(path)));
    found
}

/// Whether a path is on a drive that this system does not have, so that nothing can be told about it but its name.
pub fn is_on_absent_drive(view: &View, cwd: &Value, path: &Value) -> bool {
    let whole = cwd.descend(path);
    let Root::Drive(letter) = SpelledPath::read(&whole, Notation::GitBash).root else { return false };
    view.kind(&Value::from(format!("{letter}:/")).normal_path(Notation::Windows, cwd).to_path()).is_none()
}

/// Puts a file or folder at exactly the path `to`, and says whether that may have worked.
pub fn put(process: &mut Process, how: Copying, from: &Value, to: &Value, replaces: bool) -> Result<bool, Limit> {
    let transfer =
        Transfer { replaces: if replaces { Replaces::Always } else { Replaces::Never }, ..Transfer::new(how) };
    let links = if how == Copying::Move { Links::Keep } else { Links::Follow };
    let (mut pending, mut succeeds) = (vec![(from.clone(), to.clone())], true);
    while let Some((from, to)) = pending.pop() {
        let (source, target) = (process.entry(&from), process.entry(&to));
        // A folder that is moved onto another is merged into it.
        if process.view.is_folder(&source.path) && process.view.is_folder(&target.path) && source.path != target.path {
            let names = process.view.children(&source.path)?.into_iter().map(|(name, _)| Value::from_path(name));
            pending.extend(names.map(|name| (from.descend(&name), to.descend(&name))));
            continue;
        }
        succeeds &= replaces || process.view.kind(&target.path).is_none();
        succeeds &= match transfer_all(process, &transfer, &[(from, to)], links, true) {
            Err(Halt::Limit(limit)) => return Err(limit),
            outcome => !matches!(outcome, Ok(Status::Failure)),
        };
    }
    Ok(succeeds)
}
