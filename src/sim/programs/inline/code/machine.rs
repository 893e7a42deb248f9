//! The state of following a script: its variables, and the tables of its lists and objects.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rpds::RedBlackTreeMap;

use super::syntax::{Block, Function};
use super::terms::{Closure, List, Object, Term};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::programs::inline::language::Language;
use crate::sim::world::{Fuel, ScriptLine};

/// Why the statements that follow are not run.
pub enum Stop<'t> {
    Continue,
    Break,
    Return(Term<'t>),
    Raise,
    Exit,
    Limit(Limit),
}

impl From<Limit> for Stop<'_> {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub type Evaluation<'t> = Result<Term<'t>, Stop<'t>>;

pub type Variables<'t> = RedBlackTreeMap<&'t str, Term<'t>>;

#[derive(Default)]
pub struct Scope<'t> {
    pub variables: Variables<'t>,
    pub outer: Option<usize>,
    /// In the outermost scope of a file, that file.
    pub script: Option<ScriptLine>,
    /// The names that Python's `global` or `nonlocal` has listed.
    pub shared: BTreeSet<&'t str>,
}

/// Where the text and the tree of one module are kept while the script is followed.
pub struct Slot<'t> {
    pub text: &'t OnceCell<Value>,
    pub block: &'t OnceCell<Block<'t>>,
}

/// The options and subcommands of one `argparse` parser.
#[derive(Clone, Default)]
pub struct ArgumentParser<'t> {
    pub arguments: Vec<super::terms::Arguments<'t>>,
    pub defaults: BTreeMap<String, Term<'t>>,
    pub subcommands: BTreeMap<String, usize>,
    pub subcommand_member: Option<String>,
}

pub struct Machine<'p, 'a, 'w, 't> {
    pub process: &'p mut Process<'a, 'w>,
    pub language: Language,
    /// What the script's own modules have exported, and the room for more of them.
    pub modules: BTreeMap<String, Term<'t>>,
    pub slots: Vec<Slot<'t>>,
    pub line: usize,
    /// The script's name, and then its arguments.
    pub words: Vec<Value>,
    /// The list that the script knows as `sys.argv` or `process.argv`.
    pub argv: usize,
    pub scopes: Vec<Scope<'t>>,
    pub scope: usize,
    pub lists: Vec<List<'t>>,
    pub objects: Vec<Object<'t>>,
    pub parsers: Vec<ArgumentParser<'t>>,
    /// What the script has put into its environment.
    pub environment: BTreeMap<String, Value>,
    /// It may have put more there, as from an env file.
    pub has_unknown_environment: bool,
    /// The functions that are being run, and all that have been.
    pub running: Vec<*const Function<'t>>,
    pub called: BTreeSet<*const Function<'t>>,
    pub commands: Vec<Closure<'t>>,
    /// The list that a comprehension is filling.
    pub collecting: usize,
    /// The conditions around this place that could not be decided.
    pub doubts: usize,
    /// How often the present function may have left a loop or returned, and with what.
    pub escapes: usize,
    pub early_result: Option<Term<'t>>,
    pub fuel: Fuel,
}

impl<'p, 'a, 'w, 't> Machine<'p, 'a, 'w, 't> {
    pub fn new(
        process: &'p mut Process<'a, 'w>,
        language: Language,
        script: Option<ScriptLine>,
        words: Vec<Value>,
    ) -> Self {
        Self {
            process,
            language,
            modules: BTreeMap::new(),
            slots: Vec::new(),
            line: 1,
            words,
            argv: 0,
            scopes: vec![Scope { script, ..Scope::default() }],
            scope: 0,
            lists: vec![List::default()],
            objects: Vec::new(),
            parsers: Vec::new(),
            environment: BTreeMap::new(),
            has_unknown_environment: false,
            running: Vec::new(),
            called: BTreeSet::new(),
            commands: Vec::new(),
            collecting: 0,
            doubts: 0,
            escapes: 0,
            early_result: None,
            fuel: Fuel::default(),
        }
    }

