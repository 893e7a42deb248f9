//! One key of a policy file. Its declaration is the only place that knows it: reading, merging, trust,
//! `monban rules`, the schema and the table in `docs/policy.md` all follow from there.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::in_force::Policy;
use super::layer::Layer;
use super::read::Written;
use super::schema;

pub struct Key<K> {
    /// With its table, as in `git_push.protected`.
    pub name: &'static str,
    /// Full sentences for editors and the manual, which also give the default.
    pub doc: &'static str,
    /// One of [`super::kinds`].
    pub kind: K,
}

/// The type of a key, and how the layers' values merge.
pub trait Kind: Sync {
    /// What a file says.
    type AsWritten: DeserializeOwned + JsonSchema;
    /// What the layers add up to.
    type Merged: Clone + 'static;

    fn built_in(&self) -> Self::Merged;
    fn merge(&self, key: &str, merged: &mut Self::Merged, given: Self::AsWritten, layer: &mut Layer);
    /// For `monban rules`, which leaves out a null.
    fn show(&self, merged: Self::Merged, policy: &Policy) -> Value;
}

impl<K: Kind> Key<K> {
    pub fn get(&self, policy: &Policy) -> K::Merged {
        policy.value(self.name).cloned().unwrap_or_else(|| self.kind.built_in())
    }
}

/// A [`Key`] of any kind, so that a table can list its keys.
pub trait AnyKey: Sync {
    /// The name within its table.
    fn short_name(&self) -> &'static str;
    fn schema(&self) -> Value;
    fn apply(&self, written: &Written, layer: &mut Layer);
    fn show(&self, policy: &Policy) -> Value;
}

impl<K: Kind> AnyKey for Key<K> {
    fn short_name(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(_, name)| name)
    }

    fn schema(&self) -> Value {
        schema::described(self.doc, schema::of::<K::AsWritten>())
    }

    fn apply(&self, written: &Written, layer: &mut Layer) {
        let Some(given) = layer.read(self.name, written) else { return };
        let mut merged = self.get(layer.policy);
        self.kind.merge(self.name, &mut merged, given, layer);
        layer.policy.put_value(self.name, merged);
    }

    fn show(&self, policy: &Policy) -> Value {
        self.kind.show(self.get(policy), policy)
    }
}
