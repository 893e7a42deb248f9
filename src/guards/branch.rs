//! `[branch]`: new branches are named as the team names them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::Effect;
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::demands::{Demand, DemandTable, Demands, StatedTerms};
use crate::policy::{Form, Layer, PlainAction, Policy, Role, Shape};

pub const GUARD: Guard = Guard::new("branch", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Giving a new branch a name that the team does not use.",
    table: Shape::rules(&BRANCH_NAMES).own_repository_only(),
    check,
    instructions,
    docs: "`names` lists what a new branch may be called. When several policy files have a `[branch]`, the name must satisfy all of
them. Branches that exist already are left alone.",
    examples: &[Example::denies("git switch -c wip").with_policy(SAMPLE).safe_way("git switch -c feature/wip")],
};

const SAMPLE: &str = "[branch]\nnames = [\"feature/*\", \"fix/*\"]";

pub static BRANCH_NAMES: Demands<Branch> = Demands::ALL;

#[derive(Deserialize, JsonSchema)]
pub struct Branch {
    /// What happens when a new branch has another name. The default is "deny".
    action: Option<PlainAction>,
    /// The names that a new branch may have, with `*` as a wildcard.
    names: Option<Vec<String>>,
}

impl DemandTable for Branch {
    type List = Vec<String>;
    const TABLE: &'static str = GUARD.name();

    fn split(self, layer: &mut Layer) -> (Option<Vec<String>>, StatedTerms) {
        (self.names.map(|names| layer.names(names, Form::Branches, Role::Loosens)), StatedTerms::action(self.action))
    }

    fn show(demand: &Demand<Vec<String>>) -> Value {
        json!({"names": demand.list})
    }
}

/// A name for a new branch that the policy accepts, with `NAME` for the part that is free.
pub fn sample_name(policy: &Policy) -> String {
    const USUAL: &str = "feature/NAME";
    let demands = || BRANCH_NAMES.in_force(policy);
    let is_accepted =
        |name: &String| demands().all(|demand| demand.list.iter().any(|allowed| pattern::matches(allowed, name)));
    let listed = demands()
        .flat_map(|demand| &demand.list)
        .filter(|name| name.contains('*'))
        .map(|name| name.replace('*', "NAME"));
    [USUAL.to_owned()].into_iter().chain(listed).find(is_accepted).unwrap_or_else(|| USUAL.to_owned())
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let rule = |demand: &Demand<Vec<String>>| match demand.list.as_slice() {
        [] => instruction::rule(demand.terms.action, m::create_branch(), None),
        names => vec![m::name_a_branch(instruction::codes(names))],
    };
    BRANCH_NAMES.in_force(policy).flat_map(rule).collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    for step in context.steps() {
        let Effect::CreateBranch { repo, name } = &step.effect else { continue };
        for demand in BRANCH_NAMES.in_force(&context.policy_of(Some(repo))) {
            if !demand.list.iter().any(|allowed| name.could_match(allowed)) {
                let instead = match demand.list.as_slice() {
                    [] => m::no_usable_name(),
                    names => m::branch_names_are(Message::list(names.iter().take(12))),
                };
                findings.push(
                    Finding::new(GUARD, demand.terms.action, m::misnamed_branch(name))
                        .instead(instead)
                        .by_rule(demand.origin.place()),
                );
            }
        }
    }
    findings
}

mod m {
    crate::messages! {
        misnamed_branch(name) { en: "The new branch {name} is not named as the policy asks.", ja: "新しいブランチの名前 {name} がポリシーに合っていません。" }
        branch_names_are(names) { en: "Use a name like {names}.", ja: "{names} の形式の名前にしてください。" }
        no_usable_name() {
            en: "The policy lists no usable name. Stay on this branch, or ask the user to mend `branch.names`.",
            ja: "ポリシーに使える名前がありません。今のブランチで作業するか、ユーザーに `branch.names` の修正を依頼してください。",
        }
        create_branch() { en: "create a branch", ja: "ブランチを作成する" }
        name_a_branch(names) { en: "Name a new branch like {names}.", ja: "新しいブランチの名前は {names} の形式にしてください。" }
    }
}
