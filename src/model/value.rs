//! A shell value, parts of which may not be known until the call really runs.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::model::marks::Marks;
use crate::model::message::{Argument, Language};
use crate::model::pattern;
use crate::platform::names;
use crate::platform::path::{Notation, SpelledPath, System};

/// Stands for any text at all, the empty one included. Unicode reserves it for such inner uses.
pub const WILDCARD: char = '\u{ffff}';
/// Stands for a number that is not known, such as a counter or an exit status.
const NUMBER: char = '\u{fdd0}';
/// Stands for a unique name, such as `$$` or what `mktemp` makes, which no existing name holds.
const FRESH: char = '\u{fffe}';
const UNKNOWN_PARTS: [char; 2] = [WILDCARD, NUMBER];
/// A byte of a file name that is not UTF-8 is kept as this code point plus its value.
const RAW_BYTES: u32 = 0x10_fe00;

/// Reads as a `str`, in which one reserved character marks each part that is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    chars: String,
    /// How the call spelled the first unknown part, such as `$X`.
    unknown: Option<Rc<str>>,
    origin: Origin,
}

/// Where a value came from. Whatever is made from the value has the same origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Origin {
    /// It came from a glob or a listing, so the agent did not name it.
    is_listed: bool,
    /// The text is the likeliest one, but the running call may find another, so it decides no condition.
    is_estimate: bool,
    /// The part of the text that came from the clock.
    date: Option<Rc<String>>,
    marks: Marks,
    /// Where the call downloaded an unknown part from.
    download: Option<Rc<String>>,
}

impl Origin {
    fn absorb(&mut self, other: &Self) {
        self.is_listed |= other.is_listed;
        self.is_estimate |= other.is_estimate;
        self.marks |= other.marks;
        if self.download.is_none() {
            self.download.clone_from(&other.download);
        }
        if self.date.is_none() {
            self.date.clone_from(&other.date);
        }
    }
}

impl Value {
    pub fn unknown(spelling: &str) -> Self {
        Self { chars: WILDCARD.into(), unknown: Some(spelling.into()), origin: Origin::default() }
    }

    /// Like [`Self::unknown`], for a value that starts with a digit.
    pub fn unknown_number(spelling: &str) -> Self {
        Self { chars: NUMBER.into(), ..Self::unknown(spelling) }
    }

    pub fn fresh() -> Self {
        String::from(FRESH).into()
    }

