//! The plain facts about OpenCode.

use crate::clients::profile::{Credentials, OffSwitch, Profile};
use crate::platform::places;
use crate::platform::shell::WindowsShell;

pub static PROFILE: Profile = Profile {
    name: "opencode",
    title: "OpenCode",
    home: || Some(places::folder("XDG_CONFIG_HOME", ".config")?.join("opencode")),
    programs: &["opencode", "opencode-ai"],
    // Any plugin can change a call after monban has seen it.
    user_settings: &["plugins", "plugin", "opencode.json", "opencode.jsonc"],
    project_settings: &[".opencode/plugins", ".opencode/plugin"],
    system_settings: &[],
    off_words: &[("opencode.json", "plugin"), ("opencode.jsonc", "plugin")],
    off_commands: &[OffSwitch::Words(&["--pure"])],
    credentials: &[Credentials {
        folder: || Some(places::folder("XDG_DATA_HOME", ".local/share")?.join("opencode")),
        usual_folder: ".local/share/opencode",
        names: &["auth.json", "mcp-auth.json"],
    }],
    transcripts: None,
    instructions: "AGENTS.md",
    markers: &["OPENCODE", "OPENCODE_PID"],
    project_variable: None,
    uses_account_shell: false,
    windows_shell: WindowsShell::GitBash,
    runs_hooks_of: &[],
    blocks_on_failure: false,
};
