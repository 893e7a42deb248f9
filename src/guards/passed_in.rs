//! Whether a step of a committed script does what the call has passed in, as with `make run CMD="…"`.

use crate::model::effect::{Effect, Target};
use crate::model::value::Value;
use crate::sim::world::{Step, Trace, World};

/// Only so many words of a command line are compared.
const MOST_WORDS: usize = 256;
/// How far before a step its command is looked for.
const MOST_STEPS_BACK: usize = 64;

/// An argument of a script, or the value of a variable on its command line.
struct PassedIn {
    text: Value,
    /// It cannot be the name of the task, which is often that of a file or a program too.
    is_data: bool,
}

/// Whether the call has given the script the step's command, or the path that the step changes.
pub fn decides(world: &World, trace: &Trace, step: &Step) -> bool {
    let frames = step.frame.iter().flat_map(|frame| frame.outwards());
    let mut starters = frames.filter_map(|frame| trace.steps.get(frame.started_by?));
    let Some(words) = starters.find(|starter| !starter.is_routine(world)).and_then(words_of) else { return false };
    let given = given_by(words);
    if step.effect.changes().any(|change| given.iter().any(|given| given.names(change.target))) {
        return true;
    }
    let Some(index) = trace.steps.element_offset(step) else { return false };
    let latest = trace.steps[..=index].iter().rev().take(MOST_STEPS_BACK).find(|step| words_of(step).is_some());
    let commands = trace.commands_behind(index).map(|command| command.step).chain(latest);
    let frame_of = |step: &Step| step.frame.as_ref().map(std::rc::Rc::as_ptr);
    commands
        .filter(|command| frame_of(command) == frame_of(step))
        .filter_map(words_of)
        .any(|words| spell(&given, words))
}

fn words_of(step: &Step) -> Option<&[Value]> {
    if let Effect::Run { words, .. } = &step.effect { Some(words) } else { None }
}

fn given_by(words: &[Value]) -> Vec<PassedIn> {
    let is_make = words.first().is_some_and(|program| program.ends_with("make"));
    let given = |word: &Value| match word.split_once('=') {
        Some((name, value)) if !name.contains(' ') => PassedIn { text: word.derive(value), is_data: true },
        _ => PassedIn { text: word.clone(), is_data: !is_make && (word.contains(['.', '/', ' ']) || !word.is_known()) },
    };
    words.iter().skip(1).take(MOST_WORDS).map(given).collect()
}

/// Whether the given words hold the start of this command.
fn spell(given: &[PassedIn], command: &[Value]) -> bool {
    match command {
        [] => false,
        [program] => given.iter().any(|given| given.is_data && pieces(&given.text).any(|piece| *program == piece)),
        [program, argument, ..] => {
            let all: Vec<_> = given.iter().flat_map(|given| pieces(&given.text)).collect();
            let is_argument = |piece: &str| piece.contains('$') || pieces(argument).next() == Some(piece);
            let is_whole_value = given.iter().any(|given| given.is_data && *given.text == **program);
            is_whole_value || all.windows(2).any(|pair| *program == pair[0] && is_argument(pair[1]))
        }
    }
}

/// Shell text, cut roughly into words.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\t', '\n', '"', '\'', '|', '&', ';', '<', '>']).filter(|piece| !piece.is_empty()).take(MOST_WORDS)
}

impl PassedIn {
    fn names(&self, target: &Target) -> bool {
        let is_open = || self.text.certain().is_none() || self.text.contains('$') || self.text.on_any_date().is_some();
        let is_its_end = |piece: &str| target.named.ends_with(piece.trim_start_matches("./")) && piece != "./";
        self.is_data && ((!target.is_certain() && is_open()) || pieces(&self.text).any(is_its_end))
    }
}