    /// The narrowest value that stands for both. What they start and end with alike stays known.
    pub fn either(&self, other: &Self, spelling: &str) -> Self {
        let is_number = |value: &Self| !value.is_empty() && value.chars().all(|c| c.is_ascii_digit() || c == NUMBER);
        let mut either = if self.chars == other.chars {
            self.clone()
        } else if is_number(self) && is_number(other) {
            Self::unknown_number(spelling)
        } else {
            let is_shared = |(mine, theirs): &(char, char)| mine == theirs && !UNKNOWN_PARTS.contains(mine);
            let start: usize = self.chars().zip(other.chars()).take_while(is_shared).map(|(c, _)| c.len_utf8()).sum();
            let (mine, theirs) = (&self[start..], &other[start..]);
            let ends = mine.chars().rev().zip(theirs.chars().rev());
            let end: usize = ends.take_while(is_shared).map(|(c, _)| c.len_utf8()).sum();
            Self::unknown(spelling).after(&self[..start]).followed_by(&mine[mine.len() - end..])
        };
        either.origin.absorb(&self.origin);
        either.origin.absorb(&other.origin);
        either
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut chars = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            chars.push_str(chunk.valid());
            chars.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte))));
        }
        chars.into()
    }

    pub fn from_path(path: impl AsRef<Path>) -> Self {
        Self::from_bytes(&names::to_bytes(path.as_ref()))
    }

    /// The path that this names. An unknown part stays as the call spelled it.
    pub fn to_path(&self) -> PathBuf {
        if self.is_ascii() {
            return self.chars.as_str().into();
        }
        names::from_bytes(&self.to_bytes())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.len());
        for c in self.chars() {
            match (u32::from(c).checked_sub(RAW_BYTES).and_then(|byte| u8::try_from(byte).ok()), &self.unknown) {
                (Some(byte), _) => bytes.push(byte),
                (_, Some(spelling)) if UNKNOWN_PARTS.contains(&c) => bytes.extend(spelling.replace('/', "∕").bytes()),
                _ if c == FRESH => bytes.extend("…".bytes()),
                _ => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            }
        }
        bytes
    }

    pub fn into_string(self) -> String {
        self.chars
    }

    pub fn is_known(&self) -> bool {
        self.unknown.is_none()
    }

    pub fn known(&self) -> Option<&str> {
        self.is_known().then_some(&self.chars)
    }

    /// Whether any text at all could stand here, the empty one included.
    pub fn is_wholly_unknown(&self) -> bool {
        !self.is_empty() && self.chars().all(|c| c == WILDCARD)
    }

    /// The text, if every character of it is known, so that it can be compared.
    pub fn exact(&self) -> Option<&str> {
        self.known().filter(|chars| !chars.contains(FRESH))
    }

    /// The text, if it is exact and no estimate, so that it can decide a condition.
    pub fn certain(&self) -> Option<&str> {
        if self.is_estimate() { None } else { self.exact() }
    }

    /// How the call spelled the unknown part.
    pub fn unknown_spelling(&self) -> Option<&str> {
        self.unknown.as_deref()
    }

    /// The same text, with its unknown parts spelled another way.
    pub fn respelled(self, spelling: &str) -> Self {
        Self { unknown: self.unknown.map(|_| spelling.into()), ..self }
    }

    /// Where the call downloaded an unknown part of this from: an address, without its query or password.
    pub fn download(&self) -> Option<&Rc<String>> {
        if self.is_known() { None } else { self.origin.download.as_ref() }
    }

    /// The same text, whose unknown parts were downloaded from `source`, unless they have a source already.
    pub fn downloaded_from(mut self, source: Option<&Rc<String>>) -> Self {
        if !self.is_known() && self.origin.download.is_none() {
            self.origin.download = source.cloned();
        }
        self
    }

    pub fn is_listed(&self) -> bool {
        self.origin.is_listed
    }

    pub fn listed(mut self) -> Self {
        self.origin.is_listed = true;
        self
    }

    pub fn is_estimate(&self) -> bool {
        self.origin.is_estimate
    }

    pub fn estimated(mut self) -> Self {
        self.origin.is_estimate = true;
        self
    }

    /// Marks the whole text as a date.
    pub fn dated(mut self) -> Self {
        self.origin.date = Some(Rc::new(self.chars.clone()));
        self.estimated()
    }

    /// This value with its date taken to be unknown, if it holds one.
    pub fn on_any_date(&self) -> Option<Self> {
        let date = self.origin.date.as_ref().filter(|date| !date.is_empty() && self.contains(date.as_str()))?;
        Some(self.substitute(date, &Self::unknown("$(date …)")))
    }

    pub fn marks(&self) -> Marks {
        self.origin.marks
    }

    pub fn marked(mut self, marks: Marks) -> Self {
        self.origin.marks |= marks;
        self
    }

    /// A text made from this one, such as a slice of it, which keeps what is known of its origin.
    pub fn derive(&self, chars: impl Into<String>) -> Self {
        let chars = chars.into();
        let unknown = if !self.is_known() && chars.contains(UNKNOWN_PARTS) { self.unknown.clone() } else { None };
        Self { unknown, origin: self.origin.clone(), chars }
    }

    pub fn push_str(&mut self, chars: &str) {
        self.chars.push_str(chars);
    }

    pub fn push(&mut self, other: &Self) {
        self.chars.push_str(other);
        self.origin.absorb(&other.origin);
        if self.unknown.is_none() {
            self.unknown.clone_from(&other.unknown);
        }
    }

    pub fn followed_by(mut self, chars: &str) -> Self {
        self.push_str(chars);
        self
    }

    pub fn after(&self, prefix: &str) -> Self {
        self.derive(format!("{prefix}{}", self.chars))
    }

    pub fn join<'a>(texts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, text) in texts.into_iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            joined.push(text);
        }
        joined
    }

    /// This text with every `from` replaced.
    pub fn substitute(&self, from: &str, to: &Self) -> Self {
        let mut result = self.derive(self.replace(from, to));
        if self.contains(from) {
            result.origin.absorb(&to.origin);
            result.unknown = result.unknown.or_else(|| to.unknown.clone());
        }
        result
    }

    /// `path` as seen from this folder. A path that starts with an unknown part may be absolute.
    pub fn descend(&self, path: &Self) -> Self {
        if path.starts_with(WILDCARD) || SpelledPath::read(path, Notation::HERE).has_root() {
            return path.clone();
        }
        let mut joined = self.derive(self.trim_end_matches('/')).followed_by("/");
        joined.origin.is_listed = false;
        joined.push(path);
        joined
    }

    /// This path in normal form, as a program with that notation means it in the folder `cwd`.
    pub fn normal_path(&self, notation: Notation, cwd: &Self) -> Self {
        self.derive(SpelledPath::read(self, notation).seen_from(cwd, System::HERE).normal(System::HERE))
    }

    /// The last name in this path.
    pub fn base_name(&self) -> Self {
        let separators = Notation::HERE.separators();
        self.derive(
            self.trim_end_matches(separators).rsplit(separators).next().filter(|name| !name.is_empty()).unwrap_or(self),
        )
    }

    /// The name of the program that this word starts.
    pub fn program_name(&self) -> Self {
        self.derive(names::of_program(self))
    }

    /// A wildcard pattern for all that this text could be.
    pub fn to_pattern(&self) -> String {
        let mut result = String::new();
        for part in self.split_inclusive(UNKNOWN_PARTS) {
            pattern::push_escaped(&mut result, part.trim_end_matches(UNKNOWN_PARTS));
            match part.chars().next_back() {
                Some(WILDCARD) => result.push('*'),
                Some(NUMBER) => result.push_str("[0-9]*"),
                _ => {}
            }
        }
        result
    }

    /// Whether some value of the unknown parts could match a wildcard pattern.
    pub fn could_match(&self, wildcards: &str) -> bool {
        if self.is_known() {
            return pattern::matches(wildcards, self);
        }
        if !pattern::has_wildcard(wildcards) {
            return pattern::matches(&self.to_pattern(), wildcards);
        }
        // Both sides are free in the middle, so only their fixed ends can disagree.
        let (mut mine, mut theirs) = (self.split(UNKNOWN_PARTS), wildcards.split(['*', '?', '[', ']']));
        let [my_start, my_end] = [mine.next(), mine.next_back()].map(Option::unwrap_or_default);
        let [their_start, their_end] = [theirs.next(), theirs.next_back()].map(Option::unwrap_or_default);
        (my_start.starts_with(their_start) || their_start.starts_with(my_start))
            && (my_end.ends_with(their_end) || their_end.ends_with(my_end))
    }
}

