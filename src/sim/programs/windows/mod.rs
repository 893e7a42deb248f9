//! The programs of Windows, and what PowerShell and cmd share with them.

mod command_line;
mod copies;
mod files;
mod launch;
mod shells;
mod tools;

pub use command_line::{Switches, script_text, split_command_line, windows_variable};
pub use files::{Wanted, is_on_absent_drive, matching, matching_in, put};
pub use launch::{as_on_windows, downloaded_program, is_find_switch};
pub use shells::script_by_extension;

use super::process::Program;
use super::unmodelled;

pub fn find(name: &str) -> Option<Program> {
    Some(match name.to_ascii_lowercase().trim_end_matches(".exe").trim_end_matches(".com") {
        "pwsh" | "powershell" => shells::powershell,
        "cmd" => shells::cmd,
        "wsl" => shells::wsl,
        "robocopy" => copies::robocopy,
        "xcopy" => copies::xcopy,
        "findstr" => tools::findstr,
        "forfiles" => tools::forfiles,
        "format" => tools::format,
        "icacls" | "takeown" | "attrib" => tools::change_access,
        "tasklist" | "systeminfo" | "ipconfig" | "chcp" => unmodelled::harmless,
        _ => return None,
    })
}
