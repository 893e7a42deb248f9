//! `Get-ChildItem` and `Get-Item`, which give the objects that other cmdlets act on.

use super::call::{Call, Cmdlet, Outcome, is_chosen};

use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::powershell::interpreter::Interpreter;
use crate::sim::shell::powershell::object::{Object, pair};
use crate::sim::shell::powershell::paths::{is_hidden, joined, other_drive, parent};
use crate::sim::shell::powershell::state::State;
use crate::sim::world::{Extent, Kind, Links};

pub const TABLE: &[Cmdlet] = &[
    Cmdlet::new("Get-ChildItem", &["gci", "dir", "ls"], get_child_item).taking(
        &["path", "filter"],
        &["literalpath", "include", "exclude", "depth", "attributes"],
        &["recurse", "force", "name", "directory", "file", "hidden", "readonly", "system", "followsymlink"],
    ),
    Cmdlet::new("Get-Item", &["gi"], get_item).taking(
        &["path"],
        &["literalpath", "filter", "include", "exclude"],
        &["force"],
    ),
];

/// Which entries below a folder are wanted.
#[derive(Clone)]
pub struct Listing {
    /// How many levels of folders are gone into.
    pub depth: usize,
    pub has_files: bool,
    pub has_folders: bool,
    pub has_hidden: bool,
    pub is_from_wildcard: bool,
    pub required: Vec<Value>,
    pub include: Vec<Value>,
    pub exclude: Vec<Value>,
}

impl Listing {
    pub fn everything(depth: usize) -> Self {
        let (required, include, exclude) = Default::default();
        Self {
            depth,
            has_files: true,
            has_folders: true,
            has_hidden: true,
            is_from_wildcard: false,
            required,
            include,
            exclude,
        }
    }

    pub(super) fn asked_for(call: &Call) -> Self {
        let depth = call.bound.get("depth").map(|depth| depth.number().and_then(|depth| usize::try_from(depth).ok()));
        Self {
            depth: if call.has("recurse") || depth.is_some() { depth.flatten().unwrap_or(usize::MAX) } else { 0 },
            has_files: !call.has("directory"),
            has_folders: !call.has("file"),
            has_hidden: call.has("force") || call.has("hidden") || call.has("attributes"),
            is_from_wildcard: false,
            required: call.texts("filter"),
            include: call.texts("include"),
            exclude: call.texts("exclude"),
        }
    }

    pub(super) fn wants(&self, name: &Value, kind: Kind) -> bool {
        (if kind == Kind::Folder { self.has_folders } else { self.has_files })
            && is_chosen(name, &self.required, &self.include, &self.exclude)
    }

    /// PowerShell gives folders before files. When it matches names itself, it goes into each folder as it meets it.
    fn place_of(&self, item: &Object) -> Vec<(u8, String)> {
        let (path, is_folder) = (item.text().to_lowercase(), matches!(item, Object::Item(_, Kind::Folder)));
        let goes_in_at_once = self.is_from_wildcard || !self.include.is_empty() || !self.exclude.is_empty();
        let mut place: Vec<_> =
            path.split('/').map(|name| (if goes_in_at_once { 0 } else { 2 }, name.to_owned())).collect();
        if let Some((rank, _)) = place.last_mut() {
            *rank = u8::from(!is_folder);
        }
        place
    }

    pub fn of(&self, shell: &Interpreter, state: &State, folder: &Value) -> Vec<Object> {
        let (view, whole) = (shell.view(state), shell.absolute(state, folder));
        let root = view.target(&state.cwd, folder, Links::Follow);
        let any_entry = |spelling: &str| {
            let any = Value::unknown(spelling);
            let name = self.required.first().filter(|name| name.is_known()).map(|name| name.substitute("*", &any));
            let kind = if self.has_folders { Kind::Folder } else { Kind::File };
            Object::Item(joined(&whole, &name.unwrap_or(any)).listed(), kind)
        };
        if let Some(spelling) = root.unknown_value() {
            return vec![any_entry(spelling), Object::Doubt];
        }
        let mut found = Vec::new();
        let extent = view.list_tree(&root.path, |entry| {
            let relative = Value::from_path(&entry.relative);
            if !self.has_hidden && is_hidden(&relative.base_name()) {
                return false;
            } else if self.wants(&relative.base_name(), entry.kind) {
                found.push(Object::Item(joined(&whole, &relative).listed(), entry.kind));
            }
            entry.relative.components().count() <= self.depth
        });
        found.sort_by_cached_key(|item| self.place_of(item));
        if extent == Extent::Cut {
            found.push(joined(&whole, &shell.rest_of(&[])).into());
        } else if view.obstacle(&root.path).is_some() {
            found.push(any_entry("*"));
        }
        let is_vague = self.required.iter().chain(&self.include).chain(&self.exclude).any(|name| !name.is_known());
        found.extend((extent != Extent::Whole || is_vague || view.is_estimate()).then_some(Object::Doubt));
        found
    }
}

