//! Assignments, and which of two values of a variable wins.

use super::state::{Make, unknown};
use super::text::{Assignment, Operator};
use super::variables::{Flavor, Origin, Variable};
use crate::model::value::Value;
use crate::sim::programs::Halt;

impl Make<'_, '_, '_> {
    /// Gives the variable's name. `source` is the text that the assignment is part of.
    pub fn assign(&mut self, assignment: &Assignment, source: &Value, origin: Origin) -> Result<String, Halt> {
        let name = self.expand(assignment.name)?.into_string();
        if let Some(variable) = self.assigned(&name, assignment, source, origin)? {
            self.variables.insert(name.clone(), variable);
        }
        Ok(name)
    }

    /// What an assignment makes of a variable. `None` leaves it as it is.
    pub fn assigned(
        &mut self,
        name: &str,
        new: &Assignment,
        source: &Value,
        origin: Origin,
    ) -> Result<Option<Variable>, Halt> {
        let (earlier, written) = (self.variable(name), source.derive(new.text));
        let (text, flavor) = match (new.operator, &earlier) {
            (Operator::IfUnset, Some(_)) => return Ok(None),
            (Operator::IfUnset, None) if self.has_unknown_text => (unknown(name), Flavor::Simple),
            (Operator::Simple, _) => (self.expand_value(&written)?, Flavor::Simple),
            (Operator::Shell, _) => {
                let command = self.expand_value(&written)?;
                (self.shell(command)?, Flavor::Simple)
            }
            (Operator::Append, Some(earlier)) => {
                let added = if earlier.flavor == Flavor::Simple { self.expand_value(&written)? } else { written };
                (Value::join([&earlier.text, &added], if earlier.text.is_empty() { "" } else { " " }), earlier.flavor)
            }
            _ => (written, Flavor::Recursive),
        };
        self.spend(text.len())?;
        let before = earlier.as_ref().map(|earlier| earlier.text.clone()).unwrap_or_default();
        let text = match () {
            () if self.doubts == 0 || before == text => text,
            () if before.contains('$') || text.contains('$') => unknown(name),
            () => before.either(&text, &format!("$({name})")),
        };
        let is_overruled = earlier.is_some_and(|earlier| {
            earlier.origin > origin && earlier.origin != Origin::Automatic
                || (earlier.origin == Origin::Environment && self.environment_wins && origin == Origin::File)
        });
        Ok((!is_overruled).then_some(Variable { text, flavor, origin }))
    }
}
