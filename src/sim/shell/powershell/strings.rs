//! Work on text: regular expressions, formats, and the methods of a string.

use std::rc::Rc;

use regex::{Regex, RegexBuilder};

use super::interpreter::Interpreter;
use super::object::Object;
use super::state::State;
use crate::model::limits::{self, Limit};
use crate::model::value::Value;

/// PowerShell quotes a wildcard with a backtick, and takes a backslash as it is.
pub fn wildcard_pattern(wildcards: &str) -> String {
    wildcards.replace('\\', r"\\").replace('`', r"\")
}

/// The parts of a text as a list. Where the text is not all known, neither is their number.
pub fn pieces<'t>(text: &Value, parts: impl Iterator<Item = &'t str>) -> Object {
    let mut items: Vec<Object> = parts.take(limits::WORDS).map(|part| text.derive(part).into()).collect();
    if text.certain().is_none() || items.len() == limits::WORDS {
        items.push(Object::Doubt);
    }
    Object::list(items)
}

fn unknown_from(text: &Value, arguments: &[Object], spelling: &str) -> Value {
    Object::made_of([&text.clone().into()].into_iter().chain(arguments), spelling).text()
}

impl Interpreter<'_, '_> {
    /// `None` for a pattern that is unknown, is beyond the `regex` crate, or could be slow on this text.
    fn regex(&mut self, pattern: &Value, minds_case: bool, text: &Value) -> Result<Option<Rc<Regex>>, Limit> {
        const STEPS_TO_COMPILE: usize = 100;
        const MOST_WORK: usize = 1 << 22;
        let work = pattern.len().saturating_mul(text.len());
        let Some(source) = pattern.exact().filter(|_| text.is_known() && work <= MOST_WORK) else { return Ok(None) };
        self.world.spend_bytes(work)?;
        let key = (source.to_owned(), minds_case);
        if !self.regexes.contains_key(&key) {
            self.context.spend_steps(STEPS_TO_COMPILE)?;
            let regex = RegexBuilder::new(source).case_insensitive(!minds_case).size_limit(1 << 20).build();
            self.regexes.insert(key.clone(), regex.ok().map(Rc::new));
        }
        Ok(self.regexes.get(&key).cloned().flatten())
    }

    /// `-match`, which also sets `$Matches`.
    pub(super) fn matches(
        &mut self,
        state: &mut State,
        text: &Value,
        pattern: &Value,
        minds_case: bool,
    ) -> Result<Option<bool>, Limit> {
        let Some(regex) = self.regex(pattern, minds_case, text)? else {
            state.set("matches", unknown_from(text, &[], "$Matches").into());
            return Ok(None);
        };
        let found = regex.captures(text);
        if let Some(found) = &found {
            let group = |(index, name): (usize, Option<&str>)| {
                let key = name.map_or_else(|| index.to_string(), str::to_owned);
                Some((key.into(), text.derive(found.get(index)?.as_str()).into()))
            };
            state.set("matches", Object::table(regex.capture_names().enumerate().filter_map(group)));
        }
        Ok(text.certain().and(pattern.certain()).map(|_| found.is_some()))
    }

    pub(super) fn replace(&mut self, text: &Value, arguments: &[Object], minds_case: bool) -> Result<Value, Limit> {
        let [pattern, replacement] = [0, 1].map(|index| arguments.get(index).map(Object::text).unwrap_or_default());
        let regex = self.regex(&pattern, minds_case, text)?;
        let Some(regex) = regex.filter(|_| !matches!(arguments.get(1), Some(Object::Block(_)))) else {
            return Ok(unknown_from(text, arguments, "-replace"));
        };
        let copied = text.len().saturating_mul(replacement.matches('$').count());
        self.world
            .spend_bytes(regex.find_iter(text).count().saturating_mul(replacement.len()).saturating_add(copied))?;
        let replaced = regex.replace_all(text, replacement_pattern(&replacement));
        Ok(Value::join([text, &replacement], "").derive(replaced))
    }

    pub(super) fn split(&mut self, texts: &Object, arguments: &[Object], minds_case: bool) -> Result<Object, Limit> {
        let pattern = arguments.first().map(Object::text).unwrap_or_default();
        let most = arguments
            .get(1)
            .and_then(Object::number)
            .and_then(|most| usize::try_from(most).ok())
            .filter(|&most| most > 0);
        let mut items = Vec::new();
        for item in texts.items() {
            let text = item.text();
            let parts = match self.regex(&pattern, minds_case, &text)?.filter(|_| arguments.len() <= 2) {
                _ if item.is_doubt() => Object::Doubt,
                Some(regex) => pieces(&text, regex.splitn(&text, most.unwrap_or(usize::MAX))),
                None => Object::list(vec![unknown_from(&text, &[], "-split").into(), Object::Doubt]),
            };
            self.world.spend_bytes(parts.bytes())?;
            items.extend_from_slice(parts.items());
        }
        Ok(Object::list(items))
    }

    pub(super) fn join(&self, list: &Object, separator: &Value) -> Result<Value, Limit> {
        self.world.spend_bytes(list.items().len().saturating_mul(separator.len()))?;
        let joined = list.joined(separator);
        Ok(Value::join([&joined, separator], "").derive(&*joined))
    }

