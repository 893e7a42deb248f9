//! Claude Code.

mod tools;
mod transcript;

use super::client::{Client, Moment, Profile, TranscriptReader};
use super::protocol::answer::{self, Object};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::protocol::output::Output;
use crate::model::event::{Abilities, Event, Kind};
use crate::model::reply::Reply;
use crate::platform::places;

pub struct Claude;

pub const PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    home: || places::folder("CLAUDE_CONFIG_DIR", ".claude"),
    usual_home: ".claude",
    user_settings: &["settings.json"],
    project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
    system_settings: &[
        "claude-code/managed-settings.json",
        "claude-code/managed-settings.d",
        "claudecode/managed-settings.json",
        "claudecode/managed-settings.d",
    ],
    credentials: &[".credentials.json"],
    transcripts: Some("projects"),
    instructions: "CLAUDE.md",
    markers: &["CLAUDECODE", "AI_AGENT", "CLAUDE_CODE_SESSION_ID"],
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

impl Client for Claude {
    fn profile(&self) -> &'static Profile {
        &PROFILE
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
        let workspace = event::folder_in("CLAUDE_PROJECT_DIR");
        Ok(Event { workspace, ..event::read(self, fields, moment, kind) })
    }

    fn answer(&self, fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        let (top, name) = (Object::default(), event::name_of(moment, USUAL_NAMES));
        let top = match moment {
            // Unattended, Claude Code itself turns a question into a refusal.
            Moment::BeforeCall => top.specific(name, answer::permission(reply, "ask")),
            Moment::AfterCall => {
                let replaced = reply.output.as_ref().and_then(|texts| output(fields).with(texts));
                top.specific(name, answer::context(reply).with("updatedToolOutput", replaced))
            }
            Moment::AfterFailure | Moment::Prompt | Moment::SessionStart => top.specific(name, answer::context(reply)),
            Moment::Stop | Moment::SubagentStop => top.deciding("block", reply.reason()),
            Moment::SessionEnd => top,
        };
        top.with("systemMessage", &reply.notice).finish()
    }

    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        Some(Box::new(transcript::Reader))
    }
}

fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    Output::of(fields.get("tool_response").or(fields.get("error")))
}
