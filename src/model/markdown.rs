//! A policy's own text inside Markdown, where it must stay text.

use pulldown_cmark::{Event, Parser};

use crate::model::message::printable;

/// `text` as inline code, whatever backticks it holds.
pub fn code(text: &str) -> String {
    let text = printable(text.trim());
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, gap) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// `text` on one line. Its inline code is kept, and all other markup is disarmed.
pub fn prose(text: &str) -> String {
    let line = printable(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
    let spans = Parser::new(&line).into_offset_iter().filter(|(event, _)| matches!(event, Event::Code(_)));
    let spans: Vec<_> = spans.map(|(_, span)| span).collect();
    let mut safe = String::new();
    let mut previous = ' ';
    for (at, c) in line.char_indices() {
        // In some instruction files, a word that starts with `@` imports a file.
        let is_markup = "\\`*[]<>&".contains(c) || ("_@".contains(c) && !previous.is_alphanumeric());
        if is_markup && !spans.iter().any(|span| span.contains(&at)) {
            safe.push('\\');
        }
        safe.push(c);
        previous = c;
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        assert_eq!(code("src/**"), "`src/**`");
        assert_eq!(code("echo `date`\n# x"), "`` echo `date`\\n# x ``");
        for (text, safe) in [
            ("Run `make *` on snake_case.", "Run `make *` on snake_case."),
            ("a\n\n# b\r\n<!-- c", "a # b \\<!-- c"),
            ("[x](y) *z* ` @~/.netrc a@b", "\\[x\\](y) \\*z\\* \\` \\@~/.netrc a@b"),
        ] {
            assert_eq!(prose(text), safe);
        }
    }
}
