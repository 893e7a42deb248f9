//! Applies `[[allow]]`. A guard that has found something is asked again, and is not shown what is allowed.
//! So no guard needs to know about exceptions, and a call that nothing objects to never pays for them.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::context::{Focus, GuardContext};
use super::spec::GuardSpec;
use super::{gate, git_push, remind};
use crate::model::effect::{Effect, MachineKind, Push, RefUpdate};
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::allow::{ALLOWED, Access, Allow};
use crate::policy::{Globs, Policy};
use crate::sim::world::{Step, tidy};

/// What a guard finds in a call, less what the policy allows.
pub fn findings(context: &GuardContext, spec: &GuardSpec) -> Vec<Finding> {
    let mut findings = found_by(context, spec);
    let has_exceptions = || context.policies.loaded().iter().any(|policy| !ALLOWED.get(policy).is_empty());
    if !findings.is_empty() && can_be_allowed(spec) && has_exceptions() {
        findings.retain(|finding| finding.is_final);
        findings.extend(findings_in(context, spec, &Vec::from_iter(0..context.trace.steps.len()), None));
    }
    findings
}

pub fn can_be_allowed(spec: &GuardSpec) -> bool {
    spec.policy_table().is_settable() && spec.guard != gate::GUARD
}

fn found_by(context: &GuardContext, spec: &GuardSpec) -> Vec<Finding> {
    let mut findings = (spec.check)(context);
    findings.retain(|finding| finding.action != Action::Off);
    findings
}

/// What a guard finds in some steps, less what the policy and one more exception allow.
pub fn findings_in(context: &GuardContext, spec: &GuardSpec, steps: &[usize], extra: Option<&Allow>) -> Vec<Finding> {
    // Steps that are allowed the same paths are judged together.
    let mut groups = BTreeMap::<Vec<*const Globs>, (Vec<usize>, Vec<Rc<Globs>>)>::new();
    for (index, step) in steps.iter().filter_map(|&index| Some((index, context.trace.steps.get(index)?))) {
        let policy = policy_of_step(context, index);
        let all = ALLOWED.get(&policy).iter().chain(extra);
        let fitting = all.filter(|allow| lifts(allow, spec.guard) && fits(context, allow, index, &policy));
        let Some(paths) = fitting.map(|allow| allow.paths.clone()).collect::<Option<Vec<_>>>() else { continue };
        if !touches_only(context, step, &paths) {
            groups.entry(paths.iter().map(Rc::as_ptr).collect()).or_insert((Vec::new(), paths)).0.push(index);
        }
    }
    let judge = |(steps, paths)| found_by(&context.focused(Focus::new(steps, paths)), spec);
    groups.into_values().flat_map(judge).collect()
}

/// An exception belongs to the project that a step acts on, wherever the agent stands.
pub fn policy_of_step(context: &GuardContext, index: usize) -> Rc<Policy> {
    let folder_of_command =
        || context.trace.commands_behind(index).next().map(|command| tidy(&command.folder.to_path()));
    let place = context.trace.steps.get(index).and_then(|step| match &step.effect {
        Effect::Commit { repo, .. } | Effect::CreateBranch { repo, .. } | Effect::Discard { repo, .. } => {
            Some(repo.top.clone())
        }
        Effect::Stage(stage) => Some(stage.repo.top.clone()),
        Effect::Push(push) => push.repo.as_ref().map(|repo| repo.top.clone()),
        Effect::Read { target, .. } | Effect::Search { target, .. } => Some(target.path.clone()),
        effect => effect.changes().next().map(|change| change.target.path.clone()),
    });
    place
        .or_else(folder_of_command)
        .map_or_else(|| context.policies.shared_here(), |path| context.policies.governing(&path))
}

fn lifts(allow: &Allow, guard: Guard) -> bool {
    if allow.guards.is_empty() { guard != remind::GUARD } else { allow.guards.iter().any(|name| name == guard.name()) }
}

/// Whether a step meets an exception's conditions, its paths apart.
fn fits(context: &GuardContext, allow: &Allow, index: usize, policy: &Policy) -> bool {
    let Some(Step { effect, .. }) = context.trace.steps.get(index) else { return false };
    let words = if allow.commands.0.is_empty() { Some(Vec::new()) } else { matching_words(context, allow, index) };
    let Some(words) = words else { return false };
    let has_access = match allow.access {
        None => true,
        Some(Access::Read) => matches!(effect, Effect::Read { .. } | Effect::Search { .. }),
        Some(Access::Write) => effect.changes().next().is_some() || matches!(effect, Effect::Discard { .. }),
    };
    has_access
        && match effect {
            Effect::Push(push) => {
                may_push(push, allow, &words, &git_push::protected_on_remote(context.world, policy, push))
            }
            _ => allow.branches.is_empty(),
        }
}

/// The words of the pattern that names the step's command, or a command that started it.
fn matching_words(context: &GuardContext, allow: &Allow, index: usize) -> Option<Vec<String>> {
    // The same words on another host are another command.
    let is_local = |step: &Step| step.before.machine().is_none_or(|machine| machine.kind != MachineKind::Host);
    context.trace.commands_behind(index).filter(|command| is_local(command.step)).find_map(|command| {
        let words: Vec<&str> = command.words.iter().map(|word| &**word).collect();
        allow.commands.find_whole(words.first()?, words.get(1..)?)
    })
}

/// The same words push to another branch tomorrow, so a protected one must be named in the exception itself.
fn may_push(push: &Push, allow: &Allow, words: &[String], protected: &[String]) -> bool {
    let is_allowed = |update: &RefUpdate| {
        let Some(branch) = update.branch() else { return allow.branches.is_empty() && update.reference.is_known() };
        let is_spelled = |word: &String| {
            word.rsplit([':', '+']).next().is_some_and(|name| name.trim_start_matches("refs/heads/") == &*branch)
        };
        let is_named = allow.branches.iter().chain(words).any(is_spelled);
        let is_listed = allow.branches.is_empty() || allow.branches.iter().any(|name| pattern::matches(name, &branch));
        branch.is_known() && is_listed && (is_named || !protected.iter().any(|name| pattern::matches(name, &branch)))
    };
    push.updates.iter().all(is_allowed) && (allow.branches.is_empty() || !push.updates.is_empty())
}

/// Whether all that a step changes is allowed. A copy has two ends, and each is judged by itself.
fn touches_only<'a>(context: &GuardContext<'a>, step: &'a Step, allowed: &[Rc<Globs>]) -> bool {
    let is_allowed = |path: &Path| allowed.iter().any(|globs| globs.covers(path, context.before(step).is_folder(path)));
    let loses_only_those = || {
        context.losses(step).is_some_and(|losses| {
            let is_complete = losses.history.is_empty() && losses.limit.is_none() && !losses.files.is_empty();
            is_complete && losses.files.iter().all(|file| is_allowed(&file.path))
        })
    };
    match &step.effect {
        _ if allowed.is_empty() => false,
        Effect::Write { target, .. } | Effect::Link { target, .. } => is_allowed(&target.path),
        Effect::Delete { target, .. } => is_allowed(&target.path) || loses_only_those(),
        Effect::Discard { .. } => loses_only_those(),
        _ => false,
    }
}
