//! Chooses what to save before a call, saves it, and says why anything could not be.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::net;
use super::saved_refs::{self, SavedRefs};
use crate::guards::secret_names::is_secret;
use crate::guards::{GuardContext, data_loss};
use crate::model::effect::{Effect, Writing};
use crate::model::limits;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding};
use crate::platform::stamp;
use crate::sim::world::{Kind, Step, View};
use crate::state::backups::{Backup, Cap, Caps, ProjectStore, SavedFile, Version};
use crate::state::{Call, ExactPath};

/// What is saved first where not everything fits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    OnlyCopy,
    /// A file tool writes it. Asking git would cost every edit the time to load the index.
    Unknown,
    /// The call leaves its content in another file, but an undo should put it back.
    Displaced,
    InGit,
}

/// Why a file is not saved.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Cap(Cap),
    SecretsAreOff,
    TooManyRefs,
    Failed(String),
}

#[derive(Default)]
pub struct Plan<'a> {
    files: BTreeMap<PathBuf, Worth>,
    refs: SavedRefs<'a>,
    left_out: BTreeMap<PathBuf, (Worth, Obstacle)>,
    /// The id of the backup, once it is made.
    pub backup: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn new(context: &GuardContext<'a>) -> Self {
        let (caps, mut plan) = (context.policies.here().backup(), Self::default());
        if !caps.enabled {
            return plan;
        }
        let wanted = if context.is_backed_up { changed_by_shell(context) } else { written_by_tool(context) };
        let (view, (mut bytes_left, cap)) = (context.world.untouched(), caps.for_call());
        for (worth, path) in wanted {
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if plan.files.contains_key(&path) || plan.left_out.contains_key(&path) {
                continue;
            }
            if !caps.secrets && is_secret(context.policies, &view, &path) {
                plan.left_out.insert(path, (worth, Obstacle::SecretsAreOff));
            } else if let Some(rest) = bytes_left.checked_sub(Caps::cost(metadata.len())) {
                bytes_left = rest;
                plan.files.insert(path, worth);
            } else {
                plan.left_out.insert(path, (worth, Obstacle::Cap(cap)));
            }
        }
        plan.refs = SavedRefs::of(context);
        for lost in plan.refs.left_out() {
            plan.left_out.insert(lost.path(), (Worth::InGit, Obstacle::TooManyRefs));
        }
        plan
    }

    /// Whether everything that a finding is about is in this plan. A ref stands as its path in the git folder.
    pub fn covers(&self, finding: &Finding) -> bool {
        let is_saved = |path: &PathBuf| {
            self.files.contains_key(path) || (!self.left_out.contains_key(path) && self.refs.has(path))
        };
        finding.action == Action::Backup && !finding.at_risk.is_empty() && finding.at_risk.iter().all(is_saved)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    /// Says in each finding that a backup would have covered why there is none, and asks before a file tool
    /// replaces an only copy that is not saved.
    pub fn explain(&self, context: &GuardContext, findings: &mut Vec<Finding>) {
        if self.left_out.is_empty() {
            return;
        }
        findings.extend(self.unsaved_write(context));
        let caps = context.policies.here().backup();
        for finding in findings.iter_mut().filter(|finding| finding.action == Action::Backup) {
            let mut by_obstacle = BTreeMap::<_, Vec<_>>::new();
            for (path, (_, obstacle)) in finding.at_risk.iter().filter_map(|path| self.left_out.get_key_value(path)) {
                by_obstacle.entry(obstacle).or_default().push(path);
            }
            let causes = by_obstacle.into_iter().map(|(obstacle, paths)| {
                let cause = match obstacle {
                    Obstacle::Cap(cap) => caps.describe(*cap),
                    Obstacle::SecretsAreOff => m::secrets_are_off(),
                    Obstacle::TooManyRefs => m::too_many_refs(saved_refs::MOST),
                    Obstacle::Failed(error) => Message::quoting(error),
                };
                m::not_saved(context.world.listed(paths), cause)
            });
            finding.reason = Message::sentences([finding.reason.clone()].into_iter().chain(causes));
        }
    }

    fn unsaved_write(&self, context: &GuardContext) -> Option<Finding> {
        let is_unsaved = |path: &PathBuf| {
            self.left_out
                .get(path)
                .is_some_and(|(worth, obstacle)| *worth == Worth::Unknown && *obstacle != Obstacle::SecretsAreOff)
                && context.action(data_loss::GUARD, path) >= Action::Backup
        };
        let replacing = context.steps().filter(|step| matches!(step.effect, Effect::Write { how: Writing::Whole, .. }));
        let doomed = replacing.filter_map(|step| context.losses(step)).flat_map(|losses| &losses.files);
        let lost: Vec<_> = doomed
            .filter(|file| file.only_copy.is_some() && is_unsaved(&file.path))
            .map(|file| file.path.clone())
            .collect();
        let reason = (!lost.is_empty()).then(|| m::replaces_unsaved(context.world.listed(&lost)))?;
        Some(Finding::new(data_loss::GUARD, Action::Backup, reason).instead(m::move_aside()).risking(lost))
    }

    /// Makes the backup, and keeps in the plan only what is safe.
    pub fn carry_out(&mut self, context: &GuardContext, call: &Call) {
        if self.files.is_empty() && self.refs.is_empty() && self.unsaved().next().is_none() {
            return;
        }
        if let Err(error) = self.save(context, call) {
            let failed = std::mem::take(&mut self.files).into_iter();
            self.left_out.extend(failed.map(|(path, worth)| (path, (worth, Obstacle::Failed(error.to_string())))));
            self.refs = SavedRefs::default();
        }
    }

    /// The only copies that the backup lacks.
    fn unsaved(&self) -> impl Iterator<Item = &PathBuf> {
        self.left_out.iter().filter(|(_, (worth, _))| *worth <= Worth::Unknown).map(|(path, _)| path)
    }

    fn save(&mut self, context: &GuardContext, call: &Call) -> io::Result<()> {
        let (project, caps) = (net::project_of(context.world, context.store), context.policies.here().backup());
        let store = context.store.backups().of(&project);
        let clean: BTreeSet<_> = known_to_be_clean(&store, &project, &self.files).into_iter().collect();
        let (mut writer, mut backup, view) =
            (store.writer()?, Backup::of_call(&project, call), context.world.untouched());
        if !context.is_backed_up {
            // A file tool's input is a whole path and a digest.
            backup.call = format!("{} {}", call.tool, context.world.listed(self.files.keys()));
        }
        let mut in_order: Vec<_> = self.files.iter().map(|(path, worth)| (*worth, path.clone())).collect();
        // The disk may fill up on the way.
        in_order.sort();
        for (worth, path) in in_order {
            let secret = is_secret(context.policies, &view, &path);
            match writer.save(&path, secret) {
                Ok(was) => backup.files.push(SavedFile {
                    in_git: worth == Worth::InGit || clean.contains(&path),
                    ignored: worth == Worth::OnlyCopy && context.world.is_ignored(&path),
                    secret,
                    left: is_gone_afterwards(context, &path).then_some(Version::Absent),
                    ..SavedFile::new(path, was)
                }),
                Err(error) => {
                    self.files.remove(&path);
                    self.left_out.insert(path, (worth, Obstacle::Failed(error.to_string())));
                }
            }
        }
        backup.files.sort_by(|one, other| one.path.cmp(&other.path));
        for (lost, saved, packed) in self.refs.save(context.world, &mut writer, caps.for_call().0) {
            let obstacle = packed.err().map(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => Obstacle::Cap(caps.for_call().1),
                _ => Obstacle::Failed(error.to_string()),
            });
            self.left_out.extend(obstacle.map(|obstacle| (lost.path(), (Worth::InGit, obstacle))));
            backup.refs.push(saved);
        }
        backup.unsaved = self.unsaved().take(limits::PARTIAL_BACKUP_FILES).cloned().map(ExactPath).collect();
        backup.name_after(call);
        if !backup.files.is_empty() || !backup.refs.is_empty() {
            // An earlier firing has made this very backup.
            if store.backup(&backup.id).is_none() || !call.is_part_of_another() {
                writer.write(&backup)?;
            }
            self.backup = Some(backup.id);
        }
        // The files are safe whether or not old ones can be cleared away.
        let _ = writer.account(caps);
        Ok(())
    }
}

