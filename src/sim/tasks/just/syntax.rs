//! What a justfile holds.

use std::collections::BTreeMap;

use crate::model::value::Value;
use crate::sim::world::ScriptLine;

#[derive(Default)]
pub struct Justfile {
    pub recipes: Vec<Recipe>,
    pub assignments: Vec<Assignment>,
    pub aliases: BTreeMap<String, String>,
    /// The values of `set`. A switch that is on has none.
    pub settings: BTreeMap<String, Vec<Value>>,
    /// The files that are named by `import` and have not been read yet.
    pub imports: Vec<Value>,
    /// Each `mod`, with its path if it gives one.
    pub modules: BTreeMap<String, Option<Value>>,
}

pub struct Assignment {
    pub name: String,
    pub value: Expression,
    pub is_exported: bool,
    pub at: ScriptLine,
}

pub struct Recipe {
    pub name: String,
    pub attributes: BTreeMap<String, Vec<Value>>,
    pub parameters: Vec<Parameter>,
    pub before: Vec<Dependency>,
    /// The dependencies after `&&`.
    pub after: Vec<Dependency>,
    pub body: Vec<(ScriptLine, Expression)>,
    pub at: ScriptLine,
}

pub struct Parameter {
    pub name: String,
    pub default: Option<Expression>,
    pub takes_the_rest: bool,
    pub is_optional: bool,
    pub is_exported: bool,
}

pub struct Dependency {
    pub name: String,
    pub arguments: Vec<Expression>,
}

pub enum Expression {
    Text(Value),
    Variable(String),
    Backticks(Value),
    Call(String, Vec<Expression>),
    Joined(Vec<Expression>),
    /// `if left == right { yes } else { no }`, with the parts in that order.
    Choice(Comparison, Box<[Expression; 4]>),
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Equal,
    Different,
    /// A regular expression, which is not tried.
    Pattern,
}

impl Justfile {
    pub fn is_set(&self, name: &str) -> bool {
        self.settings.contains_key(name)
    }

    pub fn recipe(&self, name: &str) -> Option<&Recipe> {
        let name = self.aliases.get(name).map_or(name, |target| target);
        self.recipes.iter().rev().find(|recipe| recipe.name == name)
    }
}
