//! A verdict on a call, as the texts that the model and the user are given.

use super::call_reply::CallReply;
use crate::model::credentials;
use crate::model::event::Abilities;
use crate::model::message::Message;
use crate::model::message::shortened;
use crate::model::reply::{Objection, Reply};
use crate::model::verdict::{Decision, Finding, Guard};

const SHOWN_FINDINGS: usize = 8;
/// Clients cut a longer context or put it into a file, and some count bytes.
const CONTEXT_BYTES: usize = 9500;
const REASON_CHARS: usize = 12_000;

pub fn of_call(reply: &CallReply, abilities: Abilities) -> Reply {
    let (findings, language, decision) = (&reply.verdict.findings, reply.language, reply.verdict.decision());
    let closing = match decision {
        Decision::Allow => return Reply::default(),
        Decision::Context => None,
        Decision::Ask if abilities.asks => Some(m::nothing_ran_yet()),
        Decision::Ask => Some(m::user_must_decide()),
        Decision::Deny => Some(m::nothing_ran()),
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
    let reason = closing.zip(told(|finding| finding.decision().stops())).map(|(closing, reasons)| {
        let closing = Message::sentences([closing].into_iter().chain(reply.code.as_ref().map(m::approve_with)));
        format!("{}\n{}", credentials::redact(&shortened(&reasons, REASON_CHARS)), closing.text(language))
    });
    let context = told(|finding| !finding.decision().stops()).map(|mut text| {
        text.truncate(text.floor_char_boundary(CONTEXT_BYTES));
        text
    });
    Reply {
        objection: reason.map(if decision == Decision::Ask { Objection::Ask } else { Objection::Deny }),
        context,
        notice: told(|finding| finding.guard == Guard::POLICY),
        output: None,
    }
}

mod m {
    crate::messages! {
        nothing_ran() { en: "Nothing in this call ran.", ja: "この呼び出しは一切実行されていません。" }
        nothing_ran_yet() {
            en: "Nothing in this call ran; it needs the user's approval.",
            ja: "この呼び出しはまだ一切実行されていません。実行にはユーザーの承認が必要です。",
        }
        user_must_decide() {
            en: "Nothing in this call ran. The user must decide: take the safe way, or ask them.",
            ja: "この呼び出しは一切実行されていません。ユーザーの判断が必要です。安全な方法に切り替えるか、ユーザーに確認してください。",
        }
        approve_with(code) {
            en: "To allow this exact call once, the user runs `monban approve {code}` in their own terminal; then repeat it unchanged.",
            ja: "この呼び出しを一度だけ承認するには、ユーザーが自分の端末で `monban approve {code}` を実行します。その後、同じ内容でもう一度呼び出してください。",
        }
        more_findings(count) { en: "monban: and {count} more like these.", ja: "monban: ほかに同様の指摘が {count} 件あります。" }
    }
}
