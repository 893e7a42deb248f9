//! `monban pre-push`: the `git_push` guard, applied to the refs that git is about to send for an agent.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};

use crate::clients::git::git;
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::guards::{self, git_push};
use crate::hook;
use crate::model::credentials::redact;
use crate::model::effect::{Force, Push, RefUpdate};
use crate::model::event::Event;
use crate::model::message::Language;
use crate::model::value::Value;
use crate::model::verdict::{Decision, Finding, Verdict};
use crate::platform::command_line;
use crate::policy::Policies;
use crate::sim::programs::PushFlags;
use crate::state::Store;

#[derive(clap::Args)]
pub struct PrePush {
    #[arg(help = help::text(
        "The `git push` process, whose options tell a dry run or a lease from plain force",
        "`git push` のプロセス。そのオプションから、ドライランや --force-with-lease を見分けます"
    ))]
    #[arg(long, value_name = "PID")]
    git_pid: Option<u32>,
    #[arg(help = help::text(
        "The remote's name and address, as git gives them",
        "git から渡されるリモートの名前とアドレス"
    ))]
    #[arg(hide = true)]
    remote: Vec<OsString>,
}

impl PrePush {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut lines = Vec::new();
        io::stdin().read_to_end(&mut lines)?;
        if crate::clients::agent_marker().is_none() {
            return Ok(ExitCode::SUCCESS);
        }
        // Where the command line cannot be seen, neither a dry run nor a lease is assumed.
        let words = self.git_pid.and_then(command_line::of_git_above).unwrap_or_default();
        let words: Vec<_> = words.into_iter().map(Value::from).collect();
        let flags = PushFlags::of(&words);
        if flags.is_dry_run {
            return Ok(ExitCode::SUCCESS);
        }
        let (event, mut updates) = (Event::trial(working_folder()?), Vec::new());
        for line in String::from_utf8_lossy(&lines).lines().filter(|line| !line.is_empty()) {
            let update = Update::read(line).with_context(|| m::unreadable_line(line))?;
            updates.extend(update.as_effect(&flags, &event.cwd));
        }
        let remote = self.remote.first().map_or_else(|| "origin".into(), Value::from_path);
        let push = Push { repo: None, remote, updates, force: Force::No, skips_hook: false };
        let policies = Policies::new(&event.cwd, guards::tables);
        let (verdict, language) = (hook::try_push(&event, words, push, &policies), policies.here().language);
        let stops = verdict.decision().stops();
        if stops && user_has_agreed(&event.cwd, &verdict, language) {
            return Ok(ExitCode::SUCCESS);
        }
        for line in verdict.findings.iter().map(Finding::describe).chain(stops.then(m::nothing_was_sent)) {
            // The exit code refuses the push, whether or not anybody is reading.
            let _ = writeln!(io::stderr(), "{}", redact(line.text(language)));
        }
        Ok(if stops { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Whether the client's hook has just left a push here to the user. If it is running, the answer was yes.
/// A denial is lifted only by an approval of the very same reason.
fn user_has_agreed(folder: &Path, verdict: &Verdict, language: Language) -> bool {
    const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);
    let entries = Store::locate().log().entries();
    let mut pushes = entries.iter().filter(|entry| entry.guards.iter().any(|name| name == git_push::GUARD.name()));
    pushes.rfind(|entry| folder.starts_with(&entry.project)).is_some_and(|entry| {
        let has_prompt =
            crate::clients::named(entry.agent.client.as_str()).is_some_and(|client| client.abilities().asks);
        let was_approved =
            |finding: &Finding| entry.approved && entry.reason.contains(&redact(finding.reason.text(language)));
        (entry.approved || (entry.decision == Decision::Ask && has_prompt))
            && verdict.findings.iter().filter(|finding| finding.decision() == Decision::Deny).all(was_approved)
            && Timestamp::now().duration_since(entry.time) < LONGEST_WAIT
    })
}

/// One ref on the remote, with the objects that it names before and after the push.
#[derive(Debug, PartialEq, Eq)]
struct Update<'a> {
    name: &'a str,
    before: Option<&'a str>,
    after: Option<&'a str>,
}

impl<'a> Update<'a> {
    /// The line starts with the source as it was typed, which may hold spaces: `main@{2 days ago}`.
    fn read(line: &'a str) -> Option<Self> {
        let mut fields = line.rsplitn(4, ' ');
        let (before, name, after) = (fields.next()?, fields.next()?, fields.next()?);
        let is_id = |id: &str| !id.is_empty() && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        let object = |id: &'a str| id.bytes().any(|digit| digit != b'0').then_some(id);
        (is_id(before) && is_id(after)).then(|| Self { name, before: object(before), after: object(after) })
    }

    /// `None` where the ref stays as it is. It counts as forced only if nothing but force could make this change.
    fn as_effect(&self, flags: &PushFlags, folder: &Path) -> Option<RefUpdate> {
        if self.before == self.after {
            return None;
        }
        // Git also says no to a commit that was never fetched, which only force could push over.
        let needs_force = self.before.zip(self.after).is_some_and(|(before, after)| {
            self.name.starts_with("refs/tags/")
                || git(folder, &["merge-base", "--is-ancestor", before, after]).is_none()
        });
        let force = match (needs_force, flags.force) {
            (false, _) => Force::No,
            (true, Force::WithLease) => Force::WithLease,
            (true, Force::No | Force::Always) => Force::Always,
        };
        Some(RefUpdate { reference: self.name.into(), source: self.after.map(Value::from), force })
    }
}

mod m {
    crate::messages! {
        unreadable_line(line) { en: "cannot read this line from git: {line}", ja: "git から渡された行を読み取れません: {line}" }
        nothing_was_sent() { en: "Nothing was pushed.", ja: "何も push されていません。" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_from_the_right() {
        let update = Update::read("main@{2 days ago} 1a refs/heads/main 00");
        assert_eq!(update, Some(Update { name: "refs/heads/main", before: None, after: Some("1a") }));
        assert_eq!(Update::read("a --all refs/heads/main 1a"), None);
        assert_eq!(Update::read("refs/heads/main"), None);
    }
}