impl Deref for Value {
    type Target = str;

    fn deref(&self) -> &str {
        &self.chars
    }
}

impl From<String> for Value {
    fn from(chars: String) -> Self {
        Self { chars, unknown: None, origin: Origin::default() }
    }
}

impl From<&str> for Value {
    fn from(chars: &str) -> Self {
        chars.to_owned().into()
    }
}

impl PartialEq<str> for Value {
    fn eq(&self, other: &str) -> bool {
        self.chars == other
    }
}

impl PartialEq<&str> for Value {
    fn eq(&self, other: &&str) -> bool {
        self.chars == *other
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelling = self.unknown_spelling().unwrap_or_default();
        f.write_str(&self.replace(FRESH, "…").replacen(UNKNOWN_PARTS, spelling, 1).replace(UNKNOWN_PARTS, "…"))
    }
}

impl Argument for Value {
    fn render(&self, language: Language) -> String {
        self.to_string().render(language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_utf8_keeps_its_bytes() {
        let path = names::from_bytes(b"dir/\x90\xdd\x8cv.md");
        assert_eq!(Value::from_path(&path).base_name().after("dir/").to_path(), path);
    }

    #[test]
    fn an_unknown_part_could_be_anything_but_the_rest_is_fixed() {
        let branch = Value::unknown("$X").after("feature/");
        assert_eq!(branch.to_string(), "feature/$X");
        for (pattern, possible) in [("main", false), ("feature/a", true), ("release/*", false), ("*/stable", true)] {
            assert_eq!(branch.could_match(pattern), possible, "{pattern}");
        }
        assert!(branch.derive("feature").is_known());
    }

    #[test]
    fn two_values_keep_what_they_share() {
        for (one, other, pattern) in
            [("9", "10", "[0-9]*"), ("dist/a.js", "dist/b.js", "dist/*.js"), ("a", "aa", "a*"), ("設計", "設定", "設*")]
        {
            assert_eq!(Value::from(one).either(&other.into(), "$x").to_pattern(), pattern);
        }
    }
}
