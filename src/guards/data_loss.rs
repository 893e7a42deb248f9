//! No destroying the only copy of anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::context::{GuardContext, grouped};
use super::spec::{Example, GuardSpec};
use super::{instruction, routine};
use crate::guards::shared_messages as shared;
use crate::model::effect::{Effect, Naming, Writing};
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::kinds::Paths;
use crate::policy::{Key, Policy, Shape};
use crate::sim::world::{History, LostRef, OnlyCopy, Step, World};
use crate::state::backups::STASH;

pub const GUARD: Guard = Guard::new("data_loss", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Destroying the only copy of something.",
    table: Shape::keys(&[&BUILD_OUTPUT]).can_back_up(),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs: "Asks before a call destroys the only copy of something, and lists what would go: uncommitted edits, untracked or
ignored files, a staged version, a stash, commits that no ref or reflog would hold, or anything outside a repository.

It covers `git reset`, `checkout`, `restore`, `switch -f`, `clean`, `rm`, `stash drop` and `clear`, giving up a merge or a
rebase over resolutions made by hand, `worktree remove`, `branch -D`, `tag -d`, `reflog expire`, `filter-repo --force` and
their plumbing; and `rm`, `find -delete`, `rsync --delete` and `shred`, also of git's own files. A commit, stash, patch or
copy earlier in the call counts. Where [git's files cannot be read](git.md#when-monban-cannot-tell), it asks and says why.

- Not counted: build output, temporary folders (unless the project, a worktree or the home folder is there), empty files,
  copies of a tracked file or of one in another worktree, a stash that is already applied, and a branch whose changes were
  squashed or rebased into the main line.
- `rm` of files named one by one in the project, `> file`, and deleting untracked files born since the session began are
  [backed up](safety-net.md#before-a-call) and passed. They are asked about only when an only copy cannot be saved.",
    examples: &[Example::asks("git reset --hard").after("echo edit >> src/app.py").safe_way("git stash -u && git reset --hard"), Example::passes("rm -rf dist")],
};

static BUILD_OUTPUT: Key<Paths> = Key {
    name: "data_loss.build_output",
    doc: "More files and folders that a tool makes again, as `.gitignore` lines. They may be deleted or replaced, and are not saved.",
    kind: Paths::Exempt,
};

impl Policy {
    /// Tells the world what else is build output here.
    pub fn declare_build_output(&self, world: &mut World) {
        let lists = BUILD_OUTPUT.get(self);
        if lists.globs().next().is_some() {
            world.declare_build_output(move |path, is_folder| lists.covering(path, is_folder).is_some());
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way<'a> {
    /// What agents do all day: `rm file` in the project, and `> file`.
    Everyday,
    Delete,
    Shred,
    /// In the checkout that has this top.
    Discard(&'a Path),
    /// A delete of what this unknown value might name.
    Guess(&'a str),
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut lost, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for step in context.steps() {
        let Some((way, losses)) = way(context, step).and_then(|way| Some((way, context.losses(step)?))) else {
            continue;
        };
        let place = match &step.effect {
            Effect::Discard { repo, .. } => &repo.top,
            effect => effect.changes().next().map_or(&context.world.project, |change| &change.target.path),
        };
        let action = context.action(GUARD, place).min(match way {
            Way::Everyday => Action::Backup,
            Way::Guess(_) => Action::Ask,
            _ => Action::Deny,
        });
        for file in losses.files.iter().filter(|file| {
            file.only_copy.is_some() && !routine::clears_product(context.world, context.trace, step, &file.path)
        }) {
            let is_agents_own = file.only_copy != Some(OnlyCopy::Edited) && context.is_born_in_session(&file.path);
            // The agent's own files pass because they are saved, unless the user has turned that off.
            let is_saved = context.policies.here().backup().enabled && !matches!(way, Way::Guess(_) | Way::Shred);
            let action = if is_agents_own { action.min(Action::Backup) } else { action };
            if let Some(kind) = file.only_copy
                && (!is_agents_own || (is_saved && action == Action::Backup))
                && seen.insert((&file.path, action))
            {
                lost.push(((way, action), (kind, file.path.clone())));
            }
        }
        for history in &losses.history {
            let finding = describe(context, history, place)
                .map(|(reason, instead)| Finding::new(GUARD, action, reason).instead(instead));
            findings.extend(finding.map(|finding| finding.risking(refs_at_risk(history, &losses.refs))));
        }
        let is_named = losses.files.iter().any(|file| file.only_copy == Some(OnlyCopy::Unchecked));
        if let Some(cause) = &losses.doubt
            && (way != Way::Everyday || !is_named)
        {
            let reason = m::cannot_tell(context.world.shown(place), cause.describe(|path| context.world.shown(path)));
            findings.push(Finding::new(GUARD, action.min(Action::Ask), reason).instead(m::move_aside()));
        }
        if action >= Action::Backup {
            findings.extend(losses.limit.map(super::past_limit::past));
        }
    }
    grouped(lost)
        .into_iter()
        .map(|((way, action), files)| files_lost(context, way, action, files))
        .chain(findings)
        .collect()
}

fn way<'a>(context: &GuardContext, step: &'a Step) -> Option<Way<'a>> {
    Some(match &step.effect {
        Effect::Delete { target, .. } if target.is_guess() => Way::Guess(target.unknown_value().unwrap_or_default()),
        Effect::Delete { shred: true, .. } => Way::Shred,
        Effect::Delete { target, naming: Naming::One, .. } if target.path.starts_with(&context.world.project) => {
            Way::Everyday
        }
        Effect::Delete { .. } => Way::Delete,
        Effect::Write { how: Writing::Whole, .. } if context.is_backed_up => Way::Everyday,
        Effect::Discard { repo, .. } => Way::Discard(&repo.top),
        _ => return None,
    })
}

fn files_lost(context: &GuardContext, way: Way, action: Action, files: Vec<(OnlyCopy, PathBuf)>) -> Finding {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|(kind, path)| by_kind.entry(*kind).or_default().push(path));
    let what = Message::clauses(by_kind.iter().map(|(kind, paths)| {
        let (count, names) = (paths.len(), context.world.listed(paths.iter().copied()));
        let files = if count == 1 { m::one_file() } else { m::files(count) };
        match kind {
            OnlyCopy::Edited => m::with_edits(files, names),
            OnlyCopy::Untracked => m::not_tracked(files, names),
            OnlyCopy::OutsideGit => m::outside_git(files, names),
            OnlyCopy::Unchecked => m::not_checked(files, names),
        }
    }));
    let (reason, instead) = match way {
        Way::Guess(value) => (m::may_destroy(value, what), shared::spell_out_path()),
        Way::Everyday => (m::destroys_unsaved(what), m::move_aside()),
        // Git makes no stash while there are conflicts.
        Way::Discard(_) if files.iter().take(1).any(|(_, path)| is_in_merge(context, path)) => {
            (m::discards(what), m::copy_aside())
        }
        Way::Discard(top) => (m::discards(what), m::stash_first(context.suggest_git(top))),
        Way::Delete | Way::Shred => (m::destroys(what), m::move_aside()),
    };
    let can_be_saved = !matches!(way, Way::Guess(_) | Way::Shred);
    let at_risk = if can_be_saved { files.into_iter().map(|(_, path)| path).collect() } else { Vec::new() };
    Finding::new(GUARD, action, reason).instead(instead).risking(at_risk)
}

/// The refs whose backup would undo the loss. With none, no backup can.
fn refs_at_risk(history: &History, refs: &[LostRef]) -> Vec<PathBuf> {
    let name = match history {
        History::Ref { name, .. } => name,
        History::Stashes { all_on_disk: true, .. } => STASH,
        _ => return Vec::new(),
    };
    refs.iter().filter(|lost| lost.name == name).map(LostRef::path).take(1).collect()
}

fn is_in_merge(context: &GuardContext, path: &Path) -> bool {
    context.world.repo_of(path).is_some_and(|(repo, _)| context.world.untouched().is_merging(&repo))
}

fn stash_names(positions: &[usize]) -> Message {
    Message::list(positions.iter().take(8).map(|position| format!("stash@{{{position}}}")))
}

fn describe(context: &GuardContext, history: &History, place: &Path) -> Option<(Message, Message)> {
    let git = || context.suggest_git(place);
    Some(match history {
        History::Stashes { positions, .. } => (m::drops_stash(stash_names(positions)), m::keep_stash(git())),
        History::Popped(positions) => (m::discards_popped(stash_names(positions)), m::apply_stash(git())),
        History::Ref { name, commits } => match name.strip_prefix("refs/tags/") {
            Some(tag) => (m::deletes_tag(tag, commits), m::keep_on_branch()),
            None => (m::deletes_branch(name.trim_start_matches("refs/heads/"), commits), m::keep_commits()),
        },
        History::Detached { top, commits } => {
            (m::deletes_detached(context.world.shown(top), commits), m::keep_on_branch())
        }
        History::Rewritten(top) => (m::rewrites_history(context.world.shown(top)), m::rewrite_a_clone()),
        History::GitFile(path) => (m::deletes_git_file(context.world.shown(path)), m::move_aside()),
        History::Reflogs { commits } => (m::expires_reflog(commits), m::keep_commits()),
        // A scratch repository of the agent's own making.
        History::Repository { git_dir, .. }
            if context.is_born_in_session(git_dir) && git_dir.parent() != Some(&context.world.project) =>
        {
            return None;
        }
        History::Repository { git_dir, commits, stashes } => {
            (m::deletes_repository(context.world.shown(git_dir), commits, stashes), m::move_aside())
        }
        History::Staged(path) => (m::drops_staged(context.world.shown(path)), m::stash_first(git())),
    })
}

mod m {
    crate::messages! {
        one_file() { en: "1 file", ja: "1 件" }
        files(count) { en: "{count} files", ja: "{count} 件" }
        with_edits(files, names) { en: "{files} with uncommitted edits: {names}", ja: "未コミットの変更があるファイル {files}（{names}）" }
        not_tracked(files, names) { en: "{files} that git does not track: {names}", ja: "git が追跡していないファイル {files}（{names}）" }
        outside_git(files, names) { en: "{files} outside any repository: {names}", ja: "リポジトリの外にあるファイル {files}（{names}）" }
        destroys(what) { en: "This would delete the only copy of {what}.", ja: "ほかに控えのない{what}を削除しようとしています。" }
        discards(what) { en: "This would discard {what}.", ja: "{what}の内容を破棄しようとしています。" }
        destroys_unsaved(what) {
            en: "This would destroy the only copy of {what}, and monban could not save a backup.",
            ja: "ほかに控えのない{what}が失われますが、monban はバックアップを保存できませんでした。",
        }
        may_destroy(value, what) {
            en: "What this deletes depends on {value}, so it could be the only copy of {what}.",
            ja: "削除の対象は {value} によって決まるため、ほかに控えのない{what}が失われる可能性があります。",
        }
        move_aside() {
            en: "Commit what matters first, or move it aside with `mv`.",
            ja: "必要なものを先にコミットするか、`mv` で別の場所に退避してください。",
        }
        stash_first(git) { en: "Keep it with `{git} stash -u` first.", ja: "先に `{git} stash -u` で退避してください。" }
        drops_stash(names) { en: "This would drop {names}, whose changes are nowhere else.", ja: "{names} を削除しようとしています。この変更はほかのどこにも残っていません。" }
        keep_stash(git) { en: "Leave it, or apply it with `{git} stash pop`.", ja: "そのまま残すか、`{git} stash pop` で適用してください。" }
        deletes_branch(name, commits) {
            en: "This would delete the branch {name}, with commits that nothing else holds ({commits}).",
            ja: "ブランチ {name} を削除すると、ほかのどこにもないコミット {commits} 件が失われます。",
        }
        expires_reflog(commits) {
            en: "This would empty the reflog, with commits that nothing else holds ({commits}).",
            ja: "reflog を空にすると、ほかのどこにもないコミット {commits} 件が失われます。",
        }
        keep_commits() { en: "Merge, push or tag them first.", ja: "先にマージ、push、またはタグ付けをしてください。" }
        deletes_repository(folder, commits, stashes) {
            en: "This would destroy the repository {folder} (unpushed commits: {commits}, stashes: {stashes}).",
            ja: "リポジトリ {folder} を壊そうとしています（未 push のコミット {commits} 件、stash {stashes} 件）。",
        }
        drops_staged(file) {
            en: "This would discard the staged version of {file}, which is nowhere else.",
            ja: "{file} のステージ済みの内容を破棄しようとしています。この内容はほかのどこにも残っていません。",
        }
        not_checked(files, names) { en: "{files} that git could not be asked about: {names}", ja: "git で確認できなかったファイル {files}（{names}）" }
        cannot_tell(place, cause) {
            en: "What this would destroy in {place} is not known, because {cause}.",
            ja: "{cause}ため、{place} で何が失われるか判断できません。",
        }
        discards_popped(names) {
            en: "This would pop {names} and then destroy its changes, which are nowhere else.",
            ja: "{names} を pop した後、その変更を破棄しようとしています。この変更はほかのどこにも残りません。",
        }
        copy_aside() { en: "Copy it elsewhere with `cp` first, in the same call.", ja: "同じ呼び出しの中で、先に `cp` で別の場所にコピーしてください。" }
        apply_stash(git) { en: "Use `{git} stash apply`, which keeps the stash.", ja: "stash が残る `{git} stash apply` を使ってください。" }
        deletes_tag(name, commits) {
            en: "This would remove the tag {name} from commits that nothing else holds ({commits}).",
            ja: "タグ {name} がなくなると、ほかのどこにもないコミット {commits} 件が失われます。",
        }
        deletes_detached(folder, commits) {
            en: "This would remove the worktree {folder}, with commits that are on no branch ({commits}).",
            ja: "worktree {folder} を削除すると、どのブランチにもないコミット {commits} 件が失われます。",
        }
        keep_on_branch() { en: "Put them on a branch first.", ja: "先にそのコミットを指すブランチを作成してください。" }
        rewrites_history(folder) {
            en: "This would rewrite every commit in {folder}, and purge the old ones with the reflog.",
            ja: "{folder} のすべてのコミットを書き換え、元のコミットを reflog ごと消去しようとしています。",
        }
        rewrite_a_clone() { en: "Run it without force, in a fresh clone.", ja: "新しい clone の中で、強制せずに実行してください。" }
        deletes_git_file(file) {
            en: "This would delete {file}, which git needs and cannot make again.",
            ja: "git が必要とし、作り直すこともできない {file} を削除しようとしています。",
        }
        deed() { en: "discard uncommitted or untracked work", ja: "未コミットの変更や未追跡のファイルを破棄する" }
        why() { en: "It may be the only copy: commit or stash it first.", ja: "ほかに控えがない場合があるため、先にコミットか stash をしてください。" }
    }
}
