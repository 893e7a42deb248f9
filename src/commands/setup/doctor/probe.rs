//! Running each registered command as its client would, with a call that must be denied.

use std::path::Path;

use serde_json::Value;

use super::net;
use super::runner::Runner;
use crate::clients::registration::interface::{Handler, Scope};
use crate::clients::registration::launch::{Form, Search};
use crate::clients::{Client, Exchange, Moment, Sample};
use crate::commands::setup::doctor::shared_messages as shared;
use crate::guards;
use crate::model::diagnosis::{Check, Status, distinct};
use crate::model::message::Message;
use crate::model::reply::{Objection, Reply};
use crate::model::verdict::{Action, Guard};
use crate::platform::places::{self, shown};
use crate::policy::Policy;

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

pub fn all(client: &'static dyn Client, handlers: &[Handler], folder: &Path, policy: &Policy) -> Vec<Check> {
    let (bait, mut checks, mut sound) = (Bait::under(policy), Vec::new(), Vec::new());
    for one in handlers {
        let path = shown(&one.file);
        // Whoever wrote the repository wrote this command, and `doctor` is no consent to run theirs.
        if one.scope == Scope::Project && !one.launch.is_self_evident() {
            checks.push(Check::failure(
                "foreign_command",
                m::not_run(path, &one.launch.command),
                one.reinstall.clone(),
            ));
            continue;
        }
        let fault = version_fault(client, one, folder);
        let is_dead = fault.as_ref().is_some_and(|check| check.id == "dead_path");
        checks.extend(fault);
        if is_dead {
            continue;
        }
        sound.push(one);
        if one.moment == Some(Moment::BeforeCall) {
            checks.push(denial(client, one, folder, &bait));
        }
        if matches!(&one.launch.form, Form::Direct { program } if !program.contains('/')) {
            checks.push(Check::new(Status::Warning, "bare_name", m::bare_name(path), one.reinstall.clone()));
        }
    }
    // A fault above would show here again, under a name that says less.
    if !checks.iter().any(Check::fails) {
        checks.extend(net::prove(client, &sound, folder));
    }
    distinct(checks)
}

fn version_fault(client: &'static dyn Client, one: &Handler, folder: &Path) -> Option<Check> {
    let path = shown(&one.file);
    let outcome = Runner::new(client, folder, true).ok()?.run(&one.launch.version_command()?, "", folder).ok()?;
    // PowerShell and cmd have no code of their own for this, but asking for the version fails in no other way.
    if outcome.status.code().is_some_and(|code| NOT_STARTED.contains(&code) || (cfg!(windows) && code != 0)) {
        return Some(match &one.launch.form {
            Form::Direct { program } => Check::failure("dead_path", m::dead_path(path, program), one.reinstall.clone()),
            Form::Portable(_) | Form::Custom => {
                Check::failure("dead_path", shared::not_on_path(path), m::put_on_path())
            }
        });
    }
    let (theirs, ours) = (outcome.stdout.trim().strip_prefix("monban ")?, env!("CARGO_PKG_VERSION"));
    let fix = match one.launch.form {
        Form::Portable(Search::KeptCopyFirst)
            if let Some(copy) = places::kept_program().filter(|copy| copy.exists()) =>
        {
            m::renew_copy(shown(&copy))
        }
        Form::Portable(_) => m::put_on_path(),
        Form::Direct { .. } | Form::Custom => one.reinstall.clone(),
    };
    (theirs != ours).then(|| Check::failure("other_version", m::other_version(path, theirs, ours), fix))
}

fn denial(client: &'static dyn Client, one: &Handler, folder: &Path, bait: &Bait) -> Check {
    let (path, sample) = (shown(&one.file), Sample { folder, command: &bait.command, output: "" });
    let runner = Runner::new(client, folder, true).map_err(|cause| Message::list([cause]));
    let cause = match runner.and_then(|runner| runner.ask(&one.launch.command, Moment::BeforeCall, &sample)) {
        Ok(answer) if denial_by(bait.guard, client, &sample).is_some_and(|denial| holds(&answer, &denial)) => {
            return Check::ok("denies", m::denies(path, &bait.command));
        }
        Ok(_) => m::no_denial(),
        Err(cause) => cause,
    };
    Check::failure("not_denied", m::does_not_deny(path, &bait.command, cause), one.reinstall.clone())
}

/// A denial in the client's own form, whose reason is only the guard's name.
fn denial_by(guard: Guard, client: &'static dyn Client, sample: &Sample) -> Option<Value> {
    let event = client.sample(Moment::BeforeCall, sample).to_string();
    let reply = Reply { objection: Some(Objection::Deny(format!("[{}]", guard.name()))), ..Reply::default() };
    serde_json::from_str(&Exchange::open(&event, Some(client)).ok()??.answer(&reply)?).ok()
}

/// Whether `answer` has each key of `wanted`, with each of its texts inside the text there.
fn holds(answer: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Object(fields) => fields.iter().all(|(key, wanted)| holds(&answer[key], wanted)),
        Value::String(part) => answer.as_str().is_some_and(|text| text.contains(part)),
        _ => answer == wanted,
    }
}

mod m {
    crate::messages! {
        denies(path, command) { en: "The hook in {path} runs, and denies `{command}`.", ja: "{path} のフックは動作し、`{command}` を拒否します。" }
        does_not_deny(path, command, cause) {
            en: "The hook in {path} does not deny `{command}`: {cause}.",
            ja: "{path} のフックが `{command}` を拒否しません: {cause}。",
        }
        no_denial() { en: "it gave no denial", ja: "拒否の応答がありません" }
        dead_path(path, program) {
            en: "The hook in {path} runs {program}, which is not found or cannot be started.",
            ja: "{path} のフックが実行する {program} が見つからないか、起動できません。",
        }
        renew_copy(path) {
            en: "Run `monban install` from the package to renew {path}, or delete that copy if you no longer use a package.",
            ja: "パッケージの monban で `monban install` を実行して {path} を更新してください。パッケージをもう使っていなければ、このコピーを削除してください。",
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
