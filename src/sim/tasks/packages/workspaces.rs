//! The packages of a monorepo, and the filters that choose among them.

use std::path::{Path, PathBuf};

use super::manifest::Package;
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::tasks::document::{self, Document, strings};
use crate::sim::world::{Globbing, Kind, tidy};

#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    pub members: Vec<Package>,
}

impl Workspace {
    /// The nearest one, from the program's folder upwards. It has no members if there is none.
    pub fn find(process: &Process) -> Result<Self, Limit> {
        let here = document::here(process).unwrap_or_default();
        let listing = |folder: &Path| Some((folder.to_owned(), member_patterns(process, folder)?));
        let Some((root, patterns)) = here.ancestors().take(limits::NESTING).find_map(listing) else {
            return Ok(Self::default());
        };
        let mut folders = Vec::new();
        for wildcards in patterns.iter().map(|wildcards| wildcards.trim_end_matches('/')) {
            match wildcards.strip_prefix('!') {
                Some(excluded) => folders.retain(|folder: &PathBuf| !is_at(folder, &root, excluded)),
                None => folders.extend(matching_folders(process, &root, wildcards)?),
            }
        }
        folders.sort();
        folders.dedup();
        let members = folders.iter().filter_map(|folder| Package::in_folder(process, folder)).collect();
        Ok(Self { root, members })
    }

    /// The members that these filters choose, or all if there is no filter. Paths start from `from`.
    pub fn select(self, from: &Path, filters: &[Value]) -> Vec<Package> {
        let mut chosen = vec![filters.iter().all(|filter| filter.starts_with('!')); self.members.len()];
        for filter in filters {
            let found = self.matching(from, &filter.derive(filter.trim_start_matches('!')));
            for (is_chosen, _) in chosen.iter_mut().zip(found).filter(|(_, is_found)| *is_found) {
                *is_chosen = !filter.starts_with('!');
            }
        }
        self.members.into_iter().zip(chosen).filter_map(|(member, is_chosen)| is_chosen.then_some(member)).collect()
    }

    /// `name...` also takes what a package depends on, and `...name` what depends on it.
    fn matching(&self, from: &Path, filter: &Value) -> Vec<bool> {
        let core = filter.trim_start_matches("...").trim_end_matches("...").trim_matches(['^', '{', '}']);
        // Which packages have changed since a commit, as in `[main]`, is not worked out.
        let is_open = !filter.is_known() || core.starts_with('[');
        let is_named = |member: &Package| {
            let unscoped = member.name().rsplit('/').next().unwrap_or_default();
            [member.name(), unscoped].iter().any(|name| pattern::matches(core, name))
                || member.folder().ancestors().take(2).any(|folder| is_at(folder, from, core))
        };
        let mut found: Vec<_> = self.members.iter().map(|member| is_open || is_named(member)).collect();
        let (takes_dependencies, takes_dependents) = (filter.ends_with("..."), filter.starts_with("..."));
        let mut pending: Vec<_> = self.members.iter().zip(&found).filter_map(|(one, is)| is.then_some(one)).collect();
        while let Some(one) = pending.pop() {
            for (other, is_found) in self.members.iter().zip(&mut found).filter(|(_, is_found)| !**is_found) {
                *is_found =
                    (takes_dependencies && one.depends_on(other)) || (takes_dependents && other.depends_on(one));
                pending.extend(is_found.then_some(other));
            }
        }
        found
    }
}

fn member_patterns(process: &Process, folder: &Path) -> Option<Vec<String>> {
    const LISTS: [(&str, &str); 4] = [
        ("pnpm-workspace.yaml", "/packages"),
        ("package.json", "/workspaces/packages"),
        ("package.json", "/workspaces"),
        ("lerna.json", "/packages"),
    ];
    LISTS.iter().find_map(|(file, pointer)| {
        let document = Document::read(process, &folder.join(file))?;
        Some(strings(document.tree.pointer(pointer)?).into_iter().map(str::to_owned).collect())
    })
}

fn matching_folders(process: &Process, root: &Path, wildcards: &str) -> Result<Vec<PathBuf>, Limit> {
    let Some((start, _)) = wildcards.split_once("**") else {
        let found = process.view.glob(&Value::from_path(root), wildcards, Globbing::default())?;
        return Ok(found.iter().map(|folder| tidy(&root.join(folder.to_path()))).collect());
    };
    // A plain glob would go through every installed package.
    let mut found = Vec::new();
    process.view.walk(&tidy(&root.join(start)), |entry| {
        let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
        let is_own = entry.kind == Kind::Folder && name != "node_modules" && !name.starts_with('.');
        found.extend((is_own && is_at(&entry.path, root, wildcards)).then(|| entry.path.clone()));
        is_own
    })?;
    Ok(found)
}

fn is_at(folder: &Path, from: &Path, wildcards: &str) -> bool {
    let mut base = String::new();
    pattern::push_escaped(&mut base, &Value::from_path(from));
    pattern::matches_path(&Value::from_path(tidy(&Path::new(&base).join(wildcards))), &Value::from_path(folder))
}
