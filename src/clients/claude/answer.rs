//! The answers that Claude Code accepts.

use crate::clients::profile::Moment;
use crate::clients::protocol::answer::{Object, context, permission};
use crate::clients::protocol::event::{self, USUAL_NAMES};
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::output::Output;
use crate::model::reply::Reply;

pub fn answer(fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
    let (top, name) = (Object::default(), event::name_of(moment, USUAL_NAMES));
    let top = match moment {
        // Unattended, Claude Code itself turns a question into a refusal.
        Moment::BeforeCall => top.specific(name, permission(reply, "ask")),
        Moment::AfterCall => {
            let replaced = reply.output.as_ref().and_then(|texts| output(fields).with(texts));
            top.specific(name, context(reply).with("updatedToolOutput", replaced))
        }
        Moment::AfterFailure | Moment::Prompt | Moment::SessionStart => top.specific(name, context(reply)),
        Moment::Stop | Moment::SubagentStop => top.deciding("block", reply.reason()),
        Moment::SessionEnd => top,
    };
    top.with("systemMessage", &reply.notice).finish()
}

pub fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    Output::of(fields.get("tool_response").or(fields.get("error")))
}
