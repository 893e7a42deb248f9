//! The layout that CONTRIBUTING.md describes: data goes one way, and no files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};
use walkdir::WalkDir;

use crate::support::shipped;

/// A module or an item, by its path from the crate's root.
type Name = Vec<String>;

const MAY_USE: [(&str, &[&str]); 8] = [
    ("platform", &[]),
    ("model", &["platform"]),
    ("sim", &["platform", "model"]),
    ("state", &["platform", "model"]),
    ("policy", &["platform", "model", "state"]),
    ("clients", &["platform", "model"]),
    ("guards", &["platform", "model", "sim", "state", "policy", "clients::files"]),
    ("hook", &["platform", "model", "sim", "state", "policy", "guards"]),
];

/// The paths that one file's code names, as it spells them.
#[derive(Default)]
struct Mentions {
    used: Vec<Name>,
    /// Passing a name on with `pub use` is not using it.
    passed_on: BTreeMap<String, Name>,
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &ItemUse) {
        if matches!(item.vis, Visibility::Inherited) {
            self.used.extend(leaves(&item.tree).into_iter().map(|(_, name)| name));
        } else {
            self.passed_on.extend(leaves(&item.tree));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    /// A module inside a file holds its tests or its messages.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

/// Each name that a `use` brings in, with the path that it stands for.
fn leaves(tree: &UseTree) -> Vec<(String, Name)> {
    match tree {
        UseTree::Path(path) => {
            let inside = |(alias, rest)| (alias, [vec![path.ident.to_string()], rest].concat());
            leaves(&path.tree).into_iter().map(inside).collect()
        }
        UseTree::Name(leaf) => vec![(leaf.ident.to_string(), vec![leaf.ident.to_string()])],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), vec![leaf.ident.to_string()])],
        UseTree::Glob(_) => vec![Default::default()],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
    }
}

struct Source(BTreeMap<Name, Mentions>);

impl Source {
    fn read() -> Self {
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(shipped("src")).into_iter().flatten() {
            let path = entry.path().strip_prefix(shipped("src")).unwrap();
            if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
                let mut mentions = Mentions::default();
                mentions.visit_file(&syn::parse_file(&fs::read_to_string(entry.path()).unwrap()).unwrap());
                let name =
                    path.with_extension("").iter().map(|part| part.to_string_lossy().into_owned()).collect::<Name>();
                files.insert(name.into_iter().filter(|part| part != "mod").collect(), mentions);
            }
        }
        Self(files)
    }

    /// The file that defines what `file` calls `spelled`, if that is in this crate.
    fn definer(&self, file: &Name, spelled: &[String]) -> Option<Name> {
        let (mut module, mut has_left) = (file.clone(), false);
        for (index, part) in spelled.iter().enumerate() {
            let child = [module.clone(), vec![part.clone()]].concat();
            match part.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if !has_left => return None,
                _ => {
                    let Some(origin) = self.0.get(&module)?.passed_on.get(part) else { break };
                    return self.definer(&module, &[origin, &spelled[index + 1..]].concat());
                }
            }
            has_left = true;
        }
        Some(module)
    }

    fn imports(&self) -> BTreeMap<Name, BTreeSet<Name>> {
        let of_file = |(file, mentions): (&Name, &Mentions)| {
            // `use crate::hook` only shortens later paths, so those paths are what counts.
            let spelled_out = |name: &Name| {
                let is_start =
                    |known: &&Name| known.iter().rfind(|part| *part != "self") == name.first() && *known != name;
                mentions.used.iter().find(is_start).map_or(name.clone(), |start| [start, &name[1..]].concat())
            };
            let names_module = |name: &Name, module: &Name| name.iter().rfind(|part| *part != "self") == module.last();
            let definers = mentions.used.iter().map(spelled_out).filter_map(|name| {
                self.definer(file, &name).filter(|module| module != file && !names_module(&name, module))
            });
            (file.clone(), definers.collect())
        };
        self.0.iter().map(of_file).collect()
    }
}

#[test]
fn each_folder_uses_only_those_before_it_and_nothing_goes_in_a_circle() {
    let imports = Source::read().imports();
    assert!(imports[&vec!["guards".to_owned()]].contains(&vec!["guards".to_owned(), "git_push".to_owned()]));

    let mut upstream = Vec::new();
    for (file, used) in &imports {
        let Some((own, allowed)) = MAY_USE.iter().find(|(folder, _)| file[0] == *folder) else { continue };
        let is_allowed = |name: &String| allowed.iter().chain([own]).any(|folder| name.starts_with(folder));
        let wrong = used.iter().map(|name| name.join("::")).filter(|name| !name.is_empty() && !is_allowed(name));
        upstream.extend(wrong.map(|name| format!("{} uses {name}", file.join("::"))));
    }
    assert!(upstream.is_empty(), "{upstream:#?}");

    let leads_back = |file: &Name, from: &Name| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(next) = pending.pop() {
            pending.extend(imports.get(next).into_iter().flatten().filter(|other| seen.insert(*other)));
        }
        seen.contains(file)
    };
    let pairs = imports.iter().flat_map(|(file, used)| used.iter().map(move |other| (file, other)));
    let in_circles = pairs.filter(|(file, other)| leads_back(file, other));
    let in_circles =
        Vec::from_iter(in_circles.map(|(file, other)| format!("{} uses {}", file.join("::"), other.join("::"))));
    assert!(in_circles.is_empty(), "{in_circles:#?}");
}
