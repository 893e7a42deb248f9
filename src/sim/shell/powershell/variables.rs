//! Reading and setting variables, their members, and the environment.

use super::binding::DEFAULT_PARAMETERS;
use super::interpreter::Interpreter;
use super::object::Object;
use super::state::State;
use super::syntax::{Access, Expr, Operator, Place, Variable};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::context::inherited_variable;
use crate::sim::programs::{Status, windows_variable};
use crate::sim::world::{Kind, Sink, inherited_variables};

/// Setting one of these fails, and the script goes on. `$home = 'tmp'; Remove-Item $home` has cost people their home.
const READ_ONLY: [&str; 9] = ["home", "host", "pid", "pshome", "true", "false", "error", "iswindows", "islinux"];

impl Interpreter<'_, '_> {
    pub(super) fn variable(&self, state: &State, variable: &Variable) -> Object {
        let name = &*variable.name;
        if variable.place == Place::Environment {
            return self
                .environment_variable(state, name)
                .unwrap_or_else(|| Value::unknown(&format!("$env:{name}")))
                .into();
        }
        let visible = state.scopes.iter().take(scope_of(state, variable.place) + 1);
        if let Some(value) = visible.rev().find_map(|scope| scope.variables.get(name)) {
            return value.clone();
        }
        let code = |status| match status {
            Status::Success => Object::Number(0),
            _ => Value::unknown_number("$LASTEXITCODE").into(),
        };
        match name {
            "null" => Object::Null,
            "true" | "false" => Object::Bool(name == "true"),
            "?" if matches!(state.status, Status::Success | Status::Failure) => {
                Object::Bool(state.status == Status::Success)
            }
            "lastexitcode" => code(state.exit_status),
            "pwd" => Object::Item(state.cwd.clone(), Kind::Folder),
            "home" => self.home(state).into(),
            "pid" => Value::fresh().into(),
            DEFAULT_PARAMETERS => Object::table([]),
            // A profile may have set any other.
            _ => Object::unknown(&format!("${name}")),
        }
    }

    pub(super) fn environment_variable(&self, state: &State, name: &str) -> Option<Value> {
        windows_variable(name, |name| self.to_start(state).variable(name))
    }

    pub(super) fn whole_environment(&self, state: &State) -> Vec<(Value, Object)> {
        let inherited = if self.start.elsewhere.is_some() { Vec::new() } else { inherited_variables() };
        let kept = inherited.into_iter().filter(|(name, _)| !state.environment.contains_key(name));
        let kept = kept.filter_map(|(name, _)| Some((inherited_variable(&name)?, name)));
        let own = state.environment.iter().filter_map(|(name, value)| Some((value.clone()?, name.clone())));
        kept.chain(own).map(|(value, name)| (name.into(), value.into())).collect()
    }

    pub(super) fn home(&self, state: &State) -> Value {
        let own = self.world.home.as_ref().filter(|_| self.start.elsewhere.is_none()).map(Value::from_path);
        own.or_else(|| self.environment_variable(state, "HOME")).unwrap_or_else(|| Value::unknown("$HOME"))
    }

    pub(super) fn set_variable(&mut self, state: &mut State, variable: &Variable, value: Object) {
        match (variable.place, &*variable.name) {
            (Place::Environment, name) => self.set_environment_variable(state, name, &value),
            (_, "null") => self.context.trace.arrive(&value.text().into(), Sink::Nowhere),
            (_, name) if READ_ONLY.contains(&name) => self.fail(state, true),
            (place, name) => {
                let index = scope_of(state, place);
                state
                    .scopes
                    .get_mut(index)
                    .into_iter()
                    .for_each(|scope| scope.variables.insert_mut(name.to_owned(), value.clone()));
            }
        }
    }

    pub(super) fn set_environment_variable(&mut self, state: &mut State, name: &str, value: &Object) {
        let name = if cfg!(windows) { name.to_uppercase() } else { name.to_owned() };
        self.context.trace.arrive(&value.text().into(), Sink::Environment);
        state.environment.insert_mut(name, (*value != Object::Null).then(|| value.text()));
    }

    /// Sets a name on the drive `function` or `alias`.
    pub(super) fn define(&mut self, state: &mut State, name: &Variable, drive: &str, meaning: Object) {
        self.set_variable(state, &Variable { name: format!("{drive}:{}", name.name), ..name.clone() }, meaning);
    }

