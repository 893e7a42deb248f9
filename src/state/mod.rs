//! What monban remembers between calls. `docs/state.md` describes every file.
//!
//! Files are appended to or renamed into place, so a process that is killed leaves nothing that the
//! next one cannot read. Reading creates nothing, and takes a missing or damaged record for none.

pub mod approvals;
pub mod backups;
mod call;
pub mod claims;
mod firings;
mod folder;
pub mod gates;
pub mod log;
mod originals;
mod record;
pub mod running;
pub mod secret_files;
pub mod sessions;
pub mod stops;
pub mod team_policies;
pub mod trust;

use std::io;
use std::path::PathBuf;

pub use call::Call;
use folder::Folder;
pub use record::ExactPath;

pub use crate::model::digest::digest;
use crate::platform::places;

/// The user's private state folder.
#[derive(Clone, Debug)]
pub struct Store {
    /// Without a home folder there is none: nothing is remembered, and every write fails.
    root: Option<PathBuf>,
}

impl Store {
    /// The store that the environment names. This does not touch the disk.
    pub fn locate() -> Self {
        Self { root: places::state() }
    }

    #[cfg(test)]
    pub fn at(root: &std::path::Path) -> Self {
        Self { root: Some(root.to_owned()) }
    }

    pub fn approvals(&self) -> approvals::Approvals {
        approvals::Approvals(self.folder("approvals"))
    }

    pub fn backups(&self) -> backups::Backups {
        backups::Backups::new(&Folder::new(self.root.clone()))
    }

    pub fn claims(&self) -> claims::Claims {
        claims::Claims(self.folder("claims"))
    }

    pub fn firings(&self) -> firings::Firings {
        firings::Firings(self.folder("firings"))
    }

    pub fn log(&self) -> log::Log {
        log::Log(self.folder("log"))
    }

    pub fn gates(&self) -> gates::Gates {
        gates::Gates(self.folder("gates"))
    }

    pub fn secret_files(&self) -> secret_files::SecretFiles {
        secret_files::SecretFiles(self.folder("secret-files"))
    }

    pub fn originals(&self) -> originals::Originals {
        originals::Originals(self.folder("originals"))
    }

    pub fn running(&self) -> running::Running {
        running::Running(self.folder("running"))
    }

    pub fn sessions(&self) -> sessions::Sessions {
        sessions::Sessions(self.folder("sessions"))
    }

    pub fn team_policies(&self) -> team_policies::TeamPolicies {
        team_policies::TeamPolicies(self.folder("team-policies"))
    }

    pub fn stops(&self) -> stops::Stops {
        stops::Stops(self.folder("stops"))
    }

    pub fn trust(&self) -> trust::Trust {
        trust::Trust(self.folder("trust"))
    }

    /// Proves that the store takes writes, creating its folder if need be.
    pub fn check_writable(&self) -> io::Result<()> {
        let root = Folder::new(self.root.clone());
        root.replace("probe", b"probe\n")?;
        root.remove("probe")
    }

    fn folder(&self, name: &str) -> Folder {
        Folder::new(self.root.as_ref().map(|root| root.join(name)))
    }
}
