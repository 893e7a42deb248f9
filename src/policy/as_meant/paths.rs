//! Entries that are `.gitignore` lines. The disk is looked at only for one that could be read in two ways.

use std::path::Path;

use super::anchor::{anchored, exists, exists_up_to};
use super::text::{
    Meant, Role, Understood, braces, has_wide_mark, is_blank, is_regex, is_wide, narrowed, not_a_regex, not_guessed,
    plain_spaces,
};
use crate::model::message::Message;
use crate::model::pattern;
use crate::policy::problem::shortened;

/// One text of an entry. Each inner list has the ways to read one path, the one as written first.
struct Reading {
    /// The whole may still be the name of a file to come, so it is kept beside its parts.
    whole: Vec<String>,
    parts: Vec<Vec<String>>,
}

/// `.gitignore` lines that start at `base`.
pub fn lines(entry: &str, base: &Path, role: Role) -> Understood {
    if is_plain(entry) {
        return Understood { entries: vec![entry.to_owned()], doubt: None };
    }
    let mut reader = Reader { base, role, doubts: Vec::from_iter(doubt_about_name(signed(entry).1, base)) };
    let all = |Reading { whole, parts }| whole.into_iter().chain(parts.into_iter().flatten());
    let entries = reader.readings(entry).into_iter().flat_map(all).collect();
    Understood { entries, doubt: reader.doubts.into_iter().next() }
}

/// Whether an entry needs no second look, as nearly all do. A policy is loaded before every call.
fn is_plain(entry: &str) -> bool {
    let mut steps = entry.as_bytes().strip_suffix(b"/").unwrap_or(entry.as_bytes()).split(|&byte| byte == b'/');
    let is_ordinary = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*');
    steps.all(|step| !matches!(step, b"" | b"." | b"..") && step.iter().all(is_ordinary))
}

/// The paths of an entry of which no reading `is_there`.
pub fn absent(entry: &str, base: &Path, is_there: impl Fn(&str) -> bool) -> Vec<String> {
    let is_absent = |spellings: &Vec<String>| !spellings.iter().any(|line| is_there(line));
    let readings = Reader { base, role: Role::Tightens, doubts: Vec::new() }.readings(entry);
    let readings = readings.into_iter().filter(|reading| is_absent(&reading.whole));
    let paths = readings.flat_map(|Reading { whole, parts }| if parts.is_empty() { vec![whole] } else { parts });
    paths.filter(is_absent).filter_map(|mut spellings| spellings.pop()).collect()
}

/// A regular expression or a variable is read as a file's name, which it is only if the file is there.
fn doubt_about_name(line: &str, base: &Path) -> Option<Message> {
    let variable = leading_variable(line).filter(|name| !matches!(*name, "$HOME" | "${HOME}"));
    match variable {
        Some(name) => (!exists(base, name)).then(|| m::variable(shortened(name))),
        None if is_regex(line) => {
            let mark = line.find(['^', '|']).unwrap_or(line.len());
            (!exists_up_to(base, line, mark)).then(|| not_a_regex(line))
        }
        None => None,
    }
}

/// A `!` takes back only from its own list.
pub fn doubt_about_list(entries: &[String]) -> Option<Message> {
    (!entries.is_empty() && entries.iter().all(|entry| signed(entry).0 == "!")).then(m::only_takes_back)
}

/// Web frameworks name folders `$id`, so only a name in capitals is taken for a variable.
fn leading_variable(line: &str) -> Option<&str> {
    let step = line.split(['/', '\\']).next()?;
    let name = match step.strip_prefix('$') {
        Some(rest) => rest.strip_prefix("env:").unwrap_or(rest).trim_matches(['{', '}']),
        None => step.strip_prefix('%')?.strip_suffix('%')?,
    };
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    (is_name || matches!(step, "$(pwd)" | "${workspaceFolder}")).then_some(step)
}

