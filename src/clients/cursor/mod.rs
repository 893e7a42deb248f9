//! Cursor, as its documentation describes it. It also runs Claude Code's hooks, with events of its own.

mod answer;
mod hooks;
mod profile;
mod tools;

use std::path::PathBuf;

use serde_json::{Value, json};

use super::client::{Client, Sample};
use super::profile::{Moment, Profile};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::call::{Act, ToolCall};
use crate::model::dialect::Dialect;
use crate::model::event::{Abilities, Event, Kind};
use crate::model::reply::Reply;

const BEFORE_SHELL: &str = "beforeShellExecution";
const BEFORE_READ: &str = "beforeReadFile";
const NAMES: &[(&str, Moment)] = &[
    ("preToolUse", Moment::BeforeCall),
    ("postToolUse", Moment::AfterCall),
    ("postToolUseFailure", Moment::AfterFailure),
    ("beforeSubmitPrompt", Moment::Prompt),
    ("stop", Moment::Stop),
    ("sessionStart", Moment::SessionStart),
    ("sessionEnd", Moment::SessionEnd),
    // monban does not register these narrower events, but judges them for whoever has.
    (BEFORE_SHELL, Moment::BeforeCall),
    (BEFORE_READ, Moment::BeforeCall),
];

pub struct Cursor;

impl Client for Cursor {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        fields.has("cursor_version")
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        let moment = event::moment(fields, NAMES).or_else(|| event::moment(fields, USUAL_NAMES))?;
        // An agent that the user has stopped is not sent back to work.
        let is_aborted = moment == Moment::Stop && fields.text("status").is_some_and(|status| status != "completed");
        (!is_aborted).then_some(moment)
    }

    fn abilities(&self) -> Abilities {
        Abilities { asks: false, adds_context: false, replaces_output: false, replaces_failed_output: false }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let mut kind = match fields.text("hook_event_name").as_deref() {
            Some(BEFORE_SHELL) => {
                Kind::Call(ToolCall::trial("Shell", &fields.needed("command")?, Act::Shell(Dialect::OF_THE_SYSTEM)))
            }
            Some(BEFORE_READ) => Kind::Call(ToolCall::read(&fields.needed("file_path")?)),
            _ => event::kind(fields, moment, &tools::TOOLS, event::tool_use_id(fields), answer::output(fields))?,
        };
        if let Kind::Stop(stop) = &mut kind {
            let loops = fields.get("loop_count").map(|count| count.get());
            stop.is_continued |= loops.is_some_and(|count| count != "0");
            stop.id =
                fields.text("generation_id").zip(loops).map(|(generation, count)| format!("{generation} {count}"));
        }
        let mut event = event::read(self, fields, moment, kind);
        event.agent.session = fields.text("conversation_id").unwrap_or(event.agent.session);
        event.abilities.replaces_output = fields.text("tool_name").is_some_and(|tool| tool.starts_with(tools::MCP));
        // The user's hooks run in Cursor's own folder, so the hook's folder says nothing.
        let roots: Vec<_> = fields.texts("workspace_roots").into_iter().map(PathBuf::from).collect();
        let start = event::absolute(fields.path("cwd").or_else(|| roots.first().cloned()));
        let folder = fields.object("tool_input").and_then(|input| input.path("working_directory"));
        event.workdir = folder.map(|folder| event::below(&start, folder));
        event.cwd = start;
        event.workspace = roots.iter().find(|root| event.cwd.starts_with(root)).or(roots.first()).cloned();
        Ok(event)
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        answer::answer(fields, moment, reply)
    }

    fn registration(&self) -> &'static dyn Registration {
        &hooks::Hooks
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        event::sample(moment, NAMES, "Shell", sample, json!({"cursor_version": "0", "tool_output": sample.output}))
    }
}
