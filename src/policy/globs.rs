//! One list of `.gitignore` lines from a policy file, tied to the folder where it starts.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::as_meant::paths;
use super::site::physical;
use crate::model::pattern::{self, PathRules};
use crate::platform::comparison::{Comparison, StoredNames};
use crate::platform::{names, places};

/// A line starts at the project's root, or with `~/` at the home folder, or with `//` at `/`.
/// A `!` takes back only from its own list, so no file can use one against another.
#[derive(Debug)]
pub struct Globs {
    base: Rc<Path>,
    lines: Vec<String>,
    /// What the file says. One entry may stand for several lines.
    entries: Vec<String>,
    /// Whether the project's lines also hold outside it, read from `/`.
    everywhere: bool,
    comparison: OnceCell<Comparison>,
    parsed: OnceCell<Parsed>,
}

#[derive(Debug)]
struct Parsed {
    inside: PathRules,
    absolute: PathRules,
}

impl Globs {
    pub(super) fn new(base: &Rc<Path>, lines: Vec<String>) -> Self {
        let (comparison, parsed) = Default::default();
        Self { base: Rc::clone(base), lines, entries: Vec::new(), everywhere: false, comparison, parsed }
    }

    /// Names are compared as the project's disk compares them.
    fn comparison(&self) -> Comparison {
        *self.comparison.get_or_init(|| Comparison::in_folder(&self.base))
    }

    pub(super) fn everywhere(self, everywhere: bool) -> Self {
        Self { everywhere, ..self }
    }

    pub(super) fn read_from(self, entries: Vec<String>) -> Self {
        Self { entries, ..self }
    }

    /// The paths that the list names, and of which no reading `is_there`.
    pub fn absent(&self, is_there: impl Fn(&str) -> bool) -> Vec<String> {
        self.entries.iter().flat_map(|entry| paths::absent(entry, &self.base, &is_there)).collect()
    }

    pub fn base(&self) -> &Path {
        &self.base
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether the list covers an absolute path, itself or through a folder above it.
    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        if self.lines.is_empty() {
            return false;
        }
        let Parsed { inside, absolute } = self.parsed.get_or_init(|| self.parse());
        let (path, base) = (self.comparison().path_key(path), self.comparison().path_key(&self.base));
        let from_top = &*names::from_top(&path);
        let relative = path.strip_prefix(base).ok().or(self.everywhere.then_some(from_top));
        relative.is_some_and(|relative| inside.covers(relative, is_folder)) || absolute.covers(from_top, is_folder)
    }

    /// The files and folders outside which the list covers nothing, so that a search can skip the rest.
    pub fn reaches(&self) -> Vec<PathBuf> {
        let stored = StoredNames::default();
        let reach = |line: &String| {
            let (start, line) = match from_top(line) {
                Some(absolute) => (Path::new("/"), absolute),
                None => (self.base(), line.clone()),
            };
            let anchored = line.trim_end_matches('/').contains('/');
            let parts = line.split('/').filter(|part| anchored && !matches!(*part, "" | "."));
            let literal = parts.take_while(|part| !pattern::has_wildcard(part) && !part.contains('\\'));
            let reach = names::normal(literal.fold(start.to_owned(), |path, part| path.join(part)));
            if self.comparison() == Comparison::EXACT { reach } else { stored.respell(&reach) }
        };
        self.lines.iter().filter(|line| !line.starts_with('!')).map(reach).collect()
    }

    fn parse(&self) -> Parsed {
        let rules = |lines: Vec<String>| {
            let keys: Vec<_> = lines.iter().map(|line| self.comparison().key(line)).collect();
            PathRules::new(keys.iter().map(|key| &**key))
        };
        let inside = self.lines.iter().filter(|line| !leaves_project(line)).cloned().collect();
        Parsed { inside: rules(inside), absolute: rules(self.lines.iter().filter_map(|line| from_top(line)).collect()) }
    }
}

fn leaves_project(line: &str) -> bool {
    let line = line.strip_prefix('!').unwrap_or(line);
    line.starts_with("~/") || line.starts_with("//")
}

/// A line that starts with `~/` or `//`, rewritten to start at `/`.
fn from_top(line: &str) -> Option<String> {
    let (sign, line) = line.strip_prefix('!').map_or(("", line), |rest| ("!", rest));
    let mut rewritten = sign.to_owned();
    let rest = match line.strip_prefix("~/") {
        Some(rest) => {
            let home = format!("/{}", names::to_text(&names::from_top(&physical(&places::home()?))));
            pattern::push_escaped(&mut rewritten, home.trim_end_matches('/'));
            rest
        }
        None => line.strip_prefix("//")?,
    };
    Some(format!("{rewritten}/{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_meet_names_as_the_disk_compares_them() {
        let lines = ["config/**", "Docs/", "!docs/OPEN.md", "ガイド/", "//srv/Keys/"];
        for (path, exactly, loosely) in [
            ("/p/config/a", true, true),
            ("/p/Config/a", false, true),
            ("/P/docs/a", false, true),
            ("/p/Docs/open.md", true, false),
            ("/p/カ\u{3099}イト\u{3099}/a", false, true),
            ("/srv/keys/a", false, true),
            ("/p/configs/a", false, false),
        ] {
            for (comparison, expected) in [(Comparison::EXACT, exactly), (Comparison::LOOSEST, loosely)] {
                let globs = Globs::new(&Path::new("/p").into(), lines.map(String::from).into());
                let globs = Globs { comparison: comparison.into(), ..globs };
                assert_eq!(globs.covers(Path::new(path), false), expected, "{path} {comparison:?}");
            }
        }
    }
}
