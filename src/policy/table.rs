//! One table of a policy file, such as `[git_push]`, `[backup]` or `[[protect]]`.

use serde_json::{Map, Value};

use super::in_force::Policy;
use super::key::AnyKey;
use super::kinds::PlainAction;
use super::layer::Layer;
use super::read::Written;
use super::schema;
use super::source::Source;
use crate::model::verdict::{Action, Guard};

/// Gives the tables of all guards. It is called only when there is a policy file to read.
pub type GuardTables = fn() -> Vec<Table>;

#[derive(Clone, Copy)]
pub struct Table {
    pub name: &'static str,
    pub doc: &'static str,
    pub guard: Option<Guard>,
    pub shape: Shape,
}

/// What a table holds.
#[derive(Clone, Copy)]
pub struct Shape {
    body: Body,
    can_back_up: bool,
    is_about_git: bool,
}

#[derive(Clone, Copy)]
enum Body {
    None,
    Keys(&'static [&'static dyn AnyKey]),
    Rules(&'static dyn Rules),
}

impl Shape {
    /// For a guard that no policy can change.
    pub const NO_TABLE: Self = Self::of(Body::None);

    /// These keys, and `action` if the table is a guard's.
    pub const fn keys(keys: &'static [&'static dyn AnyKey]) -> Self {
        Self::of(Body::Keys(keys))
    }

    /// [`Entries`](super::Entries) or [`Demands`](super::demands::Demands), which carry their own actions.
    pub const fn rules(rules: &'static dyn Rules) -> Self {
        Self::of(Body::Rules(rules))
    }

    /// `action` may also be `"backup"`.
    pub const fn can_back_up(self) -> Self {
        Self { can_back_up: true, ..self }
    }

    /// The table has no say in a repository that lies inside its own, such as a submodule.
    pub const fn own_repository_only(self) -> Self {
        Self { is_about_git: true, ..self }
    }

    const fn of(body: Body) -> Self {
        Self { body, can_back_up: false, is_about_git: false }
    }
}

/// A table that is read as a whole, because each file's rules stand beside those of the others.
pub trait Rules: Sync {
    fn schema(&self) -> Value;
    fn apply(&self, written: &Written, layer: &mut Layer);
    fn show<'p>(&self, policy: &'p Policy) -> Vec<Shown<'p>>;
}

/// A table or an entry as `monban rules` shows it.
pub struct Shown<'p> {
    pub action: Option<Action>,
    /// Keyed as in the file.
    pub settings: Map<String, Value>,
    pub sources: Vec<&'p Source>,
}

impl<'p> Shown<'p> {
    /// `settings` is a JSON object. Its nulls are left out.
    pub fn new(action: Option<Action>, settings: Value, sources: Vec<&'p Source>) -> Self {
        let mut settings = if let Value::Object(settings) = settings { settings } else { Map::new() };
        settings.retain(|_, value| !value.is_null());
        Self { action, settings, sources }
    }
}

impl Table {
    /// A table that belongs to no guard.
    pub const fn new(name: &'static str, doc: &'static str, shape: Shape) -> Self {
        Self { name, doc, guard: None, shape }
    }

    /// Whether a file may have this table.
    pub fn is_settable(&self) -> bool {
        !matches!(self.shape.body, Body::None)
    }

    /// Whether the table has one `action` for its whole guard.
    pub fn has_action(&self) -> bool {
        self.guard.is_some() && matches!(self.shape.body, Body::Keys(_))
    }

    pub(super) fn apply(&self, written: &Written, layer: &mut Layer) {
        if layer.encloses && self.shape.is_about_git {
            return;
        }
        layer.move_to(written);
        match self.shape.body {
            Body::None => {}
            Body::Keys(keys) => self.apply_keys(keys, written, layer),
            Body::Rules(rules) => rules.apply(written, layer),
        }
    }

    fn apply_keys(&self, keys: &[&dyn AnyKey], written: &Written, layer: &mut Layer) {
        let Some(table) = written.get_ref().as_table() else {
            return layer.report_wrong_header(self.name, &format!("[{}]", self.name));
        };
        for key in keys {
            if let Some(value) = table.get(key.short_name()) {
                key.apply(value, layer);
            }
        }
        // The action comes last, so that the other keys are weighed against the action of the layers below.
        if let (Some(guard), Some(value)) = (self.guard, table.get("action")) {
            self.apply_action(guard, value, layer);
        }
        let known: Vec<_> = keys.iter().map(|key| key.short_name()).chain(self.guard.map(|_| "action")).collect();
        for (key, value) in table.iter().filter(|(key, _)| !known.contains(&&**key.get_ref())) {
            layer.move_to(value);
            layer.report_unknown_key(self.name, key.get_ref(), &known);
        }
    }

    fn apply_action(&self, guard: Guard, written: &Written, layer: &mut Layer) {
        let key = format!("{}.action", self.name);
        let action = if self.shape.can_back_up {
            layer.read::<Action>(&key, written)
        } else {
            layer.read::<PlainAction>(&key, written).map(Action::from)
        };
        if let Some(action) = action
            && layer.admits(&key, &action, action < layer.policy.action(guard))
        {
            layer.policy.actions.insert(guard.name(), action);
        }
    }

    pub(super) fn schema(&self) -> Value {
        let action = |guard: Guard| {
            let choices = if self.shape.can_back_up { schema::of::<Action>() } else { schema::of::<PlainAction>() };
            let doc =
                format!("What happens when the guard fires. The default is \"{}\".", guard.default_action().name());
            ("action", schema::described(&doc, choices))
        };
        let body = match self.shape.body {
            Body::None => Value::Null,
            Body::Keys(keys) => schema::table(
                self.guard.map(action).into_iter().chain(keys.iter().map(|key| (key.short_name(), key.schema()))),
            ),
            Body::Rules(rules) => rules.schema(),
        };
        schema::described(self.doc, body)
    }

    /// What is in force, after all layers.
    pub fn show<'p>(&self, policy: &'p Policy) -> Vec<Shown<'p>> {
        match self.shape.body {
            Body::None => Vec::new(),
            Body::Keys(keys) => {
                let settings = keys.iter().map(|key| (key.short_name(), key.show(policy))).collect();
                vec![Shown::new(self.guard.map(|guard| policy.action(guard)), settings, policy.sources(self.name))]
            }
            Body::Rules(rules) => rules.show(policy),
        }
    }
}
