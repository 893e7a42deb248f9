//! The safety net: checkpoints, the look after a call, and backups that hold under strain.

mod after_call;
mod checkpoints;
mod strain;

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Answer, Client, Ground, MONBAN};

pub const PLAN: &str = "The launch moves to March, because the supplier needs six more weeks.\n";
pub const EDITED: &str = "old text of src/app.py\ndef total(items):\n  return sum(item.price for item in items)\n";

impl Ground {
    /// With an edited `src/app.py`, the untracked `drafts/plan.md` and the ignored `data/dev.db`, and no checkpoint yet.
    pub fn with_work() -> Self {
        let ground = Self::new();
        ground.write("src/app.py", EDITED);
        ground.write("drafts/plan.md", PLAN);
        ground.write("data/dev.db", "rows that were typed in by hand\n");
        ground.write(".git/info/exclude", "data/\n*.log\n");
        ground
    }

    /// The same, in a session that has begun.
    pub fn at_work() -> Self {
        let ground = Self::with_work();
        assert_eq!(
            ground.hook(&ground.event(Client::Claude, "SessionStart", json!({"source": "startup"}))).0,
            Value::Null
        );
        ground
    }

    pub fn prompt(&self) -> Answer {
        self.hook(&self.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Go on."})))
    }

    /// The event that follows `call`.
    pub fn after(&self, call: &Value) -> Value {
        let mut event = call.clone();
        event["hook_event_name"] = json!("PostToolUse");
        event["tool_response"] = json!({"stdout": "", "stderr": ""});
        event
    }

    /// Runs `script` between the two hooks of a call that must pass, and gives the answer after it.
    #[track_caller]
    pub fn around(&self, call: &Value, script: &str) -> Answer {
        assert_eq!(self.hook(call).reason(), "", "{call}");
        self.sh(script);
        self.hook(&self.after(call))
    }

    /// The agent runs a command that monban can read.
    #[track_caller]
    pub fn agent_runs(&self, command: &str) -> Answer {
        self.around(&self.call(Client::Claude, "Bash", json!({"command": command})), command)
    }

    /// A call of a program that monban cannot see into. Each has a name of its own.
    pub fn unseen_call(&self) -> Value {
        let mut call = self.call(Client::Claude, "Bash", json!({}));
        call["tool_input"]["command"] = json!(format!("tool-{}", call["tool_use_id"].as_str().unwrap()));
        call
    }

    /// The agent runs such a program, which does what `script` says.
    #[track_caller]
    pub fn program_does(&self, script: &str) -> Answer {
        self.around(&self.unseen_call(), script)
    }

    /// The agent writes a file with its own tool.
    #[track_caller]
    pub fn agent_writes(&self, path: &str, content: &str) -> Answer {
        let call = self.edit_as(Client::Claude, path, content);
        assert_eq!(self.hook(&call).reason(), "");
        self.write(path, content);
        self.hook(&self.after(&call))
    }

    /// The hook waits until its standard input is closed.
    pub fn start_hook(&self, event: &Value) -> Child {
        let mut child = self.command(MONBAN).arg("hook").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(event.to_string().as_bytes()).unwrap();
        child
    }

    /// Starts a hook for each event, and lets them all go together.
    pub fn at_once(&self, events: impl Iterator<Item = Value>) -> Vec<Answer> {
        let mut children: Vec<_> = events.map(|event| self.start_hook(&event)).collect();
        children.iter_mut().for_each(|child| drop(child.stdin.take()));
        children.into_iter().map(|child| Answer::of(&child.wait_with_output().unwrap())).collect()
    }

    pub fn backups(&self) -> Vec<Value> {
        self.json(&["undo", "--list", "--json"]).as_array().unwrap().clone()
    }
}

impl Answer {
    /// What the user alone is shown.
    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or_default()
    }
}
