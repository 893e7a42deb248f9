//! Every call that only Unix has.

pub mod command_line;
pub mod files;
pub mod names;
pub mod process;
pub mod replace;
