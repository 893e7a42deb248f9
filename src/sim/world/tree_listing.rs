//! The recursive listings of PowerShell and cmd, which may be asked to go through a whole disk.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::kind::Kind;
use super::view::{Entry, View};
use crate::model::limits;

/// How much of a tree a listing has gone through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// All but some folders of build output or temporary files.
    AllOfValue,
    Cut,
}

impl View<'_> {
    /// Visits what is below a folder, nearest first. `visit` says whether to go into each folder.
    pub fn list_tree(&self, root: &Path, mut visit: impl FnMut(&Entry) -> bool) -> Extent {
        let (mut folders, mut visited) = (VecDeque::from([(root.to_owned(), PathBuf::new())]), 0);
        let mut extent = Extent::Whole;
        while let Some((folder, relative)) = folders.pop_front() {
            if visited > 0 && self.world.spend_entries(limits::FOLDER_ENTRIES).is_err() {
                return Extent::Cut;
            } else if visited >= limits::LISTED_IN_FULL && self.world.is_disposable(&folder) {
                extent = Extent::AllOfValue;
                continue;
            }
            let Ok(children) = self.children(&folder) else { return Extent::Cut };
            let is_disposable = LazyCell::new(|| self.world.is_disposable(&folder));
            for (name, kind) in children {
                let entry = Entry { path: folder.join(&name), relative: relative.join(&name), kind };
                if visited >= limits::LISTED_IN_FULL && (*is_disposable || self.world.is_generated_file(&entry.path)) {
                    extent = Extent::AllOfValue;
                    continue;
                }
                visited += 1;
                if visited > limits::TREE_ENTRIES {
                    return Extent::Cut;
                } else if visit(&entry) && kind == Kind::Folder {
                    folders.push_back((entry.path, entry.relative));
                }
            }
        }
        extent
    }
}
