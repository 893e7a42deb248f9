//! Reads shell text in one pass, in bounded depth.
//!
//! It never refuses. A shell runs the lines before a syntax error, and other shells run what bash
//! would not, so whatever does not fit is passed over and the commands around it are kept.

mod compound;
mod redirects;
mod words;

use std::cell::Cell;

use super::syntax::{Assigned, Assignment, Chain, Command, Joint, Kind, List, Pipeline, Simple, bare};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;

/// The words that end a list.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const DECLARERS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

/// Shared by all the shell text of one call.
pub struct Budget {
    nodes_left: Cell<usize>,
    limit_met: Cell<Option<Limit>>,
}

impl Budget {
    pub fn new() -> Self {
        Self { nodes_left: Cell::new(limits::SYNTAX_NODES), limit_met: Cell::new(None) }
    }
}

struct Parser<'s> {
    source: &'s Value,
    rest: &'s str,
    depth: usize,
    budget: &'s Budget,
    heredocs: Vec<redirects::Pending>,
    is_in_substitution: bool,
}

/// The commands, and the limit that kept the rest from being read.
pub fn parse(source: &Value, budget: &Budget) -> (List, Option<Limit>) {
    if source.len() > limits::COMMAND_BYTES {
        return (List::new(), Some(Limit::CommandBytes));
    }
    let cleaned = source.contains("\r\n").then(|| source.derive(source.replace("\r\n", "\n")));
    let source = cleaned.as_ref().unwrap_or(source);
    let rest = source.trim_start_matches('\u{feff}');
    let list = Parser { source, rest, depth: 0, budget, heredocs: Vec::new(), is_in_substitution: false }.all();
    (list, budget.limit_met.take())
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')')
}

/// The length of the variable's name at the start of `text`.
pub fn name_length(text: &str) -> usize {
    match text.starts_with(|c: char| c.is_ascii_digit()) {
        true => 0,
        false => text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count(),
    }
}

impl<'s> Parser<'s> {
    fn give_up(&mut self, limit: Limit) {
        self.budget.limit_met.set(Some(limit));
        self.rest = "";
    }

    fn spend(&mut self, nodes: usize) {
        match self.budget.nodes_left.get().checked_sub(nodes) {
            Some(left) if self.budget.limit_met.get().is_none() => self.budget.nodes_left.set(left),
            _ => self.give_up(self.budget.limit_met.get().unwrap_or(Limit::SyntaxNodes)),
        }
    }

    fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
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
    fn apart<T: Default>(&mut self, text: &str, read: impl FnOnce(&mut Parser) -> T) -> T {
        const BYTES_PER_NODE: usize = 256;
        self.spend(text.len() / BYTES_PER_NODE);
        self.nested(|outer| read(&mut Parser { rest: text, heredocs: Vec::new(), is_in_substitution: false, ..*outer }))
    }

    fn take(&mut self, length: usize) -> &'s str {
        let (taken, rest) = self.rest.split_at_checked(length).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn take_char(&mut self) -> &'s str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn take_until(&mut self, stops: impl Fn(char) -> bool) -> &'s str {
        self.take(self.rest.find(stops).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest.strip_prefix(keyword).is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.is_at_keyword(keyword) && self.eat(keyword)
    }

    /// Passes over spaces and a comment, up to the end of the line.
    fn skip_blanks(&mut self) {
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

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs();
            self.skip_blanks();
        }
    }

