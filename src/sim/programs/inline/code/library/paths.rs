//! Paths: `os.path`, `pathlib` and Node's `path`.

use super::collections::Method;
use super::names::{FileAct, Listing, PathAct};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::inline::code::machine::{Evaluation, Machine};
use crate::sim::programs::inline::code::terms::{Arguments, Term, unknown_text};
use crate::sim::world::{Kind, tidy};

fn folder_of(path: &Value) -> Value {
    match path.trim_end_matches('/').rsplit_once('/') {
        _ if path.is_wholly_unknown() => path.clone(),
        Some(("", _)) => "/".into(),
        Some((folder, _)) => path.derive(folder),
        None => ".".into(),
    }
}

/// A file's name in two parts, the second starting at its last dot.
fn stem_and_ending(path: &Value) -> (Value, Value) {
    let name = path.base_name();
    if !name.is_known() {
        return (unknown_text(), unknown_text());
    }
    let (stem, ending) = name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
    (name.derive(stem), name.derive(ending))
}

impl<'t> Machine<'_, '_, '_, 't> {
    fn home(&self) -> Value {
        self.process.variable("HOME").unwrap_or_else(|| Value::unknown("$HOME"))
    }

    fn absolute(&self, path: &Value) -> Value {
        let whole = self.process.cwd.descend(path);
        if whole.exact().is_some() { whole.derive(&*Value::from_path(tidy(&whole.to_path()))) } else { whole }
    }

    /// Whether a path is there and of this kind. What is there now is taken to be there still.
    fn is_there(&self, path: &Value, kind: Option<Kind>) -> Term<'t> {
        let target = self.process.target(path);
        let is_of_kind = kind.is_none() || self.process.view.kind(&target.path) == kind;
        let exists = self.process.view.exists(&target);
        Term::truth(exists.map(|exists| exists && is_of_kind))
    }

    pub fn path_function(&self, act: PathAct, arguments: &Arguments<'t>) -> Term<'t> {
        let words = self.words_of(&arguments.positional, 0).unwrap_or_else(|_| vec![unknown_text()]);
        let first = words.first().cloned().unwrap_or_else(|| ".".into());
        let joined = || {
            words
                .iter()
                .skip(1)
                .take(limits::NESTING)
                .fold(first.clone(), |path, part| if path.is_empty() { part.clone() } else { path.descend(part) })
        };
        Term::text(match act {
            PathAct::New => return Term::path(if self.is_python() { joined() } else { first }),
            PathAct::HereAsPath => return Term::path(self.process.cwd.clone()),
            PathAct::HomeAsPath => return Term::path(self.home()),
            PathAct::Exists => return self.is_there(&first, None),
            PathAct::IsFile => return self.is_there(&first, Some(Kind::File)),
            PathAct::IsFolder => return self.is_there(&first, Some(Kind::Folder)),
            PathAct::Join => joined(),
            PathAct::Concatenate => Value::join(words.iter().filter(|word| !word.is_empty()), "/"),
            PathAct::Absolute => self.absolute(&joined()),
            PathAct::ExpandHome => first
                .strip_prefix('~')
                .map_or_else(|| first.clone(), |rest| Value::join([&self.home(), &first.derive(rest)], "")),
            PathAct::Folder => folder_of(&first),
            PathAct::Name => first.base_name(),
            PathAct::Extension => stem_and_ending(&first).1,
            PathAct::Here => self.process.cwd.clone(),
            PathAct::Home => self.home(),
            PathAct::Temporary => self.process.variable("TMPDIR").unwrap_or_else(|| "/tmp".into()),
            // A URL of a file is kept as its path.
            PathAct::Url => match words.get(1).and_then(|base| Some(base.derive(base.strip_prefix("file://")?))) {
                Some(base) => self
                    .absolute(&folder_of(&base).descend(&first))
                    .followed_by(if first.ends_with(['/', '.']) { "/" } else { "" }),
                None => return Term::Unknown,
            },
            PathAct::FromUrl => first.derive(first.trim_start_matches("file://")),
        })
    }

    pub fn path_member(&mut self, path: &Value, name: &str) -> Evaluation<'t> {
        Ok(match name {
            "parent" => Term::path(folder_of(path)),
            "name" => Term::text(path.base_name()),
            "path" => Term::text(path.clone()),
            "stem" => Term::text(stem_and_ending(path).0),
            "suffix" => Term::text(stem_and_ending(path).1),
            "parts" => self.list(
                path.split('/').filter(|part| !matches!(*part, "" | ".")).map(|part| Term::text(path.derive(part))),
                !path.is_known(),
            )?,
            "parents" => {
                self.spend(path.len() * limits::NESTING)?;
                let above = std::iter::successors(Some(folder_of(path)), |folder| {
                    Some(folder_of(folder)).filter(|above| above != folder)
                });
                self.list(above.take(limits::NESTING).map(Term::path), !path.is_known())?
            }
            _ => Term::Unknown,
        })
    }

    pub fn path_method(&mut self, path: &Value, name: &str, given: &Arguments<'t>) -> Method<'t> {
        let mut arguments = given.clone();
        arguments.positional.insert(0, Term::path(path.clone()));
        let (other, as_path) = (given.first().word(), |term: Term| Term::path(term.word()));
        let act = match name {
            "open" => FileAct::Open,
            "read_text" | "read_bytes" => FileAct::Read,
            "write_text" | "write_bytes" => FileAct::Write,
            "unlink" => FileAct::Delete,
            "rename" | "replace" => FileAct::Move,
            "mkdir" => FileAct::MakeFolder,
            _ => {
                return Ok(Some(match name {
                    "resolve" | "absolute" => Term::path(self.absolute(path)),
                    "expanduser" => as_path(self.path_function(PathAct::ExpandHome, &arguments)),
                    "joinpath" => self.path_function(PathAct::New, &arguments),
                    "with_name" => Term::path(folder_of(path).descend(&other)),
                    "with_suffix" => {
                        Term::path(folder_of(path).descend(&Value::join([&stem_and_ending(path).0, &other], "")))
                    }
                    "as_posix" => Term::text(path.clone()),
                    "exists" => self.is_there(path, None),
                    "is_file" | "isFile" => self.is_there(path, Some(Kind::File)),
                    "is_dir" | "isDirectory" => self.is_there(path, Some(Kind::Folder)),
                    "iterdir" => self.listing(Listing::Entries, &arguments)?,
                    "glob" => self.matches(path, &other, true)?,
                    "rglob" => self.matches(path, &other.after("**/"), true)?,
                    _ => return Ok(None),
                }));
            }
        };
        self.file_function(act, &arguments).map(Some)
    }
}
