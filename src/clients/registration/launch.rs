//! The shell command that starts monban: writing one, and knowing one when it is seen.

use std::path::{Component, Path, PathBuf};
use std::{env, io};

use serde_json::{Value, json};

use super::definition::{PRE_TOOL_USE, STATUS_MESSAGE};
use crate::clients::registration::client::Client;
use crate::model::message::Language;

const NAME: &str = "monban";
/// Where installers put a program, and a client started from a desktop does not look.
const USUAL_PLACES: [&str; 2] = ["~/.cargo/bin/monban", "~/.local/bin/monban"];

/// What a shared command does on a machine without monban.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absent {
    Silent,
    Tell,
    Deny,
}

/// This program's path as the user named it. A package manager's symlink outlives the version behind it.
pub fn own_path() -> io::Result<PathBuf> {
    let real = env::current_exe()?.canonicalize()?;
    let named = env::args_os().next().and_then(|name| which::which(name).ok());
    let plain = |path: &PathBuf| path.is_absolute() && !path.components().any(|part| part == Component::ParentDir);
    let named = named.filter(|path| plain(path) && same_file(path, &real));
    Ok(named.map_or(real, |path| path.components().collect()))
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

pub fn direct(program: &Path, client: Client) -> String {
    format!("{} {}", shell_words::quote(&program.to_string_lossy()), hook_arguments(client))
}

/// A command with no personal path. Codex gives it to the account's own shell, so it is valid in fish too.
pub fn portable(client: Client, absent: Absent) -> String {
    // The file is shared, so its text must not depend on the locale of whoever wrote it.
    let notice = m::monban_is_absent();
    let notice = notice.text(Language::En);
    let last = match absent {
        Absent::Silent => return format!("{}; exit 0", search(&hook_arguments(client))),
        Absent::Tell => json!({"systemMessage": notice}),
        Absent::Deny => json!({"hookSpecificOutput":
            {"hookEventName": PRE_TOOL_USE, "permissionDecision": "deny", "permissionDecisionReason": notice}}),
    };
    format!("{}; echo {}", search(&hook_arguments(client)), shell_words::quote(&last.to_string()))
}

fn search(arguments: &str) -> String {
    let elsewhere = USUAL_PLACES.map(|path| format!("; test -x {path} && exec {path} {arguments}"));
    format!("command -v {NAME} >/dev/null && exec {NAME} {arguments}{}", elsewhere.concat())
}

fn hook_arguments(client: Client) -> String {
    format!("hook --agent {}", client.name())
}

/// A registered command that starts monban.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// What the client runs, as shell text.
    pub command: String,
    pub form: Form,
    /// The value of `--agent`.
    pub agent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// The program and its arguments, and nothing else. The program is unquoted, but not expanded.
    Direct { program: String },
    /// Exactly what [`portable`] writes.
    Portable,
    /// Somebody's own command line with `monban hook` in it, which is theirs to change.
    Custom,
}

impl Launch {
    /// Reads a handler object. `None` means that the handler is not monban's.
    pub fn of(handler: &Value, client: Client) -> Option<Self> {
        let mut command = handler["command"].as_str()?.trim().to_owned();
        // With `args`, Claude Code starts the program itself. Codex ignores them.
        if let (Client::Claude, Some(arguments)) = (client, handler["args"].as_array()) {
            command =
                shell_words::join([command.as_str()].into_iter().chain(arguments.iter().filter_map(Value::as_str)));
        }
        let words = shell_words::split(&command).ok()?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let agent = words
            .iter()
            .zip(words.iter().skip(1).map(Some).chain([None]))
            .find_map(|(&word, next)| if word == "--agent" { next.copied() } else { word.strip_prefix("--agent=") });
        // A binary may have been renamed, as a downloaded one often is.
        let labelled = handler["statusMessage"] == STATUS_MESSAGE;
        let form = match words[..] {
            _ if is_portable(&command) => Form::Portable,
            [program, "hook", "--agent", "claude" | "codex"] if labelled => Form::Direct { program: program.into() },
            [program]
            | [program, "hook"]
            | [program, "hook", "--agent", "claude" | "codex"]
            | [program, "hook", "--agent=claude" | "--agent=codex"]
                if is_monban(program) =>
            {
                Form::Direct { program: program.into() }
            }
            _ if words.windows(2).any(|pair| matches!(pair, [program, "hook"] if is_monban(program))) => Form::Custom,
            _ => return None,
        };
        let agent = agent.map(|name| name.trim_end_matches(';').to_owned());
        Some(Self { command, form, agent })
    }

