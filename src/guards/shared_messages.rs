//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    spell_out_path() {
        en: "Spell out the path, or set the variable in the same call.",
        ja: "パスを直接書くか、同じ呼び出しの中で変数に値を設定してください。",
    }
}
