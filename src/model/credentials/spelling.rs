//! Recognises a value in the spellings that programs give it: escaped for JSON, a shell or HTML, or percent-encoded.

#[derive(Clone, Copy)]
pub enum Direction {
    Forward,
    Backward,
}

/// How many bytes at the start of `text`, or going backward at its end, spell `part`.
pub fn length(part: &str, text: &[u8], direction: Direction) -> Option<usize> {
    let strip = |text: &'_ [u8], taken: usize, spelling: &[u8]| match direction {
        Direction::Forward => text.get(taken..).is_some_and(|rest| rest.starts_with(spelling)),
        Direction::Backward => text.get(..text.len() - taken).is_some_and(|rest| rest.ends_with(spelling)),
    };
    if strip(text, 0, part.as_bytes()) {
        return Some(part.len());
    }
    let (mut chars, mut ends) = (part.chars(), vec![0]);
    // A backslash or a percent sign is both itself and the start of an escape, so several readings are followed.
    while let Some(c) = if matches!(direction, Direction::Forward) { chars.next() } else { chars.next_back() } {
        let spellings = if c.is_ascii_alphanumeric() { vec![c.to_string()] } else { spellings(c) };
        let after = |taken: usize| {
            spellings
                .iter()
                .filter(move |spelling| strip(text, taken, spelling.as_bytes()))
                .map(move |found| taken + found.len())
        };
        ends = ends.into_iter().flat_map(after).collect();
        ends.sort_unstable();
        ends.dedup();
        ends.first()?;
    }
    ends.pop()
}

fn spellings(c: char) -> Vec<String> {
    let literal = c.to_string();
    let percent: String = literal.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let units = c.encode_utf16(&mut [0; 2]).to_vec();
    let letter = match c {
        '\n' => 'n',
        '\r' => 'r',
        '\t' => 't',
        other => other,
    };
    let mut spellings = vec![
        format!("\\{letter}"),
        // JSON inside JSON
        format!("\\\\{letter}"),
        format!("\\\\\\{letter}"),
        units.iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        units.iter().map(|unit| format!("\\u{unit:04X}")).collect(),
        format!("&#{};", u32::from(c)),
        format!("&#x{:X};", u32::from(c)),
        percent.to_ascii_lowercase(),
        percent.replace('%', "%25"),
        percent,
        literal,
    ];
    let special: &[&str] = match c {
        ' ' => &["+"],
        '\n' => &["\r\n", "\\r\\n"],
        '\'' => &["'\\''", "'\"'\"'", "''", "&apos;"],
        '"' => &["\"\"", "&quot;"],
        '$' => &["$$"],
        '&' => &["&amp;"],
        '<' => &["&lt;"],
        '>' => &["&gt;"],
        _ => &[],
    };
    spellings.extend(special.iter().map(|&spelling| spelling.to_owned()));
    spellings
}
