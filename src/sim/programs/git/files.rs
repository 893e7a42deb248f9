//! The subcommands that stage, commit, discard, move and remove tracked files.

use super::invocation::Git;
use crate::model::effect::{Copying, Discard, Effect, Naming, Pathspec, Repo, Stage, Target};
use crate::model::value::Value;
use crate::sim::programs::copy::{self, Replaces, Transfer};
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::{Links, Saving, is_true};

const ADD: &str =
    "n|dry-run v|verbose i|interactive p|patch e|edit f|force u|update renormalize N|intent-to-add A|all ignore-removal
    refresh ignore-errors ignore-missing sparse chmod= pathspec-from-file= pathspec-file-nul";
/// `info-only` and the other names beside it stage no file's content.
const UPDATE_INDEX: &str = "add force-remove stdin chmod= index-version= info-only|cacheinfo|unresolve|g|again|assume-unchanged|no-assume-unchanged|skip-worktree|no-skip-worktree|fsmonitor-valid|no-fsmonitor-valid";
const COMMIT: &str = "q|quiet v|verbose F|file= author= date= m|message= c|reedit-message= C|reuse-message= fixup= squash= reset-author
    trailer= s|signoff t|template= e|edit cleanup= status S|gpg-sign=? a|all i|include interactive p|patch o|only n|no-verify verify
    dry-run short branch ahead-behind porcelain long z|null amend post-rewrite u|untracked-files=? pathspec-from-file= pathspec-file-nul
    allow-empty allow-empty-message";
const RESET: &str = "q|quiet refresh mixed soft hard merge keep recurse-submodules=? p|patch N|intent-to-add pathspec-from-file= pathspec-file-nul";
const RESTORE: &str =
    "s|source= S|staged W|worktree ignore-unmerged overlay q|quiet recurse-submodules=? progress m|merge conflict=
    2|ours 3|theirs p|patch ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul";
const RM: &str = "n|dry-run q|quiet cached f|force r ignore-unmatch sparse pathspec-from-file= pathspec-file-nul";

