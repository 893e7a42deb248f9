//! GitHub Copilot CLI, and the Copilot sessions of VS Code.
//!
//! It speaks two dialects, chosen by how the registration spells the event. monban registers the one in
//! PascalCase, which is also what Claude Code's hooks are given, and reads both.

mod tools;

use super::client::{Client, Moment, Profile};
use super::protocol::answer::{self, Object};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::{self, Fields};
use super::protocol::output::Output;
use crate::model::agent::CallId;
use crate::model::call::{Act, ToolCall};
use crate::model::event::{Abilities, Event, Kind};
use crate::model::reply::Reply;
use crate::platform::places;

pub struct Copilot;

pub const PROFILE: Profile = Profile {
    name: "copilot",
    title: "Copilot CLI",
    home: || places::folder("COPILOT_HOME", ".copilot"),
    usual_home: ".copilot",
    user_settings: &["hooks", "settings.json", "config.json"],
    project_settings: &[".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    system_settings: &[],
    credentials: &["config.json"],
    transcripts: None,
    instructions: ".github/copilot-instructions.md",
    markers: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    runs_hooks_of: &["claude", "vscode"],
    blocks_on_failure: true,
};

impl Client for Copilot {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn recognises(&self, fields: &Fields) -> bool {
        // Other clients that send a timestamp send a transcript with every event, and Copilot only at a stop.
        let has_others_marks =
            fields.has("tool_use_id") || (fields.has("transcript_path") && !fields.has("stop_reason"));
        fields.has("timestamp") && (is_camel_case(fields) || !has_others_marks)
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
                Kind::AfterCall(event::finished(call, moment == Moment::AfterFailure, output(fields)))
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
        let answer = match moment {
            Moment::BeforeCall if is_camel_case(fields) => answer::permission(reply, "ask"),
            Moment::BeforeCall => Object::default().specific(event::PRE_TOOL_USE, answer::permission(reply, "ask")),
            Moment::AfterCall => {
                let result = |text| Object::default().with("resultType", "success").with("textResultForLlm", text);
                let replaced = reply.output.as_ref().and_then(|texts| output(fields).as_text_with(texts));
                answer::context(reply).with("modifiedResult", replaced.map(result))
            }
            Moment::AfterFailure | Moment::Prompt | Moment::SessionStart => answer::context(reply),
            Moment::Stop | Moment::SubagentStop => Object::default().deciding("block", reply.reason()),
            Moment::SessionEnd => Object::default(),
        };
        answer.finish()
    }
}

fn is_camel_case(fields: &Fields) -> bool {
    fields.has("sessionId") && !fields.has("session_id")
}

fn call(fields: &Fields) -> anyhow::Result<ToolCall> {
    let (name, input) = if is_camel_case(fields) { ("toolName", "toolArgs") } else { ("tool_name", "tool_input") };
    let (id, tool, input) = (CallId::Anonymous, tools::common_name(fields.needed(name)?), fields.get(input));
    // The patch tool is given the bare patch.
    match input.and_then(json::text) {
        Some(patch) if tool == "Edit" => Ok(ToolCall { id, tool, input: patch, act: Act::Patch }),
        _ => tools::TOOLS.call(id, tool, input.map_or("{}", |input| input.get())),
    }
}

fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    let text_of = |result, text| fields.object(result)?.get(text);
    let result = text_of("tool_result", "text_result_for_llm").or_else(|| text_of("toolResult", "textResultForLlm"));
    Output::of(result.or(fields.get("error")))
}
