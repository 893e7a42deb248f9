//! No deleting or overwriting the system, the home folder or a disk.

use std::path::Path;

use super::GuardContext;
use super::context::grouped;
use crate::guards::shared_messages as shared;
use crate::model::effect::{Effect, Naming, Target, Writing};
use crate::model::verdict::{Action, Finding, Guard};
use crate::sim::world::{Kind, World};

const FOLDERS: [&str; 10] = ["etc", "usr", "bin", "sbin", "boot", "var", "opt", "System", "Library", "private"];
const DISKS: [&str; 12] = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "root"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Harm<'a> {
    Tree,
    Disk,
    File,
    /// Who may use `/` or a folder at its top.
    Access,
    /// What this unknown value might do.
    Guess(&'a str),
}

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

fn is_disk(path: &Path) -> bool {
    path.to_str()
        .and_then(|path| path.strip_prefix("/dev/"))
        .is_some_and(|name| DISKS.iter().any(|disk| name.starts_with(disk)))
}

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let harmed = context.steps().flat_map(|step| step.effect.changes().map(move |change| (step, change))).filter_map(
        |(step, change)| {
            let Target { path, named, .. } = change.target;
            let kind = || context.before(step).kind(path);
            let is_top = || path.iter().count() <= 2 && context.world.home.as_ref() != Some(path);
            let harm = match &step.effect {
                Effect::Write { how: Writing::Mode, .. } if is_top() && is_vital(context.world, path) => Harm::Access,
                Effect::Write { how: Writing::Touch | Writing::Mode | Writing::Folder, .. } | Effect::Link { .. } => {
                    return None;
                }
                _ if is_disk(path) || is_disk(named) => Harm::Disk,
                _ if !is_vital(context.world, path) => return None,
                _ if change.target.is_guess() => Harm::Guess(change.target.unknown_value().unwrap_or_default()),
                Effect::Write { how: Writing::Append, .. } => return None,
                Effect::Delete { naming: Naming::Recursive, .. } => Harm::Tree,
                _ if change.removes && kind() == Some(Kind::Folder) => Harm::Tree,
                Effect::Delete { .. } => Harm::File,
                _ if change.removes || kind() == Some(Kind::File) => Harm::File,
                _ => return None,
            };
            Some((harm, path))
        },
    );
    let finding = |(harm, paths): (Harm, Vec<_>)| {
        let (names, action) = (context.world.listed(paths), context.policies.here().action(Guard::System));
        match harm {
            Harm::Tree => Finding::new(Guard::System, action, m::removes_system(names)).instead(m::leave_system()),
            Harm::Disk => Finding::new(Guard::System, action, m::writes_disk(names)).instead(m::leave_system()),
            Harm::File => Finding::new(Guard::System, action.min(Action::Ask), m::changes_system_file(names))
                .instead(m::leave_system()),
            Harm::Access => Finding::new(Guard::System, action.min(Action::Ask), m::changes_system_access(names))
                .instead(m::leave_system()),
            Harm::Guess(value) => Finding::new(Guard::System, action.min(Action::Ask), m::may_hit_system(value, names))
                .instead(shared::spell_out_path()),
        }
    };
    grouped(harmed).into_iter().map(finding).collect()
}

mod m {
    crate::messages! {
        removes_system(names) {
            en: "This would remove {names}: a system folder, or the whole home folder.",
            ja: "システムのフォルダーまたはホームフォルダー全体（{names}）を削除しようとしています。",
        }
        writes_disk(names) { en: "This would overwrite the disk {names}.", ja: "ディスク {names} を上書きしようとしています。" }
        changes_system_file(names) { en: "This would replace or delete the system file {names}.", ja: "システムのファイル {names} を上書きまたは削除しようとしています。" }
        changes_system_access(names) {
            en: "This would change the owner or permissions of the system folder {names}.",
            ja: "システムのフォルダー {names} の所有者または権限を変更しようとしています。",
        }
        may_hit_system(value, names) {
            en: "If {value} is empty or not what you expect, this would hit {names}.",
            ja: "{value} が空だったり想定と違っていたりすると、{names} が対象になります。",
        }
        leave_system() {
            en: "Work inside the project, and leave the system to the user.",
            ja: "作業はプロジェクトの中で行い、システムの変更はユーザーに任せてください。",
        }
    }
}
