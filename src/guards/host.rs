//! `host`: on another host, a recursive delete, a discard or a secret read is as bad as it is here.

use std::path::Path;

use super::context::GuardContext;
use super::secret_names::is_secret;
use super::spec::{Example, GuardSpec};
use super::{data_loss, instruction, secret_paths, system_paths};
use crate::model::effect::{Doubt, Effect, FOREIGN_HOME, Machine, MachineKind, Naming, Reading, Target};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard};
use crate::platform::names;
use crate::policy::kinds::Names;
use crate::policy::{Form, Key, Policy, Shape};
use crate::sim::world::{Step, is_disposable_by_name};

pub const GUARD: Guard = Guard::new("host", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "A recursive delete, a discard or a secret read on another host.",
    table: Shape::keys(&[&DISPOSABLE]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD).min(Action::Ask), m::deed(), Some(m::why())),
    docs: "Follows `ssh`, `scp`, `sftp` and `rsync` to another host, and treats harm there as it would be treated here. A recursive
delete or a discard is asked about. Deleting the system or a home folder, and reading a secret file, are denied.
Temporary files and build output may go. `action` is the most that this guard does.

Any change on a production host is the matter of `production`. [Beyond this machine](beyond.md#other-hosts) has the details.",
    examples: &[
        Example::asks("ssh lab 'rm -rf ~/work/engine'").safe_way("ssh lab 'mv ~/work/engine ~/work/engine.old'"),
        Example::asks("ssh lab 'cd app && git reset --hard'").safe_way("ssh lab 'cd app && git stash -u'"),
        Example::denies("ssh lab 'cat /opt/app/.env'"),
        Example::passes("ssh lab 'rm -rf /tmp/job1'"),
    ],
};

static DISPOSABLE: Key<Names> = Key {
    name: "host.disposable",
    doc: "Names of hosts whose files nobody would miss, with `*` as a wildcard. Deletes and discards pass there.",
    kind: Names::Exempt(Form::Hosts),
};

fn check(context: &GuardContext) -> Vec<Finding> {
    let on_host = |step: &Step| match &step.effect {
        Effect::Elsewhere { machine, effect } => judge(context, step, machine, effect),
        _ => None,
    };
    context.steps().filter_map(on_host).collect()
}

fn judge(context: &GuardContext, step: &Step, machine: &Machine, effect: &Effect) -> Option<Finding> {
    let policy = context.policies.here();
    let finding = |action: Action, reason: Message| Finding::new(GUARD, action.min(policy.action(GUARD)), reason);
    let host = match step.before.host() {
        Some(host) => &host.name,
        None if machine.may_hold_data && matches!(effect, Effect::Delete { .. }) => &machine.name,
        None if prints_own_file(machine, effect) => &machine.name,
        None => return None,
    };
    match effect {
        Effect::Read { target, .. }
        | Effect::Search { target, .. }
        | Effect::Delete { target, naming: Naming::One, .. }
            if stands_for_secret(context, step, &target.path) =>
        {
            let reason = if matches!(effect, Effect::Delete { .. }) {
                m::deletes_secret(shown(target), host)
            } else {
                m::reads_secret(shown(target), host)
            };
            let most =
                if matches!(effect, Effect::Read { how: Reading::Sourced, .. }) { Action::Ask } else { Action::Deny };
            Some(finding(policy.action(secret_paths::GUARD).min(most), reason).instead(m::ask_the_user()))
        }
        _ if DISPOSABLE.get(policy).iter().any(|name| pattern::matches_ignoring_case(name, host)) => None,
        Effect::Delete { target, naming, .. } if machine.may_hold_data && takes_many(target, *naming) => {
            Some(finding(unsaved(policy), m::deletes_in_container(shown(target))).instead(m::move_aside()))
        }
        _ if machine.kind == MachineKind::Container => None,
        Effect::Delete { target, naming, .. } if takes_many(target, *naming) => {
            let takes_all = *naming != Naming::One || target.path.ends_with("*");
            Some(if takes_all && target.is_certain() && is_vital(&target.path, *naming) {
                finding(policy.action(system_paths::SYSTEM), m::removes_system(shown(target), host))
                    .instead(m::name_the_folder())
            } else {
                finding(unsaved(policy), m::deletes(shown(target), host)).instead(m::move_aside())
            })
        }
        Effect::Write { target, .. } if system_paths::is_disk(&target.path) => {
            Some(finding(policy.action(system_paths::SYSTEM), m::writes_disk(shown(target), host)))
        }
        Effect::Discard { .. } => Some(finding(unsaved(policy), m::discards(host)).instead(m::stash_first())),
        _ => None,
    }
}

/// Whether a delete takes a folder or all that fits a glob, and somebody may miss that.
fn takes_many(target: &Target, naming: Naming) -> bool {
    const LEFTOVERS: [&str; 7] = ["log", "tmp", "pid", "lock", "sock", "swp", "o"];
    let name = target.path.file_name().unwrap_or_default().to_string_lossy();
    let is_leftover = name.split('.').skip(1).any(|extension| LEFTOVERS.contains(&extension.trim_end_matches('*')));
    (naming != Naming::One || (pattern::has_wildcard(&name) && !is_leftover)) && !is_disposable(target)
}

