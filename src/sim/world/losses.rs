//! What one step of a call would destroy, and whether anything else holds it.

use std::path::{Path, PathBuf};

use super::git::Holder;
use super::overlay::Node;
use super::{Kind, Overlay, Step, View, World};
use crate::model::effect::{Discard, Doubt, Effect, Pathspec, Repo, Target, Writing};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;

/// Build output and temporary files are never part of it.
#[derive(Default)]
pub struct Losses {
    pub files: Vec<Doomed>,
    /// What no copy of a file can bring back.
    pub history: Vec<History>,
    /// Set where there may be more.
    pub limit: Option<Limit>,
}

/// A file on disk whose content the step leaves in no file.
pub struct Doomed {
    pub path: PathBuf,
    /// `None` where git holds the content, or there is none.
    pub only_copy: Option<OnlyCopy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnlyCopy {
    Edited,
    Untracked,
    OutsideGit,
}

pub enum History {
    Stashes(Vec<usize>),
    Branch {
        name: Value,
        commits: usize,
    },
    Repository {
        git_dir: PathBuf,
        commits: usize,
        stashes: usize,
    },
    Reflogs {
        commits: usize,
    },
    /// A version of this file that only the index has.
    Staged(PathBuf),
    /// A repository that cannot be read, so that what would go is not known.
    Unreadable(PathBuf),
}

impl Step {
    pub fn losses(&self, world: &World) -> &Losses {
        self.losses.get_or_init(|| {
            let mut count =
                Count { view: View::new(world, self.before.clone()), after: &self.after, losses: Losses::default() };
            count.losses.limit = count.effect(&self.effect).err();
            count.losses
        })
    }
}

struct Count<'a> {
    view: View<'a>,
    after: &'a Overlay,
    losses: Losses,
}

