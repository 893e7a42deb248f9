//! Words: quotes, parameters and substitutions.

use super::parser::{Parser, ends_word, name_length, parenthesised};
use crate::model::value::Value;
use crate::sim::programs::unescape;
use crate::sim::shell::posix::syntax::{List, Parameter, Part, Word};

const OPERATORS: [&str; 22] = [
    ":-", ":=", ":+", ":?", "-", "=", "+", "?", "##", "#", "%%", "%", "//", "/#", "/%", "/", "^^", "^", ",,", ",", ":",
    "@",
];

impl<'s> Parser<'s> {
    pub(super) fn text(&self, chars: &str) -> Value {
        self.source.derive(chars)
    }

    /// The start of what was read since `start`, to name an unknown value by.
    fn spelling(&self, start: &str) -> String {
        const LONGEST: usize = 48;
        let whole = start.get(..start.len() - self.rest.len()).unwrap_or_default();
        let shown =
            whole.get(..whole.floor_char_boundary(LONGEST)).and_then(|shown| shown.lines().next()).unwrap_or_default();
        if shown.len() < whole.len() { format!("{shown}…") } else { shown.to_owned() }
    }

    pub(super) fn word(&mut self) -> Option<Word> {
        let (mut word, start) = (Word::new(), self.rest);
        if self.is_zsh && self.eat("=(") {
            word.push(Part::Process { list: self.substituted(), is_written: false });
        }
        loop {
            word.extend(self.parts(ends_word));
            if let Some(pattern) = self.zsh_pattern(word.is_empty()) {
                word.extend(pattern);
                continue;
            }
            let follows_glob =
                matches!(word.last(), Some(Part::Bare(text)) if text.ends_with(['*', '?', '+', '@', '!']));
            if let Some(is_written) = ["<(", ">("].into_iter().position(|start| self.eat(start)).map(|which| which == 1)
            {
                word.push(Part::Process { list: self.substituted(), is_written });
            } else if let Some(length) =
                (follows_glob && self.rest.starts_with('(')).then(|| parenthesised(self.rest)).flatten()
            {
                let group = self.take(length);
                word.push(Part::Bare(self.text(group)));
                self.notes.has_zsh_syntax.set(true);
            } else {
                self.give_back_closing_brace(&mut word, start);
                return Some(word).filter(|word| !word.is_empty());
            }
        }
    }

    /// Reads unquoted text up to a character that `ends` it.
    pub(super) fn parts(&mut self, ends: fn(char) -> bool) -> Word {
        let (source, mut parts) = (self.source, Word::new());
        while let Some(next) = self.rest.chars().next().filter(|&next| !ends(next)) {
            let part = match next {
                _ if self.eat("\\\n") => continue,
                _ if self.eat("\\") => Part::Quoted(source.derive(self.take_char())),
                _ if self.eat("'") => self.single_quoted(),
                _ if self.eat("$'") => Part::Quoted(source.derive(unescape(self.take_escaped_until('\'')))),
                _ if self.eat("\"") || self.eat("$\"") => self.double_quoted(),
                '$' | '`' => self.expansion(false),
                _ => Part::Bare(
                    source.derive(self.take_until(|c| ends(c) || matches!(c, '\\' | '\'' | '"' | '$' | '`'))),
                ),
            };
            parts.push(part);
            self.spend(1);
        }
        parts.shrink_to_fit();
        parts
    }

    fn single_quoted(&mut self) -> Part {
        let inside = self.take_until(|c| c == '\'');
        self.eat("'");
        Part::Quoted(self.text(inside))
    }

    pub(super) fn double_quoted(&mut self) -> Part {
        let parts = self.quoted_parts(|c| c == '"');
        self.eat("\"");
        Part::DoubleQuoted(parts)
    }

    /// Reads text in which only `$`, backquotes and backslashes are special.
    pub(super) fn quoted_parts(&mut self, ends: fn(char) -> bool) -> Word {
        let (mut parts, mut literal) = (Word::new(), String::new());
        while let Some(next) = self.rest.chars().next().filter(|&next| !ends(next)) {
            let is_lone_dollar = self.rest.strip_prefix('$').is_some_and(|rest| !rest.starts_with(starts_expansion));
            match next {
                _ if self.eat("\\\n") => {}
                _ if self.eat("\\") => match self.rest.starts_with(|c| matches!(c, '$' | '`' | '\\') || ends(c)) {
                    true => literal.push_str(self.take_char()),
                    false => literal.push('\\'),
                },
                _ if is_lone_dollar => literal.push_str(self.take_char()),
                '$' | '`' => {
                    parts.extend((!literal.is_empty()).then(|| Part::Quoted(self.text(&std::mem::take(&mut literal)))));
                    parts.push(self.expansion(true));
                    self.spend(1);
                }
                _ => literal.push_str(self.take_until(|c| ends(c) || matches!(c, '\\' | '$' | '`'))),
            }
        }
        parts.extend((!literal.is_empty()).then(|| Part::Quoted(self.source.derive(literal))));
        parts
    }

