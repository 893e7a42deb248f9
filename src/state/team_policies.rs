//! For each checkout with no policy file: what the default branch's file says, so that a call need not ask git.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::digest;
use super::folder::Folder;
use crate::platform::names;

pub struct TeamPolicies(pub(super) Folder);

/// The answer for one checkout, which holds until its `stamp` changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lookup {
    pub stamp: String,
    pub found: Option<TeamPolicy>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TeamPolicy {
    /// As a person would name it, such as `origin/main`.
    pub branch: String,
    pub text: String,
}

impl TeamPolicies {
    pub fn get(&self, checkout: &Path) -> Option<Lookup> {
        self.0.read(&file_name(checkout))
    }

    pub fn set(&self, checkout: &Path, lookup: &Lookup) -> io::Result<()> {
        self.0.write(&file_name(checkout), lookup)
    }
}

fn file_name(checkout: &Path) -> String {
    format!("{}.json", digest([&*names::to_bytes(checkout)]))
}
