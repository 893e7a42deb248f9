//! What a credential looks like, and how one is hidden. It reads no file, only text and the hook's own environment.
//!
//! There are two ways of hiding. *Masking* is exact, because the model must go on working with the output: it replaces
//! known values and credentials of a known form. *Redacting* is eager, for monban's own log and messages.

mod keys;
mod masker;
mod names;
pub mod pieces;
mod redact;
mod scan;
pub mod secrets;
pub mod settings;
mod shape;
mod spelling;
mod tokens;
mod urls;
mod values;

pub use masker::{MARKER_START, Masker, mask_secret_file};
pub use redact::redact;
pub use scan::{Credential, find, first_in_file};
pub use secrets::Secret;

#[cfg(test)]
mod tests;
