//! Starting other programs.

use super::names::Starting;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine, Stop};
use crate::sim::programs::inline::code::terms::{Arguments, Object, Term, unknown_text};

impl<'t> Machine<'_, '_, '_, 't> {
    /// `name` is that of the function.
    pub fn start(&mut self, starting: Starting, name: &str, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let first = arguments.get(0, "args").cloned().unwrap_or_default();
        let terms = match (starting, &first, arguments.rest().first()) {
            (Starting::Named, ..) => [&[Term::text(name)], &*arguments.positional].concat(),
            (Starting::Replace, _, Some(words)) => self.items(words)?.items,
            (_, Term::List(_), _) => self.items(&first)?.items,
            (Starting::Spawn | Starting::SpawnForOutput, _, Some(rest @ (Term::List(_) | Term::Unknown))) => {
                [vec![first.clone()], self.items(rest)?.items].concat()
            }
            _ => vec![first.clone()],
        };
        let words = self.words_of(&terms, 0)?;
        if words.first().is_none_or(|word| word.is_wholly_unknown() && word.download().is_none()) {
            self.process.note_unseen_work();
            return Ok(Term::Unknown);
        }
        let is_line = words.len() == 1 || (!self.is_python() && self.is_on(arguments, "shell"));
        let folder = self.option(arguments, "cwd").filter(|folder| !matches!(folder, Term::Null));
        let (cwd, variables) =
            (folder.map(|folder| self.process.cwd.descend(&folder.word())), self.variables_for(arguments));
        let input = self.option(arguments, "input").map(|input| input.word());
        let script = self.script();
        if script.as_ref().is_some_and(|at| self.process.trace.is_going_in_circles(self.process.view.world, at)) {
            return Ok(Term::Unknown);
        }
        let nested =
            if is_line { self.process.start_shell(Value::join(&words, " ")) } else { self.process.start(words) };
        (nested.variables, nested.script) = (variables, script);
        nested.cwd = cwd.unwrap_or_else(|| nested.cwd.clone());
        nested.stdin = input.map_or_else(|| nested.stdin.clone(), Into::into);
        let finished = self.process.wait()?;
        // The script may print what it is given, in any form.
        self.process.stdout.append(self.process.view.world, &finished.stdout)?;

        let is_awaited = self.is_python() || name.ends_with("Sync");
        let raises = matches!(starting, Starting::Output | Starting::SpawnForOutput) || self.is_on(arguments, "check");
        if finished.status == Status::Failure && raises && is_awaited {
            return Err(Stop::Raise);
        }
        let status = if finished.status == Status::Success { Term::Number(0) } else { Term::Unknown };
        let is_read = raises
            || starting == Starting::Capture
            || !self.is_python()
            || arguments.named.contains_key("stdout")
            || self.is_on(arguments, "capture_output");
        let output = if is_read { self.process.text_of(&finished.stdout).ok() } else { None };
        let output = Term::text(output.unwrap_or_else(unknown_text));
        Ok(match starting {
            Starting::Call => status,
            Starting::Output | Starting::Capture | Starting::SpawnForOutput => output,
            _ => {
                let members = [("stdout", output), ("returncode", status.clone()), ("status", status)];
                let members = members.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
                Term::Object(self.object(Object { members, is_open: true })?)
            }
        })
    }

    fn variables_for(&self, arguments: &Arguments<'t>) -> Vec<(String, Option<Value>)> {
        let own = self.environment.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
        let given = if let Some(Term::Object(object)) = self.option(arguments, "env") {
            Some(&self.objects[object].members)
        } else {
            None
        };
        own.chain(given.into_iter().flatten().map(|(name, value)| (name.clone(), Some(value.word())))).collect()
    }
}
