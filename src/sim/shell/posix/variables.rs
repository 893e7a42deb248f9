//! Assignments, and the builtins that set variables.

use super::interpreter::Interpreter;
use super::parse::name_length;
use super::state::{Scope, State, Variable};
use super::syntax::{Assigned, Assignment, Word};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::{self, Options, Status};
use crate::sim::world::Stream;

impl Interpreter<'_, '_> {
    pub(super) fn assign(&mut self, state: &mut State, assignment: &Assignment) -> Result<(), Limit> {
        let name = &assignment.name;
        let old = state.scope.variable(name);
        let mut items = old.clone().unwrap_or_default().items;
        match &assignment.value {
            Assigned::Array(words) => {
                items = if assignment.appends { items } else { Default::default() };
                for word in self.words(state, words)? {
                    let keyed = word
                        .strip_prefix('[')
                        .and_then(|rest| rest.split_once("]="))
                        .filter(|_| state.scope.variables.contains_key(&keys_of(name)));
                    keyed.iter().for_each(|(key, _)| _ = position_of(state, name, &word.derive(*key), true));
                    items.push_back_mut(keyed.map_or(word.clone(), |(_, value)| word.derive(value)));
                }
            }
            Assigned::One(word) => {
                let value = self.one_text(state, word)?;
                let index =
                    assignment.index.as_ref().map_or(Ok(Some(0)), |index| self.index(state, name, index, true))?;
                match index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index <= items.len()) {
                    Some(index) => {
                        let start = items.get(index).filter(|_| assignment.appends).cloned().unwrap_or_default();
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
        state.scope_mut().variables.insert_mut(name.clone(), Variable { items, is_exported });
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
        let Some(keys) = state.scope.variables.get(&keys_of(name)) else { return self.arithmetic(state, index) };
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
            for name in given.operands.iter().filter(|_| builtin == "export" || given.has("x")) {
                state
                    .scope_mut()
                    .functions
                    .get_mut(&**name)
                    .into_iter()
                    .for_each(|(_, is_exported)| *is_exported = true);
            }
            return Ok(Status::Unknown);
        }
        let is_local = !matches!(builtin, "export" | "readonly") && !given.has("g p");
        let exports = (builtin == "export" && !given.has("n")) || given.has("x");
        let finish = |scope: &mut Scope, name: &str, earlier: Option<Variable>| {
            if let Some(hidden) = scope.hidden.as_mut().filter(|_| is_local) {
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
        let given = Options::new("a= d= i= n= N= p= t= u=").parse(arguments);
        let end = given.value("d").map_or('\n', |text| text.chars().next().unwrap_or('\0'));
        let (line, is_whole) = if given.has("u n N") {
            (Value::unknown("$(read)"), false)
        } else {
            state.stdin.read_line(self.world, end)
        };
        let separators = state.scope.value("IFS").unwrap_or_else(|| " \t\n".into());
        let is_blank = |c: char| c.is_ascii_whitespace() && separators.contains(c);
        let (scope, mut rest) = (state.scope_mut(), line.trim_matches(is_blank));
        if let Some(name) = given.value("a") {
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
        for (index, name) in given.operands.iter().enumerate() {
            let (value, after) = rest
                .split_once(|c| separators.contains(c))
                .filter(|_| index + 1 < given.operands.len())
                .unwrap_or((rest, ""));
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
        if line.is_known() { is_whole.into() } else { Status::Unknown }
    }

    pub(super) fn read_array(&mut self, state: &mut State, arguments: &[Value]) -> Result<Status, Limit> {
        let given = Options::new("d= n= O= s= u= C= c=").parse(arguments);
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
