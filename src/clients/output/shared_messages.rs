//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    user_must_decide() {
        en: "Nothing in this call ran. The user must decide: take the safe way, or ask them.",
        ja: "この呼び出しは一切実行されていません。ユーザーの判断が必要です。安全な方法に切り替えるか、ユーザーに確認してください。",
    }
}
