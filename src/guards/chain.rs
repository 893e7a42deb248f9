//! Adds to a reason how the call gets there: `make ship` → `Makefile:12` → `git push origin main`.
//!
//! A guard does not say which step it objects to. It is asked again about ever shorter starts of the call, and the
//! step that completes its finding is the one. So no guard needs to know about scripts.

use super::allowed::findings_in;
use super::context::GuardContext;
use super::spec::GuardSpec;
use crate::model::credentials;
use crate::model::effect::Effect;
use crate::model::message::{Message, shortened};
use crate::model::value::Value;
use crate::model::verdict::{Action, Finding};
use crate::sim::world::{ScriptLine, Trace};

/// A reply shows no more findings than this.
const MOST_FINDINGS: usize = 8;
/// In a longer call the search would cost more than the chain is worth.
const MOST_STEPS: usize = 5000;
/// The links that are shown at each end of a long chain.
const END_LINKS: usize = 3;
const COMMAND_CHARS: usize = 100;

pub fn explained(context: &GuardContext, spec: &GuardSpec, mut findings: Vec<Finding>) -> Vec<Finding> {
    let steps = &context.trace.steps;
    if findings.is_empty() || steps.len() > MOST_STEPS || !context.trace.follows_a_script() {
        return findings;
    }
    let all = Vec::from_iter(0..steps.len());
    for finding in findings.iter_mut().filter(|finding| finding.action >= Action::Ask).take(MOST_FINDINGS) {
        let culprit = all.partition_point(|&last| {
            findings_in(context, spec, &all[..=last], None).iter().all(|found| found.reason != finding.reason)
        });
        if let Some(chain) = chain(context, culprit) {
            finding.reason = Message::sentences([finding.reason.clone(), m::reached_by(chain)]);
        }
    }
    findings
}

fn chain(context: &GuardContext, index: usize) -> Option<String> {
    let trace = context.trace;
    let innermost = trace.steps.get(index)?.frame.as_ref()?;
    let own = trace.commands_behind(index).next().map(|command| command.index);
    let mut links = Vec::from_iter(command(trace, own.filter(|&own| Some(own) > innermost.started_by)));
    for frame in innermost.outwards() {
        links.push(place(context, &frame.at));
        // A sourced file has no command of its own.
        if frame.outer.as_ref().is_none_or(|outer| outer.started_by != frame.started_by) {
            links.extend(command(trace, frame.started_by));
        }
    }
    let mut links: Vec<_> = links.iter().rev().map(|link| format!("`{link}`")).collect();
    if links.len() > 2 * END_LINKS + 1 {
        links.splice(END_LINKS..links.len() - END_LINKS, ["…".to_owned()]);
    }
    Some(links.join(" → "))
}

fn place(context: &GuardContext, at: &ScriptLine) -> String {
    let line = at.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", context.world.shown(&at.file.path).display())
}

fn command(trace: &Trace, index: Option<usize>) -> Option<String> {
    let Effect::Run { words, .. } = &trace.steps.get(index?)?.effect else { return None };
    // A marked word was made from text that may be secret.
    let shown = |word: &Value| if word.marks().is_empty() { word.to_string() } else { "…".to_owned() };
    let mut words: Vec<_> = words.iter().map(shown).collect();
    words.dedup_by(|one, other| one == "…" && other == "…");
    Some(shortened(&credentials::redact(&words.join(" ")), COMMAND_CHARS))
}

mod m {
    crate::messages! {
        reached_by(chain) { en: "It is reached by {chain}.", ja: "実行の経路は {chain} です。" }
    }
}
