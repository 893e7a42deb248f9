//! What the simple text filters print, so that a list can be followed through a pipeline.

use super::options::ParsedArgs;
use super::process::terminated;
use crate::model::effect::{Needle, Syntax};
use crate::model::value::Value;
use crate::sim::world::Stream;

/// Gives `None` for options that it does not work out.
pub type Filter = fn(&ParsedArgs, &Stream) -> Option<Stream>;

/// Changes the lines of a stream, which must all be known.
fn by_lines(
    input: &Stream,
    name: &str,
    end: &'static str,
    change: impl Fn(&mut Vec<Value>) + 'static,
) -> Option<Stream> {
    Some(input.filtered(name, move |text| {
        let mut lines = text.known()?.split_terminator(end).map(|line| text.derive(line)).collect();
        change(&mut lines);
        Some(terminated(&lines, end))
    }))
}

pub fn cat(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    parsed.unknown.is_empty().then(|| input.clone())
}

/// `-n 5`, `-5`, or by default ten.
fn line_count(parsed: &ParsedArgs) -> Option<&str> {
    let digits = parsed.unknown.first().and_then(|word| word.strip_prefix('-'));
    (!parsed.has("c") && parsed.operands.len() <= 1)
        .then(|| parsed.value("n").map(|count| &**count).or(digits).unwrap_or("10"))
}

pub fn head(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    let count = line_count(parsed)?.parse().ok()?;
    by_lines(input, "head", "\n", move |lines| lines.truncate(count))
}

pub fn tail(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    let count = line_count(parsed)?;
    let (is_from_start, count) = (count.starts_with('+'), count.parse::<usize>().ok()?);
    by_lines(input, "tail", "\n", move |lines| {
        let dropped = if is_from_start { count.saturating_sub(1) } else { lines.len().saturating_sub(count) };
        lines.drain(..dropped.min(lines.len()));
    })
}

/// Any order will do for a list that is used whole, so options about the order are passed over.
pub fn sort(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    let (is_unique, is_reversed) = (parsed.has("u"), parsed.has("r"));
    by_lines(input, "sort", if parsed.has("z") { "\0" } else { "\n" }, move |lines| {
        lines.sort_by(|a, b| if is_reversed { (**b).cmp(a) } else { (**a).cmp(b) });
        lines.dedup_by(|a, b| is_unique && a == b);
    })
}

pub fn uniq(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    parsed.unknown.is_empty().then(|| by_lines(input, "uniq", "\n", Vec::dedup))?
}

pub fn cut(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    let delimiter = parsed.value("d").map_or(Some('\t'), |text| text.chars().next())?;
    if !parsed.unknown.is_empty() {
        return None;
    }
    let field = parsed.value("f")?.parse::<usize>().ok()?.checked_sub(1)?;
    by_lines(input, "cut", "\n", move |lines| {
        for line in lines.iter_mut().filter(|line| line.contains(delimiter)) {
            *line = line.derive(line.split(delimiter).nth(field).unwrap_or_default());
        }
    })
}

/// Only for sets of plain characters and ranges.
pub fn tr(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    let set = |word: &Value| {
        let spelled = super::producers::unescape(word.exact()?).replace("[:upper:]", "A-Z").replace("[:lower:]", "a-z");
        let (mut rest, mut set) = (spelled.as_bytes(), Vec::new());
        while let [first, b'-', last, after @ ..] | [first @ last, after @ ..] = rest {
            set.extend((*first..=*last).map(char::from));
            rest = after;
        }
        (spelled.is_ascii() && spelled.len() < 128 && !spelled.contains('[')).then_some(set)
    };
    if !parsed.unknown.is_empty() {
        return None;
    }
    let from = set(parsed.operands.first()?)?;
    let to = if parsed.has("d") { Vec::new() } else { set(parsed.operands.get(1)?)? };
    let change = move |c: char| {
        from.iter().rposition(|&own| own == c).map_or(Some(c), |index| to.get(index).or(to.last()).copied())
    };
    Some(input.filtered("tr", move |text| Some(text.derive(text.chars().filter_map(&change).collect::<String>()))))
}

/// awk's `/pattern/ { print $2 }`, with or without the pattern, when that is the whole program.
pub fn print_field(program: &Value, input: &Stream) -> Option<Stream> {
    let (pattern, action) = program.exact()?.trim().strip_suffix('}')?.rsplit_once('{')?;
    let field = action.trim().strip_prefix("print $")?.parse::<usize>().ok()?.checked_sub(1)?;
    let pattern = if pattern.is_empty() {
        ""
    } else {
        pattern.trim().strip_prefix('/')?.strip_suffix('/').filter(|inside| !inside.contains('/'))?
    };
    let needle = Needle::new(vec![pattern.into()], Syntax::Extended);
    Some(input.filtered("awk", move |text| {
        let selects = needle.compile(text.len())?;
        let lines = text.known()?.lines().filter(|line| selects(line.as_bytes()));
        Some(terminated(
            &lines.map(|line| text.derive(line.split_whitespace().nth(field).unwrap_or_default())).collect::<Vec<_>>(),
            "\n",
        ))
    }))
}

pub fn base64(parsed: &ParsedArgs, input: &Stream) -> Option<Stream> {
    use base64::Engine;
    let decode =
        |text: &Value| base64::prelude::BASE64_STANDARD.decode(text.known()?.replace(char::is_whitespace, "")).ok();
    parsed.has("d").then(|| input.filtered("base64", move |text| Some(Value::from_bytes(&decode(text)?))))
}
