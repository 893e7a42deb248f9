//! Every call that only Unix has.

pub mod files;
pub mod names;
pub mod process;
