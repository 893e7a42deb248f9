//! Read-only questions about the disk and git, with what the call has changed so far laid over them.

mod disk;
mod disposable;
mod elsewhere;
mod flows;
mod git;
mod glob;
mod kind;
mod losses;
mod overlay;
mod scripts;
mod search;
mod spelling;
mod stream;
mod trace;
mod tree_listing;
mod view;

pub use disk::World;
pub use disposable::is_disposable_by_name;
pub use flows::{Arrival, Ending, Sink, environment_listing, inherited_variables};
pub use git::{Addition, Lone, StagedVersion};
pub use git::{Committed, Mismatch, NewCommit, Outgoing};
pub use git::{
    ConfigFiles, GitOutput, Head, IgnoredFiles, Operation, Printed, RemoteBranch, Saving, Settings, config_key, is_true,
};
pub use glob::Globbing;
pub use kind::Kind;
pub use losses::{History, Losses, LostRef, OnlyCopy};
pub use overlay::Overlay;
pub use scripts::{Fuel, ScriptLine};
pub use stream::Stream;
pub use trace::{Step, Trace};
pub use tree_listing::Extent;
pub use view::{Links, View, tidy};
