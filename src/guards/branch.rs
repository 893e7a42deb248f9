//! `[branch]`: new branches are named as the team names them.

use super::GuardContext;
use crate::model::effect::Effect;
use crate::model::message::Message;
use crate::model::verdict::{Finding, Guard};

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in context.steps() {
        let Effect::CreateBranch { repo, name } = &step.effect else { continue };
        for demand in context.policy_of(Some(repo)).branch.in_force() {
            if !demand.list.iter().any(|allowed| name.could_match(allowed)) {
                let instead = m::branch_names_are(Message::list(demand.list.iter().take(12)));
                findings
                    .push(Finding::new(Guard::Branch, demand.terms.action, m::misnamed_branch(name)).instead(instead));
            }
        }
    }
    findings
}

mod m {
    crate::messages! {
        misnamed_branch(name) { en: "The new branch {name} is not named as the policy asks.", ja: "新しいブランチの名前 {name} がポリシーに合っていません。" }
        branch_names_are(names) { en: "Use a name like {names}.", ja: "{names} の形式の名前にしてください。" }
    }
}
