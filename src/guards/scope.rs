//! `[scope]`: agents write only where they are meant to.

use super::GuardContext;
use super::context::{Written, grouped};
use crate::model::effect::{Doubt, Target};
use crate::model::message::Message;
use crate::model::value::WILDCARD;
use crate::model::verdict::{Finding, Guard};
use crate::policy::Globs;
use crate::sim::world::{Kind, View};

pub fn check(context: &GuardContext) -> Vec<Finding> {
    let mut hits = Vec::new();
    for written in context.written() {
        let mut policies = context.policies_over(&written.target.path);
        // Another worktree of this repository has the same scope, from its own top.
        if let [here, there] = &*policies
            && here.repository.is_some()
            && here.repository == there.repository
            && here.root != there.root
        {
            policies.remove(0);
        }
        for policy in policies {
            for demand in policy.scope.in_force().filter(|demand| !is_in_scope(context, written, &demand.list)) {
                let allowed = Message::list(demand.list.lines().iter().take(12));
                hits.push(((written.cap(demand.terms.action), allowed), written.target.path.clone()));
            }
        }
    }
    let finding = |((action, allowed), paths): ((_, Message), Vec<_>)| {
        Finding::new(Guard::Scope, action, m::out_of_scope(context.world.listed(&paths))).instead(m::scope_is(allowed))
    };
    grouped(hits).into_iter().map(finding).collect()
}

fn is_in_scope(context: &GuardContext, written: &Written, allowed: &Globs) -> bool {
    let path = &written.target.path;
    let is_unknown = matches!(&written.target.doubt, Some(Doubt::Partial(word)) if could_be_in(word, allowed));
    if is_unknown
        || allowed.covers(path, written.kind == Kind::Folder)
        || path.starts_with("/dev")
        || context.world.is_temporary(path)
    {
        return true;
    }
    // A folder that is not listed itself may lead to what is, or hold nothing else.
    let leads_there = || allowed.reaches().iter().any(|reach| reach.starts_with(path) || path.starts_with(reach));
    let holds_no_other = |overlay: &crate::sim::world::Overlay| {
        let others =
            View::new(context.world, overlay.clone())
                .reach(&Target::at(path.clone()), &Default::default(), &|file| !allowed.covers(&file.path, false));
        others.is_complete && others.files.is_empty()
    };
    written.kind == Kind::Folder && leads_there() && written.contents.is_none_or(holds_no_other)
}

/// Whether the known start of a path leaves it open that the rest leads into the scope.
fn could_be_in(word: &str, allowed: &Globs) -> bool {
    let known = word.split(WILDCARD).next().unwrap_or_default();
    let folder = known.rsplit_once('/').map_or("/", |(folder, _)| folder);
    known.is_empty() || allowed.reaches().iter().any(|reach| reach.starts_with(folder))
}

mod m {
    crate::messages! {
        out_of_scope(files) {
            en: "This would write {files}, outside the paths that agents may write.",
            ja: "エージェントが書き込める範囲の外にある {files} に書き込もうとしています。",
        }
        scope_is(paths) { en: "Those are: {paths}.", ja: "書き込めるのは {paths} です。" }
    }
}
