//! The `match` lists of a policy file, which name commands.

use std::borrow::Cow;

use super::as_meant;
use super::command_words::{CommandWords, Opt};
use super::problem::shortened;
use crate::model::message::Message;
use crate::model::pattern;
use crate::platform::names;

/// Options that only skip a question or change what is printed, so an exception holds with them too.
#[rustfmt::skip]
const IDLE_OPTIONS: [&str; 10] = [
    "--quiet", "--verbose", "--no-color", "-no-color", "--yes", "--no-input", "--noinput", "--if-exists", "-auto-approve", "--auto-approve",
];

const PYTHON: &str = "python";

/// Each is a program and further words, split as a shell would. Any word may have wildcards.
#[derive(Debug)]
pub struct CommandPatterns(pub Vec<String>);

impl CommandPatterns {
    /// Fails on a pattern that no command could match.
    pub fn new(given: Vec<String>) -> Result<Self, Message> {
        Ok(Self(given.iter().map(|text| Self::as_meant(text)).collect::<Result<Vec<_>, _>>()?.concat()))
    }

    pub(super) fn as_meant(text: &str) -> as_meant::Meant {
        // Inside quotes, spaces and braces are meant as they stand.
        let is_quoted = text.contains(['"', '\'']);
        let meant = if is_quoted { vec![text.to_owned()] } else { as_meant::braces(&as_meant::plain_spaces(text))? };
        meant.iter().map(|text| check(text, is_quoted).map(|()| text.trim().to_owned())).collect()
    }

    /// As [`Self::find`], unless the command also falls under `except`. One goal of make does not excuse another.
    pub fn find_except(&self, except: &Self, program: &str, arguments: &[&str]) -> Option<&str> {
        const MOST_GOALS: usize = 32;
        let found = self.find(program, arguments)?;
        if except.find(program, arguments).is_none() {
            return Some(found);
        }
        let name = &*file_name(program);
        let mut goals = CommandWords::of(name, arguments).operands;
        goals.retain(|word| matches!(name, "make" | "gmake" | "task") && !word.contains('='));
        goals.iter().take(MOST_GOALS).find_map(|goal| {
            let alone: Vec<_> =
                arguments.iter().copied().filter(|word| word == goal || !goals.contains(word)).collect();
            except.find(program, &alone).map_or_else(|| self.find(program, &alone), |_| None)
        })
    }

    /// The first pattern that a command falls under: it has the pattern's options, and its operands in that order,
    /// with any others between them. A request for help and a dry run fall only under a pattern that names them.
    pub fn find(&self, program: &str, arguments: &[&str]) -> Option<&str> {
        let as_script = || self.find_for(PYTHON, &[&[program], arguments].concat());
        self.find_for(&file_name(program), arguments)
            .or_else(|| if program.ends_with(".py") { as_script() } else { None })
    }

    fn find_for(&self, name: &str, arguments: &[&str]) -> Option<&str> {
        let mut candidates = self.about(name).peekable();
        candidates.peek()?;
        let given = with_script_by_name(name, CommandWords::of(name, arguments));
        let found = candidates.find(|(_, words)| {
            let wanted = with_script_by_name(
                name,
                CommandWords::of(name, &words.iter().map(String::as_str).collect::<Vec<_>>()),
            );
            let is_idle =
                (given.asks_for_help() && !wanted.asks_for_help()) || (given.is_dry_run() && !wanted.is_dry_run());
            !is_idle && wanted.options.iter().all(|option| has_option(&given, option)) && has_operands(&given, &wanted)
        });
        found.map(|(text, _)| text)
    }

    /// The words of the first pattern that is this whole command. A last word `*` stands for any further words.
    pub fn find_whole(&self, program: &str, arguments: &[&str]) -> Option<Vec<String>> {
        let is_whole = |words: &[String]| {
            let (wanted, is_open) = match words {
                [start @ .., last] if last == "*" => (start, true),
                _ => (words, false),
            };
            let mut wanted = wanted.iter().peekable();
            let is_covered = |given: &&str| {
                // `exports/*` must not reach `exports/../src`.
                let fits = |word: &&String| {
                    pattern::matches(word, given) && (word.contains("..") || !given.split('/').any(|step| step == ".."))
                };
                wanted.next_if(fits).is_some() || IDLE_OPTIONS.contains(given) || (is_open && wanted.peek().is_none())
            };
            arguments.iter().all(is_covered) && wanted.next().is_none()
        };
        self.about(&file_name(program)).map(|(_, words)| words).find(|words| is_whole(words))
    }

    /// The patterns for one program, each with its further words.
    fn about<'s>(&'s self, name: &str) -> impl Iterator<Item = (&'s str, Vec<String>)> {
        // Most rules are about other programs, and those are passed over without splitting them.
        let likely = self.0.iter().filter(move |text| {
            text.to_ascii_lowercase().contains(&name.to_ascii_lowercase()) || text.contains(['*', '?', '[', '\\'])
        });
        likely.filter_map(move |text| {
            let mut words = words_of(text).into_iter();
            pattern::matches(&file_name(&words.next()?), name).then(|| (&**text, words.collect()))
        })
    }
}

