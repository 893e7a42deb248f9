//! Entries that are `.gitignore` lines. The disk is looked at only for one that could be read in two ways.

use std::path::Path;

use super::text::{Meant, braces, empty, is_blank, is_regex, is_wide, narrowed, not_a_regex, plain_spaces};
use crate::model::message::Message;
use crate::model::pattern;
use crate::platform::names;
use crate::policy::problem::shortened;
use crate::policy::site::physical;

/// What stands between the paths of a list that was written as one entry.
const COMMAS: [char; 5] = [',', '、', '，', ';', '|'];

/// One text of an entry. Each inner list has the ways to read one path, the one as written first.
struct Reading {
    /// The whole may still be the name of a file to come, so it is kept beside its parts.
    whole: Vec<String>,
    parts: Vec<Vec<String>>,
}

/// `.gitignore` lines that start at `base`.
pub fn lines(entry: &str, base: &Path) -> Meant {
    if is_plain(entry) {
        return Ok(vec![entry.to_owned()]);
    }
    let all = |Reading { whole, parts }| whole.into_iter().chain(parts.into_iter().flatten());
    Ok(readings(entry, base)?.into_iter().flat_map(all).collect())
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
    let readings = readings(entry, base).unwrap_or_default().into_iter().filter(|reading| is_absent(&reading.whole));
    let paths = readings.flat_map(|Reading { whole, parts }| if parts.is_empty() { vec![whole] } else { parts });
    paths.filter(is_absent).filter_map(|mut spellings| spellings.pop()).collect()
}

/// A regular expression or a variable is read as a file's name, which it is only if the file is there.
pub fn doubt(entry: &str, base: &Path) -> Option<Message> {
    if is_plain(entry) {
        return None;
    }
    let line = signed(entry).1;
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

fn readings(entry: &str, base: &Path) -> Result<Vec<Reading>, Message> {
    let (sign, line) = signed(entry);
    let read = |sign: &str, line: &str| -> Meant {
        Ok(spellings(line, base)?.into_iter().map(|line| format!("{sign}{line}")).collect())
    };
    let read_part = |part: &str| match signed(part) {
        ("", line) => read(sign, line),
        (own_sign, line) => read(own_sign, line),
    };
    let reading = |line: &String| {
        let parts = parts(line, base).into_iter().map(read_part).collect::<Result<_, _>>()?;
        Ok(Reading { whole: read(sign, line)?, parts })
    };
    braces(&forward_slashes(line))?.iter().map(reading).collect()
}

/// The paths of a line that is a list, and none for any other. Commas and spaces are also found in names, as in
/// `*,v` and `my notes/`, so each part must look like a path.
fn parts<'l>(line: &'l str, base: &Path) -> Vec<&'l str> {
    let Some(first) = line.find(COMMAS).or_else(|| line.find(is_blank)) else { return Vec::new() };
    let has_commas = line.contains(COMMAS);
    let parts = line.split(|c| if has_commas { COMMAS.contains(&c) } else { is_blank(c) });
    let parts: Vec<_> = parts.map(|part| part.trim_matches(is_blank)).filter(|part| !part.is_empty()).collect();
    // In `docs/* copy.md`, the wildcard is the start of a name.
    let are_folders = parts.iter().all(|part| is_folder(part) || part.ends_with("/*"));
    let is_list = if has_commas {
        let is_prose = line.contains('、') || (line.contains([',', '，']) && line.contains(' '));
        let is_everything = |part: &&str| part.chars().all(|c| c == '*');
        !is_regex(line)
            && !parts.iter().any(is_everything)
            && (is_prose
                || parts.first().is_some_and(|part| is_folder(part))
                || are_folders
                || parts.iter().all(|part| is_whole_path(part) || exists(base, part)))
    } else {
        parts.len() > 1 && (are_folders || parts.iter().all(|part| is_whole_path(part)))
    };
    if is_list && !exists_up_to(base, line, first) { parts } else { Vec::new() }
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

