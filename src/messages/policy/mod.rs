//! Texts about faults in policy files. The submodules hold those of rules and of subcommands.

pub mod commands;
pub mod instructions;
pub mod rules;

catalogue! {
    problem_at(file, line, cause) { en: "{file}:{line}: {cause}", ja: "{file}:{line}: {cause}" }
    problem_in(file, cause) { en: "{file}: {cause}", ja: "{file}: {cause}" }
    did_you_mean(word) { en: "Did you mean `{word}`?", ja: "`{word}` の誤りではありませんか？" }

    unreadable(cause) { en: "The file cannot be read ({cause}).", ja: "ファイルを読み取れません（{cause}）。" }
    not_utf8() {
        en: "The file is not UTF-8 text. Save it as UTF-8.",
        ja: "ファイルの文字コードが UTF-8 ではありません。UTF-8 で保存し直してください。",
    }
    not_toml(cause) { en: "{cause}.", ja: "書き方に誤りがあります（{cause}）。" }
    needs_list() {
        en: "This must be a list, as in [\"a\", \"b\"].",
        ja: "ここには [\"a\", \"b\"] のようなリストを書いてください。",
    }
    needs_header(key, header) {
        en: "Write `{key}` as the header {header}, with its keys below.",
        ja: "`{key}` は見出し {header} として書き、その下にキーを並べてください。",
    }
    unknown_value(value, allowed) {
        en: "`{value}` is not one of {allowed}.",
        ja: "`{value}` は使えません。指定できるのは {allowed} です。",
    }
    unknown_key(key) { en: "Unknown key `{key}` is ignored.", ja: "不明なキー `{key}` は無視されます。" }
    belongs_at_top(key) {
        en: "`{key}` is ignored here. Move it above the first [table].",
        ja: "この位置の `{key}` は無視されます。最初の [テーブル] より上に移してください。",
    }
    entry_needs(table, key) {
        en: "This [[{table}]] is ignored, because it has no `{key}`.",
        ja: "この [[{table}]] には `{key}` がないため、無視されます。",
    }
    entry_needs_either(table, one, other) {
        en: "This [[{table}]] is ignored, because it has neither `{one}` nor `{other}`.",
        ja: "この [[{table}]] には `{one}` も `{other}` もないため、無視されます。",
    }
    example_needs_one_call() {
        en: "This [[example]] is ignored. It needs exactly one of `command`, `write` and `read`.",
        ja: "この [[example]] は無視されます。`command`、`write`、`read` のうち 1 つだけを指定してください。",
    }
    bad_command_pattern(pattern) {
        en: "This entry is ignored, because `{pattern}` in `match` is empty or has an open quote.",
        ja: "`match` の `{pattern}` が空であるか、引用符が閉じていないため、この項目は無視されます。",
    }
    file_outside_project(file) {
        en: "This [[remind]] is ignored, because `{file}` is not a path inside the project.",
        ja: "`{file}` はプロジェクト内のパスではないため、この [[remind]] は無視されます。",
    }
    out_of_range(value, least, most, used) {
        en: "{value} is not between {least} and {most}, so {used} is used.",
        ja: "{value} は {least}〜{most} の範囲外のため、{used} として扱います。",
    }
    exceptions_are_private() {
        en: "[project.\"…\"] is ignored here. It belongs in the user's own file.",
        ja: "[project.\"…\"] はユーザー自身の設定ファイルにだけ書けます。ここでは無視されます。",
    }
    exception_needs_folder(folder) {
        en: "[project.\"{folder}\"] is ignored. The folder must start with `/` or `~/`.",
        ja: "[project.\"{folder}\"] は無視されます。フォルダーは `/` または `~/` から書いてください。",
    }
}
