//! Which settings files a client reads when it is started in a folder, and what in them turns hooks off.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Scope;
use super::launch::same_file;
use super::settings::Settings;
use crate::clients::registration::client::Client;
use crate::model::message::Message;
use crate::platform::places;

/// The folder that a project's settings belong in.
pub fn project_root(folder: &Path) -> &Path {
    places::checkout_top(folder).unwrap_or(folder)
}

/// The folder of a client's settings for this user or for the project around `folder`.
pub fn settings_folder(client: Client, scope: Scope, folder: &Path) -> Option<PathBuf> {
    match (scope, client) {
        (Scope::User, Client::Claude) => (crate::clients::claude::PROFILE.home)(),
        (Scope::User, Client::Codex) => (crate::clients::codex::PROFILE.home)(),
        (Scope::Project, _) => Some(project_root(folder).join(project_folder_name(client))),
    }
}

fn project_folder_name(client: Client) -> &'static str {
    match client {
        Client::Claude => ".claude",
        Client::Codex => ".codex",
    }
}

/// The files in a settings folder that can hold hooks. A new registration goes in the first.
pub fn file_names(client: Client, scope: Scope) -> &'static [&'static str] {
    match (client, scope) {
        (Client::Claude, Scope::User) => &["settings.json"],
        (Client::Claude, Scope::Project) => &["settings.json", "settings.local.json"],
        (Client::Codex, _) => &["hooks.json", "config.toml"],
    }
}

/// Whether this user has the client, or has had it.
pub fn is_present(client: Client) -> bool {
    settings_folder(client, Scope::User, Path::new("")).is_some_and(|folder| folder.is_dir())
        || which::which(client.name()).is_ok()
}

/// Why a client passes over a project's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unloaded {
    /// Claude Code reads `settings.json` only in the folder where it was started.
    StartedBelow,
    /// Codex reads a project's files only once the user has trusted the project.
    UntrustedProject,
}

#[derive(Debug)]
pub struct Source {
    pub settings: Settings,
    pub scope: Scope,
    pub unloaded: Option<Unloaded>,
}

/// A client's settings as seen from one folder, the user's first and the nearest last.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
    /// Why the other files could not be read.
    pub broken: Vec<Message>,
}

impl Sources {
    pub fn read(client: Client, folder: &Path) -> Self {
        let mut sources = Self::default();
        let own = settings_folder(client, Scope::User, folder);
        if let Some(own) = &own {
            for name in file_names(client, Scope::User) {
                sources.add(client, &own.join(name), Scope::User, None);
            }
        }
        let root = project_root(folder);
        let mut levels: Vec<_> = folder.ancestors().take_while(|level| level.starts_with(root)).collect();
        levels.reverse();
        let trusted = sources.codex_trusts(root) || sources.codex_trusts(folder);
        for level in levels {
            let settings = level.join(project_folder_name(client));
            if own.as_ref().is_some_and(|own| same_file(own, &settings)) {
                continue;
            }
            for name in file_names(client, Scope::Project) {
                let unloaded = match client {
                    Client::Claude if level == folder || (level == root && *name == "settings.local.json") => None,
                    Client::Claude => Some(Unloaded::StartedBelow),
                    Client::Codex => (!trusted).then_some(Unloaded::UntrustedProject),
                };
                sources.add(client, &settings.join(name), Scope::Project, unloaded);
            }
        }
        sources
    }

    fn add(&mut self, client: Client, path: &Path, scope: Scope, unloaded: Option<Unloaded>) {
        match Settings::read(client, path) {
            Ok(settings) => self.files.push(Source { settings, scope, unloaded }),
            Err(cause) => self.broken.push(cause),
        }
    }

    /// The user's `config.toml`, where Codex keeps what they trust.
    pub fn codex_config(&self) -> &Value {
        let own = |source: &&Source| source.scope == Scope::User && source.settings.path.ends_with("config.toml");
        self.files.iter().find(own).map_or(&Value::Null, |source| &source.settings.value)
    }

    fn codex_trusts(&self, project: &Path) -> bool {
        let mut projects = self.codex_config()["projects"].as_object().into_iter().flatten();
        projects.any(|(path, entry)| entry["trust_level"] == "trusted" && same_file(Path::new(path), project))
    }

    /// The file that turns all hooks off, if one does.
    pub fn off_switch(&self) -> Option<&Path> {
        let mut says = self.files.iter().filter(|source| source.unloaded.is_none()).filter_map(|source| {
            let value = &source.settings.value;
            let off = match source.settings.client {
                Client::Claude => value["disableAllHooks"].as_bool()?,
                Client::Codex => !value["features"]["hooks"].as_bool().or(value["features"]["codex_hooks"].as_bool())?,
            };
            Some((source, off))
        });
        // The nearest file wins, except that a project cannot turn on what a user of Claude Code turned off.
        let by_user = |(source, off): &(&Source, bool)| {
            *off && source.scope == Scope::User && source.settings.client == Client::Claude
        };
        let (source, off) = says.clone().find(by_user).or_else(|| says.next_back())?;
        off.then_some(&source.settings.path)
    }
}
