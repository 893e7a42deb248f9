//! What a subshell keeps to itself: the folder, variables, functions, traps and options.

use std::rc::Rc;

use rpds::{List, RedBlackTreeMap, Vector};

use super::syntax::Command;
use crate::model::effect::Machine;
use crate::model::value::Value;
use crate::sim::context::inherited_variable;
use crate::sim::programs::NAMES_SET_BY_CALL;
use crate::sim::world::Globbing;

#[derive(Clone, Default)]
pub struct Scope {
    pub cwd: Value,
    pub pushed_folders: List<Value>,
    pub variables: RedBlackTreeMap<String, Variable>,
    /// What the function that is running has hidden with `local`.
    pub hidden: Option<List<(String, Option<Variable>)>>,
    pub functions: RedBlackTreeMap<String, Function>,
    pub aliases: RedBlackTreeMap<String, Value>,
    /// By signal, the texts that may be set for it.
    pub traps: RedBlackTreeMap<String, Vec<Value>>,
    /// `$0`, and the script that is being read.
    pub name: Value,
    pub source: Value,
    pub arguments: Rc<[Value]>,
    pub flags: Flags,
    pub elsewhere: Option<Rc<Machine>>,
}

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub exits_on_error: bool,
    pub exports_all: bool,
    pub has_no_globs: bool,
    pub drops_unmatched_globs: bool,
    pub globbing: Globbing,
    pub runs_last_stage_here: bool,
    pub shell: Shell,
    /// An unquoted variable is one word, as in zsh.
    pub keeps_words_whole: bool,
    pub counts_from_one: bool,
    /// zsh's `extended_glob`, under which `^`, `~` and `#` are wildcards.
    pub has_extended_globs: bool,
    /// zsh's `ksh_glob`, under which `!(a|b)` and its kin are read as in bash.
    pub has_ksh_globs: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shell {
    #[default]
    Bash,
    /// Followed as bash, while watching for anything that zsh would do otherwise.
    BashOrZsh,
    Zsh,
}

impl Flags {
    pub fn of(shell: Shell) -> Self {
        let is_zsh = shell == Shell::Zsh;
        Self {
            shell,
            globbing: Globbing { recursive: is_zsh, ..Globbing::default() },
            runs_last_stage_here: is_zsh,
            keeps_words_whole: is_zsh,
            counts_from_one: is_zsh,
            ..Self::default()
        }
    }

    pub fn is_zsh(self) -> bool {
        self.shell == Shell::Zsh
    }

    /// Keeps, of each option, the setting under which more is run or matched.
    fn merge(&mut self, other: Self) {
        self.exits_on_error &= other.exits_on_error;
        self.has_no_globs &= other.has_no_globs;
        self.drops_unmatched_globs &= other.drops_unmatched_globs;
        self.exports_all |= other.exports_all;
        self.has_extended_globs |= other.has_extended_globs;
        self.has_ksh_globs |= other.has_ksh_globs;
        self.globbing.hidden |= other.globbing.hidden;
        self.globbing.recursive |= other.globbing.recursive;
        self.globbing.ignores_case |= other.globbing.ignores_case;
    }
}

#[derive(Clone)]
pub struct Function {
    /// More than one where undecided branches define it differently.
    pub bodies: Vec<Rc<Command>>,
    /// Some branch does not define it, so a program of this name may run instead.
    pub may_be_missing: bool,
    pub is_exported: bool,
}

/// One that is known to be unset has no items. A plain value is the first item.
#[derive(Clone, Default, PartialEq)]
pub struct Variable {
    pub items: Vector<Value>,
    pub is_exported: bool,
    pub is_array: bool,
}

impl Variable {
    pub fn plain(value: Option<Value>, is_exported: bool) -> Self {
        Self { items: value.into_iter().collect(), is_exported, is_array: false }
    }
}

