//! The shell languages that a command can be written in.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The shell that a client runs commands in on Linux and macOS, which is bash or zsh.
    UserShell,
    /// Also `sh`, `dash` and `ksh`, whose commands bash reads alike.
    #[default]
    Bash,
    Zsh,
    PowerShell,
    Cmd,
}
