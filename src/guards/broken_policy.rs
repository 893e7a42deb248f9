//! A fault in a policy file is never passed over in silence.

use super::context::GuardContext;
use super::spec::{Example, GuardSpec};
use crate::model::effect::Effect;
use crate::model::message::{Language, Message};
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;

pub static SPEC: GuardSpec = GuardSpec {
    guard: Guard::POLICY,
    summary: "A fault in a policy file.",
    table: Shape::NO_TABLE,
    check,
    instructions: |_| Vec::new(),
    docs: "A fault in a policy file is reported once to the user and the model. If a file cannot be read at all, none of its rules is
in force, so calls that write, commit or push are asked about. No policy can turn this off.",
    examples: &[Example::asks("echo x >> README.md").after("echo '[git_push' > .monban.toml")],
};

fn check(context: &GuardContext) -> Vec<Finding> {
    const SHOWN: usize = 3;
    let changes_something = || {
        !context.written().is_empty()
            || context
                .steps()
                .any(|step| matches!(step.effect, Effect::Commit { .. } | Effect::Push(_) | Effect::Discard { .. }))
    };
    let mut findings = Vec::new();
    for policy in context.policies.loaded() {
        let (unusable, others): (Vec<_>, Vec<_>) = policy.problems.iter().partition(|problem| problem.unusable);
        for problem in unusable.into_iter().chain(others.into_iter().take(SHOWN)) {
            let reason = Message::sentences(
                [problem.describe()].into_iter().chain(problem.unusable.then(m::policy_not_in_force)),
            );
            findings.push(match problem.unusable && changes_something() {
                true => Finding::new(Guard::POLICY, Action::Ask, reason).instead(m::user_mends_policy()),
                false => Finding {
                    once: Some(reason.text(Language::En).to_owned()),
                    ..Finding::new(Guard::POLICY, Action::Remind, reason)
                },
            });
        }
    }
    findings
}

mod m {
    crate::messages! {
        policy_not_in_force() { en: "None of this file's rules is in force.", ja: "このファイルのルールは一切適用されていません。" }
        user_mends_policy() { en: "Ask the user to fix it.", ja: "ユーザーに修正を依頼してください。" }
    }
}
