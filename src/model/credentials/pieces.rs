//! Tells whether a text gives away part of a secret, which masking would not recognise.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::secrets::{self, Secret};
use super::values;

/// Whether `text` holds enough of a secret to matter. The first few characters, which only name its kind, do not.
pub fn shows_much_of(secret: &Secret, text: &str) -> bool {
    let (value, text) = (squeezed(&secret.value), squeezed(text));
    let enough = (value.len() * 2 / 3).clamp(6, 12);
    secret.only_after.is_none() && shares(&value, &text, enough)
}

/// Whether `shown`, which was made from an env file, holds more than the file's names, comments and ordinary values.
pub fn shows_a_value(path: &Path, text: &str, template: &str, shown: &str) -> bool {
    const ENOUGH: usize = 4;
    let (mut rest, mut hidden, mut done) = (Vec::new(), Vec::new(), 0);
    let doubtful = secrets::doubtful_settings(path, text, template);
    for setting in &doubtful {
        rest.extend(text.get(done..setting.bytes.start));
        hidden.extend(text.get(setting.bytes.clone()));
        done = setting.bytes.end;
    }
    rest.extend(text.get(done..));
    let known = secrets::in_file(path, text, template);
    hidden.extend(known.iter().map(|secret| secret.value.as_str()));

    let is_a_name =
        |value: &str| doubtful.iter().any(|setting| setting.name.contains(value) && !values::is_random(value));
    let harmless: BTreeSet<_> = rest.into_iter().flat_map(words).collect();
    // A pattern may cut a name short.
    let is_harmless = |word: &&str| harmless.range(*word..).next().is_some_and(|known| known.starts_with(*word));
    let unexplained = squeezed(&words(shown).filter(|word| !is_harmless(word)).collect::<String>());
    hidden
        .iter()
        .any(|value| (shown.contains(value) && !is_a_name(value)) || shares(&squeezed(value), &unexplained, ENOUGH))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Only the letters and digits, in lower case.
fn squeezed(text: &str) -> Vec<u8> {
    words(text).flat_map(str::bytes).map(|byte| byte.to_ascii_lowercase()).collect()
}

fn shares(value: &[u8], text: &[u8], length: usize) -> bool {
    let pieces: HashSet<_> = value.windows(length).collect();
    !pieces.is_empty() && text.windows(length).any(|piece| pieces.contains(piece))
}
