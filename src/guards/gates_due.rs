//! Which gates a call has to pass, and on which files.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::context::GuardContext;
use crate::model::effect::{Discard, Effect, Push, RefUpdate, Repo};
use crate::model::value::Value;
use crate::policy::gate::{GATES, Gate};
use crate::policy::{Moment, Policy};
use crate::sim::world::{Head, NewCommit, Outgoing, Step};

/// One gate, and one content that has to pass it.
pub struct Due<'a> {
    policy: Rc<Policy>,
    index: usize,
    pub repo: &'a Repo,
    /// What a push sends. A commit's gate checks the work tree.
    pub pushed: Option<Outgoing>,
    pub obstacle: Option<Obstacle>,
}

/// Why no check that runs now can vouch for the call.
#[derive(Clone, PartialEq)]
pub enum Obstacle {
    EditsFirst(PathBuf),
    SwitchesFirst(Value),
    /// The git subcommand that makes or moves commits first.
    MovesFirst(String),
    /// A program that may change files before they are committed and pushed.
    RunsFirst(Value),
    /// The ref that the call sets to another commit first.
    PlacesFirst(String),
    UnknownCommit(Value),
}

impl Due<'_> {
    pub fn gate(&self) -> Option<&Gate> {
        GATES.get(&self.policy).get(self.index)
    }
}

/// A commit, or one ref of a push.
struct Gated<'a, 'c> {
    context: &'c GuardContext<'a>,
    repo: &'a Repo,
    step: &'a Step,
    /// The steps before it.
    earlier: &'a [Step],
    sent: Option<(&'a Push, &'a RefUpdate, &'a Value)>,
}

pub fn due<'a>(context: &GuardContext<'a>) -> Vec<Due<'a>> {
    /// Past so many refs in one push, such as with `--tags`, the rest are not checked one by one.
    const MOST_CONTENTS: usize = 16;
    let mut due: Vec<Due> = Vec::new();
    for step in context.steps() {
        let (repo, sent) = match &step.effect {
            Effect::Commit { repo, .. } => (repo, vec![None]),
            Effect::Push(push @ Push { repo: Some(repo), .. }) => (
                repo,
                push.updates.iter().filter_map(|update| Some(Some((push, update, update.source.as_ref()?)))).collect(),
            ),
            _ => continue,
        };
        let steps = &context.trace.steps;
        let earlier = steps.split(|other| std::ptr::eq(other, step)).next().unwrap_or_default();
        // Branches come first, so that no number of tags can hide one.
        let (branches, others): (Vec<_>, Vec<_>) =
            sent.into_iter().partition(|sent| sent.is_none_or(|(_, update, _)| update.branch().is_some()));
        for sent in branches.into_iter().chain(others.into_iter().take(MOST_CONTENTS)) {
            for new in (Gated { context, repo, step, earlier, sent }).gates() {
                let is_same = |known: &Due| {
                    known.gate().zip(new.gate()).is_some_and(|(known, new)| known.is_same_as(new))
                        && (known.repo, &known.pushed, &known.obstacle) == (new.repo, &new.pushed, &new.obstacle)
                };
                if !due.iter().any(is_same) {
                    due.push(new);
                }
            }
        }
    }
    due
}

