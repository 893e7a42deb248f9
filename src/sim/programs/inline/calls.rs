//! What the calls in inline code do: open or remove a file, or start a process.

use super::reader::Reader;
use super::tables::{Act, Language, calls};
use super::values::{Arguments, Call, Term};
use crate::model::effect::{Copying, Effect, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::copy::Transfer;
use crate::sim::programs::{lists, remove, sed};
use crate::sim::world::{Globbing, Links};

/// The calls that are remembered of one function that the code defines.
const MOST_FORWARDED: usize = 4;

impl<'t> Reader<'_, 't, '_, '_> {
    pub fn act(&self, owner: &str, name: &str, is_on_path: bool) -> Option<Act> {
        let is_it = |call: &str| match call.split_once('.') {
            Some(("", method)) => is_on_path && method == name,
            Some(qualified) => qualified == (owner, name),
            None => !is_on_path && (call == name || (owner.is_empty() && call.strip_prefix(':') == Some(name))),
        };
        calls(self.language).iter().find(|(_, names)| names.split(' ').any(is_it)).map(|(act, _)| *act)
    }

    /// Follows a call. For a function of the code's own, that is each call that it hands its first argument to.
    pub fn call(&mut self, call: Call<'t>, receiver: Term) -> Result<Term, Limit> {
        let own = self.forwarded.get(call.name).filter(|_| call.owner.is_empty()).cloned();
        let (Some(forwarded), Some(first)) = (own, call.arguments.positional.first()) else {
            return self.usual_call(call, receiver);
        };
        for mut inner in forwarded {
            inner.arguments.positional.splice(..1, [first.clone()]);
            inner.arguments.values().try_for_each(|value| self.spend(value))?;
            self.usual_call(inner, Term::Other)?;
        }
        Ok(Term::Other)
    }

    fn usual_call(&mut self, call: Call<'t>, receiver: Term) -> Result<Term, Limit> {
        let Call { owner, name, mut arguments } = call;
        // A command line does the same whether or not it is split first.
        let subject = arguments.positional.first().filter(|_| owner == "shlex").unwrap_or(&receiver);
        if name == "split" && matches!(subject, Term::Parameter(_)) {
            return Ok(subject.clone());
        }
        if let Some(line) = receiver.text().filter(|_| name == "split" && arguments.positional.is_empty()) {
            return Ok(Term::List(line.split_whitespace().map(|word| line.derive(word)).collect()));
        }
        let is_on_path =
            matches!(receiver, Term::Path(_) | Term::Each(_)) && (name != "replace" || arguments.positional.len() == 1);
        let Some(act) = self.act(owner, name, is_on_path) else { return Ok(Term::Other) };
        if is_on_path {
            arguments.positional.insert(0, receiver);
        }
        // Perl's `unlink` and Ruby's `rm` take a list.
        let items = match arguments.positional.first() {
            Some(Term::Each(items)) if !matches!(act, Act::Path | Act::Glob) => items.clone(),
            Some(Term::List(items)) if matches!(act, Act::Delete | Act::DeleteTree | Act::Lines) => items.clone(),
            Some(Term::Parameter(function)) if !is_on_path => {
                let forwarded = self.forwarded.entry(function.clone()).or_default();
                forwarded.extend((forwarded.len() < MOST_FORWARDED).then_some(Call { owner, name, arguments }));
                return Ok(Term::Other);
            }
            _ => return self.carry_out(act, owner, name, &arguments),
        };
        for item in items {
            arguments.positional.splice(..1, [Term::Text(item)]);
            self.carry_out(act, owner, name, &arguments)?;
        }
        Ok(Term::Other)
    }

    pub fn home(&self) -> Value {
        self.process.variable("HOME").unwrap_or_else(|| Value::unknown("$HOME"))
    }

    fn carry_out(&mut self, act: Act, owner: &str, name: &str, arguments: &Arguments) -> Result<Term, Limit> {
        let values = &*arguments.positional;
        let (home, is_object) =
            (self.home(), name == "Path" || owner == "Path" || matches!(values.first(), Some(Term::Path(_))));
        let path = if is_object { Term::Path } else { Term::Text };
        let [first, second, third] = [0, 1, 2].map(|index| values.get(index).and_then(Term::text));
        match (act, first, second) {
            (Act::Home, ..) => return Ok(path(home)),
            (Act::Variable, Some(variable), _) => {
                return Ok(self.process.variable(variable).map_or(Term::Other, Term::Text));
            }
            (Act::Split, Some(line), _) => return Ok(Term::List(crate::sim::programs::wrappers::split(line))),
            (Act::Glob, Some(first), inside) => {
                let wildcards = inside.filter(|_| is_object).map_or(first.clone(), |inside| first.descend(inside));
                let found = self.process.view.glob(
                    &self.process.cwd,
                    &wildcards,
                    Globbing { recursive: true, ..Globbing::default() },
                );
                return Ok(found.map_or(Term::Other, Term::List));
            }
            (Act::Lines, Some(file), _) if arguments.named.contains_key("inplace") => {
                let backup = arguments.named.get("backup").and_then(Term::text);
                sed::edit_in_place(self.process, std::slice::from_ref(file), backup, Links::Keep, None);
            }
            (Act::Path, Some(first), _) => {
                let start = first.strip_prefix('~').map_or_else(|| first.clone(), |rest| home.followed_by(rest));
                let parts: Option<Vec<_>> = values.iter().skip(1).map(Term::text).collect();
                return Ok(parts.map_or(Term::Other, |parts| {
                    path(parts.into_iter().fold(start, |path, part| path.descend(part)))
                }));
            }
            (Act::Run | Act::Spawn, ..) => self.run(act, arguments),
            (Act::Open, _, Some(mode)) if self.language == Language::Perl => {
                let file = third.cloned().unwrap_or_else(|| mode.derive(mode.trim_start_matches(['<', '>', '+', ' '])));
                self.open(
                    &file,
                    [(">>", "a"), (">", "w"), ("", "r")]
                        .into_iter()
                        .find(|(sign, _)| mode.starts_with(sign))
                        .map_or("", |(_, mode)| mode),
                );
            }
            (Act::Open, Some(file), mode) => {
                self.open(file, mode.or(arguments.named.get("mode").and_then(Term::text)).map_or("r", |mode| mode))
            }
            (Act::Open, None, _) => self.last_opened = None,
            (Act::Read | Act::Lines, Some(file), _) => _ = self.process.read(file),
            (Act::Write, Some(file), content) => self.write(file, Writing::Whole, content),
            (Act::Append, Some(file), content) => self.write(file, Writing::Append, content),
            (Act::WriteMore, Some(content), _) if !lists("stdout stderr", owner) => {
                self.last_opened.clone().into_iter().for_each(|file| self.write(&file, Writing::Append, Some(content)));
            }
            (Act::Delete | Act::DeleteTree, Some(path), _) if path.is_known() => {
                let is_recursive = act == Act::DeleteTree
                    && (self.language != Language::Node
                        || name == "removeSync"
                        || arguments.named.contains_key("recursive"));
                remove::delete(self.process, path, is_recursive)?;
            }
            (Act::Copy | Act::Move, Some(from), Some(to)) if from.is_known() && to.is_known() => {
                let is_into = self.process.is_folder(to) && lists("copy copy2 move cp cp_r mv", name);
                let to = if is_into { to.descend(&from.base_name()) } else { to.clone() };
                Transfer::new(if act == Act::Copy { Copying::Copy } else { Copying::Move }).carry_out(
                    self.process,
                    &self.process.target(from),
                    &to,
                )?;
            }
            (Act::ChangeFolder, folder, _) => self.process.change_folder(folder.unwrap_or(&Value::unknown("{…}"))),
            _ => {}
        }
        Ok(Term::Other)
    }

    pub fn open(&mut self, file: &Value, mode: &str) {
        self.last_opened = mode.contains(['w', 'a', 'x', '+']).then(|| file.clone());
        match mode.chars().find(|letter| "wax".contains(*letter)) {
            Some('a') => self.write(file, Writing::Append, None),
            Some(_) => self.write(file, Writing::Whole, None),
            None if mode.contains('+') => self.write(file, Writing::Edit, None),
            None => _ = self.process.read(file),
        }
    }

    fn write(&mut self, file: &Value, how: Writing, content: Option<&Value>) {
        if !crate::sim::programs::is_sink(file) {
            self.process.record(Effect::Write { target: self.process.target(file), how, content: content.cloned() });
        }
    }

    fn run(&mut self, act: Act, arguments: &Arguments) {
        let cwd = arguments
            .named
            .get("cwd")
            .or(arguments.named.get("chdir"))
            .map(|folder| self.process.cwd.descend(&folder.word()));
        let nested = match (act, &*arguments.positional) {
            (_, [Term::List(words), ..]) => self.process.start(words.clone()),
            (Act::Spawn, [Term::Text(program), Term::List(words), ..]) => {
                self.process.start([std::slice::from_ref(program), words].concat())
            }
            (Act::Run, words @ [Term::Text(_), Term::Text(_), ..])
                if matches!(self.language, Language::Ruby | Language::Perl) =>
            {
                self.process.start(words.iter().map(Term::word).collect::<Vec<_>>())
            }
            (_, [Term::Text(line), ..]) => self.process.start_shell(line.clone()),
            _ => return,
        };
        nested.cwd = cwd.unwrap_or_else(|| nested.cwd.clone());
    }
}
