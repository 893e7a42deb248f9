//! A place in a justfile, and the names, strings and expressions that can be read there.

use super::syntax::{Comparison, Expression};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::unescape;
use crate::sim::world::ScriptLine;

pub struct Parser<'t> {
    source: &'t Value,
    pub rest: &'t str,
    script: &'t ScriptLine,
    /// How far the lines have been counted, in bytes, and the line there.
    counted: (usize, usize),
    /// Inside brackets a line end is a blank.
    depth: usize,
}

impl<'t> Parser<'t> {
    pub fn new(source: &'t Value, script: &'t ScriptLine) -> Self {
        Self { source, rest: source, script, counted: (0, 1), depth: 0 }
    }

    pub fn here(&mut self) -> ScriptLine {
        let (offset, (counted, line)) = (self.source.len() - self.rest.len(), self.counted);
        self.counted = (offset, line + self.source[counted..offset].matches('\n').count());
        self.script.at(self.counted.1)
    }

    pub fn line(&mut self) -> &'t str {
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.rest = rest;
        line
    }

    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c == ' ' || c == '\t' || (c == '\n' && self.depth > 0));
            let Some(rest) = self.rest.strip_prefix("\\\n") else { return };
            self.rest = rest;
        }
    }

    pub fn take(&mut self, mark: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    pub fn need(&mut self, mark: &str) -> Option<()> {
        self.take(mark).then_some(())
    }

    pub fn name(&mut self) -> Option<&'t str> {
        self.skip_blanks();
        let end =
            self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        (!name.is_empty()).then_some(name)
    }

    /// A name that may lie in a module: `tools::clean`.
    pub fn path(&mut self) -> Option<String> {
        let mut path = self.name()?.to_owned();
        while self.take("::") {
            path = format!("{path}::{}", self.name()?);
        }
        Some(path)
    }

    fn quoted(&mut self, quotes: [&str; 2]) -> Option<&'t str> {
        let quote = quotes.into_iter().find(|quote| self.take(quote))?;
        let is_escaped = |end: usize| {
            quote == "\"" && self.rest[..end].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
        };
        let end = self.rest.match_indices(quote).map(|(end, _)| end).find(|&end| !is_escaped(end))?;
        let text = &self.rest[..end];
        self.rest = &self.rest[end + quote.len()..];
        Some(if quote.len() > 1 { text.trim() } else { text })
    }

    pub fn string(&mut self) -> Option<Value> {
        let raw = self.quoted(["'''", "'"]).map(str::to_owned);
        Some(self.source.derive(raw.or_else(|| self.quoted(["\"\"\"", "\""]).map(unescape))?))
    }

    /// The strings up to a closing bracket.
    pub fn strings(&mut self, end: &str) -> Option<Vec<Value>> {
        let mut strings = Vec::new();
        while !self.take(end) {
            match self.string() {
                Some(string) => strings.push(string),
                None => self.rest = self.rest.strip_prefix(|_| true)?,
            }
        }
        Some(strings)
    }

    /// The rest of a line, with its `{{…}}`.
    pub fn template(&mut self) -> Option<Expression> {
        let mut parts = Vec::new();
        loop {
            let end = self.rest.find(['\n', '{']).unwrap_or(self.rest.len());
            parts.push(Expression::Text(self.source.derive(&self.rest[..end])));
            self.rest = &self.rest[end..];
            if self.take("{{{{") {
                parts.push(Expression::Text("{{".into()));
            } else if self.take("{{") {
                parts.push(self.inside(Self::expression, "}}")?);
            } else if self.take("{") {
                parts.push(Expression::Text("{".into()));
            } else {
                self.line();
                return Some(Expression::Joined(parts));
            }
        }
    }

    fn inside<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>, end: &str) -> Option<T> {
        self.depth += 1;
        let result = if self.depth < limits::NESTING { read(self) } else { None };
        self.need(end)?;
        self.depth -= 1;
        result
    }

    pub fn expression(&mut self) -> Option<Expression> {
        let (mut alternatives, mut operator) = (vec![self.joined()?], "||");
        while let Some(mark) = ["||", "&&"].into_iter().find(|mark| self.take(mark)) {
            // With one `&&` among them, the result is not worked out.
            operator = if mark == "&&" { mark } else { operator };
            alternatives.push(self.joined()?);
        }
        if alternatives.len() == 1 {
            alternatives.pop()
        } else {
            Some(Expression::Call(operator.to_owned(), alternatives))
        }
    }

    fn joined(&mut self) -> Option<Expression> {
        let mut parts = Vec::new();
        loop {
            if self.take("/") {
                parts.push(Expression::Text("/".into()));
            } else if !parts.is_empty() && !self.take("+") {
                return Some(Expression::Joined(parts));
            }
            parts.push(self.operand()?);
        }
    }

    pub fn operand(&mut self) -> Option<Expression> {
        if let Some(text) = self.string() {
            return Some(Expression::Text(text));
        } else if let Some(command) = self.quoted(["```", "`"]) {
            return Some(Expression::Backticks(self.source.derive(command)));
        } else if self.take("(") {
            return self.inside(Self::expression, ")");
        }
        let name = self.name()?;
        if name == "if" {
            self.choice()
        } else if self.rest.starts_with(['\'', '"']) {
            // A string that is expanded as by a shell, or formatted.
            Some(Expression::Call(name.to_owned(), vec![Expression::Text(self.string()?)]))
        } else if self.rest.starts_with('(') && self.take("(") {
            Some(Expression::Call(name.to_owned(), self.inside(Self::arguments, ")")?))
        } else {
            Some(Expression::Variable(name.to_owned()))
        }
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        self.skip_blanks();
        while !self.rest.starts_with(')') {
            arguments.push(self.expression()?);
            self.take(",");
            self.skip_blanks();
        }
        Some(arguments)
    }

    fn choice(&mut self) -> Option<Expression> {
        use Comparison::{Different, Equal, Pattern};
        let left = self.inside(Self::expression, "")?;
        let (_, comparison) = [("==", Equal), ("!=", Different), ("=~", Pattern), ("!~", Pattern)]
            .into_iter()
            .find(|(mark, _)| self.take(mark))?;
        let right = self.inside(Self::expression, "{")?;
        let yes = self.inside(Self::expression, "}")?;
        self.inside(|_| Some(()), "else")?;
        let no = if self.take("{") {
            self.inside(Self::expression, "}")?
        } else {
            self.depth += 1;
            let rest = if self.depth < limits::NESTING { self.operand() } else { None };
            self.depth -= 1;
            rest?
        };
        Some(Expression::Choice(comparison, Box::new([left, right, yes, no])))
    }
}
