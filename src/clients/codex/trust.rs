//! Whether Codex will run a hook. It skips an untrusted one without a word.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::clients::registration::launch::same_file;
use crate::clients::registration::settings::Hook;

const PATIENCE: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Trusted,
    Untrusted,
    /// Trusted once, and changed or moved since.
    Modified,
    Disabled,
}

/// Works the answer out from the user's `config.toml`, as Codex 0.177 does.
pub fn recorded(config: &Value, file: &Path, hook: &Hook) -> Trust {
    let mut states = config["hooks"]["state"].as_object().into_iter().flatten();
    let state = states.find(|(key, _)| is_key_of(key, file, hook)).map_or(&Value::Null, |(_, state)| state);
    match state["trusted_hash"].as_str() {
        _ if state["enabled"] == false => Trust::Disabled,
        None => Trust::Untrusted,
        Some(trusted) if trusted == hash(hook) => Trust::Trusted,
        Some(_) => Trust::Modified,
    }
}

/// Codex hashes a hook with its defaults filled in, as JSON with sorted keys.
fn hash(hook: &Hook) -> String {
    let (usual, longest) = if hook.event == "SessionEnd" { (1, 3) } else { (600, u64::MAX) };
    let timeout = hook.handler["timeout"].as_u64().unwrap_or(usual).clamp(1, longest);
    let mut handler = json!({"async": false, "timeout": timeout});
    for key in ["type", "command", "async", "statusMessage", "onFailure"] {
        if let Some(value) = hook.handler.get(key) {
            handler[key] = value.clone();
        }
    }
    let mut identity = json!({"event_name": snake_case(hook.event), "hooks": [handler]});
    if let Some(matcher) = hook.matcher()
        && !matches!(hook.event, "Stop" | "UserPromptSubmit")
    {
        identity["matcher"] = json!(matcher);
    }
    identity.sort_all_objects();
    format!("sha256:{}", hex::encode(Sha256::digest(identity.to_string())))
}

fn is_key_of(key: &str, file: &Path, hook: &Hook) -> bool {
    let position = format!(":{}:{}:{}", snake_case(hook.event), hook.group_index, hook.index.unwrap_or_default());
    key.strip_suffix(&position).is_some_and(|path| same_file(Path::new(path), file))
}

fn snake_case(event: &str) -> String {
    let gap = |(at, c): (usize, char)| (at > 0 && c.is_uppercase()).then_some('_').into_iter().chain(c.to_lowercase());
    event.char_indices().flat_map(gap).collect()
}

/// Codex's own account of the hooks that it loads in one folder.
#[derive(Debug, Deserialize)]
pub struct Listing {
    hooks: Vec<Listed>,
    #[serde(default)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    key: String,
    enabled: bool,
    trust_status: String,
}

impl Listing {
    /// Asks the `codex` on PATH. There is no answer without one, or from one that lacks this request.
    pub fn ask(folder: &Path) -> Option<Self> {
        let mut codex = Command::new("codex");
        codex.arg("app-server").current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = codex.spawn().ok()?;
        let (mut requests, replies) = server.stdin.take().zip(server.stdout.take())?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let replies = BufReader::new(replies).lines().map_while(Result::ok);
            let replies = replies.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
            replies.filter(|reply| reply["id"] == 2).try_for_each(|reply| sender.send(reply))
        });
        let client = json!({"name": "monban", "version": env!("CARGO_PKG_VERSION")});
        let sent = [
            json!({"id": 1, "method": "initialize", "params": {"clientInfo": client}}),
            json!({"method": "initialized"}),
            json!({"id": 2, "method": "hooks/list", "params": {"cwds": [folder.to_string_lossy()]}}),
        ]
        .iter()
        .try_for_each(|request| writeln!(requests, "{request}"));
        let reply = sent.ok().and_then(|()| receiver.recv_timeout(PATIENCE).ok());
        // The server ends with its input, and the channel closes with its output.
        drop(requests);
        let _ = receiver.recv_timeout(Duration::from_secs(2));
        let _ = server.kill().and_then(|()| server.wait());
        Self::deserialize(&reply?["result"]["data"][0]).ok()
    }

    /// `None` means that Codex does not load the hook at all.
    pub fn trust(&self, file: &Path, hook: &Hook) -> Option<Trust> {
        let listed = self.hooks.iter().find(|listed| is_key_of(&listed.key, file, hook))?;
        Some(match listed.trust_status.as_str() {
            _ if !listed.enabled => Trust::Disabled,
            "trusted" | "managed" => Trust::Trusted,
            "modified" => Trust::Modified,
            _ => Trust::Untrusted,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_that_codex_reports() {
        let strict = json!({"timeout": 600, "statusMessage": "monban", "onFailure": "block"});
        for (event, matcher, mut handler, start) in [
            ("PreToolUse", json!("*"), strict, "6b1594bfa4fd100eb1105a41f6081aa5"),
            ("PreToolUse", Value::Null, json!({}), "145777d27345d604869fe81cfb6cd2ea"),
            ("Stop", json!("x"), json!({"timeout": 30}), "619c3918632a04a56deb1c09f6b48011"),
            ("SessionEnd", Value::Null, json!({}), "5c7b81009aee626fb8a66c220befe798"),
            ("SessionEnd", Value::Null, json!({"timeout": 30}), "5804a05dd48204ab26b6fbfd25f98b02"),
        ] {
            handler["type"] = json!("command");
            handler["command"] = json!("m hook");
            let hook =
                Hook { event, group_index: 0, index: Some(0), group: &json!({"matcher": matcher}), handler: &handler };
            assert!(hash(&hook).starts_with(&format!("sha256:{start}")), "{event} {handler}");
        }
    }
}
