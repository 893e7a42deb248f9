//! The `match` lists of a policy file, which name commands.

use crate::model::message::Message;
use crate::model::pattern;

/// Each is a program, then words that must follow in this order, with any others between them.
#[derive(Debug)]
pub struct CommandPatterns(pub Vec<String>);

impl CommandPatterns {
    /// Fails on a pattern that cannot be split into words.
    pub fn new(patterns: Vec<String>) -> Result<Self, Message> {
        let unsplittable = |text: &str| text.contains(['"', '\'', '#', '\\']) && words_of(text).is_empty();
        match patterns.iter().find(|text| text.trim().is_empty() || unsplittable(text)) {
            Some(text) => Err(m::bad_command_pattern(text)),
            None => Ok(Self(patterns)),
        }
    }

    /// The first pattern that a command matches. `program` is its first word as typed.
    pub fn find(&self, program: &str, arguments: &[&str]) -> Option<&str> {
        let name = file_name(program);
        self.0.iter().map(String::as_str).find(|text| {
            // Most rules are about other programs, and those are passed over without splitting them.
            if !text.contains(name) && !text.contains(['*', '?', '[', '\\']) {
                return false;
            }
            let words = words_of(text);
            let mut rest = arguments.iter();
            words.split_first().is_some_and(|(first, wanted)| {
                pattern::matches(file_name(first), name)
                    && wanted.iter().all(|word| rest.any(|given| fits(word, given)))
            })
        })
    }
}

/// `./deploy.sh`, `scripts/deploy.sh` and `deploy.sh` are one program, seen from different folders.
fn file_name(program: &str) -> &str {
    match program.rsplit_once('/') {
        Some((_, name)) if name.contains(|c| c != '*') => name,
        _ => program,
    }
}

/// An option also fits when it is given with its value attached, as in `--force=true`.
fn fits(wanted: &str, given: &str) -> bool {
    let option = given.split_once('=').map(|(option, _)| option).filter(|option| option.starts_with("--"));
    pattern::matches(wanted, given) || option.is_some_and(|option| pattern::matches(wanted, option))
}

fn words_of(pattern: &str) -> Vec<String> {
    shell_words::split(pattern).unwrap_or_default()
}

mod m {
    crate::messages! {
        bad_command_pattern(pattern) {
            en: "`{pattern}` in `match` is empty or has an open quote.",
            ja: "`match` の `{pattern}` が空であるか、引用符が閉じていません。",
        }
    }
}
