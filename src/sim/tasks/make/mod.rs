//! GNU make: its command line. The Makefile is read as make reads it, and the recipes that would run are followed.

mod assign;
mod build;
mod expand;
mod functions;
mod read;
mod rules;
mod state;
mod text;
mod variables;

use build::{Echo, Mode};
use state::Make;
use variables::Origin;

use super::command::{Progress, conclude, quoted, within_allowance};
use super::document;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Options, Outcome, ParsedArgs, Process, split_words};

const OPTIONS: Options = Options::new(
    "B|always-make C|directory= e|environment-overrides E|eval= f|file|makefile= h|help i|ignore-errors I|include-dir= j|jobs=?
     k|keep-going l|load-average=? n|just-print|dry-run|recon o|old-file|assume-old= O|output-sync=? q|question s|silent|quiet t|touch v|version
     W|what-if|new-file|assume-new=",
);
const USUAL_NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// The options that a make hands on to the makes that it starts.
const HANDED_ON: [&str; 8] = ["B", "e", "i", "k", "n", "q", "s", "t"];

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse_words(OPTIONS, &[&inherited_words(process), process.args].concat())?;
    parsed.values("C").iter().for_each(|folder| process.change_folder(folder));
    let mut files = parsed.values("f");
    if files.is_empty() {
        let found = document::here(process).and_then(|here| document::in_folder(process, &here, &USUAL_NAMES));
        files.extend(found.map(|path| Value::from_path(path).base_name()));
    }
    let progress = match files.first() {
        Some(first) if !parsed.has("h v") => {
            let path = process.target(first).path;
            document::note_if_edited(process, &path);
            let at = process.view.script(&path);
            let progress = follow(&mut Make::new(process, at.clone()), &parsed, &files);
            within_allowance(process, &at, progress)
        }
        _ => Ok(()),
    };
    conclude(process, progress)
}

/// The options and variables in `MAKEFLAGS`, whose first word may lack its dash.
fn inherited_words(process: &Process) -> Vec<Value> {
    let mut words = process.variable("MAKEFLAGS").map(|flags| split_words(&flags)).unwrap_or_default();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-') && !first.contains('=')) {
        *first = first.after("-");
    }
    words.retain(|word| *word != "--" && (word.starts_with('-') || word.contains('=')));
    words
}

fn follow(make: &mut Make, parsed: &ParsedArgs, files: &[Value]) -> Progress {
    let (assignments, mut goals): (Vec<_>, Vec<_>) =
        parsed.operands.iter().cloned().partition(|word| word.contains('='));
    // The number in `-j 4` is no goal.
    goals.retain(|goal| !(parsed.has("j l") && goal.parse::<f64>().is_ok()));
    let letters: String = HANDED_ON.into_iter().filter(|letter| parsed.has(letter)).collect();
    let handed_on: Vec<_> = [letters.into()].into_iter().chain(assignments.iter().map(quoted)).collect();
    make.handed_on = Value::join(&handed_on, " ");
    make.include_folders = parsed.values("I");
    make.environment_wins = parsed.has("e");
    make.set("MAKECMDGOALS", Value::join(&goals, " "));
    make.set("MAKEFLAGS", handed_on[0].clone());
    for word in &assignments {
        make.assign(&text::assignment(word).ok_or(Halt::FAILS)?, word, Origin::CommandLine)?;
    }
    parsed.values("E").iter().try_for_each(|text| make.read(text, false))?;
    files.iter().try_for_each(|file| make.read_main_file(file))?;
    if goals.is_empty() {
        goals.extend(text::words(&make.lookup(".DEFAULT_GOAL")?));
    }
    let is_silent = parsed.has("s q t")
        || make.rules.has(".SILENT")
        || make.lookup("MAKEFLAGS")?.split_ascii_whitespace().any(|flag| matches!(flag, "-s" | "--silent" | "--quiet"));
    let mode = Mode {
        echo: match (parsed.has("n"), is_silent) {
            (true, _) => Echo::Always,
            (_, true) => Echo::Never,
            _ => Echo::UnlessSilenced,
        },
        only_prints: parsed.has("n q t"),
        remakes_all: parsed.has("B"),
        ignores_failures: parsed.has("i k j") || make.rules.has(".IGNORE"),
    };
    goals.iter().try_for_each(|goal| make.build(goal, mode).map(drop))
}
