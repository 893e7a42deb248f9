//! The files that a recursive search or copy would really visit.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::kind::Kind;
use super::view::{Links, View};
use crate::model::effect::{Filter, Needle, Target};
use crate::model::limits;
use crate::model::pattern::PathRules;
use crate::model::utf16;
use crate::model::value::Value;

/// The files of a search, and whether the limit left some unseen.
pub struct Reach {
    pub files: Vec<Target>,
    pub is_complete: bool,
}

impl View<'_> {
    /// The files under `root` that pass `filter` and `is_wanted`, nearest first. Git's own folder and
    /// build output below the root are left out.
    pub fn reach(&self, root: &Target, filter: &Filter, is_wanted: &dyn Fn(&Target) -> bool) -> Reach {
        if !self.is_folder(&root.path) {
            let is_reached = self.kind(&root.path).is_some()
                && is_wanted(root)
                && (!filter.only_tracked || self.is_tracked(&root.path));
            let files = Vec::from_iter(is_reached.then(|| root.clone()));
            return Reach { files, is_complete: true };
        }
        let admits = filter.by_name();
        let (mut files, mut left) = (Vec::new(), limits::SEARCH_ENTRIES.min(self.world.budget.searched_entries.left()));
        let allowed = left;
        let mut seen = BTreeSet::from([root.path.clone()]);
        let mut folders = VecDeque::from([(root.clone(), PathBuf::new())]);
        while left > 0
            && let Some((folder, below)) = folders.pop_front()
        {
            let children = self.some_children(&folder.path, left);
            left = left.saturating_sub(children.len() + 1);
            for (name, mut kind) in children {
                let (mut entry, relative) = (folder.join(&name), below.join(&name));
                if kind == Kind::Link && filter.follows_links {
                    entry.path = self.resolve(&entry.path, Links::Follow);
                    kind = self.kind(&entry.path).unwrap_or(Kind::Special);
                }
                if name == ".git" || !admits(&relative, kind == Kind::Folder) {
                    continue;
                }
                if kind == Kind::File && is_wanted(&entry) && !self.is_skipped(root, &relative, filter) {
                    files.push(entry);
                } else if kind == Kind::Folder
                    && filter.max_depth.is_none_or(|depth| relative.components().count() < depth)
                    && !self.world.is_named_as_build_output(&entry.path)
                    && seen.insert(entry.path.clone())
                {
                    folders.push_back((entry, relative));
                }
            }
        }
        _ = self.world.budget.searched_entries.spend(allowed - left);
        Reach { files, is_complete: left > 0 }
    }

    /// Whether git's view of a file, or an ignore file, keeps the program from it.
    fn is_skipped(&self, root: &Target, relative: &Path, filter: &Filter) -> bool {
        let path = root.path.join(relative);
        if filter.only_tracked {
            return !self.is_tracked(&path);
        }
        if !filter.skips_ignored || self.is_ignored(&root.path) {
            return false;
        }
        // A pattern that names the file overrides its being ignored, but not its folder's.
        let is_chosen = filter.only_overrides && !filter.only.is_empty();
        let judged = if is_chosen { path.parent().unwrap_or(&path) } else { &path };
        let by_own_files = judged.ancestors().skip(1).find_map(|folder| {
            let text = [".rgignore", ".ignore"].into_iter().find_map(|name| self.read(&folder.join(name)))?;
            let (rules, rest) = (PathRules::new(text.lines()), judged.strip_prefix(folder).ok()?);
            rules.last_match(rest, is_chosen).or(rules.covers(rest, is_chosen).then_some(true))
        });
        by_own_files.unwrap_or_else(|| self.is_ignored(judged))
    }

    /// The test of whether a search selects a line of a file. Where that cannot be told, it does.
    pub fn finder<'a>(&'a self, needle: &'a Needle) -> impl Fn(&Path) -> bool + use<'a> {
        const USUAL_BYTES: usize = 1 << 16;
        let usual = needle.compile(USUAL_BYTES).map(Rc::new);
        move |path| {
            let Some(text) = self.read(path).filter(Value::is_known) else { return true };
            let selects = if text.len() <= USUAL_BYTES { usual.clone() } else { None };
            let selects = selects.or_else(|| needle.compile(text.len()).map(Rc::new));
            selects.is_none_or(|selects| {
                let is_in = |text: &Value| {
                    (needle.spans_lines && selects(text.as_bytes()))
                        || text.split_terminator('\n').any(|line| selects(line.as_bytes()))
                };
                // PowerShell and ripgrep read UTF-16.
                is_in(&text) || utf16::text_of(&text).is_some_and(|text| is_in(&text))
            })
        }
    }
}
