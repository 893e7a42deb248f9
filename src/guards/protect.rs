//! `[[protect]]`: paths that agents do not write.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::{GuardContext, Written, grouped};
use super::instruction;
use super::spec::{Example, GuardSpec};
use crate::model::message::Message;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::{Entries, Entry, Globs, Layer, Origin, PlainAction, Policy, Shape, Shown};
use crate::sim::world::Kind;

pub const GUARD: Guard = Guard::new("protect", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Writing a path that the policy protects.",
    table: Shape::rules(&RULES),
    check,
    instructions,
    docs: "Each `[[protect]]` lists `paths` that agents may not write. Deleting or moving a folder above one of them counts too.

With `only = \"existing\"` or `only = \"committed\"`, the rule guards just the files that are on disk before the call, or
that the current commit holds. That says: add migrations, but never edit a merged one.",
    examples: &[
        Example::denies("rm -r docs").with_policy(SAMPLE),
        Example::passes("cat docs/guide.md").with_policy(SAMPLE),
        Example::denies("echo x >> docs/guide.md").with_policy(COMMITTED).safe_way("echo x > docs/new.md"),
        Example::passes("echo x >> docs/new.md").with_policy(COMMITTED).after("echo new > docs/new.md; git add docs"),
    ],
};

const SAMPLE: &str = "[[protect]]\npaths = [\"docs/*.md\"]";
const COMMITTED: &str = "[[protect]]\npaths = [\"docs/\"]\nonly = \"committed\"";

static RULES: Entries<Rule> = Entries::ALL;

struct Rule {
    paths: Globs,
    only: Option<Only>,
    action: Action,
    reason: Option<String>,
    origin: Origin,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["paths"]))]
struct AsWritten {
    /// The paths, as `.gitignore` lines.
    paths: Vec<String>,
    /// Guards only the files that are "existing" before the call, or only the "committed" ones. New files may then be added.
    only: Option<Only>,
    /// What happens on a write. The default is "deny".
    action: Option<PlainAction>,
    /// Why, and what to do instead. The model reads it.
    reason: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Only {
    /// Files that are on disk before the call.
    Existing,
    /// Files that the current commit holds.
    Committed,
}

impl Entry for Rule {
    type AsWritten = AsWritten;
    const TABLE: &'static str = GUARD.name();

    fn new(AsWritten { paths, only, action, reason }: AsWritten, layer: &mut Layer) -> Result<Option<Self>, Message> {
        if paths.is_empty() {
            return Err(RULES.needs("paths"));
        }
        let (paths, action) = (layer.guarded_paths(paths), action.map_or(GUARD.default_action(), Action::from));
        Ok(Some(Self { paths, only, action, reason, origin: layer.origin.clone() }))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let settings = json!({"paths": self.paths.lines(), "only": self.only, "reason": self.reason});
        Some(Shown::new(Some(self.action), settings, vec![&self.origin.source]))
    }
}

fn instructions(policy: &Policy) -> Vec<Message> {
    let sentence = |rule: &Rule| {
        let paths = instruction::codes(rule.paths.lines());
        let deed = match rule.only {
            None => m::deed(paths),
            Some(Only::Existing) => m::change_existing(paths),
            Some(Only::Committed) => m::change_committed(paths),
        };
        instruction::rule(rule.action, deed, instruction::own_words(rule.reason.as_deref()))
    };
    RULES.get(policy).iter().flat_map(sentence).collect()
}

fn check(context: &GuardContext) -> Vec<Finding> {
    let mut hits = Vec::new();
    for written in context.written() {
        for policy in context.policies_over(&written.target.path) {
            for rule in RULES.get(&policy) {
                if let Some(path) = protected(context, written, rule) {
                    let advice = rule.origin.source.quoting(rule.reason.as_deref());
                    let advice = advice.or_else(|| rule.only.map(|_| m::add_a_file()));
                    hits.push(((written.cap(rule.action), advice, rule.origin.place()), path));
                }
            }
        }
    }
    let finding = |((action, instead, place), paths): (_, Vec<_>)| Finding {
        instead,
        ..Finding::new(GUARD, action, m::writes_protected(context.world.listed(&paths))).by_rule(place)
    };
    grouped(hits).into_iter().map(finding).collect()
}

fn protected(context: &GuardContext, written: &Written, rule: &Rule) -> Option<PathBuf> {
    let Some(only) = rule.only else { return context.covered(written, &rule.paths) };
    let disk = context.world.untouched();
    context.covered_where(written, &rule.paths, |path| match only {
        Only::Existing => disk.kind(path).is_some_and(|kind| kind != Kind::Folder),
        Only::Committed => !disk.is_folder(path) && disk.committed_content(path).is_some(),
    })
}

/// Whether a new file may be written.
pub fn permits(context: &GuardContext, path: &Path) -> bool {
    let forbids = |rule: &Rule| rule.action >= Action::Ask && rule.only.is_none() && rule.paths.covers(path, false);
    !context.policies_over(path).iter().any(|policy: &Rc<Policy>| RULES.get(policy).iter().any(forbids))
}

mod m {
    crate::messages! {
        writes_protected(files) { en: "This would change {files}, which the policy protects.", ja: "ポリシーで保護されている {files} を変更しようとしています。" }
        deed(paths) { en: "change {paths}", ja: "{paths} を変更する" }
        add_a_file() { en: "Add a new file instead.", ja: "代わりに新しいファイルを追加してください。" }
        change_existing(paths) { en: "change an existing file in {paths}", ja: "{paths} の既存のファイルを変更する" }
        change_committed(paths) { en: "change a committed file in {paths}", ja: "{paths} のコミット済みのファイルを変更する" }
    }
}
