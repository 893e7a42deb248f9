//! The clients' `apply_patch`, as a tool and as a command.

use super::copy::Transfer;
use super::process::{Halt, Outcome, Process, Status};
use super::remove;
use crate::model::effect::{Copying, Effect, Writing};
use crate::model::value::Value;

#[derive(Debug, PartialEq)]
enum Operation {
    Add,
    Update { move_to: Option<Value> },
    Delete,
}

#[derive(Debug, PartialEq)]
struct FilePatch {
    operation: Operation,
    path: Value,
    /// The lines that are put in.
    added: Value,
}

/// The tool trims a header, so one may be indented, except in an update, where that makes it context.
fn parse(patch: &Value) -> Vec<FilePatch> {
    let mut files: Vec<FilePatch> = Vec::new();
    for line in patch.lines() {
        let is_updating = files.last().is_some_and(|file| matches!(file.operation, Operation::Update { .. }));
        let header = if is_updating { line } else { line.trim_start() }
            .strip_prefix("*** ")
            .and_then(|header| header.split_once(':'));
        let mut start = |operation, path: &str| {
            files.push(FilePatch { operation, path: patch.derive(path.trim()), added: Value::default() })
        };
        match header {
            Some(("Add File", path)) => start(Operation::Add, path),
            Some(("Update File", path)) => start(Operation::Update { move_to: None }, path),
            Some(("Delete File", path)) => start(Operation::Delete, path),
            Some(("Move to", path)) => {
                if let Some(FilePatch { operation: Operation::Update { move_to }, .. }) = files.last_mut() {
                    *move_to = Some(patch.derive(path.trim()));
                }
            }
            _ => {
                if let Some((file, added)) = files.last_mut().zip(line.strip_prefix('+')) {
                    file.added.push(&patch.derive(added).followed_by("\n"));
                }
            }
        }
    }
    files
}

pub fn run(process: &mut Process) -> Outcome {
    let patch = process.args.first().cloned().map_or_else(|| process.text_of(&process.stdin), Ok)?;
    let files = parse(&patch);
    files.first().ok_or(Halt::FAILS)?;
    for FilePatch { operation, path, added } in files {
        let (target, content) = (process.target(&path), Some(added));
        match operation {
            Operation::Add => process.record(Effect::Write { target, how: Writing::Whole, content }),
            Operation::Delete => _ = remove::delete(process, &path, false)?,
            Operation::Update { move_to } => {
                if let Some(destination) = &move_to {
                    Transfer::new(Copying::Move).carry_out(process, &process.entry(&path), destination)?;
                }
                let target = move_to.map_or(target, |destination| process.target(&destination));
                process.record(Effect::Write { target, how: Writing::Edit, content });
            }
        }
    }
    Ok(Status::Likely)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_headers_name_files() {
        let patch = "*** Begin Patch\r\n*** Add File: 設計 1.md \r\n+*** Delete File: a\r\n  *** Update File: b\n*** Move to: c\n@@\n *** Delete File: d\n-old\n+new\n*** Delete File: e\n*** End Patch";
        let file = |operation, path: &str, added: &str| FilePatch { operation, path: path.into(), added: added.into() };
        assert_eq!(
            parse(&patch.into()),
            [
                file(Operation::Add, "設計 1.md", "*** Delete File: a\n"),
                file(Operation::Update { move_to: Some("c".into()) }, "b", "new\n"),
                file(Operation::Delete, "e", ""),
            ]
        );
    }
}
