//! Copilot's `events.jsonl`, in which a message of the assistant's lists the calls that it asks for.

use std::path::PathBuf;

use super::tools;
use crate::clients::client::{PastCall, TranscriptReader};
use crate::clients::protocol::json::Fields;
use crate::model::agent::CallId;
use crate::model::call::{Act, ToolCall};

#[derive(Default)]
pub struct Reader {
    cwd: Option<PathBuf>,
}

impl TranscriptReader for Reader {
    fn calls(&mut self, line: &Fields) -> Vec<PastCall> {
        let data = || line.object("data").unwrap_or_default();
        match line.text("type").as_deref() {
            Some("session.start" | "session.resume") => {
                self.cwd = data().object("context").and_then(|context| context.path("cwd")).or(self.cwd.take());
                Vec::new()
            }
            Some("assistant.message") => {
                data().objects("toolRequests").iter().filter_map(|request| self.call(request)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Reader {
    fn call(&self, request: &Fields) -> Option<PastCall> {
        let tool = tools::common_name(request.text("name")?);
        let call = tools::call(CallId::Anonymous, tool.clone(), request.get("arguments"));
        Some(PastCall {
            cwd: self.cwd.clone(),
            call: call.unwrap_or_else(|_| ToolCall::trial(&tool, "", Act::Nothing)),
        })
    }
}
