//! Expressions, in which the two languages differ little.

use super::parser::Parser;
use super::tokens::Kind;
use crate::sim::programs::inline::code::syntax::{Expression, Link, Operator, Statement};

const COMPARISON: u8 = 3;
const UNARY: u8 = 7;

impl<'t> Parser<'t> {
    pub fn expression(&mut self) -> Expression<'t> {
        self.nested(|parser| {
            let left = parser.choice();
            if parser.take(":=") {
                left.assigned(parser.expression())
            } else if parser.is_python() {
                left
            } else {
                parser.assignment(left, Self::expression)
            }
        })
    }

    /// Makes an assignment of `target` if `=`, `+=` or their kin follow.
    pub fn assignment(&mut self, target: Expression<'t>, value: fn(&mut Self) -> Expression<'t>) -> Expression<'t> {
        let operator = match self.word() {
            "=" => None,
            "+=" => Some(Operator::Plus),
            "-=" => Some(Operator::Minus),
            "/=" => Some(Operator::Divide),
            "||=" => Some(Operator::Or),
            "??=" => Some(Operator::OrIfNull),
            "*=" | "%=" | "|=" | "&=" | "&&=" => Some(Operator::Other),
            _ => return target,
        };
        self.advance();
        let value = match operator {
            Some(operator) => target.reread().operation(operator, value(self)),
            None => value(self),
        };
        target.assigned(value)
    }

    fn choice(&mut self) -> Expression<'t> {
        let first = self.operations(0);
        if self.is_python() && self.take("if") {
            let condition = self.operations(0);
            self.take("else");
            Expression::Choice(Box::new([condition, first, self.expression()]))
        } else if self.take("?") && !matches!(self.word(), ":" | "," | ")") {
            let yes = self.expression();
            self.take(":");
            Expression::Choice(Box::new([first, yes, self.expression()]))
        } else {
            first
        }
    }

    /// The operator that comes next, how tightly it binds, and how many tokens it has.
    fn operator(&self) -> Option<(Operator, u8, usize)> {
        Some(match (self.word(), self.is_python()) {
            ("||", _) | ("or", true) => (Operator::Or, 1, 1),
            ("??", _) => (Operator::OrIfNull, 1, 1),
            ("&&", _) | ("and", true) => (Operator::And, 2, 1),
            ("is", true) if self.ahead(1) == "not" => (Operator::Different, COMPARISON, 2),
            ("not", true) if self.ahead(1) == "in" => (Operator::NotIn, COMPARISON, 2),
            ("==" | "===", _) | ("is", true) => (Operator::Equal, COMPARISON, 1),
            ("!=" | "!==", _) => (Operator::Different, COMPARISON, 1),
            ("<" | ">" | "/", _) if self.ahead(1) == self.word() => (Operator::Other, 4, 2),
            ("<", _) => (Operator::Less, COMPARISON, 1),
            (">", _) => (Operator::Greater, COMPARISON, 1),
            ("<=", _) => (Operator::AtMost, COMPARISON, 1),
            (">=", _) => (Operator::AtLeast, COMPARISON, 1),
            ("in", _) => (Operator::In, COMPARISON, 1),
            ("instanceof", false) | ("|" | "&" | "^", _) => (Operator::Other, 4, 1),
            ("+", _) => (Operator::Plus, 5, 1),
            ("-", _) => (Operator::Minus, 5, 1),
            ("/", _) => (Operator::Divide, 6, 1),
            ("%", _) => (Operator::Remainder, 6, 1),
            ("*" | "**" | "@", _) => (Operator::Other, 6, 1),
            _ => return None,
        })
    }

    /// Reads operands as long as the operators between them bind more tightly than `least`.
    pub fn operations(&mut self, least: u8) -> Expression<'t> {
        let (first, mut rest) = (self.unary(), Vec::new());
        while let Some((operator, strength, length)) = self.operator().filter(|(_, strength, _)| *strength > least) {
            self.position += length;
            rest.push((operator, self.operations(strength)));
        }
        if rest.is_empty() { first } else { Expression::Operations(Box::new(first), rest) }
    }

    /// A target before `in`, which must not be taken for an operator.
    pub fn target(&mut self) -> Expression<'t> {
        self.operations(COMPARISON)
    }

    fn unary(&mut self) -> Expression<'t> {
        while self.take("await") || self.take("yield") || (!self.is_python() && (self.take("new") || self.take("void")))
        {
        }
        let (word, is_python) = (self.word(), self.is_python());
        let operand = |parser: &mut Self, least| {
            parser.advance();
            parser.nested(|parser| parser.operations(least))
        };
        match (word, is_python) {
            ("not", true) => Expression::Not(Box::new(operand(self, COMPARISON - 1))),
            ("!", false) => Expression::Not(Box::new(operand(self, UNARY))),
            ("-", _) => Expression::Number(0).operation(Operator::Minus, operand(self, UNARY)),
            ("++" | "--", false) => counted(operand(self, UNARY), word),
            ("typeof" | "delete", false) | ("+" | "~", _) => Expression::Opaque(vec![operand(self, UNARY)]),
            ("*" | "...", _) if self.ahead(1) != "," => Expression::Spread(Box::new(operand(self, 0))),
            ("**", true) => Expression::Named("", Box::new(operand(self, 0))),
            _ => self.chain(),
        }
    }

    fn chain(&mut self) -> Expression<'t> {
        let (position, start, mut links) = (self.position, self.primary(), Vec::new());
        while let Some(token) = self.peek().filter(|_| self.position > position) {
            let (line, is_on_same_line) = (token.line, token.indent.is_none());
            if self.take(".") || self.take("?.") {
                links.extend(self.name().map(Link::Member));
            } else if self.take("(") {
                links.push(Link::Call { arguments: self.list_items(), line });
            } else if self.take("[") {
                links.push(self.subscript());
            } else if self.is_python() || !is_on_same_line {
                break;
            } else if matches!(token.kind, Kind::String { is_template: true, .. }) {
                links.push(Link::Tag { parts: self.string_parts(), line });
            } else if self.take("as") || self.take("satisfies") {
                self.skip_type(&[",", "||", "??", "&&", "?", ":", "="]);
            } else if !self.take("!") {
                break;
            }
        }
        let chain = if links.is_empty() { start } else { Expression::Chain(Box::new(start), links) };
        let word = self.word();
        if self.indent().is_none() && (self.take("++") || self.take("--")) {
            // The value is the one before the change.
            let back = if word == "++" { Operator::Minus } else { Operator::Plus };
            return counted(chain, word).operation(back, Expression::Number(1));
        }
        chain
    }

    fn subscript(&mut self) -> Link<'t> {
        let bound =
            |parser: &mut Self| if matches!(parser.word(), ":" | "]") { Expression::Null } else { parser.expression() };
        let first = bound(self);
        let link = if self.take(":") { Link::Slice(Box::new([first, bound(self)])) } else { Link::Index(first) };
        if self.items(Self::expression).is_empty() { link } else { Link::Index(Expression::Unknown) }
    }

    /// Arguments, parameters or the items of a list, up to the closing bracket.
    pub fn list_items(&mut self) -> Vec<Expression<'t>> {
        self.items(|parser| {
            if parser.word() == "," {
                // A comma right after another, or after the bracket, leaves a place empty.
                let before = parser.position.checked_sub(1).and_then(|at| parser.tokens.get(at));
                parser.position += usize::from(
                    before.is_some_and(|token| token.kind == Kind::Mark && matches!(token.text, "," | "[")),
                );
                return Expression::Unknown;
            }
            let item = parser.expression();
            if parser.take(":") {
                parser.skip_type(&[",", "="]);
            }
            match item {
                Expression::Name(name) if parser.take("=") => Expression::Named(name, Box::new(parser.expression())),
                item if parser.is_python() => parser.comprehension(item),
                item => item,
            }
        })
    }

    fn primary(&mut self) -> Expression<'t> {
        let Some(token) = self.peek() else { return Expression::Unknown };
        match token.kind {
            Kind::String { .. } => return self.string(),
            Kind::Mark if !matches!(token.text, "(" | "[" | "{") => return Expression::Unknown,
            _ => self.position += 1,
        }
        match (token.kind, token.text, self.is_python()) {
            (Kind::Number, ..) if self.take(".") => Expression::Opaque(vec![self.nested(Self::primary)]),
            (Kind::Number, digits, _) => digits.parse().map_or(Expression::Unknown, Expression::Number),
            (Kind::Pattern, ..) => Expression::Unknown,
            (_, "(", _) => self.parenthesised(),
            (_, "[", _) => list(self.list_items()),
            (_, "{", true) => self.dictionary(),
            (_, "{", false) => self.nested(Self::object),
            (_, "True", true) | (_, "true", false) => Expression::Bool(true),
            (_, "False", true) | (_, "false", false) => Expression::Bool(false),
            (_, "None", true) | (_, "null" | "undefined", false) => Expression::Null,
            (_, "lambda", true) => self.lambda(),
            (_, "async", false) => self.nested(Self::primary),
            (_, "function", false) => self.function().1,
            (_, "class", false) => self.nested(Self::class_of_node).1,
            (_, name, false) if self.take("=>") => self.arrow(vec![Expression::Name(name)]),
            (_, name, _) => Expression::Name(name),
        }
    }

    fn parenthesised(&mut self) -> Expression<'t> {
        let mut items = self.list_items();
        let is_tuple = self
            .position
            .checked_sub(2)
            .and_then(|at| self.tokens.get(at))
            .is_some_and(|last| last.kind == Kind::Mark && last.text == ",");
        // A result type, as in `(): Promise<void> =>`.
        let is_typed = self.word() == ":" && (self.ahead(2) == "=>" || self.ahead(1) == "Promise");
        if !self.is_python() && is_typed {
            self.skip_type(&["=>"]);
        }
        match items.len() {
            _ if self.take("=>") => self.arrow(items),
            1 if !is_tuple => items.remove(0),
            _ if self.is_python() => Expression::List(items),
            _ => Expression::Opaque(items),
        }
    }

    fn arrow(&mut self, parameters: Vec<Expression<'t>>) -> Expression<'t> {
        let body = if self.word() == "{" { self.node_block() } else { vec![Statement::Return(self.expression())] };
        Expression::function(parameters, body)
    }
}

/// A list in brackets, unless all that it holds is a comprehension.
pub fn list(mut items: Vec<Expression>) -> Expression {
    if matches!(&*items, [Expression::Comprehension(_)]) { items.remove(0) } else { Expression::List(items) }
}

fn counted<'t>(target: Expression<'t>, mark: &str) -> Expression<'t> {
    let value =
        target.reread().operation(if mark == "++" { Operator::Plus } else { Operator::Minus }, Expression::Number(1));
    target.assigned(value)
}
