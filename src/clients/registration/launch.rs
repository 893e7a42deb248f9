//! The shell command that starts monban: writing one, and knowing one when it is seen.

use std::path::{Component, Path, PathBuf};
use std::{env, io};

use serde_json::Value;

use super::layout::LABEL;
use crate::clients::profile::Profile;
use crate::model::message::Message;
use crate::platform::names;
use crate::platform::places::{self, shown};
use crate::platform::shell::{self, WindowsShell};

const NAME: &str = "monban";
/// Where installers put a program, and a client started from a desktop does not look.
const USUAL_PLACES: [&str; 2] = ["~/.cargo/bin/monban", "~/.local/bin/monban"];
/// Where `install` keeps a copy of a packaged binary, on Unix and on Windows.
const KEPT_COPIES: [&str; 2] = ["~/.local/share/monban/bin/monban", "~/AppData/Local/monban/bin/monban.exe"];

const CHECKPOINT: &str = "--checkpoint";
/// Windows PowerShell has no `||`. A POSIX shell reads this too, and the space tells it from the end of [`portable`].
const WHATEVER_HAPPENS_IN_POWERSHELL: &str = " ; exit 0";

/// The order in which a project's command looks for monban.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    PathFirst,
    /// For a team that installs from a package. What npm puts on `PATH` starts Node, and `npx` puts nothing there.
    KeptCopyFirst,
}

impl Search {
    pub const ALL: [Self; 2] = [Self::PathFirst, Self::KeptCopyFirst];

    pub fn programs(self) -> impl Iterator<Item = &'static str> {
        let first: &[&str] = if self == Self::KeptCopyFirst { &KEPT_COPIES } else { &[] };
        first.iter().copied().chain([NAME]).chain(USUAL_PLACES)
    }

    /// Shell text that becomes the first program that is found.
    fn command(self, arguments: &str) -> String {
        let attempt = |program| match program {
            NAME => format!("command -v {NAME} >/dev/null && exec {NAME} {arguments}"),
            path => format!("test -x {path} && exec {path} {arguments}"),
        };
        Vec::from_iter(self.programs().map(attempt)).join("; ")
    }
}

/// This program's path as the user named it. A package manager's symlink outlives the version behind it.
pub fn own_path() -> io::Result<PathBuf> {
    let real = places::own_program()?;
    let named = env::args_os().next().and_then(|name| which::which(name).ok()).map(names::normal);
    let plain = |path: &PathBuf| path.is_absolute() && !path.components().any(|part| part == Component::ParentDir);
    let named = named.filter(|path| plain(path) && same_file(path, &real));
    Ok(named.map_or(real, |path| path.components().collect()))
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

pub fn arguments(client: &Profile, is_checkpoint: bool) -> String {
    let arguments = format!("hook --agent {}", client.name);
    if is_checkpoint { format!("{arguments} {CHECKPOINT}") } else { arguments }
}

pub fn direct(program: &Path, arguments: &str) -> String {
    format!("{} {arguments}", shell::program_word(program))
}

/// The command for a project's settings. PowerShell cannot read [`portable`], and every shell can read a bare name.
pub fn shared(client: &Profile, search: Search, arguments: &str, when_absent: Option<&str>) -> String {
    if cfg!(windows) && client.windows_shell == WindowsShell::PowerShell {
        format!("{NAME} {arguments}")
    } else {
        portable(search, arguments, when_absent)
    }
}

/// A command with no personal path, which prints `when_absent` on a machine without monban.
/// A client may give it to the account's own shell, so it is valid in fish too.
pub fn portable(search: Search, arguments: &str, when_absent: Option<&str>) -> String {
    match when_absent {
        Some(answer) => format!("{}; echo {}", search.command(arguments), shell_words::quote(answer)),
        None => format!("{}; exit 0", search.command(arguments)),
    }
}

/// The same command, which exits with 0 whatever happens.
pub fn never_failing(command: &str) -> String {
    if search_in(command).is_some() {
        format!("({command}) || true")
    } else if cfg!(windows) {
        format!("{command}{WHATEVER_HAPPENS_IN_POWERSHELL}")
    } else {
        format!("{command} || true")
    }
}

pub fn own_command_remains(file: &Path) -> Message {
    m::own_command_remains(shown(file))
}

/// A registered command that starts monban.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// What the client runs, as shell text.
    pub command: String,
    pub form: Form,
    /// The value of `--agent`.
    pub agent: Option<String>,
    /// It asks for the checkpoint alone.
    pub is_checkpoint: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// The program and its arguments, and nothing else. The program is unquoted, but not expanded.
    Direct { program: String },
    /// Exactly what [`portable`] writes.
    Portable(Search),
    /// Somebody's own command line with `monban hook` in it, which is theirs to change.
    Custom,
}

impl Launch {
    /// Reads a handler object. `None` means that the handler is not monban's.
    pub fn of(handler: &Value, has_args: bool) -> Option<Self> {
        let mut command = handler["command"].as_str()?.trim().to_owned();
        if let (true, Some(arguments)) = (has_args, handler["args"].as_array()) {
            command =
                shell_words::join([command.as_str()].into_iter().chain(arguments.iter().filter_map(Value::as_str)));
        }
        // A binary may have been renamed, as a downloaded one often is.
        Self::of_command(command, handler["statusMessage"] == LABEL || handler["name"] == LABEL)
    }

