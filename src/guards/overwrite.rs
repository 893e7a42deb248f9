//! No replacing a file, by a move, copy or link, without a backup.

use std::path::Path;

use super::context::{GuardContext, grouped};
use super::instruction;
use super::secret_names::is_secret;
use super::spec::{Example, GuardSpec};
use super::suggest::with_suffix;
use super::{protect, routine, scope};
use crate::guards::shared_messages as shared;
use crate::model::effect::{Copying, Effect, Target, Writing};
use crate::model::limits;

use crate::model::verdict::{Action, Finding, Guard, SafeWay, Spellings};
use crate::platform::files;
use crate::policy::Shape;
use crate::sim::world::{Kind, Step};

pub const GUARD: Guard = Guard::new("overwrite", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Replacing an existing file by a move, a copy or a link.",
    table: Shape::keys(&[]).can_back_up(),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs: "Asks before `mv`, `cp`, `install`, `ln -f`, `rsync` or `git mv -f` replaces a file, whether or not git holds it.

The call passes when:

- it first copied, moved or archived the file, and that copy is still there when the call ends;
- it made the file itself, or the new content is the same as the old;
- the file is build output, or a temporary file that was made since the session began.",
    examples: &[Example::asks("mv config.yml README.md").safe_way("cp README.md README.md.bak && mv config.yml README.md"), Example::asks("mv -- README.md -rf")
            .after("echo old > ./-rf; echo older > ./-rf.bak")
            .safe_way("cp ./-rf ./-rf.2.bak && mv -- README.md -rf"),
        Example::asks("cp README.md docs/guide.md src")
            .after("echo old | tee src/README.md src/guide.md")
            .safe_way("cp src/README.md src/README.md.bak && cp src/guide.md src/guide.md.bak && cp README.md docs/guide.md src"),
        Example::passes("mv config.yml new.yml"), Example::passes("cp config.yml dist/a.js")],
};

fn check(context: &GuardContext) -> Vec<Finding> {
    let replaced = context.steps().filter_map(|step| {
        let (target, program) = match &step.effect {
            Effect::Copy(copy) if copy.how != Copying::Backup => (&copy.to, &copy.program),
            Effect::Write { target, how: Writing::Overwrite { program }, .. } => (target, program),
            _ => return None,
        };
        let mut lost = context.replaced_without_copy(step, target);
        let action = context.action(GUARD, &target.path);
        let action =
            if lost.is_empty() { action } else { routine::softened(context.world, context.trace, step, action) };
        // Nothing temporary is ever saved, so `backup` has nothing to wait for there.
        lost.retain(|original| {
            context.world.kind(original) == Some(Kind::File)
                && !(action == Action::Backup && context.world.is_temporary(original))
        });
        lost.retain(|original| !brings_the_same(context, step, original));
        let action = if target.is_guess() && action == Action::Deny { Action::Ask } else { action };
        (!lost.is_empty()).then_some(((action, program, target.unknown_value()), (target, lost)))
    });
    let finding = |((action, program, unknown), replaced): (_, Vec<(&Target, Vec<_>)>)| {
        let files = context.world.listed(replaced.iter().map(|(target, _)| &target.path));
        match unknown {
            Some(value) => {
                Finding::new(GUARD, action, m::may_overwrite(program, value, files)).instead(shared::spell_out_path())
            }
            None => Finding::new(GUARD, action, m::overwrites(program, files))
                .instead(advice(context, replaced.iter().map(|(target, _)| &*target.path).collect()))
                .risking(replaced.into_iter().flat_map(|(_, lost)| lost).collect()),
        }
    };
    grouped(replaced).into_iter().map(finding).collect()
}

/// A copy is advised only where monban would let it be made.
fn advice(context: &GuardContext, mut files: Vec<&Path>) -> SafeWay {
    const SPELLED_OUT: usize = 3;
    files.sort_unstable();
    files.dedup();
    if files.len() > SPELLED_OUT {
        return m::copy_each_first().into();
    }
    let can_be_copied = |file: &&Path| {
        let copy = with_suffix(file, &context.free_suffix(&[file]));
        !is_secret(context.policies, &context.world.untouched(), file)
            && scope::permits(context, &copy)
            && protect::permits(context, &copy)
    };
    if !files.iter().all(can_be_copied) {
        return m::choose_new_name().into();
    }
    let pairs = files.iter().map(|file| format!("{} {}", context.suggest(file), context.suggest_backup(file)));
    let (usual, powershell): (String, String) =
        pairs.map(|pair| (format!("cp {pair} && "), format!("Copy-Item {pair} -ErrorAction Stop; "))).unzip();
    SafeWay::quoting([Spellings { usual: &usual, powershell: &powershell }], |[copies]| m::copy_first(copies))
}

/// Whether the new file has just what the old one had.
fn brings_the_same(context: &GuardContext, step: &Step, original: &Path) -> bool {
    let Effect::Copy(copy) = &step.effect else { return false };
    let Some(source) = context.before(step).original(&copy.from.path) else { return false };
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
    let read = |path: &Path| files::read_regular(path, limits::FILE_BYTES).ok();
    let is_affordable = |size| context.world.spend_bytes(size as usize).is_ok();
    size(original).is_some_and(|own| size(&source) == Some(own) && is_affordable(own))
        && read(original).is_some_and(|own| read(&source) == Some(own))
}

mod m {
    crate::messages! {
        overwrites(program, files) {
            en: "`{program}` would replace the existing {files} with no backup.",
            ja: "`{program}` は既存の {files} をバックアップなしで上書きします。",
        }
        may_overwrite(program, value, files) {
            en: "Where `{program}` writes depends on {value}, so it could replace {files} with no backup.",
            ja: "`{program}` の書き込み先は {value} によって決まるため、{files} をバックアップなしで上書きする可能性があります。",
        }
        copy_first(copies) {
            en: "Choose a new name, or make a copy first in the same call: `{copies}…`.",
            ja: "別の名前を使うか、同じ呼び出しの中で先にコピーを取ってください（`{copies}…`）。",
        }
        deed() { en: "replace an existing file with `mv` or `cp`", ja: "既存のファイルを `mv` や `cp` で上書きする" }
        why() { en: "Its content would be lost: copy it first.", ja: "元の内容が失われるため、先にコピーを取ってください。" }
        copy_each_first() {
            en: "Choose new names, or copy each of those files first in the same call.",
            ja: "別の名前を使うか、同じ呼び出しの中で先にそれぞれのコピーを取ってください。",
        }
        choose_new_name() { en: "Choose a new name, or ask the user.", ja: "別の名前を使うか、ユーザーに確認してください。" }
    }
}
