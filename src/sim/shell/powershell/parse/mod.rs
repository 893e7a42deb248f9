//! PowerShell text to a tree. The parser counts its nodes and its depth, and reads on after an error.

mod commands;
mod expressions;
mod parser;
mod statements;
mod strings;

use parser::{Parser, Stop};

use super::syntax::{Expr, ScriptBlock};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::budget::Allowance;

pub struct Parsed {
    /// All the statements that could be read.
    pub script: ScriptBlock,
    pub has_error: bool,
    pub limit: Option<Limit>,
}

/// The number that a text such as `-3` or `10MB` spells.
pub fn whole_number(text: &str) -> Option<i64> {
    match expressions::number(text) {
        Some((Expr::Number(number), length)) if length == text.len() => Some(number),
        _ => text.parse().ok(),
    }
}

pub fn parse(text: &Value, nodes: &Allowance) -> Parsed {
    let mut parser = Parser::new(text, nodes);
    parser.eat("\u{feff}");
    let script = parser.script_body(None).unwrap_or_else(|stop: Stop| {
        parser.note(stop);
        ScriptBlock::default()
    });
    Parsed { script, has_error: parser.has_error, limit: parser.limit }
}
