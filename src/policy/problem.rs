//! Faults in a policy file, each with its line and a guess at what was meant.

use std::path::{Path, PathBuf};

use super::source::Origin;
use crate::model::message::Message;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub cause: Message,
    pub did_you_mean: Option<String>,
    /// Nothing in the file could be used. Otherwise only this key or entry was left out.
    pub unusable: bool,
}

impl Problem {
    pub(super) fn unusable(file: &Path, line: Option<usize>, cause: Message) -> Self {
        Self { file: file.to_owned(), line, cause, did_you_mean: None, unusable: true }
    }

    /// A fault that costs only the setting at `origin`.
    pub fn at(origin: &Origin, cause: Message) -> Self {
        Self {
            file: origin.source.file().to_owned(),
            line: Some(origin.line),
            cause,
            did_you_mean: None,
            unusable: false,
        }
    }

    /// `file:line: cause`, as compilers put it.
    pub fn describe(&self) -> Message {
        let place = match self.line {
            Some(line) => m::problem_at(&self.file, line, &self.cause),
            None => m::problem_in(&self.file, &self.cause),
        };
        Message::sentences([place].into_iter().chain(self.did_you_mean.as_ref().map(m::did_you_mean)))
    }
}

/// The known word that `word` most likely stands for.
pub(super) fn nearest(word: &str, known: &[&str]) -> Option<String> {
    /// What other tools call monban's actions.
    const SYNONYMS: [(&str, &str); 8] = [
        ("allow", "off"),
        ("ignore", "off"),
        ("none", "off"),
        ("warn", "remind"),
        ("confirm", "ask"),
        ("prompt", "ask"),
        ("block", "deny"),
        ("error", "deny"),
    ];
    let word = shortened(word).to_lowercase();
    let synonym = SYNONYMS.into_iter().find(|(other, own)| *other == word && known.contains(own));
    let scored = known.iter().map(|&candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    let closest = scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0));
    synonym.map(|(_, own)| own).or(closest.map(|(_, name)| name)).map(str::to_owned)
}

/// A file's own words reach the model, so only so many of them do.
pub(super) fn shortened(text: &str) -> String {
    crate::model::message::shortened(text, 160)
}

mod m {
    crate::messages! {
        problem_at(file, line, cause) { en: "{file}:{line}: {cause}", ja: "{file}:{line}: {cause}" }
        problem_in(file, cause) { en: "{file}: {cause}", ja: "{file}: {cause}" }
        did_you_mean(word) { en: "Did you mean `{word}`?", ja: "`{word}` の誤りではありませんか？" }
    }
}
