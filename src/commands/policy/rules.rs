//! `monban rules`: what is in force here, from where, and what is not.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::Style;
use serde_json::{Map, Value, json};

use super::short_name;
use crate::commands::terminal::{self, BAD, BOLD, CAUTION, DIM, GOOD};
use crate::model::message::{Argument, Message, printable};
use crate::model::verdict::{Action, Guard};
use crate::policy::{BUILT_IN_GUARDS, Policy, Source};

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// One table or entry of the policy, as it stands after all layers.
struct Rule<'a> {
    table: &'static str,
    action: Option<Action>,
    /// Keyed as in the file.
    settings: Map<String, Value>,
    sources: Vec<&'a Source>,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let rules: Vec<_> = built_in(policy).chain(declared(policy)).chain(general(policy)).collect();
    if options.json {
        terminal::print_json(&to_json(policy, &rules))?;
    } else {
        print(policy, &rules)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn rule<'a>(table: &'static str, action: Option<Action>, settings: Value, sources: Vec<&'a Source>) -> Rule<'a> {
    let Value::Object(mut settings) = settings else { return Rule { table, action, settings: Map::new(), sources } };
    settings.retain(|_, value| !value.is_null());
    Rule { table, action, settings, sources }
}

fn some(list: &[String]) -> Option<&[String]> {
    Some(list).filter(|list| !list.is_empty())
}

fn built_in(policy: &Policy) -> impl Iterator<Item = Rule<'_>> {
    let secret_lines = |secret| -> Vec<String> {
        let lists = policy.secret_lists.iter().filter(|list| list.secret == secret);
        lists.flat_map(|list| list.paths.lines()).cloned().collect()
    };
    BUILT_IN_GUARDS.into_iter().map(move |guard| {
        let settings = match guard {
            Guard::GitPush => json!({"protected": policy.protected, "force_with_lease": policy.force_with_lease()}),
            Guard::SecretPaths => json!({"paths": some(&secret_lines(true)), "except": some(&secret_lines(false))}),
            Guard::Production => json!({"names": policy.production.names, "hosts": some(&policy.production.hosts)}),
            _ => Value::Null,
        };
        rule(guard.name(), Some(policy.action(guard)), settings, policy.sources(guard.name()))
    })
}

fn declared(policy: &Policy) -> impl Iterator<Item = Rule<'_>> {
    let entry = |guard: Guard, action, settings, source| {
        let sources =
            [source].into_iter().chain(policy.sources(guard.name()).into_iter().filter(|other| *other != source));
        rule(guard.name(), Some(action), settings, sources.collect())
    };
    let mut rules = Vec::new();
    for scope in policy.scope.in_force() {
        rules.push(entry(Guard::Scope, scope.terms.action, json!({"write": scope.list.lines()}), &scope.source));
    }
    for branch in policy.branch.in_force() {
        rules.push(entry(Guard::Branch, branch.terms.action, json!({"names": branch.list}), &branch.source));
    }
    for checklist in policy.checklist.in_force() {
        let (files, terms) = (checklist.list.lines(), checklist.terms);
        let settings =
            json!({"files": files, "max_blocks": terms.max_blocks, "when": terms.when, "subagents": terms.subagents});
        rules.push(entry(Guard::Checklist, terms.action, settings, &checklist.source));
    }
    for protect in &policy.protect {
        let settings = json!({"paths": protect.paths.lines(), "reason": protect.reason});
        rules.push(entry(Guard::Protect, protect.action, settings, &protect.source));
    }
    for command in &policy.commands {
        let settings = json!({"match": command.patterns.0, "reason": command.reason});
        rules.push(entry(Guard::Command, command.action, settings, &command.source));
    }
    for remind in &policy.reminders {
        let settings = json!({
            "paths": some(remind.paths.lines()),
            "match": some(&remind.patterns.0),
            "message": remind.message,
            "file": remind.file,
            "once": remind.once,
        });
        rules.push(entry(Guard::Remind, Action::Remind, settings, &remind.source));
    }
    for gate in &policy.gates {
        let settings = json!({
            "before": gate.before,
            "run": gate.run,
            "timeout": gate.seconds,
            "reason": gate.reason,
            "trusted": gate.trusted,
        });
        rules.push(entry(Guard::Gate, gate.action, settings, &gate.source));
    }
    rules.into_iter()
}

