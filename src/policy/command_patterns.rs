//! The `match` lists of a policy file, which name commands.

use std::borrow::Cow;

use super::as_meant::commands::{self, words_of};
use super::as_meant::text::Role;
use super::command_words::{self, CommandWords, Opt};
use super::scripts;
use crate::model::message::Message;
use crate::model::pattern;
use crate::platform::names;

/// Options that only skip a question or change what is printed, so an exception holds with them too.
#[rustfmt::skip]
const IDLE_OPTIONS: [&str; 10] = [
    "--quiet", "--verbose", "--no-color", "-no-color", "--yes", "--no-input", "--noinput", "--if-exists", "-auto-approve", "--auto-approve",
];

const PYTHON: &str = "python";
const SOURCE: &str = "source";

/// Each is a program and further words, split as a shell would. Any word may have wildcards.
#[derive(Debug)]
pub struct CommandPatterns(pub Vec<String>);

impl CommandPatterns {
    /// Fails on a pattern that no command could match.
    pub fn new(given: Vec<String>, role: Role) -> Result<Self, Message> {
        Ok(Self(given.iter().map(|text| commands::patterns(text, role)).collect::<Result<Vec<_>, _>>()?.concat()))
    }

    /// As [`Self::find`], unless the command also falls under `except`. One goal of make does not excuse another.
    pub fn find_except(&self, except: &Self, program: &str, arguments: &[&str]) -> Option<&str> {
        const MOST_GOALS: usize = 32;
        let Some(found) = self.find_as_written(program, arguments) else {
            // An exception may take back a guess in any spelling, but never what the rule says in so many words.
            let found = self.find_script(program, arguments)?;
            return except.find(program, arguments).is_none().then_some(found);
        };
        if except.find_as_written(program, arguments).is_none() {
            return Some(found);
        }
        let name = &*file_name(program);
        let goals = command_words::goals(name, arguments);
        goals.iter().take(MOST_GOALS).find_map(|goal| {
            let alone: Vec<_> =
                arguments.iter().copied().filter(|word| word == goal || !goals.contains(word)).collect();
            except.find_as_written(program, &alone).map_or_else(|| self.find_as_written(program, &alone), |_| None)
        })
    }

    /// The first pattern that a command falls under: it has the pattern's options, and its operands in that order,
    /// with any others between them. A request for help and a dry run fall only under a pattern that names them.
    pub fn find(&self, program: &str, arguments: &[&str]) -> Option<&str> {
        self.find_as_written(program, arguments).or_else(|| self.find_script(program, arguments))
    }

    fn find_as_written(&self, program: &str, arguments: &[&str]) -> Option<&str> {
        let with_python = || self.find_for(PYTHON, &[&[program], arguments].concat(), |_| true);
        self.find_for(&file_name(program), arguments, |text| may_be_about(text, program))
            .or_else(|| if program.ends_with(".py") { with_python() } else { None })
    }

    fn find_for(&self, name: &str, arguments: &[&str], counts: impl Fn(&str) -> bool) -> Option<&str> {
        let found =
            self.about(name).find(|(text, words)| counts(text) && falls_under(name, arguments, &borrowed(words)));
        found.map(|(text, _)| text)
    }

    /// The first pattern that names the command's script, started in another way.
    fn find_script(&self, program: &str, arguments: &[&str]) -> Option<&str> {
        let Some((script, rest)) = scripts::started_by(&file_name(program), arguments) else {
            return if program.contains(['/', '.']) { self.find_interpreted(program, arguments) } else { None };
        };
        let name = &*file_name(script);
        // The pattern `env` is about that program, and not about a file of its name.
        let is_script =
            |text: &str| name.contains('.') || words_of(text).first().is_some_and(|word| word.contains('/'));
        self.find_for(name, rest, |text| is_script(text) && may_be_about(text, program))
    }

    /// The first pattern that gives this very script to an interpreter.
    fn find_interpreted(&self, script: &str, arguments: &[&str]) -> Option<&str> {
        let name = &*file_name(script);
        self.likely(name).find(|text| {
            let words = words_of(text);
            let [program, further @ ..] = &*borrowed(&words) else { return false };
            // A pattern with options for the interpreter, or with a wildcard for the script, is about the interpreter.
            scripts::started_by(&file_name(program), further).is_some_and(|(wanted, rest)| {
                rest.len() + 1 == further.len() && file_name(wanted) == name && falls_under(name, arguments, rest)
            })
        })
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
        self.likely(name).filter_map(move |text| {
            let mut words = words_of(text).into_iter();
            pattern::matches(&file_name(&words.next()?), name).then(|| (text, words.collect()))
        })
    }

    /// Most rules are about other programs, and those are passed over without splitting them.
    fn likely<'s>(&'s self, name: &str) -> impl Iterator<Item = &'s str> {
        self.0.iter().map(String::as_str).filter(move |text| {
            text.to_ascii_lowercase().contains(&name.to_ascii_lowercase())
                || text.starts_with(". ")
                || text.contains(['*', '?', '[', '\\'])
        })
    }
}

/// Most sourced files only set variables, so a wildcard for the program, as in `deploy*`, is not about them.
fn may_be_about(text: &str, program: &str) -> bool {
    program != SOURCE || words_of(text).first().is_some_and(|word| !pattern::has_wildcard(&file_name(word)))
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

fn falls_under(program: &str, arguments: &[&str], wanted: &[&str]) -> bool {
    let given = with_script_by_name(program, CommandWords::of(program, arguments));
    let wanted = with_script_by_name(program, CommandWords::of(program, wanted));
    let is_idle = (given.asks_for_help() && !wanted.asks_for_help()) || (given.is_dry_run() && !wanted.is_dry_run());
    !is_idle && wanted.options.iter().all(|option| has_option(&given, option)) && has_operands(&given, &wanted)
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
    if program == "." {
        return SOURCE.into();
    }
    let name = names::of_program(program);
    if name.strip_prefix(PYTHON).is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || c == '.')) {
        return PYTHON.into();
    }
    if name.contains(|c| c != '*') { name } else { program.into() }
}

/// An interpreter's script is a program too, so its folder is left out likewise.
fn with_script_by_name<'a>(program: &str, mut words: CommandWords<'a>) -> CommandWords<'a> {
    if scripts::is_interpreter(program)
        && let Some(script) = words.operands.first_mut()
        && let Some((_, name)) = script.rsplit_once('/')
        && !name.starts_with('*')
    {
        *script = name;
    }
    words
}
