//! The targets that the call itself has switched to, as `kubectl config use-context` does.
//!
//! A choice is kept as a file that no disk has, so it follows the branches of the call as real files do.

use std::path::{Path, PathBuf};

use super::line::Line;
use super::tool::Selects;
use crate::model::value::Value;
use crate::sim::programs::process::Process;

fn file_of(choice: &str) -> PathBuf {
    Path::new("/dev/fd/choices").join(choice.replace('/', ":"))
}

pub fn get(process: &Process, choice: &str) -> Option<Value> {
    process.view.read(&file_of(choice))
}

pub fn set(process: &mut Process, choice: &str, value: Value) {
    process.view.fill(&file_of(choice), value.into());
}

pub fn select(process: &mut Process, line: &Line, selects: &Selects) {
    let given = line.values(selects.options).into_iter().next().or_else(|| line.operands.first().cloned());
    if let Some(value) = given.or_else(|| (!selects.default.is_empty()).then(|| selects.default.into())) {
        set(process, selects.choice, value.after(selects.prefix));
    }
}
