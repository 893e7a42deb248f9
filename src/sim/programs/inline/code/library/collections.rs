//! Lists and dictionaries.

use crate::model::limits::Limit;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine, Stop};
use crate::sim::programs::inline::code::terms::{Arguments, List, Term};

/// `None` for a method that is not modelled.
pub type Method<'t> = Result<Option<Term<'t>>, Stop<'t>>;

/// A position that may count from the end.
fn position(index: i64, length: usize) -> usize {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.saturating_sub(distance) } else { distance.min(length) }
}

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn length(&self, term: &Term) -> Term<'t> {
        match term {
            Term::List(list) if !self.lists[*list].is_open => Term::count(self.lists[*list].items.len()),
            Term::Text(text) => text.certain().map_or(Term::Unknown, |text| Term::count(text.chars().count())),
            _ => Term::Unknown,
        }
    }

    pub fn index(&mut self, owner: &Term<'t>, index: &Term<'t>) -> Evaluation<'t> {
        Ok(match (owner, index) {
            (Term::List(list), Term::Number(index)) if !self.lists[*list].is_open => {
                let items = &self.lists[*list].items;
                match items.get(position(*index, items.len())) {
                    Some(item) => item.clone(),
                    None if self.is_python() => Term::Unknown,
                    None => Term::Null,
                }
            }
            (Term::Text(_), Term::Number(at)) if *at >= 0 => {
                self.slice(owner, index, &Term::Number(at.saturating_add(1)))?
            }
            (Term::Object(_) | Term::Library(_), _) if let Some(name) = index.word().exact() => {
                match self.member(owner, name)? {
                    Term::Null if self.is_python() => Term::Unknown,
                    member => member,
                }
            }
            _ => Term::Unknown,
        })
    }

    pub fn slice(&mut self, owner: &Term<'t>, start: &Term, end: &Term) -> Evaluation<'t> {
        let range = |length| {
            let bound = |term: &Term, usual| match term {
                Term::Null => Some(usual),
                Term::Number(index) => Some(position(*index, length)),
                _ => None,
            };
            let (start, end) = (bound(start, 0)?, bound(end, length)?);
            Some(start..end.max(start))
        };
        match owner {
            Term::List(_) => {
                let List { items, is_open } = self.items(owner)?;
                range(items.len()).map_or(Ok(Term::Unknown), |range| self.list(items[range].to_vec(), is_open))
            }
            Term::Text(text) if text.exact().is_some() => {
                let part =
                    |range: std::ops::Range<_>| String::from_iter(text.chars().take(range.end).skip(range.start));
                self.spend(text.len())?;
                Ok(range(text.chars().count()).map_or(Term::Unknown, |range| Term::text(text.derive(part(range)))))
            }
            _ => Ok(Term::Unknown),
        }
    }

    pub fn contains(&self, owner: &Term<'t>, wanted: &Term<'t>) -> Result<Option<bool>, Limit> {
        Ok(match (owner, wanted) {
            (Term::Text(text), Term::Text(part)) => {
                text.certain().zip(part.certain()).map(|(text, part)| text.contains(part))
            }
            (Term::Library(library), Term::Text(name)) if &**library == "environ" => {
                self.environment_variable(name).equals(&Term::Null).map(|is_unset| !is_unset)
            }
            _ => {
                let list = self.items(owner)?;
                let answers: Vec<_> = list.items.iter().map(|item| item.equals(wanted)).collect();
                let is_found = answers.contains(&Some(true));
                (!list.is_open && (is_found || !answers.contains(&None))).then_some(is_found)
            }
        })
    }

    pub fn any(&self, list: &Term<'t>) -> Evaluation<'t> {
        let list = self.items(list)?;
        let answers: Vec<_> = list.items.iter().map(|item| self.is_true(item)).collect();
        let is_found = answers.contains(&Some(true));
        Ok(Term::truth((!list.is_open && (is_found || !answers.contains(&None))).then_some(is_found)))
    }

    /// What a function gives for each item.
    pub fn mapped(&mut self, list: &Term<'t>, function: &Term<'t>) -> Evaluation<'t> {
        let mut results = Vec::new();
        self.for_each(list, |machine, item| {
            let index = if machine.is_python() { None } else { Some(Term::count(results.len())) };
            results.push(machine.call(function, Arguments::of([item].into_iter().chain(index)))?);
            Ok(Term::Null)
        })?;
        let before = self.items(list)?;
        let is_open = before.is_open || before.items.len() != results.len();
        self.list(results, is_open)
    }

    fn filtered(&mut self, list: &Term<'t>, function: &Term<'t>) -> Evaluation<'t> {
        let answers = self.mapped(list, function)?;
        let (items, answers) = (self.items(list)?.items, self.items(&answers)?);
        let is_open = answers.is_open || answers.items.iter().any(|answer| self.is_true(answer).is_none());
        let kept = items.into_iter().zip(&answers.items).filter(|(_, answer)| self.is_true(answer) != Some(false));
        self.list(kept.map(|(item, _)| item).collect::<Vec<_>>(), is_open)
    }

    pub fn list_method(&mut self, number: usize, name: &str, arguments: &Arguments<'t>) -> Method<'t> {
        let (list, first, is_in_doubt) = (Term::List(number), arguments.first(), self.is_in_doubt());
        let argument = |index: usize| arguments.positional.get(index).cloned().unwrap_or(Term::Null);
        Ok(Some(match name {
            "append" | "push" | "add" | "extend" | "unshift" => {
                let added = if name == "extend" {
                    self.items(&first)?
                } else {
                    List { items: arguments.positional.clone(), is_open: false }
                };
                let own = &mut self.lists[number];
                let at = if name == "unshift" { 0 } else { own.items.len() };
                own.items.splice(at..at, added.items);
                own.is_open |= added.is_open || is_in_doubt;
                Term::Null
            }
            "shift" | "pop" if !is_in_doubt && !self.lists[number].is_open => {
                let index = if let Term::Number(index) = first { index } else { -i64::from(name == "pop") };
                let items = &mut self.lists[number].items;
                let at = position(index, items.len());
                if at < items.len() { items.remove(at) } else { Term::Null }
            }
            "remove" | "discard" | "delete" => {
                self.spend_items(self.lists[number].items.len())?;
                let own = &mut self.lists[number];
                own.items.retain(|item| item.equals(&first) != Some(true));
                own.is_open |= is_in_doubt || first.word().exact().is_none();
                Term::Null
            }
            "shift" | "pop" | "splice" | "insert" | "clear" | "update" => {
                self.lists[number] = List { items: vec![Term::Unknown], is_open: true };
                Term::Unknown
            }
            "slice" | "copy" => self.slice(&list, &argument(0), &argument(1))?,
            "sort" | "values" | "flat" => list,
            "at" => self.index(&list, &first)?,
            "concat" => {
                let mut all = self.items(&list)?;
                for added in &arguments.positional {
                    let added = if added.as_text().is_some() {
                        List { items: vec![added.clone()], is_open: false }
                    } else {
                        self.items(added)?
                    };
                    all.items.extend(added.items);
                    all.is_open |= added.is_open;
                }
                self.list(all.items, all.is_open)?
            }
            "includes" | "has" => Term::truth(self.contains(&list, &first)?),
            "indexOf" | "index" => match self.contains(&list, &first)? {
                None => Term::Unknown,
                Some(_) => self.lists[number]
                    .items
                    .iter()
                    .position(|item| item.equals(&first) == Some(true))
                    .map_or(Term::Number(-1), Term::count),
            },
            "join" => self.joined(&list, first.as_text().map_or(",", |separator| separator))?,
            "forEach" | "map" => self.mapped(&list, &first)?,
            "filter" => self.filtered(&list, &first)?,
            "find" => self.filtered(&list, &first).and_then(|kept| self.index(&kept, &Term::Number(0)))?,
            "some" => self.mapped(&list, &first).and_then(|answers| self.any(&answers))?,
            _ => return Ok(None),
        }))
    }

    pub fn object_method(&mut self, number: usize, name: &str, arguments: &Arguments<'t>) -> Method<'t> {
        self.spend_items(self.objects[number].members.len())?;
        let object = self.objects[number].clone();
        Ok(Some(match name {
            "get" | "pop" => match arguments.first().word().exact().map(|key| object.members.get(key)) {
                Some(Some(member)) => member.clone(),
                Some(None) if !object.is_open => arguments.get(1, "default").cloned().unwrap_or(Term::Null),
                _ => Term::Unknown,
            },
            "keys" => self.list(object.members.into_keys().map(Term::text), object.is_open)?,
            "values" => self.list(object.members.into_values(), object.is_open)?,
            "items" => {
                let pairs = object.members.into_iter().map(|(name, value)| self.list([Term::text(name), value], false));
                let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
                self.list(pairs, object.is_open)?
            }
            "copy" => Term::Object(self.object(object)?),
            "update" | "setdefault" => {
                self.objects[number].is_open = true;
                Term::Unknown
            }
            _ => return Ok(None),
        }))
    }
}
