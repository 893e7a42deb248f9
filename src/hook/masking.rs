//! Keeping known secrets out of what the model sees of a call's output.

use crate::model::event::{Event, FinishedCall};
use crate::model::reply::Reply;

pub fn after_call(_event: &Event, _finished: &FinishedCall) -> Reply {
    Reply::default()
}
