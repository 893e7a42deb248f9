//! The plain facts about Copilot CLI.

use std::path::PathBuf;

use crate::clients::profile::{Credentials, Profile};
use crate::platform::places;
use crate::platform::shell::WindowsShell;

pub static PROFILE: Profile = Profile {
    name: "copilot",
    title: "Copilot CLI",
    home,
    programs: &["copilot"],
    user_settings: &["hooks", "settings.json", "config.json"],
    project_settings: &[".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    system_settings: &[],
    off_words: &[],
    off_commands: &[],
    credentials: &[
        Credentials { folder: home, usual_folder: ".copilot", names: &["config.json"] },
        // Its plugins for editors share these.
        Credentials {
            folder: || Some(places::folder("XDG_CONFIG_HOME", ".config")?.join("github-copilot")),
            usual_folder: "github-copilot",
            names: &["apps.json", "hosts.json"],
        },
    ],
    transcripts: Some("session-state"),
    instructions: ".github/copilot-instructions.md",
    markers: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    project_variable: None,
    uses_account_shell: false,
    windows_shell: WindowsShell::PowerShell,
    runs_hooks_of: &["claude", "vscode"],
    blocks_on_failure: true,
};

fn home() -> Option<PathBuf> {
    places::folder("COPILOT_HOME", ".copilot")
}
