//! Texts about the log, backups, approvals and claims.

catalogue! {
    no_state_folder() {
        en: "there is no state folder, because neither XDG_STATE_HOME nor HOME is set",
        ja: "XDG_STATE_HOME も HOME も設定されていないため、状態フォルダーがありません",
    }
    newer_format(path) {
        en: "{path} was written by a newer monban",
        ja: "{path} は新しいバージョンの monban が書いたファイルです",
    }

    token_of(provider) { en: "{provider} token", ja: "{provider} のトークン" }
    private_key() { en: "private key", ja: "秘密鍵" }
}
