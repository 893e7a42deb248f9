//! `$name` and the operators of `${name…}`.

use super::fields::{Fields, Quoting};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::Status;
use crate::sim::shell::posix::interpreter::Interpreter;
use crate::sim::shell::posix::state::State;
use crate::sim::shell::posix::syntax::{Parameter, Word, bare};
use crate::sim::shell::posix::variables::keys_of;

/// Wildcard operators try every cut of a value, so a longer one is taken to be unknown.
const LONGEST_SEARCHED: usize = 512;
const FEW: i64 = 10;

impl Interpreter<'_, '_> {
    pub(super) fn parameter(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        quoting: Quoting,
        fields: &mut Fields,
    ) -> Result<(), Limit> {
        let all =
            parameter.index.as_ref().map_or(Some(&*parameter.name), bare).filter(|which| matches!(*which, "@" | "*"));
        let found = self.values(state, parameter, all.is_some())?;
        let unknown = || vec![Value::unknown(&parameter.spelling)];
        let operand = parameter.operands.last();
        // A variable that nothing has set takes its default, since the call was written to allow for that.
        let is_missing = found.as_ref().is_none_or(|values| {
            values.is_empty() || (parameter.operator.starts_with(':') && values.iter().all(|value| value.is_empty()))
        });
        let is_undecided = found.iter().flatten().any(Value::is_wholly_unknown);
        let values = match (parameter.operator.trim_start_matches(':'), found) {
            ("-", _) if is_missing => return self.operand(state, operand, quoting, fields),
            ("+", _) if is_undecided => unknown(),
            ("+", _) => return self.operand(state, if is_missing { None } else { operand }, quoting, fields),
            ("=", _) if is_missing => {
                let value = operand.map_or(Ok(Value::default()), |word| self.one_text(state, word))?;
                state.scope_mut().set(&parameter.name, value.clone());
                vec![value]
            }
            (_, None) => unknown(),
            (_, Some(values)) if parameter.prefix == Some('#') => {
                let length =
                    if all.is_some() { values.len() } else { values.iter().map(|value| value.chars().count()).sum() };
                vec![if values.iter().all(|value| value.certain().is_some()) {
                    length.to_string().into()
                } else {
                    Value::unknown_number(&parameter.spelling)
                }]
            }
            (_, Some(values)) => {
                let made =
                    values.iter().fold(Value::unknown(&parameter.spelling), |made, value| made.marked(value.marks()));
                self.apply(state, parameter, values, all.is_some())?.unwrap_or_else(|| vec![made])
            }
        };
        let is_cut =
            quoting != Quoting::Quoted && values.iter().any(|value| value.contains([' ', '\t', '\n', '*', '?', '[']));
        let has_own_separators = state.scope.variables.contains_key("IFS");
        if is_cut
            || has_own_separators
            || state.scope.variables.get(&parameter.name).is_some_and(|variable| variable.is_array)
        {
            self.note_zsh_differs(state);
        }
        if all != Some("@") && quoting == Quoting::Quoted {
            return self.push_value(&Value::join(&values, " "), quoting, fields);
        }
        for (index, value) in values.iter().enumerate() {
            if index > 0 {
                fields.end_field();
            }
            self.push_value(value, quoting, fields)?;
        }
        Ok(())
    }

    fn operand(
        &mut self,
        state: &mut State,
        word: Option<&Word>,
        quoting: Quoting,
        fields: &mut Fields,
    ) -> Result<(), Limit> {
        fields.push(&Value::default(), quoting);
        match word {
            Some(word) if quoting != Quoting::Quoted && bare(word).is_some_and(|text| text.starts_with('~')) => {
                self.one_text(state, word).map(|text| fields.push(&text, quoting))
            }
            _ => word.into_iter().flatten().try_for_each(|part| self.part(state, part, quoting, fields)),
        }
    }

    /// `None` for a variable of which nothing is known, and no values for one that is unset.
    pub(super) fn values(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        wants_all: bool,
    ) -> Result<Option<Vec<Value>>, Limit> {
        let index = match &parameter.index {
            Some(index) if !wants_all => self.index(state, &parameter.name, index, false)?,
            _ => Some(0),
        };
        let scope = &state.scope;
        let pointed_to =
            (parameter.prefix == Some('!') && !wants_all).then(|| scope.value(&parameter.name).unwrap_or_default());
        let name = pointed_to.as_deref().unwrap_or(&parameter.name);
        let has_unknown_arguments = scope.arguments.iter().any(Value::is_wholly_unknown);
        let values = match (name, name.parse::<usize>()) {
            ("@" | "*", _) => scope.arguments.to_vec(),
            ("#", _) if !has_unknown_arguments => vec![scope.arguments.len().to_string().into()],
            ("?", _) => vec![match (state.status, state.code) {
                (Status::Success, _) => "0".into(),
                (Status::Failure, Some(code)) => code.to_string().into(),
                _ => Value::unknown_number("$?"),
            }],
            ("#", _) => vec![Value::unknown_number("$#")],
            ("$" | "!", _) => vec![Value::fresh()],
            (_, Ok(0)) => vec![scope.name.clone()],
            (_, Ok(position)) if position > scope.arguments.len() && has_unknown_arguments => {
                vec![Value::unknown(&parameter.spelling)]
            }
            (_, Ok(position)) => scope.arguments.get(position - 1).cloned().into_iter().collect(),
            _ => {
                let Some(items) = scope.variable(name).map(|variable| variable.items) else { return Ok(None) };
                let from_end = |index: i64| items.len().checked_sub(usize::try_from(index.unsigned_abs()).ok()?);
                match index.and_then(|index| usize::try_from(index).ok().or_else(|| from_end(index))) {
                    _ if wants_all && parameter.prefix == Some('!') => match scope.variables.get(&keys_of(name)) {
                        Some(keys) => keys.items.iter().cloned().collect(),
                        None => (0..items.len()).map(|index| index.to_string().into()).collect(),
                    },
                    _ if wants_all => items.iter().cloned().collect(),
                    Some(index) if index < items.len() || items.iter().all(Value::is_known) => {
                        items.get(index).cloned().into_iter().collect()
                    }
                    _ => vec![Value::unknown(&parameter.spelling)],
                }
            }
        };
        match &*values {
            // One value is only a piece of a word, and a large heredoc may have one on every line.
            [value] => self.world.spend_bytes(value.len())?,
            _ => self.world.spend_words(&values)?,
        }
        Ok(Some(values))
    }

