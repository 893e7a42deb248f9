//! Parses a justfile. Each function gives `None` for text that just would refuse, or that is not understood.

use std::collections::BTreeMap;

use super::syntax::{Assignment, Comparison, Dependency, Expression, Justfile, Parameter, Recipe};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::unescape;
use crate::sim::tasks::command::is_this_system;
use crate::sim::world::ScriptLine;

const SYSTEMS: [&str; 5] = ["linux", "macos", "unix", "windows", "openbsd"];

struct Parser<'t> {
    source: &'t Value,
    rest: &'t str,
    script: &'t ScriptLine,
    /// How far the lines have been counted, in bytes, and the line there.
    counted: (usize, usize),
    /// Inside brackets a line end is a blank.
    depth: usize,
}

/// Adds what a file holds to `justfile`.
pub fn parse(source: &Value, script: &ScriptLine, justfile: &mut Justfile) -> Option<()> {
    let mut parser = Parser { source, rest: source, script, counted: (0, 1), depth: 0 };
    let mut attributes = BTreeMap::new();
    loop {
        parser.rest = parser.rest.trim_start();
        if parser.rest.is_empty() {
            return Some(());
        } else if parser.rest.starts_with('#') {
            parser.line();
        } else if parser.take("[") {
            parser.attributes(&mut attributes)?;
        } else {
            parser.item(justfile, std::mem::take(&mut attributes))?;
        }
    }
}

impl<'t> Parser<'t> {
    fn here(&mut self) -> ScriptLine {
        let (offset, (counted, line)) = (self.source.len() - self.rest.len(), self.counted);
        self.counted = (offset, line + self.source[counted..offset].matches('\n').count());
        self.script.at(self.counted.1)
    }

    fn line(&mut self) -> &'t str {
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

    fn take(&mut self, mark: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn need(&mut self, mark: &str) -> Option<()> {
        self.take(mark).then_some(())
    }

    fn name(&mut self) -> Option<&'t str> {
        self.skip_blanks();
        let end =
            self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').unwrap_or(self.rest.len());
        let (name, rest) = self.rest.split_at(end);
        self.rest = rest;
        (!name.is_empty()).then_some(name)
    }

