//! The rules in force that belong to one file, each with where it came from.

use std::path::Path;
use std::rc::Rc;

use super::file::{self, Moment, When};
use super::globs::Globs;
use crate::model::message::Message;
use crate::model::pattern;
use crate::model::verdict::Action;

/// What all the gates of one call may take together. The registered hook is given 600 seconds,
/// and a hook that runs out of time lets the call through.
pub const GATE_SECONDS: u32 = 570;
pub const DEFAULT_GATE_SECONDS: u32 = 300;
/// Codex never overrules a Stop hook, so no file may keep an agent going for long.
pub const MOST_BLOCKS: u32 = 20;

/// The layer that a setting came from, with its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    User(Rc<Path>),
    Project(Rc<Path>),
    /// A `[project."…"]` table in the user's file.
    Exception(Rc<Path>),
}

impl Source {
    pub fn file(&self) -> &Path {
        let (Self::User(file) | Self::Project(file) | Self::Exception(file)) = self;
        file
    }

    /// A rule's own words. A repository's are cut short and labelled, since anybody may have written them.
    pub fn quoting(&self, text: Option<&str>) -> Option<Message> {
        const PROJECT_CHARS: usize = 2000;
        let text = text.filter(|text| !text.is_empty())?;
        Some(if self.is_project() {
            m::repository_says(Message::quoting(&crate::model::message::shortened(text, PROJECT_CHARS)))
        } else {
            Message::quoting(text)
        })
    }

    pub fn is_project(&self) -> bool {
        matches!(self, Self::Project(_))
    }
}

/// One file's `[secret_paths]` list: `paths`, or with `secret` false, `except`.
#[derive(Debug)]
pub struct SecretList {
    pub paths: Globs,
    pub secret: bool,
}

/// One file's `[scope]`, `[branch]` or `[checklist]`. Every file's must be satisfied.
#[derive(Debug)]
pub struct Demand<T> {
    pub list: T,
    pub terms: Terms,
    pub source: Source,
}

/// How firmly a [`Demand`] is made. All but `action` concern checklists alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub action: Action,
    pub max_blocks: u32,
    pub when: When,
    pub subagents: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self { action: Action::Deny, max_blocks: 3, when: When::Always, subagents: false }
    }
}

/// The demands of all layers, and the terms that a later one inherits.
#[derive(Debug)]
pub struct Demands<T> {
    pub(super) all: Vec<Demand<T>>,
    pub(super) inherited: Terms,
}

impl<T> Default for Demands<T> {
    fn default() -> Self {
        Self { all: Vec::new(), inherited: Terms::default() }
    }
}

impl<T> Demands<T> {
    pub fn in_force(&self) -> impl Iterator<Item = &Demand<T>> {
        self.all.iter().filter(|demand| demand.terms.action != Action::Off)
    }
}

#[derive(Debug)]
pub struct Protect {
    pub paths: Globs,
    pub action: Action,
    pub reason: Option<String>,
    pub source: Source,
}

#[derive(Debug)]
pub struct Command {
    pub patterns: CommandPatterns,
    pub action: Action,
    pub reason: Option<String>,
    pub source: Source,
}

#[derive(Debug)]
pub struct Remind {
    pub paths: Globs,
    pub patterns: CommandPatterns,
    pub message: Option<String>,
    /// From the base of `paths`.
    pub file: Option<String>,
    pub once: bool,
    pub source: Source,
}

#[derive(Debug)]
pub struct Gate {
    pub before: Moment,
    pub run: String,
    pub seconds: u32,
    pub action: Action,
    pub reason: Option<String>,
    /// Where it runs.
    pub folder: Rc<Path>,
    /// An untrusted gate never runs.
    pub trusted: bool,
    pub source: Source,
}

#[derive(Debug)]
pub struct Example {
    pub entry: file::Example,
    /// Where it is judged.
    pub folder: Rc<Path>,
}

/// Each is a program, then words that must follow in this order, with any others between them.
#[derive(Debug)]
pub struct CommandPatterns(pub Vec<String>);

impl CommandPatterns {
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

pub(super) fn words_of(pattern: &str) -> Vec<String> {
    shell_words::split(pattern).unwrap_or_default()
}

mod m {
    crate::messages! {
        repository_says(text) { en: "The repository's policy says: {text}", ja: "リポジトリのポリシーより: {text}" }
    }
}
