//! Making or previewing each change, and telling the user what was done and what is left to them.

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anstyle::Style;

use crate::commands::setup::install::shared_messages as shared_install;
use crate::commands::setup::shared_messages as shared_setup;
use crate::commands::terminal::{self, BAD, BOLD, DIM, GOOD};
use crate::guards;
use crate::model::credentials;
use crate::model::message::{Language, Message};
use crate::model::verdict::Action;
use crate::platform::places::shown;
use crate::platform::replace::replace_file;
use crate::policy::Policy;

/// Nothing is printed until all is done, so that a closed pipe cannot leave an install half made.
pub struct Report {
    pub dry_run: bool,
    pub language: Language,
    lines: Vec<(Style, &'static str, Message)>,
    guarded: Vec<Message>,
    to_do: Vec<Message>,
    failures: Vec<Message>,
    pub succeeded: bool,
}

impl Report {
    pub fn new(dry_run: bool, language: Language) -> Self {
        let (lines, guarded, to_do, failures) = Default::default();
        Self { dry_run, language, lines, guarded, to_do, failures, succeeded: false }
    }

    /// Runs one step. Its failure does not keep the others from being tried.
    pub fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Message>) {
        match step(self) {
            Ok(()) => self.succeeded = true,
            Err(cause) => self.failures.push(cause),
        }
    }

    /// Replaces a file's text, and says `done`. A dry run shows the difference instead.
    pub fn write(&mut self, path: &Path, before: &str, after: &str, done: Message) -> Result<(), Message> {
        if self.dry_run {
            self.preview(path, before, after);
        } else {
            replace_file(path, after.as_bytes())
                .map_err(|cause| shared_install::because(shared_setup::cannot_write(path), cause))?;
            self.done(done);
        }
        Ok(())
    }

    /// Removes a file that held nothing but monban. A file behind a link is somebody's own, and is only emptied.
    pub fn remove(&mut self, path: &Path, before: &str, done: Message) -> Result<(), Message> {
        if self.dry_run {
            self.preview(path, before, "");
        } else if path.is_symlink() && path.extension().is_some_and(|extension| extension == "json") {
            self.write(path, before, "{}\n", done)?;
        } else {
            std::fs::remove_file(path)
                .map_err(|cause| shared_install::because(shared_setup::cannot_write(path), cause))?;
            self.done(done);
        }
        Ok(())
    }

    pub fn preview(&mut self, path: &Path, before: &str, after: &str) {
        let diff = terminal::diff(before, after, 1);
        self.note(m::would_change(shown(path)));
        self.lines.push((DIM, "", Message::quoting(&credentials::redact(&diff))));
    }

    pub fn done(&mut self, what: Message) {
        self.lines.push((GOOD, "✓ ", what));
    }

    pub fn note(&mut self, what: Message) {
        self.lines.push((DIM, "· ", what));
    }

    pub fn leave_to_user(&mut self, what: Message) {
        if !self.to_do.contains(&what) {
            self.to_do.push(what);
        }
    }

    pub fn describe_guards(&mut self, policy: &Policy) {
        let guards = [
            (guards::git_push::GUARD, m::guards_git_push(Message::list(policy.protected_branches()))),
            (guards::secret_paths::GUARD, m::guards_secret_paths()),
            (guards::secret_content::GUARD, m::guards_secret_content()),
            (guards::secret_store::GUARD, m::guards_secret_store()),
            (guards::system::GUARD, m::guards_system()),
            (guards::services::PRODUCTION, m::guards_production()),
            (guards::host::GUARD, m::guards_host()),
            (guards::overwrite::GUARD, m::guards_overwrite()),
            (guards::in_place::GUARD, m::guards_in_place()),
            (guards::data_loss::GUARD, m::guards_data_loss()),
            (guards::services::INFRASTRUCTURE, m::guards_infrastructure()),
            (guards::forge::GUARD, m::guards_forge()),
            (guards::publish::GUARD, m::guards_publish()),
            (guards::download::GUARD, m::guards_download()),
            (guards::tamper::GUARD, m::guards_tamper()),
        ];
        for (guard, what) in guards {
            let action = match policy.action(guard) {
                Action::Off => continue,
                Action::Remind => "remind",
                Action::Backup => "backup",
                Action::Ask => "ask",
                Action::Deny => "deny",
            };
            self.guarded.push(Message::sentences([Message::quoting(&format!("{action:<7}")), what]));
        }
    }

