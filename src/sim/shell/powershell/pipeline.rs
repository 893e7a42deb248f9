//! Pipelines and redirections. Each stage is followed to its end before the next begins.

use super::cmdlets;
use super::interpreter::Interpreter;
use super::object::Object;
use super::state::{Flow, State};
use super::syntax::{Argument, Command, Expr, Pipeline, Source, Stage, Statement, Unary};
use crate::model::effect::Writing;
use crate::model::limits::Limit;
use crate::sim::programs::Status;
use crate::sim::world::Sink;

impl Interpreter<'_, '_> {
    pub(super) fn pipeline(&mut self, state: &mut State, stages: &Pipeline) -> Result<(), Limit> {
        let is_shown = state.output.is_none() && !self.start.is_output_read;
        let last_to_use = stages.iter().rposition(|stage| !only_shows(state, stage)).unwrap_or(0);
        let (mut input, mut status, mut left_by) = (None, Status::Success, None);
        for (index, stage) in stages.iter().enumerate() {
            let is_redirected = stage.redirects.iter().any(|redirect| redirect.takes_output);
            let is_only_shown = is_shown && !is_redirected && index >= last_to_use;
            let piped = input.take();
            let run = |shell: &mut Self, state: &mut State| match &stage.source {
                Source::Command(command) => shell.command(state, command, piped, is_only_shown),
                Source::Expression(expression) => shell.expression_statement(state, expression),
            };
            let is_last = index + 1 == stages.len();
            let mut objects = if is_last && !is_redirected {
                run(self, state).map(|()| Vec::new())
            } else {
                self.capture(state, run)
            }?;
            // What a stage put out before it left has gone down the pipeline by then.
            if !state.goes_on() && !objects.is_empty() {
                left_by = Some(std::mem::replace(&mut state.flow, Flow::Normal));
            }
            self.redirect(state, stage, &mut objects)?;
            // An earlier stage that fails may fail the pipeline.
            status = if status == Status::Success { state.status } else { state.status.doubted() };
            input = Some(objects);
        }
        state.status = status;
        if let Some(flow) = left_by {
            state.flow = flow;
        }
        Ok(())
    }

    fn expression_statement(&mut self, state: &mut State, expression: &Expr) -> Result<(), Limit> {
        let value = self.evaluate(state, expression)?;
        state.status = if matches!(expression, Expr::Group(_) | Expr::Sub(_) | Expr::Array(_)) {
            state.status.doubted()
        } else {
            Status::Success
        };
        // A method that gives nothing puts nothing out.
        let is_silent = matches!(expression, Expr::Step { .. })
            || (value == Object::Null
                && matches!(expression, Expr::Cast(..) | Expr::Access(..) | Expr::Group(_) | Expr::Sub(_)));
        if is_silent { Ok(()) } else { self.emit(state, &value) }
    }

    fn redirect(&mut self, state: &mut State, stage: &Stage, objects: &mut Vec<Object>) -> Result<(), Limit> {
        for redirect in &stage.redirects {
            let file = self.evaluate(state, &redirect.file)?;
            let taken = if redirect.takes_output { std::mem::take(objects) } else { vec![Object::unknown("2>")] };
            let content = self.stream_of(&taken)?;
            if file == Object::Null {
                self.context.trace.arrive(&content, Sink::Nowhere);
            } else if state.goes_on() {
                let (file, how) =
                    (self.path(state, &file.text()), if redirect.appends { Writing::Append } else { Writing::Whole });
                self.write_file(state, "Out-File", &file, how, &content)?;
            }
        }
        Ok(())
    }
}

fn plain_name(command: &Command) -> Option<String> {
    if let Expr::Text(name) = &command.name { Some(name.to_ascii_lowercase()) } else { None }
}

/// Whether a stage does no more than choose, sort or format what it is given.
fn only_shows(state: &State, stage: &Stage) -> bool {
    let Source::Command(command) = &stage.source else { return false };
    let Some(name) = plain_name(command).filter(|name| state.find(&format!("function:{name}")).is_none()) else {
        return false;
    };
    let is_inert_block =
        |argument: &Argument| matches!(argument, Argument::Plain(Expr::Block(block)) if block.is_inert);
    let is_inert = |argument: &Argument| match argument {
        Argument::Plain(Expr::Block(block)) => block.is_inert,
        Argument::Plain(Expr::Variable(_)) | Argument::Splat(_) => false,
        Argument::Named(name, _) => !name.to_ascii_lowercase().starts_with(['o']),
        _ => true,
    };
    stage.redirects.is_empty()
        && match cmdlets::find(&name).map(|cmdlet| cmdlet.name) {
            Some("ForEach-Object") => command.arguments.iter().all(is_inert_block),
            Some(name) => cmdlets::ONLY_SHOW.contains(&name) && command.arguments.iter().all(is_inert),
            None => false,
        }
}

/// For a condition that is one `Test-Path`, whether it holds when the file is there.
pub fn file_test_in(condition: &Statement) -> Option<bool> {
    let Statement::Chain(stages, rest) = condition else { return None };
    let ([stage], []) = (&**stages, &**rest) else { return None };
    match &stage.source {
        Source::Command(command) => (plain_name(command)? == "test-path").then_some(true),
        Source::Expression(Expr::Group(inner)) => file_test_in(inner),
        Source::Expression(Expr::Unary(Unary::Not, operand)) if let Expr::Group(inner) = &**operand => {
            file_test_in(inner).map(|holds| !holds)
        }
        Source::Expression(_) => None,
    }
}
