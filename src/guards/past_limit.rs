//! The question about a call that passes a limit, which several guards put.

use crate::model::limits::Limit;
use crate::model::verdict::{Action, Finding, Guard};

pub fn past(limit: Limit) -> Finding {
    Finding::new(Guard::LIMIT, Action::Ask, m::past_limit(limit.describe())).instead(m::split_the_call())
}

mod m {
    crate::messages! {
        past_limit(limit) {
            en: "This call passes monban's limit of {limit}, so part of it was not judged.",
            ja: "この呼び出しは monban の上限（{limit}）を超えたため、一部を判定できませんでした。",
        }
        split_the_call() { en: "Split it into smaller calls.", ja: "いくつかの小さな呼び出しに分けてください。" }
    }
}