    fn is_at_closer(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|closer| self.rest.starts_with(closer))
            || CLOSERS.iter().any(|closer| self.is_at_keyword(closer))
    }

    /// Reads to the end of the text.
    fn all(&mut self) -> List {
        self.list_until("")
    }

    /// Reads up to `end` and takes it. Any other closer has nothing to close, and is passed over.
    fn list_until(&mut self, end: &str) -> List {
        let mut list = self.list();
        while !self.rest.is_empty() && (end.is_empty() || !self.eat(end)) {
            if self.take_until(ends_word).is_empty() {
                self.take_char();
            }
            self.spend(1);
            list.extend(self.list());
        }
        list
    }

    fn list(&mut self) -> List {
        let mut list = List::new();
        loop {
            self.skip_lines();
            if self.is_at_closer() {
                return list;
            }
            let before = self.rest.len();
            let mut chain = self.chain();
            self.skip_blanks();
            chain.is_background = self.eat("&");
            if self.rest.len() == before || (self.rest.starts_with(';') && !self.is_at_closer()) {
                self.take_char();
            }
            list.push(chain);
        }
    }

    fn chain(&mut self) -> Chain {
        let mut chain = Chain { first: self.pipeline(), rest: Vec::new(), is_background: false };
        while let Some((_, joint)) =
            [("&&", Joint::And), ("||", Joint::Or)].into_iter().find(|(token, _)| self.eat(token))
        {
            self.skip_lines();
            chain.rest.push((joint, self.pipeline()));
        }
        chain
    }

    fn pipeline(&mut self) -> Pipeline {
        let mut is_negated = false;
        loop {
            if self.eat_keyword("!") {
                is_negated = !is_negated;
            } else if self.is_at_keyword("time")
                && (!self.rest.starts_with("time -") || self.rest.starts_with("time -p "))
            {
                self.eat("time");
                self.eat_keyword("-p");
            } else {
                break;
            }
        }
        let mut commands = vec![self.command()];
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            commands.push(self.command());
        }
        Pipeline { is_negated, commands }
    }

    fn command(&mut self) -> Command {
        self.spend(1);
        self.skip_blanks();
        let Some(kind) = self.compound() else { return self.simple() };
        let mut redirects = Vec::new();
        self.skip_blanks();
        while self.redirect(&mut redirects) {
            self.skip_blanks();
        }
        Command { kind, redirects }
    }

    fn simple(&mut self) -> Command {
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        loop {
            self.skip_blanks();
            let declares = simple.words.first().and_then(bare).is_some_and(|word| DECLARERS.contains(&word));
            if self.redirect(&mut redirects) {
                continue;
            } else if let Some(assignment) = (simple.words.is_empty() || declares).then(|| self.assignment()).flatten()
            {
                if declares { &mut simple.declared } else { &mut simple.assignments }.push(assignment);
            } else if let Some(word) = self.word() {
                simple.words.push(word);
            } else if let ([name], true) = (&*simple.words, self.eat_empty_parentheses()) {
                let name = bare(name).unwrap_or_default().to_owned();
                return Command { kind: self.function_body(name), redirects };
            } else {
                return Command { kind: Kind::Simple(simple), redirects };
            }
        }
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        let after = self.rest.strip_prefix('(').and_then(|rest| rest.trim_start_matches(' ').strip_prefix(')'));
        after.map(|rest| self.rest = rest).is_some()
    }

    fn assignment(&mut self) -> Option<Assignment> {
        const LONGEST_INDEX: usize = 256;
        let (name, rest) = self.rest.split_at_checked(name_length(self.rest)).filter(|(name, _)| !name.is_empty())?;
        let (index, rest) = match rest.strip_prefix('[') {
            Some(inside) => {
                let (index, rest) =
                    inside.split_at_checked(inside.bytes().take(LONGEST_INDEX).position(|byte| byte == b']')?)?;
                (Some(index), rest.get(1..)?)
            }
            None => (None, rest),
        };
        let appends = rest.starts_with("+=");
        self.rest = rest.strip_prefix(if appends { "+=" } else { "=" })?;
        self.spend(1);
        let index = index.map(|index| self.apart(index, |parser| parser.quoted_parts(|_| false)));
        let value = if self.eat("(") {
            Assigned::Array(self.words_until_parenthesis())
        } else {
            Assigned::One(self.word().unwrap_or_default())
        };
        Some(Assignment { name: name.to_owned(), index, appends, value })
    }
}
