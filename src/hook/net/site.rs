//! The project that the safety net works on, with its policy and its part of the store.

use std::path::{Path, PathBuf};

use crate::guards;
use crate::guards::secret_names::is_secret;
use crate::model::credentials;
use crate::model::message::Message;
use crate::platform::places;
use crate::policy::Policies;
use crate::sim::world::World;
use crate::state::Store;
use crate::state::backups::{Caps, ProjectStore};

pub struct Site {
    pub project: PathBuf,
    pub world: World,
    pub policies: Policies,
    pub caps: Caps,
    pub store: ProjectStore,
}

impl Site {
    pub fn open(project: &Path) -> Self {
        let (policies, mut world) = (Policies::new(project, guards::tables), World::new(project, None));
        policies.here().declare_build_output(&mut world);
        Self {
            project: project.to_owned(),
            world,
            caps: policies.here().backup(),
            policies,
            store: Store::locate().backups().of(project),
        }
    }

    pub fn is_secret(&self, path: &Path) -> bool {
        is_secret(&self.policies, &self.world.untouched(), path)
    }

    /// In the project's language. A stash's description or a file's name may hold a credential.
    pub fn say(&self, message: &Message) -> String {
        credentials::redact(message.text(self.policies.here().language))
    }

    pub fn is_repository(&self) -> bool {
        self.world.kind(&self.project.join(".git")).is_some()
    }

    /// Whether a folder may hold work. Build output, git's own folder and monban's do not.
    pub fn looks_into(&self, folder: &Path) -> bool {
        !folder.ends_with(".git") && Some(folder) != places::state().as_deref() && !self.world.is_build_output(folder)
    }
}

/// The folder under which the work in `world` is kept. With no repository to mark the project's top, that is the
/// nearest folder that has a checkpoint.
pub fn project_of(world: &World, store: &Store) -> PathBuf {
    if world.kind(&world.project.join(".git")).is_some() {
        return world.project.clone();
    }
    let known = world.project.ancestors().find(|folder| store.backups().of(folder).has_checkpoint());
    known.unwrap_or(&world.project).to_owned()
}

/// The home folder, the folders above it and the temporary folder hold everything, and are nobody's project.
pub fn is_too_wide(project: &Path, world: &World) -> bool {
    world.home.as_ref().is_some_and(|home| home.starts_with(project))
        || project.parent().is_none()
        || ["/tmp", "/var/tmp", "/private/tmp"].iter().any(|temporary| project == Path::new(temporary))
}
