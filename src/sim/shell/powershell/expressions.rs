//! The value of an expression.

use super::interpreter::Interpreter;
use super::object::{COUNTED_BYTES, Object};
use super::parse;
use super::state::State;
use super::syntax::{Block, Expr, Operator, ScriptBlock, Source, Statement, Unary};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::{Kind, Sink};

impl Interpreter<'_, '_> {
    /// The value of a statement that stands where a value is wanted.
    pub(super) fn value_of(&mut self, state: &mut State, statement: &Statement) -> Result<Object, Limit> {
        match statement {
            // A lone expression keeps its list, even one of one member.
            Statement::Chain(stages, rest)
                if let ([stage], []) = (&**stages, &**rest)
                    && let (Source::Expression(expression), []) = (&stage.source, &*stage.redirects) =>
            {
                self.evaluate(state, expression)
            }
            Statement::Assign { target, operator, value } => {
                let value = self.nested(|shell| shell.value_of(state, value))?;
                self.assign_with(state, target, *operator, value)
            }
            _ => self.output_of(state, std::slice::from_ref(statement)).map(Object::of_output),
        }
    }

    fn output_of(&mut self, state: &mut State, block: &[Statement]) -> Result<Vec<Object>, Limit> {
        let objects = self.capture(state, |shell, state| {
            let ways = shell.block(vec![state.clone()], block);
            shell.gather(state, ways);
            Ok(())
        })?;
        self.spread(objects)
    }

    pub(super) fn evaluate(&mut self, state: &mut State, expression: &Expr) -> Result<Object, Limit> {
        let value = match expression {
            Expr::Text(text) => text.clone().into(),
            Expr::Number(number) => Object::Number(*number),
            Expr::Fraction => None::<i64>.into(),
            Expr::Variable(variable) => self.variable(state, variable),
            Expr::Block(block) => Object::Block(block.clone()),
            Expr::Type(name) => Object::Type(name.as_str().into()),
            Expr::Array(block) => self.array(state, block)?,
            Expr::Sub(block) => Object::of_output(self.output_of(state, block)?),
            _ => self.nested(|shell| shell.compound(state, expression))?,
        };
        // A collection is shared and not copied. It is charged for where it is gone through.
        let is_shared = matches!(value, Object::List(_) | Object::Table(_) | Object::Block(_));
        self.world.spend_bytes(if is_shared { Object::Null.bytes() } else { value.bytes() })?;
        if value.is_unknown() && matches!(expression, Expr::Cast(..) | Expr::Binary(..) | Expr::Access(..)) {
            self.risks += 1;
        }
        Ok(value)
    }

    fn array(&mut self, state: &mut State, block: &Block) -> Result<Object, Limit> {
        let mut items = self.output_of(state, block)?;
        // An unknown value may be any number of objects.
        if items.iter().any(Object::is_unknown) && !items.iter().any(Object::is_doubt) {
            items.push(Object::Doubt);
        }
        Ok(Object::list(items))
    }

