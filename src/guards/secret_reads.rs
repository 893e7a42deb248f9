//! Whether a call that reads a secret file shows any of its values, and how it could list the names instead.

use std::collections::BTreeSet;
use std::path::Path;

use super::context::GuardContext;
use super::secret_names::{Named, named, template_text, templates_of};
use super::secret_values::text_of;
use crate::model::credentials::{pieces, secrets};
use crate::model::effect::{Effect, Reading};
use crate::model::message::Message;
use crate::model::utf16;
use crate::model::value::{Value, WILDCARD};
use crate::model::verdict::{SafeWay, Spellings};
use crate::sim::world::{Arrival, Sink, Step};

/// Whether all that `step` reads from `path` is followed, and ends as a checksum, a count, names or ordinary values.
pub fn shows_no_value(context: &GuardContext, step: &Step, path: &Path) -> bool {
    ends_harmlessly(context, step, path, &[Sink::Nowhere])
}

/// Like [`shows_no_value`], except that values may be put into the environment, as `source` would put them.
pub fn is_only_loaded(context: &GuardContext, step: &Step, path: &Path) -> bool {
    ends_harmlessly(context, step, path, &[Sink::Nowhere, Sink::Environment])
}

/// Whether the lines that a search finds are followed, and are at most counted.
pub fn shows_no_line(context: &GuardContext, step: &Step) -> bool {
    !step.mark.is_empty() && context.trace.flows.arrivals_with(step.mark).all(|arrival| arrival.at == Sink::Nowhere)
}

/// Any text may arrive at the sinks that are `unseen`.
fn ends_harmlessly(context: &GuardContext, step: &Step, path: &Path, unseen: &[Sink]) -> bool {
    let (view, flows) = (context.before(step), &context.trace.flows);
    let is_harmless = |arrival: &Arrival| {
        if unseen.contains(&arrival.at) {
            return true;
        } else if !matches!(named(context.policies, &view, path), Named::EnvFile | Named::LocalSettings) {
            return false;
        }
        let Some(text) = view.read(path).filter(|text| text.is_known()) else { return false };
        let (template, glimpses) = (template_text(&view, path), flows.glimpses(context.world, arrival, step.mark));
        // Unknown text that no filter accounts for may have been made from the values.
        let is_explained = glimpses.len() > 1
            || glimpses.iter().all(|only| only.text.as_ref().is_some_and(|text| is_all_seen(context, step, text)));
        let beside = texts_read_beside(context, step, path);
        let other_lines: BTreeSet<_> = beside.iter().flat_map(|other| other.lines()).collect();
        let is_from_another_file = |line: &str| {
            let without_name = line.split_once(':').map_or(line, |(_, rest)| rest);
            [line, without_name].iter().any(|line| other_lines.contains(line) && !text.contains(line))
        };
        let decoded = if utf16::has_mark(&text) { utf16::text_of(&text) } else { None };
        let shows_none = |shown: &str| {
            // Values cannot be picked out of UTF-16 that is shown as it is.
            let is_raw = decoded.is_some() && shown.contains('\0');
            let own: String =
                shown.split_inclusive('\n').filter(|line| !is_from_another_file(line.trim_end_matches('\n'))).collect();
            !is_raw && !pieces::shows_a_value(path, decoded.as_ref().unwrap_or(&text), &template, &own)
        };
        is_explained && glimpses.iter().all(|glimpse| glimpse.text.as_deref().is_some_and(shows_none))
    };
    let mut arrivals = flows.arrivals_with(step.mark).peekable();
    // An earlier program may have put other text into the file.
    let is_as_read = |arrival: &Arrival| unseen.contains(&arrival.at) || view.original(path).is_some();
    arrivals.peek().is_some() && arrivals.all(|arrival| is_as_read(arrival) && is_harmless(arrival))
}

