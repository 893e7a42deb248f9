//! `monban doctor`: every way in which a registered hook can silently fail to run, each with its fix.

mod backstop;
mod net;
mod probe;
mod repository;
mod runner;
mod shared_messages;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use super::target::{Target, owns_its_files};
use crate::clients::registration::interface::{Examination, Purpose, Scope};
use crate::clients::{self, Client};
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::commands::setup::doctor::shared_messages as shared;
use crate::commands::terminal::{self, BAD, BOLD, CAUTION, DIM, GOOD};
use crate::guards;
use crate::model::diagnosis::{Check, Status};
use crate::model::message::{Language, Message};
use crate::platform::places;
use crate::platform::places::shown;
use crate::policy::Policy;
use crate::state::Store;

pub fn examples() -> String {
    help::examples(&[("monban doctor", "", ""), ("monban doctor git --json", "", "")])
        + "\n\n"
        + help::text(
            "Run it in the folder where you start the agent. It exits 1 if any check fails.",
            "エージェントを起動するフォルダーで実行してください。検査に 1 つでも失敗すると、終了コード 1 を返します。",
        )
}

#[derive(clap::Args)]
pub struct Doctor {
    #[arg(help = help::text(
        "Examine this alone, and fail if monban is not registered there",
        "これだけを調べ、monban が登録されていなければ失敗とします"
    ))]
    #[arg(value_parser = Target::parser())]
    target: Option<Target>,
    #[arg(help = help::text("Print the checks as JSON", "検査結果を JSON で出力します"))]
    #[arg(long)]
    json: bool,
}

/// The checks on one thing.
struct Section {
    name: &'static str,
    title: Message,
    checks: Vec<Check>,
}

impl Doctor {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let folder = working_folder()?;
        let policy = Policy::load(&folder, guards::tables);
        let mut sections = self.clients(&folder, &policy);
        if self.target.is_none_or(|target| matches!(target, Target::Git)) {
            let mut checks = backstop::examine(&folder, self.target.is_some());
            checks.extend(repository::examine(&folder));
            sections.push(Section { name: "git", title: Message::quoting("git"), checks });
        }
        sections.push(Section { name: "policy", title: m::policy_title(), checks: policy_checks(&policy) });
        sections.push(Section { name: "state", title: m::state_title(), checks: vec![state_check()] });

        let failures = sections.iter().flat_map(|section| &section.checks).filter(|check| check.fails()).count();
        let print = if self.json { print_json } else { print_text };
        // A reader that has gone away must not turn a failure into a success.
        let printed = print(&sections, failures, policy.language);
        if failures > 0 { Ok(ExitCode::FAILURE) } else { printed.map(|()| ExitCode::SUCCESS) }
    }

    fn clients(&self, folder: &Path, policy: &Policy) -> Vec<Section> {
        let chosen: Vec<_> = match self.target {
            Some(Target::Client(client)) => vec![client],
            Some(Target::Git) => Vec::new(),
            None => clients_in_use(folder),
        };
        let examinations: Vec<_> =
            chosen.iter().map(|client| client.registration().examine(folder, Purpose::Diagnosis)).collect();
        let guarded_elsewhere = examinations.iter().any(|examination| examination.is_registered);
        let section = |(client, examination): (&'static dyn Client, Examination)| {
            let (profile, Examination { is_registered, mut checks, handlers }) = (client.profile(), examination);
            if is_registered {
                checks.extend(probe::all(client, &handlers, folder, policy));
            } else if !guarded_elsewhere || profile.is_present() {
                let status = if guarded_elsewhere { Status::Warning } else { Status::Failure };
                checks.push(Check::new(
                    status,
                    "not_registered",
                    m::not_registered(),
                    shared::run_install(profile.name),
                ));
            }
            Section { name: profile.name, title: Message::quoting(profile.title), checks }
        };
        chosen.into_iter().zip(examinations).map(section).collect()
    }
}

/// The usual clients, and each other that this user has or has registered.
fn clients_in_use(folder: &Path) -> Vec<&'static dyn Client> {
    // A project registers its whole team's clients. They are this user's concern only if none of their own is found.
    let has_any = clients::ALL.iter().any(|client| client.profile().is_present());
    let scopes = if has_any { &[Scope::User][..] } else { &[Scope::User, Scope::Project] };
    let is_in_use = |client: &dyn Client| {
        let is_registered =
            |scope: &Scope| client.registration().examine(folder, Purpose::AfterInstall(*scope)).is_registered;
        client.profile().is_present() || (owns_its_files(client) && scopes.iter().any(is_registered))
    };
    let (usual, others) = clients::ALL.split_at(clients::USUAL);
    usual.iter().chain(others.iter().filter(|client| is_in_use(**client))).copied().collect()
}

