//! Agents that share a checkout learn of each other's edits.

use std::collections::BTreeSet;
use std::path::PathBuf;

use jiff::Timestamp;

use super::GuardContext;
use crate::messages::{guards as m, records};
use crate::model::verdict::{Action, Finding, Guard};
use crate::sim::world::Kind;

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
        .filter(|path| context.action(Guard::Claims, path) != Action::Off && !context.world.is_disposable(path))
        .take(MOST_FILES)
        .cloned()
        .collect()
}

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let claims = context.store.claims();
    let others = files(context).into_iter().filter_map(|path| {
        claims.on(&path).into_iter().filter(|claim| claim.agent != *context.agent).max_by_key(|claim| claim.time)
    });
    let finding = |claim: crate::state::claims::Claim| {
        let (action, age) = (context.action(Guard::Claims, &claim.path), Timestamp::now().duration_since(claim.time));
        let reason = m::just_written(context.world.shown(&claim.path), claim.agent.describe(), records::age(age));
        let once = (action == Action::Remind).then(|| format!("{:?}", (&claim.path, &claim.agent)));
        Finding {
            once,
            ..Finding::new(Guard::Claims, action, reason).instead(if action == Action::Remind {
                m::read_it_again()
            } else {
                m::wait_for_agent()
            })
        }
    };
    others.map(finding).collect()
}
