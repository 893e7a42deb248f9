//! What differs between systems, paths included.

pub mod command_line;
pub mod comparison;
pub mod files;
pub mod folder;
pub mod locale;
pub mod names;
pub mod path;
pub mod places;
pub mod process;
pub mod replace;
pub mod repository;
pub mod shell;
pub mod stall;
pub mod stamp;