impl Git<'_, '_, '_> {
    pub(super) fn add(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(ADD)?, self.needs_repo()?);
        let words = self.given_paths(&parsed, &parsed.operands)?;
        if !parsed.has("n i p refresh") && (!words.is_empty() || parsed.has("A u")) {
            let paths = self.pathspec(&repo, &words);
            let stage = Stage { repo: repo.clone(), paths, untracked: !parsed.has("u"), ignored: parsed.has("f") };
            if parsed.has("N") {
                self.process.view.change_repo(&repo, |changes| changes.intents.push_back_mut(stage));
            } else {
                self.process.record(Effect::Stage(stage));
            }
        }
        Ok(Status::Likely)
    }

    pub(super) fn update_index(&mut self) -> Outcome {
        let parsed = self.parse_some(UPDATE_INDEX)?;
        let listed = if parsed.has("stdin") { self.process.text_of(&self.process.stdin)? } else { Value::default() };
        let mut words = parsed.operands.clone();
        words.extend(listed.split_terminator(['\n', '\0']).map(|line| listed.derive(line)));
        if self.args.iter().any(|word| *word == "--no-skip-worktree") {
            self.process.view.change_repo(&self.needs_repo()?, |changes| changes.has_unskipped = true);
        }
        if !words.is_empty() && !parsed.has("info-only") {
            let repo = self.needs_repo()?;
            let paths = self.pathspec(&repo, &words);
            if parsed.has("force-remove") {
                self.process.view.note_saving(&repo, Saving::Untrack(paths));
            } else {
                self.process.record(Effect::Stage(Stage { repo, paths, untracked: parsed.has("add"), ignored: true }));
            }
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
            for intent in &self.process.view.repo_changes(&repo).intents {
                self.process.record(Effect::Stage(intent.clone()));
            }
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
        self.run_hooks(if parsed.has("n") { &["post-commit"] } else { &["pre-commit", "commit-msg", "post-commit"] });
        Ok(Status::Likely)
    }

    /// Puts files back as the index has them, or with `staged` as `source` or the last commit has.
    pub(super) fn discard(&mut self, words: &[Value], staged: bool, source: Option<Value>) -> Result<(), Halt> {
        let repo = self.repo_at_stake()?;
        let paths = self.pathspec(&repo, words);
        self.discard_in(repo, paths, staged, source);
        Ok(())
    }

    pub(super) fn discard_in(&mut self, repo: Repo, paths: Pathspec, staged: bool, source: Option<Value>) {
        let source = source.filter(|source| *source != "HEAD");
        if source.is_some() {
            self.process.view.world.allow_for_unseen_changes();
        }
        self.count_saved_patches(&repo);
        let what = Discard::Edits { paths: paths.clone(), staged, source };
        self.process.record(Effect::Discard { repo: repo.clone(), what });
        self.process.view.note_saving(&repo, Saving::Discard { paths, staged });
    }

    /// The same, and then in each selected submodule if the options or the settings say so.
    pub(super) fn discard_recursively(
        &mut self,
        parsed: &ParsedArgs,
        words: &[Value],
        staged: bool,
        source: Option<Value>,
    ) -> Result<(), Halt> {
        // `--merge` brings a conflict back, in the place of a resolution that is staged.
        let reopens =
            !words.is_empty() && parsed.has("m conflict") && self.process.view.is_merging(&self.repo_at_stake()?);
        self.discard(words, staged || reopens, source)?;
        let is_refused = self.args.iter().any(|word| *word == "--no-recurse-submodules");
        let recurses = match parsed.value("recurse-submodules") {
            Some(answer) => is_true(answer),
            None => parsed.has("recurse-submodules") || (!is_refused && self.is_on("submodule.recurse") == Some(true)),
        };
        if recurses {
            let repo = self.repo_at_stake()?;
            self.discard_in_submodules(&repo, &self.pathspec(&repo, words), true);
        }
        Ok(())
    }

    /// Resets the selected submodules, and if `nested` those inside them.
    pub(super) fn discard_in_submodules(&mut self, repo: &Repo, paths: &Pathspec, nested: bool) {
        for inner in self.submodules(repo, paths, nested) {
            self.discard_in(inner, Pathspec::default(), true, None);
        }
    }

    pub(super) fn submodules(&self, repo: &Repo, paths: &Pathspec, nested: bool) -> Vec<Repo> {
        const MOST: usize = 1000;
        let own = self.process.view.submodules(repo).into_iter().filter(|(folder, _)| paths.selects(folder));
        let mut found: Vec<_> = own.map(|(_, inner)| inner).collect();
        for next in 0..if nested { MOST } else { 0 } {
            let Some(outer) = found.get(next) else { break };
            found.extend(self.process.view.submodules(outer).into_iter().map(|(_, inner)| inner));
        }
        found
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
        let (parsed, repo) = (self.parse(RESET)?, self.repo_at_stake()?);
        let first = if parsed.before_dashes == Some(0) { None } else { parsed.operands.first() };
        let revision = first
            .filter(|word| self.process.view.kind(&self.process.entry(word).path).is_none() || parsed.has("hard"))
            .cloned();
        let words = self.given_paths(&parsed, parsed.after(usize::from(revision.is_some())))?;
        match parsed.last_of("mixed soft hard merge keep p") {
            Some("hard") if !words.is_empty() => return Err(Halt::FAILS),
            Some("hard") => self.discard_recursively(&parsed, &[], true, revision.clone())?,
            Some("merge") => self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Merge }),
            Some("mixed") | None => self.unstage(&words)?,
            Some(_) => {}
        }
        if revision.is_some_and(|revision| revision != "HEAD") && words.is_empty() {
            self.process.view.note_reset(&repo);
        }
        Ok(Status::Likely)
    }

    pub(super) fn restore(&mut self) -> Outcome {
        let parsed = self.parse(RESTORE)?;
        let words = self.given_paths(&parsed, &parsed.operands)?;
        match (parsed.has("S"), parsed.has("W")) {
            _ if self.is_unanswered(&parsed) || (words.is_empty() && !parsed.has("p")) => {}
            (true, false) => self.unstage(&words)?,
            (staged, _) => self.discard_recursively(&parsed, &words, staged, parsed.value("s").cloned())?,
        }
        Ok(Status::Likely)
    }

    pub(super) fn plumbing_checkout(&mut self) -> Outcome {
        let parsed = self.parse_some(
            "f|force a|all u m reset empty prefix= n|dry-run|no-create stdin z temp recurse-submodules=?",
        )?;
        if parsed.has("reset") && parsed.has("u") && !parsed.has("n") {
            self.discard_recursively(&parsed, &[], true, parsed.operands.last().cloned())?;
        } else if parsed.has("f") && !parsed.has("prefix temp") {
            let listed =
                if parsed.has("stdin") { self.process.text_of(&self.process.stdin)? } else { Value::default() };
            let mut words = parsed.operands.clone();
            words.extend(listed.split_terminator(['\n', '\0']).map(|line| listed.derive(line)));
            words.extend(parsed.has("a").then(|| ".".into()));
            if !words.is_empty() {
                self.discard(&words, false, None)?;
            }
        } else if !parsed.has("n f a u stdin") {
            // `git read-tree` alone replaces the index.
            self.unstage(&[])?;
        }
        Ok(Status::Likely)
    }

    pub(super) fn rm(&mut self) -> Outcome {
        let (parsed, repo) = (self.parse(RM)?, self.repo_at_stake()?);
        let words = self.given_paths(&parsed, &parsed.operands)?;
        let paths = self.pathspec(&repo, &words);
        if parsed.has("n") || words.is_empty() {
            return Ok(Status::Likely);
        }
        let is_plain_folder =
            |word| self.process.is_folder(word) && self.process.view.repo_at(&self.process.target(word).path).is_none();
        if !parsed.has("r") && words.iter().any(is_plain_folder) {
            return Err(self.fails());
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
        let view = &self.process.view;
        let kept = if is_forced { Ok(Default::default()) } else { view.changed_files(repo, paths, true) };
        let lists = kept.and_then(|kept| Ok((kept, view.tracked_files(repo, paths)?)));
        let (kept, tracked) = self.or_doubt(repo, lists)?;
        for path in
            tracked.into_iter().filter(|relative| !kept.contains(relative)).map(|relative| repo.top.join(relative))
        {
            let naming = match self.process.view.repo_at(&path) {
                None => Naming::Listed,
                // A submodule goes whole, with its ignored files.
                Some(inner) if is_forced || self.is_clean(&inner) => Naming::Recursive,
                Some(_) => continue,
            };
            self.process.record(Effect::Delete { target: Target::at(path), naming, shred: false });
        }
        Ok(())
    }

    /// Whether `git status` would show nothing. Where that cannot be told, it might.
    pub(super) fn is_clean(&self, repo: &Repo) -> bool {
        let (view, paths) = (&self.process.view, Pathspec::default());
        // What the call has staged, stashed or discarded there may have cleaned it.
        view.repo_changes(repo).has_savings()
            || view.overlay.size() > 0
            || view.world.has_unseen_changes()
            || (view.changed_files(repo, &paths, true).unwrap_or_default().is_empty()
                && view
                    .untracked_files(&Stage { repo: repo.clone(), paths, untracked: true, ignored: false })
                    .unwrap_or_default()
                    .is_empty())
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
}
