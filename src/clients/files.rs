//! The clients' own files, for the guards that keep agents away from them.

use std::path::{Path, PathBuf};

use super::list::ALL;
use super::profile::{Credentials, OffSwitch, Profile};
use crate::model::value::Value;

const LOADED_ENDINGS: [&str; 4] = ["json", "toml", "js", "ts"];

fn profiles() -> impl Iterator<Item = &'static Profile> {
    ALL.iter().map(|client| client.profile())
}

/// The files and folders of a project that decide which hooks run, from its root.
pub fn project_settings() -> impl Iterator<Item = &'static str> {
    profiles().flat_map(|profile| profile.project_settings).copied()
}

/// The files and folders of this user that decide which hooks run.
pub fn user_settings() -> impl Iterator<Item = PathBuf> {
    profiles().flat_map(|profile| {
        let home = (profile.home)();
        profile.user_settings.iter().filter_map(move |name| Some(home.as_ref()?.join(name)))
    })
}

/// Whether a path in lower case is, or lies in, the hook settings of any project or of the machine.
pub fn is_settings(path: &Path) -> bool {
    // A folder of hooks may also hold a team's notes and git's own hooks, which no client loads.
    let is_loaded = path.extension().is_some_and(|ending| LOADED_ENDINGS.iter().any(|loaded| ending == *loaded));
    let folder = if is_loaded { path.parent() } else { None };
    let mut names = profiles().flat_map(|profile| profile.project_settings.iter().chain(profile.system_settings));
    names.any(|name| path.ends_with(name) || folder.is_some_and(|folder| folder.ends_with(name)))
}

/// Whether a file holds a client's credentials, for anybody or where the environment has moved them.
/// `resolve` follows the links in a path.
pub fn is_credentials(path: &Path, resolve: impl Fn(&Path) -> PathBuf) -> bool {
    profiles().flat_map(|profile| profile.credentials).any(|Credentials { folder, usual_folder, names }| {
        let is_in = |parent: &Path| {
            parent.ends_with(usual_folder)
                || folder().is_some_and(|folder| parent == folder || parent == resolve(&folder))
        };
        names.iter().any(|name| path.ends_with(name)) && path.parent().is_some_and(is_in)
    })
}

/// Whether `content`, written to a file that serves much else, has a word that turns hooks off there.
pub fn writes_off_switch(path: &Path, content: &str) -> bool {
    profiles().flat_map(|profile| profile.off_words).any(|(file, word)| path.ends_with(file) && content.contains(word))
}

/// The switch among `arguments` with which a client's program turns hooks off. An option's value is left out.
pub fn off_command(program: &str, arguments: &[Value]) -> Option<String> {
    let of_program = profiles().filter(|profile| profile.programs.contains(&program));
    of_program.flat_map(|profile| profile.off_commands).find_map(|switch| match switch {
        OffSwitch::Words(words) => {
            let mut rest = arguments.iter();
            words
                .iter()
                .all(|word| rest.any(|argument| argument.split('@').next() == Some(*word)))
                .then(|| words.join(" "))
        }
        OffSwitch::Option { names, turns_off } => {
            names.iter().find(|name| values_of(name, arguments).any(turns_off)).map(|name| format!("{name} …"))
        }
    })
}

/// Each value of an option, whether it follows the name or is joined to it.
fn values_of<'a>(option: &'a str, arguments: &'a [Value]) -> impl Iterator<Item = &'a str> {
    let is_short = !option.starts_with("--");
    arguments.iter().enumerate().filter_map(move |(position, argument)| match argument.strip_prefix(option)? {
        "" => arguments.get(position + 1).map(|value| &**value),
        joined => joined.strip_prefix('=').or(is_short.then_some(joined)),
    })
}

/// The instruction files of all clients, each once.
pub fn instruction_files() -> std::collections::BTreeSet<&'static str> {
    profiles().map(|profile| profile.instructions).collect()
}

/// Where this user's transcripts are kept.
pub fn transcript_folders() -> impl Iterator<Item = PathBuf> {
    profiles().filter_map(|profile| Some((profile.home)()?.join(profile.transcripts?)))
}
