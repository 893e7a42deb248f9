//! Keeps the list of a project's secret files up to date, so that masking need not search after every call.
//!
//! After a call only the folders nearest to the top are checked for changes. At a prompt, and when one of those has
//! changed, all folders are checked, and the ones that have changed are listed again.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::guards::secret_names::{self, Named};
use crate::guards::{self, secret_places};
use crate::model::event::Event;
use crate::platform::places;
use crate::policy::Policies;
use crate::sim::world::World;
use crate::state::Store;
use crate::state::secret_files::{Changed, SecretFile, Shortlist, Survey};

const WATCHED_FOLDERS: usize = 24;
const MOST_FOLDERS: usize = 50_000;
/// Of the project, nearest first, and as many again of the user's own.
const MOST_FILES: usize = 64;
/// Outside a repository the project may be a whole home folder.
const DEPTH_WITHOUT_GIT: usize = 3;

/// How many folder entries one update may list. What is left waits for the next.
#[derive(Clone, Copy)]
pub enum Effort {
    /// The agent is waiting.
    AfterCall = 20_000,
    AtPrompt = 400_000,
}

pub fn project_of(event: &Event) -> &Path {
    let workspace = event.workspace.as_deref().filter(|folder| event.cwd.starts_with(folder));
    places::checkout_top(&event.cwd).or(workspace).unwrap_or(&event.cwd)
}

/// The secret files of the session's own project, where the agent has gone into another, such as a submodule.
pub fn of_workspace(event: &Event, store: &Store) -> Vec<SecretFile> {
    let Some(workspace) = event.workspace.clone() else { return Vec::new() };
    if workspace == event.cwd {
        return Vec::new();
    }
    let there = Event::trial(workspace);
    if project_of(&there) == project_of(event) { Vec::new() } else { files(&there, store) }
}

/// The secret files as they were last found, unless something near the top has changed since.
pub fn files(event: &Event, store: &Store) -> Vec<SecretFile> {
    let is_fresh = |known: &Shortlist| is_unchanged(&known.folders) && is_unchanged(&known.policies);
    let known = store.secret_files().shortlist(project_of(event)).filter(is_fresh);
    known.map_or_else(|| update(event, store, Effort::AfterCall), |known| known.files)
}

pub fn update(event: &Event, store: &Store, effort: Effort) -> Vec<SecretFile> {
    let (project, records) = (project_of(event), store.secret_files());
    let (world, policies) =
        (World::new(&event.cwd, event.workspace.as_deref()), Policies::new(&event.cwd, guards::tables));
    let known = records.shortlist(project);
    let policy_files = places::user_policy().into_iter().chain([project.join(places::PROJECT_POLICY)]);
    let policy_files: Vec<_> = policy_files.map(|path| (path.clone(), changed(&path))).collect();
    let has_same_policy = known.as_ref().is_some_and(|known| known.policies == policy_files);
    let before = if has_same_policy { records.survey(project) } else { Survey::default() };
    let survey = surveyed(&world, &policies, before.clone(), effort as usize);

    let view = world.untouched();
    let is_wanted = |path: &&PathBuf| match secret_names::named(&policies, &view, path) {
        Named::Ordinary => false,
        Named::Secret => true,
        // A credential that is added to one of these later leaves its folder unchanged.
        Named::EnvFile => !secret_names::is_for_tests(path) || secret_names::is_secret(&policies, &view, path),
        Named::LocalSettings => secret_names::is_out_of_git(&view, path),
    };
    let users_own = world.home.as_deref().map(secret_places::existing).unwrap_or_default();
    let wanted =
        [&survey.candidates, &users_own].into_iter().flat_map(|paths| paths.iter().filter(is_wanted).take(MOST_FILES));
    let files = wanted.map(|path| secret_names::secret_file(&view, path));

    let mut nearest: Vec<_> = survey.folders.iter().filter(|(_, listed)| listed.is_some()).collect();
    nearest.sort_by_key(|(relative, _)| depth(Path::new(relative)));
    let folders =
        nearest.into_iter().take(WATCHED_FOLDERS).map(|(relative, listed)| (world.project.join(relative), *listed));
    let shortlist = Shortlist { files: files.collect(), folders: folders.collect(), policies: policy_files };
    // What cannot be saved is only looked for again.
    if survey != before {
        let _ = records.save_survey(project, &survey);
    }
    if known.as_ref() != Some(&shortlist) {
        let _ = records.save_shortlist(project, &shortlist);
    }
    shortlist.files
}

fn surveyed(world: &World, policies: &Policies, mut survey: Survey, mut entries_left: usize) -> Survey {
    let (top, view) = (&world.project, world.untouched());
    let deepest = if places::checkout_top(top).is_some() { usize::MAX } else { DEPTH_WITHOUT_GIT };
    survey.folders.entry(String::new()).or_default();
    let mut pending: Vec<_> = survey.folders.keys().cloned().collect();
    pending.sort_by_key(|relative| depth(Path::new(relative)));
    let mut pending = VecDeque::from(pending);
    while let Some(relative) = pending.pop_front() {
        let folder = top.join(&relative);
        let now = changed(&folder);
        if entries_left == 0 || (now.is_some() && survey.folders.get(&relative) == Some(&now)) {
            continue;
        }
        survey.candidates.retain(|path| path.parent() != Some(&folder));
        if now.is_none() {
            survey.folders.remove(&relative);
            continue;
        }
        for entry in folder.read_dir().into_iter().flatten().flatten().take(Effort::AtPrompt as usize) {
            entries_left = entries_left.saturating_sub(1);
            let (path, Ok(name)) = (entry.path(), entry.file_name().into_string()) else { continue };
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                survey
                    .candidates
                    .extend((secret_names::named(policies, &view, &path) != Named::Ordinary).then_some(path));
                continue;
            }
            let below = if relative.is_empty() { name.clone() } else { format!("{relative}/{name}") };
            let is_new = !survey.folders.contains_key(&below) && survey.folders.len() < MOST_FOLDERS;
            let is_private = name.starts_with('.') && world.home.as_ref() == Some(top);
            if is_new
                && name != ".git"
                && !is_private
                && depth(Path::new(&below)) <= deepest
                && !world.is_named_as_build_output(&path)
            {
                survey.folders.insert(below.clone(), None);
                pending.push_back(below);
            }
        }
        survey.folders.insert(relative, now);
    }
    survey.candidates.sort_by_cached_key(|path| (depth(path), path.clone()));
    survey
}

fn depth(path: &Path) -> usize {
    path.components().count()
}

fn changed(path: &Path) -> Changed {
    path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos().try_into().ok()
}

fn is_unchanged(seen: &[(PathBuf, Changed)]) -> bool {
    seen.iter().all(|(path, then)| changed(path) == *then)
}
