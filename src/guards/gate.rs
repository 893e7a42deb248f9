//! `[[gate]]`: a check passes before a commit or push.

use std::rc::Rc;

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Discard, Effect, Repo};
use crate::model::markdown;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::gate::{Cause, GATES, Gate, Runner};
use crate::policy::{Moment, Policy, Shape};
use crate::sim::world::Head;
use crate::state::Call;

pub const GUARD: Guard = Guard::new("gate", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Committing or pushing before a check has passed.",
    table: Shape::rules(&GATES).own_repository_only(),
    check,
    instructions: |policy| [Moment::Commit, Moment::Push].map(|moment| instructions(policy, moment)).concat(),
    docs: "The check runs with `sh -c` beside the policy file. A failure or a timeout denies the call, with the end of the output,
and no process is left behind.

- A pass is remembered for that exact content, ignored files apart, so a retry is instant.
- `--no-verify` does not skip it. A call that edits files or switches branch first is told to do that separately.
- It runs only when no other guard stops the call. In an untrusted repository the call is asked about.
- All the gates of a call share 570 seconds, because the hook is given 600 and a hook that times out may let the call run.",
    examples: &[Example::denies("echo x >> README.md && git commit -am x").with_policy(SAMPLE).safe_way("git commit -am x")],
};

const SAMPLE: &str = "[[gate]]\nbefore = \"commit\"\nrun = \"test -f README.md\"";

pub fn instructions(policy: &Policy, moment: Moment) -> Vec<Message> {
    let sentence = |gate: &Gate| {
        let rule = match gate.before {
            Moment::Commit => m::before_commit(markdown::code(&gate.run)),
            Moment::Push => m::before_push(markdown::code(&gate.run)),
        };
        Message::sentences([rule].into_iter().chain(instruction::own_words(gate.reason.as_deref())))
    };
    GATES.get(policy).iter().filter(|gate| gate.before == moment).map(sentence).collect()
}

/// A gate, by its place in its policy, and the last step that has to pass it.
struct Due<'a> {
    policy: Rc<Policy>,
    index: usize,
    repo: &'a Repo,
    step: usize,
}

fn due<'a>(context: &GuardContext<'a>) -> Vec<Due<'a>> {
    let mut due: Vec<Due> = Vec::new();
    for (step, effect) in context.steps().map(|step| &step.effect).enumerate() {
        let (repo, moment) = match effect {
            Effect::Commit { repo, .. } => (repo, Moment::Commit),
            Effect::Push(push)
                if let Some(repo) = &push.repo
                    && push.updates.iter().any(|update| update.source.is_some()) =>
            {
                (repo, Moment::Push)
            }
            _ => continue,
        };
        let policy = context.policy_of(Some(repo));
        // The policy of the working folder also answers for a scratch repository, but its gates are not about that.
        let is_due =
            |gate: &Gate| gate.before == moment && gate.action != Action::Off && gate.folder.starts_with(&repo.top);
        for (index, _) in GATES.get(&policy).iter().enumerate().filter(|(_, gate)| is_due(gate)) {
            match due.iter_mut().find(|known| known.repo == repo && known.index == index) {
                Some(known) => known.step = step,
                None => due.push(Due { policy: Rc::clone(&policy), index, repo, step }),
            }
        }
    }
    due
}

fn each<'d>(due: &'d [Due]) -> impl Iterator<Item = (&'d Due<'d>, &'d Gate)> {
    due.iter().filter_map(|due| Some((due, GATES.get(&due.policy).get(due.index)?)))
}

/// The gates that cannot vouch for this call, whatever their check would say.
fn check(context: &GuardContext) -> Vec<Finding> {
    let finding = |(due, gate): (&Due, &Gate)| match changed_first(context, due) {
        _ if !gate.trusted => {
            Some(Finding::new(GUARD, gate.action.min(Action::Ask), m::gate_untrusted(&gate.run)).instead(m::trust_it()))
        }
        Some(what) => Some(
            Finding::new(GUARD, gate.action, m::gate_comes_too_early(what, &gate.run)).instead(m::commit_separately()),
        ),
        None => None,
    };
    each(&due(context)).filter_map(finding).collect()
}

