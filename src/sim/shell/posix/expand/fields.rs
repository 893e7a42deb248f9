//! Gathers the expanded parts of a word into fields, remembering where wildcards are active.

use std::ops::Range;

use crate::model::limits::{self, Limit};
use crate::model::value::{Value, WILDCARD};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Quoted,
    /// Unquoted in the source, so its wildcards are active.
    Bare,
    /// The value of an unquoted expansion, which is also split.
    Expanded,
    /// Split, with no wildcard active: what a command prints, in zsh.
    Split,
    /// As if quoted, except that an empty one is no word: a variable, in zsh.
    Whole,
}

/// The characters that mean something in a pattern of either shell.
const SPECIAL: [char; 12] = ['*', '?', '[', ']', '(', ')', '|', '<', '^', '#', '~', '\\'];

#[derive(Clone, Default)]
pub struct Field {
    pub text: Value,
    active: Vec<Range<usize>>,
}

/// The default splits nothing.
#[derive(Default)]
pub struct Fields {
    separators: Value,
    done: Vec<Field>,
    /// More than one after zsh's `${^array}`, where the rest of the word is added to each.
    current: Vec<Field>,
}

impl Fields {
    pub fn split_by(separators: Value) -> Self {
        Self { separators, ..Self::default() }
    }

    pub fn push(&mut self, text: &Value, quoting: Quoting) {
        if !matches!(quoting, Quoting::Expanded | Quoting::Split) || self.separators.is_empty() {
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
            if self.current.is_empty() {
                self.current.push(Field::default());
            }
            let is_active = matches!(quoting, Quoting::Bare | Quoting::Expanded) && text.contains(SPECIAL);
            for field in &mut self.current {
                let start = field.text.len();
                field.text.push(text);
                if is_active {
                    field.active.push(start..field.text.len());
                }
            }
        }
    }

    /// Whether these are the words of a command, and not a single value.
    pub fn splits(&self) -> bool {
        !self.separators.is_empty()
    }

    /// How many fields the next text is added to.
    pub fn open_count(&self) -> usize {
        self.current.len().max(1)
    }

    /// What copying those fields costs, in bytes.
    pub fn open_bytes(&self) -> usize {
        self.current.iter().map(|field| field.text.len() + limits::PART_BYTES).sum()
    }

    /// Goes on with one field for each of `values`.
    pub fn distribute(&mut self, values: &[Value], quoting: Quoting) {
        let (start, mut all) = (std::mem::take(&mut self.current), Vec::new());
        for value in values {
            self.current.clone_from(&start);
            self.append(value, quoting);
            all.append(&mut self.current);
        }
        self.current = all;
    }

    pub fn end_field(&mut self) {
        self.done.append(&mut self.current);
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
    pub fn has_wildcards(&self, has_extended_globs: bool) -> bool {
        let is_wild = |piece: &str| {
            piece.contains(['*', '?', '(', '<'])
                || (has_extended_globs && piece.contains(['^', '#', '~']))
                || (piece.contains('[') && self.text.contains(']'))
        };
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
        let escaped = |pattern: &mut String, text: &str| {
            for c in text.chars() {
                pattern.extend(SPECIAL.contains(&c).then_some('\\').into_iter().chain([c]));
            }
        };
        self.text.derive(self.rewritten(escaped, String::push_str))
    }

    /// For a glob in a folder that is not known, whose matches are not known either.
    pub fn with_unknown_wildcards(&self, spelling: &str) -> Value {
        let chars = self.rewritten(String::push_str, |result, piece| {
            result.push_str(&piece.replace(['*', '?'], WILDCARD.encode_utf8(&mut [0; 4])))
        });
        Value::unknown(spelling).derive(chars).listed()
    }
}
