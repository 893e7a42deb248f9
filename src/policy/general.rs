//! What a policy file may say besides the guards' tables, and the schema of the whole file.

use serde_json::{Value, json};

use super::in_force::Policy;
use super::key::{AnyKey, Key, Kind};
use super::kinds::unite;
use super::layer::Layer;
use super::table::{GuardTables, Table};
use super::{backup, example, mask, schema};
use crate::model::message::Language;

/// The tables that belong to no guard.
static TABLES: &[&Table] = &[
    &backup::TABLE,
    &mask::TABLE,
    // The examples come last, as they do in a file.
    &example::TABLE,
];

/// The keys that stand above the first table.
pub(super) static TOP_KEYS: &[&dyn AnyKey] = &[&LANGUAGE, &WRAPPERS];

/// The table in the user's file that holds private exceptions.
pub(super) const EXCEPTIONS: &str = "project";

/// Every table that a file may have.
pub fn all_tables(guards: GuardTables) -> Vec<Table> {
    guards().into_iter().filter(Table::is_settable).chain(TABLES.iter().map(|&&table| table)).collect()
}

pub fn file_schema(guards: GuardTables) -> Value {
    let exceptions = json!({
        "description": "In the user's file only: private exceptions, by the project's folder, such as \"~/dotfiles\".",
        "type": "object",
        "additionalProperties": {"$ref": "#"},
    });
    let keys = TOP_KEYS.iter().map(|key| (key.short_name(), key.schema()));
    let tables = all_tables(guards).into_iter().map(|table| (table.name, table.schema()));
    let mut file = schema::table(keys.chain(tables).chain([(EXCEPTIONS, exceptions)]));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "monban policy",
        "description": "Rules for coding agents, enforced by monban before every tool call.",
        "type": "object",
        "properties": file["properties"].take(),
        "additionalProperties": false,
    })
}

static LANGUAGE: Key<LanguageKind> = Key {
    name: "language",
    doc: "The language of monban's messages. By default it follows `LC_ALL`, `LC_MESSAGES` and `LANG`.",
    kind: LanguageKind,
};

struct LanguageKind;

impl Kind for LanguageKind {
    type Given = Language;
    type Merged = ();

    fn built_in(&self) {}

    fn merge(&self, key: &str, (): &mut (), given: Language, layer: &mut Layer) {
        if layer.admits(key, &given, false) {
            layer.policy.language = given;
        }
    }

    fn show(&self, (): (), policy: &Policy) -> Value {
        json!(policy.language)
    }
}

static WRAPPERS: Key<WrappersKind> = Key {
    name: "wrappers",
    doc: "Programs that just run their arguments, as `nice` does. `rtk` is built in.",
    kind: WrappersKind,
};

/// A wrapper shows monban more commands, but can also make it believe in a backup or a `cd`.
struct WrappersKind;

impl Kind for WrappersKind {
    type Given = Vec<String>;
    type Merged = ();

    fn built_in(&self) {}

    fn merge(&self, key: &str, (): &mut (), mut given: Vec<String>, layer: &mut Layer) {
        let admitted = layer.admitted_items(key, given.clone());
        unite(&mut layer.policy.wrappers, admitted);
        given.retain(|name| !layer.policy.wrappers.contains(name));
        layer.policy.untrusted_wrappers.extend(given);
    }

    fn show(&self, (): (), policy: &Policy) -> Value {
        json!(policy.wrappers)
    }
}