    /// `is_labelled` says that the program is monban, whatever it is called.
    pub fn of_command(command: String, is_labelled: bool) -> Option<Self> {
        let inner = [" || true", WHATEVER_HAPPENS_IN_POWERSHELL].iter().find_map(|end| command.strip_suffix(end));
        let inner = inner.unwrap_or(&command);
        let inner = inner.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(inner);
        let words = shell_words::split(inner).ok()?;
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        let is_checkpoint = words.iter().any(|word| word.trim_end_matches(';') == CHECKPOINT);
        words.retain(|word| *word != CHECKPOINT);
        let agent = words
            .iter()
            .zip(words.iter().skip(1).map(Some).chain([None]))
            .find_map(|(&word, next)| if word == "--agent" { next.copied() } else { word.strip_prefix("--agent=") })
            .map(|name| name.trim_end_matches(';').to_owned());
        let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase());
        let form = match words[..] {
            _ if let Some(search) = search_in(inner) => Form::Portable(search),
            [program, "hook", "--agent", name]
                if is_name(name) && (is_labelled || is_named_after_monban(program) || is_monban(program)) =>
            {
                Form::Direct { program: program.into() }
            }
            [program, "hook", option] if option.strip_prefix("--agent=").is_some_and(is_name) && is_monban(program) => {
                Form::Direct { program: program.into() }
            }
            [program] | [program, "hook"] if is_monban(program) => Form::Direct { program: program.into() },
            _ if words.windows(2).any(|pair| matches!(pair, [program, "hook"] if is_monban(program))) => Form::Custom,
            _ => return None,
        };
        Some(Self { command, form, agent, is_checkpoint })
    }

    /// Whether `install` and `uninstall` may change it.
    pub fn is_managed(&self) -> bool {
        self.form != Form::Custom
    }

    /// Whether running it can start nothing but the monban that this user installed.
    pub fn is_self_evident(&self) -> bool {
        match &self.form {
            Form::Portable(_) => true,
            Form::Direct { program } => {
                program == NAME || env::current_exe().is_ok_and(|own| same_file(Path::new(program), &own))
            }
            Form::Custom => false,
        }
    }

    /// The same command, asking for the version.
    pub fn version_command(&self) -> Option<String> {
        match &self.form {
            Form::Portable(search) => Some(format!("{}; exit 127", search.command("--version"))),
            Form::Direct { program } => {
                let bare = shell_words::split(&self.command).is_ok_and(|words| words == [program.as_str()]);
                let start = match self.command.rsplit_once(" hook") {
                    Some((start, _)) if !bare => start,
                    _ => &self.command,
                };
                Some(format!("{start} --version"))
            }
            Form::Custom => None,
        }
    }
}

fn is_monban(program: &str) -> bool {
    name_of(program) == NAME || name_of(program).eq_ignore_ascii_case("monban.exe")
}

/// As `monban-linux-x64` is. Not every client has a place for a label.
fn is_named_after_monban(program: &str) -> bool {
    name_of(program).starts_with(NAME)
}

fn name_of(program: &str) -> &str {
    program.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// `None` unless [`portable`] wrote the command.
/// The parts that vary are taken out and put through [`portable`] again, so that nothing else can hide in them.
fn search_in(command: &str) -> Option<Search> {
    let (arguments, _) = command.split_once(&format!("exec {NAME} "))?.1.split_once(';')?;
    let answer = shell_words::split(command).unwrap_or_default().pop();
    let is_plain = arguments.starts_with("hook --agent ")
        && arguments.bytes().all(|byte| byte.is_ascii_lowercase() || matches!(byte, b' ' | b'-'));
    let is_written_by =
        |search| [None, answer.as_deref()].into_iter().any(|answer| portable(search, arguments, answer) == command);
    Search::ALL.into_iter().find(|&search| is_plain && is_written_by(search))
}

mod m {
    crate::messages! {
        own_command_remains(path) {
            en: "{path} calls monban in a way that monban did not write. Take that out by hand.",
            ja: "{path} には、monban が書いたものではない monban の呼び出しがあります。手作業で取り除いてください。",
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Search::{KeptCopyFirst, PathFirst};
    use super::*;

    fn form(handler: Value) -> Option<Form> {
        Launch::of(&handler, true).map(|launch| launch.form)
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
            (&never_failing(&portable(PathFirst, "hook --agent any", Some("{}"))), Some(Form::Portable(PathFirst))),
            (&never_failing(&portable(KeptCopyFirst, "hook --agent any", None)), Some(Form::Portable(KeptCopyFirst))),
            (&format!("{}; true", portable(PathFirst, "hook --agent any", None)), Some(Form::Custom)),
            ("monban hook --agent any --checkpoint || true", direct("monban")),
            ("C:/\"a b\"/monban.exe hook --agent any ; exit 0", direct("C:/a b/monban.exe")),
            ("LANG=ja_JP monban hook", Some(Form::Custom)),
            ("monban hook --agent claude && notify", Some(Form::Custom)),
            ("/bin/monban-linux hook --agent any", direct("/bin/monban-linux")),
            ("monban-notify hook", None),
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
            let launch = Launch::of(&json!({"command": command}), false).unwrap();
            assert_eq!(launch.version_command().as_deref(), Some(expected));
        }
    }
}
