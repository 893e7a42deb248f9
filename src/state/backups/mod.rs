//! Copies of what calls destroy, each project's checkpoint, and putting things back.

mod all;
mod backup;
mod caps;
pub mod checkpoint;
mod evict;
mod history;
mod mirror;
mod objects;
mod project;
mod restore;
mod shared;
mod version;

pub use all::Backups;
pub use backup::{Backup, Fate, Origin, STASH, SavedFile, SavedRef, SavedRepository};
pub use caps::{Cap, Caps};
pub use mirror::Mirroring;
pub use project::{ProjectStore, Writer};
pub use restore::{Item, Part, Restored};
pub use version::Version;
