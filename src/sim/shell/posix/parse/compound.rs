//! Groups, conditions, loops and functions.

use std::rc::Rc;

use super::parser::{Parser, ends_word, name_length};
use crate::sim::shell::posix::syntax::{Arm, Chain, Command, Kind, List, Part, Pipeline, Word, bare};

fn alone(kind: Kind) -> Chain {
    let first = Pipeline { is_negated: false, commands: vec![Command { kind, redirects: Vec::new() }] };
    Chain { first, rest: Vec::new(), is_background: false }
}

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Option<Kind> {
        if let Some(kind) = self.zsh_compound() {
            return Some(kind);
        } else if let Some(expression) = self.arithmetic_text("((") {
            return Some(Kind::Arithmetic(self.arithmetic(expression)));
        } else if self.eat("(") {
            return Some(Kind::Subshell(self.nested(|parser| parser.list_until(")"))));
        }
        let keywords = ["{", "if", "while", "until", "for", "select", "case", "[[", "function"];
        let keyword = keywords.into_iter().find(|keyword| self.is_at_keyword(keyword))?;
        self.eat(keyword);
        let kind = self.nested(|parser| {
            Some(match keyword {
                "{" => parser.group(),
                "if" => parser.conditional(),
                "while" | "until" => {
                    let (condition, body) = (parser.condition(), parser.loop_body());
                    Kind::While { is_until: keyword == "until", condition, body, step: List::new() }
                }
                "for" | "select" => parser.for_loop(),
                "case" => parser.case(),
                "[[" => parser.test(),
                _ => {
                    let name = parser.name();
                    parser.skip_blanks();
                    parser.eat_empty_parentheses();
                    parser.function_body(name)
                }
            })
        });
        Some(kind.unwrap_or(Kind::Group(List::new())))
    }

    pub(super) fn closed_by(&mut self, keyword: &str) -> List {
        let is_group = usize::from(keyword == "}");
        self.open_groups += is_group;
        let list = self.list();
        self.open_groups -= is_group;
        if !self.eat_keyword(keyword) {
            self.stumble();
        }
        list
    }

    /// What follows a `{`.
    pub(super) fn group(&mut self) -> Kind {
        let body = self.closed_by("}");
        if self.eat_keyword("always") && self.eat_after_blanks("{") {
            return Kind::Always { body, cleanup: self.closed_by("}") };
        }
        Kind::Group(body)
    }

    pub(super) fn name(&mut self) -> String {
        self.skip_blanks();
        self.take_until(ends_word).to_owned()
    }

    pub(super) fn function_body(&mut self, name: String) -> Kind {
        self.skip_lines();
        self.nested(|parser| Some(parser.command()))
            .map_or(Kind::Group(List::new()), |body| Kind::Function { name, body: Rc::new(body) })
    }

    fn conditional(&mut self) -> Kind {
        let mut branches = Vec::new();
        let is_short = loop {
            let condition = self.condition();
            let is_short = !self.eat_keyword("then");
            branches.push((condition, if is_short { self.short_body() } else { self.list() }));
            self.spend(1);
            if !self.eat_keyword("elif") {
                break is_short;
            }
        };
        let otherwise = match self.eat_keyword("else") {
            true if is_short => self.short_body(),
            true => self.list(),
            false => List::new(),
        };
        if !is_short && !self.eat_keyword("fi") {
            self.stumble();
        }
        Kind::If { branches, otherwise }
    }

    /// The body of zsh's short `if`: a group, or a single command.
    fn short_body(&mut self) -> List {
        match self.eat_after_blanks("{") {
            true => self.closed_by("}"),
            false if self.is_at_closer() => List::new(),
            false => vec![self.chain()],
        }
    }

    pub(super) fn loop_body(&mut self) -> List {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        let opening = ["do", "{"].into_iter().find(|keyword| self.eat_keyword(keyword));
        match opening.or_else(|| (self.is_zsh && self.eat("{")).then_some("{")) {
            Some("do") => self.closed_by("done"),
            Some(_) => self.closed_by("}"),
            // zsh's short form has a single command.
            None if !self.is_at_closer() => vec![self.chain()],
            None => List::new(),
        }
    }

    fn for_loop(&mut self) -> Kind {
        self.skip_blanks();
        if let Some(header) = self.arithmetic_text("((") {
            let mut parts = header.splitn(3, ';').map(|part| if part.trim().is_empty() { "1" } else { part });
            let [start, condition, step] =
                [(); 3].map(|()| alone(Kind::Arithmetic(self.arithmetic(parts.next().unwrap_or("1")))));
            // The value of the first part is no status, so it must not trip `set -e`.
            let start = Chain { first: Pipeline { is_negated: true, ..start.first }, ..start };
            let (condition, body, step) = (vec![condition], self.loop_body(), vec![step]);
            return Kind::Group(vec![start, alone(Kind::While { is_until: false, condition, body, step })]);
        }
        let names = self.loop_names();
        self.skip_lines();
        let words = match self.eat("(") {
            true => Some(self.words_until_parenthesis()),
            false => self.eat_keyword("in").then(|| std::iter::from_fn(|| self.next_word()).collect()),
        };
        Kind::For { names, words, body: self.loop_body() }
    }

    pub(super) fn loop_names(&mut self) -> Vec<String> {
        let mut names = vec![self.name()];
        loop {
            self.skip_blanks();
            if name_length(self.rest) == 0 || self.is_at_keyword("in") || self.is_at_keyword("do") {
                return names;
            }
            self.spend(1);
            names.push(self.name());
        }
    }

    pub(super) fn next_word(&mut self) -> Option<Word> {
        self.skip_blanks();
        self.word()
    }

    pub(super) fn words_until_parenthesis(&mut self) -> Vec<Word> {
        let words = std::iter::from_fn(|| {
            self.skip_lines();
            self.word()
        });
        let words = words.collect();
        self.eat(")");
        words
    }

    fn case(&mut self) -> Kind {
        let (word, mut arms) = (self.next_word().unwrap_or_default(), Vec::new());
        self.skip_lines();
        let end = if !self.eat_keyword("in") && self.eat_keyword("{") { "}" } else { "esac" };
        loop {
            self.skip_lines();
            if self.eat_keyword(end) {
                break;
            }
            self.eat("(");
            let mut patterns = Vec::from_iter(self.next_word());
            while self.eat_after_blanks("|") {
                patterns.extend(self.next_word());
            }
            if !self.eat_after_blanks(")") {
                self.stumble();
                break;
            }
            self.spend(1);
            let body = self.list();
            let goes_on =
                [";;&", ";&", ";|", ";;"].into_iter().find(|end| self.eat(end)).is_some_and(|end| end != ";;");
            arms.push(Arm { patterns, body, goes_on });
        }
        Kind::Case { word, arms }
    }

    pub(super) fn eat_after_blanks(&mut self, token: &str) -> bool {
        self.skip_blanks();
        self.eat(token)
    }

    fn test(&mut self) -> Kind {
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_lines();
            if self.eat_keyword("]]") {
                break;
            }
            let word = match words.last().and_then(bare) {
                // In a regular expression `(`, `|` and `)` are part of the word.
                Some("=~") => Some(self.parts(|c| matches!(c, ' ' | '\t' | '\n'))).filter(|word| !word.is_empty()),
                _ => self.word(),
            };
            let mut operator = || ["&&", "||", "(", ")", "<", ">"].into_iter().find(|operator| self.eat(operator));
            let Some(word) = word.or_else(|| Some(vec![Part::Bare(operator()?.into())])) else { break };
            self.spend(1);
            words.push(word);
        }
        Kind::Test(words)
    }
}
