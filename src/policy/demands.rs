//! Tables such as `[scope]`, `[branch]` and `[checklist]`, where every file's list must be satisfied.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::in_force::Policy;
use super::kinds::PlainAction;
use super::layer::Layer;
use super::read::Written;
use super::schema;
use super::source::Origin;
use super::table::{Rules, Shown};
use crate::model::verdict::Action;

/// What a file says in such a table. Each key must be optional, and the doc comments become the schema.
pub trait DemandTable: DeserializeOwned + JsonSchema {
    type List: 'static;
    const TABLE: &'static str;

    fn split(self, layer: &mut Layer) -> (Option<Self::List>, StatedTerms);
    /// The keys of one file's demand, for `monban rules`.
    fn show(demand: &Demand<Self::List>) -> Value;
}

/// One file's list, and how firmly it is asked for.
#[derive(Debug)]
pub struct Demand<T> {
    pub list: T,
    pub terms: Terms,
    pub origin: Origin,
}

/// All but `action` concern checklists alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub action: Action,
    pub max_blocks: u32,
    pub when: When,
    pub subagents: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    /// Only an agent that wrote a file.
    Edited,
    /// Every agent. This is the default.
    Always,
}

/// The [`Terms`] that one table spells out.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct StatedTerms {
    pub action: Option<Action>,
    pub max_blocks: Option<u32>,
    pub when: Option<When>,
    pub subagents: Option<bool>,
}

impl StatedTerms {
    pub fn action(action: Option<PlainAction>) -> Self {
        Self { action: action.map(Action::from), ..Self::default() }
    }

    fn over(self, terms: Terms) -> Terms {
        Terms {
            action: self.action.unwrap_or(terms.action),
            max_blocks: self.max_blocks.unwrap_or(terms.max_blocks),
            when: self.when.unwrap_or(terms.when),
            subagents: self.subagents.unwrap_or(terms.subagents),
        }
    }

    fn loosens(self, old: Terms) -> bool {
        let new = self.over(old);
        new.action < old.action
            || new.max_blocks < old.max_blocks
            || new.when < old.when
            || (old.subagents && !new.subagents)
    }
}

/// The demands of the layers so far, and the terms that a later one inherits.
struct Merged<T> {
    all: Vec<Demand<T>>,
    inherited: Terms,
}

pub struct Demands<D>(PhantomData<fn() -> D>);

impl<D: DemandTable> Demands<D> {
    pub const ALL: Self = Self(PhantomData);

    pub fn in_force<'p>(&self, policy: &'p Policy) -> impl Iterator<Item = &'p Demand<D::List>> + use<'p, D> {
        let all = policy.value::<Merged<D::List>>(D::TABLE).into_iter().flat_map(|merged| &merged.all);
        all.filter(|demand| demand.terms.action != Action::Off)
    }
}

impl<D: DemandTable> Rules for Demands<D> {
    fn schema(&self) -> Value {
        schema::of::<D>()
    }

    /// Terms given with a list are for that list. Without one, or in an exception, they are for all so far.
    fn apply(&self, written: &Written, layer: &mut Layer) {
        if !written.get_ref().is_table() {
            return layer.report_wrong_header(D::TABLE, &format!("[{}]", D::TABLE));
        }
        let Some(table) = layer.read_table::<D>(D::TABLE, written) else { return };
        let (list, stated) = table.split(layer);
        let built_in = Terms { action: Action::Deny, max_blocks: 3, when: When::Always, subagents: false };
        let mut merged = layer.policy.take_value(D::TABLE).unwrap_or(Merged { all: Vec::new(), inherited: built_in });
        let terms = stated.over(merged.inherited);
        if (list.is_none() || layer.is_exception()) && stated != StatedTerms::default() {
            let loosens =
                stated.loosens(merged.inherited) || merged.all.iter().any(|earlier| stated.loosens(earlier.terms));
            if layer.admits(D::TABLE, &stated, loosens) {
                merged.inherited = terms;
                merged.all.iter_mut().for_each(|earlier| earlier.terms = stated.over(earlier.terms));
            }
        }
        merged.all.extend(list.map(|list| Demand { list, terms, origin: layer.origin.clone() }));
        layer.policy.put_value(D::TABLE, merged);
    }

    fn show<'p>(&self, policy: &'p Policy) -> Vec<Shown<'p>> {
        let show = |demand: &'p Demand<D::List>| {
            let own = &demand.origin.source;
            let others = policy.sources(D::TABLE).into_iter().filter(|other| *other != own);
            Shown::new(Some(demand.terms.action), D::show(demand), [own].into_iter().chain(others).collect())
        };
        self.in_force(policy).map(show).collect()
    }
}
