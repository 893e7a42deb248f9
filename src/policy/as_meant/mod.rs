//! The entries of a policy's lists, read as their writer meant them. An entry that could never match as it
//! stands is mended where the meaning is plain, and is an error where it is not.
//!
//! An entry stays in force as it is written. A guess at what else it means is added only where that tightens the
//! policy. Where it would loosen, there is a doubt about the entry, which is reported like an error.

pub mod anchor;
pub mod commands;
pub mod names;
pub mod paths;
pub mod text;
