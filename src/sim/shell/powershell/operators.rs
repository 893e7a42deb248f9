//! Arithmetic, comparisons, and the operators on text.

use std::cmp::Ordering;

use super::interpreter::Interpreter;
use super::object::Object;
use super::state::State;
use super::strings;
use super::syntax::{Operator, Test};
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;

impl Interpreter<'_, '_> {
    pub(super) fn operate(
        &mut self,
        state: &mut State,
        operator: Operator,
        left: &Object,
        right: &Object,
    ) -> Result<Object, Limit> {
        self.world.spend_bytes(left.bytes() + right.bytes())?;
        let numbers = left.number().zip(right.number());
        let whole_quotient = |(a, b): (i64, i64)| if a.checked_rem(b)? == 0 { a.checked_div(b) } else { None };
        Ok(match operator {
            Operator::And => all([left.truth(), right.truth()]).into(),
            Operator::Or => any([left.truth(), right.truth()]).into(),
            Operator::Xor => left.truth().zip(right.truth()).map(|(a, b)| a != b).into(),
            Operator::Otherwise if *left == Object::Null => right.clone(),
            Operator::Otherwise if left.truth().is_none() => left.either(right, "??"),
            Operator::Otherwise => left.clone(),
            Operator::Add => add(left, right),
            Operator::Subtract => numbers.and_then(|(a, b)| a.checked_sub(b)).into(),
            Operator::Multiply if let Object::Text(text) = left => {
                let times = right.number().and_then(|times| usize::try_from(times).ok());
                let short = times.filter(|times| text.is_known() && times.saturating_mul(text.len()) <= 1 << 16);
                short.map_or_else(|| Object::made_of([left], "*"), |times| text.derive(text.repeat(times)).into())
            }
            Operator::Multiply => numbers.and_then(|(a, b)| a.checked_mul(b)).into(),
            Operator::Divide | Operator::Remainder if right.number() == Some(0) => Object::unknown("/"),
            Operator::Divide => numbers.and_then(whole_quotient).into(),
            Operator::Remainder => numbers.and_then(|(a, b)| a.checked_rem(b)).into(),
            Operator::Range => range(numbers),
            Operator::Format => self.format(&left.text(), right.items())?.into(),
            Operator::Join => self.join(left, &right.text())?.into(),
            Operator::Split { minds_case } => self.split(left, right.items(), minds_case)?,
            Operator::Replace { minds_case } => {
                let replaced = |item: &Object| match item {
                    Object::Doubt => Ok(Object::Doubt),
                    _ => self.replace(&item.text(), right.items(), minds_case).map(Object::Text),
                };
                let items = left.items().iter().map(replaced).collect::<Result<Vec<_>, _>>()?;
                if matches!(left, Object::List(_)) { Object::list(items) } else { Object::of_output(items) }
            }
            Operator::Test { test, is_negated, minds_case } => {
                self.compare(state, test, is_negated, minds_case, left, right)?
            }
            Operator::Opaque => Object::made_of([left], "$(…)"),
        })
    }

    /// With a list on the left, a comparison gives the members for which it holds.
    fn compare(
        &mut self,
        state: &mut State,
        test: Test,
        is_negated: bool,
        minds_case: bool,
        left: &Object,
        right: &Object,
    ) -> Result<Object, Limit> {
        let mut holds = |shell: &mut Self, left: &Object| {
            let is_member =
                |list: &Object, wanted: &Object| any(list.items().iter().map(|item| equal(item, wanted, minds_case)));
            let answer = match test {
                Test::Equal => equal(left, right, minds_case),
                Test::Less => order(left, right).map(Ordering::is_lt),
                Test::Greater => order(left, right).map(Ordering::is_gt),
                Test::Like => like(&left.text(), &right.text(), minds_case),
                Test::Match => shell.matches(state, &left.text(), &right.text(), minds_case)?,
                Test::Contains => is_member(left, right),
                Test::In => is_member(right, left),
            };
            Ok(answer.map(|answer| answer != is_negated))
        };
        if !matches!(left, Object::List(_)) || matches!(test, Test::Contains | Test::In) {
            let answer = holds(self, left)?;
            self.only_examine(left)?;
            return Ok(if answer.is_none() && left.is_unknown() {
                Object::made_of([left], "$(…)")
            } else {
                answer.into()
            });
        }
        let (mut kept, mut has_doubt) = (Vec::new(), false);
        for item in left.items() {
            self.world.spend_bytes(right.bytes())?;
            let answer = if item.is_doubt() { None } else { holds(self, item)? };
            has_doubt |= answer.is_none();
            kept.extend((answer != Some(false) && !item.is_doubt()).then(|| item.clone()));
        }
        kept.extend(has_doubt.then_some(Object::Doubt));
        Ok(Object::list(kept))
    }
}

