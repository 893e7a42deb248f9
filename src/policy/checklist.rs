//! The unchecked items of a Markdown checklist.

use pulldown_cmark::{Event, Options, Parser};

const ITEM_CHARS: usize = 160;

#[derive(Debug, PartialEq, Eq)]
pub struct Item {
    pub line: usize,
    pub text: String,
}

/// The items with an empty box, except in a code fence or a comment.
pub fn unchecked(markdown: &str) -> Vec<Item> {
    let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let markdown = markdown.lines().map(flattened).collect::<Vec<_>>().join("\n");
    let events = Parser::new_ext(&markdown, Options::ENABLE_TASKLISTS).into_offset_iter();
    let (mut line, mut counted) = (1, 0);
    let boxes = events.filter(|(event, _)| *event == Event::TaskListMarker(false));
    boxes
        .filter_map(|(_, marker)| {
            line += markdown.get(counted..marker.start)?.matches('\n').count();
            counted = marker.start;
            let rest = markdown.get(marker.end..)?.lines().next().unwrap_or_default();
            Some(Item { line, text: crate::model::message::shortened(rest.trim(), ITEM_CHARS) })
        })
        .collect()
}

/// People indent and number as they please. Markdown would take an item for plain text if it is too far
/// in, or follows a paragraph with another number than 1.
fn flattened(line: &str) -> String {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < line.len() { format!("1{rest}") } else { line.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_found_however_they_are_written() {
        for (markdown, expected) in [
            ("- [ ] a\n- [x] b\n- [X] c\n", "1 a"),
            ("* [ ] a\n\n+ [ ] b\n\n1. [ ] c\n2) [ ] d", "1 a|3 b|5 c|6 d"),
            ("- [x] a\n  - [ ] b\n\t\t- [ ] c\n", "2 b|3 c"),
            ("1. [x] a\n\n   A note.\n2. [ ] b\n", "4 b"),
            ("<details>\n<summary>Later</summary>\n\n- [ ] a\n</details>\n", "4 a"),
            ("> - [ ] quoted `code`\n", "1 quoted `code`"),
            ("```\n- [ ] a\n```\n~~~md\n- [ ] b\n~~~\n- [ ] c", "7 c"),
            ("````\n```\n- [ ] a\n```\n````\n", ""),
            ("- [x] a\n  ```\n  - [ ] b\n  ```\n", ""),
            ("<!--\n- [ ] a\n-->\n", ""),
            ("Write `- [ ] a` or [ ] b.\n- [link](x)\n", ""),
            ("\u{feff}- [ ] 設計を見直す\r\n\r\n- [ ] b\r\n", "1 設計を見直す|3 b"),
            ("# t\r- [ ] a\r- [ ] b\r", "2 a|3 b"),
        ] {
            let found: Vec<_> = unchecked(markdown).iter().map(|item| format!("{} {}", item.line, item.text)).collect();
            assert_eq!(found.join("|"), expected, "{markdown:?}");
        }
    }
}
