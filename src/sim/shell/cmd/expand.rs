//! `%NAME%` and `%1`, which are expanded as a line is read, and `%i` and `!NAME!`, which are expanded as a command runs.

use super::state::State;
use super::syntax::unquoted;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::Status;
use crate::sim::world::World;

/// The letters that may stand between `%~` and a variable.
const MODIFIERS: &str = "fdpnxsatz";

/// Replaces what follows each `sign`. `meaning` gives the value and the length of what it stands for.
fn expanded(
    world: &World,
    text: &Value,
    sign: char,
    meaning: impl Fn(&str) -> Option<(Value, usize)>,
) -> Result<Value, Limit> {
    let (mut result, mut rest) = (text.derive(""), &**text);
    world.spend_bytes(text.len())?;
    while let Some((before, after)) = rest.split_once(sign) {
        let (value, length) = meaning(after).unwrap_or_else(|| (sign.to_string().into(), 0));
        world.spend_bytes(value.len() + size_of::<Value>())?;
        result.push(&text.derive(before));
        result.push(&value);
        rest = &after[length..];
    }
    result.push(&text.derive(rest));
    Ok(result)
}

pub fn as_read(world: &World, state: &State, line: &Value) -> Result<Value, Limit> {
    let is_batch = !state.arguments.is_empty();
    expanded(world, line, '%', |after| {
        if !is_batch {
            // On a command line, `%i` of a loop is left alone, since no variable has a name such as `i in (*) do del `.
            let is_name = |name: &str| name.len() > 1 && name.chars().all(|c| c.is_alphanumeric() || "_()".contains(c));
            let name = after.split(['%', ':']).next()?;
            return (is_name(name)
                || state.variable(name).is_some()
                || state.start.variables.contains_key(&name.to_uppercase()))
            .then(|| named(state, after, '%'))?;
        }
        let argument =
            |digit: char| Some(state.arguments.get(digit.to_digit(10)? as usize).cloned().unwrap_or_default());
        match after.chars().next()? {
            '%' => Some(("%".into(), 1)),
            '*' => Some((Value::join(state.arguments.iter().skip(1), " "), 1)),
            _ => modified(state, after, argument).or_else(|| named(state, after, '%')),
        }
    })
}

pub fn as_run(world: &World, state: &State, text: &Value) -> Result<Value, Limit> {
    let text = expanded(world, text, '%', |after| {
        // `%%i` on a command line is a mistake that cmd refuses. It is read as it was meant.
        let name = after.strip_prefix('%').unwrap_or(after);
        let (value, length) = modified(state, name, |letter| state.loop_variables.get(&letter).cloned())?;
        Some((value, length + after.len() - name.len()))
    })?;
    if state.delays_expansion { expanded(world, &text, '!', |after| named(state, after, '!')) } else { Ok(text) }
}

fn named(state: &State, after: &str, sign: char) -> Option<(Value, usize)> {
    let (whole, _) = after.split_once(sign)?;
    let (name, edit) = whole.split_once(':').unwrap_or((whole, ""));
    let unknown = || Value::unknown(&format!("%{name}%"));
    let value = state.variable(name).unwrap_or_else(|| match &*name.to_uppercase() {
        "CD" => state.start.cwd.clone(),
        "RANDOM" | "TIME" => Value::fresh(),
        "ERRORLEVEL" if state.status == Status::Success => "0".into(),
        "ERRORLEVEL" | "DATE" => Value::unknown_number(name),
        upper if state.start.variables.contains_key(upper) => Value::default(),
        _ => unknown(),
    });
    let value = match edit.split_once('=') {
        _ if edit.is_empty() => value,
        Some((old, new)) if !old.is_empty() && !old.starts_with('*') && new.len() <= 256 => {
            value.substitute(old, &new.into())
        }
        _ if value.exact().is_none() => value,
        _ => edit
            .strip_prefix('~')
            .and_then(|range| part(&value, range))
            .unwrap_or_else(|| unknown().marked(value.marks())),
    };
    Some((value, whole.len() + 1))
}

/// `%NAME:~start,length%`, where a number below zero counts from the end.
fn part(value: &Value, range: &str) -> Option<Value> {
    let chars: Vec<_> = value.chars().collect();
    let place = |number: &str, from: usize| {
        let number: isize = number.parse().ok()?;
        Some(if number < 0 { chars.len() } else { from }.saturating_add_signed(number).min(chars.len()))
    };
    let (start, length) = range.split_once(',').map_or((range, None), |(start, length)| (start, Some(length)));
    let start = place(start, 0)?;
    let end = length.map_or(Some(chars.len()), |length| place(length, start))?;
    Some(value.derive(chars.get(start..end)?.iter().collect::<String>()))
}

/// A variable of one character, perhaps after modifiers such as `~dp`.
fn modified(state: &State, after: &str, lookup: impl Fn(char) -> Option<Value>) -> Option<(Value, usize)> {
    let Some(rest) = after.strip_prefix('~') else {
        let letter = after.chars().next()?;
        return Some((lookup(letter)?, letter.len_utf8()));
    };
    let most = rest
        .bytes()
        .take(MODIFIERS.len())
        .take_while(|byte| MODIFIERS.contains(char::from(byte.to_ascii_lowercase())))
        .count();
    let (count, letter, value) = (0..=most).rev().find_map(|count| {
        let letter = rest[count..].chars().next()?;
        Some((count, letter, unquoted(&lookup(letter)?)))
    })?;
    let (modifiers, cwd) = (rest[..count].to_ascii_lowercase(), &state.start.cwd);
    let whole = cwd.descend(&value.normal_path(Notation::Windows, cwd));
    let (folder, name) = whole.split_at(whole.rfind('/').map_or(0, |slash| slash + 1));
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let chosen =
        [('p', folder), ('n', stem), ('x', extension)].into_iter().filter(|(letter, _)| modifiers.contains(*letter));
    let result = match () {
        () if modifiers.is_empty() || value.is_empty() => value,
        () if modifiers.contains(['a', 't', 'z']) || modifiers == "d" => {
            Value::unknown(&format!("%~{modifiers}{letter}"))
        }
        () if !modifiers.contains(['p', 'n', 'x']) => whole.clone(),
        () => whole.derive(chosen.map(|(_, part)| part).collect::<String>()),
    };
    Some((result, 1 + count + letter.len_utf8()))
}
