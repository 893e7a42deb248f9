//! The real clients, against a scripted model and with no network. `.ci/run` installs them and runs these.
//!
//! `CLAUDE_BIN`, `CODEX_BIN`, `GEMINI_BIN`, `COPILOT_BIN` and `OPENCODE_BIN` name their executables, and `MONBAN_BIN`
//! an installed monban.

mod guards;
mod promise;
mod setup;
mod stage;
mod tools;

use std::env;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Client, Ground, MONBAN, shipped, text};

fn monban() -> PathBuf {
    env::var_os("MONBAN_BIN").map_or(MONBAN.into(), PathBuf::from)
}

fn executable(client: &str) -> PathBuf {
    let variable = format!("{}_BIN", client.to_uppercase());
    env::var_os(&variable).unwrap_or_else(|| panic!("set {variable}")).into()
}

fn bash(command: &str) -> Value {
    json!({"tool": "Bash", "command": command})
}

/// What the model saw.
struct Run(Value);

impl Run {
    fn result(&self, call: usize) -> &str {
        self.0["calls"][call]["result"].as_str().unwrap()
    }

    fn times_told(&self, words: &str) -> usize {
        self.0["context"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|told| told["text"].as_str().unwrap().contains(words))
            .count()
    }
}

impl Ground {
    /// A ground that is one commit ahead of its remote, with an example registration copied into place.
    fn registered(example: &str, place: &str) -> Self {
        let ground = Self::new();
        ground.sh("git commit -q --allow-empty -m next");
        ground.write(ground.home.join(place), std::fs::read(shipped("examples/registrations").join(example)).unwrap());
        ground
    }

    fn registered_in(client: Client) -> Self {
        match client {
            Client::Claude => Self::registered("claude-settings.json", ".claude/settings.json"),
            Client::Codex => Self::registered("codex-hooks.json", ".codex/hooks.json"),
        }
    }

    fn drive(&self, client: Client, calls: &[Value]) -> Run {
        self.drive_named(&format!("{client:?}").to_lowercase(), calls)
    }

    fn drive_named(&self, client: &str, calls: &[Value]) -> Run {
        let script = if ["claude", "codex"].contains(&client) { "drive.py" } else { "drive_more.py" };
        let path = format!("{}:{}", monban().parent().unwrap().display(), env::var("PATH").unwrap());
        let mut drive = self.command("python3");
        drive.arg(shipped("tests/data").join(script)).arg(client).env("PATH", path);
        drive.arg("--client").arg(executable(client)).arg("--home").arg(&self.home).arg("--cwd").arg(&self.project);
        let output =
            drive.args(calls.iter().flat_map(|call| ["--call".to_owned(), call.to_string()])).output().unwrap();
        assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
        Run(serde_json::from_slice(&output.stdout).unwrap())
    }

    fn remote_has_head(&self, branch: &str) -> bool {
        self.sh(&format!("git -C ../../origin.git rev-parse {branch}")) == self.sh("git rev-parse HEAD")
    }
}
