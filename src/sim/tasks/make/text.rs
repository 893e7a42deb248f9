//! The syntax of a Makefile's lines, words and patterns.

use super::variables::Origin;
use crate::model::value::Value;
use crate::sim::programs::lists;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Recursive,
    Simple,
    IfUnset,
    Append,
    Shell,
}

pub struct Assignment<'t> {
    pub name: &'t str,
    pub operator: Operator,
    pub text: &'t str,
}

pub fn assignment(line: &str) -> Option<Assignment<'_>> {
    let at = find_outside(line, b"=:;")?;
    let (before, after) = line.split_at(at);
    let text = after.trim_start_matches(':').strip_prefix('=')?.trim_start();
    let (name, operator) = match before.as_bytes().last() {
        _ if after.starts_with(':') => (before, Operator::Simple),
        Some(b'?') => (&before[..at - 1], Operator::IfUnset),
        Some(b'+') => (&before[..at - 1], Operator::Append),
        Some(b'!') => (&before[..at - 1], Operator::Shell),
        _ => (before, Operator::Recursive),
    };
    Some(Assignment { name: name.trim(), operator, text })
}

/// The first of these marks that is in no brackets, such as those of `$(…)`.
pub fn find_outside(text: &str, marks: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    text.bytes().position(|byte| {
        match byte {
            _ if depth == 0 && marks.contains(&byte) => return true,
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    })
}

pub fn split_outside(text: &str, mark: u8) -> Option<(&str, &str)> {
    find_outside(text, &[mark]).map(|at| (&text[..at], &text[at + 1..]))
}

/// What stands between the bracket that `text` starts with and its partner, and what follows that.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (open, close) = if text.starts_with('(') { (b'(', b')') } else { (b'{', b'}') };
    let mut depth = 0_isize;
    let end = text.bytes().position(|byte| {
        depth += isize::from(byte == open) - isize::from(byte == close);
        depth == 0
    })?;
    Some((text.get(1..end)?, &text[end + 1..]))
}

/// The lines with their numbers. One that ends in a backslash includes the next.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut next_number) = (Some(text), 1);
    std::iter::from_fn(move || {
        let (text, number) = (rest?, next_number);
        let end = text.match_indices('\n').map(|(end, _)| end).find(|&end| {
            next_number += 1;
            text[..end].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0
        });
        rest = end.map(|end| &text[end + 1..]);
        Some((number, &text[..end.unwrap_or(text.len())]))
    })
}

/// A line that is no recipe, on one line and without its comment.
pub fn cleaned(line: &str) -> String {
    let mut starts = line.match_indices('#').map(|(at, _)| at);
    // A line full of these marks must not cost more than one with a few.
    let is_comment = |&at: &usize| !line[..at].ends_with('\\') && !is_in_reference(&line[..at]);
    let line = &line[..starts.by_ref().take(64).find(is_comment).unwrap_or(line.len())];
    if line.contains('\\') { joined(line).replace("\\#", "#") } else { line.to_owned() }
}

pub fn joined(line: &str) -> String {
    line.split("\\\n").map(str::trim).collect::<Vec<_>>().join(" ")
}

fn is_in_reference(start: &str) -> bool {
    start.contains("$(") && start.matches('(').count() > start.matches(')').count()
}

pub fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    (word, rest.trim_start())
}

pub fn words(text: &Value) -> impl Iterator<Item = Value> {
    text.split_ascii_whitespace().map(|word| text.derive(word))
}

/// What the `%` of a pattern stands for in a word.
pub fn stem<'t>(pattern: &str, word: &'t str) -> Option<&'t str> {
    match pattern.split_once('%') {
        Some((start, end)) => word.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == word).then_some(""),
    }
}

/// A path's folder with its last slash, and the rest.
pub fn folder_and_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// A line without the `export`, `override` or `private` that it starts with, and how strong its assignment is.
pub fn without_modifiers(mut line: &str) -> (&str, Origin) {
    let mut origin = Origin::File;
    loop {
        let (word, rest) = first_word(line);
        if !lists("export override private", word) || rest.is_empty() || rest.starts_with(['=', ':', '?', '+']) {
            return (line, origin);
        }
        origin = if word == "override" { Origin::Override } else { origin };
        line = rest;
    }
}
