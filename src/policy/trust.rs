//! The settings that take effect only once the user has seen and trusted them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::source::Source;
use crate::model::message::printable;
use crate::platform::names;
use crate::state::{self, Store};

/// One setting that loosens a guard or runs a program. Each is trusted by itself, so a new one
/// does not take the others away.
#[derive(Clone, Debug)]
pub struct Request {
    /// As in the file, such as `git_push.action`.
    pub key: String,
    pub value: Value,
    pub source: Source,
    /// Stands for exactly this setting, in this folder of the repository.
    pub digest: String,
    pub trusted: bool,
}

impl Request {
    /// The setting as a line of TOML.
    pub fn line(&self) -> String {
        let value = toml::Value::try_from(&self.value).map_or_else(|_| self.value.to_string(), |toml| toml.to_string());
        printable(&format!("{} = {value}", self.key))
    }
}

/// What the user trusts in one repository. Most policies only tighten, and never read it.
pub(super) struct Ledger<'a> {
    /// With none, everything is taken to be trusted.
    store: Option<&'a Store>,
    repository: Option<PathBuf>,
    digests: OnceCell<BTreeSet<String>>,
}

impl<'a> Ledger<'a> {
    pub fn new(store: Option<&'a Store>, repository: Option<PathBuf>) -> Self {
        Self { store, repository, digests: OnceCell::new() }
    }

    /// `folder` is the way from the project's root to where the setting applies.
    pub fn look_up(&self, key: &str, value: &impl Serialize, folder: &Path, source: &Source) -> Request {
        let mut value = serde_json::to_value(value).unwrap_or_default();
        if let Value::Object(table) = &mut value {
            table.retain(|_, value| !value.is_null());
        }
        let digest = state::digest([key.as_bytes(), value.to_string().as_bytes(), names::to_bytes(folder)]);
        let read =
            |store: &Store| self.repository.iter().flat_map(|repository| store.trust().digests(repository)).collect();
        let trusted = self.store.is_none_or(|store| self.digests.get_or_init(|| read(store)).contains(&digest));
        Request { key: key.to_owned(), value, source: source.clone(), digest, trusted }
    }
}
