//! What one run of make knows, and its variables.

use std::collections::{BTreeMap, HashMap};

use super::rules::Rules;
use super::variables::{Flavor, Origin, Variable};
use crate::model::limits::Limit;
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Process};
use crate::sim::tasks::command::Fuel;
use crate::sim::world::ScriptLine;

pub struct Make<'p, 'a, 'w> {
    pub process: &'p mut Process<'a, 'w>,
    pub variables: HashMap<String, Variable>,
    /// The variables of a target, a `call` or a `foreach`. The last one of a name wins.
    pub locals: Vec<(String, Variable)>,
    /// What `export` and `unexport` have said of single variables.
    pub exports: BTreeMap<String, bool>,
    pub exports_all: bool,
    pub environment_wins: bool,
    /// The value of `MAKEFLAGS` for a make that this one starts.
    pub handed_on: Value,
    pub include_folders: Vec<Value>,
    pub rules: Rules,
    /// The targets that have been looked at, and whether each was made anew.
    pub built: HashMap<String, bool>,
    /// The line that is being read or run.
    pub at: ScriptLine,
    /// How many conditions around this place could not be decided.
    pub doubts: usize,
    /// Some text of the Makefile is not known, and it may define any variable.
    pub has_unknown_text: bool,
    /// The marks of the included files, which a variable from unknown text may come from.
    pub included: Marks,
    /// The variables whose values are being expanded.
    pub expanding: Vec<String>,
    /// An earlier program of the call may have changed the files.
    pub finds_other_files: bool,
    pub fuel: Fuel,
}

impl<'p, 'a, 'w> Make<'p, 'a, 'w> {
    pub fn new(process: &'p mut Process<'a, 'w>, at: ScriptLine) -> Self {
        Self {
            finds_other_files: process.view.is_estimate(),
            process,
            variables: HashMap::new(),
            locals: Vec::new(),
            exports: BTreeMap::new(),
            exports_all: false,
            environment_wins: false,
            handed_on: Value::default(),
            include_folders: Vec::new(),
            rules: Rules::default(),
            built: HashMap::new(),
            at,
            doubts: 0,
            has_unknown_text: false,
            included: Marks::default(),
            expanding: Vec::new(),
            fuel: Fuel::default(),
        }
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Limit> {
        self.fuel.spend(self.process.view.world, bytes)
    }

    /// Does something inside something else: an expansion, an included file or a prerequisite.
    pub fn nested<T>(&mut self, act: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Halt> {
        let _level = self.process.view.world.budget.descend_in_script()?;
        act(self)
    }

    /// Does something with more variables in view.
    pub fn with_locals<T>(
        &mut self,
        locals: impl IntoIterator<Item = (String, Value)>,
        act: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.locals.len();
        self.locals.extend(locals.into_iter().map(|(name, text)| (name, Variable::simple(text, Origin::Automatic))));
        let result = act(self);
        self.locals.truncate(outer);
        result
    }

    /// Sets one of make's own variables.
    pub fn set(&mut self, name: &str, text: Value) {
        self.variables.insert(name.to_owned(), Variable::simple(text, Origin::Default));
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        let local = self.locals.iter().rev().find(|(own, _)| own == name).map(|(_, variable)| variable);
        if let Some(variable) = local.or_else(|| self.variables.get(name)) {
            return Some(variable.clone());
        }
        let built_in = |text: Value| Some(Variable::simple(text, Origin::Default));
        match (name, (self.process.environment)(name)) {
            ("CURDIR", _) => built_in(Value::from_path(self.process.target(&".".into()).path)),
            ("SHELL", _) => built_in("/bin/sh".into()),
            ("MAKE", _) => built_in("make".into()),
            (_, Some(text)) => Some(Variable { text, flavor: Flavor::Recursive, origin: Origin::Environment }),
            ("RM", _) => built_in("rm -f".into()),
            ("CC", _) => built_in("cc".into()),
            ("CXX", _) => built_in("g++".into()),
            ("AR", _) => built_in("ar".into()),
            ("MAKELEVEL", _) => built_in("0".into()),
            ("MAKE_VERSION" | "MAKE_HOST" | ".FEATURES" | ".VARIABLES" | ".SHELLSTATUS", _) => built_in(unknown(name)),
            _ if name.starts_with("COMPILE.") || name.starts_with("LINK.") => built_in("cc".into()),
            _ => None,
        }
    }
}

/// The value of `$(name)` where it cannot be worked out.
pub fn unknown(name: &str) -> Value {
    Value::unknown(&format!("$({name})"))
}
