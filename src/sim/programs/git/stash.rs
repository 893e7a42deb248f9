//! `git stash`.

use super::Git;
use crate::model::effect::{Discard, Effect, Repo, Stage, Target};
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::{Halt, Outcome, Status, lists};
use crate::sim::world::Saving;

const OPTIONS: &str = "k|keep-index S|staged p|patch q|quiet u|include-untracked a|all m|message= index pathspec-from-file= pathspec-file-nul";
const VERBS: &str = "push save pop apply drop clear branch list show create store";

impl Git<'_, '_, '_> {
    pub(super) fn stash(&mut self) -> Outcome {
        let parsed = self.parse(OPTIONS)?;
        let verb = self.args.first().filter(|word| lists(VERBS, word)).map(|word| &**word);
        if matches!(verb, Some("list" | "show" | "create" | "store")) {
            return Ok(Status::Likely);
        }
        let repo = self.repo_at_stake()?;
        // `None` is a stash that could be any.
        let position = parsed.operands.get(if verb == Some("branch") { 2 } else { 1 }).map_or(Some(0), |name| {
            name.trim_start_matches("refs/").trim_start_matches("stash@{").trim_end_matches('}').parse().ok()
        });
        match verb {
            Some("drop") => {
                self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Stash(position) });
                position
                    .into_iter()
                    .for_each(|position| self.process.view.note_saving(&repo, Saving::DropStash(position)));
            }
            Some("clear") => {
                self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Stash(None) });
                (0..self.process.view.stash_count(&repo))
                    .for_each(|_| self.process.view.note_saving(&repo, Saving::DropStash(0)));
            }
            Some("pop" | "apply" | "branch") => {
                self.process.view.world.allow_for_unseen_changes();
                let position = position.unwrap_or(0);
                self.process.view.note_saving(&repo, Saving::ApplyStash(position));
                if verb != Some("apply") {
                    self.process.view.note_saving(&repo, Saving::DropStash(position));
                }
                if let Some(name) = parsed.operands.get(1).filter(|_| verb == Some("branch")) {
                    self.start_branch(name, None, false)?;
                }
            }
            _ => self.put_away(&repo, &parsed, verb)?,
        }
        Ok(Status::Likely)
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
            !view.changed_files(repo, &stage.paths, true).is_empty()
                || view.world.has_unseen_changes()
                || view.overlay.size() > 0
                || (stage.untracked && view.untracked_files(&stage).map_or(true, |files| !files.is_empty()))
        };
        if !parsed.has("p S") && (view.stash_count(repo) > 0 || !view.is_large(repo)).then(has_changes).unwrap_or(true)
        {
            self.process.view.note_saving(repo, Saving::Stash(stage));
        }
        Ok(())
    }
}
