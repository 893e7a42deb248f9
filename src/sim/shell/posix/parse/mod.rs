//! Reads shell text in one pass, in bounded depth.
//!
//! It never refuses. A shell runs the lines before a syntax error, and other shells run what bash
//! would not, so whatever does not fit is passed over and the commands around it are kept.

mod commands;
mod compound;
mod parser;
mod redirects;
mod words;

use std::cell::Cell;

use parser::Parser;
pub use parser::name_length;

use super::syntax::List;
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::budget::Allowance;

/// The commands, and the limit that kept the rest from being read.
pub fn parse(source: &Value, nodes: &Allowance) -> (List, Option<Limit>) {
    if source.len() > limits::COMMAND_BYTES {
        // The head is still judged. The word that the cut divides has an unknown end.
        const HEAD_BYTES: usize = 64 << 10;
        let head = source.derive(&source[..source.floor_char_boundary(HEAD_BYTES)]);
        return (parse(&Value::join([&head, &Value::unknown("…")], ""), nodes).0, Some(Limit::CommandBytes));
    }
    let cleaned = source.contains("\r\n").then(|| source.derive(source.replace("\r\n", "\n")));
    let source = cleaned.as_ref().unwrap_or(source);
    let rest = source.trim_start_matches('\u{feff}');
    let limit_met = &Cell::new(None);
    let list =
        Parser { source, rest, depth: 0, nodes, limit_met, heredocs: Vec::new(), is_in_substitution: false }.all();
    (list, limit_met.get())
}
