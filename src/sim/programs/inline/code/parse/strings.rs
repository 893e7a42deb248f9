//! Strings, and the values that are put into them.

use super::parser::Parser;
use super::tokens::{self, Kind, Token};
use crate::sim::programs::inline::code::syntax::Expression;
use crate::sim::programs::unescape;

impl<'t> Parser<'t> {
    pub fn string(&mut self) -> Expression<'t> {
        let mut parts = self.string_parts();
        // Python joins strings that stand side by side.
        while self.is_python() && self.peek().is_some_and(|token| matches!(token.kind, Kind::String { .. })) {
            parts.push(Expression::text(""));
            parts.extend(self.string_parts());
        }
        if parts.len() == 1 { parts.remove(0) } else { Expression::Template(parts) }
    }

    /// Text and values by turns.
    pub fn string_parts(&mut self) -> Vec<Expression<'t>> {
        let Some(Token { kind: Kind::String { is_raw, is_template }, text: mut rest, line, .. }) = self.advance()
        else {
            return Vec::new();
        };
        let (source, is_python) = (self.source, self.is_python());
        let literal = |text: &str| {
            let text = if is_raw { text.to_owned() } else { unescape(&text.replace("\\\n", "").replace("\\`", "`")) };
            Expression::text(source.derive(if is_template && is_python { text.replace("}}", "}") } else { text }))
        };
        let mut parts = Vec::new();
        while is_template && let Some((before, inside)) = rest.split_once(if is_python { "{" } else { "${" }) {
            parts.push(literal(before));
            if is_python && let Some(after) = inside.strip_prefix('{') {
                parts.push(Expression::text("{"));
                rest = after;
                continue;
            }
            let mut open = 1;
            let end = inside.bytes().position(|byte| {
                open += i64::from(byte == b'{') - i64::from(byte == b'}');
                open == 0
            });
            parts.push(self.embedded(&inside[..end.unwrap_or(inside.len())], line));
            rest = end.map_or("", |end| &inside[end + 1..]);
        }
        parts.push(literal(rest));
        parts
    }

    fn embedded(&mut self, code: &'t str, line: usize) -> Expression<'t> {
        let tokens = tokens::split(self.language, code, line).unwrap_or_default();
        let mut inner = Parser { tokens, position: 0, ..*self };
        inner.enter_line();
        let value = inner.expression();
        // A format such as `:02d` follows.
        if inner.peek().is_some() { Expression::Opaque(vec![value]) } else { value }
    }
}
