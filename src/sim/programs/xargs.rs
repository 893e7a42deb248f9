//! `xargs` and GNU `parallel`: commands built from a list.

use super::options::Options;
use super::process::{Outcome, Process, Status};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::world::Stream;

const XARGS: Options = Options::new(
    "0|null a|arg-file= d|delimiter= E= e|eof=? I= i|replace=? J= L= l|max-lines=? n|max-args= o|open-tty P|max-procs= p|interactive
     process-slot-var= R= r|no-run-if-empty S= s|max-chars= show-limits t|verbose x|exit",
);

pub fn xargs(process: &mut Process) -> Outcome {
    let parsed = process.parse(XARGS.abbreviated().in_order())?;
    let input = process.read_all(&parsed.values("a"))?;
    if parsed.operands.is_empty() {
        process.stdout =
            input.filtered("xargs", |text| is_short(text).then(|| Value::join(&words(text), " ").followed_by("\n")));
        return Ok(Status::Success);
    }
    let input = list_from(process, &input);
    let placeholder = parsed.value("I i").cloned().or_else(|| parsed.has("i").then(|| "{}".into()));
    let delimiter =
        parsed.value("d").map(|text| super::producers::unescape(text)).or_else(|| parsed.has("0").then(|| "\0".into()));
    let items: Vec<_> = match &delimiter {
        Some(delimiter) if !delimiter.is_empty() => {
            input.split_terminator(&**delimiter).take(limits::WORDS + 1).map(|item| input.derive(item)).collect()
        }
        _ if placeholder.is_some() => input
            .lines()
            .map(|line| Value::join(&words(&input.derive(line)), " "))
            .filter(|line| !line.is_empty())
            .collect(),
        _ => words(&input),
    };
    let batch = parsed.value("n L l").and_then(|count| count.parse().ok()).filter(|&count| count > 0);
    let turns = if placeholder.is_none() && (batch.is_some() || parsed.has("L l")) { items.len() } else { 0 };
    process
        .view
        .world
        .spend_bytes(turns.saturating_mul(parsed.operands.iter().map(|word| word.len() + size_of::<Value>()).sum()))?;
    let commands: Vec<Vec<Value>> = match &placeholder {
        Some(placeholder) => return each_replaced(process, &parsed.operands, placeholder, &items),
        None if items.is_empty() && parsed.has("r") => Vec::new(),
        None if items.is_empty() => vec![parsed.operands.clone()],
        None if parsed.has("L l") && batch.unwrap_or(1) == 1 && delimiter.is_none() => {
            input.lines().map(|line| with_items(&parsed.operands, None, &words(&input.derive(line)))).collect()
        }
        None => items
            .chunks(batch.unwrap_or(usize::MAX))
            .map(|items| with_items(&parsed.operands, parsed.value("J"), items))
            .collect(),
    };
    for command in commands {
        process.start(command).stdin = Stream::default();
    }
    Ok(Status::Success)
}

pub fn parallel(process: &mut Process) -> Outcome {
    let parsed = process
        .parse(Options::new("0|null j|jobs|P|max-procs= n|max-args= N= I= timeout= halt= joblog= delay=").in_order())?;
    let mut parts = parsed.operands.split(|word| *word == ":::");
    let (command, mut items) = (parts.next().unwrap_or_default(), parts.flatten().cloned().collect::<Vec<_>>());
    if items.is_empty() {
        let input = list_from(process, &process.stdin);
        items =
            input.split_terminator(if parsed.has("0") { '\0' } else { '\n' }).map(|line| input.derive(line)).collect();
    }
    let (line, placeholder) = (Value::join(command, " "), parsed.value("I").map_or("{}", |text| text));
    for item in items {
        let quoted = item.derive(shell_words::quote(&item));
        process.view.world.spend_bytes(line.matches(placeholder).count().saturating_mul(quoted.len()))?;
        let text = match line.contains(placeholder) {
            _ if command.is_empty() => item,
            true => line.substitute(placeholder, &quoted),
            false => Value::join([&line, &quoted], " "),
        };
        process.view.world.spend_words(std::slice::from_ref(&text))?;
        process.start_shell(text);
    }
    Ok(Status::Success)
}

/// A list that is too long to read is as unknown as any other.
fn list_from(process: &Process, input: &Stream) -> Value {
    process
        .text_of(input)
        .ok()
        .filter(is_short)
        .unwrap_or_else(|| process.view.world.rest_of_listing(process.name))
        .listed()
}

fn is_short(list: &Value) -> bool {
    list.matches([' ', '\t', '\n', '\0']).nth(limits::WORDS / 2).is_none()
}

fn each_replaced(process: &mut Process, command: &[Value], placeholder: &str, items: &[Value]) -> Outcome {
    if placeholder.is_empty() {
        return Ok(Status::Unknown);
    }
    for item in items {
        process.start_replacing(command, placeholder, item)?.stdin = Stream::default();
    }
    Ok(Status::Success)
}

/// The items go at the end, or where BSD's `-J` says.
fn with_items(command: &[Value], place: Option<&Value>, items: &[Value]) -> Vec<Value> {
    let at = command.iter().position(|word| place.is_some_and(|place| **word == **place));
    let (before, after) = command.split_at(at.unwrap_or(command.len()));
    [before, items, after.get(1..).unwrap_or_default()].concat()
}

/// Splits at blanks, with quotes and backslashes as `xargs` reads them.
fn words(input: &Value) -> Vec<Value> {
    let quoted =
        input.contains(['"', '\'', '\\']).then(|| shell_words::split(&input.replace('#', "\\#")).ok()).flatten();
    let words = quoted.unwrap_or_else(|| input.split_ascii_whitespace().map(str::to_owned).collect());
    words.into_iter().map(|word| input.derive(word)).collect()
}
