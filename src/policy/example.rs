//! `[[example]]`: a call and the verdict that it should get, which `monban test` checks.

use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::entries::{Entries, Entry};
use super::layer::Layer;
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
    pub entry: Given,
    /// Where it is judged.
    pub folder: Rc<Path>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(extend("required" = ["expect"]))]
pub struct Given {
    /// A shell command. It is judged at the project's root, and never run.
    pub command: Option<String>,
    /// Or a path that a file tool writes.
    pub write: Option<String>,
    /// Or a path that a file tool reads.
    pub read: Option<String>,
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

impl Entry for Example {
    type Given = Given;
    const TABLE: &'static str = "example";

    fn new(entry: Given, layer: &mut Layer) -> Result<Option<Self>, Message> {
        match [&entry.command, &entry.write, &entry.read].into_iter().flatten().count() {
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
            en: "It needs exactly one of `command`, `write` and `read`.",
            ja: "`command`、`write`、`read` のうち 1 つだけを指定してください。",
        }
    }
}
