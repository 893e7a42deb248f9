//! Says when a project's policy is not wholly in force, or does not come from the checkout.

use crate::model::event::Event;
use crate::model::message::Message;
use crate::model::reply::Reply;
use crate::model::verdict::{Finding, Verdict};
use crate::policy::{Policies, Policy};
use crate::state::Store;

/// For the start of a session. The model is told too, so that it asks the user and looks for no way round.
pub fn at_start(event: &Event, store: &Store) -> Reply {
    let policy = Policy::load(&event.cwd, crate::guards::tables);
    policy.remember_lookup(store);
    let mut keys: Vec<_> = policy.ignored().map(|request| &request.key).collect();
    keys.dedup();
    let waiting = (!keys.is_empty()).then(|| m::waits_for_trust(Message::list(keys)));
    let said: Vec<_> = policy.borrowed_from.iter().map(m::borrowed).chain(waiting).collect();
    if said.is_empty() || !store.sessions().tell_once(&event.agent, "policy at the start").unwrap_or(true) {
        return Reply::default();
    }
    let text = Message::lines(said).text(policy.language).to_owned();
    Reply { context: Some(text.clone()), notice: Some(text), ..Reply::default() }
}

/// Marks each stop that the project's policy would lift, once trusted. `judge` tries the call under other policies.
pub fn mark_stops(findings: &mut [Finding], policies: &Policies, judge: impl FnOnce(&Policies) -> Verdict) {
    let stops = |finding: &Finding| finding.decision().stops();
    if !findings.iter().any(stops) || policies.loaded().iter().all(|policy| policy.ignored().next().is_none()) {
        return;
    }
    let remaining = judge(&policies.as_if_trusted()).findings;
    // An untrusted gate says so itself.
    for finding in findings.iter_mut().filter(|finding| stops(finding) && finding.guard != crate::guards::gate::GUARD) {
        if !remaining.iter().any(|kept| stops(kept) && kept.guard == finding.guard) {
            finding.instead = Some(Message::sentences(finding.instead.take().into_iter().chain([m::trust_lifts_it()])));
        }
    }
}

mod m {
    crate::messages! {
        waits_for_trust(keys) {
            en: "monban: part of this project's policy ({keys}) is not in force until the user runs `monban trust` in their own terminal.",
            ja: "monban: このプロジェクトのポリシーの一部（{keys}）は、ユーザーが自分の端末で `monban trust` を実行するまで適用されません。",
        }
        borrowed(branch) {
            en: "monban: this branch is older than .monban.toml, so the one on {branch} is in force.",
            ja: "monban: このブランチは .monban.toml より古いため、{branch} にあるものを適用します。",
        }
        trust_lifts_it() {
            en: "The project's policy allows this once the user has run `monban trust`.",
            ja: "ユーザーが `monban trust` を実行すれば、この操作はプロジェクトのポリシーで許可されます。",
        }
    }
}
