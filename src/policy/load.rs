//! Finds the policy files of a folder, and lays each over the ones before it.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use toml::de::DeTable;

use super::default_branch;
use super::general::{EXCEPTIONS, TOP_KEYS, all_tables};
use super::in_force::Policy;
use super::layer::Layer;
use super::problem::Problem;
use super::read::PolicyText;
use super::site::{self, Site};
use super::source::{Origin, Source};
use super::table::{GuardTables, Table};
use super::trust::Ledger;
use crate::platform::places;
use crate::state::Store;

const PROBLEMS_PER_FILE: usize = 20;

impl Policy {
    /// Never fails: a file that cannot be used is listed in `problems`, and the other layers hold.
    pub fn load(folder: &Path, guards: GuardTables) -> Self {
        Self::layered(folder, guards, places::user_policy().as_deref(), Some(&Store::locate()))
    }

    /// The project's own files as if they were trusted, with nothing of the user's: the same on every machine.
    pub fn of_project_alone(folder: &Path, guards: GuardTables) -> Self {
        Self::layered(folder, guards, None, None)
    }

    /// What would hold once the user had run `monban trust`.
    pub fn as_if_trusted(folder: &Path, guards: GuardTables) -> Self {
        Self::layered(folder, guards, places::user_policy().as_deref(), None)
    }

    fn layered(folder: &Path, guards: GuardTables, user_file: Option<&Path>, store: Option<&Store>) -> Self {
        let folder = site::physical(folder);
        let Site { root, repository, files } = Site::of(&folder);
        let base: Rc<Path> = root.as_deref().unwrap_or(&folder).into();
        let innermost = files.last().map(|file| &*file.base).filter(|inner| inner.starts_with(&base)).unwrap_or(&base);
        let mut policy = Self::default();
        (policy.root, policy.repository, policy.innermost) = (root, repository, innermost.to_owned());
        policy.folder = folder;
        let (ledger, tables) = (Ledger::new(store, policy.repository.clone()), LazyCell::new(|| all_tables(guards)));
        let guard_names = LazyCell::new(|| Vec::from_iter(guards().iter().map(|table| table.name)));
        let apply = |policy: &mut Self, text: &PolicyText, settings: &DeTable, source, base, encloses| {
            let rank = policy.files.len() + usize::from(matches!(source, Source::Exception(_)));
            let origin = Origin { source, line: 1, rank };
            let mut layer = Layer {
                policy,
                origin,
                base,
                encloses,
                key_lines: Vec::new(),
                guard_names: &guard_names,
                text,
                ledger: &ledger,
            };
            apply_settings(settings, &tables, &mut layer);
        };

        let user = user_file.map(|file| Source::User(file.into()));
        let user_text = user.as_ref().and_then(|source| Some((source, policy.read(source)?)));
        let user = user_text.as_ref().and_then(|(source, text)| Some((*source, text, policy.parse(source, text)?)));
        if let Some((source, text, settings)) = &user {
            apply(&mut policy, text, settings, (*source).clone(), base.clone(), false);
        }
        if !files.iter().any(|file| *file.base == *base)
            && let Some(text) = policy.borrow_from_default_branch()
        {
            let source = Source::Project(base.join(places::PROJECT_POLICY).into());
            policy.files.push(source.clone());
            if let Some(settings) = policy.parse(&source, &text) {
                apply(&mut policy, &text, &settings, source, base.clone(), false);
            }
        }
        for file in files {
            let source = Source::Project(file.path.into());
            let Some(text) = policy.read(&source) else { continue };
            let Some(settings) = policy.parse(&source, &text) else { continue };
            apply(&mut policy, &text, &settings, source, file.base.into(), file.encloses);
        }
        if let Some((source, text, settings)) = &user {
            for (named, settings) in exceptions(settings) {
                let source = Source::Exception(source.file().into());
                if site::names_any(named, [Some(&*base), policy.repository.as_deref()].into_iter().flatten()) {
                    apply(&mut policy, text, settings, source, base.clone(), false);
                } else {
                    // An exception for another project is read for its faults alone.
                    let mut other = Self::default();
                    apply(&mut other, text, settings, source, base.clone(), false);
                    policy.problems.append(&mut other.problems);
                }
            }
        }
        policy.sort_problems();
        policy
    }

