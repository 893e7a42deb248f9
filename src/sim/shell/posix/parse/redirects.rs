//! Redirections and heredocs.

use std::rc::Rc;

use super::parser::{Parser, Pending};
use crate::sim::shell::posix::syntax::{Part, Redirect, Redirection};

impl Parser<'_> {
    /// Reads a redirection, if one is next.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> bool {
        const OPERATORS: [&str; 13] = ["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">!", ">&", ">"];
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take(4).take_while(u8::is_ascii_digit).count());
        let is_process = rest.starts_with("<(") || rest.starts_with(">(");
        let Some(operator) = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)) else { return false };
        if is_process || self.number_range().is_some() || (operator.starts_with('&') && !digits.is_empty()) {
            return false;
        }
        self.take(digits.len() + operator.len());
        if self.is_zsh && operator.contains('>') && !self.eat("|") {
            self.eat("!");
        }
        self.spend(1);
        self.skip_blanks();
        let start = self.rest;
        let word = self.word().unwrap_or_default();
        let kind = match operator {
            "<<<" => Redirection::HereString(word),
            "<<" | "<<-" => {
                let (spelled, text) = (start.get(..start.len() - self.rest.len()).unwrap_or_default(), Rc::default());
                let delimiter = spelled.replace(['"', '\'', '\\'], "");
                let is_quoted = delimiter.len() != spelled.len();
                self.heredocs.push(Pending {
                    delimiter,
                    is_quoted,
                    strips_tabs: operator == "<<-",
                    text: Rc::clone(&text),
                });
                Redirection::Heredoc(text)
            }
            "<" | "<>" => Redirection::Read(word),
            "<&" => Redirection::Duplicate(Vec::new()),
            ">&" => Redirection::Duplicate(word),
            _ => Redirection::Write { word, appends: operator.ends_with(">>") },
        };
        let descriptor = digits.parse().ok().or((operator == "<&").then_some(0));
        redirects.push(Redirect { descriptor, kind });
        true
    }

    pub(super) fn read_heredocs(&mut self) {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let word = match heredoc.is_quoted {
                true => vec![Part::Quoted(self.source.derive(text))],
                false => vec![Part::DoubleQuoted(self.apart(&text, |parser| parser.quoted_parts(|_| false)))],
            };
            let _ = heredoc.text.set(word);
        }
    }

    fn heredoc_text(&mut self, heredoc: &Pending) -> String {
        let mut text = String::new();
        while !self.rest.is_empty() {
            if heredoc.strips_tabs {
                self.rest = self.rest.trim_start_matches('\t');
            }
            // Bash also takes `EOF)` for the end.
            let ends = |after: &str| {
                after.is_empty() || after.starts_with('\n') || (self.is_in_substitution && after.starts_with(')'))
            };
            if let Some(after) = self.rest.strip_prefix(&heredoc.delimiter).filter(|after| ends(after)) {
                self.rest = after.strip_prefix('\n').unwrap_or(after);
                break;
            }
            text.push_str(self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1)));
        }
        text
    }
}
