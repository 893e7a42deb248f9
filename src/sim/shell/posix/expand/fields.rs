//! Gathers the expanded parts of a word into fields, remembering where wildcards are active.

use std::ops::Range;

use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::{Value, WILDCARD};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Quoted,
    /// Unquoted in the source, so its wildcards are active.
    Bare,
    /// The value of an unquoted expansion, which is also split.
    Expanded,
}

#[derive(Default)]
pub struct Field {
    pub text: Value,
    active: Vec<Range<usize>>,
}

/// The default splits nothing.
#[derive(Default)]
pub struct Fields {
    separators: Value,
    done: Vec<Field>,
    current: Option<Field>,
}

impl Fields {
    pub fn split_by(separators: Value) -> Self {
        Self { separators, ..Self::default() }
    }

    pub fn push(&mut self, text: &Value, quoting: Quoting) {
        if quoting != Quoting::Expanded || self.separators.is_empty() {
            return self.append(text, quoting);
        }
        let separators: Vec<char> = self.separators.chars().take(16).collect();
        for (index, piece) in text.split(&*separators).enumerate() {
            if self.done.len() > limits::WORDS {
                return;
            } else if index > 0 {
                self.end_field();
            }
            self.append(&text.derive(piece), quoting);
        }
    }

    fn append(&mut self, text: &Value, quoting: Quoting) {
        if quoting == Quoting::Quoted || !text.is_empty() {
            let field = self.current.get_or_insert_default();
            let start = field.text.len();
            field.text.push(text);
            if quoting != Quoting::Quoted && text.contains(['*', '?', '[', ']', '(']) {
                field.active.push(start..field.text.len());
            }
        }
    }

    pub fn end_field(&mut self) {
        self.done.extend(self.current.take());
    }

    pub fn check_count(&self) -> Result<(), Limit> {
        if self.done.len() > limits::WORDS { Err(Limit::Words) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Vec<Field> {
        self.end_field();
        self.done
    }
}

impl Field {
    pub fn has_wildcards(&self) -> bool {
        let is_wild = |piece: &str| piece.contains(['*', '?', '(']) || (piece.contains('[') && self.text.contains(']'));
        self.active.iter().any(|range| self.text.get(range.clone()).is_some_and(is_wild))
    }

    fn rewritten(&self, quoted: impl Fn(&mut String, &str), active: impl Fn(&mut String, &str)) -> String {
        let (mut result, mut position) = (String::new(), 0);
        for range in &self.active {
            quoted(&mut result, self.text.get(position..range.start).unwrap_or_default());
            active(&mut result, self.text.get(range.clone()).unwrap_or_default());
            position = range.end;
        }
        quoted(&mut result, self.text.get(position..).unwrap_or_default());
        result
    }

    pub fn pattern(&self) -> Value {
        self.text.derive(self.rewritten(pattern::push_escaped, String::push_str))
    }

    /// For a glob in a folder that is not known, whose matches are not known either.
    pub fn with_unknown_wildcards(&self, spelling: &str) -> Value {
        let chars = self.rewritten(String::push_str, |result, piece| {
            result.push_str(&piece.replace(['*', '?'], WILDCARD.encode_utf8(&mut [0; 4])))
        });
        Value::unknown(spelling).derive(chars).listed()
    }
}

/// A plain glob that matches at least what one with groups does, and the names that `!(…)` leaves out.
pub fn without_groups(wildcards: &str) -> (String, Vec<String>) {
    let group = wildcards.split_once('(').and_then(|(before, rest)| Some((before, rest.rsplit_once(')')?)));
    match group.filter(|(before, _)| before.ends_with(['*', '?', '+', '@', '!'])) {
        Some((before, (choices, after))) => {
            let is_whole_name = (before == "!" || before.ends_with("/!")) && after.is_empty();
            let excluded = choices.split('|').filter(|_| is_whole_name).map(str::to_owned).collect();
            (format!("{}*{after}", before.get(..before.len() - 1).unwrap_or_default()), excluded)
        }
        None => (wildcards.to_owned(), Vec::new()),
    }
}
