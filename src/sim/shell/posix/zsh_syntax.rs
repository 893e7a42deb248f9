//! The flags and modifiers of zsh's parameters. Glob qualifiers take the same modifiers.

#[derive(Clone, PartialEq, Eq)]
pub enum Flag {
    /// `=` or `(z)`: splits at blanks.
    SplitWords,
    /// `(s:,:)`, `(f)` or `(0)`.
    Split(String),
    /// `(j:,:)` or `(F)`.
    Join(String),
    /// `~`: wildcards in the value are active.
    Glob,
    /// `^`: the rest of the word is put around each item.
    Distribute,
    /// `+`: 1 if the variable is set.
    IsSet,
    /// `(@)`: the items stay apart inside double quotes.
    KeepApart,
    Upper,
    Lower,
    Unique,
    Sort,
    SortDescending,
    Keys,
    /// `(v)`: with `(k)`, each key is followed by its value.
    Values,
    /// `(P)`: the value names the variable to expand.
    Indirect,
    /// `(M)`: `:#` keeps what matches.
    KeepMatches,
    Quote,
    /// One that is not worked out, so the value is unknown.
    Other,
}

#[derive(Clone)]
pub enum Modifier {
    /// `:h`, with how many leading names to keep if it says so.
    Head(Option<usize>),
    Tail(usize),
    Root,
    Extension,
    Lower,
    Upper,
    /// `:a`, or with links resolved `:A` and `:P`.
    Absolute {
        resolves_links: bool,
    },
    Substitute {
        old: String,
        new: String,
        is_global: bool,
    },
    /// `:q`, `:Q` and `:c`, which leave an ordinary name as it is.
    Same,
}

/// Reads the letters between the parentheses of `${(…)name}`, and gives the text after them.
pub fn read_flags(text: &str) -> Option<(Vec<Flag>, &str)> {
    const MOST_FLAGS: usize = 32;
    let (mut flags, mut chars, mut reads_escapes) = (Vec::new(), text.chars(), false);
    for _ in 0..MOST_FLAGS {
        flags.push(match chars.next()? {
            ')' => return Some((flags, chars.as_str())),
            letter @ ('s' | 'j') => {
                let end = match chars.next()? {
                    '(' => ')',
                    '[' => ']',
                    '{' => '}',
                    '<' => '>',
                    same => same,
                };
                let (separator, rest) = split_near(chars.as_str(), end)?;
                chars = rest.chars();
                let separator =
                    if reads_escapes { crate::sim::programs::unescape(separator) } else { separator.into() };
                if letter == 's' { Flag::Split(separator) } else { Flag::Join(separator) }
            }
            'p' => {
                reads_escapes = true;
                continue;
            }
            'n' | 'i' | 'A' | 'Q' => continue,
            'f' => Flag::Split("\n".into()),
            '0' => Flag::Split("\0".into()),
            'F' => Flag::Join("\n".into()),
            'z' => Flag::SplitWords,
            '@' => Flag::KeepApart,
            'U' => Flag::Upper,
            'L' => Flag::Lower,
            'u' => Flag::Unique,
            'o' => Flag::Sort,
            'O' => Flag::SortDescending,
            'k' => Flag::Keys,
            'v' => Flag::Values,
            'P' => Flag::Indirect,
            'M' => Flag::KeepMatches,
            'q' => Flag::Quote,
            _ => Flag::Other,
        });
    }
    None
}

/// Reads the modifiers at the start of `text`, and gives the text after them. Counts such as `:h2` need braces.
pub fn read_modifiers(mut text: &str, is_braced: bool) -> (Vec<Modifier>, &str) {
    const MOST_MODIFIERS: usize = 32;
    let mut modifiers = Vec::new();
    while modifiers.len() < MOST_MODIFIERS
        && let Some((modifier, rest)) = text.strip_prefix(':').and_then(|rest| read_modifier(rest, is_braced))
    {
        modifiers.push(modifier);
        text = rest;
    }
    (modifiers, text)
}

fn read_modifier(text: &str, is_braced: bool) -> Option<(Modifier, &str)> {
    let (letter, rest) = text.split_at_checked(if text.starts_with("gs") { 2 } else { 1 })?;
    let digits = if is_braced { rest.bytes().take(4).take_while(u8::is_ascii_digit).count() } else { 0 };
    let (count, after_count) = (rest[..digits].parse().ok().filter(|&count| count > 0), &rest[digits..]);
    Some(match letter {
        "h" => (Modifier::Head(count), after_count),
        "t" => (Modifier::Tail(count.unwrap_or(1)), after_count),
        "r" => (Modifier::Root, rest),
        "e" => (Modifier::Extension, rest),
        "l" => (Modifier::Lower, rest),
        "u" => (Modifier::Upper, rest),
        "a" | "A" | "P" => (Modifier::Absolute { resolves_links: letter != "a" }, rest),
        "q" | "Q" | "c" => (Modifier::Same, rest),
        "s" | "gs" => {
            let delimiter = rest.chars().next().filter(char::is_ascii_punctuation)?;
            let (old, rest) = split_near(&rest[1..], delimiter)?;
            let ends =
                |c: char| c == delimiter || if is_braced { c == '}' } else { c.is_whitespace() || "\";)".contains(c) };
            let (new, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
            let (old, new) = (old.to_owned(), new.replace('&', old));
            (Modifier::Substitute { old, new, is_global: letter == "gs" }, rest.strip_prefix(delimiter).unwrap_or(rest))
        }
        _ => return None,
    })
}

/// Splits at `end` if it is near, so that a missing one costs little.
fn split_near(text: &str, end: char) -> Option<(&str, &str)> {
    const FARTHEST: usize = 256;
    let (at, _) = text.char_indices().take(FARTHEST).find(|(_, c)| *c == end)?;
    Some((&text[..at], &text[at + end.len_utf8()..]))
}
