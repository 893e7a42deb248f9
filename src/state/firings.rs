//! What has been done for the latest calls, so that a second firing of the hook does not do it again.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::call::{Call, Stamp};
use super::folder::Folder;
use crate::model::digest::digest;

/// The firings of one call come within moments of each other.
const KEPT: usize = 128;

pub struct Firings(pub(super) Folder);

#[derive(Default, Serialize, Deserialize)]
struct Recent {
    done: VecDeque<(Stamp, String)>,
}

impl Firings {
    /// True unless another firing for this call has asked about `subject`, or nothing can be remembered.
    pub fn is_first(&self, call: &Call, subject: &str) -> bool {
        let (Some(stamp), subject) = (call.stamp(), digest([subject])) else { return true };
        let note = |recent: &mut Recent| {
            let is_first = !recent.done.iter().any(|(earlier, done)| *done == subject && call.repeats(Some(earlier)));
            if is_first {
                recent.done.push_front((stamp, subject));
                recent.done.truncate(KEPT);
            }
            is_first
        };
        self.0.update("recent.json", note).unwrap_or(true)
    }
}
