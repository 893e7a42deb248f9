//! Codex CLI. It runs the call on any key or value of an answer that it does not know.

mod answer;
mod hooks;
mod profile;
mod script;
mod tools;
mod transcript;
mod trust;

use serde_json::{Value, json};

use self::answer::output;
use super::client::{Client, Sample, TranscriptReader};
use super::profile::{Moment, Profile};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::agent::CallId;
use crate::model::event::{Abilities, Event};
use crate::model::reply::Reply;

pub struct Codex;

impl Client for Codex {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        let is_of_a_session = || fields.text("hook_event_name").is_some_and(|name| name.starts_with("Session"));
        let has_its_transcript = || match fields.path("transcript_path") {
            Some(path) => path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"rollout-")),
            // An ephemeral session has none.
            None => fields.has("transcript_path") && is_of_a_session(),
        };
        !fields.has("timestamp") && !fields.has("cursor_version") && (fields.has("turn_id") || has_its_transcript())
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        event::moment(fields, USUAL_NAMES)
    }

    fn abilities(&self) -> Abilities {
        Abilities { asks: false, ..Abilities::ALL }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let id = match fields.text("parent_tool_use_id") {
            Some(parent) if fields.text("tool_name").is_some_and(|tool| tool == tools::PATCH) => CallId::Parent(parent),
            _ => event::tool_use_id(fields),
        };
        let kind = event::kind(fields, moment, &tools::TOOLS, id, output(fields))?;
        let workspace = fields.path("workspace_cwd").filter(|folder| folder.is_absolute());
        Ok(Event { workspace, ..event::read(self, fields, moment, kind) })
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        answer::answer(fields, moment, reply)
    }

    fn registration(&self) -> &'static dyn Registration {
        &hooks::Hooks
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        event::sample(
            moment,
            USUAL_NAMES,
            "Bash",
            sample,
            json!({"turn_id": Sample::SESSION, "tool_response": sample.output}),
        )
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader::default()))
    }
}
