//! `[[example]]`: a call and the verdict that it should get, which `monban test` checks.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::entries::{Entries, Entry};
use super::layer::Layer;
use super::problem::shortened;
use super::table::{Shape, Shown, Table};
use crate::model::message::Message;
use crate::model::verdict::Decision;

pub static TABLE: Table = Table::new(
    Example::TABLE,
    "Calls and the verdicts that they should get, checked by `monban test`.",
    Shape::rules(&EXAMPLES).own_repository_only(),
);

pub static EXAMPLES: Entries<Example> = Entries::ALL;

#[derive(Debug)]
pub struct Example {
    pub entry: AsWritten,
    /// Where it is judged.
    pub folder: Rc<Path>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["expect"]))]
pub struct AsWritten {
    /// A shell command. It is judged beside the policy file, and never run.
    pub command: Option<String>,
    /// Or a path that a file tool writes.
    pub write: Option<String>,
    /// Or a path that a file tool reads.
    pub read: Option<String>,
    /// Or a regular expression that a search tool looks for in the whole folder.
    pub search: Option<String>,
    /// The text that `write` writes.
    pub content: Option<String>,
    /// The branch that is checked out. With this or any of the next four keys, the example gets a project of its own.
    pub branch: Option<String>,
    /// Files that are committed and unchanged.
    pub files: Vec<String>,
    /// Files that are committed, and have an uncommitted edit.
    pub edited: Vec<String>,
    /// Files that are on disk, and not in git.
    pub untracked: Vec<String>,
    /// The text of some files, by their paths. One that no list names is untracked.
    pub contents: BTreeMap<String, String>,
    /// The verdict that the call should get.
    pub expect: Option<Expected>,
    /// The guard that should give it, such as "protect".
    pub guard: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    /// No objection.
    Allow,
    /// A reminder, and the call runs.
    #[serde(alias = "remind")]
    Context,
    /// The user decides.
    Ask,
    /// The call is refused.
    Deny,
}

impl From<Expected> for Decision {
    fn from(expected: Expected) -> Self {
        match expected {
            Expected::Allow => Self::Allow,
            Expected::Context => Self::Context,
            Expected::Ask => Self::Ask,
            Expected::Deny => Self::Deny,
        }
    }
}

impl AsWritten {
    fn stated_paths(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(&self.edited).chain(&self.untracked).chain(self.contents.keys())
    }

    pub fn has_own_project(&self) -> bool {
        self.branch.is_some() || self.stated_paths().next().is_some()
    }
}

impl Entry for Example {
    type AsWritten = AsWritten;
    const TABLE: &'static str = "example";
    const ALL_OR_NOTHING: bool = true;

    fn new(entry: AsWritten, layer: &mut Layer) -> Result<Option<Self>, Message> {
        // These files are really written, from a file that anybody may have committed.
        let is_plain = |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let stays_inside =
            |path: &&String| !path.is_empty() && Path::new(path.trim_start_matches("./")).components().all(is_plain);
        if let Some(path) = entry.stated_paths().find(|path| !stays_inside(path)) {
            return Err(m::outside_project(shortened(path)));
        }
        entry.guard.iter().try_for_each(|name| layer.check_guard_name(name))?;
        match [&entry.command, &entry.write, &entry.read, &entry.search].into_iter().flatten().count() {
            1 if entry.expect.is_none() => Err(EXAMPLES.needs("expect")),
            1 => Ok(Some(Self { entry, folder: layer.base.clone() })),
            _ => Err(m::needs_one_call()),
        }
    }

    fn show(&self) -> Option<Shown<'_>> {
        None
    }
}

mod m {
    crate::messages! {
        needs_one_call() {
            en: "It needs exactly one of `command`, `write`, `read` and `search`.",
            ja: "`command`、`write`、`read`、`search` のうち 1 つだけを指定してください。",
        }
        outside_project(path) { en: "`{path}` is not a path inside the project.", ja: "`{path}` はプロジェクト内のパスではありません。" }
    }
}
