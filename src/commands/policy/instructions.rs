//! `monban instructions`: the policy's rules and reasons as a section of `AGENTS.md`, or as a Skill.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};

use super::instructions_file::{section_in, with_section};
use crate::commands::folder::working_folder;
use crate::commands::help;
use crate::commands::terminal;
use crate::guards::branch::{self, BRANCH_NAMES};
use crate::guards::{GUARDS, gate, git_push, secret_content};
use crate::model::message::{Language, Message, printable};
use crate::model::pattern;
use crate::platform::replace::replace_file;
use crate::policy::{Moment, Policy};

fn examples() -> String {
    help::examples(&[
        (
            "monban instructions --write",
            "put the section into AGENTS.md, or renew it",
            "AGENTS.md の該当部分を追加または更新する",
        ),
        ("monban instructions --check", "fail in CI when it is stale", "内容が古ければ CI を失敗させる"),
        (
            "monban instructions --skill",
            "print a Skill, to be saved as git-ops/SKILL.md",
            "git-ops/SKILL.md として保存する Skill を出力する",
        ),
    ])
}

#[derive(clap::Args)]
#[command(after_help = examples())]
pub struct Options {
    #[arg(help = help::text(
        "Print a git-ops SKILL.md that follows the policy's branch names and gates",
        "ポリシーのブランチ名とゲートに沿った git-ops の SKILL.md を出力します"
    ))]
    #[arg(long)]
    skill: bool,
    #[arg(help = help::text(
        "Exit with 1 if the section in an instruction file is not what the policy now gives",
        "指示ファイルの該当部分が現在のポリシーと食い違っていれば、終了コード 1 を返します"
    ))]
    #[arg(long, conflicts_with = "skill")]
    check: bool,
    #[arg(help = help::text(
        "Put the section into an instruction file, in the place of the old one",
        "指示ファイルの該当部分を追加または更新します"
    ))]
    #[arg(long, conflicts_with_all = ["skill", "check"])]
    write: bool,
    #[arg(help = help::text(
        "The files to check or write [default: those that have the section, or else AGENTS.md]",
        "検査または更新するファイル（既定: 該当部分のあるファイル。なければ AGENTS.md）"
    ))]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    if let Some(problem) = policy.problems.iter().find(|problem| problem.unusable) {
        bail!("{}", problem.describe().text(policy.language));
    }
    super::files::write_problems(&mut anstream::stderr(), policy)?;
    if options.check || options.write {
        return keep_current(options, policy);
    }
    let text = if options.skill { skill(policy) } else { section(policy) };
    writeln!(io::stdout().lock(), "{}", text.text(policy.language))?;
    Ok(ExitCode::SUCCESS)
}

fn keep_current(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    const LANGUAGES: [Language; 2] = [Language::En, Language::Ja];
    let (introduction, folder) = (m::introduction(), working_folder()?);
    let headings = LANGUAGES.map(|language| introduction.text(language).lines().next().unwrap_or_default());
    let read = |file: &Path| match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.with_context(|| m::cannot_read(file).text(policy.language).to_owned()),
    };
    let mut files = options.files.clone();
    if files.is_empty() {
        let root = policy.root.as_deref().unwrap_or(&folder);
        files.extend(crate::clients::files::instruction_files().into_iter().map(|name| root.join(name)));
        files.retain(|file| read(file).is_ok_and(|text| section_in(&text, &headings).is_some()));
        files.extend(files.is_empty().then(|| root.join("AGENTS.md")));
    }
    // A committed file must not depend on whose machine wrote it. One that a user printed for themselves is current too.
    let (teams, own) = (section(&Policy::of_project_alone(&folder, crate::guards::tables)), section(policy));
    let (mut out, mut any_stale) = (terminal::stdout(), false);
    for file in files {
        let (text, name) = (read(&file)?, super::files::short_name(&file, policy));
        let found = section_in(&text, &headings);
        let is_in = |(_, heading): &(Language, &str)| found.as_ref().is_some_and(|found| found.starts_with(heading));
        let language =
            LANGUAGES.into_iter().zip(headings).find(is_in).map_or(policy.language, |(language, _)| language);
        let said = if [&teams, &own].iter().any(|section| found.as_deref() == Some(section.text(language).trim_end())) {
            m::current(name)
        } else if options.write {
            replace_file(&file, with_section(&text, &headings, teams.text(language)).as_bytes())
                .with_context(|| m::cannot_write(&file).text(policy.language).to_owned())?;
            m::wrote(name)
        } else {
            any_stale = true;
            let changes = |found: String| Message::quoting(&terminal::diff(&found, teams.text(language), 0));
            found.map_or_else(|| m::missing(&name), |found| m::stale(&name, changes(found)))
        };
        writeln!(out, "{}", said.text(policy.language))?;
    }
    Ok(ExitCode::from(u8::from(any_stale)))
}

