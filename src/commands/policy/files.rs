//! Finding a project's policy files, naming them, and showing what is wrong in them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::commands::terminal::{BAD, CAUTION};
use crate::model::message::{Argument, Message};
use crate::platform::places;
use crate::policy::{Policy, Problem};
use crate::sim::world::World;

/// The folders below this one that have a policy file, outermost first. Other repositories are left out, and in an
/// ignored folder only a tracked file counts.
pub fn folders_with_policy(folder: &Path) -> Vec<PathBuf> {
    let world = World::new(folder, None);
    let view = world.untouched();
    let Some(repo) = view.find_repo(folder) else { return Vec::new() };
    let is_own = |entry: &DirEntry| {
        let path = entry.path();
        entry.file_type().is_dir()
            && entry.file_name() != ".git"
            && !path.join(".git").exists()
            && !view.is_ignored(path)
    };
    let walked = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_own).flatten().map(DirEntry::into_path);
    let tracked = world.folders_with_policy(&repo).into_iter().filter(|own| own.starts_with(folder) && own != folder);
    let found: BTreeSet<_> = walked.chain(tracked).filter(|own| own.join(places::PROJECT_POLICY).exists()).collect();
    found.into_iter().collect()
}

/// A policy file as a person would name it: from the project's root, or from `~`.
pub fn short_name(file: &Path, policy: &Policy) -> String {
    let in_project = policy.root.as_ref().and_then(|root| file.strip_prefix(root).ok()).map(Path::to_owned);
    let in_home = || Some(Path::new("~").join(file.strip_prefix(places::home()?).ok()?));
    in_project.or_else(in_home).as_deref().unwrap_or(file).render(policy.language)
}

pub fn write_problems(out: &mut impl Write, policy: &Policy) -> std::io::Result<()> {
    write_each_problem(out, &policy.problems, policy)
}

pub fn write_each_problem(out: &mut impl Write, problems: &[Problem], policy: &Policy) -> std::io::Result<()> {
    for problem in problems {
        let short = Problem { file: short_name(&problem.file, policy).into(), ..problem.clone() };
        let text = Message::sentences([short.describe()].into_iter().chain(problem.unusable.then(m::file_unusable)));
        let style = if problem.unusable { BAD } else { CAUTION };
        writeln!(out, "{style}!{style:#} {}", text.text(policy.language))?;
    }
    Ok(())
}

mod m {
    crate::messages! {
        file_unusable() { en: "Nothing in this file is in force.", ja: "このファイルの設定は一切適用されていません。" }
    }
}
