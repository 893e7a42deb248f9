//! The subcommands that bring in another commit's changes, and that give up doing so.

use super::invocation::Git;
use super::switch::move_head;
use crate::model::effect::{Discard, Effect, Pathspec};
use crate::sim::programs::process::{Outcome, Status};
use crate::sim::world::{Head, Operation};

const MERGE: &str =
    "abort skip continue quit m|message= F|file= s|strategy= X|strategy-option= cleanup= into-name= mainline=";
const REBASE: &str = "onto= x|exec= s|strategy= X|strategy-option= C= whitespace= empty= root abort skip continue quit";

impl Git<'_, '_, '_> {
    /// `merge`, `cherry-pick`, `revert`, `am` and `pull`. None of them overwrites an edit when it starts.
    pub(super) fn merge(&mut self, subcommand: &str) -> Outcome {
        let parsed = self.parse_some(MERGE)?;
        self.note_new_commits(subcommand);
        if parsed.has("abort skip") {
            let operation = match subcommand {
                "cherry-pick" | "revert" => Operation::Pick,
                "am" => Operation::Rebase,
                _ => Operation::Merge,
            };
            return self.give_up(operation, Discard::Merge);
        }
        if let (Some(repo), "merge" | "cherry-pick") = (self.repo(), subcommand) {
            parsed.operands.iter().for_each(|revision| self.process.view.note_kept(&repo, "HEAD", Some(revision)));
        }
        self.run_hooks(&["post-merge", "pre-merge-commit", "post-commit", "post-applypatch"]);
        Ok(Status::Likely)
    }

    pub(super) fn rebase(&mut self) -> Outcome {
        let parsed = self.parse_some(REBASE)?;
        self.note_new_commits("rebase");
        if parsed.has("abort skip") {
            let status = self
                .give_up(Operation::Rebase, Discard::Edits { paths: Pathspec::default(), staged: true, source: None });
            self.return_from_rebase();
            return status;
        } else if parsed.has("continue") {
            self.return_from_rebase();
        } else if let Some((repo, branch)) = self.repo().zip(parsed.operands.get(usize::from(!parsed.has("root")))) {
            let is_branch = !branch.is_known() || self.has_ref(&branch.after("refs/heads/"));
            move_head(self.process.view, &repo, if is_branch { Head::Branch(branch.clone()) } else { Head::Detached });
        }
        parsed.values("x").into_iter().for_each(|command| _ = self.process.start_shell(command));
        self.run_hooks(&["pre-rebase", "post-checkout", "post-rewrite"]);
        Ok(Status::Likely)
    }

    fn note_new_commits(&mut self, subcommand: &str) {
        self.process.view.world.allow_for_unseen_changes();
        if let Some(repo) = self.repo() {
            self.process.view.note_moved(&repo, subcommand);
        }
    }

    /// HEAD is detached during a rebase, and is back on its branch afterwards.
    fn return_from_rebase(&mut self) {
        let Some(repo) = self.repo() else { return };
        let read = |folder: &str| self.process.view.read(&repo.git_dir.join(folder).join("head-name"));
        if let Some(name) = read("rebase-merge").or_else(|| read("rebase-apply"))
            && let Some(branch) = name.trim().strip_prefix("refs/heads/")
        {
            move_head(self.process.view, &repo, Head::Branch(name.derive(branch)));
        }
    }

    /// An operation that began in this very call has met nobody's work, since git would have refused to begin it.
    fn give_up(&mut self, operation: Operation, what: Discard) -> Outcome {
        let repo = self.repo_at_stake()?;
        if !self.process.view.is_in(&repo, operation) {
            return Ok(Status::Unknown);
        }
        self.count_saved_patches(&repo);
        self.process.record(Effect::Discard { repo, what });
        Ok(Status::Likely)
    }
}