fn signed(entry: &str) -> (&'static str, &str) {
    let trimmed =
        if entry.ends_with("\\ ") { entry.trim_start_matches(is_blank) } else { entry.trim_matches(is_blank) };
    trimmed.strip_prefix('!').map_or(("", trimmed), |rest| ("!", rest.trim_start_matches(is_blank)))
}

/// A part of a list has the sign of the whole, unless it has one of its own.
fn signed_within<'p>(sign: &'static str, part: &'p str) -> (&'static str, &'p str) {
    match signed(part) {
        ("", line) => (sign, line),
        own => own,
    }
}

/// A fault in one way to read an entry costs none of the others.
struct Reader<'b> {
    base: &'b Path,
    role: Role,
    doubts: Vec<Message>,
}

impl Reader<'_> {
    fn readings(&mut self, entry: &str) -> Vec<Reading> {
        let (sign, line) = signed(entry);
        let lines = self.or_report(braces(&forward_slashes(line)));
        lines.iter().map(|line| self.reading(sign, line)).collect()
    }

    fn reading(&mut self, sign: &'static str, line: &str) -> Reading {
        let listed = listed_parts(line, self.base);
        let mut parts = if listed.is_empty() { self.guessed_parts(sign, line) } else { Vec::new() };
        for part in listed {
            let (sign, part) = signed_within(sign, part);
            parts.push(self.part(sign, part));
            parts.extend(self.guessed_parts(sign, part));
        }
        let whole = self.spellings(sign, line);
        Reading { whole: if parts.is_empty() { self.or_report(whole) } else { whole.unwrap_or_default() }, parts }
    }

    fn guessed_parts(&mut self, sign: &'static str, line: &str) -> Vec<Vec<String>> {
        let likely = likely_parts(line, self.base);
        let mut parts = Vec::new();
        for (sign, part) in likely.iter().map(|part| signed_within(sign, part)) {
            if self.may_guess(sign) {
                parts.push(self.part(sign, part));
            } else if self.doubts.is_empty() {
                self.doubts.push(not_guessed(line, likely.iter().copied()));
            }
        }
        parts
    }

    fn part(&mut self, sign: &str, line: &str) -> Vec<String> {
        self.doubts.extend(doubt_about_name(line, self.base));
        let spellings = self.spellings(sign, line);
        self.or_report(spellings)
    }

    /// The line, and any other way to read it that names something else.
    fn spellings(&mut self, sign: &str, written: &str) -> Meant {
        let line = anchored(written, self.base)?;
        let is_unusual = |c: char| is_wide(c) || (is_blank(c) && !c.is_ascii());
        let mut others = Vec::new();
        if written.rfind(is_unusual).is_some_and(|last| !exists_up_to(self.base, written, last)) {
            let plain = plain_spaces(written);
            match narrowed(&plain).map(|narrow| forward_slashes(&narrow)) {
                Some(narrow) if self.may_guess(sign) => others.extend(anchored(&narrow, self.base)),
                Some(narrow) if has_wide_mark(written) => self.doubts.push(not_guessed(written, [&*narrow])),
                _ => {}
            }
            if plain != written {
                others.extend(anchored(&plain, self.base));
            }
        }
        // Web frameworks name folders `[id]`, which as a pattern is one letter.
        if line.rfind(']').is_some_and(|end| exists_up_to(self.base, &line, end)) {
            others.push(line.replace('[', "\\[").replace(']', "\\]"));
        }
        Ok([line].into_iter().chain(others).map(|line| format!("{sign}{line}")).collect())
    }

    /// A line with `!` does the opposite of its list.
    fn may_guess(&self, sign: &str) -> bool {
        (self.role == Role::Tightens) == sign.is_empty()
    }

    fn or_report(&mut self, meant: Meant) -> Vec<String> {
        meant.map_err(|cause| self.doubts.push(cause)).unwrap_or_default()
    }
}

/// The paths of a list that is written as in a sentence, `a, b` or `a、b`, and none for any other line.
fn listed_parts<'l>(line: &'l str, base: &Path) -> Vec<&'l str> {
    if line.contains([' ', '、']) { split(line, base, |c| matches!(c, ',' | '、')) } else { Vec::new() }
}

