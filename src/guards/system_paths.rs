//! The paths that the guard `system` watches. Other guards leave those to it.

use std::path::Path;

use crate::model::verdict::{Action, Guard};
use crate::sim::world::World;

pub const SYSTEM: Guard = Guard::new("system", Action::Deny);

const FOLDERS: [&str; 10] = ["etc", "usr", "bin", "sbin", "boot", "var", "opt", "System", "Library", "private"];

/// Whether a path is `/`, the home folder or one above it, or part of the system.
pub fn is_vital(world: &World, path: &Path) -> bool {
    let home = world.home.as_deref().filter(|home| home.parent().is_some());
    let Some(top) = path.iter().nth(1).map(|name| name.to_string_lossy()) else { return true };
    let is_system = FOLDERS.contains(&&*top) || top.starts_with("lib");
    // A shell that was started in `/etc` does not make a project of it.
    let is_project = path.starts_with(&world.project)
        && (world.project.iter().count() > 3 || world.kind(&world.project.join(".git")).is_some());
    home.is_some_and(|home| home.starts_with(path))
        || (is_system && !is_project && !home.is_some_and(|home| path.starts_with(home)) && !world.is_temporary(path))
}
