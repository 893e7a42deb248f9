//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    activate_manager(command, manager) {
        en: "Run `{command}`, so that git runs the hooks of {manager}.",
        ja: "`{command}` を実行して、git が {manager} のフックを呼び出すようにしてください。",
    }
    cannot_write(path) { en: "cannot write {path}", ja: "{path} に書き込めません" }
    not_a_repository() {
        en: "There is no git repository here (or no git 2.31 or later to find it).",
        ja: "ここは git リポジトリではありません（または git 2.31 以降がありません）。",
    }
}
