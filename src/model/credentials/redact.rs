//! Hides whatever may be a credential in monban's own log and messages, where hiding too much costs little.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};

use super::masker::Masker;
use super::shape::Kind;
use super::{scan, secrets};

const HIDDEN: &str = "***";

/// A reason may name a path or a branch that the call has made from one of these.
static VARIABLES: LazyLock<Masker> = LazyLock::new(|| Masker::new(secrets::in_environment().leak()));

/// A place where people put secrets.
struct Place {
    /// The expression is compiled only for text that holds one of these, in any case.
    hints: &'static [&'static str],
    /// Its groups capture the secret. `VALUE` stands for a word or a quoted string.
    expression: &'static str,
}

const VALUE: &str = r#"(?:\\?"([^"\n]+?)\\?"|'([^'\n]+)'|([^\s"'&;|,=][^\s"'&;|]*))"#;

const PLACES: [Place; 8] = [
    Place { hints: &["@"], expression: r"://[^\s/:@]*:([^\s/]+)@" },
    Place {
        hints: &["authorization", "cookie"],
        expression: r#"(?i:authorization|cookie)\\?["']?[ \t]*[:=][ \t]*\\?["']?(?i:(?:bearer|basic|token) +)?([^"'\r\n]+)"#,
    },
    Place { hints: &["bearer "], expression: r"(?i:bearer) +([\w.~+/=-]{8,})" },
    Place {
        hints: &["secret", "token", "pass", "pwd", "key", "credential", "auth"],
        expression: r#"(?i:secret|token|pass(?:word|wd|phrase)|(?:\b|_)(?:pass|auth)|_pwd|[_-]key|(?:api|access|secret|private)key|credentials?)(?:_[A-Za-z0-9_]*)?\\?["']?[ \t]*(?::=|=>|=|:)[ \t]*VALUE"#,
    },
    Place {
        hints: &["-secret", "-token", "-pass", "-key"],
        expression: r"--[a-z-]*(?:secret|token|password|passphrase|(?:api|access|secret)-key) +VALUE",
    },
    Place { hints: &["curl"], expression: r#"\s(?:-u *|--user[ =])["']?[^\s:]*:([^\s"']+)"# },
    Place {
        hints: &["mysql", "mariadb", "sshpass", " login", "redis-cli", "mongo"],
        expression: r"(?:(?:mysql|mariadb)[^\n;|&]*? -p|(?:sshpass| login[^\n;|&]*?) -p *|mongo(?:sh|dump|restore|import|export)? (?:[^\n;|&]*? )?-p +|redis-cli[^\n;|&]*? -a +)VALUE",
    },
    Place { hints: &["eyj"], expression: r"\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+)" },
];

/// `text` with tokens, keys, passwords in URLs, authorization headers and the values of
/// secret-looking names replaced by `***`. Every line stays a line.
pub fn redact(text: &str) -> String {
    let mut secrets: Vec<_> = scan::shapes(text.as_bytes())
        .filter(|shape| shape.kind != Kind::UrlPassword)
        .map(|shape| shape.bytes)
        .collect();
    secrets.extend(placed_secrets(text));
    secrets.extend(VARIABLES.find_known(text).into_iter().map(|hit| hit.bytes));
    secrets.sort_unstable_by_key(|secret| secret.start);

    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        let (start, end) = (text.floor_char_boundary(secret.start), text.ceil_char_boundary(secret.end));
        if let Some(plain) = text.get(done..start) {
            masked.extend([plain, HIDDEN]);
        }
        masked.extend(text.get(done.max(start)..end).unwrap_or_default().matches('\n'));
        done = done.max(end);
    }
    masked + text.get(done..).unwrap_or_default()
}

fn placed_secrets(text: &str) -> Vec<Range<usize>> {
    static COMPILED: [OnceLock<Option<Regex>>; PLACES.len()] = [const { OnceLock::new() }; PLACES.len()];
    let lowercase = text.to_ascii_lowercase();
    let hinted = PLACES.iter().zip(&COMPILED).filter(|(place, _)| place.hints.iter().any(|h| lowercase.contains(h)));
    let expressions = hinted.filter_map(|(place, compiled)| {
        let compile = || RegexBuilder::new(&place.expression.replace("VALUE", VALUE)).unicode(false).build().ok();
        compiled.get_or_init(compile).as_ref()
    });
    expressions
        .flat_map(|expression| expression.captures_iter(text.as_bytes()))
        .filter_map(|captures| captures.iter().skip(1).flatten().next())
        .filter(|secret| !is_reference(secret.as_bytes()))
        .map(|secret| secret.range())
        .collect()
}

/// `$TOKEN`, `${TOKEN}` and `$(command)` only say where a secret is, which the reader needs to see.
fn is_reference(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
    match value {
        [b'$', b'(', ..] => true,
        [b'$', b'{', name @ .., b'}'] | [b'$', name @ ..] => is_name(name),
        _ => false,
    }
}
