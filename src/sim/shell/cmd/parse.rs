//! One line of cmd to a tree. A line goes on for as long as a parenthesis is open.

use super::syntax::{Command, For, Joint, Kind, List, Redirect, Test};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::budget::Allowance;

/// Gives the next line of the script, with its `%NAME%` already expanded.
pub type Lines<'l> = &'l mut dyn FnMut() -> Result<Option<Value>, Limit>;

pub fn parse(lines: Lines, nodes: &Allowance) -> Result<List, Limit> {
    let mut parser = Parser { line: Value::default(), position: 0, lines, nodes, depth: 0, open: 0 };
    parser.next_line()?;
    parser.list()
}

struct Parser<'l, 'n> {
    line: Value,
    position: usize,
    lines: Lines<'l>,
    nodes: &'n Allowance,
    depth: usize,
    /// The parentheses that are open.
    open: usize,
}

impl Parser<'_, '_> {
    fn rest(&self) -> &str {
        &self.line[self.position..]
    }

    fn next_line(&mut self) -> Result<bool, Limit> {
        let Some(line) = (self.lines)()? else { return Ok(false) };
        (self.line, self.position) = (line, 0);
        Ok(true)
    }

    fn advance(&mut self) -> Option<char> {
        let c = self.rest().chars().next()?;
        self.position += c.len_utf8();
        Some(c)
    }

    /// Passes over spaces, and then over the text in any case.
    fn eat(&mut self, text: &str) -> bool {
        self.position = self.line.len() - self.rest().trim_start().len();
        let is_next = self.rest().get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
        self.position += if is_next { text.len() } else { 0 };
        is_next
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let start = self.position;
        let is_next =
            self.eat(word) && self.rest().chars().next().is_none_or(|c| c.is_whitespace() || matches!(c, '(' | '/'));
        self.position = if is_next { self.position } else { start };
        is_next
    }

    /// Text up to a character outside quotes that `ends` it. `^` takes the meaning from the next one.
    fn text(&mut self, ends: impl Fn(char) -> bool) -> Result<Value, Limit> {
        let (mut whole, mut text, mut is_quoted) = (Value::default(), String::new(), false);
        while let Some(c) = self.rest().chars().next().filter(|&c| is_quoted || !ends(c)) {
            self.advance();
            is_quoted ^= c == '"';
            if c != '^' || is_quoted {
                text.push(c);
            } else if let Some(next) = self.advance() {
                text.push(next);
            } else {
                whole.push(&self.line.derive(std::mem::take(&mut text)));
                self.next_line()?;
            }
        }
        whole.push(&self.line.derive(text));
        Ok(whole)
    }

    fn word(&mut self) -> Result<Value, Limit> {
        self.nodes.spend(1)?;
        self.eat("");
        let is_inside = self.open > 0;
        self.text(|c| c.is_whitespace() || "&|<>=".contains(c) || (is_inside && c == ')'))
    }

    fn list(&mut self) -> Result<List, Limit> {
        if self.depth >= limits::NESTING {
            return Err(Limit::Nesting);
        }
        self.depth += 1;
        let mut list = vec![(Joint::Then, self.command()?)];
        let joints = [("&&", Joint::And), ("||", Joint::Or), ("&", Joint::Then), ("|", Joint::Pipe)];
        while let Some((_, joint)) = joints.into_iter().find(|(sign, _)| self.eat(sign)) {
            list.push((joint, self.command()?));
        }
        self.depth -= 1;
        Ok(list)
    }

    fn command(&mut self) -> Result<Command, Limit> {
        self.nodes.spend(1)?;
        while self.eat("@") {}
        let mut redirects = Vec::new();
        let kind = if self.eat_word("rem") || self.eat(":") {
            self.position = self.line.len();
            Kind::Group(List::new())
        } else if self.eat("(") {
            let group = self.group()?;
            self.simple(&mut redirects, true)?;
            group
        } else if self.eat_word("if") {
            self.conditional()?
        } else if self.eat_word("for") {
            self.repetition()?
        } else {
            Kind::Simple(self.simple(&mut redirects, false)?)
        };
        Ok(Command { kind, redirects })
    }

    fn group(&mut self) -> Result<Kind, Limit> {
        let mut list = List::new();
        self.open += 1;
        while !self.eat(")") {
            if !self.rest().is_empty() {
                list.extend(self.list()?);
            } else if !self.next_line()? {
                break;
            }
        }
        self.open -= 1;
        Ok(Kind::Group(list))
    }

    /// The text of a command without its redirections, which may stand anywhere in it.
    fn simple(&mut self, redirects: &mut Vec<Redirect>, has_no_text: bool) -> Result<Value, Limit> {
        let (mut whole, is_inside) = (Value::default(), self.open > 0);
        loop {
            let text =
                self.text(|c| "&|<>".contains(c) || (is_inside && c == ')') || (has_no_text && c.is_alphabetic()))?;
            let before_number =
                text.strip_suffix(|c: char| c.is_ascii_digit()).filter(|rest| rest.is_empty() || rest.ends_with(' '));
            if self.eat("<") {
                whole.push(&text);
                redirects.push(Redirect::Input(self.word()?));
            } else if self.eat(">") {
                whole.push(&text.derive(before_number.unwrap_or(&text)));
                let (takes_output, appends) = (before_number.is_none() || text.ends_with('1'), self.eat(">"));
                let (joins_streams, file) = (self.eat("&"), self.word()?);
                redirects.extend((!joins_streams).then_some(Redirect::Output { file, takes_output, appends }));
            } else {
                whole.push(&text);
                return Ok(whole);
            }
        }
    }

    fn conditional(&mut self) -> Result<Kind, Limit> {
        let (ignores_case, is_negated) = (self.eat_word("/i"), self.eat_word("not"));
        let test = if self.eat_word("exist") {
            Test::Exists(self.word()?)
        } else if self.eat_word("defined") {
            Test::IsDefined(self.word()?)
        } else if self.eat_word("errorlevel") {
            Test::FailedWith(self.word()?)
        } else {
            let left = self.word()?;
            let operator = if self.eat("==") { "equ".to_owned() } else { self.word()?.to_ascii_lowercase() };
            Test::Compares { left, operator, right: self.word()?, ignores_case }
        };
        let then = self.list()?;
        Ok(Kind::If {
            is_negated,
            test,
            then,
            otherwise: if self.eat_word("else") { self.list()? } else { List::new() },
        })
    }

    fn repetition(&mut self) -> Result<Kind, Limit> {
        let (mut switches, mut setting) = (String::new(), Value::default());
        let variable = loop {
            let word = self.word()?;
            match word.strip_prefix('/') {
                Some(letter) => switches.push_str(&letter.to_ascii_lowercase()),
                None if word.is_empty()
                    || (word.starts_with('%') && word.trim_start_matches('%').chars().count() == 1) =>
                {
                    break word.chars().last().unwrap_or('%');
                }
                None => setting = word,
            }
        };
        self.eat_word("in");
        self.eat("(");
        let mut set = self.text(|c| c == ')')?;
        while !self.eat(")") && self.next_line()? {
            set.push(&self.text(|c| c == ')')?.after(" "));
        }
        self.eat_word("do");
        Ok(Kind::For(Box::new(For { switches, setting, variable, set, body: self.list()? })))
    }
}