/// The paths of a line that looks like a list. Commas and spaces are also found in names, as in `*,v` and
/// `Next.js app/`, so the parts must look like paths.
fn likely_parts<'l>(line: &'l str, base: &Path) -> Vec<&'l str> {
    let is_comma = |c: char| matches!(c, ',' | '，' | ';') || (c == '|' && !is_regex(line));
    let has_commas = line.contains(is_comma);
    let parts = split(line, base, |c| if has_commas { is_comma(c) } else { is_blank(c) });
    // In `docs/* copy.md`, the wildcard is the start of a name.
    let are_folders = parts.iter().all(|part| is_folder(part) || part.ends_with("/*"));
    let is_list = if has_commas {
        let is_everything = |part: &&str| part.chars().all(|c| c == '*');
        !parts.iter().any(is_everything)
            && (parts.first().is_some_and(|part| is_folder(part))
                || are_folders
                || parts.iter().all(|part| is_whole_path(part) || exists(base, part)))
    } else {
        let is_known = |part: &str| part.rsplit('/').next().is_some_and(pattern::has_wildcard) || exists(base, part);
        parts.len() > 1
            && (are_folders || parts.iter().all(|part| is_folder(part) || (is_whole_path(part) && is_known(part))))
    };
    if is_list { parts } else { Vec::new() }
}

/// A line is not split if a name on disk holds its first separator.
fn split<'l>(line: &'l str, base: &Path, is_separator: impl Fn(char) -> bool) -> Vec<&'l str> {
    if line.find(&is_separator).is_none_or(|first| exists_up_to(base, line, first)) {
        return Vec::new();
    }
    line.split(is_separator).map(|part| part.trim_matches(is_blank)).filter(|part| !part.is_empty()).collect()
}

fn is_folder(part: &str) -> bool {
    part.ends_with('/') || part.ends_with("/**")
}

/// Whether a text ends as a path does: with a folder's mark, or with an extension.
fn is_whole_path(part: &str) -> bool {
    let is_extension = |end: &str| {
        end.starts_with(|c: char| c.is_ascii_alphabetic()) && end.chars().all(|c| c.is_ascii_alphanumeric())
    };
    is_folder(part) || part.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

/// A backslash separates folders, unless it stands before a character that needs one.
fn forward_slashes(line: &str) -> String {
    let escapes = |next: char| "[]!# ?{},".contains(next) || (next == '*' && line.contains('/'));
    let (mut chars, mut mended) = (line.chars().peekable(), String::new());
    while let Some(c) = chars.next() {
        match chars.peek() {
            Some(&next) if c == '\\' && escapes(next) => mended.push(c),
            Some('\\') if c == '\\' => {}
            _ => mended.push(if c == '\\' { '/' } else { c }),
        }
    }
    mended
}

mod m {
    crate::messages! {
        variable(name) {
            en: "The variable `{name}` is not expanded. Start a path at the project's root, at `~/`, or at `//` for an absolute one.",
            ja: "変数 `{name}` は展開されません。パスはプロジェクトのルートから書くか、`~/` か、絶対パスなら `//` で始めてください。",
        }
        only_takes_back() {
            en: "Every entry starts with `!`, so this list covers nothing. A `!` only takes back from the entries before it, such as `**`.",
            ja: "すべての項目が `!` で始まっているため、このリストは何にも一致しません。`!` は、`**` など、その前の項目から除外するためのものです。",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_entry_is_what_the_full_reading_gives() {
        for entry in ["config/1/**", ".github/", "*.lock", "a", "a/.b/c-d_e"] {
            let readings =
                Reader { base: Path::new("/nowhere"), role: Role::Tightens, doubts: Vec::new() }.readings(entry);
            assert!(
                is_plain(entry) && matches!(&*readings, [one] if one.whole == [entry] && one.parts.is_empty()),
                "{entry}"
            );
        }
        assert!(!["", "/", "/a", "./a", "a//b", "a/..", "!a", "a b"].into_iter().any(is_plain));
    }
}
