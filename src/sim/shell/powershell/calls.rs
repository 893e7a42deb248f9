//! Finding what a command's name means, and running functions, script blocks and scripts.

use super::binding::{ArgumentValue, Bound, Takes};
use super::cmdlets;
use super::interpreter::{Interpreter, States};
use super::loops::Turns;
use super::object::{Input, Object};
use super::paths::parent;
use super::secrets::gives_secret;
use super::state::{Flow, Scope, State, is_stop};
use super::syntax::{Argument, Command, Parameter, ScriptBlock};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Status, script_text};
use crate::sim::world::Links;

impl Interpreter<'_, '_> {
    /// `is_only_shown` says that nothing will be done with the command's output but to show it.
    pub(super) fn command(
        &mut self,
        state: &mut State,
        command: &Command,
        input: Input,
        is_only_shown: bool,
    ) -> Result<(), Limit> {
        let (name, given) = (self.evaluate(state, &command.name)?, self.arguments(state, &command.arguments)?);
        if !state.goes_on() {
            return Ok(());
        }
        let lookup = |drive: &str, name: &Object| match name {
            Object::Text(name) => state.find(&format!("{drive}:{}", name.to_lowercase())).cloned(),
            _ => None,
        };
        let name = lookup("alias", &name).unwrap_or(name);
        let function = lookup("function", &name);
        let mut meanings = function.as_ref().unwrap_or(&name).leaves();
        // A function that is defined on only some of the ways leaves the name its other meaning too.
        if function.is_some_and(|function| function.items().iter().any(Object::is_doubt)) {
            meanings.push(name);
        }
        let run = |shell: &mut Self, state: &mut State, meaning: &Object, input: Input| match meaning {
            Object::Block(block) => shell.call(state, block, &given, input, command.is_dotted),
            _ => {
                // What `Get-Command` gives can be called as it is.
                let name = meaning.entry("Source").unwrap_or(meaning).text();
                match cmdlets::meant_by(&name, &given, input.as_deref()) {
                    _ if gives_secret(&name, &given) => shell.stored_secret(state, &name),
                    Some(cmdlet) => cmdlet.call(shell, state, &given, input, is_only_shown),
                    None => shell.file_or_program(state, &name, &given, input, command.is_dotted),
                }
            }
        };
        match &*meanings {
            [only] => run(self, state, only, input),
            _ => meanings
                .iter()
                .try_for_each(|meaning| self.perhaps(state, |shell, state| run(shell, state, meaning, input.clone()))),
        }
    }

