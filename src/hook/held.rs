//! Context for a client that drops what it is given before a call. It is held, and given after the call.

use crate::model::call::ToolCall;
use crate::model::event::Event;
use crate::model::reply::{Objection, Reply};
use crate::state::{Call, Store};

pub fn before_call(event: &Event, call: &ToolCall, mut reply: Reply) -> Reply {
    if event.abilities.adds_context {
        return reply;
    }
    match (reply.context.take(), &mut reply.objection) {
        (None, _) => {}
        // A call that is stopped has no after.
        (Some(context), Some(Objection::Ask(reason) | Objection::Deny(reason))) => {
            *reason = format!("{reason}\n{context}")
        }
        (Some(context), None) => drop(Store::locate().sessions().hold(&Call::of(event, call), &context)),
    }
    reply
}

pub fn after_call(event: &Event, call: &ToolCall) -> Reply {
    if event.abilities.adds_context {
        return Reply::default();
    }
    Reply { context: Store::locate().sessions().take_held(&Call::of(event, call)), ..Reply::default() }
}
