//! The unchecked items of a Markdown checklist.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::as_meant::text::{is_blank, plain_spaces};
use crate::model::message::shortened;

const ITEM_CHARS: usize = 160;

#[derive(Debug, PartialEq, Eq)]
pub struct Item {
    pub line: usize,
    pub text: String,
}

#[derive(Default)]
pub struct Unchecked {
    pub items: Vec<Item>,
    /// The line of a fence or comment that is never closed, and so hides an empty box.
    pub left_open: Option<usize>,
}

/// The items with an empty box, except in a code fence or a comment.
///
/// CommonMark decides what is a fence or a comment. The items themselves are found line by line, because people
/// indent, number and type them more freely than it allows.
pub fn unchecked(markdown: &str) -> Unchecked {
    let markdown = markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let markdown: String = markdown.split_inclusive('\n').map(with_plain_fence).collect();
    let quoted = quoted_ranges(&markdown);
    let open =
        quoted.last().filter(|last| last.end >= markdown.trim_end().len() && !is_closed(&markdown[last.start..]));
    let mut quoted = quoted.iter().peekable();
    let (mut found, mut line_end) = (Unchecked::default(), 0);
    for (index, line) in markdown.split_inclusive('\n').enumerate() {
        line_end += line.len();
        let Some(text) = after_empty_box(line) else { continue };
        let box_end = line_end - text.len();
        while quoted.next_if(|range| range.end < box_end).is_some() {}
        if quoted.peek().is_none_or(|range| range.start >= box_end) {
            found.items.push(Item { line: index + 1, text: shortened(text.trim(), ITEM_CHARS) });
        } else if let Some(open) = open.filter(|open| open.start < box_end) {
            found.left_open = Some(1 + markdown[..open.start].matches('\n').count());
            break;
        }
    }
    found
}

/// CommonMark takes a fence with a full-width space or backtick for text.
fn with_plain_fence(line: &str) -> Cow<'_, str> {
    let start = line.trim_start_matches(|c: char| is_blank(c) || c == '>');
    let is_fence = ["```", "｀｀｀", "~~~"].iter().any(|fence| start.starts_with(fence));
    if is_fence { plain_spaces(line).replace('｀', "`").into() } else { line.into() }
}

/// Whether a fence or comment at the end of the file has its closing mark.
fn is_closed(quoted: &str) -> bool {
    let quoted = quoted.trim();
    let Some(mark) = quoted.chars().next().filter(|mark| *mark != '<') else { return quoted.contains("-->") };
    let fence = &quoted[..quoted.len() - quoted.trim_start_matches(mark).len()];
    quoted.rsplit_once('\n').is_some_and(|(_, last)| last.trim_start_matches([' ', '\t', '>']).starts_with(fence))
}

/// Where the code fences and the comments are, in order.
fn quoted_ranges(markdown: &str) -> Vec<Range<usize>> {
    let quoted = |(event, range): (Event, Range<usize>)| {
        let text = markdown.get(range.clone())?.trim_start();
        let is_quoted = match event {
            Event::Start(Tag::CodeBlock(kind)) => kind.is_fenced() || text.starts_with("```"),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => text.starts_with("<!--"),
            _ => false,
        };
        is_quoted.then_some(range)
    };
    Parser::new(markdown).into_offset_iter().filter_map(quoted).collect()
}

/// The text of an unchecked item. A Japanese keyboard types any of its marks and spaces at full width.
fn after_empty_box(line: &str) -> Option<&str> {
    let mut rest = after_bullet(line.trim_start_matches(|c: char| c.is_whitespace() || c == '>'))?;
    while let Some(nested) = after_bullet(rest) {
        rest = nested;
    }
    let inside = rest.strip_prefix(['[', '［'])?;
    let text = inside.trim_start().strip_prefix([']', '］'])?;
    // `[ ](a.md)` is a link, but `[ ](optional)` is an item.
    let is_link = text.strip_prefix('(').and_then(|rest| rest.split_once(')')).is_some_and(|(target, rest)| {
        target.contains("://")
            || (target.contains(['/', '.', '#'])
                && target.is_ascii()
                && !target.contains(' ')
                && rest.trim().is_empty())
    });
    // `[]byte` and `[][]` are code.
    let is_code = !inside.starts_with(char::is_whitespace) && text.starts_with(|c: char| c.is_ascii_graphic());
    (!is_link && !is_code).then_some(text)
}

fn after_bullet(text: &str) -> Option<&str> {
    let after_number = text.trim_start_matches(char::is_numeric);
    let rest = if after_number.len() < text.len() {
        after_number.strip_prefix(['.', ')', '．', '）', '。'])
    } else {
        text.strip_prefix(['-', '*', '+', '－', 'ー', '−', '＊', '＋', '・'])
    };
    rest.map(str::trim_start)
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
            ("- ```\n  - [ ] a\n  ```\n- [ ] b\n", "4 b"),
            ("1. ```sh\n   make\n   ```\n2. [ ] b\n", "4 b"),
            ("- [x] a\n  ```\n  never closed\n- [ ] b\n", "4 b"),
            ("A paragraph\n7. [ ] a\n\nAnother.\n\n        - [ ] b\n", "2 a|6 b"),
            (
                "- [ ]\u{3000}テスト\n- [\u{3000}] a\n- ［ ］ b\n-\u{3000}［\u{3000}］c\n- ［ｘ］ d",
                "1 テスト|2 a|3 b|4 c",
            ),
            ("\u{3000}－ [ ] a\n１．［ ］ b\n- [ ](x.md)\n- [ ] c <!-- d -->\n", "1 a|2 b|4 c <!-- d -->"),
            ("<!--\n- [ ] a\n-->\n", ""),
            ("- [] a\n- ［］ b\n- []テスト\n- []byte\n- [](x)\n- []\n", "1 a|2 b|3 テスト|6 "),
            ("- [ ](任意) テスト\n- [ ](optional) b\n- [ ](https://a.example) c\n", "1 (任意) テスト|2 (optional) b"),
            ("```\n- [ ] a\n```\u{3000}\n- [ ] b\n```\nx\n｀｀｀\n- [ ] c\n", "4 b|8 c"),
            ("- [ ](optional)\n- [ ](#top)\n- [ ](docs/a)\n", "1 (optional)"),
            ("～～～\n- [ ] a\n", "2 a"),
            ("Write `- [ ] a` or [ ] b.\n- [link](x)\n", ""),
            ("\u{feff}- [ ] 設計を見直す\r\n\r\n- [ ] b\r\n", "1 設計を見直す|3 b"),
            ("# t\r- [ ] a\r- [ ] b\r", "2 a|3 b"),
        ] {
            let found: Vec<_> =
                unchecked(markdown).items.iter().map(|item| format!("{} {}", item.line, item.text)).collect();
            assert_eq!(found.join("|"), expected, "{markdown:?}");
        }
    }

    #[test]
    fn a_fence_or_comment_that_hides_the_rest_of_the_file_is_named() {
        for (markdown, line) in [
            ("# t\n```sh\nmake\n- [ ] a\n", Some(2)),
            ("````\n- [ ] a\n```\n", Some(1)),
            ("- [ ] a\n\n<!-- later\n- [ ] b\n\n", Some(3)),
            ("```\n- [ ] a\n```\n\n", None),
            ("> ~~~\n> - [ ] a\n> ~~~", None),
            ("<!--\n- [ ] a\n-->", None),
            ("```\n- [ ] a\n```\n```\nno box\n", None),
        ] {
            assert_eq!(unchecked(markdown).left_open, line, "{markdown:?}");
        }
    }
}
