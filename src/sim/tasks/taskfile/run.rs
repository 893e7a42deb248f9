//! Follows a task: its variables, its checks, its dependencies and its commands.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value as Tree;

use super::files::{Task, Taskfile};
use super::template::{self, Values};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process, Status, loading_env_files};
use crate::sim::tasks::command::{Command, Fuel, Progress, Variables, despite_failure, is_this_system};
use crate::sim::tasks::document::strings;

pub struct Run<'p, 'a, 'w> {
    pub process: &'p mut Process<'a, 'w>,
    pub root: Rc<Taskfile>,
    /// The variables of the command line.
    pub given: Values,
    pub is_confirmed: bool,
    pub is_forced: bool,
    pub fuel: Fuel,
    /// What the commands of `sh:` have printed. Task runs each only once.
    pub outputs: HashMap<Value, Value>,
}

/// One run of a task.
#[derive(Clone)]
struct Scope<'t> {
    task: &'t Task,
    values: Values,
    folder: Value,
    variables: Variables,
}

/// A list, or one item that stands for a list.
fn items(tree: &Tree) -> &[Tree] {
    match tree {
        Tree::Array(items) => items,
        Tree::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn is_for_this_system(tree: &Tree) -> bool {
    let platforms = strings(&tree["platforms"]);
    let fits =
        |platform: &&str| platform.split('/').next().is_some_and(|name| is_this_system(name) || name.ends_with("64"));
    platforms.is_empty() || platforms.iter().any(fits)
}

impl Run<'_, '_, '_> {
    pub fn task(&mut self, task: &Task, passed: Values) -> Progress {
        let tree = task.tree();
        let _level = self.process.view.world.budget.descend_in_script()?;
        if !is_for_this_system(tree) {
            return Ok(());
        }
        let scope = self.scope(task, passed)?;
        let is_missing = |name: &&str| !scope.values.contains_key(*name) && (self.process.environment)(name).is_none();
        if strings(&tree["requires"]["vars"]).iter().any(is_missing) {
            return Err(Halt::FAILS);
        } else if self.answer(&scope, &tree["if"])? == Status::Failure {
            return Ok(());
        }
        items(&tree["deps"]).iter().try_for_each(|dependency| self.step(&scope, dependency, true))?;
        for check in items(&tree["preconditions"]) {
            if self.answer(&scope, check.get("sh").unwrap_or(check))? == Status::Failure && !self.is_forced {
                return Err(Halt::FAILS);
            }
        }
        let mut is_up_to_date = !tree["status"].is_null() && !self.is_forced;
        for check in items(&tree["status"]) {
            is_up_to_date &= self.answer(&scope, check)? == Status::Success;
        }
        if is_up_to_date {
            return Ok(());
        } else if !tree["prompt"].is_null() && !self.is_confirmed {
            return Err(Halt::FAILS);
        }
        let steps = items(if tree.is_object() { tree.get("cmds").unwrap_or(&tree["cmd"]) } else { tree });
        let (deferred, steps): (Vec<_>, Vec<_>) = steps.iter().partition(|step| !step["defer"].is_null());
        let progress = steps.iter().try_for_each(|step| self.step(&scope, step, false));
        deferred.iter().rev().try_for_each(|step| despite_failure(self.step(&scope, &step["defer"], false)))?;
        progress
    }

    fn scope<'t>(&mut self, task: &'t Task, passed: Values) -> Result<Scope<'t>, Halt> {
        let own = [
            ("TASK", Value::from(&*task.name)),
            ("TASK_EXE", "task".into()),
            ("ROOT_DIR", self.root.folder.clone()),
            ("TASKFILE_DIR", task.file.document.folder()),
            ("USER_WORKING_DIR", self.process.cwd.clone()),
            ("MATCH", task.matched.clone().unwrap_or_default().into()),
        ];
        let values = own.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(self.given.clone()).collect();
        let mut scope = Scope { task, values, folder: task.file.folder.clone(), variables: Vec::new() };
        let mut files: Vec<_> = task.file.outwards().collect();
        files.reverse();
        for file in &files {
            self.define(&mut scope, &file.document.tree["env"], true)?;
            self.define(&mut scope, &file.document.tree["vars"], true)?;
            self.define(&mut scope, file.includer.as_ref().map_or(&Tree::Null, |(_, values)| values), false)?;
        }
        scope.values.extend(passed);
        self.define(&mut scope, &task.tree()["vars"], false)?;
        if let Some(folder) = task.tree()["dir"].as_str() {
            scope.folder = scope.folder.descend(&self.render(&scope, folder)?);
        }
        scope.values.insert("TASK_DIR".to_owned(), scope.folder.clone());
        let mut env_files = Vec::new();
        for tree in files.iter().map(|file| &file.document.tree).chain([task.tree()]) {
            for file in strings(&tree["dotenv"]) {
                env_files.push(scope.folder.descend(&self.render(&scope, file)?));
            }
            // A variable that is in the environment already keeps its value.
            for (name, value) in self.evaluated(&scope, &tree["env"])? {
                scope.variables.extend((self.process.environment)(&name).is_none().then_some((name, Some(value))));
            }
        }
        scope.variables.extend(loading_env_files(self.process, &env_files));
        Ok(scope)
    }

    /// The command line overrides the variables of a file, but not those of a task.
    fn define(&mut self, scope: &mut Scope, table: &Tree, is_of_file: bool) -> Progress {
        for (name, tree) in table.as_object().into_iter().flatten() {
            if is_of_file && self.given.contains_key(name) {
                continue;
            }
            let value = self.value(scope, tree)?;
            scope.values.insert(name.clone(), value);
        }
        Ok(())
    }

    fn evaluated(&mut self, scope: &Scope, table: &Tree) -> Result<Values, Halt> {
        table
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, tree)| Ok((name.clone(), self.value(scope, tree)?)))
            .collect()
    }

    fn value(&mut self, scope: &Scope, tree: &Tree) -> Result<Value, Halt> {
        match (tree, &tree["sh"]) {
            (Tree::String(text), _) => self.render(scope, text),
            (Tree::Array(_), _) => self.render(scope, &strings(tree).join("\n")),
            (_, Tree::String(text)) => {
                let command = self.command(scope, text)?;
                let text = command.text.clone();
                if !self.outputs.contains_key(&text) {
                    self.outputs.insert(text.clone(), command.output(self.process)?);
                }
                Ok(self.outputs[&text].clone())
            }
            _ => Ok(Value::unknown("{{…}}")),
        }
    }

    fn render(&self, scope: &Scope, text: &str) -> Result<Value, Halt> {
        let value = template::render(&scope.task.file.document.value(text), &scope.values, self.process.environment)?;
        self.fuel.spend(self.process.view.world, text.len() + value.len())?;
        Ok(value)
    }

    fn command(&self, scope: &Scope, text: &str) -> Result<Command, Halt> {
        let Task { file, name, .. } = scope.task;
        let line = file.document.line_of(&["tasks:", &format!(" {name}:"), text.lines().next().unwrap_or_default()]);
        self.fuel.spend(self.process.view.world, line * limits::PART_BYTES)?;
        let command =
            Command::new(self.render(scope, text)?, file.script.at(line), &scope.folder, scope.variables.clone());
        Ok(Command { exits_on_error: true, ..command })
    }

    /// How a check ends. One that is not there succeeds.
    fn answer(&mut self, scope: &Scope, check: &Tree) -> Result<Status, Halt> {
        let Some(text) = check.as_str() else { return Ok(Status::Success) };
        Ok(self.command(scope, text)?.finish(self.process)?.status)
    }

    /// One entry of `cmds` or `deps`. In the latter a plain string names a task.
    fn step(&mut self, scope: &Scope, step: &Tree, names_a_task: bool) -> Progress {
        if !is_for_this_system(step) {
            return Ok(());
        } else if step["for"].is_null() {
            return self.one_turn(scope, step, names_a_task);
        }
        let (source, mut scope) = (&step["for"], scope.clone());
        let list = match source["var"].as_str() {
            Some(name) => self.render(&scope, &format!("{{{{.{name}}}}}"))?,
            None if source.is_array() => self.value(&scope, source)?,
            None => Value::unknown("{{.ITEM}}"),
        };
        let items: Vec<_> = match source["split"].as_str() {
            Some(separator) => list.split(separator).collect(),
            None if source.is_array() => list.lines().collect(),
            None => list.split_whitespace().collect(),
        };
        items.into_iter().try_for_each(|item| {
            scope.values.insert(source["as"].as_str().unwrap_or("ITEM").to_owned(), list.derive(item));
            self.one_turn(&scope, step, names_a_task)
        })
    }

    fn one_turn(&mut self, scope: &Scope, step: &Tree, names_a_task: bool) -> Progress {
        let (plain_task, plain_command) = if names_a_task { (step.as_str(), None) } else { (None, step.as_str()) };
        if self.answer(scope, &step["if"])? == Status::Failure {
            return Ok(());
        } else if let Some(text) = plain_command.or(step["cmd"].as_str()) {
            let may_fail = step["ignore_error"] == "true" || scope.task.tree()["ignore_error"] == "true";
            return Command { may_fail, ..self.command(scope, text)? }.run(self.process);
        }
        let name = self.render(scope, plain_task.or(step["task"].as_str()).unwrap_or_default())?;
        let file = if name.starts_with(':') { &self.root } else { &scope.task.file };
        let Some(task) = file.find(self.process, &self.fuel, name.trim_start_matches(':'))? else { return Ok(()) };
        let passed = self.evaluated(scope, &step["vars"])?;
        self.task(&task, passed)
    }
}
