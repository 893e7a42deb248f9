//! The plain facts about Codex.

use std::path::PathBuf;

use crate::clients::profile::{Credentials, Profile};
use crate::platform::places;

pub static PROFILE: Profile = Profile {
    name: "codex",
    title: "Codex",
    home,
    programs: &["codex"],
    user_settings: &["hooks.json", "config.toml"],
    project_settings: &[".codex/hooks.json", ".codex/config.toml"],
    system_settings: &["etc/codex"],
    off_words: &[],
    off_commands: &[
        &["features", "disable", "hooks"],
        &["features", "disable", "codex_hooks"],
        &["--disable", "hooks"],
        &["--disable=hooks"],
        &["features.hooks=false"],
    ],
    credentials: Credentials { folder: home, usual_folder: ".codex", names: &["auth.json"] },
    transcripts: Some("sessions"),
    instructions: "AGENTS.md",
    markers: &["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI"],
    project_variable: None,
    uses_account_shell: true,
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

fn home() -> Option<PathBuf> {
    places::folder("CODEX_HOME", ".codex")
}
