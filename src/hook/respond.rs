//! What is done at each kind of event.

use super::{held, masking, net, session, wording};
use crate::model::call::Act;
use crate::model::event::{Event, Kind};
use crate::model::reply::{Objection, Reply};

/// Which part of the work at a session's start falls to this process, where two handlers share it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    All,
    Checkpoint,
    AllButCheckpoint,
}

pub fn respond(event: &Event, share: Share) -> Reply {
    match &event.kind {
        Kind::Call(call) if matches!(call.act, Act::Nothing) => Reply::default(),
        Kind::Call(call) => {
            held::before_call(event, call, wording::of_call(&super::judge::call(event, call), event.abilities))
        }
        Kind::AfterCall(finished) => {
            let mut former_secrets = Vec::new();
            let losses = net::after_call(event, finished, &mut former_secrets);
            masking::after_call(event, finished, former_secrets)
                .and(losses)
                .and(held::after_call(event, &finished.call))
        }
        Kind::Prompt => checkpoint(event),
        Kind::Stop(stop) => {
            let session::StopReply { block, notice } = session::stop(event, stop);
            Reply { objection: block.map(Objection::Deny), notice, ..Reply::default() }
        }
        Kind::SessionStart { has_compacted } => match share {
            Share::All => session::session_start(event, *has_compacted).and(checkpoint(event)),
            Share::Checkpoint => checkpoint(event),
            Share::AllButCheckpoint => session::session_start(event, *has_compacted),
        },
        Kind::SessionEnd => {
            session::session_end(event);
            Reply::default()
        }
        Kind::Other => Reply::default(),
    }
}

fn checkpoint(event: &Event) -> Reply {
    masking::prepare(event);
    net::checkpoint(event)
}
