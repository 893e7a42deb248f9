//! The answers that Cursor documents. It does not enforce a question before a tool, so it is never asked one.

use crate::clients::profile::Moment;
use crate::clients::protocol::answer::Object;
use crate::clients::protocol::json::Fields;
use crate::clients::protocol::output::Output;
use crate::model::reply::Reply;

pub fn answer(fields: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
    let top = Object::default();
    let answer = match moment {
        Moment::BeforeCall => {
            let reason = reply.reason()?;
            top.with("permission", "deny").with("user_message", reason).with("agent_message", reason)
        }
        Moment::AfterCall | Moment::AfterFailure => {
            // The output arrives as JSON inside a string, and goes back as JSON.
            let replaced = reply.output.as_ref().and_then(|texts| output(fields).as_text_with(texts));
            let replaced = replaced.map(|text| serde_json::from_str(&text).unwrap_or(serde_json::Value::String(text)));
            top.with("updated_mcp_tool_output", replaced).with("additional_context", &reply.context)
        }
        Moment::SessionStart => top.with("additional_context", &reply.context),
        Moment::Stop | Moment::SubagentStop => top.with("followup_message", reply.reason()),
        Moment::Prompt | Moment::SessionEnd => top,
    };
    answer.finish()
}

pub fn output<'a>(fields: &Fields<'a>) -> Output<'a> {
    Output::of(fields.get("tool_output").or(fields.get("error_message")))
}
