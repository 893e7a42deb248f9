//! Pipelines, commands with their arguments, redirections and assignments.

use super::expressions::{Comma, number};
use super::parser::{DASHES, Parse, Parser, Stop, ends_word, is_name_char};
use super::strings::Parts;
use crate::sim::shell::powershell::syntax::{
    Argument, Command, Expr, Joint, Operator, Pipeline, Redirect, Source, Stage, Statement, Variable,
};

/// Cmdlets that only pick from or show their input.
const INERT_COMMANDS: [&str; 5] = ["measure-object", "select-object", "split-path", "get-date", "out-string"];

impl Parser<'_> {
    pub fn chain_or_assignment(&mut self) -> Parse<Statement> {
        let source = self.source()?;
        let source = match (source, self.assignment_sign()) {
            (Source::Expression(target), Some((operator, length))) => {
                self.position += length;
                self.deeds += 1;
                return Ok(Statement::Assign { target, operator, value: Box::new(self.statement()?) });
            }
            (source, _) => source,
        };
        let (first, mut rest) = (self.pipeline(source)?, Vec::new());
        while let Some((_, joint)) =
            [("&&", Joint::And), ("||", Joint::Or)].into_iter().find(|(sign, _)| self.eat(sign))
        {
            let source = self.source()?;
            rest.push((joint, self.pipeline(source)?));
        }
        // A job in the background does the same, only later.
        self.eat("&");
        Ok(Statement::Chain(first, rest))
    }

    fn assignment_sign(&self) -> Option<(Option<Operator>, usize)> {
        let (operator, length) = self.sign().map_or((None, 0), |(operator, length)| (Some(operator), length));
        self.rest().get(length..)?.starts_with('=').then_some((operator, length + 1))
    }

    fn pipeline(&mut self, first: Source) -> Parse<Pipeline> {
        let mut stages = vec![self.stage(first)?];
        loop {
            // A pipe may start the next line.
            let before = self.position;
            self.skip_lines();
            if self.rest().starts_with("||") || !self.eat("|") {
                self.position = before;
                return Ok(stages);
            }
            let source = self.source()?;
            stages.push(self.stage(source)?);
        }
    }

    /// An expression, or a command without its arguments.
    fn source(&mut self) -> Parse<Source> {
        self.skip_lines();
        self.count_node()?;
        let rest = self.rest();
        let is_number = number(rest).is_some_and(|(_, length)| {
            let after = &rest[length..];
            after.starts_with("..") || !after.starts_with(|c| is_name_char(c) || matches!(c, '.' | '\\'))
        });
        if is_number || self.is_at_string() || rest.starts_with(|c| "$([@{!,+".contains(c) || DASHES.contains(&c)) {
            return self.expression(Comma::Joins).map(Source::Expression);
        }
        let is_dotted =
            rest.strip_prefix('.').is_some_and(|rest| rest.starts_with([' ', '\t', '$', '(', '{', '"', '\'']));
        if is_dotted || rest.starts_with('&') {
            self.advance();
            self.skip_spaces();
        }
        let (name, _) = self.single_argument()?;
        let is_inert = matches!(&name, Expr::Text(name) if INERT_COMMANDS.contains(&&*name.to_ascii_lowercase()));
        self.deeds += usize::from(!is_inert);
        Ok(Source::Command(Command { name, is_dotted, arguments: Vec::new() }))
    }

    fn stage(&mut self, mut source: Source) -> Parse<Stage> {
        let mut redirects = Vec::new();
        loop {
            self.skip_spaces();
            if self.rest().trim_start_matches(['*', '1', '2', '3', '4', '5', '6']).starts_with('>') {
                redirects.extend(self.redirect()?);
            } else if self.is_at_end_of_statement() || self.rest().starts_with(['|', '&']) {
                return Ok(Stage { source, redirects });
            } else if let Source::Command(command) = &mut source {
                self.count_node()?;
                if self.eat("--%") {
                    self.verbatim_arguments(&mut command.arguments)?;
                } else {
                    command.arguments.push(self.argument()?);
                }
            } else {
                return Err(Stop::Syntax);
            }
        }
    }

    /// `None` for one that only joins two streams.
    fn redirect(&mut self) -> Parse<Option<Redirect>> {
        let takes_output = matches!(self.take_while(|c| c != '>'), "" | "1" | "*");
        self.eat(">");
        let appends = self.eat(">");
        if self.eat("&") {
            self.take_while(|c| c.is_ascii_digit());
            return Ok(None);
        }
        self.skip_spaces();
        self.deeds += 1;
        Ok(Some(Redirect { takes_output, appends, file: self.single_argument()?.0 }))
    }

    /// After `--%`, the rest of the line goes to the program as it is, but for `%NAME%`.
    fn verbatim_arguments(&mut self, arguments: &mut Vec<Argument>) -> Parse<()> {
        for word in crate::sim::programs::split_command_line(self.take_while(|c| !matches!(c, '\n' | '\r' | '|'))) {
            let pieces: Vec<_> = word.split('%').collect();
            let part = |(index, piece): (usize, &&str)| match index % 2 {
                0 => Expr::Text(self.source.derive(*piece)),
                _ if index + 1 == pieces.len() => Expr::Text(self.source.derive(format!("%{piece}"))),
                _ => Expr::Variable(Variable::named(&format!("env:{piece}"))),
            };
            pieces.iter().try_for_each(|_| self.count_node())?;
            arguments.push(Argument::Plain(Expr::Interpolated(pieces.iter().enumerate().map(part).collect())));
        }
        Ok(())
    }

    fn argument(&mut self) -> Parse<Argument> {
        let start = self.position;
        if self.eat_any(&DASHES) && self.peek().is_some_and(|c| c.is_alphabetic() || matches!(c, '_' | '?')) {
            let name = self.take_while(|c| is_name_char(c) || matches!(c, '-' | '?')).to_owned();
            if self.eat(":") {
                self.skip_spaces();
                return Ok(Argument::Named(name, Some(self.argument_list()?.0)));
            } else if self.peek().is_none_or(|c| ends_word(c) && c != ',') {
                return Ok(Argument::Named(name, None));
            }
        }
        self.position = start;
        if self.second().is_some_and(is_name_char) && self.eat("@") {
            match self.variable() {
                Some(variable) if self.peek().is_none_or(ends_word) => return Ok(Argument::Splat(variable)),
                // A name such as `@types/node`.
                _ => self.position = start,
            }
        }
        let (value, is_bare) = self.argument_list()?;
        Ok(if is_bare { Argument::Bare(value) } else { Argument::Plain(value) })
    }

    /// Also says whether it is one word with no quotes.
    fn argument_list(&mut self) -> Parse<(Expr, bool)> {
        let mut items = Vec::new();
        self.eat(",");
        loop {
            let (item, is_bare) = self.single_argument()?;
            self.skip_spaces();
            let goes_on = self.eat(",");
            if items.is_empty() && !goes_on {
                return Ok((item, is_bare));
            }
            items.push(item);
            if !goes_on {
                return Ok((Expr::List(items), false));
            }
            self.count_node()?;
            self.skip_lines();
        }
    }

    pub fn single_argument(&mut self) -> Parse<(Expr, bool)> {
        let (start, mut parts) = (self.position, Parts::default());
        if self.is_at_string() || ["(", "$(", "@(", "@{", "{"].iter().any(|open| self.rest().starts_with(open)) {
            let primary = self.primary()?;
            return Ok((self.accesses(primary)?, false));
        } else if self.eat("$")
            && let Some(variable) = self.variable()
        {
            let value = self.accesses(Expr::Variable(variable))?;
            if matches!(value, Expr::Access(..)) || self.peek().is_none_or(ends_word) {
                return Ok((value, false));
            }
            parts.done.push(value);
        } else {
            self.position = start;
        }
        let (word, has_quotes) = self.word(parts)?;
        let typed = &self.source[start..self.position];
        match typed.parse::<i64>() {
            _ if typed.is_empty() => Err(Stop::Syntax),
            Ok(number) if number.to_string() == typed => Ok((Expr::Number(number), false)),
            _ => Ok((word, !has_quotes)),
        }
    }
}
