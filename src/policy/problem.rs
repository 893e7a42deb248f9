//! Faults in a policy file, each with its line and a guess at what was meant.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::schema::keys_of;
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

    pub(super) fn from_toml(file: &Path, text: &str, error: &toml::de::Error) -> Self {
        let line = error.span().map(|span| line_at(text.as_bytes(), span.start));
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        match quoted.next().filter(|_| error.message().starts_with("unknown variant")) {
            Some(value) => {
                let allowed: Vec<_> = quoted.collect();
                let cause = m::unknown_value(shortened(value), Message::list(&allowed));
                Self { did_you_mean: nearest(value, &allowed), ..Self::unusable(file, line, cause) }
            }
            None if error.message().ends_with("expected a sequence") => Self::unusable(file, line, m::needs_list()),
            None => Self::unusable(file, line, m::not_toml(shortened(error.message()))),
        }
    }

    /// `[protect]` for `[[protect]]` or the reverse, which serde would explain in terms of Rust's types.
    pub(super) fn misshapen_table(file: &Path, text: &str, schema: &Value) -> Option<Self> {
        DeTable::parse(text).ok()?.get_ref().iter().find_map(|(key, value)| {
            let (name, wanted) = (&**key.get_ref(), &schema["properties"][&**key.get_ref()]);
            let header = match value.get_ref() {
                value if wanted["type"] == "object" && !value.is_table() => format!("[{name}]"),
                value if wanted["items"]["type"] == "object" && !value.is_array() => format!("[[{name}]]"),
                _ => return None,
            };
            Some(Self::unusable(file, Some(line_at(text.as_bytes(), key.span().start)), m::needs_header(name, header)))
        })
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

/// One step from a table to something in it.
#[derive(Clone, Debug)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// A key or an entry that is left out, while the rest of its file loads.
pub(super) struct Fault {
    pub at: Vec<Step>,
    /// `None` for a key that monban does not know.
    pub cause: Option<Message>,
}

impl Fault {
    pub fn unknown_key(path: &serde_ignored::Path) -> Self {
        Self { at: steps(path), cause: None }
    }

    pub fn into_problem(self, file: &Path, text: &str, document: &DeTable, schema: &Value) -> Problem {
        let line = offset_of(document, &self.at).map(|offset| line_at(text.as_bytes(), offset));
        let (cause, did_you_mean) = match self.cause {
            Some(cause) => (cause, None),
            None => explain_unknown(&self.at, schema),
        };
        Problem { file: file.to_owned(), line, cause, did_you_mean, unusable: false }
    }
}

fn steps(path: &serde_ignored::Path) -> Vec<Step> {
    use serde_ignored::Path as P;
    let (parent, step) = match path {
        P::Root => return Vec::new(),
        P::Seq { parent, index } => (parent, Some(Step::Index(*index))),
        P::Map { parent, key } => (parent, Some(Step::Key(key.clone()))),
        P::Some { parent } | P::NewtypeStruct { parent } | P::NewtypeVariant { parent } => (parent, None),
    };
    steps(parent).into_iter().chain(step).collect()
}

fn explain_unknown(at: &[Step], schema: &Value) -> (Message, Option<String>) {
    let keys = at.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
    let keys: Vec<_> = keys.collect();
    let mut within = keys.as_slice();
    while let ["project", _, rest @ ..] = within {
        within = rest;
    }
    let name = shortened(&within.join("."));
    match *within {
        // TOML puts every key below a table's header into that table.
        [_, key @ ("language" | "wrappers")] => (m::belongs_at_top(key), None),
        [table, key] => (m::unknown_key(name), nearest(key, &keys_of(schema, Some(table)))),
        [key] => (m::unknown_key(name), nearest(key, &keys_of(schema, None))),
        _ => (m::unknown_key(name), None),
    }
}

fn nearest(word: &str, known: &[&str]) -> Option<String> {
    let word = shortened(word).to_lowercase();
    let scored = known.iter().map(|&candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name.to_owned())
}

fn offset_of(document: &DeTable, at: &[Step]) -> Option<usize> {
    let (Step::Key(first), rest) = at.split_first()? else { return None };
    let mut value = document.get(first.as_str())?;
    for step in rest {
        value = match step {
            Step::Key(key) => DeValue::get(value.get_ref(), key.as_str())?,
            Step::Index(index) => DeValue::get(value.get_ref(), *index)?,
        };
    }
    Some(value.span().start)
}

pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// A file's own words reach the model, so only so many of them do.
fn shortened(text: &str) -> String {
    crate::model::message::shortened(text, 160)
}

mod m {
    crate::messages! {
        problem_at(file, line, cause) { en: "{file}:{line}: {cause}", ja: "{file}:{line}: {cause}" }
        problem_in(file, cause) { en: "{file}: {cause}", ja: "{file}: {cause}" }
        did_you_mean(word) { en: "Did you mean `{word}`?", ja: "`{word}` の誤りではありませんか？" }
        not_toml(cause) { en: "{cause}.", ja: "書き方に誤りがあります（{cause}）。" }
        needs_list() {
            en: "This must be a list, as in [\"a\", \"b\"].",
            ja: "ここには [\"a\", \"b\"] のようなリストを書いてください。",
        }
        needs_header(key, header) {
            en: "Write `{key}` as the header {header}, with its keys below.",
            ja: "`{key}` は見出し {header} として書き、その下にキーを並べてください。",
        }
        unknown_value(value, allowed) {
            en: "`{value}` is not one of {allowed}.",
            ja: "`{value}` は使えません。指定できるのは {allowed} です。",
        }
        unknown_key(key) { en: "Unknown key `{key}` is ignored.", ja: "不明なキー `{key}` は無視されます。" }
        belongs_at_top(key) {
            en: "`{key}` is ignored here. Move it above the first [table].",
            ja: "この位置の `{key}` は無視されます。最初の [テーブル] より上に移してください。",
        }
    }
}
