//! What deleting a file or a folder destroys.

use std::path::Path;

use super::count::Count;
use crate::model::pattern;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::sim::world::kind::Kind;
use crate::sim::world::overlay::Node;

impl Count<'_> {
    /// The project's files that a word with an unknown value could name.
    pub fn all_that_could_be(&mut self, word: &Value) -> Result<(), Cause> {
        let (world, wildcards, mut found) = (self.view.world, word.to_pattern(), Vec::new());
        self.view.walk(&world.project, |entry| {
            if entry.kind == Kind::File && pattern::matches(&wildcards, &Value::from_path(&entry.path)) {
                found.push(entry.path.clone());
            }
            entry.kind == Kind::Folder && !entry.path.ends_with(".git") && !world.is_disposable(&entry.path)
        })?;
        found.iter().try_for_each(|path| self.file(path, true))
    }

    pub fn tree(&mut self, root: &Path, is_guess: bool) -> Result<(), Cause> {
        if let Some(git_dir) = root.ancestors().skip(1).find(|folder| self.is_repository(folder))
            && self.part_of_git_folder(git_dir, root)?
        {
            return Ok(());
        }
        if let Some((repo, relative)) = self.view.repo_of(root) {
            self.popped_stashes(&repo, &|file| file.starts_with(relative), false)?;
        }
        let mut pending = vec![root.to_owned()];
        while let Some(path) = pending.pop() {
            if !self.view.is_folder(&path) {
                if path.ends_with(".git") {
                    self.link_to_repository(&path)?;
                } else if !is_sample_hook(&path) {
                    self.file(&path, is_guess)?;
                }
            } else if self.is_repository(&path) {
                self.repository(&path, !is_guess)?;
            } else if self.view.original(&path).is_some_and(|original| self.view.world.is_disposable(&original)) {
                // Only what the call itself has moved here can matter.
                let moved =
                    self.view.overlay.below(&path).filter(|(_, node)| matches!(node, Node::Disk(_) | Node::File(_)));
                pending.extend(moved.map(|(rest, _)| path.join(rest)));
                self.view.world.spend_entries(pending.len())?;
            } else {
                let allowance = &self.view.world.budget.deleted_entries;
                let children = self.view.some_children(&path, allowance.left() + 1);
                allowance.spend(children.len())?;
                if children.is_empty() {
                    self.losses.doubt = self.losses.doubt.take().or_else(|| self.view.obstacle(&path));
                }
                pending.extend(children.into_iter().rev().map(|(name, _)| path.join(name)));
            }
        }
        Ok(())
    }

    /// A `.git` folder, a bare repository, or a submodule's git folder.
    fn is_repository(&self, folder: &Path) -> bool {
        let name = folder.as_os_str().as_encoded_bytes();
        let may_be = name.ends_with(b".git") || memchr::memmem::find(name, b".git/modules/").is_some();
        may_be && self.view.is_folder(&folder.join("objects"))
    }
}

fn is_sample_hook(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "sample")
        && path.parent().is_some_and(|folder| folder.ends_with("hooks"))
}
