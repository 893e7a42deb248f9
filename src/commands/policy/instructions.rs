//! `monban instructions`: the policy's rules and reasons as a section of `AGENTS.md`, or as a Skill.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;

use super::markdown::{code, prose};
use crate::model::message::{Message, printable};
use crate::model::pattern;
use crate::model::verdict::{Action, Guard};
use crate::policy::rules::Remind;
use crate::policy::{BUILT_IN_GUARDS, Moment, Policy};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  monban instructions >> AGENTS.md
  monban instructions --skill > .claude/skills/git-ops/SKILL.md")]
pub struct Options {
    /// Print a git-ops SKILL.md that follows the policy's branch names and gates
    #[arg(long)]
    skill: bool,
}

pub fn run(options: &Options, policy: &Policy) -> anyhow::Result<ExitCode> {
    if let Some(problem) = policy.problems.iter().find(|problem| problem.unusable) {
        bail!("{}", problem.describe().text(policy.language));
    }
    super::write_problems(&mut anstream::stderr(), policy)?;
    let text = if options.skill { skill(policy) } else { section(policy) };
    writeln!(io::stdout().lock(), "{}", text.text(policy.language))?;
    Ok(ExitCode::SUCCESS)
}

fn section(policy: &Policy) -> Message {
    let mut rules: Vec<_> = BUILT_IN_GUARDS.into_iter().filter_map(|guard| built_in(guard, policy)).collect();
    for scope in policy.scope.in_force() {
        let paths = scope.list.lines();
        let deed = if paths.is_empty() { m::write_anything() } else { m::write_outside(codes(paths)) };
        rules.extend(ruling(scope.terms.action, deed, None));
    }
    rules.extend(branch_rules(policy));
    for rule in &policy.protect {
        rules.extend(ruling(rule.action, m::write_to(codes(rule.paths.lines())), own_words(&rule.reason)));
    }
    for rule in &policy.commands {
        rules.extend(ruling(rule.action, m::run(codes(&rule.patterns.0)), own_words(&rule.reason)));
    }
    rules.extend(policy.reminders.iter().map(reminder));
    rules.extend(gate_rules(policy, Moment::Commit).chain(gate_rules(policy, Moment::Push)));
    rules.extend(policy.checklist.in_force().map(|checklist| m::checklist(codes(checklist.list.lines()))));
    Message::lines([m::introduction()].into_iter().chain(rules.into_iter().map(m::bullet)))
}

fn skill(policy: &Policy) -> Message {
    // A list stands between blank lines, and an empty one leaves a single blank line.
    let list = |rules: Vec<Message>| {
        let gap = || rules.first().map(|_| Message::default());
        Message::lines(gap().into_iter().chain(rules.iter().map(m::bullet)).chain(gap()))
    };
    let commit_rules = built_in(Guard::SecretContent, policy).into_iter().chain(gate_rules(policy, Moment::Commit));
    let push_rules = built_in(Guard::GitPush, policy).into_iter().chain(gate_rules(policy, Moment::Push));
    let branch = printable(&shell_words::quote(&sample_branch(policy)));
    m::skill(list(branch_rules(policy).collect()), branch, list(commit_rules.collect()), list(push_rules.collect()))
}

/// A name that every layer accepts, if one of their patterns yields it.
fn sample_branch(policy: &Policy) -> String {
    let accepted = |name: &String| {
        let fits = |names: &[String]| names.iter().any(|wanted| pattern::matches(wanted, name));
        !policy.protects_branch(name) && policy.branch.in_force().all(|demand| fits(&demand.list))
    };
    let patterns = policy.branch.in_force().flat_map(|demand| &demand.list).map(String::as_str).chain(["feature/*"]);
    patterns.map(pattern_example).find(accepted).unwrap_or_else(|| "NAME".into())
}

fn pattern_example(pattern: &str) -> String {
    pattern.replace("[0-9]*", "123").replace("**", "*").replace('*', "short-title")
}

