//! The subcommands that move HEAD.

use super::branches::Tracking;
use super::invocation::Git;
use crate::model::effect::Repo;
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::{Head, View};

const CHECKOUT: &str = "b= B= l guess overlay q|quiet recurse-submodules=? progress m|merge conflict= d|detach t|track=? no-track f|force
    orphan= overwrite-ignore ignore-other-worktrees 2|ours 3|theirs p|patch ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";
const SWITCH: &str = "b|c|create= B|C|force-create= guess f|force|discard-changes q|quiet recurse-submodules=? progress m|merge conflict=
    d|detach t|track=? no-track orphan= overwrite-ignore ignore-other-worktrees";

pub fn move_head(view: &mut View, repo: &Repo, head: Head) {
    let previous = view.head(repo);
    // Another branch has other files.
    view.world.allow_for_unseen_changes();
    // HEAD's reflog will hold the branch's commits.
    if let Head::Branch(name) = &head {
        view.note_kept(repo, "HEAD", Some(&name.after("refs/heads/")));
    }
    view.change_repo(repo, |changes| (changes.head, changes.previous) = (Some(head), Some(previous)));
}

impl Git<'_, '_, '_> {
    pub(super) fn checkout(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(CHECKOUT)?, self.needs_repo()?);
        let first = if parsed.before_dashes == Some(0) { None } else { parsed.operands.first() };
        let is_revision = |word: &&Value| {
            let is_file = || {
                word.contains('*')
                    || word.is_listed()
                    || self.process.view.kind(&self.process.entry(word).path).is_some()
            };
            parsed.before_dashes.is_some() || parsed.has("b B orphan") || self.is_revision(&repo, word) || !is_file()
        };
        let revision = first.filter(is_revision);
        let words = self.given_paths(&parsed, parsed.after(usize::from(revision.is_some())))?;
        if self.is_unanswered(&parsed) {
            Ok(Status::Likely)
        } else if words.is_empty() && !parsed.has("p") {
            self.switch_to(&repo, &parsed, true)
        } else {
            self.discard_recursively(&parsed, &words, revision.is_some(), revision.cloned()).map(|()| Status::Likely)
        }
    }

    pub(super) fn switch(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(SWITCH)?, self.needs_repo()?);
        self.switch_to(&repo, &parsed, false)
    }

    fn is_revision(&self, repo: &Repo, word: &Value) -> bool {
        *word == "-" || self.has_ref(&word.after("refs/heads/")) || self.process.view.is_revision(repo, word)
    }

    fn switch_to(&mut self, repo: &Repo, parsed: &ParsedArgs, may_detach: bool) -> Outcome {
        let start = parsed.operands.first();
        let without_remote =
            |start: &Value| Some(start.derive(start.trim_start_matches("remotes/").split_once('/')?.1));
        let tracked = if parsed.has("t") { start.and_then(without_remote) } else { None };
        let new = parsed.value("b B orphan").cloned().or(tracked);
        if parsed.has("b") && new.as_ref().is_some_and(|name| self.has_ref(&name.after("refs/heads/"))) {
            return Err(self.fails());
        }
        let head = match (&new, start) {
            (Some(_), _) => None,
            (None, _) if parsed.has("d") => Some(Head::Detached),
            (None, Some(name)) => Some(self.head_for(repo, name, may_detach)?),
            (None, None) => None,
        };
        if parsed.has("f") {
            self.discard_recursively(parsed, &[], true, start.cloned())?;
        }
        match (new, head) {
            (Some(name), _) => self.start_branch(&name, start, Tracking::of(parsed))?,
            (None, Some(head)) => move_head(self.process.view, repo, head),
            (None, None) => {}
        }
        self.run_hooks(&["post-checkout"]);
        Ok(Status::Likely)
    }

    fn head_for(&mut self, repo: &Repo, name: &Value, may_detach: bool) -> Result<Head, Halt> {
        let view = &self.process.view;
        if matches!(&**name, "-" | "@{-1}") {
            return Ok(view.previous_head(repo));
        } else if matches!(&**name, "HEAD" | "@") {
            return Ok(view.head(repo));
        } else if !name.is_known() || self.has_ref(&name.after("refs/heads/")) {
            return Ok(Head::Branch(name.clone()));
        } else if view.is_revision(repo, name) || self.has_ref(&name.after("refs/tags/")) {
            return if may_detach { Ok(Head::Detached) } else { Err(Halt::FAILS) };
        }
        // Git makes a local branch for a remote one, which a fetch may just have brought.
        let is_remote = |remote_ref: &String| remote_ref.split_once('/').is_some_and(|(_, branch)| branch == &**name);
        if view.world.has_unseen_changes()
            || view.is_unreadable(repo)
            || view.refs_under(repo, "refs/remotes/").map_or(true, |names| names.iter().any(is_remote))
        {
            self.process.view.change_repo(repo, |changes| changes.refs.insert_mut(format!("refs/heads/{name}"), true));
            return Ok(Head::Branch(name.clone()));
        }
        Err(Halt::FAILS)
    }

    /// Creates a branch and moves to it.
    pub(super) fn start_branch(&mut self, name: &Value, start: Option<&Value>, tracking: Tracking) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        self.create_branch(&repo, name, start, tracking);
        move_head(self.process.view, &repo, Head::Branch(name.clone()));
        Ok(())
    }
}
