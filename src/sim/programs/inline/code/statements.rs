//! Follows statements: conditions, loops, exceptions, and the functions that are called.

use super::machine::{Evaluation, Machine, Scope, Stop};
use super::syntax::{Block, CONSTRUCTOR, Expression, Statement};
use super::terms::{Arguments, Closure, Object, Term};

/// The turns of a `while` loop that are followed one by one. One more, with unknown values, stands for the rest.
const TURNS: usize = 32;
/// How often a function may be inside itself.
const RECURSION: usize = 4;

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn block(&mut self, block: &'t [Statement<'t>]) -> Evaluation<'t> {
        self.nested(|machine| {
            block.iter().try_fold(Term::Null, |_, statement| machine.statement(statement).map(|_| Term::Null))
        })
    }

    fn statement(&mut self, statement: &'t Statement<'t>) -> Evaluation<'t> {
        match statement {
            Statement::Do(expression) => self.evaluate(expression),
            Statement::Declare(target, value) => {
                let value = self.evaluate(value)?;
                self.assign(target, value, true)
            }
            Statement::If(branches) => self.first_that_holds(branches),
            Statement::Each { target, source, body } => {
                let source = self.evaluate(source)?;
                self.for_each(&source, |machine, item| {
                    machine.assign(target, item, true).and_then(|_| machine.block(body))
                })
            }
            Statement::While { condition, body, step } => {
                self.breakable(|machine| machine.repeat(condition, body, step))
            }
            Statement::Breakable(body) => self.breakable(|machine| machine.block(body)),
            Statement::Try { body, handlers, finally } => {
                let result = match self.block(body) {
                    Err(Stop::Raise) => self.block(handlers),
                    result if handlers.is_empty() => result,
                    result => self.branch(None, |_| result, |machine| machine.block(handlers)),
                };
                self.block(finally).and(result)
            }
            Statement::Global(names) => {
                self.spend_items(names.len())?;
                self.scopes[self.scope].shared.extend(names);
                Ok(Term::Null)
            }
            Statement::Collect(item) => {
                let item = self.evaluate(item)?;
                self.lists[self.collecting].is_open |= self.is_in_doubt();
                self.lists[self.collecting].items.push(item);
                Ok(Term::Null)
            }
            Statement::Return(value) => Err(Stop::Return(self.evaluate(value)?)),
            Statement::Raise => Err(Stop::Raise),
            Statement::Break => Err(Stop::Break),
            Statement::Continue => Err(Stop::Continue),
        }
    }

    fn first_that_holds(&mut self, mut branches: &'t [(Expression<'t>, Block<'t>)]) -> Evaluation<'t> {
        while let Some((condition, body)) = branches.split_off_first() {
            let condition = self.evaluate(condition)?;
            let holds = self.is_true(&condition);
            if holds != Some(false) {
                let rest = |machine: &mut Self| machine.nested(|machine| machine.first_that_holds(branches));
                return self.branch(holds, |machine| machine.block(body), rest);
            }
        }
        Ok(Term::Null)
    }

    /// Runs a loop. If one way through it has left early, the code after it is reached whatever the others do.
    fn breakable(&mut self, run: impl FnOnce(&mut Self) -> Evaluation<'t>) -> Evaluation<'t> {
        let escapes = self.escapes;
        match run(self) {
            Err(Stop::Limit(limit)) => return Err(limit.into()),
            Ok(_) | Err(Stop::Break) => {}
            Err(stop) if self.escapes > escapes => self.note_escape(stop),
            Err(stop) => return Err(stop),
        }
        if self.early_result.is_none() {
            self.escapes = escapes;
        }
        Ok(Term::Null)
    }

    fn turn(&mut self, holds: Option<bool>, body: impl FnOnce(&mut Self) -> Evaluation<'t>) -> Evaluation<'t> {
        let whole_turn = |machine: &mut Self| match body(machine) {
            Err(Stop::Continue) => Ok(Term::Null),
            other => other,
        };
        self.branch(holds, whole_turn, |_| Ok(Term::Null))
    }

    pub fn for_each(
        &mut self,
        source: &Term<'t>,
        mut body: impl FnMut(&mut Self, Term<'t>) -> Evaluation<'t>,
    ) -> Evaluation<'t> {
        let mut list = self.items(source)?;
        if list.is_open && list.items.is_empty() {
            list.items.push(Term::Unknown);
        }
        self.breakable(|machine| {
            for item in list.items {
                if machine.fuel.is_low() {
                    return machine.turn(None, |machine| body(machine, Term::Unknown));
                }
                machine.turn((!list.is_open).then_some(true), |machine| body(machine, item))?;
            }
            Ok(Term::Null)
        })
    }

    fn repeat(
        &mut self,
        condition: &'t Expression<'t>,
        body: &'t Block<'t>,
        step: &'t Expression<'t>,
    ) -> Evaluation<'t> {
        let escapes = self.escapes;
        for turns in 0..=TURNS {
            let condition = self.evaluate(condition)?;
            let is_followed = turns < TURNS && self.escapes == escapes && !self.fuel.is_low();
            let holds = self.is_true(&condition).filter(|&holds| is_followed || !holds);
            self.turn(holds, |machine| match machine.block(body) {
                Ok(_) | Err(Stop::Continue) => machine.evaluate(step),
                stop => stop,
            })?;
            if holds != Some(true) {
                break;
            }
        }
        Ok(Term::Null)
    }

    /// Runs something in a new scope inside `outer`, and also gives that scope.
    fn within(&mut self, outer: usize, run: impl FnOnce(&mut Self) -> Evaluation<'t>) -> (Evaluation<'t>, usize) {
        self.scopes.push(Scope { outer: Some(outer), ..Scope::default() });
        let caller = std::mem::replace(&mut self.scope, self.scopes.len() - 1);
        let result = run(self);
        (result, std::mem::replace(&mut self.scope, caller))
    }

    pub fn comprehension(&mut self, loops: &'t Block<'t>) -> Evaluation<'t> {
        let list = self.list([], false)?;
        let outer = std::mem::replace(&mut self.collecting, self.lists.len() - 1);
        let (result, _) = self.within(self.scope, |machine| machine.block(loops));
        self.collecting = outer;
        result.and(Ok(list))
    }

    pub fn class(&mut self, bases: &'t [Expression<'t>], body: &'t Block<'t>) -> Evaluation<'t> {
        let mut class = Object { is_open: true, ..Object::default() };
        for base in bases {
            if let Term::Class(base) = self.evaluate(base)? {
                class.members.extend(self.objects[base].members.clone());
            }
        }
        let (result, scope) = self.within(self.scope, |machine| machine.block(body));
        result?;
        // A method does not see the other members as variables.
        let members = std::mem::take(&mut self.scopes[scope].variables);
        class.members.extend(members.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
        Ok(Term::Class(self.object(class)?))
    }

    pub fn construct(&mut self, class: usize, arguments: Arguments<'t>) -> Evaluation<'t> {
        let mut fields = self.objects[class].clone();
        let constructor = fields.members.get(CONSTRUCTOR).cloned();
        // Without a constructor of its own, as in a dataclass, the arguments may set any field.
        if constructor.is_none() && !arguments.positional.is_empty() {
            fields.members.retain(|_, member| matches!(member, Term::Function(_)));
        }
        fields.members.extend(if constructor.is_none() { arguments.named.clone() } else { Default::default() });
        let instance = Term::Object(self.object(fields)?);
        if let Some(Term::Function(constructor)) = constructor {
            self.call_function(constructor, Some(instance.clone()), arguments)?;
        }
        Ok(instance)
    }

    /// `owner` is the object whose method it is.
    pub fn call_function(
        &mut self,
        closure: Closure<'t>,
        owner: Option<Term<'t>>,
        mut arguments: Arguments<'t>,
    ) -> Evaluation<'t> {
        let (function, address) = (closure.function, std::ptr::from_ref(closure.function));
        let rounds = self.running.iter().filter(|&&running| running == address).count();
        let is_new = self.called.insert(address);
        if rounds >= if self.is_in_doubt() { 1 } else { RECURSION } || (!is_new && self.fuel.is_low()) {
            return Ok(Term::Unknown);
        }
        self.running.push(address);
        let (doubts, escapes, early_result) = (self.doubts, self.escapes, self.early_result.take());
        self.doubts += std::mem::take(&mut self.escapes);
        let (result, _) = self.within(closure.scope, |machine| {
            let takes_owner = matches!(function.parameters.first(), Some(Expression::Name("self" | "cls")));
            match owner {
                Some(owner) if !machine.is_python() => machine.set("this", owner, true),
                Some(owner) if takes_owner => arguments.positional.insert(0, owner),
                _ => {}
            }
            machine.bind(&function.parameters, arguments, true)?;
            machine.block(&function.body)
        });
        let early = std::mem::replace(&mut self.early_result, early_result);
        (self.doubts, self.escapes) = (doubts, escapes);
        self.running.pop();
        match (result, early) {
            (Ok(value) | Err(Stop::Return(value)), early) => {
                Ok(early.map_or_else(|| value.clone(), |early| early.either(&value)))
            }
            (Err(Stop::Raise | Stop::Exit), Some(early)) => Ok(early),
            (Err(Stop::Break | Stop::Continue), _) => Ok(Term::Unknown),
            (Err(stop), _) => Err(stop),
        }
    }
}
