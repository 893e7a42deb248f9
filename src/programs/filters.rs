//! What the simple text filters print, so that a list can be followed through a pipeline.

use super::options::Given;
use super::process::terminated;
use crate::text::Text;
use crate::world::Stream;

/// Gives `None` for options that it does not work out.
pub type Filter = fn(&Given, &Stream) -> Option<Stream>;

/// Changes the lines of a stream, which must all be known.
fn by_lines(
    input: &Stream,
    name: &str,
    end: &'static str,
    change: impl Fn(&mut Vec<Text>) + 'static,
) -> Option<Stream> {
    Some(input.filtered(name, move |text| {
        let mut lines = text.known()?.split_terminator(end).map(|line| text.derive(line)).collect();
        change(&mut lines);
        Some(terminated(&lines, end))
    }))
}

pub fn cat(given: &Given, input: &Stream) -> Option<Stream> {
    given.unknown.is_empty().then(|| input.clone())
}

/// `-n 5`, `-5`, or by default ten.
fn line_count(given: &Given) -> Option<&str> {
    let digits = given.unknown.first().and_then(|word| word.strip_prefix('-'));
    (!given.has("c") && given.operands.len() <= 1)
        .then(|| given.value("n").map(|count| &**count).or(digits).unwrap_or("10"))
}

pub fn head(given: &Given, input: &Stream) -> Option<Stream> {
    let count = line_count(given)?.parse().ok()?;
    by_lines(input, "head", "\n", move |lines| lines.truncate(count))
}

pub fn tail(given: &Given, input: &Stream) -> Option<Stream> {
    let count = line_count(given)?;
    let (is_from_start, count) = (count.starts_with('+'), count.parse::<usize>().ok()?);
    by_lines(input, "tail", "\n", move |lines| {
        let dropped = if is_from_start { count.saturating_sub(1) } else { lines.len().saturating_sub(count) };
        lines.drain(..dropped.min(lines.len()));
    })
}

/// Any order will do for a list that is used whole, so options about the order are passed over.
pub fn sort(given: &Given, input: &Stream) -> Option<Stream> {
    let (is_unique, is_reversed) = (given.has("u"), given.has("r"));
    by_lines(input, "sort", if given.has("z") { "\0" } else { "\n" }, move |lines| {
        lines.sort_by(|a, b| if is_reversed { (**b).cmp(a) } else { (**a).cmp(b) });
        lines.dedup_by(|a, b| is_unique && a == b);
    })
}

pub fn uniq(given: &Given, input: &Stream) -> Option<Stream> {
    given.unknown.is_empty().then(|| by_lines(input, "uniq", "\n", Vec::dedup))?
}

pub fn cut(given: &Given, input: &Stream) -> Option<Stream> {
    let delimiter = given.value("d").map_or(Some('\t'), |text| text.chars().next())?;
    let field = given.value("f").filter(|_| given.unknown.is_empty())?.parse::<usize>().ok()?.checked_sub(1)?;
    by_lines(input, "cut", "\n", move |lines| {
        for line in lines.iter_mut().filter(|line| line.contains(delimiter)) {
            *line = line.derive(line.split(delimiter).nth(field).unwrap_or_default());
        }
    })
}

/// Only for single characters, as in `tr '\n' '\0'` and `tr -d '\r'`.
pub fn tr(given: &Given, input: &Stream) -> Option<Stream> {
    let set =
        |index: usize| given.operands.get(index).map(|set| super::unescape(set)).filter(|set| set.chars().count() == 1);
    let (from, to) =
        (set(0).filter(|_| given.unknown.is_empty())?, if given.has("d") { String::new() } else { set(1)? });
    Some(input.filtered("tr", move |text| Some(text.derive(text.replace(&from, &to)))))
}

pub fn base64(given: &Given, input: &Stream) -> Option<Stream> {
    use base64::Engine;
    let decode =
        |text: &Text| base64::prelude::BASE64_STANDARD.decode(text.known()?.replace(char::is_whitespace, "")).ok();
    given.has("d").then(|| input.filtered("base64", move |text| Some(Text::from_bytes(&decode(text)?))))
}
