//! `[mask]`. Masking less lets secrets through, so that needs trust.

use super::as_meant::names::Form;
use super::in_force::Policy;
use super::key::Key;
use super::kinds::{Names, NeedsTrust, Single};
use super::table::{Shape, Table};
use crate::model::pattern;

pub static TABLE: Table = Table::new(
    "mask",
    "Replacing secrets in what the model sees of a tool's output.",
    Shape::keys(&[&ENABLED, &SHAPES, &EXCEPT]),
);

static ENABLED: Key<Single<bool>> = Key {
    name: "mask.enabled",
    doc: "Whether secrets in a tool's output are replaced with markers. They are by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToLower },
};

static SHAPES: Key<Single<bool>> = Key {
    name: "mask.shapes",
    doc: "Whether tokens, private keys and passwords in URLs are also masked by their form alone. They are by default.",
    kind: Single { default: true, needs_trust: NeedsTrust::ToLower },
};

static EXCEPT: Key<Names> = Key {
    name: "mask.except",
    doc: "Variables whose values are no secret, with `*` as a wildcard.",
    kind: Names::Exempt(Form::Words),
};

impl Policy {
    pub fn masks_output(&self) -> bool {
        ENABLED.get(self)
    }

    pub fn masks_shapes(&self) -> bool {
        SHAPES.get(self)
    }

    pub fn masks_variable(&self, name: &str) -> bool {
        !EXCEPT.get(self).iter().any(|wildcards| pattern::matches(wildcards, name))
    }
}
