//! A text for people and models, in English and Japanese.
//!
//! [`messages!`] turns each entry into a function. An entry that lacks a language, or whose text
//! leaves out an argument, does not compile. By custom the entries stand in a module `m` at the end
//! of the file that uses them.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::platform::{locale, names};

use serde::{Deserialize, Serialize};

macro_rules! messages {
    ($($name:ident($($argument:ident),*) { en: $en:literal, ja: $ja:literal $(,)? })*) => {$(
        pub fn $name($($argument: impl $crate::model::message::Argument),*) -> $crate::model::message::Message {
            $crate::model::message::Message::new(
                format!($en, $($argument = $argument.render($crate::model::message::Language::En)),*),
                format!($ja, $($argument = $argument.render($crate::model::message::Language::Ja)),*),
            )
        }
    )*};
}

pub(crate) use messages;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Ja,
}

impl Language {
    pub fn from_locale() -> Self {
        match locale::name() {
            Some(locale) if locale.starts_with("ja") => Self::Ja,
            _ => Self::En,
        }
    }
}

/// One text in both languages. The reader's language is often known only after it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message {
    en: String,
    ja: String,
}

impl Message {
    pub fn new(en: String, ja: String) -> Self {
        Self { en, ja }
    }

    /// Somebody else's text, which may span lines. Other control characters are made visible.
    pub fn quoting(text: &str) -> Self {
        let lines: Vec<_> = text.lines().map(printable).collect();
        Self::new(lines.join("\n"), lines.join("\n"))
    }

    /// As [`Self::quoting`], with each further line marked, so that none can pass for a line of monban's own.
    pub fn quoting_stranger(text: &str) -> Self {
        let marked = text.lines().map(printable).collect::<Vec<_>>().join("\n  | ");
        Self::new(marked.clone(), marked)
    }

    /// The items as a phrase: "a, b, c".
    pub fn list<A: Argument>(items: impl IntoIterator<Item = A>) -> Self {
        Self::joined(items, ", ", "、")
    }

    /// For items that have commas of their own.
    pub fn clauses<A: Argument>(items: impl IntoIterator<Item = A>) -> Self {
        Self::joined(items, "; ", "、")
    }

    pub fn sentences<A: Argument>(items: impl IntoIterator<Item = A>) -> Self {
        Self::joined(items, " ", "")
    }

    pub fn lines<A: Argument>(items: impl IntoIterator<Item = A>) -> Self {
        Self::joined(items, "\n", "\n")
    }

    fn joined<A: Argument>(items: impl IntoIterator<Item = A>, en_gap: &str, ja_gap: &str) -> Self {
        let (en, ja): (Vec<_>, Vec<_>) =
            items.into_iter().map(|item| (item.render(Language::En), item.render(Language::Ja))).unzip();
        Self::new(en.join(en_gap), ja.join(ja_gap))
    }

    pub fn text(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Ja => &self.ja,
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text(Language::from_locale()))
    }
}

impl std::error::Error for Message {}

/// `text` on one line, unable to move a terminal's cursor or turn its writing direction.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// At most `most` characters of somebody else's text.
pub fn shortened(text: &str, most: usize) -> String {
    let mut chars = text.chars();
    let kept: String = chars.by_ref().take(most).collect();
    if chars.next().is_some() { kept + "…" } else { kept }
}

/// What a message can quote. Anything but another message goes through [`printable`].
pub trait Argument {
    fn render(&self, language: Language) -> String;
}

impl Argument for Message {
    fn render(&self, language: Language) -> String {
        self.text(language).to_owned()
    }
}

impl Argument for Path {
    fn render(&self, _: Language) -> String {
        printable(&names::to_text(self))
    }
}

impl Argument for PathBuf {
    fn render(&self, language: Language) -> String {
        self.as_path().render(language)
    }
}

impl<A: Argument + ?Sized> Argument for &A {
    fn render(&self, language: Language) -> String {
        (**self).render(language)
    }
}

macro_rules! displayed_arguments {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn render(&self, _: Language) -> String {
                printable(&self.to_string())
            }
        }
    )*};
}

displayed_arguments!(str, String, usize, u32, u64, i32, i64, std::io::Error);
