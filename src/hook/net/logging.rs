//! What the safety net writes to the log, and the notice of what a checkpoint leaves out.

use super::repositories::BranchChange;
use super::site::Site;
use super::survey::Gap;
use crate::model::agent::CallId;
use crate::model::event::Event;
use crate::model::message::Message;
use crate::state::log::Noticed;
use crate::state::{Call, Store};

/// More branches than this change at once only when a whole repository is rewritten, and its backup lists them.
const LOGGED_BRANCHES: usize = 100;

/// Stands in the log for whatever happened outside any call.
pub fn between_calls(event: &Event) -> Call<'_> {
    Call::new(&event.agent, &CallId::Anonymous, &event.cwd, "Checkpoint", "")
}

pub fn log(site: &Site, call: &Call, noticed: Noticed, text: &Message) {
    let _ = Store::locate().log().note(call, &site.project, noticed, &site.say(text));
}

pub fn log_branches(site: &Site, call: &Call, changes: &[BranchChange]) {
    for BranchChange { name, was, now } in changes.iter().take(LOGGED_BRANCHES) {
        let name = name.strip_prefix("refs/heads/").unwrap_or(name);
        let text = now.as_ref().map_or_else(|| m::deleted(name, was), |now| m::moved(name, was, now));
        log(site, call, Noticed::Branch { name: name.to_owned(), was: was.clone(), now: now.clone() }, &text);
    }
}

/// The gaps of which this session has not been told, as a notice for the user.
pub fn tell_of_gaps(site: &Site, event: &Event, gaps: &[Gap], if_in_doubt: bool) -> Option<String> {
    let sessions = Store::locate().sessions();
    let main_agent = crate::model::agent::Agent { subagent: None, ..event.agent.clone() };
    let is_news = |gap: &&Gap| sessions.tell_once(&main_agent, &gap.cause).unwrap_or(if_in_doubt);
    let news: Vec<_> = gaps.iter().filter(is_news).map(|gap| &gap.text).collect();
    if news.is_empty() {
        return None;
    }
    let text = m::not_covered(Message::clauses(news));
    log(site, &between_calls(event), Noticed::NotCovered, &text);
    Some(format!("monban: {}", site.say(&text)))
}

mod m {
    crate::messages! {
        deleted(name, was) { en: "The branch {name} was deleted. It was at {was}.", ja: "ブランチ {name} が削除されました。元のコミットは {was} です。" }
        moved(name, was, now) { en: "The branch {name} was moved from {was} to {now}.", ja: "ブランチ {name} が {was} から {now} に移動しました。" }
        not_covered(what) { en: "The checkpoint does not cover {what}.", ja: "次のものはチェックポイントに保存されていません: {what}。" }
    }
}
