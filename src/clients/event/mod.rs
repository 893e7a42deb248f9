//! Reads a client's JSON as one tool call, stop, or change of session.

mod json;
mod mcp;
mod shared_messages;
mod tool;

use std::path::PathBuf;

use anyhow::bail;
pub use json::Fields;
use json::text;
pub use tool::{Act, ToolCall};

use crate::clients::event::shared_messages as shared;
use crate::model::agent::{Agent, CallId, Client};

pub struct Event {
    pub agent: Agent,
    pub cwd: PathBuf,
    /// Where the client was started, if the call says so.
    pub workspace: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    pub kind: Kind,
}

pub enum Kind {
    Call(ToolCall),
    Stop(Stop),
    SessionStart { has_compacted: bool },
    SessionEnd,
    Other,
}

pub struct Stop {
    /// A hook has blocked the stop before this one.
    pub is_continued: bool,
    pub last_message: String,
}

impl Event {
    /// Without `client`, the event itself tells which one sent it.
    pub fn read(bytes: &[u8], client: Option<Client>) -> anyhow::Result<Self> {
        let json = String::from_utf8_lossy(bytes);
        let event =
            Fields::of(json.trim_start_matches('\u{feff}')).and_then(|fields| Self::from_fields(&fields, client));
        event.map_err(|cause| m::unreadable_event(format!("{cause:#}")).into())
    }

    fn from_fields(fields: &Fields, client: Option<Client>) -> anyhow::Result<Self> {
        let path = |key| fields.text(key).filter(|path| !path.is_empty()).map(PathBuf::from);
        let transcript = path("agent_transcript_path").or_else(|| path("transcript_path"));
        let is_rollout = transcript
            .as_ref()
            .and_then(|path| path.file_name())
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"rollout-"));
        let name = fields
            .text("hook_event_name")
            .or_else(|| fields.get("tool_name").map(|_| "PreToolUse".to_owned()))
            .unwrap_or_default();
        let is_ephemeral =
            name.starts_with("Session") && fields.get("transcript_path").is_some_and(|value| text(value).is_none());
        let detected =
            if fields.get("turn_id").is_some() || is_rollout || is_ephemeral { Client::Codex } else { Client::Claude };
        let kind = match &*name {
            "PreToolUse" => {
                let Some(tool) = fields.text("tool_name") else { bail!(shared::missing_field("tool_name")) };
                let id = fields.text("parent_tool_use_id").filter(|_| tool == "apply_patch").map(CallId::Parent);
                let id = id.or_else(|| fields.text("tool_use_id").map(CallId::Own)).unwrap_or(CallId::Anonymous);
                Kind::Call(ToolCall::read(id, tool, fields.get("tool_input").map_or("{}", |input| input.get()))?)
            }
            // Compaction fires this too, for a helper that is no agent.
            "SubagentStop" if fields.text("agent_type").is_some_and(|kind| kind.is_empty()) => Kind::Other,
            "Stop" | "SubagentStop" => Kind::Stop(Stop {
                is_continued: fields.is_true("stop_hook_active"),
                last_message: fields.text("last_assistant_message").unwrap_or_default(),
            }),
            "SessionStart" => Kind::SessionStart {
                has_compacted: matches!(fields.text("source").as_deref(), Some("compact" | "clear")),
            },
            "SessionEnd" => Kind::SessionEnd,
            _ => Kind::Other,
        };
        let subagent = fields.text("agent_id").or_else(|| (name == "SubagentStop").then(|| "subagent".to_owned()));
        let agent = Agent {
            client: client.unwrap_or(detected),
            session: fields.text("session_id").unwrap_or_default(),
            subagent,
        };
        let cwd = std::path::absolute(path("cwd").unwrap_or_else(|| ".".into())).unwrap_or_else(|_| "/".into());
        let workspace = path("workspace_cwd").or_else(|| std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from));
        Ok(Self { agent, cwd, workspace: workspace.filter(|folder| folder.is_absolute()), transcript, kind })
    }

    /// An event of no session, for a call that is only being tried.
    pub fn trial(client: Client, cwd: PathBuf) -> Self {
        Self {
            agent: Agent { client, session: String::new(), subagent: None },
            cwd,
            workspace: None,
            transcript: None,
            kind: Kind::Other,
        }
    }
}

/// Who sent an event that is too large to read, if it is a tool call. Both clients say so before the tool's input.
pub fn sender_of_oversized(start: &[u8], client: Option<Client>) -> Option<Client> {
    let head = String::from_utf8_lossy(start.get(..8192).unwrap_or(start));
    let head = head.split("\"tool_input\"").next().unwrap_or_default();
    let is_call = head.contains("\"PreToolUse\"") || !head.contains("\"hook_event_name\"");
    is_call.then(|| client.unwrap_or(if head.contains("\"turn_id\"") { Client::Codex } else { Client::Claude }))
}

mod m {
    crate::messages! {
        unreadable_event(cause) { en: "cannot read the event: {cause}", ja: "イベントを読み取れません: {cause}" }
    }
}
