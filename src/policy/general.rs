//! What a policy file may say besides the guards' tables, and the schema of the whole file.

use serde_json::{Value, json};

use super::as_meant::names::Form;
use super::as_meant::text::Role;
use super::in_force::Policy;
use super::key::{AnyKey, Key, Kind};
use super::kinds::unite;
use super::layer::Layer;
use super::problem::shortened;
use super::table::{GuardTables, Table};
use super::{allow, backup, example, mask, schema};
use crate::model::message::Language;

/// The tables that belong to no guard.
static TABLES: &[&Table] = &[
    &allow::TABLE,
    &backup::TABLE,
    &mask::TABLE,
    // The examples come last, as they do in a file.
    &example::TABLE,
];

/// The keys that stand above the first table.
pub(super) static TOP_KEYS: &[&dyn AnyKey] = &[&MIN_VERSION, &LANGUAGE, &WRAPPERS];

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

static MIN_VERSION: Key<MinVersionKind> = Key {
    name: "min_version",
    doc: "The oldest monban that understands this file, such as \"0.1.0\". An older one says so, and applies what it knows.",
    kind: MinVersionKind,
};

struct MinVersionKind;

impl Kind for MinVersionKind {
    type AsWritten = String;
    type Merged = ();

    fn built_in(&self) {}

    fn merge(&self, _: &str, (): &mut (), given: String, layer: &mut Layer) {
        const OWN: &str = env!("CARGO_PKG_VERSION");
        match version(&given) {
            None => layer.report(m::no_version(shortened(&given))),
            needed if needed > version(OWN) => layer.report(m::too_old(shortened(&given), OWN)),
            Some(_) => {}
        }
    }

    fn show(&self, (): (), _: &Policy) -> Value {
        Value::Null
    }
}

/// The numbers of `1`, `v1.2` or `>= 1.2.3-rc1`.
fn version(text: &str) -> Option<[u64; 3]> {
    let mut parts = text.trim().trim_start_matches(['>', '=', ' ', 'v']).split(['-', '+']).next()?.split('.');
    let mut number = || parts.next().map_or(Some(0), |part| part.parse().ok());
    let numbers = [number()?, number()?, number()?];
    parts.next().is_none().then_some(numbers)
}

static LANGUAGE: Key<LanguageKind> = Key {
    name: "language",
    doc: "The language of monban's messages. By default it follows `LC_ALL`, `LC_MESSAGES` and `LANG`.",
    kind: LanguageKind,
};

struct LanguageKind;

impl Kind for LanguageKind {
    type AsWritten = Language;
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
    type AsWritten = Vec<String>;
    type Merged = ();

    fn built_in(&self) {}

    fn merge(&self, key: &str, (): &mut (), given: Vec<String>, layer: &mut Layer) {
        let admitted = layer.admitted_items(key, given.clone());
        let mut given = layer.names(given, Form::Words, Role::Loosens);
        unite(
            &mut layer.policy.wrappers,
            admitted.iter().flat_map(|entry| Form::Words.read(entry, Role::Loosens).entries).collect(),
        );
        given.retain(|name| !layer.policy.wrappers.contains(name));
        layer.policy.untrusted_wrappers.extend(given);
    }

    fn show(&self, (): (), policy: &Policy) -> Value {
        json!(policy.wrappers)
    }
}

mod m {
    crate::messages! {
        no_version(text) {
            en: "`min_version` is ignored, because `{text}` is not a version such as \"0.1.0\".",
            ja: "`{text}` は \"0.1.0\" のようなバージョン番号ではないため、`min_version` は無視されます。",
        }
        too_old(needed, own) {
            en: "This policy needs monban {needed} or later, but this is {own}, so some of its rules may not hold. Upgrade monban.",
            ja: "このポリシーには monban {needed} 以降が必要ですが、使用中のバージョンは {own} です。一部のルールが適用されないおそれがあるため、monban を更新してください。",
        }
    }
}
