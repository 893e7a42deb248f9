//! The sentences that `monban instructions` makes of a guard's rules.

use crate::model::markdown::{code, prose};
use crate::model::message::Message;
use crate::model::verdict::Action;

/// One rule as a sentence and its reason. `deed` completes "Do not …".
/// A guard that lets the call through in silence needs no rule.
pub fn rule(action: Action, deed: Message, why: Option<Message>) -> Vec<Message> {
    let rule = match action {
        Action::Off | Action::Backup => return Vec::new(),
        Action::Remind => m::take_care(deed),
        Action::Ask => m::ask_first(deed),
        Action::Deny => m::never(deed),
    };
    vec![Message::sentences([rule].into_iter().chain(why))]
}

/// A policy's own reason, as Markdown that stays text.
pub fn own_words(text: Option<&str>) -> Option<Message> {
    text.map(|text| Message::quoting(&prose(text)))
}

pub fn codes(items: &[String]) -> Message {
    Message::list(items.iter().map(|item| code(item)))
}

mod m {
    crate::messages! {
        never(deed) { en: "Do not {deed}.", ja: "{deed}ことは禁止です。" }
        ask_first(deed) { en: "Ask before you {deed}.", ja: "{deed}前に、ユーザーに確認してください。" }
        take_care(deed) { en: "Take care when you {deed}.", ja: "{deed}ときは注意してください。" }
    }
}