fn get_child_item(call: &mut Call) -> Outcome {
    let is_piped = call.input.is_some();
    let mut paths = call.typed_paths()?;
    if paths.is_empty() && !is_piped {
        paths.push((".".into(), false));
    }
    let (listing, mut status) = (Listing::asked_for(call), Status::Success);
    for (path, has_wildcards) in paths {
        if let Some(found) = on_other_drive(call, &path) {
            call.emit_all(found)?;
            continue;
        }
        let is_pattern = has_wildcards && pattern::has_wildcard(&path);
        if !is_pattern && !call.may_exist(&path) {
            status = if listing.depth > 0 { Status::Unknown } else { Status::Failure };
        }
        // Nothing depends on a listing that is only shown, and a large one is dear.
        if call.is_only_shown {
            continue;
        }
        let mut found = children(call, &listing, &path, is_pattern);
        if call.has("hidden") {
            found.retain(|item| !matches!(item, Object::Item(path, _) if !is_hidden(&path.base_name())));
        }
        if call.has("attributes") || call.has("readonly") || call.has("system") {
            found.push(Object::Doubt);
        }
        if call.has("name") {
            let folder = call.shell.absolute(call.state, &path).followed_by("/");
            let name =
                |path: Value| path.strip_prefix(&*folder).map_or_else(|| path.base_name(), |rest| path.derive(rest));
            found = found
                .into_iter()
                .map(|item| if let Object::Item(path, _) = item { name(path).into() } else { item })
                .collect();
        }
        call.emit_all(found)?;
    }
    Ok(status)
}

fn children(call: &Call, listing: &Listing, path: &Value, is_pattern: bool) -> Vec<Object> {
    let (shell, state) = (&*call.shell, &*call.state);
    let matches = if is_pattern { shell.expand(state, path, listing.has_hidden) } else { vec![path.clone()] };
    let is_folder =
        |path: &Value| call.kind(path) == Some(Kind::Folder) || (!is_pattern && !state.cwd.descend(path).is_known());
    if !is_pattern && call.is_on_absent_drive(path) && listing.required.is_empty() && listing.include.is_empty() {
        // The folder stands for all that it holds.
        return vec![Object::Item(shell.absolute(state, path), Kind::Folder), Object::Doubt];
    }
    // `-Depth` implies `-Recurse`, even where it is 0.
    let (name, is_recursive) = (path.base_name(), call.has("recurse") || call.bound.get("depth").is_some());
    // Under `-Recurse`, a last name that is no folder is looked for all through the folder above it.
    if is_recursive && (name == "*" || !matches.iter().any(is_folder)) {
        let listing =
            Listing { required: [&listing.required[..], &[name]].concat(), is_from_wildcard: true, ..listing.clone() };
        let above = Some(parent(path)).filter(|above| !above.is_empty()).unwrap_or_else(|| ".".into());
        return shell
            .expand(state, &above, listing.has_hidden)
            .iter()
            .flat_map(|folder| listing.of(shell, state, folder))
            .collect();
    }
    // A filter leaves a plain name alone.
    let by_name =
        Listing { required: if is_pattern { listing.required.clone() } else { Vec::new() }, ..listing.clone() };
    let mut found = Vec::new();
    for path in matches.iter().filter(|path| call.may_exist(path)) {
        if is_folder(path) && (!is_pattern || is_recursive) {
            // Without `-Recurse` or a wildcard, `-Include` is tried on the folder's own name.
            let is_left_out = !is_recursive && !is_chosen(&path.base_name(), &[], &listing.include, &[]);
            found.extend(if is_left_out { Vec::new() } else { listing.of(shell, state, path) });
        } else if by_name.wants(&path.base_name(), call.kind(path).unwrap_or(Kind::File)) {
            found.push(call.item(path));
        }
    }
    found.extend(shell.view(state).is_estimate().then_some(Object::Doubt));
    found
}

fn get_item(call: &mut Call) -> Outcome {
    let mut succeeds = true;
    for path in call.paths()? {
        let found = on_other_drive(call, &path)
            .unwrap_or_else(|| Vec::from_iter(call.may_exist(&path).then(|| call.item(&path))));
        succeeds &= !found.is_empty();
        call.emit_all(found)?;
    }
    call.emit_all(call.shell.view(call.state).is_estimate().then_some(Object::Doubt))?;
    Ok(succeeds.into())
}

/// The entries that a path names, if it is not a path to files.
pub fn on_other_drive(call: &Call, path: &Value) -> Option<Vec<Object>> {
    let (drive, name) = other_drive(path)?;
    if drive != "env" {
        return Some(vec![Object::unknown(path), Object::Doubt]);
    }
    let wanted = Vec::from_iter((!name.is_empty()).then_some(name));
    let variables =
        call.shell.whole_environment(call.state).into_iter().filter(|(name, _)| is_chosen(name, &wanted, &[], &[]));
    Some(variables.map(pair).chain([Object::Doubt]).collect())
}
