//! The subcommands that stage, commit, discard and remove files.

use super::Git;
use crate::model::effect::{Copying, Discard, Effect, Naming, Pathspec, Repo, Stage, Target};
use crate::model::value::Value;
use crate::sim::programs::copy::{self, Replaces, Transfer};
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::{Halt, Outcome, Status, diffs};
use crate::sim::world::{Kind, Links, Saving};

const ADD: &str =
    "n|dry-run v|verbose i|interactive p|patch e|edit f|force u|update renormalize N|intent-to-add A|all ignore-removal
    refresh ignore-errors ignore-missing sparse chmod= pathspec-from-file= pathspec-file-nul";
const COMMIT: &str = "q|quiet v|verbose F|file= author= date= m|message= c|reedit-message= C|reuse-message= fixup= squash= reset-author
    trailer= s|signoff t|template= e|edit cleanup= status S|gpg-sign=? a|all i|include interactive p|patch o|only n|no-verify verify
    dry-run short branch ahead-behind porcelain long z|null amend post-rewrite u|untracked-files=? pathspec-from-file= pathspec-file-nul
    allow-empty allow-empty-message";
const RESET: &str = "q|quiet refresh mixed soft hard merge keep recurse-submodules=? p|patch N|intent-to-add pathspec-from-file= pathspec-file-nul";
const RESTORE: &str =
    "s|source= S|staged W|worktree ignore-unmerged overlay q|quiet recurse-submodules=? progress m|merge conflict=
    2|ours 3|theirs p|patch ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";
const CLEAN: &str = "q|quiet n|dry-run f|force i|interactive d e|exclude= x X";
const RM: &str = "n|dry-run q|quiet cached f|force r ignore-unmatch sparse pathspec-from-file= pathspec-file-nul";

