//! `deno task`.

use std::collections::BTreeSet;

use super::command::{Command, Progress, conclude, with_arguments};
use super::document::{self, Document, strings};
use super::packages::{Invocation, Package};
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::{Options, Outcome, Process, inline};

const OPTIONS: Options = Options::new("c|config= cwd= f|filter= L|log-level=").in_order();

struct Tasks<'d> {
    settings: &'d Document,
    folder: Value,
    done: BTreeSet<&'d str>,
}

pub fn run(process: &mut Process) -> Outcome {
    let before = process.parse(OPTIONS)?;
    if before.operands.first().is_none_or(|verb| *verb != "task") {
        return inline::other_node(process);
    }
    let parsed = OPTIONS.parse(before.after(1));
    let Some((wanted, arguments)) = parsed.operands.split_first() else { return conclude(process, Ok(())) };
    let named = parsed.value("config").map(|file| process.target(file).path);
    let path = named.or_else(|| document::nearest(process, &["deno.json", "deno.jsonc"]));
    let settings = path.and_then(|path| Document::read(process, &path));
    let all = settings.iter().filter_map(|settings| settings.tree["tasks"].as_object()).flatten();
    let names: Vec<_> = all.map(|(name, _)| name).filter(|name| pattern::matches(wanted, name)).collect();
    let progress = match &settings {
        Some(settings) if !names.is_empty() => {
            let folder = parsed.value("cwd").map_or_else(|| settings.folder(), |folder| process.cwd.descend(folder));
            let mut tasks = Tasks { settings, folder, done: BTreeSet::new() };
            names.iter().try_for_each(|name| tasks.run(process, name, arguments, 0))
        }
        _ => {
            let how = Invocation { arguments: arguments.to_vec(), ..Invocation::default() };
            Package::nearest(process).map_or(Ok(()), |package| package.run(process, wanted, &how))
        }
    };
    conclude(process, progress)
}

impl<'d> Tasks<'d> {
    fn run(&mut self, process: &mut Process, name: &'d str, arguments: &[Value], depth: usize) -> Progress {
        if depth > limits::NESTING {
            return Err(Limit::Nesting.into());
        } else if !self.done.insert(name) {
            return Ok(());
        }
        let task = &self.settings.tree["tasks"][name];
        strings(&task["dependencies"]).into_iter().try_for_each(|other| self.run(process, other, &[], depth + 1))?;
        let Some(text) = task.as_str().or(task["command"].as_str()) else { return Ok(()) };
        let text = with_arguments(&self.settings.value(text), arguments);
        let variables = vec![("INIT_CWD".to_owned(), Some(process.cwd.clone()))];
        Command::new(text, self.settings.entry(process, "tasks", name), &self.folder, variables).run(process)
    }
}
