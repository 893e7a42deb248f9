//! What is asked of a committed, unchanged script. It is the team's own routine, so only certain harm stops it.

use std::path::Path;

use super::passed_in;
use crate::model::effect::Effect;
use crate::model::verdict::Action;
use crate::sim::world::{Step, Trace, World};

/// The endings of files that compilers, bundlers and test runners make.
const PRODUCTS: &[&str] = &[
    "o",
    "obj",
    "a",
    "lib",
    "so",
    "dylib",
    "dll",
    "exe",
    "lo",
    "la",
    "d",
    "gch",
    "class",
    "jar",
    "beam",
    "elc",
    "pyo",
    "pyd",
    "wasm",
    "js",
    "mjs",
    "cjs",
    "map",
    "css",
    "tsbuildinfo",
    "html",
    "mo",
    "aux",
    "toc",
    "dvi",
    "log",
    "out",
    "tmp",
    "test",
    "prof",
    "gcda",
    "gcno",
    "lcov",
    "whl",
    "egg",
    "tgz",
];
const PRODUCT_NAMES: &[&str] = &[
    ".coverage",
    "coverage.xml",
    "coverage.txt",
    "junit.xml",
    ".eslintcache",
    "package-lock.json",
    "MANIFEST",
    "tags",
];

/// Whether the team chose a step: it stands in a routine, and the call has not passed it in.
fn is_routine(world: &World, trace: &Trace, step: &Step) -> bool {
    step.is_routine(world) && !passed_in::decides(world, trace, step)
}

/// Whether no guard is shown a step: it is doubt inside a routine, or an installer that the team chose to run.
pub fn is_left_to_the_net(world: &World, trace: &Trace, step: &Step) -> bool {
    let is_doubt = || match &step.effect {
        Effect::Unchecked { .. } | Effect::Unread(_) | Effect::RunDownload { .. } => true,
        Effect::Read { target, .. } | Effect::Search { target, .. } => target.is_guess(),
        effect => effect.changes().any(|change| !change.target.is_certain()),
    };
    step.frame.is_some() && is_doubt() && is_routine(world, trace, step)
}

/// What happens on an overwrite or an edit in place: a routine's is saved and passed, unless the policy denies it.
pub fn softened(world: &World, trace: &Trace, step: &Step, action: Action) -> Action {
    if action == Action::Ask && is_routine(world, trace, step) { Action::Backup } else { action }
}

/// Whether a routine reads a file for its own use. It does not if the call names the file.
pub fn uses_itself(world: &World, trace: &Trace, step: &Step, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let names_it = |command: &Step| matches!(&command.effect, Effect::Run { words, .. } if words.iter().any(|word| word.rsplit(['/', '=', '@', ' ']).next() == Some(&name)));
    let frames = step.frame.iter().flat_map(|frame| frame.outwards());
    let mut commands = frames.filter_map(|frame| trace.steps.get(frame.started_by?));
    is_routine(world, trace, step) && !commands.any(|command| names_it(command) && !command.is_routine(world))
}

/// Whether a routine clears away a file that a build has made, as `make clean` does.
pub fn clears_product(world: &World, trace: &Trace, step: &Step, path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_product = || match name.rsplit_once('.') {
        _ if PRODUCT_NAMES.contains(&name) || name.ends_with(".d.ts") => true,
        Some((_, ending)) => PRODUCTS.contains(&ending),
        None => which::which(path).is_ok(),
    };
    is_routine(world, trace, step) && is_product() && world.is_ignored(path)
}
