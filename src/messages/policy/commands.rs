//! Texts of `init`, `rules`, `trust` and `test`.

catalogue! {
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

[git_push]
protected = ["main", "master"]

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

language = "ja"

[git_push]
protected = ["main", "master"]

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

    built_in() { en: "built-in", ja: "組み込み" }
    exception_in(file) { en: "exception in {file}", ja: "{file} の例外" }
    no_policy_files() {
        en: "No policy file applies here, so these are the defaults. `monban init` starts one.",
        ja: "ここに適用されるポリシーファイルはなく、すべて既定の設定です。`monban init` で作成できます。",
    }
    ignored_heading() {
        en: "Ignored, because they are not trusted. `monban trust` puts them in force.",
        ja: "次の設定は信頼されていないため無視されています。`monban trust` で有効にできます。",
    }
    problems_heading() { en: "Problems", ja: "問題" }
    file_unusable() { en: "Nothing in this file is in force.", ja: "このファイルの設定は一切適用されていません。" }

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

    no_policy_to_test() {
        en: "no policy file applies here; `monban init` starts one",
        ja: "ここに適用されるポリシーファイルがありません。`monban init` で作成できます",
    }
    expected_got(expected, got) { en: "expected {expected}, got {got}", ja: "期待は {expected}、結果は {got}" }
    tested_as_trusted() {
        en: "The examples were judged as the file is written. Here some of its settings still wait for `monban trust`.",
        ja: "例はファイルに書かれたとおりの設定で判定しました。この環境では、一部の設定がまだ `monban trust` で信頼されていません。",
    }
    test_summary(passed, failed, problems) {
        en: "Examples: {passed} passed, {failed} failed. Problems: {problems}.",
        ja: "例: 成功 {passed} 件、失敗 {failed} 件。問題: {problems} 件。",
    }
}
