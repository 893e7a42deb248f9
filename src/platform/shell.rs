//! The shells that run a line of text: finding one, and naming a program so that each of them starts it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::names;

/// The shell that is wanted on Windows. Elsewhere both are `/bin/sh`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowsShell {
    /// The bash of Git for Windows, or PowerShell where there is none.
    GitBash,
    PowerShell,
}

/// A process that runs `line`. The last resort on Windows is cmd.
pub fn running(line: &str, wanted: WindowsShell) -> Command {
    let started = |program: PathBuf, options: &[&str]| {
        let mut command = Command::new(program);
        command.args(options).arg(line);
        command
    };
    if cfg!(unix) {
        return started("/bin/sh".into(), &["-c"]);
    }
    if let Some(bash) = if wanted == WindowsShell::GitBash { git_bash() } else { None } {
        return started(bash, &["-c"]);
    }
    match ["pwsh", "powershell"].into_iter().find_map(|name| which::which(name).ok()) {
        Some(powershell) => started(powershell, &["-NoProfile", "-NonInteractive", "-Command"]),
        None => cmd(line),
    }
}

/// It is found from git, because the `bash` on `PATH` is often WSL's.
fn git_bash() -> Option<PathBuf> {
    let git = which::which("git").ok()?;
    git.ancestors().skip(2).take(2).map(|top| top.join("bin/bash.exe")).find(|bash| bash.is_file())
}

fn cmd(line: &str) -> Command {
    let mut command = Command::new("cmd.exe");
    command.args(["/d", "/s", "/c"]);
    // cmd does not read quotes as other programs do.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("\"{line}\""));
    #[cfg(unix)]
    command.arg(line);
    command
}

/// An absolute path as the first word of a command.
pub fn program_word(program: &Path) -> String {
    let text = names::to_text(program);
    if cfg!(windows) { windows_program_word(&text) } else { shell_words::quote(&text).into_owned() }
}

/// PowerShell takes a word that starts with a quote for text to print, and the `&` that mends this breaks bash and
/// cmd. All three accept quotes inside a word: `C:/Users/"Taro Yamada"/monban.exe`.
fn windows_program_word(path: &str) -> String {
    let quoted = |name: &str| {
        if name.chars().all(|c| c.is_alphanumeric() || "._-:".contains(c)) {
            name.to_owned()
        } else if name.contains(['$', '`', '“', '”', '„']) {
            // Only single quotes keep these from bash and PowerShell. No spelling also suits cmd.
            name.split('\'').map(|part| format!("'{part}'")).collect::<Vec<_>>().join("\"'\"")
        } else {
            format!("\"{name}\"")
        }
    };
    path.split('/').map(quoted).collect::<Vec<_>>().join("/")
}

/// JSON with only ASCII in it. Windows PowerShell may recode what a program prints, by the console's code page.
pub fn ascii_json(json: &str) -> String {
    let escaped = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_program_is_one_word_that_starts_with_no_quote() {
        for (path, word) in [
            ("C:/Users/山田/bin/monban.exe", "C:/Users/山田/bin/monban.exe"),
            ("C:/Users/山田　太郎/a b/monban.exe", "C:/Users/\"山田　太郎\"/\"a b\"/monban.exe"),
            ("C:/R&D (x86)/O'Neil/monban.exe", "C:/\"R&D (x86)\"/\"O'Neil\"/monban.exe"),
            ("//files/it's$/monban.exe", "//files/'it'\"'\"'s$'/monban.exe"),
        ] {
            assert_eq!(windows_program_word(path), word);
            assert_eq!(shell_words::split(word).unwrap(), [path]);
        }
    }

    #[test]
    fn escaped_json_means_the_same() {
        let value = serde_json::json!({"理由": "秘密 🔑 \\ \""});
        let escaped = ascii_json(&value.to_string());
        assert!(escaped.is_ascii());
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), value);
    }
}
