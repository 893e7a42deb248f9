//! `monban trust`: shows what a project's policy loosens or runs, and records the user's consent.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::files::{folders_with_policy, short_name};
use crate::commands::help;
use crate::commands::terminal::{self, BOLD, DIM};
use crate::model::message::Message;
use crate::policy::{Policy, Request};
use crate::state::Store;

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text("Do not ask, for scripts", "確認を省きます（スクリプト用）"))]
    #[arg(long, short)]
    yes: bool,
    #[arg(help = help::text("Take back all trust in this repository", "このリポジトリへの信頼をすべて取り消します"))]
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let language = policy.language;
    let text = |message: Message| message.text(language).to_owned();
    terminal::refuse_agents("trust", language)?;
    let repository = policy.repository.as_deref().with_context(|| text(m::not_in_project()))?;
    let trust = Store::locate().trust();

    let folders = policy.root.as_deref().map(folders_with_policy).unwrap_or_default();
    let below: Vec<_> = folders.iter().map(|folder| Policy::load(folder, crate::guards::tables)).collect();
    let all = || [policy].into_iter().chain(&below);
    let mut requests: Vec<&Request> = Vec::new();
    for request in all().flat_map(|policy| &policy.requests) {
        if requests.iter().all(|known| known.digests != request.digests) {
            requests.push(request);
        }
    }

    let outcome = if options.revoke {
        trust.set(repository, BTreeSet::new()).with_context(|| text(m::cannot_record_trust()))?;
        m::trust_revoked(repository)
    } else if let Some(problem) = all().flat_map(|policy| &policy.problems).find(|problem| problem.unusable) {
        bail!(text(m::mend_before_trust(problem.describe())));
    } else if requests.is_empty() {
        m::nothing_to_trust()
    } else if requests.iter().all(|request| request.trusted) {
        m::already_trusted(repository)
    } else {
        show(policy, &requests, &m::asks_for_trust(repository))?;
        if !options.yes && !terminal::confirm(&m::trust_question(), language)? {
            writeln!(terminal::stdout(), "{}", text(m::not_trusted()))?;
            return Ok(ExitCode::FAILURE);
        }
        // Earlier trust stays, because another branch or worktree may still hold those settings.
        let mut digests = trust.digests(repository);
        digests.extend(requests.iter().flat_map(|request| request.digests.clone()));
        trust.set(repository, digests).with_context(|| text(m::cannot_record_trust()))?;
        m::now_trusted()
    };
    writeln!(terminal::stdout(), "{}", text(outcome))?;
    Ok(ExitCode::SUCCESS)
}

fn show(policy: &Policy, requests: &[&Request], heading: &Message) -> std::io::Result<()> {
    let (mut out, language) = (terminal::stdout(), policy.language);
    super::files::write_problems(&mut out, policy)?;
    writeln!(out, "{}\n", heading.text(language))?;
    for request in requests {
        let (line, file) = (request.line(), short_name(request.source.file(), policy));
        if request.trusted {
            writeln!(out, "  {DIM}{line}  {file} {}{DIM:#}", m::trusted_mark().text(language))?;
        } else {
            writeln!(out, "  {BOLD}{line}{BOLD:#}  {DIM}{file}{DIM:#}")?;
        }
    }
    writeln!(out)?;
    if crate::policy::gate::GATES.get(policy).iter().any(|gate| !gate.trusted) {
        writeln!(out, "{}", m::gates_warning().text(language))?;
    }
    Ok(())
}

mod m {
    crate::messages! {
        not_in_project() {
            en: "this folder is in no repository, and has no .monban.toml",
            ja: "このフォルダーはリポジトリの中になく、.monban.toml もありません",
        }
        mend_before_trust(problem) {
            en: "the policy cannot be trusted until it is mended: {problem}",
            ja: "ポリシーに誤りがあるため信頼できません。先に修正してください: {problem}",
        }
        nothing_to_trust() {
            en: "Nothing here needs trust: the policy loosens nothing and runs nothing.",
            ja: "このポリシーはルールを緩めず、コマンドも実行しないため、信頼する必要はありません。",
        }
        already_trusted(project) { en: "Everything in {project} is trusted already.", ja: "{project} の設定はすべて信頼済みです。" }
        asks_for_trust(project) {
            en: "In {project}, these settings loosen a guard or run a program:",
            ja: "{project} の次の設定は、ガードを緩めるか、プログラムを実行します:",
        }
        trusted_mark() { en: "(trusted)", ja: "（信頼済み）" }
        gates_warning() {
            en: "A gate runs as you, outside the agent's sandbox, and so does any code of this repository that it calls.",
            ja: "ゲートはエージェントのサンドボックスの外で、あなたの権限で実行されます。ゲートが呼び出すこのリポジトリのコードも同様です。",
        }
        trust_question() { en: "Trust them?", ja: "これらを信頼しますか？" }
        now_trusted() {
            en: "Trusted. A setting that changes will need trust again.",
            ja: "信頼しました。内容が変わった設定は、あらためて信頼が必要になります。",
        }
        not_trusted() { en: "Nothing was changed.", ja: "何も変更していません。" }
        trust_revoked(project) { en: "Nothing in {project} is trusted now.", ja: "{project} の信頼を取り消しました。" }
        cannot_record_trust() { en: "cannot record the trust", ja: "信頼の記録を保存できません" }
    }
}
