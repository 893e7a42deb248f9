//! Follows a recipe: its parameters, its dependencies and its lines.

use std::collections::{BTreeMap, HashSet};

use super::evaluate::{Module, Scope};
use super::syntax::{Dependency, Recipe};
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process, loading_env_files, split_words};
use crate::sim::tasks::command::{Command, Progress, Variables, with_arguments};
use crate::sim::world::Stream;

pub struct Run<'j> {
    pub module: Module<'j>,
    /// The recipes that have been run, each with its arguments.
    pub done: HashSet<(String, Vec<Value>)>,
    pub skips_dependencies: bool,
    pub is_confirmed: bool,
}

impl Run<'_> {
    pub fn recipe(&mut self, process: &mut Process, recipe: &Recipe, arguments: &[Value]) -> Progress {
        let _level = process.view.world.budget.descend_in_script()?;
        if recipe.attributes.contains_key("confirm") && !self.is_confirmed {
            return Err(Halt::FAILS);
        } else if !self.done.insert((recipe.name.clone(), arguments.to_vec())) {
            return Ok(());
        }
        let (mut parameters, mut positional) = (BTreeMap::new(), vec![Value::from(&*recipe.name)]);
        for (index, parameter) in recipe.parameters.iter().enumerate() {
            let rest = arguments.get(index..).unwrap_or_default();
            let given = match (rest.first(), &parameter.default) {
                (Some(_), _) if parameter.takes_the_rest => rest.to_vec(),
                (Some(argument), _) => vec![argument.clone()],
                (None, Some(default)) => {
                    let scope = Scope { parameters: &parameters, at: &recipe.at, is_doubtful: false };
                    vec![self.module.evaluate(process, default, &scope)?]
                }
                (None, None) if parameter.is_optional => Vec::new(),
                (None, None) => return Err(Halt::FAILS),
            };
            parameters.insert(parameter.name.clone(), Value::join(&given, " "));
            positional.extend(given);
        }
        let scope = Scope { parameters: &parameters, at: &recipe.at, is_doubtful: false };
        self.dependencies(process, &recipe.before, &scope)?;
        self.body(process, recipe, &scope, positional)?;
        // What comes after `&&` is run even if it has been run before.
        self.done.retain(|(name, _)| recipe.after.iter().all(|dependency| dependency.name != *name));
        self.dependencies(process, &recipe.after, &scope)
    }

    fn dependencies(&mut self, process: &mut Process, all: &[Dependency], scope: &Scope) -> Progress {
        let justfile = self.module.justfile;
        for dependency in if self.skips_dependencies { &[] } else { all } {
            self.module.fuel.spend(process.view.world, justfile.recipes.len() + self.done.len())?;
            let arguments = self.module.evaluate_all(process, &dependency.arguments, scope)?;
            if let Some(recipe) = justfile.recipe(&dependency.name) {
                self.recipe(process, recipe, &arguments)?;
            } else if dependency.name.contains("::") {
                let words =
                    [&["-f".into(), Value::from_path(&self.module.path), (*dependency.name).into()], &*arguments]
                        .concat();
                Command::new(with_arguments(&"just".into(), &words), scope.at.clone(), &process.cwd, Vec::new())
                    .run(process)?;
            }
        }
        Ok(())
    }

    fn body(&mut self, process: &mut Process, recipe: &Recipe, scope: &Scope, mut positional: Vec<Value>) -> Progress {
        let justfile = self.module.justfile;
        let folder = match recipe.attributes.get("working-directory").and_then(|values| values.first()) {
            Some(folder) => self.module.folder.descend(folder),
            None if recipe.attributes.contains_key("no-cd") => process.cwd.clone(),
            None => self.module.folder.clone(),
        };
        if !justfile.is_set("positional-arguments") && !recipe.attributes.contains_key("positional-arguments") {
            positional.truncate(1);
        }
        let variables = self.environment(process, recipe, scope)?;
        let command = |text, at: &_| Command {
            arguments: positional.clone(),
            ..Command::new(text, Clone::clone(at), &folder, variables.clone())
        };
        let mut lines = Vec::new();
        for (at, line) in &recipe.body {
            lines.push((at, self.module.evaluate(process, line, &Scope { at, ..*scope })?));
        }
        let Some((at, first)) = lines.first() else { return Ok(()) };
        let interpreter = match (first.strip_prefix("#!"), recipe.attributes.get("script")) {
            (Some(line), _) => Some(split_words(&first.derive(line))),
            (_, Some(words)) if words.is_empty() => Some(
                justfile.settings.get("script-interpreter").cloned().unwrap_or_else(|| vec!["sh".into(), "-eu".into()]),
            ),
            (_, words) => words.cloned(),
        };
        if let Some(interpreter) = interpreter {
            let script = Value::join(lines.iter().map(|(_, line)| line), "\n");
            return command(script, *at).run_with(process, &interpreter);
        }
        let mut lines = lines.into_iter();
        while let Some((at, mut line)) = lines.next() {
            while line.ends_with('\\')
                && let Some((_, next)) = lines.next()
            {
                line = Value::join([&line.derive(&line[..line.len() - 1]), &next.derive(next.trim_start())], "");
            }
            let text = line.trim_start_matches(['@', '-']);
            let command =
                Command { may_fail: line[..line.len() - text.len()].contains('-'), ..command(line.derive(text), at) };
            match justfile.settings.get("shell") {
                Some(shell) => {
                    let words = [&**shell, std::slice::from_ref(&command.text), &positional].concat();
                    command.run_program(process, words, Stream::default())?;
                }
                None => command.run(process)?,
            }
        }
        Ok(())
    }

    fn environment(&mut self, process: &mut Process, recipe: &Recipe, scope: &Scope) -> Result<Variables, Halt> {
        let justfile = self.module.justfile;
        let named =
            ["dotenv-path", "dotenv-filename"].iter().find_map(|name| justfile.settings.get(*name)?.first().cloned());
        let env_file = named.or_else(|| justfile.is_set("dotenv-load").then(|| ".env".into()));
        let env_files = Vec::from_iter(env_file.map(|file| self.module.folder.descend(&file)));
        let mut variables = Variables::from_iter(loading_env_files(process, &env_files));
        for assignment in justfile.assignments.iter().filter(|one| one.is_exported || justfile.is_set("export")) {
            variables.push((assignment.name.clone(), Some(self.module.variable(process, &assignment.name)?)));
        }
        let parameters = recipe.parameters.iter().filter(|one| one.is_exported || justfile.is_set("export"));
        variables.extend(parameters.map(|one| (one.name.clone(), scope.parameters.get(&one.name).cloned())));
        Ok(variables)
    }
}
