//! Running a registered command as its client would, with a state folder that is thrown away afterwards.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::clients::{Client, Moment, Sample};
use crate::model::message::Message;
use crate::platform::shell;

const PATIENCE: Duration = Duration::from_secs(10);

pub struct Runner<'a> {
    pub client: &'static dyn Client,
    /// Where the client would be started.
    folder: &'a Path,
    pub scratch: TempDir,
    /// Whether the user's own policy counts.
    has_policy: bool,
}

pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: String,
    stderr: String,
}

impl<'a> Runner<'a> {
    pub fn new(client: &'static dyn Client, folder: &'a Path, has_policy: bool) -> io::Result<Self> {
        Ok(Self { client, folder, scratch: tempfile::tempdir()?, has_policy })
    }

    /// The command's answer to a sample event, which is null for silence, or why there is none.
    pub fn ask(&self, command: &str, moment: Moment, sample: &Sample) -> Result<Value, Message> {
        let event = self.client.sample(moment, sample).to_string();
        let outcome = self.run(command, &event, sample.folder).map_err(|cause| Message::list([cause]))?;
        if !outcome.status.success() {
            return Err(m::exited(outcome.status.to_string(), outcome.stderr.lines().next().unwrap_or_default()));
        }
        match outcome.stdout.trim() {
            "" => Ok(Value::Null),
            printed => {
                serde_json::from_str(printed).map_err(|_| m::not_json(printed.lines().next().unwrap_or_default()))
            }
        }
    }

    pub fn run(&self, command: &str, input: &str, project: &Path) -> io::Result<Outcome> {
        let [mut stdin, mut stdout, mut stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let profile = self.client.profile();
        let own_shell = if cfg!(unix) && profile.uses_account_shell { env::var_os("SHELL") } else { None };
        let mut shell = shell::running(command, profile.windows_shell);
        if let Some(program) = own_shell.filter(|program| !program.is_empty()) {
            shell = Command::new(program);
            shell.args(["-c", command]);
        }
        shell.current_dir(self.folder).env("XDG_STATE_HOME", self.scratch.path().join("state"));
        shell.envs(profile.project_variable.map(|name| (name, project)));
        if !self.has_policy {
            shell.env("XDG_CONFIG_HOME", self.scratch.path().join("config"));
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
}

mod m {
    crate::messages! {
        exited(status, stderr) { en: "it failed ({status}) {stderr}", ja: "異常終了しました（{status}）{stderr}" }
        not_json(start) { en: "its output is not JSON alone ({start})", ja: "出力に JSON 以外のものが含まれます（{start}）" }
    }
}
