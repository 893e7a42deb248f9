//! Where a path in a policy starts, and whether it is there.

use std::path::Path;

use super::text::empty;
use crate::model::message::Message;
use crate::model::pattern;
use crate::platform::{names, places};
use crate::policy::problem::shortened;
use crate::policy::site::physical;

const HOME: [&str; 3] = ["~/", "$HOME/", "${HOME}/"];

/// The line with its start in one of the forms that monban reads, and without `.` or empty steps.
pub fn anchored(line: &str, base: &Path) -> Result<String, Message> {
    if line.is_empty() {
        return Err(empty());
    }
    if line.split('/').any(|step| step == "..")
        || matches!(line.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..])
    {
        return Err(m::leaves_project(shortened(line)));
    }
    let in_home = HOME.into_iter().find_map(|start| line.strip_prefix(start));
    let (start, rest) = match in_home {
        Some(rest) => ("~/", rest.to_owned()),
        None if line.starts_with("//") => ("//", line.to_owned()),
        None if line.starts_with('/') => ("/", from_root(line, base)?),
        None if line == "." || line.starts_with("./") => ("/", line.to_owned()),
        None if line.starts_with('#') => ("\\", line.to_owned()),
        None => ("", line.to_owned()),
    };
    let steps: Vec<_> = rest.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    if steps.is_empty() {
        return Ok(format!("{start}**"));
    }
    let start = if line.starts_with("./") { "./" } else { start };
    Ok(format!("{start}{}{}", steps.join("/"), if line.ends_with('/') { "/" } else { "" }))
}

/// A line with one `/` in front starts at the project's root, but people also write absolute paths that way.
fn from_root(line: &str, base: &Path) -> Result<String, Message> {
    let top = line.split('/').nth(1).unwrap_or_default();
    if pattern::has_wildcard(top)
        || exists(base, top)
        || !Path::new("/").join(top).exists() && !matches!(top, "Users" | "home")
    {
        return Ok(line.to_owned());
    }
    if let Ok(inside) = physical(Path::new(line)).strip_prefix(base) {
        return Ok(names::to_text(inside).into_owned());
    }
    // `/tmp/` and `/lib/x.rb` may well be the project's own, and just not be there yet.
    let two_steps: Vec<_> = line.split('/').take(3).filter(|step| !step.is_empty()).collect();
    let is_outside = two_steps.len() == 2
        && (matches!(top, "Users" | "home" | "etc") || Path::new("/").join(two_steps.join("/")).exists());
    if is_outside { Err(m::absolute_path(shortened(line))) } else { Ok(line.to_owned()) }
}

/// Whether the line names something on disk, as far as the step that holds the offset `at`.
pub fn exists_up_to(base: &Path, line: &str, at: usize) -> bool {
    exists(base, line[at..].find('/').map_or(line, |slash| &line[..at + slash]))
}

/// Whether the line names something on disk, from any place at which it may start.
pub fn exists(base: &Path, line: &str) -> bool {
    let is_under = |start: &Path, rest: &str| start.join(rest.trim_start_matches('/')).symlink_metadata().is_ok();
    match HOME.into_iter().find_map(|start| line.strip_prefix(start)) {
        Some(rest) => places::home().is_some_and(|home| is_under(&home, rest)),
        None => is_under(base, line) || (line.starts_with('/') && is_under(Path::new("/"), line)),
    }
}

mod m {
    crate::messages! {
        leaves_project(line) {
            en: "`{line}` can never match. Start a path at the project's root, at `~/`, or at `//` for an absolute one.",
            ja: "`{line}` は何にも一致しません。パスはプロジェクトのルートから書くか、`~/` か、絶対パスなら `//` で始めてください。",
        }
        absolute_path(line) {
            en: "`{line}` would start at the project's root, which has no such folder. For an absolute path, write `/{line}`.",
            ja: "`{line}` はプロジェクトのルートからのパスになりますが、そのフォルダーはありません。絶対パスは `/{line}` と書いてください。",
        }
    }
}
