//! Codex CLI. It runs the call on any key or value of an answer that it does not know.

mod script;
mod tools;
mod transcript;

use super::client::{Client, Moment, Profile, TranscriptReader};
use super::protocol::answer::{self, Object};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::protocol::output::Output;
use crate::model::agent::CallId;
use crate::model::event::{Abilities, Event};
use crate::model::reply::Reply;
use crate::platform::places;

pub struct Codex;

pub const PROFILE: Profile = Profile {
    name: "codex",
    title: "Codex",
    home: || places::folder("CODEX_HOME", ".codex"),
    usual_home: ".codex",
    user_settings: &["hooks.json", "config.toml"],
    project_settings: &[".codex/hooks.json", ".codex/config.toml"],
    system_settings: &["etc/codex"],
    credentials: &["auth.json"],
    transcripts: Some("sessions"),
    instructions: "AGENTS.md",
    markers: &["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI"],
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

impl Client for Codex {
    fn profile(&self) -> &'static Profile {
        &PROFILE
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
        let kind = event::kind(fields, moment, &tools::TOOLS, id, Output::of(fields.get("tool_response")))?;
        let workspace = fields.path("workspace_cwd").filter(|folder| folder.is_absolute());
        Ok(Event { workspace, ..event::read(self, fields, moment, kind) })
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        let (top, name) = (Object::default(), event::name_of(moment, USUAL_NAMES));
        let top = match moment {
            Moment::BeforeCall => top.specific(name, answer::permission(reply, "deny")),
            Moment::AfterCall | Moment::AfterFailure => {
                // The reason of a block takes the place of the result.
                let output = Output::of(fields.get("tool_response"));
                let replaced = reply.output.as_ref().and_then(|texts| output.as_text_with(texts));
                top.deciding("block", replaced.as_deref()).specific(name, answer::context(reply))
            }
            Moment::Prompt | Moment::SessionStart => top.specific(name, answer::context(reply)),
            Moment::Stop | Moment::SubagentStop => top.deciding("block", reply.reason()),
            Moment::SessionEnd => top,
        };
        top.with("systemMessage", &reply.notice).finish()
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader::default()))
    }
}
