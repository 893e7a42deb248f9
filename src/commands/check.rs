//! `monban check`: what a command would do here, and what the hook would say.

use std::io::Write;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::terminal::{self, BOLD, DIM};
use crate::credentials::mask;
use crate::guards;
use crate::hook::{self, Trial};
use crate::model::call::ToolCall;
use crate::model::effect::{
    Copying, Direction, Discard, Effect, FOREIGN_HOME, Force, Naming, Pathspec, Reading, Target, Writing,
};
use crate::model::event::Event;
use crate::model::message::{Argument, Language, Message, printable, shortened};
use crate::model::shared_messages as shared;
use crate::policy::Policies;
use crate::sim::world::World;

pub const EXAMPLES: &str = "Examples:
  monban check 'git push origin main'
  monban check --json 'mv draft.md README.md'

Exits 0 if the call would run, and 1 if it would be asked about or denied.";
const SHOWN_EFFECTS: usize = 40;

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The shell command, best in quotes. It is not run
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

/// One effect as it is shown. The kinds are part of the JSON output, so they are not translated.
#[derive(PartialEq, Serialize)]
struct Line {
    kind: &'static str,
    target: String,
    /// The unknown value that the target depends on.
    #[serde(skip_serializing_if = "Option::is_none")]
    unknown: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let command = if let [whole] = &*options.command { whole.clone() } else { shell_words::join(&options.command) };
    let event = Event::trial(super::working_folder()?);
    let policies = Policies::new(&event.cwd, guards::tables);
    let (trial, language) = (hook::try_call(&event, &ToolCall::shell(&command), &policies), policies.here().language);
    let mut lines: Vec<_> = trial.trace.steps.iter().flat_map(|step| lines(&trial.world, &step.effect)).collect();
    lines.dedup();
    if options.json {
        let text = |message: &Message| mask(message.text(language));
        let finding = |finding: &crate::model::verdict::Finding| {
            let (reason, instead) = (text(&finding.reason), finding.instead.as_ref().map(text));
            json!({"guard": finding.guard, "verdict": finding.decision(), "reason": reason, "instead": instead})
        };
        let findings: Vec<_> = trial.verdict.findings.iter().map(finding).collect();
        let saved: Vec<_> =
            trial.saved.iter().map(|path| trial.world.shown(path).to_string_lossy().into_owned()).collect();
        terminal::print_json(
            &json!({"verdict": trial.verdict.decision(), "findings": findings, "effects": lines, "saved": saved}),
        )?;
    } else {
        print(&trial, &lines, language)?;
    }
    Ok(ExitCode::from(u8::from(trial.verdict.decision().stops())))
}

fn print(trial: &Trial, lines: &[Line], language: Language) -> std::io::Result<()> {
    let mut out = terminal::stdout();
    writeln!(out, "{BOLD}{}{BOLD:#}", m::effects().text(language))?;
    for Line { kind, target, unknown, source } in lines.iter().take(SHOWN_EFFECTS) {
        let from = source.as_ref().map(|source| format!("{} → ", printable(source))).unwrap_or_default();
        let doubt = unknown
            .as_ref()
            .map(|value| format!("  {DIM}({}){DIM:#}", m::if_value(value).text(language)))
            .unwrap_or_default();
        writeln!(out, "  {DIM}{kind:<14}{DIM:#}{from}{}{doubt}", printable(target))?;
    }
    match lines.len() {
        0 => writeln!(out, "  {}", m::no_effects().text(language))?,
        count if count > SHOWN_EFFECTS => {
            writeln!(out, "  {}", shared::and_more("…", count - SHOWN_EFFECTS).text(language))?
        }
        _ => {}
    }
    let (decision, style) = (trial.verdict.decision(), terminal::style_of(trial.verdict.decision()));
    writeln!(out, "{BOLD}{}{BOLD:#}  {style}{}{style:#}", m::verdict().text(language), decision.name())?;
    for finding in trial.verdict.findings.iter().take(SHOWN_EFFECTS) {
        let style = terminal::style_of(finding.decision());
        writeln!(out, "  {style}[{}]{style:#} {}", finding.guard.name(), mask(finding.reason.text(language)))?;
        finding.instead.iter().try_for_each(|instead| writeln!(out, "    {}", mask(instead.text(language))))?;
    }
    if !trial.saved.is_empty() && decision != crate::model::verdict::Decision::Deny {
        writeln!(out, "  {DIM}{}{DIM:#}", m::saved_first(trial.world.listed(&trial.saved)).text(language))?;
    }
    Ok(())
}

