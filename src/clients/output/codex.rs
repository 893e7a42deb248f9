//! What is particular to Codex.

use crate::messages::{Message, verdict as m};

/// The decision's word, and the reason's last sentence. Codex takes `ask` for a failure, and runs the call.
pub fn ask() -> (&'static str, Message) {
    ("deny", m::user_must_decide())
}
