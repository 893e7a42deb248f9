//! Finding a project's policy files, naming them, and showing what is wrong in them.

use std::io::Write;
use std::path::Path;

use crate::clients::git::git;
use crate::commands::terminal::{BAD, CAUTION};
use crate::model::message::{Argument, Message};
use crate::platform::{names, places};
use crate::policy::{GuardTables, Policy, Problem};

/// The policies that start in the subfolders of a project, each with the layers above it.
pub fn policies_below(policy: &Policy, load: fn(&Path, GuardTables) -> Policy) -> Vec<Policy> {
    let Some(root) = &policy.root else { return Vec::new() };
    let pattern = format!("*/{}", places::PROJECT_POLICY);
    let listing = git(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", &pattern]);
    let files = listing.iter().flat_map(|listing| listing.split(|&byte| byte == 0));
    let files = files.map(|file| root.join(names::from_bytes(file))).filter(|file| file.is_file());
    files.filter_map(|file| Some(load(file.parent()?, crate::guards::tables))).collect()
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
