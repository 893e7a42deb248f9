//! No push to a protected branch, and no force.

use std::collections::BTreeSet;

use super::GuardContext;
use crate::messages::guards as m;
use crate::model::effect::{Effect, Force, Push, RefUpdate};
use crate::model::value::Value;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Policy;

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut deleted) = (Vec::new(), BTreeSet::new());
    for step in context.steps() {
        let Effect::Push(push) = &step.effect else { continue };
        let policy = context.policy_of(push.repo.as_ref());
        findings.extend(push.updates.iter().filter_map(|update| protected(push, update, &policy)));
        findings.extend(forced(push, &policy));
        for update in &push.updates {
            let key = (&push.repo, &*push.remote, &*update.reference);
            if update.source.is_none() {
                deleted.insert(key);
            } else if deleted.contains(&key) {
                let reason = m::deletes_and_pushes(name(update), &push.remote);
                findings.push(
                    Finding::new(Guard::GitPush, policy.action(Guard::GitPush), reason)
                        .instead(m::push_without_force()),
                );
            }
        }
        if push.skips_hook
            && push.repo.as_ref().is_some_and(|repo| super::tamper::has_backstop(&context.world.untouched(), repo))
        {
            findings.push(
                Finding::new(Guard::GitPush, policy.action(Guard::GitPush), m::skips_backstop())
                    .instead(m::push_with_hooks()),
            );
        }
    }
    findings
}

fn name(update: &RefUpdate) -> Value {
    update.branch().unwrap_or_else(|| update.reference.derive(update.reference.trim_start_matches("refs/")))
}

fn protected(push: &Push, update: &RefUpdate, policy: &Policy) -> Option<Finding> {
    let (branch, action) = (update.branch()?, policy.action(Guard::GitPush));
    let rule = policy.protected.iter().find(|rule| branch.could_match(rule))?;
    Some(match branch.unknown_spelling() {
        Some(value) => Finding::new(Guard::GitPush, action.min(Action::Ask), m::pushes_unknown(value, rule))
            .instead(m::name_the_branch()),
        None if update.source.is_none() => {
            Finding::new(Guard::GitPush, action, m::deletes_protected(&branch, &push.remote))
        }
        None => {
            Finding::new(Guard::GitPush, action, m::pushes_protected(&branch, &push.remote)).instead(m::push_a_branch())
        }
    })
}

fn forced(push: &Push, policy: &Policy) -> Option<Finding> {
    let strongest = push.updates.iter().max_by_key(|update| update.force);
    let action = match strongest.map_or(push.force, |update| update.force) {
        Force::No => return None,
        Force::WithLease => policy.force_with_lease(),
        Force::Always => policy.action(Guard::GitPush),
    };
    let reason =
        strongest.map_or_else(|| m::forces_somewhere(&push.remote), |update| m::forces(name(update), &push.remote));
    Some(Finding::new(Guard::GitPush, action, reason).instead(m::push_without_force()))
}
