//! `[[allow]]`: an exception for one command or a few paths, while the guard stays on for everything else.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::as_meant::{self, names::Form, text::Role};
use super::command_patterns::CommandPatterns;
use super::entries::{Entries, Entry};
use super::globs::Globs;
use super::layer::Layer;
use super::source::Source;
use super::table::{Shape, Shown, Table};
use crate::model::message::Message;

pub static TABLE: Table = Table::new(
    Allow::TABLE,
    "Exceptions for one command or a few paths. In a project's file they need trust.",
    Shape::rules(&ALLOWED).own_repository_only(),
);

pub static ALLOWED: Entries<Allow> = Entries::ALL;

/// It covers a step that meets every condition that it states.
#[derive(Debug)]
pub struct Allow {
    pub commands: CommandPatterns,
    pub paths: Option<Rc<Globs>>,
    pub access: Option<Access>,
    pub branches: Vec<String>,
    pub guards: Vec<String>,
    reason: Option<String>,
    /// `None` for an exception that is only being tried.
    source: Option<Source>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct AsWritten {
    /// Whole commands, word for word. `*` is a wildcard, and as the last word it stands for any further words.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub patterns: Option<Vec<String>>,
    /// The files that may be touched, as `.gitignore` lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paths: Option<Vec<String>>,
    /// Allows only reading them, or only writing them. Both are allowed by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub access: Option<Access>,
    /// The only branches that a push may go to, with `*` as a wildcard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branches: Option<Vec<String>>,
    /// The guards that it lifts. By default it lifts all but `remind`. It never lifts a gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guards: Option<Vec<String>>,
    /// Why, for the people who read the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Reading and searching.
    Read,
    /// Writing, replacing and deleting.
    Write,
}

impl Allow {
    /// What `given` would be in a file whose paths start at `base`.
    pub fn trial(given: &AsWritten, base: &std::path::Path) -> Self {
        let given = given.clone();
        Self {
            commands: CommandPatterns(given.patterns.unwrap_or_default()),
            paths: given.paths.map(|lines| Rc::new(Globs::new(&base.into(), lines))),
            access: given.access,
            branches: given.branches.unwrap_or_default(),
            guards: given.guards.unwrap_or_default(),
            reason: None,
            source: None,
        }
    }
}

impl Entry for Allow {
    type AsWritten = AsWritten;
    const TABLE: &'static str = "allow";
    const ALL_OR_NOTHING: bool = true;

    fn new(given: AsWritten, layer: &mut Layer) -> Result<Option<Self>, Message> {
        // Rewording the reason keeps the trust.
        let trusted_as = AsWritten { reason: None, ..given.clone() };
        let AsWritten { patterns, paths, access, branches, guards, reason } = given;
        if patterns.is_none() && paths.is_none() && branches.is_none() {
            return Err(ALLOWED.needs_either("match", "paths"));
        }
        let branches = branches.map(|names| layer.names(names, Form::Branches, Role::Loosens));
        let lists = [("match", &patterns), ("paths", &paths), ("branches", &branches), ("guards", &guards)];
        if let Some((key, _)) = lists.into_iter().find(|(_, list)| list.as_ref().is_some_and(Vec::is_empty)) {
            return Err(m::empty_list(key));
        }
        let guards = guards.unwrap_or_default();
        guards.iter().try_for_each(|name| layer.check_guard_name(name))?;
        let patterns = patterns.unwrap_or_default();
        patterns
            .iter()
            .filter_map(|pattern| as_meant::commands::doubt(pattern, Role::Loosens))
            .for_each(|doubt| layer.report(doubt));
        let mut commands = CommandPatterns::new(patterns, Role::Loosens)?;
        // Each command is trusted by itself, so that a new one does not take the others away.
        let mut admits = |patterns| layer.admits(Self::TABLE, &AsWritten { patterns, ..trusted_as.clone() }, true);
        let is_admitted = if commands.0.is_empty() {
            admits(None)
        } else {
            commands.0.retain(|pattern| admits(Some(vec![pattern.clone()])));
            !commands.0.is_empty()
        };
        let paths = paths.map(|lines| Rc::new(layer.paths(lines, Role::Loosens)));
        let (branches, source) = (branches.unwrap_or_default(), Some(layer.origin.source.clone()));
        let allow = Self { commands, paths, access, branches, guards, reason, source };
        Ok(is_admitted.then_some(allow))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let unless_empty = |list: &[String]| (!list.is_empty()).then(|| json!(list));
        let settings = json!({
            "match": unless_empty(&self.commands.0),
            "paths": self.paths.as_ref().map(|paths| paths.lines()),
            "access": self.access,
            "branches": unless_empty(&self.branches),
            "guards": unless_empty(&self.guards),
            "reason": self.reason,
        });
        Some(Shown::new(None, settings, self.source.iter().collect()))
    }
}

mod m {
    crate::messages! {
        empty_list(key) { en: "Its `{key}` is empty.", ja: "`{key}` が空です。" }
    }
}
