//! A ruling as exactly the JSON that a client accepts. Codex runs the call on any key that it does not know.

mod claude;
mod codex;
mod shared_messages;

use serde::Serialize;

use crate::credentials;
use crate::hook::{CallReply, StopReply};
use crate::model::agent::Client;
use crate::model::message::Message;
use crate::model::message::shortened;
use crate::model::verdict::{Decision, Finding, Guard};

const SHOWN_FINDINGS: usize = 8;
/// Both clients put a longer context into a file. Codex counts bytes.
const CONTEXT_BYTES: usize = 9500;
const REASON_CHARS: usize = 12_000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<CallAnswer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    system_message: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CallAnswer {
    hook_event_name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_context: Option<String>,
}

/// `None` is no objection. Never `allow`, which would skip the client's own prompt.
pub fn to_call(client: Client, ruling: &CallReply) -> Option<String> {
    let (findings, language) = (&ruling.verdict.findings, ruling.language);
    let stop = match (ruling.verdict.decision(), client) {
        (Decision::Allow, _) => return None,
        (Decision::Context, _) => None,
        (Decision::Ask, Client::Claude) => Some(claude::ask(ruling.code.is_some())),
        (Decision::Ask, Client::Codex) => Some(codex::ask()),
        (Decision::Deny, _) => Some(("deny", m::nothing_ran())),
    };
    let told = |is_wanted: fn(&Finding) -> bool| {
        let chosen: Vec<_> = findings.iter().filter(|finding| is_wanted(finding)).collect();
        let rest = chosen.len().checked_sub(SHOWN_FINDINGS).filter(|&rest| rest > 0).map(m::more_findings);
        (!chosen.is_empty()).then(|| {
            Message::lines(chosen.iter().take(SHOWN_FINDINGS).map(|finding| finding.describe()).chain(rest))
                .text(language)
                .to_owned()
        })
    };
    let reason = stop.as_ref().zip(told(|finding| finding.decision().stops())).map(|((_, closing), reasons)| {
        let closing =
            Message::sentences([closing.clone()].into_iter().chain(ruling.code.as_ref().map(m::approve_with)));
        format!("{}\n{}", credentials::mask(&shortened(&reasons, REASON_CHARS)), closing.text(language))
    });
    let context = told(|finding| !finding.decision().stops()).map(|mut text| {
        text.truncate(text.floor_char_boundary(CONTEXT_BYTES));
        text
    });
    let answer = CallAnswer {
        hook_event_name: "PreToolUse",
        permission_decision: stop.map(|(word, _)| word),
        permission_decision_reason: reason,
        additional_context: context,
    };
    let system_message = told(|finding| finding.guard == Guard::POLICY);
    serde_json::to_string(&Answer { hook_specific_output: Some(answer), system_message, ..Answer::default() }).ok()
}

/// The same for both clients.
pub fn to_stop(StopReply { block, notice }: StopReply) -> Option<String> {
    block.as_ref().or(notice.as_ref())?;
    serde_json::to_string(&Answer {
        decision: block.as_ref().map(|_| "block"),
        reason: block,
        system_message: notice,
        ..Answer::default()
    })
    .ok()
}

mod m {
    crate::messages! {
        nothing_ran() { en: "Nothing in this call ran.", ja: "この呼び出しは一切実行されていません。" }
        approve_with(code) {
            en: "To allow this exact call once, the user runs `monban approve {code}` in their own terminal; then repeat it unchanged.",
            ja: "この呼び出しを一度だけ許可するには、ユーザーが自分の端末で `monban approve {code}` を実行します。その後、同じ内容でもう一度呼び出してください。",
        }
        more_findings(count) { en: "monban: and {count} more like these.", ja: "monban: ほかに同様の指摘が {count} 件あります。" }
    }
}
