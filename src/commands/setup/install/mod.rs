//! `monban install` and `monban uninstall`.

mod clients;
mod git;
mod lasting;
mod leftovers;
mod report;
mod shared_messages;
mod unattended;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::target::{Target, is_found, owns_its_files};
use crate::clients::registration::interface::{Definition, Purpose, Scope};
use crate::clients::registration::launch::{self, Search};
use crate::clients::{ALL, Client, USUAL};
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::commands::setup::install::shared_messages as shared;
use crate::guards;
use crate::model::message::Message;
use crate::platform::places;
use crate::policy::Policy;
use report::Report;

pub fn examples() -> String {
    help::examples(&[
        (
            "monban install",
            "register in each client found, for this user",
            "見つかったクライアントに、自分用に登録する",
        ),
        ("monban install --dry-run", "show the change, and write nothing", "書き込まずに、変更内容を表示する"),
        (
            "monban install --project",
            "register in this repository's files, to be committed",
            "コミットして共有するファイルに登録する",
        ),
        (
            "monban install git",
            "also catch an agent's push from a compiled program",
            "コンパイル済みのプログラムからの push も止める",
        ),
    ])
}

#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    place: Place,
    #[arg(help = help::text(
        "With --project: block every tool call on a machine without monban, instead of saying so",
        "--project とともに使います。monban のないマシンでは、通知する代わりにすべての呼び出しを止めます"
    ))]
    #[arg(long, requires = "project")]
    require: bool,
    #[arg(help = help::text(
        "Let calls through when monban is missing or crashes",
        "monban が見つからないときや異常終了したときは、呼び出しを通します"
    ))]
    #[arg(long, conflicts_with = "project")]
    fail_open: bool,
    #[arg(help = help::text(
        "Back files up instead of asking, for agents that nobody is watching",
        "無人で動かすエージェント向けに、確認する代わりにファイルを保存します"
    ))]
    #[arg(long)]
    unattended: bool,
}

#[derive(clap::Args)]
pub struct Uninstall {
    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
struct Place {
    #[arg(help = help::text("By default, each client found", "省略すると、見つかったすべてのクライアントが対象です"))]
    #[arg(value_parser = Target::parser())]
    target: Option<Target>,
    #[arg(help = help::text(
        "Use this project's settings, which are meant to be committed, instead of your own",
        "自分の設定ではなく、コミットして共有するプロジェクトの設定を対象にします"
    ))]
    #[arg(long)]
    project: bool,
    #[arg(help = help::text("Show what would change, and write nothing", "何も書き込まずに、変更内容を表示します"))]
    #[arg(long)]
    dry_run: bool,
}

impl Place {
    fn scope(&self) -> Scope {
        if self.project { Scope::Project } else { Scope::User }
    }
}

