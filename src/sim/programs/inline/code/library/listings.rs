//! Listing folders. A listing that is too long to follow item by item is an unknown value.

use std::collections::BTreeMap;

use super::names::Listing;
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine};
use crate::sim::programs::inline::code::terms::{Arguments, Term};
use crate::sim::world::Kind;

const MOST_ENTRIES: usize = 500;

impl<'t> Machine<'_, '_, '_, 't> {
    /// The paths below a folder, from there, down to `depth` levels. Git's files and installed packages are left out.
    fn below(&self, folder: &Value, depth: usize) -> Result<Option<Vec<(Value, Kind)>>, Limit> {
        let (root, mut found) = (self.process.target(folder), Vec::new());
        if !root.is_certain() || self.fuel.is_low() || self.process.view.exists(&root).is_none() {
            return Ok(None);
        }
        self.process.view.walk(&root.path, |entry| {
            found.push((Value::from_path(&entry.relative).listed(), entry.kind));
            let is_foreign = [".git", "node_modules", ".venv"].iter().any(|name| entry.path.ends_with(name));
            found.len() <= MOST_ENTRIES && entry.relative.iter().count() < depth && !is_foreign
        })?;
        self.spend_items(found.len())?;
        Ok((found.len() <= MOST_ENTRIES).then_some(found))
    }

    /// A list that an earlier program may have made longer is open.
    fn listed(&mut self, items: impl IntoIterator<Item = Term<'t>>) -> Evaluation<'t> {
        let items: Vec<_> = items.into_iter().collect();
        let is_open = items.is_empty() && self.process.view.is_estimate();
        self.list(items, is_open)
    }

    pub fn listing(&mut self, listing: Listing, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let folder = arguments.get(0, "path").map_or_else(|| ".".into(), Term::word);
        if listing == Listing::Glob {
            return self.matches(&Value::default(), &folder, false);
        }
        let Some(entries) = self.below(&folder, if listing == Listing::Walk { usize::MAX } else { 1 })? else {
            return Ok(Term::Unknown);
        };
        let gives_entries = listing == Listing::Entries || self.is_on(arguments, "withFileTypes");
        if listing != Listing::Walk {
            let term = |(name, _)| if gives_entries { Term::path(folder.descend(&name)) } else { Term::text(name) };
            return self.listed(entries.into_iter().map(term));
        }
        let mut folders = BTreeMap::<String, [Vec<Term>; 2]>::new();
        for (path, kind) in &entries {
            let (above, name) = path.rsplit_once('/').unwrap_or(("", path));
            folders.entry(above.to_owned()).or_default()[usize::from(*kind != Kind::Folder)]
                .push(Term::text(path.derive(name)));
        }
        let mut turns = Vec::new();
        for (above, [inner, files]) in folders {
            let top = if above.is_empty() { folder.clone() } else { folder.descend(&above.into()) };
            let parts = [Term::text(top), self.list(inner, false)?, self.list(files, false)?];
            turns.push(self.list(parts, false)?);
        }
        self.listed(turns)
    }

    /// The paths that a glob names, from `folder` if that is not empty. `pathlib` also finds hidden files.
    pub fn matches(&mut self, folder: &Value, wildcards: &Value, is_pathlib: bool) -> Evaluation<'t> {
        let fixed = wildcards[..wildcards.find(['*', '?', '[']).unwrap_or(wildcards.len())]
            .rfind('/')
            .map_or(0, |slash| slash + 1);
        let (start, rest) = wildcards.split_at(fixed);
        let start = if folder.is_empty() { wildcards.derive(start) } else { folder.descend(&wildcards.derive(start)) };
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let entries = if wildcards.is_known() { self.below(&start, depth)? } else { None };
        let Some(entries) = entries else { return Ok(Term::Unknown) };
        let is_hidden = |path: &str| {
            (path.starts_with('.') || path.contains("/.")) && !rest.starts_with('.') && !rest.contains("/.")
        };
        let found =
            entries.iter().filter(|(path, _)| pattern::matches_path(rest, path) && (is_pathlib || !is_hidden(path)));
        let paths = found.map(|(path, _)| Value::join([&start, path], ""));
        self.listed(paths.map(if is_pathlib { Term::path } else { Term::text }))
    }
}