fn any(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            None => result = None,
            Some(false) => {}
        }
    }
    result
}

pub fn all(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    any(answers.into_iter().map(|answer| answer.map(|holds| !holds))).map(|fails| !fails)
}

fn add(left: &Object, right: &Object) -> Object {
    let is_counter = |text: &Value| !text.is_known() && text.to_pattern() == "[0-9]*";
    match (left, right) {
        (Object::Null, _) => right.clone(),
        // One line of a program's output, which may have been none or several.
        (Object::List(list), Object::Text(_)) if let [line @ Object::Text(_), Object::Doubt] = &*list.items => {
            Value::join([&line.text(), &right.text()], "").estimated().into()
        }
        (Object::List(_), _) => Object::list([left.items(), right.items()].concat()),
        (Object::Table(_), Object::Table(_)) => Object::table([left.entries(), right.entries()].concat()),
        (Object::Text(text), Object::Number(_)) if is_counter(text) => left.clone(),
        (Object::Text(text) | Object::Item(text, _), _) => Value::join([text, &right.text()], "").into(),
        _ => left.number().zip(right.number()).and_then(|(a, b)| a.checked_add(b)).into(),
    }
}

fn range(ends: Option<(i64, i64)>) -> Object {
    match ends {
        Some((from, to)) if from.abs_diff(to) <= limits::LOOP_TURNS as u64 => Object::list(match from <= to {
            true => (from..=to).map(Object::Number).collect(),
            false => (to..=from).rev().map(Object::Number).collect(),
        }),
        _ => Object::list(vec![None::<i64>.into(), Object::Doubt]),
    }
}

/// The right side is converted to the kind of the left.
fn equal(left: &Object, right: &Object, minds_case: bool) -> Option<bool> {
    let is_vague = |object: &Object| match object {
        Object::Text(text) => text.is_wholly_unknown() || text.is_estimate(),
        Object::List(list) => list.has_doubt,
        other => other.is_doubt(),
    };
    match (left, right) {
        _ if is_vague(left) || is_vague(right) => None,
        (Object::Null, _) | (_, Object::Null) => Some(left == right),
        (Object::Bool(holds), _) => Some(*holds == right.truth()?),
        (Object::Number(number), _) => Some(*number == right.number()?),
        (Object::Text(text), _) => {
            let other = right.text();
            let (text, other) = (text.certain()?, other.certain()?);
            Some(if minds_case { text == other } else { text.to_lowercase() == other.to_lowercase() })
        }
        _ => None,
    }
}

pub fn order(left: &Object, right: &Object) -> Option<Ordering> {
    match (left, right) {
        (Object::Date(one), Object::Date(other)) => Some(one.cmp(other)),
        (Object::Number(number), Object::Number(_) | Object::Text(_)) => Some(number.cmp(&right.number()?)),
        _ => None,
    }
}

fn like(text: &Value, wildcards: &Value, minds_case: bool) -> Option<bool> {
    let matches = if minds_case { pattern::matches } else { pattern::matches_ignoring_case };
    Some(matches(&strings::wildcard_pattern(wildcards.certain()?), text.certain()?))
}
