//! `test`, `[`, `stat` and the conditions of `[[`.

use super::options::Options;
use super::process::{Outcome, Process};
use crate::model::effect::{Needle, Syntax};
use crate::model::limits;
use crate::model::pattern;
use crate::model::value::{Value, WILDCARD};
use crate::platform::files;
use crate::sim::world::{Kind, Links, View};

pub fn run(process: &mut Process) -> Outcome {
    let words =
        if process.name == "[" { process.args.split_last().map_or(&[][..], |(_, words)| words) } else { process.args };
    Ok(evaluate(process.view, &process.cwd, words, false).into())
}

/// `stat`, which is often only asked whether a file is there.
pub fn stat(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("c|format= printf= f= L|dereference").abbreviated())?;
    process.print_unknown();
    let found: Option<Vec<_>> =
        parsed.operands.iter().map(|word| process.view.presence(&process.entry(word)).known().ok()).collect();
    // `-f` takes a format on BSD alone, and `-c` is GNU's, so either may fail.
    let is_portable = !parsed.has("f") && (cfg!(target_os = "linux") || !parsed.has("c printf"));
    Ok(found.filter(|found| is_portable && !found.is_empty()).map(|found| !found.contains(&false)).into())
}

/// `None` where the result cannot be told. With `has_patterns`, the right of `==` is a wildcard pattern.
pub fn evaluate(view: &View, cwd: &Value, words: &[Value], has_patterns: bool) -> Option<bool> {
    let mut condition = Condition { view, cwd, words, has_patterns };
    let result = condition.any(0);
    if condition.words.is_empty() { result } else { None }
}

struct Condition<'a> {
    view: &'a View<'a>,
    cwd: &'a Value,
    words: &'a [Value],
    has_patterns: bool,
}

impl Condition<'_> {
    fn skip(&mut self, spellings: [&str; 2]) -> bool {
        self.words.first().is_some_and(|word| spellings.contains(&&**word)) && self.words.split_off_first().is_some()
    }

    fn any(&mut self, depth: usize) -> Option<bool> {
        let mut result = self.all(depth);
        while self.skip(["-o", "||"]) {
            let next = self.all(depth);
            result = if result == Some(true) || next == Some(true) { Some(true) } else { result.and(next) };
        }
        result
    }

    fn all(&mut self, depth: usize) -> Option<bool> {
        let mut result = self.primary(depth);
        while self.skip(["-a", "&&"]) {
            let next = self.primary(depth);
            result = if result == Some(false) || next == Some(false) { Some(false) } else { result.and(next) };
        }
        result
    }

    fn primary(&mut self, depth: usize) -> Option<bool> {
        const BINARY: &[&str] =
            &["=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"];
        let (result, rest) = match self.words {
            _ if depth > limits::NESTING => return None,
            [] => return Some(false),
            [left, operator, right, rest @ ..] if BINARY.contains(&&**operator) => {
                (self.compare(left, operator, right), rest)
            }
            [not, rest @ ..] if *not == "!" && !rest.is_empty() => {
                self.words = rest;
                return self.primary(depth + 1).map(|result| !result);
            }
            [open, rest @ ..] if *open == "(" && !rest.is_empty() => {
                self.words = rest;
                let result = self.any(depth + 1);
                return if self.skip([")", ")"]) { result } else { None };
            }
            [operator, operand, rest @ ..] if operator.len() == 2 && operator.starts_with('-') => {
                (self.unary(operator, operand), rest)
            }
            [word, rest @ ..] => (has_text(word), rest),
        };
        self.words = rest;
        result
    }

    fn unary(&self, operator: &str, word: &Value) -> Option<bool> {
        match operator {
            "-n" => return has_text(word),
            "-z" => return has_text(word).map(|result| !result),
            "-t" | "-v" | "-o" | "-R" => return None,
            _ if word.is_empty() => return Some(false),
            _ => {}
        }
        let target =
            self.view.target(self.cwd, word, if matches!(operator, "-L" | "-h") { Links::Keep } else { Links::Follow });
        if !self.view.presence(&target).known().ok()? {
            return Some(false);
        }
        let (kind, metadata) = (self.view.kind(&target.path)?, || self.view.metadata(&target.path));
        match operator {
            "-e" | "-a" => Some(true),
            "-r" if kind == Kind::File && metadata().is_some() => {
                files::open_regular(&self.view.original(&target.path)?).is_ok().then_some(true)
            }
            "-r" => Some(true),
            "-f" => Some(kind == Kind::File),
            "-d" => Some(kind == Kind::Folder),
            "-L" | "-h" => Some(kind == Kind::Link),
            "-s" => {
                (metadata()?.len() > 0).then_some(true).or((!self.view.world.has_unseen_changes()).then_some(false))
            }
            "-x" => files::is_executable(&metadata()?).then_some(true),
            _ => None,
        }
    }

    fn compare(&self, left: &Value, operator: &str, right: &Value) -> Option<bool> {
        let numbers = || Some(left.exact()?.trim().parse::<i64>().ok()?.cmp(&right.exact()?.trim().parse().ok()?));
        let is_equal = || match (left.exact(), right.exact()) {
            // Groups of alternatives are not worked out.
            (_, Some(right)) if self.has_patterns && right.contains('(') => None,
            (Some(left), Some(right)) if self.has_patterns => Some(pattern::matches(right, left)),
            (Some(left), Some(right)) => Some(left == right),
            (None, Some(right)) if !left.is_known() && !left.could_match(right) => Some(false),
            _ => None,
        };
        match operator {
            "=" | "==" => is_equal(),
            "!=" => is_equal().map(|result| !result),
            "=~" => {
                Some(Needle::new(vec![right.clone()], Syntax::Extended).compile(left.len())?(left.exact()?.as_bytes()))
            }
            "-eq" => Some(numbers()?.is_eq()),
            "-ne" => Some(numbers()?.is_ne()),
            "-lt" => Some(numbers()?.is_lt()),
            "-le" => Some(numbers()?.is_le()),
            "-gt" => Some(numbers()?.is_gt()),
            "-ge" => Some(numbers()?.is_ge()),
            _ => None,
        }
    }
}

fn has_text(word: &Value) -> Option<bool> {
    if word.chars().any(|c| c != WILDCARD) { Some(true) } else { word.is_empty().then_some(false) }
}
