//! Parses Python and JavaScript, as far as following their calls needs.

mod expressions;
mod node;
mod parser;
mod python;
mod strings;
mod tokens;

use parser::Parser;

use super::syntax::Block;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::inline::language::Language;

pub fn parse(language: Language, source: &Value) -> Result<Block<'_>, Limit> {
    let mut parser = Parser { language, source, tokens: tokens::split(language, source, 1)?, position: 0, depth: 0 };
    Ok(if parser.is_python() { parser.python_lines(0) } else { parser.node_statements(&[]) })
}
