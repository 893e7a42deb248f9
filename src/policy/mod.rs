//! The policy in force in one folder: built-in defaults, the user's file, the project's files, and
//! last the user's exceptions for that project. `docs/policy.md` is the reference.
//!
//! This folder knows how a setting is read, merged and trusted, but not which guards exist. Each guard
//! declares its own [`Key`]s, and whoever loads a policy passes in their [`Table`]s.

pub mod allow;
mod as_meant;
pub mod backup;
pub mod checklist;
mod command_patterns;
mod command_words;
mod default_branch;
pub mod demands;
mod entries;
pub mod example;
pub mod gate;
mod general;
mod globs;
mod in_force;
mod key;
pub mod kinds;
mod layer;
mod load;
mod mask;
mod policies;
mod problem;
mod read;
mod schema;
mod scripts;
mod site;
mod source;
mod table;
mod trust;

pub use as_meant::names::Form;
pub use as_meant::text::Role;
pub use command_patterns::CommandPatterns;
pub use demands::When;
pub use entries::{Entries, Entry};
pub use gate::Moment;
pub use general::{all_tables, file_schema};
pub use globs::Globs;
pub use in_force::Policy;
pub use key::Key;
pub use kinds::PlainAction;
pub use layer::Layer;
pub use policies::Policies;
pub use problem::Problem;
pub use source::{Origin, Source};
pub use table::{Shape, Shown, Table};
pub use trust::Request;
