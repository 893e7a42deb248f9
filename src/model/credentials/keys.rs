//! Private keys in PEM, OpenSSH and PGP armour, also inside a string with escaped line ends.

use super::shape::{Kind, Shape};

pub const OPENING: &str = "-----BEGIN ";
const DASHES: &[u8] = b"-----";
const LABEL_BYTES: usize = 40;
/// Above an RSA key of 16,384 bits, or a PGP key with its subkeys.
const BODY_BYTES: usize = 64 << 10;
/// The shortest key, Ed25519, is one line of 64 characters. Prose has no word this long.
const ENCODED_RUN: usize = 60;

/// The key whose armour opens at `start`. Armour around no key, as code that handles keys has, is none.
pub fn at(text: &[u8], start: usize) -> Option<Shape> {
    let labelled = text.get(start..)?.strip_prefix(OPENING.as_bytes())?;
    let (label, rest) = labelled.split_at_checked(distance_to_dashes(labelled, LABEL_BYTES)?)?;
    if !(label.ends_with(b"PRIVATE KEY") || label.ends_with(b"PRIVATE KEY BLOCK")) {
        return None;
    }
    let rest = rest.strip_prefix(DASHES)?;
    let body = rest.get(..distance_to_dashes(rest, BODY_BYTES).unwrap_or(rest.len().min(BODY_BYTES)))?;
    let is_encoded = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=');
    let mut runs = body.split(|byte| !is_encoded(byte)).filter(|run| run.len() >= ENCODED_RUN).peekable();
    runs.peek()?;
    let is_cut_short = body.windows(3).any(|three| three == b"..." || three == "…".as_bytes());
    let is_sample = (is_cut_short && runs.clone().count() < 3) || runs.all(super::values::is_predictable);
    let end = text.len() - rest.len() + body.len();
    Some(Shape { kind: Kind::PrivateKey, bytes: start..end, is_sample })
}

fn distance_to_dashes(text: &[u8], limit: usize) -> Option<usize> {
    text.windows(DASHES.len()).take(limit).position(|window| window == DASHES)
}
