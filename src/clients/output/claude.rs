//! What is particular to Claude Code.

use crate::messages::{Message, verdict as m};

/// The decision's word, and the reason's last sentence. Unattended, Claude Code itself turns a question into a refusal.
pub fn ask(is_unattended: bool) -> (&'static str, Message) {
    ("ask", if is_unattended { m::user_must_decide() } else { m::nothing_ran_yet() })
}
