//! Wildcards and `.gitignore` rules. Nothing is compiled, so an unused pattern costs nothing.

use std::path::Path;

use gix_glob::Pattern;
use gix_glob::pattern::Case;
use gix_glob::wildmatch::Mode;

use crate::platform::names;

/// Matches as a shell's `case` does: `*`, `?` and `[…]`, with `/` an ordinary character.
pub fn matches(pattern: &str, text: &str) -> bool {
    wildmatch(pattern, text, Mode::empty())
}

pub fn matches_ignoring_case(pattern: &str, text: &str) -> bool {
    wildmatch(pattern, text, Mode::IGNORE_CASE)
}

/// Matches a path: `*` stops at `/`, and `**` does not.
pub fn matches_path(pattern: &str, path: &str) -> bool {
    wildmatch(pattern, path, Mode::NO_MATCH_SLASH_LITERAL)
}

fn wildmatch(pattern: &str, text: &str, mode: Mode) -> bool {
    if text.is_ascii() || !pattern.contains(['?', '[']) {
        return gix_glob::wildmatch(pattern.into(), text.into(), mode);
    }
    // The matcher counts bytes where a shell counts characters, so give each character one byte.
    let mut wide: Vec<char> = pattern.chars().chain(text.chars()).filter(|c| !c.is_ascii()).collect();
    wide.sort_unstable();
    wide.dedup();
    let narrow = |source: &str| -> Vec<u8> {
        let byte = |c: char| wide.binary_search(&c).map_or(c as u8, |rank| 0x80 + rank.min(0x7f) as u8);
        source.chars().map(byte).collect()
    };
    gix_glob::wildmatch(narrow(pattern).as_slice().into(), narrow(text).as_slice().into(), mode)
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Appends `text` to a pattern so that it matches only itself.
pub fn push_escaped(pattern: &mut String, text: &str) {
    for c in text.chars() {
        if matches!(c, '*' | '?' | '[' | ']' | '\\') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
}

/// A list of `.gitignore` lines. A later line overrides an earlier one, and `!` takes back.
#[derive(Clone, Debug, Default)]
pub struct PathRules(Vec<Pattern>);

impl PathRules {
    pub fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let anchored = |line: &'a str| match line.strip_prefix("!./") {
            Some(rest) => format!("!/{rest}"),
            None => line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(line).to_owned(),
        };
        Self(lines.into_iter().filter_map(|line| Pattern::from_bytes(anchored(line).as_bytes())).collect())
    }

    /// What the last line that names this very path says, if any does.
    pub fn last_match(&self, relative: &Path, is_folder: bool) -> Option<bool> {
        let path = &*names::to_bytes(relative);
        let name_start = path.iter().rposition(|&byte| byte == b'/').map(|slash| slash + 1);
        let names_it = |rule: &&Pattern| {
            let mode = Mode::NO_MATCH_SLASH_LITERAL;
            rule.matches_repo_relative_path(path.into(), name_start, Some(is_folder), Case::Sensitive, mode)
        };
        self.0.iter().rev().find(names_it).map(|rule| !rule.is_negative())
    }

    /// Whether the rules cover a path, itself or through a folder above it.
    pub fn covers(&self, relative: &Path, is_folder: bool) -> bool {
        let mut steps = relative.ancestors().filter(|path| !path.as_os_str().is_empty()).enumerate();
        relative.is_relative()
            && steps.find_map(|(up, path)| self.last_match(path, is_folder || up > 0)).unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_mark_is_one_character() {
        assert!(matches("??.md", "設計.md"));
        assert!(!matches("???.md", "設計.md"));
        assert!(matches("[資設]計*", "設計.md"));
    }

    #[test]
    fn rules_follow_gitignore() {
        let rules = PathRules::new(["config/**", "*.lock", "!Cargo.lock", "./資料/", "/top"]);
        for (path, covered) in [
            ("config/a/b.yml", true),
            ("src/config/a", false),
            ("web/yarn.lock", true),
            ("Cargo.lock", false),
            ("資料/設計.md", true),
            ("資料", false),
            ("top/x", true),
            ("a/top", false),
        ] {
            assert_eq!(rules.covers(Path::new(path), false), covered, "{path}");
        }
    }
}
