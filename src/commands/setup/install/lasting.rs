//! A path for the binary that outlasts its package.
//!
//! npm's folders go with the version of Node, a cache is cleaned, and a virtual environment is thrown away. A hook
//! that named a binary there would then block every call, so `install` registers a copy instead.

use std::fs;
use std::path::{Path, PathBuf};

use super::report::Report;
use super::shared_messages::because;
use crate::commands::setup::shared_messages::cannot_write;
use crate::model::message::Message;
use crate::platform::places::{self, shown};
use crate::platform::replace::replace_program;

/// Folders whose content a package manager replaces or clears, in any case.
const MANAGED_FOLDERS: [&str; 5] = ["node_modules", "Cellar", ".cache", "cache", "Caches"];
/// What a Python environment has beside its folder of programs.
const PYTHON_MARKS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "python.exe"];

/// The path to register for the running `program`. The copy is made or brought up to date, if one is needed.
pub fn path(program: &Path, report: &mut Report) -> Result<PathBuf, Message> {
    let Some(copy) = places::kept_program() else { return Ok(program.to_owned()) };
    if program == copy || !is_fleeting(program) {
        return Ok(program.to_owned());
    }
    let binary = fs::read(program).map_err(|cause| because(cannot_write(&copy), cause))?;
    if fs::read(&copy).is_ok_and(|kept| kept == binary) {
        return Ok(copy);
    }
    if report.dry_run {
        report.note(m::would_copy(shown(&copy)));
    } else {
        replace_program(&copy, &binary).map_err(|cause| because(cannot_write(&copy), cause))?;
        report.done(m::copied(shown(&copy)));
        report.note(m::after_an_upgrade());
    }
    Ok(copy)
}

/// Links are not resolved: the one that Homebrew, uv or pipx puts on `PATH` is theirs to keep alive.
fn is_fleeting(program: &Path) -> bool {
    let is_managed = |name: &str| MANAGED_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(name));
    let is_python = |top: &Path| PYTHON_MARKS.iter().any(|mark| top.join(mark).exists());
    let mut folders = program.parent().into_iter().flatten().filter_map(|name| name.to_str());
    folders.any(|name| is_managed(name) || is_version(name)) || program.ancestors().nth(2).is_some_and(is_python)
}

/// Whether a folder is named as `3.12.1`, `v22.1.0` or `monban-0.1.0` is.
fn is_version(name: &str) -> bool {
    let version = name.rsplit_once("monban-").map_or(name, |(_, version)| version).trim_start_matches('v');
    let numbers = version.split_once('.').map(|(major, rest)| (major.parse::<u32>(), rest.chars().next()));
    matches!(numbers, Some((Ok(_), Some('0'..='9'))))
}

mod m {
    crate::messages! {
        copied(path) {
            en: "monban is copied to {path}, where the hooks find it whatever becomes of its package.",
            ja: "パッケージが移動・削除されてもフックが動くよう、monban を {path} にコピーしました。",
        }
        would_copy(path) { en: "monban would be copied to {path}.", ja: "monban を {path} にコピーします。" }
        after_an_upgrade() {
            en: "After upgrading the package, run `monban install` again to renew the copy.",
            ja: "パッケージを更新したら、`monban install` をもう一度実行してコピーも更新してください。",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_inside_a_package_or_a_cache_is_fleeting() {
        for (folder, expected) in [
            ("/h/.nvm/versions/node/v22.1.0/lib/node_modules/monban-linux-x64/bin", true),
            ("/h/.npm/_npx/5a1f/node_modules/monban-darwin-arm64/bin", true),
            ("/h/AppData/Local/uv/cache/archive-v0/x/Scripts", true),
            ("/h/.pyenv/versions/3.12.1/bin", true),
            ("/opt/homebrew/Cellar/monban/HEAD/bin", true),
            ("/h/Downloads/monban-0.1.0", true),
            ("/opt/homebrew/bin", false),
            ("/h/.cargo/bin", false),
            ("/home/v.dev/.local/bin", false),
        ] {
            assert_eq!(is_fleeting(&Path::new(folder).join("monban")), expected, "{folder}");
        }
    }
}
