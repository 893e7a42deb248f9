//! The frame around a verdict, and what monban says about its own limits and failures.

catalogue! {
    finding(guard, reason) { en: "monban [{guard}]: {reason}", ja: "monban [{guard}]: {reason}" }
    nothing_ran() { en: "Nothing in this call ran.", ja: "この呼び出しは一切実行されていません。" }
    nothing_ran_yet() {
        en: "Nothing in this call ran; it needs the user's approval.",
        ja: "この呼び出しはまだ一切実行されていません。実行にはユーザーの承認が必要です。",
    }
    user_must_decide() {
        en: "Nothing in this call ran. The user must decide: take the safe way, or ask them.",
        ja: "この呼び出しは一切実行されていません。ユーザーの判断が必要です。安全な方法に切り替えるか、ユーザーに確認してください。",
    }
    approve_with(code) {
        en: "To allow this exact call once, the user runs `monban approve {code}` in their own terminal; then repeat it unchanged.",
        ja: "この呼び出しを一度だけ許可するには、ユーザーが自分の端末で `monban approve {code}` を実行します。その後、同じ内容でもう一度呼び出してください。",
    }
    more_findings(count) { en: "monban: and {count} more like these.", ja: "monban: ほかに同様の指摘が {count} 件あります。" }
    and_more(list, count) { en: "{list} and {count} more", ja: "{list} ほか {count} 件" }

    unreadable_event(cause) { en: "cannot read the event: {cause}", ja: "イベントを読み取れません: {cause}" }
    missing_field(key) { en: "it has no text in `{key}`", ja: "`{key}` に文字列がありません" }
    failed(cause) {
        en: "monban failed while judging this call ({cause}), so it cannot vouch for it.",
        ja: "この呼び出しの判定中に monban 内部でエラーが起きたため（{cause}）、安全かどうか判断できません。",
    }
    by_a_secret() {
        en: "This guard fires on a value from a secret file, which is not shown.",
        ja: "秘密ファイルから読み込まれる値によって、このガードが作動しました。値は表示しません。",
    }
    past_limit(limit) {
        en: "This call passes monban's limit of {limit}, so part of it was not judged.",
        ja: "この呼び出しは monban の上限（{limit}）を超えたため、一部を判定できませんでした。",
    }
    split_the_call() { en: "Split it into smaller calls.", ja: "いくつかの小さな呼び出しに分けてください。" }
    limit_event(n) { en: "{n} MB in one event", ja: "イベント 1 件あたり {n} MB" }
    limit_command(n) { en: "{n} MB of shell text", ja: "シェルのテキスト {n} MB" }
    limit_file(n) { en: "{n} MB in one script", ja: "スクリプト 1 本あたり {n} MB" }
    limit_nesting(n) { en: "{n} levels of nesting", ja: "入れ子 {n} 段" }
    limit_syntax(n) { en: "{n} commands and words", ja: "コマンドと単語 {n} 個" }
    limit_tokens(n) { en: "{n} tokens of inline code", ja: "インラインコードの字句 {n} 個" }
    limit_steps(n) { en: "{n} steps", ja: "{n} ステップ" }
    limit_effects(n) { en: "{n} operations on files", ja: "ファイル操作 {n} 件" }
    limit_words(n) { en: "{n} expanded words", ja: "展開後の単語 {n} 個" }
    limit_expansion(n) { en: "{n} MB of expanded text", ja: "展開後のテキスト {n} MB" }
    limit_entries(n) { en: "{n} folder entries", ja: "フォルダー内の項目 {n} 件" }
}
