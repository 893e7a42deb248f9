//! Text in UTF-16, as Windows PowerShell saves it and `-EncodedCommand` takes it.

use super::value::Value;

/// Without its byte-order mark. `None` for any other bytes.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    let (units, unit): (_, fn([u8; 2]) -> u16) = match pairs {
        [[0xfe, 0xff], rest @ ..] => (rest, u16::from_be_bytes),
        [[0xff, 0xfe], rest @ ..] => (rest, u16::from_le_bytes),
        _ if bytes.contains(&0) => (pairs, u16::from_le_bytes),
        _ => return None,
    };
    Some(String::from_utf16_lossy(&units.iter().copied().map(unit).collect::<Vec<_>>()))
}

/// What a file's content spells, if it can be read as UTF-16.
pub fn text_of(content: &Value) -> Option<Value> {
    if content.contains('\0') { decode(&content.to_bytes()).map(|text| content.derive(text)) } else { None }
}

/// Whether a file's content starts with a byte-order mark of UTF-16.
pub fn has_mark(content: &Value) -> bool {
    content.contains('\0') && matches!(*content.to_bytes(), [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}
