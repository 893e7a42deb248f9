//! Works out expressions.

use super::machine::{Evaluation, Machine, Stop};
use super::syntax::{Expression, Link, Operator};
use super::terms::{Arguments, Closure, Object, Term};
use crate::model::value::Value;

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn evaluate(&mut self, expression: &'t Expression<'t>) -> Evaluation<'t> {
        let term = self.nested(|machine| machine.term_of(expression))?;
        if let Some(text) = term.as_text().filter(|_| !matches!(expression, Expression::Name(_))) {
            self.spend(text.len())?;
        }
        Ok(term)
    }

    fn term_of(&mut self, expression: &'t Expression<'t>) -> Evaluation<'t> {
        match expression {
            Expression::Unknown => Ok(Term::Unknown),
            Expression::Null => Ok(Term::Null),
            Expression::Bool(answer) => Ok(Term::Bool(*answer)),
            Expression::Number(number) => Ok(Term::Number(*number)),
            Expression::Text(text) => Ok(Term::text(Value::clone(text))),
            Expression::Template(parts) => self.template(parts, false).map(Term::text),
            Expression::Name(name) => self.variable(name).map_or_else(|| self.library_value(name), Ok),
            Expression::Module(name) => self.import(name),
            Expression::List(items) => {
                self.arguments(items).and_then(|(all, is_open)| self.list(all.positional, is_open))
            }
            Expression::Map(entries) => self.map(entries),
            Expression::Chain(start, links) => self.chain_of(start, links),
            Expression::Not(operand) => {
                self.evaluate(operand).map(|term| Term::truth(self.is_true(&term).map(|is| !is)))
            }
            Expression::Operations(first, rest) => {
                let first = self.evaluate(first)?;
                rest.iter().try_fold(first, |left, (operator, right)| self.operation(left, *operator, right))
            }
            Expression::Choice(parts) => {
                let condition = self.evaluate(&parts[0])?;
                self.branch(self.is_true(&condition), |one| one.evaluate(&parts[1]), |other| other.evaluate(&parts[2]))
            }
            Expression::Assign(parts) => {
                self.evaluate(&parts[1]).and_then(|value| self.assign(&parts[0], value, false))
            }
            Expression::Function(function) => {
                let closure = Closure { function, scope: self.scope };
                self.commands.extend(function.command.as_ref().map(|_| closure));
                Ok(Term::Function(closure))
            }
            Expression::Class(bases, body) => self.class(bases, body),
            Expression::Comprehension(loops) => self.comprehension(loops),
            Expression::Spread(inner) | Expression::Named(_, inner) => self.evaluate(inner),
            Expression::Opaque(parts) => self.arguments(parts).map(|_| Term::Unknown),
        }
    }

    /// `quotes_values` is for a template that a library hands to the shell.
    fn template(&mut self, parts: &'t [Expression<'t>], quotes_values: bool) -> Result<Value, Stop<'t>> {
        let mut text = Value::default();
        for (position, part) in parts.iter().enumerate() {
            let term = self.evaluate(part)?;
            let words = if quotes_values && position % 2 == 1 { self.shell_words(&term)? } else { term.word() };
            self.spend(words.len())?;
            text.push(&words);
        }
        Ok(text)
    }

    /// Also says whether there may be more or fewer of them.
    fn arguments(&mut self, expressions: &'t [Expression<'t>]) -> Result<(Arguments<'t>, bool), Stop<'t>> {
        let (mut arguments, mut is_open) = (Arguments::default(), false);
        for expression in expressions {
            match (expression, self.evaluate(expression)?) {
                (Expression::Spread(_), list) => {
                    let list = self.items(&list)?;
                    is_open |= list.is_open;
                    arguments.positional.extend(list.items);
                }
                (Expression::Named("", _), Term::Object(object)) => {
                    self.spend_items(self.objects[object].members.len())?;
                    arguments.named.extend(self.objects[object].members.clone());
                }
                (Expression::Named(name, _), value) => _ = arguments.named.insert((*name).to_owned(), value),
                (_, value) => arguments.positional.push(value),
            }
        }
        Ok((arguments, is_open))
    }

    fn map(&mut self, entries: &'t [(Expression<'t>, Expression<'t>)]) -> Evaluation<'t> {
        let mut object = Object::default();
        for (key, expression) in entries {
            match (self.evaluate(key)?.word().exact(), self.evaluate(expression)?) {
                (None, Term::Object(other)) if matches!(expression, Expression::Spread(_)) => {
                    self.spend_items(self.objects[other].members.len())?;
                    object.members.extend(self.objects[other].members.clone());
                    object.is_open |= self.objects[other].is_open;
                }
                (Some(name), value) => _ = object.members.insert(name.to_owned(), value),
                (None, _) => object.is_open = true,
            }
        }
        Ok(Term::Object(self.object(object)?))
    }

    pub fn chain_of(&mut self, start: &'t Expression<'t>, mut links: &'t [Link<'t>]) -> Evaluation<'t> {
        let mut term = self.evaluate(start)?;
        // The rest of a chain such as `.command("wipe").action(…)` counts only if the script is given that subcommand.
        let mut is_other_command = false;
        while let Some(link) = links.split_off_first() {
            term = match (link, links.first()) {
                (Link::Member(name), Some(Link::Call { arguments, line })) => {
                    links.split_off_first();
                    let (arguments, _) = self.arguments(arguments)?;
                    self.line = *line;
                    if *name == "command" && !matches!(term, Term::Object(_)) {
                        is_other_command =
                            !self.is_given(arguments.first().word().split(' ').next().unwrap_or_default());
                    }
                    if is_other_command { Term::Unknown } else { self.call_method(term, name, arguments)? }
                }
                (Link::Member(name), _) => self.member(&term, name)?,
                (Link::Index(index), _) => self.evaluate(index).and_then(|index| self.index(&term, &index))?,
                (Link::Slice(bounds), _) => {
                    let (start, end) = (self.evaluate(&bounds[0])?, self.evaluate(&bounds[1])?);
                    self.slice(&term, &start, &end)?
                }
                (Link::Call { arguments, line }, _) => {
                    let (arguments, _) = self.arguments(arguments)?;
                    self.line = *line;
                    self.call(&term, arguments)?
                }
                (Link::Tag { parts, line }, _) => {
                    let text = self.template(parts, true)?;
                    self.line = *line;
                    self.call(&term, Arguments::of([Term::text(text)]))?
                }
            };
            self.spend(term.as_text().map_or(0, |text| text.len()))?;
        }
        Ok(term)
    }

    fn operation(&mut self, left: Term<'t>, operator: Operator, right: &'t Expression<'t>) -> Evaluation<'t> {
        let needs_right = match operator {
            Operator::And => self.is_true(&left),
            Operator::Or => self.is_true(&left).map(|is_true| !is_true),
            Operator::OrIfNull => left.equals(&Term::Null),
            _ => return self.evaluate(right).and_then(|right| self.combine(&left, operator, &right)),
        };
        // `unknown and False` is false on both ways.
        let settled = match operator {
            Operator::And if needs_right.is_none() => Term::Bool(false),
            _ => left,
        };
        self.branch(needs_right, |machine| machine.evaluate(right), |_| Ok(settled))
    }

    fn combine(&mut self, left: &Term<'t>, operator: Operator, right: &Term<'t>) -> Evaluation<'t> {
        let number = |number: Option<i64>| number.map_or(Term::Unknown, Term::Number);
        self.spend([left, right].iter().filter_map(|term| term.as_text()).map(|text| text.len()).sum())?;
        Ok(match (left, operator, right) {
            (_, Operator::Equal, _) => Term::truth(left.equals(right)),
            (_, Operator::Different, _) => Term::truth(left.equals(right).map(|is| !is)),
            (_, Operator::In, _) => Term::truth(self.contains(right, left)?),
            (_, Operator::NotIn, _) => Term::truth(self.contains(right, left)?.map(|is| !is)),
            (Term::Number(one), _, Term::Number(other)) => match operator {
                Operator::Less => Term::Bool(one < other),
                Operator::Greater => Term::Bool(one > other),
                Operator::AtMost => Term::Bool(one <= other),
                Operator::AtLeast => Term::Bool(one >= other),
                Operator::Plus => number(one.checked_add(*other)),
                Operator::Minus => number(one.checked_sub(*other)),
                _ => Term::Unknown,
            },
            (Term::Path(_), Operator::Divide, _) | (_, Operator::Divide, Term::Path(_)) => {
                Term::path(left.word().descend(&right.word()))
            }
            (Term::List(_), Operator::Plus, _) | (_, Operator::Plus, Term::List(_)) if self.is_python() => {
                let (one, other) = (self.items(left)?, self.items(right)?);
                self.list(one.items.into_iter().chain(other.items), one.is_open || other.is_open)?
            }
            (Term::Text(_), Operator::Plus, _) | (_, Operator::Plus, Term::Text(_)) => {
                Term::text(Value::join([&left.word(), &right.word()], ""))
            }
            (Term::Text(format), Operator::Remainder, _) => self.with_percent_values(format, right)?,
            _ => Term::Unknown,
        })
    }
}
