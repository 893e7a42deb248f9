//! The entries of a policy's lists, read as their writer meant them. An entry that could never match as it
//! stands is mended where the meaning is plain, and is an error where it is not.

use std::path::Path;

use super::problem::shortened;
use super::site::physical;
use crate::model::message::Message;
use crate::model::pattern;
use crate::platform::names;

/// The most entries that the braces in one entry may stand for.
const MOST_ALTERNATIVES: usize = 256;

pub type Meant = Result<Vec<String>, Message>;

/// What a list's sound entries mean.
pub fn each(entries: &[String], read: impl Fn(&str) -> Meant) -> Vec<String> {
    entries.iter().flat_map(|entry| read(entry).unwrap_or_default()).collect()
}

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// `text` with full-width and non-breaking spaces made ordinary.
pub fn plain_spaces(text: &str) -> String {
    text.replace(|c: char| is_blank(c) && !c.is_ascii(), " ")
}

/// Names that hold neither spaces nor commas, such as hosts, programs and stages.
pub fn names(entry: &str) -> Meant {
    let is_separator = |c: char| is_blank(c) || matches!(c, ',' | '、' | '，');
    let names: Vec<_> = braces(entry)?
        .iter()
        .flat_map(|text| text.split(is_separator))
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect();
    if names.is_empty() { Err(m::empty()) } else { Ok(names) }
}

pub fn branches(entry: &str) -> Meant {
    let branch = |name: String| {
        let name = name.replace('\\', "/");
        let on_remote = name.strip_prefix("refs/").unwrap_or(&name).strip_prefix("remotes/");
        let short = name
            .strip_prefix("refs/heads/")
            .or(on_remote.and_then(|rest| Some(rest.split_once('/')?.1)))
            .or(name.strip_prefix("origin/"))
            .unwrap_or(&name)
            .trim_start_matches('/');
        let is_impossible = short.is_empty()
            || short.starts_with("refs/")
            || short.contains(['~', ':'])
            || short.contains("..")
            || short.contains("/.")
            || short.replace("[^", "").contains('^');
        match short.strip_suffix('/') {
            _ if is_impossible => Err(m::no_branch_name(shortened(&name))),
            Some(folder) => Ok(format!("{folder}/*")),
            None => Ok(short.to_owned()),
        }
    };
    names(entry)?.into_iter().map(branch).collect()
}

/// `.gitignore` lines that start at `base`.
pub fn paths(entry: &str, base: &Path) -> Meant {
    let trimmed =
        if entry.ends_with("\\ ") { entry.trim_start_matches(is_blank) } else { entry.trim_matches(is_blank) };
    let (sign, line) = trimmed.strip_prefix('!').map_or(("", trimmed), |rest| ("!", rest.trim_start_matches(is_blank)));
    let mut lines = Vec::new();
    for line in braces(&forward_slashes(line))? {
        let is_list = line.contains([',', '、']) && line.contains([' ', '、']) && !exists(base, &line);
        // The whole may still be the name of a file to come, so it is kept beside its parts.
        let parts =
            is_list.then(|| line.split([',', '、'])).into_iter().flatten().map(|part| part.trim_matches(is_blank));
        for line in [&*line].into_iter().chain(parts.filter(|part| !part.is_empty())) {
            lines.extend(spellings(anchored(line, base)?, base).into_iter().map(|line| format!("{sign}{line}")));
        }
    }
    Ok(lines)
}

fn exists(base: &Path, line: &str) -> bool {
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
        return Err(m::empty());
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

/// The line, and any other way to read it that names something else.
fn spellings(line: String, base: &Path) -> Vec<String> {
    let with_plain_spaces = Some(plain_spaces(&line)).filter(|plain| *plain != line && !exists(base, &line));
    // Web frameworks name folders `[id]`, which as a pattern is one letter.
    let bracketed = line.rfind(']').map(|end| line[end..].find('/').map_or(&*line, |slash| &line[..end + slash]));
    let literal = bracketed.filter(|start| exists(base, start)).map(|_| line.replace('[', "\\[").replace(']', "\\]"));
    [line].into_iter().chain(with_plain_spaces).chain(literal).collect()
}

/// The texts that `{a,b}` stands for. Braces with no comma in them are only text.
pub fn braces(entry: &str) -> Meant {
    const LONGEST: usize = 4096;
    let (mut pending, mut done) = (vec![entry.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        let Some((before, inside, after)) = innermost_braces(&text) else {
            done.push(text);
            continue;
        };
        pending.extend(
            inside.rsplit(',').take(MOST_ALTERNATIVES + 1).map(|choice| [before, choice.trim(), after].concat()),
        );
        if pending.len() + done.len() > MOST_ALTERNATIVES || entry.len() > LONGEST {
            return Err(m::too_many(shortened(entry), MOST_ALTERNATIVES));
        }
    }
    Ok(done)
}

fn innermost_braces(text: &str) -> Option<(&str, &str, &str)> {
    let mut open = None;
    for (at, brace) in text.match_indices(['{', '}']).filter(|(at, _)| !text[..*at].ends_with('\\')) {
        match (brace, open.take()) {
            ("{", _) => open = Some(at),
            (_, Some(start)) if text[start..at].contains(',') => {
                return Some((&text[..start], &text[start + 1..at], &text[at + 1..]));
            }
            _ => {}
        }
    }
    None
}

mod m {
    crate::messages! {
        empty() { en: "An empty entry can never match.", ja: "空の項目は何にも一致しません。" }
        no_branch_name(name) {
            en: "`{name}` can never match a branch. Write a name such as `release`, with `*` as the wildcard.",
            ja: "`{name}` はどのブランチにも一致しません。`release` のような名前を書いてください。ワイルドカードは `*` です。",
        }
        leaves_project(line) {
            en: "`{line}` can never match. Start a path at the project's root, at `~/`, or at `//` for an absolute one.",
            ja: "`{line}` は何にも一致しません。パスはプロジェクトのルートから書くか、`~/` か、絶対パスなら `//` で始めてください。",
        }
        absolute_path(line) {
            en: "`{line}` would start at the project's root, which has no such folder. For an absolute path, write `/{line}`.",
            ja: "`{line}` はプロジェクトのルートからのパスになりますが、そのフォルダーはありません。絶対パスは `/{line}` と書いてください。",
        }
        too_many(entry, most) {
            en: "`{entry}` is too long, or stands for more than {most} entries.",
            ja: "`{entry}` は長すぎるか、展開すると {most} 件を超えます。",
        }
    }
}