    fn borrow_from_default_branch(&mut self) -> Option<PolicyText> {
        let (lookup, is_new) = default_branch::look_up(self.root.as_deref()?, &Store::locate());
        self.new_lookup = is_new.then(|| lookup.clone());
        let found = lookup.found?;
        self.borrowed_from = Some(found.branch);
        Some(PolicyText::of(&found.text))
    }

    fn read(&mut self, source: &Source) -> Option<PolicyText> {
        let text = PolicyText::read(source).transpose()?;
        self.files.push(source.clone());
        text.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn parse<'t>(&mut self, source: &Source, text: &'t PolicyText) -> Option<DeTable<'t>> {
        text.parse(source.file()).map_err(|problem| self.problems.push(problem)).ok()
    }

    /// Puts the problems in the order of their files and lines, and keeps only the first few of each file.
    fn sort_problems(&mut self) {
        let layer_of = |problem: &Problem| self.files.iter().position(|source| source.file() == problem.file);
        self.problems.sort_by_key(|problem| (layer_of(problem), !problem.unusable, problem.line));
        let mut counts = BTreeMap::<_, usize>::new();
        self.problems.retain(|problem| {
            let count = counts.entry(layer_of(problem)).or_default();
            *count += 1;
            *count <= PROBLEMS_PER_FILE
        });
    }
}

/// The sound `[project."…"]` tables of the user's file, by the folder that each names.
fn exceptions<'s, 't>(settings: &'s DeTable<'t>) -> impl Iterator<Item = (&'s str, &'s DeTable<'t>)> {
    let all = settings.get(EXCEPTIONS).and_then(|written| written.get_ref().as_table()).into_iter().flatten();
    all.filter_map(|(folder, written)| Some((&**folder.get_ref(), written.get_ref().as_table()?)))
        .filter(|(folder, _)| site::is_whole_path(folder))
}

fn apply_settings(settings: &DeTable, tables: &[Table], layer: &mut Layer) {
    for key in TOP_KEYS {
        if let Some(written) = settings.get(key.short_name()) {
            key.apply(written, layer);
        }
    }
    for table in tables {
        if let Some(written) = settings.get(table.name) {
            table.apply(written, layer);
        }
    }
    let names = TOP_KEYS.iter().map(|key| key.short_name()).chain(tables.iter().map(|table| table.name));
    let known: Vec<_> = names.chain([EXCEPTIONS]).collect();
    for (key, written) in settings.iter().filter(|(key, _)| !known.contains(&&**key.get_ref())) {
        layer.move_to(written);
        layer.report_unknown_key("", key.get_ref(), &known);
    }
    report_misplaced_exceptions(settings, layer);
}

fn report_misplaced_exceptions(settings: &DeTable, layer: &mut Layer) {
    const HEADER: &str = "[project.\"~/folder\"]";
    let Some(written) = settings.get(EXCEPTIONS) else { return };
    layer.move_to(written);
    let Some(exceptions) = written.get_ref().as_table() else { return layer.report_wrong_header(EXCEPTIONS, HEADER) };
    for (folder, written) in exceptions {
        layer.move_to(written);
        if !matches!(layer.origin.source, Source::User(_)) {
            layer.report(m::exceptions_are_private());
        } else if !site::is_whole_path(folder.get_ref()) {
            layer.report(m::exception_needs_folder(&**folder.get_ref()));
        } else if !written.get_ref().is_table() {
            layer.report_wrong_header(EXCEPTIONS, HEADER);
        }
    }
}

mod m {
    crate::messages! {
        exceptions_are_private() {
            en: "[project.\"…\"] is ignored here. It belongs in the user's own file.",
            ja: "[project.\"…\"] はユーザー自身の設定ファイルにだけ書けます。ここでは無視されます。",
        }
        exception_needs_folder(folder) {
            en: "[project.\"{folder}\"] is ignored. The folder must start with `/` or `~/`.",
            ja: "[project.\"{folder}\"] は無視されます。フォルダーは `/` または `~/` から書いてください。",
        }
    }
}
