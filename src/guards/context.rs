//! All that a guard may look at, and the questions that several guards ask of it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::routine;
use super::system_paths::{SYSTEM, is_vital};
use crate::model::agent::Agent;
use crate::model::credentials::Secret;
use crate::model::effect::{Effect, Naming, Repo, Target, Writing};
use crate::model::event::Abilities;
use crate::model::verdict::{Action, Guard};
use crate::policy::{Globs, Policies, Policy};
use crate::sim::world::{Kind, Losses, Overlay, Step, Trace, View, World};
use crate::state::Store;
use crate::state::secret_files::SecretFile;

pub struct GuardContext<'a> {
    pub world: &'a World,
    pub trace: &'a Trace,
    /// The folder that the call starts in.
    pub cwd: &'a Path,
    pub policies: &'a Policies,
    pub store: &'a Store,
    pub agent: &'a Agent,
    pub abilities: Abilities,
    pub transcript: Option<&'a Path>,
    /// The call is one before which monban saves files: a shell command or a patch.
    pub is_backed_up: bool,
    pub memo: Memo<'a>,
}

/// What is worked out once for all guards.
#[derive(Default)]
pub struct Memo<'a> {
    session_start: OnceCell<Option<SystemTime>>,
    written: OnceCell<Vec<Written<'a>>>,
    removes_system: OnceCell<bool>,
    may_remove_system: OnceCell<bool>,
    focus: Option<Focus>,
}

/// A part of a call, which a guard is shown in place of the whole.
pub struct Focus {
    steps: Rc<[usize]>,
    /// The guard is off for these paths.
    allowed: Vec<Rc<Globs>>,
    asked_about: RefCell<BTreeSet<PathBuf>>,
}

impl Focus {
    pub fn new(mut steps: Vec<usize>, allowed: Vec<Rc<Globs>>) -> Self {
        steps.sort_unstable();
        Self { steps: steps.into(), allowed, asked_about: RefCell::default() }
    }
}

/// A path that the call changes in any way.
pub struct Written<'a> {
    pub step: &'a Step,
    pub target: Target,
    pub kind: Kind,
    /// For a folder that goes or comes whole, the world in which its files are there.
    pub contents: Option<&'a Overlay>,
}

impl Written<'_> {
    /// What may not happen at all is left to the user, not refused.
    pub fn cap(&self, action: Action) -> Action {
        if self.target.is_guess() { action.min(Action::Ask) } else { action }
    }

    pub fn changes_content(&self) -> bool {
        !matches!(self.step.effect, Effect::Write { how: Writing::Folder | Writing::Mode, .. })
    }
}

impl<'a> GuardContext<'a> {
    pub fn steps(&self) -> impl Iterator<Item = &'a Step> + use<'a> {
        let (all, chosen) = (&self.trace.steps, self.memo.focus.as_ref().map(|focus| Rc::clone(&focus.steps)));
        let count = chosen.as_ref().map_or(all.len(), |chosen| chosen.len());
        let (world, steps) = (
            self.world,
            (0..count).filter_map(move |position| {
                all.get(chosen.as_ref().map_or(Some(&position), |chosen| chosen.get(position)).copied()?)
            }),
        );
        let trace = self.trace;
        steps.filter(move |step| !routine::is_left_to_the_net(world, trace, step))
    }

    pub fn focused(&self, focus: Focus) -> Self {
        let memo = Memo { session_start: self.memo.session_start.clone(), focus: Some(focus), ..Memo::default() };
        Self { memo, ..*self }
    }

    /// The paths for which a guard has asked for its action in this focus.
    pub fn paths_asked_about(&self) -> BTreeSet<PathBuf> {
        self.memo.focus.as_ref().map(|focus| focus.asked_about.take()).unwrap_or_default()
    }

    fn is_allowed(&self, path: &Path) -> bool {
        let mut lists = self.memo.focus.iter().flat_map(|focus| &focus.allowed);
        lists.any(|globs| globs.covers(path, self.world.kind(path) == Some(Kind::Folder)))
    }

