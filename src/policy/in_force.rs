//! What holds in one folder once all layers are merged.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::problem::Problem;
use super::source::{Origin, Source};
use super::trust::Request;
use crate::model::message::Language;
use crate::model::verdict::{Action, Guard};
use crate::state::Store;
use crate::state::team_policies::Lookup;

#[derive(Debug)]
pub struct Policy {
    pub language: Language,
    /// The top of the checkout, or outside one the outermost folder with a policy file. It has no links in it.
    pub root: Option<PathBuf>,
    /// The folder under which trust is kept: the same for all worktrees of a repository.
    pub repository: Option<PathBuf>,
    /// The policy files that were found, in the order of their layers.
    pub files: Vec<Source>,
    /// The default branch, where the project's file is read from there because this branch is older than it.
    pub borrowed_from: Option<String>,
    /// What git said about that just now. The hook stores it, so that the next call need not ask.
    pub(super) new_lookup: Option<Lookup>,
    pub problems: Vec<Problem>,
    /// The settings that need trust, with or without it. Empty when the project only tightens.
    pub requests: Vec<Request>,

    pub wrappers: Vec<String>,
    /// Wrappers that only an untrusted file names. They may add findings, but never take one away.
    pub untrusted_wrappers: Vec<String>,

    pub(super) actions: BTreeMap<&'static str, Action>,
    /// What the files set, by the name of the key or table. Only its declaration knows its type.
    values: BTreeMap<&'static str, Box<dyn Any>>,
    /// Which layers set which keys.
    pub(super) origins: Vec<(String, Origin)>,
    /// The policy is the same in every folder from `innermost` down to `folder`.
    pub(super) folder: PathBuf,
    pub(super) innermost: PathBuf,
}

impl Default for Policy {
    /// The built-in policy alone.
    fn default() -> Self {
        Self {
            language: Language::from_locale(),
            root: None,
            repository: None,
            files: Vec::new(),
            borrowed_from: None,
            new_lookup: None,
            problems: Vec::new(),
            requests: Vec::new(),
            wrappers: Vec::new(),
            untrusted_wrappers: Vec::new(),
            actions: BTreeMap::new(),
            values: BTreeMap::new(),
            origins: Vec::new(),
            folder: PathBuf::new(),
            innermost: PathBuf::new(),
        }
    }
}

impl Policy {
    /// What a guard does when it fires. Rules such as `[[protect]]` and `[scope]` carry their own.
    pub fn action(&self, guard: Guard) -> Action {
        self.actions.get(guard.name()).copied().unwrap_or(guard.default_action())
    }

    /// Spares later calls the look at the default branch that loading this policy took.
    pub fn remember_lookup(&self, store: &Store) {
        if let Some((checkout, lookup)) = self.root.as_ref().zip(self.new_lookup.as_ref()) {
            // Forgetting it costs only time.
            let _ = store.team_policies().set(checkout, lookup);
        }
    }

    /// Whether this is the policy of `folder` or of a folder inside it.
    pub fn is_loaded_below(&self, folder: &std::path::Path) -> bool {
        self.folder.starts_with(folder)
    }

    /// The settings that are ignored for lack of trust.
    pub fn ignored(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| !request.trusted)
    }

    /// Where a key such as `git_push.action`, or any key of a table, is set. With no place, it is built in.
    pub fn origins(&self, key: &str) -> Vec<&Origin> {
        let is_meant =
            |known: &str| known.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.origins.iter().filter(|(known, _)| is_meant(known)).map(|(_, origin)| origin).collect()
    }

    /// The layers among [`Self::origins`], each once.
    pub fn sources(&self, key: &str) -> Vec<&Source> {
        let mut sources: Vec<_> = self.origins(key).into_iter().map(|origin| &origin.source).collect();
        sources.dedup();
        sources
    }

    pub(super) fn value<T: 'static>(&self, name: &str) -> Option<&T> {
        self.values.get(name)?.downcast_ref()
    }

    pub(super) fn take_value<T: 'static>(&mut self, name: &str) -> Option<T> {
        self.values.remove(name)?.downcast().ok().map(|boxed| *boxed)
    }

    pub(super) fn put_value<T: 'static>(&mut self, name: &'static str, value: T) {
        self.values.insert(name, Box::new(value));
    }
}
