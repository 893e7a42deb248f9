//! The answers that Codex accepts.

use crate::clients::profile::Moment;
use crate::clients::protocol::answer::{Object, context, permission};
use crate::clients::protocol::event::{self, USUAL_NAMES};
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::output::Output;
use crate::model::reply::Reply;

pub fn answer(fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
    let (top, name) = (Object::default(), event::name_of(moment, USUAL_NAMES));
    let top = match moment {
        Moment::BeforeCall => top.specific(name, permission(reply, "deny")),
        Moment::AfterCall | Moment::AfterFailure => {
            // The reason of a block takes the place of the result.
            let replaced = reply.output.as_ref().and_then(|texts| output(fields).as_text_with(texts));
            top.deciding("block", replaced.as_deref()).specific(name, context(reply))
        }
        Moment::Prompt | Moment::SessionStart => top.specific(name, context(reply)),
        Moment::Stop | Moment::SubagentStop => top.deciding("block", reply.reason()),
        Moment::SessionEnd => top,
    };
    top.with("systemMessage", &reply.notice).finish()
}

pub fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    Output::of(fields.get("tool_response"))
}