impl Scope {
    /// `None` for a variable that neither the call nor the hook's own environment has.
    pub fn variable(&self, name: &str) -> Option<Variable> {
        let one = |value, is_exported| Variable::plain(Some(value), is_exported);
        self.variables.get(name).cloned().or_else(|| match name {
            "PWD" => Some(one(self.cwd.clone(), true)),
            "BASH_SOURCE" => Some(one(self.source.clone(), false)),
            "BASH" if !self.flags.is_zsh() => Some(one("/bin/bash".into(), false)),
            "BASH_VERSION" if !self.flags.is_zsh() => Some(one(Value::unknown_number("$BASH_VERSION"), false)),
            "ZSH_VERSION" if self.flags.is_zsh() => Some(one(Value::unknown_number("$ZSH_VERSION"), false)),
            "IFS" => Some(one(" \t\n".into(), false)),
            "RANDOM" | "SRANDOM" | "EPOCHSECONDS" | "BASHPID" | "PPID" => Some(one(Value::fresh(), false)),
            "SECONDS" | "LINENO" | "UID" | "EUID" => Some(one(Value::unknown_number(&format!("${name}")), false)),
            // The hook's values of these say nothing of the agent's shell.
            "OLDPWD" | "_" | "SHLVL" => None,
            _ if self.elsewhere.is_some() => None,
            _ => inherited_variable(name).map(|value| one(value, true)),
        })
    }

    pub fn value(&self, name: &str) -> Option<Value> {
        self.variable(name)?.items.first().cloned()
    }

    pub fn exported(&self, name: &str) -> Option<Value> {
        if name == NAMES_SET_BY_CALL {
            return Some(self.variables.keys().flat_map(|name| [name, "\n"]).collect::<String>().into());
        }
        self.variable(name).filter(|variable| variable.is_exported)?.items.first().cloned()
    }

    pub fn set_items(&mut self, name: &str, items: impl IntoIterator<Item = Value>) {
        let is_exported = self.flags.exports_all || self.variable(name).is_some_and(|variable| variable.is_exported);
        let items = items.into_iter().collect();
        self.variables.insert_mut(name.to_owned(), Variable { items, is_exported, is_array: true });
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let is_exported = self.flags.exports_all || self.variable(name).is_some_and(|variable| variable.is_exported);
        self.variables.insert_mut(name.to_owned(), Variable::plain(Some(value), is_exported));
    }

    pub fn export(&mut self, name: &str) {
        if let Some(variable) = self.variable(name) {
            self.variables.insert_mut(name.to_owned(), Variable { is_exported: true, ..variable });
        } else if !name.is_empty() {
            self.variables
                .insert_mut(name.to_owned(), Variable::plain(Some(Value::unknown(&format!("${name}"))), true));
        }
    }

    pub fn restore(&mut self, name: &str, earlier: Option<Variable>) {
        match earlier {
            Some(variable) => self.variables.insert_mut(name.to_owned(), variable),
            None => _ = self.variables.remove_mut(name),
        }
    }

    /// What a shell that this one starts begins with.
    pub fn inherited(&self) -> Self {
        let variables = self.variables.iter().filter(|(_, variable)| variable.is_exported || variable.items.is_empty());
        let functions = self.functions.iter().filter(|(_, function)| function.is_exported);
        Self {
            cwd: self.cwd.clone(),
            variables: variables.map(|(name, variable)| (name.clone(), variable.clone())).collect(),
            functions: functions.map(|(name, function)| (name.clone(), function.clone())).collect(),
            elsewhere: self.elsewhere.clone(),
            ..Self::default()
        }
    }

    /// Sets up a new shell. `arguments` starts with `$0`.
    pub fn begin(&mut self, shell: Shell, arguments: &[Value], exits_on_error: bool) {
        self.source = arguments.first().cloned().unwrap_or_default();
        self.name = arguments.first().cloned().unwrap_or_else(|| "bash".into());
        self.arguments = arguments.get(1..).unwrap_or_default().into();
        self.flags = Flags { exits_on_error, ..Flags::of(shell) };
    }

