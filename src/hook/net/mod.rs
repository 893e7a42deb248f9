//! The safety net: a project's only copies are saved ahead, and looked over after a call that could not be foreseen.
//!
//! `docs/safety-net.md` says what it promises. Around a call, the hooks only compare stamps. When one differs,
//! `refresh` makes the next checkpoint (`survey`), works out whose doing each change was (`sorting`) and what became
//! of each file (`fate`), and keeps the old versions as a backup.

mod before;
mod by_products;
mod events;
mod fate;
mod former_secrets;
mod holding;
mod likeness;
mod listing;
mod logging;
mod refresh;
mod repositories;
mod site;
mod sorting;
mod survey;
mod telling;

pub use before::{Passing, before_call};
pub use events::{accept_restored, after_call, catch_up, checkpoint};
pub use repositories::stashes;
pub use site::project_of;
