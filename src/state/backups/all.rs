//! The backups of all projects.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::backup::Backup;
use super::caps::Caps;
use super::evict::{DAYS_IF_UNKNOWN, is_expired};
use super::objects::Objects;
use super::project::ProjectStore;
use super::shared::SharedFolder;
use crate::model::digest::digest;
use crate::platform::names;
use crate::state::folder::Folder;

/// A file whose age says when old backups were last removed.
const TIDIED: &str = "tidied";

pub struct Backups {
    projects: Folder,
    pub(super) shared: SharedFolder,
}

impl Backups {
    pub(in crate::state) fn new(root: &Folder) -> Self {
        Self { projects: root.inside("projects"), shared: SharedFolder::new(&root.inside("backups")) }
    }

    pub fn of(&self, project: &Path) -> ProjectStore {
        ProjectStore { root: self.projects.inside(&digest([&*names::to_bytes(project)])) }
    }

    fn project_stores(&self) -> impl Iterator<Item = ProjectStore> {
        let names = self.projects.names().into_iter().filter(|name| name != TIDIED && !name.starts_with('.'));
        names.map(|name| ProjectStore { root: self.projects.inside(&name) })
    }

    /// Newest first.
    pub fn list(&self) -> Vec<Backup> {
        let mut all = self.shared.backups();
        all.extend(self.project_stores().flat_map(|store| store.backups()));
        all.sort_by_key(|backup| std::cmp::Reverse(backup.time));
        all
    }

    /// Where a backup's contents are.
    pub fn objects(&self, backup: &Backup) -> Objects {
        if backup.is_in_shared_folder { self.shared.objects.clone() } else { self.of(&backup.project).objects() }
    }

    pub fn purge(&self, backups: &[&Backup]) -> io::Result<()> {
        let (shared, own): (Vec<&Backup>, Vec<_>) = backups.iter().partition(|backup| backup.is_in_shared_folder);
        self.shared.remove(&shared)?;
        for project in BTreeSet::from_iter(own.iter().map(|backup| &backup.project)) {
            let store = self.of(project);
            let writer = store.writer()?;
            own.iter().filter(|backup| backup.project == *project).try_for_each(|backup| writer.remove(&backup.id))?;
            writer.remove_unused()?;
        }
        Ok(())
    }

    /// Removes the checkpoint of one project, or of all.
    pub fn purge_checkpoints(&self, project: Option<&Path>) -> io::Result<()> {
        let stores = project.map_or_else(|| self.project_stores().collect(), |project| vec![self.of(project)]);
        for store in stores.iter().filter(|store| store.root.exists()) {
            let writer = store.writer()?;
            writer.remove_checkpoint()?;
            writer.remove_unused()?;
        }
        Ok(())
    }

    /// Removes what is too old, at most once a day. `caps` govern only `project`.
    pub fn tidy(&self, project: &Path, caps: Caps) -> io::Result<()> {
        if self.projects.holds(TIDIED) && !self.projects.is_older(TIDIED, Duration::from_hours(24)) {
            return Ok(());
        }
        self.projects.replace(TIDIED, b"")?;
        let shared = self.shared.backups();
        let days = |backup: &Backup| if backup.project == project { caps.days } else { DAYS_IF_UNKNOWN };
        let expired = shared.iter().filter(|backup| is_expired(backup.time, days(backup)));
        self.shared.remove(&expired.collect::<Vec<_>>())?;
        self.project_stores().map(|store| store.expire()).fold(Ok(()), io::Result::and)
    }
}
