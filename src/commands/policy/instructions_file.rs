//! The section of monban's rules inside a file such as `AGENTS.md`.

use std::ops::Range;

/// The lines of the section that opens with one of `headings`: the heading, its introduction and its list.
fn lines_of_section(lines: &[&str], headings: &[&str]) -> Option<Range<usize>> {
    let start = lines.iter().position(|line| headings.contains(&line.trim_start_matches('\u{feff}').trim_end()))?;
    let is_item = |line: &str| line.starts_with("- ");
    let body = lines.get(start + 1..)?;
    let before_list = body.iter().take_while(|line| !is_item(line) && !line.starts_with('#')).count();
    let items = body.iter().skip(before_list).take_while(|line| is_item(line) || line.starts_with("  ")).count();
    Some(start..start + 1 + before_list + items)
}

/// The section as the file has it, with plain line endings.
pub fn section_in(file: &str, headings: &[&str]) -> Option<String> {
    let lines: Vec<_> = file.trim_start_matches('\u{feff}').lines().collect();
    Some(lines.get(lines_of_section(&lines, headings)?)?.join("\n").trim_end().to_owned())
}

/// The file with `section` in the place of the old one, or else at its end.
pub fn with_section(file: &str, headings: &[&str], section: &str) -> String {
    let ending = if file.contains("\r\n") { "\r\n" } else { "\n" };
    let section = format!("{section}\n").replace('\n', ending);
    let mut lines: Vec<_> = file.split_inclusive('\n').collect();
    match lines_of_section(&lines, headings) {
        Some(old) => drop(lines.splice(old, [&*section])),
        None if file.trim().is_empty() => return section,
        None => lines.extend([if file.ends_with('\n') { "" } else { ending }, ending, &section]),
    }
    lines.concat()
}
