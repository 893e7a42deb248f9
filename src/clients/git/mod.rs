//! The `pre-push` hook: where git looks for it, and sharing that one name with a hook that is there already.

mod hook_manager;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

pub use hook_manager::{Edit, HookManager};

use crate::model::limits::FILE_BYTES;
use crate::model::message::Message;
use crate::platform::places;
use crate::platform::shell;
use crate::platform::{files, names, replace};

const SCRIPT: &str = include_str!("pre-push.sh");
const PROGRAM: &str = "@PROGRAM@";
const EARLIER: &str = "@EARLIER@";
/// Holds the binary's path where the script may be committed, and so must not.
const PATH_KEY: &str = "monban.path";

/// What the file called `pre-push` is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occupant {
    Nothing,
    /// The script that monban wrote, with its text.
    Monban(String),
    /// Somebody's own hook, which calls monban.
    CallsMonban,
    Other,
}

/// Where the hooks folder is, which decides who else sees a change to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    GitFolder,
    /// In the working tree, where it can be committed.
    Tracked,
    /// In the working tree and ignored, as the output of a hook manager is.
    Generated,
    /// Anywhere else, where other repositories may use it too.
    Outside,
}

#[derive(Debug)]
pub struct GitHook {
    folder: PathBuf,
    pub path: PathBuf,
    /// Where the hook that was there before is kept.
    pub earlier: PathBuf,
    pub location: Location,
    pub occupant: Occupant,
    /// The tool that writes this hook anew at each of its installs.
    pub manager: Option<HookManager>,
}

/// Runs git, which knows `core.hooksPath` and every repository format. `None` means that it said no.
pub fn git(folder: &Path, arguments: &[impl AsRef<OsStr>]) -> Option<Vec<u8>> {
    let output = Command::new("git").args(arguments).current_dir(folder).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| output.stdout.strip_suffix(b"\n").unwrap_or(&output.stdout).to_vec())
}

impl GitHook {
    /// The hook of the repository around `folder`, if there is one.
    pub fn find(folder: &Path) -> Option<Self> {
        let place = |query: &[&str]| {
            let arguments = [&["rev-parse", "--path-format=absolute"], query].concat();
            git(folder, &arguments).map(|path| names::from_bytes(&path))
        };
        let hooks = place(&["--git-path", "hooks"])?;
        let path = hooks.join("pre-push");
        let inside = |query| place(&[query]).is_some_and(|parent| hooks.starts_with(parent));
        let location = if inside("--git-common-dir") {
            Location::GitFolder
        } else if !inside("--show-toplevel") {
            Location::Outside
        } else if git(folder, &["check-ignore".as_ref(), path.as_os_str()]).is_some() {
            Location::Generated
        } else {
            Location::Tracked
        };
        let occupant = match text_of(&path) {
            _ if path.symlink_metadata().is_err() => Occupant::Nothing,
            text if is_our_script(&text) => Occupant::Monban(text),
            text if text.contains(places::BACKSTOP_MARK) => Occupant::CallsMonban,
            _ => Occupant::Other,
        };
        Some(Self {
            folder: folder.to_owned(),
            manager: place(&["--show-toplevel"]).and_then(|top| HookManager::find(&top, &hooks)),
            earlier: hooks.join("pre-push.before-monban"),
            path,
            location,
            occupant,
        })
    }

    /// The script that belongs here.
    pub fn script(&self, program: &Path) -> Result<String, Message> {
        let program = match self.location {
            Location::Tracked => format!("$(git config --local {PATH_KEY} || :)"),
            _ => shell::program_word(program),
        };
        let earlier = text_of(if self.occupant == Occupant::Other { &self.path } else { &self.earlier });
        let earlier = call_to(&earlier).ok_or_else(|| m::hook_needs_its_name(&self.path))?;
        Ok(SCRIPT.replace(EARLIER, &earlier).replace(PROGRAM, &program))
    }

    /// Whether installing `script` would change nothing.
    pub fn is_current(&self, script: &str, program: &Path) -> bool {
        matches!(&self.occupant, Occupant::Monban(text) if text == script)
            && self.is_executable()
            && (self.location != Location::Tracked || self.recorded_program().is_some_and(|path| path == program))
    }

    fn recorded_program(&self) -> Option<PathBuf> {
        git(&self.folder, &["config", "--local", PATH_KEY]).map(|path| names::from_bytes(&path))
    }

    /// Whether there is a monban in any of the places where the script looks.
    pub fn finds_monban(&self) -> bool {
        let text = text_of(&self.path);
        let written = text.lines().find_map(|line| shell_words::split(line.strip_prefix("monban=")?).ok()?.pop());
        let in_cargo = places::home().map(|home| home.join(".cargo/bin/monban"));
        let candidates = [written.map(PathBuf::from), self.recorded_program(), Some("monban".into()), in_cargo];
        candidates.into_iter().flatten().any(|program| which::which(program).is_ok())
    }

