//! Expressions: values, operators and members.

use std::rc::Rc;

use super::parser::{DASHES, Parse, Parser, Stop, is_name_char};
use crate::sim::shell::powershell::syntax::{Access, Expr, Operator, Unary, full_type_name};

/// Methods that change nothing, whatever they are called on.
#[rustfmt::skip]
const INERT_METHODS: &[&str] = &[
    "contains", "startswith", "endswith", "tolower", "toupper", "trim", "trimstart", "trimend", "substring", "split",
    "tostring", "indexof", "round", "adddays", "addhours", "addminutes", "padleft", "padright",
];

/// An operator of a higher rank binds more tightly.
fn rank(operator: Operator) -> u8 {
    match operator {
        Operator::And | Operator::Or | Operator::Xor => 0,
        Operator::Otherwise => 2,
        Operator::Add | Operator::Subtract => 3,
        Operator::Multiply | Operator::Divide | Operator::Remainder => 4,
        Operator::Format => 5,
        Operator::Range => 6,
        _ => 1,
    }
}

/// Whether a comma makes a list, or parts the arguments of a method.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comma {
    Joins,
    Ends,
}

impl Parser<'_> {
    pub fn expression(&mut self, comma: Comma) -> Parse<Expr> {
        let condition = self.binary(0, comma)?;
        if self.second() == Some('?') || !self.eat("?") {
            return Ok(condition);
        }
        self.nested(|parser| {
            let yes = parser.expression(comma)?;
            parser.expect(":")?;
            Ok(Expr::Choice(Box::new([condition, yes, parser.expression(comma)?])))
        })
    }

    fn binary(&mut self, lowest: u8, comma: Comma) -> Parse<Expr> {
        let (first, mut rest) = (self.list(comma)?, Vec::new());
        while let Some((operator, length)) = self.operator().filter(|&(operator, _)| rank(operator) >= lowest) {
            self.position += length;
            rest.push((operator, self.binary(rank(operator) + 1, comma)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Binary(Box::new(first), rest) })
    }

    /// The binary operator that comes next, and its length.
    fn operator(&mut self) -> Option<(Operator, usize)> {
        if let Some((name, length)) = self.dashed_name() {
            return Some((Operator::named(&name)?, length));
        }
        let (operator, length) = if self.rest().starts_with("..") { (Operator::Range, 2) } else { self.sign()? };
        let after = self.rest().get(length..)?;
        let is_redirect = operator == Operator::Multiply && after.starts_with('>');
        (!after.starts_with('=') && !is_redirect).then_some((operator, length))
    }

    /// An operator that may also stand before `=`, and its length.
    pub fn sign(&self) -> Option<(Operator, usize)> {
        Some(match self.peek()? {
            '?' if self.second() == Some('?') => (Operator::Otherwise, 2),
            '+' => (Operator::Add, 1),
            '*' => (Operator::Multiply, 1),
            '/' => (Operator::Divide, 1),
            '%' => (Operator::Remainder, 1),
            dash if DASHES.contains(&dash) => (Operator::Subtract, dash.len_utf8()),
            _ => return None,
        })
    }

    fn dashed_name(&self) -> Option<(String, usize)> {
        let after = self.rest().strip_prefix(DASHES)?;
        let letters = after.bytes().take_while(u8::is_ascii_alphabetic).count();
        (letters > 0).then(|| (after[..letters].to_ascii_lowercase(), self.rest().len() - after.len() + letters))
    }

    fn list(&mut self, comma: Comma) -> Parse<Expr> {
        let mut items = Vec::new();
        loop {
            let item = self.unary()?;
            self.skip_spaces();
            let goes_on = comma == Comma::Joins && self.eat(",");
            if items.is_empty() && !goes_on {
                return Ok(item);
            }
            items.push(item);
            if !goes_on {
                return Ok(Expr::List(items));
            }
        }
    }

    fn unary(&mut self) -> Parse<Expr> {
        self.skip_lines();
        let operand = |parser: &mut Self| parser.nested(Self::unary).map(Box::new);
        let operator = if let Some(by) = self.step() {
            return Ok(Expr::Step { target: operand(self)?, by, gives_old_value: false });
        } else if let Some((name, length)) = self.dashed_name() {
            self.position += length;
            match &*name {
                "not" => Unary::Not,
                "join" => Unary::Join,
                "split" => Unary::Split,
                "bnot" => return Ok(Expr::Binary(operand(self)?, vec![(Operator::Opaque, Expr::Number(0))])),
                _ => return Err(Stop::Syntax),
            }
        } else if self.eat("!") {
            Unary::Not
        } else if self.eat("+") {
            Unary::Plus
        } else if self.eat_any(&DASHES) {
            Unary::Minus
        } else if self.eat(",") {
            return Ok(Expr::List(vec![*operand(self)?]));
        } else if self.peek() == Some('[') {
            return self.type_or_cast();
        } else {
            let primary = self.primary()?;
            let value = self.accesses(primary)?;
            let after_spaces = self.rest().trim_start_matches(' ');
            if ["++", "--"]
                .iter()
                .filter_map(|sign| after_spaces.strip_prefix(sign))
                .any(|rest| !rest.starts_with(|c| is_name_char(c) || c == '$'))
            {
                self.skip_spaces();
            }
            let Some(by) = self.step() else { return Ok(value) };
            return Ok(Expr::Step { target: Box::new(value), by, gives_old_value: true });
        };
        Ok(Expr::Unary(operator, operand(self)?))
    }

    fn step(&mut self) -> Option<i64> {
        let (_, by) = [("++", 1), ("--", -1)].into_iter().find(|(sign, _)| self.eat(sign))?;
        self.deeds += 1;
        Some(by)
    }

    fn type_or_cast(&mut self) -> Parse<Expr> {
        let name = self.type_name()?;
        if self.rest().starts_with([':', '.']) {
            return self.accesses(Expr::Type(name));
        }
        self.skip_spaces();
        let is_negative = self.peek() == Some('-') && self.dashed_name().is_none();
        if is_negative || self.peek().is_some_and(|c| "$(@[{'\"!".contains(c) || c.is_ascii_digit()) {
            return Ok(Expr::Cast(name, Box::new(self.nested(Self::unary)?)));
        }
        Ok(Expr::Type(name))
    }

    /// All that stands in the square brackets of a type or an attribute.
    pub fn type_name(&mut self) -> Parse<String> {
        let (start, mut depth) = (self.position + 1, 0_usize);
        loop {
            self.skip_spaces();
            if self.is_at_string() {
                self.string()?;
                continue;
            }
            match self.advance().ok_or(Stop::Syntax)? {
                '[' => depth += 1,
                ']' if depth <= 1 => break,
                ']' => depth -= 1,
                _ => {}
            }
        }
        Ok(full_type_name(self.source.get(start..self.position - 1).unwrap_or_default()))
    }

    pub fn primary(&mut self) -> Parse<Expr> {
        self.count_node()?;
        if self.is_at_string() {
            self.string()
        } else if self.eat("$(") {
            self.statements_until(')').map(Expr::Sub)
        } else if self.eat("@(") {
            self.statements_until(')').map(Expr::Array)
        } else if self.eat("@{") {
            self.table()
        } else if self.eat("$") {
            self.variable().map(Expr::Variable).ok_or(Stop::Syntax)
        } else if self.peek() == Some('(') {
            Ok(Expr::Group(Box::new(self.in_parentheses()?)))
        } else if self.eat("{") {
            Ok(Expr::Block(Rc::new(self.script_body(Some('}'))?)))
        } else {
            let (number, length) = number(self.rest()).ok_or(Stop::Syntax)?;
            self.position += length;
            Ok(number)
        }
    }

    fn table(&mut self) -> Parse<Expr> {
        let mut entries = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(Expr::Table(entries));
            } else if !self.eat(";") {
                let key = self.take_while(|c| is_name_char(c) || matches!(c, '-' | '.'));
                let key = if key.is_empty() { self.nested(Self::unary)? } else { Expr::Text(self.source.derive(key)) };
                self.expect("=")?;
                entries.push((key, self.statement()?));
            }
        }
    }

    /// The members and indexes that follow a value.
    pub fn accesses(&mut self, base: Expr) -> Parse<Expr> {
        let mut accesses = Vec::new();
        loop {
            if self.eat("[") || self.eat("?[") {
                accesses.push(Access::Index(self.nested(|parser| parser.expression(Comma::Joins))?));
                self.expect("]")?;
                continue;
            }
            let Some(after) = ["::", ".", "?."].into_iter().find_map(|dot| self.rest().strip_prefix(dot)) else {
                break;
            };
            if !after.starts_with(|c| is_name_char(c) || "$('\"\r\n".contains(c)) {
                break;
            }
            self.position = self.source.len() - after.len();
            self.skip_lines();
            self.count_node()?;
            let name = self.take_while(is_name_char).to_lowercase();
            let is_inert = INERT_METHODS.contains(&&*name);
            let name = if name.is_empty() { self.primary()? } else { Expr::Text(name.into()) };
            let arguments = match self.peek() {
                Some('(') => self.nested(Self::method_arguments)?,
                Some('{') if matches!(&name, Expr::Text(name) if *name == "where" || *name == "foreach") => {
                    vec![self.primary()?]
                }
                _ => {
                    accesses.push(Access::Property(name));
                    continue;
                }
            };
            self.deeds += usize::from(!is_inert);
            accesses.push(Access::Method(name, arguments));
        }
        Ok(if accesses.is_empty() { base } else { Expr::Access(Box::new(base), accesses) })
    }

    fn method_arguments(&mut self) -> Parse<Vec<Expr>> {
        let mut arguments = Vec::new();
        self.expect("(")?;
        while self.expect(")").is_err() {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.expression(Comma::Ends)?);
        }
        Ok(arguments)
    }
}

/// The number that a text starts with, such as `12`, `0x1f`, `1.5` or `10MB`, and its length.
pub fn number(text: &str) -> Option<(Expr, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let whole = digits(text);
    let fraction = text[whole..].strip_prefix('.').map(digits).filter(|&count| count > 0).map_or(0, |count| count + 1);
    let (figure, rest) = text.split_at(whole + fraction);
    let suffix = rest[..rest.bytes().take_while(u8::is_ascii_alphanumeric).count()].to_ascii_lowercase();
    let scaled = |shift: u32| figure.parse::<i64>().ok().and_then(|number| number.checked_mul(1 << shift));
    let value = match &*suffix {
        _ if figure.is_empty() => return None,
        "" | "l" | "d" => scaled(0),
        "kb" => scaled(10),
        "mb" => scaled(20),
        "gb" => scaled(30),
        "tb" => scaled(40),
        hex if figure == "0" && hex.starts_with('x') => i64::from_str_radix(&hex[1..], 16).ok(),
        exponent if exponent.strip_prefix('e').is_some_and(|rest| rest.parse::<u8>().is_ok()) => None,
        _ => return None,
    };
    Some((value.map_or(Expr::Fraction, Expr::Number), figure.len() + suffix.len()))
}
