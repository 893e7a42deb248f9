//! How a client that lists its hooks in settings files writes them, finds them and turns them off.

use std::path::Path;

use serde_json::Value;

use super::interface::Purpose;
use super::layout::{Layout, Slot};
use super::settings::Settings;
use super::sources::Sources;
use crate::clients::profile::{Moment, Profile};
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::model::reply::Reply;

pub trait HookFormat: Sync {
    fn layout(&self) -> &'static Layout;

    /// The handler object for a slot. `blocks` says that its failure is to stop the call.
    fn handler(&self, slot: &Slot, command: String, blocks: bool) -> Value;

    /// The client's JSON for a reply that a shared command prints on a machine without monban.
    fn fixed_answer(&self, moment: Moment, reply: &Reply) -> Option<String>;

    /// Marks the project's files that the client would pass over, and finds what turns its hooks off.
    fn review(&self, sources: &mut Sources, purpose: Purpose) -> Vec<Check>;

    /// Puts right whatever else in an edited file would make the client drop it, and says what the edit leaves to do.
    fn finish(&self, _before: &Settings, _after: &mut Settings) -> Vec<Message> {
        Vec::new()
    }

    /// What a team should know of a registration in the project at `root`.
    fn project_note(&self, _root: &Path) -> Option<Message> {
        None
    }

    fn profile(&self) -> &'static Profile {
        self.layout().profile
    }
}
