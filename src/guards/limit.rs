//! What monban could not judge is never passed in silence.

use super::context::GuardContext;
use super::spec::GuardSpec;
use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;

pub static SPEC: GuardSpec = GuardSpec {
    guard: Guard::LIMIT,
    summary: "A call that monban could not judge in full.",
    table: Shape::NO_TABLE,
    check,
    instructions: |_| Vec::new(),
    docs: "Asks about a call that passes one of monban's limits, or during whose judging monban failed. No policy can turn this off.",
    examples: &[],
};

fn check(context: &GuardContext) -> Vec<Finding> {
    context
        .steps()
        .filter_map(|step| if let Effect::Unread(limit) = step.effect { Some(past(limit)) } else { None })
        .collect()
}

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
