//! The cmdlets. Each is a row in the table of its file, and a function that is given a [`Call`].

mod call;
mod content;
mod items;
mod listing;
mod locations;
mod objects;
mod services;
mod session;
mod web;

use call::Cmdlet;
pub use listing::Listing;
pub use session::command_line;

use super::binding::ArgumentValue;
use super::object::Object;
use crate::model::value::Value;

const TABLES: [&[Cmdlet]; 8] = [
    objects::TABLE,
    session::TABLE,
    locations::TABLE,
    listing::TABLE,
    content::TABLE,
    items::TABLE,
    web::TABLE,
    services::TABLE,
];

/// These do nothing with their input but choose from it, sort it or format it.
pub const ONLY_SHOW: [&str; 8] = [
    "Where-Object",
    "Select-Object",
    "Sort-Object",
    "Measure-Object",
    "Format-Table",
    "Out-String",
    "Out-Host",
    "Out-Null",
];

/// Aliases that only Windows has. Elsewhere these names are the system's own programs.
const ALSO_PROGRAMS: [&str; 13] =
    ["rm", "rmdir", "cp", "mv", "cat", "ls", "mkdir", "sort", "tee", "sleep", "curl", "wget", "sc"];

/// `name` may be an alias, or start with the name of a module.
pub fn find(name: &str) -> Option<&'static Cmdlet> {
    let name =
        name.split_once('\\').filter(|(module, _)| module.starts_with("Microsoft.")).map_or(name, |(_, name)| name);
    let is_named =
        |cmdlet: &&Cmdlet| cmdlet.aliases.iter().chain([&cmdlet.name]).any(|own| own.eq_ignore_ascii_case(name));
    TABLES.into_iter().flatten().find(is_named).or_else(|| session::by_verb(name))
}

/// The cmdlet that a command is. Where its name may also be a program, the arguments show which was meant.
pub fn meant_by(name: &Value, given: &[ArgumentValue], input: Option<&[Object]>) -> Option<&'static Cmdlet> {
    let cmdlet = find(name.known()?)?;
    if !ALSO_PROGRAMS.contains(&&**name) {
        return Some(cmdlet);
    }
    let bound = cmdlet.bind(given);
    let fits = !bound.has_stray_name && !bound.lacks_a_value && bound.rest.is_empty();
    let is_powershell = |argument: &ArgumentValue| match argument {
        ArgumentValue::Named(name, _) => name.len() > 1,
        ArgumentValue::Bare(value) | ArgumentValue::Plain(value) => {
            matches!(value, Object::List(_)) || value.text().contains('\\')
        }
    };
    let takes_objects = input.is_some_and(|input| input.iter().any(|object| !matches!(object, Object::Lines(_))));
    // Windows PowerShell 5 has `curl`, `wget` and `sc` as aliases, and later versions do not.
    let is_alias_here = cfg!(windows) && !matches!(&**name, "curl" | "wget" | "sc");
    (fits && (is_alias_here || takes_objects || given.iter().any(is_powershell))).then_some(cmdlet)
}
