//! Shell arithmetic, as far as counters and indexes need it.

use crate::model::limits;
use crate::model::value::Value;
use crate::sim::shell::posix::parse::name_length;
use crate::sim::shell::posix::state::State;

/// From the loosest to the tightest. A longer operator stands before one that starts it.
const LEVELS: [&[&str]; 6] = [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// `None` for a number that is not known. A variable that is assigned one holds some number from then on.
pub fn calculate(state: &mut State, expression: &str) -> Option<i64> {
    let mut calculator = Calculator { state, rest: expression };
    let mut result = calculator.level(0, 0);
    while calculator.eat(",") {
        result = calculator.level(0, 0);
    }
    if calculator.rest.trim().is_empty() {
        return result;
    }
    // An operator that is not worked out was met, so whatever the expression assigns is unknown.
    const MOST_NAMES: usize = 64;
    let before_assignments = expression.split_inclusive('=').filter(|piece| piece.ends_with('='));
    let before_steps =
        expression.split("++").flat_map(|piece| piece.split("--")).filter(|piece| piece.len() < expression.len());
    for piece in before_assignments.chain(before_steps).take(MOST_NAMES) {
        if let Some(name) =
            piece.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').find(|name| name_length(name) > 0)
        {
            state.scope_mut().set(name, Value::unknown_number(&format!("${name}")));
        }
    }
    None
}

struct Calculator<'a> {
    state: &'a mut State,
    rest: &'a str,
}

fn operate(left: Option<i64>, operator: &str, right: Option<i64>) -> Option<i64> {
    let (left, right) = (left?, right?);
    let truth = match operator {
        "+" => return left.checked_add(right),
        "-" => return left.checked_sub(right),
        "*" => return left.checked_mul(right),
        "/" => return left.checked_div(right),
        "%" => return left.checked_rem(right),
        "||" => left != 0 || right != 0,
        "&&" => left != 0 && right != 0,
        "==" => left == right,
        "!=" => left != right,
        "<=" => left <= right,
        ">=" => left >= right,
        "<" => left < right,
        _ => left > right,
    };
    Some(truth.into())
}

impl Calculator<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn one_of(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    fn level(&mut self, level: usize, depth: usize) -> Option<i64> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth + 1) };
        let mut left = self.level(level + 1, depth);
        while let Some(operator) = self.one_of(operators) {
            left = operate(left, operator, self.level(level + 1, depth));
        }
        left
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        if depth > limits::NESTING {
            self.rest = "?";
            return None;
        }
        let step = self.one_of(&["++", "--"]);
        match self.one_of(&["(", "-", "+", "!"]) {
            Some("(") => {
                let inside = self.level(0, depth);
                return if self.eat(")") { inside } else { None };
            }
            Some("!") => return operate(self.operand(depth + 1), "==", Some(0)),
            Some(sign) => return operate(Some(0), sign, self.operand(depth + 1)),
            None => {}
        }
        let (word, rest) = self.rest.split_at(
            self.rest.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_').unwrap_or(self.rest.len()),
        );
        self.rest = rest;
        if name_length(word) == 0 {
            return word.parse().ok();
        }
        let old = self.state.scope.value(word).and_then(|value| value.certain()?.trim().parse().ok());
        let is_comparison = self.rest.trim_start().starts_with("==");
        let (new, result) = match step.or_else(|| self.one_of(&["++", "--", "+=", "-=", "*=", "/=", "%="])) {
            Some(operator @ ("++" | "--")) => {
                let new = operate(old, operator.get(..1)?, Some(1));
                (new, if step.is_some() { new } else { old })
            }
            Some(operator) => [operate(old, operator.get(..1)?, self.level(0, depth)); 2].into(),
            None if !is_comparison && self.eat("=") => [self.level(0, depth); 2].into(),
            None => return old,
        };
        self.state.scope_mut().set(
            word,
            new.map_or_else(|| Value::unknown_number(&format!("${word}")), |number| number.to_string().into()),
        );
        result
    }
}
