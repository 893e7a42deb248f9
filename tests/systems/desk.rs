//! A scratch home with a space and Japanese in its path, and a repository in it.

use std::cell::Cell;
use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use git2::{IndexAddOption, Repository, RepositoryInitOptions, Signature};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const PROGRAM: &str = if cfg!(windows) { "monban.exe" } else { "monban" };

pub fn monban() -> PathBuf {
    std::path::absolute(env!("CARGO_BIN_EXE_monban")).unwrap()
}

pub struct Desk {
    _folder: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    pub temporary: PathBuf,
    calls: Cell<u32>,
}

impl Desk {
    /// A checkout of `main`, with an ignored `.env`, an uncommitted edit in `src/app.py` and the untracked `drafts`.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().canonicalize().unwrap();
        let root = PathBuf::from(real.to_str().unwrap().trim_start_matches(r"\\?\"));
        let (home, temporary) = (root.join("山田 太郎"), root.join("tmp"));
        fs::create_dir(&temporary).unwrap();
        let desk = Self { _folder: folder, project: home.join("project"), home, temporary, calls: Cell::new(0) };
        for path in ["README.md", "config/app.yml", "src/app.py", "src/util.py", "dist/a.js"] {
            desk.write(path, format!("old text of {path}\n"));
        }
        desk.write(".gitignore", "dist/\n.env\n");
        desk.write(".env", "API_TOKEN=hush-4471-f8Kq2\r\n");
        desk.commit_all();
        desk.write("src/app.py", "an uncommitted edit\r\n");
        desk.write("drafts/設計 1.md", "the only copy\r\n");
        desk
    }

    fn commit_all(&self) {
        let repository =
            Repository::init_opts(&self.project, RepositoryInitOptions::new().initial_head("main").unwrap()).unwrap();
        repository.remote("origin", "https://example.invalid/project.git").unwrap();
        let mut index = repository.index().unwrap();
        index.add_all(["*"], IndexAddOption::DEFAULT, None).unwrap();
        index.write().unwrap();
        let tree = repository.find_tree(index.write_tree().unwrap()).unwrap();
        let author = Signature::now("dev", "dev@example.invalid").unwrap();
        repository.commit(Some("HEAD"), &author, &author, "first", &tree, &[]).unwrap();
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

    /// Puts the policy where this system keeps a user's settings.
    pub fn user_policy(&self, text: &str) {
        let settings = if cfg!(windows) { "AppData/Roaming" } else { ".config" };
        self.write(self.home.join(settings).join("monban/config.toml"), text);
    }

    pub fn state(&self) -> PathBuf {
        self.home.join(if cfg!(windows) { "AppData/Local/monban/state" } else { ".local/state/monban" })
    }

    /// A program to run in the project, with only the variables that the system itself sets.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().env("LANG", "C.UTF-8").stdin(Stdio::null());
        let is_needed = |name: &str| ["PATH", "PATHEXT", "SYSTEMROOT"].contains(&name) || name.starts_with("WINE");
        command.envs(env::vars().filter(|(name, _)| is_needed(&name.to_uppercase())));
        if cfg!(windows) {
            command.env("USERPROFILE", &self.home).env("TEMP", &self.temporary).env("TMP", &self.temporary);
            command.env("APPDATA", self.home.join(r"AppData\Roaming"));
            command.env("LOCALAPPDATA", self.home.join(r"AppData\Local"));
            // Wine has a PowerShell that does nothing.
            if env::var_os("WINEPREFIX").is_some() {
                command.env("PATH", r"C:\windows\system32");
            }
        } else {
            command.env("HOME", &self.home).env("TMPDIR", &self.temporary);
        }
        command
    }

    /// Runs a subcommand that must succeed, and returns what it printed.
    #[track_caller]
    pub fn run(&self, program: &Path, arguments: &[&str]) -> String {
        printed(&self.command(program).args(arguments).output().unwrap())
    }

    /// An event as Claude Code sends it, with `fields` laid over it.
    pub fn event(&self, name: &str, fields: Value) -> Value {
        let mut event = json!({"session_id": "s1", "cwd": self.project, "hook_event_name": name});
        event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        event
    }

    /// The event before a call, with an id of its own.
    pub fn call(&self, tool: &str, input: Value) -> Value {
        self.calls.set(self.calls.get() + 1);
        let id = format!("call_{}", self.calls.get());
        self.event("PreToolUse", json!({"tool_name": tool, "tool_input": input, "tool_use_id": id}))
    }

    /// The event before a shell call. The command does not run.
    pub fn bash(&self, command: &str) -> Value {
        self.call("Bash", json!({"command": command}))
    }

    /// What the hook prints.
    #[track_caller]
    pub fn hook(&self, event: &impl ToString) -> String {
        feed(self.command(monban()).args(["hook", "--agent", "claude"]), &event.to_string())
    }

    /// Checks shell commands. `expected` is `allow`, or a decision and a guard: `deny git_push`.
    #[track_caller]
    pub fn expect(&self, expected: &str, commands: &[impl AsRef<str>]) {
        let answers = commands.iter().map(AsRef::as_ref).map(|command| (command, self.hook(&self.bash(command))));
        let wrong: Vec<_> = answers.filter(|(_, answer)| !is(expected, answer)).collect();
        assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
    }
}

/// Whether an answer is `allow`, or a decision and a guard.
pub fn is(expected: &str, answer: &str) -> bool {
    match expected.split_once(' ') {
        Some((decision, guard)) => {
            answer.contains(&format!(r#""permissionDecision":"{decision}""#)) && answer.contains(&format!("[{guard}]"))
        }
        None => !answer.contains("permissionDecision"),
    }
}

#[track_caller]
pub fn feed(command: &mut Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    printed(&child.wait_with_output().unwrap())
}

#[track_caller]
fn printed(output: &Output) -> String {
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{}\n{stdout}{stderr}", output.status);
    stdout
}
