//! One justfile as it is run, and the values of its expressions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::syntax::{Comparison, Expression, Justfile};
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process};
use crate::sim::tasks::command::{Command, Fuel, quoted, this_system};
use crate::sim::tasks::document::folder_of;
use crate::sim::world::{ScriptLine, tidy};

pub struct Module<'j> {
    pub justfile: &'j Justfile,
    pub path: PathBuf,
    /// The justfile that the command line has found, which may have this one as a module.
    pub root: &'j PathBuf,
    /// Where its commands are run.
    pub folder: Value,
    /// The variables that have been worked out or were given on the command line.
    pub values: BTreeMap<String, Value>,
    pub fuel: &'j Fuel,
}

/// What an expression in a recipe can see besides the variables.
pub struct Scope<'s> {
    pub parameters: &'s BTreeMap<String, Value>,
    pub at: &'s ScriptLine,
    /// It is evaluated only on one way through a condition that cannot be decided.
    pub is_doubtful: bool,
}

impl Module<'_> {
    pub fn variable(&mut self, process: &mut Process, name: &str) -> Result<Value, Halt> {
        if let Some(value) = self.values.get(name) {
            return Ok(value.clone());
        }
        let assignments = &self.justfile.assignments;
        self.fuel.spend(process.view.world, assignments.len())?;
        let Some(assignment) = assignments.iter().rev().find(|assignment| assignment.name == name) else {
            return Ok(Value::unknown(&format!("{{{{{name}}}}}")));
        };
        let scope = Scope { parameters: &BTreeMap::new(), at: &assignment.at, is_doubtful: false };
        let value = self.evaluate(process, &assignment.value, &scope)?;
        self.values.insert(name.to_owned(), value.clone());
        Ok(value)
    }

    pub fn evaluate(&mut self, process: &mut Process, expression: &Expression, scope: &Scope) -> Result<Value, Halt> {
        let _level = process.view.world.budget.descend_in_script()?;
        let value = self.value_of(process, expression, scope);
        self.fuel.spend(process.view.world, value.as_ref().map_or(0, |value| value.len()))?;
        value
    }

    pub fn evaluate_all(
        &mut self,
        process: &mut Process,
        all: &[Expression],
        scope: &Scope,
    ) -> Result<Vec<Value>, Halt> {
        all.iter().map(|expression| self.evaluate(process, expression, scope)).collect()
    }

    fn value_of(&mut self, process: &mut Process, expression: &Expression, scope: &Scope) -> Result<Value, Halt> {
        Ok(match expression {
            Expression::Text(text) => text.clone(),
            Expression::Variable(name) => match scope.parameters.get(name) {
                Some(value) => value.clone(),
                None => self.variable(process, name)?,
            },
            Expression::Backticks(text) => {
                Command::new(text.clone(), scope.at.clone(), &self.folder, Vec::new()).output(process)?
            }
            Expression::Joined(parts) => Value::join(&self.evaluate_all(process, parts, scope)?, ""),
            Expression::Call(name, arguments) => {
                let arguments = self.evaluate_all(process, arguments, scope)?;
                self.call(process, name, &arguments, scope)?
            }
            Expression::Choice(comparison, parts) => {
                let [left, right, yes, no] = &**parts;
                let (left, right) = (self.evaluate(process, left, scope)?, self.evaluate(process, right, scope)?);
                match (comparison, left.certain().zip(right.certain()).map(|(left, right)| left == right)) {
                    (Comparison::Equal, Some(true)) | (Comparison::Different, Some(false)) => {
                        self.evaluate(process, yes, scope)?
                    }
                    (Comparison::Equal | Comparison::Different, Some(_)) => self.evaluate(process, no, scope)?,
                    _ => {
                        let scope = Scope { is_doubtful: true, ..*scope };
                        self.evaluate(process, yes, &scope)?.either(&self.evaluate(process, no, &scope)?, "{{if …}}")
                    }
                }
            }
        })
    }

    fn call(&self, process: &mut Process, name: &str, arguments: &[Value], scope: &Scope) -> Result<Value, Halt> {
        let unknown = || Value::unknown(&format!("{{{{{name}(…)}}}}"));
        let loads_env_file = self.justfile.settings.keys().any(|setting| setting.starts_with("dotenv"));
        Ok(match (name.replace("_directory", "_dir").trim_end_matches("_native"), arguments) {
            ("justfile_dir", []) => folder_of(self.root),
            ("justfile", []) => Value::from_path(self.root),
            ("source_dir", []) => folder_of(&scope.at.file.path),
            ("module_dir", []) => folder_of(&self.path),
            ("invocation_dir", []) => process.cwd.clone(),
            ("home_dir", []) => process.variable("HOME").unwrap_or_else(unknown),
            ("just_executable", []) => "just".into(),
            ("os", []) => this_system().into(),
            ("os_family", []) => std::env::consts::FAMILY.into(),
            ("env" | "env_var" | "env_var_or_default", [variable, default @ ..]) => {
                let default = if loads_env_file { None } else { default.first().cloned() };
                (process.environment)(variable).or(default).unwrap_or_else(unknown)
            }
            ("error", _) if !scope.is_doubtful => return Err(Halt::FAILS),
            ("shell", [text, ..]) => {
                let command = Command::new(text.clone(), scope.at.clone(), &self.folder, Vec::new());
                Command { arguments: arguments.to_vec(), ..command }.output(process)?
            }
            ("||", _) => arguments.iter().find(|value| !value.is_empty()).cloned().unwrap_or_default(),
            ("quote", [text]) => quoted(text),
            ("join", [first, rest @ ..]) => rest.iter().fold(first.clone(), |path, part| path.descend(part)),
            ("absolute_path" | "canonicalize", [path]) => self.folder.descend(path),
            ("replace", [text, from, to]) if !from.is_empty() => {
                self.fuel.spend(process.view.world, text.matches(&**from).count().saturating_mul(to.len()))?;
                text.substitute(from, to)
            }
            ("trim", [text]) => text.derive(text.trim()),
            ("trim_start_match", [text, start]) => text.derive(text.strip_prefix(&**start).unwrap_or(text)),
            ("trim_end_match", [text, end]) => text.derive(text.strip_suffix(&**end).unwrap_or(text)),
            ("uppercase", [text]) => text.derive(text.to_uppercase()),
            ("lowercase", [text]) => text.derive(text.to_lowercase()),
            (_, [first, ..]) if !first.is_known() => unknown(),
            ("x", [text]) if !text.contains(['$', '~']) => text.clone(),
            ("file_name", [path]) => path.base_name(),
            ("parent_dir", [path]) => folder_of(&path.to_path()),
            ("clean", [path]) if path.starts_with('/') => Value::from_path(tidy(&path.to_path())),
            ("path_exists", [path]) => {
                let exists = process.view.exists(&process.target(&self.folder.descend(path)));
                exists.map_or_else(unknown, |exists| exists.to_string().into())
            }
            _ => unknown(),
        })
    }
}
