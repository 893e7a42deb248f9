//! The ignore rules that hold in one folder of a checkout.

use std::sync::Arc;

use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

/// Cheap to clone: a folder shares the rules of the folders above it.
#[derive(Clone)]
pub struct Ignores {
    nearest: Option<Arc<IgnoreFile>>,
    case: Case,
    /// The folder is ignored itself, and then no rule can take back anything inside it.
    pub covers_all: bool,
}

struct IgnoreFile {
    patterns: Vec<Pattern>,
    /// How many bytes of a path name the folder of this file.
    prefix: usize,
    outer: Option<Arc<IgnoreFile>>,
}

impl Ignores {
    pub fn new(ignores_case: bool) -> Self {
        Self { nearest: None, case: if ignores_case { Case::Fold } else { Case::Sensitive }, covers_all: false }
    }

    /// With the rules of an ignore file in `folder`, which override the earlier ones.
    pub fn with_file(mut self, folder: &[u8], text: &[u8]) -> Self {
        let patterns: Vec<_> =
            lines(text).filter_map(|line| Pattern::from_bytes(without_trailing_spaces(line))).collect();
        if !patterns.is_empty() {
            let prefix = if folder.is_empty() { 0 } else { folder.len() + 1 };
            self.nearest = Some(Arc::new(IgnoreFile { patterns, prefix, outer: self.nearest.take() }));
        }
        self
    }

    /// The rules for a child folder, before its own file is read.
    pub fn entering(&self, folder: &[u8]) -> Self {
        Self { covers_all: self.covers(folder, true), ..self.clone() }
    }

    /// Whether a child of this folder is ignored. `path` is from the top of the checkout.
    pub fn covers(&self, path: &[u8], is_folder: bool) -> bool {
        let mut files = std::iter::successors(self.nearest.as_deref(), |file| file.outer.as_deref());
        let last_match = |file: &IgnoreFile| {
            let path = path.get(file.prefix..)?;
            let rule = file.patterns.iter().rev().find(|rule| matches(rule, path, is_folder, self.case))?;
            Some(!rule.is_negative())
        };
        self.covers_all || files.find_map(last_match).unwrap_or(false)
    }
}

/// `path` is from the folder of the file that has the pattern.
pub fn matches(pattern: &Pattern, path: &[u8], is_folder: bool, case: Case) -> bool {
    let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
    pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), case, Mode::NO_MATCH_SLASH_LITERAL)
}

/// The lines of an ignore or attributes file that say something.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let lines = text.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.filter(|line| !matches!(line, [] | [b'#', ..]))
}

/// A space after a backslash stays.
fn without_trailing_spaces(mut line: &[u8]) -> &[u8] {
    while let Some(shorter) = line.strip_suffix(b" ").filter(|shorter| !shorter.ends_with(b"\\")) {
        line = shorter;
    }
    line
}
