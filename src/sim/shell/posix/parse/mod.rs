//! Reads shell text in one pass, in bounded depth.
//!
//! It never refuses. A shell runs the lines before a syntax error, and other shells run what bash
//! would not, so whatever does not fit is passed over and the commands around it are kept.

mod commands;
mod compound;
mod parser;
mod redirects;
mod words;
mod zsh;

pub use parser::name_length;
use parser::{Notes, Parser};

use super::syntax::List;
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::budget::Allowance;

#[derive(Default)]
pub struct Parsed {
    pub list: List,
    /// The limit that kept the rest from being read.
    pub limit: Option<Limit>,
    /// Some of the text did not fit, and was passed over.
    pub has_error: bool,
    /// It was read as bash, and zsh would read some of it otherwise.
    pub has_zsh_syntax: bool,
}

pub fn parse(source: &Value, is_zsh: bool, nodes: &Allowance) -> Parsed {
    if source.len() > limits::COMMAND_BYTES {
        // The head is still judged. The word that the cut divides has an unknown end.
        const HEAD_BYTES: usize = 64 << 10;
        let head = source.derive(&source[..source.floor_char_boundary(HEAD_BYTES)]);
        let head = parse(&Value::join([&head, &Value::unknown("…")], ""), is_zsh, nodes);
        return Parsed { limit: Some(Limit::CommandBytes), ..head };
    }
    let cleaned = source.contains("\r\n").then(|| source.derive(source.replace("\r\n", "\n")));
    let source = cleaned.as_ref().unwrap_or(source);
    let (rest, notes, heredocs) = (source.trim_start_matches('\u{feff}'), &Notes::default(), Vec::new());
    let list =
        Parser { source, rest, depth: 0, nodes, notes, is_zsh, open_groups: 0, heredocs, is_in_substitution: false }
            .all();
    Parsed {
        list,
        limit: notes.limit_met.get(),
        has_error: notes.has_error.get(),
        has_zsh_syntax: notes.has_zsh_syntax.get(),
    }
}
