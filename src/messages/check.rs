//! What `monban check` and `replay` print.

catalogue! {
    effects() { en: "Effects", ja: "影響" }
    no_effects() { en: "none that monban can see", ja: "monban から見える影響はありません" }
    verdict() { en: "Verdict", ja: "判定" }
    saved_first(files) { en: "Saved first, for `monban undo`: {files}", ja: "実行前に保存されるファイル（`monban undo` で復元できます）: {files}" }
    if_value(value) { en: "depending on {value}", ja: "{value} の値による" }

    no_transcripts() {
        en: "no transcripts were found; name a file or a folder",
        ja: "トランスクリプトが見つかりません。ファイルかフォルダーを指定してください",
    }
    cannot_read(path) { en: "cannot read {path}", ja: "{path} を読み取れません" }
    replayed(calls, files) { en: "Tool calls: {calls}. Transcripts: {files}.", ja: "トランスクリプト {files} 件から、ツール呼び出し {calls} 件を判定しました。" }
    would_stop(stopped, rate, denied, asked) {
        en: "The policy would have stopped {stopped}, or {rate} per 1,000 (deny {denied}, ask {asked}).",
        ja: "ポリシーが止めていたはずの呼び出しは {stopped} 件、1,000 件あたり {rate} 件です（deny {denied} 件、ask {asked} 件）。",
    }
    skipped_lines(count) { en: "Lines skipped as unreadable: {count}.", ja: "読み取れずに飛ばした行は {count} 行です。" }
    todays_disk() {
        en: "Each call was judged against today's disk, branches and policy, not those of its day. No gate ran, and nothing was changed.",
        ja: "各呼び出しは、当時ではなく現在のディスク、ブランチ、ポリシーに対して判定しています。ゲートは実行せず、何も変更していません。",
    }
}
