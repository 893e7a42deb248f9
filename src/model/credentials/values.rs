//! What the look of a value says: made up, ordinary, or drawn at random.

use std::collections::BTreeSet;

/// Words that only a value which is waiting to be filled in holds.
const PLACEHOLDER_WORDS: &[&str] = &[
    "example",
    "sample",
    "placeholder",
    "redacted",
    "changeme",
    "change-me",
    "change_me",
    "changethis",
    "replace",
    "dummy",
    "fake",
    "your",
    "notreal",
    "xxxxx",
    "insecure",
    "not-a-secret",
    "not-secret",
];
/// A value that is made of these alone is a default that everybody knows, such as `postgres` or `dev-secret-key`.
const DEFAULT_WORDS: &[&str] = &[
    "password",
    "passwd",
    "pass",
    "pwd",
    "pw",
    "secret",
    "token",
    "key",
    "api",
    "jwt",
    "app",
    "db",
    "my",
    "the",
    "a",
    "user",
    "admin",
    "root",
    "guest",
    "test",
    "testing",
    "dev",
    "development",
    "production",
    "staging",
    "local",
    "localhost",
    "default",
    "demo",
    "postgres",
    "postgresql",
    "mysql",
    "mariadb",
    "mongo",
    "redis",
    "rabbitmq",
    "minio",
    "minioadmin",
    "docker",
    "sail",
    "true",
    "false",
    "yes",
    "no",
    "on",
    "off",
    "none",
    "null",
    "nil",
    "undefined",
    "empty",
    "unset",
    "unused",
    "disabled",
    "enabled",
    "required",
    "optional",
    "auto",
    "todo",
    "tbd",
    "foo",
    "bar",
    "here",
    "value",
    "change",
    "me",
    "include",
    "omit",
];
/// How the keys start that their providers mean to be published.
const PUBLIC_STARTS: &[&str] =
    &["pk_live_", "pk_test_", "sb_publishable_", "phc_", "pk.eyJ", "ssh-rsa ", "ssh-ed25519 "];

/// Whether most characters only repeat the one before or count on from it, as in `0000` and `abcd1234`.
pub fn is_predictable(text: &[u8]) -> bool {
    let surprises = text.array_windows().filter(|[before, after]| after.wrapping_sub(*before) > 1).count();
    surprises * 3 < text.len()
}

pub fn has_placeholder_word(text: &str) -> bool {
    // Letters in mixed case spell a short word by chance too often.
    let is_spelled = |found: &[u8], word: &str| {
        found.eq_ignore_ascii_case(word.as_bytes())
            && (!found.iter().skip(1).any(u8::is_ascii_uppercase) || !found.iter().any(u8::is_ascii_lowercase))
    };
    PLACEHOLDER_WORDS.iter().any(|word| text.as_bytes().windows(word.len()).any(|found| is_spelled(found, word)))
}

/// Whether the value only stands in for a secret, or says where one is kept.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_enclosed = |(open, close): (&str, &str)| value.starts_with(open) && value.ends_with(close);
    let is_one_sign = value.bytes().all(|byte| b"*.xX-_?".contains(&byte));
    is_one_sign
        || [("<", ">"), ("[", "]"), ("${", "}"), ("{", "}"), ("$(", ")"), ("%", "%"), ("#{", "}")]
            .into_iter()
            .any(is_enclosed)
        || value.strip_prefix('$').is_some_and(is_variable)
        || ["op://", "encrypted:", "ENC[", "arn:aws:"].iter().any(|start| value.starts_with(start))
        || (has_placeholder_word(value)
            && !value.split(['-', '_', '.', ':']).any(|part| is_random(part) && !has_placeholder_word(part)))
}

pub fn is_well_known_default(value: &str) -> bool {
    let words = || value.split(['-', '_', ' ']);
    let is_among = |listed: &[&str], word: &str| listed.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase()) && word.len() < 12;
    words().all(|word| is_among(DEFAULT_WORDS, word))
        || (words().all(is_plain)
            && words().any(|word| is_among(&["dev", "development", "test", "local", "mock"], word)))
}

pub fn is_public_by_design(value: &str) -> bool {
    PUBLIC_STARTS.iter().any(|start| value.starts_with(start))
        || (value.starts_with("https://") && value.contains(".ingest.") && value.contains("sentry.io/"))
}

pub fn is_path(value: &str) -> bool {
    let starts_as_one = ["/", "./", "../", "~/"].iter().any(|start| value.starts_with(start));
    let ends_as_one =
        [".json", ".pem", ".key", ".p8", ".p12", ".txt", ".yml", ".yaml"].iter().any(|end| value.ends_with(end));
    // One Base64 value in 64 starts with a slash.
    let may_be_base64 = !value.contains(['.', '-', '_', ' ']) && is_random(value) && value.contains(char::is_uppercase);
    (starts_as_one && !may_be_base64) || (ends_as_one && !is_random(value))
}

/// A small number, a duration or a size: `8080`, `0.5`, `15m`.
pub fn is_quantity(value: &str) -> bool {
    let number = value.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    value.len() - number.len() <= 2 && number.len() <= 5 && number.parse::<f32>().is_ok()
}

/// Whether some stretch of the value switches between small letters, capitals and digits as no word or name does.
pub fn is_random(value: &str) -> bool {
    const SHORTEST: usize = 12;
    let is_random_run = |run: &[u8]| run.len() >= SHORTEST && switches(run) * 4 >= run.len() && !is_predictable(run);
    let is_hex = value.len() >= 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    ((is_uuid(value) || is_hex) && !is_predictable(value.as_bytes()))
        || value.as_bytes().split(|byte| b" \t\r\n-_.,:/@=".contains(byte)).any(is_random_run)
        || (value.len() >= 2 * SHORTEST
            && !value.contains([' ', '.', ':'])
            && switches(value.as_bytes()) * 3 >= value.len())
}

/// Twelve or more plain words, as a wallet's recovery phrase has. The phrases that test tools publish repeat one word.
pub fn is_mnemonic(value: &str) -> bool {
    let is_plain = |word: &&str| !word.contains(|c: char| c.is_ascii() && !c.is_ascii_lowercase());
    let words: Vec<_> = value.split_whitespace().collect();
    words.len() >= 12 && words.iter().all(is_plain) && BTreeSet::from_iter(&words).len() * 2 > words.len()
}

pub fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Whether someone could have chosen the value as a real password: it is not short, and no plain word.
pub fn is_strong(value: &str) -> bool {
    is_random(value) || (value.len() >= 8 && switches(value.as_bytes()) >= 2 && !is_predictable(value.as_bytes()))
}

/// A capital before a small letter starts a word, and a separator ends one, so neither counts.
fn switches(text: &[u8]) -> usize {
    let class = |byte: u8| match byte {
        b'a'..=b'z' => Some(0),
        b'A'..=b'Z' => Some(1),
        b'0'..=b'9' => Some(2),
        b' ' | b'-' | b'_' | b'.' | b'/' | b':' | b',' | 0x80.. => None,
        _ => Some(3),
    };
    let is_switch = |&&[a, b]: &&[u8; 2]| class(a).zip(class(b)).is_some_and(|(a, b)| a != b && (a, b) != (1, 0));
    text.array_windows().filter(is_switch).count()
}
