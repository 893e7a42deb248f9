//! What a command is given besides its arguments: env files, and the target of the tool that started it.
//!
//! Both are handed down in variables whose names no shell can spell, so the values in an env file never become words
//! of a command, where a reason or the log could quote them.

use super::{address, documents};
use crate::model::credentials::secrets;
use crate::model::credentials::settings::{self, Layout};
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::value::Value;
use crate::sim::programs::environment::NAMES_SET_BY_CALL;
use crate::sim::programs::process::Process;
use crate::sim::world::Step;

/// The paths of the env files that have been loaded, one on a line, the one that wins first.
const ENV_FILES: &str = "env files";
/// The names of the environments whose settings have been fetched, one on a line.
const ENVIRONMENTS: &str = "fetched environments";
/// The same, where the command may do anything with those settings.
const OPEN_ENVIRONMENTS: &str = "open environments";

const HOST_VARIABLES: &[&str] =
    &["DB_HOST", "DATABASE_HOST", "PGHOST", "POSTGRES_HOST", "MYSQL_HOST", "MONGO_HOST", "REDIS_HOST"];

pub type Variable = (String, Option<Value>);

/// The variable for a command that is started with these env files loaded.
pub fn loading(process: &Process, files: &[Value]) -> Option<Variable> {
    let paths = files.iter().map(|file| Value::from_path(process.target(file).path));
    let all: Vec<_> = process.variable(ENV_FILES).into_iter().chain(paths).collect();
    (!files.is_empty()).then(|| (ENV_FILES.to_owned(), Some(Value::join(&all, "\n"))))
}

/// The variable for a command that is started with the settings of the target that `clues` describe.
pub fn fetched_from(clues: &[Clue]) -> Variable {
    (ENVIRONMENTS.to_owned(), Some(Value::join(clues.iter().map(Clue::value), "\n")))
}

/// The variable for a command that may use those settings to change the target.
pub fn opening_to(clues: &[Clue]) -> Variable {
    (OPEN_ENVIRONMENTS.to_owned(), fetched_from(clues).1)
}

/// The targets whose settings and keys a program has been started with.
pub fn open_targets(process: &Process) -> Vec<Clue> {
    lines_of(process, OPEN_ENVIRONMENTS).into_iter().map(Clue::Operand).collect()
}

fn lines_of(process: &Process, name: &str) -> Vec<Value> {
    process.variable(name).map(|text| text.lines().map(|line| text.derive(line)).collect()).unwrap_or_default()
}

/// What the programs that started this one say of its target.
pub fn inherited_clues(process: &Process) -> Vec<Clue> {
    let files = lines_of(process, ENV_FILES).into_iter().map(|path| Clue::Operand(path.base_name()));
    files.chain(lines_of(process, ENVIRONMENTS).into_iter().map(Clue::Operand)).collect()
}

/// The variables in the env files that were loaded for a program, and then in those that it loads itself.
pub struct EnvFiles(Vec<(String, Value)>);

impl EnvFiles {
    /// `own` are names of files in the current folder or above it.
    pub fn read(process: &Process, own: impl IntoIterator<Item = String>) -> Self {
        let own = own.into_iter().filter_map(|name| documents::nearest(process, [&*name])).map(Value::from_path);
        Self::of(process, &lines_of(process, ENV_FILES).into_iter().chain(own).collect::<Vec<_>>())
    }

    pub fn of(process: &Process, files: &[Value]) -> Self {
        let texts = files.iter().filter_map(|file| process.view.read(&process.target(file).path));
        Self(texts.flat_map(assignments_last_first).collect())
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        let find = |name: &str| self.0.iter().find(|(own, _)| own == name).map(|(_, value)| value);
        let value = find(name)?;
        // `DATABASE_URL=${PROD_URL}` takes the value of another line.
        let other = value.strip_prefix('$').and_then(|other| find(other.trim_matches(['{', '}'])));
        Some(other.unwrap_or(value).clone()).filter(|value| !value.is_empty())
    }

