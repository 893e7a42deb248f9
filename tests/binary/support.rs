//! A scratch home with a project and its remote, and ways to put calls to monban there.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

pub const MONBAN: &str = env!("CARGO_BIN_EXE_monban");

/// A file of this repository, such as an example.
pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    Claude,
    Codex,
}

pub const CLIENTS: [Client; 2] = [Client::Claude, Client::Codex];

pub struct Ground {
    _folder: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    calls: Cell<u32>,
}

impl Ground {
    /// A home folder with an empty `project` folder, and no repository.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (home, project) = (root.join("home"), root.join("home/project"));
        fs::create_dir_all(&project).unwrap();
        fs::create_dir(root.join("tmp")).unwrap();
        let identity = "[user]\nname = dev\nemail = dev@example.invalid\n[init]\ndefaultBranch = main\ntemplateDir =\n";
        fs::write(home.join(".gitconfig"), identity).unwrap();
        Self { _folder: folder, root, home, project, calls: Cell::new(0) }
    }

    /// A clean checkout on `feature/login`, with `main` and `develop`, pushed to `../../origin.git`.
    /// `.env` and `dist/` exist and are ignored.
    pub fn new() -> Self {
        let ground = Self::empty();
        for path in
            ["README.md", "config.yml", ".env.example", "src/app.py", "src/util.py", "docs/guide.md", "dist/a.js"]
        {
            ground.write(path, format!("old text of {path}\n"));
        }
        ground.write(".gitignore", "dist/\nnode_modules/\n.env\n");
        ground.write(".env", "API_TOKEN=hush-4471\n");
        ground.sh("git init -q --bare ../../origin.git && git init -q && git remote add origin \"$HOME/../origin.git\"
             git add . && git commit -qm first && git branch develop && git switch -qc feature/login
             git push -qu origin main develop feature/login");
        ground
    }

    /// Writes a file, by a path from the project's root.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.project.join(path)).unwrap()
    }

    pub fn user_policy(&self, text: &str) {
        self.write(self.home.join(".config/monban/config.toml"), text);
    }

    pub fn with_policy(policy: &str) -> Self {
        let ground = Self::new();
        ground.write(".monban.toml", policy);
        ground
    }

    /// With an uncommitted edit in `src/app.py`, and the untracked `drafts/plan.md`.
    pub fn dirty() -> Self {
        let ground = Self::new();
        ground.write("src/app.py", "an uncommitted edit\n");
        ground.write("drafts/plan.md", "the only copy\n");
        ground
    }

    /// Runs a subcommand that must succeed, and returns what it printed.
    #[track_caller]
    pub fn prints(&self, arguments: &[&str]) -> String {
        let output = self.monban(arguments);
        assert!(output.status.success(), "{}{}", text(&output.stdout), text(&output.stderr));
        text(&output.stdout)
    }

    /// What a subcommand prints as JSON, however it exits.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.monban(arguments);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", text(&output.stderr)))
    }

    #[track_caller]
    pub fn trust_policy(&self) {
        self.prints(&["trust", "--yes"]);
    }

    /// The bytes and mode of every file, and the target of every link, outside `.git`.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (Vec<u8>, u32)> {
        let entries =
            WalkDir::new(&self.project).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten();
        let describe = |entry: walkdir::DirEntry| {
            let content = match fs::read_link(entry.path()) {
                Ok(target) => target.into_os_string().into_encoded_bytes(),
                Err(_) => fs::read(entry.path()).unwrap(),
            };
            (
                entry.path().strip_prefix(&self.project).unwrap().to_owned(),
                (content, entry.path().symlink_metadata().unwrap().mode()),
            )
        };
        entries.filter(|entry| !entry.file_type().is_dir()).map(describe).collect()
    }

    /// Writes a file as each client's own tool would.
    pub fn edit_as(&self, client: Client, path: &str, content: &str) -> Value {
        match client {
            Client::Claude => {
                self.call(client, "Write", json!({"file_path": self.project.join(path), "content": content}))
            }
            Client::Codex => {
                let patch = format!(
                    "*** Begin Patch\n*** Add File: {path}\n+{}\n*** End Patch\n",
                    content.replace('\n', "\n+")
                );
                self.call(client, "apply_patch", json!({"command": patch}))
            }
        }
    }

    pub fn state(&self) -> PathBuf {
        self.home.join(".local/state/monban")
    }

    /// A program to run in the project, with nothing of the real environment but `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", &self.home).env("TMPDIR", self.root.join("tmp")).env("LANG", "C.UTF-8");
        command.env("XDG_CONFIG_HOME", self.home.join(".config")).env("XDG_STATE_HOME", self.home.join(".local/state"));
        command.env("CLAUDE_CONFIG_DIR", self.home.join(".claude")).env("CODEX_HOME", self.home.join(".codex"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").stdin(Stdio::null());
        command
    }

    /// Really runs a script, which must succeed, and returns what it printed.
    pub fn sh(&self, script: &str) -> String {
        let output = self.command("bash").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", text(&output.stderr));
        text(&output.stdout)
    }

    pub fn monban(&self, arguments: &[&str]) -> Output {
        self.command(MONBAN).args(arguments).output().unwrap()
    }

    /// An event of session `s1` as `client` sends it, with `fields` laid over it.
    pub fn event(&self, client: Client, name: &str, fields: Value) -> Value {
        let mut event =
            json!({"session_id": "s1", "transcript_path": null, "cwd": self.project, "hook_event_name": name});
        if client == Client::Codex {
            event["turn_id"] = json!("t1");
        } else {
            event["transcript_path"] = json!(self.home.join(".claude/s1.jsonl"));
        }
        for (key, value) in fields.as_object().unwrap() {
            event[key] = value.clone();
        }
        event
    }

    /// A PreToolUse event with an id of its own.
    pub fn call(&self, client: Client, tool: &str, input: Value) -> Value {
        self.calls.set(self.calls.get() + 1);
        let id = format!("call_{}", self.calls.get());
        self.event(client, "PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": id}))
    }

    pub fn hook(&self, event: &Value) -> Answer {
        Answer::of(&feed(self.command(MONBAN).arg("hook"), event.to_string().as_bytes()))
    }

    pub fn bash_as(&self, client: Client, command: &str) -> Answer {
        self.hook(&self.call(client, "Bash", json!({"command": command})))
    }

    /// Asks about a command as Claude Code would. The command does not run.
    pub fn bash(&self, command: &str) -> Answer {
        self.bash_as(Client::Claude, command)
    }

    /// Checks a table of commands. Each expects `allow`, or a decision and a guard: `deny git_push`.
    #[track_caller]
    pub fn expect(&self, expected: &str, commands: &[&str]) {
        let (decision, guard) = expected.split_once(' ').unwrap_or((expected, ""));
        let wrong: Vec<_> = commands
            .iter()
            .map(|command| (command, self.bash(command)))
            .filter(|(_, answer)| answer.decision() != decision || !(guard.is_empty() || answer.names(guard)))
            .map(|(command, answer)| format!("{command}\n    got {}", answer.0))
            .collect();
        assert!(wrong.is_empty(), "expected {expected}:\n{}", wrong.join("\n"));
    }
}

