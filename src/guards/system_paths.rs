//! The paths that the guard `system` watches. Other guards leave those to it.

use std::path::Path;

use crate::model::verdict::{Action, Guard};
use crate::sim::world::World;

pub const SYSTEM: Guard = Guard::new("system", Action::Deny);

const FOLDERS: [&str; 10] = ["etc", "usr", "bin", "sbin", "boot", "var", "opt", "System", "Library", "private"];
const DISKS: [&str; 12] = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "root"];

/// Whether a path is `/`, the home folder or one above it, or part of the system.
pub fn is_vital(world: &World, path: &Path) -> bool {
    let home = world.home.as_deref().filter(|home| home.parent().is_some());
    if path.iter().count() <= 1 {
        return true;
    }
    let is_system = is_in_system_folder(path);
    // A shell that was started in `/etc` does not make a project of it.
    let is_project = path.starts_with(&world.project)
        && (world.project.iter().count() > 3 || world.kind(&world.project.join(".git")).is_some());
    home.is_some_and(|home| home.starts_with(path))
        || (is_system && !is_project && !home.is_some_and(|home| path.starts_with(home)) && !world.is_temporary(path))
}

pub fn is_in_system_folder(path: &Path) -> bool {
    path.iter()
        .nth(1)
        .map(|name| name.to_string_lossy())
        .is_some_and(|top| FOLDERS.contains(&&*top) || top.starts_with("lib"))
}

pub fn is_disk(path: &Path) -> bool {
    path.to_str()
        .and_then(|path| path.strip_prefix("/dev/"))
        .is_some_and(|name| DISKS.iter().any(|disk| name.starts_with(disk)))
}
