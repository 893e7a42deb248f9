//! What is the same for every kind of entry: its spaces, its width and its braces.

use crate::model::message::Message;
use crate::policy::problem::shortened;

/// The entries that one entry stands for, or why it can never match.
pub type Meant = Result<Vec<String>, Message>;

/// What one more entry in a list does to the policy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Tightens,
    Loosens,
}

/// The entries that one entry stands for, and the first thing about it to report.
#[derive(Default)]
pub struct Understood {
    pub entries: Vec<String>,
    pub doubt: Option<Message>,
}

impl Understood {
    pub fn new(meant: Meant, doubt: Option<Message>) -> Self {
        match meant {
            Ok(entries) => Self { entries, doubt },
            Err(cause) => Self { entries: Vec::new(), doubt: Some(cause) },
        }
    }
}

/// The most entries that the braces in one entry may stand for.
const MOST_ALTERNATIVES: usize = 256;

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// `text` with full-width and non-breaking spaces made ordinary.
pub fn plain_spaces(text: &str) -> String {
    text.replace(|c: char| is_blank(c) && !c.is_ascii(), " ")
}

/// `text` with the letters, digits and marks of a path or name at ASCII width, if a Japanese keyboard typed any at
/// full width. Brackets, `！` and `？` are usual in Japanese names, and stay.
pub fn narrowed(text: &str) -> Option<String> {
    text.contains(is_wide).then(|| text.chars().map(|c| narrow(c).unwrap_or(c)).collect())
}

/// Full-width letters and digits are usual in names, but a full-width slash or star is most likely a slip.
pub fn has_wide_mark(text: &str) -> bool {
    text.contains(['／', '＼', '＊', '¥', '￥'])
}

pub fn is_wide(c: char) -> bool {
    narrow(c).is_some()
}

fn narrow(c: char) -> Option<char> {
    /// How far the full-width forms are from ASCII.
    const OFFSET: u32 = 0xfee0;
    match c {
        // A Japanese keyboard has the yen sign in place of the backslash.
        '¥' | '￥' => Some('\\'),
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '／' | '＼' | '＊' | '．' | '－' | '＿' | '～' => {
            char::from_u32(u32::from(c) - OFFSET)
        }
        _ => None,
    }
}

/// Whether an entry has marks that mean something in a regular expression, and that hardly any name has.
pub fn is_regex(entry: &str) -> bool {
    let has_choice = entry.split_once('|').is_some_and(|(before, after)| before.contains('(') && after.contains(')'));
    has_choice || entry.starts_with('^') || (entry.ends_with('$') && (entry.contains(".*") || entry.contains("\\.")))
}

pub fn empty() -> Message {
    m::empty()
}

/// Says that a guess was left out, since it would loosen the policy.
pub fn not_guessed<'g>(entry: &str, guesses: impl IntoIterator<Item = &'g str>) -> Message {
    let guesses: Vec<_> = guesses.into_iter().map(|guess| format!("\"{guess}\"")).collect();
    m::not_guessed(shortened(entry), shortened(&guesses.join(", ")))
}

pub fn not_a_regex(entry: &str) -> Message {
    m::not_a_regex(shortened(entry))
}

/// The texts that `{a,b}` stands for. Braces with no comma in them are only text.
pub fn braces(entry: &str) -> Meant {
    const LONGEST: usize = 4096;
    let (mut pending, mut done) = (vec![entry.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        let Some((before, inside, after)) = innermost_braces(&text) else {
            done.push(text);
            continue;
        };
        pending.extend(
            inside.rsplit(',').take(MOST_ALTERNATIVES + 1).map(|choice| [before, choice.trim(), after].concat()),
        );
        if pending.len() + done.len() > MOST_ALTERNATIVES || entry.len() > LONGEST {
            return Err(m::too_many(shortened(entry), MOST_ALTERNATIVES));
        }
    }
    Ok(done)
}

fn innermost_braces(text: &str) -> Option<(&str, &str, &str)> {
    let mut open = None;
    for (at, brace) in text.match_indices(['{', '}']).filter(|(at, _)| !text[..*at].ends_with('\\')) {
        match (brace, open.take()) {
            ("{", _) => open = Some(at),
            (_, Some(start)) if text[start..at].contains(',') => {
                return Some((&text[..start], &text[start + 1..at], &text[at + 1..]));
            }
            _ => {}
        }
    }
    None
}

mod m {
    crate::messages! {
        empty() { en: "An empty entry can never match.", ja: "空の項目は何にも一致しません。" }
        not_a_regex(entry) {
            en: "`{entry}` is not read as a regular expression. Write `*` for any text, and `{{a,b}}` for a choice.",
            ja: "`{entry}` は正規表現としては扱われません。任意の文字列は `*`、選択肢は `{{a,b}}` と書いてください。",
        }
        not_guessed(entry, guess) {
            en: "`{entry}` is taken as written, because a guess would loosen the policy. If you mean {guess}, write that.",
            ja: "推測で読み替えるとポリシーが緩むため、`{entry}` は書かれたとおりに扱います。{guess} の意味であれば、そのように書いてください。",
        }
        too_many(entry, most) {
            en: "`{entry}` is too long, or stands for more than {most} entries.",
            ja: "`{entry}` は長すぎるか、展開すると {most} 件を超えます。",
        }
    }
}
