//! Git's settings at one moment of the call.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::changes::Head;
use super::locate::inherited_config_files;
use super::store::{ConfigFiles, Settings, config_key};
use crate::model::effect::Repo;
use crate::model::limits;
use crate::model::value::Value;
use crate::platform::files;
use crate::sim::world::view::{Links, View};

/// Where [`View::set_config`] keeps the user's own settings, which belong to no repository.
fn global() -> Repo {
    Repo { git_dir: PathBuf::new(), top: PathBuf::new() }
}

impl View<'_> {
    /// What git's files say, where `sources` are the user's. Outside a repository those alone hold.
    pub fn settings(&self, repo: Option<&Repo>, sources: ConfigFiles) -> Rc<Settings> {
        let read = |file: &Path| {
            let file = self.resolve(file, Links::Follow);
            let text = match self.original(&file) {
                Some(original) => files::read_regular(&original, limits::FILE_BYTES)?,
                None => self.read(&file).ok_or(ErrorKind::NotFound)?.into_string().into_bytes(),
            };
            self.world.spend_bytes(text.len()).map_err(|_| ErrorKind::FileTooLarge)?;
            Ok(text)
        };
        let Some(repo) = repo else { return Rc::new(Settings::load(sources, None, &read)) };
        let checkout = self.checkout(repo);
        let (on_disk, has_switched) = (&checkout.settings, self.repo_changes(repo).head.is_some());
        // The files of a repository that the call has moved are gone from their places, and no different.
        let is_rewritten = |file: &PathBuf| {
            self.original(file).is_none() && (self.kind(file).is_some() || self.is_folder(&checkout.common_dir))
        };
        if on_disk.sources == sources
            && !(on_disk.depends_on_branch && has_switched)
            && !on_disk.files.iter().any(is_rewritten)
        {
            return on_disk.clone();
        }
        let branch = || match self.head(repo) {
            Head::Branch(name) => Some(name),
            Head::Detached => None,
        };
        Rc::new(checkout.settings_with(sources, &branch, &read))
    }

    pub fn has_unreadable_settings(&self, repo: &Repo) -> bool {
        self.checkout(repo).settings.fault.is_some()
    }

    /// The values that `git config` has given to a setting in this call. None means that it was unset.
    pub fn config_set_by_call(&self, repo: Option<&Repo>, key: &str) -> Option<Vec<Value>> {
        let set_in = |repo: &Repo| self.overlay.repos.get(&repo.git_dir)?.config.get(key).cloned();
        repo.and_then(set_in).or_else(|| set_in(&global()))
    }

    /// Every value of a setting, the one that wins last.
    pub fn config(&self, repo: Option<&Repo>, key: &str) -> Vec<Value> {
        let key = config_key(key);
        self.config_set_by_call(repo, &key)
            .unwrap_or_else(|| self.settings(repo, inherited_config_files()).all(&key).to_vec())
    }

    /// With no repository, sets the user's own setting.
    pub fn set_config(&mut self, repo: Option<&Repo>, key: &str, values: Vec<Value>) {
        self.change_repo(repo.unwrap_or(&global()), |changes| changes.config.insert_mut(config_key(key), values));
    }

    /// The folder of the repository's hooks.
    pub fn hooks_folder(&self, repo: &Repo) -> Option<PathBuf> {
        let checkout = self.checkout(repo);
        let configured = checkout.settings.path("core.hookspath").map(|folder| repo.top.join(folder));
        checkout.common_dir.is_dir().then(|| configured.unwrap_or_else(|| checkout.common_dir.join("hooks")))
    }
}
