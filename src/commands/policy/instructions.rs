//! `monban instructions`: the policy's rules and reasons as a section of `AGENTS.md`, or as a Skill.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;

use super::markdown::{code, prose};
use crate::messages::{Message, policy::instructions as m, printable};
use crate::model::pattern;
use crate::model::verdict::{Action, Guard};
use crate::policy::rules::Remind;
use crate::policy::{BUILT_IN_GUARDS, Moment, Policy};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  monban instructions >> AGENTS.md
  monban instructions --skill > .claude/skills/git-ops/SKILL.md")]
pub struct Options {
    /// Print a git-ops SKILL.md that follows the policy's branch names and gates
    #[arg(long)]
    skill: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    if let Some(problem) = policy.problems.iter().find(|problem| problem.unusable) {
        bail!("{}", problem.describe().text(policy.language));
    }
    super::write_problems(&mut anstream::stderr(), policy)?;
    let text = if options.skill { skill(policy) } else { section(policy) };
    writeln!(io::stdout().lock(), "{}", text.text(policy.language))?;
    Ok(ExitCode::SUCCESS)
}

fn section(policy: &Policy) -> Message {
    let mut rules: Vec<_> = BUILT_IN_GUARDS.into_iter().filter_map(|guard| built_in(guard, policy)).collect();
    for scope in policy.scope.in_force() {
        let paths = scope.list.lines();
        let deed = if paths.is_empty() { m::write_anything() } else { m::write_outside(codes(paths)) };
        rules.extend(ruling(scope.terms.action, deed, None));
    }
    rules.extend(branch_rules(policy));
    for rule in &policy.protect {
        rules.extend(ruling(rule.action, m::write_to(codes(rule.paths.lines())), own_words(&rule.reason)));
    }
    for rule in &policy.commands {
        rules.extend(ruling(rule.action, m::run(codes(&rule.patterns.0)), own_words(&rule.reason)));
    }
    rules.extend(policy.reminders.iter().map(reminder));
    rules.extend(gate_rules(policy, Moment::Commit).chain(gate_rules(policy, Moment::Push)));
    rules.extend(policy.checklist.in_force().map(|checklist| m::checklist(codes(checklist.list.lines()))));
    Message::lines([m::introduction()].into_iter().chain(rules.into_iter().map(m::bullet)))
}

fn skill(policy: &Policy) -> Message {
    // A list stands between blank lines, and an empty one leaves a single blank line.
    let list = |rules: Vec<Message>| {
        let gap = || rules.first().map(|_| Message::default());
        Message::lines(gap().into_iter().chain(rules.iter().map(m::bullet)).chain(gap()))
    };
    let commit_rules = built_in(Guard::SecretContent, policy).into_iter().chain(gate_rules(policy, Moment::Commit));
    let push_rules = built_in(Guard::GitPush, policy).into_iter().chain(gate_rules(policy, Moment::Push));
    let branch = printable(&shell_words::quote(&sample_branch(policy)));
    m::skill(list(branch_rules(policy).collect()), branch, list(commit_rules.collect()), list(push_rules.collect()))
}

/// A name that every layer accepts, if one of their patterns yields it.
fn sample_branch(policy: &Policy) -> String {
    let accepted = |name: &String| {
        let fits = |names: &[String]| names.iter().any(|wanted| pattern::matches(wanted, name));
        !policy.protects_branch(name) && policy.branch.in_force().all(|demand| fits(&demand.list))
    };
    let patterns = policy.branch.in_force().flat_map(|demand| &demand.list).map(String::as_str).chain(["feature/*"]);
    patterns.map(pattern_example).find(accepted).unwrap_or_else(|| "NAME".into())
}

fn pattern_example(pattern: &str) -> String {
    pattern.replace("[0-9]*", "123").replace("**", "*").replace('*', "short-title")
}

fn built_in(guard: Guard, policy: &Policy) -> Option<Message> {
    let (deed, why) = match guard {
        Guard::GitPush => {
            let deed = if policy.protected.is_empty() { m::force_push() } else { m::push_to(codes(&policy.protected)) };
            let lease = (policy.force_with_lease() < Action::Ask).then(m::lease_passes);
            (deed, Some(Message::sentences([m::push_why()].into_iter().chain(lease))))
        }
        Guard::Overwrite => (m::overwrite(), Some(m::overwrite_why())),
        Guard::InPlace => (m::in_place(), Some(m::in_place_why())),
        Guard::SecretPaths => {
            let listed = policy.secret_lists.iter().filter(|list| list.secret).map(|list| codes(list.paths.lines()));
            (
                m::secret_paths(Message::list([m::usual_secrets()].into_iter().chain(listed))),
                Some(m::secret_paths_why()),
            )
        }
        Guard::SecretContent => (m::secret_content(), Some(m::secret_content_why())),
        Guard::DataLoss => (m::data_loss(), Some(m::data_loss_why())),
        Guard::System => (m::system(), None),
        Guard::Production => {
            let marks = [policy.production.names.as_slice(), &policy.production.hosts].concat();
            (m::production(codes(&marks)), Some(m::production_why()))
        }
        Guard::Infrastructure => (m::infrastructure(), None),
        Guard::Tamper => (m::tamper(), Some(m::tamper_why())),
        Guard::Claims => (m::claims(), None),
        _ => return None,
    };
    ruling(policy.action(guard), deed, why)
}

/// One rule as a sentence and its reason. A guard that lets the call through in silence needs none.
fn ruling(action: Action, deed: Message, why: Option<Message>) -> Option<Message> {
    let rule = match action {
        Action::Off | Action::Backup => return None,
        Action::Remind => m::take_care(deed),
        Action::Ask => m::ask_first(deed),
        Action::Deny => m::never(deed),
    };
    Some(Message::sentences([rule].into_iter().chain(why)))
}

fn branch_rules(policy: &Policy) -> impl Iterator<Item = Message> {
    policy.branch.in_force().filter_map(|demand| match demand.list.as_slice() {
        [] => ruling(demand.terms.action, m::create_branch(), None),
        names => Some(m::branch_names(codes(names))),
    })
}

fn gate_rules(policy: &Policy, moment: Moment) -> impl Iterator<Item = Message> {
    policy.gates.iter().filter(move |gate| gate.before == moment).map(|gate| {
        let rule = match gate.before {
            Moment::Commit => m::before_commit(code(&gate.run)),
            Moment::Push => m::before_push(code(&gate.run)),
        };
        Message::sentences([rule].into_iter().chain(own_words(&gate.reason)))
    })
}

fn reminder(rule: &Remind) -> Message {
    let deed = match (rule.paths.lines(), rule.patterns.0.as_slice()) {
        (paths, []) => m::write_to(codes(paths)),
        ([], commands) => m::run(codes(commands)),
        (paths, commands) => m::either(m::write_to(codes(paths)), m::run(codes(commands))),
    };
    let file = rule.file.as_deref().map(|file| m::follow(code(file)));
    m::when(deed, Message::sentences(own_words(&rule.message).into_iter().chain(file)))
}

fn own_words(text: &Option<String>) -> Option<Message> {
    text.as_deref().map(|text| Message::quoting(&prose(text)))
}

fn codes(items: &[String]) -> Message {
    Message::list(items.iter().map(|item| code(item)))
}
