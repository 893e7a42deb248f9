//! `[[command]]`: commands that agents do not run.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::GuardContext;
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::effect::Effect;
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::{CommandPatterns, Entries, Entry, Layer, Origin, PlainAction, Policy, Role, Shape, Shown};

pub const GUARD: Guard = Guard::new("command", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Running a command that the policy lists.",
    table: Shape::rules(&RULES),
    check,
    instructions,
    docs: "Each `[[command]]` lists commands in `match`: a program, then operands that must follow in this order and options that
may stand anywhere. `*` is a wildcard. A command that also matches `except` passes.

The command is found behind wrappers and inside scripts. The pattern `./deploy.sh` matches that script however it is
started, so also `bash deploy.sh` and `. deploy.sh`. The pattern `sh deploy.sh` matches `./deploy.sh` too, but no other
interpreter. A command that a `match` names as written is lifted only by an `except` that names it as written.
A request for help and a dry run pass, and an option's value is not
taken for one of the words, so `git commit -m --no-verify` does not match `git commit --no-verify`. For git and other common
tools, short options count as their long forms, so `git commit -an` does. A word that starts with `*` is looked for in the
options' values too.",
    examples: &[
        Example::denies("cd docs && make -j4 deploy").with_policy(SAMPLE),
        Example::passes("make test").with_policy(SAMPLE),
    ],
};

const SAMPLE: &str = "[[command]]\nmatch = [\"make deploy*\"]";

static RULES: Entries<Rule> = Entries::ALL;

struct Rule {
    patterns: CommandPatterns,
    except: CommandPatterns,
    action: Action,
    reason: Option<String>,
    origin: Origin,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["match"]))]
struct AsWritten {
    /// Each is a program, then words that must follow in this order. `*` is a wildcard.
    #[serde(rename = "match")]
    patterns: Vec<String>,
    /// Commands of the same form that pass although they match.
    except: Vec<String>,
    /// What happens when one runs. The default is "deny".
    action: Option<PlainAction>,
    /// Why, and what to do instead. The model reads it.
    reason: Option<String>,
}

impl Entry for Rule {
    type AsWritten = AsWritten;
    const TABLE: &'static str = GUARD.name();

    fn new(
        AsWritten { patterns, except, action, reason }: AsWritten,
        layer: &mut Layer,
    ) -> Result<Option<Self>, Message> {
        if patterns.is_empty() {
            return Err(RULES.needs("match"));
        }
        let (patterns, action) =
            (layer.commands(patterns, Role::Tightens), action.map_or(GUARD.default_action(), Action::from));
        let except = layer.commands(except, Role::Loosens);
        Ok(Some(Self { patterns, except, action, reason, origin: layer.origin.clone() }))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let except = Some(&self.except.0).filter(|list| !list.is_empty());
        let settings = json!({"match": self.patterns.0, "except": except, "reason": self.reason});
        Some(Shown::new(Some(self.action), settings, vec![&self.origin.source]))
    }
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let sentence = |rule: &Rule| {
        let commands = instruction::codes(&rule.patterns.0);
        let deed = match &*rule.except.0 {
            [] => m::deed(commands),
            except => m::deed_except(commands, instruction::codes(except)),
        };
        instruction::rule(rule.action, deed, instruction::own_words(rule.reason.as_deref()))
    };
    RULES.get(policy).iter().flat_map(sentence).collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    each_run(
        context,
        |policy| !RULES.get(policy).is_empty(),
        |policy, program, arguments| {
            for rule in RULES.get(policy) {
                if let Some(pattern) = rule.patterns.find_except(&rule.except, program, arguments) {
                    let instead = rule.origin.source.quoting(rule.reason.as_deref());
                    findings.push(Finding {
                        instead,
                        ..Finding::new(GUARD, rule.action, m::runs_listed(pattern)).by_rule(rule.origin.place())
                    });
                }
            }
        },
    );
    findings
}

/// Gives `look` each program that the call starts, under each policy that holds where it is started.
pub fn each_run(context: &GuardContext, has_rules: fn(&Policy) -> bool, mut look: impl FnMut(&Policy, &str, &[&str])) {
    let mut last: Option<(_, Vec<Rc<Policy>>)> = None;
    for step in context.steps() {
        let Effect::Run { words, folder } = &step.effect else { continue };
        let known = last.take().filter(|(earlier, _)| *earlier == folder);
        let (_, policies) = last.insert(
            known.unwrap_or_else(|| (folder, context.policies_over(&crate::sim::world::tidy(&folder.to_path())))),
        );
        for policy in policies.iter().filter(|policy| has_rules(policy)) {
            if let [program, arguments @ ..] = &*words.iter().map(|word| &**word).collect::<Vec<_>>() {
                look(policy, program, arguments);
            }
        }
    }
}

mod m {
    crate::messages! {
        runs_listed(pattern) { en: "This would run `{pattern}`, which the policy lists.", ja: "ポリシーで制限されている `{pattern}` を実行しようとしています。" }
        deed(commands) { en: "run {commands}", ja: "{commands} を実行する" }
        deed_except(commands, except) { en: "run {commands}, except {except}", ja: "{commands}（{except} を除く）を実行する" }
    }
}
