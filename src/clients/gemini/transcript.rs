//! Gemini's saved chats. A message is written again each time that one of its calls makes progress.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::tools::{self, TOOLS};
use crate::clients::client::{PastCall, TranscriptReader};
use crate::clients::protocol::json::Fields;
use crate::model::agent::CallId;

/// The copies of a message follow each other closely.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Reader {
    workspace: Option<PathBuf>,
    seen: VecDeque<String>,
}

impl TranscriptReader for Reader {
    fn calls(&mut self, line: &Fields) -> Vec<PastCall> {
        match line.text("type").as_deref() {
            Some("user") if self.workspace.is_none() => {
                self.workspace = line.objects("content").first().and_then(|part| workspace_in(&part.text("text")?));
                Vec::new()
            }
            Some("gemini") => line.objects("toolCalls").iter().filter_map(|call| self.call(call)).collect(),
            _ => Vec::new(),
        }
    }
}

impl Reader {
    fn call(&mut self, fields: &Fields) -> Option<PastCall> {
        let id = fields.text("id")?;
        if self.seen.contains(&id) {
            return None;
        }
        self.seen.push_front(id);
        self.seen.truncate(REMEMBERED);
        let mut call = TOOLS.past_call(CallId::Anonymous, &fields.text("name")?, fields.get("args")?.get());
        let arguments = fields.object("args").unwrap_or_default();
        let cwd = self.workspace.as_ref().map(|workspace| tools::place(&mut call, &arguments, workspace));
        Some(PastCall { cwd, call })
    }
}

/// A chat names its folder only in the first message to the model.
fn workspace_in(message: &str) -> Option<PathBuf> {
    let (_, list) = message.strip_prefix("<session_context>")?.split_once("Workspace Directories:**\n")?;
    Some(list.lines().next()?.trim_start().strip_prefix("- ")?.into())
}
