//! A repository's HEAD, refs and settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use git2::Config;

use super::Head;
use crate::model::effect::Repo;
use crate::model::value::Value;
use crate::sim::world::View;

/// Where [`View::set_config`] keeps the user's own settings, which belong to no repository.
fn global() -> Repo {
    Repo { git_dir: PathBuf::new(), top: PathBuf::new() }
}

/// A setting's name as git compares it: only the middle part keeps its case.
pub fn config_key(key: &str) -> String {
    match (key.split_once('.'), key.rsplit_once('.')) {
        (Some((section, _)), Some((start, name))) => {
            format!(
                "{}{}.{}",
                section.to_lowercase(),
                start.get(section.len()..).unwrap_or_default(),
                name.to_lowercase()
            )
        }
        _ => key.to_lowercase(),
    }
}

impl View<'_> {
    pub fn head(&self, repo: &Repo) -> Head {
        let on_disk = || {
            let checkout = self.checkout(repo)?;
            let head = checkout.repository.find_reference("HEAD").ok()?;
            Some(match head.symbolic_target_bytes() {
                Some(name) => Head::Branch(Value::from_bytes(name.strip_prefix(b"refs/heads/")?)),
                None => Head::Detached,
            })
        };
        self.repo_changes(repo).head.or_else(on_disk).unwrap_or_else(|| Head::Branch(Value::unknown("HEAD")))
    }

    /// What `git switch -` returns to.
    pub fn previous_head(&self, repo: &Repo) -> Head {
        let from_reflog = || {
            let checkout = self.checkout(repo)?;
            let (_, reference) = checkout.repository.revparse_ext("@{-1}").ok()?;
            Some(reference.map_or(Head::Detached, |branch| Head::Branch(Value::from_bytes(branch.shorthand_bytes()))))
        };
        self.repo_changes(repo).previous.or_else(from_reflog).unwrap_or_else(|| self.head(repo))
    }

    pub fn has_ref(&self, repo: &Repo, name: &str) -> bool {
        let on_disk = || self.checkout(repo).is_some_and(|checkout| checkout.repository.find_reference(name).is_ok());
        self.repo_changes(repo).refs.get(name).copied().unwrap_or_else(on_disk)
    }

    /// The rest of the name of each ref that starts with `prefix`.
    pub fn refs_under(&self, repo: &Repo, prefix: &str) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        if let Some(checkout) = self.checkout(repo)
            && let Ok(mut references) = checkout.repository.references_glob(&format!("{prefix}*"))
        {
            names.extend(references.names().flatten().map(str::to_owned));
        }
        for (name, &exists) in &self.repo_changes(repo).refs {
            let _ = if exists { names.insert(name.clone()) } else { names.remove(name) };
        }
        let _ = self.world.spend_entries(names.len());
        names.iter().filter_map(|name| name.strip_prefix(prefix)).map(str::to_owned).collect()
    }

    /// The full name that a symbolic ref such as `refs/remotes/origin/HEAD` points to.
    pub fn symbolic_ref(&self, repo: &Repo, name: &str) -> Option<Value> {
        self.checkout(repo)?.repository.find_reference(name).ok()?.symbolic_target_bytes().map(Value::from_bytes)
    }

    pub fn is_revision(&self, repo: &Repo, revision: &str) -> bool {
        self.checkout(repo).is_some_and(|checkout| checkout.repository.revparse_single(revision).is_ok())
    }

    /// Every value of a setting, the one that wins last. Outside a repository the user's settings hold.
    pub fn config(&self, repo: Option<&Repo>, key: &str) -> Vec<Value> {
        let key = config_key(key);
        let mut made = repo
            .into_iter()
            .cloned()
            .chain([global()])
            .filter_map(|repo| self.repo_changes(&repo).config.get(&key).cloned());
        made.next().unwrap_or_else(|| match repo.and_then(|repo| self.checkout(repo)) {
            Some(checkout) => checkout.config().map(|config| values(config, &key)).unwrap_or_default(),
            None if self.overlay.machine().is_some() => Vec::new(),
            None => Config::open_default().map(|config| values(&config, &key)).unwrap_or_default(),
        })
    }

    /// With no repository, sets the user's own setting.
    pub fn set_config(&mut self, repo: Option<&Repo>, key: &str, values: Vec<Value>) {
        self.change_repo(repo.unwrap_or(&global()), |changes| changes.config.insert_mut(config_key(key), values));
    }

    /// The folder of the repository's hooks.
    pub fn hooks_folder(&self, repo: &Repo) -> Option<PathBuf> {
        let checkout = self.checkout(repo)?;
        let configured = checkout.config()?.get_path("core.hooksPath");
        Some(configured.map_or_else(|_| checkout.repository.commondir().join("hooks"), |folder| repo.top.join(folder)))
    }

    /// The folders of the repository's linked worktrees.
    pub fn worktrees(&self, repo: &Repo) -> Vec<PathBuf> {
        let Some(checkout) = self.checkout(repo) else { return Vec::new() };
        let Ok(names) = checkout.repository.worktrees() else { return Vec::new() };
        let found = names.iter().flatten().filter_map(|name| checkout.repository.find_worktree(name).ok());
        found.map(|worktree| Path::to_owned(worktree.path())).collect()
    }
}

fn values(config: &Config, key: &str) -> Vec<Value> {
    let mut values = Vec::new();
    if config.get_entry(key).is_ok()
        && let Ok(entries) = config.multivar(key, None)
    {
        let _ = entries.for_each(|entry| {
            values.push(if entry.has_value() { Value::from_bytes(entry.value_bytes()) } else { "true".into() })
        });
    }
    values
}
