//! Parameters as zsh expands them: whole arrays, subscripts from 1, flags and modifiers, and no splitting.

use super::arithmetic::calculate;
use super::fields::{Fields, Quoting};
use super::qualifiers::from_one;
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::shell::posix::interpreter::Interpreter;
use crate::sim::shell::posix::state::State;
use crate::sim::shell::posix::syntax::{Parameter, Part, Word, bare};
use crate::sim::shell::posix::variables::keys_of;
use crate::sim::shell::posix::zsh_syntax::{Flag, Modifier};
use crate::sim::world::Links;

/// A variable that is unset has no items.
struct Expansion {
    items: Vec<Value>,
    is_array: bool,
}

impl Expansion {
    fn one(value: Value) -> Self {
        Self { items: vec![value], is_array: false }
    }

    fn array(items: Vec<Value>) -> Self {
        Self { items, is_array: true }
    }

    /// `None` unless each of these keys has one value.
    fn paired_with(self, values: Self) -> Option<Self> {
        if self.items.len() != values.items.len() {
            return None;
        }
        Some(Self::array(self.items.into_iter().zip(values.items).flat_map(<[Value; 2]>::from).collect()))
    }

    fn split(&self, separators: impl Fn(&str) -> Vec<&str>) -> Self {
        let pieces = |item: &Value| separators(item).into_iter().map(|piece| item.derive(piece)).collect::<Vec<_>>();
        Self::array(self.items.iter().flat_map(pieces).filter(|piece| !piece.is_empty()).collect())
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn zsh_parameter(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        quoting: Quoting,
        fields: &mut Fields,
    ) -> Result<(), Limit> {
        let Expansion { mut items, .. } = self.expansion(state, parameter)?;
        let has = |flag: Flag| parameter.flags.contains(&flag);
        let stays_apart = parameter.name == "@"
            || parameter.index.as_ref().and_then(bare) == Some("@")
            || parameter.flags.iter().any(|flag| matches!(flag, Flag::KeepApart | Flag::Split(_) | Flag::SplitWords));
        let quoting = match quoting {
            Quoting::Quoted => Quoting::Quoted,
            _ if has(Flag::Glob) => Quoting::Bare,
            _ if state.scope.flags.keeps_words_whole => Quoting::Whole,
            _ => Quoting::Expanded,
        };
        if quoting == Quoting::Quoted && !stays_apart {
            items = vec![Value::join(&items, " ")];
        }
        if has(Flag::Distribute) {
            let own: usize = items.iter().map(|item| item.len() + limits::PART_BYTES).sum();
            let copies = fields.open_bytes().saturating_mul(items.len());
            self.world.spend_bytes(copies.saturating_add(own.saturating_mul(fields.open_count())))?;
            fields.distribute(&items, quoting);
            return Ok(());
        }
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                fields.end_field();
            }
            self.push_value(item, quoting, fields)?;
        }
        Ok(())
    }

    fn expansion(&mut self, state: &mut State, parameter: &Parameter) -> Result<Expansion, Limit> {
        let found = self.subject(state, parameter)?;
        let items = found.iter().flat_map(|found| &found.items);
        let made = items.fold(Value::unknown(&parameter.spelling), |made, item| made.marked(item.marks()));
        let unknown = || Expansion::one(made.clone());
        if parameter.flags.contains(&Flag::IsSet) {
            let is_set = found.map(|found| usize::from(!found.items.is_empty()).to_string().into());
            return Ok(Expansion::one(is_set.unwrap_or_else(|| Value::unknown_number(&parameter.spelling))));
        }
        let found = match (found, &parameter.index) {
            (Some(found), Some(index)) => Some(self.subscript(state, parameter, found, index)?.unwrap_or_else(unknown)),
            (Some(found), None) if !state.scope.flags.counts_from_one && name_is_variable(parameter) => {
                Some(Expansion { items: found.items.into_iter().take(1).collect(), is_array: false })
            }
            (found, _) => found,
        };
        let mut expansion = self.operate(state, parameter, found)?.unwrap_or_else(unknown);
        for item in &mut expansion.items {
            *item = self.modified(state, item, &parameter.modifiers)?;
        }
        for flag in &parameter.flags {
            if let Flag::Join(separator) = flag {
                self.world.spend_bytes(separator.len().saturating_mul(expansion.items.len()))?;
            }
            expansion = flagged(expansion, flag, state).unwrap_or_else(unknown);
            self.world.spend_words(&expansion.items)?;
        }
        if parameter.prefix == Some('#') {
            let Expansion { items, is_array } = &expansion;
            let length = if *is_array { items.len() } else { items.iter().map(|item| item.chars().count()).sum() };
            let is_certain = items.iter().all(|item| item.certain().is_some());
            let length =
                if is_certain { length.to_string().into() } else { Value::unknown_number(&parameter.spelling) };
            return Ok(Expansion::one(length));
        }
        Ok(expansion)
    }

    /// What the name or the inner expansion holds. `None` for a variable of which nothing is known.
    fn subject(&mut self, state: &mut State, parameter: &Parameter) -> Result<Option<Expansion>, Limit> {
        let found = match parameter.inner.as_deref() {
            Some([Part::Parameter(inner)]) => Some(self.expansion(state, inner)?),
            Some([Part::Substitution { list, spelling }]) => {
                let printed = Expansion::one(self.substitution(state, list, spelling));
                Some(printed.split(|text| text.split_ascii_whitespace().take(limits::WORDS + 1).collect()))
            }
            Some(_) => parameter.inner.as_ref().map(|word| self.one_text(state, word)).transpose()?.map(Expansion::one),
            None if parameter.flags.contains(&Flag::Keys)
                && state.scope.variables.contains_key(&keys_of(&parameter.name)) =>
            {
                let keys = self.named(state, &keys_of(&parameter.name))?;
                if parameter.flags.contains(&Flag::Values) {
                    keys.zip(self.named(state, &parameter.name)?).and_then(|(keys, values)| keys.paired_with(values))
                } else {
                    keys
                }
            }
            None => self.named(state, &parameter.name)?,
        };
        match found {
            Some(found) if parameter.flags.contains(&Flag::Indirect) => {
                self.named(state, &Value::join(&found.items, ""))
            }
            found => Ok(found),
        }
    }

    fn named(&mut self, state: &mut State, name: &str) -> Result<Option<Expansion>, Limit> {
        let name = match name {
            "" => return Ok(Some(Expansion::array(Vec::new()))),
            "argv" => "@",
            "status" => "?",
            other => other,
        };
        let is_array =
            matches!(name, "@" | "*") || state.scope.variables.get(name).is_some_and(|variable| variable.is_array);
        let whole = Parameter { name: name.to_owned(), spelling: format!("${name}"), ..Parameter::default() };
        Ok(self.values(state, &whole, true)?.map(|items| Expansion { items, is_array }))
    }

    /// `None` where the result cannot be told.
    fn subscript(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        found: Expansion,
        index: &Word,
    ) -> Result<Option<Expansion>, Limit> {
        if matches!(bare(index), Some("@" | "*")) {
            return Ok(Some(found));
        } else if state.scope.variables.contains_key(&keys_of(&parameter.name)) {
            let position = self.index(state, &parameter.name, index, false)?.and_then(|at| usize::try_from(at).ok());
            let item = |at| Expansion { items: found.items.get(at).cloned().into_iter().collect(), is_array: false };
            return Ok(position.map(item));
        }
        let text = self.one_text(state, index)?;
        let (first, last) = text.split_once(',').unwrap_or((&text, &text));
        let shift = i64::from(!state.scope.flags.counts_from_one);
        let mut place = |text| calculate(state, text).map(|at| if at >= 0 { at.saturating_add(shift) } else { at });
        let Some((first, last)) = place(first).zip(place(last)) else { return Ok(None) };
        Ok(match &*found.items {
            items if items.iter().any(Value::is_wholly_unknown) => None,
            [only] if !found.is_array => only.exact().map(|chars| {
                Expansion::one(only.derive(String::from_iter(from_one(&Vec::from_iter(chars.chars()), first, last))))
            }),
            items => Some(Expansion { items: from_one(items, first, last).to_vec(), is_array: text.contains(',') }),
        })
    }

    /// `None` where the result cannot be told.
    fn operate(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        found: Option<Expansion>,
    ) -> Result<Option<Expansion>, Limit> {
        let (operator, empty) = (parameter.operator, Word::new());
        let operand = parameter.operands.last().unwrap_or(&empty);
        let is_missing = found.as_ref().is_none_or(|found| {
            found.items.is_empty() || (operator.starts_with(':') && found.items.iter().all(|item| item.is_empty()))
        });
        let is_undecided = found.iter().flat_map(|found| &found.items).any(Value::is_wholly_unknown);
        Ok(match (operator, found) {
            ("-" | ":-", _) if is_missing => Some(Expansion::one(self.one_text(state, operand)?)),
            ("+" | ":+", _) if is_undecided => None,
            ("+" | ":+", _) if is_missing => Some(Expansion::one(Value::default())),
            ("+" | ":+", _) => Some(Expansion::one(self.one_text(state, operand)?)),
            ("=" | ":=", _) if is_missing => {
                let value = self.one_text(state, operand)?;
                state.scope_mut().set(&parameter.name, value.clone());
                Some(Expansion::one(value))
            }
            (_, None) => None,
            (":#", Some(mut found)) => {
                let wildcards = self.one_pattern(state, operand)?;
                let keeps_matches = parameter.flags.contains(&Flag::KeepMatches);
                if wildcards.is_known() && !wildcards.contains('(') {
                    found.items.retain(|item| !item.is_known() || pattern::matches(&wildcards, item) == keeps_matches);
                }
                Some(found)
            }
            (":|" | ":*", Some(mut found)) => {
                let name = self.one_text(state, operand)?;
                if let Some(Expansion { items: others, .. }) = self.named(state, &name)?
                    && others.iter().chain(&found.items).all(Value::is_known)
                {
                    let others: std::collections::BTreeSet<&str> = others.iter().map(|other| &**other).collect();
                    found.items.retain(|item| others.contains(&**item) == (operator == ":*"));
                }
                Some(found)
            }
            (_, Some(Expansion { items, is_array })) => {
                self.apply(state, parameter, items, is_array)?.map(|items| Expansion { items, is_array })
            }
        })
    }

    pub(super) fn modified(&mut self, state: &State, value: &Value, modifiers: &[Modifier]) -> Result<Value, Limit> {
        let mut value = value.clone();
        for modifier in modifiers {
            self.world.spend_bytes(value.len())?;
            let path = value.trim_end_matches('/');
            let dot = value.rfind('.').filter(|&dot| !value[dot..].contains('/'));
            value = match modifier {
                Modifier::Head(None) => match path.rsplit_once('/') {
                    Some((folder, _)) => value.derive(if folder.is_empty() { "/" } else { folder }),
                    None if value.starts_with('/') => value.derive("/"),
                    None => value.unknown_spelling().map_or_else(|| value.derive("."), Value::unknown),
                },
                Modifier::Head(Some(count)) => {
                    let end = path.match_indices('/').nth(count - 1).map_or(path.len(), |(at, _)| at.max(1));
                    value.derive(&path[..end])
                }
                Modifier::Tail(count) => {
                    value.derive(path.rmatch_indices('/').nth(count - 1).map_or(path, |(at, _)| &path[at + 1..]))
                }
                Modifier::Root => value.derive(&value[..dot.unwrap_or(value.len())]),
                Modifier::Extension if dot.is_none() && !value.is_known() => Value::unknown(&value.to_string()),
                Modifier::Extension => value.derive(dot.map_or("", |dot| &value[dot + 1..])),
                Modifier::Lower => value.derive(value.to_lowercase()),
                Modifier::Upper => value.derive(value.to_uppercase()),
                Modifier::Absolute { resolves_links } => {
                    let target = self.view(state).target(&state.scope.cwd, &value, Links::Follow);
                    match target.is_certain() {
                        true => value.derive(
                            Value::from_path(if *resolves_links { target.path } else { target.named }).into_string(),
                        ),
                        false => state.scope.cwd.descend(&value),
                    }
                }
                Modifier::Substitute { old, new, .. } if old.is_empty() || old.contains('$') || new.contains('$') => {
                    Value::unknown(&value.to_string())
                }
                Modifier::Substitute { old, new, is_global } => {
                    self.world.spend_bytes(value.len().saturating_mul(new.len()))?;
                    value.derive(value.replacen(old, new, if *is_global { usize::MAX } else { 1 }))
                }
                Modifier::Same => continue,
            };
        }
        Ok(value)
    }
}

