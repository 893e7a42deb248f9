//! Lists, pipelines, simple commands and assignments.

use super::parser::{Parser, ends_word, name_length};
use crate::sim::shell::posix::syntax::{
    Assigned, Assignment, Chain, Command, Joint, Kind, List, Pipeline, Simple, bare,
};

/// The words that end a list.
const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const DECLARERS: [&str; 7] = ["export", "local", "declare", "typeset", "readonly", "integer", "float"];

impl Parser<'_> {
    pub(super) fn is_at_closer(&self) -> bool {
        self.rest.is_empty()
            || [")", ";;", ";&"].iter().any(|closer| self.rest.starts_with(closer))
            || (self.is_zsh && (self.rest.starts_with(";|") || self.is_at_keyword("end")))
            || CLOSERS.iter().any(|closer| self.is_at_keyword(closer))
    }

    /// Reads to the end of the text.
    pub(super) fn all(&mut self) -> List {
        self.list_until("")
    }

    /// Reads up to `end` and takes it. Any other closer has nothing to close, and is passed over.
    pub(super) fn list_until(&mut self, end: &str) -> List {
        let mut list = self.list();
        while !self.rest.is_empty() && (end.is_empty() || !self.eat(end)) {
            self.stumble();
            if self.take_until(ends_word).is_empty() {
                self.take_char();
            }
            self.spend(1);
            list.extend(self.list());
        }
        list
    }

    pub(super) fn list(&mut self) -> List {
        self.chains(false)
    }

    /// The list after `if` or `while`. In zsh's short forms the body follows it with nothing between.
    pub(super) fn condition(&mut self) -> List {
        self.chains(true)
    }

    fn chains(&mut self, is_condition: bool) -> List {
        let mut list = List::new();
        loop {
            self.skip_lines();
            if self.is_at_closer() {
                return list;
            }
            let before = self.rest.len();
            let mut chain = self.chain();
            self.skip_blanks();
            chain.is_background = (self.is_zsh && (self.eat("&!") || self.eat("&|"))) || self.eat("&");
            let is_ended = chain.is_background || self.rest.starts_with([';', '\n']) || self.is_at_closer();
            if !(is_ended || (is_condition && self.is_zsh)) {
                self.stumble();
            }
            if !is_ended && is_condition && self.rest.len() < before {
                list.push(chain);
                return list;
            }
            if self.rest.len() == before || (self.rest.starts_with(';') && !self.is_at_closer()) {
                self.take_char();
            }
            list.push(chain);
        }
    }

    pub(super) fn chain(&mut self) -> Chain {
        let mut chain = Chain { first: self.pipeline(), rest: Vec::new(), is_background: false };
        while let Some((_, joint)) =
            [("&&", Joint::And), ("||", Joint::Or)].into_iter().find(|(token, _)| self.eat(token))
        {
            self.skip_lines();
            chain.rest.push((joint, self.pipeline()));
        }
        chain
    }

    pub(super) fn pipeline(&mut self) -> Pipeline {
        let mut is_negated = false;
        loop {
            if self.eat_keyword("!") {
                is_negated = !is_negated;
            } else if self.eat_keyword("coproc") {
                continue;
            } else if self.is_at_keyword("time")
                && (!self.rest.starts_with("time -") || self.rest.starts_with("time -p "))
            {
                self.eat("time");
                self.eat_keyword("-p");
            } else {
                break;
            }
        }
        let mut commands = vec![self.command()];
        while !self.rest.starts_with("||") && (self.eat("|&") || self.eat("|")) {
            self.skip_lines();
            commands.push(self.command());
        }
        commands.iter_mut().rev().skip(1).for_each(super::redirects::note_pipe);
        Pipeline { is_negated, commands }
    }

    pub(super) fn command(&mut self) -> Command {
        self.spend(1);
        self.skip_blanks();
        let Some(kind) = self.compound() else { return self.simple() };
        let mut redirects = Vec::new();
        self.skip_blanks();
        while self.redirect(&mut redirects) {
            self.skip_blanks();
        }
        Command { kind, redirects }
    }

    pub(super) fn simple(&mut self) -> Command {
        let (mut simple, mut redirects) = (Simple::default(), Vec::new());
        loop {
            self.skip_blanks();
            let declares = simple.words.first().and_then(bare).is_some_and(|word| DECLARERS.contains(&word));
            if self.is_zsh && self.open_groups > 0 && self.is_at_keyword("}") {
                return Command { kind: Kind::Simple(simple), redirects };
            } else if self.redirect(&mut redirects) {
                continue;
            } else if let Some(assignment) = (simple.words.is_empty() || declares).then(|| self.assignment()).flatten()
            {
                if declares { &mut simple.declared } else { &mut simple.assignments }.push(assignment);
            } else if let Some(word) = self.word() {
                simple.words.push(word);
            } else if let ([name], true) = (&*simple.words, self.eat_empty_parentheses()) {
                let name = bare(name).unwrap_or_default().to_owned();
                return Command { kind: self.function_body(name), redirects };
            } else {
                return Command { kind: Kind::Simple(simple), redirects };
            }
        }
    }

    pub(super) fn eat_empty_parentheses(&mut self) -> bool {
        let after = self.rest.strip_prefix('(').and_then(|rest| rest.trim_start_matches(' ').strip_prefix(')'));
        after.map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn assignment(&mut self) -> Option<Assignment> {
        const LONGEST_INDEX: usize = 256;
        let (name, rest) = self.rest.split_at_checked(name_length(self.rest)).filter(|(name, _)| !name.is_empty())?;
        let (index, rest) = match rest.strip_prefix('[') {
            Some(inside) => {
                let (index, rest) =
                    inside.split_at_checked(inside.bytes().take(LONGEST_INDEX).position(|byte| byte == b']')?)?;
                (Some(index), rest.get(1..)?)
            }
            None => (None, rest),
        };
        let appends = rest.starts_with("+=");
        self.rest = rest.strip_prefix(if appends { "+=" } else { "=" })?;
        self.spend(1);
        let index = index.map(|index| self.apart(index, |parser| parser.quoted_parts(|_| false)));
        let value = if self.eat("(") {
            Assigned::Array(self.words_until_parenthesis())
        } else {
            Assigned::One(self.word().unwrap_or_default())
        };
        Some(Assignment { name: name.to_owned(), index, appends, value })
    }
}
