//! Works out which targets are out of date, and follows their recipes.

use std::collections::BTreeSet;
use std::time::SystemTime;

use super::rules::{Plan, plain};
use super::state::Make;
use super::text;
use super::variables::Origin;
use crate::model::value::Value;
use crate::sim::programs::Halt;
use crate::sim::tasks::command::{Command, Progress, Variables};

/// Which lines of a recipe make prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Echo {
    Never,
    UnlessSilenced,
    Always,
}

#[derive(Clone, Copy)]
pub struct Mode {
    /// Only the lines that start another make are run.
    pub only_prints: bool,
    pub echo: Echo,
    pub remakes_all: bool,
    pub ignores_failures: bool,
}

impl Make<'_, '_, '_> {
    /// Brings a target up to date, and says whether it was made anew.
    pub fn build(&mut self, target: &Value, mode: Mode) -> Result<bool, Halt> {
        let target = target.derive(plain(target));
        if let Some(&is_new) = self.built.get(&*target) {
            return Ok(is_new);
        }
        self.built.insert(target.to_string(), false);
        self.spend(self.rules.cost_of_a_look())?;
        let outer = self.locals.len();
        let is_new = self.nested(|make| {
            make.take_settings(&target)?;
            make.update(&target, mode)
        });
        self.locals.truncate(outer);
        self.built.insert(target.to_string(), is_new?);
        is_new
    }

    /// Brings the variables of a target into view, for itself and for its prerequisites.
    fn take_settings(&mut self, target: &str) -> Progress {
        let fitting = self.rules.settings.iter().filter(|(pattern, _)| text::stem(pattern, target).is_some());
        for line in fitting.map(|(_, line)| line.clone()).collect::<Vec<_>>() {
            let (bare, origin) = text::without_modifiers(&line);
            let Some(assignment) = text::assignment(bare) else { continue };
            let name = self.expand(assignment.name)?.into_string();
            self.exports.extend(line.starts_with("export").then(|| (name.clone(), true)));
            let variable = self.assigned(&name, &assignment, &line, origin)?;
            self.locals.extend(variable.map(|variable| (name, variable)));
        }
        Ok(())
    }

    fn update(&mut self, target: &Value, mode: Mode) -> Result<bool, Halt> {
        let is_phony = self.rules.is_phony(target);
        let plan = self.plan(target, is_phony)?;
        let written = if is_phony { None } else { self.written(target) };
        let mut is_stale = written.is_none() || (mode.remakes_all && !plan.recipe.is_empty());
        for prerequisite in &plan.prerequisites {
            is_stale |= self.build(prerequisite, mode)? || (!is_stale && self.written(prerequisite) > written);
        }
        plan.order_only.iter().try_for_each(|prerequisite| self.build(prerequisite, mode).map(drop))?;
        if is_stale && !plan.recipe.is_empty() {
            let mut seen = BTreeSet::new();
            let distinct = Value::join(plan.prerequisites.iter().filter(|&name| seen.insert(&**name)), " ");
            let automatic = [
                ("@", target.clone()),
                ("<", plan.prerequisites.first().cloned().unwrap_or_default()),
                ("^", distinct.clone()),
                ("?", distinct),
                ("+", Value::join(&plan.prerequisites, " ")),
                ("|", Value::join(&plan.order_only, " ")),
                ("*", target.derive(&*plan.stem)),
            ];
            self.with_locals(automatic.map(|(name, value)| (name.to_owned(), value)), |make| {
                make.run_recipe(&plan, mode)
            })?;
        } else if written.is_none() && !is_phony && !self.rules.has(target) {
            // One of make's built-in rules may make it.
            self.process.note_unseen_work();
        }
        Ok(is_stale && (written.is_none() || !plan.recipe.is_empty()))
    }

    fn plan(&mut self, target: &Value, is_phony: bool) -> Result<Plan, Halt> {
        let mut plan = self.rules.explicit(target);
        if plan.recipe.is_empty() && !is_phony {
            let can_be_had = |name: &Value| {
                self.rules.has(name) || self.written(name).is_some() || !self.rules.implicit(name, true).is_empty()
            };
            let mut fitting = self.rules.implicit(target, self.written(target).is_some());
            let looks: usize = fitting.iter().map(|plan| plan.prerequisites.len()).sum();
            self.spend(looks.saturating_mul(self.rules.cost_of_a_look()))?;
            fitting.retain(|plan| plan.prerequisites.iter().all(can_be_had));
            let is_unheard_of = !self.rules.has(target) && self.written(target).is_none();
            let last_resort = || is_unheard_of.then(|| self.rules.explicit(".DEFAULT"));
            plan.take(fitting.into_iter().next().or_else(last_resort).unwrap_or_default(), false);
        }
        let mut prerequisites = Vec::new();
        for name in plan.prerequisites {
            self.spend(name.len())?;
            let found = if name.contains(['*', '?']) { self.matching_files(&name)? } else { Vec::new() };
            prerequisites.extend(if found.is_empty() { vec![name] } else { found });
        }
        Ok(Plan { prerequisites, ..plan })
    }

    /// When a file was last changed. The call's own files are the newest of all.
    fn written(&self, name: &Value) -> Option<(bool, Option<SystemTime>)> {
        let path = self.process.target(name).path;
        self.process.view.kind(&path)?;
        let time = self.process.view.metadata(&path).and_then(|metadata| metadata.modified().ok());
        Some((time.is_none(), time))
    }

    fn run_recipe(&mut self, plan: &Plan, mode: Mode) -> Progress {
        let (shell, flags) = (self.lookup("SHELL")?, self.lookup(".SHELLFLAGS")?);
        if !shell.split_ascii_whitespace().any(|word| word.ends_with("sh") && !word.ends_with("pwsh"))
            && shell.is_known()
        {
            self.process.note_unseen_work();
            return Ok(());
        }
        let is_errexit =
            |word: &str| word == "errexit" || (word.starts_with('-') && !word.starts_with("--") && word.contains('e'));
        let exits_on_error = [&shell, &flags].iter().flat_map(|text| text.split_ascii_whitespace()).any(is_errexit);
        let variables = self.environment()?;
        let mut commands: Vec<Command> = Vec::new();
        // Make expands the whole recipe before it runs the first line.
        for line in &plan.recipe {
            self.at = line.at.clone();
            self.doubts += usize::from(line.is_doubtful);
            let expanded = self.expand_value(&line.text)?;
            self.doubts -= usize::from(line.is_doubtful);
            let starts_make = line.text.contains("$(MAKE)") || line.text.contains("${MAKE}");
            for (_, piece) in text::lines(&expanded) {
                let (signs, own) = (prefix(&line.text), prefix(piece));
                let has = |sign| signs.contains(sign) || own.contains(sign);
                let is_echoed = mode.echo == Echo::Always || (mode.echo == Echo::UnlessSilenced && !has('@'));
                if is_echoed && !expanded.marks().is_empty() {
                    let echo = expanded.derive(piece).followed_by("\n");
                    self.process.stdout.append(self.process.view.world, &echo.into())?;
                }
                if piece.len() == own.len() || (mode.only_prints && !starts_make && !has('+')) {
                    continue;
                }
                let text = expanded.derive(piece[own.len()..].replace("\\\n\t", "\\\n"));
                self.spend(
                    variables
                        .iter()
                        .map(|(name, value)| name.len() + value.as_ref().map_or(0, |value| value.len()))
                        .sum(),
                )?;
                match commands.last_mut() {
                    Some(script) if self.rules.has(".ONESHELL") => script.text.push(&text.after("\n")),
                    _ => commands.push(Command {
                        exits_on_error,
                        may_fail: has('-') || line.is_doubtful || mode.ignores_failures,
                        ..Command::new(text, line.at.clone(), &self.process.cwd, variables.clone())
                    }),
                }
            }
        }
        commands.into_iter().try_for_each(|command| command.run(self.process))
    }

    /// The variables that a recipe finds in its environment, besides those that make itself was given.
    fn environment(&mut self) -> Result<Variables, Halt> {
        let exports_all = self.exports_all || self.rules.has(".EXPORT_ALL_VARIABLES");
        self.spend(self.variables.len() + self.locals.len())?;
        let is_exported = |name: &String, origin| match self.exports.get(name) {
            Some(&is_exported) => is_exported,
            None if matches!(origin, Origin::Default | Origin::Automatic) || name == "SHELL" => false,
            None => exports_all || origin == Origin::CommandLine || (self.process.environment)(name).is_some(),
        };
        let all = self.variables.iter().chain(self.locals.iter().map(|(name, variable)| (name, variable)));
        let names: BTreeSet<_> =
            all.filter(|(name, variable)| is_exported(name, variable.origin)).map(|(name, _)| name.clone()).collect();
        let level = self.lookup("MAKELEVEL")?.parse::<usize>().unwrap_or(0).saturating_add(1);
        let mut variables = vec![("MAKELEVEL".to_owned(), Some(level.to_string().into()))];
        for name in names {
            variables.push((name.clone(), Some(self.lookup(&name)?)));
        }
        variables.push(("MAKEFLAGS".to_owned(), Some(self.handed_on.clone())));
        Ok(variables)
    }
}

/// The blanks and the signs `@`, `-` and `+` that a line of a recipe starts with.
fn prefix(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(['@', '-', '+', ' ', '\t']).len()]
}
