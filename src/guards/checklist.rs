//! `[checklist]`: an agent does not stop while listed items are unchecked.

use std::collections::BTreeSet;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::instruction;
use super::secret_names::is_secret;
use super::spec::GuardSpec;
use crate::model::effect::{Filter, Target};
use crate::model::limits;
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::{Action, Guard};
use crate::platform::files;
use crate::policy::demands::{Demand, DemandTable, Demands, StatedTerms};
use crate::policy::{Globs, Layer, PlainAction, Policies, Policy, Problem, Role, Shape, Source, When, checklist};
use crate::sim::world::{Kind, Links, World};

pub const GUARD: Guard = Guard::new("checklist", Action::Deny);

pub static SPEC: GuardSpec = GuardSpec {
    guard: GUARD,
    summary: "Stopping while a listed file still has an unchecked item.",
    table: Shape::rules(&CHECKLISTS),
    // This guard acts when an agent stops, not before a call.
    check: |_| Vec::new(),
    instructions: |policy| {
        CHECKLISTS.in_force(policy).map(|demand| m::finish_first(instruction::codes(demand.list.lines()))).collect()
    },
    docs: "An agent that tries to stop is sent back to work while a file in `files` has a `- [ ]` item outside a code fence or a
comment. Any bullet or number will do, and so will `- []` and the full-width forms, such as `－ ［　］`. If a fence or comment that is
never closed hides an item, the user is told.
After `max_blocks` times in a row with nothing ticked, the agent may stop, and the user is told.",
    examples: &[],
};

/// Some clients never overrule a Stop hook, so no file may keep an agent going for long.
const MOST_BLOCKS: u32 = 20;

pub static CHECKLISTS: Demands<Checklist> = Demands::ALL;

#[derive(Deserialize, JsonSchema)]
pub struct Checklist {
    /// "deny", the default, and "ask" send the agent back to work. "remind" only tells the user.
    action: Option<PlainAction>,
    /// Markdown files with `- [ ]` items, as `.gitignore` lines.
    files: Option<Vec<String>>,
    /// How often in a row an agent is sent back without ticking an item. The default is 3, and the most is 20.
    #[schemars(range(max = MOST_BLOCKS))]
    max_blocks: Option<u32>,
    /// Which agents are held to the list. "edited" spares one that wrote nothing. The default is "always".
    when: Option<When>,
    /// Whether subagents are held to the list too. They are not by default.
    subagents: Option<bool>,
}

impl DemandTable for Checklist {
    type List = Globs;
    const TABLE: &'static str = GUARD.name();

    fn split(self, layer: &mut Layer) -> (Option<Globs>, StatedTerms) {
        let Self { action, files, max_blocks, when, subagents } = self;
        let max_blocks = max_blocks.map(|count| layer.clamped("max_blocks", count, 0, MOST_BLOCKS));
        let terms = StatedTerms { max_blocks, when, subagents, ..StatedTerms::action(action) };
        (files.map(|lines| layer.paths(lines, Role::Tightens)), terms)
    }

    fn show(Demand { list, terms, .. }: &Demand<Globs>) -> Value {
        json!({"files": list.lines(), "max_blocks": terms.max_blocks, "when": terms.when, "subagents": terms.subagents})
    }
}

#[derive(Default)]
pub struct Unfinished {
    /// Each unchecked item, with its file and line.
    pub items: Vec<Message>,
    /// Why a listed file could not be read in full.
    pub faults: Vec<Message>,
}

