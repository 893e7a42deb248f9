//! The static methods of .NET that scripts use for files, paths and text.

use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::cmdlets::{self, Listing};
use super::dates;
use super::interpreter::Interpreter;
use super::object::Object;
use super::paths::{joined, leaf, parent, stem_and_extension};
use super::state::State;
use crate::model::effect::{Copying, Writing};
use crate::model::limits::Limit;
use crate::model::utf16;
use crate::model::value::Value;
use crate::sim::programs::{delete, make_folders, program_at, put};
use crate::sim::world::{Kind, Links, Sink, Stream};

/// Types whose methods touch no file.
#[rustfmt::skip]
const HARMLESS_TYPES: &[&str] = &[
    "math", "string", "int", "int32", "int64", "double", "char", "array", "enum", "datetime", "datetimeoffset", "timespan", "version",
    "uri", "convert", "bitconverter", "regex", "text.", "io.path", "environment", "guid", "console", "collections.", "linq.",
    "diagnostics.stopwatch", "security.", "runtime.interopservices.runtimeinformation", "net.dns", "web.httputility", "threading.thread",
];

pub fn static_property(kind: &str, name: &str, cwd: &Value) -> Object {
    match (kind, name) {
        ("environment", "newline") => Value::from("\n").into(),
        ("environment", "currentdirectory") => cwd.clone().into(),
        ("string", "empty") => Value::default().into(),
        ("io.path", "directoryseparatorchar") => Value::from("/").into(),
        ("datetime", "now" | "utcnow") => dates::now(),
        ("io.searchoption" | "searchoption", _) => Value::from(name).into(),
        ("text.encoding", _) => Object::Type(format!("text.encoding.{name}").into()),
        _ => Object::unknown(&format!("[{kind}]::{name}")),
    }
}

