//! Claude Code's hook settings, and the many places that can turn hooks off.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::answer::answer;
use super::profile::PROFILE;
use crate::clients::profile::Moment;
use crate::clients::protocol::json::Fields;
use crate::clients::registration::format::HookFormat;
use crate::clients::registration::interface::{Purpose, Scope};
use crate::clients::registration::layout::{LABEL, Layout, Nesting, Role, Slot};
use crate::clients::registration::settings::consult;
use crate::clients::registration::sources::{self, Sources, hooks_off};
use crate::model::diagnosis::Check;
use crate::model::message::Message;
use crate::model::reply::Reply;

const MANAGED_FOLDERS: &[&str] = if cfg!(windows) {
    &["C:/Program Files/ClaudeCode"]
} else {
    &["/etc/claude-code", "/Library/Application Support/ClaudeCode"]
};
const OFF_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
const DISABLE: &str = "disableAllHooks";
const LOCAL: &str = "settings.local.json";

static LAYOUT: Layout = Layout {
    profile: &PROFILE,
    slots: &[
        Slot::awaited("PreToolUse", Moment::BeforeCall),
        Slot::awaited("Stop", Moment::Stop),
        Slot::awaited("SubagentStop", Moment::SubagentStop),
        Slot::awaited("SessionStart", Moment::SessionStart),
        Slot::awaited("SessionEnd", Moment::SessionEnd),
        Slot { event: "SessionStart", moment: Moment::SessionStart, role: Role::Checkpoint },
        Slot { event: "UserPromptSubmit", moment: Moment::Prompt, role: Role::Background },
        Slot::awaited("PostToolUse", Moment::AfterCall),
        Slot::awaited("PostToolUseFailure", Moment::AfterFailure),
    ],
    user_files: &["settings.json"],
    project_folder: ".claude",
    project_files: &["settings.json", LOCAL],
    mends_any_file: false,
    nesting: Nesting::Groups,
    allows_comments: false,
    timeout_units: 1,
    has_args_and_if: true,
    failure_objects: false,
    matcher_separators: &['|', ','],
    judged_tools: &[
        &["Bash"],
        &["Monitor"],
        &["Read"],
        &["Write"],
        &["Edit"],
        &["NotebookEdit"],
        &["Grep"],
        &["mcp__server__tool"],
    ],
};

pub struct Hooks;

impl HookFormat for Hooks {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    fn handler(&self, _: &Slot, command: String, blocks: bool) -> Value {
        let mut handler = json!({"type": "command", "command": command, "statusMessage": LABEL});
        if blocks {
            handler["onFailure"] = json!("block");
        }
        handler
    }

    fn fixed_answer(&self, moment: Moment, reply: &Reply) -> Option<String> {
        answer(&Fields::default(), moment, reply)
    }

    fn review(&self, sources: &mut Sources, _: Purpose) -> Vec<Check> {
        let root = sources.root().to_owned();
        sources.unload_above_the_start(|source| source.level == root && source.settings.path.ends_with(LOCAL));
        let managed: Vec<_> = MANAGED_FOLDERS.iter().flat_map(|folder| managed_settings(Path::new(folder))).collect();
        Vec::from_iter(off_switch(sources, &managed).or_else(|| sources::off_by_variable(&OFF_VARIABLES)))
    }

    fn project_note(&self, root: &Path) -> Option<Message> {
        Some(sources::subfolder_note(&LAYOUT, root))
    }
}

/// An administrator's files with their content, in the order in which each overrides the last.
fn managed_settings(folder: &Path) -> Vec<(PathBuf, Value)> {
    let entries = folder.join("managed-settings.d").read_dir().into_iter().flatten().flatten();
    let is_read = |name: &str| name.ends_with(".json") && !name.starts_with('.');
    let mut files: Vec<_> =
        entries.filter(|entry| is_read(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect();
    files.sort();
    files.insert(0, folder.join("managed-settings.json"));
    files.into_iter().map(|file| (file.clone(), consult(&file))).collect()
}

fn off_switch(sources: &Sources, managed: &[(PathBuf, Value)]) -> Option<Check> {
    let managed: Vec<_> = managed.iter().map(|(path, value)| (&**path, value)).collect();
    let own = sources.loaded().map(|source| (&*source.settings.path, &source.settings.value));
    let all: Vec<_> = own.chain(managed.iter().copied()).collect();
    // The last file that has a setting decides it.
    let turned_on = |files: &[(&Path, &Value)], pointer: &str| {
        let (path, value) = files.iter().rev().find_map(|(path, value)| Some((path, value.pointer(pointer)?)))?;
        let is_on = match value {
            Value::String(text) => pointer.starts_with("/env/") && sources::is_on(text),
            Value::Array(parts) => parts.contains(&json!("hooks")),
            _ => *value == true || *value == 1,
        };
        is_on.then(|| hooks_off(pointer.rsplit('/').next().unwrap_or_default(), path))
    };
    // A project cannot turn on what the user has turned off.
    let by_user = sources.loaded().find(|source| source.scope == Scope::User && source.settings.value[DISABLE] == true);
    by_user
        .map(|source| hooks_off(DISABLE, &source.settings.path))
        .or_else(|| turned_on(&all, &format!("/{DISABLE}")))
        .or_else(|| OFF_VARIABLES.iter().find_map(|name| turned_on(&all, &format!("/env/{name}"))))
        .or_else(|| {
            ["/allowManagedHooksOnly", "/strictPluginOnlyCustomization"].iter().find_map(|key| turned_on(&managed, key))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_the_managed_files_decides() {
        let folder = tempfile::tempdir().unwrap();
        let sources = Sources { folder: PathBuf::new(), files: Vec::new(), broken: Vec::new(), only: None };
        std::fs::create_dir(folder.path().join("managed-settings.d")).unwrap();
        for (name, content, is_off) in [
            ("managed-settings.json", r#"{"disableAllHooks": true}"#, true),
            ("managed-settings.d/10.json", r#"{"disableAllHooks": false}"#, false),
            ("managed-settings.d/20.json.bak", r#"{"disableAllHooks": true}"#, false),
            ("managed-settings.d/20.json", r#"{"allowManagedHooksOnly": true}"#, true),
        ] {
            std::fs::write(folder.path().join(name), content).unwrap();
            assert_eq!(off_switch(&sources, &managed_settings(folder.path())).is_some(), is_off, "{name}");
        }
    }
}
