//! Where things live for this user, and who is running us, as the environment tells it.

use std::env;
use std::path::{Path, PathBuf};

pub const PROJECT_POLICY: &str = ".monban.toml";

/// The words by which git's `pre-push` hook is known to call monban.
pub const BACKSTOP_MARK: &str = "monban pre-push";

/// The script that lefthook runs monban from, inside its folder of scripts.
pub const LEFTHOOK_SCRIPT: &str = "pre-push/monban.sh";

pub fn home() -> Option<PathBuf> {
    env::var_os("HOME").map(PathBuf::from).filter(|home| home.is_absolute())
}

/// The folder that `variable` names, or else `default` inside the home folder.
pub fn folder(variable: &str, default: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(home()?.join(default)))
}

pub fn user_policy() -> Option<PathBuf> {
    Some(folder("XDG_CONFIG_HOME", ".config")?.join("monban/config.toml"))
}

pub fn state() -> Option<PathBuf> {
    Some(folder("XDG_STATE_HOME", ".local/state")?.join("monban"))
}

/// A path as people write it, with `~` for the home folder.
pub fn shown(path: &Path) -> PathBuf {
    let inside = home().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?)));
    inside.unwrap_or_else(|| path.to_owned())
}

/// The top folder of the checkout that holds `path`, found without opening the repository.
pub fn checkout_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok())
}