    /// `-f`. A place with a format of its own, such as `{0:N2}`, is not worked out, unless it takes a date.
    pub(super) fn format(&self, format: &Value, values: &[Object]) -> Result<Value, Limit> {
        let (mut result, mut rest) = (format.derive(""), &**format);
        while let Some(start) = rest.find(['{', '}']) {
            result.push(&format.derive(&rest[..start]));
            let (brace, after) = rest[start..].split_at(1);
            if let Some(after) = after.strip_prefix(brace) {
                result.push_str(brace);
                rest = after;
                continue;
            }
            let (place, after) = after.split_once('}').unwrap_or((after, ""));
            let (index, style) = place.split_at(place.find([',', ':']).unwrap_or(place.len()));
            let text = match (index.parse().ok().and_then(|index: usize| values.get(index)), style.strip_prefix(':')) {
                (Some(Object::Date(date)), Some(style)) => super::dates::format(*date, &style.into()),
                (Some(value), _) if style.is_empty() => value.text(),
                (value, _) => Object::made_of(value, "-f").text(),
            };
            self.world.spend_bytes(text.len() + limits::PART_BYTES)?;
            result.push(&text);
            rest = after;
        }
        result.push(&format.derive(rest));
        Ok(result)
    }

    /// `None` for a method that a string does not have.
    pub(super) fn string_method(
        &self,
        text: &Value,
        name: &str,
        arguments: &[Object],
    ) -> Result<Option<Object>, Limit> {
        let first = arguments.first().map(|first| first.joined("")).unwrap_or_default();
        let is_trimmed = |c: char| match arguments {
            [] => c.is_whitespace(),
            _ => first.contains(c) || arguments.iter().skip(1).any(|other| other.text().contains(c)),
        };
        let test = |holds: fn(&str, &str) -> bool| match arguments {
            [_] => text.certain().zip(first.certain()).map(|(text, part)| holds(text, part)).into(),
            _ => None::<bool>.into(),
        };
        let place = |found: Option<usize>| -> Option<i64> {
            text.certain().and(first.certain()).filter(|_| text.is_ascii() && arguments.len() == 1)?;
            found.map_or(Some(-1), |found| i64::try_from(found).ok())
        };
        let unknown = || unknown_from(text, arguments, text.unknown_spelling().unwrap_or(name)).into();
        Ok(Some(match (name, arguments) {
            ("tostring" | "clone" | "normalize", []) => text.clone().into(),
            ("tolower" | "tolowerinvariant", _) => text.derive(text.to_lowercase()).into(),
            ("toupper" | "toupperinvariant", _) => text.derive(text.to_uppercase()).into(),
            ("trim", _) => text.derive(text.trim_matches(is_trimmed)).into(),
            ("trimstart", _) => text.derive(text.trim_start_matches(is_trimmed)).into(),
            ("trimend", _) => text.derive(text.trim_end_matches(is_trimmed)).into(),
            ("contains", _) => test(|text, part| text.contains(part)),
            ("startswith", _) => test(|text, part| text.starts_with(part)),
            ("endswith", _) => test(|text, part| text.ends_with(part)),
            ("equals", _) => test(|text, other| text == other),
            ("indexof", _) => place(text.find(&*first)).into(),
            ("lastindexof", _) => place(text.rfind(&*first)).into(),
            ("replace", [_, new]) if first.is_known() && !first.is_empty() => {
                let new = new.text();
                self.world.spend_bytes(text.matches(&*first).count().saturating_mul(new.len()))?;
                text.substitute(&first, &new).into()
            }
            ("split", []) => pieces(text, text.split(char::is_whitespace)),
            ("split", [Object::Text(_)]) if first.is_known() && !first.is_empty() => pieces(text, text.split(&*first)),
            ("split", [Object::Text(_), Object::Number(most)]) if first.is_known() && !first.is_empty() => {
                pieces(text, text.splitn(usize::try_from(*most).unwrap_or(0), &*first))
            }
            ("substring", [start, length @ ..]) if text.is_known() => {
                let count = |object: &Object| usize::try_from(object.number()?).ok();
                let bounds = count(start).zip(length.first().map_or(Some(usize::MAX), count));
                let part =
                    |(start, length)| text.derive(text.chars().skip(start).take(length).collect::<String>()).into();
                bounds.map_or_else(unknown, part)
            }
            (
                "tostring" | "replace" | "split" | "substring" | "padleft" | "padright" | "insert" | "remove"
                | "tochararray" | "compareto" | "gettype" | "getenumerator" | "containskey",
                _,
            ) => unknown(),
            _ => return Ok(None),
        }))
    }
}

/// .NET's `$1` and `$&` as the `regex` crate spells them. Any other dollar sign is itself.
fn replacement_pattern(replacement: &str) -> String {
    let (mut pattern, mut rest) = (String::new(), replacement);
    while let Some((before, after)) = rest.split_once('$') {
        pattern.push_str(before);
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let (meant, length) = match after.chars().next() {
            Some('$') => ("$$".to_owned(), 1),
            Some('&') => ("${0}".to_owned(), 1),
            Some('{') => ("$".to_owned(), 0),
            _ if digits > 0 => (format!("${{{}}}", &after[..digits]), digits),
            _ => ("$$".to_owned(), 0),
        };
        pattern.push_str(&meant);
        rest = &after[length..];
    }
    pattern + rest
}
