//! The methods of strings.

use super::collections::Method;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine};
use crate::sim::programs::inline::code::terms::{Arguments, Term, unknown_text};

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn text_method(&mut self, text: &Value, name: &str, arguments: &Arguments<'t>) -> Method<'t> {
        let (first, same) = (arguments.first(), Term::text(text.clone()));
        let argument = |index: usize| arguments.positional.get(index).cloned().unwrap_or(Term::Null);
        let derived = |chars: &str| Term::text(text.derive(chars));
        let part = first.as_text().filter(|part| part.is_known() && !part.is_empty());
        self.spend(text.len())?;
        Ok(Some(match (name, part) {
            ("toString" | "decode" | "encode" | "read" | "text" | "quiet" | "nothrow", _) => same,
            ("strip" | "trim", None) => derived(text.trim()),
            ("rstrip" | "trimEnd", None) => derived(text.trim_end()),
            ("lstrip" | "trimStart", None) => derived(text.trim_start()),
            ("strip", Some(marks)) => derived(text.trim_matches(|c| marks.contains(c))),
            ("rstrip", Some(marks)) => derived(text.trim_end_matches(|c| marks.contains(c))),
            ("lstrip", Some(marks)) => derived(text.trim_start_matches(|c| marks.contains(c))),
            ("removeprefix", Some(start)) => derived(text.strip_prefix(&**start).unwrap_or(text)),
            ("removesuffix", Some(end)) => derived(text.strip_suffix(&**end).unwrap_or(text)),
            ("lower" | "toLowerCase", _) => derived(&text.to_lowercase()),
            ("upper" | "toUpperCase", _) => derived(&text.to_uppercase()),
            ("startswith" | "startsWith" | "endswith" | "endsWith", _) => {
                let wanted = if part.is_some() { vec![first.clone()] } else { self.items(&first)?.items };
                let fits = |wanted: &Term| {
                    let (text, wanted) = (text.certain()?, wanted.as_text()?.certain()?);
                    Some(if name.starts_with('s') { text.starts_with(wanted) } else { text.ends_with(wanted) })
                };
                Term::truth(wanted.iter().map(fits).collect::<Option<Vec<_>>>().map(|answers| answers.contains(&true)))
            }
            ("includes", _) => Term::truth(self.contains(&same, &first)?),
            ("slice" | "substring", _) => self.slice(&same, &argument(0), &argument(1))?,
            ("replace" | "replaceAll", Some(from)) if !matches!(argument(1), Term::Function(_)) => {
                let to = argument(1).word();
                self.spend(text.matches(&**from).count().saturating_mul(to.len()))?;
                match text.split_once(&**from) {
                    Some((start, end)) if name == "replace" && !self.is_python() => {
                        Term::text(Value::join([&text.derive(start), &to, &text.derive(end)], ""))
                    }
                    _ => Term::text(text.substitute(from, &to)),
                }
            }
            ("split", _) if part.is_none() && !arguments.positional.is_empty() => Term::Unknown,
            ("split" | "splitlines", _) => {
                let most = if let Term::Number(cuts) = argument(1) { usize::try_from(cuts).ok() } else { None };
                self.spend_items(text.len() / 2)?;
                let parts: Vec<_> = match part {
                    Some(separator) => {
                        text.splitn(most.map_or(usize::MAX, |cuts| cuts.saturating_add(1)), &**separator).collect()
                    }
                    None if name == "split" => text.split_whitespace().collect(),
                    None => text.lines().collect(),
                };
                self.list(parts.into_iter().map(derived), !text.is_known())?
            }
            ("join", _) => self.joined(&first, text)?,
            ("format", _) => self.with_braced_values(text, arguments)?,
            _ => return Ok(None),
        }))
    }

    pub fn joined(&self, list: &Term<'t>, separator: &str) -> Evaluation<'t> {
        let list = self.items(list)?;
        let words = self.words_of(&list.items, separator.len())?;
        let text = Value::join(&words, separator);
        Ok(Term::text(if list.is_open { text.estimated() } else { text }))
    }

    /// `extra` is what each word will be given besides its own text.
    pub fn words_of(&self, terms: &[Term<'t>], extra: usize) -> Result<Vec<Value>, Limit> {
        terms
            .iter()
            .map(|term| self.spend(extra + term.as_text().map_or(0, |text| text.len())).map(|()| term.word()))
            .collect()
    }

    /// A word or a list of words, quoted for a shell.
    pub fn shell_words(&self, term: &Term<'t>) -> Result<Value, Limit> {
        let terms = if matches!(term, Term::List(_)) { self.items(term)?.items } else { vec![term.clone()] };
        let quoted: Vec<_> =
            self.words_of(&terms, 0)?.iter().map(|word| word.derive(shell_words::quote(word))).collect();
        Ok(Value::join(&quoted, " "))
    }

    /// `"{} {name}".format(…)`
    fn with_braced_values(&self, format: &Value, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let (mut result, mut rest, mut next) = (Value::default(), &**format, 0..);
        while let Some((before, (field, after))) =
            rest.split_once('{').and_then(|(before, inside)| Some((before, inside.split_once('}')?)))
        {
            let position = if field.is_empty() { next.next() } else { field.parse().ok() };
            let value = arguments.get(position.unwrap_or(usize::MAX), field).map_or_else(unknown_text, Term::word);
            self.spend(value.len())?;
            result.push(&Value::join([&format.derive(before), &value], ""));
            rest = after;
        }
        result.push(&format.derive(rest));
        Ok(Term::text(result))
    }

    /// `"%s" % values`
    pub fn with_percent_values(&self, format: &Value, values: &Term<'t>) -> Evaluation<'t> {
        let values = if matches!(values, Term::List(_)) { self.items(values)?.items } else { vec![values.clone()] };
        let mut values = self.words_of(&values, 0)?.into_iter();
        let (mut result, mut rest) = (Value::default(), &**format);
        while let Some((before, field)) = rest.split_once('%') {
            let end = field.find(|c: char| c.is_ascii_alphabetic() || c == '%').map_or(field.len(), |end| end + 1);
            let value = match &field[..end] {
                "%" => Some("%".into()),
                "s" | "d" => values.next(),
                _ => values.next().and(None),
            };
            result.push(&Value::join([&format.derive(before), &value.unwrap_or_else(unknown_text)], ""));
            rest = &field[end..];
        }
        result.push(&format.derive(rest));
        Ok(Term::text(result))
    }
}
