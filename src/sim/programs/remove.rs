//! `rm` and its kin.

use std::path::Path;

use super::options::Options;
use super::process::{Outcome, Process, Status};
use crate::model::effect::{Effect, Naming};
use crate::model::limits::Limit;
use crate::model::pattern;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::world::{Globbing, Kind, Links, Step};

const RM: Options = Options::new(
    "f|force i I interactive=? one-file-system no-preserve-root preserve-root=? r|R|recursive d|dir v|verbose",
);
const SHRED: Options = Options::new("f|force n|iterations= random-source= s|size= u remove=? v|verbose x|exact z|zero");

pub fn rm(process: &mut Process) -> Outcome {
    let parsed = process.parse(RM.abbreviated())?;
    let asks = parsed.last_of("f i") == Some("i");
    if asks && process.text_of(&process.stdin).is_ok_and(|answers| answers.is_empty()) {
        return Ok(Status::Success);
    }
    let mut succeeds = true;
    // `rm` refuses `.` and `..`.
    for word in parsed.operands.iter().filter(|word| !matches!(&*word.base_name(), "" | "." | "..")) {
        succeeds &= delete(process, word, parsed.has("r"))? || parsed.has("f");
    }
    Ok(succeeds.into())
}

/// Deletes what a word names, and says whether there may have been anything to delete.
pub fn delete(process: &mut Process, word: &Value, is_recursive: bool) -> Result<bool, Limit> {
    let stated = process.entry(word);
    let may_exist = process.view.presence(&stated).is_possible();
    let targets = match is_recursive {
        true => match process.view.dated_targets(&process.cwd, word)? {
            Some(targets) => targets,
            None => process.view.possible_targets(&process.cwd, word, Links::Keep)?,
        },
        false if process.view.is_folder(&stated.path) => return Ok(false),
        false => vec![stated],
    };
    for target in targets {
        let naming = match process.view.kind(&target.path) {
            None | Some(Kind::Folder) if is_recursive => Naming::Recursive,
            _ if is_recursive && is_unseen_copy(process, &target.path) => Naming::Recursive,
            _ if word.is_listed() || target.is_guess() => Naming::Listed,
            _ => Naming::One,
        };
        process.record(Effect::Delete { target, naming, shred: false });
    }
    Ok(may_exist)
}

/// Whether the call has moved or copied something here on another machine, where it may have been a folder.
fn is_unseen_copy(process: &Process, path: &Path) -> bool {
    let arrives = |step: &Step| match &step.effect {
        Effect::Elsewhere { effect, .. } => matches!(&**effect, Effect::Copy(copy) if copy.to.path == path),
        _ => false,
    };
    process.view.overlay.machine().is_some()
        && process.view.original(path).is_none()
        && process.trace.steps.iter().any(arrives)
}

pub fn unlink(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new(""))?;
    Ok(parsed.operands.first().map_or(Ok(false), |word| delete(process, word, false))?.into())
}

pub fn rmdir(process: &mut Process) -> Outcome {
    for word in &process.parse(Options::new(""))?.operands {
        let target = process.entry(word);
        if process.view.is_folder(&target.path) && process.view.children(&target.path)?.is_empty() {
            process.record(Effect::Delete { target, naming: Naming::One, shred: false });
        }
    }
    Ok(Status::Likely)
}

pub fn shred(process: &mut Process) -> Outcome {
    for word in &process.parse(SHRED.abbreviated())?.operands {
        let target = process.target(word);
        if !process.view.is_folder(&target.path) {
            process.record(Effect::Delete { target, naming: Naming::One, shred: true });
        }
    }
    Ok(Status::Success)
}

/// Node's `rm -rf`, which expands globs itself.
pub fn rimraf(process: &mut Process) -> Outcome {
    for word in &process.parse(Options::new(""))?.operands {
        let globbing = Globbing { recursive: true, ..Globbing::default() };
        let words = if pattern::has_wildcard(word) {
            // On Windows a backslash parts folders, and quotes nothing.
            let wildcards =
                if cfg!(windows) { word.normal_path(Notation::Windows, &process.cwd) } else { word.clone() };
            process.view.glob(&process.cwd, &wildcards, globbing)?
        } else {
            vec![word.clone()]
        };
        words.iter().try_for_each(|word| delete(process, word, true).map(drop))?;
    }
    Ok(Status::Success)
}