fn name_is_variable(parameter: &Parameter) -> bool {
    parameter.inner.is_none() && !matches!(&*parameter.name, "@" | "*")
}

/// `None` for a flag that is not worked out.
fn flagged(mut expansion: Expansion, flag: &Flag, state: &State) -> Option<Expansion> {
    let mut each = |change: fn(&str) -> String| {
        expansion.items.iter_mut().for_each(|item| *item = item.derive(change(item)));
    };
    match flag {
        Flag::SplitWords => {
            let separators: Vec<char> = state.scope.value("IFS")?.chars().take(16).collect();
            return Some(expansion.split(|text| text.split(&*separators).take(limits::WORDS + 1).collect()));
        }
        Flag::Split(separator) => {
            return Some(expansion.split(|text| text.split(separator.as_str()).take(limits::WORDS + 1).collect()));
        }
        Flag::Join(separator) => return Some(Expansion::one(Value::join(&expansion.items, separator))),
        Flag::Upper => each(str::to_uppercase),
        Flag::Lower => each(str::to_lowercase),
        Flag::Quote => each(|text| shell_words::quote(text).into_owned()),
        Flag::Unique => {
            let mut seen = std::collections::BTreeSet::new();
            expansion.items.retain(|item| seen.insert(String::from(&**item)));
        }
        Flag::Sort => expansion.items.sort_by(|one, other| (**one).cmp(other)),
        Flag::SortDescending => expansion.items.sort_by(|one, other| (**other).cmp(one)),
        Flag::Other => return None,
        Flag::Glob
        | Flag::Distribute
        | Flag::IsSet
        | Flag::KeepApart
        | Flag::Keys
        | Flag::Values
        | Flag::Indirect
        | Flag::KeepMatches => {}
    }
    Some(expansion)
}
