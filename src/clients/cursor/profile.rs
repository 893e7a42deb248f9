//! The plain facts about Cursor.

use crate::clients::profile::{Credentials, Profile};
use crate::platform::places;
use crate::platform::shell::WindowsShell;

pub static PROFILE: Profile = Profile {
    name: "cursor",
    title: "Cursor",
    home: || Some(places::home()?.join(".cursor")),
    programs: &["cursor", "cursor-agent"],
    user_settings: &["hooks.json"],
    project_settings: &[".cursor/hooks.json"],
    system_settings: &["etc/cursor/hooks.json", "application support/cursor/hooks.json"],
    off_words: &[],
    off_commands: &[],
    credentials: &[Credentials {
        folder: || Some(places::folder("XDG_CONFIG_HOME", ".config")?.join("cursor")),
        usual_folder: ".cursor",
        names: &["auth.json"],
    }],
    transcripts: None,
    instructions: "AGENTS.md",
    markers: &["CURSOR_AGENT"],
    project_variable: None,
    uses_account_shell: false,
    windows_shell: WindowsShell::PowerShell,
    runs_hooks_of: &["claude"],
    blocks_on_failure: false,
};
