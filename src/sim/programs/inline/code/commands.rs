//! click, Typer and Fire: which function a script's arguments choose, and which of its flags they set.

use super::machine::{Evaluation, Machine};
use super::syntax::{Expression, Link};
use super::terms::{Arguments, Closure, Term};

impl<'t> Machine<'_, '_, '_, 't> {
    /// Calls the subcommand that the arguments name. The only command of a Typer app needs no name.
    pub fn call_commands(&mut self) -> Evaluation<'t> {
        let commands = std::mem::take(&mut self.commands);
        let needs_no_name = commands.len() == 1 && ["typer", "Typer"].iter().any(|name| self.variable(name).is_some());
        for command in commands {
            let is_named = command.function.command.as_ref().is_some_and(|name| self.is_given(name));
            if needs_no_name || is_named {
                self.call_command(command, Arguments::default())?;
            }
        }
        Ok(Term::Null)
    }

    /// Calls a command with its flags, and with the options that the arguments give as unknown values.
    pub fn call_command(&mut self, command: Closure<'t>, mut arguments: Arguments<'t>) -> Evaluation<'t> {
        if self.is_given("--help") {
            return Ok(Term::Null);
        }
        let function = command.function;
        self.spend_items(self.words.len().saturating_mul(function.parameters.len() + function.decorators.len()))?;
        for parameter in &function.parameters {
            let Expression::Named(name, default) = parameter else { continue };
            let option = name.replace('_', "-");
            let names = [format!("--{option}"), format!("--no-{option}")];
            let names = [names[0].as_str(), names[1].as_str()];
            let value = match arguments_of(default, "Option") {
                Some(settings @ [Expression::Bool(false), ..]) => self.flag(settings, &names),
                _ if self.may_be_given(&names) => Term::Unknown,
                _ => continue,
            };
            arguments.named.entry((*name).to_owned()).or_insert(value);
        }
        for settings in function.decorators.iter().filter_map(|decorator| arguments_of(decorator, "option")) {
            let is_flag = settings.iter().any(
                |one| matches!(one, Expression::Named("is_flag", value) if matches!(**value, Expression::Bool(true))),
            );
            let own_name = texts(settings).find(|name| !name.starts_with('-'));
            let name = own_name.or_else(|| texts(settings).find_map(|name| name.strip_prefix("--")));
            if is_flag && let Some(name) = name {
                arguments.named.entry(name.replace('-', "_")).or_insert(self.flag(settings, &[]));
            }
        }
        self.call_function(command, None, arguments)
    }

    /// A flag is off unless the arguments or one of its settings may turn it on.
    fn flag(&self, settings: &[Expression], usual_names: &[&str]) -> Term<'t> {
        let has_other_source = settings.iter().any(|one| match one {
            Expression::Named("default", value) => !matches!(**value, Expression::Bool(false)),
            Expression::Named(name, _) => matches!(*name, "envvar" | "prompt" | "callback" | "flag_value" | ""),
            _ => false,
        });
        let names: Vec<_> = texts(settings).flat_map(|names| names.split('/')).collect();
        if has_other_source || self.may_be_given(&names) || self.may_be_given(usual_names) {
            Term::Unknown
        } else {
            Term::Bool(false)
        }
    }

    fn may_be_given(&self, options: &[&str]) -> bool {
        let spells = |word: &str, option: &str| match option.strip_prefix('-') {
            Some(letter) if letter.len() == 1 => {
                word.starts_with('-') && !word.starts_with("--") && word.contains(letter)
            }
            _ => word.split('=').next() == Some(option),
        };
        self.words.iter().skip(1).any(|word| !word.is_known() || options.iter().any(|option| spells(word, option)))
    }

    /// Fire calls the member that the first argument names, of what it is given or else of the script.
    pub fn fire(&mut self, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let name = self.words.get(1).map(|word| word.replace('-', "_")).unwrap_or_default();
        let rest = self.words.get(2..).unwrap_or_default();
        let is_plain = !rest.iter().any(|word| word.starts_with('-'));
        let term = |word| if is_plain { Term::text(word) } else { Term::Unknown };
        let given = Arguments::of(rest.iter().cloned().map(term));
        match arguments.get(0, "component").cloned() {
            _ if self.is_given("--help") => Ok(Term::Null),
            None => self.variable(&name).map_or(Ok(Term::Unknown), |function| self.call(&function, given)),
            Some(class @ Term::Class(_)) => {
                let object = self.call(&class, Arguments::default())?;
                self.call_method(object, &name, given)
            }
            Some(object @ Term::Object(_)) => self.call_method(object, &name, given),
            Some(_) => self.call_unknown("Fire", arguments),
        }
    }
}

/// The arguments of a call such as `click.option(…)`.
fn arguments_of<'e, 't>(call: &'e Expression<'t>, function: &str) -> Option<&'e [Expression<'t>]> {
    let Expression::Chain(start, links) = call else { return None };
    match (&**start, &**links) {
        (Expression::Name(name), [Link::Call { arguments, .. }])
        | (_, [Link::Member(name), Link::Call { arguments, .. }])
            if *name == function =>
        {
            Some(arguments)
        }
        _ => None,
    }
}

fn texts<'e>(settings: &'e [Expression]) -> impl Iterator<Item = &'e str> {
    settings.iter().filter_map(|one| if let Expression::Text(text) = one { Some(&***text) } else { None })
}
