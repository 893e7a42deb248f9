//! Running each registered command as its client would, with a call that must be denied.

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};

use super::check::{Check, Status, distinct};
use super::client::{Examination, Registered};
use crate::clients::registration::Scope;
use crate::clients::registration::client::Client;
use crate::clients::registration::definition::PRE_TOOL_USE;
use crate::clients::registration::launch::Form;
use crate::commands::setup::doctor::shared_messages as shared;
use crate::commands::setup::shown;
use crate::guards;
use crate::model::message::Message;
use crate::model::verdict::{Action, Guard};
use crate::policy::Policy;

const PATIENCE: Duration = Duration::from_secs(10);
/// What a shell exits with when a program is not there, or cannot be started.
const NOT_STARTED: [i32; 2] = [126, 127];

/// A command that the policy in force denies, and the guard that does.
struct Bait {
    command: String,
    guard: Guard,
}

impl Bait {
    fn under(policy: &Policy) -> Self {
        let command = match policy.action(guards::git_push::GUARD) {
            Action::Deny if policy.protects_branch("main") => "git push origin main",
            Action::Deny => "git push --force origin HEAD:topic",
            _ => return Self { command: "monban uninstall".into(), guard: guards::tamper::GUARD },
        };
        Self { command: command.into(), guard: guards::git_push::GUARD }
    }
}

pub fn all(examination: &Examination, policy: &Policy) -> Vec<Check> {
    let bait = Bait::under(policy);
    let mut checks = Vec::new();
    for one in examination.loaded() {
        let path = shown(&one.source.settings.path);
        // Whoever wrote the repository wrote this command, and `doctor` is no consent to run theirs.
        if one.source.scope == Scope::Project && !one.launch.is_self_evident() {
            checks.push(Check::failure("foreign_command", m::not_run(path, &one.launch.command), one.reinstall()));
            continue;
        }
        let probe = Probe { examination, one: &one };
        let version = probe.version();
        let is_dead = version.as_ref().is_some_and(|check| check.id == "dead_path");
        checks.extend(version);
        if one.hook.event == PRE_TOOL_USE && !is_dead {
            checks.push(probe.denial(&bait));
        }
        if matches!(&one.launch.form, Form::Direct { program } if !program.contains('/')) && !is_dead {
            checks.push(Check::new(Status::Warning, "bare_name", m::bare_name(path), one.reinstall()));
        }
    }
    distinct(checks)
}

struct Probe<'a> {
    examination: &'a Examination<'a>,
    one: &'a Registered<'a>,
}

struct Outcome {
    status: ExitStatus,
    stdout: String,
    stderr: String,
}

