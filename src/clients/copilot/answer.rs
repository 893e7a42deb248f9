//! The answers that Copilot CLI accepts.

use crate::clients::profile::Moment;
use crate::clients::protocol::answer::{Object, context, permission};
use crate::clients::protocol::event;
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::output::Output;
use crate::model::reply::Reply;

pub fn answer(fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
    let answer = match moment {
        Moment::BeforeCall if is_camel_case(fields) => permission(reply, "ask"),
        Moment::BeforeCall => Object::default().specific(event::PRE_TOOL_USE, permission(reply, "ask")),
        Moment::AfterCall => {
            let result = |text| Object::default().with("resultType", "success").with("textResultForLlm", text);
            let replaced = reply.output.as_ref().and_then(|texts| output(fields).as_text_with(texts));
            context(reply).with("modifiedResult", replaced.map(result))
        }
        Moment::AfterFailure | Moment::Prompt | Moment::SessionStart => context(reply),
        Moment::Stop | Moment::SubagentStop => Object::default().deciding("block", reply.reason()),
        Moment::SessionEnd => Object::default(),
    };
    answer.finish()
}

pub fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    let text_of = |result, text| fields.object(result)?.get(text);
    let result = text_of("tool_result", "text_result_for_llm").or_else(|| text_of("toolResult", "textResultForLlm"));
    Output::of(result.or(fields.get("error")))
}

pub fn is_camel_case(fields: &Fields) -> bool {
    fields.has("sessionId") && !fields.has("session_id") && !fields.has("tool_name")
}
