//! The unified diffs that `patch` and `git apply` take.

use super::process::Process;
use super::remove;
use crate::model::effect::{Effect, Writing};
use crate::model::limits::Limit;
use crate::model::value::Value;

/// Takes `strip` leading folders from each name, or with `None` all of them.
pub fn apply(process: &mut Process, diff: &Value, strip: Option<usize>) -> Result<(), Limit> {
    let name = |header: &str| {
        let path = header.split('\t').next().unwrap_or_default().trim_end();
        let path = path
            .strip_prefix('"')
            .and_then(|quoted| quoted.strip_suffix('"'))
            .map_or_else(|| path.to_owned(), super::producers::unescape);
        (path != "/dev/null").then(|| {
            Some(diff.derive(path.splitn(strip.map_or(usize::MAX, |count| count.saturating_add(1)), '/').last()?))
        })?
    };
    let mut lines = diff.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((old, new)) = line.strip_prefix("--- ").zip(lines.peek().and_then(|next| next.strip_prefix("+++ ")))
        else {
            continue;
        };
        let mut added = Value::default();
        lines.next();
        while let Some(line) = lines.next_if(|line| !line.starts_with("--- ")) {
            added.push(&line.strip_prefix('+').map(|line| diff.derive(line).followed_by("\n")).unwrap_or_default());
        }
        match (name(old), name(new)) {
            (_, Some(file)) => process.record(Effect::Write {
                target: process.target(&file),
                how: Writing::Edit,
                content: Some(added),
            }),
            (Some(file), None) => _ = remove::delete(process, &file, false)?,
            (None, None) => {}
        }
    }
    // Renames, other formats and a diff that is not known name their files in ways that are not read.
    if diff.is_known() && diff.contains("\n+++ ") && !diff.contains("\nrename from ") {
        process.view.world.allow_for_unseen_changes();
    } else {
        process.note_unseen_work();
    }
    Ok(())
}
