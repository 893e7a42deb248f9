//! Splits code into names, strings and marks, as far as these languages agree.

use super::calls::Language;
use crate::programs::unescape;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    String(Text),
    /// Backquotes, in a language that runs what is in them.
    Command(Text),
    Mark(char),
}

impl Token<'_> {
    /// Whether this is a word, with or without quotes.
    pub fn spells(&self, word: &str) -> bool {
        matches!(self, Self::Name(name) if *name == word) || matches!(self, Self::String(text) if text == word)
    }
}

pub fn split(language: Language, code: &Text) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), &**code);
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    while let Some(first) = rest.chars().next() {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        let past = |end: &str| after.split_once(end).map_or("", |(_, rest)| rest);
        let follows_value = matches!(tokens.last(), Some(Token::Name(_) | Token::String(_) | Token::Mark(')' | ']')));
        rest = match first {
            '#' if language != Language::Node => after.trim_start_matches(|c| c != '\n'),
            '/' if language == Language::Node && after.starts_with('/') => after.trim_start_matches(|c| c != '\n'),
            '/' if language == Language::Node && after.starts_with('*') => past("*/"),
            // A regular expression may hold a lone quote.
            '/' if language != Language::Python && !follows_value => quoted(after, "/").1,
            '"' | '\'' | '`' => {
                let prefix = match tokens.last() {
                    Some(Token::Name(prefix))
                        if language == Language::Python
                            && prefix.len() <= 2
                            && prefix.chars().all(|c| "rbfuRBFU".contains(c)) =>
                    {
                        *prefix
                    }
                    _ => "",
                };
                tokens.truncate(tokens.len() - usize::from(!prefix.is_empty()));
                let is_triple = language == Language::Python && (rest.starts_with("'''") || rest.starts_with("\"\"\""));
                let (quote, inside) = rest.split_at(if is_triple { 3 } else { 1 });
                let (body, after) = quoted(inside, quote);
                let text = string(language, code, body, first, prefix);
                tokens.push(if first == '`' && language != Language::Node {
                    Token::Command(text)
                } else {
                    Token::String(text)
                });
                after
            }
            _ if is_name(first) => {
                let (name, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
                tokens.push(Token::Name(name));
                after
            }
            ' ' | '\t' | '\r' | '\\' => after,
            mark => {
                tokens.push(Token::Mark(mark));
                after
            }
        };
    }
    tokens
}

/// What comes before a closing quote, and what comes after it.
fn quoted<'a>(text: &'a str, quote: &str) -> (&'a str, &'a str) {
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        let (body, rest) = text.split_at(at);
        match rest.strip_prefix(quote) {
            Some(after) => return (body, after),
            None if c == '\\' => _ = chars.next(),
            None => {}
        }
    }
    (text, "")
}

/// From the first value that is put into it on, a string is not known.
fn string(language: Language, code: &Text, body: &str, quote: char, prefix: &str) -> Text {
    let opening = match language {
        Language::Python if prefix.contains(['f', 'F']) => Some("{"),
        Language::Node if quote == '`' => Some("${"),
        Language::Ruby if quote != '\'' => Some("#{"),
        Language::Perl if quote != '\'' => Some("$"),
        _ => None,
    };
    let (fixed, rest) =
        opening.and_then(|opening| body.split_once(opening)).map_or((body, None), |(fixed, rest)| (fixed, Some(rest)));
    let mut text = code.derive(if prefix.contains(['r', 'R']) { fixed.to_owned() } else { unescape(fixed) });
    if let Some(rest) = rest {
        text.push(&Text::unknown("{…}"));
        text.push(&code.derive(unescape(rest.rsplit_once('}').map_or("", |(_, end)| end))));
    }
    text
}
