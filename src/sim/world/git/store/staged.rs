//! How the index differs from a commit. Git's cache of trees spares every folder that is as the commit has it.

use std::path::PathBuf;

use git2::Oid;

use super::checkout::Checkout;
use super::entry::{self, FOLDER_MODE, SUBMODULE_MODE};
use crate::model::truth::Cause;
use crate::platform::names;

impl Checkout {
    /// The files at which the index and the last commit differ.
    pub fn staged(&self) -> Result<&[PathBuf], Cause> {
        self.staged.get_or_init(|| self.differing_from(self.head_tree()?)).as_deref().map_err(Cause::clone)
    }

    /// The files at which the index and a tree differ, sorted. Submodules are left out.
    pub fn differing_from(&self, tree: Option<Oid>) -> Result<Vec<PathBuf>, Cause> {
        let (all, cached) = (self.index.all()?, self.index.cached_trees()?);
        let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), &*all, tree)]);
        while let Some((folder, mut entries, tree)) = pending.pop() {
            if tree.is_some() && cached.get(&folder) == tree.as_ref() {
                continue;
            } else if let [whole] = entries
                && *whole.name == *folder
            {
                let differences = self.objects.differences(tree, Some(whole.id))?;
                found.extend(differences.into_iter().map(|file| whole.path().join(file.path)));
                continue;
            }
            let mut children = self.objects.children(tree)?;
            while let Some(first) = entries.first() {
                let rest = first.name.get(folder.len()..).unwrap_or_default();
                let mut taken = 1;
                match memchr::memchr(b'/', rest).and_then(|slash| rest.get(..slash)) {
                    Some(name) => {
                        let (inside, is_folder) = (
                            entry::inside(entries, folder.len(), name),
                            children.get(name).is_some_and(|(_, mode)| *mode == FOLDER_MODE),
                        );
                        let subtree = if is_folder { children.remove(name).map(|(id, _)| id) } else { None };
                        pending.push(([&folder, name, b"/"].concat(), inside, subtree));
                        taken = inside.len().max(1);
                    }
                    None => {
                        let is_file = children.get(rest).is_some_and(|(_, mode)| *mode != FOLDER_MODE);
                        let committed = if is_file { children.remove(rest).map(|(id, _)| id) } else { None };
                        if (committed != Some(first.id) || first.stage != 0) && !first.is_submodule() {
                            found.push(first.path());
                        }
                    }
                }
                self.entries.spend(1)?;
                entries = entries.get(taken..).unwrap_or_default();
            }
            // The index no longer has what is left.
            for (name, (id, mode)) in children {
                match mode {
                    FOLDER_MODE => pending.push(([&folder, &*name, b"/"].concat(), &[], Some(id))),
                    SUBMODULE_MODE => {}
                    _ => found.push(names::from_bytes(&[&*folder, &name].concat())),
                }
            }
        }
        found.sort();
        found.dedup();
        Ok(found)
    }
}
