//! Comparing names as the disk does, which may ignore their case and how their accents are encoded.
//!
//! Every system has disks of both kinds, so the disk itself is asked: does it find a name under another spelling?

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::names;

/// A folder with more entries than this is not read to its end.
const MOST_ENTRIES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub ignores_case: bool,
    /// Whether `ガ` as one character and as `カ` with a mark are the same name, as they are on macOS.
    pub ignores_composition: bool,
}

impl Comparison {
    pub const EXACT: Self = Self { ignores_case: false, ignores_composition: false };
    pub const LOOSEST: Self = Self { ignores_case: true, ignores_composition: true };

    /// How names are compared in a folder. One that does not exist yet will be like the nearest above it.
    pub fn in_folder(folder: &Path) -> Self {
        let ignores_case = |path: &Path| {
            let other = path.with_file_name(in_other_case(path.file_name()?.to_str()?)?);
            path.symlink_metadata().is_ok().then(|| other.symlink_metadata().is_ok() && !are_both_listed(path, &other))
        };
        let ignores_case = ignores_case(&folder.join(".git")).or_else(|| folder.ancestors().find_map(ignores_case));
        let ignores_case = ignores_case.unwrap_or(cfg!(any(windows, target_os = "macos")));
        // There may be no name to try this on. Linux's own disks ignore both or neither, and those of Windows never this.
        Self { ignores_case, ignores_composition: cfg!(target_os = "macos") || (cfg!(unix) && ignores_case) }
    }

    /// A text that is equal for just those names, paths or patterns that the disk takes for the same.
    pub fn key(self, text: &str) -> Cow<'_, str> {
        if self == Self::EXACT || is_own_key(text) {
            return text.into();
        }
        let mut key = text.to_owned();
        if self.ignores_case {
            // By way of the capitals, so that letters with two small forms meet.
            key = key.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect();
        }
        if self.ignores_composition { key.nfc().collect::<String>().into() } else { key.into() }
    }

    pub fn path_key(self, path: &Path) -> Cow<'_, Path> {
        match path.to_str().map(|text| self.key(text)) {
            Some(Cow::Owned(key)) => PathBuf::from(key).into(),
            _ => path.into(),
        }
    }
}

/// Whether a text is its own key on every disk.
fn is_own_key(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
}

