//! What a policy's own rules say when they fire.

catalogue! {
    repository_says(text) { en: "The repository's policy says: {text}", ja: "リポジトリのポリシーより: {text}" }

    writes_protected(files) { en: "This would change {files}, which the policy protects.", ja: "ポリシーで保護されている {files} を変更しようとしています。" }
    out_of_scope(files) {
        en: "This would write {files}, outside the paths that agents may write.",
        ja: "エージェントが書き込める範囲の外にある {files} に書き込もうとしています。",
    }
    scope_is(paths) { en: "Those are: {paths}.", ja: "書き込めるのは {paths} です。" }
    runs_listed(pattern) { en: "This would run `{pattern}`, which the policy lists.", ja: "ポリシーで制限されている `{pattern}` を実行しようとしています。" }
    misnamed_branch(name) { en: "The new branch {name} is not named as the policy asks.", ja: "新しいブランチの名前 {name} がポリシーに合っていません。" }
    branch_names_are(names) { en: "Use a name like {names}.", ja: "{names} の形式の名前にしてください。" }
    reminder_file_unusable(file) {
        en: "A reminder names {file}, which is missing, secret, outside the project, or not UTF-8 text.",
        ja: "リマインダーに指定された {file} は、存在しないか、秘密ファイルか、プロジェクトの外にあるか、UTF-8 のテキストではありません。",
    }

    gate_untrusted(run) {
        en: "The policy asks for `{run}` to pass first, but this repository is not trusted to run it.",
        ja: "ポリシーでは先に `{run}` が成功する必要がありますが、このリポジトリは信頼されていないため実行できません。",
    }
    trust_it() { en: "The user can allow that with `monban trust`.", ja: "ユーザーが `monban trust` を実行すると許可できます。" }
    gate_comes_too_early(what, run) {
        en: "This call {what} before it commits or pushes, so `{run}` would check the wrong files.",
        ja: "この呼び出しはコミットや push の前に{what}ため、`{run}` で正しい内容を検査できません。",
    }
    edits_first(file) { en: "changes {file}", ja: " {file} を変更する" }
    switches_first(branch) { en: "switches to {branch}", ja: "ブランチ {branch} に切り替える" }
    commit_separately() {
        en: "Do that first, and commit or push in a separate call.",
        ja: "先にその操作だけを行い、コミットや push は別の呼び出しで行ってください。",
    }
    gate_not_run(run) {
        en: "`{run}` has not been run, because this call is in question.",
        ja: "この呼び出しは確認待ちのため、`{run}` はまだ実行していません。",
    }
    gate_failed(run, code) { en: "`{run}` failed with exit code {code}.", ja: "`{run}` が終了コード {code} で失敗しました。" }
    gate_killed(run) { en: "`{run}` was killed by a signal.", ja: "`{run}` がシグナルで強制終了されました。" }
    gate_timed_out(run, seconds) { en: "`{run}` timed out after {seconds} s.", ja: "`{run}` は {seconds} 秒以内に終わりませんでした。" }
    gate_not_started(run, cause) { en: "`{run}` could not be started ({cause}).", ja: "`{run}` を起動できませんでした（{cause}）。" }
    mend_and_retry() { en: "Fix the cause and try again.", ja: "原因を直してから、もう一度実行してください。" }
    gate_output(output) { en: "Its output ended:\n{output}", ja: "出力の末尾:\n{output}" }

    policy_not_in_force() { en: "None of this file's rules is in force.", ja: "このファイルのルールは一切適用されていません。" }
    user_mends_policy() { en: "Ask the user to fix it.", ja: "ユーザーに修正を依頼してください。" }

    item(file, line, text) { en: "- {file}:{line}: {text}", ja: "- {file}:{line}: {text}" }
    more_items(count) { en: "- and {count} more", ja: "- ほか {count} 件" }
    unchecked(count, items) {
        en: "Unchecked items remain ({count}):\n{items}\nFinish each and tick it, or say why it cannot be done.",
        ja: "未完了の項目が {count} 件あります。\n{items}\n終わらせてチェックを付けるか、できない理由を説明してください。",
    }
    left_unchecked(count, items) {
        en: "The agent stopped with unchecked items ({count}):\n{items}",
        ja: "エージェントは未完了の項目を {count} 件残して終了しました。\n{items}",
    }
    let_go(blocks, count, items) {
        en: "The agent was held back {blocks} times and ticked nothing, so it may stop. Unchecked items remain ({count}):\n{items}",
        ja: "エージェントを {blocks} 回引き止めましたが進展がないため、終了を許可しました。未完了の項目が {count} 件あります。\n{items}",
    }
    checklist_unreadable(file, cause) { en: "The checklist {file} cannot be read ({cause}).", ja: "チェックリスト {file} を読み取れません（{cause}）。" }
    checklist_not_utf8(file) {
        en: "The checklist {file} is not UTF-8 text, so items may be missed. Save it as UTF-8.",
        ja: "チェックリスト {file} の文字コードが UTF-8 ではないため、項目を見落とすおそれがあります。UTF-8 で保存し直してください。",
    }
}
