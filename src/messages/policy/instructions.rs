//! The Markdown that `monban instructions` prints.

catalogue! {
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
