//! Turns words into the texts that a command is given.

mod arithmetic;
mod braces;
mod fields;
mod parameters;

use std::path::PathBuf;

pub use arithmetic::calculate;
use braces::Piece;
use fields::{Field, Fields, Quoting};

use super::interpreter::Interpreter;
use super::parse::name_length;
use super::state::State;
use super::syntax::{Part, Word};
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::world::{Globbing, Stream};

impl Interpreter<'_, '_> {
    /// With braces, field splitting and globs.
    pub(super) fn words(&mut self, state: &mut State, words: &[Word]) -> Result<Vec<Value>, Limit> {
        let mut texts = Vec::with_capacity(words.len());
        for word in words {
            let start = texts.len();
            match &**word {
                [Part::Bare(text)] if !text.contains(['{', '~', '*', '?', '[']) => texts.push(text.clone()),
                [Part::Quoted(text)] => texts.push(text.clone()),
                _ => {
                    for pieces in braces::expand(self.world, word)? {
                        let mut fields = Fields::split_by(state.scope.value("IFS").unwrap_or_else(|| " \t\n".into()));
                        self.pieces(state, &pieces, &mut fields)?;
                        fields.finish().into_iter().try_for_each(|field| self.glob(state, field, &mut texts))?;
                    }
                }
            }
            self.world.spend_words(texts.get(start..).unwrap_or_default())?;
        }
        Ok(texts)
    }

    fn unsplit(&mut self, state: &mut State, word: &Word) -> Result<Vec<Field>, Limit> {
        let mut fields = Fields::default();
        self.pieces(state, &word.iter().map(Piece::of).collect::<Vec<_>>(), &mut fields)?;
        Ok(fields.finish())
    }

    /// As the value of an assignment is expanded.
    pub(super) fn one_text(&mut self, state: &mut State, word: &Word) -> Result<Value, Limit> {
        Ok(joined(self.unsplit(state, word)?.into_iter().map(|field| field.text)))
    }

    /// A wildcard pattern in which what was quoted matches only itself.
    pub(super) fn one_pattern(&mut self, state: &mut State, word: &Word) -> Result<Value, Limit> {
        Ok(joined(self.unsplit(state, word)?.iter().map(Field::pattern)))
    }

    pub(super) fn arithmetic(&mut self, state: &mut State, word: &Word) -> Result<Option<i64>, Limit> {
        let expression = self.one_text(state, word)?;
        Ok(calculate(state, &expression))
    }

