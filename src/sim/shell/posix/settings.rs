//! The builtins that set options, aliases and traps, or take definitions away.

use super::interpreter::States;
use super::scope::Scope;
use super::state::{Flow, State};
use crate::model::value::Value;
use crate::sim::programs::{Options, Status};

pub fn configure(scope: &mut Scope, builtin: &str, arguments: &[Value]) -> Status {
    let given = Options::new("f s u").in_order().parse(arguments);
    match builtin {
        "set" => set(scope, arguments),
        "shopt" if !given.has("s u") => return Status::Unknown,
        "shopt" => given.operands.iter().for_each(|name| switch(scope, name, !given.has("u"))),
        "unset" if given.has("f") => given.operands.iter().for_each(|name| _ = scope.functions.remove_mut(&**name)),
        "unset" => given.operands.iter().for_each(|name| scope.set_items(name, [])),
        "unalias" => given.operands.iter().for_each(|name| _ = scope.aliases.remove_mut(&**name)),
        "alias" => {
            for (word, (name, text)) in given.operands.iter().filter_map(|word| Some((word, word.split_once('=')?))) {
                scope.aliases.insert_mut(name.to_owned(), word.derive(text));
            }
        }
        _ => {}
    }
    Status::Success
}

pub fn trap(mut state: State, arguments: &[Value]) -> States {
    let operands = Options::new("l p").in_order().parse(arguments).operands;
    let Some((text, signals)) = operands.split_first() else { return vec![state.with_status(Status::Success)] };
    let (removes, signals) = if signals.is_empty() { (true, &*operands) } else { (*text == "-", signals) };
    let signals: Vec<&str> = signals.iter().map(|signal| if *signal == "0" { "EXIT" } else { signal }).collect();
    // `set -e` may have run the old trap already.
    let has_run = state.may_have_exited && signals.contains(&"EXIT") && state.scope.traps.contains_key("EXIT");
    let exited = has_run.then(|| State { flow: Flow::Exit, ..state.clone().with_status(Status::Failure) });
    let traps = &mut state.scope_mut().traps;
    // These fire along the way, so one that is taken away may have run all the same.
    let fires_early = |signal: &str| matches!(signal, "ERR" | "ZERR" | "DEBUG" | "RETURN");
    for signal in signals.iter().filter(|signal| !fires_early(signal)) {
        traps.remove_mut(*signal);
    }
    if !removes && let Some(signal) = signals.iter().find(|signal| **signal == "EXIT").or(signals.first()) {
        let mut texts = traps.get(*signal).cloned().unwrap_or_default();
        if !texts.contains(text) {
            texts.push(text.clone());
        }
        traps.insert_mut((*signal).to_owned(), texts);
    }
    [state.with_status(Status::Success)].into_iter().chain(exited).collect()
}

fn set(scope: &mut Scope, mut words: &[Value]) {
    while let Some((word, rest)) = words.split_first() {
        if *word == "--" || !word.starts_with(['-', '+']) {
            scope.arguments = if *word == "--" { rest } else { words }.into();
            return;
        }
        words = rest;
        for letter in word.chars() {
            let name = match letter {
                'o' => words.split_off_first().map_or("", |name| name),
                'e' => "errexit",
                'a' => "allexport",
                'f' if !scope.flags.is_zsh() => "noglob",
                _ => "",
            };
            switch(scope, name, word.starts_with('-'));
        }
    }
}

/// zsh ignores case and underscores in an option's name, and takes `no` before any to turn it off.
pub fn switch(scope: &mut Scope, option: &str, is_on: bool) {
    let name = option.to_ascii_lowercase().replace('_', "");
    let (name, is_on) = match name.strip_prefix("no") {
        Some(rest) => (rest, !is_on),
        None => (&*name, is_on),
    };
    let flags = &mut scope.flags;
    match name {
        "errexit" => flags.exits_on_error = is_on,
        "allexport" => flags.exports_all = is_on,
        "glob" => flags.has_no_globs = !is_on,
        "nullglob" | "cshnullglob" => flags.drops_unmatched_globs = is_on,
        "dotglob" | "globdots" => flags.globbing.hidden = is_on,
        "globstar" => flags.globbing.recursive = is_on,
        "caseglob" => flags.globbing.ignores_case = !is_on,
        "lastpipe" => flags.runs_last_stage_here = is_on,
        "extendedglob" => flags.has_extended_globs = is_on && flags.is_zsh(),
        "kshglob" => flags.has_ksh_globs = is_on,
        "shwordsplit" => flags.keeps_words_whole = !is_on && flags.is_zsh(),
        "ksharrays" => flags.counts_from_one = !is_on && flags.is_zsh(),
        _ => {}
    }
}
