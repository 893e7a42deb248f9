//! A place in the tokens. The parser never fails: what it does not understand becomes an unknown value.

use super::tokens::{Kind, Token};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::inline::language::Language;

pub struct Parser<'t> {
    pub language: Language,
    pub source: &'t Value,
    pub tokens: Vec<Token<'t>>,
    pub position: usize,
    pub depth: usize,
}

impl<'t> Parser<'t> {
    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    /// The next token. In Python there is none at the end of a line, until [`Self::enter_line`].
    pub fn peek(&self) -> Option<Token<'t>> {
        self.tokens.get(self.position).filter(|token| !self.is_python() || token.indent.is_none()).copied()
    }

    /// The indentation of the next token, if it starts a line.
    pub fn indent(&self) -> Option<usize> {
        self.tokens.get(self.position)?.indent
    }

    pub fn enter_line(&mut self) {
        if let Some(token) = self.tokens.get_mut(self.position) {
            token.indent = None;
        }
    }

    pub fn advance(&mut self) -> Option<Token<'t>> {
        self.peek().inspect(|_| self.position += 1)
    }

    /// The name or mark that is `count` tokens further on, on whatever line.
    pub fn ahead(&self, count: usize) -> &'t str {
        let token = self.tokens.get(self.position + count);
        token.filter(|token| matches!(token.kind, Kind::Name | Kind::Mark)).map_or("", |token| token.text)
    }

    /// The next name or mark.
    pub fn word(&self) -> &'t str {
        if self.peek().is_some() { self.ahead(0) } else { "" }
    }

    pub fn take(&mut self, word: &str) -> bool {
        self.word() == word && self.advance().is_some()
    }

    pub fn name(&mut self) -> Option<&'t str> {
        self.peek().filter(|token| token.kind == Kind::Name)?;
        self.advance().map(|token| token.text)
    }

    pub fn line(&self) -> usize {
        self.tokens.get(self.position).map_or(0, |token| token.line)
    }

    /// Reads something inside something else. Code that is nested deeper than anybody writes it ends the parsing.
    pub fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::NESTING {
            self.position = self.tokens.len();
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads items up to and including a closing bracket. Commas, and tokens that start no item, are passed over.
    pub fn items<T>(&mut self, mut read: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while self.peek().is_some() && !(self.take(")") || self.take("]") || self.take("}")) {
            let start = self.position;
            let item = read(self);
            if self.position == start {
                self.advance();
            } else {
                items.push(item);
            }
        }
        items
    }

    /// Passes over a type, up to one of `ends` or the end of the line.
    pub fn skip_type(&mut self, ends: &[&str]) {
        let (start, mut open) = (self.position, 0_usize);
        while self.peek().is_some() {
            let is_end = (ends.contains(&self.word()) || self.indent().is_some()) && self.position > start;
            match self.word() {
                ")" | "]" | "}" | ">" | ";" if open == 0 => return,
                _ if open == 0 && is_end => return,
                "(" | "[" | "{" | "<" => open += 1,
                ")" | "]" | "}" | ">" => open -= 1,
                _ => {}
            }
            self.advance();
        }
    }
}
