//! The paths that the guard `system` watches. Other guards leave those to it.

use std::path::Path;

use crate::model::verdict::{Action, Guard};
use crate::platform::names;
use crate::platform::path::{Notation, Root, SpelledPath};
use crate::sim::world::World;

pub const SYSTEM: Guard = Guard::new("system", Action::Deny);

const FOLDERS: [&str; 10] = ["etc", "usr", "bin", "sbin", "boot", "var", "opt", "System", "Library", "private"];
/// At the top of a Windows drive, in any case.
const WINDOWS_FOLDERS: [&str; 6] =
    ["Windows", "Program Files", "Program Files (x86)", "ProgramData", "Boot", "Recovery"];
const DISKS: [&str; 13] =
    ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "root", "physicaldrive"];

/// What a path is to the system that it lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    /// `/`, a drive, a share, a Mac's volume or its applications, or the folder of an account on either, or of them all.
    Whole,
    /// In a folder of the system, this many names below its root.
    System {
        depth: usize,
    },
    Other,
}

/// A Windows drive counts on every system, because WSL and Git Bash reach it as `/mnt/c` and `/c`.
fn part(path: &Path) -> Part {
    let text = names::to_text(path);
    let spelled = SpelledPath::read(&text, Notation::GitBash);
    let is_windows = matches!(spelled.root, Root::Drive(_) | Root::Share { .. });
    let steps: Vec<_> = if is_windows { spelled } else { SpelledPath::read(&text, Notation::Posix) }.names().collect();
    let is_system = |top: &str| {
        if is_windows {
            WINDOWS_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(top))
        } else {
            FOLDERS.contains(&top) || top.starts_with("lib")
        }
    };
    match steps[..] {
        [] => Part::Whole,
        [top] | [top, _] if is_windows && top.eq_ignore_ascii_case("Users") => Part::Whole,
        ["Applications" | "Users" | "Volumes"] | ["Users" | "Volumes", _] if !is_windows => Part::Whole,
        [top, ..] if is_system(top) => Part::System { depth: steps.len() },
        _ => Part::Other,
    }
}

/// Whether a path is a root, the home folder or one above it, or part of the system.
pub fn is_vital(world: &World, path: &Path) -> bool {
    let home = world.home.as_deref().filter(|home| home.parent().is_some());
    // A shell that was started in `/etc` does not make a project of it.
    let is_project = || {
        path.starts_with(&world.project)
            && (matches!(part(&world.project), Part::System { depth: 3.. })
                || world.kind(&world.project.join(".git")).is_some())
    };
    let is_in_worktree = || {
        let view = world.untouched();
        let worktrees = view.repo_at(&world.project).map(|repo| view.worktrees(&repo)).unwrap_or_default();
        // Git's record of a worktree counts only while the folder is one.
        worktrees
            .iter()
            .map(|top| world.real(top))
            .any(|top| path.starts_with(&top) && !is_at_top(&top) && view.repo_at(&top).is_some())
    };
    match part(path) {
        Part::Whole => true,
        _ if home.is_some_and(|home| home.starts_with(path) || path == home.join("Library")) => true,
        Part::System { .. } => {
            !is_project()
                && !home.is_some_and(|home| path.starts_with(home))
                && !world.is_temporary(path)
                && !is_in_worktree()
        }
        Part::Other => false,
    }
}

pub fn is_in_system_folder(path: &Path) -> bool {
    matches!(part(path), Part::System { .. })
}

/// Whether a path is a root or a folder at its top.
pub fn is_at_top(path: &Path) -> bool {
    names::steps(path).count() <= 2 || matches!(part(path), Part::Whole | Part::System { depth: 1 })
}

pub fn is_disk(path: &Path) -> bool {
    let name = names::to_text(path).strip_prefix("/dev/").map(str::to_ascii_lowercase);
    name.is_some_and(|name| DISKS.iter().any(|disk| name.starts_with(disk)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_drive_is_known_by_each_of_its_names() {
        for drive in ["C:", "/c", "/mnt/c", "/cygdrive/c"] {
            for (rest, expected) in [
                ("/", Part::Whole),
                ("/users", Part::Whole),
                ("/Users/山田 太郎", Part::Whole),
                ("/WINDOWS/System32", Part::System { depth: 2 }),
                ("/Program Files (x86)", Part::System { depth: 1 }),
                ("/Users/dev/project", Part::Other),
                ("/lib", Part::Other),
            ] {
                assert_eq!(part(Path::new(&format!("{drive}{rest}"))), expected, "{drive}{rest}");
            }
        }
        assert_eq!(part(Path::new("/mnt/data")), Part::Other);
        assert_eq!(part(Path::new("/usr/lib")), Part::System { depth: 2 });
    }
}
