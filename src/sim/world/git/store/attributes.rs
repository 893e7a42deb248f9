//! How git converts a file's content on its way into the repository, as `.gitattributes` files say.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix_glob::Pattern;
use gix_glob::pattern::Case;

use super::ignore;
use crate::model::limits;
use crate::platform::{files, names};

/// What git does besides converting line ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// The name of the clean filter.
    pub filter: Option<String>,
    /// `ident`, or a `working-tree-encoding`.
    pub rewrites_text: bool,
}

struct Rule {
    pattern: Pattern,
    attributes: Vec<String>,
}

pub struct Attributes {
    top: PathBuf,
    /// The user's file, which every other overrides, and the repository's private one, which overrides all.
    outer_files: [PathBuf; 2],
    files: RefCell<BTreeMap<PathBuf, Rc<Vec<Rule>>>>,
}

impl Attributes {
    pub fn new(top: &Path, users_file: PathBuf, private_file: PathBuf) -> Self {
        Self { top: top.to_owned(), outer_files: [users_file, private_file], files: RefCell::default() }
    }

    pub fn conversion(&self, relative: &Path) -> Conversion {
        let ([users_file, private_file], top) = (self.outer_files.clone(), Path::new(""));
        let mut files = vec![(private_file, top)];
        files.extend(relative.ancestors().skip(1).map(|folder| (self.top.join(folder).join(".gitattributes"), folder)));
        files.push((users_file, top));
        let (mut filter, mut has_ident, mut has_encoding) = (None, false, false);
        for (file, folder) in files.into_iter().rev() {
            let (rules, path) =
                (self.rules(file), &*names::to_bytes(relative.strip_prefix(folder).unwrap_or(relative)));
            let matching = rules.iter().filter(|rule| ignore::matches(&rule.pattern, path, false, Case::Sensitive));
            for attribute in matching.flat_map(|rule| &rule.attributes) {
                let (name, value) = attribute.split_once('=').unzip();
                let is_set = !attribute.starts_with(['-', '!']);
                match name.unwrap_or(attribute).trim_start_matches(['-', '!']) {
                    "filter" => filter = value.map(str::to_owned),
                    "ident" => has_ident = is_set,
                    "working-tree-encoding" => has_encoding = value.is_some(),
                    _ => {}
                }
            }
        }
        Conversion { filter, rewrites_text: has_ident || has_encoding }
    }

    fn rules(&self, file: PathBuf) -> Rc<Vec<Rule>> {
        let read = |file: &PathBuf| {
            let text = files::read_regular(file, limits::FILE_BYTES).unwrap_or_default();
            Rc::new(ignore::lines(&text).filter_map(rule).collect())
        };
        self.files.borrow_mut().entry(file).or_insert_with_key(read).clone()
    }
}

/// `None` for a line that says nothing about conversions.
fn rule(line: &[u8]) -> Option<Rule> {
    let line = str::from_utf8(line).ok()?.trim_start();
    let (pattern, rest) =
        line.strip_prefix('"').map_or_else(|| line.split_once([' ', '\t']), |line| line.split_once('"'))?;
    let converts = |attribute: &&str| ["filter", "ident", "encoding"].iter().any(|name| attribute.contains(name));
    let attributes: Vec<_> = rest.split_ascii_whitespace().filter(converts).map(str::to_owned).collect();
    (!attributes.is_empty()).then_some(Rule { pattern: Pattern::from_bytes(pattern.as_bytes())?, attributes })
}

pub fn with_plain_line_ends(content: &[u8]) -> Vec<u8> {
    let lines = content.split_inclusive(|&byte| byte == b'\n');
    lines
        .flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |text| [text, b"\n"]))
        .flatten()
        .copied()
        .collect()
}
