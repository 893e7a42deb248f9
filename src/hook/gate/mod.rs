//! Runs the checks that a commit or push has to pass.

mod content;
mod copy;
mod lend;
mod runner;

use runner::{Cause, Runner};

use crate::guards::GuardContext;
use crate::guards::gate::{GUARD, runnable};
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding};
use crate::sim::world::Mismatch;
use crate::state::Call;

/// Runs the checks, up to the first that stops the call.
pub fn run(context: &GuardContext, call: &Call) -> Vec<Finding> {
    let (runner, mut findings) = (Runner::new(context.store, call), Vec::new());
    for due in runnable(context) {
        let Some(gate) = due.gate() else { continue };
        let in_copy = due.pushed.as_ref().and_then(|outgoing| Some((outgoing, outgoing.mismatch.as_ref()?)));
        let outcome = match in_copy {
            Some((outgoing, _)) => runner.check_copy(gate, due.repo, outgoing),
            None => runner.check(gate),
        };
        let Err(failure) = outcome else { continue };
        let cause = match failure.cause {
            Cause::Exited(code) => m::failed(&gate.run, code),
            Cause::Killed => m::killed(&gate.run),
            Cause::TimedOut { seconds } => m::timed_out(&gate.run, seconds),
            Cause::NotStarted(cause) => m::not_started(&gate.run, cause),
        };
        let advice = match in_copy {
            Some((_, Mismatch::OtherCommit)) => m::ran_on_other_commit(),
            Some((_, Mismatch::Uncommitted(file))) => m::ran_without(context.world.shown(file)),
            None => m::mend_and_retry(),
        };
        let own_words = gate.origin.source.quoting(gate.reason.as_deref());
        let reason = Message::sentences([cause].into_iter().chain(own_words).chain([advice]));
        let output = (!failure.output.is_empty()).then(|| m::output(Message::quoting(&failure.output)));
        findings.push(
            Finding::new(GUARD, gate.action, Message::lines([reason].into_iter().chain(output)))
                .by_rule(gate.origin.place()),
        );
        if gate.action >= Action::Ask {
            break;
        }
    }
    findings
}

mod m {
    crate::messages! {
        failed(run, code) { en: "`{run}` failed with exit code {code}.", ja: "`{run}` が終了コード {code} で失敗しました。" }
        killed(run) { en: "`{run}` was killed by a signal.", ja: "`{run}` がシグナルで強制終了されました。" }
        timed_out(run, seconds) { en: "`{run}` timed out after {seconds} s.", ja: "`{run}` は {seconds} 秒以内に終わりませんでした。" }
        not_started(run, cause) { en: "`{run}` could not be started ({cause}).", ja: "`{run}` を起動できませんでした（{cause}）。" }
        mend_and_retry() { en: "Fix the cause and try again.", ja: "原因を直してから、もう一度実行してください。" }
        ran_on_other_commit() {
            en: "It ran on a fresh copy of the commit that is pushed. Switch to that branch, fix the cause, commit, and push again.",
            ja: "push されるコミットのコピーで実行しました。そのブランチに切り替えて原因を直し、コミットしてからもう一度 push してください。",
        }
        ran_without(file) {
            en: "It ran on a fresh copy of what is pushed, which lacks the uncommitted work such as {file}. If that work is the fix, commit it. Otherwise fix the cause, commit, and push again.",
            ja: "push される内容のコピーで実行したため、{file} など未コミットの変更は含まれません。その変更が修正であればコミットし、そうでなければ原因を直してコミットしてから、もう一度 push してください。",
        }
        output(output) { en: "Its output ended:\n{output}", ja: "出力の末尾:\n{output}" }
    }
}
