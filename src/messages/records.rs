//! Texts about the log, backups, approvals and claims.

use jiff::SignedDuration;

use super::Message;

/// How long ago something was, in its largest unit.
pub fn age(age: SignedDuration) -> Message {
    match age.as_secs().max(0) {
        seconds @ ..60 => seconds_ago(seconds),
        60..3600 => minutes_ago(age.as_mins()),
        3600..172_800 => hours_ago(age.as_hours()),
        _ => days_ago(age.as_hours() / 24),
    }
}

catalogue! {
    seconds_ago(count) { en: "{count} s ago", ja: "{count} 秒前" }
    minutes_ago(count) { en: "{count} min ago", ja: "{count} 分前" }
    hours_ago(count) { en: "{count} h ago", ja: "{count} 時間前" }
    days_ago(count) { en: "{count} days ago", ja: "{count} 日前" }
    session(client, session) { en: "{client} session {session}", ja: "{client} のセッション {session}" }
    subagent(client, session, subagent) {
        en: "subagent {subagent} of {client} session {session}",
        ja: "{client} のセッション {session} のサブエージェント {subagent}",
    }

    empty_log() { en: "Nothing is logged that matches.", ja: "該当する記録はありません。" }
    approved() { en: "approved", ja: "承認済み" }
    no_claims() { en: "No running agent has written a file in the last ten minutes.", ja: "この 10 分間にファイルを書き込んだ実行中のエージェントはいません。" }

    nothing_waits() { en: "No call is waiting for approval.", ja: "承認を待っている呼び出しはありません。" }
    no_such_code(code) {
        en: "no call is waiting under the code {code}; `monban approve` lists those that are",
        ja: "コード {code} で承認を待っている呼び出しはありません。`monban approve` で一覧を確認できます",
    }
    asked_by(agent, folder, age) { en: "{agent}, in {folder}, {age}", ja: "{agent}、{folder}、{age}" }
    let_it_run() { en: "Let this call run once?", ja: "この呼び出しを一度だけ許可しますか？" }
    not_approved() { en: "Nothing was approved.", ja: "承認しませんでした。" }
    granted(minutes) {
        en: "Approved. The same call in the same folder passes once within {minutes} minutes; tell the agent to repeat it.",
        ja: "承認しました。{minutes} 分以内に同じフォルダーで同じ呼び出しを行うと、一度だけ実行されます。エージェントに再実行を指示してください。",
    }

    nothing_to_undo(project) {
        en: "no saved call in {project} has left a file changed; `monban undo --list --all` shows every backup",
        ja: "{project} には、ファイルを変更した保存済みの呼び出しがありません。`monban undo --list --all` ですべてのバックアップを確認できます",
    }
    no_backups() { en: "There are no backups here.", ja: "ここにはバックアップがありません。" }
    no_such_backup(id) {
        en: "not exactly one backup has an id that starts with {id}; `monban undo --list` shows them",
        ja: "ID が {id} で始まるバックアップを 1 つに特定できません。`monban undo --list` で一覧を確認できます",
    }
    as_they_were() { en: "Every file is still as it was saved.", ja: "どのファイルも保存したときのままです。" }
    saved_and_changed(saved, changed) { en: "saved: {saved}, changed since: {changed}", ja: "保存 {saved} 件、その後の変更 {changed} 件" }
    restored(file) { en: "restored {file}", ja: "{file} を復元しました" }
    not_restored(file, cause) { en: "could not restore {file}: {cause}", ja: "{file} を復元できませんでした: {cause}" }
    undo_the_undo(id) { en: "`monban undo {id}` takes this back.", ja: "この操作は `monban undo {id}` で取り消せます。" }
    would_restore(file) { en: "would restore {file}", ja: "{file} を復元します（未実行）" }
    not_text() { en: "(not shown: a link, a binary file or a very large one)", ja: "（リンク、バイナリ、または非常に大きなファイルのため、差分は表示しません）" }
    purged(count) { en: "Backups deleted: {count}.", ja: "バックアップを {count} 件削除しました。" }
    link_in_the_way(link) { en: "{link} is now a symbolic link", ja: "{link} がシンボリックリンクに変わっています" }
    copy_is_damaged() { en: "the saved copy is missing or damaged", ja: "保存したコピーが見つからないか、壊れています" }

    no_state_folder() {
        en: "there is no state folder, because neither XDG_STATE_HOME nor HOME is set",
        ja: "XDG_STATE_HOME も HOME も設定されていないため、状態フォルダーがありません",
    }
    newer_format(path) {
        en: "{path} was written by a newer monban",
        ja: "{path} は新しいバージョンの monban が書いたファイルです",
    }

    token_of(provider) { en: "{provider} token", ja: "{provider} のトークン" }
    private_key() { en: "private key", ja: "秘密鍵" }
}
