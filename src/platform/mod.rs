//! What differs between systems, paths included.

pub mod command_line;
pub mod files;
pub mod folder;
pub mod names;
pub mod path;
pub mod places;
pub mod process;
pub mod replace;
pub mod repository;
pub mod stamp;
