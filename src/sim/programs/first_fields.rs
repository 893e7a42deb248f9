//! The most that an awk program can print when it names no field but the first, as in `awk -F= '{print $1}'`.

use super::process::{Process, terminated};
use crate::sim::world::Stream;

/// `None` for any other program.
pub fn shown_by_awk(process: &Process, input: &Stream) -> Option<Stream> {
    if !process.name.ends_with("awk") {
        return None;
    }
    let (separator, program) = match process.args {
        [option, separator, program, ..] if *option == "-F" => (&**separator, program),
        [option, program, ..] if option.starts_with("-F") => (option.get(2..)?, program),
        [program, ..] => (program.split_once("FS")?.1.split('"').nth(1)?, program),
        [] => return None,
    };
    let separator = ['=', ':'].into_iter().find(|own| separator.chars().eq([*own]))?;
    if !prints_only_first_field(program.exact()?) {
        return None;
    }
    // A pattern is taken to let every line through, unless it asks for the separator.
    let needs_separator = ["NF>1", "NF > 1", "NF>=2", "NF >= 2", "=/"].iter().any(|test| program.contains(test));
    Some(input.filtered(process.name, move |text| {
        let lines = text.known()?.lines().filter(|line| !needs_separator || line.contains(separator));
        let fields: Vec<_> = lines.map(|line| text.derive(line.split(separator).next().unwrap_or(line))).collect();
        Some(terminated(&fields, "\n"))
    }))
}

fn prints_only_first_field(program: &str) -> bool {
    // A pattern with no action, and a bare `print`, print the whole line.
    let has_bare_pattern = !program.trim_end().ends_with('}')
        || program
            .split('}')
            .any(|rule| rule.split('{').next().is_some_and(|pattern| pattern.trim_start().contains([';', '\n'])));
    let has_bare_print = program.split("print").skip(1).any(|rest| rest.trim_start().starts_with(['}', ';', '>', '|']));
    let is_harmless_field = |(at, _): (usize, _)| {
        let (before, after) = program.split_at(at);
        let rest = after.get(2..).unwrap_or_default();
        let is_first = after.starts_with("$1") && !rest.starts_with(|c: char| c.is_ascii_digit());
        let is_tested = before.ends_with("length(")
            || ["==", "!=", "~", "!~", "?"].iter().any(|test| rest.trim_start().starts_with(test));
        is_first || is_tested || after.starts_with("$/")
    };
    !has_bare_pattern
        && !has_bare_print
        && !program.contains("getline")
        && program.match_indices('$').all(is_harmless_field)
}
