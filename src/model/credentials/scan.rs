//! Finds credentials by their form alone: providers' tokens, private keys and passwords in URLs.

use std::io::{self, Read};
use std::ops::Range;

use super::shape::{Kind, Shape};
use super::{keys, tokens, urls};

/// How far from a credential its line and its neighbours are read.
const NEARBY_BYTES: usize = 512;

/// Comments by which a project tells its secret scanner that a line is harmless.
const ALLOWANCES: [&str; 3] = ["gitleaks:allow", "trufflehog:ignore", "pragma: allowlist secret"];

/// A Google API key among these is the key of a Firebase or Maps client, which every visitor receives.
const NEAR_A_PUBLIC_GOOGLE_KEY: [&str; 6] = [
    "authDomain",
    "firebaseapp.com",
    "messagingSenderId",
    "\"current_key\"",
    "GCM_SENDER_ID",
    "maps.googleapis.com/maps/api/js",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub kind: Kind,
    /// The line on which it starts, from 1.
    pub line: usize,
    pub bytes: Range<usize>,
}

/// The credentials in `text`, in order, without samples, allowed lines and keys that are public by design.
pub fn find(text: &[u8]) -> impl Iterator<Item = Credential> {
    let (mut line, mut counted) = (1, 0);
    real_shapes(text).map(move |Shape { kind, bytes, .. }| {
        line += text.get(counted..bytes.start).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count();
        counted = bytes.start;
        Credential { kind, line, bytes }
    })
}

/// The first credential in a file of any size for which `is_wanted` holds. Its `bytes` say nothing.
pub fn first_in_file(mut file: impl Read, mut is_wanted: impl FnMut(&[u8]) -> bool) -> io::Result<Option<Credential>> {
    const PIECE: usize = 1 << 20;
    /// Longer than any credential with its surroundings, so that none is judged by a part.
    const OVERLAP: usize = 128 << 10;
    let (mut text, mut lines_before, mut judged) = (Vec::new(), 0, 0);
    loop {
        let is_last = file.by_ref().take(PIECE as u64).read_to_end(&mut text)? < PIECE;
        let end = if is_last { text.len() } else { text.len() - OVERLAP };
        let is_due = |found: &Credential| (judged..end).contains(&found.bytes.start);
        let found = find(&text).filter(is_due).find(|found| text.get(found.bytes.clone()).is_some_and(&mut is_wanted));
        if found.is_some() || is_last {
            return Ok(found.map(|found| Credential { line: lines_before + found.line, ..found }));
        }
        lines_before += text.drain(..end - NEARBY_BYTES).filter(|&byte| byte == b'\n').count();
        judged = NEARBY_BYTES;
    }
}

pub(super) fn real_shapes(text: &[u8]) -> impl Iterator<Item = Shape> {
    shapes(text).filter(|shape| !shape.is_sample && !is_allowed(text, &shape.bytes) && !is_public(text, &shape.bytes))
}

/// One pass over `text`, which looks closer only where three bytes could open a credential.
pub(super) fn shapes(text: &[u8]) -> impl Iterator<Item = Shape> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + next_opening(text.get(next..)?)?;
            let shape = match text.get(start)? {
                b'-' => keys::at(text, start),
                b':' => urls::at(text, start),
                _ => tokens::at(text, start),
            };
            // What is no real password may still be a token.
            let is_passed = |shape: &&Shape| !(shape.kind == Kind::UrlPassword && shape.is_sample);
            next = shape.as_ref().filter(is_passed).map_or(start + 1, |shape| shape.bytes.end);
            if shape.is_some() {
                return shape;
            }
        }
    })
}

/// For each of the first three places, the bytes that may stand there, with a bit for each opening.
static OPENINGS: [[u64; 256]; 3] = {
    let mut table = [[0; 256]; 3];
    let mut index = 0;
    while index < tokens::FORMATS.len() + 2 {
        let opening = match index {
            0 => keys::OPENING,
            1 => urls::OPENING,
            _ => tokens::FORMATS[index - 2].prefix,
        };
        let mut place = 0;
        while place < table.len() {
            let mut byte = 0;
            while byte < 256 {
                if place >= opening.len() || opening.as_bytes()[place] as usize == byte {
                    table[place][byte] |= 1 << (index % 64);
                }
                byte += 1;
            }
            place += 1;
        }
        index += 1;
    }
    table
};

fn next_opening(text: &[u8]) -> Option<usize> {
    let [first, second, third] = &OPENINGS;
    let opens = |&[a, b, c]: &[u8; 3]| first[usize::from(a)] & second[usize::from(b)] & third[usize::from(c)] != 0;
    text.array_windows().position(opens)
}

/// Whether the line on which `bytes` start or end has a comment that allows it.
pub(super) fn is_allowed(text: &[u8], bytes: &Range<usize>) -> bool {
    let rest_of_line = |from: usize| {
        let rest = text.get(from..text.len().min(from + NEARBY_BYTES)).unwrap_or_default();
        String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or_default())
    };
    let lines = [line_before(text, bytes.start), rest_of_line(bytes.start), rest_of_line(bytes.end)];
    lines.iter().any(|line| ALLOWANCES.iter().any(|allowance| line.contains(allowance)))
}

fn line_before(text: &[u8], end: usize) -> std::borrow::Cow<'_, str> {
    let before = text.get(end.saturating_sub(NEARBY_BYTES)..end).unwrap_or_default();
    String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default())
}

/// Whether `bytes` are a Google API key that is meant for a browser or an app.
pub(super) fn is_public(text: &[u8], bytes: &Range<usize>) -> bool {
    if !text.get(bytes.clone()).is_some_and(|token| token.starts_with(b"AIza")) {
        return false;
    }
    let nearby = bytes.start.saturating_sub(NEARBY_BYTES)..text.len().min(bytes.end + NEARBY_BYTES);
    let nearby = String::from_utf8_lossy(text.get(nearby).unwrap_or_default());
    let before = line_before(text, bytes.start);
    let name = before.trim_end_matches([' ', '=', ':', '"', '\'']).rsplit([' ', '.', '"']).next().unwrap_or_default();
    // The same kind of key pays for Gemini, and that one is never public.
    !name.to_ascii_lowercase().contains("gemini")
        && (super::names::naming(name) == super::names::Naming::Public
            || NEAR_A_PUBLIC_GOOGLE_KEY.iter().any(|word| nearby.contains(word)))
}
