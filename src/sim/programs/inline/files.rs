//! Finds the file of a script, and decides whether it is followed.

use std::path::Path;

use super::language::Language;
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::world::{Kind, ScriptLine};

/// The first file that a name with one of these endings stands for.
pub fn first_file(process: &Process, name: &Value, endings: &[&str]) -> Option<Value> {
    let is_file = |file: &Value| process.view.kind(&process.target(file).path) == Some(Kind::File);
    endings.iter().map(|ending| name.clone().followed_by(ending)).find(is_file)
}

/// `None` for a script that is not followed.
pub fn read_script(process: &Process, language: Language, name: &Value) -> Option<(Value, ScriptLine)> {
    let endings: &[&str] = match language {
        Language::Python => &["", "/__main__.py"],
        Language::Node => &["", ".js", ".ts", "/index.js"],
        _ => &[""],
    };
    let path = process.target(&first_file(process, name, endings)?).path;
    if let Some(original) = process.view.original(&path) {
        let is_small = process.view.metadata(&path)?.len() <= limits::SCRIPT_BYTES as u64;
        let is_followed = matches!(language, Language::Python | Language::Node) && is_small;
        if !is_followed || is_installed(&original) || process.view.world.is_build_output(&original) {
            return None;
        }
    }
    Some((process.view.read(&path)?, process.view.script(&path)))
}

/// Whether a script is part of somebody else's package, and so a program like any other.
fn is_installed(path: &Path) -> bool {
    const FOLDERS: [&str; 7] = ["node_modules", "site-packages", "dist-packages", ".venv", ".pyenv", ".nvm", "Cellar"];
    const SYSTEM: [&str; 5] = ["/usr/bin", "/usr/lib", "/usr/share", "/usr/local", "/nix"];
    path.iter().any(|name| FOLDERS.iter().any(|folder| name == *folder))
        || SYSTEM.iter().any(|folder| path.starts_with(folder))
}
