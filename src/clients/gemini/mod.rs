//! Gemini CLI.

mod answer;
mod hooks;
mod profile;
mod tools;
mod transcript;

use serde_json::{Value, json};

use self::answer::{NAMES, output};
use super::client::{Client, Sample, TranscriptReader};
use super::profile::{Moment, Profile};
use super::protocol::event;
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::event::{Abilities, Event, FinishedCall, Kind};
use crate::model::reply::Reply;

pub struct Gemini;

impl Client for Gemini {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        let is_its_name = |name: String| name.starts_with("Before") || name.starts_with("After");
        let is_its_transcript = |path: String| path.split(['/', '\\']).any(|part| part == "chats");
        fields.text("hook_event_name").is_some_and(is_its_name)
            || (fields.has("timestamp") && fields.text("transcript_path").is_some_and(is_its_transcript))
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        event::moment(fields, NAMES)
    }

    fn abilities(&self) -> Abilities {
        Abilities { asks: false, adds_context: false, ..Abilities::ALL }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let kind = event::kind(fields, moment, &tools::TOOLS, event::id_by_time(fields), output(fields))?;
        let mut event = event::read(self, fields, moment, kind);
        let (start, arguments) = (event.cwd.clone(), fields.object("tool_input").unwrap_or_default());
        if let Kind::Call(call) | Kind::AfterCall(FinishedCall { call, .. }) = &mut event.kind {
            event.workdir = Some(event::below(&start, tools::place(call, &arguments, &start)));
        }
        match &mut event.kind {
            Kind::AfterCall(finished) => {
                finished.failed =
                    fields.object("tool_response").is_some_and(|response| response.object("error").is_some());
            }
            Kind::Stop(stop) => stop.last_message = fields.text("prompt_response").unwrap_or_default(),
            _ => {}
        }
        Ok(Event { workspace: Some(start), ..event })
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        answer::answer(fields, moment, reply)
    }

    fn registration(&self) -> &'static dyn Registration {
        &hooks::Hooks
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        let own = json!({"timestamp": event::SAMPLE_TIME, "tool_response": {"llmContent": sample.output}});
        event::sample(moment, NAMES, tools::SHELL, sample, own)
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader::default()))
    }
}
