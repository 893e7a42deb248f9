//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    approved() { en: "approved", ja: "承認済み" }
}
