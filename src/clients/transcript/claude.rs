//! Claude Code's transcripts, in which each call is a block of an assistant's message.

use super::PastCall;
use crate::clients::event::Fields;
use crate::model::agent::Client;

pub fn calls(line: &Fields) -> Vec<PastCall> {
    let message = line.object("message").filter(|_| line.text("type").is_some_and(|kind| kind == "assistant"));
    let blocks = message.map(|message| message.objects("content")).unwrap_or_default();
    let call = |block: &Fields| {
        let (tool, input) = (block.text("name")?, block.get("input")?);
        Some(PastCall::new(Client::Claude, line.text("cwd").map(Into::into), &tool, input.get()))
    };
    blocks.iter().filter(|block| block.text("type").is_some_and(|kind| kind == "tool_use")).filter_map(call).collect()
}
