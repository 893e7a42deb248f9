//! Go's templates, as far as Taskfiles use them: variables, pipelines and conditions.

use std::collections::BTreeMap;

use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::tasks::command::{quoted, this_system};

pub type Values = BTreeMap<String, Value>;

/// One `{{if}}` … `{{end}}` that is open.
struct Branch {
    holds: bool,
    was_taken: bool,
}

/// Fills in a template. `outer` gives a variable that `values` lacks.
pub fn render(template: &Value, values: &Values, outer: &dyn Fn(&str) -> Option<Value>) -> Result<Value, Limit> {
    let lookup = |name: &str| values.get(name).cloned().or_else(|| outer(name)).unwrap_or_default();
    let (mut result, mut open, mut rest) = (Value::default(), Vec::<Branch>::new(), &**template);
    // The blocks around this place that cannot be followed. All that they hold is one unknown value.
    let mut unknown_blocks = 0_usize;
    while let Some((before, (action, after))) =
        rest.split_once("{{").and_then(|(before, inside)| Some((before, inside.split_once("}}")?)))
    {
        if result.len() > limits::FILE_BYTES || open.len() > limits::NESTING {
            return Err(Limit::ScriptSteps);
        }
        let is_shown = unknown_blocks == 0 && open.iter().all(|branch| branch.holds);
        if is_shown {
            result.push(&template.derive(if action.starts_with('-') { before.trim_end() } else { before }));
        }
        rest = if action.ends_with('-') { after.trim_start() } else { after };
        let action = action.trim_matches('-').trim();
        let (word, condition) = action.split_once(' ').unwrap_or((action, ""));
        let decide = |text: &str| is_true(&pipeline(&mut tokens(text).as_slice(), &lookup, 0));
        match word {
            "if" | "range" | "with" if unknown_blocks > 0 => unknown_blocks += 1,
            "end" if unknown_blocks > 0 => unknown_blocks -= 1,
            _ if unknown_blocks > 0 || word.starts_with("/*") => {}
            "end" => _ = open.pop(),
            "if" | "else" | "range" | "with" => {
                let was_taken = word == "else" && open.pop().is_some_and(|branch| branch.was_taken);
                let holds = match (word, condition.strip_prefix("if ")) {
                    _ if was_taken || open.iter().any(|branch| !branch.holds) => Some(false),
                    ("if", _) => decide(condition),
                    ("else", Some(condition)) => decide(condition),
                    ("else", None) => Some(true),
                    _ => None,
                };
                match holds {
                    Some(holds) => open.push(Branch { holds, was_taken: was_taken || holds }),
                    None => {
                        result.push(&unknown());
                        unknown_blocks = 1;
                    }
                }
            }
            _ if is_shown => result.push(&pipeline(&mut tokens(action).as_slice(), &lookup, 0)),
            _ => {}
        }
    }
    result.push(&template.derive(rest));
    Ok(result)
}

fn unknown() -> Value {
    Value::unknown("{{…}}")
}

/// False is the empty text.
fn is_true(value: &Value) -> Option<bool> {
    value.certain().map(|text| !text.is_empty() && text != "false")
}

fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let length = match text.chars().next() {
            None => return tokens,
            Some('(' | ')' | '|') => 1,
            Some(quote @ ('"' | '`')) => text[1..].find(quote).map_or(text.len(), |end| end + 2),
            Some(_) => text.find(|c: char| c.is_whitespace() || "()|".contains(c)).unwrap_or(text.len()),
        };
        let (token, rest) = text.split_at(length);
        tokens.push(token);
        text = rest;
    }
}

/// Reads up to a closing bracket. The result of each command is the last argument of the next.
fn pipeline(tokens: &mut &[&str], lookup: &dyn Fn(&str) -> Value, depth: usize) -> Value {
    let (mut piped, mut function, mut arguments) = (None, None, Vec::new());
    loop {
        match tokens.split_off_first().copied() {
            _ if depth > limits::NESTING || arguments.len() > limits::NESTING => return unknown(),
            end @ (None | Some(")" | "|")) => {
                arguments.extend(piped.take());
                let value = function.take().map_or_else(|| arguments.first().cloned(), |name| call(name, &arguments));
                if end != Some("|") {
                    return value.unwrap_or_else(unknown);
                }
                (piped, arguments) = (Some(value.unwrap_or_else(unknown)), Vec::new());
            }
            Some("(") => arguments.push(pipeline(tokens, lookup, depth + 1)),
            Some(text) if text.starts_with(['"', '`']) => arguments.push(text.trim_matches(['"', '`']).into()),
            Some(name) if name.starts_with('.') && !name[1..].contains('.') => arguments.push(lookup(&name[1..])),
            Some(word) if word.parse::<f64>().is_ok() || word == "true" || word == "false" => {
                arguments.push(word.into())
            }
            Some(name) if function.is_none() && arguments.is_empty() => function = Some(name),
            Some(name) => arguments.push(call(name, &[]).unwrap_or_else(unknown)),
        }
    }
}

fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    // No command needs a longer word, and a chain of calls must not grow without end.
    const LONGEST: usize = 4096;
    let answer = |holds: bool| Value::from(holds.to_string());
    if arguments.iter().any(|argument| argument.len() > LONGEST) {
        return None;
    }
    Some(match (name, arguments) {
        ("OS", []) => this_system().replace("macos", "darwin").into(),
        ("exeExt", []) => std::env::consts::EXE_SUFFIX.into(),
        ("default", [default, value]) => if value.is_empty() { default } else { value }.clone(),
        ("or" | "coalesce", _) => {
            arguments.iter().find(|value| is_true(value) != Some(false)).cloned().unwrap_or_default()
        }
        ("and", _) => arguments.iter().find(|value| is_true(value) != Some(true)).or(arguments.last())?.clone(),
        ("not" | "empty", [value]) => answer(!is_true(value)?),
        ("eq" | "ne", [one, other]) => answer((one.certain()? == other.certain()?) == (name == "eq")),
        ("ternary", [yes, no, condition]) => if is_true(condition)? { yes } else { no }.clone(),
        ("shellQuote" | "q" | "quote" | "squote", [text]) => quoted(text),
        ("toSlash" | "fromSlash" | "toString", [text]) => text.clone(),
        ("trim", [text]) => text.derive(text.trim()),
        ("lower", [text]) => text.derive(text.to_lowercase()),
        ("upper", [text]) => text.derive(text.to_uppercase()),
        ("replace", [from, to, text]) => text.substitute(from, to),
        ("joinPath", _) => Value::join(arguments, "/"),
        // The only list that is kept is that of a task's wildcards, one on each line.
        ("index", [list, position]) => list.derive(list.lines().nth(position.parse().ok()?)?),
        _ => return None,
    })
}
