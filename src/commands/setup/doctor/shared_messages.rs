//! The messages that several files of this folder use. Any other stands in the file that uses it.

crate::messages! {
    run_install(arguments) { en: "Run `monban install {arguments}`.", ja: "`monban install {arguments}` を実行してください。" }
    not_on_path(path) {
        en: "The hook in {path} looks for monban on PATH, where it is not found.",
        ja: "{path} のフックは PATH から monban を探しますが、見つかりません。",
    }
}