/// Whether all of a text is known, but for what the task runner around `step` may print of its own.
fn is_all_seen(context: &GuardContext, step: &Step, text: &Value) -> bool {
    let frames = step.frame.iter().flat_map(|frame| frame.outwards());
    let is_runners = |runner: &Step| match &runner.effect {
        Effect::Run { words, .. } => {
            words.first().is_some_and(|name| text.unknown_spelling() == Some(&format!("$({} …)", &*name.base_name())))
        }
        _ => false,
    };
    text.is_known()
        || (text.matches(WILDCARD).count() == 1
            && frames.filter_map(|frame| context.trace.steps.get(frame.started_by?)).any(is_runners))
}

/// The other files that the same filter reads, as far as the call has left them alone.
fn texts_read_beside(context: &GuardContext, step: &Step, path: &Path) -> Vec<Value> {
    let view = context.before(step);
    let text = |other: &Step| match &other.effect {
        Effect::Read { target, .. }
            if target.path != path && view.original(&target.path).as_ref() == Some(&target.path) =>
        {
            view.read(&target.path)
        }
        _ => None,
    };
    context.trace.steps.iter().filter(|other| other.mark.has_any(step.mark)).filter_map(text).collect()
}

/// Whether the model may get to see a secret of the file that `step` reads. An env file also holds ordinary settings.
pub fn is_printed(context: &GuardContext, step: &Step, path: &Path) -> bool {
    let (view, flows) = (context.before(step), &context.trace.flows);
    let mut printed = flows.arrivals_with(step.mark).filter(|arrival| arrival.at == Sink::Model).peekable();
    if printed.peek().is_none() {
        return false;
    }
    let is_loaded = matches!(step.effect, Effect::Read { how: Reading::Sourced, .. })
        && matches!(named(context.policies, &view, path), Named::EnvFile);
    let text = if is_loaded { view.read(path) } else { None };
    let Some(text) = text.filter(Value::is_known) else { return true };
    let secrets = secrets::in_file(path, &text, &template_text(&view, path));
    let holds_one = |shown: &str| secrets.iter().any(|secret| shown.contains(secret.value.as_str()));
    printed
        .flat_map(|arrival| flows.glimpses(context.world, arrival, step.mark))
        .any(|glimpse| glimpse.text.as_deref().is_none_or(holds_one))
}

/// How to learn what settings one of these files has.
pub fn way_to_the_names(context: &GuardContext, path: &Path) -> Option<SafeWay> {
    let view = context.world.untouched();
    let template = templates_of(&view, path).next().map(|template| m::read_template(context.world.shown(&template)));
    let has_names = matches!(named(context.policies, &view, path), Named::EnvFile | Named::LocalSettings);
    // The view hides a secret file's text once a call is known to be stopped.
    let text = if has_names { text_of(path) } else { None };
    let Some(text) = text.filter(|text| text.contains('=') && !text.contains('\0')) else {
        return template.map(SafeWay::from);
    };
    // `cut` prints a line that has no equals sign whole, and such a line may be part of a key.
    let cut: Vec<_> = text.lines().filter_map(|line| line.split('=').next()).collect();
    let is_safe = !pieces::shows_a_value(path, &text, &template_text(&view, path), &cut.join("\n"));
    let (file, names) = (context.suggest(path), "'^(export )?[A-Z][A-Z0-9_]+='");
    let (usual, lines) = match is_safe {
        true => (format!("cut -d= -f1 {file}"), format!("(Get-Content {file})")),
        false => (format!("grep -oE {names} {file}"), format!("@(Get-Content {file}) -cmatch {names}")),
    };
    let listing = Spellings { usual: &usual, powershell: &format!("{lines} -replace '=.*'") };
    Some(SafeWay::quoting([listing], |[command]| Message::sentences([m::list_names(command)].iter().chain(&template))))
}

mod m {
    crate::messages! {
        list_names(command) { en: "Listing only its names passes: `{command}`.", ja: "名前だけなら `{command}` で一覧できます。" }
        read_template(template) { en: "Its template {template} may be read.", ja: "テンプレートの {template} は読み取れます。" }
    }
}
