//! Questions about repositories. One is opened only for a call that needs it, and is never written.
//!
//! [`store`] reads what is on disk. The other files lay over it what the call has done so far.

mod additions;
pub(super) mod changes;
mod files;
mod history;
mod ignored;
mod listing;
mod locate;
mod only_copies;
pub(super) mod opened;
mod outgoing;
mod refs;
mod remote_branch;
mod settings;
pub(super) mod stashes;
pub(super) mod store;

pub use additions::Addition;
pub use changes::{GitOutput, Head, Printed, Saving};
pub use files::Holder;
pub use listing::IgnoredFiles;
pub use only_copies::{Lone, StagedVersion};
pub use outgoing::{Committed, Mismatch, NewCommit, Outgoing};
pub use remote_branch::RemoteBranch;
pub use store::{ConfigFiles, Operation, Settings, config_key, is_true};
