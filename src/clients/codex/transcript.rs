//! Codex's transcripts. A call is there twice if it ran: as the model asked for it, and as a finished item.

use std::collections::VecDeque;
use std::path::PathBuf;

use serde_json::json;

use super::script::{self, ScriptCall};
use super::tools::{PATCH, TOOLS};
use crate::clients::client::{PastCall, TranscriptReader};
use crate::clients::protocol::json::Fields;
use crate::model::agent::CallId;
use crate::model::digest::digest;

/// An item follows its call closely.
const REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Reader {
    cwd: Option<PathBuf>,
    /// The calls that were counted and have had no item yet: by id, or for one in a script, by command.
    awaited: VecDeque<String>,
}

impl TranscriptReader for Reader {
    fn calls(&mut self, line: &Fields) -> Vec<PastCall> {
        let Some(payload) = line.object("payload") else { return Vec::new() };
        let [kind, name, input] = ["type", "name", "input"].map(|key| payload.text(key).unwrap_or_default());
        let call = match (&*line.text("type").unwrap_or_default(), &*kind, &*name) {
            ("session_meta" | "turn_context", ..) => {
                self.cwd = payload.text("cwd").map(PathBuf::from).or(self.cwd.take());
                None
            }
            ("response_item", "custom_tool_call", "exec") => return self.in_script(&input),
            ("response_item", "custom_tool_call", _) => Some(self.call(&name, &input, None)),
            ("response_item", "function_call", _) => {
                Some(self.function(&name, &payload.text("arguments").unwrap_or_default()))
            }
            ("event_msg", "item_completed", _) => {
                return payload.object("item").and_then(|item| self.item(&item)).into_iter().collect();
            }
            _ => None,
        };
        if let (Some(_), Some(id)) = (&call, payload.text("call_id")) {
            self.await_item(id);
        }
        call.into_iter().collect()
    }
}

impl Reader {
    fn await_item(&mut self, key: String) {
        self.awaited.push_front(key);
        self.awaited.truncate(REMEMBERED);
    }

    fn call(&self, tool: &str, command: &str, workdir: Option<&str>) -> PastCall {
        let cwd = workdir.map(|folder| self.cwd.clone().unwrap_or_default().join(folder)).or(self.cwd.clone());
        PastCall { cwd, call: TOOLS.past_call(CallId::Anonymous, tool, &json!({"command": command}).to_string()) }
    }

    fn function(&self, name: &str, arguments: &str) -> PastCall {
        let fields =
            if matches!(name, "exec_command" | "shell" | "shell_command") { Fields::of(arguments).ok() } else { None };
        let command = fields
            .as_ref()
            .and_then(|fields| fields.text("cmd").or_else(|| fields.text("command")).or_else(|| command_of(fields)));
        match command {
            Some(command) => self.call("Bash", &command, fields.and_then(|fields| fields.text("workdir")).as_deref()),
            None => PastCall { cwd: self.cwd.clone(), call: TOOLS.past_call(CallId::Anonymous, name, arguments) },
        }
    }

    /// The calls with literal arguments in code mode's JavaScript, which is the only record of one that was denied.
    fn in_script(&mut self, script: &str) -> Vec<PastCall> {
        let mut calls = Vec::new();
        for found in script::calls(script) {
            let (call, key) = match &found {
                ScriptCall::Command { text, workdir } => (self.call("Bash", text, workdir.as_deref()), &**text),
                ScriptCall::Patch(patch) => (self.call(PATCH, patch, None), PATCH),
            };
            self.await_item(digest([key]));
            calls.push(call);
        }
        calls
    }

    /// A finished item counts only if nothing has stood for it yet, as for a command that a script put together.
    fn item(&mut self, item: &Fields) -> Option<PastCall> {
        let command = match &*item.text("type")? {
            "CommandExecution" => Some(command_of(item)?),
            "FileChange" => None,
            _ => return None,
        };
        let keys = [item.text("id").unwrap_or_default(), digest([command.as_deref().unwrap_or(PATCH)])];
        if let Some(position) = keys.iter().find_map(|key| self.awaited.iter().position(|awaited| awaited == key)) {
            self.awaited.remove(position);
            return None;
        }
        let Some(command) = command else { return Some(self.call(PATCH, &patch_of(&item.object("changes")?), None)) };
        let folder = item.text("cwd").map(|url| {
            percent_encoding::percent_decode_str(url.trim_start_matches("file://")).decode_utf8_lossy().into_owned()
        });
        Some(self.call("Bash", &command, folder.as_deref()))
    }
}

/// The text of `["bash", "-lc", text]`, or the words of any other command.
fn command_of(fields: &Fields) -> Option<String> {
    let words: Vec<String> = serde_json::from_str(fields.get("command")?.get()).ok()?;
    Some(match &*words {
        [_, flag, text] if flag == "-lc" || flag == "-c" => text.clone(),
        _ => shell_words::join(words),
    })
}

fn patch_of(changes: &Fields) -> String {
    let file = |(path, _)| {
        let change = changes.object(path)?;
        let moved = change.text("move_path").map(|path| format!("*** Move to: {path}\n")).unwrap_or_default();
        Some(match &*change.text("type")? {
            "add" => {
                format!("*** Add File: {path}\n+{}\n", change.text("content").unwrap_or_default().replace('\n', "\n+"))
            }
            "delete" => format!("*** Delete File: {path}\n"),
            _ => format!("*** Update File: {path}\n{moved}{}\n", change.text("unified_diff").unwrap_or_default()),
        })
    };
    changes.iter().filter_map(file).collect()
}