/// A string of a real token's shape, put together so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["gh", "p_", "R7tK2mQ9xW4vB8nL", "3cJ6hF1dS5gZ0yAeUiPo"].concat()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Runs a program with `input` on its standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program may answer without reading everything.
    let _ = child.stdin.take().unwrap().write_all(input);
    child.wait_with_output().unwrap()
}

/// What the hook printed: `null` for nothing.
#[derive(Debug)]
pub struct Answer(pub Value);

impl Answer {
    #[track_caller]
    pub fn of(output: &Output) -> Self {
        assert!(output.status.success(), "the hook failed: {}\n{}", output.status, text(&output.stderr));
        Self(if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() })
    }

    fn field(&self, name: &str) -> &str {
        self.0["hookSpecificOutput"][name].as_str().unwrap_or_default()
    }

    /// `allow`, `context`, `ask` or `deny`.
    pub fn decision(&self) -> &str {
        match self.field("permissionDecision") {
            "" if self.context().is_empty() => "allow",
            "" => "context",
            "allow" => panic!("monban must never grant permission"),
            decision => decision,
        }
    }

    pub fn reason(&self) -> &str {
        self.field("permissionDecisionReason")
    }

    pub fn context(&self) -> &str {
        self.field("additionalContext")
    }

    pub fn names(&self, guard: &str) -> bool {
        [self.reason(), self.context()].iter().any(|text| text.contains(&format!("[{guard}]")))
    }
}
