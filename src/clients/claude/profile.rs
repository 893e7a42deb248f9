//! The plain facts about Claude Code.

use std::path::PathBuf;

use crate::clients::profile::{Credentials, Profile};
use crate::platform::places;

pub static PROFILE: Profile = Profile {
    name: "claude",
    title: "Claude Code",
    home,
    programs: &["claude"],
    user_settings: &["settings.json"],
    project_settings: &[".claude/settings.json", ".claude/settings.local.json"],
    system_settings: &[
        "claude-code/managed-settings.json",
        "claude-code/managed-settings.d",
        "claudecode/managed-settings.json",
        "claudecode/managed-settings.d",
    ],
    off_words: &[],
    off_commands: &[&["--bare"], &["--safe-mode"]],
    credentials: Credentials { folder: home, usual_folder: ".claude", names: &[".credentials.json"] },
    transcripts: Some("projects"),
    instructions: "CLAUDE.md",
    markers: &["CLAUDECODE", "AI_AGENT", "CLAUDE_CODE_SESSION_ID"],
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    uses_account_shell: false,
    runs_hooks_of: &[],
    blocks_on_failure: true,
};

fn home() -> Option<PathBuf> {
    places::folder("CLAUDE_CONFIG_DIR", ".claude")
}
