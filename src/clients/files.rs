//! The clients' own files, for the guards that keep agents away from them.

use std::path::{Path, PathBuf};

use super::client::Profile;
use super::list::ALL;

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
    let mut names = profiles().flat_map(|profile| profile.project_settings.iter().chain(profile.system_settings));
    names.any(|name| path.ends_with(name) || path.parent().is_some_and(|folder| folder.ends_with(name)))
}

/// Whether a file holds a client's credentials, for anybody or where the environment has moved them.
/// `resolve` follows the links in a path.
pub fn is_credentials(path: &Path, resolve: impl Fn(&Path) -> PathBuf) -> bool {
    profiles().any(|profile| {
        let has_the_name = |own: &&&str| Path::new(own).file_name() == path.file_name();
        profile.credentials.iter().filter(has_the_name).any(|own| {
            let is_moved = |home: PathBuf| [resolve(&home), home].iter().any(|home| *path == home.join(own));
            path.ends_with(Path::new(profile.usual_home).join(own)) || (profile.home)().is_some_and(is_moved)
        })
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