    fn arguments(&mut self, state: &mut State, arguments: &[Argument]) -> Result<Vec<ArgumentValue>, Limit> {
        let mut given = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let mut evaluate = |value| self.evaluate_all(state, std::slice::from_ref(value)).map(Object::of_output);
            match argument {
                Argument::Named(name, value) => {
                    given.push(ArgumentValue::Named(name.clone(), value.as_ref().map(evaluate).transpose()?))
                }
                Argument::Bare(value) => given.push(ArgumentValue::Bare(evaluate(value)?)),
                Argument::Plain(value) => given.push(ArgumentValue::Plain(evaluate(value)?)),
                Argument::Splat(variable) => {
                    let value = self.variable(state, variable);
                    self.world.spend_bytes(value.bytes())?;
                    given.extend(splatted(&value, variable.name == "args"));
                }
            }
        }
        Ok(given)
    }

    /// The whole text that this PowerShell was given, which `file` holds if it is a script.
    pub(super) fn script(
        &mut self,
        mut state: State,
        text: &Value,
        file: Option<&Value>,
        given: &[ArgumentValue],
    ) -> States {
        let ways = self.parsed(&mut state, text).and_then(|script| {
            if let Some(file) = file {
                self.note_script_file(&mut state, file);
            }
            self.body(state.clone(), &script, given, None)
        });
        let ways = ways.unwrap_or_else(|limit| self.stopped_by(limit, state));
        ways.into_iter().chain(std::mem::take(&mut self.left)).collect()
    }

    fn note_script_file(&self, state: &mut State, file: &Value) {
        let path = self.absolute(state, file);
        let command = Object::table([("Path".into(), path.clone().into()), ("Definition".into(), path.clone().into())]);
        state.set("psscriptroot", parent(&path).into());
        state.set("pscommandpath", path.into());
        state.set("myinvocation", Object::table([("MyCommand".into(), command)]));
    }

    pub(super) fn script_file(
        &mut self,
        state: &mut State,
        file: &Value,
        given: &[ArgumentValue],
        input: Input,
        is_dotted: bool,
    ) -> Result<(), Limit> {
        let text = self.act(state, "pwsh", |process| {
            let content = process.read(file);
            process.text_of(&content)
        })?;
        let script = self.parsed(state, &script_text(text))?;
        let (depth, outer) = (state.scopes.len(), state.find("psscriptroot").cloned());
        state.scopes.extend((!is_dotted).then(|| Scope { is_script: true, ..Scope::default() }));
        self.note_script_file(state, file);
        let view = self.view(state);
        let place = view.script(&view.target(&state.cwd, file, Links::Follow).path);
        let outer_script = self.context.trace.enter_script(Some(&place));
        let ways = self.run_in_scope(state, depth, &script, given, input);
        self.context.trace.leave_script(outer_script);
        let mut ways = ways?;
        for way in &mut ways {
            // `exit` ends only the script.
            way.flow = if way.flow == Flow::Exit { Flow::Normal } else { way.flow.clone() };
            outer.iter().for_each(|folder| way.set("psscriptroot", folder.clone()));
        }
        self.gather(state, ways);
        Ok(())
    }

    /// Runs a function or a script block, in a scope of its own unless it is dotted.
    pub(super) fn call(
        &mut self,
        state: &mut State,
        block: &ScriptBlock,
        given: &[ArgumentValue],
        input: Input,
        is_dotted: bool,
    ) -> Result<(), Limit> {
        let depth = state.scopes.len();
        state.scopes.extend((!is_dotted).then(Scope::default));
        let ways = self.run_in_scope(state, depth, block, given, input)?;
        self.gather(state, ways);
        Ok(())
    }

    /// Every way out is left with `depth` scopes.
    fn run_in_scope(
        &mut self,
        state: &mut State,
        depth: usize,
        block: &ScriptBlock,
        given: &[ArgumentValue],
        input: Input,
    ) -> Result<States, Limit> {
        let (inside, left) = (state.clone(), self.left.len());
        state.scopes.truncate(depth);
        let mut ways = self.body(inside, block, given, input)?;
        ways.iter_mut().chain(self.left.iter_mut().skip(left)).for_each(|way| way.scopes.truncate(depth));
        // A function succeeds even if its last command does not.
        ways.iter_mut()
            .filter(|way| way.goes_on() && way.status != Status::Success)
            .for_each(|way| way.status = way.status.doubted());
        Ok(ways)
    }

    fn body(
        &mut self,
        mut state: State,
        block: &ScriptBlock,
        given: &[ArgumentValue],
        input: Input,
    ) -> Result<States, Limit> {
        self.nested(|shell| shell.bind(&mut state, block, given))?;
        let input = input.map(|input| self.spread(input)).transpose()?;
        let mut turns = Turns::new(input.as_deref().unwrap_or(&[Object::Null]), &state, false);
        input.iter().for_each(|input| state.set("input", Object::list(input.clone())));
        let mut ways = returned(self.block(vec![state], &block.begin));
        while let Some(process) = &block.process
            && let Some(item) = ways.first().and_then(|way| turns.next(self, way))
        {
            for way in ways.iter_mut().filter(|_| input.is_some()) {
                way.set("_", item.clone());
                block.parameters.iter().filter(|own| own.takes_input).for_each(|own| way.set(&own.name, item.clone()));
            }
            ways = returned(self.block(ways, process));
        }
        Ok(returned(self.block(ways, &block.end)))
    }

    fn bind(&mut self, state: &mut State, block: &ScriptBlock, given: &[ArgumentValue]) -> Result<(), Limit> {
        self.context.spend_steps(block.parameters.len() * (1 + given.len()) / 64)?;
        // Once any parameter states its position, the others have none.
        let states_positions = block.parameters.iter().any(|own| own.position.is_some());
        let takes = |own: &Parameter| match () {
            () if own.is_switch => Takes::Nothing,
            () if own.takes_the_rest || (states_positions && own.position.is_none()) => Takes::Value,
            () => Takes::Position,
        };
        let mut in_order: Vec<_> = block.parameters.iter().collect();
        in_order.sort_by_key(|own| own.position);
        let parameters: Vec<_> = in_order.into_iter().map(|own| (&*own.name, takes(own))).collect();
        let mut bound = Bound::new(&parameters, given, block.is_advanced);
        if let Some(own) = block.parameters.iter().find(|own| own.takes_the_rest)
            && bound.get(&own.name).is_none()
            && !bound.rest.is_empty()
        {
            bound.named.push((&own.name, Object::list(std::mem::take(&mut bound.rest))));
        }
        for parameter in &block.parameters {
            let value = match (bound.get(&parameter.name), &parameter.default) {
                (Some(value), _) => value.clone(),
                (None, Some(default)) => self.evaluate(state, default)?,
                (None, None) if parameter.is_switch => Object::Bool(false),
                (None, None) => Object::Null,
            };
            let value = match &parameter.kind {
                Some(kind) if value != Object::Null || kind == "string" => self.cast(kind, value),
                _ => value,
            };
            state.set(&parameter.name, value);
        }
        if let Some(only_says) = bound.get("whatif").filter(|_| block.is_advanced) {
            state.set("whatifpreference", only_says.clone());
        }
        state.set(
            "psboundparameters",
            Object::table(bound.named.iter().map(|(name, value)| ((*name).into(), value.clone()))),
        );
        state.set("args", Object::list(bound.rest));
        Ok(())
    }

    /// Runs a block in the caller's scope, with `$_` set.
    pub(super) fn run_for(&mut self, state: &mut State, block: &ScriptBlock, item: &Object) {
        let outer = state.find("_").cloned().unwrap_or(Object::Null);
        state.set("_", item.clone());
        let mut ways = returned(self.block(vec![state.clone()], block.process.as_ref().unwrap_or(&block.end)));
        ways.iter_mut().for_each(|way| way.set("_", outer.clone()));
        self.gather(state, ways);
    }

    pub(super) fn result_for(
        &mut self,
        state: &mut State,
        block: &ScriptBlock,
        item: &Object,
    ) -> Result<Object, Limit> {
        let output = self.capture(state, |shell, state| {
            shell.run_for(state, block, item);
            Ok(())
        })?;
        self.spread(output).map(Object::of_output)
    }

    pub(super) fn run_for_each(
        &mut self,
        state: &mut State,
        block: &ScriptBlock,
        items: &[Object],
    ) -> Result<(), Limit> {
        let (mut turns, before) = (Turns::new(items, state, block.is_inert), state.clone());
        while let Some(item) = turns.next(self, state).filter(|_| state.goes_on()) {
            self.context.spend_steps(usize::from(block.end.is_empty()))?;
            self.run_for(state, block, &item);
        }
        if turns.has_doubt {
            self.emit(state, &Object::Doubt)?;
            // What the turns did to files stands, and what they did to variables is in doubt.
            let skipped = State { scopes: before.scopes, flow: Flow::Normal, ..state.clone() };
            self.gather(state, vec![state.clone(), skipped]);
        }
        Ok(())
    }

    /// The items for which a test holds or may hold.
    pub(super) fn filter(
        &mut self,
        state: &mut State,
        items: &[Object],
        is_inert: bool,
        test: impl Fn(&mut Self, &mut State, &Object) -> Result<Object, Limit>,
    ) -> Result<Vec<Object>, Limit> {
        let (mut turns, mut kept) = (Turns::new(items, state, is_inert), Vec::new());
        while let Some(item) = turns.next(self, state) {
            let holds = test(self, state, &item)?.truth();
            turns.has_doubt |= holds.is_none();
            kept.extend((holds != Some(false)).then_some(item));
        }
        kept.extend(turns.has_doubt.then_some(Object::Doubt));
        Ok(kept)
    }

    /// A command has failed. That ends the script only under `Stop`, or in a `try` for an error that ends its statement.
    pub(super) fn fail(&mut self, state: &mut State, ends_statement: bool) {
        let preference = state.find("erroractionpreference").map(Object::text);
        state.status = Status::Failure;
        if (ends_statement && self.handlers > 0) || preference.as_ref().and_then(Value::certain).is_some_and(is_stop) {
            state.flow = Flow::Throw;
        }
    }
}

fn returned(ways: States) -> States {
    ways.into_iter().map(|way| if way.flow == Flow::Return { way.with_flow(Flow::Normal) } else { way }).collect()
}

/// A table gives named arguments, and a list gives values. Only `$args` remembers which of its words were names.
fn splatted(value: &Object, keeps_names: bool) -> Vec<ArgumentValue> {
    let word = |item: Object| match &item {
        Object::Text(text)
            if keeps_names
                && let Some(name) = text.strip_prefix('-').filter(|name| name.starts_with(char::is_alphabetic)) =>
        {
            ArgumentValue::Named(name.to_owned(), None)
        }
        _ => ArgumentValue::Plain(item),
    };
    match value {
        Object::Table(_) => value
            .entries()
            .into_iter()
            .map(|(name, value)| ArgumentValue::Named(name.into_string(), Some(value)))
            .collect(),
        _ => value
            .items()
            .iter()
            .filter(|item| !matches!(item, Object::Null | Object::Doubt))
            .cloned()
            .map(word)
            .collect(),
    }
}