fn policy_checks(policy: &Policy) -> Vec<Check> {
    let broken = policy.problems.iter().map(|problem| problem.describe());
    let mut checks: Vec<_> = broken.map(|problem| Check::failure("broken_policy", problem, m::mend_policy())).collect();
    let ignored: Vec<_> = policy.ignored().map(|request| &request.key).collect();
    if !ignored.is_empty() {
        checks.push(Check::failure("untrusted_policy", m::untrusted_policy(Message::list(ignored)), m::run_trust()));
    }
    if checks.is_empty() {
        let files = policy.files.iter().map(|source| Message::list([shown(source.file())]));
        checks.push(Check::ok("policy", Message::list([m::built_in_policy()].into_iter().chain(files))));
    }
    checks
}

fn state_check() -> Check {
    let folder = shown(&places::state().unwrap_or_else(|| "$XDG_STATE_HOME/monban".into()));
    match Store::locate().check_writable() {
        Ok(()) => Check::ok("state", m::state_writable(folder)),
        Err(cause) => Check::failure("unwritable_state", m::state_unwritable(folder, cause), m::mend_state()),
    }
}

fn print_json(sections: &[Section], failures: usize, language: Language) -> anyhow::Result<()> {
    let entry = |name: &str, check: &Check| {
        let fix = check.fix.as_ref().map(|fix| fix.text(language));
        json!({"subject": name, "id": check.id, "status": check.status, "message": check.message.text(language), "fix": fix})
    };
    let checks: Vec<_> =
        sections.iter().flat_map(|section| section.checks.iter().map(|check| entry(section.name, check))).collect();
    terminal::print_json(&json!({"ok": failures == 0, "monban": env!("CARGO_PKG_VERSION"), "checks": checks}))
}

fn print_text(sections: &[Section], failures: usize, language: Language) -> anyhow::Result<()> {
    let mut out = terminal::stdout();
    for section in sections.iter().filter(|section| !section.checks.is_empty()) {
        writeln!(out, "{BOLD}{}{BOLD:#}", section.title.text(language))?;
        for check in &section.checks {
            let (style, mark) = match check.status {
                Status::Ok => (GOOD, '✓'),
                Status::Note => (DIM, '·'),
                Status::Warning => (CAUTION, '!'),
                Status::Failure => (BAD, '✗'),
            };
            writeln!(out, "  {style}{mark}{style:#} {}", check.message.text(language))?;
            if let Some(fix) = &check.fix {
                writeln!(out, "    {DIM}→{DIM:#} {}", fix.text(language))?;
            }
        }
    }
    let (style, summary) = if failures == 0 { (GOOD, m::all_is_well()) } else { (BAD, m::checks_failed(failures)) };
    Ok(writeln!(out, "\n{style}{}{style:#}", summary.text(language))?)
}

mod m {
    crate::messages! {
        policy_title() { en: "Policy", ja: "ポリシー" }
        state_title() { en: "State", ja: "状態フォルダー" }
        all_is_well() { en: "No check failed.", ja: "問題は見つかりませんでした。" }
        checks_failed(count) { en: "Failed checks: {count}.", ja: "{count} 件の問題が見つかりました。" }
        not_registered() { en: "monban is not registered.", ja: "monban が登録されていません。" }
        built_in_policy() { en: "The built-in defaults", ja: "組み込みの既定値" }
        mend_policy() { en: "Mend the policy file; `monban test` checks it.", ja: "ポリシーファイルを修正してください。`monban test` で確認できます。" }
        untrusted_policy(keys) {
            en: "The project's policy is untrusted, so these are ignored: {keys}.",
            ja: "プロジェクトのポリシーが信頼されていないため、次の設定は無視されます: {keys}。",
        }
        run_trust() { en: "Review them with `monban trust`.", ja: "`monban trust` で内容を確認してください。" }
        state_writable(path) { en: "{path} takes writes.", ja: "{path} に書き込めます。" }
        state_unwritable(path, cause) {
            en: "The state folder {path} is not writable ({cause}), so there are no backups, approvals or log.",
            ja: "状態フォルダー {path} に書き込めないため（{cause}）、バックアップ・承認・ログが使えません。",
        }
        mend_state() {
            en: "Make it writable, or point XDG_STATE_HOME at a folder that is.",
            ja: "書き込めるようにするか、XDG_STATE_HOME に書き込めるフォルダーを指定してください。",
        }
    }
}
