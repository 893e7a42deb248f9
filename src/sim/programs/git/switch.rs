//! The subcommands that move HEAD.

use super::Git;
use crate::model::effect::Repo;
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::{Halt, Outcome, Status};
use crate::sim::world::{Head, View};

const CHECKOUT: &str = "b= B= l guess overlay q|quiet recurse-submodules=? progress m|merge conflict= d|detach t|track=? no-track f|force
    orphan= overwrite-ignore ignore-other-worktrees 2|ours 3|theirs p|patch ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";
const SWITCH: &str = "b|c|create= B|C|force-create= guess f|force|discard-changes q|quiet recurse-submodules=? progress m|merge conflict=
    d|detach t|track=? no-track orphan= overwrite-ignore ignore-other-worktrees";

pub fn move_head(view: &mut View, repo: &Repo, head: Head) {
    let previous = view.head(repo);
    // Another branch has other files.
    view.world.allow_for_unseen_changes();
    view.change_repo(repo, |changes| (changes.head, changes.previous) = (Some(head), Some(previous)));
}

impl Git<'_, '_, '_> {
    pub(super) fn checkout(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(CHECKOUT)?, self.needs_repo()?);
        let first = parsed.operands.first().filter(|_| parsed.before_dashes != Some(0));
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
            self.discard(&words, revision.is_some(), revision.cloned()).map(|()| Status::Likely)
        }
    }

    pub(super) fn switch(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(SWITCH)?, self.needs_repo()?);
        self.switch_to(&repo, &parsed, false)
    }

    pub(super) fn rebase(&mut self) -> Outcome {
        let parsed = self.parse_some("onto= x|exec= s|strategy= X|strategy-option= C= whitespace= empty= root")?;
        if let Some((repo, branch)) = self.repo().zip(parsed.operands.get(usize::from(!parsed.has("root")))) {
            let is_branch = !branch.is_known() || self.has_ref(&branch.after("refs/heads/"));
            move_head(self.process.view, &repo, if is_branch { Head::Branch(branch.clone()) } else { Head::Detached });
        }
        parsed.values("x").into_iter().for_each(|command| _ = self.process.start_shell(command));
        self.process.view.world.allow_for_unseen_changes();
        Ok(Status::Likely)
    }

    fn is_revision(&self, repo: &Repo, word: &Value) -> bool {
        *word == "-" || self.has_ref(&word.after("refs/heads/")) || self.process.view.is_revision(repo, word)
    }

    fn switch_to(&mut self, repo: &Repo, parsed: &ParsedArgs, may_detach: bool) -> Outcome {
        let start = parsed.operands.first();
        let tracked = start
            .filter(|_| parsed.has("t"))
            .and_then(|start| Some(start.derive(start.trim_start_matches("remotes/").split_once('/')?.1)));
        let new = parsed.value("b B orphan").cloned().or(tracked);
        if parsed.has("b") && new.as_ref().is_some_and(|name| self.has_ref(&name.after("refs/heads/"))) {
            return Err(Halt::FAILS);
        }
        let head = match (&new, start) {
            (Some(_), _) => None,
            (None, _) if parsed.has("d") => Some(Head::Detached),
            (None, Some(name)) => Some(self.head_for(repo, name, may_detach)?),
            (None, None) => None,
        };
        if parsed.has("f") {
            self.discard(&[], true, start.cloned())?;
        }
        match (new, head) {
            (Some(name), _) => {
                self.start_branch(&name, start.filter(|_| !parsed.has("no-track orphan")), parsed.has("t"))?
            }
            (None, Some(head)) => move_head(self.process.view, repo, head),
            (None, None) => {}
        }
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
            || view.refs_under(repo, "refs/remotes/").iter().any(is_remote)
        {
            self.process.view.change_repo(repo, |changes| changes.refs.insert_mut(format!("refs/heads/{name}"), true));
            return Ok(Head::Branch(name.clone()));
        }
        Err(Halt::FAILS)
    }

    /// Creates a branch and moves to it.
    pub(super) fn start_branch(&mut self, name: &Value, start: Option<&Value>, tracks: bool) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        self.create_branch(&repo, name, start, tracks);
        move_head(self.process.view, &repo, Head::Branch(name.clone()));
        Ok(())
    }
}