    /// Whether the same commands would run in both. The folder and new variables are left out: what a call
    /// does after `mkdir d && cd d` or `make && out=dist` is written for the case that all went well.
    pub fn has_the_same_behaviour(&self, earlier: &Self) -> bool {
        let is_kept =
            |(name, variable): (&String, &Variable)| self.variables.get(name) == Some(variable) || name == "OLDPWD";
        let keeps_variables = self.variables.ptr_eq(&earlier.variables) || earlier.variables.iter().all(is_kept);
        keeps_variables
            && self.functions.ptr_eq(&earlier.functions)
            && self.traps == earlier.traps
            && self.flags.exits_on_error == earlier.flags.exits_on_error
    }

    /// Comes to stand for `other` too, and says whether that made any value less exact.
    pub fn merge(&mut self, other: &Self) -> bool {
        let mut is_widened = false;
        if *self.cwd != *other.cwd {
            is_widened |= !self.cwd.is_wholly_unknown();
            self.cwd = Value::unknown("$PWD");
        }
        if !self.arguments.iter().map(|word| &**word).eq(other.arguments.iter().map(|word| &**word)) {
            is_widened |= !matches!(&*self.arguments, [only] if only.is_wholly_unknown());
            self.arguments = [Value::unknown("$@")].into();
        }
        if self.pushed_folders != other.pushed_folders {
            self.pushed_folders = List::new().push_front(Value::unknown("$OLDPWD"));
        }
        let mine = self.variables.clone();
        for name in mine.keys().chain(other.variables.keys().filter(|name| !mine.contains_key(*name))) {
            if mine.get(name) != other.variables.get(name) {
                let ours = self.variable(name);
                let either = either_variable(name, ours.as_ref(), other.variable(name).as_ref());
                is_widened |= ours.is_some_and(|ours| !texts(&ours).eq(texts(&either)));
                self.variables.insert_mut(name.clone(), either);
            }
        }
        is_widened |= self.merge_functions(other);
        for (signal, texts) in &other.traps {
            let mut all = self.traps.get(signal).cloned().unwrap_or_default();
            all.extend(texts.iter().filter(|text| !all.contains(text)).cloned().collect::<Vec<_>>());
            self.traps.insert_mut(signal.clone(), all);
        }
        is_widened |= self.flags.exits_on_error && !other.flags.exits_on_error;
        self.flags.merge(other.flags);
        is_widened
    }

    fn merge_functions(&mut self, other: &Self) -> bool {
        let (mine, mut is_widened) = (self.functions.clone(), false);
        if mine.ptr_eq(&other.functions) {
            return false;
        }
        for (name, function) in mine.iter().chain(other.functions.iter().filter(|(name, _)| !mine.contains_key(*name)))
        {
            let (mut either, theirs) = (function.clone(), other.functions.get(name));
            for body in theirs.iter().flat_map(|theirs| &theirs.bodies) {
                if !either.bodies.iter().any(|known| Rc::ptr_eq(known, body)) {
                    either.bodies.push(Rc::clone(body));
                }
            }
            either.may_be_missing |= !mine.contains_key(name) || theirs.is_none_or(|theirs| theirs.may_be_missing);
            is_widened |= !mine.contains_key(name) || either.bodies.len() > function.bodies.len();
            self.functions.insert_mut(name.clone(), either);
        }
        is_widened
    }
}

fn texts(variable: &Variable) -> impl Iterator<Item = &str> {
    variable.items.iter().map(|item| &**item)
}

fn either_variable(name: &str, one: Option<&Variable>, other: Option<&Variable>) -> Variable {
    let spelling = format!("${name}");
    let is_exported = [one, other].into_iter().flatten().any(|variable| variable.is_exported);
    match one.zip(other) {
        Some((one, other)) if one.items.len() == other.items.len() => {
            let items = one.items.iter().zip(&other.items).map(|(one, other)| one.either(other, &spelling));
            Variable { items: items.collect(), is_exported, is_array: one.is_array }
        }
        _ => {
            let items = [one, other].into_iter().flatten().flat_map(|variable| &variable.items);
            let unknown = items.fold(Value::unknown(&spelling), |unknown, item| unknown.marked(item.marks()));
            Variable::plain(Some(unknown), is_exported)
        }
    }
}