fn changed_by_shell(context: &GuardContext) -> Vec<(Worth, PathBuf)> {
    let (mut wanted, mut moved, mut shredded) = (Vec::new(), Vec::new(), BTreeSet::new());
    for step in context.steps() {
        match &step.effect {
            Effect::Delete { target, shred: true, .. } => _ = shredded.insert(&target.path),
            Effect::Write { how: Writing::Append | Writing::Touch | Writing::Mode | Writing::Folder, .. } => {}
            effect if effect.changes().any(|change| change.target.is_guess() && change.removes) => {}
            effect => {
                let doomed = context.losses(step).into_iter().flat_map(|losses| &losses.files);
                wanted.extend(doomed.map(|file| {
                    (if file.only_copy.is_some() { Worth::OnlyCopy } else { Worth::InGit }, file.path.clone())
                }));
                for change in effect.changes().filter(|change| displaces(context, step, &change.target.path)) {
                    let is_moved = change.removes && matches!(effect, Effect::Copy(_));
                    if is_moved { &mut moved } else { &mut wanted }
                        .push((Worth::Displaced, change.target.path.clone()));
                }
            }
        }
    }
    // A plain move loses nothing, and should not hide the last real loss from `monban undo`.
    if !wanted.is_empty() {
        wanted.append(&mut moved);
    }
    wanted.retain(|(_, path)| !shredded.contains(path));
    wanted.sort();
    // Such a call is asked about, and the user should not wait long for a backup that cannot be whole.
    if context.steps().any(|step| {
        matches!(step.effect, Effect::Unread(_)) || context.losses(step).is_some_and(|losses| losses.limit.is_some())
    }) {
        wanted.truncate(limits::PARTIAL_BACKUP_FILES);
    }
    wanted
}