    fn pieces(&mut self, state: &mut State, pieces: &[Piece], fields: &mut Fields) -> Result<(), Limit> {
        self.world.spend_bytes(limits::PART_BYTES)?;
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Bare(text) => {
                    self.world.spend_bytes(limits::PART_BYTES + text.len())?;
                    match index {
                        0 => tilde(state, text, pieces.len() == 1, fields),
                        _ => fields.push(text, Quoting::Bare),
                    }
                }
                Piece::Other(part) => self.part(state, part, Quoting::Expanded, fields)?,
            }
        }
        Ok(())
    }

    /// `quoting` is that of the values that come out of expansions.
    fn part(&mut self, state: &mut State, part: &Part, quoting: Quoting, fields: &mut Fields) -> Result<(), Limit> {
        self.world.spend_bytes(limits::PART_BYTES)?;
        let value = match part {
            Part::Bare(text) => text.clone(),
            Part::Quoted(text) => {
                return self.world.spend_bytes(text.len()).map(|()| fields.push(text, Quoting::Quoted));
            }
            Part::DoubleQuoted(parts) => {
                // `"$@"` with no arguments is no word at all.
                if !matches!(&**parts, [Part::Parameter(_)]) {
                    fields.push(&Value::default(), Quoting::Quoted);
                }
                return parts.iter().try_for_each(|part| self.part(state, part, Quoting::Quoted, fields));
            }
            Part::Parameter(parameter) => return self.parameter(state, parameter, quoting, fields),
            Part::Substitution { list, spelling } => {
                let printed = self.capture(state, |interpreter, state| interpreter.list(vec![state], list));
                let text = printed.read(self.world).unwrap_or_else(|_| self.world.rest_of_listing(spelling));
                text.derive(text.trim_end_matches('\n')).respelled(spelling)
            }
            Part::Arithmetic(word) => {
                self.arithmetic(state, word)?.map_or_else(Value::fresh, |number| number.to_string().into())
            }
            Part::Process { list, is_written } => {
                let stdin = state.stdin.clone();
                state.stdin = if *is_written { Stream::unknown("…") } else { Stream::default() }.into();
                let printed = self.capture(state, |interpreter, state| interpreter.list(vec![state], list));
                let (mut view, path) =
                    (self.view(state), PathBuf::from(format!("/dev/fd/{}", self.context.steps_taken() + 63)));
                view.fill(&path, printed);
                (state.overlay, state.stdin) = (view.overlay, stdin);
                Value::from_path(path)
            }
        };
        self.push_value(&value, quoting, fields)
    }

    fn push_value(&mut self, value: &Value, quoting: Quoting, fields: &mut Fields) -> Result<(), Limit> {
        self.world.spend_bytes(value.len())?;
        fields.push(value, quoting);
        fields.check_count()
    }

    fn glob(&mut self, state: &State, field: Field, texts: &mut Vec<Value>) -> Result<(), Limit> {
        const LONGEST: usize = 4096;
        let (scope, view) = (&state.scope, self.view(state));
        if !field.has_wildcards() || scope.flags.has_no_globs || field.text.len() > LONGEST {
            texts.push(field.text);
            return Ok(());
        }
        let whole = scope.cwd.descend(&field.text);
        if let Some(spelling) = whole.unknown_spelling() {
            texts.push(field.with_unknown_wildcards(spelling));
            return Ok(());
        }
        let (wildcards, excluded) = fields::without_groups(&field.pattern());
        // zsh takes `**` for any depth without being asked, and agents write it meaning that.
        let globbing = Globbing { recursive: scope.flags.globbing.recursive || has_zsh(), ..scope.flags.globbing };
        let mut found = view
            .glob(&scope.cwd, &wildcards, globbing)
            .unwrap_or_else(|_| vec![self.world.rest_of_listing(&field.text)]);
        found.retain(|path| !excluded.iter().any(|wildcards| pattern::matches(wildcards, &path.base_name())));
        texts.extend((found.is_empty() && !scope.flags.drops_unmatched_globs).then_some(field.text));
        texts.extend(found);
        Ok(())
    }
}

fn has_zsh() -> bool {
    std::env::var_os("SHELL").is_some_and(|shell| shell.as_encoded_bytes().ends_with(b"zsh"))
}

fn joined(texts: impl Iterator<Item = Value>) -> Value {
    texts.reduce(|all, text| Value::join([&all, &text], " ")).unwrap_or_default()
}

/// Pushes the start of a word, with `~` expanded there or after `name=`.
fn tilde(state: &State, text: &Value, is_whole_word: bool, fields: &mut Fields) {
    let start = Some(name_length(text))
        .filter(|&length| length > 0 && text.as_bytes().get(length) == Some(&b'='))
        .map_or(0, |length| length + 1);
    let (before, rest) = text.split_at(start);
    let (user, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let variable = match user.strip_prefix('~').filter(|_| is_whole_word || !path.is_empty()) {
        Some("") => "HOME",
        Some("+") => "PWD",
        Some("-") => "OLDPWD",
        Some(name) if state.scope.value("HOME").is_some_and(|home| home.base_name() == name) => "HOME",
        _ => return fields.push(text, Quoting::Bare),
    };
    fields.push(&text.derive(before), Quoting::Bare);
    fields.push(&state.scope.value(variable).unwrap_or_else(|| Value::unknown(user)), Quoting::Quoted);
    fields.push(&text.derive(path), Quoting::Bare);
}