pub fn read<'a>(
    world: &World,
    policies: &Policies,
    demands: impl IntoIterator<Item = &'a Demand<Globs>>,
) -> Unfinished {
    let (view, mut unfinished) = (world.untouched(), Unfinished::default());
    let files: BTreeSet<_> = demands.into_iter().flat_map(|demand| listed(world, demand)).collect();
    for path in files.iter().filter(|path| !is_secret(policies, &view, path)) {
        match files::read_regular(path, limits::FILE_BYTES) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                unfinished.faults.extend(
                    matches!(text, std::borrow::Cow::Owned(_)).then(|| m::checklist_not_utf8(world.shown(path))),
                );
                let checklist::Unchecked { items, left_open } = checklist::unchecked(&text);
                unfinished.items.extend(items.iter().map(|item| m::item(world.shown(path), item.line, &item.text)));
                unfinished.faults.extend(left_open.map(|line| m::left_open(world.shown(path), line)));
            }
            Err(cause) => unfinished.faults.push(m::checklist_unreadable(world.shown(path), cause)),
        }
    }
    unfinished
}

/// The files that a project's `[checklist]` names without a wildcard, and that are not there. This walks the project, so
/// it is not done while a policy loads.
pub fn missing_files(policy: &Policy) -> Vec<Problem> {
    let mut problems = Vec::new();
    for demand in CHECKLISTS.in_force(policy).filter(|demand| !matches!(demand.origin.source, Source::User(_))) {
        let found = listed(&World::new(demand.list.base(), None), demand);
        let is_there = |line: &str| {
            let name = line.trim_start_matches("./").trim_matches('/');
            demand.list.base().join(name).exists()
                || found.iter().any(|file| file.ancestors().any(|path| path.ends_with(name)))
        };
        let is_one_file =
            |line: &&String| !pattern::has_wildcard(line) && !line.starts_with(['!', '~']) && !line.contains('\\');
        let absent = demand.list.absent(is_there);
        problems.extend(
            absent.iter().filter(is_one_file).map(|line| Problem::at(&demand.origin, m::checklist_missing(line))),
        );
    }
    problems
}

/// A repository's list names only its own files.
fn listed(world: &World, demand: &Demand<Globs>) -> Vec<PathBuf> {
    let (view, globs) = (world.untouched(), &demand.list);
    let filter = Filter { follows_links: true, ..Filter::default() };
    let found = globs.reaches().into_iter().flat_map(|named| {
        let root = Target { path: view.resolve(&named, Links::Follow), named, doubt: None };
        view.reach(&root, &filter, &|file| globs.covers(&file.named, false)).files
    });
    let is_own = |path: &PathBuf| {
        (!demand.origin.source.is_project() || path.starts_with(globs.base())) && world.kind(path) != Some(Kind::Folder)
    };
    // A worktree or another project inside this one has its own lists.
    let is_nested = |path: &PathBuf| {
        crate::platform::places::checkout_top(path)
            .is_some_and(|top| top != globs.base() && top.starts_with(globs.base()))
    };
    found.map(|file| file.path).filter(|path| is_own(path) && !is_nested(path)).collect()
}

mod m {
    crate::messages! {
        item(file, line, text) { en: "- {file}:{line}: {text}", ja: "- {file}:{line}: {text}" }
        checklist_unreadable(file, cause) { en: "The checklist {file} cannot be read ({cause}).", ja: "チェックリスト {file} を読み取れません（{cause}）。" }
        checklist_not_utf8(file) {
            en: "The checklist {file} is not UTF-8 text, so items may be missed. Save it as UTF-8.",
            ja: "チェックリスト {file} の文字コードが UTF-8 ではないため、項目を見落とすおそれがあります。UTF-8 で保存し直してください。",
        }
        left_open(file, line) {
            en: "{file}:{line} opens a code fence or a comment that is never closed, so the unchecked items below it do not count.",
            ja: "{file}:{line} で始まるコードブロックまたはコメントが閉じていないため、それより下の未完了の項目は数えられていません。",
        }
        finish_first(files) {
            en: "Before you finish, do and tick every `- [ ]` item in {files}.",
            ja: "作業を終える前に、{files} の `- [ ]` の項目をすべて完了し、チェックを付けてください。",
        }
        checklist_missing(file) { en: "The checklist {file} does not exist, so it holds no agent back.", ja: "チェックリスト {file} が存在しないため、この指定は働きません。" }
    }
}
