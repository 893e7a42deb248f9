//! Splits code into names, strings and marks, as far as these languages agree.

use super::tables::Language;
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::unescape;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    String(Value),
    /// A string with values put into it: each literal piece, and the expression after it.
    Template(Vec<(Value, &'a str)>),
    /// Backquotes, in a language that runs what is in them.
    Command(Vec<(Value, &'a str)>),
    Mark(char),
}

impl Token<'_> {
    /// Whether this is a word, with or without quotes.
    pub fn spells(&self, word: &str) -> bool {
        matches!(self, Self::Name(name) if *name == word) || matches!(self, Self::String(text) if text == word)
    }
}

pub fn split(language: Language, code: &Value) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), &**code);
    let is_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    while let Some(first) = rest.chars().next().filter(|_| tokens.len() < limits::CODE_TOKENS) {
        let after = rest.get(first.len_utf8()..).unwrap_or_default();
        let follows_value = matches!(tokens.last(), Some(Token::Name(_) | Token::String(_) | Token::Mark(')' | ']')));
        rest = match first {
            '#' => after.trim_start_matches(|c| c != '\n'),
            // A regular expression may hold a lone quote.
            '/' if !follows_value => quoted(after, "/").1,
            '"' | '\'' | '`' => {
                let (quote, inside) = rest.split_at(1);
                let (body, after) = quoted(inside, quote);
                let pieces = pieces(language, code, body, first);
                tokens.push(match &*pieces {
                    _ if first == '`' => Token::Command(pieces),
                    [(text, "")] => Token::String(text.clone()),
                    _ => Token::Template(pieces),
                });
                after
            }
            'q' | '%' if let Some((body, after)) = spelled_command(language, rest) => {
                tokens.push(Token::Command(pieces(language, code, body, '`')));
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

/// Perl's `qx(…)` and Ruby's `%x(…)`, with what follows.
fn spelled_command(language: Language, text: &str) -> Option<(&str, &str)> {
    let opening = [(Language::Perl, "qx"), (Language::Ruby, "%x")].into_iter().find(|(own, _)| *own == language)?.1;
    let rest = text.strip_prefix(opening)?;
    let (_, close) =
        [('(', ")"), ('{', "}"), ('[', "]"), ('/', "/")].into_iter().find(|(open, _)| rest.starts_with(*open))?;
    Some(quoted(rest.get(1..)?, close))
}

fn pieces<'a>(language: Language, code: &Value, mut body: &'a str, quote: char) -> Vec<(Value, &'a str)> {
    let opening = match language {
        Language::Ruby if quote != '\'' => Some("#{"),
        Language::Perl if quote != '\'' => Some("$"),
        _ => None,
    };
    let literal = |text: &str| code.derive(unescape(text));
    let mut pieces = Vec::new();
    while let Some((before, rest)) = opening.and_then(|opening| body.split_once(opening)) {
        // Perl's `$` is part of the variable's name.
        let named = || {
            body.get(before.len()..)?
                .split_at_checked(1 + rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()))
        };
        let (expression, after) =
            if language == Language::Perl { named() } else { rest.split_once('}') }.unwrap_or((rest, ""));
        pieces.push((literal(before), expression));
        body = after;
    }
    pieces.push((literal(body), ""));
    pieces
}
