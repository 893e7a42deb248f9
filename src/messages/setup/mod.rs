//! Texts about installing, diagnosing and replaying.

pub mod backstop;
pub mod doctor;

catalogue! {
    because(what, cause) { en: "{what}: {cause}", ja: "{what}: {cause}" }
    no_home() {
        en: "there is no home folder to keep settings in; set HOME",
        ja: "設定を置くホームフォルダーがありません。HOME を設定してください",
    }
    no_own_path() { en: "cannot tell where this program is", ja: "このプログラムの場所を取得できません" }
    path_not_utf8(path) {
        en: "{path} is not UTF-8, so no settings file can name it; move monban elsewhere",
        ja: "{path} は UTF-8 ではないため設定ファイルに書けません。monban を別の場所に移してください",
    }
    cannot_write(path) { en: "cannot write {path}", ja: "{path} に書き込めません" }
    unreadable(path, cause) { en: "{path} cannot be read: {cause}.", ja: "{path} を読み取れません: {cause}。" }
    unparsable(path, cause) { en: "{path} does not parse: {cause}.", ja: "{path} を解析できません: {cause}。" }
    left_untouched(cause) { en: "{cause} It was left untouched.", ja: "{cause}ファイルは変更していません。" }
    cannot_edit(path) {
        en: "{path} cannot be edited safely (is a key given twice?). It was left untouched.",
        ja: "{path} を安全に編集できません（同じキーが 2 回書かれていませんか）。ファイルは変更していません。",
    }
    not_utf8() { en: "it is not UTF-8 text", ja: "UTF-8 のテキストではありません" }
    the_top_level() { en: "the top level", ja: "最上位の値" }
    not_an_object(what) { en: "{what} is not an object", ja: "{what} がオブジェクトではありません" }
    not_a_list(what) { en: "{what} is not a list", ja: "{what} が配列ではありません" }
    has_byte_order_mark() { en: "it starts with a byte-order mark", ja: "先頭に BOM があります" }
    unknown_top_level_key(key) {
        en: "`{key}` is at the top level, where only `hooks` and `description` may be",
        ja: "最上位に `{key}` があります（使えるのは `hooks` と `description` だけです）",
    }
    wrong_type(key, event) {
        en: "`{key}` of a {event} hook has the wrong type",
        ja: "{event} フックの `{key}` の型が正しくありません",
    }
    not_a_project(path) {
        en: "{path} holds your own settings. Use --project inside a project.",
        ja: "{path} はユーザー自身の設定フォルダーです。--project はプロジェクトの中で使ってください。",
    }
    monban_is_absent() {
        en: "This project is guarded by monban, which is not installed here. Install monban and put it on PATH.",
        ja: "このプロジェクトは monban で保護されていますが、この環境にはありません。monban をインストールして PATH に加えてください。",
    }

    no_client_found() {
        en: "Neither Claude Code nor Codex was found, so monban prepares for both.",
        ja: "Claude Code も Codex も見つからなかったため、両方の設定を用意します。",
    }
    client_not_found(client, command) {
        en: "{client}: not found. To register there all the same, run `{command}`.",
        ja: "{client}: 見つかりません。それでも登録するには `{command}` を実行してください。",
    }
    registered(client, path) { en: "{client}: registered in {path}", ja: "{client}: {path} に登録しました" }
    updated(client, path) { en: "{client}: updated in {path}", ja: "{client}: {path} の登録を更新しました" }
    already_registered(client, path) { en: "{client}: already registered in {path}", ja: "{client}: {path} に登録済みです" }
    unregistered(client, path) { en: "{client}: removed from {path}", ja: "{client}: {path} から取り除きました" }
    nothing_to_unregister(client) { en: "{client}: nothing of monban's to remove", ja: "{client}: 取り除くものはありません" }
    would_change(path) { en: "Would change {path}:", ja: "{path} を次のように変更します（未実行）:" }
    backs_up(guards, path) {
        en: "Policy: {guards} back files up instead of asking, as set in {path}",
        ja: "ポリシー: {guards} は確認の代わりにバックアップを取ります（{path}）",
    }

    now_guarded() { en: "Guarded (`monban rules` has it all)", ja: "保護の内容（詳細は `monban rules`）" }
    guards_git_push(branches) { en: "pushes to {branches}, and force-pushes", ja: "{branches} への push と、強制 push" }
    guards_secret_paths() {
        en: "reading or copying .env, private keys and other secret files",
        ja: ".env や秘密鍵など、機密ファイルの読み取りとコピー",
    }
    guards_secret_content() { en: "writing a credential into a file or a commit", ja: "ファイルやコミットへの認証情報の書き込み" }
    guards_system() { en: "deleting the home folder or a system folder", ja: "ホームフォルダーやシステムフォルダーの削除" }
    guards_production() { en: "deploying to production, or reaching its database", ja: "本番環境へのデプロイと本番データベースへの接続" }
    guards_overwrite() { en: "mv or cp onto an existing file", ja: "mv や cp による既存ファイルの上書き" }
    guards_in_place() { en: "sed -i and its kin, with no backup", ja: "sed -i などによる、バックアップなしの直接編集" }
    guards_data_loss() { en: "destroying uncommitted or unpushed work", ja: "未コミット・未 push の作業の破棄" }
    guards_infrastructure() { en: "dropping a database, or destroying cloud resources", ja: "データベースやクラウドリソースの削除" }
    guards_tamper() { en: "changing monban's own policy or hooks", ja: "monban 自身のポリシーやフックの変更" }

    still_to_do() { en: "Still to do", ja: "残りの作業" }
    run_doctor() {
        en: "Run `monban doctor` where you start the agent, to see that the hook really denies.",
        ja: "エージェントを起動するフォルダーで `monban doctor` を実行し、フックが実際に拒否することを確かめてください。",
    }
    commit_the_settings() {
        en: "Commit the settings, so that they hold for the whole team.",
        ja: "設定ファイルをコミットすると、チーム全員に適用されます。",
    }
    other_hooks_moved(path) {
        en: "Other hooks in {path} have moved up, and Codex trusts a hook by its position. Start `codex` and trust them again.",
        ja: "{path} のほかのフックの位置が変わりました。Codex はフックを位置で識別するため、`codex` を起動して信頼し直してください。",
    }
    own_command_remains(path) {
        en: "{path} calls monban in a way that monban did not write. Take that out by hand.",
        ja: "{path} には、monban が書いたものではない monban の呼び出しがあります。手作業で取り除いてください。",
    }

    not_a_repository() {
        en: "There is no git repository here (or no git 2.31 or later to find it).",
        ja: "ここは git リポジトリではありません（または git 2.31 以降がありません）。",
    }
    git_config_failed(key) { en: "git could not set {key}", ja: "git で {key} を設定できませんでした" }
    hook_needs_its_name(path) {
        en: "{path} seems to depend on its own file name, so it was left untouched. Have it run `monban pre-push` with git's input.",
        ja: "{path} は自身のファイル名に依存しているようなので、変更していません。このフックから、git の入力を渡して `monban pre-push` を実行してください。",
    }
    hook_calls_monban(path) { en: "git: {path} runs `monban pre-push` already", ja: "git: {path} はすでに `monban pre-push` を実行しています" }
    backstop_installed(path) {
        en: "git: {path} now applies git_push to every push by an agent. People's pushes pass.",
        ja: "git: {path} が、エージェントのすべての push に git_push を適用します。人による push はそのまま通ります。",
    }
    kept_hook(path) { en: "The hook that was there still runs, from {path}.", ja: "元からあったフックは {path} に移し、引き続き実行されます。" }
    would_keep_hook(path) {
        en: "Would move the hook that is there to {path}, and run it from there.",
        ja: "既存のフックを {path} に移し、そこから実行するようにします（未実行）。",
    }
    would_remove_hook(path) {
        en: "Would remove {path}, and put back any hook that was there before.",
        ja: "{path} を削除し、元のフックがあれば戻します（未実行）。",
    }
    restored_hook(path) { en: "git: {path} is the earlier hook again", ja: "git: {path} を元のフックに戻しました" }
    hooks_folder_is_tracked() {
        en: "The hooks folder is in your working tree. Commit the change: it holds no personal path, and works without monban.",
        ja: "フックのフォルダーは作業ツリーの中にあります。この変更をコミットしてください。個人のパスは含まれず、monban がない環境でも動きます。",
    }
    hooks_folder_is_generated() {
        en: "A hook manager seems to write this folder. Whenever it has, run `monban install git` again; `monban doctor` tells.",
        ja: "このフォルダーはフック管理ツールが生成しているようです。再生成されたら `monban install git` をやり直してください（`monban doctor` で分かります）。",
    }
    hooks_folder_is_shared() {
        en: "That is core.hooksPath, so it holds for every repository that uses this folder.",
        ja: "core.hooksPath のフォルダーなので、これを使うすべてのリポジトリに適用されます。",
    }
    git_hook_remains() {
        en: "git: the pre-push hook stays until you run `monban uninstall git`",
        ja: "git: pre-push フックは `monban uninstall git` を実行するまで残ります",
    }
}
