//! Writes down why a call was stopped and what would allow it, while the state that caused it is at hand.

use std::collections::BTreeSet;
use std::path::Path;

use jiff::Timestamp;

use super::effect_lines;
use crate::guards::narrowest::{Culprit, Inquiry};
use crate::guards::{self, GUARDS, GuardContext};
use crate::model::call::{Act, ToolCall};
use crate::model::credentials::redact;
use crate::model::effect::Effect;
use crate::model::message::{Language, Message, shortened};
use crate::model::verdict::{Action, Finding, Guard, Verdict};
use crate::policy::allow::AsWritten;
use crate::state::stops::{Exception, Objection, Stop};
use crate::state::{self, Call};

/// A longer command is kept only in outline. Of other calls, the start says all that they do.
const COMMAND_CHARS: usize = 256 << 10;
const SHORT_CALL_CHARS: usize = 4000;
const OUTLINE_LINE_CHARS: usize = 2000;
const SHOWN: usize = 12;

pub fn of(context: &GuardContext, tool_call: &ToolCall, call: &Call, verdict: &Verdict, code: Option<String>) -> Stop {
    let stopping: Vec<_> = verdict.findings.iter().filter(|finding| finding.decision().stops()).collect();
    let mut seen = BTreeSet::new();
    let guards = stopping.iter().map(|finding| finding.guard).filter(|&guard| seen.insert(guard));
    let private = private_values(&tool_call.input);
    let may_show = |word: &str| redact(word) == word && !private.iter().any(|value| word.contains(value));
    let objection = |guard| {
        let own: Vec<_> = stopping.iter().copied().filter(|finding| finding.guard == guard).collect();
        objection(context, guard, &own, &may_show)
    };
    let is_command = matches!(tool_call.act, Act::Shell(_) | Act::Patch);
    Stop {
        time: Timestamp::now(),
        code,
        agent: context.agent.clone(),
        project: context.world.project.clone(),
        folder: call.folder.to_owned(),
        decision: verdict.decision(),
        tool: tool_call.tool.clone(),
        call: call.summary(if is_command { COMMAND_CHARS } else { SHORT_CALL_CHARS }),
        outline: if tool_call.input.len() > SHORT_CALL_CHARS { outline(context, &may_show) } else { Vec::new() },
        objections: guards.map(objection).collect(),
        fingerprints: stopping.iter().map(|finding| fingerprint(finding)).collect(),
    }
}

/// The same for the same objection to a repeated call.
pub fn fingerprint(finding: &Finding) -> String {
    // A check's output and the age of a claim differ from one try to the next.
    let varies = [guards::gate::GUARD, guards::claims::GUARD].contains(&finding.guard);
    state::digest([finding.guard.name(), if varies { "" } else { finding.reason.text(Language::En) }])
}

/// The values of the environment that the call does not spell out. Its words may hold them once they are expanded.
fn private_values(input: &str) -> Vec<String> {
    const SHORTEST: usize = 6;
    const PUBLIC: [&str; 4] = ["USER", "LOGNAME", "LANG", "TERM"];
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    variables
        .filter(|(name, value)| {
            value.len() >= SHORTEST && !PUBLIC.contains(&&**name) && !Path::new(value).is_absolute()
        })
        .map(|(_, value)| value)
        .filter(|value| !input.contains(value))
        .collect()
}

