//! The fewest edits that register or unregister monban, whatever the file's syntax.
//!
//! A client may trust a hook by its position, so hooks are mended where they stand and new ones go last.

use serde_json::{Value, json};

use super::edit::{Edit, Step};
use super::launch::Launch;
use super::layout::{ALL_TOOLS, Nesting, Slot};
use super::matcher;
use super::settings::{Hook, Settings};

/// A handler as `install` would write it.
pub struct Wanted {
    pub slot: &'static Slot,
    pub handler: Value,
}

pub fn register(settings: &Settings, wanted: &[Wanted]) -> Vec<Edit> {
    let (mut surplus, mut edits, nesting) = (managed(settings), Vec::new(), settings.layout.nesting);
    if nesting == Nesting::Flat && settings.value.get("version").is_none() {
        edits.push(Edit::Set { path: Vec::new(), key: "version".into(), value: json!(1) });
    }
    for Wanted { slot, handler } in wanted {
        // A matcher that other people's hooks share is not ours to widen.
        let usable = |(hook, launch): &(Hook, Launch)| {
            hook.fills(slot, launch) && (matcher::selects_all(hook.matcher()) || is_alone(hook))
        };
        if let Some(found) = surplus.iter().position(usable) {
            mend(&surplus.remove(found).0, slot, handler, &mut edits);
            continue;
        }
        let entry = match nesting {
            Nesting::Flat => handler.clone(),
            Nesting::Groups if slot.is_about_a_call() => json!({"matcher": ALL_TOOLS, "hooks": [handler]}),
            Nesting::Groups => json!({"hooks": [handler]}),
        };
        edits.push(Edit::Append { slot, entry });
    }
    edits.extend(surplus_paths(&surplus).map(Edit::Remove));
    edits
}

/// A list or table that is left empty goes too, unless `original`, the content from before `install`, had it.
pub fn unregister(settings: &Settings, original: &Value) -> Vec<Edit> {
    let removed: Vec<_> = surplus_paths(&managed(settings)).collect();
    let events = settings.value["hooks"].as_object().into_iter().flatten();
    let emptied: Vec<_> = events
        .clone()
        .filter(|(event, groups)| {
            let groups = groups.as_array().map_or(0, Vec::len);
            groups > 0 && (0..groups).all(|index| removed.contains(&group_path(event, index)))
        })
        .filter(|(event, _)| original["hooks"].get(event).is_none())
        .map(|(event, _)| vec![key("hooks"), key(event)])
        .collect();
    if !emptied.is_empty() && emptied.len() == events.count() && original.get("hooks").is_none() {
        return vec![Edit::Remove(vec![key("hooks")])];
    }
    removed.into_iter().chain(emptied).map(Edit::Remove).collect()
}

fn managed(settings: &Settings) -> Vec<(Hook<'_>, Launch)> {
    settings.monban_hooks().filter(|(_, launch)| launch.is_managed()).collect()
}

fn mend(hook: &Hook, slot: &Slot, wanted: &Value, edits: &mut Vec<Edit>) {
    let group = group_path(hook.event, hook.group_index);
    if hook.index.is_some() && !matcher::selects_all(hook.matcher()) {
        edits.push(if slot.is_about_a_call() {
            Edit::Set { path: group, key: "matcher".into(), value: json!(ALL_TOOLS) }
        } else {
            Edit::Remove([group, vec![key("matcher")]].concat())
        });
    }
    for (name, value) in wanted.as_object().into_iter().flatten().filter(|(name, value)| hook.handler[name] != **value)
    {
        edits.push(Edit::Set { path: handler_path(hook), key: name.clone(), value: value.clone() });
    }
    for (name, _) in hook.handler.as_object().into_iter().flatten().filter(|(name, _)| wanted.get(name).is_none()) {
        edits.push(Edit::Remove([handler_path(hook), vec![key(name)]].concat()));
    }
}

/// What to remove so that these hooks are gone, last first so that the indexes stay true.
fn surplus_paths(surplus: &[(Hook, Launch)]) -> impl Iterator<Item = Vec<Step>> + use<> {
    let path = |(hook, _): &(Hook, Launch)| {
        let beside =
            surplus.iter().filter(|(other, _)| (other.event, other.group_index) == (hook.event, hook.group_index));
        if beside.count() == group_size(hook) { group_path(hook.event, hook.group_index) } else { handler_path(hook) }
    };
    let mut paths: Vec<_> = surplus.iter().map(path).collect();
    paths.dedup();
    paths.into_iter().rev()
}

fn is_alone(hook: &Hook) -> bool {
    group_size(hook) == 1
}

fn group_size(hook: &Hook) -> usize {
    hook.group["hooks"].as_array().map_or(1, Vec::len)
}

fn group_path(event: &str, index: usize) -> Vec<Step> {
    vec![key("hooks"), key(event), Step::Index(index)]
}

fn handler_path(hook: &Hook) -> Vec<Step> {
    let inside = hook.index.into_iter().flat_map(|index| [key("hooks"), Step::Index(index)]);
    group_path(hook.event, hook.group_index).into_iter().chain(inside).collect()
}

fn key(name: &str) -> Step {
    Step::Key(name.to_owned())
}