    /// The variables that hold a database's URL, apart from those that only keep a spare one, such as `PROD_URL`.
    pub fn database_urls(&self) -> Vec<(String, Value)> {
        let is_url = |value: &Value| address::is_database_url(value);
        let named = self.0.iter().filter(|(name, value)| is_url(value) && !is_spare(name));
        named.filter(|(name, value)| self.get(name).as_ref() == Some(value)).take(MOST_URLS).cloned().collect()
    }
}

fn is_spare(name: &str) -> bool {
    name.split('_').any(|word| matches!(word, "PROD" | "PRODUCTION" | "PRD" | "LIVE"))
}

/// No program is given more databases than this, and a longer list must not cost more.
const MOST_URLS: usize = 64;

/// In a file, a later line wins.
fn assignments_last_first(text: Value) -> Vec<(String, Value)> {
    let settings = settings::read(&text, Layout::Assignments).into_iter().rev().filter(|setting| !setting.is_disabled);
    settings.map(|setting| (setting.name.to_owned(), text.derive(setting.value))).collect()
}

/// Where the databases are that a program is given, by a URL or by a variable that the call sets to a host.
pub fn given_databases(process: &Process) -> Vec<Clue> {
    let names = process.variable(NAMES_SET_BY_CALL).unwrap_or_default();
    let hosts = names.lines().filter(|name| HOST_VARIABLES.contains(name)).filter_map(|name| process.variable(name));
    let urls = names.lines().filter(|name| secrets::is_named_as_database_url(name) && !is_spare(name));
    let unknown = urls.filter_map(|name| process.variable(name)).filter(Value::is_wholly_unknown).take(MOST_URLS);
    let origins = unknown.flat_map(|url| origin_of(process, url));
    hosts.map(Clue::Host).chain(databases_in(&given_urls(process))).chain(origins).collect()
}

/// What says where an unknown URL leads: its spelling, or the words of the command that fetched it from a store.
fn origin_of(process: &Process, url: Value) -> Vec<Clue> {
    // A longer word may be a token, and a clue is shown.
    const LONGEST_NAME: usize = 40;
    let fetches = |step: &Step| matches!(step.effect, Effect::PrintsSecret { .. }) && url.marks().has_any(step.mark);
    let command =
        process.trace.steps.iter().rev().skip_while(|step| !fetches(step)).find_map(|step| match &step.effect {
            Effect::Run { words, .. } => Some(words),
            _ => None,
        });
    match command {
        Some(words) => words.iter().filter(|word| word.len() <= LONGEST_NAME).cloned().map(Clue::Operand).collect(),
        None => vec![Clue::Database(url)],
    }
}

/// The URLs that a program is given in an argument, in a variable that the call sets, or in an env file.
fn given_urls(process: &Process) -> Vec<Value> {
    let names = process.variable(NAMES_SET_BY_CALL).unwrap_or_default();
    let values = names.lines().filter_map(|name| process.variable(name));
    let mut given: Vec<_> = values.filter(|value| address::is_database_url(value)).collect();
    let mut files = lines_of(process, ENV_FILES);
    let mut previous = "";
    for word in process.args {
        let attached = word.split_once('=').filter(|(name, _)| !name.contains([':', ' ']));
        let (option, value) = attached.unwrap_or((previous, word));
        if matches!(option, "--env-file" | "--env-file-if-exists" | "--envfile") {
            files.push(word.derive(value));
        } else if address::is_database_url(value) {
            given.push(word.derive(value));
        }
        previous = word;
    }
    given.extend(EnvFiles::of(process, &files).database_urls().into_iter().map(|(_, url)| url));
    given
}

/// Where those of these values lead that are a database's URL.
pub fn databases_in(values: &[Value]) -> Vec<Clue> {
    values.iter().filter(|value| address::is_database_url(value)).take(MOST_URLS).flat_map(address::clues).collect()
}

pub fn note_connection(process: &mut Process, clues: Vec<Clue>) {
    if !clues.is_empty() {
        process.record(Effect::Service(Service { action: process.name.to_owned(), impact: Impact::Connect, clues }));
    }
}
