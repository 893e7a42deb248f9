//! Strings, here-strings, words with no quotes, and the variables in them.

use super::parser::{DOUBLE_QUOTES, Parse, Parser, SINGLE_QUOTES, Stop, ends_word, is_name_char};
use crate::sim::shell::powershell::syntax::{Expr, Variable};

/// A string that is being put together.
#[derive(Default)]
pub struct Parts {
    pub done: Vec<Expr>,
    text: String,
}

impl Parser<'_> {
    pub fn is_at_string(&self) -> bool {
        let quoted = self.rest().strip_prefix('@').unwrap_or(self.rest());
        quoted.starts_with(SINGLE_QUOTES) || quoted.starts_with(DOUBLE_QUOTES)
    }

    pub fn string(&mut self) -> Parse<Expr> {
        let mut parts = Parts::default();
        if self.eat("@") {
            self.here_string(&mut parts)?
        } else {
            self.quoted(&mut parts)?
        }
        Ok(self.finish(parts))
    }

    /// The rest of a word that starts with `parts`. Also says whether any of it is in quotes.
    pub fn word(&mut self, mut parts: Parts) -> Parse<(Expr, bool)> {
        let mut has_quotes = false;
        while let Some(c) = self.peek().filter(|&c| !ends_word(c)) {
            if SINGLE_QUOTES.contains(&c) || DOUBLE_QUOTES.contains(&c) {
                has_quotes = true;
                self.quoted(&mut parts)?;
            } else if c == '`' && matches!(self.second(), Some('\n' | '\r')) {
                break;
            } else {
                self.expanding(&mut parts)?;
            }
        }
        Ok((self.finish(parts), has_quotes))
    }

    /// The variable after `$` or `@`, if a name follows.
    pub fn variable(&mut self) -> Option<Variable> {
        if self.eat("{") {
            let name = self.take_while(|c| c != '}');
            self.eat("}");
            return Some(Variable::named(name));
        }
        let start = self.position;
        if !self.eat_any(&['?', '$', '^']) {
            self.take_while(is_name_char);
            if self.position > start && self.peek() == Some(':') && self.second().is_some_and(is_name_char) {
                self.advance();
                self.take_while(is_name_char);
            }
        }
        (self.position > start).then(|| Variable::named(&self.source[start..self.position]))
    }

    fn quoted(&mut self, parts: &mut Parts) -> Parse<()> {
        let expands = self.advance().is_some_and(|c| DOUBLE_QUOTES.contains(&c));
        let quotes: &[char] = if expands { &DOUBLE_QUOTES } else { &SINGLE_QUOTES };
        loop {
            // Two quotes stand for one.
            if self.eat_any(quotes) && !self.rest().starts_with(quotes) {
                return Ok(());
            } else if expands {
                self.expanding(parts)?;
            } else {
                parts.text.push(self.advance().ok_or(Stop::Syntax)?);
            }
        }
    }

    fn here_string(&mut self, parts: &mut Parts) -> Parse<()> {
        let expands = self.advance().is_some_and(|c| DOUBLE_QUOTES.contains(&c));
        let quotes: &[char] = if expands { &DOUBLE_QUOTES } else { &SINGLE_QUOTES };
        self.take_while(|c| matches!(c, ' ' | '\t'));
        let mut is_first_line = true;
        loop {
            let line_end = ["\r\n", "\n"].into_iter().find(|end| self.eat(end));
            if line_end.is_some() && self.rest().strip_prefix(quotes).is_some_and(|rest| rest.starts_with('@')) {
                self.advance();
                return self.expect("@");
            }
            match line_end {
                Some(_) if is_first_line => is_first_line = false,
                Some(end) => parts.text.push_str(end),
                None if is_first_line => return Err(Stop::Syntax),
                None if expands && !self.rest().starts_with("`\n") => self.expanding(parts)?,
                None => parts.text.push(self.advance().ok_or(Stop::Syntax)?),
            }
        }
    }

    /// One character, escape, variable or `$( … )`.
    fn expanding(&mut self, parts: &mut Parts) -> Parse<()> {
        let part = match self.advance().ok_or(Stop::Syntax)? {
            '$' if self.eat("(") => Expr::Sub(self.statements_until(')')?),
            '$' if let Some(variable) = self.variable() => Expr::Variable(variable),
            c => {
                parts.text.push(if c == '`' { self.escape() } else { c });
                return Ok(());
            }
        };
        self.count_node()?;
        if !parts.text.is_empty() {
            parts.done.push(Expr::Text(self.source.derive(std::mem::take(&mut parts.text))));
        }
        parts.done.push(part);
        Ok(())
    }

    fn escape(&mut self) -> char {
        match self.advance().unwrap_or('`') {
            '0' => '\0',
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1b',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'u' if self.eat("{") => {
                let code = u32::from_str_radix(self.take_while(|c| c.is_ascii_hexdigit()), 16);
                self.eat("}");
                code.ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            other => other,
        }
    }

    fn finish(&self, Parts { mut done, text }: Parts) -> Expr {
        let last = Expr::Text(self.source.derive(text));
        if done.is_empty() {
            return last;
        }
        done.push(last);
        Expr::Interpolated(done)
    }
}