impl Git<'_, '_, '_> {
    pub(super) fn add(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(ADD)?, self.needs_repo()?);
        let words = self.given_paths(&parsed, &parsed.operands)?;
        if !parsed.has("n N i p refresh") && (!words.is_empty() || parsed.has("A u")) {
            let paths = self.pathspec(&repo, &words);
            self.process.record(Effect::Stage(Stage {
                repo,
                paths,
                untracked: !parsed.has("u"),
                ignored: parsed.has("f"),
            }));
        }
        Ok(Status::Likely)
    }

    pub(super) fn commit(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(COMMIT)?, self.needs_repo()?);
        if parsed.has("dry-run short porcelain long") {
            return Ok(Status::Unknown);
        }
        parsed.values("F").iter().for_each(|file| _ = self.process.read(file));
        let words = self.given_paths(&parsed, &parsed.operands)?;
        let named = self.pathspec(&repo, &words);
        if parsed.has("a") || !words.is_empty() {
            self.process.record(Effect::Stage(Stage {
                repo: repo.clone(),
                paths: named.clone(),
                untracked: false,
                ignored: false,
            }));
        }
        let paths = if parsed.has("i") { Pathspec::default() } else { named };
        self.process.record(Effect::Commit { repo: repo.clone(), paths: paths.clone() });
        self.process.view.note_saving(&repo, Saving::Commit(paths));
        Ok(Status::Likely)
    }

    /// Puts files back as the index has them, or with `staged` as `source` or the last commit has.
    pub(super) fn discard(&mut self, words: &[Value], staged: bool, source: Option<Value>) -> Result<(), Halt> {
        let repo = self.repo_at_stake()?;
        let (paths, source) = (self.pathspec(&repo, words), source.filter(|source| *source != "HEAD"));
        if source.is_some() {
            self.process.view.world.allow_for_unseen_changes();
        }
        self.process.record(Effect::Discard { repo, what: Discard::Edits { paths, staged, source } });
        Ok(())
    }

    /// Whether the command asks about each change, with nobody there to say yes.
    pub(super) fn is_unanswered(&self, parsed: &ParsedArgs) -> bool {
        parsed.has("p") && self.process.text_of(&self.process.stdin).is_ok_and(|answers| answers.is_empty())
    }

    fn unstage(&mut self, words: &[Value]) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        self.process.view.note_saving(&repo, Saving::Unstage(self.pathspec(&repo, words)));
        Ok(())
    }

    pub(super) fn reset(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(RESET)?, self.needs_repo()?);
        let first = parsed.operands.first().filter(|_| parsed.before_dashes != Some(0));
        let revision = first
            .filter(|word| self.process.view.kind(&self.process.entry(word).path).is_none() || parsed.has("hard"))
            .cloned();
        let words = self.given_paths(&parsed, parsed.after(usize::from(revision.is_some())))?;
        match parsed.last_of("mixed soft hard merge keep p") {
            Some("hard") if !words.is_empty() => return Err(Halt::FAILS),
            Some("hard") => self.discard(&[], true, revision.clone())?,
            Some("mixed") | None => self.unstage(&words)?,
            Some(_) => {}
        }
        if revision.is_some_and(|revision| revision != "HEAD") && words.is_empty() {
            self.process.view.change_repo(&repo, |changes| changes.has_rewound = true);
        }
        Ok(Status::Likely)
    }

    pub(super) fn restore(&mut self) -> Outcome {
        let parsed = self.parse(RESTORE)?;
        let words = self.given_paths(&parsed, &parsed.operands)?;
        match (parsed.has("S"), parsed.has("W")) {
            _ if self.is_unanswered(&parsed) || (words.is_empty() && !parsed.has("p")) => {}
            (true, false) => self.unstage(&words)?,
            (staged, _) => self.discard(&words, staged, parsed.value("s").cloned())?,
        }
        Ok(Status::Likely)
    }

    pub(super) fn plumbing_checkout(&mut self) -> Outcome {
        let parsed = self.parse_some("f|force a|all u reset prefix= n|dry-run")?;
        if parsed.has("reset") && parsed.has("u") && !parsed.has("n") {
            self.discard(&[], true, parsed.operands.first().cloned())?;
        } else if parsed.has("f") && !parsed.has("prefix") && (parsed.has("a") || !parsed.operands.is_empty()) {
            self.discard(&parsed.operands, false, None)?;
        }
        Ok(Status::Likely)
    }

    pub(super) fn clean(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(CLEAN)?, self.repo_at_stake()?);
        if parsed.has("n i") || (!parsed.has("f") && self.is_on("clean.requireForce") != Some(false)) {
            return Ok(Status::Likely);
        }
        let is_named = !parsed.operands.is_empty();
        let paths = self.pathspec(&repo, &if is_named { parsed.operands.clone() } else { vec![".".into()] });
        let patterns = parsed.values("e");
        let (excluded, view, mut doomed) = (
            crate::model::pattern::PathRules::new(patterns.iter().map(|rule| &**rule)),
            &self.process.view,
            Vec::new(),
        );
        view.walk_untracked(&repo, &paths, |entry, is_ignored| {
            let is_folder = entry.kind == Kind::Folder;
            let is_ignored = excluded.ruling(&entry.relative, is_folder).unwrap_or(is_ignored && !parsed.has("x"));
            let is_repository = is_folder && view.kind(&entry.path.join(".git")).is_some();
            let goes = is_ignored == parsed.has("X") && paths.selects(&entry.relative);
            if !is_folder {
                doomed.extend(goes.then(|| (entry.path.clone(), Naming::Listed)));
                return false;
            }
            let takes_folders = parsed.has("d") || is_named;
            // Nothing inside these can be told apart, so they go whole or not at all.
            if is_repository || is_ignored || view.world.is_build_output(&entry.path) {
                let may_go = takes_folders && (!is_repository || parsed.count("f") > 1);
                doomed.extend((goes && may_go).then(|| (entry.path.clone(), Naming::Recursive)));
                return !is_repository && !paths.selects(&entry.relative);
            }
            takes_folders || parsed.has("X")
        })?;
        for (path, naming) in doomed {
            self.process.record(Effect::Delete { target: Target::at(path), naming, shred: false });
        }
        Ok(Status::Likely)
    }

    pub(super) fn rm(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(RM)?, self.repo_at_stake()?);
        let words = self.given_paths(&parsed, &parsed.operands)?;
        let paths = self.pathspec(&repo, &words);
        if parsed.has("n") || words.is_empty() {
            return Ok(Status::Likely);
        } else if !parsed.has("r") && words.iter().any(|word| self.process.is_folder(word)) {
            return Err(Halt::FAILS);
        } else if !parsed.has("cached") {
            self.remove_tracked(&repo, &words, &paths, parsed.has("f"))?;
        }
        self.process.view.note_saving(&repo, Saving::Untrack(paths));
        Ok(Status::Likely)
    }

    fn remove_tracked(&mut self, repo: &Repo, words: &[Value], paths: &Pathspec, is_forced: bool) -> Result<(), Halt> {
        if is_forced {
            self.discard(words, true, None)?;
        }
        // Unless it is forced, git removes nothing that has changes.
        let kept = if is_forced { Default::default() } else { self.process.view.changed_files(repo, paths, true) };
        for relative in
            self.process.view.tracked_files(repo, paths)?.into_iter().filter(|relative| !kept.contains(relative))
        {
            self.process.record(Effect::Delete {
                target: Target::at(repo.top.join(relative)),
                naming: Naming::Listed,
                shred: false,
            });
        }
        Ok(())
    }

    pub(super) fn mv(&mut self) -> Outcome {
        let parsed = self.parse("v|verbose n|dry-run f|force k sparse")?;
        if parsed.has("n") {
            return Ok(Status::Likely);
        }
        let pairs = copy::pairs(self.process, &parsed)?;
        let replaces = if parsed.has("f") { Replaces::Always } else { Replaces::Never };
        let status = copy::transfer_all(
            self.process,
            &Transfer { replaces, ..Transfer::new(Copying::Move) },
            &pairs,
            Links::Keep,
            true,
        )?;
        Ok(if status == Status::Success { Status::Likely } else { status })
    }

    pub(super) fn apply(&mut self) -> Outcome {
        let parsed = self.parse_some(
            "R|reverse p= C= check|stat|numstat|summary cached apply directory= exclude= include= whitespace=",
        )?;
        let diff = self.process.read_all(&parsed.operands)?;
        if parsed.has("apply") || !parsed.has("check cached") {
            let diff = self.process.text_of(&diff).unwrap_or_default();
            if parsed.has("R") && diff.unknown_spelling() == Some("$(git …)") {
                // `git diff | git apply -R`
                self.discard(&[], false, None)?;
            }
            if let Some(repo) = self.repo().filter(|_| diff.contains("diff --git ")) {
                self.process.cwd = Value::from_path(repo.top);
            }
            parsed.value("directory").into_iter().for_each(|folder| self.process.change_folder(folder));
            diffs::apply(
                self.process,
                &diff,
                Some(parsed.value("p").and_then(|count| count.parse().ok()).unwrap_or(1)),
            )?;
        }
        Ok(Status::Likely)
    }
}
