//! Members and calls: which function or method is meant.

use super::machine::{Evaluation, Machine};
use super::terms::{Arguments, Term};
use crate::sim::programs::lists;

/// The functions that keep a callback for an event that may never come, such as a request or a signal.
const KEEPS_CALLBACK: &str = "get post put patch delete all use route createServer listen on once addListener addEventListener signal
    add_argument add_option set_defaults add_command option task setup partial wraps assign defineProperty add_route add_url_rule";
/// The events that do come.
const SURE_EVENTS: &str = "exit beforeExit close end finish data line";

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn member(&mut self, owner: &Term<'t>, name: &str) -> Evaluation<'t> {
        Ok(match owner {
            Term::Object(object) | Term::Class(object) => {
                let object = &self.objects[*object];
                object.members.get(name).cloned().unwrap_or(if object.is_open { Term::Unknown } else { Term::Null })
            }
            Term::Library(library) if &**library == "environ" => self.environment_variable(name),
            Term::Library(_) if matches!(name, "default" | "promises" | "posix") => owner.clone(),
            Term::Library(library) => {
                self.spend(library.len())?;
                self.library_value(&format!("{library}.{name}"))?
            }
            Term::Path(path) => self.path_member(path, name)?,
            Term::File(file) if name == "name" => Term::text(file.0.clone()),
            Term::List(_) | Term::Text(_) if name == "length" => self.length(owner),
            Term::Text(_) if matches!(name, "stdout" | "href" | "pathname") => owner.clone(),
            _ => Term::Unknown,
        })
    }

    pub fn call(&mut self, callee: &Term<'t>, arguments: Arguments<'t>) -> Evaluation<'t> {
        match callee {
            Term::Function(closure) if closure.function.command.is_some() && arguments.positional.is_empty() => {
                self.call_command(*closure, arguments)
            }
            Term::Function(closure) => self.call_function(*closure, None, arguments),
            Term::Library(name) if &**name == "fire.Fire" => self.fire(&arguments),
            Term::Class(class) => self.construct(*class, arguments),
            Term::Library(name) => self.call_library(name, arguments),
            _ => self.call_unknown("", &arguments),
        }
    }

    pub fn call_method(&mut self, owner: Term<'t>, name: &str, arguments: Arguments<'t>) -> Evaluation<'t> {
        let known = match &owner {
            _ if name == "then" && matches!(arguments.first(), Term::Function(_)) => {
                Some(self.call(&arguments.first(), Arguments::of([owner.clone()]))?)
            }
            Term::Library(library) if &**library == "environ" => Some(self.environment_method(name, &arguments)?),
            Term::Library(_) => return self.member(&owner, name).and_then(|callee| self.call(&callee, arguments)),
            Term::Object(object) | Term::Class(object) => match self.objects[*object].members.get(name).cloned() {
                Some(Term::Function(method)) => return self.call_function(method, Some(owner), arguments),
                Some(other) => return self.call(&other, arguments),
                None => self.object_method(*object, name, &arguments)?,
            },
            Term::Function(_) if name == "call" => return self.call(&owner, Arguments::of(arguments.rest().to_vec())),
            Term::Text(text) => self.text_method(text, name, &arguments)?,
            Term::List(list) => self.list_method(*list, name, &arguments)?,
            Term::Path(path) => self.path_method(path, name, &arguments)?,
            Term::File(file) => Some(self.file_method(file, name, &arguments)?),
            Term::ArgumentParser(parser) => Some(self.parser_method(*parser, name, &arguments)?),
            _ => None,
        };
        known.map_or_else(|| self.call_unknown(name, &arguments), Ok)
    }

    /// A function that is not modelled may call the functions that it is given.
    pub fn call_unknown(&mut self, name: &str, arguments: &Arguments<'t>) -> Evaluation<'t> {
        const PARAMETERS: usize = 4;
        let is_sure = arguments.first().as_text().is_some_and(|event| lists(SURE_EVENTS, event));
        if (lists(KEEPS_CALLBACK, name) && !is_sure) || self.is_given("--help") {
            return Ok(Term::Unknown);
        }
        for argument in arguments.positional.iter().chain(arguments.named.values()) {
            if let Term::Function(callback) = argument {
                let unknown = Arguments::of(vec![Term::Unknown; PARAMETERS]);
                self.branch(None, |machine| machine.call_function(*callback, None, unknown), |_| Ok(Term::Null))?;
            }
        }
        Ok(Term::Unknown)
    }

    /// Whether the script may have this word among its arguments.
    pub fn is_given(&self, word: &str) -> bool {
        self.words.iter().skip(1).any(|given| *given == word)
    }
}
