//! `monban trust`: shows what a project's policy loosens or runs, and records the user's consent.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::short_name;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::messages::{Message, policy::commands as m};
use crate::policy::Policy;
use crate::state::Store;

#[derive(clap::Args)]
pub struct Options {
    /// Do not ask; for scripts
    #[arg(long, short)]
    yes: bool,
    /// Take back all trust in this repository
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let language = policy.language;
    let text = |message: Message| message.text(language).to_owned();
    terminal::refuse_agents("trust", language)?;
    let repository = policy.repository.as_deref().with_context(|| text(m::not_in_project()))?;
    let trust = Store::locate().trust();

    let outcome = if options.revoke {
        trust.set(repository, BTreeSet::new()).with_context(|| text(m::cannot_record_trust()))?;
        m::trust_revoked(repository)
    } else if let Some(problem) = policy.problems.iter().find(|problem| problem.unusable) {
        bail!(text(m::mend_before_trust(problem.describe())));
    } else if policy.requests.is_empty() {
        m::nothing_to_trust()
    } else if policy.ignored().next().is_none() {
        m::already_trusted(repository)
    } else {
        show(policy, &m::asks_for_trust(repository))?;
        if !options.yes && !terminal::confirm(&m::trust_question(), language)? {
            writeln!(terminal::stdout(), "{}", text(m::not_trusted()))?;
            return Ok(ExitCode::FAILURE);
        }
        // Earlier trust stays, because another branch or worktree may still hold those settings.
        let mut digests = trust.digests(repository);
        digests.extend(policy.ignored().map(|request| request.digest.clone()));
        trust.set(repository, digests).with_context(|| text(m::cannot_record_trust()))?;
        m::now_trusted()
    };
    writeln!(terminal::stdout(), "{}", text(outcome))?;
    Ok(ExitCode::SUCCESS)
}

fn show(policy: &Policy, heading: &Message) -> std::io::Result<()> {
    let (mut out, language) = (terminal::stdout(), policy.language);
    super::write_problems(&mut out, policy)?;
    writeln!(out, "{}\n", heading.text(language))?;
    for request in &policy.requests {
        let (line, file) = (request.line(), short_name(request.source.file(), policy));
        if request.trusted {
            writeln!(out, "  {DIM}{line}  {file} {}{DIM:#}", m::trusted_mark().text(language))?;
        } else {
            writeln!(out, "  {BOLD}{line}{BOLD:#}  {DIM}{file}{DIM:#}")?;
        }
    }
    writeln!(out)?;
    if policy.gates.iter().any(|gate| !gate.trusted) {
        writeln!(out, "{}", m::gates_warning().text(language))?;
    }
    Ok(())
}
