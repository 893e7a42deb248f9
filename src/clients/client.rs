//! What monban must know of a client. Each client's folder implements [`Client`], and nothing else names one.

use std::path::{Path, PathBuf};

use super::profile::{Moment, Profile};
use super::protocol::json::Fields;
use super::registration::interface::Registration;
use crate::model::call::ToolCall;
use crate::model::event::{Abilities, Event};
use crate::model::reply::Reply;

pub trait Client: Sync {
    fn profile(&self) -> &'static Profile;

    /// Whether the event has this client's marks. Of several that recognise one, the first in the list has sent it.
    fn recognises(&self, event: &Fields) -> bool;

    /// When the event was sent. The start of an event that is too large to read must be enough to tell.
    fn moment(&self, event: &Fields) -> Option<Moment>;

    /// What a hook can do in the run that this process belongs to.
    fn abilities(&self) -> Abilities;

    fn read(&self, event: &Fields, moment: Moment) -> anyhow::Result<Event>;

    /// Exactly the JSON that the client accepts, or `None` for silence.
    fn answer(&self, event: &Fields, moment: Moment, reply: &Reply) -> Option<String>;

    fn registration(&self) -> &'static dyn Registration;

    /// An event as the client would send it: before or after the sample's call, at a prompt or at a session's start.
    fn sample(&self, moment: Moment, sample: &Sample) -> serde_json::Value;

    /// A reader for one transcript, if monban knows their format.
    fn transcript_reader(&self) -> Option<Box<dyn TranscriptReader>> {
        None
    }
}

/// A made-up shell call, for proving that a registered command works.
pub struct Sample<'a> {
    pub folder: &'a Path,
    pub command: &'a str,
    pub output: &'a str,
}

impl Sample<'_> {
    pub const SESSION: &'static str = "monban-doctor";
}

pub trait TranscriptReader {
    /// The calls that a line adds. A line of another client's has none.
    fn calls(&mut self, line: &Fields) -> Vec<PastCall>;
}

pub struct PastCall {
    /// `None` where the transcript has not said yet.
    pub cwd: Option<PathBuf>,
    pub call: ToolCall,
}
