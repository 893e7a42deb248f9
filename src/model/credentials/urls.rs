//! The password in a URL, as in `postgres://app:password@host/shop`.

use std::ops::Range;

use super::shape::{Kind, Shape};
use super::values;

pub const OPENING: &str = "://";
const LONGEST_AUTHORITY: usize = 512;

pub struct Login<'t> {
    pub user: &'t str,
    pub password: &'t str,
    pub host: &'t str,
    /// Where the password is.
    pub bytes: Range<usize>,
}

impl Login<'_> {
    /// A database on this machine, or a service beside it in Compose, which has no dot in its name.
    pub fn is_local(&self) -> bool {
        !self.host.contains('.') || matches!(self.host, "127.0.0.1" | "0.0.0.0" | "host.docker.internal")
    }
}

/// The login of the URL whose `://` is at `start`.
pub fn login(text: &[u8], start: usize) -> Option<Login<'_>> {
    let rest = text.get(start..)?.strip_prefix(OPENING.as_bytes())?;
    let ends = |byte: &u8| byte.is_ascii_whitespace() || b"/\"'`\\".contains(byte);
    let authority = str::from_utf8(rest.get(..LONGEST_AUTHORITY).unwrap_or(rest).split(ends).next()?).ok()?;
    let (login, host) = authority.rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let from = start + OPENING.len() + user.len() + 1;
    let is_login = !password.is_empty() && !user.contains(['?', '#', ',', '(']);
    is_login.then(|| Login {
        user,
        password,
        host: host.split(':').next().unwrap_or(host),
        bytes: from..from + password.len(),
    })
}

/// The password of the URL whose `://` is at `start`. It is a sample unless it is strong and for another machine.
pub fn at(text: &[u8], start: usize) -> Option<Shape> {
    let login = login(text, start)?;
    let password = login.password;
    let is_code = password.contains(['$', '{', '<', '[', '(', '*']) && !values::is_random(password)
        || password.starts_with(['$', '{'])
        || password.starts_with("%s");
    let spelled = percent_encoding::percent_decode_str(password).decode_utf8_lossy().to_ascii_lowercase();
    let spells_password = ["pass", "p@ss", "p4ss", "secret"].iter().any(|word| spelled.contains(word));
    let is_real = !login.is_local()
        && !is_code
        && !spells_password
        && values::is_strong(password)
        && !values::is_placeholder(password);
    Some(Shape { kind: Kind::UrlPassword, bytes: login.bytes, is_sample: !is_real })
}
