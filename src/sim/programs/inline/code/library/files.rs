//! Reading, writing, moving and deleting files. A path that is not known has no effect but the script's unseen work.

use std::rc::Rc;

use super::names::FileAct;
use crate::model::effect::{Copying, Effect, Writing};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::copy::Transfer;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine};
use crate::sim::programs::inline::code::terms::{Arguments, Term, unknown_text};
use crate::sim::programs::{is_sink, remove, sed};
use crate::sim::world::Links;

impl<'t> Machine<'_, '_, '_, 't> {
    /// Does something as part of the present line of the script.
    pub fn on_this_line<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.process.trace.enter_script(self.script().as_ref());
        let result = act(self);
        self.process.trace.leave_script(outer);
        result
    }

    /// A keyword argument of Python, or a member of the options that end a call in Node.
    pub fn option(&self, arguments: &Arguments<'t>, name: &str) -> Option<Term<'t>> {
        let in_options = |term: &Term| {
            if let Term::Object(options) = term { self.objects[*options].members.get(name) } else { None }
        };
        arguments.named.get(name).or_else(|| arguments.rest().iter().find_map(in_options)).cloned()
    }

    pub fn is_on(&self, arguments: &Arguments<'t>, name: &str) -> bool {
        self.option(arguments, name).is_some_and(|value| self.is_true(&value) != Some(false))
    }

    pub fn file_function(&mut self, act: FileAct, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let named =
            || ["path", "file", "src", "files", "dotenv_path"].iter().find_map(|name| arguments.named.get(*name));
        let first = arguments.positional.first().or_else(named).cloned().unwrap_or_default();
        match (act, &first) {
            (FileAct::MakeTemporary, _) => {
                let folder = Value::fresh().after("/tmp/tmp");
                self.process.view.make_folder(&folder.to_path());
                Ok(Term::text(folder))
            }
            (FileAct::ChangeFolder, _) => {
                self.process.change_folder(&first.word());
                Ok(Term::Null)
            }
            (FileAct::Lines | FileAct::DeleteMatches, Term::List(_)) => {
                self.for_each(&first, |machine, item| machine.on_file(act, &item, arguments)).and(Ok(Term::Unknown))
            }
            _ => self.on_file(act, &first, arguments),
        }
    }

    fn on_file(&mut self, act: FileAct, path: &Term<'t>, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let Some(path) = path.as_text().filter(|path| !path.is_empty() && !path.is_wholly_unknown()) else {
            return Ok(Term::Unknown);
        };
        self.spend(path.len())?;
        // A condition that cannot be decided has picked this item from a listing, or has not.
        if path.is_listed() && self.is_in_doubt() && (matches!(act, FileAct::Open | FileAct::Read) || self.is_routine())
        {
            return Ok(Term::Unknown);
        }
        self.on_this_line(|machine| machine.carry_out(act, path, arguments))
    }

    fn is_routine(&self) -> bool {
        self.script().is_some_and(|script| script.file.is_routine(self.process.view.world))
    }

    fn carry_out(&mut self, act: FileAct, path: &Value, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let second = arguments.text(1, if act == FileAct::Write { "data" } else { "dst" });
        match act {
            FileAct::Open => return Ok(self.open(path, arguments.text(1, "mode").map_or("r", |mode| mode))),
            FileAct::Lines if self.is_on(arguments, "inplace") => {
                let backup = arguments.named.get("backup").and_then(Term::as_text);
                sed::edit_in_place(self.process, std::slice::from_ref(path), backup, Links::Keep, None);
            }
            FileAct::Read | FileAct::Lines => return Ok(Term::text(self.read(path))),
            FileAct::Write => {
                let appends = ["flag", "flags"]
                    .iter()
                    .filter_map(|name| self.option(arguments, name))
                    .any(|flag| flag.word().starts_with('a'));
                self.write(path, if appends { Writing::Append } else { Writing::Whole }, second)?;
                return Ok(Term::File(Rc::new((path.clone(), unknown_text()))));
            }
            FileAct::Append => self.write(path, Writing::Append, second)?,
            _ if !path.is_known() => {}
            FileAct::MakeFolder => self.process.write(path, Writing::Folder),
            FileAct::Empty => {
                let all =
                    self.process.view.glob(&self.process.cwd, &path.clone().followed_by("/*"), Default::default())?;
                all.iter().try_for_each(|path| remove::delete(self.process, path, true).map(drop))?;
            }
            FileAct::DeleteMatches if pattern::has_wildcard(path) => {
                let found = self.matches(&Value::default(), path, false)?;
                for path in self.items(&found)?.items.iter().filter_map(Term::as_text) {
                    remove::delete(self.process, path, true)?;
                }
            }
            FileAct::Delete | FileAct::DeleteTree | FileAct::DeleteMatches | FileAct::Remove => {
                let is_recursive =
                    act != FileAct::Delete && (act != FileAct::Remove || self.is_on(arguments, "recursive"));
                remove::delete(self.process, path, is_recursive)?;
            }
            _ => {
                let Some(to) = second.filter(|to| to.is_known()) else { return Ok(Term::Unknown) };
                let goes_inside = matches!(act, FileAct::CopyInto | FileAct::MoveInto) && self.process.is_folder(to);
                let to = if goes_inside { to.descend(&path.base_name()) } else { to.clone() };
                let how = if matches!(act, FileAct::Copy | FileAct::CopyInto) { Copying::Copy } else { Copying::Move };
                let from = self.process.target(path);
                Transfer::new(how).carry_out(self.process, &from, &to)?;
            }
        }
        Ok(Term::Unknown)
    }

    fn open(&mut self, path: &Value, mode: &str) -> Term<'t> {
        let how = match mode.chars().find(|letter| "wax".contains(*letter)) {
            Some('a') => Writing::Append,
            Some('x') => Writing::Touch,
            Some(_) => Writing::Whole,
            None if mode.contains('+') => Writing::Edit,
            None => return Term::File(Rc::new((path.clone(), self.read(path)))),
        };
        self.process.write(path, how);
        Term::File(Rc::new((path.clone(), unknown_text())))
    }

    /// The text is not known. In a script file it is marked, so that a guard can tell whether it is printed.
    fn read(&mut self, path: &Value) -> Value {
        let mut content = self.process.read(path);
        if self.script().is_some() && !path.is_listed() {
            self.process.trace.follow_last_read(&mut content);
        }
        unknown_text().marked(content.marks())
    }

    fn write(&mut self, path: &Value, how: Writing, content: Option<&Value>) -> Result<(), Limit> {
        self.spend(content.map_or(0, |content| content.len()))?;
        if !is_sink(path) {
            self.process.record(Effect::Write { target: self.process.target(path), how, content: content.cloned() });
        }
        Ok(())
    }

    pub fn file_method(&mut self, file: &(Value, Value), name: &str, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let (path, text) = file;
        match name {
            "read" | "readline" => return Ok(Term::text(text.clone())),
            "readlines" => return self.list([Term::text(text.clone())], true),
            // Text that is wholly unknown would say nothing more than the opening did.
            "write" | "end"
                if let Some(content) = arguments.text(0, "").filter(|content| !content.is_wholly_unknown()) =>
            {
                self.on_this_line(|machine| machine.write(path, Writing::Append, Some(content)))?;
            }
            _ => {}
        }
        Ok(Term::Unknown)
    }
}
