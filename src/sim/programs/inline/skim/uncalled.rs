//! Leaves out the functions that nothing calls.

use std::collections::BTreeMap;

use super::tables::Language;
use super::tokens::Token;

/// A function that only uncalled ones call is found a round later.
const ROUNDS: usize = 4;

pub fn remove(language: Language, mut tokens: Vec<Token>) -> Vec<Token> {
    for _ in 0..ROUNDS {
        let mut uses = BTreeMap::<&str, usize>::new();
        for token in &tokens {
            match token {
                Token::Name(name) => *uses.entry(name).or_default() += 1,
                // What is put into a string may call it, and is not split into names.
                Token::Template(pieces) => pieces
                    .iter()
                    .for_each(|(_, code)| *uses.entry(code.split('(').next().unwrap_or_default()).or_default() += 1),
                _ => {}
            }
        }
        let (mut kept, mut rest) = (Vec::new(), &*tokens);
        while let Some(token) = rest.first() {
            let is_uncalled = matches!(rest, [Token::Name("def" | "sub" | "function"), Token::Name(name), ..]
                if uses.get(name) == Some(&1) && *name != "initialize");
            let length = if is_uncalled { definition_length(language, rest) } else { None };
            // A definition that has no end was misread, so the rest is kept whole.
            if is_uncalled && length.is_none() {
                kept.extend_from_slice(rest);
                break;
            }
            kept.extend((!is_uncalled).then(|| token.clone()));
            rest = &rest[length.unwrap_or(1)..];
        }
        if kept.len() == tokens.len() {
            break;
        }
        tokens = kept;
    }
    tokens
}

fn definition_length(language: Language, tokens: &[Token]) -> Option<usize> {
    let (mut open, mut starts_statement) = (0_usize, true);
    let last = tokens.iter().position(|token| {
        let (opens, closes) = match token {
            Token::Name("if" | "unless" | "while" | "until" | "case" | "for") if language == Language::Ruby => {
                (starts_statement, false)
            }
            Token::Name(word) if language == Language::Ruby => {
                (matches!(*word, "def" | "do" | "begin"), *word == "end")
            }
            Token::Mark(mark) if language != Language::Ruby => (*mark == '{', *mark == '}'),
            _ => (false, false),
        };
        starts_statement = matches!(token, Token::Mark('\n' | ';' | '='));
        open = (open + usize::from(opens)).saturating_sub(usize::from(closes));
        closes && open == 0
    })?;
    Some(last + 1)
}
