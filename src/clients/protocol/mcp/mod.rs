//! MCP tools have no fixed shape, so their names and their arguments' names are all there is to go by.
//!
//! A call is read as the command that would do the same, so that it is judged like any other.

mod commands;
mod files;
mod forges;
mod kubernetes;
mod name;
mod requests;
mod services;

use name::Name;

use super::json::Fields;
use crate::model::call::Act;
use crate::model::dialect::Dialect;

/// `name` is `server__tool`, or only the tool. With the act come its command, or the paths that it writes.
pub fn act_of(name: &str, fields: &Fields) -> (Act, String) {
    let name = Name::of(name);
    let on_service = (requests::act(&name, fields))
        .or_else(|| forges::act(&name, fields))
        .or_else(|| services::query(&name, fields))
        .or_else(|| services::secret(&name));
    if let Some(act) = on_service {
        return (act, String::new());
    } else if let Some(command) = commands::command(&name, fields) {
        return (Act::Shell(Dialect::UserShell), command);
    }
    match files::act(&name, fields) {
        (Act::Nothing, _) => {
            let otherwise = if name.only_looks() { Act::Nothing } else { Act::Unseen };
            (services::change(&name, fields).unwrap_or(otherwise), String::new())
        }
        on_files => on_files,
    }
}

/// For a client's own tool that monban does not know, which is taken to read the files that it is given.
pub fn reading(name: &str, fields: &Fields) -> Act {
    files::reading(&Name::of(name), fields)
}