fn objection(
    context: &GuardContext,
    guard: Guard,
    findings: &[&Finding],
    may_show: &dyn Fn(&str) -> bool,
) -> Objection {
    let (policy, spec) = (context.policies.here(), GUARDS.iter().find(|spec| spec.guard == guard));
    let is_final = findings.iter().any(|finding| finding.is_final);
    let least = findings.iter().map(|finding| finding.action).min().unwrap_or(Action::Ask);
    let culprits = spec.map(|spec| Inquiry { context, spec, least, may_show }.culprits()).unwrap_or_default();
    let governing =
        culprits.first().and_then(|culprit| culprit.steps.last()).map(|&step| guards::policy_of_step(context, step));
    let governing = governing.as_deref().unwrap_or(policy);

    let mut places: Vec<_> = findings.iter().filter_map(|finding| finding.rule.clone()).collect();
    let mut keys = BTreeSet::new();
    if let Some(table) = spec.map(|spec| spec.policy_table()).filter(|table| table.is_settable()) {
        let action = if table.has_action() {
            governing.action(guard)
        } else {
            findings.iter().map(|finding| finding.action).max().unwrap_or(least)
        };
        keys.insert(format!("{}.action = \"{}\"", table.name, action.name()));
        places.extend(governing.origins(&format!("{}.action", table.name)).last().map(|origin| origin.place()));
        let settings = if table.has_action() { table.show(governing) } else { Vec::new() };
        for shown in settings {
            for (name, value) in shown.settings {
                let key = format!("{}.{name}", table.name);
                let origins = governing.origins(&key);
                if !origins.is_empty() || findings.iter().any(|finding| finding.key == Some(&key)) {
                    places.extend(origins.iter().map(|origin| origin.place()));
                    keys.insert(shortened(&format!("{key} = {value}"), OUTLINE_LINE_CHARS));
                }
            }
        }
    }
    let reason = |finding: &&Finding| {
        let text = Message::sentences([&finding.reason].into_iter().chain(&finding.instead));
        redact(&shortened(text.text(policy.language), SHORT_CALL_CHARS))
    };
    let exceptions = culprits.iter().map(|culprit| exception(context, culprit.exception.as_ref()?));
    Objection {
        guard: guard.name().to_owned(),
        decision: findings
            .iter()
            .map(|finding| finding.decision())
            .max()
            .unwrap_or(crate::model::verdict::Decision::Ask),
        reasons: findings.iter().take(SHOWN).map(reason).collect(),
        effects: effects(context, &culprits),
        keys: keys.into_iter().collect(),
        places: distinct(places),
        exceptions: if is_final { Vec::new() } else { distinct(exceptions.collect::<Option<_>>().unwrap_or_default()) },
        is_final,
    }
}

fn effects(context: &GuardContext, culprits: &[Culprit]) -> Vec<String> {
    let is_telling = |effect: &&Effect| !matches!(effect, Effect::Run { .. } | Effect::Unseen { .. });
    let of = |culprit: &Culprit| -> Vec<_> {
        let all = || culprit.steps.iter().filter_map(|&index| context.trace.steps.get(index)).map(|step| &step.effect);
        let chosen: Vec<_> = if all().any(|effect| is_telling(&effect)) {
            all().filter(is_telling).take(SHOWN).collect()
        } else {
            all().take(1).collect()
        };
        chosen.into_iter().flat_map(|effect| effect_lines::of(context.world, effect)).map(|line| line.text()).collect()
    };
    distinct(culprits.iter().flat_map(of).take(SHOWN).collect())
}

fn exception(context: &GuardContext, (project, entry): &(std::path::PathBuf, AsWritten)) -> Option<Exception> {
    let in_home = context.world.home.as_ref().and_then(|home| project.strip_prefix(home).ok());
    let project = in_home.map_or(project.clone(), |rest| Path::new("~").join(rest));
    Some(Exception { project: project.to_str()?.to_owned(), keys: toml::to_string(entry).ok()? })
}

/// Every command and every change, so that none is lost behind a long text.
fn outline(context: &GuardContext, may_show: &dyn Fn(&str) -> bool) -> Vec<String> {
    const WORD_CHARS: usize = 200;
    let lines = context.steps().flat_map(|step| match &step.effect {
        Effect::Run { words, .. } => {
            let word = |word: &crate::model::value::Value| {
                let start = shortened(&word.to_string(), 4 * WORD_CHARS);
                if may_show(&start) {
                    shell_words::quote(&shortened(&start, WORD_CHARS)).into_owned()
                } else {
                    "***".to_owned()
                }
            };
            vec![format!(
                "$ {}",
                redact(&shortened(&words.iter().map(word).collect::<Vec<_>>().join(" "), OUTLINE_LINE_CHARS))
            )]
        }
        Effect::Read { .. } | Effect::Search { .. } | Effect::Unseen { .. } => Vec::new(),
        effect => effect_lines::of(context.world, effect).iter().map(|line| format!("  {}", line.text())).collect(),
    });
    let mut seen = BTreeSet::new();
    lines.filter(|line| seen.insert(line.clone())).collect()
}

/// For short lists.
fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
