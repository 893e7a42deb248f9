//! Groups, conditions, loops and functions.

use std::rc::Rc;

use super::parser::{Parser, ends_word};
use crate::sim::shell::posix::syntax::{Arm, Chain, Command, Kind, List, Part, Pipeline, Word, bare};

fn alone(kind: Kind) -> Chain {
    let first = Pipeline { is_negated: false, commands: vec![Command { kind, redirects: Vec::new() }] };
    Chain { first, rest: Vec::new(), is_background: false }
}

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Option<Kind> {
        if let Some(expression) = self.arithmetic_text("((") {
            return Some(Kind::Arithmetic(self.arithmetic(expression)));
        } else if self.eat("(") {
            return Some(Kind::Subshell(self.nested(|parser| parser.list_until(")"))));
        }
        let keywords = ["{", "if", "while", "until", "for", "select", "case", "[[", "function"];
        let keyword = keywords.into_iter().find(|keyword| self.is_at_keyword(keyword))?;
        self.eat(keyword);
        let kind = self.nested(|parser| {
            Some(match keyword {
                "{" => Kind::Group(parser.closed_by("}")),
                "if" => parser.conditional(),
                "while" | "until" => {
                    Kind::While { is_until: keyword == "until", condition: parser.list(), body: parser.loop_body() }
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

    fn closed_by(&mut self, keyword: &str) -> List {
        let list = self.list();
        self.eat_keyword(keyword);
        list
    }

    fn name(&mut self) -> String {
        self.skip_blanks();
        self.take_until(ends_word).to_owned()
    }

    pub(super) fn function_body(&mut self, name: String) -> Kind {
        self.skip_lines();
        self.nested(|parser| Some(parser.command()))
            .map_or(Kind::Group(List::new()), |body| Kind::Function { name, body: Rc::new(body) })
    }

    fn conditional(&mut self) -> Kind {
        let mut branches = vec![(self.closed_by("then"), self.list())];
        while self.eat_keyword("elif") {
            branches.push((self.closed_by("then"), self.list()));
        }
        let otherwise = if self.eat_keyword("else") { self.list() } else { List::new() };
        self.eat_keyword("fi");
        Kind::If { branches, otherwise }
    }

    fn loop_body(&mut self) -> List {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        match ["do", "{"].into_iter().find(|keyword| self.eat_keyword(keyword)) {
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
            let body = self.loop_body().into_iter().chain([step]).collect();
            return Kind::Group(vec![start, alone(Kind::While { is_until: false, condition: vec![condition], body })]);
        }
        let name = self.name();
        self.skip_lines();
        let words = match self.eat("(") {
            true => Some(self.words_until_parenthesis()),
            false => self.eat_keyword("in").then(|| std::iter::from_fn(|| self.next_word()).collect()),
        };
        Kind::For { name, words, body: self.loop_body() }
    }

    fn next_word(&mut self) -> Option<Word> {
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
        self.eat_keyword("in");
        loop {
            self.skip_lines();
            if self.eat_keyword("esac") {
                break;
            }
            self.eat("(");
            let mut patterns = Vec::from_iter(self.next_word());
            while self.eat_after_blanks("|") {
                patterns.extend(self.next_word());
            }
            if !self.eat_after_blanks(")") {
                break;
            }
            self.spend(1);
            let body = self.list();
            let goes_on = [";;&", ";&", ";;"].into_iter().find(|end| self.eat(end)).is_some_and(|end| end != ";;");
            arms.push(Arm { patterns, body, goes_on });
        }
        Kind::Case { word, arms }
    }

    fn eat_after_blanks(&mut self, token: &str) -> bool {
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
