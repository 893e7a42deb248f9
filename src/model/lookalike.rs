//! Why a line of TOML or JSON does not parse, where the cause is hard to see.

use super::message::Message;

/// Names a character that looks like punctuation, where it stands outside strings and comments, or a backslash that
/// starts no escape.
pub fn in_line(line: &str) -> Option<Message> {
    let (mut open_quote, mut in_string, mut is_escaped) = (None, None, false);
    for (at, c) in line.char_indices() {
        match (open_quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some('"'), '\\') if starts_escape(&line[at + 1..]) => is_escaped = true,
            (Some('"'), '\\') => return Some(m::lone_backslash()),
            (Some(quote), _) if quote == c => (open_quote, in_string) = (None, None),
            (Some(_), '“' | '”' | '‘' | '’' | '＂' | '＇') => in_string = Some(c),
            (Some(_), _) => {}
            (None, '"' | '\'') => open_quote = Some(c),
            (None, '#') => break,
            (None, '\u{3000}') => return Some(m::full_width_space()),
            (None, _) if c.is_whitespace() && !c.is_ascii() => return Some(m::unusual_space(code_point(c))),
            (None, '\u{200b}' | '\u{2060}') => return Some(m::invisible(code_point(c))),
            (None, '“' | '”' | '‘' | '’' | '„' | '＂' | '＇' | '「' | '」') => {
                return Some(m::curly_quote(c.to_string()));
            }
            (None, '＝' | '［' | '］' | '｛' | '｝' | '，' | '：' | '、' | '＃' | '．' | '０'..='９') => {
                return Some(m::full_width(c.to_string()));
            }
            (None, _) => {}
        }
    }
    // The string was opened with a straight quote, and a curly one was meant to close it.
    let curly = in_string.map(|quote| m::curly_quote(quote.to_string()));
    // In `"config\"`, the backslash has taken the closing quote.
    curly.or_else(|| (open_quote == Some('"') && line.contains("\\\"")).then(m::lone_backslash))
}

/// Whether the text after a backslash is an escape in TOML or in JSON.
fn starts_escape(rest: &str) -> bool {
    let has_digits =
        |count: usize| rest.get(1..=count).is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()));
    match rest.chars().next() {
        Some('x') => has_digits(2),
        Some('u') => has_digits(4),
        Some('U') => has_digits(8),
        next => next.is_none_or(|c| "btnfre/\"\\".contains(c)),
    }
}

fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

mod m {
    crate::messages! {
        lone_backslash() {
            en: "This line has a lone backslash inside double quotes. In a path, write `/` or `\\\\`.",
            ja: "この行の \" \" の中に、単独のバックスラッシュ（円記号）があります。パスには `/` または `\\\\` と書いてください。",
        }
        full_width_space() {
            en: "This line has a full-width space (U+3000). Use an ordinary space.",
            ja: "この行に全角スペース（U+3000）があります。半角スペースに直してください。",
        }
        unusual_space(code) {
            en: "This line has a non-breaking or other unusual space ({code}). Use an ordinary space.",
            ja: "この行にノーブレークスペースなどの特殊な空白（{code}）があります。半角スペースに直してください。",
        }
        invisible(code) {
            en: "This line has an invisible character ({code}). Delete it.",
            ja: "この行に見えない文字（{code}）があります。削除してください。",
        }
        curly_quote(quote) {
            en: "This line has the curly quote {quote}. Use straight quotes (\").",
            ja: "この行に全角の引用符 {quote} があります。半角の \" に直してください。",
        }
        full_width(character) {
            en: "This line has the full-width character {character}. Use the ASCII one.",
            ja: "この行に全角文字 {character} があります。半角に直してください。",
        }
    }
}
