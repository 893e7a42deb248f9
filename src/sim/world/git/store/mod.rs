//! Reads a repository as it is on disk. Nothing here knows what the call has changed, and nothing is written.
//!
//! libgit2 reads objects, reftables and the syntax of settings. The index, the refs and the ignore rules are
//! read here, because libgit2 refuses some valid forms of them and loads the others whole.

mod attributes;
mod checkout;
mod commit_graph;
mod compare;
mod conflicts;
mod entry;
mod graph;
mod ignore;
mod index;
mod index_extensions;
mod index_file;
mod objects;
mod parallel;
mod refs;
mod settings;
mod squash;
mod staged;
mod stashes;
mod tree;
mod untracked;
mod untracked_cache;

pub use checkout::{Checkout, StashTrees};
pub use compare::Comparison;
pub use conflicts::Operation;
pub use entry::Entry;
pub use graph::Unheld;
pub use ignore::Ignores;
pub use refs::Pointer;
pub use settings::{ConfigFiles, Settings, config_key, is_true};
pub use untracked::{Listing, Untracked};