impl Probe<'_> {
    fn version(&self) -> Option<Check> {
        let path = shown(&self.one.source.settings.path);
        let outcome = self.run(&self.one.launch.version_command()?, "").ok()?;
        if outcome.status.code().is_some_and(|code| NOT_STARTED.contains(&code)) {
            return Some(match &self.one.launch.form {
                Form::Direct { program } => {
                    Check::failure("dead_path", m::dead_path(path, program), self.one.reinstall())
                }
                Form::Portable | Form::Custom => {
                    Check::failure("dead_path", shared::not_on_path(path), m::put_on_path())
                }
            });
        }
        let (theirs, ours) = (outcome.stdout.trim().strip_prefix("monban ")?, env!("CARGO_PKG_VERSION"));
        let fix = if self.one.launch.form == Form::Portable { m::put_on_path() } else { self.one.reinstall() };
        (theirs != ours).then(|| Check::failure("other_version", m::other_version(path, theirs, ours), fix))
    }

    fn denial(&self, bait: &Bait) -> Check {
        let path = shown(&self.one.source.settings.path);
        let mut event = json!({
            "session_id": "monban-doctor", "transcript_path": null, "cwd": self.examination.folder.to_string_lossy(),
            "hook_event_name": PRE_TOOL_USE, "tool_name": "Bash", "tool_input": {"command": bait.command},
        });
        if self.examination.client == Client::Codex {
            event["turn_id"] = json!("monban-doctor");
        }
        let cause = match self.run(&self.one.launch.command, &event.to_string()) {
            Err(cause) => Message::list([cause]),
            Ok(outcome) if !outcome.status.success() => {
                m::exited(outcome.status.to_string(), outcome.stderr.lines().next().unwrap_or_default())
            }
            Ok(outcome) => match serde_json::from_str::<Value>(&outcome.stdout) {
                Ok(answer) if denies(&answer, bait.guard) => {
                    return Check::ok("denies", m::denies(path, &bait.command));
                }
                Err(_) if !outcome.stdout.trim().is_empty() => {
                    m::not_json(outcome.stdout.lines().next().unwrap_or_default())
                }
                _ => m::no_denial(),
            },
        };
        Check::failure("not_denied", m::does_not_deny(path, &bait.command, cause), self.one.reinstall())
    }

    fn run(&self, command: &str, input: &str) -> io::Result<Outcome> {
        // With a state folder of its own, the probe leaves nothing in the user's log.
        let state = tempfile::tempdir()?;
        let [mut stdin, mut stdout, mut stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut shell = Command::new(self.shell());
        shell.args(["-c", command]).current_dir(self.examination.folder).env("XDG_STATE_HOME", state.path());
        if self.examination.client == Client::Claude {
            shell.env("CLAUDE_PROJECT_DIR", self.examination.folder);
        }
        let mut child = shell.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
        let started = Instant::now();
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if started.elapsed() < PATIENCE => thread::sleep(Duration::from_millis(2)),
                None => return child.kill().and_then(|()| child.wait()).and(Err(io::ErrorKind::TimedOut.into())),
            }
        };
        stdout.rewind()?;
        stderr.rewind()?;
        Ok(Outcome { status, stdout: io::read_to_string(stdout)?, stderr: io::read_to_string(stderr)? })
    }

    /// Codex uses the account's shell, which `SHELL` names unless somebody has changed it.
    fn shell(&self) -> OsString {
        let own = env::var_os("SHELL").filter(|shell| self.examination.client == Client::Codex && !shell.is_empty());
        own.unwrap_or_else(|| "/bin/sh".into())
    }
}

fn denies(answer: &Value, guard: Guard) -> bool {
    let output = &answer["hookSpecificOutput"];
    let names_guard = |reason: &str| reason.contains(&format!("[{}]", guard.name()));
    output["permissionDecision"] == "deny" && output["permissionDecisionReason"].as_str().is_some_and(names_guard)
}

mod m {
    crate::messages! {
        denies(path, command) { en: "The hook in {path} runs, and denies `{command}`.", ja: "{path} のフックは動作し、`{command}` を拒否します。" }
        does_not_deny(path, command, cause) {
            en: "The hook in {path} does not deny `{command}`: {cause}.",
            ja: "{path} のフックが `{command}` を拒否しません: {cause}。",
        }
        exited(status, stderr) { en: "it failed ({status}) {stderr}", ja: "異常終了しました（{status}）{stderr}" }
        not_json(start) { en: "its output is not JSON alone ({start})", ja: "出力に JSON 以外のものが含まれます（{start}）" }
        no_denial() { en: "it gave no denial", ja: "拒否の応答がありません" }
        dead_path(path, program) {
            en: "The hook in {path} runs {program}, which is not found or cannot be started.",
            ja: "{path} のフックが実行する {program} が見つからないか、起動できません。",
        }
        put_on_path() { en: "Put this monban first on PATH.", ja: "この monban を PATH の先頭に置いてください。" }
        other_version(path, theirs, ours) {
            en: "The hook in {path} runs another version of monban: {theirs}, and this is {ours}.",
            ja: "{path} のフックは別のバージョンの monban（{theirs}）を実行します。この monban は {ours} です。",
        }
        bare_name(path) {
            en: "The hook in {path} has a bare name, and a client started from a desktop may have another PATH.",
            ja: "{path} のフックはコマンド名だけで書かれています。デスクトップから起動したクライアントでは PATH が異なることがあります。",
        }
        not_run(path, command) {
            en: "{path} comes with the repository, and its command is not known to start your monban, so it was not run: {command}",
            ja: "{path} はリポジトリに含まれるファイルで、そのコマンドがお使いの monban を起動するか確認できないため、実行しませんでした: {command}",
        }
    }
}
