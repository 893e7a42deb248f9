//! Simple commands: functions, programs, and the commands that programs start.

use std::rc::Rc;

use super::interpreter::{Interpreter, Position, States};
use super::scope::{Scope, Shell, Variable};
use super::state::{Flow, State};
use super::syntax::{Command, Redirect, Simple};
use crate::model::dialect::Dialect;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::context::{Context, Script};
use crate::sim::programs::{self, Finished, Launch, Nested, Process, Status};
use crate::sim::world::{Overlay, Stream, Trace};

/// Follows a command for the program that runs in `state`. The ways in which it can end are merged.
fn wait_for(context: &mut Context, state: &State, overlay: &mut Overlay, nested: &Nested) -> Option<Finished> {
    let mut interpreter = Interpreter::new(context);
    let state = State { overlay: overlay.clone(), stdout: Some(Stream::default()), ..state.clone() };
    let ends = interpreter.nested(state, |interpreter, state| interpreter.start(state, nested));
    let status =
        ends.iter().map(|end| end.status).reduce(|one, other| if one == other { one } else { Status::Unknown })?;
    let end = interpreter.merged(ends)?;
    *overlay = end.overlay;
    Some(Finished { status, stdout: end.stdout.unwrap_or_default() })
}

impl Interpreter<'_, '_> {
    pub(super) fn simple(
        &mut self,
        mut state: State,
        simple: &Simple,
        redirects: &[Redirect],
    ) -> Result<States, Limit> {
        let (estimates, steps) = (self.world.estimates_made(), self.context.steps_taken());
        let mut words = self.command_words(&mut state, &simple.words)?;
        // An estimate may also have expanded to no word at all, so the command's name carries the mark.
        if self.world.estimates_made() != estimates
            && let Some(name) = words.first_mut()
        {
            *name = name.clone().estimated();
        }
        if words.is_empty() {
            simple.assignments.iter().try_for_each(|assignment| self.assign(&mut state, assignment))?;
            // Assignments alone succeed, or end as their last substitution did.
            if self.context.steps_taken() == steps {
                state.status = Status::Success;
            }
            return self.redirected(state, redirects, true, |interpreter, mut state| {
                // `$(<file)`
                let input = if simple.assignments.is_empty() && !redirects.is_empty() {
                    state.stdin.rest()
                } else {
                    Stream::default()
                };
                interpreter.print(&mut state, &input).map(|()| vec![state])
            });
        }
        let hidden: Vec<_> = simple
            .assignments
            .iter()
            .map(|given| (&given.name, state.scope.variables.get(&given.name).cloned()))
            .collect();
        for assignment in &simple.assignments {
            self.assign(&mut state, assignment)?;
            state.scope_mut().export(&assignment.name);
        }
        let shows_input = !words
            .first()
            .is_some_and(|name| programs::shows_no_input(name) && !state.scope.functions.contains_key(&**name));
        let mut states = self.redirected(state, redirects, shows_input, |interpreter, state| {
            interpreter.dispatch(state, &words, simple)
        })?;
        for state in &mut states {
            hidden.iter().for_each(|(name, earlier)| state.scope_mut().restore(name, earlier.clone()));
        }
        Ok(states)
    }

    fn dispatch(&mut self, mut state: State, words: &[Value], simple: &Simple) -> Result<States, Limit> {
        let Some((name, arguments)) = words.split_first() else { return Ok(vec![state]) };
        let is_unquoted = simple.words.first().and_then(super::syntax::bare).is_some();
        if is_unquoted && let Some(alias) = state.scope.aliases.get(&**name).cloned() {
            // An alias is not expanded inside itself.
            state.scope_mut().aliases.remove_mut(&**name);
            let quoted: Vec<_> = arguments.iter().map(|word| word.derive(shell_words::quote(word))).collect();
            let mut states = self.text(state, &Value::join([&alias].into_iter().chain(&quoted), " "));
            states.iter_mut().for_each(|state| state.scope_mut().aliases.insert_mut(name.to_string(), alias.clone()));
            return Ok(states);
        }
        let Some(function) = state.scope.functions.get(&**name).cloned() else {
            return self.builtin_or_program(state, words, &simple.declared);
        };
        let mut states: States =
            function.bodies.iter().flat_map(|body| self.call(state.clone(), body, arguments)).collect();
        if function.may_be_missing {
            states.extend(self.builtin_or_program(state, words, &simple.declared)?);
        }
        Ok(states)
    }

    pub(super) fn call(&mut self, mut state: State, body: &Command, arguments: &[Value]) -> States {
        let scope = state.scope_mut();
        let outer =
            (std::mem::replace(&mut scope.arguments, arguments.into()), scope.hidden.replace(Default::default()));
        let position = Position { can_return: true, ..self.position.behind_a_boundary() };
        let mut states = self.at(position, |interpreter| {
            interpreter.nested(state, |interpreter, state| interpreter.command(state, body))
        });
        for state in &mut states {
            if state.flow == Flow::Return {
                state.flow = Flow::Normal;
            }
            let scope = state.scope_mut();
            let hidden = std::mem::replace(&mut scope.hidden, outer.1.clone()).unwrap_or_default();
            hidden.iter().for_each(|(name, earlier)| scope.restore(name, earlier.clone()));
            scope.arguments = outer.0.clone();
        }
        states
    }

    pub(super) fn program(&mut self, state: State, words: &[Value]) -> Result<States, Limit> {
        let outer = self.context.trace.begin_command();
        let states = self.program_and_children(state, words);
        self.context.trace.end_command(outer);
        states
    }

