//! The functions of make that only work on text.

use std::collections::BTreeSet;

use super::text::{folder_and_name, stem};
use crate::model::value::Value;
use crate::sim::programs::lists;

pub fn most_arguments(name: &str) -> usize {
    match name {
        "call" | "or" | "and" => usize::MAX,
        "subst" | "patsubst" | "wordlist" | "if" | "foreach" => 3,
        "findstring" | "filter" | "filter-out" | "word" | "addprefix" | "addsuffix" | "join" => 2,
        _ => 1,
    }
}

/// A bound on the work of a function, and so on the length of its result.
pub fn most_bytes(name: &str, arguments: &[Value]) -> usize {
    let count = |text: &Value| text.split_ascii_whitespace().count();
    match (name, arguments) {
        ("subst", [from, to, text]) => text.matches(&**from).count().saturating_mul(to.len()),
        ("patsubst", [_, added, text]) | ("addprefix" | "addsuffix", [added, text]) => {
            count(text).saturating_mul(added.len())
        }
        ("filter" | "filter-out", [patterns, text]) => count(patterns).saturating_mul(count(text)),
        _ => 0,
    }
}

/// `None` where the result cannot be worked out.
pub fn apply(name: &str, arguments: &[Value]) -> Option<Value> {
    // These keep an unknown part where it stands. For the others it could change everything.
    let keeps_unknown = lists("subst patsubst strip addprefix addsuffix", name);
    if !keeps_unknown && !arguments.iter().all(Value::is_known) {
        return None;
    }
    let texts: Vec<&str> = arguments.iter().map(|argument| &**argument).collect();
    let words = || texts.last().into_iter().flat_map(|text| text.split_ascii_whitespace());
    let each = |change: &dyn Fn(&str) -> Option<String>| words().filter_map(change).collect::<Vec<_>>().join(" ");
    let number = |text: &str| text.trim().parse::<usize>().ok();
    let result = match (name, &*texts) {
        ("subst", ["", to, text]) => format!("{text}{to}"),
        ("subst", [from, to, text]) => text.replace(from, to),
        ("patsubst", [from, to, _]) => each(&|word| {
            Some(stem(from.trim(), word).map_or_else(|| word.to_owned(), |stem| to.replacen('%', stem, 1)))
        }),
        ("strip", _) => each(&|word| Some(word.to_owned())),
        ("findstring", [part, text]) => if text.contains(part) { part } else { "" }.to_owned(),
        ("filter" | "filter-out", [patterns, _]) => each(&|word| {
            let fits = patterns.split_ascii_whitespace().any(|pattern| stem(pattern, word).is_some());
            (fits == (name == "filter")).then(|| word.to_owned())
        }),
        ("sort", _) => Vec::from_iter(BTreeSet::from_iter(words())).join(" "),
        ("word", [position, _]) => words().nth(number(position)?.checked_sub(1)?).unwrap_or_default().to_owned(),
        ("wordlist", [first, last, _]) => {
            words().take(number(last)?).skip(number(first)?.checked_sub(1)?).collect::<Vec<_>>().join(" ")
        }
        ("words", _) => words().count().to_string(),
        ("firstword", _) => words().next().unwrap_or_default().to_owned(),
        ("lastword", _) => words().next_back().unwrap_or_default().to_owned(),
        ("dir", _) => each(&|word| Some(if word.contains('/') { folder_and_name(word).0 } else { "./" }.to_owned())),
        ("notdir", _) => each(&|word| Some(folder_and_name(word).1.to_owned())),
        ("suffix", _) => each(&|word| Some(word[ending_at(word)?..].to_owned())),
        ("basename", _) => each(&|word| Some(word[..ending_at(word).unwrap_or(word.len())].to_owned())),
        ("addprefix", [start, _]) => each(&|word| Some(format!("{start}{word}"))),
        ("addsuffix", [end, _]) => each(&|word| Some(format!("{word}{end}"))),
        _ => return None,
    };
    Some(Value::join(arguments, "").derive(result))
}

fn ending_at(path: &str) -> Option<usize> {
    let (folder, name) = folder_and_name(path);
    Some(folder.len() + name.rfind('.')?)
}
