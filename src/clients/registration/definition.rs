//! The hooks that monban registers.
//!
//! Codex trusts a hook by a hash of its definition, so any change here makes every Codex user trust
//! monban again. That is why all tools are matched, and all events are registered whatever the policy.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::launch::{self, Absent};
use crate::clients::registration::client::Client;

pub const EVENTS: [&str; 5] = [PRE_TOOL_USE, "Stop", "SubagentStop", "SessionStart", "SessionEnd"];
pub const PRE_TOOL_USE: &str = "PreToolUse";
pub const ALL_TOOLS: &str = "*";
pub const STATUS_MESSAGE: &str = "monban";
/// Gates end before this.
pub const PRE_TOOL_USE_SECONDS: u64 = 600;
const OTHER_SECONDS: u64 = 30;

/// How the client is to start monban.
#[derive(Clone, Debug)]
pub enum Definition {
    /// By this path, for one user.
    Personal { program: PathBuf, fail_open: bool },
    /// Wherever each member of a team has it.
    Shared { required: bool },
}

impl Definition {
    /// The handler object for one of [`EVENTS`].
    pub fn handler(&self, client: Client, event: &str) -> Value {
        let (command, blocks) = match *self {
            Self::Personal { ref program, fail_open } => (launch::direct(program, client), !fail_open),
            Self::Shared { required } => {
                let absent = match event {
                    PRE_TOOL_USE if required => Absent::Deny,
                    PRE_TOOL_USE | "SessionStart" => Absent::Tell,
                    _ => Absent::Silent,
                };
                (launch::portable(client, absent), required)
            }
        };
        let mut handler = json!({"type": "command", "command": command, "statusMessage": STATUS_MESSAGE});
        // Codex warns about a SessionEnd hook that asks for more than a moment.
        if event != "SessionEnd" {
            handler["timeout"] = json!(if event == PRE_TOOL_USE { PRE_TOOL_USE_SECONDS } else { OTHER_SECONDS });
        }
        // On Stop, Codex would turn each failure into a block, without end.
        if event == PRE_TOOL_USE && blocks {
            handler["onFailure"] = json!("block");
        }
        handler
    }

    /// A new matcher group that holds the handler alone.
    pub fn group(&self, client: Client, event: &str) -> Value {
        let handlers = [self.handler(client, event)];
        if event == PRE_TOOL_USE {
            json!({"matcher": ALL_TOOLS, "hooks": handlers})
        } else {
            json!({"hooks": handlers})
        }
    }
}
