//! What is done at each kind of event.

use super::{masking, net, session, wording};
use crate::model::call::Act;
use crate::model::event::{Event, Kind};
use crate::model::reply::{Objection, Reply};

pub fn respond(event: &Event) -> Reply {
    if matches!(event.kind, Kind::Prompt | Kind::SessionStart { .. }) {
        masking::prepare(event);
    }
    match &event.kind {
        Kind::Call(call) if matches!(call.act, Act::Nothing) => Reply::default(),
        Kind::Call(call) => wording::of_call(&super::call(event, call), event.abilities),
        Kind::AfterCall(finished) => masking::after_call(event, finished).and(net::after_call(event, finished)),
        Kind::Prompt => net::checkpoint(event),
        Kind::Stop(stop) => {
            let session::StopReply { block, notice } = session::stop(event, stop);
            Reply { objection: block.map(Objection::Deny), notice, ..Reply::default() }
        }
        Kind::SessionStart { has_compacted } => {
            session::session_start(event, *has_compacted).and(net::checkpoint(event))
        }
        Kind::SessionEnd => {
            session::session_end(event);
            Reply::default()
        }
        Kind::Other => Reply::default(),
    }
}
