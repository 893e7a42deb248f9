//! Whether a call that reads a secret file shows any of its values, and how it could list the names instead.

use std::path::Path;

use super::context::GuardContext;
use super::secret_names::{Named, named, template_of, template_text};
use super::secret_values::text_of;
use crate::model::credentials::pieces;
use crate::model::message::Message;
use crate::model::utf16;
use crate::sim::world::{Arrival, Sink, Step};

/// Whether all that `step` reads from `path` is followed, and ends as a checksum, a count, names or ordinary values.
pub fn shows_no_value(context: &GuardContext, step: &Step, path: &Path) -> bool {
    let (view, flows) = (context.before(step), &context.trace.flows);
    let is_harmless = |arrival: &Arrival| {
        if arrival.at == Sink::Nowhere {
            return true;
        } else if !matches!(named(context.policies, &view, path), Named::EnvFile | Named::LocalSettings) {
            return false;
        }
        let Some(text) = view.read(path).filter(|text| text.is_known()) else { return false };
        let (template, glimpses) = (template_text(&view, path), flows.glimpses(context.world, arrival, step.mark));
        // Unknown text that no filter accounts for may have been made from the values.
        let is_explained =
            glimpses.len() > 1 || glimpses.iter().all(|only| only.text.as_ref().is_some_and(|text| text.is_known()));
        let decoded = if utf16::has_mark(&text) { utf16::text_of(&text) } else { None };
        let shows_none = |shown: &str| {
            // Values cannot be picked out of UTF-16 that is shown as it is.
            let is_raw = decoded.is_some() && shown.contains('\0');
            !is_raw && !pieces::shows_a_value(path, decoded.as_ref().unwrap_or(&text), &template, shown)
        };
        is_explained && glimpses.iter().all(|glimpse| glimpse.text.as_deref().is_some_and(shows_none))
    };
    let mut arrivals = flows.arrivals_with(step.mark).peekable();
    // An earlier program may have put other text into the file.
    let is_as_read = |arrival: &Arrival| arrival.at == Sink::Nowhere || view.original(path).is_some();
    arrivals.peek().is_some() && arrivals.all(|arrival| is_as_read(arrival) && is_harmless(arrival))
}

/// How to learn what settings one of these files has.
pub fn way_to_the_names(context: &GuardContext, path: &Path) -> Option<Message> {
    let view = context.world.untouched();
    let template = template_of(&view, path).map(|template| m::read_template(context.world.shown(&template)));
    let has_names = matches!(named(context.policies, &view, path), Named::EnvFile | Named::LocalSettings);
    // The view hides a secret file's text once a call is known to be stopped.
    let text = if has_names { text_of(path) } else { None };
    let listing = text.filter(|text| text.contains('=') && !text.contains('\0')).map(|text| {
        // `cut` prints a line that has no equals sign whole, and such a line may be part of a key.
        let cut: Vec<_> = text.lines().filter_map(|line| line.split('=').next()).collect();
        let is_safe = !pieces::shows_a_value(path, &text, &template_text(&view, path), &cut.join("\n"));
        let command = if is_safe { "cut -d= -f1" } else { "grep -oE '^(export )?[A-Z][A-Z0-9_]+='" };
        m::list_names(format!("{command} {}", context.suggest(path)))
    });
    let ways: Vec<_> = listing.into_iter().chain(template).collect();
    (!ways.is_empty()).then(|| Message::sentences(&ways))
}

mod m {
    crate::messages! {
        list_names(command) { en: "Listing only its names passes: `{command}`.", ja: "名前だけなら `{command}` で一覧できます。" }
        read_template(template) { en: "Its template {template} may be read.", ja: "テンプレートの {template} は読み取れます。" }
    }
}