    fn program_and_children(&mut self, mut state: State, words: &[Value]) -> Result<States, Limit> {
        let Some((typed, args)) = words.split_first() else { return Ok(vec![state]) };
        let (mut view, scope, name) = (self.view(&state), Rc::clone(&state.scope), typed.program_name());
        let (resume, stdin) = (self.context.resumer(), state.stdin.rest());
        let waiter = |trace: &mut Trace, overlay: &mut Overlay, nested: &Nested| {
            let mut context = resume(std::mem::take(trace));
            let finished = wait_for(&mut context, &state, overlay, nested);
            *trace = context.trace;
            finished
        };
        let mut process = Process {
            name: &name,
            args,
            cwd: scope.cwd.clone(),
            stdin,
            stdout: Stream::default(),
            nested: Vec::new(),
            view: &mut view,
            elsewhere: scope.elsewhere.as_deref(),
            environment: &|name| scope.exported(name),
            trace: &mut self.context.trace,
            waiter: Some(&waiter),
        };
        let estimates = self.world.estimates_made();
        let status = programs::run(&mut process, typed, self.context.wrappers)?;
        let is_estimate = self.world.estimates_made() != estimates || words.iter().any(Value::is_estimate);
        let (printed, nested) = (process.stdout, process.nested);
        state.overlay = view.overlay;
        self.print(&mut state, &printed)?;

        let start = state.overlay.clone();
        let mut states = vec![state.with_status(status)];
        for (turns, nested) in nested.iter().enumerate() {
            if self.is_idle(turns, &start, &states)
                && let Launch::Words(words) = &nested.launch
            {
                // The words that differ from one command to the next are the items of the list.
                let rest = self.world.rest_of_listing(&format!("$({name} …)"));
                let words =
                    words.iter().map(|word| if word.is_listed() { rest.clone() } else { word.clone() }).collect();
                states = self.each(states, |interpreter, state| {
                    interpreter.start(state, &Nested { launch: Launch::Words(Vec::clone(&words)), ..nested.clone() })
                });
                break;
            }
            self.context.spend_steps(1)?;
            states = self.each(states, |interpreter, state| interpreter.start(state, nested));
        }
        let ended = |state: State| match (status, nested.len()) {
            (Status::Success, 0 | 1) => state,
            // Which of several commands decides the status is not known.
            (Status::Success, _) => state.clone().with_status(state.status.doubted()),
            // A program that has a status of its own is more than a wrapper.
            _ => state.with_status(status),
        };
        Ok(states.into_iter().flat_map(|state| self.with_doubts(ended(state), &name, args, is_estimate)).collect())
    }

    fn start(&mut self, mut state: State, nested: &Nested) -> States {
        let stdin = std::mem::replace(&mut state.stdin, nested.stdin.clone().into());
        if let Some(machine) = &nested.elsewhere {
            state.overlay = state.overlay.entering(machine);
        }
        let outer = self.context.trace.enter_script(nested.script.as_ref());
        let ends = self.subshell(state, |interpreter, mut state| {
            if let Err(limit) = interpreter.enter(&mut state, nested) {
                return interpreter.stopped_by(limit, state);
            }
            match &nested.launch {
                Launch::Words(words) => interpreter.nested(state, |interpreter, state| {
                    interpreter
                        .program(state.clone(), words)
                        .unwrap_or_else(|limit| interpreter.stopped_by(limit, state))
                }),
                Launch::Script { text, arguments, exits_on_error }
                    if matches!(nested.dialect, Dialect::PowerShell | Dialect::Cmd) =>
                {
                    let (text, arguments, exits_on_error) = (text.clone(), arguments.clone(), *exits_on_error);
                    interpreter
                        .other_dialect(state, &Script { dialect: nested.dialect, text, arguments, exits_on_error })
                }
                Launch::Script { text, .. } => {
                    interpreter.at(Position::default(), |interpreter| interpreter.text(state, text))
                }
            }
        });
        self.context.trace.leave_script(outer);
        let back = |end: State| State {
            stdin: stdin.clone(),
            overlay: if nested.elsewhere.is_some() { end.overlay.leaving() } else { end.overlay },
            ..end
        };
        ends.into_iter().map(back).collect()
    }

    fn other_dialect(&mut self, state: State, script: &Script) -> States {
        let mut states = States::new();
        for end in self.context.run_script(script, state.to_start()) {
            let mut state = State { overlay: end.overlay, status: end.status, ..state.clone() };
            if let Err(limit) = self.print(&mut state, &end.stdout) {
                self.context.trace.give_up(limit);
            }
            states.push(state);
        }
        states
    }

    fn enter(&mut self, state: &mut State, nested: &Nested) -> Result<(), Limit> {
        const VARIABLES_PER_STEP: usize = 8;
        if let Launch::Words(words) = &nested.launch {
            self.world.spend_words(words)?;
        }
        if nested.elsewhere.is_some() {
            state.scope = Rc::new(Scope { elsewhere: nested.elsewhere.clone(), ..Scope::default() });
        }
        let scope = state.scope_mut();
        scope.cwd = nested.cwd.clone();
        for (name, value) in &nested.variables {
            scope.variables.insert_mut(name.clone(), Variable::plain(value.clone(), true));
        }
        if let Launch::Script { arguments, exits_on_error, .. } = &nested.launch {
            self.context.spend_steps((scope.variables.size() + scope.functions.size()) / VARIABLES_PER_STEP)?;
            *scope = scope.inherited();
            scope.begin(
                if nested.dialect == Dialect::Zsh { Shell::Zsh } else { Shell::Bash },
                arguments,
                *exits_on_error,
            );
        }
        Ok(())
    }
}