    pub(super) fn evaluate_all(&mut self, state: &mut State, expressions: &[Expr]) -> Result<Vec<Object>, Limit> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            let value = self.evaluate(state, expression)?;
            self.world.spend_bytes(value.bytes())?;
            values.push(value);
        }
        Ok(values)
    }

    fn compound(&mut self, state: &mut State, expression: &Expr) -> Result<Object, Limit> {
        Ok(match expression {
            Expr::Interpolated(parts) => {
                Value::join(&self.evaluate_all(state, parts)?.iter().map(Object::text).collect::<Vec<_>>(), "").into()
            }
            Expr::List(items) => Object::list(self.evaluate_all(state, items)?),
            Expr::Group(statement) => self.value_of(state, statement)?,
            Expr::Table(entries) => {
                let mut table = Vec::new();
                for (key, value) in entries {
                    table.push((self.evaluate(state, key)?.text(), self.value_of(state, value)?));
                }
                Object::table(table)
            }
            Expr::Cast(kind, operand) => {
                let value = self.evaluate(state, operand)?;
                self.world.spend_bytes(value.bytes())?;
                self.cast(kind, value)
            }
            Expr::Unary(operator, operand) => {
                let value = self.evaluate(state, operand)?;
                self.unary(*operator, &value)?
            }
            Expr::Step { target, by, gives_old_value } => {
                let old = self.evaluate(state, target)?;
                let new = Object::from(old.number().and_then(|old| old.checked_add(*by)));
                self.assign(state, target, new.clone())?;
                if *gives_old_value { old } else { new }
            }
            Expr::Binary(first, rest) => {
                let mut value = self.evaluate(state, first)?;
                for (operator, operand) in rest {
                    value = self.binary(state, *operator, value, operand)?;
                }
                value
            }
            Expr::Choice(parts) => {
                let [condition, yes, no] = &**parts;
                match self.evaluate(state, condition)?.truth() {
                    Some(holds) => self.evaluate(state, if holds { yes } else { no })?,
                    None => {
                        let yes = self.perhaps(state, |shell, state| shell.evaluate(state, yes))?;
                        yes.either(&self.perhaps(state, |shell, state| shell.evaluate(state, no))?, "( ? : )")
                    }
                }
            }
            Expr::Access(base, accesses) => self.access(state, base, accesses)?,
            _ => self.evaluate(state, expression)?,
        })
    }

    fn unary(&mut self, operator: Unary, value: &Object) -> Result<Object, Limit> {
        self.world.spend_bytes(if operator == Unary::Not { 0 } else { value.bytes() })?;
        if operator == Unary::Not && value.bytes() < COUNTED_BYTES {
            self.only_examine(value)?;
        }
        Ok(match operator {
            Unary::Not => value.truth().map(|holds| !holds).into(),
            Unary::Minus => value.number().and_then(i64::checked_neg).into(),
            Unary::Plus => value.number().into(),
            Unary::Join => value.joined("").into(),
            Unary::Split => {
                let text = value.text();
                super::strings::pieces(&text, text.split_whitespace())
            }
        })
    }

    /// `-and`, `-or` and `??` may leave their right side out.
    fn binary(&mut self, state: &mut State, operator: Operator, left: Object, right: &Expr) -> Result<Object, Limit> {
        let is_settled = match operator {
            Operator::And => left.truth().map(|holds| !holds),
            Operator::Or => left.truth(),
            Operator::Otherwise if left.truth().is_none() => None,
            Operator::Otherwise => Some(left != Object::Null),
            _ => Some(false),
        };
        let right = match is_settled {
            Some(true) => Object::Null,
            Some(false) => self.evaluate(state, right)?,
            None => self.perhaps(state, |shell, state| shell.evaluate(state, right))?,
        };
        self.operate(state, operator, &left, &right)
    }

    pub(super) fn cast(&mut self, kind: &str, value: Object) -> Object {
        match kind {
            "void" => {
                self.context.trace.arrive(&value.text().into(), Sink::Nowhere);
                Object::Null
            }
            "string" | "regex" | "uri" => value.text().into(),
            "int" | "long" | "int32" | "int64" | "uint32" | "uint64" | "byte" => value.number().into(),
            "bool" | "boolean" | "switch" => {
                self.context.trace.arrive(&value.text().into(), Sink::Nowhere);
                value.truth().into()
            }
            "char" if let Object::Number(code) = value => {
                let character = u32::try_from(code).ok().and_then(char::from_u32);
                character.map_or_else(|| Object::unknown("[char]"), |c| Value::from(c.to_string()).into())
            }
            "char" | "ordered" | "hashtable" | "pscustomobject" | "psobject" | "object" | "scriptblock" => value,
            "io.fileinfo" => Object::Item(self.dotnet_path(&value.text()), Kind::File),
            "io.directoryinfo" => Object::Item(self.dotnet_path(&value.text()), Kind::Folder),
            "array" | "string[]" | "object[]" | "collections.arraylist" => Object::list(value.items().to_vec()),
            list if list.starts_with("collections.generic.list") => Object::list(value.items().to_vec()),
            attribute if attribute.contains('(') => value,
            _ => Object::made_of([&value], &format!("[{kind}]")),
        }
    }

    /// Parses text that is about to run. Where it cannot all be read, the rest is unseen work.
    pub(super) fn parsed(&mut self, state: &mut State, text: &Value) -> Result<ScriptBlock, Limit> {
        self.world.spend_bytes(text.len())?;
        let parsed = parse::parse(text, &self.world.budget.syntax_nodes);
        if let Some(limit) = parsed.limit {
            self.context.trace.give_up(limit);
        }
        if parsed.has_error {
            self.has_syntax_error = true;
            self.note_unseen_work(state, "pwsh");
        }
        Ok(parsed.script)
    }
}
