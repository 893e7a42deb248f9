//! The subcommands that purge what git keeps of earlier states.

use super::invocation::Git;
use super::stash::stash_position;
use crate::model::effect::{Discard, Effect};
use crate::model::value::Value;
use crate::sim::programs::process::{Halt, Outcome, Status};

fn is_at_once(time: &Value) -> bool {
    matches!(&**time, "now" | "all" | "0")
        || ["0.", "0 ", "1.second", "1 second"].iter().any(|start| time.starts_with(start))
}

fn names_stash(name: &Value) -> bool {
    name.trim_start_matches("refs/").split('@').next() == Some("stash")
}

impl Git<'_, '_, '_> {
    pub(super) fn reflog(&mut self) -> Outcome {
        let parsed = self.parse_some("expire= expire-unreachable= n|dry-run all")?;
        let Some((verb, names)) = parsed.operands.split_first() else { return Ok(Status::Likely) };
        let (empties_all, empties_unreachable) = match &**verb {
            _ if parsed.has("n") => (false, false),
            "drop" => (true, true),
            "expire" => (
                parsed.values("expire").iter().any(is_at_once),
                parsed.values("expire expire-unreachable").iter().any(is_at_once),
            ),
            "delete" => {
                let stashes = names.iter().filter(|name| names_stash(name));
                return stashes
                    .into_iter()
                    .try_for_each(|name| self.drop_stash(stash_position(name)))
                    .map(|()| Status::Likely);
            }
            _ => (false, false),
        };
        if empties_unreachable && (parsed.has("all") || names.iter().any(|name| *name == "HEAD" || !name.is_known())) {
            self.expire_reflogs()?;
        }
        if (empties_all && parsed.has("all")) || (empties_unreachable && names.iter().any(names_stash)) {
            self.drop_stash(None)?;
        }
        Ok(Status::Likely)
    }

    pub(super) fn gc(&mut self) -> Outcome {
        let expires = |key| self.setting(key).is_some_and(|time| is_at_once(&time));
        if expires("gc.reflogExpire") || expires("gc.reflogExpireUnreachable") {
            self.expire_reflogs()?;
        }
        Ok(Status::Likely)
    }

    fn expire_reflogs(&mut self) -> Result<(), Halt> {
        let repo = self.repo_at_stake()?;
        self.process.view.note_expired_reflogs(&repo);
        self.process.record(Effect::Discard { repo, what: Discard::Reflogs });
        Ok(())
    }

    /// Unless it is forced, `git filter-repo` works only in a fresh clone. It ends with a hard reset.
    pub(super) fn filter_repo(&mut self) -> Outcome {
        let parsed = self.parse_some("f|force analyze|dry-run|h path= replace-text= target= source=")?;
        if parsed.has("f") && !parsed.has("analyze") {
            parsed.value("target").into_iter().for_each(|folder| self.process.change_folder(folder));
            self.discard(&[], true, None)?;
            self.process.record(Effect::Discard { repo: self.repo_at_stake()?, what: Discard::History });
        }
        self.process.note_unseen_work();
        Ok(Status::Likely)
    }
}