/// The line, and any other way to read it that names something else.
fn spellings(written: &str, base: &Path) -> Meant {
    let line = anchored(written, base)?;
    let is_unusual = |c: char| is_wide(c) || (is_blank(c) && !c.is_ascii());
    let mut plain = None;
    if written.rfind(is_unusual).is_some_and(|last| !exists_up_to(base, written, last)) {
        let narrow = narrowed(written).map_or_else(|| written.to_owned(), |narrow| forward_slashes(&narrow));
        plain = anchored(&plain_spaces(&narrow), base).ok();
    }
    // Web frameworks name folders `[id]`, which as a pattern is one letter.
    let is_literal = line.rfind(']').is_some_and(|end| exists_up_to(base, &line, end));
    let literal = is_literal.then(|| line.replace('[', "\\[").replace(']', "\\]"));
    Ok([line].into_iter().chain(plain).chain(literal).collect())
}

/// Whether the line names something on disk, as far as the step that holds the offset `at`.
fn exists_up_to(base: &Path, line: &str, at: usize) -> bool {
    exists(base, line[at..].find('/').map_or(line, |slash| &line[..at + slash]))
}

pub fn exists(base: &Path, line: &str) -> bool {
    base.join(line.trim_start_matches('/')).symlink_metadata().is_ok()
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

/// The line with its start in one of the forms that monban reads, and without `.` or empty steps.
fn anchored(line: &str, base: &Path) -> Result<String, Message> {
    if line.is_empty() {
        return Err(empty());
    }
    if line.split('/').any(|step| step == "..")
        || matches!(line.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..])
    {
        return Err(m::leaves_project(shortened(line)));
    }
    let in_home = ["~/", "$HOME/", "${HOME}/"].into_iter().find_map(|start| line.strip_prefix(start));
    let (start, rest) = match in_home {
        Some(rest) => ("~/", rest.to_owned()),
        None if line.starts_with("//") => ("//", line.to_owned()),
        None if line.starts_with('/') => ("/", from_root(line, base)?),
        None if line == "." || line.starts_with("./") => ("/", line.to_owned()),
        None if line.starts_with('#') => ("\\", line.to_owned()),
        None => ("", line.to_owned()),
    };
    let steps: Vec<_> = rest.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
    if steps.is_empty() {
        return Ok(format!("{start}**"));
    }
    let start = if line.starts_with("./") { "./" } else { start };
    Ok(format!("{start}{}{}", steps.join("/"), if line.ends_with('/') { "/" } else { "" }))
}

/// A line with one `/` in front starts at the project's root, but people also write absolute paths that way.
fn from_root(line: &str, base: &Path) -> Result<String, Message> {
    let top = line.split('/').nth(1).unwrap_or_default();
    if pattern::has_wildcard(top)
        || exists(base, top)
        || !Path::new("/").join(top).exists() && !matches!(top, "Users" | "home")
    {
        return Ok(line.to_owned());
    }
    if let Ok(inside) = physical(Path::new(line)).strip_prefix(base) {
        return Ok(names::to_text(inside).into_owned());
    }
    // `/tmp/` and `/lib/x.rb` may well be the project's own, and just not be there yet.
    let two_steps: Vec<_> = line.split('/').take(3).filter(|step| !step.is_empty()).collect();
    let is_outside = two_steps.len() == 2
        && (matches!(top, "Users" | "home" | "etc") || Path::new("/").join(two_steps.join("/")).exists());
    if is_outside { Err(m::absolute_path(shortened(line))) } else { Ok(line.to_owned()) }
}

mod m {
    crate::messages! {
        leaves_project(line) {
            en: "`{line}` can never match. Start a path at the project's root, at `~/`, or at `//` for an absolute one.",
            ja: "`{line}` は何にも一致しません。パスはプロジェクトのルートから書くか、`~/` か、絶対パスなら `//` で始めてください。",
        }
        absolute_path(line) {
            en: "`{line}` would start at the project's root, which has no such folder. For an absolute path, write `/{line}`.",
            ja: "`{line}` はプロジェクトのルートからのパスになりますが、そのフォルダーはありません。絶対パスは `/{line}` と書いてください。",
        }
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
            let readings = readings(entry, Path::new("/nowhere")).unwrap();
            assert!(
                is_plain(entry) && matches!(&*readings, [one] if one.whole == [entry] && one.parts.is_empty()),
                "{entry}"
            );
        }
        assert!(!["", "/", "/a", "./a", "a//b", "a/..", "!a", "a b"].into_iter().any(is_plain));
    }
}