    /// Whether `install` and `uninstall` may change it.
    pub fn is_managed(&self) -> bool {
        self.form != Form::Custom
    }

    /// Whether running it can start nothing but the monban that this user installed.
    pub fn is_self_evident(&self) -> bool {
        match &self.form {
            Form::Portable => true,
            Form::Direct { program } => {
                program == NAME || env::current_exe().is_ok_and(|own| same_file(Path::new(program), &own))
            }
            Form::Custom => false,
        }
    }

    /// The same command, asking for the version.
    pub fn version_command(&self) -> Option<String> {
        match &self.form {
            Form::Portable => Some(format!("{}; exit 127", search("--version"))),
            Form::Direct { program } => {
                let bare = shell_words::split(&self.command).is_ok_and(|words| words == [program.as_str()]);
                let start =
                    self.command.rsplit_once(" hook").filter(|_| !bare).map_or(&*self.command, |(start, _)| start);
                Some(format!("{start} --version"))
            }
            Form::Custom => None,
        }
    }
}

fn is_monban(program: &str) -> bool {
    Path::new(program).file_name().is_some_and(|name| name == NAME)
}

fn is_portable(command: &str) -> bool {
    let written_for = |client| [Absent::Silent, Absent::Tell, Absent::Deny].map(|absent| portable(client, absent));
    [Client::Claude, Client::Codex].into_iter().flat_map(written_for).any(|written| written == command)
}

mod m {
    crate::messages! {
        monban_is_absent() {
            en: "This project is guarded by monban, which is not installed here. Install monban and put it on PATH.",
            ja: "このプロジェクトは monban で保護されていますが、この環境にはありません。monban をインストールして PATH に加えてください。",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(handler: Value) -> Option<Form> {
        Launch::of(&handler, Client::Claude).map(|launch| launch.form)
    }

    fn direct(program: &str) -> Option<Form> {
        Some(Form::Direct { program: program.into() })
    }

    #[test]
    fn only_commands_that_start_monban_are_known() {
        for (command, expected) in [
            ("monban", direct("monban")),
            ("monban hook --agent=codex", direct("monban")),
            ("'/a b/monban' hook --agent claude", direct("/a b/monban")),
            ("\"$HOME/bin/monban\" hook", direct("$HOME/bin/monban")),
            (&portable(Client::Codex, Absent::Deny), Some(Form::Portable)),
            ("LANG=ja_JP monban hook", Some(Form::Custom)),
            ("monban hook --agent claude && notify", Some(Form::Custom)),
            ("monban log --json", None),
            ("not-monban hook", None),
            ("/opt/monban/audit hook --agent claude", None),
            ("echo 'monban hook'", None),
            ("monban 'hook", None),
        ] {
            assert_eq!(form(json!({"command": command})), expected, "{command}");
        }
        assert_eq!(form(json!({"command": "/a b/monban", "args": ["hook"]})), direct("/a b/monban"));
        let renamed = json!({"command": "/bin/monban-linux hook --agent claude", "statusMessage": "monban"});
        assert_eq!(form(renamed), direct("/bin/monban-linux"));
    }

    #[test]
    fn the_version_is_asked_of_the_same_program() {
        for (command, expected) in [
            ("~/bin/monban hook --agent codex", "~/bin/monban --version"),
            ("'/my hooks/monban' hook", "'/my hooks/monban' --version"),
            ("'/my hooks/monban'", "'/my hooks/monban' --version"),
        ] {
            let launch = Launch::of(&json!({"command": command}), Client::Codex).unwrap();
            assert_eq!(launch.version_command().as_deref(), Some(expected));
        }
    }
}
