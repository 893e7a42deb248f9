//! Where things live for this user, and who is running us, as the environment tells it.

use std::env;
use std::path::{Path, PathBuf};

use super::names;

pub const PROJECT_POLICY: &str = ".monban.toml";

/// The words by which git's `pre-push` hook is known to call monban.
pub const BACKSTOP_MARK: &str = "monban pre-push";

/// The script that lefthook runs monban from, inside its folder of scripts.
pub const LEFTHOOK_SCRIPT: &str = "pre-push/monban.sh";

/// The absolute path that a variable of the environment holds.
pub fn named_by(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(|path| names::normal(path.into())).filter(|path| path.is_absolute())
}

/// On Windows only some shells set `HOME`, and the clients do not go by it.
pub fn home() -> Option<PathBuf> {
    if cfg!(windows) { named_by("USERPROFILE").or_else(|| named_by("HOME")) } else { named_by("HOME") }
}

/// The folder that `variable` names, or else `default` inside the home folder.
pub fn folder(variable: &str, default: &str) -> Option<PathBuf> {
    named_by(variable).or_else(|| Some(home()?.join(default)))
}

pub fn user_policy() -> Option<PathBuf> {
    let usual = || if cfg!(windows) { folder("APPDATA", "AppData/Roaming") } else { Some(home()?.join(".config")) };
    Some(named_by("XDG_CONFIG_HOME").or_else(usual)?.join("monban/config.toml"))
}

pub fn state() -> Option<PathBuf> {
    if cfg!(windows) && named_by("XDG_STATE_HOME").is_none() {
        return Some(local_to_windows()?.join("state"));
    }
    Some(folder("XDG_STATE_HOME", ".local/state")?.join("monban"))
}

/// Where `install` keeps a copy of a binary that came in a package. A project's committed command names this place, so no
/// variable moves it.
pub fn kept_program() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(local_to_windows()?.join("bin/monban.exe"));
    }
    Some(home()?.join(".local/share/monban/bin/monban"))
}

/// What is made here inherits the profile's access list, which keeps other users out, and does not roam.
fn local_to_windows() -> Option<PathBuf> {
    Some(folder("LOCALAPPDATA", "AppData/Local")?.join("monban"))
}

/// Where git keeps the settings of the whole machine, if it was installed as usual.
pub fn git_system_config() -> PathBuf {
    if cfg!(unix) {
        return "/etc/gitconfig".into();
    }
    let installed =
        [("LOCALAPPDATA", "Programs/Git"), ("ProgramFiles", "Git"), ("USERPROFILE", "scoop/apps/git/current")];
    let mut files = installed.iter().filter_map(|(base, git)| Some(named_by(base)?.join(git).join("etc/gitconfig")));
    files.find(|file| file.exists()).unwrap_or_default()
}

/// The temporary folders that the environment names.
pub fn temporary() -> impl Iterator<Item = PathBuf> {
    let variables: &[&str] = if cfg!(windows) { &["TMPDIR", "TMP", "TEMP"] } else { &["TMPDIR"] };
    let of_system = if cfg!(windows) { named_by("SystemRoot").map(|windows| windows.join("Temp")) } else { None };
    variables.iter().filter_map(|variable| named_by(variable)).chain(of_system)
}

/// The file that a POSIX shell on this machine means by a path. Git Bash has the drives and `/tmp` elsewhere.
pub fn meant_by_shell(path: PathBuf) -> PathBuf {
    let path = names::normal(path);
    match path.strip_prefix("/tmp") {
        Ok(rest) if cfg!(windows) => names::normal(env::temp_dir()).join(rest),
        _ => path,
    }
}

/// The running binary, with every link resolved.
pub fn own_program() -> std::io::Result<PathBuf> {
    names::real(&env::current_exe()?)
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