/// What the call changes in the checkout before the gated step, which the check would not see.
fn changed_first(context: &GuardContext, due: &Due) -> Option<Message> {
    let (earlier, disk) = (context.trace.steps.get(..due.step)?, context.world.untouched());
    let view = context.before(context.trace.steps.get(due.step)?);
    let edited = earlier.iter().find_map(|step| match &step.effect {
        Effect::Discard { repo, what: Discard::Edits { .. } } if repo == due.repo => Some(repo.top.clone()),
        effect => effect.changes().map(|change| change.target.path.clone()).find(|path| {
            let is_changed = view.kind(path) != disk.kind(path)
                || (view.kind(path).is_some() && view.original(path).as_ref() != Some(path));
            path.starts_with(&due.repo.top)
                && !path.starts_with(&due.repo.git_dir)
                && is_changed
                && !view.is_folder(path)
                && !view.is_ignored(path)
        }),
    });
    let switched = match view.repo_changes(due.repo).head {
        Some(Head::Branch(name))
            if disk.has_ref(due.repo, &name.after("refs/heads/"))
                && disk.head(due.repo) != Head::Branch(name.clone()) =>
        {
            Some(name)
        }
        _ => None,
    };
    edited.map(|path| m::edits_first(context.world.shown(&path))).or(switched.map(m::switches_first))
}

/// For a call that another guard leaves to the user, who should know what was not checked.
pub fn not_run(context: &GuardContext) -> Vec<Finding> {
    let finding = |(_, gate): (_, &Gate)| Finding::new(GUARD, Action::Ask, m::gate_not_run(&gate.run));
    each(&due(context))
        .filter(|(due, gate)| gate.trusted && gate.action >= Action::Ask && changed_first(context, due).is_none())
        .map(finding)
        .collect()
}

/// Runs the checks, up to the first that stops the call.
pub fn run(context: &GuardContext, call: &Call) -> Vec<Finding> {
    let (due, runner, mut findings) = (due(context), Runner::new(context.store, call), Vec::new());
    for (_, gate) in each(&due).filter(|(due, gate)| gate.trusted && changed_first(context, due).is_none()) {
        let Err(failure) = runner.check(gate) else { continue };
        let cause = match failure.cause {
            Cause::Exited(code) => m::gate_failed(&gate.run, code),
            Cause::Killed => m::gate_killed(&gate.run),
            Cause::TimedOut { seconds } => m::gate_timed_out(&gate.run, seconds),
            Cause::NotStarted(cause) => m::gate_not_started(&gate.run, cause),
        };
        let reason = Message::sentences(
            [cause].into_iter().chain(gate.origin.source.quoting(gate.reason.as_deref())).chain([m::mend_and_retry()]),
        );
        let output = (!failure.output.is_empty()).then(|| m::gate_output(Message::quoting(&failure.output)));
        findings.push(Finding::new(GUARD, gate.action, Message::lines([reason].into_iter().chain(output))));
        if gate.action >= Action::Ask {
            break;
        }
    }
    findings
}

mod m {
    crate::messages! {
        gate_untrusted(run) {
            en: "The policy asks for `{run}` to pass first, but this repository is not trusted to run it.",
            ja: "ポリシーでは先に `{run}` が成功する必要がありますが、このリポジトリは信頼されていないため実行できません。",
        }
        trust_it() { en: "The user can allow that with `monban trust`.", ja: "ユーザーが `monban trust` を実行すると許可できます。" }
        gate_comes_too_early(what, run) {
            en: "This call {what} before it commits or pushes, so `{run}` would check the wrong files.",
            ja: "この呼び出しはコミットや push の前に{what}ため、`{run}` で正しい内容を検査できません。",
        }
        edits_first(file) { en: "changes {file}", ja: " {file} を変更する" }
        switches_first(branch) { en: "switches to {branch}", ja: "ブランチ {branch} に切り替える" }
        commit_separately() {
            en: "Do that first, and commit or push in a separate call.",
            ja: "先にその操作だけを行い、コミットや push は別の呼び出しで行ってください。",
        }
        gate_not_run(run) {
            en: "`{run}` has not been run, because this call is in question.",
            ja: "この呼び出しは確認待ちのため、`{run}` はまだ実行していません。",
        }
        gate_failed(run, code) { en: "`{run}` failed with exit code {code}.", ja: "`{run}` が終了コード {code} で失敗しました。" }
        gate_killed(run) { en: "`{run}` was killed by a signal.", ja: "`{run}` がシグナルで強制終了されました。" }
        gate_timed_out(run, seconds) { en: "`{run}` timed out after {seconds} s.", ja: "`{run}` は {seconds} 秒以内に終わりませんでした。" }
        gate_not_started(run, cause) { en: "`{run}` could not be started ({cause}).", ja: "`{run}` を起動できませんでした（{cause}）。" }
        mend_and_retry() { en: "Fix the cause and try again.", ja: "原因を直してから、もう一度実行してください。" }
        gate_output(output) { en: "Its output ended:\n{output}", ja: "出力の末尾:\n{output}" }
        before_commit(check) {
            en: "{check} must pass before a commit. Edit and commit in separate calls.",
            ja: "コミットの前に {check} が成功する必要があります。編集とコミットは別々の呼び出しで行ってください。",
        }
        before_push(check) { en: "{check} must pass before a push.", ja: "push の前に {check} が成功する必要があります。" }
    }
}
