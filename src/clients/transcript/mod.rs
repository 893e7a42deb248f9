//! Finds the tool calls in a client's transcript, line by line, so that its size does not matter.

mod claude;
mod codex;

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use crate::clients::event::{Fields, ToolCall};
use crate::model::agent::{CallId, Client};
use crate::model::limits;

pub struct PastCall {
    pub client: Client,
    /// `None` where the transcript has not said yet.
    pub cwd: Option<PathBuf>,
    pub call: ToolCall,
}

impl PastCall {
    /// A call whose input the client itself would have refused is still a call, with no effect.
    fn new(client: Client, cwd: Option<PathBuf>, tool: &str, input: &str) -> Self {
        let call = ToolCall::read(CallId::Anonymous, tool.to_owned(), input).unwrap_or_else(|_| ToolCall::inert(tool));
        Self { client, cwd, call }
    }
}

/// Gives `found` each call once, and says how many lines could not be read.
pub fn read(mut input: impl BufRead, mut found: impl FnMut(PastCall)) -> io::Result<usize> {
    let (mut line, mut skipped, mut codex) = (Vec::new(), 0, codex::Reader::default());
    while input.by_ref().take(limits::EVENT_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
        if line.len() == limits::EVENT_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        match Fields::of(text) {
            Ok(fields) if fields.get("payload").is_some() => codex.calls(&fields).into_iter().for_each(&mut found),
            Ok(fields) => claude::calls(&fields).into_iter().for_each(&mut found),
            Err(_) => skipped += usize::from(!text.is_empty()),
        }
        line.clear();
    }
    Ok(skipped)
}
