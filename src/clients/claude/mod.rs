//! Claude Code.

mod answer;
mod hooks;
mod profile;
mod tools;
mod transcript;

use serde_json::{Value, json};

use self::answer::output;
use super::client::{Client, Sample, TranscriptReader};
use super::profile::{Moment, Profile};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::event::{Abilities, Event, Kind};
use crate::model::reply::Reply;

pub struct Claude;

impl Client for Claude {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    /// Its events have no mark of their own: they are the ones that no other client recognises.
    fn recognises(&self, _: &Fields) -> bool {
        false
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        let moment = event::moment(fields, USUAL_NAMES)?;
        // Compaction fires SubagentStop too, for a helper that is no agent.
        let is_compaction =
            moment == Moment::SubagentStop && fields.text("agent_type").is_some_and(|kind| kind.is_empty());
        (!is_compaction).then_some(moment)
    }

    fn abilities(&self) -> Abilities {
        let is_attended = std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_none_or(|value| value != "0");
        Abilities { asks: is_attended, replaces_failed_output: false, ..Abilities::ALL }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let mut kind = event::kind(fields, moment, &tools::TOOLS, event::tool_use_id(fields), output(fields))?;
        if let Kind::AfterCall(finished) = &mut kind
            && matches!(finished.call.tool.as_str(), "Bash" | "PowerShell")
        {
            finished.output_file = fields.object("tool_response").and_then(|shell| shell.path("persistedOutputPath"));
        }
        let mut event = event::read(self, fields, moment, kind);
        event.workspace = event::folder_in("CLAUDE_PROJECT_DIR");
        // The output of a command in the background reaches the model by ways that no hook sees.
        let is_monitor = fields.text("tool_name").is_some_and(|tool| tool == "Monitor");
        if moment == Moment::BeforeCall
            && (is_monitor || fields.object("tool_input").is_some_and(|input| input.is_true("run_in_background")))
        {
            event.abilities.replaces_output = false;
        }
        Ok(event)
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
            json!({"tool_response": {"stdout": sample.output, "stderr": ""}}),
        )
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader))
    }
}
