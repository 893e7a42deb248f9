//! What `opencode export` prints: a session's messages, in which each call is a part.
//!
//! OpenCode itself keeps its sessions in a database, which monban does not read.

use super::tools::{self, TOOLS};
use crate::clients::client::{PastCall, TranscriptReader};
use crate::clients::protocol::json::Fields;
use crate::model::agent::CallId;

pub struct Reader;

impl TranscriptReader for Reader {
    fn calls(&mut self, session: &Fields) -> Vec<PastCall> {
        session.objects("messages").iter().flat_map(calls_in).collect()
    }
}

fn calls_in(message: &Fields) -> Vec<PastCall> {
    let start = message.object("info").and_then(|info| info.object("path")?.path("cwd"));
    let call = |part: &Fields| {
        let arguments = part.object("state")?.get("input")?.get();
        let call = TOOLS.past_call(CallId::Anonymous, &part.text("tool")?, arguments);
        Some(PastCall { cwd: start.as_ref().map(|start| tools::folder_of(&call, arguments, start)), call })
    };
    message.objects("parts").iter().filter_map(call).collect()
}