fn general(policy: &Policy) -> impl Iterator<Item = Rule<'_>> {
    let caps = policy.backup;
    let backup = json!({
        "enabled": caps.enabled,
        "max_call_mb": caps.call_bytes >> 20,
        "max_total_mb": caps.total_bytes >> 20,
        "keep_days": caps.days,
    });
    let wrappers = some(&policy.wrappers).map(|names| ("wrappers", json!({"wrappers": names})));
    let tables = [("backup", backup)].into_iter().chain(wrappers);
    tables.map(|(table, settings)| rule(table, None, settings, policy.sources(table)))
}

fn to_json(policy: &Policy, rules: &[Rule]) -> Value {
    let source = |source: &Source| {
        let layer = match source {
            Source::User(_) => "user",
            Source::Project(_) => "project",
            Source::Exception(_) => "exception",
        };
        json!({"layer": layer, "file": source.file().to_string_lossy()})
    };
    let rules = rules.iter().map(|rule| {
        let sources: Vec<_> = rule.sources.iter().copied().map(source).collect();
        json!({"table": rule.table, "action": rule.action, "settings": rule.settings, "sources": sources})
    });
    let ignored =
        policy.ignored().map(|held| json!({"key": held.key, "value": held.value, "source": source(&held.source)}));
    let problems = policy.problems.iter().map(|problem| {
        json!({
            "file": problem.file.to_string_lossy(),
            "line": problem.line,
            "cause": problem.cause.text(policy.language),
            "did_you_mean": problem.did_you_mean,
            "unusable": problem.unusable,
        })
    });
    json!({
        "root": policy.root.as_deref().map(|root| root.to_string_lossy()),
        "language": policy.language,
        "files": Vec::from_iter(policy.files.iter().map(source)),
        "rules": Vec::from_iter(rules),
        "ignored": Vec::from_iter(ignored),
        "problems": Vec::from_iter(problems),
    })
}

fn print(policy: &Policy, rules: &[Rule]) -> io::Result<()> {
    let (mut out, language) = (terminal::stdout(), policy.language);
    let origin = |source: &Source| match source {
        Source::Exception(file) => m::exception_in(short_name(file, policy)).render(language),
        _ => short_name(source.file(), policy),
    };
    for rule in rules {
        let sources = Message::list(rule.sources.iter().copied().map(origin));
        let sources = if rule.sources.is_empty() { m::built_in() } else { sources };
        let (action, style) = (shown(&json!(rule.action)), rule.action.map_or(DIM, style_of));
        writeln!(
            out,
            "{BOLD}{:15}{BOLD:#} {style}{action:7}{style:#} {DIM}{}{DIM:#}",
            rule.table,
            sources.text(language)
        )?;
        for (key, value) in &rule.settings {
            writeln!(out, "    {key}: {}", shown(value))?;
        }
    }
    if policy.files.is_empty() {
        writeln!(out, "\n{}", m::no_policy_files().text(language))?;
    }
    if policy.ignored().next().is_some() {
        writeln!(out, "\n{CAUTION}{}{CAUTION:#}", m::ignored_heading().text(language))?;
    }
    for request in policy.ignored() {
        writeln!(out, "    {}  {DIM}{}{DIM:#}", request.line(), origin(&request.source))?;
    }
    if !policy.problems.is_empty() {
        writeln!(out, "\n{BAD}{}{BAD:#}", m::problems_heading().text(language))?;
    }
    super::write_problems(&mut out, policy)
}

fn style_of(action: Action) -> Style {
    match action {
        Action::Off => DIM,
        Action::Remind | Action::Backup => GOOD,
        Action::Ask => CAUTION,
        Action::Deny => BAD,
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => printable(text.trim()),
        Value::Array(items) if !items.is_empty() => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

mod m {
    crate::messages! {
        built_in() { en: "built-in", ja: "組み込み" }
        exception_in(file) { en: "exception in {file}", ja: "{file} の例外" }
        no_policy_files() {
            en: "No policy file applies here, so these are the defaults. `monban init` starts one.",
            ja: "ここに適用されるポリシーファイルはなく、すべて既定の設定です。`monban init` で作成できます。",
        }
        ignored_heading() {
            en: "Ignored, because they are not trusted. `monban trust` puts them in force.",
            ja: "次の設定は信頼されていないため無視されています。`monban trust` で有効にできます。",
        }
        problems_heading() { en: "Problems", ja: "問題" }
    }
}
