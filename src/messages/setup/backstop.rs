//! What the pre-push hook tells an agent.

catalogue! {
    unreadable_line(line) { en: "cannot read this line from git: {line}", ja: "git から渡された行を読み取れません: {line}" }
    updates_protected(branch) {
        en: "This push would update the protected branch {branch}.",
        ja: "この push は保護されたブランチ {branch} を更新します。",
    }
    deletes_protected(branch) {
        en: "This push would delete the protected branch {branch}.",
        ja: "この push は保護されたブランチ {branch} を削除します。",
    }
    push_a_branch() {
        en: "Push a feature branch and open a pull request instead.",
        ja: "代わりに作業用のブランチを push して、プルリクエストを作成してください。",
    }
    moves_tag(tag) {
        en: "This push would force the tag {tag} to another object.",
        ja: "この push は既存のタグ {tag} を強制的に付け替えます。",
    }
    push_a_new_tag() { en: "Push a tag with a new name instead.", ja: "代わりに新しい名前のタグを push してください。" }
    drops_commits(branch) {
        en: "The remote's {branch} has commits that this push lacks, so it could only go through by force.",
        ja: "リモートの {branch} にはこの push に含まれないコミットがあり、強制 push でなければ通りません。",
    }
    merge_first() {
        en: "Fetch and merge them first, or push to a new branch.",
        ja: "先に fetch してマージするか、新しいブランチに push してください。",
    }
    nothing_was_sent() { en: "Nothing was pushed.", ja: "何も push されていません。" }
}