    /// A name that may lie in a module: `tools::clean`.
    fn path(&mut self) -> Option<String> {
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

    fn string(&mut self) -> Option<Value> {
        let raw = self.quoted(["'''", "'"]).map(str::to_owned);
        Some(self.source.derive(raw.or_else(|| self.quoted(["\"\"\"", "\""]).map(unescape))?))
    }

    /// The strings up to a closing bracket.
    fn strings(&mut self, end: &str) -> Option<Vec<Value>> {
        let mut strings = Vec::new();
        while !self.take(end) {
            match self.string() {
                Some(string) => strings.push(string),
                None => self.rest = self.rest.strip_prefix(|_| true)?,
            }
        }
        Some(strings)
    }

    fn attributes(&mut self, attributes: &mut BTreeMap<String, Vec<Value>>) -> Option<()> {
        while !self.take("]") {
            let name = self.name()?;
            let values = match () {
                () if self.take(":") => vec![self.string()?],
                () if self.take("(") => self.strings(")")?,
                () => Vec::new(),
            };
            attributes.insert(name.to_owned(), values);
            self.take(",");
        }
        Some(())
    }

    fn item(&mut self, justfile: &mut Justfile, attributes: BTreeMap<String, Vec<Value>>) -> Option<()> {
        let at = self.here();
        self.take("@");
        let word = self.name()?;
        let line = self.rest.split(['\n', '#']).next().unwrap_or_default();
        // A keyword may also be the name of a recipe or a variable.
        let head = line.split(['"', '\'', '`']).next().unwrap_or_default().trim_start();
        let is_keyword = !head.starts_with(':') && head.find(':') == head.find(":=");
        match word {
            "alias" if is_keyword => {
                let name = self.name()?;
                self.need(":=")?;
                justfile.aliases.insert(name.to_owned(), self.path()?);
            }
            "set" if is_keyword => self.setting(justfile)?,
            "import" if is_keyword => {
                self.take("?");
                justfile.imports.push(self.string()?);
            }
            "mod" if is_keyword => {
                self.take("?");
                justfile.modules.insert(self.name()?.to_owned(), self.string());
            }
            "unexport" if is_keyword => _ = self.line(),
            _ => {
                let is_exported = word == "export" && is_keyword;
                let name = if is_exported { self.name()? } else { word }.to_owned();
                if self.take(":=") {
                    justfile.assignments.push(Assignment { name, value: self.expression()?, is_exported, at });
                    return Some(());
                }
                let systems: Vec<_> = SYSTEMS.into_iter().filter(|system| attributes.contains_key(*system)).collect();
                let recipe = self.recipe(name, attributes, at)?;
                justfile
                    .recipes
                    .extend((systems.is_empty() || systems.into_iter().any(is_this_system)).then_some(recipe));
            }
        }
        Some(())
    }

    fn setting(&mut self, justfile: &mut Justfile) -> Option<()> {
        let name = self.name()?.to_owned();
        let values = if !self.take(":=") || self.take("true") {
            Vec::new()
        } else if self.take("false") {
            return Some(());
        } else if self.take("[") {
            self.strings("]")?
        } else {
            vec![self.string()?]
        };
        justfile.settings.insert(name, values);
        Some(())
    }

    fn recipe(&mut self, name: String, attributes: BTreeMap<String, Vec<Value>>, at: ScriptLine) -> Option<Recipe> {
        let mut parameters = Vec::new();
        while !self.take(":") {
            let (is_optional, is_needed) = (self.take("*"), self.take("+"));
            let (is_exported, name) = (self.take("$"), self.name()?.to_owned());
            let default = if self.take("=") { Some(self.operand()?) } else { None };
            parameters.push(Parameter {
                name,
                default,
                takes_the_rest: is_optional || is_needed,
                is_optional,
                is_exported,
            });
        }
        let before = self.dependencies()?;
        let after = if self.take("&&") { self.dependencies()? } else { Vec::new() };
        self.line();
        Some(Recipe { name, attributes, parameters, before, after, body: self.body()?, at })
    }

    fn dependencies(&mut self) -> Option<Vec<Dependency>> {
        let mut dependencies = Vec::new();
        loop {
            if self.take("(") {
                let (name, mut arguments) = (self.path()?, Vec::new());
                while !self.take(")") {
                    arguments.push(self.expression()?);
                }
                dependencies.push(Dependency { name, arguments });
            } else if let Some(name) = self.path() {
                dependencies.push(Dependency { name, arguments: Vec::new() });
            } else {
                return Some(dependencies);
            }
        }
    }

    fn body(&mut self) -> Option<Vec<(ScriptLine, Expression)>> {
        let (mut lines, mut indent) = (Vec::new(), None);
        while self.rest.starts_with([' ', '\t', '\n']) {
            let line = self.rest.split('\n').next().unwrap_or_default();
            let own = &line[..line.len() - line.trim_start().len()];
            if own.len() == line.len() {
                self.line();
                continue;
            }
            self.rest = self.rest.strip_prefix(*indent.get_or_insert(own))?;
            lines.push((self.here(), self.template()?));
        }
        Some(lines)
    }

    /// The rest of a line, with its `{{…}}`.
    fn template(&mut self) -> Option<Expression> {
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

    fn expression(&mut self) -> Option<Expression> {
        let mut alternatives = vec![self.joined()?];
        while self.take("||") {
            alternatives.push(self.joined()?);
        }
        if alternatives.len() == 1 { alternatives.pop() } else { Some(Expression::Call("||".to_owned(), alternatives)) }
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

    fn operand(&mut self) -> Option<Expression> {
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
