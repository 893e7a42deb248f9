//! `publish`: a version that others may have installed cannot be taken back, and neither can its removal.

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::{Direction, Effect, Publication};
use crate::model::pattern;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::kinds::Names;
use crate::policy::{Form, Key, Policy, Shape};

pub const GUARD: Guard = Guard::new("publish", Action::Ask);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Publishing or unpublishing a package, an image or a release.",
    table: Shape::keys(&[&REGISTRIES]),
    check,
    instructions: |policy| instruction::rule(policy.action(GUARD), m::deed(), Some(m::why())),
    docs: "Asks before a package, a container image or a release is published, unpublished, yanked or deprecated. Dry runs, drafts and
registries on this machine pass. [Beyond this machine](beyond.md#publishing) lists the programs.",
    examples: &[
        Example::asks("npm publish").safe_way("npm publish --dry-run"),
        Example::asks("docker push ghcr.io/team/app:1.0"),
        Example::asks("cargo yank --version 1.0.0"),
        Example::passes("docker push localhost:5000/app"),
        Example::passes("gh release create v2.0 --draft"),
    ],
};

static REGISTRIES: Key<Names> = Key {
    name: "publish.registries",
    doc: "Host names of registries for trials, with `*` as a wildcard. They pass as those on this machine do.",
    kind: Names::Exempt(Form::Hosts),
};

fn check(context: &GuardContext) -> Vec<Finding> {
    let publications = context
        .steps()
        .filter_map(|step| if let Effect::Publish(publication) = &step.effect { Some(publication) } else { None });
    publications.filter_map(|publication| judge(publication, context.policies.here())).collect()
}

fn judge(Publication { action, direction, registry }: &Publication, policy: &Policy) -> Option<Finding> {
    let (reason, instead) = match (direction, registry) {
        (_, Some(host)) if REGISTRIES.get(policy).iter().any(|name| pattern::matches_ignoring_case(name, host)) => {
            return None;
        }
        (Direction::Publish, Some(host)) => (m::publishes_to(action, host), m::try_it_first()),
        (Direction::Publish, None) => (m::publishes(action), m::try_it_first()),
        (Direction::Withdraw, _) => (m::withdraws(action), m::leave_it()),
    };
    Some(Finding::new(GUARD, policy.action(GUARD), reason).instead(instead))
}

mod m {
    crate::messages! {
        publishes(action) {
            en: "`{action}` would publish a version for others to install, which cannot be taken back.",
            ja: "`{action}` は、ほかの人がインストールできるバージョンを公開します。公開は取り消せません。",
        }
        publishes_to(action, registry) {
            en: "`{action}` would publish to {registry}, which cannot be taken back.",
            ja: "`{action}` は {registry} に公開します。公開は取り消せません。",
        }
        try_it_first() {
            en: "Use a dry run, a draft or a local registry, and leave the release to the user or CI.",
            ja: "dry run、下書き、ローカルのレジストリのいずれかを使い、公開はユーザーか CI に任せてください。",
        }
        withdraws(action) {
            en: "`{action}` would withdraw a published version that others may depend on.",
            ja: "`{action}` は公開済みのバージョンを取り下げます。ほかの人が依存している可能性があります。",
        }
        leave_it() { en: "Tell the user which version should go, and why.", ja: "取り下げるバージョンとその理由をユーザーに伝えてください。" }
        deed() { en: "publish or unpublish a package, an image or a release", ja: "パッケージ、イメージ、リリースを公開したり取り下げたりする" }
        why() { en: "It cannot be taken back.", ja: "あとから取り消せません。" }
    }
}
