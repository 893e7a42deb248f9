//! Which files a recursive program visits, and what it looks for in them.

use std::path::Path;

use regex::bytes::{Regex, RegexBuilder};

use crate::pattern::PathRules;
use crate::text::Text;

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
            let chosen = only.ruling(relative, is_folder) == Some(true);
            let hidden = relative.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            (is_folder || chosen || self.only.is_empty())
                && !(self.skips_hidden && hidden && !(chosen && self.only_overrides))
                && except.ruling(relative, is_folder) != Some(true)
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
    pub patterns: Vec<Text>,
    pub syntax: Syntax,
    pub ignores_case: bool,
    pub whole_words: bool,
    pub whole_lines: bool,
    /// It selects the lines that do not match.
    pub inverted: bool,
}

impl Needle {
    pub fn new(patterns: Vec<Text>, syntax: Syntax) -> Self {
        Self { patterns, syntax, ignores_case: false, whole_words: false, whole_lines: false, inverted: false }
    }

    /// The test of whether a line is selected, unless a pattern is unknown or beyond the `regex` crate.
    pub fn compile(&self) -> Option<impl Fn(&[u8]) -> bool + use<>> {
        let (regex, inverted) = (self.regex()?, self.inverted);
        Some(move |line: &[u8]| regex.is_match(line) != inverted)
    }

    pub fn regex(&self) -> Option<Regex> {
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
        RegexBuilder::new(&source)
            .unicode(!source.is_ascii())
            .case_insensitive(self.ignores_case)
            .size_limit(COMPILED_BYTES)
            .build()
            .ok()
    }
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
    fn each_syntax_has_its_own_operators() {
        for (syntax, pattern, line, selected) in [
            (Syntax::Basic, r"cat\|TOKEN", "API_TOKEN=1", true),
            (Syntax::Basic, "cat|TOKEN", "API_TOKEN=1", false),
            (Syntax::Basic, "f(", "f(x)", true),
            (Syntax::Extended, "cat|TOKEN", "API_TOKEN=1", true),
            (Syntax::Fixed, "A.I", "API_TOKEN=1", false),
        ] {
            let selects = Needle::new(vec![pattern.into()], syntax).compile().unwrap();
            assert_eq!(selects(line.as_bytes()), selected, "{pattern}");
        }
    }
}
