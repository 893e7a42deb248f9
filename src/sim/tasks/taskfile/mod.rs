//! Task, which reads `Taskfile.yml`: its command line.

mod files;
mod run;
mod template;

use std::collections::HashMap;
use std::rc::Rc;

use files::{NAMES, Taskfile};
use run::Run;
use template::Values;

use super::command::{Fuel, conclude, quoted, within_allowance};
use super::document;
use crate::model::value::Value;
use crate::sim::programs::{Options, Outcome, Process};

const OPTIONS: Options = Options::new(
    "d|dir= t|taskfile= g|global y|yes f|force C|concurrency= I|interval= o|output= sort=
     n|dry|l|list|a|list-all|summary|status|i|init|h|completion|no-run",
);

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS)?;
    let named = parsed.value("taskfile").map(|file| process.target(file).path);
    let folder = if parsed.has("global") { process.variable("HOME") } else { parsed.value("dir").cloned() };
    let folder = folder.map(|folder| process.target(&folder).path);
    let path = named.clone().or(folder.clone()).or_else(|| document::nearest(process, &NAMES));
    let runs_in = named.and(folder).map(Value::from_path);
    let root =
        if parsed.has("no-run") { None } else { path.and_then(|path| Taskfile::read(process, &path, runs_in, None)) };
    let Some(root) = root else { return conclude(process, Ok(())) };

    let (words, extra) = parsed.operands.split_at(parsed.before_dashes.unwrap_or(parsed.operands.len()));
    let assigned = |word: &Value| word.split_once('=').map(|(name, value)| (name.to_owned(), word.derive(value)));
    let mut given: Values = words.iter().filter_map(assigned).collect();
    given.insert("CLI_ARGS".to_owned(), Value::join(&extra.iter().map(quoted).collect::<Vec<_>>(), " "));
    let mut names: Vec<_> = words.iter().map(|word| &**word).filter(|word| !word.contains('=')).collect();
    names.extend(names.is_empty().then_some("default"));

    let (is_confirmed, is_forced) = (parsed.has("yes"), parsed.has("force"));
    let mut run = Run {
        process,
        root: Rc::clone(&root),
        given,
        is_confirmed,
        is_forced,
        fuel: Fuel::default(),
        outputs: HashMap::new(),
    };
    let progress = names.into_iter().try_for_each(|name| match root.find(run.process, &run.fuel, name)? {
        Some(task) if task.tree()["internal"] != "true" => run.task(&task, Values::new()),
        _ => Ok(()),
    });
    let progress = within_allowance(process, &root.script, progress);
    conclude(process, progress)
}
