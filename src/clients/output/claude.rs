//! What is particular to Claude Code.

use crate::clients::output::shared_messages as shared;
use crate::model::message::Message;

/// The decision's word, and the reason's last sentence. Unattended, Claude Code itself turns a question into a refusal.
pub fn ask(is_unattended: bool) -> (&'static str, Message) {
    ("ask", if is_unattended { shared::user_must_decide() } else { m::nothing_ran_yet() })
}

mod m {
    crate::messages! {
        nothing_ran_yet() {
            en: "Nothing in this call ran; it needs the user's approval.",
            ja: "この呼び出しはまだ一切実行されていません。実行にはユーザーの承認が必要です。",
        }
    }
}
