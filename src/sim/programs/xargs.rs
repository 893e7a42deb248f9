//! `xargs` and GNU `parallel`: commands built from a list.

use super::{Options, Outcome, Process, Status};
use crate::model::limits;
use crate::model::value::Text;
use crate::sim::world::Stream;

const XARGS: Options = Options::new(
    "0|null a|arg-file= d|delimiter= E= e|eof=? I= i|replace=? J= L= l|max-lines=? n|max-args= o|open-tty P|max-procs= p|interactive
     process-slot-var= R= r|no-run-if-empty S= s|max-chars= show-limits t|verbose x|exit",
);

pub fn xargs(process: &mut Process) -> Outcome {
    let given = process.parse(XARGS.abbreviated().in_order())?;
    let input = process.read_all(&given.values("a"))?;
    if given.operands.is_empty() {
        process.stdout =
            input.filtered("xargs", |text| is_short(text).then(|| Text::join(&words(text), " ").followed_by("\n")));
        return Ok(Status::Success);
    }
    let input = list_from(process, &input);
    let placeholder = given.value("I i").cloned().or_else(|| given.has("i").then(|| "{}".into()));
    let delimiter = given.value("d").map(|text| super::unescape(text)).or_else(|| given.has("0").then(|| "\0".into()));
    let items: Vec<_> = match &delimiter {
        Some(delimiter) if !delimiter.is_empty() => {
            input.split_terminator(&**delimiter).take(limits::WORDS + 1).map(|item| input.derive(item)).collect()
        }
        _ if placeholder.is_some() => input
            .lines()
            .map(|line| Text::join(&words(&input.derive(line)), " "))
            .filter(|line| !line.is_empty())
            .collect(),
        _ => words(&input),
    };
    let batch = given.value("n L l").and_then(|count| count.parse().ok()).filter(|&count| count > 0);
    let turns = if placeholder.is_none() && (batch.is_some() || given.has("L l")) { items.len() } else { 0 };
    process
        .view
        .world
        .spend_bytes(turns.saturating_mul(given.operands.iter().map(|word| word.len() + size_of::<Text>()).sum()))?;
    let commands: Vec<Vec<Text>> = match &placeholder {
        Some(placeholder) => return each_replaced(process, &given.operands, placeholder, &items),
        None if items.is_empty() && given.has("r") => Vec::new(),
        None if items.is_empty() => vec![given.operands.clone()],
        None if given.has("L l") && batch.unwrap_or(1) == 1 && delimiter.is_none() => {
            input.lines().map(|line| with_items(&given.operands, None, &words(&input.derive(line)))).collect()
        }
        None => items
            .chunks(batch.unwrap_or(usize::MAX))
            .map(|items| with_items(&given.operands, given.value("J"), items))
            .collect(),
    };
    for command in commands {
        process.start(command).stdin = Stream::default();
    }
    Ok(Status::Success)
}

pub fn parallel(process: &mut Process) -> Outcome {
    let given = process
        .parse(Options::new("0|null j|jobs|P|max-procs= n|max-args= N= I= timeout= halt= joblog= delay=").in_order())?;
    let mut parts = given.operands.split(|word| *word == ":::");
    let (command, mut items) = (parts.next().unwrap_or_default(), parts.flatten().cloned().collect::<Vec<_>>());
    if items.is_empty() {
        let input = list_from(process, &process.stdin);
        items =
            input.split_terminator(if given.has("0") { '\0' } else { '\n' }).map(|line| input.derive(line)).collect();
    }
    let (line, placeholder) = (Text::join(command, " "), given.value("I").map_or("{}", |text| text));
    for item in items {
        let quoted = item.derive(shell_words::quote(&item));
        process.view.world.spend_bytes(line.matches(placeholder).count().saturating_mul(quoted.len()))?;
        let text = match line.contains(placeholder) {
            _ if command.is_empty() => item,
            true => line.substitute(placeholder, &quoted),
            false => Text::join([&line, &quoted], " "),
        };
        process.view.world.spend_words(std::slice::from_ref(&text))?;
        process.start_shell(text);
    }
    Ok(Status::Success)
}

/// A list that is too long to read is as unknown as any other.
fn list_from(process: &Process, input: &Stream) -> Text {
    process
        .text_of(input)
        .ok()
        .filter(is_short)
        .unwrap_or_else(|| process.view.world.rest_of_listing(process.name))
        .listed()
}

fn is_short(list: &Text) -> bool {
    list.matches([' ', '\t', '\n', '\0']).nth(limits::WORDS / 2).is_none()
}

fn each_replaced(process: &mut Process, command: &[Text], placeholder: &str, items: &[Text]) -> Outcome {
    for item in items.iter().filter(|_| !placeholder.is_empty()) {
        process.start_replacing(command, placeholder, item)?.stdin = Stream::default();
    }
    Ok(Status::Success)
}

/// The items go at the end, or where BSD's `-J` says.
fn with_items(command: &[Text], place: Option<&Text>, items: &[Text]) -> Vec<Text> {
    let at = command.iter().position(|word| place.is_some_and(|place| **word == **place));
    let (before, after) = command.split_at(at.unwrap_or(command.len()));
    [before, items, after.get(1..).unwrap_or_default()].concat()
}

/// Splits at blanks, with quotes and backslashes as `xargs` reads them.
fn words(input: &Text) -> Vec<Text> {
    let quoted =
        input.contains(['"', '\'', '\\']).then(|| shell_words::split(&input.replace('#', "\\#")).ok()).flatten();
    let words = quoted.unwrap_or_else(|| input.split_ascii_whitespace().map(str::to_owned).collect());
    words.into_iter().map(|word| input.derive(word)).collect()
}
