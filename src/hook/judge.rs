//! Takes one call through the simulation and the guards.

use std::collections::{BTreeSet, HashSet};
use std::panic::{self, AssertUnwindSafe};

use super::call_reply::CallReply;
use super::{backup, enforce, trust_notice};
use crate::guards::{self, GuardContext, secret_paths};
use crate::model::call::{Act, ToolCall};
use crate::model::event::Event;
use crate::model::message::Language;
use crate::model::verdict::{Action, Finding, Guard, Verdict};
use crate::policy::Policies;
use crate::sim::world::{Trace, World};
use crate::state::Store;

/// A call that was only tried: nothing was saved, remembered or run.
pub struct Trial {
    pub world: World,
    pub trace: Trace,
    pub verdict: Verdict,
    /// The files that would be saved first.
    pub saved: Vec<std::path::PathBuf>,
    /// The checks that would have to pass first.
    pub gates: Vec<String>,
}

/// Judges a call that is about to be made.
pub fn call(event: &Event, call: &ToolCall) -> CallReply {
    let judge = || {
        let policies = Policies::new(&event.cwd, guards::tables);
        let case = Case::new(event, call, &policies);
        policies.here().remember_lookup(&case.store);
        let (walked, mut findings) = case.examine();
        trust_notice::mark_stops(&mut findings, &policies, |trusted| try_call(event, call, trusted).verdict);
        let reply = enforce::enforce(&case.context(&walked), event, call, findings);
        // The process is about to end, and freeing a long trace or policy piece by piece takes a while.
        std::mem::forget((walked, policies));
        reply
    };
    unless_it_panics(judge).unwrap_or_else(|verdict| CallReply {
        verdict,
        language: Language::from_locale(),
        code: None,
    })
}

/// Says what [`call`] would, but for the gates and for what other agents have claimed.
pub fn try_call(event: &Event, call: &ToolCall, policies: &Policies) -> Trial {
    let judge = || {
        let case = Case::new(event, call, policies);
        let (walked, mut findings) = case.examine();
        let (saved, gates) = {
            let context = case.context(&walked);
            let plan = backup::Plan::new(&context);
            findings.retain(|finding| !plan.covers(finding));
            plan.explain(&context, &mut findings);
            let gates = guards::gate::runnable(&context).filter_map(|due| Some(due.gate()?.run.clone()));
            (plan.paths(), gates.collect())
        };
        Trial { world: walked.0, trace: walked.1, verdict: Verdict { findings }, saved, gates }
    };
    unless_it_panics(judge).unwrap_or_else(|verdict| Trial {
        world: World::new(&event.cwd, None),
        trace: Trace::default(),
        verdict,
        saved: Vec::new(),
        gates: Vec::new(),
    })
}

/// A failure of monban's own must not let a call through unseen.
pub(super) fn unless_it_panics<T>(judge: impl FnOnce() -> T) -> Result<T, Verdict> {
    panic::catch_unwind(AssertUnwindSafe(judge)).map_err(|payload| {
        let cause = payload.downcast_ref::<String>().map(|text| &**text).or(payload.downcast_ref::<&str>().copied());
        // The rest of such a text may quote the call.
        let cause: String =
            cause.unwrap_or_default().chars().take_while(|c| !matches!(c, '`' | '"' | '\n')).take(80).collect();
        Verdict { findings: vec![Finding::new(Guard::LIMIT, Action::Ask, m::failed(cause))] }
    })
}

/// One call, and all that stays the same however often it is walked.
struct Case<'a> {
    event: &'a Event,
    call: &'a ToolCall,
    policies: &'a Policies,
    store: Store,
}

impl<'a> Case<'a> {
    fn new(event: &'a Event, call: &'a ToolCall, policies: &'a Policies) -> Self {
        Self { event, call, policies, store: Store::locate() }
    }

    fn context<'s>(&'s self, (world, trace): &'s (World, Trace)) -> GuardContext<'s> {
        GuardContext {
            world,
            trace,
            cwd: self.event.call_folder(),
            policies: self.policies,
            store: &self.store,
            agent: &self.event.agent,
            abilities: self.event.abilities,
            transcript: self.event.transcript.as_deref(),
            is_backed_up: self.call.is_backed_up(),
            memo: Default::default(),
        }
    }