    pub fn finish(self) -> anyhow::Result<ExitCode> {
        let language = self.language;
        for failure in &self.failures {
            writeln!(anstream::stderr(), "{BAD}✗{BAD:#} {}", failure.text(language))?;
        }
        let mut out = terminal::stdout();
        for (style, mark, line) in &self.lines {
            writeln!(out, "{style}{mark}{style:#}{}", line.text(language))?;
        }
        if self.succeeded && !self.dry_run {
            if !self.guarded.is_empty() {
                writeln!(out, "\n{BOLD}{}{BOLD:#}", m::now_guarded().text(language))?;
            }
            for line in &self.guarded {
                writeln!(out, "  {}", line.text(language))?;
            }
            if !self.to_do.is_empty() {
                writeln!(out, "\n{BOLD}{}{BOLD:#}", m::still_to_do().text(language))?;
            }
            for (number, step) in (1..).zip(&self.to_do) {
                writeln!(out, "  {number}. {}", step.text(language))?;
            }
        }
        Ok(if self.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

mod m {
    crate::messages! {
        would_change(path) { en: "Would change {path}:", ja: "{path} を次のように変更します（未実行）:" }
        now_guarded() { en: "Guarded (`monban rules` has it all)", ja: "保護の内容（詳細は `monban rules`）" }
        guards_git_push(branches) { en: "pushes to {branches}, and force-pushes", ja: "{branches} への push と、強制 push" }
        guards_secret_paths() {
            en: "reading or copying .env, private keys and other secret files",
            ja: ".env や秘密鍵など、秘密ファイルの読み取りとコピー",
        }
        guards_secret_content() { en: "writing a credential into a file or a commit", ja: "ファイルやコミットへの認証情報の書き込み" }
        guards_system() { en: "deleting the home folder or a system folder", ja: "ホームフォルダーやシステムフォルダーの削除" }
        guards_production() { en: "deploying to production, or reaching its database", ja: "本番環境へのデプロイと本番データベースへの接続" }
        guards_overwrite() { en: "mv or cp onto an existing file", ja: "mv や cp による既存ファイルの上書き" }
        guards_in_place() { en: "sed -i and its kin, with no backup", ja: "sed -i などによる、バックアップなしの直接編集" }
        guards_data_loss() { en: "destroying uncommitted or unpushed work", ja: "未コミット・未 push の作業の破棄" }
        guards_infrastructure() { en: "dropping a database, or destroying cloud resources", ja: "データベースやクラウドリソースの削除" }
        guards_forge() { en: "merging a pull request", ja: "プルリクエストのマージ" }
        guards_publish() { en: "publishing a package, an image or a release", ja: "パッケージ、イメージ、リリースの公開" }
        guards_secret_store() { en: "printing a secret from a keychain or a secret store", ja: "キーチェーンや秘密の保管サービスにある値の表示" }
        guards_host() { en: "deleting a folder, or reading a secret, on another host", ja: "ほかのホストでのフォルダーの削除や秘密の読み取り" }
        guards_download() { en: "running a downloaded script unread", ja: "ダウンロードしたスクリプトの、内容を確認しないままの実行" }
        guards_tamper() { en: "changing monban's own policy or hooks", ja: "monban 自身のポリシーやフックの変更" }
        still_to_do() { en: "Still to do", ja: "残りの作業" }
    }
}
