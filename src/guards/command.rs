//! `[[command]]`: commands that agents do not run.

use std::rc::Rc;

use super::GuardContext;
use crate::model::effect::Effect;
use crate::model::verdict::{Finding, Guard};
use crate::policy::Policy;

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    each_run(context, |policy, program, arguments| {
        for rule in &policy.commands {
            if let Some(pattern) = rule.patterns.find(program, arguments) {
                let instead = rule.source.quoting(rule.reason.as_deref());
                findings
                    .push(Finding { instead, ..Finding::new(Guard::Command, rule.action, m::runs_listed(pattern)) });
            }
        }
    });
    findings
}

/// Gives `look` each program that the call starts, under each policy that holds where it is started.
pub fn each_run(context: &GuardContext, mut look: impl FnMut(&Policy, &str, &[&str])) {
    let mut last: Option<(_, Vec<Rc<Policy>>)> = None;
    for step in context.steps() {
        let Effect::Run { words, folder } = &step.effect else { continue };
        let known = last.take().filter(|(earlier, _)| *earlier == folder);
        let (_, policies) = last.insert(
            known.unwrap_or_else(|| (folder, context.policies_over(&crate::sim::world::tidy(&folder.to_path())))),
        );
        for policy in policies.iter().filter(|policy| !policy.commands.is_empty() || !policy.reminders.is_empty()) {
            if let [program, arguments @ ..] = &*words.iter().map(|word| &**word).collect::<Vec<_>>() {
                look(policy, program, arguments);
            }
        }
    }
}

mod m {
    crate::messages! {
        runs_listed(pattern) { en: "This would run `{pattern}`, which the policy lists.", ja: "ポリシーで制限されている `{pattern}` を実行しようとしています。" }
    }
}
