//! How long ago something happened, in words.

use jiff::SignedDuration;

use super::message::Message;

pub fn ago(age: SignedDuration) -> Message {
    match age.as_secs().max(0) {
        seconds @ ..60 => m::seconds_ago(seconds),
        60..3600 => m::minutes_ago(age.as_mins()),
        3600..172_800 => m::hours_ago(age.as_hours()),
        _ => m::days_ago(age.as_hours() / 24),
    }
}

mod m {
    crate::messages! {
        seconds_ago(count) { en: "{count} s ago", ja: "{count} 秒前" }
        minutes_ago(count) { en: "{count} min ago", ja: "{count} 分前" }
        hours_ago(count) { en: "{count} h ago", ja: "{count} 時間前" }
        days_ago(count) { en: "{count} days ago", ja: "{count} 日前" }
    }
}
