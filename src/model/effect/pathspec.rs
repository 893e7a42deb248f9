//! Git's way of selecting files, by names and patterns from the top of the checkout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use crate::model::pattern;
use crate::model::value::Value;

/// The default selects all. Cheap to clone, and as quick to ask with thousands of names as with one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pathspec {
    included: Rc<Patterns>,
    excluded: Rc<Patterns>,
    /// Names are compared in their composed form.
    composes: bool,
}

#[derive(Debug, Default, PartialEq)]
struct Patterns {
    /// As they were given.
    all: Vec<String>,
    /// Git tries each as a plain name first, so that `[id].tsx` selects that file.
    names: BTreeSet<String>,
    wildcards: Vec<String>,
}

impl Patterns {
    fn new(all: Vec<String>) -> Self {
        let wildcards = all.iter().filter(|spec| has_wildcard(spec)).cloned().collect();
        Self { names: all.iter().cloned().collect(), wildcards, all }
    }

    fn name(&self, path: &str) -> bool {
        let folders = path.match_indices('/').filter_map(|(slash, _)| path.get(..slash));
        ["", path].into_iter().chain(folders).any(|name| self.names.contains(name))
            || self.wildcards.iter().any(|spec| pattern::matches(spec, path))
    }
}

fn has_wildcard(spec: &str) -> bool {
    pattern::has_wildcard(spec) || spec.contains('\\')
}

impl Pathspec {
    pub fn new(included: Vec<String>, excluded: Vec<String>) -> Self {
        Self { included: Rc::new(Patterns::new(included)), excluded: Rc::new(Patterns::new(excluded)), composes: false }
    }

    /// As git reads it on macOS, where the disk may keep `ガ` as two characters and the index has it as one.
    pub fn composed(included: Vec<String>, excluded: Vec<String>) -> Self {
        let compose = |specs: Vec<String>| specs.iter().map(|spec| spec.nfc().collect()).collect();
        Self { composes: true, ..Self::new(compose(included), compose(excluded)) }
    }

    /// Selects these very paths, and nothing if there are none.
    pub fn of_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let mut all: Vec<_> = paths.into_iter().map(|path| Value::from_path(path).into_string()).collect();
        if all.is_empty() {
            all.push(Self::NOTHING.to_owned());
        }
        let included = Patterns { names: all.iter().cloned().collect(), wildcards: Vec::new(), all };
        Self { included: Rc::new(included), ..Self::default() }
    }

    /// A name that no path in a checkout has.
    pub const NOTHING: &str = "/";

    pub fn included(&self) -> &[String] {
        &self.included.all
    }

    pub fn selects_all(&self) -> bool {
        self.excluded.all.is_empty() && (self.included.all.is_empty() || self.included.names.contains(""))
    }

    pub fn selects(&self, relative: &Path) -> bool {
        self.selects_all() || {
            let path = Value::from_path(relative).into_string();
            let path = if self.composes { path.nfc().collect() } else { path };
            (self.included.all.is_empty() || self.included.name(&path)) && !self.excluded.name(&path)
        }
    }

    /// The files and folders outside which nothing is selected. None lies inside another, and the top is "".
    pub fn roots(&self) -> Vec<PathBuf> {
        fn root(spec: &str) -> &str {
            let fixed = spec.split(['*', '?', '[', '\\']).next().unwrap_or_default();
            if fixed == spec { spec } else { fixed.rsplit_once('/').map_or("", |(folder, _)| folder) }
        }
        if self.included.all.is_empty() {
            return vec![PathBuf::new()];
        }
        let specs = self.included.all.iter().filter(|spec| *spec != Self::NOTHING);
        let mut roots: Vec<_> = specs.map(|spec| Value::from(root(spec)).to_path()).collect();
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        roots
    }

    /// The paths that were given whole, with no wildcard.
    pub fn literal_paths(&self) -> impl Iterator<Item = PathBuf> {
        let is_literal = |spec: &&String| !spec.is_empty() && *spec != Self::NOTHING && !has_wildcard(spec);
        self.included.all.iter().filter(is_literal).map(|spec| Value::from(spec.as_str()).to_path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_composed_pathspec_selects_either_spelling_and_starts_from_that_of_the_index() {
        let spellings = ["データ", "テ\u{3099}ータ"];
        for (typed, stored) in spellings.into_iter().flat_map(|typed| spellings.map(|stored| (typed, stored))) {
            let (specs, file) = (vec![typed.to_owned()], Path::new(stored).join("a.md"));
            assert_eq!(Pathspec::new(specs.clone(), Vec::new()).selects(&file), typed == stored);
            let composed = Pathspec::composed(specs.clone(), Vec::new());
            assert!(composed.selects(&file) && composed.roots() == [Path::new("データ")]);
            assert!(!Pathspec::composed(Vec::new(), specs).selects(&file));
        }
    }
}
