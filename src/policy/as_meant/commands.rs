//! Entries that name a command.

use super::text::{Meant, Role, braces, has_wide_mark, narrowed, not_guessed, plain_spaces};
use crate::model::message::Message;
use crate::policy::problem::shortened;

/// What word processors and Japanese keyboards make of `-` and `--`.
const DASHES: [char; 6] = ['‐', '‑', '–', '—', '−', 'ー'];

pub fn patterns(entry: &str, role: Role) -> Meant {
    if is_plain(entry) {
        return Ok(vec![entry.to_owned()]);
    }
    // Inside quotes, spaces and braces are meant as they stand.
    let is_quoted = entry.contains(['"', '\'']);
    let texts = if is_quoted { vec![entry.to_owned()] } else { braces(&plain_spaces(entry))? };
    let read = |text: &str| {
        let text = if role == Role::Tightens { as_typed(text) } else { text.trim().to_owned() };
        check(&text, is_quoted).map(|()| text)
    };
    let mut patterns = Vec::new();
    for text in texts {
        patterns.push(read(&text)?);
        if !is_quoted && role == Role::Tightens {
            patterns.extend(narrowed(&text).and_then(|narrow| read(&narrow).ok()));
        }
    }
    Ok(patterns)
}

/// Whether an entry needs no second look, as nearly all do. A policy is loaded before every call.
fn is_plain(entry: &str) -> bool {
    let is_ordinary =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'.' | b'_' | b'-' | b'*' | b'/' | b':');
    !entry.is_empty() && entry.trim_ascii().len() == entry.len() && entry.bytes().all(is_ordinary)
}

pub fn doubt(entry: &str, role: Role) -> Option<Message> {
    if is_plain(entry) {
        return None;
    }
    let entry = entry.trim();
    let is_option = |word: &str| {
        word.starts_with(DASHES) && word.trim_start_matches(DASHES).starts_with(|c: char| c.is_ascii_alphabetic())
    };
    let is_tool = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
    if entry.strip_suffix(')').and_then(|call| call.split_once('(')).is_some_and(|(name, _)| is_tool(name)) {
        Some(m::permission_rule(shortened(entry)))
    } else if !entry.is_ascii() && !entry.contains(['"', '\'']) && entry.split_whitespace().any(is_option) {
        Some(m::unusual_dash(shortened(entry)))
    } else if role == Role::Loosens {
        let is_wide = entry.split_whitespace().next().is_some_and(has_wide_mark);
        let guess = as_typed(&if is_wide { narrowed(entry)? } else { entry.to_owned() });
        (guess != entry).then(|| not_guessed(entry, [&*guess]))
    } else {
        None
    }
}

/// A prompt comes along when a command is copied from a manual.
fn as_typed(text: &str) -> String {
    let text = text.trim();
    with_program_by_slashes(text.strip_prefix("$ ").unwrap_or(text).trim_start())
}

/// Splitting `scripts\deploy.ps1` into words would drop its backslash.
fn with_program_by_slashes(text: &str) -> String {
    let (program, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let is_path = !program.contains(['"', '\''])
        && program.split('\\').skip(1).all(|step| step.starts_with(char::is_alphanumeric));
    if is_path && !program.starts_with('\\') { program.replace('\\', "/") + rest } else { text.to_owned() }
}

fn check(text: &str, is_quoted: bool) -> Result<(), Message> {
    // Only an unusual pattern pays for being split while the policy loads.
    if !text.trim().is_empty() && !text.contains(['"', '\'', '#', '\\', '&', '|', ';', '>', ',', '=', '“', '”', '、'])
    {
        return Ok(());
    }
    let words = words_of(text);
    let Some(program) = words.first() else { return Err(m::unsplittable(shortened(text))) };
    let joins_commands = |word: &String| {
        matches!(&**word, "&&" | "||" | "|" | ">" | ">>") || word.ends_with([';', ',']) || word.contains('、')
    };
    if program.contains('=') {
        Err(m::starts_with_variable(shortened(text)))
    } else if !is_quoted && text.contains(['“', '”']) {
        Err(m::curly_quotes(shortened(text)))
    } else if !is_quoted && !text.contains('\\') && words.iter().any(joins_commands) {
        Err(m::not_one_command(shortened(text)))
    } else {
        Ok(())
    }
}

pub fn words_of(pattern: &str) -> Vec<String> {
    shell_words::split(pattern).unwrap_or_default()
}

mod m {
    crate::messages! {
        unsplittable(pattern) {
            en: "The command `{pattern}` is empty or has an open quote.",
            ja: "コマンド `{pattern}` が空であるか、引用符が閉じていません。",
        }
        starts_with_variable(pattern) {
            en: "`{pattern}` can never match. Start it with the program, not with a variable.",
            ja: "`{pattern}` は何にも一致しません。変数ではなく、プログラム名から書いてください。",
        }
        curly_quotes(pattern) {
            en: "`{pattern}` has curly quotes. Use straight ones.",
            ja: "`{pattern}` に全角の引用符があります。半角に直してください。",
        }
        permission_rule(pattern) {
            en: "`{pattern}` is written as a client's permission rule. Write just the command, as in `make deploy*`.",
            ja: "`{pattern}` はクライアントの権限ルールの書き方です。`make deploy*` のように、コマンドだけを書いてください。",
        }
        unusual_dash(pattern) {
            en: "`{pattern}` has an option that starts with a typographic dash. Write `-` or `--`.",
            ja: "`{pattern}` に、ハイフンに似た別の文字で始まるオプションがあります。半角の `-` または `--` に直してください。",
        }
        not_one_command(pattern) {
            en: "`{pattern}` can never match. Give each command an entry of its own in the list, without pipes or redirections.",
            ja: "`{pattern}` は何にも一致しません。パイプやリダイレクトは含めず、コマンドごとにリストの項目を分けてください。",
        }
    }
}
