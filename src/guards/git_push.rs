//! No push to a protected branch, and no force.

use std::collections::BTreeSet;
use std::path::Path;

use super::branch;
use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use super::suggest::shell_word;
use crate::model::effect::{Effect, Force, Push, RefUpdate};
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::value::Value;
use crate::model::verdict::{Action, Finding, Guard, SafeWay, Spellings};
use crate::policy::kinds::{MilderCase, Names};
use crate::policy::{Key, Policy, Shape};
use crate::sim::world::World;

pub const GUARD: Guard = Guard::new("git_push", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Pushes to a protected branch, and force pushes.",
    table: Shape::keys(&[&PROTECTED, &FORCE_WITH_LEASE]).own_repository_only(),
    check,
    instructions,
    docs: "Denies a push that updates or deletes a protected branch (`main`, `master`, the remote's default branch), and any force: `-f`,
`--force-with-lease`, `+ref`, `--mirror`, or deleting a ref and pushing it again in one call.

The destination is worked out as git does, from refspecs, `push.default`, the upstream, `remote.*.push`,
aliases, `-c`, `-C` and worktrees. A dry run passes, and so does a push to a repository that the same call made.
If the branch is not known, as after `gh pr checkout` or in a repository that cannot be read, the push is asked about.",
    examples: &[
        Example::denies("git push origin main"),
        Example::denies("git push -f").safe_way("git push"),
        Example::passes("git push -u origin HEAD"),
    ],
};

const USUAL: &[&str] = &["main", "master"];

static PROTECTED: Key<Names> = Key {
    name: "git_push.protected",
    doc: "Branch names, with `*` as a wildcard. They take the place of the built-in `main` and `master`. While one of those two is protected, so is the remote's default branch under any other name.",
    kind: Names::Branches(USUAL),
};

static FORCE_WITH_LEASE: Key<MilderCase> = Key {
    name: "git_push.force_with_lease",
    doc: "What happens on `--force-with-lease` to an unprotected branch. The default is the same as `action`.",
    kind: MilderCase(GUARD),
};

impl Policy {
    pub fn protected_branches(&self) -> Vec<String> {
        PROTECTED.get(self)
    }

    pub fn protects_branch(&self, name: &str) -> bool {
        self.protected_branches().iter().any(|protected| pattern::matches(protected, name))
    }

    /// What happens on `--force-with-lease` to an unprotected branch: never more than on plain force.
    pub fn force_with_lease(&self) -> Action {
        FORCE_WITH_LEASE.kind.action(FORCE_WITH_LEASE.get(self), self)
    }
}

/// The policy's protected branches, and the default one of the remote that a push goes to.
pub fn protected_on_remote(world: &World, policy: &Policy, push: &Push) -> Vec<String> {
    let (mut names, view) = (policy.protected_branches(), world.untouched());
    // `upstream/release` is the branch `release` on that remote. Only here is it known that `upstream` is a remote.
    let on_this_remote = |name: &String| Some(name.strip_prefix(&*push.remote)?.strip_prefix('/')?.to_owned());
    names.extend(names.iter().filter_map(on_this_remote).collect::<Vec<_>>());
    // A list without the built-in names says that the user wants the main line open.
    if USUAL.iter().any(|usual| policy.protects_branch(usual)) {
        let repo = push.repo.clone().or_else(|| view.repo_at(&world.project));
        let default = repo.and_then(|repo| view.default_branch(&repo, &push.remote));
        names.extend(default.filter(|name| !USUAL.contains(&name.as_str())));
    }
    names
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let protected = policy.protected_branches();
    let deed = if protected.is_empty() { m::force_push() } else { m::push_to(instruction::codes(&protected)) };
    let lease = (policy.force_with_lease() < Action::Ask).then(m::lease_passes);
    instruction::rule(policy.action(GUARD), deed, Some(Message::sentences([m::why()].into_iter().chain(lease))))
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let (mut findings, mut deleted) = (Vec::new(), BTreeSet::new());
    for step in context.steps() {
        let Effect::Push(push) = &step.effect else { continue };
        let policy = context.policy_of(push.repo.as_ref());
        let names = protected_on_remote(context.world, &policy, push);
        findings.extend(push.updates.iter().filter_map(|update| protected(context, push, update, &names, &policy)));
        findings.extend(forced(push, &policy));
        for update in &push.updates {
            let key = (&push.repo, &*push.remote, &*update.reference);
            if update.source.is_none() {
                deleted.insert(key);
            } else if deleted.contains(&key) {
                let reason = m::deletes_and_pushes(name(update), &push.remote);
                findings.push(Finding::new(GUARD, policy.action(GUARD), reason).instead(m::push_without_force()));
            }
        }
        if push.skips_hook
            && push.repo.as_ref().is_some_and(|repo| super::tamper::has_backstop(&context.world.untouched(), repo))
        {
            findings.push(Finding::new(GUARD, policy.action(GUARD), m::skips_backstop()).instead(m::push_with_hooks()));
        }
    }
    findings
}

