//! The syntax that only zsh has. When the text is read as bash, these steps only note that it is there.

use std::rc::Rc;

use super::parser::{Parser, ends_word, name_length, parenthesised};
use crate::sim::shell::posix::syntax::{Kind, Parameter, Part, Word};
use crate::sim::shell::posix::zsh_syntax::{Flag, read_flags, read_modifiers};

const SIGNS: [(&str, Flag); 4] =
    [("=", Flag::SplitWords), ("~", Flag::Glob), ("^", Flag::Distribute), ("+", Flag::IsSet)];

impl<'s> Parser<'s> {
    /// Whether to read zsh's syntax, which is there if `is_there`.
    fn takes_zsh(&self, is_there: bool) -> bool {
        self.notes.has_zsh_syntax.update(|noted| noted || is_there);
        is_there && self.is_zsh
    }

    pub(super) fn zsh_compound(&mut self) -> Option<Kind> {
        let is_nameless = self.is_at_keyword("function") && self.rest["function".len()..].trim_start().starts_with('{');
        let is_tight_group = self.rest.strip_prefix('{').is_some_and(|rest| rest.starts_with(|c| !ends_word(c)));
        if self.takes_zsh(self.is_at_keyword("repeat")) && self.eat("repeat") {
            self.nested(|parser| {
                Some(Kind::Repeat { count: parser.next_word().unwrap_or_default(), body: parser.loop_body() })
            })
        } else if self.takes_zsh(self.is_at_keyword("foreach")) && self.eat("foreach") {
            self.nested(|parser| {
                let names = parser.loop_names();
                let words = parser.eat_after_blanks("(").then(|| parser.words_until_parenthesis());
                parser.eat_after_blanks(";");
                Some(Kind::For { names, words, body: parser.closed_by("end") })
            })
        } else if self.takes_zsh(is_nameless || self.rest.starts_with("()")) && (self.eat("()") || self.eat("function"))
        {
            self.skip_lines();
            let body = Rc::new(self.nested(|parser| Some(parser.command()))?);
            let mut argument =
                || if self.is_at_closer() { None } else { self.next_word().inspect(|_| self.skip_blanks()) };
            Some(Kind::AnonymousFunction { body, arguments: std::iter::from_fn(&mut argument).collect() })
        } else if self.takes_zsh(is_tight_group) && self.eat("{") {
            self.nested(|parser| Some(parser.group()))
        } else {
            None
        }
    }

    /// The length of a glob such as `<1-10>`, if one is next.
    pub(super) fn number_range(&self) -> Option<usize> {
        let is_digit = |c: char| c.is_ascii_digit();
        let rest = self.rest.strip_prefix('<')?.trim_start_matches(is_digit).strip_prefix('-')?;
        let rest = rest.trim_start_matches(is_digit).strip_prefix('>')?;
        self.takes_zsh(true).then_some(self.rest.len() - rest.len())
    }

    /// A group, glob qualifiers or a range of numbers, which do not end a word as they would in bash.
    pub(super) fn zsh_pattern(&mut self, starts_word: bool) -> Option<Word> {
        if let Some(length) = self.number_range() {
            let range = self.take(length);
            return Some(vec![Part::Bare(self.text(range))]);
        } else if !self.is_zsh || !self.rest.starts_with('(') {
            return None;
        }
        self.spend(4);
        let group = self.rest.get(..parenthesised(self.rest)?)?;
        if group.trim_matches(['(', ')', ' ']).is_empty() || (starts_word && group.contains(char::is_whitespace)) {
            return None;
        }
        self.take(group.len());
        Some(self.apart(group, |parser| parser.parts(|_| false)))
    }

    /// In `{ echo a}` the brace closes the group. `start` is the text from the word on.
    pub(super) fn give_back_closing_brace(&mut self, word: &mut Word, start: &'s str) {
        let opens = |part: &Part| matches!(part, Part::Bare(text) if text.contains('{'));
        if self.is_zsh
            && self.open_groups > 0
            && !word.iter().any(opens)
            && let Some(Part::Bare(text)) = word.last_mut()
            && let Some(before) = text.strip_suffix('}')
            && let Some(rest) = start.get((start.len() - self.rest.len()).saturating_sub(1)..)
            && rest.starts_with('}')
        {
            *text = text.derive(before);
            if text.is_empty() {
                word.pop();
            }
            self.rest = rest;
        }
    }

    /// The sign of `$=name`, `$#name` and their kin.
    pub(super) fn zsh_prefix(&mut self, parameter: &mut Parameter) {
        let after_sign = self.rest.strip_prefix(['=', '~', '^', '+', '#']);
        if self.takes_zsh(after_sign.is_some_and(|rest| name_length(rest) > 0)) {
            let sign = self.take_char();
            parameter.prefix = (sign == "#").then_some('#');
            parameter.flags.extend(SIGNS.into_iter().filter(|(own, _)| *own == sign).map(|(_, flag)| flag));
        }
    }

    /// The subscript and the modifiers of `$name[1]:h`.
    pub(super) fn zsh_suffix(&mut self, parameter: &mut Parameter) {
        const LONGEST_SUBSCRIPT: usize = 64;
        let is_closed = || self.rest.bytes().take(LONGEST_SUBSCRIPT).any(|byte| byte == b']');
        if self.takes_zsh(self.rest.starts_with('[') && is_closed()) && self.eat("[") {
            parameter.index = Some(self.nested(|parser| parser.parts(|c| c == ']')));
            self.eat("]");
        }
        let (modifiers, rest) = read_modifiers(self.rest, false);
        if self.takes_zsh(!modifiers.is_empty()) {
            (parameter.modifiers, self.rest) = (modifiers, rest);
        }
    }

    /// What stands between `${` and the name.
    pub(super) fn zsh_flags(&mut self, parameter: &mut Parameter) {
        if !self.is_zsh {
            return;
        }
        if let Some((flags, rest)) = self.rest.strip_prefix('(').and_then(read_flags) {
            (parameter.flags, self.rest) = (flags, rest);
        }
        for _ in SIGNS {
            parameter.flags.extend(SIGNS.into_iter().find(|(sign, _)| self.eat(sign)).map(|(_, flag)| flag));
        }
    }

    /// An expansion in place of the name.
    pub(super) fn zsh_inner(&mut self, is_quoted: bool) -> Option<Word> {
        if !self.takes_zsh(["${", "$(", "\""].iter().any(|start| self.rest.starts_with(start))) {
            return None;
        }
        Some(vec![if self.eat("\"") { self.double_quoted() } else { self.expansion(is_quoted) }])
    }

    /// Reads modifiers, or gives an operator that bash lacks.
    pub(super) fn zsh_operator(&mut self, parameter: &mut Parameter) -> Option<&'static str> {
        let (modifiers, rest) = read_modifiers(self.rest, true);
        if self.takes_zsh(!modifiers.is_empty() && rest.starts_with('}')) {
            (parameter.modifiers, self.rest) = (modifiers, rest);
            return None;
        }
        let operator = [":#", ":|", ":*"].into_iter().find(|operator| self.rest.starts_with(operator))?;
        (self.takes_zsh(true) && self.eat(operator)).then_some(operator)
    }
}