    /// Takes the closing character too, and gives what came before it.
    fn take_escaped_until(&mut self, end: char) -> &'s str {
        let mut is_escaped = false;
        let closes = |c: char| {
            let closes = !is_escaped && c == end;
            is_escaped = !is_escaped && c == '\\';
            closes
        };
        let inside = self.take(self.rest.find(closes).unwrap_or(self.rest.len()));
        self.take_char();
        inside
    }

    pub(super) fn expansion(&mut self, is_quoted: bool) -> Part {
        let start = self.rest;
        if self.eat("`") {
            let mut inside = self
                .take_escaped_until('`')
                .split("\\\\")
                .map(|piece| piece.replace("\\`", "`").replace("\\$", "$"))
                .collect::<Vec<_>>()
                .join("\\");
            if is_quoted {
                inside = inside.replace("\\\"", "\"");
            }
            return Part::Substitution {
                list: self.apart(&inside, |parser| parser.all()),
                spelling: self.spelling(start),
            };
        } else if let Some(expression) = self.arithmetic_text("$((") {
            return Part::Arithmetic(self.arithmetic(expression));
        } else if self.eat("$(") {
            return Part::Substitution { list: self.substituted(), spelling: self.spelling(start) };
        }
        let mut parameter = Parameter::default();
        if self.eat("${") {
            self.nested(|parser| parser.braced(&mut parameter, is_quoted));
        } else {
            self.take_char();
            self.zsh_prefix(&mut parameter);
            parameter.name = self.parameter_name(if self.is_zsh { 4 } else { 1 }).to_owned();
            if parameter.name.is_empty() {
                return Part::Bare("$".into());
            }
            self.zsh_suffix(&mut parameter);
        }
        Part::Parameter(Box::new(Parameter { spelling: self.spelling(start), ..parameter }))
    }

    fn substituted(&mut self) -> List {
        // A heredoc that was opened before starts after the whole line, not inside this.
        let outer = (std::mem::take(&mut self.heredocs), std::mem::replace(&mut self.is_in_substitution, true));
        let list = self.nested(|parser| parser.list_until(")"));
        let unread = std::mem::replace(&mut self.heredocs, outer.0);
        self.heredocs.extend(unread);
        self.is_in_substitution = outer.1;
        list
    }

    /// Takes `((…))`, unless the parentheses turn out to be those of subshells.
    pub(super) fn arithmetic_text(&mut self, opening: &str) -> Option<&'s str> {
        self.rest.strip_prefix(opening)?;
        let inner = self.rest.get(opening.len() - 1..)?;
        self.spend(4);
        if self.rest.is_empty() {
            return None;
        }
        let (group, rest) = inner.split_at_checked(parenthesised(inner)?)?;
        self.rest = rest.strip_prefix(')')?;
        group.get(1..group.len() - 1)
    }

    pub(super) fn arithmetic(&mut self, expression: &str) -> Word {
        self.apart(expression, |parser| parser.quoted_parts(|_| false))
    }

    fn parameter_name(&mut self, most_digits: usize) -> &'s str {
        let digits = self.rest.bytes().take(most_digits).take_while(u8::is_ascii_digit).count();
        let special = usize::from(self.rest.starts_with(['@', '*', '#', '?', '$', '!', '-']));
        self.take(name_length(self.rest) + digits + special)
    }

    fn braced(&mut self, parameter: &mut Parameter, is_quoted: bool) {
        self.zsh_flags(parameter);
        let is_prefixed =
            self.rest.starts_with(['#', '!']) && self.rest.get(1..).is_some_and(|rest| !rest.starts_with('}'));
        parameter.prefix = is_prefixed.then(|| self.take_char().chars().next()).flatten();
        parameter.inner = self.zsh_inner(is_quoted);
        if parameter.inner.is_none() {
            parameter.name = self.parameter_name(4).to_owned();
        }
        if self.eat("[") {
            parameter.index = Some(self.parts(|c| matches!(c, ']' | '}')));
            self.eat("]");
        }
        let operator =
            self.zsh_operator(parameter).or_else(|| OPERATORS.into_iter().find(|operator| self.eat(operator)));
        if parameter.name.is_empty() || (operator.is_none() && !self.rest.starts_with('}')) {
            self.notes.has_zsh_syntax.set(true);
        }
        // `@` stands for every operator whose result is not worked out.
        parameter.operator = operator.unwrap_or(if self.rest.starts_with('}') { "" } else { "@" });
        match parameter.operator {
            "/" | "//" | "/#" | "/%" => {
                parameter.operands.push(self.parts(|c| matches!(c, '/' | '}')));
                self.eat("/");
            }
            ":" => {
                parameter.operands.push(self.parts(|c| matches!(c, ':' | '}')));
                self.eat(":");
            }
            _ => {}
        }
        let mut last = Word::new();
        if is_quoted && parameter.operator.ends_with(['-', '=', '+', '?']) {
            // Here a single quote is an ordinary character, and a double one starts a quote inside the quote.
            last = self.quoted_parts(|c| matches!(c, '}' | '"'));
            while self.eat("\"") {
                last.push(self.double_quoted());
                last.extend(self.quoted_parts(|c| matches!(c, '}' | '"')));
                self.spend(1);
            }
        }
        last.extend(self.parts(|c| c == '}'));
        parameter.operands.push(last);
        self.eat("}");
    }
}

fn starts_expansion(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_({@*#?$!-=~^+".contains(c)
}
