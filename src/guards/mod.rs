//! Turns effects and policy into findings. Each guard has a file, and none sees shell text or a client's JSON.

mod branch;
mod broken_policy;
pub mod checklist;
pub mod claims;
mod command;
mod context;
mod data_loss;
pub mod gate;
mod git_push;
mod in_place;
mod overwrite;
mod protect;
mod remind;
mod scope;
mod secret_content;
pub mod secret_names;
pub mod secret_paths;
mod services;
mod shared_messages;
mod system;
mod tamper;

pub use context::GuardContext;

use crate::model::effect::Effect;
use crate::model::limits::Limit;
use crate::model::verdict::{Action, Finding, Guard};

const GUARDS: [fn(&GuardContext) -> Vec<Finding>; 18] = [
    git_push::check,
    system::check,
    secret_paths::check,
    secret_content::check,
    tamper::check,
    overwrite::check,
    in_place::check,
    data_loss::check,
    services::check,
    protect::check,
    scope::check,
    command::check,
    branch::check,
    gate::check,
    claims::check,
    remind::check,
    // Last, since the others load the policies of the projects that the call touches.
    broken_policy::check,
    unread,
];

/// What every guard finds. A finding may come more than once.
pub fn check(context: &GuardContext) -> Vec<Finding> {
    GUARDS.iter().flat_map(|guard| guard(context)).filter(|finding| finding.action != Action::Off).collect()
}

fn unread(context: &GuardContext) -> Vec<Finding> {
    context
        .steps()
        .filter_map(|step| if let Effect::Unread(limit) = step.effect { Some(past(limit)) } else { None })
        .collect()
}

pub fn past(limit: Limit) -> Finding {
    Finding::new(Guard::Limit, Action::Ask, m::past_limit(limit.describe())).instead(m::split_the_call())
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
