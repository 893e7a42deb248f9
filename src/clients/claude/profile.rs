//! The plain facts about Claude Code.

use std::path::PathBuf;

use serde_json::Value;

use crate::clients::profile::{Credentials, OffSwitch, Profile};
use crate::platform::places;
use crate::platform::shell::WindowsShell;

pub static PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    home,
    programs: &["claude", "claude-code"],
    user_settings: &["settings.json"],
    project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
    system_settings: &[
        "claude-code/managed-settings.json",
        "claude-code/managed-settings.d",
        "claudecode/managed-settings.json",
        "claudecode/managed-settings.d",
    ],
    off_words: &[],
    off_commands: &[
        OffSwitch::Words(&["--bare"]),
        OffSwitch::Words(&["--safe-mode"]),
        OffSwitch::Words(&["--restricted"]),
        OffSwitch::Words(&["plugin", "disable", "monban"]),
        OffSwitch::Words(&["plugin", "disable", "--all"]),
        OffSwitch::Words(&["plugin", "uninstall", "monban"]),
        OffSwitch::Words(&["plugin", "remove", "monban"]),
        OffSwitch::Option { names: &["--settings"], turns_off: disables_hooks },
        OffSwitch::Option { names: &["--setting-sources"], turns_off: leaves_out_a_scope },
    ],
    credentials: &[Credentials { folder: home, usual_folder: ".claude", names: &[".credentials.json"] }],
    transcripts: Some("projects"),
    instructions: "CLAUDE.md",
    markers: &["CLAUDECODE", "AI_AGENT", "CLAUDE_CODE_SESSION_ID"],
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    uses_account_shell: false,
    windows_shell: WindowsShell::GitBash,
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

fn home() -> Option<PathBuf> {
    places::folder("CLAUDE_CONFIG_DIR", ".claude")
}

fn disables_hooks(settings: &str) -> bool {
    serde_json::from_str::<Value>(settings).is_ok_and(|settings| settings["disableAllHooks"] == true)
}

/// monban may be registered at either.
fn leaves_out_a_scope(sources: &str) -> bool {
    ["user", "project"].iter().any(|scope| sources.split(',').all(|source| source.trim() != *scope))
}
