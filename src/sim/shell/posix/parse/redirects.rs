//! Redirections and heredocs.

use std::rc::Rc;

use super::parser::{Parser, Pending, name_length};
use crate::sim::shell::posix::syntax::{Command, Part, Redirect, Redirection};

/// The lowest descriptor that a shell chooses by itself.
const FIRST_FREE: u32 = 10;

/// The descriptor that a text starts with, as digits or as `{name}`, and the rest.
fn split_descriptor(text: &str) -> (&str, &str) {
    const LONGEST_NAME: usize = 64;
    let braced = || {
        let inside = text.strip_prefix('{')?;
        let name = inside.get(..inside.bytes().take(LONGEST_NAME).position(|byte| byte == b'}')?)?;
        let (variable, index) = name.split_at(name_length(name));
        let is_index = index.starts_with('[') && index.ends_with(']');
        (!variable.is_empty() && (index.is_empty() || is_index)).then_some(name.len() + "{}".len())
    };
    text.split_at(braced().unwrap_or_else(|| text.bytes().take(4).take_while(u8::is_ascii_digit).count()))
}

/// Notes that a command's output goes into a pipe, if it also goes elsewhere.
pub fn note_pipe(command: &mut Command) {
    let takes_output = |redirect: &Redirect| {
        redirect.descriptor.unwrap_or(1) == 1
            && matches!(redirect.kind, Redirection::Write { .. } | Redirection::Duplicate(_))
    };
    if command.redirects.iter().any(takes_output) {
        command.redirects.push(Redirect { descriptor: None, variable: None, kind: Redirection::Pipe });
    }
}

impl Parser<'_> {
    /// Reads a redirection, if one is next.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> bool {
        const OPERATORS: [&str; 13] = ["<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">!", ">&", ">"];
        let (number, rest) = split_descriptor(self.rest);
        let is_process = rest.starts_with("<(") || rest.starts_with(">(");
        let Some(operator) = OPERATORS.into_iter().find(|operator| rest.starts_with(operator)) else { return false };
        if is_process || self.number_range().is_some() || (operator.starts_with('&') && !number.is_empty()) {
            return false;
        }
        self.take(number.len() + operator.len());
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
        let variable = number.strip_prefix('{').map(|name| name[..name_length(name)].to_owned());
        let descriptor =
            if variable.is_some() { Some(FIRST_FREE) } else { number.parse().ok().or((operator == "<&").then_some(0)) };
        redirects.push(Redirect { descriptor, variable, kind });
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
