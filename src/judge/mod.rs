//! Takes one event through the walk, the guards and the store.

mod backup;
mod session;
mod settle;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};

pub use session::{Parting, session_end, session_start, stop};

use crate::event::{Event, ToolCall};
use crate::guards::{self, Scene};
use crate::messages::{Language, verdict as m};
use crate::policy::Policies;
use crate::state::Store;
use crate::verdict::{Action, Finding, Guard, Verdict};
use crate::world::{Trace, World};

/// A verdict, with all that its reader must be told.
pub struct Ruling {
    pub verdict: Verdict,
    pub language: Language,
    /// What the user gives `monban approve`, where nobody can be asked.
    pub code: Option<String>,
}

/// A call that was only tried: nothing was saved, remembered or run.
pub struct Trial {
    pub world: World,
    pub trace: Trace,
    pub verdict: Verdict,
    /// The files that would be saved first.
    pub saved: Vec<std::path::PathBuf>,
}

/// Judges a call that is about to be made.
pub fn call(event: &Event, call: &ToolCall) -> Ruling {
    let judge = || {
        let policies = Policies::new(&event.cwd);
        let (ruling, ..) = examine(event, call, &policies, &Store::locate(), |scene, findings| {
            settle::settle(scene, event, call, findings)
        });
        ruling
    };
    unless_it_panics(judge).unwrap_or_else(|verdict| Ruling { verdict, language: Language::from_locale(), code: None })
}

/// Says what [`call`] would, but for the gates and for what other agents have claimed.
pub fn try_call(event: &Event, call: &ToolCall, policies: &Policies) -> Trial {
    let judge = || {
        let ((findings, plan), world, trace) = examine(event, call, policies, &Store::locate(), |scene, findings| {
            let plan = backup::Plan::new(scene);
            (findings.into_iter().filter(|finding| !plan.settles(finding)).collect(), plan)
        });
        Trial { world, trace, verdict: Verdict { findings }, saved: plan.paths() }
    };
    unless_it_panics(judge).unwrap_or_else(|verdict| Trial {
        world: World::new(&event.cwd, None),
        trace: Trace::default(),
        verdict,
        saved: Vec::new(),
    })
}

/// A failure of monban's own must not let a call through unseen.
fn unless_it_panics<T>(judge: impl FnOnce() -> T) -> Result<T, Verdict> {
    panic::catch_unwind(AssertUnwindSafe(judge)).map_err(|payload| {
        let cause = payload.downcast_ref::<String>().map(|text| &**text).or(payload.downcast_ref::<&str>().copied());
        // The rest of such a text may quote the call.
        let cause: String =
            cause.unwrap_or_default().chars().take_while(|c| !matches!(c, '`' | '"' | '\n')).take(80).collect();
        Verdict { findings: vec![Finding::new(Guard::Limit, Action::Ask, m::failed(cause))] }
    })
}

fn examine<T>(
    event: &Event,
    call: &ToolCall,
    policies: &Policies,
    store: &Store,
    conclude: impl FnOnce(&Scene, Vec<Finding>) -> T,
) -> (T, World, Trace) {
    let walk = |wrappers: &[String]| {
        let world = World::new(&event.cwd, event.workspace.as_deref());
        let trace = call.trace(&world, &event.cwd, wrappers);
        (world, trace)
    };
    let scene = |world, trace| Scene {
        world,
        trace,
        policies,
        store,
        agent: &event.agent,
        transcript: event.transcript.as_deref(),
        is_backed_up: call.is_backed_up(),
        session_start: OnceCell::new(),
        written: OnceCell::new(),
    };
    let (trusted, untrusted) = (&policies.here().wrappers, &policies.here().untrusted_wrappers);
    let (world, trace) = walk(trusted);
    // An untrusted wrapper may show more, but must not make a backup or a `cd` be believed, so both walks count.
    let wider = untrusted.iter().any(|name| call.input.contains(name)).then(|| walk(&[&**trusted, untrusted].concat()));
    let conclusion = {
        let own = scene(&world, &trace);
        let mut findings = guards::check(&own);
        findings.extend(wider.iter().flat_map(|(world, trace)| guards::check(&scene(world, trace))));
        conclude(&own, distinct(findings))
    };
    (conclusion, world, trace)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Decision;

    #[test]
    fn a_panic_becomes_a_question_that_quotes_nothing() {
        let Err(verdict) = unless_it_panics(|| panic!("byte index 3 of `{}`", "hush".to_owned())) else {
            panic!("it passed")
        };
        assert_eq!(verdict.decision(), Decision::Ask);
        let reason = verdict.findings[0].reason.text(Language::En);
        assert!(reason.contains("byte index 3") && !reason.contains("hush"), "{reason}");
    }
}
