//! Effects as people are shown them, by `monban check`, `why` and `approve`.

use serde::Serialize;

use crate::model::credentials::redact;
use crate::model::effect::{
    Copying, Direction, Discard, Effect, FOREIGN_HOME, Force, Naming, Pathspec, Reading, Target, Writing,
};
use crate::model::message::{Argument, Language, shortened};
use crate::platform::names;
use crate::sim::world::World;

/// One effect as it is shown. The kinds are part of the JSON output, so they are not translated.
#[derive(PartialEq, Serialize)]
pub struct Line {
    pub kind: &'static str,
    pub target: String,
    /// The unknown value that the target depends on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl Line {
    pub fn text(&self) -> String {
        let from = self.source.as_ref().map(|source| format!("{source} → ")).unwrap_or_default();
        format!("{} {from}{}", self.kind, self.target)
    }
}

pub fn of(world: &World, effect: &Effect) -> Vec<Line> {
    let line = |kind, target: &str| Line { kind, target: redact(target), unknown: None, source: None };
    let name = |target: &Target| names::to_text(&world.shown(&target.path)).into_owned();
    let on = |kind, target: &Target| Line { unknown: target.unknown_value().map(redact), ..line(kind, &name(target)) };
    let selection = |paths: &Pathspec| {
        Some(paths.included().join(" ")).filter(|listed| !listed.is_empty()).unwrap_or_else(|| ".".to_owned())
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
        Effect::Discard { what: Discard::Tag(name), .. } => line("delete-tag", &name.to_string()),
        Effect::Discard { what: Discard::Merge, .. } => line("discard", "merge"),
        Effect::Discard { what: Discard::History, .. } => line("discard", "history"),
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
                target: redact(&format!("{}:{}", machine.name, line.target.replace(FOREIGN_HOME, "~"))),
                ..line
            };
            return of(world, effect).into_iter().map(there).collect();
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
        Effect::Unchecked { target, .. } => line("unchecked", &names::to_text(&world.shown(&target.path))),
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
