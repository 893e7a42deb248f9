//! The position in the text, and the small steps that move it.

use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::budget::Allowance;

// PowerShell takes the typographic forms of these for the plain ones.
pub const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
pub const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
pub const DASHES: [char; 4] = ['-', '–', '—', '―'];

#[derive(Clone, Copy)]
pub enum Stop {
    Syntax,
    Limit(Limit),
}

pub type Parse<T> = Result<T, Stop>;

pub struct Parser<'t> {
    pub source: &'t Value,
    pub position: usize,
    nodes: &'t Allowance,
    depth: usize,
    /// How many things have been read that may do more than look at values.
    pub deeds: usize,
    pub has_error: bool,
    pub limit: Option<Limit>,
}

pub fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a word with no quotes ends before this character.
pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, ';' | '|' | '&' | '(' | ')' | '{' | '}' | ',')
}

impl<'t> Parser<'t> {
    pub fn new(source: &'t Value, nodes: &'t Allowance) -> Self {
        Self { source, position: 0, nodes, depth: 0, deeds: 0, has_error: false, limit: None }
    }

    pub fn rest(&self) -> &'t str {
        self.source.get(self.position..).unwrap_or_default()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn second(&self) -> Option<char> {
        self.rest().chars().nth(1)
    }

    pub fn advance(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.position += c.len_utf8();
        Some(c)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.position += if is_next { text.len() } else { 0 };
        is_next
    }

    pub fn eat_any(&mut self, chars: &[char]) -> bool {
        self.rest().starts_with(chars) && self.advance().is_some()
    }

    /// Passes over blank lines, and then the text.
    pub fn expect(&mut self, text: &str) -> Parse<()> {
        self.skip_lines();
        if self.eat(text) { Ok(()) } else { Err(Stop::Syntax) }
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        self.position += taken.len();
        taken
    }

    /// Passes over spaces and comments, and stays on the line.
    pub fn skip_spaces(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && !matches!(c, '\n' | '\r'));
            if self.eat("<#") {
                self.position += self.rest().find("#>").map_or(self.rest().len(), |end| end + 2);
            } else if self.eat("#") {
                self.take_while(|c| !matches!(c, '\n' | '\r'));
            } else if !(self.eat("`\r\n") || self.eat("`\n") || self.eat("` ")) {
                return;
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.eat_any(&['\n', '\r']) {
            self.skip_spaces();
        }
    }

    /// The letters that come next, in lower case, if they are a whole word.
    pub fn keyword(&self) -> String {
        const LONGEST: usize = 12;
        let rest = self.rest();
        let (word, after) = rest.split_at(rest.bytes().take(LONGEST).take_while(u8::is_ascii_alphabetic).count());
        if after.chars().next().is_none_or(ends_word) { word.to_ascii_lowercase() } else { String::new() }
    }

    /// Takes a keyword, which may stand on a later line.
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let before = self.position;
        self.skip_lines();
        let is_next = self.keyword() == keyword;
        self.position = if is_next { self.position + keyword.len() } else { before };
        is_next
    }

    pub fn is_at_end_of_statement(&self) -> bool {
        self.peek().is_none_or(|c| matches!(c, '\n' | '\r' | ';' | ')' | '}'))
    }

    pub fn count_node(&self) -> Parse<()> {
        self.nodes.spend(1).map_err(Stop::Limit)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= limits::NESTING {
            return Err(Stop::Limit(Limit::Nesting));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// After a limit, nothing more is read.
    pub fn note(&mut self, stop: Stop) {
        match stop {
            Stop::Syntax => self.has_error = true,
            Stop::Limit(limit) => (self.limit, self.position) = (self.limit.or(Some(limit)), self.source.len()),
        }
    }
}