fn written_by_tool(context: &GuardContext) -> Vec<(Worth, PathBuf)> {
    let written = context.steps().filter_map(|step| match &step.effect {
        Effect::Write { target, how: Writing::Whole | Writing::Edit, .. } => Some(&target.path),
        _ => None,
    });
    let is_work = |path: &&PathBuf| context.world.kind(path) == Some(Kind::File) && !context.world.is_disposable(path);
    written.filter(is_work).map(|path| (Worth::Unknown, path.clone())).collect()
}

/// Of the files whose worth is unknown, those that the checkpoint's listing passed over and that are as they were then.
fn known_to_be_clean(store: &ProjectStore, project: &Path, files: &BTreeMap<PathBuf, Worth>) -> Vec<PathBuf> {
    let mut unknown = files.iter().filter(|(_, worth)| **worth == Worth::Unknown).map(|(path, _)| path).peekable();
    let Some(watch) = unknown.peek().and_then(|_| store.watch()).filter(|watch| watch.is_complete) else {
        return Vec::new();
    };
    let listed = watch.listed.try_into().unwrap_or(SystemTime::UNIX_EPOCH);
    let is_clean = |path: &&PathBuf| {
        path.starts_with(project)
            && watch.only_copies.paths().all(|only_copy| only_copy != *path)
            && path.symlink_metadata().is_ok_and(|metadata| !stamp::has_changed_since(&metadata, listed))
    };
    unknown.filter(is_clean).cloned().collect()
}

/// Whether a step takes a file from its place while its content lives on elsewhere.
fn displaces(context: &GuardContext, step: &Step, path: &PathBuf) -> bool {
    context.before(step).originals(path).contains(path)
        && !step.after.is_in_place(path)
        && step.after.keeps(path)
        && !context.world.is_disposable(path)
}

fn is_gone_afterwards(context: &GuardContext, path: &Path) -> bool {
    let is_gone = |end| View::new(context.world, Clone::clone(end)).kind(path).is_none();
    !context.world.has_unseen_changes() && !context.trace.ends.is_empty() && context.trace.ends.iter().all(is_gone)
}

mod m {
    crate::messages! {
        not_saved(files, cause) { en: "Not saved: {files} ({cause}).", ja: "{files} は保存できません（{cause}）。" }
        secrets_are_off() { en: "`[backup] secrets` is off", ja: "`[backup] secrets` が無効です" }
        too_many_refs(count) {
            en: "one call saves at most {count} branches and stashes",
            ja: "1 回の呼び出しで保存できるブランチと stash は {count} 件までです",
        }
        replaces_unsaved(files) {
            en: "This would replace the only copy of {files}.",
            ja: "ほかに控えのない {files} を上書きしようとしています。",
        }
        move_aside() { en: "Move it aside with `mv` first.", ja: "先に `mv` で別の場所に退避してください。" }
    }
}