fn in_other_case(name: &str) -> Option<String> {
    [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter().find(|other| other != name)
}

/// `Makefile` may stand beside `MAKEFILE` on a disk that tells them apart.
fn are_both_listed(path: &Path, other: &Path) -> bool {
    let is_either = |name: &OsString| [path, other].iter().any(|one| one.file_name() == Some(name));
    cfg!(target_os = "linux") && path.parent().is_some_and(|folder| list(folder).filter(is_either).count() == 2)
}

fn list(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    folder.read_dir().into_iter().flatten().flatten().take(MOST_ENTRIES).map(|entry| entry.file_name())
}

/// Finds the names under which the disk keeps files, and remembers what it learns of each folder.
#[derive(Default)]
pub struct StoredNames {
    folders: RefCell<BTreeMap<OsString, Folder>>,
    /// A folder that is known to be spelled as it is stored, and those above it.
    exact: PathBuf,
}

#[derive(Default)]
struct Folder {
    ignores_case: Option<bool>,
    /// The names by their loosest keys.
    listing: OnceCell<BTreeMap<String, Vec<OsString>>>,
}

impl StoredNames {
    /// Takes all the names in a real path to be as they are stored, if the disk tells the case of the last one.
    /// A folder that does is hardly ever inside one that does not. False if nothing was learnt.
    pub fn learn_from(&mut self, real: &Path) -> bool {
        let other = real.file_name().and_then(OsStr::to_str).filter(|name| name.is_ascii()).and_then(in_other_case);
        let is_exact = other.is_some_and(|other| real.with_file_name(other).symlink_metadata().is_err());
        if is_exact {
            self.exact = real.to_owned();
        }
        is_exact
    }

    /// The name that the disk keeps for what it finds at `path`, if that is another spelling.
    pub fn other_spelling(&self, path: &Path) -> Option<OsString> {
        let (above, name) = (path.parent()?, path.file_name()?);
        if names::is_within(&self.exact, path) {
            return None;
        }
        // These systems tell the name in one step. Windows also gives the long name for one such as `PROGRA~1`.
        if cfg!(any(windows, target_os = "macos"))
            && !path.is_symlink()
            && let Ok(real) = names::real(path)
            && real.parent() == Some(above)
        {
            return real.file_name().filter(|stored| *stored != name).map(OsStr::to_owned);
        }
        let (text, mut folders) = (name.to_str()?, self.folders.try_borrow_mut().ok()?);
        let folder = folders.entry(above.into()).or_default();
        let is_found = |other: String| other != text && above.join(other).symlink_metadata().is_ok();
        if folder.ignores_case.is_none() {
            folder.ignores_case = in_other_case(text).map(is_found);
        }
        let others = || [text.nfc().collect(), text.nfd().collect(), text.to_uppercase(), text.to_lowercase()];
        if folder.ignores_case != Some(true) && (text.is_ascii() || !others().into_iter().any(is_found)) {
            return None;
        }
        stored_among(folder.listing.get_or_init(|| by_key(list(above))), name)
    }

    /// A path as the disk spells it, as far as it exists. No link is resolved.
    pub fn respell(&self, path: &Path) -> PathBuf {
        names::steps(path).fold(PathBuf::new(), |above, name| {
            let typed = above.join(name);
            let stored = typed.symlink_metadata().ok().and_then(|_| self.other_spelling(&typed));
            stored.map_or(typed, |name| above.join(name))
        })
    }
}

fn by_key(names: impl Iterator<Item = OsString>) -> BTreeMap<String, Vec<OsString>> {
    let mut listing = BTreeMap::<_, Vec<_>>::new();
    for name in names {
        listing.entry(Comparison::LOOSEST.key(&name.to_string_lossy()).into_owned()).or_default().push(name);
    }
    listing
}

fn stored_among(listing: &BTreeMap<String, Vec<OsString>>, name: &OsStr) -> Option<OsString> {
    let alike = listing.get(&*Comparison::LOOSEST.key(name.to_str()?))?;
    if alike.iter().any(|stored| stored == name) { None } else { alike.first().cloned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DECOMPOSED: &str = "カ\u{3099}イト\u{3099}.md";

    #[test]
    fn names_are_the_same_where_the_disk_ignores_their_difference() {
        let only_case = Comparison { ignores_case: true, ignores_composition: false };
        for (one, other, on_windows, on_macos) in [
            ("Config", "config", true, true),
            ("ÉTÉ", "été", true, true),
            ("ΟΔΟΣ", "οδος", true, true),
            ("ガイド.md", DECOMPOSED, false, true),
            ("ガイド", "カイト", false, false),
            ("ａ", "a", false, false),
        ] {
            let is_same = |comparison: Comparison| comparison.key(one) == comparison.key(other);
            assert_eq!([Comparison::EXACT, only_case, Comparison::LOOSEST].map(is_same), [false, on_windows, on_macos]);
        }
    }

    #[test]
    fn a_name_that_is_listed_as_typed_is_not_respelled() {
        let listing = by_key(["config", "Makefile", "makefile", DECOMPOSED].into_iter().map(OsString::from));
        for (typed, stored) in [
            ("CONFIG", Some("config")),
            ("config", None),
            ("makefile", None),
            ("ガイド.MD", Some(DECOMPOSED)),
            ("x", None),
        ] {
            assert_eq!(stored_among(&listing, typed.as_ref()), stored.map(OsString::from), "{typed}");
        }
    }

    #[test]
    fn the_disk_at_hand_is_described_as_it_behaves() {
        let folder = tempfile::tempdir().unwrap();
        let top = names::real(folder.path()).unwrap();
        std::fs::create_dir_all(top.join("project/config")).unwrap();
        let typed = top.join("project/Config");
        assert_eq!(Comparison::in_folder(&top.join("project/config/new")).ignores_case, typed.exists());
        let expected = if typed.exists() { top.join("project/config/New") } else { typed.join("New") };
        assert_eq!(StoredNames::default().respell(&typed.join("New")), expected);
    }
}