fn built_in(guard: Guard, policy: &Policy) -> Option<Message> {
    let (deed, why) = match guard {
        Guard::GitPush => {
            let deed = if policy.protected.is_empty() { m::force_push() } else { m::push_to(codes(&policy.protected)) };
            let lease = (policy.force_with_lease() < Action::Ask).then(m::lease_passes);
            (deed, Some(Message::sentences([m::push_why()].into_iter().chain(lease))))
        }
        Guard::Overwrite => (m::overwrite(), Some(m::overwrite_why())),
        Guard::InPlace => (m::in_place(), Some(m::in_place_why())),
        Guard::SecretPaths => {
            let listed = policy.secret_lists.iter().filter(|list| list.secret).map(|list| codes(list.paths.lines()));
            (
                m::secret_paths(Message::list([m::usual_secrets()].into_iter().chain(listed))),
                Some(m::secret_paths_why()),
            )
        }
        Guard::SecretContent => (m::secret_content(), Some(m::secret_content_why())),
        Guard::DataLoss => (m::data_loss(), Some(m::data_loss_why())),
        Guard::System => (m::system(), None),
        Guard::Production => {
            let marks = [policy.production.names.as_slice(), &policy.production.hosts].concat();
            (m::production(codes(&marks)), Some(m::production_why()))
        }
        Guard::Infrastructure => (m::infrastructure(), None),
        Guard::Tamper => (m::tamper(), Some(m::tamper_why())),
        Guard::Claims => (m::claims(), None),
        _ => return None,
    };
    ruling(policy.action(guard), deed, why)
}

/// One rule as a sentence and its reason. A guard that lets the call through in silence needs none.
fn ruling(action: Action, deed: Message, why: Option<Message>) -> Option<Message> {
    let rule = match action {
        Action::Off | Action::Backup => return None,
        Action::Remind => m::take_care(deed),
        Action::Ask => m::ask_first(deed),
        Action::Deny => m::never(deed),
    };
    Some(Message::sentences([rule].into_iter().chain(why)))
}

fn branch_rules(policy: &Policy) -> impl Iterator<Item = Message> {
    policy.branch.in_force().filter_map(|demand| match demand.list.as_slice() {
        [] => ruling(demand.terms.action, m::create_branch(), None),
        names => Some(m::branch_names(codes(names))),
    })
}

fn gate_rules(policy: &Policy, moment: Moment) -> impl Iterator<Item = Message> {
    policy.gates.iter().filter(move |gate| gate.before == moment).map(|gate| {
        let rule = match gate.before {
            Moment::Commit => m::before_commit(code(&gate.run)),
            Moment::Push => m::before_push(code(&gate.run)),
        };
        Message::sentences([rule].into_iter().chain(own_words(&gate.reason)))
    })
}

fn reminder(rule: &Remind) -> Message {
    let deed = match (rule.paths.lines(), rule.patterns.0.as_slice()) {
        (paths, []) => m::write_to(codes(paths)),
        ([], commands) => m::run(codes(commands)),
        (paths, commands) => m::either(m::write_to(codes(paths)), m::run(codes(commands))),
    };
    let file = rule.file.as_deref().map(|file| m::follow(code(file)));
    m::when(deed, Message::sentences(own_words(&rule.message).into_iter().chain(file)))
}

fn own_words(text: &Option<String>) -> Option<Message> {
    text.as_deref().map(|text| Message::quoting(&prose(text)))
}

fn codes(items: &[String]) -> Message {
    Message::list(items.iter().map(|item| code(item)))
}

