//! The vocabulary that every other module speaks. It is plain data, and does nothing to the disk.

pub mod age;
pub mod agent;
pub mod call;
pub mod credentials;
pub mod diagnosis;
pub mod dialect;
pub mod digest;
pub mod effect;
pub mod event;
pub mod limits;
pub mod lookalike;
pub mod markdown;
pub mod marks;
pub mod message;
pub mod pattern;
pub mod reply;
pub mod shared_messages;
pub mod truth;
pub mod url;
pub mod utf16;
pub mod value;
pub mod verdict;
