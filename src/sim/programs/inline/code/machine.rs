//! The state of following a script: its variables, and the two ways through a condition that cannot be decided.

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
use crate::sim::world::{Fuel, Overlay, ScriptLine};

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

type Variables<'t> = RedBlackTreeMap<&'t str, Term<'t>>;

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
    pub depth: usize,
    pub fuel: Fuel,
}

struct Snapshot<'t> {
    variables: Vec<(usize, Variables<'t>)>,
    overlay: Overlay,
    cwd: Value,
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
            depth: 0,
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
        if self.depth >= 2 * limits::NESTING {
            return Err(Limit::ScriptSteps.into());
        }
        self.spend(0)?;
        self.depth += 1;
        let result = act(self);
        self.depth -= 1;
        result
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
    fn chain(&self) -> impl Iterator<Item = usize> {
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

    fn snapshot(&self) -> Snapshot<'t> {
        let variables = self.chain().map(|scope| (scope, self.scopes[scope].variables.clone())).collect();
        Snapshot { variables, overlay: self.process.view.overlay.clone(), cwd: self.process.cwd.clone() }
    }

    fn restore(&mut self, snapshot: Snapshot<'t>) {
        snapshot.variables.into_iter().for_each(|(scope, variables)| self.scopes[scope].variables = variables);
        (self.process.view.overlay, self.process.cwd) = (snapshot.overlay, snapshot.cwd);
    }

    fn merge(&mut self, other: Snapshot<'t>) -> Result<(), Limit> {
        for (scope, theirs) in other.variables {
            if !self.scopes[scope].variables.ptr_eq(&theirs) {
                self.spend(theirs.size() * 4)?;
                for (name, one) in &theirs {
                    let own = self.scopes[scope].variables.get(name);
                    if !own.is_some_and(|own| own.is(one)) {
                        let either = own.map_or_else(|| one.clone(), |own| one.either(own));
                        self.spend(either.as_text().map_or(0, |text| text.len()))?;
                        self.scopes[scope].variables.insert_mut(name, either);
                    }
                }
            }
        }
        if !self.process.view.overlay.is(&other.overlay) {
            self.spend(other.overlay.size() * limits::PART_BYTES)?;
            self.process.view.overlay.merge(&other.overlay, self.process.view.world);
        }
        self.process.cwd = self.process.cwd.either(&other.cwd, "$PWD");
        Ok(())
    }

    /// Goes the first way if `holds`, the second if not, and both if that cannot be told.
    pub fn branch(
        &mut self,
        holds: Option<bool>,
        yes: impl FnOnce(&mut Self) -> Evaluation<'t>,
        no: impl FnOnce(&mut Self) -> Evaluation<'t>,
    ) -> Evaluation<'t> {
        match holds {
            Some(true) => return yes(self),
            Some(false) => return no(self),
            None => self.doubts += 1,
        }
        let before = self.snapshot();
        let one = yes(self);
        let after_one = self.snapshot();
        self.restore(before);
        let other = no(self);
        self.doubts -= 1;
        // A way that has ended the script leaves nothing for the statements that follow.
        match (one.as_ref().err().map(Stop::ends_script), other.as_ref().err().map(Stop::ends_script)) {
            (Some(true), None | Some(false)) => {}
            (None | Some(false), Some(true)) => self.restore(after_one),
            _ => self.merge(after_one)?,
        }
        match (one, other) {
            (Err(Stop::Limit(limit)), _) | (_, Err(Stop::Limit(limit))) => Err(limit.into()),
            (Ok(one), Ok(other)) => Ok(one.either(&other)),
            (Ok(value), Err(stop)) | (Err(stop), Ok(value)) => {
                self.note_escape(stop);
                Ok(value)
            }
            (Err(one), Err(other)) => {
                let (nearer, further) = if one.reach() <= other.reach() { (one, other) } else { (other, one) };
                self.note_escape(further);
                Err(nearer)
            }
        }
    }

    /// Notes that another way through the code has stopped like this.
    pub fn note_escape(&mut self, stop: Stop<'t>) {
        self.escapes += usize::from(!stop.ends_script());
        if let Stop::Return(value) = stop {
            self.early_result =
                Some(self.early_result.take().map_or_else(|| value.clone(), |earlier| earlier.either(&value)));
        }
    }
}

impl Stop<'_> {
    fn ends_script(&self) -> bool {
        matches!(self, Self::Raise | Self::Exit | Self::Limit(_))
    }

    /// How much of the script it skips.
    fn reach(&self) -> u8 {
        match self {
            Self::Continue => 0,
            Self::Break => 1,
            Self::Return(_) => 2,
            Self::Raise => 3,
            Self::Exit | Self::Limit(_) => 4,
        }
    }
}
