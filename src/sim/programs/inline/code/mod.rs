//! Follows Python and JavaScript as they would run: variables, conditions, loops, and the functions that are called.
//!
//! Nothing is run. A value that cannot be worked out is unknown, a condition on it is followed both ways, and a call
//! that is not modelled does nothing but call the functions that it is given.

mod branches;
mod calls;
mod commands;
mod expressions;
mod library;
mod machine;
mod modules;
mod parse;
mod statements;
mod syntax;
mod targets;
mod terms;

use std::cell::OnceCell;

use machine::{Evaluation, Machine, Slot, Stop};
use modules::MOST_MODULES;
use syntax::Block;
use terms::Term;

use super::language::Language;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::Process;
use crate::sim::world::ScriptLine;

/// `words` are the script's name, which is empty for code on Node's command line, and its arguments.
pub fn follow(
    process: &mut Process,
    language: Language,
    code: &Value,
    script: Option<ScriptLine>,
    words: Vec<Value>,
) -> Result<(), Limit> {
    let block = parse::parse(language, code)?;
    let started_in = process.cwd.clone();
    let texts: [OnceCell<Value>; MOST_MODULES] = Default::default();
    let blocks: [OnceCell<Block>; MOST_MODULES] = Default::default();
    let slots = texts.iter().zip(&blocks).map(|(text, block)| Slot { text, block }).collect();
    let result = run(&mut Machine { slots, ..Machine::new(process, language, script.clone(), words) }, &block);
    process.cwd = started_in;
    match result {
        Err(Stop::Limit(limit @ Limit::ScriptSteps)) => process.note_unread(script.as_ref(), limit),
        Err(Stop::Limit(limit)) => return Err(limit),
        _ => {}
    }
    Ok(())
}

fn run<'t>(machine: &mut Machine<'_, '_, '_, 't>, block: &'t Block<'t>) -> Evaluation<'t> {
    let mut words = machine.words.clone();
    if !machine.is_python() {
        let file = machine.file().map(Value::from_path).or(words.first().cloned()).filter(|name| !name.is_empty());
        words.splice(..words.len().min(1), ["node".into()].into_iter().chain(file));
    }
    machine.lists[machine.argv].items = words.into_iter().map(Term::text).collect();
    machine.block(block)?;
    machine.call_commands()
}
