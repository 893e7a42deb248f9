//! Claude Code's transcripts, in which each call is a block of an assistant's message.

use super::tools::TOOLS;
use crate::clients::client::{PastCall, TranscriptReader};
use crate::clients::protocol::json::Fields;
use crate::model::agent::CallId;

pub struct Reader;

impl TranscriptReader for Reader {
    fn calls(&mut self, line: &Fields) -> Vec<PastCall> {
        if line.text("type").is_none_or(|kind| kind != "assistant") {
            return Vec::new();
        }
        let blocks = line.object("message").unwrap_or_default().objects("content");
        let call = |block: &Fields| {
            let call = TOOLS.past_call(CallId::Anonymous, &block.text("name")?, block.get("input")?.get());
            Some(PastCall { cwd: line.path("cwd"), call })
        };
        blocks
            .iter()
            .filter(|block| block.text("type").is_some_and(|kind| kind == "tool_use"))
            .filter_map(call)
            .collect()
    }
}