impl Install {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let folder = working_folder()?;
        let program = launch::own_path().with_context(m::no_own_path)?;
        let mut report = Report::new(self.place.dry_run, Policy::load(&folder, guards::tables).language);
        let program = lasting::path(&program, &mut report).map_err(anyhow::Error::msg)?;
        if program.to_str().is_none() {
            bail!(m::path_not_utf8(&program));
        }
        match self.place.target {
            Some(Target::Git) => report.attempt(|report| git::install(&folder, &program, report)),
            Some(Target::Client(client)) => self.register(&[client], &folder, &program, &mut report),
            None => self.register(&self.clients_found(&folder, &mut report), &folder, &program, &mut report),
        }
        let is_for_clients = !matches!(self.place.target, Some(Target::Git));
        if self.unattended || (is_for_clients && !self.place.project && unattended::is_wanted(&folder, &report)) {
            report.attempt(unattended::back_up_instead_of_asking);
        }
        if is_for_clients {
            report.describe_guards(&Policy::load(&folder, guards::tables));
        }
        report.finish()
    }

    /// With no client found, monban is being installed before them, so it prepares for the usual ones.
    fn clients_found(&self, folder: &Path, report: &mut Report) -> Vec<&'static dyn Client> {
        let (mut found, mut absent): (Vec<_>, Vec<_>) =
            ALL.iter().copied().partition(|&client| is_found(client, self.place.scope(), folder));
        if found.is_empty() {
            found = absent.drain(..USUAL).collect();
            report.note(m::no_client_found(Message::list(found.iter().map(|client| client.profile().title))));
        }
        if !absent.is_empty() {
            let names = Message::list(absent.iter().map(|client| client.profile().name));
            report.note(m::clients_not_found(names, if self.place.project { " --project" } else { "" }));
        }
        found
    }

    fn register(&self, clients: &[&'static dyn Client], folder: &Path, program: &Path, report: &mut Report) {
        let is_kept_copy = places::kept_program().is_some_and(|copy| copy == program);
        let search = if is_kept_copy { Search::KeptCopyFirst } else { Search::PathFirst };
        let definition = match self.place.scope() {
            Scope::User => Definition::Personal { program: program.to_owned(), fail_open: self.fail_open },
            Scope::Project => Definition::Shared { required: self.require, search },
        };
        for &client in clients {
            report.attempt(|report| clients::install(client, folder, &definition, report));
            if !self.place.dry_run {
                for check in client.registration().examine(folder, Purpose::AfterInstall(self.place.scope())).checks {
                    report.leave_to_user(Message::sentences([check.message].into_iter().chain(check.fix)));
                }
            }
        }
        if self.place.project {
            report.leave_to_user(m::commit_the_settings());
        }
        report.leave_to_user(m::run_doctor());
    }
}

impl Uninstall {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Place { target, dry_run, .. } = self.place;
        let folder = working_folder()?;
        let mut report = Report::new(dry_run, Policy::load(&folder, guards::tables).language);
        let chosen: Vec<_> = match target {
            Some(Target::Git) => {
                report.attempt(|report| git::uninstall(&folder, report));
                return report.finish();
            }
            Some(Target::Client(client)) => vec![client],
            None => ALL.iter().copied().filter(|client| owns_its_files(*client)).collect(),
        };
        for client in chosen {
            report.attempt(|report| {
                let had_any = clients::uninstall(client, self.place.scope(), &folder, report)?;
                if !had_any && (target.is_some() || is_found(client, self.place.scope(), &folder)) {
                    report.note(shared::nothing_to_unregister(client.profile().title));
                }
                Ok(())
            });
        }
        if git::is_installed(&folder) {
            report.note(m::git_hook_remains());
        }
        if !dry_run {
            leftovers::describe(&folder, &mut report);
        }
        report.finish()
    }
}

mod m {
    crate::messages! {
        no_own_path() { en: "cannot tell where this program is", ja: "このプログラムの場所を取得できません" }
        path_not_utf8(path) {
            en: "{path} is not UTF-8, so no settings file can name it; move monban elsewhere",
            ja: "{path} は UTF-8 ではないため設定ファイルに書けません。monban を別の場所に移してください",
        }
        no_client_found(clients) {
            en: "No client was found, so monban prepares for {clients}.",
            ja: "クライアントが見つからなかったため、{clients} の設定を用意します。",
        }
        clients_not_found(names, option) {
            en: "Not found: {names}. To register in one all the same, run `monban install NAME{option}`.",
            ja: "見つからなかったクライアント: {names}。それでも登録するには `monban install 名前{option}` を実行してください。",
        }
        run_doctor() {
            en: "Run `monban doctor` where you start the agent, to see that the hook really denies.",
            ja: "エージェントを起動するフォルダーで `monban doctor` を実行し、フックが実際に拒否することを確かめてください。",
        }
        commit_the_settings() {
            en: "Commit the settings, so that they hold for the whole team.",
            ja: "設定ファイルをコミットすると、チーム全員に適用されます。",
        }
        git_hook_remains() {
            en: "git: the pre-push hook stays until you run `monban uninstall git`",
            ja: "git: pre-push フックは `monban uninstall git` を実行するまで残ります",
        }
    }
}
