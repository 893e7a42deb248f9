//! What deleting git's own files destroys.

use std::path::{Path, PathBuf};

use super::count::Count;
use super::lost::History;
use crate::model::effect::{Pathspec, Repo};
use crate::model::truth::Cause;
use crate::model::value::Value;

impl Count<'_> {
    /// The repository on disk whose git folder this is, unless nobody would miss it.
    fn repo_on_disk(&self, git_dir: &Path) -> Option<Repo> {
        let original = self.view.original(git_dir).filter(|original| !self.view.world.is_disposable(original))?;
        Some(self.view.repo_in(&original))
    }

    /// Counts the loss of a whole repository. `may_be_kept` says that a copy which the call has made counts.
    pub fn repository(&mut self, git_dir: &Path, may_be_kept: bool) -> Result<(), Cause> {
        let Some(repo) = self.repo_on_disk(git_dir) else { return Ok(()) };
        if may_be_kept && self.after.keeps(&repo.git_dir) {
            return Ok(());
        }
        let disk = self.view.world.untouched();
        disk.checkout(&repo).check_form()?;
        let (commits, stashes) = (disk.unpushed_commits(&repo)?, disk.listed_stashes(&repo, None)?.len());
        if commits + stashes > 0 {
            self.losses.history.push(History::Repository { git_dir: repo.git_dir, commits, stashes });
        }
        Ok(())
    }

    /// The `.git` file of a worktree or a submodule only says where its repository is.
    pub fn link_to_repository(&mut self, file: &Path) -> Result<(), Cause> {
        let Some(repo) = file.parent().and_then(|top| self.view.repo_at(top)) else { return Ok(()) };
        let checkout = self.view.checkout(&repo);
        if checkout.git_dir != checkout.common_dir && !self.after.has_copy_of(file) {
            let commits = self.view.commits_only_in_worktree(&repo)?;
            self.losses.history.extend((commits > 0).then_some(History::Detached { top: repo.top, commits }));
        }
        Ok(())
    }

    /// Counts the loss of `path`, which is inside a git folder. Says whether that settles it: hooks and the like are
    /// left to be counted as ordinary files.
    pub fn part_of_git_folder(&mut self, git_dir: &Path, path: &Path) -> Result<bool, Cause> {
        let rest = Value::from_path(path.strip_prefix(git_dir).unwrap_or(path));
        let parts: Vec<_> = rest.split('/').collect();
        if matches!(parts[..], ["hooks" | "modules", ..] | ["info", "exclude" | "attributes"]) {
            return Ok(false);
        }
        let is_leftover = rest.ends_with(".lock")
            || parts.last().is_some_and(|name| name.starts_with("tmp_") || name.starts_with(".tmp"));
        let has_content = self.view.metadata(path).is_some_and(|found| found.is_dir() || found.len() > 0);
        let is_lost = has_content && !is_leftover && !self.after.has_copy_of(path);
        let (Some(repo), true) = (self.repo_on_disk(git_dir), is_lost) else { return Ok(true) };
        match parts[..] {
            // Git makes these caches again.
            ["objects", "info", "packs" | "commit-graph" | "commit-graphs", ..] => {}
            ["objects", "pack", name] if !name.ends_with(".pack") => {}
            ["objects" | "reftable", ..] | ["refs"] | ["refs", "heads"] | ["lfs"] | ["lfs", "objects", ..] => {
                self.repository(git_dir, false)?;
            }
            ["HEAD" | "config" | "shallow"] => self.losses.history.push(History::GitFile(path.to_owned())),
            ["packed-refs"] => {
                let names = self.view.checkout(&repo).refs.under("refs/")?.into_keys();
                let is_only_here = |name: String| !name.starts_with("refs/remotes/") && !git_dir.join(name).exists();
                self.losses.history.extend({ names }.any(is_only_here).then(|| History::GitFile(path.to_owned())));
            }
            ["refs", "stash"] => self.stashes(&repo, None, 0)?,
            ["refs", "heads" | "tags", ..] => self.ref_files(&repo, &rest)?,
            // Only its log lists the stashes before the latest.
            ["logs", "refs"] | ["logs", "refs", "stash"] => self.stashes(&repo, None, 1)?,
            ["logs"] => {
                self.stashes(&repo, None, 1)?;
                self.reflog(&repo)?;
            }
            ["logs", "HEAD"] => self.reflog(&repo)?,
            // Deleting an index that cannot be read is how people mend it.
            ["index"] => _ = self.staged_versions(&repo),
            _ => {}
        }
        Ok(true)
    }

    /// The ref of this name, or all in the folder of this name.
    fn ref_files(&mut self, repo: &Repo, name: &str) -> Result<(), Cause> {
        let names = self.view.checkout(repo).refs.under(name)?.into_keys();
        let names: Vec<_> = names.filter(|own| Path::new(own).starts_with(name)).collect();
        names.iter().for_each(|name| self.view.delete_ref(repo, name));
        names.iter().try_for_each(|name| self.reference(repo, name))
    }

    fn staged_versions(&mut self, repo: &Repo) -> Result<(), Cause> {
        let changed: Vec<PathBuf> = self.view.changed_files(repo, &Pathspec::default(), false)?.into_iter().collect();
        for relative in changed {
            if self.view.standing(repo, &relative)?.has_staged_version {
                self.losses.history.push(History::Staged(repo.top.join(relative)));
            }
        }
        Ok(())
    }
}
