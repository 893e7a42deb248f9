//! Where the user is standing, and what is stored about that place.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::model::message::{Language, Message, printable, shortened};
use crate::policy::Policy;
use crate::sim::world::World;
use crate::state::Store;
use crate::state::backups::{Backup, Caps, Origin};
use crate::{guards, hook};

pub struct Here {
    pub store: Store,
    pub world: World,
    pub folder: PathBuf,
    /// The folder under which this place's checkpoint is kept.
    pub project: PathBuf,
    pub language: Language,
}

impl Here {
    pub fn at(folder: PathBuf) -> Self {
        let (store, world) = (Store::locate(), World::new(&folder, None));
        let (project, language) = (hook::project_of(&world, &store), Policy::load(&folder, guards::tables).language);
        Self { store, world, folder, project, language }
    }

    pub fn say(&self, message: Message) -> String {
        message.text(self.language).to_owned()
    }

    /// With no repository to mark its top, the project may be a folder above this one.
    pub fn is_in(&self, project: &Path) -> bool {
        let own = &self.world.project;
        project == own || (self.world.kind(&own.join(".git")).is_none() && own.starts_with(project))
    }

    /// Whether a backup is one of this place's. A project that was deleted is undone from the folder that held it.
    pub fn holds(&self, backup: &Backup) -> bool {
        let own = &self.world.project;
        self.is_in(&backup.project)
            || backup.reached_from.as_ref().is_some_and(|project| self.is_in(&project.0))
            || (backup.project.starts_with(own) && !backup.project.join(".git").exists())
            || (own.join(".git").exists()
                && backup.files.iter().any(|file| file.path.starts_with(own) && !backup.project.starts_with(own)))
    }

    /// The backups of all projects, newest first, with what this one has lost since the last hook.
    pub fn backups(&self) -> Vec<Backup> {
        let unwritten = hook::catch_up(&self.project);
        unwritten.into_iter().chain(self.store.backups().list()).collect()
    }

    /// The call that a backup was made for.
    pub fn call_of(&self, backup: &Backup) -> String {
        if backup.origin == Origin::BetweenCalls { self.say(m::between_calls()) } else { backup.call.clone() }
    }

    /// A path from the command line as backups have it: absolute, with no link before its last part.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        let path = self.folder.join(path);
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => self.world.real(folder).join(name),
            _ => self.world.real(&path),
        }
    }
}

/// A project's own policy governs its backups, wherever the user stands.
pub fn caps_of(project: &Path) -> Caps {
    Policy::load(project, guards::tables).backup()
}

/// Whether some branch of the project stands at this commit.
pub fn has_branch_at(project: &Path, commit: &str) -> bool {
    let world = World::new(project, None);
    let Some(repo) = world.untouched().repo_at(project) else { return false };
    world.ref_tips(&repo).iter().any(|(name, tip)| name.starts_with("refs/heads/") && tip == commit)
}

pub fn age(time: Timestamp) -> Message {
    crate::model::age::ago(Timestamp::now().duration_since(time))
}

/// A call on one line.
pub fn brief(call: &str) -> String {
    printable(&shortened(&call.split_whitespace().collect::<Vec<_>>().join(" "), 100))
}

mod m {
    crate::messages! {
        between_calls() { en: "(between calls)", ja: "（呼び出しの合間の変更）" }
    }
}