mod m {
    crate::messages! {
        introduction() {
            en: "## Rules enforced by monban\n\nA hook checks every tool call against these rules. When it stops one, take the safe way that it offers, or ask the user. Do not look for another tool or spelling.\n",
            ja: "## monban が強制するルール\n\nすべてのツール呼び出しは、フックによって次のルールと照合されます。呼び出しが止められたら、示された安全な方法に切り替えるか、ユーザーに確認してください。別のツールや書き方で回避してはいけません。\n",
        }
        bullet(rule) { en: "- {rule}", ja: "- {rule}" }
        never(deed) { en: "Do not {deed}.", ja: "{deed}ことは禁止です。" }
        ask_first(deed) { en: "Ask before you {deed}.", ja: "{deed}前に、ユーザーに確認してください。" }
        take_care(deed) { en: "Take care when you {deed}.", ja: "{deed}ときは注意してください。" }
        push_to(branches) { en: "push to {branches}, or force-push", ja: "{branches} へプッシュしたり、強制プッシュしたりする" }
        force_push() { en: "force-push", ja: "強制プッシュする" }
        push_why() {
            en: "Shared history changes through review: push a branch of your own.",
            ja: "共有の履歴はレビューを通して変更します。作業ブランチをプッシュしてください。",
        }
        lease_passes() { en: "`--force-with-lease` is fine there.", ja: "作業ブランチへの `--force-with-lease` は使えます。" }
        overwrite() { en: "replace an existing file with `mv` or `cp`", ja: "既存のファイルを `mv` や `cp` で上書きする" }
        overwrite_why() { en: "Its content would be lost: copy it first.", ja: "元の内容が失われるため、先にコピーを取ってください。" }
        in_place() { en: "edit with `sed -i` or its kin", ja: "`sed -i` などでファイルを直接書き換える" }
        in_place_why() {
            en: "A wrong pattern cannot be undone: use the edit tool, or `-i.bak`.",
            ja: "パターンを誤ると元に戻せないため、編集ツールか `-i.bak` を使ってください。",
        }
        secret_paths(files) { en: "read or copy secret files ({files})", ja: "機密ファイル（{files}）を読み取ったりコピーしたりする" }
        usual_secrets() { en: "`.env`, private keys, credentials", ja: "`.env`、秘密鍵、認証情報" }
        secret_paths_why() { en: "What you read leaves this machine.", ja: "読み取った内容はこのマシンの外へ送られます。" }
        secret_content() { en: "write a token or a key into a file or a commit", ja: "トークンや鍵をファイルやコミットに書き込む" }
        secret_content_why() {
            en: "History keeps it for ever: read it from the environment.",
            ja: "履歴に残り続けるため、環境変数から読み込んでください。",
        }
        data_loss() { en: "discard uncommitted or untracked work", ja: "未コミットの変更や未追跡のファイルを破棄する" }
        data_loss_why() { en: "It may be the only copy: commit or stash it first.", ja: "ほかに控えがない場合があるため、先にコミットか stash をしてください。" }
        system() { en: "delete the home folder or system folders", ja: "ホームフォルダーやシステムのフォルダーを削除する" }
        production(names) {
            en: "deploy to production or connect to its databases ({names})",
            ja: "本番環境（{names}）へデプロイしたり、そのデータベースに接続したりする",
        }
        production_why() { en: "Real users depend on it.", ja: "実際の利用者に影響します。" }
        infrastructure() {
            en: "drop a database, or destroy cloud resources or volumes",
            ja: "データベース、クラウドのリソース、ボリュームを削除する",
        }
        tamper() { en: "change `.monban.toml` or the hook settings", ja: "`.monban.toml` やフックの設定を変更する" }
        tamper_why() { en: "These rules are the user's to change.", ja: "ルールを変更するのはユーザーです。" }
        claims() { en: "write a file that another agent has just written", ja: "ほかのエージェントが書いたばかりのファイルに書き込む" }
        write_outside(paths) { en: "write outside {paths}", ja: "{paths} 以外に書き込む" }
        write_anything() { en: "write any file", ja: "ファイルに書き込む" }
        write_to(paths) { en: "change {paths}", ja: "{paths} を変更する" }
        run(commands) { en: "run {commands}", ja: "{commands} を実行する" }
        either(one, other) { en: "{one} or {other}", ja: "{one}ときや {other}" }
        create_branch() { en: "create a branch", ja: "ブランチを作成する" }
        branch_names(names) { en: "Name a new branch like {names}.", ja: "新しいブランチの名前は {names} の形式にしてください。" }
        when(deed, advice) { en: "When you {deed}: {advice}", ja: "{deed}とき: {advice}" }
        follow(file) { en: "Follow {file}.", ja: "{file} に従ってください。" }
        before_commit(check) {
            en: "{check} must pass before a commit. Edit and commit in separate calls.",
            ja: "コミットの前に {check} が成功する必要があります。編集とコミットは別々の呼び出しで行ってください。",
        }
        before_push(check) { en: "{check} must pass before a push.", ja: "プッシュの前に {check} が成功する必要があります。" }
        checklist(files) {
            en: "Before you finish, do and tick every `- [ ]` item in {files}.",
            ja: "作業を終える前に、{files} の `- [ ]` の項目をすべて完了し、チェックを付けてください。",
        }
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
description: GitHub、GitLab、またはローカルのみのリポジトリで、イシューからブランチ作成、コミット、プルリクエスト（マージリクエスト）、レビューまでを進める手順。作業の開始、コミット、プッシュ、プルリクエストの作成やレビューのときに使う。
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
- ローカルのみ: プッシュはしません。ブランチ名とコミットの概要をユーザーに伝えます。

## 5. レビュー

イシューと照らし合わせ、正しいか、テストされているか、無関係な変更や機密情報が含まれていないかを確認します。指摘には新しいコミットで対応します。マージはユーザーに任せます。

- GitHub: `gh pr diff NUMBER`、`gh pr checks NUMBER`、`gh pr review NUMBER --comment --body BODY`
- GitLab: `glab mr diff NUMBER`、`glab ci status`、`glab mr note NUMBER --message BODY`
- ローカルのみ: `git diff BASE...HEAD`"#,
        }
    }
}
