//! The fewest edits that register or unregister monban, whatever the file's syntax.
//!
//! Codex trusts a hook by its position, so hooks are mended where they stand and new ones go last.

use serde_json::{Value, json};

use super::definition::{ALL_TOOLS, Definition, EVENTS, PRE_TOOL_USE};
use super::matcher;
use super::settings::{Hook, Settings};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A path leads from the top of the file. Edits are applied in order.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives a key of the object at `path` a string or a number.
    Set {
        path: Vec<Step>,
        key: String,
        value: Value,
    },
    /// Adds a matcher group after an event's others.
    Append {
        event: &'static str,
        group: Value,
    },
    Remove(Vec<Step>),
}

pub fn register(settings: &Settings, definition: &Definition) -> Vec<Edit> {
    let mut surplus = managed(settings);
    let mut edits = Vec::new();
    for event in EVENTS {
        // A matcher that other people's hooks share is not ours to widen.
        let usable = |hook: &Hook| hook.event == event && (matcher::selects_all(hook.matcher()) || is_alone(hook));
        match surplus.iter().position(usable) {
            Some(found) => mend(&surplus.remove(found), &definition.handler(settings.client, event), &mut edits),
            None => edits.push(Edit::Append { event, group: definition.group(settings.client, event) }),
        }
    }
    edits.extend(surplus_paths(&surplus).map(Edit::Remove));
    edits
}

pub fn unregister(settings: &Settings) -> Vec<Edit> {
    let ours = managed(settings);
    let removed: Vec<_> = surplus_paths(&ours).collect();
    let events = settings.value["hooks"].as_object().into_iter().flatten();
    let emptied: Vec<_> = events
        .clone()
        .filter(|(event, groups)| {
            let groups = groups.as_array().map_or(0, Vec::len);
            groups > 0 && (0..groups).all(|index| removed.contains(&group_path(event, index)))
        })
        .map(|(event, _)| vec![key("hooks"), key(event)])
        .collect();
    if !emptied.is_empty() && emptied.len() == events.count() {
        return vec![Edit::Remove(vec![key("hooks")])];
    }
    removed.into_iter().chain(emptied).map(Edit::Remove).collect()
}

fn managed(settings: &Settings) -> Vec<Hook<'_>> {
    settings.monban_hooks().filter(|(_, launch)| launch.is_managed()).map(|(hook, _)| hook).collect()
}

fn mend(hook: &Hook, wanted: &Value, edits: &mut Vec<Edit>) {
    let group = group_path(hook.event, hook.group_index);
    if !matcher::selects_all(hook.matcher()) {
        edits.push(match hook.event {
            PRE_TOOL_USE => Edit::Set { path: group, key: "matcher".into(), value: json!(ALL_TOOLS) },
            _ => Edit::Remove([group, vec![key("matcher")]].concat()),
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
fn surplus_paths(surplus: &[Hook]) -> impl Iterator<Item = Vec<Step>> {
    let path = |hook: &Hook| {
        let beside = surplus.iter().filter(|other| (other.event, other.group_index) == (hook.event, hook.group_index));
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
    hook.group["hooks"].as_array().map_or(0, Vec::len)
}

fn group_path(event: &str, index: usize) -> Vec<Step> {
    vec![key("hooks"), key(event), Step::Index(index)]
}

fn handler_path(hook: &Hook) -> Vec<Step> {
    [group_path(hook.event, hook.group_index), vec![key("hooks"), Step::Index(hook.index)]].concat()
}

fn key(name: &str) -> Step {
    Step::Key(name.to_owned())
}
