//! `monban init`: a short policy file to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, bail};

use crate::commands::help;
use crate::commands::terminal;
use crate::platform::places;
use crate::policy::Policy;

#[derive(clap::Args)]
pub struct Options {
    #[arg(help = help::text(
        "Write your own file, which holds in all projects, instead",
        "代わりに、全プロジェクトに適用される自分用のファイルを作成します"
    ))]
    #[arg(long)]
    user: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    let language = policy.language;
    let (file, template) = if options.user {
        (places::user_policy().context(m::no_home())?, m::user_template())
    } else {
        let folder = std::env::current_dir()?;
        (places::checkout_top(&folder).unwrap_or(&folder).join(places::PROJECT_POLICY), m::project_template())
    };
    if file.symlink_metadata().is_ok() {
        bail!("{}", m::already_exists(&file).text(language));
    }
    create(&file, template.text(language)).with_context(|| m::cannot_write(&file).text(language).to_owned())?;
    let done = if options.user { m::wrote_user_policy(&file) } else { m::wrote_project_policy(&file) };
    writeln!(terminal::stdout(), "{}", done.text(language))?;
    Ok(ExitCode::SUCCESS)
}

fn create(file: &Path, text: &str) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file)?.write_all(text.as_bytes())
}

mod m {
    crate::messages! {
        already_exists(file) {
            en: "{file} exists already, and was left as it is. `monban rules` shows what it says.",
            ja: "{file} はすでに存在するため、変更していません。内容は `monban rules` で確認できます。",
        }
        cannot_write(file) { en: "cannot write {file}", ja: "{file} に書き込めません" }
        no_home() { en: "HOME is not set, so there is no user's file", ja: "HOME が設定されていないため、ユーザーの設定ファイルの場所が決まりません" }
        wrote_project_policy(file) {
            en: "Wrote {file}. Edit it, check it with `monban test`, and commit it.",
            ja: "{file} を作成しました。編集したら `monban test` で確認し、コミットしてください。",
        }
        wrote_user_policy(file) {
            en: "Wrote {file}. It holds in all your projects; `monban rules` shows the result.",
            ja: "{file} を作成しました。すべてのプロジェクトに適用されます。結果は `monban rules` で確認できます。",
        }
        project_template() {
            en: r#"# Rules for coding agents in this repository, enforced by monban.
# The built-in guards are on without any of this. `monban rules` shows what is in force.
# Paths are written as in .gitignore. An action is "deny", "ask", "remind" or "off".

# [git_push]
# protected = ["main", "master", "release/*"]

# [branch]
# names = ["feature/*", "fix/*"]

# [checklist]                      # no stopping while "- [ ]" items are left
# files = ["TODO.md"]

# [[protect]]
# paths = ["config/production/**"]
# reason = "Production settings change through the release process."

# [[command]]
# match = ["npm publish"]
# action = "ask"
# reason = "Releases are made by CI."

# [[remind]]
# paths = ["db/migrations/**"]
# message = "Read docs/migrations.md before you edit a migration."

# [[gate]]                         # runs once you have run `monban trust`
# before = "push"
# run = "make test"

[[example]]                        # checked by `monban test`
command = "git push origin main"
expect = "deny"
"#,
            ja: r#"# このリポジトリで作業するコーディングエージェント向けのルールです。monban が強制します。
# 組み込みのガードは何も書かなくても有効です。適用中のルールは `monban rules` で確認できます。
# パスは .gitignore と同じ書き方です。action には "deny"、"ask"、"remind"、"off" を指定します。

# language = "ja"                  # チーム全員のメッセージを日本語にする

# [git_push]
# protected = ["main", "master", "release/*"]

# [branch]
# names = ["feature/*", "fix/*"]

# [checklist]                      # "- [ ]" の項目が残っている間は終了させない
# files = ["TODO.md"]

# [[protect]]
# paths = ["config/production/**"]
# reason = "本番環境の設定はリリース手順に沿って変更します。"

# [[command]]
# match = ["npm publish"]
# action = "ask"
# reason = "リリースは CI から行います。"

# [[remind]]
# paths = ["db/migrations/**"]
# message = "マイグレーションを編集する前に docs/migrations.md を読んでください。"

# [[gate]]                         # `monban trust` で信頼すると実行される
# before = "push"
# run = "make test"

[[example]]                        # `monban test` で検証される
command = "git push origin main"
expect = "deny"
"#,
        }
        user_template() {
            en: r#"# Your own monban settings, for all projects. `monban rules` shows what is in force.

# language = "en"

# [in_place]
# action = "backup"                # save a copy and pass, instead of asking

# [secret_paths]
# paths = ["~/Documents/tax/"]

# [project."~/dotfiles".git_push]  # an exception for one project
# protected = []
"#,
            ja: r#"# すべてのプロジェクトに適用される、自分用の monban 設定です。適用中のルールは `monban rules` で確認できます。

# language = "ja"

# [in_place]
# action = "backup"                # 確認する代わりに、コピーを保存して通す

# [secret_paths]
# paths = ["~/Documents/tax/"]

# [project."~/dotfiles".git_push]  # 特定のプロジェクトだけの例外
# protected = []
"#,
        }
    }
}
