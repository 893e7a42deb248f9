//! Chooses the files to save before a call.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::guards::GuardContext;
use crate::guards::secret_names::is_secret;
use crate::model::effect::{Effect, Writing};
use crate::model::limits;
use crate::model::verdict::{Action, Finding};
use crate::sim::world::Step;
use crate::state::Call;
use crate::state::backups::Caps;

/// What is saved first where not everything fits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    OnlyCopy,
    /// The call leaves its content in another file, but an undo should put it back.
    Displaced,
    InGit,
}

#[derive(Default)]
pub struct Plan {
    files: BTreeMap<PathBuf, Worth>,
}

impl Plan {
    pub fn new(context: &GuardContext) -> Self {
        let caps = context.policies.here().backup();
        if !caps.enabled || !context.is_backed_up {
            return Self::default();
        }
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
        wanted.sort();
        // Such a call is asked about, and the user should not wait long for a backup that cannot be whole.
        if context.steps().any(|step| {
            matches!(step.effect, Effect::Unread(_))
                || context.losses(step).is_some_and(|losses| losses.limit.is_some())
        }) {
            wanted.truncate(limits::PARTIAL_BACKUP_FILES);
        }
        let (view, mut left, mut plan) =
            (context.world.untouched(), caps.call_bytes.min(caps.total_bytes), Self::default());
        for (worth, path) in wanted {
            let rest = path.symlink_metadata().ok().and_then(|metadata| left.checked_sub(Caps::cost(metadata.len())));
            if let Some(rest) = rest.filter(|_| {
                !plan.files.contains_key(&path)
                    && !shredded.contains(&path)
                    && !is_secret(context.policies, &view, &path)
            }) {
                left = rest;
                plan.files.insert(path, worth);
            }
        }
        plan
    }

    /// Whether everything that a finding is about is in this plan.
    pub fn covers(&self, finding: &Finding) -> bool {
        finding.action == Action::Backup
            && !finding.at_risk.is_empty()
            && finding.at_risk.iter().all(|path| self.files.contains_key(path))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    /// Saves the files, and keeps in the plan only those that are safe.
    pub fn carry_out(&mut self, context: &GuardContext, call: &Call) {
        if !self.files.is_empty() {
            let wanted: Vec<_> =
                self.files.iter().map(|(path, worth)| (path.clone(), *worth == Worth::InGit)).collect();
            let saved =
                context.store.backups().save(call, &context.world.project, &wanted, context.policies.here().backup());
            let saved = BTreeSet::from_iter(saved.unwrap_or_default());
            self.files.retain(|path, _| saved.contains(path));
        }
    }
}

/// Whether a step takes a file from its place while its content lives on elsewhere.
fn displaces(context: &GuardContext, step: &Step, path: &PathBuf) -> bool {
    context.before(step).originals(path).contains(path)
        && !step.after.is_in_place(path)
        && step.after.keeps(path)
        && !context.world.is_disposable(path)
}
