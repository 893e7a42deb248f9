//! Before a call: catches up with what others have changed, and leaves a note for the hook after it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::logging;
use super::refresh::refresh;
use super::site::{self, Site};
use super::sorting::Occasion;
use crate::guards::GuardContext;
use crate::model::effect::{Effect, Reading};
use crate::model::event::Event;
use crate::model::value::Value;
use crate::platform::places;
use crate::state::running::{Reach, RunningCall};
use crate::state::{Call, ExactPath};

/// The paths in one note. A call that changes more is looked at as one that cannot be foreseen is.
const NOTED_PATHS: usize = 2000;
/// The projects that are watched around one call.
const PROJECTS: usize = 4;
/// The arguments of one program that are tried as folders.
const HANDED_FOLDERS: usize = 16;
/// Git's subcommands that change no file, index or local ref.
const GIT_QUERIES: &[&str] = &[
    "status",
    "diff",
    "log",
    "show",
    "blame",
    "grep",
    "rev-parse",
    "rev-list",
    "ls-files",
    "ls-tree",
    "ls-remote",
    "cat-file",
    "describe",
    "shortlog",
    "merge-base",
    "for-each-ref",
    "show-ref",
    "check-ignore",
    "config",
    "remote",
    "push",
    "help",
    "version",
];

/// What the hook has done for a call that is about to run.
pub struct Passing {
    /// The backup that was made.
    pub backup: Option<String>,
    /// It runs only if the user agrees.
    pub needs_approval: bool,
}

pub fn before_call(context: &GuardContext, event: &Event, call: &Call, passing: Passing) {
    let (mut reach, mut folders, mut handed) = (Reach::Listed, Vec::new(), Vec::new());
    for step in context.steps() {
        let (own, folder) = match &step.effect {
            Effect::Unseen { folder, .. } => (Reach::Unseen, Some(folder)),
            Effect::Unread(_) => (Reach::Unseen, None),
            // A container may have the project mounted.
            Effect::Elsewhere { effect, .. } if matches!(**effect, Effect::Unseen { .. }) => (Reach::Unseen, None),
            Effect::Run { words, folder } if is_git_at_work(words) => (Reach::Git, Some(folder)),
            Effect::Discard { .. } => (Reach::Git, None),
            Effect::Read { target, how: Reading::Handed } => {
                handed.push(target.path.clone());
                continue;
            }
            _ => continue,
        };
        reach = reach.max(own);
        folders.extend(folder.filter(|folder| folder.is_known()));
    }
    let changes = seen_changes(context, passing.needs_approval);
    if (reach == Reach::Listed && changes.is_empty()) || !context.policies.here().backup().enabled {
        return;
    }
    let own = site::project_of(context.world, context.store);
    let others = folders
        .iter()
        .map(|folder| folder.to_path())
        .chain(event.workspace.clone())
        .chain(handed_folders(context))
        .filter(|folder| !folder.starts_with(&own));
    let others = others.filter_map(|folder| places::checkout_top(&context.world.real(&folder)).map(Path::to_owned));
    let others = BTreeSet::from_iter(others.filter(|top| *top != own && !context.world.is_disposable(top)));
    let mut projects: Vec<_> = [own].into_iter().chain(others).take(PROJECTS).collect();
    if reach > Reach::Listed {
        let has_backup = passing.backup.is_some();
        let mut is_own = true;
        projects.retain(|project| {
            catch_up(context, event, call, project, reach) | (std::mem::take(&mut is_own) && has_backup)
        });
    }
    if projects.is_empty() {
        return;
    }
    let noted = |paths: Vec<PathBuf>| paths.into_iter().take(NOTED_PATHS).map(ExactPath).collect();
    let note = RunningCall {
        agent: event.agent.clone(),
        started: Timestamp::now(),
        reach,
        projects: noted(projects),
        changes: noted(changes),
        handed: noted(handed),
        programs: unseen_programs(context),
        backup: passing.backup,
        is_approved: passing.needs_approval,
        discards: context.steps().any(|step| matches!(step.effect, Effect::Discard { .. })),
    };
    let _ = context.store.running().start(call, &note);
}

