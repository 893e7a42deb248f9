//! Assignments: to a name, a member, a pattern, or the parameters of a function.

use super::machine::{Evaluation, Machine};
use super::syntax::{Expression, Link};
use super::terms::{Arguments, Object, Term};

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn assign(&mut self, target: &'t Expression<'t>, value: Term<'t>, is_declared: bool) -> Evaluation<'t> {
        self.spend(0)?;
        match target {
            Expression::Name(name) => self.set(name, value.clone(), is_declared),
            Expression::List(targets) => {
                let mut list = self.items(&value)?;
                if list.is_open {
                    list.items = vec![Term::Unknown; targets.len()];
                }
                self.bind(targets, Arguments::of(list.items), is_declared)?;
            }
            Expression::Map(entries) => {
                for (key, target) in entries {
                    let member =
                        if let Expression::Text(name) = key { self.member(&value, name)? } else { Term::Unknown };
                    self.assign(target, member, is_declared)?;
                }
            }
            Expression::Assign(parts) => {
                let value = if matches!(value, Term::Null) { self.evaluate(&parts[1])? } else { value.clone() };
                self.assign(&parts[0], value, is_declared)?;
            }
            Expression::Spread(rest) => _ = self.assign(rest, Term::Unknown, is_declared)?,
            Expression::Chain(start, links) if let Some((last, links)) = links.split_last() => {
                let owner = self.chain_of(start, links)?;
                let key = match last {
                    Link::Member(name) => Term::text(*name),
                    Link::Index(index) => self.evaluate(index)?,
                    _ => Term::Unknown,
                };
                self.set_member(&owner, &key, value.clone());
            }
            _ => {}
        }
        Ok(value)
    }

    pub fn set_member(&mut self, owner: &Term<'t>, key: &Term<'t>, value: Term<'t>) {
        let is_in_doubt = self.is_in_doubt();
        match (owner, key.word().exact()) {
            (Term::Object(object) | Term::Class(object), Some(name)) => {
                let object = &mut self.objects[*object];
                let earlier = object.members.get(name).filter(|_| is_in_doubt);
                object
                    .members
                    .insert(name.to_owned(), earlier.map_or_else(|| value.clone(), |earlier| earlier.either(&value)));
            }
            (Term::Object(object), None) => self.objects[*object].is_open = true,
            (Term::List(list), _) => {
                let list = &mut self.lists[*list];
                match key.word().parse::<usize>().ok().and_then(|index| list.items.get_mut(index)) {
                    Some(item) => *item = value,
                    None => (list.items, list.is_open) = (vec![Term::Unknown], true),
                }
            }
            (Term::Library(library), Some(name)) if &**library == "environ" => {
                _ = self.environment.insert(name.to_owned(), value.word())
            }
            (Term::Library(library), None) if &**library == "environ" => self.has_unknown_environment = true,
            _ => {}
        }
    }

    /// Gives each parameter, or each part of a pattern, its value.
    pub fn bind(
        &mut self,
        targets: &'t [Expression<'t>],
        mut arguments: Arguments<'t>,
        is_declared: bool,
    ) -> Evaluation<'t> {
        let mut positional = std::mem::take(&mut arguments.positional).into_iter();
        for target in targets {
            match target {
                Expression::Spread(rest) => {
                    let list = self.list(positional.by_ref(), false)?;
                    self.assign(rest, list, is_declared)?;
                }
                Expression::Named("", rest) => {
                    let object =
                        self.object(Object { members: std::mem::take(&mut arguments.named), is_open: true })?;
                    self.assign(rest, Term::Object(object), is_declared)?;
                }
                Expression::Named(name, default) => {
                    let value = match positional.next().or_else(|| arguments.named.remove(*name)) {
                        Some(value) => value,
                        None => self.evaluate(default)?,
                    };
                    self.set(name, value, is_declared);
                }
                _ => {
                    let named =
                        || if let Expression::Name(name) = target { arguments.named.remove(*name) } else { None };
                    // In Python a decorator must have supplied it.
                    let missing = if self.is_python() { Term::Unknown } else { Term::Null };
                    self.assign(target, positional.next().or_else(named).unwrap_or(missing), is_declared)?;
                }
            }
        }
        Ok(Term::Null)
    }
}
