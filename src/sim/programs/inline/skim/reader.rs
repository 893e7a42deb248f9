//! Reads inline code expression by expression, and finds the calls in it.

use std::collections::BTreeMap;

use super::tables::Language;
use super::tokens::{self, Token};
use super::uncalled;
use super::values::{Arguments, Call, Term};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::{Process, lists};

pub struct Reader<'r, 't, 'a, 'w> {
    pub process: &'r mut Process<'a, 'w>,
    pub language: Language,
    tokens: &'r [Token<'t>],
    variables: BTreeMap<&'t str, Term>,
    /// For each function that the code defines, the calls that it hands its first parameter to.
    pub forwarded: BTreeMap<String, Vec<Call<'t>>>,
}

pub fn follow(process: &mut Process, language: Language, code: &Value) -> Result<(), Limit> {
    let tokens = tokens::split(language, code);
    if tokens.len() >= limits::CODE_TOKENS {
        return Err(Limit::CodeTokens);
    }
    let tokens = uncalled::remove(language, tokens);
    let mut reader =
        Reader { process, language, tokens: &tokens, variables: BTreeMap::new(), forwarded: BTreeMap::new() };
    while let Some(left) = Some(reader.tokens.len()).filter(|&left| left > 0) {
        reader.expression(0)?;
        if reader.tokens.len() == left {
            reader.tokens.split_off_first();
        }
    }
    Ok(())
}

/// The name and first parameter of a function that is defined here, and what follows them.
fn definition<'r, 't>(tokens: &'r [Token<'t>]) -> Option<(&'t str, &'t str, &'r [Token<'t>])> {
    use Token::{Mark, Name};
    match tokens {
        [Name("def" | "function"), Name(function), Mark('('), Name(parameter), rest @ ..] => {
            Some((function, parameter, rest))
        }
        _ => None,
    }
}

