//! Parses a justfile. Each function gives `None` for text that just would refuse, or that is not understood.

use std::collections::BTreeMap;

use super::parser::Parser;
use super::syntax::{Assignment, Dependency, Expression, Justfile, Parameter, Recipe};
use crate::model::value::Value;
use crate::sim::tasks::command::is_this_system;
use crate::sim::world::ScriptLine;

const SYSTEMS: [&str; 5] = ["linux", "macos", "unix", "windows", "openbsd"];

/// Adds what a file holds to `justfile`.
pub fn parse(source: &Value, script: &ScriptLine, justfile: &mut Justfile) -> Option<()> {
    let mut parser = Parser::new(source, script);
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

impl Parser<'_> {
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
}
