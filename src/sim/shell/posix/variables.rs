//! Assignments, and the builtins that set variables.

use super::interpreter::Interpreter;
use super::parse::name_length;
use super::scope::{Scope, Variable};
use super::state::State;
use super::syntax::{Assigned, Assignment, Word};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::{self, Options, Status};
use crate::sim::world::Stream;

pub const READ: Options = Options::new("a= A d= i= n= N= p= t= u= k q");
pub const MAPFILE: Options = Options::new("d= n= O= s= u= C= c=");

impl Interpreter<'_, '_> {
    pub(super) fn assign(&mut self, state: &mut State, assignment: &Assignment) -> Result<(), Limit> {
        let name = &assignment.name;
        let old = state.scope.variable(name);
        let mut items = old.clone().unwrap_or_default().items;
        let was_array = old.as_ref().is_some_and(|variable| variable.is_array && !variable.items.is_empty());
        let is_array = matches!(assignment.value, Assigned::Array(_))
            || assignment.index.is_some()
            || (was_array && assignment.appends);
        match &assignment.value {
            // In zsh `a[2]=(x y)` puts the words in place of one item.
            Assigned::Array(words) if let Some(index) = &assignment.index => {
                let index = self.index(state, name, index, false)?.and_then(|index| usize::try_from(index).ok());
                let (words, old): (_, Vec<_>) = (self.words(state, words)?, items.iter().cloned().collect());
                self.world.spend_words(&old)?;
                // Where the place is not known, no item is taken to be gone.
                let (before, after) = old.split_at(index.unwrap_or(old.len()).min(old.len()));
                items = before.iter().chain(&words).chain(after.iter().skip(1)).cloned().collect();
            }
            Assigned::Array(words) => {
                items = if assignment.appends { items } else { Default::default() };
                let has_keys = state.scope.variables.contains_key(&keys_of(name));
                let mut words = self.words(state, words)?.into_iter();
                while let Some(word) = words.next() {
                    if !has_keys {
                        items.push_back_mut(word);
                        continue;
                    }
                    // An entry is `[key]=value`, or a key and then its value.
                    let (key, value) = match word.strip_prefix('[').and_then(|rest| rest.split_once("]=")) {
                        Some((key, value)) => (word.derive(key), word.derive(value)),
                        None => (word, words.next().unwrap_or_default()),
                    };
                    if !position_of(state, name, &key, true).is_some_and(|index| items.set_mut(index, value.clone())) {
                        items.push_back_mut(value);
                    }
                }
            }
            // zsh adds an item where bash adds to the first one.
            Assigned::One(word)
                if assignment.appends && assignment.index.is_none() && was_array && state.scope.flags.is_zsh() =>
            {
                items.push_back_mut(self.one_text(state, word)?);
            }
            Assigned::One(word) => {
                if state.scope.flags.is_zsh() && assignment.index.is_none() && !assignment.appends {
                    items = Default::default();
                }
                let value = self.one_text(state, word)?;
                let index =
                    assignment.index.as_ref().map_or(Ok(Some(0)), |index| self.index(state, name, index, true))?;
                match index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index <= items.len()) {
                    Some(index) => {
                        let start =
                            if assignment.appends { items.get(index).cloned() } else { None }.unwrap_or_default();
                        self.world.spend_bytes(start.len())?;
                        let value = Value::join([&start, &value], "");
                        if !items.set_mut(index, value.clone()) {
                            items.push_back_mut(value);
                        }
                    }
                    // A sparse array is not followed.
                    None => items = [Value::unknown(&format!("${name}"))].into_iter().collect(),
                }
            }
        }
        let is_exported = state.scope.flags.exports_all || old.is_some_and(|variable| variable.is_exported);
        state.scope_mut().variables.insert_mut(name.clone(), Variable { items, is_exported, is_array });
        Ok(())
    }

    /// The position that an index stands for. `adds` makes room for a key that is new.
    pub(super) fn index(
        &mut self,
        state: &mut State,
        name: &str,
        index: &Word,
        adds: bool,
    ) -> Result<Option<i64>, Limit> {
        let Some(keys) = state.scope.variables.get(&keys_of(name)) else {
            self.note_zsh_differs(state);
            let first = i64::from(state.scope.flags.counts_from_one);
            return Ok(self.arithmetic(state, index)?.map(|index| if index > 0 { index - first } else { index }));
        };
        self.context.spend_steps(keys.items.len() / 64)?;
        let key = self.one_text(state, index)?;
        Ok(position_of(state, name, &key, adds).and_then(|position| position.try_into().ok()))
    }

    /// `export`, `local`, `declare` and their kin.
    pub(super) fn declare(
        &mut self,
        state: &mut State,
        builtin: &str,
        arguments: &[Value],
        declared: &[Assignment],
    ) -> Result<Status, Limit> {
        let given = Options::new("x g f|F p n A").parse(arguments);
        if given.has("f") {
            for name in &given.operands {
                if let Some(function) = state.scope_mut().functions.get_mut(&**name) {
                    function.is_exported |= builtin == "export" || given.has("x");
                }
            }
            return Ok(Status::Unknown);
        }
        let is_local = !matches!(builtin, "export" | "readonly") && !given.has("g p");
        let exports = (builtin == "export" && !given.has("n")) || given.has("x");
        let finish = |scope: &mut Scope, name: &str, earlier: Option<Variable>| {
            if is_local && let Some(hidden) = &mut scope.hidden {
                hidden.push_front_mut((name.to_owned(), earlier));
            }
            if exports {
                scope.export(name);
            }
        };
        for assignment in declared {
            let earlier = state.scope.variables.get(&assignment.name).cloned();
            if given.has("A") {
                state.scope_mut().set_items(&keys_of(&assignment.name), []);
            }
            self.assign(state, assignment)?;
            if given.has("n") && builtin != "export" {
                // A reference is not followed, so neither it nor what it names is known any more.
                for name in state.scope.value(&assignment.name).iter().map(|name| &**name).chain([&*assignment.name]) {
                    state.scope_mut().set(name, Value::unknown(&format!("${name}")));
                }
            }
            finish(state.scope_mut(), &assignment.name, earlier);
        }
        for word in &given.operands {
            let (scope, (name, rest)) = (state.scope_mut(), word.split_at(name_length(word)));
            let earlier = scope.variables.get(name).cloned();
            if given.has("A") {
                scope.set_items(&keys_of(name), []);
            }
            match rest.strip_prefix('=') {
                Some(value) => scope.set(name, word.derive(value)),
                None if is_local && scope.hidden.is_some() => scope.set_items(name, []),
                None => {}
            }
            finish(scope, name, earlier);
        }
        Ok(Status::Success)
    }

    /// `set`, `export -p` and `declare -p`, which print all variables or the ones that are named.
    pub(super) fn list_variables(
        &mut self,
        state: &mut State,
        builtin: &str,
        arguments: &[Value],
    ) -> Result<Status, Limit> {
        let scope = &state.scope;
        let names: Vec<_> = arguments.iter().filter(|word| builtin != "export" && !word.starts_with('-')).collect();
        let is_exported_only =
            builtin == "export" || arguments.iter().any(|word| word.starts_with('-') && word.contains('x'));
        let value = |name: &str| if is_exported_only { scope.exported(name) } else { scope.value(name) };
        let listing = if scope.elsewhere.is_some() {
            Stream::unknown(builtin)
        } else if names.is_empty() {
            programs::environment_listing(scope.variables.keys().map(|name| (name.clone(), value(name))).collect())
        } else {
            let lines: Vec<_> = names.iter().filter_map(|name| Some(value(name)?.after(&format!("{name}=")))).collect();
            // The shell's own quoting is left out, so nothing may be concluded from the text.
            Value::join(lines.iter().chain([&Value::unknown("$(declare -p)")]), "\n").into()
        };
        let status = if names.iter().all(|name| value(name).is_some()) { Status::Success } else { Status::Unknown };
        self.print(state, &listing).map(|()| status)
    }

    pub(super) fn read(&mut self, state: &mut State, arguments: &[Value]) -> Status {
        let given = READ.parse(arguments);
        let end = given.value("d").map_or('\n', |text| text.chars().next().unwrap_or('\0'));
        let (line, is_whole) = if given.has("u n N k q") {
            (Value::unknown("$(read)"), false)
        } else {
            state.stdin.read_line(self.world, end)
        };
        let separators = state.scope.value("IFS").unwrap_or_else(|| " \t\n".into());
        let is_blank = |c: char| c.is_ascii_whitespace() && separators.contains(c);
        let (scope, mut rest) = (state.scope_mut(), line.trim_matches(is_blank));
        // zsh's `-A` fills the first name as an array.
        let array = if given.has("A") { given.operands.first() } else { given.value("a") };
        let names = if array.is_some() { &[] } else { &*given.operands };
        if let Some(name) = array {
            scope.set_items(
                name,
                rest.split(|c| separators.contains(c))
                    .filter(|item| !item.is_empty())
                    .take(limits::LOOP_TURNS)
                    .map(|item| line.derive(item)),
            );
        } else if given.operands.is_empty() {
            scope.set("REPLY", line.clone());
        }
        for (index, name) in names.iter().enumerate() {
            let (value, after) = match rest.split_once(|c| separators.contains(c)) {
                Some(halves) if index + 1 < names.len() => halves,
                _ => (rest, ""),
            };
            // In zsh a prompt may follow the name.
            let name = name.split('?').next().unwrap_or_default();
            // An unknown line may have any number of fields.
            scope.set(
                name,
                if value.is_empty() && !line.is_known() {
                    Value::unknown(&format!("${name}"))
                } else {
                    line.derive(value)
                },
            );
            rest = after.trim_start_matches(is_blank);
        }
        if line.is_known() && (is_whole || !line.is_estimate()) { is_whole.into() } else { Status::Unknown }
    }

    pub(super) fn read_array(&mut self, state: &mut State, arguments: &[Value]) -> Result<Status, Limit> {
        let given = MAPFILE.parse(arguments);
        let end = given.value("d").map_or('\n', |text| text.chars().next().unwrap_or('\0'));
        let text = state.stdin.rest().read(self.world).unwrap_or_else(|_| self.world.rest_of_listing("$(mapfile)"));
        let lines: Vec<_> = text.split_terminator(end).take(limits::WORDS).map(|line| text.derive(line)).collect();
        self.world.spend_words(&lines)?;
        state.scope_mut().set_items(given.operands.first().map_or("MAPFILE", |name| name), lines);
        Ok(Status::Success)
    }
}

pub(super) fn lists_variables(builtin: &str, arguments: &[Value]) -> bool {
    let has_only =
        |letters: &str| arguments.iter().all(|word| word.starts_with('-') && word.chars().all(|c| letters.contains(c)));
    match builtin {
        "set" => arguments.is_empty(),
        "export" => has_only("-p"),
        "declare" | "typeset" => has_only("-px") || arguments.first().is_some_and(|word| *word == "-p"),
        _ => false,
    }
}

/// An associative array is its values, and beside them its keys under this name, which no variable can have.
pub(super) fn keys_of(name: &str) -> String {
    format!("{name}[]")
}

fn position_of(state: &mut State, name: &str, key: &Value, adds: bool) -> Option<usize> {
    let keys = &mut state.scope_mut().variables.get_mut(&keys_of(name))?.items;
    let (key, count) = (key.known()?, keys.len());
    let found = keys.iter().take(limits::LOOP_TURNS).position(|known| known == key);
    if found.is_none() && adds {
        keys.push_back_mut(key.into());
    }
    found.or((count < limits::LOOP_TURNS).then_some(count))
}
