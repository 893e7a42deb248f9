//! The entries of a policy's lists, read as their writer meant them. An entry that could never match as it
//! stands is mended where the meaning is plain, and is an error where it is not.
//!
//! An entry that could match, but hardly will, stays in force as it is written. What it plainly means is added beside it,
//! or else there is a doubt about it, which is reported like an error.

pub mod commands;
pub mod names;
pub mod paths;
pub mod text;
