//! Works out what a call would do. It reads the disk and git, and writes nothing.

pub mod budget;
pub mod call;
pub mod context;
pub mod programs;
pub mod shell;
pub mod tasks;
pub mod world;