    /// `target = value`, or with an operator `target += value`.
    pub(super) fn assign_with(
        &mut self,
        state: &mut State,
        target: &Expr,
        operator: Option<Operator>,
        value: Object,
    ) -> Result<Object, Limit> {
        let value = match (operator, target) {
            (None, _) => value,
            (Some(Operator::Add), Expr::Variable(variable))
                if variable.place != Place::Environment && state.find(&variable.name).is_none() =>
            {
                value
            }
            // An inner scope starts from nothing or from the outer value, depending on how PowerShell has compiled it.
            (Some(operator), Expr::Variable(Variable { place: Place::Nearest, name }))
                if let Some(outer) = state.find(name).cloned()
                    && state.scopes.last().is_some_and(|own| !own.variables.contains_key(name)) =>
            {
                let anew = self.operate(state, operator, &Object::Null, &value)?;
                self.operate(state, operator, &outer, &value)?.either(&anew, &format!("${name}"))
            }
            (Some(operator), _) => {
                let old = self.evaluate(state, target)?;
                self.operate(state, operator, &old, &value)?
            }
        };
        self.assign(state, target, value.clone()).map(|()| value)
    }

    pub(super) fn assign(&mut self, state: &mut State, target: &Expr, value: Object) -> Result<(), Limit> {
        self.world.spend_bytes(if matches!(value, Object::Text(_)) { value.bytes() } else { 0 })?;
        match target {
            Expr::Variable(variable) => self.set_variable(state, variable, value),
            Expr::Cast(kind, inner) => {
                let value = self.cast(kind, value);
                self.assign(state, inner, value)?;
            }
            Expr::List(targets) => {
                let items: Vec<_> = value.items().iter().filter(|item| !item.is_doubt()).cloned().collect();
                let is_certain = items.len() == value.items().len() && !value.is_unknown();
                for (index, target) in targets.iter().enumerate() {
                    let end = if index + 1 == targets.len() { items.len() } else { index + 1 };
                    let own = match items.get(index..end) {
                        Some(own @ [_, ..]) => Object::of_output(own.to_vec()),
                        _ if is_certain => Object::Null,
                        _ => Object::made_of([&value], "$(…)"),
                    };
                    self.assign(state, target, if is_certain { own } else { own.estimated() })?;
                }
            }
            Expr::Access(base, accesses) => {
                let mut keys = Vec::new();
                for access in accesses {
                    let (Access::Index(key) | Access::Property(key) | Access::Method(key, _)) = access;
                    keys.push(self.evaluate(state, key)?);
                }
                let whole = self.evaluate(state, base)?;
                self.world.spend_bytes(whole.bytes())?;
                self.change_in_place(state, base, with_member(&whole, &keys, value));
            }
            _ => {}
        }
        Ok(())
    }

    /// Changes the object that a variable holds, in whichever scope that variable is.
    pub(super) fn change_in_place(&mut self, state: &mut State, holder: &Expr, changed: Object) {
        let Expr::Variable(Variable { name, .. }) = holder else { return };
        if let Some(scope) = state.scopes.iter_mut().rev().find(|scope| scope.variables.contains_key(name)) {
            scope.variables.insert_mut(name.clone(), changed);
        } else if name == DEFAULT_PARAMETERS
            && let Some(global) = state.scopes.first_mut()
        {
            global.variables.insert_mut(name.clone(), changed);
        }
    }
}

fn scope_of(state: &State, place: Place) -> usize {
    match place {
        Place::Global => 0,
        Place::Script => state.scopes.iter().rposition(|scope| scope.is_script).unwrap_or(0),
        Place::Nearest | Place::Environment => state.scopes.len().saturating_sub(1),
    }
}

/// `whole` with `value` at the end of a path of keys.
pub fn with_member(whole: &Object, keys: &[Object], value: Object) -> Object {
    let Some((key, deeper)) = keys.split_first() else { return value };
    let (name, index) = (key.text(), key.number().and_then(|index| usize::try_from(index).ok()));
    match whole {
        Object::Table(_) if name.is_known() => {
            let inner = with_member(whole.entry(&name).unwrap_or(&Object::Null), deeper, value);
            let others = whole.entries().into_iter().filter(|(own, _)| !own.eq_ignore_ascii_case(&name));
            Object::table(others.chain([(name.clone(), inner)]))
        }
        Object::List(list) if let Some(index) = index => {
            let mut items = list.items.clone();
            if let Some(item) = items.get_mut(index) {
                *item = with_member(item, deeper, value);
            }
            Object::list(items)
        }
        Object::Item(..) => whole.clone(),
        _ => Object::made_of([whole, &value], "$(…)"),
    }
}
