//! `git stash`.

use super::branches::Tracking;
use super::invocation::Git;
use crate::model::effect::{Discard, Effect, Repo, Stage, Target};
use crate::model::truth::Truth;
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::Saving;

const OPTIONS: &str = "k|keep-index S|staged p|patch q|quiet u|include-untracked a|all m|message= index pathspec-from-file= pathspec-file-nul";
const VERBS: [&str; 13] =
    ["push", "save", "pop", "apply", "drop", "clear", "branch", "list", "show", "create", "store", "export", "import"];

/// The position that `stash@{2}` or `2` names. `None` is a stash that could be any.
pub fn stash_position(name: &Value) -> Option<usize> {
    match name.trim_start_matches("refs/") {
        "stash" => Some(0),
        name => name.trim_start_matches("stash@{").trim_end_matches('}').parse().ok(),
    }
}

impl Git<'_, '_, '_> {
    pub(super) fn stash(&mut self) -> Outcome {
        let parsed = self.parse(OPTIONS)?;
        let verb = self.args.first().map(|word| &**word).filter(|word| VERBS.contains(word));
        if matches!(verb, Some("list" | "show" | "create" | "store" | "export" | "import")) {
            return Ok(Status::Likely);
        }
        let repo = self.repo_at_stake()?;
        let position = parsed.operands.get(if verb == Some("branch") { 2 } else { 1 }).map_or(Some(0), stash_position);
        match (verb, position) {
            (Some("drop"), Some(_)) => self.drop_stash(position)?,
            (Some("drop"), None) => self.process.record(Effect::Discard { repo, what: Discard::Stash(None) }),
            (Some("clear"), _) => self.drop_stash(None)?,
            (Some("pop" | "apply" | "branch"), None) => self.process.note_unseen_work(),
            (Some(verb @ ("pop" | "apply" | "branch")), Some(position)) => {
                if let (Some(name), "branch") = (parsed.operands.get(1), verb) {
                    self.start_branch(name, None, Tracking::None)?;
                }
                return Ok(self.bring_back(&repo, position, verb != "apply"));
            }
            _ => self.put_away(&repo, &parsed, verb)?,
        }
        Ok(Status::Likely)
    }

    /// Drops the stash at a position, or all.
    pub(super) fn drop_stash(&mut self, position: Option<usize>) -> Result<(), Halt> {
        let repo = self.repo_at_stake()?;
        self.count_saved_patches(&repo);
        self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Stash(position) });
        let count = if position.is_some() { 1 } else { self.process.view.stash_count(&repo) };
        (0..count).for_each(|_| self.process.view.note_saving(&repo, Saving::DropStash(position.unwrap_or(0))));
        Ok(())
    }

    /// A stash that git refuses to apply stays in the list, and its changes are then nowhere else.
    fn bring_back(&mut self, repo: &Repo, position: usize, drops: bool) -> Status {
        let view = &mut self.process.view;
        match view.can_apply_stash(repo, position) {
            Truth::No => Status::Failure,
            Truth::CannotTell(_) => {
                self.process.note_unseen_work();
                Status::Unknown
            }
            Truth::Yes => {
                view.apply_stash(repo, position);
                if drops {
                    view.note_saving(repo, Saving::DropStash(position));
                }
                Status::Likely
            }
        }
    }

    fn put_away(&mut self, repo: &Repo, parsed: &ParsedArgs, verb: Option<&str>) -> Result<(), Halt> {
        let operands = if verb == Some("save") { &[] } else { parsed.after(usize::from(verb.is_some())) };
        let words = self.given_paths(parsed, operands)?;
        let stage = Stage {
            repo: repo.clone(),
            paths: self.pathspec(repo, &words),
            untracked: parsed.has("u a"),
            ignored: parsed.has("a"),
        };
        if stage.ignored {
            // Ignored files are copied into the repository, where any commit's content can be shown.
            let roots = Some(stage.paths.literal_paths().collect::<Vec<_>>()).filter(|roots| !roots.is_empty());
            for relative in roots.unwrap_or_else(|| vec![Default::default()]) {
                self.process.record(Effect::Search {
                    target: Target::at(repo.top.clone()).join(relative),
                    filter: Default::default(),
                    needle: None,
                });
            }
        }
        let view = &self.process.view;
        // With nothing to save git makes no stash, and a later `drop` takes an older one.
        let has_changes = || {
            view.world.has_unseen_changes()
                || view.overlay.size() > 0
                || view.changed_files(repo, &stage.paths, true).map_or(true, |files| !files.is_empty())
                || (stage.untracked && view.untracked_files(&stage).map_or(true, |files| !files.is_empty()))
        };
        // With no older stash it makes no difference, and the files need not be compared.
        if !parsed.has("p S") && (view.stash_count(repo) == 0 || has_changes()) {
            self.process.view.note_saving(repo, Saving::Stash(stage));
        }
        Ok(())
    }
}