fn lines(world: &World, effect: &Effect) -> Vec<Line> {
    let line = |kind, target: &str| Line { kind, target: mask(target), unknown: None, source: None };
    let name = |target: &Target| world.shown(&target.path).to_string_lossy().into_owned();
    let on = |kind, target: &Target| Line { unknown: target.unknown_value().map(mask), ..line(kind, &name(target)) };
    let selection = |paths: &Pathspec| {
        Some(paths.included.join(" ")).filter(|listed| !listed.is_empty()).unwrap_or_else(|| ".".to_owned())
    };
    vec![match effect {
        Effect::Read { target, how } => on(if *how == Reading::Sourced { "source" } else { "read" }, target),
        Effect::Search { target, .. } => on("search", target),
        Effect::Write { target, how, .. } => on(writing(how), target),
        Effect::Copy(copy) => Line {
            source: Some(name(&copy.from)),
            ..on(if copy.how == Copying::Move { "move" } else { "copy" }, &copy.to)
        },
        Effect::Link { target, points_to } => {
            Line { source: Some(points_to.to_string_lossy().into_owned()), ..on("link", target) }
        }
        Effect::Delete { target, naming, .. } => {
            on(if *naming == Naming::Recursive { "delete-tree" } else { "delete" }, target)
        }
        Effect::Stage(stage) => line("stage", &selection(&stage.paths)),
        Effect::Commit { paths, .. } => line("commit", &selection(paths)),
        Effect::CreateBranch { name, .. } => line("create-branch", &name.to_string()),
        Effect::Discard { what: Discard::Edits { paths, .. }, .. } => line("discard", &selection(paths)),
        Effect::Discard { what: Discard::Stash(position), .. } => {
            line("drop-stash", &position.map_or("*".to_owned(), |position| position.to_string()))
        }
        Effect::Discard { what: Discard::Branch(name), .. } => line("delete-branch", &name.to_string()),
        Effect::Discard { what: Discard::Reflogs, .. } => line("discard", "reflog"),
        Effect::Push(push) => {
            let update = |update: &crate::model::effect::RefUpdate| {
                let kind = if update.source.is_none() {
                    "push-delete"
                } else if update.force == Force::No {
                    "push"
                } else {
                    "force-push"
                };
                Line {
                    source: update.source.as_ref().map(ToString::to_string),
                    ..line(kind, &format!("{} {}", push.remote, update.reference))
                }
            };
            return push.updates.iter().map(update).collect();
        }
        Effect::Elsewhere { machine, effect } => {
            let there = |line: Line| Line {
                target: mask(&format!("{}:{}", machine.name, line.target.replace(FOREIGN_HOME, "~"))),
                ..line
            };
            return lines(world, effect).into_iter().map(there).collect();
        }
        Effect::Forge(forge) => {
            line(forge.act.name(), forge.repository.as_ref().map_or("origin", |repository| &repository.path))
        }
        Effect::Publish(publication) => {
            line(if publication.direction == Direction::Publish { "publish" } else { "unpublish" }, &publication.action)
        }
        Effect::RunDownload { source } => line("run-download", source),
        Effect::Service(service) => line("service", &service.action),
        Effect::PrintsSecret { action } => line("print-secret", action),
        // The arguments may hold what a secret file gave them.
        Effect::Run { words, .. } => {
            line("run", &words.first().map(|program| shortened(&program.to_string(), 80)).unwrap_or_default())
        }
        Effect::Unseen { program, folder } => {
            Line { source: Some(shortened(&program.to_string(), 80)), ..line("unseen", &folder.to_string()) }
        }
        Effect::Unchecked { target, .. } => line("unchecked", &world.shown(&target.path).to_string_lossy()),
        Effect::Unread(limit) => line("unread", &limit.describe().render(Language::En)),
    }]
}

fn writing(how: &Writing) -> &'static str {
    match how {
        Writing::Whole | Writing::Overwrite { .. } => "write",
        Writing::Append => "append",
        Writing::Edit => "edit",
        Writing::InPlace { .. } => "edit-in-place",
        Writing::Touch => "touch",
        Writing::Mode => "change-mode",
        Writing::Folder => "make-folder",
    }
}

mod m {
    crate::messages! {
        effects() { en: "Effects", ja: "影響" }
        no_effects() { en: "none that monban can see", ja: "monban から見える影響はありません" }
        verdict() { en: "Verdict", ja: "判定" }
        saved_first(files) { en: "Saved first, for `monban undo`: {files}", ja: "実行前に保存されるファイル（`monban undo` で復元できます）: {files}" }
        if_value(value) { en: "depending on {value}", ja: "{value} の値による" }
    }
}
