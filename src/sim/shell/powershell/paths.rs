//! PowerShell's spelling of paths, and its way of reading and writing a file.

use super::interpreter::Interpreter;
use super::state::State;
use crate::model::effect::{Effect, Writing};
use crate::model::limits::Limit;
use crate::model::marks::Marks;
use crate::model::pattern;
use crate::model::utf16;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::is_sink;
use crate::sim::world::{Globbing, Links, Sink, Stream, tidy};

/// The drive and the rest of a path that names no file, such as `Env:PATH` or `HKCU:\Software`.
pub fn other_drive(path: &Value) -> Option<(String, Value)> {
    const DRIVES: [&str; 9] = ["env", "variable", "function", "alias", "hkcu", "hklm", "cert", "wsman", "registry"];
    let (drive, rest) = path.split_once(':')?;
    let drive = drive.to_ascii_lowercase();
    DRIVES.contains(&&*drive).then(|| (drive, path.derive(rest.trim_start_matches(['/', '\\']))))
}

/// All of a path but its last name.
pub fn parent(path: &Value) -> Value {
    match path.trim_end_matches(['/', '\\']).rsplit_once(['/', '\\']) {
        Some(("", _)) => path.derive("/"),
        Some((folder, _)) => path.derive(folder),
        None if path.is_known() => path.derive(""),
        None => path.derive(Value::unknown("").into_string()),
    }
}

pub fn leaf(path: &Value) -> Value {
    path.derive(path.replace('\\', "/")).base_name()
}

/// The extension has its dot.
pub fn stem_and_extension(name: &Value) -> (Value, Value) {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    (name.derive(stem), if extension.is_empty() && !name.is_known() { name.clone() } else { name.derive(extension) })
}

pub fn joined(folder: &Value, name: &Value) -> Value {
    let (start, end) = (folder.trim_end_matches(['/', '\\']), name.trim_start_matches(['/', '\\']));
    Value::join([&folder.derive(start), &name.derive(end)], "/")
}

/// Whether a listing leaves a name out unless it is forced. Windows has a mark for that, which git puts on its folder.
pub fn is_hidden(name: &str) -> bool {
    if cfg!(windows) { name == ".git" } else { name.starts_with('.') }
}

impl Interpreter<'_, '_> {
    /// A path as a cmdlet means it, in normal form.
    pub(super) fn path(&self, state: &State, typed: &Value) -> Value {
        let typed = typed.split_once("FileSystem::").map_or_else(|| typed.clone(), |(_, rest)| typed.derive(rest));
        let path = typed.normal_path(Notation::Windows, &state.cwd);
        let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
        let base = match first {
            "~" => Some(self.home(state)),
            _ if first.eq_ignore_ascii_case("temp:") => self.environment_variable(state, "TEMP"),
            _ => None,
        };
        base.map_or_else(|| path.clone(), |base| if rest.is_empty() { base } else { joined(&base, &path.derive(rest)) })
    }

    /// .NET starts from the folder that PowerShell began in, whatever `Set-Location` has done since.
    pub(super) fn dotnet_path(&self, typed: &Value) -> Value {
        self.start.cwd.descend(&typed.normal_path(Notation::Windows, &self.start.cwd))
    }

    pub(super) fn absolute(&self, state: &State, path: &Value) -> Value {
        let whole = state.cwd.descend(path);
        if whole.exact().is_some() {
            whole.derive(Value::from_path(tidy(&whole.to_path())).into_string())
        } else {
            whole
        }
    }

    /// What a path in normal form matches, or the path itself if it has no wildcard.
    pub(super) fn expand(&self, state: &State, path: &Value, with_hidden: bool) -> Vec<Value> {
        if !pattern::has_wildcard(path) {
            return vec![path.clone()];
        } else if let Some(spelling) = state.cwd.descend(path).unknown_spelling() {
            return vec![path.substitute("*", &Value::unknown(spelling)).listed()];
        }
        let options = Globbing { hidden: true, ignores_case: true, recursive: false };
        let Ok(mut found) = self.view(state).glob(&state.cwd, &path.replace('`', "\\"), options) else {
            return vec![self.world.rest_of_listing(path)];
        };
        let names_hidden = with_hidden || path.base_name().starts_with('.');
        found.retain(|found| names_hidden || !is_hidden(&found.base_name()));
        found
    }

    /// The content of a file. It carries a mark, so that it can be told where it ends up.
    pub(super) fn read_file(&mut self, state: &mut State, cmdlet: &str, file: &Value) -> Stream {
        let (path, content) = self.act(state, cmdlet, |process| {
            let (steps, mut content) = (process.trace.steps.len(), process.read(file));
            if process.trace.steps.len() > steps {
                process.trace.follow_last_read(&mut content);
            }
            (process.target(file).path, content)
        });
        self.files_read.insert(path, content.marks());
        if content.short_and_certain(self.world).is_some_and(|text| utf16::has_mark(&text)) {
            return content.filtered(cmdlet, utf16::text_of);
        }
        content
    }

    /// Writing a file's own text back to it, changed, is an edit in place.
    pub(super) fn write_file(
        &mut self,
        state: &mut State,
        cmdlet: &str,
        file: &Value,
        how: Writing,
        content: &Stream,
    ) -> Result<(), Limit> {
        if is_sink(file) || file.is_empty() {
            self.context.trace.arrive(content, Sink::Nowhere);
            return Ok(());
        }
        let target = self.view(state).target(&state.cwd, file, Links::Follow);
        let is_all_filtered_out = *content == Stream::default() || *content == Stream::from(Value::default());
        // There are only so many marks. Once they have run out, any text may be the file's own.
        let is_own = |marks: &Marks| marks.is_empty() || content.marks().has_any(*marks) || is_all_filtered_out;
        let is_in_place = how == Writing::Whole && self.files_read.get(&target.path).is_some_and(is_own);
        self.context.trace.arrive(content, Sink::File(target.path.clone()));
        self.act(state, cmdlet, |process| {
            if !is_in_place {
                return process.write_stream(file, how, content);
            }
            let how = Writing::InPlace { program: cmdlet.to_owned(), backup: None };
            process.record(Effect::Write { target, how, content: None });
            Ok(())
        })
    }
}
