//! The shell languages that a command can be written in.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The shell that a client runs commands in on Linux and macOS, which is bash or zsh.
    UserShell,
    /// The shell that a client runs commands in on Windows. It is mostly PowerShell, but may be Git Bash or cmd.
    WindowsShell,
    /// Also `sh`, `dash` and `ksh`, whose commands bash reads alike.
    #[default]
    Bash,
    Zsh,
    PowerShell,
    Cmd,
}

impl Dialect {
    /// The shell that most clients run commands in, whatever the tool is called.
    pub const OF_THE_SYSTEM: Self = if cfg!(windows) { Self::WindowsShell } else { Self::UserShell };

    pub fn is_likely_powershell(self) -> bool {
        matches!(self, Self::PowerShell | Self::WindowsShell)
    }
}
