//! The plain facts about Codex.

use std::path::PathBuf;

use crate::clients::profile::{Credentials, OffSwitch, Profile};
use crate::clients::registration::toml;
use crate::platform::places;
use crate::platform::shell::WindowsShell;

/// The feature's name, and its older one.
pub const HOOK_FEATURES: [&str; 2] = ["hooks", "codex_hooks"];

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
        OffSwitch::Words(&["features", "disable", "hooks"]),
        OffSwitch::Words(&["features", "disable", "codex_hooks"]),
        // The trust in each hook is kept in that file.
        OffSwitch::Words(&["--ignore-user-config"]),
        OffSwitch::Option { names: &["--disable"], turns_off: |feature| HOOK_FEATURES.contains(&feature) },
        OffSwitch::Option { names: &["-c", "--config"], turns_off: disables_hooks },
    ],
    credentials: &[Credentials { folder: home, usual_folder: ".codex", names: &["auth.json"] }],
    transcripts: Some("sessions"),
    instructions: "AGENTS.md",
    markers: &["CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID", "CODEX_CI"],
    project_variable: None,
    uses_account_shell: true,
    windows_shell: WindowsShell::PowerShell,
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

fn home() -> Option<PathBuf> {
    places::folder("CODEX_HOME", ".codex")
}

fn disables_hooks(setting: &str) -> bool {
    toml::parse(setting).is_ok_and(|config| HOOK_FEATURES.iter().any(|name| config["features"][name] == false))
}
