//! The settings that take effect only once the user has seen and trusted them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::source::Source;
use crate::model::message::printable;
use crate::platform::names;
use crate::state::{self, Store};

/// A longer list is trusted only as a whole, since finding its trusted part takes quadratic time.
const ITEMS_TRUSTED_SINGLY: usize = 200;

/// One setting that loosens a guard or runs a program. Each is trusted by itself, so a new one
/// does not take the others away.
#[derive(Clone, Debug)]
pub struct Request {
    /// As in the file, such as `git_push.action`.
    pub key: String,
    pub value: Value,
    pub source: Source,
    /// What trusting it stores. Each stands for exactly this setting, or one item of it, in this folder of the repository.
    pub digests: Vec<String>,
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
        let digest = digest(key, &value, folder);
        Request {
            key: key.to_owned(),
            value,
            source: source.clone(),
            trusted: self.has(&digest),
            digests: vec![digest],
        }
    }

    /// As [`Self::look_up`] for a list, with the items that are trusted. A new item does not take the others away.
    pub fn look_up_items(&self, key: &str, items: &[String], folder: &Path, source: &Source) -> (Request, Vec<String>) {
        let digest_of = |items: &[&String]| digest(key, &json!(items), folder);
        let all: Vec<_> = items.iter().collect();
        let mut request = self.look_up(key, &items, folder, source);
        if request.trusted || items.len() > ITEMS_TRUSTED_SINGLY {
            let admitted = if request.trusted { items.to_vec() } else { Vec::new() };
            request
                .digests
                .extend((0..items.len().min(ITEMS_TRUSTED_SINGLY)).map(|index| digest_of(&with_limits(&all, index))));
            return (request, admitted);
        }
        // The first release stored one digest for a whole list. That list may be the start of this one, or lack one item.
        let starts = (1..all.len()).map(|length| all.iter().take(length).copied().collect::<Vec<_>>());
        let gaps = all.iter().map(|left_out| all.iter().filter(|item| item != &left_out).copied().collect());
        let earlier: Vec<_> = starts.chain(gaps).filter(|list| self.has(&digest_of(list))).flatten().collect();

        let mut admitted = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let limited = with_limits(&all, index);
            // One more `!` line only narrows what was trusted.
            let is_trusted =
                (1..=limited.len()).filter_map(|length| limited.get(..length)).any(|list| self.has(&digest_of(list)));
            if is_trusted || item.starts_with('!') || earlier.contains(&item) {
                admitted.push(item.clone());
            }
            request.digests.push(digest_of(&limited));
        }
        request.trusted = admitted.len() == items.len();
        if !request.trusted {
            request.value = json!(items.iter().filter(|item| !admitted.contains(item)).collect::<Vec<_>>());
        }
        (request, admitted)
    }

    fn has(&self, digest: &str) -> bool {
        let read =
            |store: &Store| self.repository.iter().flat_map(|repository| store.trust().digests(repository)).collect();
        self.store.is_none_or(|store| self.digests.get_or_init(|| read(store)).contains(digest))
    }
}

fn digest(key: &str, value: &Value, folder: &Path) -> String {
    state::digest([key.as_bytes(), value.to_string().as_bytes(), &names::to_bytes(folder)])
}

/// An item with the `!` lines after it, which limit it. It is trusted only with them, so that none can be dropped.
fn with_limits<'i>(items: &[&'i String], index: usize) -> Vec<&'i String> {
    let mut rest = items.iter().skip(index).copied();
    rest.next().into_iter().chain(rest.filter(|item| item.starts_with('!'))).collect()
}