impl Interpreter<'_, '_> {
    /// `kind` and `name` are in lower case. An object that is only a handle for methods is followed as its type.
    pub(super) fn static_method(
        &mut self,
        state: &mut State,
        kind: &str,
        name: &str,
        arguments: &[Object],
    ) -> Result<Object, Limit> {
        let [first, second] = [0, 1].map(|index| arguments.get(index).map(Object::text).unwrap_or_default());
        Ok(match (kind, name) {
            ("io.file" | "io.directory", _) => self.file_method(state, kind, name, arguments)?,
            ("io.path", _) if let Some(result) = self.path_method(state, name, arguments) => result.into(),
            ("io.fileinfo" | "io.directoryinfo", "new") => self.cast(kind, first.into()),
            ("io.streamreader", "new") => self.file_method(state, "io.file", "opentext", arguments)?,
            ("io.streamwriter", "new") => {
                let appends = arguments.get(1).is_some_and(|appends| *appends == Object::Bool(true));
                self.file_method(state, "io.file", if appends { "appendtext" } else { "createtext" }, arguments)?
            }
            ("microsoft.visualbasic.fileio.filesystem", "deletedirectory" | "deletefile")
                if !arguments.iter().any(|argument| argument.text().to_lowercase().contains("sendtorecyclebin")) =>
            {
                self.file_method(state, "io.directory", "delete", &[first.into(), Object::Bool(true)])?
            }
            ("net.webclient", "new") => Object::Type(kind.into()),
            ("net.webclient", "downloadstring" | "downloaddata") => self.curl(state, &[first])?,
            ("net.webclient", "downloadfile") => self.curl(state, &[first, "-o".into(), self.dotnet_path(&second)])?,
            ("net.webclient", "uploadfile") => self.curl(state, &[first, "-T".into(), self.dotnet_path(&second)])?,
            ("scriptblock" | "management.automation.scriptblock", "create") => {
                Object::Block(Rc::new(self.parsed(state, &first)?))
            }
            ("diagnostics.process", "start") => {
                let words = [
                    vec![program_at(&self.view(state), &state.cwd, &self.path(state, &first))],
                    cmdlets::command_line(arguments.get(1)),
                ]
                .concat();
                self.program(state, &words, None)?;
                Object::unknown("[Process]::Start()")
            }
            ("environment", "getenvironmentvariable") if let Some(value) = self.environment_variable(state, &first) => {
                value.into()
            }
            ("environment", "getenvironmentvariables") => Object::table(self.whole_environment(state)),
            ("environment", "setenvironmentvariable") => {
                self.set_environment_variable(state, &first, arguments.get(1).unwrap_or(&Object::Null));
                Object::Null
            }
            ("environment", "getfolderpath") if let Some(folder) = special_folder(&first) => {
                joined(&self.home(state), &folder.into()).into()
            }
            ("console", "write" | "writeline") => self.show(state, arguments).map(|()| Object::Null)?,
            ("guid", "newguid") => Value::fresh().into(),
            ("string", "isnullorempty" | "isnullorwhitespace") => {
                self.only_examine(&first.clone().into())?;
                first.certain().map(|text| if name == "isnullorempty" { text } else { text.trim() }.is_empty()).into()
            }
            ("string", "join") => {
                self.join(&Object::list(arguments.iter().skip(1).flat_map(Object::leaves).collect()), &first)?.into()
            }
            ("string", "format") => self.format(&first, arguments.get(1..).unwrap_or_default())?.into(),
            ("regex", "escape") => first.derive(regex::escape(&first)).into(),
            ("regex", "replace") => self.replace(&first, arguments.get(1..).unwrap_or_default(), true)?.into(),
            ("convert", "frombase64string") if let Ok(bytes) = BASE64_STANDARD.decode(first.trim()) => {
                first.derive(utf16::decode(&bytes).unwrap_or_else(|| Value::from_bytes(&bytes).into_string())).into()
            }
            ("convert", "tobase64string") => {
                let mut encoded = Stream::from(Object::made_of(arguments, "[Convert]::ToBase64String()").text());
                if !first.marks().is_empty() {
                    self.context.trace.flows.filter(first.into(), &mut encoded, true);
                }
                encoded.read(self.world)?.into()
            }
            // Bytes are followed as the text that they spell.
            (_, "getstring" | "getbytes") if kind.starts_with("text.encoding") => first.into(),
            ("hashtable" | "collections.hashtable", "new") => Object::table([]),
            (_, "new") if kind == "collections.arraylist" || kind.starts_with("collections.generic.list") => {
                Object::list(Vec::new())
            }
            _ if HARMLESS_TYPES.iter().any(|own| kind == *own || (own.ends_with('.') && kind.starts_with(own))) => {
                Object::made_of(arguments, &format!("[{kind}]::{name}()"))
            }
            _ => self.unmodelled_method(state, &format!("[{kind}]::{name}"), arguments),
        })
    }

