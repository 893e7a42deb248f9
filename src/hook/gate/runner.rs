//! Runs a `[[gate]]`'s check, unless it has passed on this very content.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::content::Content;
use super::copy;
use crate::model::credentials;
use crate::model::effect::Repo;
use crate::platform::shell::{self, WindowsShell};
use crate::platform::{names, process};
use crate::policy::gate::{GATE_SECONDS, Gate};
use crate::sim::world::Outgoing;
use crate::state::{self, Call, Store};

/// Far more is kept than shown, so that a key is masked though its first line is not shown.
const KEPT_BYTES: usize = 64 << 10;
const SHOWN_LINES: usize = 30;
const SHOWN_LINE_CHARS: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// The end of what the check printed, with credentials masked.
    pub output: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Exited(i32),
    Killed,
    TimedOut { seconds: u64 },
    NotStarted(String),
}

/// Runs the gates of one call, which share one allowance of time.
pub struct Runner<'a> {
    store: &'a Store,
    call: &'a Call<'a>,
    began: Instant,
}

impl<'a> Runner<'a> {
    pub fn new(store: &'a Store, call: &'a Call<'a>) -> Self {
        Self { store, call, began: Instant::now() }
    }

    pub fn check(&self, gate: &Gate) -> Result<(), Failure> {
        let Some(before) = Content::of(&gate.folder) else { return self.run(gate, &gate.folder) };
        let gates = self.store.gates();
        gates.run_once(&fingerprint(gate, &before), self.call, || {
            self.run(gate, &gate.folder)?;
            // A check that leaves a report or a cache behind has passed with that there too.
            let after = Content::of(&gate.folder).filter(|after| after.tracked == before.tracked && *after != before);
            after.map_or(Ok(()), |after| gates.run_once(&fingerprint(gate, &after), self.call, || Ok(())))
        })
    }

    /// Checks a temporary copy of what is pushed.
    pub fn check_copy(&self, gate: &Gate, repo: &Repo, outgoing: &Outgoing) -> Result<(), Failure> {
        let run = || {
            let not_started = |error| Failure { cause: Cause::NotStarted(format!("{error:#}")), output: String::new() };
            let copy = copy::check_out(repo, outgoing).map_err(not_started)?;
            let folder = copy.path().join(gate.folder.strip_prefix(&repo.top).unwrap_or(Path::new("")));
            // A commit that lacks the gate's subfolder has nothing there to check.
            if folder.is_dir() { self.run(gate, &folder) } else { Ok(()) }
        };
        let mut sent = format!("{:?} {:?}", outgoing.commit, outgoing.changes);
        if !outgoing.changes.is_empty() {
            let Some(on_disk) = Content::of(&repo.top) else { return run() };
            sent += &(on_disk.tracked + &on_disk.untracked);
        }
        let content = Content { tracked: sent, untracked: String::new() };
        self.store.gates().run_once(&fingerprint(gate, &content), self.call, run)
    }

    fn run(&self, gate: &Gate, folder: &Path) -> Result<(), Failure> {
        let left = Duration::from_secs(GATE_SECONDS.into()).saturating_sub(self.began.elapsed());
        let timeout = left.min(Duration::from_secs(gate.seconds.into()));
        let mut shell = shell::running(&gate.run, WindowsShell::GitBash);
        shell.current_dir(folder);
        // These would point the check's own git at some other repository.
        shell.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        let ended = process::run_contained(shell, timeout, KEPT_BYTES)
            .map_err(|error| Failure { cause: Cause::NotStarted(error.to_string()), output: String::new() })?;
        let cause = match ended.status {
            Some(status) if status.success() => return Ok(()),
            Some(status) => status.code().map_or(Cause::Killed, Cause::Exited),
            None => Cause::TimedOut { seconds: timeout.as_secs() },
        };
        Err(Failure { cause, output: shown_end(&ended.output) })
    }
}

fn fingerprint(gate: &Gate, content: &Content) -> String {
    let folder = &*names::to_bytes(&gate.folder);
    state::digest([folder, gate.run.as_bytes(), content.tracked.as_bytes(), content.untracked.as_bytes()])
}

/// The last lines as a terminal would have left them: without colour, and with progress bars at their end.
fn shown_end(output: &[u8]) -> String {
    let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(output)).to_string();
    let masked = credentials::redact(&plain);
    let lines = masked.lines().filter_map(|line| line.rsplit('\r').find(|part| !part.trim().is_empty()));
    let mut shown: Vec<String> =
        lines.rev().take(SHOWN_LINES).map(|line| crate::model::message::shortened(line, SHOWN_LINE_CHARS)).collect();
    shown.reverse();
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_is_shown_as_a_terminal_would_leave_it() {
        for (output, shown) in [
            (&b"\x1b[31mFAILED\x1b[0m a\r\n\r\nb\n"[..], "FAILED a\nb"),
            (b"10%\r50%\r100%\ndone", "100%\ndone"),
            (b"caf\xe9", "caf\u{fffd}"),
            (b"https://ci:hunter2pass@example.invalid/x", "https://ci:***@example.invalid/x"),
        ] {
            assert_eq!(shown_end(output), shown);
        }
    }

    #[test]
    fn only_the_end_is_shown() {
        let output: String = (1..=100).map(|n| format!("line {n}\n")).collect();
        let shown = shown_end(output.as_bytes());
        assert!(shown.starts_with("line 71\n") && shown.ends_with("line 100"), "{shown}");
    }
}
