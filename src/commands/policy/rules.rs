//! `monban rules`: what is in force here, from where, and what is not.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::Style;
use serde_json::{Value, json};

use super::files::short_name;
use crate::commands::help;
use crate::commands::terminal::{self, BAD, BOLD, CAUTION, DIM, GOOD};
use crate::guards::{self, checklist};
use crate::model::message::{Argument, Message, printable};
use crate::model::verdict::Action;
use crate::policy::{self, Policy, Problem, Shown, Source, Table};

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("Print JSON", "JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

/// One table or entry of the policy as it stands after all layers, with the name of its table.
type Rule<'a> = (&'static str, Shown<'a>);

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let shown = |table: Table| table.show(policy).into_iter().map(move |shown| (table.name, shown));
    let mut rules: Vec<_> = policy::all_tables(guards::tables).into_iter().flat_map(shown).collect();
    if !policy.wrappers.is_empty() {
        rules.push(("wrappers", Shown::new(None, json!({"wrappers": policy.wrappers}), policy.sources("wrappers"))));
    }
    if options.json {
        terminal::print_json(&to_json(policy, &rules))?;
    } else {
        print(policy, &rules)?;
    }
    Ok(ExitCode::SUCCESS)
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
    let rules = rules.iter().map(|(table, rule)| {
        let sources: Vec<_> = rule.sources.iter().copied().map(source).collect();
        json!({"table": table, "action": rule.action, "settings": rule.settings, "sources": sources})
    });
    let ignored =
        policy.ignored().map(|held| json!({"key": held.key, "value": held.value, "source": source(&held.source)}));
    let problem = |problem: &Problem| {
        json!({
            "file": problem.file.to_string_lossy(),
            "line": problem.line,
            "cause": problem.cause.text(policy.language),
            "did_you_mean": problem.did_you_mean,
            "unusable": problem.unusable,
        })
    };
    json!({
        "root": policy.root.as_deref().map(|root| root.to_string_lossy()),
        "language": policy.language,
        "files": Vec::from_iter(policy.files.iter().map(source)),
        "rules": Vec::from_iter(rules),
        "ignored": Vec::from_iter(ignored),
        "problems": Vec::from_iter(policy.problems.iter().map(problem)),
        "warnings": Vec::from_iter(checklist::missing_files(policy).iter().map(problem)),
    })
}

fn print(policy: &Policy, rules: &[Rule]) -> io::Result<()> {
    let (mut out, language) = (terminal::stdout(), policy.language);
    let origin = |source: &Source| match source {
        Source::Exception(file) => m::exception_in(short_name(file, policy)).render(language),
        _ => short_name(source.file(), policy),
    };
    for (table, rule) in rules {
        let sources = Message::list(rule.sources.iter().copied().map(origin));
        let sources = if rule.sources.is_empty() { m::built_in() } else { sources };
        let (action, style) = (shown(&json!(rule.action)), rule.action.map_or(DIM, style_of));
        writeln!(out, "{BOLD}{:15}{BOLD:#} {style}{action:7}{style:#} {DIM}{}{DIM:#}", table, sources.text(language))?;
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
    let problems = [policy.problems.clone(), checklist::missing_files(policy)].concat();
    if !problems.is_empty() {
        writeln!(out, "\n{BAD}{}{BAD:#}", m::problems_heading().text(language))?;
    }
    super::files::write_each_problem(&mut out, &problems, policy)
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
