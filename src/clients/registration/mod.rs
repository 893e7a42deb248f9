//! monban's place in a client's settings.
//!
//! [`interface`] is what `install` and `doctor` use. The other files serve every client that lists its hooks in a
//! settings file, which needs only to implement [`format::HookFormat`].

pub mod absence;
mod edit;
mod examine;
pub mod format;
mod hook_files;
pub mod interface;
mod json;
pub mod launch;
pub mod layout;
pub mod matcher;
mod plan;
pub mod settings;
pub mod sources;
pub mod toml;