    pub fn is_executable(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| files::is_executable(&metadata))
    }

    /// A script that may be committed finds the binary through the repository's own settings.
    pub fn record_program(&self, program: &Path) -> io::Result<()> {
        let set = ["config".as_ref(), "--local".as_ref(), PATH_KEY.as_ref(), program.as_os_str()];
        git(&self.folder, &set).ok_or_else(|| io::Error::other(m::git_config_failed(PATH_KEY)))?;
        Ok(())
    }

    pub fn forget_program(&self) {
        // A teammate who got the script from the repository never had the key.
        let _ = git(&self.folder, &["config", "--local", "--unset", PATH_KEY]);
    }

    pub fn install(&self, script: &str, program: &Path) -> io::Result<()> {
        if self.location == Location::Tracked {
            self.record_program(program)?;
        }
        if self.occupant != Occupant::Other {
            replace::replace_script(&self.path, script.as_bytes())?;
            return replace::make_executable(&self.path);
        }
        self.shelve_stale_copy()?;
        fs::rename(&self.path, &self.earlier)?;
        replace::replace_script(&self.path, script.as_bytes()).inspect_err(|_| {
            let _ = fs::rename(&self.earlier, &self.path);
        })
    }

    /// A hook manager that writes over monban's script leaves the hook before it behind. That is kept too.
    fn shelve_stale_copy(&self) -> io::Result<()> {
        if !self.has_earlier() || text_of(&self.earlier) == text_of(&self.path) {
            return Ok(());
        }
        let mut shelves = (1..).map(|number: u32| self.earlier.with_added_extension(number.to_string()));
        shelves.find(|path| path.symlink_metadata().is_err()).map_or(Ok(()), |free| fs::rename(&self.earlier, free))
    }

    pub fn has_earlier(&self) -> bool {
        self.earlier.symlink_metadata().is_ok()
    }

    /// Takes monban's script out, and puts back the hook that was there before.
    pub fn uninstall(&self) -> io::Result<()> {
        if self.location == Location::Tracked {
            self.forget_program();
        }
        if self.has_earlier() { fs::rename(&self.earlier, &self.path) } else { fs::remove_file(&self.path) }
    }
}

fn text_of(path: &Path) -> String {
    String::from_utf8_lossy(&files::read_regular(path, FILE_BYTES).unwrap_or_default()).into_owned()
}

/// A script that somebody has added to is no longer monban's to replace or remove.
fn is_our_script(text: &str) -> bool {
    let fits = |(line, model): (&str, &str)| match model.split_once(PROGRAM).or(model.split_once(EARLIER)) {
        Some((start, end)) => line.starts_with(start) && line.ends_with(end),
        None => line == model,
    };
    text.lines().count() == SCRIPT.lines().count() && text.lines().zip(SCRIPT.lines()).all(fits)
}

/// The words that run the earlier hook, or `None` if it would not work under another name.
///
/// husky's hooks, and many home-made ones, choose what to do by their own file name. A shell can
/// read such a script from its new place while `$0` stays as it was.
fn call_to(earlier: &str) -> Option<String> {
    let has = |words: &[&str]| words.iter().any(|word| earlier.contains(word));
    match shell_of(earlier) {
        Some(shell) if has(&["$0", "${0"]) && !has(&["BASH_SOURCE", "readlink", "realpath"]) => {
            Some(format!(r#"{shell} -c '. "$0.before-monban"' "$0""#))
        }
        _ if has(&["basename", "${0##"]) && has(&["$0", "${0", "BASH_SOURCE", "argv[0]", "__file__", "__FILE__"]) => {
            None
        }
        _ => Some(r#""$0.before-monban""#.to_owned()),
    }
}

/// The command in a script's first line, if it starts a shell whose `.` leaves `$0` alone.
fn shell_of(script: &str) -> Option<String> {
    let Some(line) = script.lines().next()?.strip_prefix("#!") else { return Some("sh".into()) };
    let words: Vec<_> = line.split_whitespace().filter(|word| !["-", "--"].contains(word)).collect();
    let is_shell = |word: &&str| matches!(word.rsplit('/').next(), Some("sh" | "bash" | "dash"));
    words.iter().any(is_shell).then(|| shell_words::join(words))
}

mod m {
    crate::messages! {
        git_config_failed(key) { en: "git could not set {key}", ja: "git で {key} を設定できませんでした" }
        hook_needs_its_name(path) {
            en: "{path} seems to depend on its own file name, so it was left untouched. Have it run `monban pre-push` with git's input.",
            ja: "{path} は自身のファイル名に依存しているようなので、変更していません。このフックから、git の入力を渡して `monban pre-push` を実行してください。",
        }
    }
}
