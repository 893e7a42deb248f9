//! A stretch of text that has the form of a credential.

use std::ops::Range;

use crate::model::message::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A token that this provider issues.
    Token(&'static str),
    PrivateKey,
    UrlPassword,
}

impl Kind {
    pub fn describe(self) -> Message {
        match self {
            Self::Token(provider) => m::token_of(provider),
            Self::PrivateKey => m::private_key(),
            Self::UrlPassword => m::url_password(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub kind: Kind,
    pub bytes: Range<usize>,
    /// It is a placeholder, or an example from documentation.
    pub is_sample: bool,
}

mod m {
    crate::messages! {
        token_of(provider) { en: "{provider} token", ja: "{provider} のトークン" }
        private_key() { en: "private key", ja: "秘密鍵" }
        url_password() { en: "password in a URL", ja: "URL 内のパスワード" }
    }
}
