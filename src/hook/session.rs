//! The events around an agent's work. A failure here never holds an agent back.

use jiff::Timestamp;

use crate::guards;
use crate::guards::checklist;
use crate::model::event::{Event, Stop};
use crate::model::message::{Language, Message};
use crate::model::reply::Reply;
use crate::model::shared_messages as shared;
use crate::model::verdict::{Action, Decision};
use crate::policy::{Policies, When};
use crate::sim::world::World;
use crate::state::{Store, log, sessions};

const SHOWN_ITEMS: usize = 20;

/// The answer to an agent that wants to stop.
#[derive(Default)]
pub struct StopReply {
    /// Why it must go on.
    pub block: Option<String>,
    /// For the user alone.
    pub notice: Option<String>,
}

pub fn session_start(event: &Event, has_compacted: bool) -> Reply {
    let sessions = Store::locate().sessions();
    let _ = sessions.start(&event.agent);
    if has_compacted {
        let _ = sessions.forget_told(&event.agent);
    }
    if sessions.tidy().unwrap_or(true) {
        let _ = Store::locate().running().tidy();
    }
    super::trust_notice::at_start(event, &Store::locate())
}

pub fn session_end(event: &Event) {
    let _ = Store::locate().running().forget(&event.agent);
    let _ = Store::locate()
        .claims()
        .release(|agent| agent.client == event.agent.client && agent.session == event.agent.session);
}

pub fn stop(event: &Event, stop: &Stop) -> StopReply {
    let store = Store::locate();
    let reply = super::judge::unless_it_panics(|| by_checklists(event, stop, &store)).unwrap_or_default();
    if reply.block.is_none() {
        let _ = store.claims().release(|agent| *agent == event.agent);
    }
    reply
}

fn by_checklists(event: &Event, stop: &Stop, store: &Store) -> StopReply {
    let (policies, sessions) = (Policies::new(&event.cwd, guards::tables), store.sessions());
    let applies = |terms: &crate::policy::demands::Terms| {
        (event.agent.subagent.is_none() || terms.subagents)
            && (terms.when == When::Always || sessions.wrote(&event.agent))
    };
    let demands: Vec<_> =
        guards::checklist::CHECKLISTS.in_force(policies.here()).filter(|demand| applies(&demand.terms)).collect();
    if demands.is_empty() {
        return StopReply::default();
    }
    let world = World::new(&event.cwd, event.workspace.as_deref());
    let (firm, mild): (Vec<_>, Vec<_>) = demands.into_iter().partition(|demand| demand.terms.action >= Action::Ask);
    let max_blocks = firm.iter().map(|demand| demand.terms.max_blocks).max().unwrap_or(0);
    let [firm, mild] = [firm, mild].map(|demands| checklist::read(&world, &policies, demands));
    let mut notices = [firm.faults, mild.faults].concat();
    let (mut block, language) = (None, policies.here().language);
    if !mild.items.is_empty() {
        let text = m::left_unchecked(mild.items.len(), listed(&mild.items));
        if sessions.tell_once(&event.agent, text.text(language)).unwrap_or(true) {
            log(event, store, &world, Decision::Context, text.text(language));
        }
        notices.push(text);
    }
    let attempt = match &stop.id {
        Some(id) => sessions::Stop::marked(stop.is_continued, id),
        None => sessions::Stop::new(stop.is_continued, &stop.last_message, event.transcript.as_deref()),
    };
    if firm.items.is_empty() {
        let _ = sessions.end_blocks(&event.agent);
    } else {
        // Where blocks cannot be counted, one is all that can safely be given.
        let uncounted = sessions::StopCount { blocks: !stop.is_continued, repeated: false };
        let count = sessions.count_stop(&event.agent, &attempt, firm.items.len(), max_blocks).unwrap_or(uncounted);
        let text = if count.blocks {
            m::unchecked(firm.items.len(), listed(&firm.items))
        } else {
            m::let_go(max_blocks, firm.items.len(), listed(&firm.items))
        };
        if !count.repeated {
            log(
                event,
                store,
                &world,
                if count.blocks { Decision::Deny } else { Decision::Context },
                text.text(language),
            );
        }
        match count.blocks {
            true => block = Some(text),
            false => notices.extend((!count.repeated).then_some(text)),
        }
    }
    let shown = |text: Message, language: Language| {
        crate::model::credentials::redact(shared::finding(guards::checklist::GUARD.name(), text).text(language))
    };
    StopReply {
        block: block.map(|text| shown(text, language)),
        notice: (!notices.is_empty()).then(|| shown(Message::lines(notices), language)),
    }
}

fn listed(items: &[Message]) -> Message {
    let rest = items.len().checked_sub(SHOWN_ITEMS).filter(|&rest| rest > 0).map(m::more_items);
    Message::lines(items.iter().take(SHOWN_ITEMS).cloned().chain(rest))
}

fn log(event: &Event, store: &Store, world: &World, decision: Decision, reason: &str) {
    let _ = store.log().append(&log::Entry {
        time: Timestamp::now(),
        agent: event.agent.clone(),
        project: world.project.clone(),
        decision,
        guards: vec![guards::checklist::GUARD.name().to_owned()],
        tool: "Stop".to_owned(),
        call: String::new(),
        reason: crate::model::credentials::redact(reason),
        approved: false,
    });
}

mod m {
    crate::messages! {
        more_items(count) { en: "- and {count} more", ja: "- ほか {count} 件" }
        unchecked(count, items) {
            en: "Unchecked items remain ({count}):\n{items}\nFinish each and tick it, or say why it cannot be done.",
            ja: "未完了の項目が {count} 件あります。\n{items}\n終わらせてチェックを付けるか、できない理由を説明してください。",
        }
        left_unchecked(count, items) {
            en: "The agent stopped with unchecked items ({count}):\n{items}",
            ja: "エージェントは未完了の項目を {count} 件残して終了しました。\n{items}",
        }
        let_go(blocks, count, items) {
            en: "The agent was held back {blocks} times and ticked nothing, so it may stop. Unchecked items remain ({count}):\n{items}",
            ja: "エージェントを {blocks} 回引き止めましたが進展がないため、終了を許可しました。未完了の項目が {count} 件あります。\n{items}",
        }
    }
}
