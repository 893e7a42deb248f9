//! OpenCode. Its events come from monban's own plugin, which wraps the two arguments of each of its functions as
//! `{"hook", "directory", "parent", "continued", "input", "output"}`.

mod plugin;
mod profile;
mod tools;
mod transcript;

use serde_json::{Value, json};

use super::client::{Client, Sample, TranscriptReader};
use super::profile::{Moment, Profile};
use super::protocol::answer::Object;
use super::protocol::event;
use super::protocol::json::Fields;
use super::protocol::output::Output;
use super::registration::interface::Registration;
use crate::model::agent::{Agent, CallId, ClientName};
use crate::model::event::{Abilities, Event, FinishedCall, Kind, Stop};
use crate::model::reply::Reply;

const NAMES: &[(&str, Moment)] = &[
    ("tool.execute.before", Moment::BeforeCall),
    ("tool.execute.after", Moment::AfterCall),
    ("chat.message", Moment::Prompt),
    ("session.created", Moment::SessionStart),
    ("session.idle", Moment::Stop),
    ("session.deleted", Moment::SessionEnd),
];

pub struct OpenCode;

impl Client for OpenCode {
    fn profile(&self) -> &'static Profile {
        &profile::PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        fields.has("hook") && !fields.has("hook_event_name") && !fields.has("tool_name")
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        let mut name = fields.text("hook")?;
        if name == "event" {
            name = fields.object("input")?.object("event")?.text("type")?;
        }
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, moment)| *moment)
    }

    fn abilities(&self) -> Abilities {
        Abilities { asks: false, adds_context: false, ..Abilities::ALL }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let [input, output] = ["input", "output"].map(|key| fields.object(key).unwrap_or_default());
        let id = input.text("callID").map_or(CallId::Anonymous, CallId::Own);
        let arguments = input.get("args").or(output.get("args")).map_or("{}", |arguments| arguments.get());
        let kind = match moment {
            Moment::BeforeCall => Kind::Call(tools::TOOLS.call(id, input.needed("tool")?, arguments)?),
            Moment::AfterCall | Moment::AfterFailure => {
                let call = tools::TOOLS.past_call(id, &input.text("tool").unwrap_or_default(), arguments);
                let metadata = output.object("metadata").unwrap_or_default();
                let failed = metadata.get("exit").is_some_and(|code| code.get() != "0");
                let finished = event::finished(call, failed, Output::of(fields.get("output")));
                Kind::AfterCall(FinishedCall { output_file: metadata.path("outputPath"), ..finished })
            }
            Moment::Prompt => Kind::Prompt,
            Moment::Stop | Moment::SubagentStop => {
                let id = input.object("event").and_then(|event| event.text("id"));
                Kind::Stop(Stop { id, is_continued: fields.is_true("continued"), last_message: String::new() })
            }
            Moment::SessionStart => Kind::SessionStart { has_compacted: false },
            Moment::SessionEnd => Kind::SessionEnd,
        };
        let start = event::absolute(fields.path("directory"));
        let workdir = match &kind {
            Kind::Call(call) | Kind::AfterCall(FinishedCall { call, .. }) => {
                Some(tools::folder_of(call, arguments, &start))
            }
            _ => None,
        };
        let agent = agent(fields, &input);
        Ok(Event {
            agent,
            cwd: start.clone(),
            workdir,
            workspace: Some(start),
            transcript: None,
            abilities: self.abilities(),
            kind,
        })
    }

    fn answer(&self, fields: &Fields, _: Moment, reply: &Reply) -> Option<String> {
        let replaced = reply.output.as_ref().and_then(|texts| Output::of(fields.get("output")).with(texts));
        let answer = Object::default().deciding("deny", reply.reason()).with("output", replaced);
        answer.with("context", &reply.context).with("notice", &reply.notice).finish()
    }

    fn registration(&self) -> &'static dyn Registration {
        &plugin::Plugin
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader))
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        json!({
            "hook": event::name_of(moment, NAMES), "directory": sample.folder.to_string_lossy(),
            "input": {"tool": "bash", "sessionID": Sample::SESSION, "args": {"command": sample.command}},
            "output": {"output": sample.output},
        })
    }
}

/// A subagent has a session of its own, but belongs to its parent's.
fn agent(fields: &Fields, input: &Fields) -> Agent {
    let properties = input.object("event").and_then(|event| event.object("properties")).unwrap_or_default();
    let own = input.text("sessionID").or_else(|| properties.text("sessionID")).unwrap_or_default();
    let client = ClientName::new(profile::PROFILE.name);
    match fields.text("parent").or_else(|| properties.object("info")?.text("parentID")) {
        Some(session) => Agent { client, session, subagent: Some(own) },
        None => Agent { client, session: own, subagent: None },
    }
}