fn name(update: &RefUpdate) -> Value {
    update.branch().unwrap_or_else(|| update.reference.derive(update.reference.trim_start_matches("refs/")))
}

fn protected(
    context: &GuardContext,
    push: &Push,
    update: &RefUpdate,
    names: &[String],
    policy: &Policy,
) -> Option<Finding> {
    let (branch, action) = (update.branch()?, policy.action(GUARD));
    let rule = names.iter().find(|rule| branch.could_match(rule))?;
    Some(match branch.unknown_spelling() {
        Some(value) => {
            Finding::new(GUARD, action.min(Action::Ask), m::pushes_unknown(value, rule)).instead(m::name_the_branch())
        }
        None if update.source.is_none() => Finding::new(GUARD, action, m::deletes_protected(&branch, &push.remote)),
        None => Finding::new(GUARD, action, m::pushes_protected(&branch, &push.remote))
            .governed_by(PROTECTED.name)
            .instead(push_a_branch(context, push, policy)),
    })
}

fn push_a_branch(context: &GuardContext, push: &Push, policy: &Policy) -> SafeWay {
    let git = push.repo.as_ref().map_or_else(|| "git".to_owned(), |repo| context.suggest_git(&repo.top));
    let remote = push.remote.known().map_or_else(|| "REMOTE".to_owned(), |remote| shell_word(Path::new(remote)));
    let (switch, push) =
        (format!("{git} switch -c {}", branch::sample_name(policy)), format!("{git} push -u {remote} HEAD"));
    let both =
        Spellings { usual: &format!("{switch} && {push}"), powershell: &format!("{switch}; if ($?) {{ {push} }}") };
    SafeWay::quoting([both], |[command]| m::push_a_branch(command))
}

fn forced(push: &Push, policy: &Policy) -> Option<Finding> {
    let strongest = push.updates.iter().max_by_key(|update| update.force);
    let action = match strongest.map_or(push.force, |update| update.force) {
        Force::No => return None,
        Force::WithLease => policy.force_with_lease(),
        Force::Always => policy.action(GUARD),
    };
    let reason =
        strongest.map_or_else(|| m::forces_somewhere(&push.remote), |update| m::forces(name(update), &push.remote));
    let finding = Finding::new(GUARD, action, reason).instead(m::push_without_force());
    let is_leased = strongest.map_or(push.force, |update| update.force) == Force::WithLease;
    Some(if is_leased { finding.governed_by(FORCE_WITH_LEASE.name) } else { finding })
}

mod m {
    crate::messages! {
        pushes_protected(branch, remote) {
            en: "This would push to the protected branch {branch} on {remote}.",
            ja: "{remote} の保護されたブランチ {branch} に push しようとしています。",
        }
        deletes_protected(branch, remote) {
            en: "This would delete the protected branch {branch} on {remote}.",
            ja: "{remote} の保護されたブランチ {branch} を削除しようとしています。",
        }
        pushes_unknown(value, rule) {
            en: "This push goes to a branch that depends on {value}, which could be the protected {rule}.",
            ja: "push 先のブランチは {value} によって決まり、保護された {rule} になる可能性があります。",
        }
        push_a_branch(command) {
            en: "Push a feature branch (`{command}`) and open a pull request.",
            ja: "作業ブランチを push して（`{command}`）、プルリクエストを作成してください。",
        }
        name_the_branch() { en: "Name the branch in the command.", ja: "コマンドにブランチ名を直接書いてください。" }
        forces(name, remote) {
            en: "This would force-push {name} on {remote}, which can destroy commits there.",
            ja: "{remote} の {name} に強制 push しようとしています。リモートのコミットが失われるおそれがあります。",
        }
        forces_somewhere(remote) {
            en: "This would force-push to {remote}, which can destroy commits there.",
            ja: "{remote} に強制 push しようとしています。リモートのコミットが失われるおそれがあります。",
        }
        deletes_and_pushes(name, remote) {
            en: "This would delete {name} on {remote} and push it again, which is a force push.",
            ja: "{remote} の {name} を削除してから push し直そうとしています。これは強制 push と同じです。",
        }
        push_without_force() {
            en: "Merge the remote's commits and push without force, or push to a new branch.",
            ja: "リモートのコミットをマージしてから通常の push を行うか、新しいブランチに push してください。",
        }
        skips_backstop() { en: "This push would skip monban's pre-push hook.", ja: "この push は monban の pre-push フックを飛ばそうとしています。" }
        push_with_hooks() { en: "Use a plain `git push`.", ja: "通常の `git push` を使ってください。" }
        push_to(branches) { en: "push to {branches}, or force-push", ja: "{branches} へ push したり、強制 push したりする" }
        force_push() { en: "force-push", ja: "強制 push する" }
        why() {
            en: "Shared history changes through review: push a branch of your own.",
            ja: "共有の履歴はレビューを通して変更します。作業ブランチを push してください。",
        }
        lease_passes() { en: "`--force-with-lease` is fine there.", ja: "作業ブランチへの `--force-with-lease` は使えます。" }
    }
}
