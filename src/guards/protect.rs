//! `[[protect]]`: paths that agents do not write.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::{GuardContext, grouped};
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::{Entries, Entry, Globs, Layer, Origin, PlainAction, Policy, Shape, Shown};

pub const GUARD: Guard = Guard::new("protect", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Writing a path that the policy protects.",
    table: Shape::rules(&RULES),
    check,
    instructions,
    docs: "Each `[[protect]]` lists `paths` that agents may not write. Deleting or moving a folder above one of them counts too.",
    examples: &[
        Example::denies("rm -r docs").with_policy(SAMPLE),
        Example::passes("cat docs/guide.md").with_policy(SAMPLE),
    ],
};

const SAMPLE: &str = "[[protect]]\npaths = [\"docs/*.md\"]";

static RULES: Entries<Rule> = Entries::ALL;

struct Rule {
    paths: Globs,
    action: Action,
    reason: Option<String>,
    origin: Origin,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["paths"]))]
struct Given {
    /// The paths, as `.gitignore` lines.
    paths: Vec<String>,
    /// What happens on a write. The default is "deny".
    action: Option<PlainAction>,
    /// Why, and what to do instead. The model reads it.
    reason: Option<String>,
}

impl Entry for Rule {
    type Given = Given;
    const TABLE: &'static str = GUARD.name();

    fn new(Given { paths, action, reason }: Given, layer: &mut Layer) -> Result<Option<Self>, Message> {
        if paths.is_empty() {
            return Err(RULES.needs("paths"));
        }
        let (paths, action) = (layer.guarded_paths(paths), action.map_or(GUARD.default_action(), Action::from));
        Ok(Some(Self { paths, action, reason, origin: layer.origin.clone() }))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let settings = json!({"paths": self.paths.lines(), "reason": self.reason});
        Some(Shown::new(Some(self.action), settings, vec![&self.origin.source]))
    }
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let sentence = |rule: &Rule| {
        let deed = m::deed(instruction::codes(rule.paths.lines()));
        instruction::rule(rule.action, deed, instruction::own_words(rule.reason.as_deref()))
    };
    RULES.get(policy).iter().flat_map(sentence).collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut hits = Vec::new();
    for written in context.written() {
        for policy in context.policies_over(&written.target.path) {
            for rule in RULES.get(&policy) {
                let reason = || rule.origin.source.quoting(rule.reason.as_deref());
                hits.extend(
                    context.covered(written, &rule.paths).map(|path| ((written.cap(rule.action), reason()), path)),
                );
            }
        }
    }
    let finding = |((action, reason), paths): (_, Vec<_>)| Finding {
        instead: reason,
        ..Finding::new(GUARD, action, m::writes_protected(context.world.listed(&paths)))
    };
    grouped(hits).into_iter().map(finding).collect()
}

mod m {
    crate::messages! {
        writes_protected(files) { en: "This would change {files}, which the policy protects.", ja: "ポリシーで保護されている {files} を変更しようとしています。" }
        deed(paths) { en: "change {paths}", ja: "{paths} を変更する" }
    }
}
