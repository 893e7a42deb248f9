//! The subcommands that start, show, trust and test a policy.

mod fixture;
mod guards;
mod init;
mod instructions;
mod instructions_file;
mod rules;
mod test;
mod trust;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use super::terminal::{self, BAD, CAUTION};
use crate::clients::git::git;
use crate::model::message::{Argument, Message};
use crate::platform::{names, places};
use crate::policy::{self, GuardTables, Policy, Problem};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a policy: write a short, commented .monban.toml
    Init(init::Options),
    /// Show the rules in force here, and where each comes from
    Rules(rules::Options),
    /// List the guards, or explain one with examples
    Guards(guards::Options),
    /// Let this project's policy loosen guards and run gates
    Trust(trust::Options),
    /// Check the project's policy and its [[example]] entries, as CI would
    Test,
    /// Print the rules and their reasons for an instruction file such as AGENTS.md
    Instructions(instructions::Options),
    /// Print the JSON Schema of a policy file, for editors
    Schema,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let here = || super::working_folder().map(|folder| Policy::load(&folder, crate::guards::tables));
        match self {
            Self::Init(options) => init::run(&options, &here()?),
            Self::Rules(options) => rules::run(&options, &here()?),
            Self::Trust(options) => trust::run(&options, &here()?),
            Self::Instructions(options) => instructions::run(&options, &here()?),
            Self::Guards(options) => guards::run(&options),
            Self::Test => test::run(),
            Self::Schema => {
                terminal::print_json(&policy::file_schema(crate::guards::tables)).map(|()| ExitCode::SUCCESS)
            }
        }
    }
}

/// The policies that start in the subfolders of a project, each with the layers above it.
fn policies_below(policy: &Policy, load: fn(&Path, GuardTables) -> Policy) -> Vec<Policy> {
    let Some(root) = &policy.root else { return Vec::new() };
    let pattern = format!("*/{}", places::PROJECT_POLICY);
    let listing = git(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", &pattern]);
    let files = listing.iter().flat_map(|listing| listing.split(|&byte| byte == 0));
    let files = files.map(|file| root.join(names::from_bytes(file))).filter(|file| file.is_file());
    files.filter_map(|file| Some(load(file.parent()?, crate::guards::tables))).collect()
}

/// A policy file as a person would name it: from the project's root, or from `~`.
fn short_name(file: &Path, policy: &Policy) -> String {
    let in_project = policy.root.as_ref().and_then(|root| file.strip_prefix(root).ok()).map(Path::to_owned);
    let in_home = || Some(Path::new("~").join(file.strip_prefix(places::home()?).ok()?));
    in_project.or_else(in_home).as_deref().unwrap_or(file).render(policy.language)
}

fn write_problems(out: &mut impl Write, policy: &Policy) -> std::io::Result<()> {
    write_each_problem(out, &policy.problems, policy)
}

fn write_each_problem(out: &mut impl Write, problems: &[Problem], policy: &Policy) -> std::io::Result<()> {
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
