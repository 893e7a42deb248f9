//! One list of `.gitignore` lines from a policy file, tied to the folder where it starts.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::site::physical;
use crate::model::pattern::{self, PathRules};
use crate::platform::places;

/// A line starts at the project's root, or with `~/` at the home folder, or with `//` at `/`.
/// A `!` takes back only from its own list, so no file can use one against another.
#[derive(Debug)]
pub struct Globs {
    base: Rc<Path>,
    lines: Vec<String>,
    /// Whether the project's lines also hold outside it, read from `/`.
    everywhere: bool,
    parsed: OnceCell<Parsed>,
}

#[derive(Debug)]
struct Parsed {
    inside: PathRules,
    absolute: PathRules,
}

impl Globs {
    pub(super) fn new(base: &Rc<Path>, lines: Vec<String>) -> Self {
        Self { base: Rc::clone(base), lines, everywhere: false, parsed: OnceCell::new() }
    }

    pub(super) fn everywhere(self, everywhere: bool) -> Self {
        Self { everywhere, ..self }
    }

    pub fn base(&self) -> &Path {
        &self.base
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether the list covers an absolute path, itself or through a folder above it.
    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let Parsed { inside, absolute } = self.parsed.get_or_init(|| self.parse());
        let from_top = path.strip_prefix("/").unwrap_or(path);
        let relative = path.strip_prefix(&self.base).ok().or(self.everywhere.then_some(from_top));
        relative.is_some_and(|relative| inside.covers(relative, is_folder)) || absolute.covers(from_top, is_folder)
    }

    /// The files and folders outside which the list covers nothing, so that a search can skip the rest.
    pub fn reaches(&self) -> Vec<PathBuf> {
        let reach = |line: &String| {
            let (start, line) = match from_top(line) {
                Some(absolute) => (Path::new("/"), absolute),
                None => (self.base(), line.clone()),
            };
            let anchored = line.trim_end_matches('/').contains('/');
            let parts = line.split('/').filter(|part| anchored && !matches!(*part, "" | "."));
            let literal = parts.take_while(|part| !pattern::has_wildcard(part) && !part.contains('\\'));
            literal.fold(start.to_owned(), |path, part| path.join(part))
        };
        self.lines.iter().filter(|line| !line.starts_with('!')).map(reach).collect()
    }

    fn parse(&self) -> Parsed {
        let absolute: Vec<_> = self.lines.iter().filter_map(|line| from_top(line)).collect();
        let inside = self.lines.iter().map(String::as_str).filter(|line| !leaves_project(line));
        Parsed { inside: PathRules::new(inside), absolute: PathRules::new(absolute.iter().map(String::as_str)) }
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
            pattern::push_escaped(&mut rewritten, physical(&places::home()?).to_str()?.trim_end_matches('/'));
            rest
        }
        None => line.strip_prefix("//")?,
    };
    Some(format!("{rewritten}/{rest}"))
}