    /// The files as a step finds them.
    pub fn before(&self, step: &Step) -> View<'a> {
        View::new(self.world, step.before.clone())
    }

    /// The secret values of the environment, and of the files that were secret when they were last looked for.
    pub fn known_secrets(&self) -> Vec<Secret> {
        let found = self.store.secret_files().shortlist(&self.world.project).map(|shortlist| shortlist.files);
        let usual = || vec![SecretFile { path: self.world.project.join(".env"), templates: Vec::new() }];
        super::secret_values::known(&found.unwrap_or_else(usual))
    }

    /// What a guard does about one path. Asking here, and not the policy, is what lets `[[allow]]` name paths.
    pub fn action(&self, guard: Guard, path: &Path) -> Action {
        if let Some(focus) = &self.memo.focus {
            focus.asked_about.borrow_mut().insert(path.to_owned());
        }
        if self.is_allowed(path) { Action::Off } else { self.policies.governing(path).action(guard) }
    }

    pub fn policy_of(&self, repo: Option<&Repo>) -> Rc<Policy> {
        self.policies.governing(repo.map_or(&self.world.project, |repo| &repo.top))
    }

    /// The policy here, and that of the project that holds `path` if it is another.
    pub fn policies_over(&self, path: &Path) -> Vec<Rc<Policy>> {
        let mut policies = vec![self.policies.shared_here(), self.policies.governing(path)];
        policies.dedup_by(|a, b| Rc::ptr_eq(a, b));
        policies
    }

    /// `None` where `system` stops the call anyway, so that a whole disk is not listed for nothing.
    pub fn losses(&self, step: &'a Step) -> Option<&'a Losses> {
        let is_wholesale = |step: &Step, least| match &step.effect {
            Effect::Delete { target, naming: Naming::Recursive, .. } => {
                let action =
                    self.policies.here().action(SYSTEM).min(if target.is_guess() { Action::Ask } else { Action::Deny });
                action >= least && is_vital(self.world, &target.path)
            }
            _ => false,
        };
        let may_destroy = step.effect.changes().next().is_some() || matches!(step.effect, Effect::Discard { .. });
        // The user may allow a delete further down, and then the rest of the call still counts.
        let is_top = |step: &Step| step.effect.changes().any(|change| change.target.path.iter().count() <= 2);
        let is_denied = || {
            *self
                .memo
                .removes_system
                .get_or_init(|| self.steps().any(|step| is_wholesale(step, Action::Deny) && is_top(step)))
        };
        // An unknown value that could be `/` could be anything, and the user is asked about that already.
        let is_idle_guess = step.effect.changes().any(|change| change.target.is_guess())
            && *self.memo.may_remove_system.get_or_init(|| self.steps().any(|step| is_wholesale(step, Action::Ask)));
        (may_destroy && !is_wholesale(step, Action::Ask) && !is_idle_guess && !is_denied())
            .then(|| step.losses(self.world))
    }

    pub fn is_born_in_session(&self, path: &Path) -> bool {
        let born = |path: &Path| path.symlink_metadata().ok()?.created().ok();
        let start = self
            .memo
            .session_start
            .get_or_init(|| self.store.sessions().started(self.agent).or_else(|| born(self.transcript?)));
        start.is_some_and(|start| born(path).is_some_and(|born| born > start))
    }

    /// The originals at a path that a step puts something else in place of, and that nobody keeps a copy of.
    pub fn replaced_without_copy(&self, step: &Step, target: &Target) -> Vec<PathBuf> {
        let is_kept = |original: &Path| {
            if target.is_guess() { step.before.has_copy_of(original) } else { self.trace.keeps(step, original) }
        };
        let is_scratch = |original: &Path| {
            self.world.is_build_output(original)
                || (self.world.is_temporary(original) && self.is_born_in_session(original))
        };
        self.before(step)
            .originals(&target.path)
            .into_iter()
            .filter(|original| !is_kept(original) && !is_scratch(original))
            .collect()
    }

    pub fn written(&self) -> &[Written<'a>] {
        self.memo.written.get_or_init(|| {
            let mut written = Vec::new();
            for step in self.steps() {
                for change in step.effect.changes() {
                    let overlay = if change.removes { &step.before } else { &step.after };
                    let (kind, is_made) = (
                        View::new(self.world, overlay.clone()).kind(&change.target.path),
                        matches!(step.effect, Effect::Write { .. }),
                    );
                    if kind != Some(Kind::Special) && (kind.is_some() || !change.removes) {
                        let contents = (kind == Some(Kind::Folder) && !is_made).then_some(overlay);
                        written.push(Written {
                            step,
                            target: change.target.clone(),
                            kind: kind.unwrap_or(Kind::File),
                            contents,
                        });
                    }
                }
                // These do not name their files.
                let doubt = match &step.effect {
                    Effect::Discard { .. } => None,
                    Effect::Write { target, how: Writing::InPlace { .. }, .. } if !target.is_certain() => {
                        target.doubt.clone().map(|doubt| doubt.as_guess())
                    }
                    _ => continue,
                };
                let files = self.losses(step).into_iter().flat_map(|losses| &losses.files);
                let target = |path: &PathBuf| Target { doubt: doubt.clone(), ..Target::at(path.clone()) };
                written.extend(files.map(|file| Written {
                    step,
                    target: target(&file.path),
                    kind: Kind::File,
                    contents: None,
                }));
            }
            written.retain(|written| !self.is_allowed(&written.target.path));
            written
        })
    }

    /// The path that a list covers among those that are written: the one itself, or one inside it.
    pub fn covered(&self, written: &Written, globs: &Globs) -> Option<PathBuf> {
        self.covered_where(written, globs, |_| true)
    }

    /// As [`Self::covered`], among the paths that count.
    pub fn covered_where(&self, written: &Written, globs: &Globs, counts: impl Fn(&Path) -> bool) -> Option<PathBuf> {
        let Target { path, named, .. } = &written.target;
        if let Some(covered) =
            [path, named].into_iter().find(|path| globs.covers(path, written.kind == Kind::Folder) && counts(path))
        {
            return Some(covered.clone());
        }
        let contents = written.contents?;
        if self.world.is_disposable(path) {
            return None;
        }
        let view = View::new(self.world, contents.clone());
        let starts = globs.reaches().into_iter().filter_map(|reach| {
            if reach.starts_with(path) { Some(reach) } else { path.starts_with(reach).then(|| path.clone()) }
        });
        let is_covered =
            |file: &Target| globs.covers(&file.path, false) && counts(&file.path) && !self.is_allowed(&file.path);
        starts
            .filter_map(|start| {
                view.reach(&Target::at(start), &Default::default(), &is_covered).files.into_iter().next()
            })
            .map(|file| file.path)
            .next()
    }
}

/// Gathers values by key, in the order in which the keys first come.
pub fn grouped<K: PartialEq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        // Looking back only so far keeps this linear. A key that is further away starts another group.
        match groups.iter_mut().rev().take(64).find(|(known, _)| *known == key) {
            Some((_, values)) => values.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}
