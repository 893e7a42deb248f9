//! The aliases in gh's settings file.

use crate::model::value::Value;
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::programs::wrappers;

/// Follows one of the user's aliases, which cannot take the name of a built-in command.
pub fn follow(process: &mut Process, name: &str, arguments: &[Value]) -> Option<Outcome> {
    const BUILT_IN: &[&str] =
        &["pr", "issue", "repo", "release", "run", "workflow", "gist", "auth", "search", "co", "alias"];
    if process.name != "gh" || BUILT_IN.contains(&name) {
        return None;
    }
    let folder = (process.variable("GH_CONFIG_DIR"))
        .or_else(|| Some(process.variable("XDG_CONFIG_HOME")?.followed_by("/gh")))
        .or_else(|| Some(process.variable("HOME")?.followed_by("/.config/gh")))?;
    let settings = process.view.read(&process.target(&folder.followed_by("/config.yml")).path)?;
    let mut aliases = settings
        .lines()
        .skip_while(|line| line.trim_end() != "aliases:")
        .skip(1)
        .take_while(|line| line.starts_with(' '));
    let text = aliases.find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(':'))?.trim();
    let text = ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    if let Some(script) = text.strip_prefix('!') {
        process.start([&["sh".into(), "-c".into(), script.into(), "gh".into()], arguments].concat());
    } else {
        let mut words = wrappers::split(&Value::from(text).after("gh "));
        for (index, argument) in arguments.iter().enumerate() {
            let placeholder = format!("${}", index + 1);
            if text.contains(&placeholder) {
                words = words.iter().map(|word| word.substitute(&placeholder, argument)).collect();
            } else {
                words.push(argument.clone());
            }
        }
        process.start(words);
    }
    Some(Ok(Status::Success))
}