    /// `None` where the result cannot be told.
    pub(super) fn apply(
        &mut self,
        state: &mut State,
        parameter: &Parameter,
        values: Vec<Value>,
        is_array: bool,
    ) -> Result<Option<Vec<Value>>, Limit> {
        let (operator, [first, second]) =
            (parameter.operator, [0, 1].map(|index| parameter.operands.get(index).filter(|word| !word.is_empty())));
        let each = |change: &dyn Fn(&Value) -> Option<Value>| values.iter().map(change).collect();
        Ok(match operator {
            "@" | "^" | "," => None,
            "^^" => each(&|value| Some(value.derive(value.to_uppercase()))),
            ",," => each(&|value| Some(value.derive(value.to_lowercase()))),
            ":" => {
                let offset = first.map_or(Ok(Some(0)), |word| self.arithmetic(state, word))?;
                let length = second.map_or(Ok(Some(i64::MAX)), |word| self.arithmetic(state, word))?;
                // The arguments are counted from `$0`.
                let offset =
                    offset.map(
                        |offset| if matches!(&*parameter.name, "@" | "*") && offset > 0 { offset - 1 } else { offset },
                    );
                offset.zip(length).and_then(|(offset, length)| match is_array {
                    true => Some(slice(&values, offset, length).to_vec()),
                    false => each(&|value| {
                        // A few characters from either end do not give a secret away, so they lose its marks.
                        if !value.is_known()
                            && ((offset == 0 && (0..=FEW).contains(&length)) || (-FEW..0).contains(&offset))
                        {
                            return Some(Value::unknown(&parameter.spelling));
                        }
                        Some(value.derive(String::from_iter(slice(
                            &Vec::from_iter(value.exact()?.chars()),
                            offset,
                            length,
                        ))))
                    }),
                })
            }
            _ if operator.starts_with(['#', '%', '/']) => {
                let wildcards = first.map_or(Ok(Value::default()), |word| self.one_pattern(state, word))?;
                let new = match second {
                    Some(word) if operator.starts_with('/') => self.one_text(state, word)?,
                    _ => Value::default(),
                };
                let searched = |value: &Value| {
                    value.len().min(LONGEST_SEARCHED).pow(2) * if operator.starts_with('/') { 4 } else { 1 }
                };
                self.world.spend_bytes(
                    values.iter().map(|value| searched(value) + value.len().saturating_mul(new.len())).sum(),
                )?;
                each(&|value| replaced(value, operator, wildcards.exact()?, &new))
            }
            _ => Some(values),
        })
    }
}

fn slice<T>(items: &[T], offset: i64, length: i64) -> &[T] {
    let position = |number: i64, count: usize| {
        let size = usize::try_from(number.unsigned_abs()).unwrap_or(usize::MAX).min(count);
        if number < 0 { count - size } else { size }
    };
    let rest = items.get(position(offset, items.len())..).unwrap_or_default();
    rest.get(..position(length, rest.len())).unwrap_or_default()
}

fn replaced(value: &Value, operator: &str, wildcards: &str, new: &Value) -> Option<Value> {
    if operator == "//" && !wildcards.is_empty() && !wildcards.contains(['*', '?', '[', '\\']) {
        return Some(value.substitute(wildcards, new));
    } else if value.len() > LONGEST_SEARCHED {
        return None;
    }
    let cuts = |text: &str| text.char_indices().map(|(at, _)| at).chain([text.len()]).collect::<Vec<_>>();
    let matches = |text: Option<&str>| text.is_some_and(|text| pattern::matches(wildcards, text));
    let (mut at_start, mut at_end) = (
        cuts(value).into_iter().filter(|&at| matches(value.get(..at))),
        cuts(value).into_iter().filter(|&at| matches(value.get(at..))),
    );
    let range = match operator {
        "#" => at_start.next().map(|end| 0..end),
        "##" | "/#" => at_start.next_back().map(|end| 0..end),
        "%" => at_end.next_back().map(|start| start..value.len()),
        "%%" | "/%" => at_end.next().map(|start| start..value.len()),
        _ => cuts(value).into_iter().find_map(|start| {
            Some(start..cuts(value).into_iter().rfind(|&end| end > start && matches(value.get(start..end)))?)
        }),
    };
    let Some(range) = range else { return Some(value.clone()) };
    let (before, after) = (value.derive(value.get(..range.start)?), value.derive(value.get(range.end..)?));
    // What was cut from an unknown part may have left some of it.
    if !value.derive(value.get(range)?).is_known() {
        return None;
    }
    let after = if operator == "//" { replaced(&after, operator, wildcards, new)? } else { after };
    Some(Value::join([&before, new, &after], ""))
}
