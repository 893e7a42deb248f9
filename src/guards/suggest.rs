//! Paths for the commands that advice suggests. Such a command must work when it is pasted in the call's folder.

use std::path::{Component, Path, PathBuf};

use super::context::GuardContext;
use crate::model::message::printable;
use crate::platform::names;

impl GuardContext<'_> {
    /// An absolute path as one shell word.
    pub fn suggest(&self, path: &Path) -> String {
        let folder = self.world.real(self.cwd);
        let is_near = |path: &Path| path.starts_with(&self.world.project);
        if path.starts_with(&folder) || (is_near(path) && is_near(&folder)) {
            return shell_word(&relative(path, &folder));
        }
        match self.world.home.as_ref().and_then(|home| path.strip_prefix(home).ok()) {
            Some(rest) => format!("~/{}", shell_word(rest)),
            None => shell_word(path),
        }
    }

    /// `git`, with `-C` where `place` is in another repository than the call's folder.
    pub fn suggest_git(&self, place: &Path) -> String {
        self.other_checkout(place).map_or_else(|| "git".to_owned(), |top| format!("git -C {}", self.suggest(&top)))
    }

    /// A file as one shell word, to follow [`Self::suggest_git`].
    pub fn suggest_to_git(&self, file: &Path) -> String {
        self.other_checkout(file).map_or_else(|| self.suggest(file), |top| shell_word(&relative(file, &top)))
    }

    fn other_checkout(&self, place: &Path) -> Option<PathBuf> {
        let top = |path: &Path| self.world.untouched().find_repo(path).map(|repo| repo.top);
        let there = top(place)?;
        (top(&self.world.real(self.cwd)).as_ref() != Some(&there)).then_some(there)
    }

    /// A name for a copy of a file that nothing has yet, as one shell word.
    pub fn suggest_backup(&self, path: &Path) -> String {
        self.suggest(&with_suffix(path, &self.free_suffix(&[path])))
    }

    /// A suffix such as `.bak` that none of the files has a copy under.
    pub fn free_suffix(&self, paths: &[&Path]) -> String {
        const ATTEMPTS: usize = 1000;
        let suffixes = (1..=ATTEMPTS).map(|number| if number == 1 { ".bak".into() } else { format!(".{number}.bak") });
        let is_free = |suffix: &String| paths.iter().all(|path| self.world.kind(&with_suffix(path, suffix)).is_none());
        suffixes.into_iter().find(is_free).unwrap_or_else(|| ".orig".into())
    }
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

pub fn shell_word(path: &Path) -> String {
    let bytes = names::to_bytes(path);
    // A program would take such a name for an option, and git would take a colon for a pathspec's magic.
    let start = if matches!(bytes.first(), None | Some(b'-' | b':')) { "./" } else { "" };
    match str::from_utf8(&bytes).ok() {
        Some(text) if text.chars().all(|c| c.is_alphanumeric() || "._/-+@,".contains(c)) => format!("{start}{text}"),
        // PowerShell has no `'\''`, and reads these quotes as bash does.
        Some(text) if text.contains('\'') && text.chars().all(|c| c.is_alphanumeric() || " '._/-+@,()".contains(c)) => {
            format!("\"{start}{text}\"")
        }
        Some(text) if printable(text) == text && !text.contains(['`', '\t']) => {
            format!("'{start}{}'", text.replace('\'', r"'\''"))
        }
        // A message shows neither control characters nor raw bytes, and a backtick would end the quoted command.
        _ => format!("$'{start}{}'", bytes.escape_ascii().to_string().replace('`', r"\x60")),
    }
}
