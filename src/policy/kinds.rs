//! The kinds of [`Key`](super::Key). Each says which direction tightens, and so what needs trust.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::as_meant::names::Form;
use super::as_meant::text::Role;
use super::globs::Globs;
use super::in_force::Policy;
use super::key::Kind;
use super::layer::Layer;
use super::source::Origin;
use crate::model::verdict::{Action, Guard};

/// The actions of a guard that has nothing to back up.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PlainAction {
    /// Do nothing.
    Off,
    /// Let the call run, and tell the model.
    Remind,
    /// Leave it to the user.
    Ask,
    /// Refuse the call.
    Deny,
}

impl From<PlainAction> for Action {
    fn from(action: PlainAction) -> Self {
        match action {
            PlainAction::Off => Self::Off,
            PlainAction::Remind => Self::Remind,
            PlainAction::Ask => Self::Ask,
            PlainAction::Deny => Self::Deny,
        }
    }
}

/// Which change a project's file may make only with the user's trust. `false` is lower than `true`.
#[derive(Clone, Copy)]
pub enum NeedsTrust {
    ToLower,
    ToChange,
}

/// A flag, a number or one of a few words. The last layer wins.
pub struct Single<T> {
    pub default: T,
    pub needs_trust: NeedsTrust,
}

impl<T: Copy + Ord + Sync + Serialize + DeserializeOwned + JsonSchema + 'static> Kind for Single<T> {
    type AsWritten = T;
    type Merged = T;

    fn built_in(&self) -> T {
        self.default
    }

    fn merge(&self, key: &str, merged: &mut T, given: T, layer: &mut Layer) {
        let loosens = match given.cmp(merged) {
            Ordering::Less => true,
            Ordering::Equal => false,
            Ordering::Greater => !matches!(self.needs_trust, NeedsTrust::ToLower),
        };
        if layer.admits(key, &given, loosens) {
            *merged = given;
        }
    }

    fn show(&self, merged: T, _: &Policy) -> Value {
        json!(merged)
    }
}

/// The action for one milder case of a guard. It is never stricter than the guard's own, which is its default.
pub struct MilderCase(pub Guard);

impl MilderCase {
    pub fn action(&self, merged: Option<Action>, policy: &Policy) -> Action {
        let usual = policy.action(self.0);
        merged.map_or(usual, |action| action.min(usual))
    }
}

impl Kind for MilderCase {
    type AsWritten = PlainAction;
    type Merged = Option<Action>;

    fn built_in(&self) -> Option<Action> {
        None
    }

    fn merge(&self, key: &str, merged: &mut Option<Action>, given: PlainAction, layer: &mut Layer) {
        let given = Action::from(given);
        if layer.admits(key, &given, given < self.action(*merged, layer.policy)) {
            *merged = Some(given);
        }
    }

    fn show(&self, merged: Option<Action>, policy: &Policy) -> Value {
        json!(self.action(merged, policy))
    }
}

/// A list of words. The files' lists are united.
pub enum Names {
    /// Each name tightens.
    Guarded(Form),
    /// Each name tightens, and the files' names take the place of these built-in ones. Leaving one of those out
    /// needs trust. An exception replaces the whole list.
    InPlaceOf(&'static [&'static str]),
    /// As [`Self::InPlaceOf`], for the names of branches.
    Branches(&'static [&'static str]),
    /// Each name loosens, and needs trust.
    Exempt(Form),
}

impl Kind for Names {
    type AsWritten = Vec<String>;
    type Merged = Vec<String>;

    fn built_in(&self) -> Vec<String> {
        match self {
            Self::InPlaceOf(names) | Self::Branches(names) => names.iter().map(|&name| name.to_owned()).collect(),
            Self::Guarded(_) | Self::Exempt(_) => Vec::new(),
        }
    }

    fn merge(&self, key: &str, merged: &mut Vec<String>, given: Vec<String>, layer: &mut Layer) {
        let given = match *self {
            Self::Exempt(form) => {
                let admitted = layer.admitted_items(key, given);
                return unite(merged, layer.names(admitted, form, Role::Loosens));
            }
            Self::Guarded(form) => layer.names(given, form, Role::Tightens),
            Self::InPlaceOf(_) => layer.names(given, Form::Words, Role::Tightens),
            Self::Branches(_) => layer.names(given, Form::Branches, Role::Tightens),
        };
        let is_first = layer.policy.origins(key).is_empty();
        if matches!(self, Self::InPlaceOf(_) | Self::Branches(_)) && layer.is_exception() {
            merged.clear();
            layer.policy.origins.retain(|(known, _)| known != key);
        }
        let mut dropped = self.built_in();
        dropped.retain(|name| !given.contains(name));
        layer.admits(key, &given, false);
        unite(merged, given);
        if is_first && !dropped.is_empty() && layer.admits(key, &json!({"without": dropped}), true) {
            merged.retain(|name| !dropped.contains(name));
        }
    }

    fn show(&self, merged: Vec<String>, _: &Policy) -> Value {
        if merged.is_empty() && !matches!(self, Self::InPlaceOf(_) | Self::Branches(_)) {
            Value::Null
        } else {
            json!(merged)
        }
    }
}

pub(super) fn unite(list: &mut Vec<String>, more: Vec<String>) {
    list.extend(more);
    let mut seen = BTreeSet::new();
    list.retain(|item| seen.insert(item.clone()));
}

/// A list of `.gitignore` lines. Each file's list stays apart, since it starts at that file's folder.
pub enum Paths {
    /// Each line tightens. The user's own lines also hold outside any project.
    Guarded,
    /// Each line loosens, and needs trust.
    Exempt,
}

/// The lists that the layers gave for one key, lowest first.
#[derive(Clone, Debug, Default)]
pub struct PathLists(Vec<Rc<(Globs, Origin)>>);

impl PathLists {
    /// The place of the highest list that covers an absolute path.
    pub fn covering(&self, path: &Path, is_folder: bool) -> Option<&Origin> {
        self.0.iter().rev().find(|list| list.0.covers(path, is_folder)).map(|list| &list.1)
    }

    pub fn globs(&self) -> impl Iterator<Item = &Globs> {
        self.0.iter().map(|list| &list.0)
    }
}

impl Kind for Paths {
    type AsWritten = Vec<String>;
    type Merged = PathLists;

    fn built_in(&self) -> PathLists {
        PathLists::default()
    }

    fn merge(&self, key: &str, merged: &mut PathLists, given: Vec<String>, layer: &mut Layer) {
        let globs = match self {
            Self::Guarded if !given.is_empty() && layer.admits(key, &given, false) => layer.guarded_paths(given),
            Self::Guarded => return,
            Self::Exempt => layer.admitted_paths(key, given),
        };
        merged.0.push(Rc::new((globs, layer.origin.clone())));
    }

    fn show(&self, merged: PathLists, _: &Policy) -> Value {
        let lines: Vec<_> = merged.globs().flat_map(Globs::lines).collect();
        if lines.is_empty() { Value::Null } else { json!(lines) }
    }
}