impl<'t> Reader<'_, 't, '_, '_> {
    fn skip(&mut self, mark: char) -> bool {
        self.tokens.first() == Some(&Token::Mark(mark)) && self.tokens.split_off_first().is_some()
    }

    fn expression(&mut self, depth: usize) -> Result<Term, Limit> {
        if depth > limits::NESTING {
            return Ok(Term::Other);
        }
        if let Some((function, parameter, rest)) = definition(self.tokens) {
            self.tokens = rest;
            self.variables.insert(parameter, Term::Parameter(function.to_owned()));
            return Ok(Term::Other);
        }
        if let [Token::Name(name), Token::Mark('='), next, ..] = self.tokens
            && !matches!(next, Token::Mark('=' | '>' | '~'))
        {
            self.tokens = self.tokens.get(2..).unwrap_or_default();
            let value = self.expression(depth + 1)?;
            self.variables.insert(name, value);
            return Ok(Term::Other);
        }
        if let [Token::Name("for"), Token::Name(name), Token::Name("in"), rest @ ..] = self.tokens {
            self.tokens = rest;
            let items =
                if let Term::List(items) = self.expression(depth + 1)? { Term::Each(items) } else { Term::Other };
            self.variables.insert(name, items);
            return Ok(Term::Other);
        }
        let mut value = self.operand(depth)?;
        while let Some(&Token::Mark(operator @ ('+' | '/' | '%'))) = self.tokens.first() {
            self.skip(operator);
            value = match (value, self.operand(depth)?, operator) {
                (Term::List(left), Term::List(right), '+') => Term::List([left, right].concat()),
                (Term::Text(left), Term::Text(right), '+') => Term::Text(Value::join([&left, &right], "")),
                _ => Term::Other,
            };
            self.spend(&value)?;
        }
        Ok(value)
    }

    pub fn spend(&self, value: &Term) -> Result<(), Limit> {
        match value {
            Term::List(items) | Term::Each(items) => self.process.view.world.spend_words(items),
            _ => self.process.view.world.spend_bytes(value.text().map_or(0, |text| text.len())),
        }
    }

    /// Puts into a string the variables that are known.
    fn interpolate(&self, pieces: &[(Value, &str)]) -> Result<Value, Limit> {
        let mut text = Value::default();
        for (literal, name) in pieces {
            let value = if name.is_empty() {
                Term::Text(Value::default())
            } else {
                self.variables.get(name.trim()).cloned().unwrap_or_default()
            };
            self.spend(&value)?;
            text.push(literal);
            text.push(&value.word());
        }
        Ok(text)
    }

    /// A literal or a name, with all the calls and members that follow it.
    fn operand(&mut self, depth: usize) -> Result<Term, Limit> {
        let (mut value, mut owner, mut name) = (Term::Other, "", "");
        match self.tokens {
            [Token::Mark(open @ ('(' | '[')), ..] => {
                self.skip(*open);
                let items = self.arguments(depth, true)?.positional;
                value = match &*items {
                    [only] if *open == '(' => only.clone(),
                    _ => Term::List(items.iter().map(Term::word).collect()),
                };
            }
            [Token::Mark(arrow @ ('<' | '>')), Token::String(file), rest @ ..]
                if self.language == Language::Awk && file.contains(['.', '/']) =>
            {
                self.tokens = rest;
                self.open(file, if *arrow == '<' { "r" } else { "w" });
            }
            [Token::Mark(_), ..] | [] => return Ok(Term::Other),
            [token, rest @ ..] => {
                self.tokens = rest;
                match token {
                    Token::String(text) => value = Term::Text(text.clone()),
                    Token::Template(pieces) => value = Term::Text(self.interpolate(pieces)?),
                    Token::Command(pieces) => _ = self.process.start_shell(self.interpolate(pieces)?),
                    Token::Name(word) => (name, value) = (word, self.variables.get(word).cloned().unwrap_or_default()),
                    Token::Mark(_) => {}
                }
            }
        }
        self.spend(&value)?;
        let mut receiver = Term::Other;
        loop {
            let is_bare_call = matches!(self.language, Language::Ruby | Language::Perl)
                && matches!(self.tokens.first(), Some(Token::String(_) | Token::Template(_) | Token::Name(_)))
                && self.act(owner, name).is_some();
            match self.tokens {
                [Token::Mark('[' | '{'), key, Token::Mark(']' | '}'), rest @ ..]
                | [Token::Mark('.'), key, rest @ ..]
                    if lists("ENV $ENV", name) && key.spells("HOME") =>
                {
                    self.tokens = rest;
                    return Ok(Term::Text(self.home()));
                }
                [Token::Mark('.'), Token::Name(member), rest @ ..]
                | [Token::Mark(':'), Token::Mark(':'), Token::Name(member), rest @ ..] => {
                    (self.tokens, owner, name, receiver) = (rest, name, member, std::mem::take(&mut value));
                }
                _ if is_bare_call || self.tokens.first() == Some(&Token::Mark('(')) => {
                    self.skip('(');
                    let arguments = self.arguments(depth, !is_bare_call)?;
                    value = self.call(Call { owner, name, arguments }, std::mem::take(&mut receiver))?;
                    (owner, name) = ("", "");
                }
                _ => return Ok(value),
            }
        }
    }

    /// Reads up to a closing bracket, or without one to the end of the statement.
    fn arguments(&mut self, depth: usize, is_bracketed: bool) -> Result<Arguments<'t>, Limit> {
        let (mut arguments, mut is_first, mut braces) = (Arguments::default(), true, 0_usize);
        while let Some(token) = self.tokens.first() {
            let left = self.tokens.len();
            match (token, self.tokens.get(1)) {
                (Token::Mark(')' | ']'), _) if is_bracketed => {
                    self.tokens.split_off_first();
                    break;
                }
                (Token::Mark(')' | ']' | '}' | ';' | '\n'), _) if !is_bracketed => break,
                (Token::Mark(','), _) => is_first = braces == 0,
                (Token::Mark('{'), _) => (braces, is_first) = (braces + 1, false),
                (Token::Mark('}'), _) => braces = braces.saturating_sub(1),
                (Token::Mark('\n'), _) => {}
                (Token::Name(name), Some(Token::Mark('=' | ':')))
                    if !matches!(self.tokens.get(2), Some(Token::Mark('=' | '>' | ':'))) =>
                {
                    self.tokens = self.tokens.get(2..).unwrap_or_default();
                    arguments.named.insert(name, self.expression(depth + 1)?);
                }
                _ => {
                    let value = self.expression(depth + 1)?;
                    // More after a value, as in `'a' if x else 'b'`, makes it something else.
                    match arguments.positional.last_mut() {
                        _ if std::mem::take(&mut is_first) => arguments.positional.push(value),
                        Some(last) if braces == 0 && self.language != Language::Perl => *last = Term::Other,
                        _ => {}
                    }
                }
            }
            if self.tokens.len() == left {
                self.tokens.split_off_first();
            }
        }
        Ok(arguments)
    }
}
