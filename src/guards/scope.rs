//! `[scope]`: agents write only where they are meant to.

use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::{GuardContext, Written, grouped};
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Doubt, Target};
use crate::model::message::Message;
use crate::model::value::WILDCARD;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::demands::{Demand, DemandTable, Demands, StatedTerms};
use crate::policy::{Globs, Layer, PlainAction, Policy, Role, Shape};
use crate::sim::world::{Kind, View};

pub const GUARD: Guard = Guard::new("scope", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Writing outside the paths that agents may write.",
    table: Shape::rules(&SCOPES),
    check,
    instructions,
    docs: "`write` lists the only paths that agents may write. Temporary folders may always be written. When several policy files
have a `[scope]`, a write must satisfy all of them.",
    examples: &[Example::denies("echo x > docs/new.md").with_policy(SAMPLE).safe_way("echo x > src/new.py")],
};

const SAMPLE: &str = "[scope]\nwrite = [\"src/**\"]";

static SCOPES: Demands<Scope> = Demands::ALL;

#[derive(Deserialize, JsonSchema)]
struct Scope {
    /// What happens on a write elsewhere. The default is "deny".
    action: Option<PlainAction>,
    /// The only paths that may be written, as `.gitignore` lines. Temporary folders always may.
    write: Option<Vec<String>>,
}

impl DemandTable for Scope {
    type List = Globs;
    const TABLE: &'static str = GUARD.name();

    fn split(self, layer: &mut Layer) -> (Option<Globs>, StatedTerms) {
        (self.write.map(|lines| layer.paths(lines, Role::Loosens)), StatedTerms::action(self.action))
    }

    fn show(demand: &Demand<Globs>) -> Value {
        json!({"write": demand.list.lines()})
    }
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let rule = |scope: &Demand<Globs>| {
        let paths = scope.list.lines();
        let deed = if paths.is_empty() { m::write_anything() } else { m::write_outside(instruction::codes(paths)) };
        instruction::rule(scope.terms.action, deed, None)
    };
    SCOPES.in_force(policy).flat_map(rule).collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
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
            for demand in SCOPES.in_force(&policy).filter(|demand| !is_in_scope(context, written, &demand.list)) {
                let allowed = match demand.list.lines() {
                    [] => m::no_usable_path(),
                    lines => m::scope_is(Message::list(lines.iter().take(12))),
                };
                hits.push((
                    (written.cap(demand.terms.action), allowed, demand.origin.place()),
                    written.target.path.clone(),
                ));
            }
        }
    }
    let finding = |((action, allowed, place), paths): ((_, Message, _), Vec<_>)| {
        Finding::new(GUARD, action, m::out_of_scope(context.world.listed(&paths))).instead(allowed).by_rule(place)
    };
    grouped(hits).into_iter().map(finding).collect()
}

/// Whether a new file may be written.
pub fn permits(context: &GuardContext, path: &Path) -> bool {
    let has_it = |policy: &Rc<Policy>| SCOPES.in_force(policy).all(|demand| demand.list.covers(path, false));
    context.world.is_temporary(path) || context.policies_over(path).iter().all(has_it)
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
        no_usable_path() {
            en: "The policy lists no usable path. If the write is needed, ask the user to mend `scope.write`.",
            ja: "ポリシーに使えるパスがありません。書き込みが必要な場合は、ユーザーに `scope.write` の修正を依頼してください。",
        }
        write_outside(paths) { en: "write outside {paths}", ja: "{paths} 以外に書き込む" }
        write_anything() { en: "write any file", ja: "ファイルに書き込む" }
    }
}
