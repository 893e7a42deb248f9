//! The system's paths as bytes and as text, which have `/` between their names on every system.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use super::path::{Notation, Root, SpelledPath, System};

/// A name need not be UTF-8, and keeps its bytes.
pub fn to_bytes(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) && bytes.contains(&b'\\') {
        bytes.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
    } else {
        bytes.into()
    }
}

#[cfg(unix)]
pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(windows)]
pub fn from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// For people and for patterns. Bytes that are not UTF-8 are lost.
pub fn to_text(path: &Path) -> Cow<'_, str> {
    let text = path.to_string_lossy();
    if cfg!(windows) { text.replace('\\', "/").into() } else { text }
}

/// A path that the environment, a client or the system itself spelled, in normal form.
pub fn normal(path: PathBuf) -> PathBuf {
    if cfg!(windows) {
        SpelledPath::read(&path.to_string_lossy(), Notation::HERE).normal(System::HERE).into()
    } else {
        path
    }
}

/// An existing path with every link resolved. Unlike `canonicalize`, this gives no `\\?\` on Windows.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    if is_working_folder(path) { Ok(path.to_owned()) } else { path.canonicalize().map(normal) }
}

/// Whether this is, letter for letter, the folder that the process runs in. Linux names that one with no link in it, so
/// one question takes the place of one for each name.
pub fn is_working_folder(path: &Path) -> bool {
    static WORKING_FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    cfg!(target_os = "linux") && WORKING_FOLDER.as_ref().is_some_and(|folder| folder.as_os_str() == path.as_os_str())
}

/// `starts_with` for two resolved paths, at a fraction of its cost.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (to_bytes(path), to_bytes(folder));
    path.strip_prefix(&*folder).is_some_and(|rest| matches!(rest, [] | [b'/', ..]) || folder.ends_with(b"/"))
}

/// The name of the program that a word starts: `git` for `/usr/bin/git`, and for `git.exe`, which WSL runs too.
pub fn of_program(word: &str) -> Cow<'_, str> {
    let name = word.rsplit(Notation::HERE.separators()).find(|name| !name.is_empty()).unwrap_or(word);
    let stem = |ending: &str| name.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(ending));
    // `npm.cmd` is npm, but `./install.cmd` is somebody's script.
    match stem("exe").or_else(|| if name == word { stem("cmd") } else { None }) {
        Some((stem, _)) => stem.to_ascii_lowercase().into(),
        // The disks that these systems keep their programs on find `Git` too.
        None if cfg!(any(windows, target_os = "macos")) => name.to_ascii_lowercase().into(),
        None => name.into(),
    }
}

/// The root of a path as one step, and then each name. Pushing them in turn makes the path again.
pub fn steps(path: &Path) -> impl DoubleEndedIterator<Item = OsString> {
    let has_prefix = matches!(path.components().next(), Some(Component::Prefix(_)));
    path.components().filter_map(move |part| match part {
        Component::Prefix(prefix) => {
            let root = format!("{}/", prefix.as_os_str().display());
            Some(SpelledPath::read(&root, Notation::Windows).normal(System::Windows).into())
        }
        Component::RootDir if has_prefix => None,
        _ => Some(part.as_os_str().into()),
    })
}

/// An absolute path as a relative one from `/`. A drive is a folder there, as in Git Bash: `c/Users`.
pub fn from_top(path: &Path) -> Cow<'_, Path> {
    if cfg!(unix) {
        return path.strip_prefix("/").unwrap_or(path).into();
    }
    let text = to_text(path);
    let spelled = SpelledPath::read(&text, Notation::Windows);
    let start = match spelled.root {
        Root::Drive(letter) => letter.to_ascii_lowercase().to_string(),
        Root::Share { server, share } => format!("{server}/{share}"),
        _ => String::new(),
    };
    spelled.names().fold(PathBuf::from(start), |path, name| path.join(name)).into()
}
