//! `monban install` and `monban uninstall`.

mod clients;
mod git;
mod report;
mod shared_messages;
mod unattended;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::{CLIENTS, Target, doctor, working_folder};
use crate::clients::registration::client::Client;
use crate::clients::registration::definition::Definition;
use crate::clients::registration::{Scope, launch, sources};
use crate::guards;
use crate::policy::Policy;
use report::Report;

pub const EXAMPLES: &str = "\
Examples:
  monban install                     Register in each client found, for this user
  monban install codex --dry-run     Show the change, and write nothing
  monban install --project           Register in this repository's files, to be committed
  monban install git                 Also catch an agent's push from a Makefile or a script";

#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    place: Place,
    /// With --project: block every tool call on a machine without monban, instead of saying so
    #[arg(long, requires = "project")]
    require: bool,
    /// Let calls through when monban is missing or crashes
    #[arg(long, conflicts_with = "project")]
    fail_open: bool,
    /// Back files up instead of asking, for agents that nobody is watching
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
    /// By default, each client found
    target: Option<Target>,
    /// Use this project's settings, which are meant to be committed, instead of your own
    #[arg(long)]
    project: bool,
    /// Show what would change, and write nothing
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
        if program.to_str().is_none() {
            bail!(m::path_not_utf8(&program));
        }
        let mut report = Report::new(self.place.dry_run, Policy::load(&folder, guards::tables).language);
        match self.place.target.map(Target::client) {
            Some(None) => report.attempt(|report| git::install(&folder, &program, report)),
            Some(Some(client)) => self.register(&[client], &folder, &program, &mut report),
            None => self.register(&self.clients_found(&folder, &mut report), &folder, &program, &mut report),
        }
        if self.unattended {
            report.attempt(unattended::back_up_instead_of_asking);
        }
        if self.place.target != Some(Target::Git) {
            report.describe_guards(&Policy::load(&folder, guards::tables));
        }
        report.finish()
    }

    /// With no client found, monban is being installed before them, so it prepares for both.
    fn clients_found(&self, folder: &Path, report: &mut Report) -> Vec<Client> {
        let has_folder =
            |client| sources::settings_folder(client, self.place.scope(), folder).is_some_and(|f| f.is_dir());
        let (found, absent): (Vec<_>, Vec<_>) =
            CLIENTS.into_iter().partition(|&client| sources::is_present(client) || has_folder(client));
        if found.is_empty() {
            report.note(m::no_client_found());
            return absent;
        }
        for client in absent {
            report.note(m::client_not_found(client.title(), self.again(client)));
        }
        found
    }

    fn again(&self, client: Client) -> String {
        format!("monban install {}{}", client.name(), if self.place.project { " --project" } else { "" })
    }

    fn register(&self, clients: &[Client], folder: &Path, program: &Path, report: &mut Report) {
        let definition = match self.place.scope() {
            Scope::User => Definition::Personal { program: program.to_owned(), fail_open: self.fail_open },
            Scope::Project => Definition::Shared { required: self.require },
        };
        for &client in clients {
            report.attempt(|report| clients::install(client, self.place.scope(), folder, &definition, report));
            if !self.place.dry_run {
                doctor::obstacles(client, self.place.scope(), folder)
                    .into_iter()
                    .for_each(|step| report.leave_to_user(step));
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
        if target == Some(Target::Git) {
            report.attempt(|report| git::uninstall(&folder, report));
        }
        for client in CLIENTS.into_iter().filter(|&client| target.is_none_or(|target| target.client() == Some(client)))
        {
            report.attempt(|report| clients::uninstall(client, self.place.scope(), &folder, report));
        }
        if target.is_none() && git::is_installed(&folder) {
            report.note(m::git_hook_remains());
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
        no_client_found() {
            en: "Neither Claude Code nor Codex was found, so monban prepares for both.",
            ja: "Claude Code も Codex も見つからなかったため、両方の設定を用意します。",
        }
        client_not_found(client, command) {
            en: "{client}: not found. To register there all the same, run `{command}`.",
            ja: "{client}: 見つかりません。それでも登録するには `{command}` を実行してください。",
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