    fn walk(&self, wrappers: &[String]) -> ((World, Trace), Vec<Finding>) {
        let walk = |concealed, as_empty| {
            let mut world = World::new(&self.event.cwd, self.event.workspace.as_deref());
            (world.concealed, world.conceals_as_empty) = (concealed, as_empty);
            self.policies.here().declare_build_output(&mut world);
            let trace = crate::sim::call::trace(self.call, &world, self.event.call_folder(), wrappers);
            let walked = (world, trace);
            let findings = guards::check(&self.context(&walked));
            (walked, findings)
        };
        let (walked, findings) = walk(BTreeSet::new(), false);
        let reads_secret = findings.iter().any(|finding| finding.guard == guards::secret_paths::GUARD);
        // A committed script may read one with no objection, and be stopped for something else.
        let stops_script = findings.iter().any(|finding| finding.action >= Action::Ask) && walked.1.follows_a_script();
        let secrets = if reads_secret || stops_script {
            secret_paths::among(&self.context(&walked), walked.0.files_read())
        } else {
            BTreeSet::new()
        };
        if secrets.is_empty() {
            return (walked, findings);
        }
        // What was worked out from a secret file would be quoted in a reason, so start again without it.
        let (walked, mut blind) = walk(secrets.clone(), false);
        if !reads_secret {
            blind.retain(|found| findings.iter().any(|seen| seen.guard == found.guard && seen.action >= found.action));
        }
        let is_lost =
            |finding: &&Finding| blind.iter().all(|kept| kept.guard != finding.guard || kept.action < finding.action);
        let lost: Vec<_> = findings.iter().filter(is_lost).collect();
        // A reason that is the same with those files empty holds nothing of them.
        let without = if lost.is_empty() { Vec::new() } else { walk(secrets, true).1 };
        blind.extend(lost.into_iter().map(|finding| {
            let same = without.iter().find(|other| {
                other.guard == finding.guard && other.action == finding.action && other.reason == finding.reason
            });
            same.cloned().unwrap_or_else(|| Finding::new(finding.guard, finding.action, m::by_a_secret()))
        }));
        (walked, blind)
    }

    fn examine(&self) -> ((World, Trace), Vec<Finding>) {
        let (trusted, untrusted) = (&self.policies.here().wrappers, &self.policies.here().untrusted_wrappers);
        let (walked, mut findings) = self.walk(trusted);
        // An untrusted wrapper may show more, but must not make a backup or a `cd` be believed, so both walks count.
        if !untrusted.is_empty() {
            findings.extend(self.walk(&[&**trusted, untrusted].concat()).1);
        }
        if matches!(self.call.act, Act::Shell(dialect) if dialect.is_likely_powershell()) {
            for finding in &mut findings {
                finding.instead = finding.instead_in_powershell.take().or(finding.instead.take());
            }
        }
        (walked, distinct(findings))
    }
}

/// Strictest first, and each once.
fn distinct(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.decision()));
    if findings.len() > 1 {
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert((finding.guard, finding.reason.clone(), finding.instead.clone())));
    }
    findings
}

mod m {
    crate::messages! {
        failed(cause) {
            en: "monban failed while judging this call ({cause}), so it cannot vouch for it.",
            ja: "この呼び出しの判定中に monban 内部でエラーが起きたため（{cause}）、安全かどうか判断できません。",
        }
        by_a_secret() {
            en: "This guard fires on a value from a secret file, which is not shown.",
            ja: "秘密ファイルから読み込まれる値によって、このガードが作動しました。値は表示しません。",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::verdict::Decision;

    #[test]
    fn a_panic_becomes_a_question_that_quotes_nothing() {
        let verdict = unless_it_panics::<()>(|| panic!("byte index 3 of `{}`", "hush".to_owned())).unwrap_err();
        assert_eq!(verdict.decision(), Decision::Ask);
        let reason = verdict.findings[0].reason.text(Language::En);
        assert!(reason.contains("byte index 3") && !reason.contains("hush"), "{reason}");
    }
}