/// A digest of each unseen program with its first operand, which stays the same however the call is piped.
fn unseen_programs(context: &GuardContext) -> String {
    let (mut names, mut latest_words) = (BTreeSet::new(), None);
    for step in context.steps() {
        match &step.effect {
            Effect::Run { words, .. } => latest_words = words.get(1..),
            Effect::Unseen { program, .. } => {
                let operand = latest_words.take().unwrap_or_default().iter().find(|word| !word.starts_with('-'));
                names.insert(format!("{program} {}", operand.map(ToString::to_string).unwrap_or_default()));
            }
            _ => {}
        }
    }
    crate::model::digest::digest(names)
}

/// The folders outside its own that an unseen program is given, among those where people keep their work.
fn handed_folders(context: &GuardContext) -> Vec<PathBuf> {
    let is_for_work = |path: &PathBuf| {
        let relative = context.world.home.as_ref().and_then(|home| path.strip_prefix(home).ok());
        relative.is_some_and(|relative| relative.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
    };
    let (mut found, mut latest_words) = (Vec::new(), None);
    for step in context.steps() {
        match &step.effect {
            Effect::Run { words, .. } => latest_words = words.get(1..),
            Effect::Unseen { folder, .. } if folder.is_known() => {
                let words = latest_words.take().unwrap_or_default().iter().filter(|word| word.is_known());
                let leaving = words.filter(|word| word.starts_with("..") || word.to_path().is_absolute());
                let paths =
                    leaving.take(HANDED_FOLDERS).map(|word| context.world.real(&folder.to_path().join(word.to_path())));
                found.extend(paths.filter(|path| is_for_work(path) && path.is_dir()));
            }
            _ => {}
        }
    }
    found
}

/// Unless the subcommand is plainly a query. With options before it, it is taken to be none.
fn is_git_at_work(words: &[Value]) -> bool {
    let [program, arguments @ ..] = words else { return false };
    let subcommand = arguments.iter().find(|word| &***word != "--no-pager");
    program.rsplit('/').next() == Some("git") && subcommand.is_some_and(|word| !GIT_QUERIES.contains(&&**word))
}

/// A guess counts only where the user was asked about it. A ref stands as its path in the git folder.
fn seen_changes(context: &GuardContext, was_asked: bool) -> Vec<PathBuf> {
    let written = context
        .written()
        .iter()
        .filter(|written| written.changes_content() && (was_asked || !written.target.is_guess()));
    let paths = BTreeSet::from_iter(written.map(|written| &written.target.path));
    let mut changes: Vec<_> =
        paths.into_iter().filter(|path| !context.world.is_disposable(path)).take(NOTED_PATHS).cloned().collect();
    let discards = context.steps().filter(|step| matches!(step.effect, Effect::Discard { .. }));
    let refs = discards.filter_map(|step| context.losses(step)).flat_map(|losses| &losses.refs);
    changes.extend(refs.map(|lost| lost.path()));
    changes
}

/// Saves what has changed since the last hook, so that the call is not blamed for it and cannot destroy it.
/// False if the project has no checkpoint and is to have none.
fn catch_up(context: &GuardContext, event: &Event, call: &Call, project: &Path, reach: Reach) -> bool {
    if !context.policies.governing(project).backup().keeps_checkpoints() {
        return false;
    }
    let watch = context.store.backups().of(project).watch();
    let lists_all = reach == Reach::Unseen && watch.as_ref().is_some_and(|watch| watch.is_due_for_listing());
    if !lists_all && watch.as_ref().is_some_and(|watch| watch.sees_no_change()) {
        return true;
    }
    // A call may run in any folder, such as that of a library. Only a repository or the session's own is a project.
    let is_project = || {
        project.join(".git").exists()
            || event.workspace.is_some()
            || std::env::current_dir().is_ok_and(|started_in| started_in == project)
    };
    if watch.is_none() && (site::is_too_wide(project, context.world) || !is_project()) {
        return false;
    }
    let site = Site::open(project);
    let Ok(mut writer) = site.store.writer() else { return watch.is_some() };
    let refreshed = refresh(&site, &mut writer, Occasion { agent: Some(call.agent), lists_all, ..Occasion::default() });
    logging::log_branches(&site, &logging::between_calls(event), &refreshed.branches);
    true
}
