//! `[[gate]]`: a check passes before a commit or push.

use super::context::GuardContext;
use super::gates_due::{Due, Obstacle, due};
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::markdown;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::gate::{GATES, Gate};
use crate::policy::{Moment, Policy, Shape};

pub const GUARD: Guard = Guard::new("gate", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Committing or pushing before a check has passed.",
    table: Shape::rules(&GATES).own_repository_only(),
    check,
    instructions: |policy| [Moment::Commit, Moment::Push].map(|moment| instructions(policy, moment)).concat(),
    docs: "The check runs beside the policy file, with `sh -c` or [the shell of Windows](systems.md). A failure or a timeout denies the call, with the end of the output,
and no process is left behind.

- A commit's gate checks the work tree. A push's gate checks each commit that is pushed, including one that the same call makes.
- Where the work tree holds anything else, the push's check runs in a temporary copy of that commit. The copy has the refs, and
  borrows the submodules, installed dependencies such as `node_modules` and `.venv`, and up to 50 MB of other ignored files.
  It has no LFS content, and a Python package that was installed as editable still points to the work tree.
- With `paths`, a gate runs only when the commit or push changes one of them. A gate in a subfolder's policy runs when something
  in that folder changes, or when the agent works there. Gates are read from the branch that is checked out.
- A pass is remembered for that exact content, ignored files apart, so a retry is instant.
- `--no-verify` does not skip it. A call that first edits, switches, merges, pulls or rebases is told to do that separately.
  So is one that runs an unseen program, commits and pushes.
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

/// The gates that cannot vouch for this call, whatever their check would say.
fn check(context: &GuardContext) -> Vec<Finding> {
    let finding = |due: Due| {
        let gate = due.gate()?;
        if !gate.trusted {
            let reason = m::gate_untrusted(&gate.run);
            return Some(Finding::new(GUARD, gate.action.min(Action::Ask), reason).instead(m::trust_it()));
        }
        let too_early = |what| (m::gate_comes_too_early(what, &gate.run), m::commit_separately());
        let (reason, instead) = match due.obstacle.as_ref()? {
            Obstacle::EditsFirst(path) => too_early(m::edits_first(context.world.shown(path))),
            Obstacle::SwitchesFirst(branch) => too_early(m::switches_first(branch)),
            Obstacle::MovesFirst(command) => too_early(m::runs_first(command)),
            Obstacle::RunsFirst(program) => (m::may_change_files(program, &gate.run), m::push_separately()),
            Obstacle::PlacesFirst(name) => too_early(m::places_first(name)),
            Obstacle::UnknownCommit(source) => (m::unknown_commit(source, &gate.run), m::push_by_name()),
        };
        Some(Finding::new(GUARD, gate.action, reason).instead(instead).by_rule(gate.origin.place()))
    };
    due(context).into_iter().filter_map(finding).collect()
}

/// The gates whose check decides.
pub fn runnable<'a>(context: &GuardContext<'a>) -> impl Iterator<Item = Due<'a>> + use<'a> {
    due(context).into_iter().filter(|due| due.obstacle.is_none() && due.gate().is_some_and(|gate| gate.trusted))
}

/// For a call that another guard leaves to the user, who should know what was not checked.
pub fn not_run(context: &GuardContext) -> Vec<Finding> {
    let finding = |due: Due| {
        let gate = due.gate().filter(|gate| gate.action >= Action::Ask)?;
        Some(Finding::new(GUARD, Action::Ask, m::gate_not_run(&gate.run)))
    };
    runnable(context).filter_map(finding).collect()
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
            ja: "この呼び出しはコミットや push の前に別の変更（{what}）を行うため、`{run}` で正しい内容を検査できません。",
        }
        edits_first(file) { en: "changes {file}", ja: "{file} の変更" }
        switches_first(branch) { en: "switches to {branch}", ja: "ブランチ {branch} への切り替え" }
        commit_separately() {
            en: "Do that first, and commit or push in a separate call.",
            ja: "先にその操作だけを行い、コミットや push は別の呼び出しで行ってください。",
        }
        gate_not_run(run) {
            en: "`{run}` has not been run, because this call is in question.",
            ja: "この呼び出しは確認待ちのため、`{run}` はまだ実行していません。",
        }
        runs_first(command) { en: "runs `git {command}`", ja: "`git {command}`" }
        may_change_files(program, run) {
            en: "`{program}` may change the files that this call commits, so `{run}` cannot check beforehand what is pushed.",
            ja: "`{program}` がコミット対象のファイルを変更する可能性があるため、push される内容を `{run}` で事前に検査できません。",
        }
        push_separately() { en: "Push in a separate call.", ja: "push は別の呼び出しで行ってください。" }
        places_first(name) { en: "sets {name}", ja: "{name} の設定" }
        unknown_commit(source, run) {
            en: "monban cannot tell beforehand which commit {source} is, so `{run}` cannot check it.",
            ja: "{source} がどのコミットになるかを事前に判断できないため、`{run}` で検査できません。",
        }
        push_by_name() {
            en: "Push a branch by its name, in a call of its own.",
            ja: "ブランチ名を指定して、単独の呼び出しで push してください。",
        }
        before_commit(check) {
            en: "{check} must pass before a commit. Edit and commit in separate calls.",
            ja: "コミットの前に {check} が成功する必要があります。編集とコミットは別々の呼び出しで行ってください。",
        }
        before_push(check) { en: "{check} must pass before a push.", ja: "push の前に {check} が成功する必要があります。" }
    }
}
