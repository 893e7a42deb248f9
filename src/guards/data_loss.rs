//! No destroying the only copy of anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::GuardContext;
use super::context::grouped;
use crate::messages::{Message, guards as m};
use crate::model::effect::{Effect, Naming, Writing};
use crate::model::verdict::{Action, Finding, Guard};
use crate::sim::world::{History, OnlyCopy, Step};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way<'a> {
    /// What agents do all day: `rm file` in the project, and `> file`.
    Everyday,
    Delete,
    Shred,
    Discard,
    /// A delete of what this unknown value might name.
    Guess(&'a str),
}

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut lost, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for step in context.steps() {
        let Some((way, losses)) = way(context, step).and_then(|way| Some((way, context.losses(step)?))) else {
            continue;
        };
        let place = match &step.effect {
            Effect::Discard { repo, .. } => &repo.top,
            effect => effect.changes().next().map_or(&context.world.project, |change| &change.target.path),
        };
        let action = context.action(Guard::DataLoss, place).min(match way {
            Way::Everyday => Action::Backup,
            Way::Guess(_) => Action::Ask,
            _ => Action::Deny,
        });
        for file in &losses.files {
            let is_agents_own = file.only_copy != Some(OnlyCopy::Edited) && context.is_born_in_session(&file.path);
            if let Some(kind) = file.only_copy.filter(|_| !is_agents_own && seen.insert((&file.path, action))) {
                lost.push(((way, action), (kind, file.path.clone())));
            }
        }
        let history = losses.history.iter().filter_map(|history| describe(context, history));
        findings
            .extend(history.map(|(reason, instead)| Finding::new(Guard::DataLoss, action, reason).instead(instead)));
        findings.extend(losses.limit.filter(|_| action >= Action::Backup).map(super::past));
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
        Effect::Discard { .. } => Way::Discard,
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
        }
    }));
    let (reason, instead) = match way {
        Way::Guess(value) => (m::may_destroy(value, what), m::spell_out_path()),
        Way::Everyday => (m::destroys_unsaved(what), m::move_aside()),
        Way::Discard => (m::discards(what), m::stash_first()),
        Way::Delete | Way::Shred => (m::destroys(what), m::move_aside()),
    };
    let can_be_saved = !matches!(way, Way::Guess(_) | Way::Shred);
    let at_risk = files.into_iter().map(|(_, path)| path).filter(|_| can_be_saved).collect();
    Finding::new(Guard::DataLoss, action, reason).instead(instead).risking(at_risk)
}

fn describe(context: &GuardContext, history: &History) -> Option<(Message, Message)> {
    Some(match history {
        History::Stashes(positions) => {
            let names = Message::list(positions.iter().take(8).map(|position| format!("stash@{{{position}}}")));
            (m::drops_stash(names), m::keep_stash())
        }
        History::Branch { name, commits } => (m::deletes_branch(name, commits), m::keep_commits()),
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
        History::Staged(path) => (m::drops_staged(context.world.shown(path)), m::stash_first()),
        History::Unreadable(top) => (m::unreadable_repository(context.world.shown(top)), m::move_aside()),
    })
}