fn section(policy: &Policy) -> Message {
    let rules = GUARDS.iter().flat_map(|spec| (spec.instructions)(policy));
    Message::lines([m::introduction()].into_iter().chain(rules.map(m::bullet)))
}

fn skill(policy: &Policy) -> Message {
    // A list stands between blank lines, and an empty one leaves a single blank line.
    let list = |rules: Vec<Message>| {
        let gap = || rules.first().map(|_| Message::default());
        Message::lines(gap().into_iter().chain(rules.iter().map(m::bullet)).chain(gap()))
    };
    let commit_rules = [(secret_content::SPEC.instructions)(policy), gate::instructions(policy, Moment::Commit)];
    let push_rules = [(git_push::SPEC.instructions)(policy), gate::instructions(policy, Moment::Push)];
    let branch = printable(&shell_words::quote(&sample_branch(policy)));
    m::skill(list((branch::SPEC.instructions)(policy)), branch, list(commit_rules.concat()), list(push_rules.concat()))
}

/// A name that every layer accepts, if one of their patterns yields it.
fn sample_branch(policy: &Policy) -> String {
    let accepted = |name: &String| {
        let fits = |names: &[String]| names.iter().any(|wanted| pattern::matches(wanted, name));
        !policy.protects_branch(name) && BRANCH_NAMES.in_force(policy).all(|demand| fits(&demand.list))
    };
    let patterns =
        BRANCH_NAMES.in_force(policy).flat_map(|demand| &demand.list).map(String::as_str).chain(["feature/*"]);
    patterns.map(pattern_example).find(accepted).unwrap_or_else(|| "NAME".into())
}

fn pattern_example(pattern: &str) -> String {
    pattern.replace("[0-9]*", "123").replace("**", "*").replace('*', "short-title")
}

