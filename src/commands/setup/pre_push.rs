//! `monban pre-push`: the `git_push` guard, applied to the refs that git is about to send for an agent.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use jiff::{SignedDuration, Timestamp};

use super::working_folder;
use crate::clients::git::git;
use crate::guards;
use crate::model::value::Value;
use crate::model::verdict::{Action, Decision, Finding, Verdict};
use crate::platform::command_line;
use crate::policy::Policy;
use crate::sim::programs;
use crate::state::Store;

#[derive(clap::Args)]
pub struct PrePush {
    /// The `git push` process, whose options tell a dry run or a lease from plain force
    #[arg(long, value_name = "PID")]
    git_pid: Option<u32>,
    /// The remote's name and address, as git gives them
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
        let options = Options::read(&self.git_pid.and_then(command_line::of_git_above).unwrap_or_default());
        if options.dry_run {
            return Ok(ExitCode::SUCCESS);
        }
        let folder = working_folder()?;
        let policy = Policy::load(&folder, guards::tables);
        let mut verdict = Verdict::default();
        for line in String::from_utf8_lossy(&lines).lines().filter(|line| !line.is_empty()) {
            let update = Update::read(line).with_context(|| m::unreadable_line(line))?;
            verdict.findings.extend(judge(&update, &options, &policy, &folder));
        }
        if verdict.decision() == Decision::Ask && user_was_asked(&folder) {
            return Ok(ExitCode::SUCCESS);
        }
        let stops = verdict.decision().stops();
        let mut said: Vec<_> = verdict.findings.iter().map(Finding::describe).collect();
        said.extend(stops.then(m::nothing_was_sent));
        for line in said {
            // The exit code refuses the push, whether or not anybody is reading.
            let _ = writeln!(io::stderr(), "{}", line.text(policy.language));
        }
        Ok(if stops { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Whether the client's hook has just left a push here to the user. If it is running, the answer was yes.
fn user_was_asked(folder: &Path) -> bool {
    const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(1);
    let entries = Store::locate().log().entries();
    let mut pushes =
        entries.iter().filter(|entry| entry.guards.iter().any(|name| name == guards::git_push::GUARD.name()));
    pushes.rfind(|entry| folder.starts_with(&entry.project)).is_some_and(|entry| {
        let has_prompt =
            crate::clients::named(entry.agent.client.as_str()).is_some_and(|client| client.abilities().asks);
        entry.decision == Decision::Ask
            && (entry.approved || has_prompt)
            && Timestamp::now().duration_since(entry.time) < LONGEST_WAIT
    })
}

/// What git's input to the hook does not say. Where the command line cannot be seen, neither is assumed.
#[derive(Debug, Default, PartialEq, Eq)]
struct Options {
    dry_run: bool,
    only_leased: bool,
}

impl Options {
    fn read(words: &[String]) -> Self {
        let words: Vec<Value> = words.iter().skip_while(|&word| word != "push").map(|word| (&**word).into()).collect();
        let given = programs::PUSH_OPTIONS.parse(&words);
        let forced = given.has("f mirror") || given.operands.iter().any(|refspec| refspec.starts_with('+'));
        Self { dry_run: given.has("n"), only_leased: given.has("force-with-lease") && !forced }
    }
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
}

fn judge(update: &Update, options: &Options, policy: &Policy, folder: &Path) -> Option<Finding> {
    let action = policy.action(guards::git_push::GUARD);
    let finding = |action, reason, instead| {
        (action != Action::Off).then(|| Finding::new(guards::git_push::GUARD, action, reason).instead(instead))
    };
    let branch = update.name.strip_prefix("refs/heads/");
    if update.before == update.after {
        return None;
    }
    if let Some(branch) = branch.filter(|branch| policy.protects_branch(branch)) {
        let reason = if update.after.is_some() { m::updates_protected(branch) } else { m::deletes_protected(branch) };
        return finding(action, reason, m::push_a_branch());
    }
    let (before, after) = update.before.zip(update.after)?;
    let on_force = if options.only_leased { policy.force_with_lease() } else { action };
    if let Some(tag) = update.name.strip_prefix("refs/tags/") {
        return finding(on_force, m::moves_tag(tag), m::push_a_new_tag());
    }
    // This also fails for a commit that was never fetched, which only force could push over.
    let only_adds = git(folder, &["merge-base", "--is-ancestor", before, after]).is_some();
    if only_adds { None } else { finding(on_force, m::drops_commits(branch.unwrap_or(update.name)), m::merge_first()) }
}

mod m {
    crate::messages! {
        unreadable_line(line) { en: "cannot read this line from git: {line}", ja: "git から渡された行を読み取れません: {line}" }
        updates_protected(branch) {
            en: "This push would update the protected branch {branch}.",
            ja: "この push は保護されたブランチ {branch} を更新します。",
        }
        deletes_protected(branch) {
            en: "This push would delete the protected branch {branch}.",
            ja: "この push は保護されたブランチ {branch} を削除します。",
        }
        push_a_branch() {
            en: "Push a feature branch and open a pull request instead.",
            ja: "代わりに作業用のブランチを push して、プルリクエストを作成してください。",
        }
        moves_tag(tag) {
            en: "This push would force the tag {tag} to another object.",
            ja: "この push は既存のタグ {tag} を強制的に付け替えます。",
        }
        push_a_new_tag() { en: "Push a tag with a new name instead.", ja: "代わりに新しい名前のタグを push してください。" }
        drops_commits(branch) {
            en: "The remote's {branch} has commits that this push lacks, so it could only go through by force.",
            ja: "リモートの {branch} にはこの push に含まれないコミットがあり、強制 push でなければ通りません。",
        }
        merge_first() {
            en: "Fetch and merge them first, or push to a new branch.",
            ja: "先に fetch してマージするか、新しいブランチに push してください。",
        }
        nothing_was_sent() { en: "Nothing was pushed.", ja: "何も push されていません。" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_from_the_command_line() {
        for (command, dry_run, only_leased) in [
            ("git push -un origin main", true, false),
            ("git -C x push origin main --dry-run", true, false),
            ("git push --dry-run --no-dry-run origin main", false, false),
            ("git push -onotify origin main", false, false),
            ("git push -o -n origin main", false, false),
            ("make -n", false, false),
            ("git push --force-with-lease=topic origin topic", false, true),
            ("git push --force-with-lease -uf", false, false),
            ("git push --force-with-lease origin +topic", false, false),
        ] {
            assert_eq!(
                Options::read(&shell_words::split(command).unwrap()),
                Options { dry_run, only_leased },
                "{command}"
            );
        }
    }

    #[test]
    fn lines_are_read_from_the_right() {
        let update = Update::read("main@{2 days ago} 1a refs/heads/main 00");
        assert_eq!(update, Some(Update { name: "refs/heads/main", before: None, after: Some("1a") }));
        assert_eq!(Update::read("a --all refs/heads/main 1a"), None);
        assert_eq!(Update::read("refs/heads/main"), None);
    }
}
