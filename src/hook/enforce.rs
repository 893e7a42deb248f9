//! What follows from the findings on a real call: gates, backups, approvals, claims and the log.

use jiff::Timestamp;

use super::backup::Plan;
use super::call_reply::CallReply;
use super::{net, stop_record};
use crate::guards::{self, GuardContext, claims, gate};
use crate::model::call::ToolCall;
use crate::model::credentials;
use crate::model::event::Event;
use crate::model::message::{Language, Message};
use crate::model::verdict::{Decision, Finding, Verdict};
use crate::state::{Call, log};

const LOGGED_CHARS: usize = 2000;

pub fn enforce(context: &GuardContext, event: &Event, tool_call: &ToolCall, findings: Vec<Finding>) -> CallReply {
    let known_secrets = || context.known_secrets();
    let call = Call::of(event, tool_call).hiding(&known_secrets);
    let (language, approvals) = (context.policies.here().language, context.store.approvals());
    let can_ask = event.abilities.asks;

    let is_denied = findings.iter().any(|finding| finding.decision() == Decision::Deny);
    let mut plan = if is_denied
        && findings.iter().all(|finding| finding.at_risk.is_empty())
        && approvals.granted_codes(&call).is_empty()
    {
        Plan::default()
    } else {
        Plan::new(context)
    };
    let (covered, findings): (Vec<_>, _) = findings.into_iter().partition(|finding| plan.covers(finding));
    let mut verdict = Verdict { findings };
    let is_granted = |verdict: &Verdict| is_lifted(context, &call, verdict);
    if !verdict.decision().stops() || is_granted(&verdict) {
        verdict.findings.extend(super::gate::run(context, &call));
    } else if verdict.decision() == Decision::Ask && can_ask {
        verdict.findings.extend(gate::not_run(context));
    }
    if !verdict.decision().stops() || (verdict.decision() == Decision::Ask && can_ask) || is_granted(&verdict) {
        plan.carry_out(context, &call);
        verdict.findings.extend(covered.into_iter().filter(|finding| !plan.covers(finding)));
    }
    plan.explain(context, &mut verdict.findings);

    let is_approved = is_granted(&verdict) && approvals.take(&call);
    verdict.findings.retain(|finding| finding.decision().stops() || is_news(context, &call, finding));
    let reason = || summary(&verdict, language);
    let is_stopped = verdict.decision().stops() && !is_approved;
    let is_asked = verdict.decision() == Decision::Ask && can_ask;
    let needs_code = is_stopped && !is_asked && !verdict.is_final();
    let code = needs_code.then(|| approvals.request(&call, &reason()).ok()).flatten();
    // From here on nothing that fails to be written may change the verdict.
    if verdict.decision() != Decision::Allow && context.store.firings().is_first(&call, "log") {
        let _ = context.store.log().append(&log::Entry {
            time: Timestamp::now(),
            agent: event.agent.clone(),
            project: context.world.project.clone(),
            decision: verdict.decision(),
            guards: verdict.guard_names(),
            tool: tool_call.tool.clone(),
            call: call.summary(LOGGED_CHARS),
            reason: reason(),
            approved: is_approved,
        });
        if is_stopped {
            let stop = stop_record::of(context, tool_call, &call, &verdict, code.clone());
            let _ = context
                .store
                .stops()
                .add(&stop, || approvals.waiting().into_iter().map(|request| request.code).collect());
        }
    }
    verdict.findings.retain(|finding| !(is_approved && finding.decision().stops()));
    if !verdict.decision().stops() || (verdict.decision() == Decision::Ask && can_ask) {
        note_writes(context);
        let passing = net::Passing { backup: plan.backup, needs_approval: is_approved || verdict.decision().stops() };
        net::before_call(context, event, &call, passing);
    }
    CallReply { verdict, language, code }
}

/// Whether the user has let this call through. The same words can do something worse by now, so an approval lifts only
/// the denials that the user was shown.
fn is_lifted(context: &GuardContext, call: &Call, verdict: &Verdict) -> bool {
    if !verdict.decision().stops() || verdict.is_final() {
        return false;
    }
    let was_shown = |code: &String| {
        let shown = context.store.stops().with_code(code).map(|stop| stop.fingerprints).unwrap_or_default();
        let mut denials = verdict.findings.iter().filter(|finding| finding.decision() == Decision::Deny);
        denials.all(|finding| shown.contains(&stop_record::fingerprint(finding)))
    };
    context.store.approvals().granted_codes(call).iter().any(was_shown)
}

/// Whether the agent has not been told this already: for this call, or where once is enough, at all.
fn is_news(context: &GuardContext, call: &Call, finding: &Finding) -> bool {
    match &finding.once {
        Some(subject) if !context.agent.session.is_empty() => {
            context.store.sessions().tell_once(context.agent, subject).unwrap_or(true)
        }
        _ => context.store.firings().is_first(call, finding.reason.text(Language::En)),
    }
}

fn summary(verdict: &Verdict, language: Language) -> String {
    let reasons = verdict
        .findings
        .iter()
        .filter(|finding| finding.decision() == verdict.decision())
        .take(8)
        .map(|finding| &finding.reason);
    credentials::redact(&crate::model::message::shortened(Message::sentences(reasons).text(language), LOGGED_CHARS))
}

fn note_writes(context: &GuardContext) {
    for path in claims::files(context) {
        let _ = context.store.claims().claim(&path, context.agent);
    }
    let has_checklist = guards::checklist::CHECKLISTS.in_force(context.policies.here()).next().is_some();
    if has_checklist
        && context
            .written()
            .iter()
            .any(|written| written.changes_content() && !context.world.is_disposable(&written.target.path))
    {
        let _ = context.store.sessions().note_write(context.agent);
    }
}
