//! Names that a script does not define: modules, the values in them, and the functions that only work on values.

use super::names::{self, Act, Builtin};
use crate::model::value::Value;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine, Stop};
use crate::sim::programs::inline::code::terms::{Arguments, Object, Term};
use crate::sim::programs::split_words;

/// A longer `range` is one unknown number.
const LONGEST_RANGE: i64 = 16;

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn module(&mut self, name: &str) -> Term<'t> {
        self.has_unknown_environment |= name == "dotenv/config";
        Term::Library(match name.trim_start_matches("node:").trim_end_matches("/promises") {
            "fs-extra" | "graceful-fs" => "fs".into(),
            name => name.into(),
        })
    }

    pub fn library_value(&mut self, name: &str) -> Evaluation<'t> {
        let file = || self.file().map(Value::from_path);
        let folder = || self.file().and_then(|file| Some(Value::from_path(file.parent()?)));
        let text = match name {
            "sys.argv" | "process.argv" | "Bun.argv" => return Ok(Term::List(self.argv)),
            "Deno.args" => return self.slice(&Term::List(self.argv), &Term::Number(2), &Term::Null),
            "os.environ" | "process.env" | "Bun.env" => return Ok(Term::Library("environ".into())),
            "require.main" => return Ok(Term::Library("module".into())),
            "__name__" => Some("__main__".into()),
            "__file__" | "__filename" | "import.meta.filename" => file(),
            "__dirname" | "import.meta.dirname" | "import.meta.dir" => folder(),
            "import.meta.url" => file().map(|file| file.after("file://")),
            "sys.executable" => Some("python3".into()),
            "process.execPath" => Some("node".into()),
            "os.sep" | "os.path.sep" | "path.sep" => Some("/".into()),
            "os.pardir" | "os.path.pardir" => Some("..".into()),
            "os.curdir" => Some(".".into()),
            "os.devnull" => Some("/dev/null".into()),
            "os.name" => Some(if cfg!(windows) { "nt" } else { "posix" }.into()),
            "sys.platform" | "process.platform" => {
                Some(std::env::consts::OS.replace("macos", "darwin").replace("windows", "win32").into())
            }
            _ => return Ok(Term::Library(name.into())),
        };
        Ok(text.map_or(Term::Unknown, Term::text))
    }

    pub fn call_library(&mut self, name: &str, arguments: Arguments<'t>) -> Evaluation<'t> {
        let last_part = name.rsplit('.').next().unwrap_or(name);
        let result = match names::act(self.language, name) {
            Some(Act::Builtin(builtin)) => return self.builtin(builtin, &arguments),
            Some(Act::Path(act)) => self.path_function(act, &arguments),
            Some(Act::List(listing)) => self.listing(listing, &arguments)?,
            Some(Act::File(act)) => self.file_function(act, &arguments)?,
            Some(Act::Start(starting)) => self.start(starting, last_part, &arguments)?,
            None if last_part == "createRequire" => return Ok(Term::Library("require".into())),
            None => return self.call_unknown(last_part, &arguments),
        };
        // Node's older functions hand their result to a callback.
        if let Some(callback @ Term::Function(_)) = arguments.rest().last().filter(|_| !self.is_python()) {
            self.call(callback, Arguments::of([Term::Null, result.clone(), Term::Unknown]))?;
        }
        Ok(result)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let first = arguments.first();
        Ok(match builtin {
            Builtin::Same => first,
            Builtin::ToText => Term::text(first.word()),
            Builtin::ToBool => Term::truth(self.is_true(&first)),
            Builtin::ToList if arguments.positional.is_empty() => self.list([], false)?,
            Builtin::ToList => {
                self.items(&first).map_err(Stop::from).and_then(|list| self.list(list.items, list.is_open))?
            }
            Builtin::Length => self.length(&first),
            Builtin::Range => match *arguments.positional {
                [Term::Number(end)] if end <= LONGEST_RANGE => self.list((0..end).map(Term::Number), false)?,
                [Term::Number(start), Term::Number(end)] if end.saturating_sub(start) <= LONGEST_RANGE => {
                    self.list((start..end).map(Term::Number), false)?
                }
                _ => Term::Unknown,
            },
            Builtin::Enumerate => {
                let list = self.items(&first)?;
                let is_counted = !list.is_open && arguments.get(1, "start").is_none();
                let pair = |(index, item)| {
                    self.list([if is_counted { Term::count(index) } else { Term::Unknown }, item], false)
                };
                let pairs = list.items.into_iter().enumerate().map(pair).collect::<Result<Vec<_>, _>>()?;
                self.list(pairs, list.is_open)?
            }
            Builtin::Map => self.mapped(&arguments.get(1, "").cloned().unwrap_or_default(), &first)?,
            Builtin::Any => self.any(&first)?,
            Builtin::Dictionary => Term::Object(
                self.object(Object { members: arguments.named.clone(), is_open: !arguments.positional.is_empty() })?,
            ),
            Builtin::Keys | Builtin::Values | Builtin::Entries => {
                let method =
                    [(Builtin::Keys, "keys"), (Builtin::Values, "values")].into_iter().find(|(own, _)| *own == builtin);
                let Term::Object(object) = first else { return Ok(Term::Unknown) };
                self.object_method(object, method.map_or("items", |(_, name)| name), arguments)?.unwrap_or_default()
            }
            Builtin::Print => self.print(arguments)?,
            Builtin::Exit => return Err(Stop::Exit),
            Builtin::Import => first.as_text().map_or(Ok(Term::Unknown), |name| self.import(name))?,
            Builtin::Globals => {
                let members = self.scopes[0].variables.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
                Term::Object(self.object(Object { members: members.collect(), is_open: true })?)
            }
            Builtin::Member => self.index(&first, &arguments.get(1, "").cloned().unwrap_or_default())?,
            Builtin::Ask => match self.process.text_of(&self.process.stdin)? {
                // Nobody is there to answer.
                answers if answers.is_empty() => return Err(Stop::Raise),
                answers if answers.lines().count() == 1 => Term::text(answers.derive(answers.trim_end())),
                _ => Term::Unknown,
            },
            Builtin::Variable => self.environment_method("get", arguments)?,
            Builtin::LoadEnvFile => {
                self.has_unknown_environment = true;
                Term::Unknown
            }
            Builtin::Split => match first.as_text() {
                Some(line) => self.list(split_words(line).into_iter().map(Term::text), !line.is_known())?,
                None => Term::Unknown,
            },
            Builtin::Quote => Term::text(self.shell_words(&first)?),
            Builtin::ArgumentParser => self.new_parser(),
        })
    }

    /// Only text from a file that may be secret is passed on. The rest of the output stays unknown.
    fn print(&mut self, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let from_files = |text: &&Value| !text.is_known() && !text.marks().is_empty();
        if !arguments.named.contains_key("file") {
            for text in arguments.positional.iter().filter_map(Term::as_text).filter(from_files) {
                self.process.stdout.append(self.process.view.world, &text.clone().into())?;
            }
        }
        Ok(Term::Null)
    }

    pub fn environment_variable(&self, name: &str) -> Term<'t> {
        match self.environment.get(name).cloned().or_else(|| (self.process.environment)(name)) {
            Some(value) => Term::text(value),
            None if self.has_unknown_environment => Term::Unknown,
            None => Term::Null,
        }
    }

    pub fn environment_method(&mut self, method: &str, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let value = arguments.first().word().exact().map_or(Term::Unknown, |name| self.environment_variable(name));
        Ok(match (method, value) {
            ("get" | "pop" | "setdefault", Term::Null) => arguments.get(1, "default").cloned().unwrap_or(Term::Null),
            ("get" | "pop" | "setdefault", value) => value,
            ("copy", _) => Term::Object(self.object(Object { is_open: true, ..Object::default() })?),
            _ => {
                self.has_unknown_environment |= method == "update";
                Term::Unknown
            }
        })
    }
}
