//! Whether git ignores a path, with what the call has written into ignore files counted.

use std::path::Path;

use super::store::Ignores;
use crate::model::effect::Repo;
use crate::platform::names;
use crate::sim::world::disk::World;
use crate::sim::world::kind::Kind;
use crate::sim::world::view::View;

impl World {
    pub fn is_ignored(&self, path: &Path) -> bool {
        self.ignores(path, self.kind(path) == Some(Kind::Folder))
    }

    /// `is_folder` can be said of a folder that does not exist yet.
    pub(in crate::sim::world) fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.repo_of(path).is_some_and(|(repo, relative)| {
            let rules = self.checkout(&repo).ignores_in(relative.parent().unwrap_or(relative));
            rules.covers(&names::to_bytes(relative), is_folder)
        })
    }
}

impl View<'_> {
    pub fn is_ignored(&self, path: &Path) -> bool {
        self.repo_of(path).is_some_and(|(repo, relative)| self.ignores(&repo, relative, self.is_folder(path)))
    }

    pub(super) fn ignores(&self, repo: &Repo, relative: &Path, is_folder: bool) -> bool {
        self.ignores_in(repo, relative.parent()).covers(&names::to_bytes(relative), is_folder)
    }

    pub(super) fn ignore_file(&self, file: &Path) -> Vec<u8> {
        self.read(file).unwrap_or_default().into_string().into_bytes()
    }

    /// The rules for the children of a folder, which is given from the top. With none, those from outside the checkout.
    pub(super) fn ignores_in(&self, repo: &Repo, folder: Option<&Path>) -> Ignores {
        let checkout = self.checkout(repo);
        let folders: Vec<_> = folder.into_iter().flat_map(Path::ancestors).collect();
        let is_as_on_disk = |folder: &&Path| {
            self.original(&repo.top.join(folder).join(".gitignore"))
                == Some(checkout.top.join(folder).join(".gitignore"))
        };
        let is_unchanged = || {
            folders.iter().all(is_as_on_disk)
                && checkout.outer_ignore_files().iter().all(|file| self.overlay.is_in_place(file))
        };
        if let Some(folder) = folder
            && (self.overlay.size() == 0 || is_unchanged())
        {
            return checkout.ignores_in(folder);
        }
        folders.into_iter().rev().fold(checkout.outer_ignores(&|file| self.ignore_file(file)), |outer, folder| {
            let name = &*names::to_bytes(folder);
            let rules = if name.is_empty() { outer } else { outer.entering(name) };
            rules.with_file(name, &self.ignore_file(&repo.top.join(folder).join(".gitignore")))
        })
    }
}
