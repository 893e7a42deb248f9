//! No deleting or overwriting the system, the home folder or a disk.

use super::context::{GuardContext, grouped};
use super::instruction;
use super::spec::{Example, GuardSpec};
use super::system_paths::{self, is_disk, is_vital};
use crate::guards::shared_messages as shared;
use crate::model::effect::{Effect, Naming, Target, Writing};
use crate::model::verdict::Guard;
use crate::model::verdict::{Action, Finding};
use crate::policy::Shape;
use crate::sim::world::Kind;

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Deleting or overwriting `/`, the home folder, a system folder or a disk.",
    table: Shape::keys(&[]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), None),
    docs: r#"Denies a recursive delete of `/`, the home folder, or anything in `/etc`, `/usr`, `/bin`, `/sbin`, `/lib*`, `/boot`,
`/var`, `/opt`, `/System` or `/Library`, and a write to a disk device. A project or temporary folder inside them is
exempt. These are asked about: replacing or deleting a single file there, `chmod` or `chown` of one of those folders
itself, and `rm -rf "$DIR"/*` when `DIR` may be empty. [Systems](systems.md) adds the folders of macOS and Windows."#,
    examples: &[
        Example::denies("rm -rf ~"),
        Example::asks("rm -rf \"$DIR\"/*").safe_way("DIR=dist; rm -rf \"$DIR\"/*"),
    ],
};

pub const GUARD: Guard = system_paths::SYSTEM;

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

fn check(context: &GuardContext) -> Vec<Finding> {
    let harmed = context.steps().flat_map(|step| step.effect.changes().map(move |change| (step, change))).filter_map(
        |(step, change)| {
            let Target { path, named, .. } = change.target;
            let kind = || context.before(step).kind(path);
            let is_top = || system_paths::is_at_top(path) && context.world.home.as_ref() != Some(path);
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
    let finding =
        |(harm, paths): (Harm, Vec<_>)| {
            let (names, action) = (context.world.listed(paths), context.policies.here().action(GUARD));
            match harm {
                Harm::Tree => Finding::new(GUARD, action, m::removes_system(names)).instead(m::leave_system()),
                Harm::Disk => Finding::new(GUARD, action, m::writes_disk(names)).instead(m::leave_system()),
                Harm::File => Finding::new(GUARD, action.min(Action::Ask), m::changes_system_file(names))
                    .instead(m::leave_system()),
                Harm::Access => Finding::new(GUARD, action.min(Action::Ask), m::changes_system_access(names))
                    .instead(m::leave_system()),
                Harm::Guess(value) => Finding::new(GUARD, action.min(Action::Ask), m::may_hit_system(value, names))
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
        deed() { en: "delete the home folder or system folders", ja: "ホームフォルダーやシステムのフォルダーを削除する" }
    }
}