    pub fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    pub fn spend(&self, bytes: usize) -> Result<(), Limit> {
        self.fuel.spend(self.process.view.world, bytes)
    }

    pub fn spend_items(&self, count: usize) -> Result<(), Limit> {
        self.spend(count.saturating_mul(size_of::<Term>()))
    }

    /// Does something inside something else.
    pub fn nested(&mut self, act: impl FnOnce(&mut Self) -> Evaluation<'t>) -> Evaluation<'t> {
        let _level = self.process.view.world.budget.descend_in_script()?;
        self.spend(0)?;
        act(self)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Term<'t>>, is_open: bool) -> Evaluation<'t> {
        let items: Vec<_> = items.into_iter().collect();
        self.spend_items(items.len())?;
        self.lists.push(List { items, is_open });
        Ok(Term::List(self.lists.len() - 1))
    }

    pub fn object(&mut self, object: Object<'t>) -> Result<usize, Limit> {
        self.spend(object.members.keys().map(|name| name.len() + limits::PART_BYTES).sum())?;
        self.objects.push(object);
        Ok(self.objects.len() - 1)
    }

    /// What going through a value gives. One unknown item stands for what cannot be told.
    pub fn items(&self, term: &Term<'t>) -> Result<List<'t>, Limit> {
        let list = match term {
            Term::List(list) => self.lists[*list].clone(),
            Term::Object(object) => {
                let Object { members, is_open } = &self.objects[*object];
                List { items: members.keys().map(|name| Term::text(&**name)).collect(), is_open: *is_open }
            }
            Term::File(file) => List { items: vec![Term::text(file.1.clone())], is_open: true },
            Term::Text(text) if !text.is_known() => List { items: vec![term.clone()], is_open: true },
            _ => List { items: vec![Term::Unknown], is_open: true },
        };
        self.spend_items(list.items.len()).map(|()| list)
    }

    pub fn is_true(&self, term: &Term) -> Option<bool> {
        match term {
            Term::Unknown | Term::Library(_) => None,
            Term::Null => Some(false),
            Term::Bool(answer) => Some(*answer),
            Term::Number(number) => Some(*number != 0),
            Term::Text(text) if text.is_wholly_unknown() || text.is_estimate() => None,
            Term::Text(text) => Some(!text.is_empty()),
            Term::List(list) if self.is_python() => {
                (!self.lists[*list].is_open).then(|| !self.lists[*list].items.is_empty())
            }
            Term::Object(object) if self.is_python() && self.objects[*object].members.is_empty() => {
                (!self.objects[*object].is_open).then_some(false)
            }
            _ => Some(true),
        }
    }

    /// Whether the code at this place may not be reached at all.
    pub fn is_in_doubt(&self) -> bool {
        self.doubts > 0 || self.escapes > 0
    }

    /// The present scope, then the one around it, and so on.
    pub fn chain(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].outer)
    }

    pub fn variable(&self, name: &str) -> Option<Term<'t>> {
        self.chain().find_map(|scope| self.scopes[scope].variables.get(name)).cloned()
    }

    pub fn set(&mut self, name: &'t str, value: Term<'t>, is_declared: bool) {
        let is_own = is_declared || (self.is_python() && !self.scopes[self.scope].shared.contains(name));
        let holder = || self.chain().find(|&scope| self.scopes[scope].variables.contains_key(name)).unwrap_or(0);
        let scope = if is_own { self.scope } else { holder() };
        self.scopes[scope].variables.insert_mut(name, value);
    }

    /// The present line of the file that the running code is in, unless the call spells the code out.
    pub fn script(&self) -> Option<ScriptLine> {
        Some(self.scopes[self.chain().last()?].script.as_ref()?.at(self.line))
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.script().map(|script| script.file.path.clone())
    }
}