mod m {
    crate::messages! {
        introduction() {
            en: "## Rules enforced by monban\n\nA hook checks every tool call against these rules. When it stops one, take the safe way that it offers, or ask the user. Do not look for another tool or spelling.\n",
            ja: "## monban が強制するルール\n\nすべてのツール呼び出しは、フックによって次のルールと照合されます。呼び出しが止められたら、示された安全な方法に切り替えるか、ユーザーに確認してください。別のツールや書き方で回避してはいけません。\n",
        }
        cannot_read(file) { en: "cannot read {file} as UTF-8 text", ja: "{file} を UTF-8 のテキストとして読み取れません" }
        cannot_write(file) { en: "cannot write {file}", ja: "{file} に書き込めません" }
        current(file) { en: "{file} has the rules that are in force.", ja: "{file} の内容は現在のルールと一致しています。" }
        wrote(file) { en: "Wrote the rules into {file}.", ja: "{file} にルールを書き込みました。" }
        missing(file) {
            en: "{file} does not have monban's rules. `monban instructions --write` adds them.",
            ja: "{file} に monban のルールがありません。`monban instructions --write` で追加できます。",
        }
        stale(file, changes) {
            en: "{file} is stale. `monban instructions --write` makes these changes:\n{changes}",
            ja: "{file} の内容が古くなっています。`monban instructions --write` で次のように更新できます。\n{changes}",
        }
        bullet(rule) { en: "- {rule}", ja: "- {rule}" }
        skill(branch_rules, branch, commit_rules, push_rules) {
            en: r#"---
name: git-ops
description: Takes a change from issue to branch, commit, pull or merge request and review, on GitHub, on GitLab or in a local-only repository. Use when starting a task, committing, pushing, opening a pull request or reviewing one.
---

# Git operations

Run `git remote -v` first. Use `gh` for GitHub and `glab` for GitLab. With no remote, the repository is local-only.
monban checks each step. When it stops a call, take the way that it offers, or ask the user.

## 1. Issue

Read the issue, or open one that says what is wrong and how to tell that it is done.

- GitHub: `gh issue view NUMBER`, `gh issue create --title TITLE --body BODY`
- GitLab: `glab issue view NUMBER`, `glab issue create --title TITLE --description BODY`
- Local-only: agree on the task with the user.

## 2. Branch

Check `git status`, and leave work that is not yours alone. Start from an up-to-date default branch, one branch for each issue.
{branch_rules}
```sh
git switch -c {branch}
```

## 3. Commit

Read `git diff`, and stage files by name. Make one commit for each change, with a short imperative subject and a body that says why.
{commit_rules}
```sh
git add FILE
git commit -m "SUBJECT" -m "WHY"
```

## 4. Pull or merge request

Say what changed, why, and how you tested it. Close the issue with `Closes #NUMBER`.
{push_rules}
```sh
git push -u origin HEAD
```

- GitHub: `gh pr create --title TITLE --body BODY`
- GitLab: `glab mr create --title TITLE --description BODY`
- Local-only: do not push. Tell the user the branch's name, and sum up its commits.

## 5. Review

Check the change against the issue: is it right, is it tested, and is anything in it unrelated or secret? Answer comments with new commits. Leave the merge to the user.

- GitHub: `gh pr diff NUMBER`, `gh pr checks NUMBER`, `gh pr review NUMBER --comment --body BODY`
- GitLab: `glab mr diff NUMBER`, `glab ci status`, `glab mr note NUMBER --message BODY`
- Local-only: `git diff BASE...HEAD`"#,
            ja: r#"---
name: git-ops
description: GitHub、GitLab、またはローカルのみのリポジトリで、イシューからブランチ作成、コミット、プルリクエスト（マージリクエスト）、レビューまでを進める手順。作業の開始、コミット、push、プルリクエストの作成やレビューのときに使う。
---

# Git の操作手順

最初に `git remote -v` を実行します。GitHub なら `gh`、GitLab なら `glab` を使います。リモートがなければローカルのみのリポジトリです。
各手順は monban が確認します。呼び出しが止められたら、示された方法に切り替えるか、ユーザーに確認してください。

## 1. イシュー

イシューを読みます。なければ、問題点と完了の条件を書いて作成します。

- GitHub: `gh issue view NUMBER`、`gh issue create --title TITLE --body BODY`
- GitLab: `glab issue view NUMBER`、`glab issue create --title TITLE --description BODY`
- ローカルのみ: 作業内容をユーザーと確認します。

## 2. ブランチ

`git status` を確認し、自分のものではない変更には触れません。最新の既定ブランチから、イシューごとにブランチを作ります。
{branch_rules}
```sh
git switch -c {branch}
```

## 3. コミット

`git diff` を読み、ファイルを名前で指定してステージします。変更ごとにコミットを分け、件名は簡潔に、本文には理由を書きます。
{commit_rules}
```sh
git add FILE
git commit -m "SUBJECT" -m "WHY"
```

## 4. プルリクエスト（マージリクエスト）

変更内容、理由、確認方法を書きます。`Closes #NUMBER` でイシューと関連付けます。
{push_rules}
```sh
git push -u origin HEAD
```

- GitHub: `gh pr create --title TITLE --body BODY`
- GitLab: `glab mr create --title TITLE --description BODY`
- ローカルのみ: push はしません。ブランチ名とコミットの概要をユーザーに伝えます。

## 5. レビュー

イシューと照らし合わせ、正しいか、テストされているか、無関係な変更や秘密情報が含まれていないかを確認します。指摘には新しいコミットで対応します。マージはユーザーに任せます。

- GitHub: `gh pr diff NUMBER`、`gh pr checks NUMBER`、`gh pr review NUMBER --comment --body BODY`
- GitLab: `glab mr diff NUMBER`、`glab ci status`、`glab mr note NUMBER --message BODY`
- ローカルのみ: `git diff BASE...HEAD`"#,
        }
    }
}
