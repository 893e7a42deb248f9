//! GitHub Copilot CLI, and the Copilot sessions of VS Code.
//!
//! It speaks two dialects, chosen by how the registration spells the event. monban registers the one in
//! PascalCase, which is also what Claude Code's hooks are given, and reads both.

mod answer;
mod hooks;
mod profile;
mod tools;
mod transcript;

pub use hooks::Hooks;
use serde_json::{Value, json};

use self::answer::{is_camel_case, output};
use super::client::{Client, Sample, TranscriptReader};
use super::profile::{Moment, Profile};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::agent::CallId;
use crate::model::call::{Act, ToolCall};
use crate::model::event::{Abilities, Event, Kind};
use crate::model::reply::Reply;

pub struct Copilot;

impl Client for Copilot {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        // Other clients that send a timestamp send a transcript with every event, and Copilot only at a stop.
        let has_others_marks =
            fields.has("tool_use_id") || (fields.has("transcript_path") && !fields.has("stop_reason"));
        fields.has("timestamp") && !fields.has("cursor_version") && (is_camel_case(fields) || !has_others_marks)
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        if !is_camel_case(fields) {
            // A subagent fires Stop and then SubagentStop, and must be held back only once.
            return event::moment(fields, USUAL_NAMES).filter(|moment| *moment != Moment::SubagentStop);
        }
        // This dialect does not name its events.
        let marks = [
            ("toolResult", Moment::AfterCall),
            ("toolArgs", if fields.has("error") { Moment::AfterFailure } else { Moment::BeforeCall }),
            ("stopReason", Moment::Stop),
            ("source", Moment::SessionStart),
            ("prompt", Moment::Prompt),
            ("reason", Moment::SessionEnd),
        ];
        marks.into_iter().find(|(key, _)| fields.has(key)).map(|(_, moment)| moment)
    }

    fn abilities(&self) -> Abilities {
        Abilities::ALL
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let kind = match moment {
            Moment::BeforeCall => Kind::Call(call(fields)?),
            Moment::AfterCall | Moment::AfterFailure => {
                let call = call(fields).unwrap_or_else(|_| ToolCall::trial("", "", Act::Nothing));
                let mut finished = event::finished(call, moment == Moment::AfterFailure, output(fields));
                finished.output_file = finished.output.first().and_then(|text| saved_to(text));
                Kind::AfterCall(finished)
            }
            _ => event::kind(fields, moment, &tools::TOOLS, CallId::Anonymous, output(fields))?,
        };
        let mut event = event::read(self, fields, moment, kind);
        // A non-zero exit is no failure to Copilot. The error of a tool is, and cannot be replaced.
        event.abilities.replaces_failed_output = moment != Moment::AfterFailure;
        // A subagent has a session of its own, but belongs to its parent's.
        if let Some(session) = fields.text("parent_agent_id").or_else(|| fields.text("sessionId")) {
            event.agent.session = session;
        }
        event.transcript = event.transcript.or_else(|| fields.path("transcriptPath"));
        Ok(event)
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        answer::answer(fields, moment, reply)
    }

    fn registration(&self) -> &'static dyn Registration {
        &Hooks { review: hooks::review_for_the_cli }
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader::default()))
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        let result = json!({"result_type": "success", "text_result_for_llm": sample.output});
        event::sample(
            moment,
            USUAL_NAMES,
            "Bash",
            sample,
            json!({"timestamp": event::SAMPLE_TIME, "tool_result": result}),
        )
    }
}

fn call(fields: &Fields) -> anyhow::Result<ToolCall> {
    let (name, input) = if is_camel_case(fields) { ("toolName", "toolArgs") } else { ("tool_name", "tool_input") };
    let (id, tool) = (event::id_by_time(fields), tools::common_name(fields.needed(name)?));
    tools::call(id, tool, fields.get(input))
}

/// The file that a preview of a large output names.
fn saved_to(output: &str) -> Option<std::path::PathBuf> {
    let first_line = output.strip_prefix("Output too large to read at once")?.lines().next()?;
    let file = std::path::PathBuf::from(first_line.split_once("Saved to: ")?.1);
    // A program could print such a line too.
    file.file_name()?.to_str()?.contains("-copilot-tool-output-").then_some(file)
}
