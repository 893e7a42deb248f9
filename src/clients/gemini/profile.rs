//! The plain facts about Gemini CLI.

use std::path::PathBuf;

use crate::clients::profile::{Credentials, Profile};
use crate::platform::places;
use crate::platform::shell::WindowsShell;

pub static PROFILE: Profile = Profile {
    name: "gemini",
    title: "Gemini CLI",
    home,
    programs: &["gemini"],
    user_settings: &["settings.json", "trustedFolders.json"],
    project_settings: &[".gemini/settings.json"],
    system_settings: &[
        "gemini-cli/settings.json",
        "gemini-cli/system-defaults.json",
        "geminicli/settings.json",
        "geminicli/system-defaults.json",
    ],
    off_words: &[],
    off_commands: &[],
    credentials: &[Credentials {
        folder: home,
        usual_folder: ".gemini",
        names: &["oauth_creds.json", "gemini-credentials.json", "mcp-oauth-tokens.json"],
    }],
    transcripts: Some("tmp"),
    instructions: "GEMINI.md",
    markers: &["GEMINI_CLI"],
    project_variable: None,
    uses_account_shell: false,
    windows_shell: WindowsShell::PowerShell,
    // `gemini hooks migrate` copies them as they are.
    runs_hooks_of: &["claude"],
    blocks_on_failure: false,
};

fn home() -> Option<PathBuf> {
    Some(places::folder("GEMINI_CLI_HOME", "")?.join(".gemini"))
}
