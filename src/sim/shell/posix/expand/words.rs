//! The parts of a word, each expanded in turn.

use std::path::PathBuf;

use super::arithmetic::calculate;
use super::braces::{self, Piece};
use super::fields::{Field, Fields, Quoting};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::shell::posix::interpreter::Interpreter;
use crate::sim::shell::posix::parse::name_length;
use crate::sim::shell::posix::state::State;
use crate::sim::shell::posix::syntax::{List, Part, Word};
use crate::sim::world::Stream;

impl Interpreter<'_, '_> {
    /// With braces, field splitting and globs.
    pub fn words(&mut self, state: &mut State, words: &[Word]) -> Result<Vec<Value>, Limit> {
        let mut texts = Vec::with_capacity(words.len());
        for word in words {
            let start = texts.len();
            match &**word {
                [Part::Bare(text)] if !text.contains(['{', '~', '*', '?', '[', '(', '<', '^', '#', '=']) => {
                    texts.push(text.clone())
                }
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

    pub(super) fn unsplit(&mut self, state: &mut State, word: &Word) -> Result<Vec<Field>, Limit> {
        let mut fields = Fields::default();
        self.pieces(state, &word.iter().map(Piece::of).collect::<Vec<_>>(), &mut fields)?;
        Ok(fields.finish())
    }

    /// As the value of an assignment is expanded.
    pub fn one_text(&mut self, state: &mut State, word: &Word) -> Result<Value, Limit> {
        Ok(joined(self.unsplit(state, word)?.into_iter().map(|field| field.text)))
    }

    /// A wildcard pattern in which what was quoted matches only itself.
    pub fn one_pattern(&mut self, state: &mut State, word: &Word) -> Result<Value, Limit> {
        Ok(joined(self.unsplit(state, word)?.iter().map(Field::pattern)))
    }

    pub fn arithmetic(&mut self, state: &mut State, word: &Word) -> Result<Option<i64>, Limit> {
        let expression = self.one_text(state, word)?;
        let number = calculate(state, &expression);
        Ok(if expression.is_estimate() { None } else { number })
    }

    fn pieces(&mut self, state: &mut State, pieces: &[Piece], fields: &mut Fields) -> Result<(), Limit> {
        self.world.spend_bytes(limits::PART_BYTES)?;
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Bare(text) => {
                    self.world.spend_bytes((limits::PART_BYTES + text.len()).saturating_mul(fields.open_count()))?;
                    match index {
                        0 if text.strip_prefix('=').is_some_and(|name| name_length(name) > 0) => {
                            self.command_path(state, text, fields);
                        }
                        0 => tilde(state, text, pieces.len() == 1, fields),
                        _ => fields.push(text, Quoting::Bare),
                    }
                }
                Piece::Other(part) => self.part(state, part, Quoting::Expanded, fields)?,
            }
        }
        Ok(())
    }

    /// To zsh, `=name` is the path of that program.
    fn command_path(&mut self, state: &State, text: &Value, fields: &mut Fields) {
        self.note_zsh_differs(state);
        match text.strip_prefix('=') {
            Some(name) if state.scope.flags.is_zsh() && fields.splits() => {
                fields.push(&Value::unknown(text).followed_by("/bin/").followed_by(name), Quoting::Quoted);
            }
            _ => fields.push(text, Quoting::Bare),
        }
    }

    /// `quoting` is that of the values that come out of expansions.
    pub(super) fn part(
        &mut self,
        state: &mut State,
        part: &Part,
        quoting: Quoting,
        fields: &mut Fields,
    ) -> Result<(), Limit> {
        self.world.spend_bytes(limits::PART_BYTES)?;
        let value = match part {
            Part::Bare(text) => text.clone(),
            Part::Quoted(text) => {
                return self.push_value(text, Quoting::Quoted, fields);
            }
            Part::DoubleQuoted(parts) => {
                // `"$@"` with no arguments is no word at all.
                if !matches!(&**parts, [Part::Parameter(_)]) {
                    fields.push(&Value::default(), Quoting::Quoted);
                }
                return parts.iter().try_for_each(|part| self.part(state, part, Quoting::Quoted, fields));
            }
            Part::Parameter(parameter) if state.scope.flags.is_zsh() => {
                return self.zsh_parameter(state, parameter, quoting, fields);
            }
            Part::Parameter(parameter) => return self.parameter(state, parameter, quoting, fields),
            Part::Substitution { list, spelling } => {
                let text = self.substitution(state, list, spelling);
                // zsh splits what a command prints, but takes no wildcard in it.
                if quoting != Quoting::Quoted && state.scope.flags.is_zsh() {
                    return self.push_value(&text, Quoting::Split, fields);
                }
                text
            }
            Part::Arithmetic(word) => self
                .arithmetic(state, word)?
                .map_or_else(|| Value::unknown_number("$((…))"), |number| number.to_string().into()),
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

    pub(super) fn substitution(&mut self, state: &mut State, list: &List, spelling: &str) -> Value {
        let estimates = self.world.estimates_made();
        let printed = self.capture(state, |interpreter, mut state| {
            // Whether `set -e` holds in here depends on the shell and its options.
            if state.scope.flags.exits_on_error {
                state.scope_mut().flags.exits_on_error = false;
                state.may_have_exited = list.len() > 1;
            }
            interpreter.list(vec![state], list)
        });
        let text = printed.read(self.world).unwrap_or_else(|_| self.world.rest_of_listing(spelling));
        let text = text.derive(text.trim_end_matches('\n')).respelled(spelling);
        if self.world.estimates_made() == estimates { text } else { text.estimated() }
    }

    pub(super) fn push_value(&mut self, value: &Value, quoting: Quoting, fields: &mut Fields) -> Result<(), Limit> {
        self.world.spend_bytes(value.len().saturating_mul(fields.open_count()))?;
        if value.is_estimate() {
            self.world.note_estimate();
        }
        fields.push(value, quoting);
        fields.check_count()
    }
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
    let variable = match user.strip_prefix('~') {
        _ if !is_whole_word && path.is_empty() => return fields.push(text, Quoting::Bare),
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
