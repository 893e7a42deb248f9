//! Agents that share a checkout learn of each other's edits.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::age::ago;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::Kind;

pub const GUARD: Guard = Guard::new("claims", Action::Remind);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Writing a file that another running agent has just written.",
    table: Shape::keys(&[]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), None),
    docs: "Tells an agent, once, when it writes or discards a file that another running agent wrote in the last ten minutes.
An agent is a session or a subagent, of any client. Its claims end when it stops.",
    examples: &[Example::passes("echo more >> src/app.py")],
};

/// A call that changes more files than this is a sweep, not work on them.
const MOST_FILES: usize = 200;

/// The files that a call writes, deletes or discards, where claims are in force.
pub fn files(context: &GuardContext) -> BTreeSet<PathBuf> {
    let is_work = |written: &&super::context::Written| {
        written.changes_content() && written.target.is_certain() && !context.agent.session.is_empty()
    };
    let paths = context.written().iter().filter(is_work).flat_map(|written| match written.kind {
        Kind::Folder => context
            .losses(written.step)
            .into_iter()
            .flat_map(|losses| &losses.files)
            .map(|file| &file.path)
            .take(MOST_FILES)
            .collect(),
        _ => vec![&written.target.path],
    });
    paths
        .filter(|path| context.action(GUARD, path) != Action::Off && !context.world.is_disposable(path))
        .take(MOST_FILES)
        .cloned()
        .collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let claims = context.store.claims();
    let others = files(context).into_iter().filter_map(|path| {
        claims.on(&path).into_iter().filter(|claim| claim.agent != *context.agent).max_by_key(|claim| claim.time)
    });
    let finding = |claim: crate::state::claims::Claim| {
        let (action, age) = (context.action(GUARD, &claim.path), Timestamp::now().duration_since(claim.time));
        let reason = m::just_written(context.world.shown(&claim.path), claim.agent.describe(), ago(age));
        let once = (action == Action::Remind).then(|| format!("{:?}", (&claim.path, &claim.agent)));
        Finding {
            once,
            ..Finding::new(GUARD, action, reason).instead(if action == Action::Remind {
                m::read_it_again()
            } else {
                m::wait_for_agent()
            })
        }
    };
    others.map(finding).collect()
}

mod m {
    crate::messages! {
        just_written(file, agent, age) {
            en: "Another agent that is still running, {agent}, wrote {file} {age}.",
            ja: "{file} は、実行中の別のエージェント（{agent}）が {age}に書き込んだファイルです。",
        }
        read_it_again() { en: "Read it again, and keep that agent's work.", ja: "内容を読み直し、そのエージェントの作業を消さないようにしてください。" }
        wait_for_agent() {
            en: "Work on other files until it has finished, or use a worktree of your own.",
            ja: "そのエージェントが終わるまでほかのファイルで作業するか、専用の worktree を使ってください。",
        }
        deed() { en: "write a file that another agent has just written", ja: "ほかのエージェントが書いたばかりのファイルに書き込む" }
    }
}
