//! The vocabulary that every other module speaks. It is plain data, and does nothing to the disk.

pub mod agent;
pub mod effect;
pub mod limits;
pub mod pattern;
pub mod value;
pub mod verdict;
