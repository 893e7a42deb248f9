//! The scripts in `package.json`, and the programs that run them.

mod helpers;
mod managers;
mod manifest;
mod workspaces;

pub use helpers::{find, is_node_program, node_run};
pub use managers::scripts;
pub use manifest::{Invocation, Package};
