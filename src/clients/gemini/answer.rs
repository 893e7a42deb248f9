//! The answers that Gemini CLI accepts. It is never asked a question, which would hang a run that nobody watches.

use crate::clients::profile::Moment;
use crate::clients::protocol::answer::{Object, context};
use crate::clients::protocol::event;
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::output::Output;
use crate::model::reply::Reply;

pub const NAMES: &[(&str, Moment)] = &[
    ("BeforeTool", Moment::BeforeCall),
    ("AfterTool", Moment::AfterCall),
    ("BeforeAgent", Moment::Prompt),
    ("AfterAgent", Moment::Stop),
    ("SessionStart", Moment::SessionStart),
    ("SessionEnd", Moment::SessionEnd),
];

pub fn answer(fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
    let top = Object::default();
    let top = match (moment, &reply.output) {
        (Moment::BeforeCall, _) => top.deciding("deny", reply.reason()),
        (Moment::Stop | Moment::SubagentStop, _) => top.deciding("block", reply.reason()),
        (Moment::SessionEnd, _) => top,
        // The reason of a denial takes the place of the result, and of any context.
        (_, Some(texts)) if output(fields).texts() != *texts => {
            let parts: Vec<_> = texts.iter().chain(&reply.context).map(String::as_str).collect();
            top.deciding("deny", Some(&parts.join("\n")))
        }
        _ => top.specific(event::name_of(moment, NAMES), context(reply)),
    };
    top.with("systemMessage", &reply.notice).finish()
}

pub fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    Output::of(fields.object("tool_response").and_then(|response| response.get("llmContent")))
}
