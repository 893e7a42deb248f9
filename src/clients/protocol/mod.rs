//! What the clients' hook protocols have in common.

pub mod answer;
pub mod event;
pub mod json;
pub mod mcp;
pub mod output;
pub mod tools;
