//! `git clean`.

use std::path::PathBuf;

use super::invocation::Git;
use crate::model::effect::{Effect, Naming, Pathspec, Repo, Stage, Target};
use crate::model::pattern::PathRules;
use crate::model::truth::Cause;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Outcome, Status};
use crate::sim::world::{IgnoredFiles, Kind};

const OPTIONS: &str = "q|quiet n|dry-run f|force i|interactive d e|exclude= x X";

impl Git<'_, '_, '_> {
    pub(super) fn clean(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(OPTIONS)?, self.repo_at_stake()?);
        let is_unanswered = || self.process.text_of(&self.process.stdin).is_ok_and(|answers| answers.is_empty());
        let is_allowed = parsed.has("f i") || self.is_on("clean.requireForce") == Some(false);
        if parsed.has("n") || !is_allowed || (parsed.has("i") && is_unanswered()) {
            return Ok(Status::Likely);
        }
        let doomed = self.cleaned(&repo, &parsed);
        for (path, naming) in self.or_doubt(&repo, doomed)? {
            self.process.record(Effect::Delete { target: Target::at(path), naming, shred: false });
        }
        Ok(Status::Likely)
    }

    /// Where that cannot be told, it may.
    fn has_untracked_file(&self, repo: &Repo, folder: &PathBuf) -> bool {
        let stage = Stage { repo: repo.clone(), paths: Pathspec::of_paths([folder]), untracked: true, ignored: false };
        self.process.view.untracked_files(&stage).map_or(true, |files| !files.is_empty())
    }

    fn cleaned(&self, repo: &Repo, parsed: &ParsedArgs) -> Result<Vec<(PathBuf, Naming)>, Cause> {
        let (view, is_named, patterns) = (&self.process.view, !parsed.operands.is_empty(), parsed.values("e"));
        let paths = self.pathspec(repo, &if is_named { parsed.operands.clone() } else { vec![".".into()] });
        let (excluded, takes_folders) =
            (PathRules::new(patterns.iter().map(|rule| &**rule)), parsed.has("d") || is_named);
        let mut doomed = Vec::new();
        if parsed.has("X") && takes_folders {
            // Git does not look inside an ignored folder. If a path leads into one, the whole folder goes.
            for named in paths.literal_paths() {
                doomed.extend(
                    view.ignored_folder_around(repo, &named)?.map(|folder| (repo.top.join(folder), Naming::Recursive)),
                );
            }
            doomed.dedup();
        }
        let whole = Pathspec::of_paths(doomed.iter().map(|(path, _)| path));
        let ignored = if parsed.has("x X e") { IgnoredFiles::Wanted } else { IgnoredFiles::Needless };
        view.walk_untracked(repo, &paths, ignored, |entry, is_ignored| {
            let is_folder = entry.kind == Kind::Folder;
            let is_ignored = excluded.last_match(&entry.relative, is_folder).unwrap_or(is_ignored && !parsed.has("x"));
            let is_selected = paths.selects(&entry.relative);
            let goes = is_ignored == parsed.has("X") && is_selected;
            if whole.selects(&entry.path) {
                return false;
            } else if !is_folder {
                doomed.extend(goes.then(|| (entry.path.clone(), Naming::Listed)));
                return false;
            }
            let is_repository = view.kind(&entry.path.join(".git")).is_some();
            // Nothing inside these can be told apart, so they go whole or not at all.
            if is_repository || is_ignored || view.world.is_build_output(&entry.path) {
                let may_go = takes_folders && (!is_repository || parsed.count("f") > 1);
                doomed.extend((goes && may_go).then(|| (entry.path.clone(), Naming::Recursive)));
                return !is_repository && !is_selected && is_ignored == parsed.has("X");
            }
            // To git, a folder with nothing but ignored files in it is an ignored folder.
            takes_folders || (parsed.has("X") && self.has_untracked_file(repo, &entry.relative))
        })?;
        Ok(doomed)
    }
}
