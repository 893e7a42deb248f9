//! Texts that several subcommands share.

catalogue! {
    no_working_folder() { en: "the current folder cannot be found", ja: "現在のフォルダーが見つかりません" }
    only_for_people(subcommand, marker) {
        en: "`monban {subcommand}` is the user's decision, and this is an agent's shell ({marker} is set). Run it in your own terminal.",
        ja: "`monban {subcommand}` はユーザーが判断して実行するコマンドですが、ここはエージェントのシェルです（{marker} が設定されています）。ご自身の端末で実行してください。",
    }
    needs_terminal() {
        en: "there is no terminal to ask at; pass --yes to confirm from a script",
        ja: "確認するための端末がありません。スクリプトから実行する場合は --yes を付けてください",
    }
}
