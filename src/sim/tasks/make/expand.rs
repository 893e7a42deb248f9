//! Expands `$(…)`: variables, and the functions that look at more than their arguments.

use super::functions;
use super::state::{Make, unknown};
use super::text;
use super::variables::Flavor;
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::Halt;
use crate::sim::tasks::command::Command;
use crate::sim::world::{Globbing, tidy};

type Expansion = Result<Value, Halt>;

impl Make<'_, '_, '_> {
    /// Like [`Self::expand`], and keeps what is known of where the text came from.
    pub fn expand_value(&mut self, text: &Value) -> Expansion {
        if !text.contains('$') {
            return Ok(text.clone());
        }
        Ok(Value::join([&text.derive(""), &self.expand(text)?], ""))
    }

    pub fn expand(&mut self, mut text: &str) -> Expansion {
        let literal = |piece: &str| if piece.is_ascii() { piece.into() } else { unknown("…").derive(piece) };
        let mut result = Value::default();
        while let Some((before, rest)) = text.split_once('$') {
            result.push(&literal(before));
            let (name, after) = match rest.chars().next() {
                Some('(' | '{') => text::bracketed(rest).ok_or(Halt::FAILS)?,
                first => rest.split_at(first.map_or(0, char::len_utf8)),
            };
            let value = if name == "$" { "$".into() } else { self.nested(|make| make.reference(name))? };
            self.spend(name.len() + value.len())?;
            result.push(&value);
            text = after;
        }
        result.push(&literal(text));
        Ok(result)
    }

    pub fn lookup(&mut self, name: &str) -> Expansion {
        match (self.variable(name), name.as_bytes()) {
            (Some(variable), _) if variable.flavor == Flavor::Recursive => self.expand_variable(name, &variable.text),
            (Some(variable), _) => Ok(variable.text),
            (None, [b'@' | b'<' | b'^' | b'*' | b'?' | b'+', part @ (b'D' | b'F')]) => {
                let paths = self.lookup(&name[..1])?;
                let parts =
                    functions::apply(if *part == b'D' { "dir" } else { "notdir" }, &[paths]).unwrap_or_default();
                Ok(parts.derive(parts.replace("/ ", " ").trim_end_matches('/')))
            }
            (None, [b'A'..=b'z', ..]) if self.has_unknown_text && name != "MAKEFILE_LIST" => {
                Ok(unknown(name).marked(self.included))
            }
            (None, _) => Ok(Value::default()),
        }
    }

    /// Make stops at a variable that refers to itself.
    fn expand_variable(&mut self, name: &str, text: &Value) -> Expansion {
        if self.doubts == 0 && self.expanding.iter().any(|outer| outer == name) {
            return Err(Halt::FAILS);
        }
        self.expanding.push(name.to_owned());
        let value = self.expand_value(text);
        self.expanding.pop();
        value
    }

    fn reference(&mut self, inside: &str) -> Expansion {
        if let Some((name, arguments)) = inside.split_once([' ', '\t', '\n'])
            && !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        {
            return self.function(name, arguments.trim_start());
        }
        let name = self.expand(inside)?;
        // `$(SOURCES:.c=.o)`
        if let Some((variable, (from, to))) =
            name.split_once(':').and_then(|(one, rest)| Some((one, rest.split_once('=')?)))
        {
            let percent = if from.contains('%') { "" } else { "%" };
            let arguments = [name.derive(from).after(percent), name.derive(to).after(percent), self.lookup(variable)?];
            self.spend(arguments[1].len().saturating_mul(arguments[2].len()) / 2)?;
            return Ok(functions::apply("patsubst", &arguments).unwrap_or_default());
        }
        if name.is_known() { self.lookup(&name) } else { Ok(unknown(inside)) }
    }

    fn function(&mut self, name: &str, text: &str) -> Expansion {
        let written = split_arguments(text, functions::most_arguments(name));
        match (name, &*written) {
            ("if", [condition, branches @ ..]) => return self.choose(condition, branches),
            ("or" | "and", _) => return self.first_that_decides(&written, name == "and"),
            ("foreach", [variable, list, body]) => return self.for_each(variable, list, body),
            _ => {}
        }
        let arguments = written.iter().map(|argument| self.expand(argument)).collect::<Result<Vec<_>, _>>()?;
        let first = arguments.first().cloned().unwrap_or_default();
        Ok(match name {
            "call" => self.call(arguments)?,
            "shell" => self.shell(first)?,
            "eval" => self.read(&first, false).map(|()| Value::default())?,
            "error" if self.doubts == 0 => return Err(Halt::FAILS),
            "error" | "warning" | "info" => Value::default(),
            "value" => self.variable(&first).map(|variable| variable.text).unwrap_or_default(),
            "origin" => self.variable(&first).map_or("undefined", |variable| variable.origin.name()).into(),
            "wildcard" | "realpath" | "abspath" => self.paths(name, &first)?,
            _ => {
                self.spend(functions::most_bytes(name, &arguments))?;
                functions::apply(name, &arguments).unwrap_or_else(|| unknown(&format!("{name} …")))
            }
        })
    }

    fn choose(&mut self, condition: &str, branches: &[&str]) -> Expansion {
        let [yes, no] = [0, 1].map(|index| branches.get(index).copied().unwrap_or_default());
        let condition = self.expand(condition.trim())?;
        if let Some(text) = condition.certain() {
            return self.expand(if text.trim().is_empty() { no } else { yes });
        }
        self.doubts += 1;
        let (yes, no) = (self.expand(yes), self.expand(no));
        self.doubts -= 1;
        Ok(yes?.either(&no?, "$(if …)"))
    }

    fn first_that_decides(&mut self, conditions: &[&str], ends_at_empty: bool) -> Expansion {
        let mut last = Value::default();
        for condition in conditions {
            last = self.expand(condition.trim())?;
            if last.certain().is_none() {
                return Ok(unknown(condition));
            } else if last.is_empty() == ends_at_empty {
                break;
            }
        }
        Ok(last)
    }

    fn for_each(&mut self, variable: &str, list: &str, body: &str) -> Expansion {
        let (name, list) = (self.expand(variable.trim())?.into_string(), self.expand(list)?);
        let turn = |word| {
            self.spend(body.len())?;
            self.with_locals([(name.clone(), word)], |make| make.expand(body))
        };
        Ok(Value::join(&text::words(&list).map(turn).collect::<Result<Vec<_>, _>>()?, " "))
    }

    fn call(&mut self, mut arguments: Vec<Value>) -> Expansion {
        // The arguments of an outer call are hidden, even where this one has fewer.
        const HIDDEN: usize = 10;
        let name = arguments.first().map(|name| name.trim().to_owned()).unwrap_or_default();
        self.spend(self.locals.len() + arguments.len())?;
        arguments.resize(arguments.len().max(HIDDEN), Value::default());
        let numbered = arguments.into_iter().enumerate().map(|(number, value)| (number.to_string(), value));
        // A function may call itself.
        let outer = std::mem::take(&mut self.expanding);
        let value = self.with_locals(numbered, |make| make.lookup(&name));
        self.expanding = outer;
        value
    }

    pub fn shell(&mut self, text: Value) -> Expansion {
        let output = Command::new(text, self.at.clone(), &self.process.cwd, Vec::new()).output(self.process)?;
        Ok(output.derive(output.replace('\n', " ")))
    }

    fn paths(&mut self, function: &str, names: &Value) -> Expansion {
        let mut found = Vec::new();
        for name in text::words(names) {
            self.spend(name.len())?;
            let target = self.process.target(&name);
            match function {
                _ if !target.is_certain() => found.push(unknown(&format!("{function} …"))),
                "wildcard" => found.extend(self.matching_files(&name)?),
                "abspath" => found.push(Value::from_path(tidy(&target.named))),
                _ => found.extend(self.process.view.kind(&target.path).map(|_| Value::from_path(&target.path))),
            }
        }
        let found = Value::join(&found, " ");
        Ok(if self.finds_other_files && function != "abspath" { found.estimated() } else { found })
    }

    /// The files that a name or a glob stands for.
    pub fn matching_files(&self, name: &Value) -> Result<Vec<Value>, Limit> {
        let home = name.strip_prefix("~/").zip(self.process.variable("HOME"));
        let name = home.map_or_else(|| name.clone(), |(rest, home)| home.descend(&name.derive(rest)));
        if pattern::has_wildcard(&name) {
            return self.process.view.glob(&self.process.cwd, &name, Globbing::default());
        }
        Ok(Vec::from_iter(self.process.view.kind(&self.process.target(&name).path).map(|_| name)))
    }
}

/// The last argument takes the rest of the text, commas and all.
fn split_arguments(mut text: &str, most: usize) -> Vec<&str> {
    let mut arguments = Vec::new();
    while arguments.len() + 1 < most
        && let Some((argument, rest)) = text::split_outside(text, b',')
    {
        arguments.push(argument);
        text = rest;
    }
    arguments.push(text);
    arguments
}
