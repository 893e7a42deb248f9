//! The messages that several folders use. Any other stands in the file that uses it.

crate::messages! {
    finding(guard, reason) { en: "monban [{guard}]: {reason}", ja: "monban [{guard}]: {reason}" }
    and_more(list, count) { en: "{list} and {count} more", ja: "{list} ほか {count} 件" }
    unparsable(path, cause) { en: "{path} does not parse: {cause}.", ja: "{path} を解析できません: {cause}。" }
    cannot_edit(path) {
        en: "{path} cannot be edited safely (is a key given twice?). It was left untouched.",
        ja: "{path} を安全に編集できません（同じキーが 2 回書かれていませんか）。ファイルは変更していません。",
    }
    not_an_object(what) { en: "{what} is not an object", ja: "{what} がオブジェクトではありません" }
}