impl Count<'_> {
    fn effect(&mut self, effect: &Effect) -> Result<(), Limit> {
        match effect {
            Effect::Write { how: Writing::Append | Writing::Touch | Writing::Mode | Writing::Folder, .. } => {}
            Effect::Write {
                target: Target { doubt: Some(Doubt::Partial(word)), .. },
                how: Writing::InPlace { .. },
                ..
            } => {
                self.all_that_could_be(word)?;
            }
            Effect::Write { target, .. } | Effect::Link { target, .. } => self.file(&target.path, target.is_guess()),
            Effect::Copy(copy) => self.file(&copy.to.path, copy.to.is_guess() || copy.from.is_guess()),
            Effect::Delete { target, .. } => self.tree(&target.path, target.is_guess())?,
            Effect::Discard { repo, .. } if self.view.is_unreadable(repo) => {
                self.losses.history.push(History::Unreadable(repo.top.clone()));
            }
            Effect::Discard { repo, what: Discard::Edits { paths, staged, source } } => {
                self.edits(repo, paths, *staged, source.as_ref())?;
            }
            Effect::Discard { repo, what: Discard::Stash(position) } => {
                let lost = self.view.unapplied_stashes(repo, *position);
                self.losses.history.extend((!lost.is_empty()).then_some(History::Stashes(lost)));
            }
            Effect::Discard { repo, what: Discard::Branch(name) } => {
                let commits = self.view.commits_only_on(repo, name);
                self.losses.history.extend((commits > 0).then(|| History::Branch { name: name.clone(), commits }));
            }
            Effect::Discard { repo, what: Discard::Reflogs } => {
                let commits = self.view.commits_only_in_reflog(repo);
                self.losses.history.extend((commits > 0).then_some(History::Reflogs { commits }));
            }
            _ => {}
        }
        Ok(())
    }

    /// A guess is not laid over the world, so the file is still there afterwards, and must not count as kept.
    fn file(&mut self, path: &Path, is_guess: bool) {
        for original in self.view.originals(path) {
            let is_kept = if is_guess { self.after.has_copy_of(&original) } else { self.after.keeps(&original) };
            if !is_kept && !self.view.world.is_disposable(&original) {
                let is_held_anew = path != original && self.view.holder_of_new(path).is_some();
                let only_copy = self.only_copy(&original, None).filter(|_| !is_held_anew);
                self.losses.files.push(Doomed { path: original, only_copy });
            }
        }
    }

    /// The project's files that a word with an unknown value could name.
    fn all_that_could_be(&mut self, word: &Value) -> Result<(), Limit> {
        let (world, wildcards, mut found) = (self.view.world, word.to_pattern(), Vec::new());
        self.view.walk(&world.project, |entry| {
            if entry.kind == Kind::File && pattern::matches(&wildcards, &Value::from_path(&entry.path)) {
                found.push(entry.path.clone());
            }
            entry.kind == Kind::Folder && !entry.path.ends_with(".git") && !world.is_disposable(&entry.path)
        })?;
        found.iter().for_each(|path| self.file(path, true));
        Ok(())
    }

    /// `lost_with` is a holder that goes along with the file.
    fn only_copy(&self, original: &Path, lost_with: Option<Holder>) -> Option<OnlyCopy> {
        let metadata = original.symlink_metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
        let Some((repo, relative)) = self.view.world.repo_of(original) else { return Some(OnlyCopy::OutsideGit) };
        let standing = self.view.standing(&repo, relative);
        let index_goes = lost_with.is_some() || !self.after.keeps(&repo.git_dir);
        match standing.holder {
            Some(Holder::Index) if index_goes => Some(OnlyCopy::Edited),
            Some(_) => None,
            None if !index_goes && self.view.has_tracked_twin(&repo, original, metadata.len()) => None,
            None if standing.is_tracked => Some(OnlyCopy::Edited),
            None => Some(OnlyCopy::Untracked),
        }
    }

    fn tree(&mut self, root: &Path, is_guess: bool) -> Result<(), Limit> {
        if let Some(git_dir) = root.ancestors().find(|folder| folder.ends_with(".git") && self.view.is_folder(folder)) {
            let rest = root.strip_prefix(git_dir).unwrap_or(root);
            if ["", "refs", "refs/heads"].iter().any(|vital| rest == Path::new(vital)) || rest.starts_with("objects") {
                self.repository(git_dir, !is_guess && rest.as_os_str().is_empty());
            }
            return Ok(());
        }
        let mut pending = vec![root.to_owned()];
        while let Some(path) = pending.pop() {
            if !self.view.is_folder(&path) {
                self.file(&path, is_guess);
            } else if self.is_repository(&path) {
                self.repository(&path, !is_guess);
            } else if self.view.original(&path).is_some_and(|original| self.view.world.is_disposable(&original)) {
                // Only what the call itself has moved here can matter.
                let moved =
                    self.view.overlay.below(&path).filter(|(_, node)| matches!(node, Node::Disk(_) | Node::File(_)));
                pending.extend(moved.map(|(rest, _)| path.join(rest)));
                self.view.world.spend_entries(pending.len())?;
            } else {
                let allowance = &self.view.world.budget.deleted_entries;
                let children = self.view.some_children(&path, allowance.left() + 1);
                allowance.spend(children.len())?;
                pending.extend(children.into_iter().rev().map(|(name, _)| path.join(name)));
            }
        }
        Ok(())
    }

    fn is_repository(&self, folder: &Path) -> bool {
        folder.as_os_str().as_encoded_bytes().ends_with(b".git")
            && self.view.kind(&folder.join("HEAD")) == Some(Kind::File)
    }

    fn repository(&mut self, git_dir: &Path, may_be_kept: bool) {
        let is_lost = |original: &PathBuf| {
            !(may_be_kept && self.after.keeps(original) || self.view.world.is_disposable(original))
        };
        let Some(git_dir) = self.view.original(git_dir).filter(is_lost) else { return };
        let disk = self.view.world.untouched();
        let repo = disk.repo_in(&git_dir);
        let (commits, stashes) = (disk.unpushed_commits(&repo), disk.stash_count(&repo));
        if disk.is_unreadable(&repo) && disk.is_folder(&git_dir.join("objects")) {
            self.losses.history.push(History::Unreadable(repo.top));
        } else if commits + stashes > 0 {
            self.losses.history.push(History::Repository { git_dir, commits, stashes });
        }
    }

    fn edits(&mut self, repo: &Repo, paths: &Pathspec, staged: bool, source: Option<&Value>) -> Result<(), Limit> {
        let mut candidates = self.view.changed_files(repo, paths, staged);
        if staged {
            candidates.extend(self.view.newly_tracked(repo)?);
        }
        let from_source = source.map(|revision| self.view.differing_from(repo, revision)).unwrap_or_default();
        for relative in candidates.union(&from_source).filter(|relative| paths.selects(relative)) {
            let (path, standing) = (repo.top.join(relative), self.view.standing(repo, relative));
            let is_there = self.view.originals(&path).contains(&path) && !self.view.overlay.has_copy_of(&path);
            if is_there && (standing.is_tracked || from_source.contains(relative)) {
                let only_copy = self.only_copy(&path, staged.then_some(Holder::Index));
                // Taking files from another commit is an edit. Moving the whole checkout there is not.
                let is_edit = !paths.included.is_empty() && from_source.contains(relative);
                let is_changed = is_edit || only_copy.is_some() || standing.holder.is_none();
                self.losses.files.extend(is_changed.then(|| Doomed { path: path.clone(), only_copy }));
            }
            if staged && standing.has_staged_version {
                self.losses.history.push(History::Staged(path));
            }
        }
        Ok(())
    }
}