/// Whether a file of a container's own is printed. One in a mount is judged as a file of this machine.
fn prints_own_file(machine: &Machine, effect: &Effect) -> bool {
    let Effect::Read { target, how: Reading::Content } = effect else { return false };
    // A new container with no name has only its image's files.
    !machine.name.is_empty() && machine.path_here(&target.path).is_none()
}

/// Whether a path is a secret file, a folder of keys, or a glob that is meant to match such files.
fn stands_for_secret(context: &GuardContext, step: &Step, path: &Path) -> bool {
    const USUAL_NAMES: [&str; 4] = [".env", ".env.production", "id_rsa", "id_ed25519"];
    const KEY_FOLDERS: [&str; 3] = [".ssh", ".aws", ".gnupg"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_aimed = pattern::has_wildcard(&name) && !name.starts_with('*');
    is_secret(context.policies, &context.before(step), path)
        || KEY_FOLDERS.iter().any(|folder| without_star(path).ends_with(folder))
        || (is_aimed && USUAL_NAMES.iter().any(|usual| pattern::matches(&name, usual)))
}

/// What `data_loss` does about work that cannot be backed up.
fn unsaved(policy: &Policy) -> Action {
    match policy.action(data_loss::GUARD) {
        Action::Backup => Action::Ask,
        other => other,
    }
}

fn shown(target: &Target) -> String {
    let path = match &target.doubt {
        Some(Doubt::Partial(word) | Doubt::Guess(word)) => word.to_string(),
        None => names::to_text(&target.named).into_owned(),
    };
    path.replace(FOREIGN_HOME, "~")
}

/// No glob is expanded on another host, so `folder/*` stands for the folder.
fn without_star(path: &Path) -> &Path {
    if path.ends_with("*") || path.ends_with(".*") { path.parent().unwrap_or(path) } else { path }
}

fn is_disposable(target: &Target) -> bool {
    let is_unknown_start = matches!(&target.doubt, Some(Doubt::Partial(word)) if !word.starts_with('/'));
    // Such a path was put under the project, whose place says nothing about the other host.
    let path = if is_unknown_start {
        Path::new(target.path.file_name().unwrap_or_default())
    } else {
        without_star(&target.path)
    };
    is_disposable_by_name(path)
}

/// A mirror or a `find` takes only some files, so it counts only at the very top.
fn is_vital(path: &Path, naming: Naming) -> bool {
    let path = without_star(path);
    let depth = path.iter().count();
    let is_home =
        (depth <= 3 && (path.starts_with("/home") || path.starts_with("/Users"))) || path == Path::new("/root");
    depth == 1 || is_home || (system_paths::is_in_system_folder(path) && (naming == Naming::Recursive || depth == 2))
}

mod m {
    crate::messages! {
        deletes(path, host) {
            en: "This would delete files under {path} on {host}, where monban can neither look nor save a backup.",
            ja: "{host} の {path} にあるファイルを削除しようとしています。monban は別のホストの中身を確認できず、バックアップも保存できません。",
        }
        deletes_in_container(path) {
            en: "This would delete files under {path} in a container that runs elsewhere. They may be on a volume, where monban can neither look nor save a backup.",
            ja: "別の場所で稼働中のコンテナーの {path} にあるファイルを削除しようとしています。ボリューム上のデータかもしれませんが、monban は中身を確認できず、バックアップも保存できません。",
        }
        move_aside() {
            en: "Move it aside with mv, or show the user what would go.",
            ja: "mv で別の場所に退避するか、何が削除されるかをユーザーに示してください。",
        }
        removes_system(path, host) {
            en: "This would remove {path} on {host}: a system folder, or a whole home folder.",
            ja: "{host} のシステムのフォルダーまたはホームフォルダー全体（{path}）を削除しようとしています。",
        }
        name_the_folder() { en: "Leave that host's system to the user.", ja: "そのホストのシステムの変更はユーザーに任せてください。" }
        writes_disk(path, host) { en: "This would overwrite the disk {path} on {host}.", ja: "{host} のディスク {path} を上書きしようとしています。" }
        discards(host) {
            en: "This would discard work in a repository on {host}, where monban can neither look nor save a backup.",
            ja: "{host} のリポジトリにある作業を破棄しようとしています。monban は別のホストの中身を確認できず、バックアップも保存できません。",
        }
        stash_first() { en: "Keep it there with `git stash -u` instead.", ja: "代わりに、そのホストで `git stash -u` を使って退避してください。" }
        reads_secret(path, host) { en: "This would read the secret file {path} on {host}.", ja: "{host} の秘密ファイル {path} を読み取ろうとしています。" }
        deletes_secret(path, host) { en: "This would delete the secret file {path} on {host}.", ja: "{host} の秘密ファイル {path} を削除しようとしています。" }
        ask_the_user() { en: "Ask the user for what you need.", ja: "必要なことはユーザーに尋ねてください。" }
        deed() {
            en: "delete folders, discard work or read secret files on another host",
            ja: "別のホストでフォルダーを削除したり、作業を破棄したり、秘密ファイルを読んだりする",
        }
        why() { en: "No backup is made there.", ja: "別のホストではバックアップが保存されません。" }
    }
}