    pub(super) fn unmodelled_method<'a>(
        &mut self,
        state: &mut State,
        name: &str,
        given: impl IntoIterator<Item = &'a Object>,
    ) -> Object {
        self.note_unseen_work(state, name);
        let result = Object::made_of(given, &format!("{name}()"));
        self.context.trace.arrive(&result.text().into(), Sink::Program);
        result
    }

    fn path_method(&self, state: &State, name: &str, arguments: &[Object]) -> Option<Value> {
        let texts: Vec<_> = arguments.iter().flat_map(Object::texts).collect();
        let temporary = || self.environment_variable(state, "TEMP");
        Some(match (name, &*texts) {
            ("combine", [first, rest @ ..]) => rest.iter().fold(first.clone(), |folder, name| folder.descend(name)),
            ("join", [first, rest @ ..]) => rest.iter().fold(first.clone(), |folder, name| joined(&folder, name)),
            ("getfullpath", [path]) => self.absolute(state, &self.dotnet_path(path)),
            ("getfilename", [path]) => leaf(path),
            ("getdirectoryname", [path]) => parent(path),
            ("getfilenamewithoutextension", [path]) => stem_and_extension(&leaf(path)).0,
            ("getextension", [path]) => stem_and_extension(&leaf(path)).1,
            ("changeextension", [path, new]) => {
                let stem = path.strip_suffix(&*stem_and_extension(&leaf(path)).1)?;
                Value::join([&path.derive(stem), &new.derive(new.trim_start_matches('.'))], ".")
            }
            ("gettemppath", _) => temporary()?.followed_by("/"),
            ("gettempfilename", _) => joined(&temporary()?, &self.fresh_name()),
            ("getrandomfilename", _) => self.fresh_name(),
            _ => return None,
        })
    }

    /// The count tells the call's temporary names from one another.
    pub(super) fn fresh_name(&self) -> Value {
        Value::fresh().followed_by(&self.context.steps_taken().to_string())
    }

    fn file_method(
        &mut self,
        state: &mut State,
        kind: &str,
        name: &str,
        arguments: &[Object],
    ) -> Result<Object, Limit> {
        let [path, other] =
            [0, 1].map(|index| self.dotnet_path(&arguments.get(index).map(Object::text).unwrap_or_default()));
        let flag = |index: usize| arguments.get(index).is_some_and(|flag| flag.truth() != Some(false));
        let (actor, view) = (format!("[{kind}]::{name}"), self.view(state));
        let target = view.target(&state.cwd, &path, Links::Follow);
        if name == "exists" {
            let is_wanted_kind = view.is_folder(&target.path) == (kind == "io.directory");
            return Ok(view
                .exists(&target)
                .filter(|_| !view.is_estimate())
                .map(|exists| exists && is_wanted_kind)
                .into());
        } else if arguments.first().is_none_or(|first| first.text().is_empty()) {
            self.fail(state, true);
            return Ok(Object::Null);
        }
        self.risks += usize::from(!view.presence(&target).is_yes() || view.is_estimate());
        let content = self.stream_of(arguments.get(1).map_or(&[], Object::items))?;
        match name {
            "readalltext" | "readallbytes" | "opentext" | "openread" => {
                let content = self.read_file(state, &actor, &path);
                return Ok(content.read(self.world).unwrap_or_else(|_| Object::Lines(content).text()).into());
            }
            "readalllines" | "readlines" => {
                let lines = Object::Lines(self.read_file(state, &actor, &path));
                return self.spread(vec![lines]).map(Object::list);
            }
            "writealltext" | "writealllines" | "writeallbytes" => {
                self.write_file(state, &actor, &path, Writing::Whole, &content)?
            }
            "appendalltext" | "appendalllines" => self.write_file(state, &actor, &path, Writing::Append, &content)?,
            "create" | "createtext" | "openwrite" | "appendtext" => {
                let how = if name == "appendtext" { Writing::Append } else { Writing::Whole };
                self.write_file(state, &actor, &path, how, &Stream::unknown(name))?;
                return Ok(Object::unknown(name));
            }
            "createdirectory" => {
                self.act(state, &actor, |process| make_folders(process, &path));
                return Ok(Object::Item(path, Kind::Folder));
            }
            "delete" => {
                _ = self.act(state, &actor, |process| delete(process, &path, kind == "io.directory" && flag(1)))?
            }
            "copy" | "move" | "replace" => {
                let how = if name == "copy" { Copying::Copy } else { Copying::Move };
                self.act(state, &actor, |process| {
                    if name == "replace" && flag(2) {
                        put(process, Copying::Copy, &other, &arguments[2].text(), true)?;
                    }
                    put(process, how, &path, &other, name == "replace" || flag(2))
                })?;
            }
            _ if let Some(wanted) =
                name.strip_prefix("get").or(name.strip_prefix("enumerate")).filter(|_| kind == "io.directory") =>
            {
                let stays_on_top =
                    arguments.get(2).is_some_and(|option| option.text().eq_ignore_ascii_case("topdirectoryonly"));
                let mut listing = Listing::everything(if flag(2) && !stays_on_top { usize::MAX } else { 0 });
                (listing.has_files, listing.has_folders) = (wanted != "directories", wanted != "files");
                listing.required.extend(arguments.get(1).map(Object::text));
                return Ok(Object::list(listing.of(self, state, &path)));
            }
            _ if name.starts_with("get") => return Ok(Object::unknown(name)),
            _ => return Ok(self.unmodelled_method(state, &actor, arguments)),
        }
        Ok(Object::Null)
    }
}

/// From the home folder.
fn special_folder(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().rsplit(':').next()? {
        "userprofile" => "",
        "mydocuments" | "personal" => "Documents",
        "desktop" | "desktopdirectory" => "Desktop",
        "mypictures" => "Pictures",
        _ => return None,
    })
}
