//! The parser's place in the text, and the small moves that all its parts are built from.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::budget::Allowance;
use crate::sim::shell::posix::syntax::Word;

/// What the parser has met, wherever in the text.
#[derive(Default)]
pub struct Notes {
    pub limit_met: Cell<Option<Limit>>,
    pub has_error: Cell<bool>,
    pub has_zsh_syntax: Cell<bool>,
}

pub struct Parser<'s> {
    pub source: &'s Value,
    pub rest: &'s str,
    pub depth: usize,
    pub nodes: &'s Allowance,
    pub notes: &'s Notes,
    pub is_zsh: bool,
    /// How many `{` are open, which zsh lets a word close.
    pub open_groups: usize,
    pub heredocs: Vec<Pending>,
    pub is_in_substitution: bool,
}

/// A heredoc whose text starts on the next line.
pub struct Pending {
    pub delimiter: String,
    pub is_quoted: bool,
    pub strips_tabs: bool,
    pub text: Rc<OnceCell<Word>>,
}

pub fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')')
}

/// The length of the variable's name at the start of `text`.
pub fn name_length(text: &str) -> usize {
    match text.starts_with(|c: char| c.is_ascii_digit()) {
        true => 0,
        false => text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count(),
    }
}

/// How far ahead the end of arithmetic or of a glob's group is looked for.
const LOOKAHEAD: usize = 4096;

/// The length up to and with the `)` that closes the `(` at the start.
pub fn parenthesised(text: &str) -> Option<usize> {
    let mut open = 0_usize;
    let closes = |byte| {
        open = (open + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        open == 0
    };
    text.bytes().take(LOOKAHEAD).position(closes).map(|end| end + 1)
}

impl<'s> Parser<'s> {
    pub fn give_up(&mut self, limit: Limit) {
        self.notes.limit_met.set(Some(limit));
        self.rest = "";
    }

    /// Notes that the text does not fit the grammar here.
    pub fn stumble(&self) {
        self.notes.has_error.set(true);
    }

    pub fn spend(&mut self, nodes: usize) {
        if let Some(limit) = self.notes.limit_met.get().or_else(|| self.nodes.spend(nodes).err()) {
            self.give_up(limit);
        }
    }

    pub fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::NESTING {
            self.give_up(Limit::Nesting);
            return T::default();
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads a piece of text on its own, such as what stands in backquotes.
    pub fn apart<T: Default>(&mut self, text: &str, read: impl FnOnce(&mut Parser) -> T) -> T {
        const BYTES_PER_NODE: usize = 256;
        self.spend(text.len() / BYTES_PER_NODE);
        self.nested(|outer| {
            read(&mut Parser { rest: text, heredocs: Vec::new(), is_in_substitution: false, open_groups: 0, ..*outer })
        })
    }

    pub fn take(&mut self, length: usize) -> &'s str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    pub fn take_char(&mut self) -> &'s str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'s str {
        self.take(self.rest.find(stops).unwrap_or(self.rest.len()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.is_at_keyword(keyword) && self.eat(keyword)
    }

    /// Passes over spaces and a comment, up to the end of the line.
    pub fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t']);
            if !self.eat("\\\n") {
                break;
            }
        }
        if self.rest.starts_with('#') {
            self.take_until(|c| c == '\n');
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs();
            self.skip_blanks();
        }
    }
}
