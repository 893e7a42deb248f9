//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    missing_field(key) { en: "it has no text in `{key}`", ja: "`{key}` に文字列がありません" }
}
