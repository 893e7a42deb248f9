//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    because(what, cause) { en: "{what}: {cause}", ja: "{what}: {cause}" }
    no_home() {
        en: "there is no home folder to keep settings in; set HOME",
        ja: "設定を置くホームフォルダーがありません。HOME を設定してください",
    }
    left_untouched(cause) { en: "{cause} It was left untouched.", ja: "{cause}ファイルは変更していません。" }
    already_registered(client, path) { en: "{client}: already registered in {path}", ja: "{client}: {path} に登録済みです" }
    unregistered(client, path) { en: "{client}: removed from {path}", ja: "{client}: {path} から取り除きました" }
    nothing_to_unregister(client) { en: "{client}: nothing of monban's to remove", ja: "{client}: 取り除くものはありません" }
    own_command_remains(path) {
        en: "{path} calls monban in a way that monban did not write. Take that out by hand.",
        ja: "{path} には、monban が書いたものではない monban の呼び出しがあります。手作業で取り除いてください。",
    }
}
