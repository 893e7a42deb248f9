//! What the calls in inline code do: open or remove a file, or start a process.

use super::reader::Reader;
use super::tables::{Act, Language, calls};
use super::values::{Arguments, Call, Term};
use crate::model::effect::{Copying, Effect, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::copy::Transfer;
use crate::sim::programs::{lists, remove};
use crate::sim::world::Globbing;

/// The calls that are remembered of one function that the code defines.
const MOST_FORWARDED: usize = 4;

impl<'t> Reader<'_, 't, '_, '_> {
    pub fn act(&self, owner: &str, name: &str) -> Option<Act> {
        let is_it = |call: &str| call.split_once('.').map_or(call == name, |qualified| qualified == (owner, name));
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
        if name == "split" && matches!(receiver, Term::Parameter(_)) {
            return Ok(receiver);
        }
        if let Some(line) = receiver.text().filter(|_| name == "split" && arguments.positional.is_empty()) {
            return Ok(Term::List(line.split_whitespace().map(|word| line.derive(word)).collect()));
        }
        let Some(act) = self.act(owner, name) else { return Ok(Term::Other) };
        // Perl's `unlink` and Ruby's `rm` take a list.
        let items = match arguments.positional.first() {
            Some(Term::Each(items)) if !matches!(act, Act::Path | Act::Glob) => items.clone(),
            Some(Term::List(items)) if matches!(act, Act::Delete | Act::DeleteTree) => items.clone(),
            Some(Term::Parameter(function)) => {
                let forwarded = self.forwarded.entry(function.clone()).or_default();
                forwarded.extend((forwarded.len() < MOST_FORWARDED).then_some(Call { owner, name, arguments }));
                return Ok(Term::Other);
            }
            _ => return self.carry_out(act, name, &arguments),
        };
        for item in items {
            arguments.positional.splice(..1, [Term::Text(item)]);
            self.carry_out(act, name, &arguments)?;
        }
        Ok(Term::Other)
    }

    pub fn home(&self) -> Value {
        self.process.variable("HOME").unwrap_or_else(|| Value::unknown("$HOME"))
    }

    fn carry_out(&mut self, act: Act, name: &str, arguments: &Arguments) -> Result<Term, Limit> {
        let values = &*arguments.positional;
        let home = self.home();
        let [first, second, third] = [0, 1, 2].map(|index| values.get(index).and_then(Term::text));
        match (act, first, second) {
            (Act::Home, ..) => return Ok(Term::Text(home)),
            (Act::Glob, Some(wildcards), _) => {
                let found = self.process.view.glob(
                    &self.process.cwd,
                    wildcards,
                    Globbing { recursive: true, ..Globbing::default() },
                );
                return Ok(found.map_or(Term::Other, Term::List));
            }
            (Act::Path, Some(first), _) => {
                let start = first.strip_prefix('~').map_or_else(|| first.clone(), |rest| home.followed_by(rest));
                let parts: Option<Vec<_>> = values.iter().skip(1).map(Term::text).collect();
                return Ok(parts.map_or(Term::Other, |parts| {
                    Term::Text(parts.into_iter().fold(start, |path, part| path.descend(part)))
                }));
            }
            (Act::Run, ..) => self.run(arguments),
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
            (Act::Read, Some(file), _) => _ = self.process.read(file),
            (Act::Write, Some(file), content) => self.write(file, Writing::Whole, content),
            (Act::Delete | Act::DeleteTree, Some(path), _) if path.is_known() => {
                remove::delete(self.process, path, act == Act::DeleteTree)?;
            }
            (Act::Copy | Act::Move, Some(from), Some(to)) if from.is_known() && to.is_known() => {
                let is_into = self.process.is_folder(to) && lists("copy move cp cp_r mv", name);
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

    fn run(&mut self, arguments: &Arguments) {
        let cwd = arguments
            .named
            .get("cwd")
            .or(arguments.named.get("chdir"))
            .map(|folder| self.process.cwd.descend(&folder.word()));
        let nested = match &*arguments.positional {
            [Term::List(words), ..] => self.process.start(words.clone()),
            words @ [Term::Text(_), Term::Text(_), ..] if matches!(self.language, Language::Ruby | Language::Perl) => {
                self.process.start(words.iter().map(Term::word).collect::<Vec<_>>())
            }
            [Term::Text(line), ..] => self.process.start_shell(line.clone()),
            _ => return,
        };
        nested.cwd = cwd.unwrap_or_else(|| nested.cwd.clone());
    }
}