impl<'a> Gated<'a, '_> {
    fn gates(&self) -> Vec<Due<'a>> {
        let (top, policies) = (&self.repo.top, self.context.policies);
        let moment = if self.sent.is_some() { Moment::Push } else { Moment::Commit };
        let mut candidates = vec![self.context.policy_of(Some(self.repo))];
        candidates
            .extend(self.context.world.folders_with_policy(self.repo).iter().map(|folder| policies.governing(folder)));
        candidates.push(policies.shared_here());

        let (changed, content) = (LazyCell::new(|| self.changed_paths()), LazyCell::new(|| self.content()));
        let is_concerned = |gate: &Gate| {
            let changes = |test: &dyn Fn(&Path) -> bool| {
                changed.as_ref().is_none_or(|paths| paths.iter().any(|path| test(&top.join(path))))
            };
            match &gate.paths {
                Some(paths) => changes(&|path| paths.covers(path, false)),
                None if *gate.folder == **top || policies.here().is_loaded_below(&gate.folder) => true,
                None => changes(&|path| path.starts_with(&gate.folder)),
            }
        };
        let mut due = Vec::new();
        for policy in candidates {
            for (index, gate) in GATES.get(&policy).iter().enumerate() {
                // The policy of the working folder also answers for a scratch repository, but its gates are not about that.
                if gate.before == moment && gate.folder.starts_with(top) && is_concerned(gate) {
                    let (pushed, obstacle) = (content.clone().ok().flatten(), content.clone().err());
                    due.push(Due { policy: Rc::clone(&policy), index, repo: self.repo, pushed, obstacle });
                }
            }
        }
        due
    }

    /// `None` where any path may be changed.
    fn changed_paths(&self) -> Option<BTreeSet<PathBuf>> {
        if self.moved_first().is_some() || self.edited_first().is_some() || self.unseen_first().is_some() {
            return None;
        }
        let new_commits = self.new_commits();
        let mut paths = BTreeSet::new();
        if !new_commits.is_empty() {
            paths.extend(
                self.context.world.outgoing(self.repo, "HEAD", &new_commits)?.changes.into_iter().map(|(path, _)| path),
            );
        }
        if let Some((push, update, source)) = self.sent {
            paths.extend(self.context.world.paths_pushed(
                self.repo,
                self.revision(source),
                &push.remote,
                &update.reference,
            )?);
        }
        Some(paths)
    }

    fn content(&self) -> Result<Option<Outgoing>, Obstacle> {
        let new_commits = self.new_commits();
        let obstacle = match self.sent {
            Some(_) if new_commits.is_empty() => self.moved_first(),
            _ => (self.edited_first().or_else(|| self.switched_first()))
                .or_else(|| self.moved_first())
                .or_else(|| self.unseen_first()),
        };
        match (obstacle, self.sent) {
            (Some(obstacle), _) => Err(obstacle),
            (None, None) => Ok(None),
            (None, Some((_, _, source))) => self
                .context
                .world
                .outgoing(self.repo, self.revision(source), &new_commits)
                .map(Some)
                .ok_or_else(|| Obstacle::UnknownCommit(source.clone())),
        }
    }

    /// A branch or tag that the call makes starts at `HEAD`. Any other start is [`Self::moved_first`].
    fn revision<'v>(&self, source: &'v Value) -> &'v str {
        let is_new = source.is_known()
            && source.starts_with("refs/")
            && !self.context.world.untouched().has_ref(self.repo, source);
        if is_new { "HEAD" } else { source }
    }

    /// The commits that the call has made by now and that are sent, or the one that this step makes.
    fn new_commits(&self) -> Vec<NewCommit> {
        let is_on_head = |source: &Value| match self.context.before(self.step).head(self.repo) {
            _ if self.revision(source) == "HEAD" => true,
            Head::Branch(name) => name.after("refs/heads/") == *source,
            Head::Detached => false,
        };
        if self.sent.is_some_and(|(_, _, source)| !is_on_head(source)) && self.switched_first().is_none() {
            return Vec::new();
        }
        let (mut stages, mut commits) = (Vec::new(), Vec::new());
        for step in self.earlier.iter().chain([self.step]) {
            match &step.effect {
                Effect::Stage(stage) if stage.repo == *self.repo => stages.push(stage.clone()),
                Effect::Commit { repo, paths } if repo == self.repo => {
                    commits.push(NewCommit { stages: stages.clone(), paths: paths.clone() });
                }
                _ => {}
            }
        }
        commits
    }

    /// What the call does first to the commits that are sent.
    fn moved_first(&self) -> Option<Obstacle> {
        let changes = self.context.before(self.step).repo_changes(self.repo);
        if let Some(subcommand) = changes.moved_by {
            return Some(Obstacle::MovesFirst(subcommand));
        }
        let (_, _, source) = self.sent?;
        let is_full_name = source.is_known() && source.starts_with("refs/");
        if !is_full_name && changes.head.is_some() {
            return Some(Obstacle::MovesFirst("switch".to_owned()));
        }
        changes.placed.iter().find(|name| !is_full_name || *source == name.as_str()).cloned().map(Obstacle::PlacesFirst)
    }

    /// What the call changes in the checkout first, which a check that runs now would not see.
    fn edited_first(&self) -> Option<Obstacle> {
        let (view, disk) = (self.context.before(self.step), self.context.world.untouched());
        let is_edit = |path: &PathBuf| {
            let is_changed = view.kind(path) != disk.kind(path)
                || (view.kind(path).is_some() && view.original(path).as_ref() != Some(path));
            path.starts_with(&self.repo.top)
                && !path.starts_with(&self.repo.git_dir)
                && is_changed
                && !view.is_folder(path)
                && !view.is_ignored(path)
        };
        if view.repo_changes(self.repo).has_used_stash() {
            return Some(Obstacle::MovesFirst("stash".to_owned()));
        }
        let edited = self.earlier.iter().find_map(|step| match &step.effect {
            Effect::Discard { repo, what: Discard::Edits { .. } } if repo == self.repo => Some(repo.top.clone()),
            effect => effect.changes().map(|change| change.target.path.clone()).find(is_edit),
        });
        edited.map(Obstacle::EditsFirst)
    }

    /// A bad commit can be mended while it is local, so only a push is held up for this doubt.
    fn unseen_first(&self) -> Option<Obstacle> {
        self.sent?;
        let is_staging = |step: &Step| matches!(&step.effect, Effect::Stage(stage) if stage.repo == *self.repo);
        let before_staging = self.earlier.get(..self.earlier.iter().rposition(is_staging)?)?;
        before_staging.iter().find_map(|step| match &step.effect {
            Effect::Unseen { program, .. } => Some(Obstacle::RunsFirst(program.clone())),
            _ => None,
        })
    }

    fn switched_first(&self) -> Option<Obstacle> {
        let disk = self.context.world.untouched();
        let is_other = |name: &Value| {
            disk.has_ref(self.repo, &name.after("refs/heads/")) && disk.head(self.repo) != Head::Branch(name.clone())
        };
        self.earlier.iter().chain([self.step]).find_map(|step| {
            match self.context.before(step).repo_changes(self.repo).head {
                Some(Head::Branch(name)) if is_other(&name) => Some(Obstacle::SwitchesFirst(name)),
                _ => None,
            }
        })
    }
}
