//! No editing in place without a backup.

use std::path::{Path, PathBuf};

use super::context::{GuardContext, grouped};
use super::spec::{Example, GuardSpec};
use super::{instruction, routine};
use crate::model::effect::{Effect, Target, Writing};
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::Step;

pub const GUARD: Guard = Guard::new("in_place", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Editing a file in place with no backup, as `sed -i` does.",
    table: Shape::keys(&[]).can_back_up(),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs: "Asks before `sed -i`, `awk -i inplace`, `perl -i` or `ruby -i` with no suffix, whether or not git holds the file.
After a bare `sed -i`, an empty word or one like `.bak` is read as BSD's suffix.

The call passes in the same cases as under `overwrite`. A backup counts only if it is still there when the call ends.",
    examples: &[Example::asks("sed -i s/a/b/ README.md").safe_way("sed -i.bak s/a/b/ README.md"), Example::asks("sed -i.bak s/a/b/ README.md && rm *.bak"), Example::asks("sed -i 1d README.md").after("echo old > README.md.bak").safe_way("sed -i.2.bak 1d README.md"), Example::passes("sed -i s/a/b/ dist/a.js")],
};

/// What edits must share to be one finding: the action, the program, the unknown value, and whether a backup is made.
type Manner<'a> = (Action, &'a String, Option<&'a str>, bool);

fn check(context: &GuardContext) -> Vec<Finding> {
    let edited = context.steps().filter_map(|step| {
        let Effect::Write { target, how: Writing::InPlace { program, backup }, .. } = &step.effect else { return None };
        let action = routine::softened(context.world, context.trace, step, context.action(GUARD, &target.path));
        let at_risk = at_risk(context, step, target, backup.is_some(), action)?;
        Some(((action, program, target.unknown_value(), backup.is_some()), (&target.path, at_risk)))
    });
    let finding = |((action, program, unknown, has_backup), edited): (Manner, Vec<(&PathBuf, Vec<_>)>)| {
        let files = context.world.listed(edited.iter().map(|(path, _)| *path));
        let named: Vec<&Path> = edited.iter().map(|(path, _)| path.as_path()).take(64).collect();
        let with_suffix = || match (spelling(program, &context.free_suffix(&named)), named.as_slice()) {
            (Some(spelling), _) => m::edit_with_suffix(spelling),
            (None, [file]) if unknown.is_none() => m::copy_first(context.suggest(file), context.suggest_backup(file)),
            (None, _) => m::copy_each_first(),
        };
        let (reason, instead) = match unknown {
            _ if has_backup => (m::backup_does_not_last(program, files), m::keep_the_backup()),
            Some(value) => (m::edits_unknown(program, value), with_suffix()),
            None => (m::edits_in_place(program, files), with_suffix()),
        };
        let action = if unknown.is_some() && action == Action::Deny { Action::Ask } else { action };
        Finding::new(GUARD, action, reason)
            .instead(instead)
            .risking(edited.into_iter().flat_map(|(_, at_risk)| at_risk).collect())
    };
    grouped(edited).into_iter().map(finding).collect()
}

/// `None` for an edit that passes.
fn at_risk<'a>(
    context: &GuardContext<'a>,
    step: &'a Step,
    target: &Target,
    has_backup: bool,
    action: Action,
) -> Option<Vec<PathBuf>> {
    let mut files = match context.before(step).kind(&target.path) {
        _ if context.world.is_build_output(&target.path) => return None,
        Some(_) => Some(context.replaced_without_copy(step, target)).filter(|files| !files.is_empty())?,
        None if has_backup => return None,
        None if target.is_certain() || action != Action::Backup => Vec::new(),
        None => match context.losses(step).filter(|losses| losses.limit.is_none()) {
            Some(losses) => losses.files.iter().map(|file| file.path.clone()).collect(),
            None => return Some(Vec::new()),
        },
    };
    files.retain(|file| !context.world.is_temporary(file));
    (action != Action::Backup || !files.is_empty()).then_some(files)
}

/// How a program is told to keep a backup, if it can keep one.
fn spelling(program: &str, suffix: &str) -> Option<String> {
    if program.ends_with("awk") {
        Some(format!("{program} -i inplace -v inplace::suffix={suffix}"))
    } else {
        ["sed", "perl", "ruby"].iter().any(|name| program.contains(name)).then(|| format!("{program} -i{suffix}"))
    }
}

mod m {
    crate::messages! {
        edits_in_place(program, files) {
            en: "`{program}` would edit {files} in place with no backup.",
            ja: "`{program}` は {files} をバックアップなしで直接書き換えます。",
        }
        edits_unknown(program, value) {
            en: "`{program}` would edit the files that {value} names in place with no backup.",
            ja: "`{program}` は {value} が指すファイルをバックアップなしで直接書き換えます。",
        }
        backup_does_not_last(program, files) {
            en: "`{program}` would edit {files} in place, and the same call removes or replaces the backup.",
            ja: "`{program}` は {files} を直接書き換えますが、同じ呼び出しの中でそのバックアップが削除または上書きされます。",
        }
        edit_with_suffix(spelling) {
            en: "Use the file-editing tool, or keep a backup: `{spelling} …`.",
            ja: "ファイル編集ツールを使うか、バックアップを残してください（`{spelling} …`）。",
        }
        copy_first(file, copy) {
            en: "Use the file-editing tool, or make a copy first in the same call: `cp {file} {copy}; …`.",
            ja: "ファイル編集ツールを使うか、同じ呼び出しの中で先にコピーを取ってください（`cp {file} {copy}; …`）。",
        }
        copy_each_first() {
            en: "Use the file-editing tool, or copy each file first in the same call.",
            ja: "ファイル編集ツールを使うか、同じ呼び出しの中で先にそれぞれのコピーを取ってください。",
        }
        keep_the_backup() {
            en: "Make all the edits in one run, and keep the backup until you have checked the result.",
            ja: "編集は 1 回の実行にまとめ、結果を確認するまでバックアップを残してください。",
        }
        deed() { en: "edit with `sed -i` or its kin", ja: "`sed -i` などでファイルを直接書き換える" }
        why() {
            en: "A wrong pattern cannot be undone: use the edit tool, or `-i.bak`.",
            ja: "パターンを誤ると元に戻せないため、編集ツールか `-i.bak` を使ってください。",
        }
    }
}
