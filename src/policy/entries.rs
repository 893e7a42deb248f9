//! A list of rules such as `[[protect]]`. Every file's entries are added to those of the others.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::in_force::Policy;
use super::layer::Layer;
use super::read::Written;
use super::schema;
use super::table::{Rules, Shown};
use crate::model::message::Message;

/// One rule in force.
pub trait Entry: Sized + 'static {
    /// What a file says. Each key must be optional, and the doc comments become the schema.
    type AsWritten: DeserializeOwned + JsonSchema;
    const TABLE: &'static str;
    /// A fault in any key drops the whole entry. This is for an entry that would reach further without that key.
    const ALL_OR_NOTHING: bool = false;

    /// `Err` says why the entry makes no sense, and `None` leaves it out in silence.
    fn new(given: Self::AsWritten, layer: &mut Layer) -> Result<Option<Self>, Message>;
    fn show(&self) -> Option<Shown<'_>>;
}

pub struct Entries<E>(PhantomData<fn() -> E>);

impl<E: Entry> Entries<E> {
    pub const ALL: Self = Self(PhantomData);

    pub fn get<'p>(&self, policy: &'p Policy) -> &'p [E] {
        policy.value::<Vec<E>>(E::TABLE).map_or(&[], Vec::as_slice)
    }

    /// Why an entry with an empty `key` makes no sense.
    pub fn needs(&self, key: &str) -> Message {
        m::needs(key)
    }

    pub fn needs_either(&self, one: &str, other: &str) -> Message {
        m::needs_either(one, other)
    }
}

impl<E: Entry> Rules for Entries<E> {
    fn schema(&self) -> Value {
        schema::of::<Vec<E::AsWritten>>()
    }

    fn apply(&self, written: &Written, layer: &mut Layer) {
        let is_table = |item: &Written| item.get_ref().is_table();
        let Some(items) = written.get_ref().as_array().filter(|items| items.iter().all(is_table)) else {
            return layer.report_wrong_header(E::TABLE, &format!("[[{}]]", E::TABLE));
        };
        let mut entries: Vec<E> = layer.policy.take_value(E::TABLE).unwrap_or_default();
        for item in items.iter() {
            let known_problems = layer.policy.problems.len();
            let Some(given) = layer.read_table(E::TABLE, item) else { continue };
            let is_faulty = layer.policy.problems.len() > known_problems;
            match if is_faulty && E::ALL_OR_NOTHING { Err(m::has_fault()) } else { E::new(given, layer) } {
                Ok(entry) => entries.extend(entry),
                Err(cause) => layer.report(m::entry_ignored(E::TABLE, cause)),
            }
        }
        layer.policy.put_value(E::TABLE, entries);
    }

    fn show<'p>(&self, policy: &'p Policy) -> Vec<Shown<'p>> {
        self.get(policy).iter().filter_map(E::show).collect()
    }
}

mod m {
    crate::messages! {
        entry_ignored(table, cause) { en: "This [[{table}]] is ignored. {cause}", ja: "この [[{table}]] は無視されます。{cause}" }
        needs(key) { en: "It has no `{key}`.", ja: "`{key}` がありません。" }
        needs_either(one, other) { en: "It has neither `{one}` nor `{other}`.", ja: "`{one}` も `{other}` もありません。" }
        has_fault() { en: "One of its keys is wrong.", ja: "キーのいずれかに誤りがあります。" }
    }
}
