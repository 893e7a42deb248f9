//! What is particular to Codex.

use crate::clients::output::shared_messages as shared;
use crate::model::message::Message;

/// The decision's word, and the reason's last sentence. Codex takes `ask` for a failure, and runs the call.
pub fn ask() -> (&'static str, Message) {
    ("deny", shared::user_must_decide())
}
