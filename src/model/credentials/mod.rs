//! Finding credentials in text, and hiding them before text is stored or shown.

mod keys;
mod mask;
mod tokens;

use std::ops::Range;

pub use mask::mask;

use crate::model::message::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A token that this provider issues.
    Token(&'static str),
    PrivateKey,
}

impl Kind {
    pub fn describe(self) -> Message {
        match self {
            Self::Token(provider) => m::token_of(provider),
            Self::PrivateKey => m::private_key(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub kind: Kind,
    /// The line on which it starts, from 1.
    pub line: usize,
    pub bytes: Range<usize>,
}

/// The provider tokens and private keys in `text`, in order. Placeholders and samples are left out.
pub fn find(text: &[u8]) -> impl Iterator<Item = Credential> {
    let (mut line, mut counted) = (1, 0);
    shapes(text).filter(|shape| !shape.is_sample).map(move |Shape { kind, bytes, .. }| {
        line += text.get(counted..bytes.start).unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count();
        counted = bytes.start;
        Credential { kind, line, bytes }
    })
}

/// Something that has the form of a credential.
struct Shape {
    kind: Kind,
    bytes: Range<usize>,
    is_sample: bool,
}

/// One pass over `text`, which looks closer only where two bytes could open a credential.
fn shapes(text: &[u8]) -> impl Iterator<Item = Shape> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + text.get(next..)?.array_windows().position(|&pair| may_open(pair))?;
            let shape = keys::at(text, start).or_else(|| tokens::at(text, start));
            next = shape.as_ref().map_or(start + 1, |shape| shape.bytes.end);
            if shape.is_some() {
                return shape;
            }
        }
    })
}

fn may_open([first, second]: [u8; 2]) -> bool {
    /// For each first byte, a bit for each second byte.
    static OPENINGS: [u128; 256] = {
        let mut openings = [0; 256];
        let mut index = 0;
        while index <= tokens::FORMATS.len() {
            let prefix = if index < tokens::FORMATS.len() { tokens::FORMATS[index].prefix } else { keys::OPENING };
            openings[prefix.as_bytes()[0] as usize] |= 1 << prefix.as_bytes()[1];
            index += 1;
        }
        openings
    };
    OPENINGS[usize::from(first)] >> (second & 0x7f) & 1 == 1
}

#[cfg(test)]
mod tests;

mod m {
    crate::messages! {
        token_of(provider) { en: "{provider} token", ja: "{provider} のトークン" }
        private_key() { en: "private key", ja: "秘密鍵" }
    }
}
