//! What a client's settings say: whether it would start monban at all, and for which events and calls.

use std::path::Path;

use super::format::HookFormat;
use super::interface::{Examination, Handler, Purpose, Scope, reinstall};
use super::layout::{BEFORE_CALL_SECONDS, Layout, Role, Slot};
use super::matcher;
use super::settings::mistyped_key;
use super::sources::{self, Registered, Sources};
use crate::clients::profile::Moment;
use crate::model::diagnosis::{Check, Status, distinct};
use crate::model::message::Message;
use crate::platform::places::shown;

pub fn examine(format: &impl HookFormat, folder: &Path, purpose: Purpose) -> Examination {
    let layout = format.layout();
    let (mut sources, mut checks) = (Sources::read(layout, folder), Vec::new());
    match purpose {
        Purpose::AfterInstall(scope) => sources.only = Some(scope),
        Purpose::Diagnosis => checks.extend(
            sources
                .broken
                .iter()
                .map(|cause| Check::failure("unreadable_settings", cause.clone(), sources::mend_settings())),
        ),
    }
    if sources.registered().next().is_none() {
        return Examination { checks, ..Examination::default() };
    }
    checks.extend(format.review(&mut sources, purpose));
    let (loaded, unloaded): (Vec<_>, Vec<_>) = sources.registered().partition(|one| one.source.unloaded.is_none());
    let status = if loaded.is_empty() { Status::Failure } else { Status::Warning };
    checks.extend(unloaded.iter().filter_map(|one| Some(Check { status, ..one.source.unloaded.clone()? })));
    if purpose == Purpose::Diagnosis {
        checks.extend(loaded.iter().filter_map(|one| handler_fault(layout, one)));
        checks.extend(missing_events(layout, &loaded));
        checks.extend(missed_tools(layout, &loaded));
    }
    let handler = |one: Registered| Handler {
        file: one.source.settings.path.clone(),
        scope: one.source.scope,
        moment: slot_of(layout, &one).map(|slot| slot.moment),
        reinstall: fix(layout, &one),
        launch: one.launch,
    };
    Examination { is_registered: true, checks: distinct(checks), handlers: loaded.into_iter().map(handler).collect() }
}

fn slot_of(layout: &Layout, one: &Registered) -> Option<&'static Slot> {
    layout.slots.iter().find(|slot| one.hook.fills(slot, &one.launch))
}

fn fix(layout: &Layout, one: &Registered) -> Message {
    reinstall(layout.profile, one.source.scope)
}

fn missing_events(layout: &Layout, loaded: &[Registered]) -> Option<Check> {
    let is_missing = |slot: &&Slot| !loaded.iter().any(|one| one.hook.fills(slot, &one.launch));
    let (net, guards): (Vec<&Slot>, Vec<&Slot>) =
        layout.slots.iter().filter(is_missing).partition(|slot| slot.is_of_the_net());
    let events = |slots: &[&Slot]| Message::list(slots.iter().map(|slot| slot.event));
    let fix = fix(layout, loaded.iter().min_by_key(|one| one.source.scope != Scope::User)?);
    if !guards.is_empty() {
        return Some(Check::failure("missing_events", m::missing_events(events(&guards)), fix));
    }
    // An older registration is no fault: its guards work as they did.
    (!net.is_empty()).then(|| Check::new(Status::Warning, "missing_events", m::no_net(events(&net)), fix))
}

fn missed_tools(layout: &Layout, loaded: &[Registered]) -> Vec<Check> {
    let missed_at = |slot: &Slot| {
        let handlers: Vec<_> = loaded.iter().filter(|one| one.hook.event == slot.event).collect();
        let is_selected = |names: &[&str]| {
            handlers.iter().any(|one| matcher::selects(one.hook.matcher(), layout.matcher_separators, names))
        };
        let tools: Vec<_> =
            layout.judged_tools.iter().filter(|names| !is_selected(names)).filter_map(|names| names.first()).collect();
        let narrow = handlers.first()?;
        let message = m::missed_tools(shown(&narrow.source.settings.path), Message::list(&tools));
        (!tools.is_empty()).then(|| Check::failure("matcher", message, fix(layout, narrow)))
    };
    layout.slots.iter().filter(|slot| slot.is_about_a_call()).filter_map(missed_at).collect()
}

fn handler_fault(layout: &Layout, one: &Registered) -> Option<Check> {
    let (path, event, handler) = (shown(&one.source.settings.path), one.hook.event, one.hook.handler);
    let slot = slot_of(layout, one)?;
    let (status, id, message) = if let Some(key) = mistyped_key(&one.hook) {
        (Status::Failure, "handler", m::mistyped_handler(path, event, key))
    } else if handler["async"] == true && slot.role == Role::Awaited {
        (Status::Failure, "handler", m::async_handler(path, event))
    } else if layout.has_args_and_if && handler.get("if").is_some() {
        (Status::Failure, "handler", m::conditional_handler(path, event))
    } else if let Some(other) = one.launch.agent.as_ref().filter(|agent| *agent != layout.profile.name) {
        (Status::Failure, "handler", m::other_agent(path, other))
    } else {
        let seconds = handler["timeout"].as_u64()? / layout.timeout_units;
        if slot.moment != Moment::BeforeCall || seconds >= BEFORE_CALL_SECONDS {
            return None;
        }
        (Status::Warning, "timeout", m::short_timeout(path, seconds))
    };
    Some(Check::new(status, id, message, fix(layout, one)))
}

mod m {
    crate::messages! {
        no_net(events) {
            en: "The safety net is missing or partial: checkpoints, the report after a call and masking need {events}.",
            ja: "セーフティネットの登録が足りません。チェックポイント、呼び出し後の報告、マスクには {events} が必要です。",
        }
        missing_events(events) { en: "monban is not registered for {events}.", ja: "{events} に monban が登録されていません。" }
        missed_tools(path, tools) { en: "The matcher in {path} misses {tools}.", ja: "{path} の matcher は {tools} に一致しません。" }
        mistyped_handler(path, event, key) {
            en: "The {event} hook in {path} is dropped, because `{key}` has the wrong type.",
            ja: "{path} の {event} フックは、`{key}` の型が正しくないため無視されます。",
        }
        async_handler(path, event) {
            en: "The {event} hook in {path} is `async`, so it cannot stop anything.",
            ja: "{path} の {event} フックは `async` のため、何も止められません。",
        }
        conditional_handler(path, event) {
            en: "The {event} hook in {path} has an `if`, which hides calls from monban.",
            ja: "{path} の {event} フックには `if` があり、一部の呼び出しが monban に届きません。",
        }
        other_agent(path, agent) {
            en: "The hook in {path} says `--agent {agent}`, so it answers in a form meant for another client.",
            ja: "{path} のフックは `--agent {agent}` となっており、別のクライアント向けの形式で応答します。",
        }
        short_timeout(path, seconds) {
            en: "The timeout in {path} is {seconds} s, which a gate can outlast.",
            ja: "{path} の timeout は {seconds} 秒で、ゲートの実行中に切れるおそれがあります。",
        }
    }
}
