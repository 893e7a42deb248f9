//! A settings file's text from before `install`, kept only where `uninstall` could not work it out again.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::digest;
use super::folder::Folder;
use crate::platform::names;

pub struct Originals(pub(super) Folder);

#[derive(Serialize, Deserialize)]
pub struct Original {
    pub text: String,
    /// The digest of the text that `install` wrote in its place.
    installed: String,
}

impl Original {
    /// Whether the file still has the text that `install` wrote, so that the original can be put back whole.
    pub fn fits(&self, text: &str) -> bool {
        self.installed == digest([text])
    }
}

impl Originals {
    pub fn keep(&self, file: &Path, text: &str, installed: &str) -> io::Result<()> {
        self.0.write(&name(file), &Original { text: text.to_owned(), installed: digest([installed]) })
    }

    pub fn of(&self, file: &Path) -> Option<Original> {
        self.0.read(&name(file))
    }

    pub fn forget(&self, file: &Path) -> io::Result<()> {
        self.0.remove(&name(file))
    }
}

fn name(file: &Path) -> String {
    format!("{}.json", digest([&*names::to_bytes(file)]))
}
