//! Splits Python or JavaScript into tokens.

use crate::model::limits::{self, Limit};
use crate::sim::programs::inline::language::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    Mark,
    /// The text is what stands between the quotes.
    String {
        is_raw: bool,
        is_template: bool,
    },
    Pattern,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub line: usize,
    /// The width of the indentation, if the token starts a line. In Python a line inside brackets does not count.
    pub indent: Option<usize>,
}

/// The longest first.
const MARKS: [&str; 27] = [
    "===", "!==", "...", "??=", "||=", "&&=", "==", "!=", "<=", ">=", "=>", "->", ":=", "+=", "-=", "*=", "/=", "%=",
    "|=", "&=", "&&", "||", "??", "?.", "++", "--", "**",
];

pub fn split(language: Language, code: &str, mut line: usize) -> Result<Vec<Token<'_>>, Limit> {
    let is_python = language == Language::Python;
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$') || (c == '#' && !is_python);
    let (mut tokens, mut rest, mut indent, mut brackets) = (Vec::<Token>::new(), code, Some(0), 0_usize);
    while let Some(first) = rest.chars().next() {
        let to_line_end = || rest.find('\n').unwrap_or(rest.len());
        let plain = |kind, length| (Some((kind, &rest[..length])), length);
        let (token, length) = match first {
            '\n' => {
                indent = (brackets == 0 || !is_python).then_some(0);
                (None, 1)
            }
            '\\' if rest[1..].starts_with(['\n', '\r']) => (None, rest.len().min(to_line_end() + 1)),
            _ if first.is_whitespace() || first == '\u{feff}' => {
                indent = indent.map(|width| width + usize::from(first == ' ') + 8 * usize::from(first == '\t'));
                (None, first.len_utf8())
            }
            '#' if is_python || rest.starts_with("#!") => (None, to_line_end()),
            '/' if !is_python && rest.starts_with("//") => (None, to_line_end()),
            '/' if !is_python && rest.starts_with("/*") => (None, rest.find("*/").map_or(rest.len(), |end| end + 2)),
            '/' if !is_python && !tokens.last().is_some_and(ends_a_value) => plain(Kind::Pattern, pattern_length(rest)),
            '"' | '\'' | '`' => string(rest, 0, is_python),
            _ if is_name(first) => {
                let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
                let is_prefix = is_python && length <= 2 && rest[..length].chars().all(|c| "rbfuRBFU".contains(c));
                if is_prefix && rest[length..].starts_with(['"', '\'']) {
                    string(rest, length, is_python)
                } else {
                    plain(if first.is_ascii_digit() { Kind::Number } else { Kind::Name }, length)
                }
            }
            _ => {
                brackets =
                    (brackets + usize::from("([{".contains(first))).saturating_sub(usize::from(")]}".contains(first)));
                let may_be_long = rest.as_bytes().get(1).is_some_and(|next| b"=.?|&>+-*".contains(next));
                let long = if may_be_long { MARKS.iter().find(|mark| rest.starts_with(**mark)) } else { None };
                plain(Kind::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
            }
        };
        if let Some((kind, text)) = token {
            tokens.push(Token { kind, text, line, indent: indent.take() });
        }
        if tokens.len() >= limits::CODE_TOKENS {
            return Err(Limit::CodeTokens);
        }
        line += rest[..length].bytes().filter(|&byte| byte == b'\n').count();
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn ends_a_value(token: &Token) -> bool {
    match token.kind {
        Kind::Mark => matches!(token.text, ")" | "]" | "++" | "--"),
        Kind::Name => !matches!(token.text, "return" | "case" | "typeof"),
        _ => true,
    }
}

/// A regular expression may hold a lone quote, and a slash inside square brackets.
fn pattern_length(text: &str) -> usize {
    let (mut is_in_class, mut chars) = (false, text.char_indices().skip(1));
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '[' | ']' => is_in_class = c == '[',
            '/' if !is_in_class => {
                return text.len() - text[at + 1..].trim_start_matches(|c: char| c.is_ascii_lowercase()).len();
            }
            '\n' => return at,
            _ => {}
        }
    }
    text.len()
}

fn string(text: &str, prefix_length: usize, is_python: bool) -> (Option<(Kind, &str)>, usize) {
    let (prefix, rest) = text.split_at(prefix_length);
    let is_triple = is_python && (rest.starts_with("'''") || rest.starts_with("\"\"\""));
    let (quote, inside) = rest.split_at(if is_triple { 3 } else { 1 });
    let kind =
        Kind::String { is_raw: prefix.contains(['r', 'R']), is_template: quote == "`" || prefix.contains(['f', 'F']) };
    let (mut chars, mut braces) = (inside.char_indices(), 0_usize);
    while let Some((at, c)) = chars.next() {
        let length = text.len() - inside.len() + at;
        match c {
            '\\' => _ = chars.next(),
            '{' if quote == "`" && (braces > 0 || inside[..at].ends_with('$')) => braces += 1,
            '}' if braces > 0 => braces -= 1,
            '\n' if !is_triple && quote != "`" => return (Some((kind, &inside[..at])), length),
            _ if braces == 0 && inside[at..].starts_with(quote) => {
                return (Some((kind, &inside[..at])), length + quote.len());
            }
            _ => {}
        }
    }
    (Some((kind, inside)), text.len())
}
