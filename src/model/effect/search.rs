//! Which files a recursive program visits, and what it looks for in them.

use std::path::Path;

use regex::bytes::{Regex, RegexBuilder};

use crate::model::pattern::PathRules;
use crate::model::value::Value;

/// The default visits everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub skips_hidden: bool,
    /// Honours `.gitignore`, `.ignore` and `.rgignore`.
    pub skips_ignored: bool,
    pub only_tracked: bool,
    pub follows_links: bool,
    pub max_depth: Option<usize>,
    /// If there are any, a file must match one of these `.gitignore`-style patterns.
    pub only: Vec<String>,
    /// `only` also lets in files that are hidden or ignored, as ripgrep's `-g` does.
    pub only_overrides: bool,
    /// Files and folders to leave out, as `.gitignore` lines.
    pub except: Vec<String>,
}

impl Filter {
    /// The test of whether an entry is visited, by its path from the root. Ignore files are not its business.
    pub fn by_name(&self) -> impl Fn(&Path, bool) -> bool {
        let only = PathRules::new(self.only.iter().map(String::as_str));
        let except = PathRules::new(self.except.iter().map(String::as_str));
        move |relative, is_folder| {
            let chosen = only.last_match(relative, is_folder) == Some(true);
            let hidden = relative.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            (is_folder || chosen || self.only.is_empty())
                && !(self.skips_hidden && hidden && !(chosen && self.only_overrides))
                && except.last_match(relative, is_folder) != Some(true)
                && self.max_depth.is_none_or(|depth| relative.components().count() <= depth)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Fixed,
    Basic,
    Extended,
    Perl,
}

/// What a `grep` looks for: any one of `patterns`.
#[derive(Clone, Debug)]
pub struct Needle {
    pub patterns: Vec<Value>,
    pub syntax: Syntax,
    pub ignores_case: bool,
    pub whole_words: bool,
    pub whole_lines: bool,
    /// It selects the lines that do not match.
    pub inverted: bool,
    /// A match may run over several lines.
    pub spans_lines: bool,
}

impl Needle {
    pub fn new(patterns: Vec<Value>, syntax: Syntax) -> Self {
        Self {
            patterns,
            syntax,
            ignores_case: false,
            whole_words: false,
            whole_lines: false,
            inverted: false,
            spans_lines: false,
        }
    }

    /// The test of whether a line is selected, where there is a [`Self::regex`].
    pub fn compile(&self, text_bytes: usize) -> Option<impl Fn(&[u8]) -> bool + use<>> {
        let (regex, inverted) = (self.regex(text_bytes)?, self.inverted);
        Some(move |line: &[u8]| regex.is_match(line) != inverted)
    }

    /// `None` if a pattern is unknown, beyond the `regex` crate, or could be slow on so much text.
    pub fn regex(&self, text_bytes: usize) -> Option<Regex> {
        const MOST_WORK: usize = 50_000_000;
        const LONGEST: usize = 1 << 16;
        const COMPILED_BYTES: usize = 1 << 20;
        let mut choices = Vec::new();
        for pattern in &self.patterns {
            choices.extend(pattern.exact()?.split('\n').map(|line| format!("(?:{})", self.syntax.translate(line))));
        }
        let (before, after) = match (self.whole_lines, self.whole_words) {
            (true, _) => ("^", "$"),
            (_, true) => (r"(?:^|[^[:word:]])", r"(?:$|[^[:word:]])"),
            _ => ("", ""),
        };
        let source =
            Some(format!("{before}(?:{}){after}", choices.join("|"))).filter(|source| source.len() < LONGEST)?;
        if self.syntax != Syntax::Fixed && states(&source).saturating_mul(text_bytes) > MOST_WORK {
            return None;
        }
        RegexBuilder::new(&source)
            .unicode(!source.is_ascii())
            .case_insensitive(self.ignores_case)
            .multi_line(self.spans_lines)
            .dot_matches_new_line(self.spans_lines)
            .size_limit(COMPILED_BYTES)
            .build()
            .ok()
    }
}

/// About how many states an expression has. At worst, each is tried at every byte.
fn states(source: &str) -> usize {
    let (mut atoms, mut copies) = (source.len(), 1_usize);
    for (before, after) in source.split('{').zip(source.split('{').skip(1)) {
        let counts = after.split('}').next().unwrap_or_default().split(',');
        let count = counts.filter_map(|count| count.parse::<usize>().ok()).max().unwrap_or(1).max(1);
        if before.ends_with([')', '}']) {
            copies = copies.saturating_mul(count);
        } else {
            atoms = atoms.saturating_add(count);
        }
    }
    atoms.saturating_mul(copies)
}

impl Syntax {
    fn translate(self, pattern: &str) -> String {
        const NEEDS_BACKSLASH: [char; 7] = ['(', ')', '{', '}', '|', '+', '?'];
        match self {
            Self::Fixed => regex::escape(pattern),
            Self::Extended | Self::Perl => pattern.to_owned(),
            Self::Basic => {
                let mut translated = String::new();
                let mut chars = pattern.chars();
                while let Some(c) = chars.next() {
                    match (c, if c == '\\' { chars.next() } else { None }) {
                        (_, Some(operator)) if NEEDS_BACKSLASH.contains(&operator) => translated.push(operator),
                        (_, Some(escaped)) => translated.extend(['\\', escaped]),
                        _ if NEEDS_BACKSLASH.contains(&c) || (c == '*' && translated.is_empty()) => {
                            translated.extend(['\\', c])
                        }
                        _ => translated.push(c),
                    }
                }
                translated
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pattern_that_could_be_slow_is_refused() {
        let compiles = |pattern: &str| Needle::new(vec![pattern.into()], Syntax::Extended).regex(1 << 16).is_some();
        assert!(compiles("AKIA[0-9A-Z]{16}|ghp_[a-z]{36}|sk-[a-z]{20,}|([0-9]{1,3}\\.){3}"));
        assert!(!compiles("(a{1,100}){1,100}b"));
    }

    #[test]
    fn each_syntax_has_its_own_operators() {
        for (syntax, pattern, line, selected) in [
            (Syntax::Basic, r"cat\|TOKEN", "API_TOKEN=1", true),
            (Syntax::Basic, "cat|TOKEN", "API_TOKEN=1", false),
            (Syntax::Basic, "f(", "f(x)", true),
            (Syntax::Extended, "cat|TOKEN", "API_TOKEN=1", true),
            (Syntax::Fixed, "A.I", "API_TOKEN=1", false),
        ] {
            let selects = Needle::new(vec![pattern.into()], syntax).compile(line.len()).unwrap();
            assert_eq!(selects(line.as_bytes()), selected, "{pattern}");
        }
    }
}