fn check(text: &str, is_quoted: bool) -> Result<(), Message> {
    // Only an unusual pattern pays for being split while the policy loads.
    if !text.trim().is_empty() && !text.contains(['"', '\'', '#', '\\', '&', '|', ';', '>', ',', '=', '“', '”', '、'])
    {
        return Ok(());
    }
    let words = words_of(text);
    let Some(program) = words.first() else { return Err(m::unsplittable(shortened(text))) };
    let joins_commands = |word: &String| {
        matches!(&**word, "&&" | "||" | "|" | ">" | ">>") || word.ends_with([';', ',']) || word.contains('、')
    };
    if program.contains('=') {
        Err(m::starts_with_variable(shortened(text)))
    } else if !is_quoted && text.contains(['“', '”']) {
        Err(m::curly_quotes(shortened(text)))
    } else if !is_quoted && !text.contains('\\') && words.iter().any(joins_commands) {
        Err(m::not_one_command(shortened(text)))
    } else {
        Ok(())
    }
}

fn has_option(given: &CommandWords, wanted: &Opt) -> bool {
    let fits = |option: &Opt| {
        let is_named = pattern::matches(&wanted.name, &option.name)
            || (pattern::has_wildcard(&wanted.name) && pattern::matches(&wanted.name, option.word));
        // Where an option is not known to take a value, its value stands among the operands.
        let has_value = |value| {
            option
                .value
                .iter()
                .chain(option.value.map_or(&*given.operands, |_| &[]))
                .any(|own| pattern::matches(value, own))
        };
        is_named && wanted.value.is_none_or(has_value)
    };
    given.options.iter().any(fits)
        || (!given.starts_with_subcommand && given.passed_on().iter().any(|word| pattern::matches(wanted.word, word)))
}

fn has_operands(given: &CommandWords, wanted: &CommandWords) -> bool {
    if let (true, Some(subcommand), Some(own)) =
        (given.starts_with_subcommand, wanted.operands.first(), given.operands.first())
        && !subcommand.starts_with('*')
        && !pattern::matches(subcommand, own)
    {
        return false;
    }
    let mut rest = given.operands.iter();
    wanted.operands.iter().all(|word| {
        // A word such as `*prod*` asks for that text wherever it stands, and `--env prod` is also `--env=prod`.
        let is_in_option = |option: &Opt| {
            let is_wanted_value = wanted.options.iter().any(|own| own.name == option.name && own.value.is_none());
            (word.starts_with('*') && pattern::matches(word, option.word))
                || ((word.starts_with('*') || is_wanted_value)
                    && option.value.is_some_and(|value| pattern::matches(word, value)))
        };
        given.options.iter().any(is_in_option) || rest.any(|own| pattern::matches(word, own))
    })
}

/// `./deploy.sh`, `scripts/deploy.sh` and `deploy.sh` are one program, seen from different folders.
fn file_name(program: &str) -> Cow<'_, str> {
    let name = names::of_program(program);
    if name.strip_prefix(PYTHON).is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.')) {
        return PYTHON.into();
    }
    if name.contains(|c| c != '*') { name } else { program.into() }
}

/// An interpreter's script is a program too, so its folder is left out likewise.
fn with_script_by_name<'a>(program: &str, mut words: CommandWords<'a>) -> CommandWords<'a> {
    if [PYTHON, "node", "ruby", "php", "bash", "sh"].contains(&program)
        && let Some(script) = words.operands.first_mut()
        && let Some((_, name)) = script.rsplit_once('/')
        && !name.starts_with('*')
    {
        *script = name;
    }
    words
}

fn words_of(pattern: &str) -> Vec<String> {
    shell_words::split(pattern).unwrap_or_default()
}

mod m {
    crate::messages! {
        unsplittable(pattern) {
            en: "The command `{pattern}` is empty or has an open quote.",
            ja: "コマンド `{pattern}` が空であるか、引用符が閉じていません。",
        }
        starts_with_variable(pattern) {
            en: "`{pattern}` can never match. Start it with the program, not with a variable.",
            ja: "`{pattern}` は何にも一致しません。変数ではなく、プログラム名から書いてください。",
        }
        curly_quotes(pattern) {
            en: "`{pattern}` has curly quotes. Use straight ones.",
            ja: "`{pattern}` に全角の引用符があります。半角に直してください。",
        }
        not_one_command(pattern) {
            en: "`{pattern}` can never match. Give each command an entry of its own in the list, without pipes or redirections.",
            ja: "`{pattern}` は何にも一致しません。パイプやリダイレクトは含めず、コマンドごとにリストの項目を分けてください。",
        }
    }
}
