//! Tells a rewritten file from a replaced one, by how much of the old content the new one has.
//!
//! Text is compared by its words and their order, so that spacing, quotes, case and line ends do not count.

use std::collections::HashSet;
use std::hash::Hash;

/// The share of the old content, in percent, that makes the new one a later state of it.
const RELATED: usize = 30;
/// The share of the old words that does so though their order has changed, as after sorting.
const REORDERED: usize = 80;
const BLOCK_BYTES: usize = 64;

pub fn is_related(old: &[u8], new: &[u8]) -> bool {
    if old.contains(&0) || new.contains(&0) {
        return is_related_binary(old, new);
    }
    let (old, new) = (lowercase(old), lowercase(new));
    let (old_words, new_words): (Vec<_>, Vec<_>) = (words(&old).collect(), words(&new).collect());
    // A much longer text has most common words by chance.
    let is_reordered = || new_words.len() <= 2 * old_words.len() && share(&old_words, &new_words) >= REORDERED;
    match old_words.len() {
        ..2 => share(&old_words, &new_words) == 100,
        _ => share(old_words.windows(2), new_words.windows(2)) >= RELATED || is_reordered(),
    }
}

/// A database changes in place, or is compacted and keeps its strings.
fn is_related_binary(old: &[u8], new: &[u8]) -> bool {
    fn blocks(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        bytes.chunks(BLOCK_BYTES).filter(|block| block.iter().any(|&byte| byte != 0))
    }
    fn strings(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        bytes.split(|byte| !byte.is_ascii_alphanumeric()).filter(|run| run.len() >= 4)
    }
    new.starts_with(old)
        || share(blocks(old), blocks(new)) >= RELATED
        || (strings(old).next().is_some() && share(strings(old), strings(new)) >= REORDERED)
}

/// The words that `edited` has and `base` lacks: how many there are, and how many of them `now` has.
pub fn added_words(base: &[u8], edited: &[u8], now: &[u8]) -> (usize, usize) {
    let (base, edited, now) = (lowercase(base), lowercase(edited), lowercase(now));
    let [base, edited, now] = [&base, &edited, &now].map(|text| words(text).collect::<HashSet<_>>());
    let added: Vec<_> = edited.difference(&base).collect();
    (added.len(), added.iter().filter(|word| now.contains(**word)).count())
}

/// Whether the new text of a secret file has none of the old one's long values, though it may have all its names.
pub fn lost_its_values(old: &[u8], new: &[u8]) -> bool {
    const SHORTEST: usize = 12;
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let values = old.lines().filter_map(|line| Some(line.split_once('=')?.1.trim().trim_matches(['"', '\''])));
    let values: Vec<_> = values.filter(|value| value.len() >= SHORTEST).take(256).collect();
    2 * values.iter().filter(|value| new.contains(**value)).count() < values.len()
}

fn lowercase(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).to_lowercase()
}

/// Runs of ASCII letters and digits. Any other letter is a word of its own, since Japanese has no spaces.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    runs.flat_map(|run| run.split_inclusive(|c: char| !c.is_ascii())).filter(|word| !word.is_empty())
}

/// The percentage of the distinct `old` items that are among the `new`.
fn share<T: Eq + Hash>(old: impl IntoIterator<Item = T>, new: impl IntoIterator<Item = T>) -> usize {
    let mut missing: HashSet<_> = old.into_iter().collect();
    let all = missing.len();
    new.into_iter().for_each(|item| _ = missing.remove(&item));
    (100 * (all - missing.len())).checked_div(all).unwrap_or(100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewrite_is_related_and_a_replacement_is_not() {
        let code = "def total(items):\n  return sum(item.price for item in items if item.name != 'free')\n";
        let formatted = "def total(items):\r\n    return sum(\r\n        item.price for item in items if item.name != \"free\"\r\n    )\r\n";
        for (old, new, related) in [
            (code, formatted, true),
            (code, &code.replace("total", "price_of"), true),
            ("pear\napple\nfig\n", "apple\nfig\npear\n", true),
            ("来週の会議で設計を見直す。", "来週の会議で、設計を見直します。\n", true),
            (code, "def main():\n    print('hello')\n", false),
            (code, "def total(\n", false),
            ("来週の会議で設計を見直す。", "このプロジェクトは雛形から作られました。", false),
        ] {
            assert_eq!(is_related(old.as_bytes(), new.as_bytes()), related, "{old} / {new}");
        }
    }

    #[test]
    fn a_database_with_one_changed_page_is_related() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = || Vec::from_iter(std::iter::repeat_with(|| rng.u8(..)).take(16384));
        let (old, other) = (random(), random());
        let updated = [&old[..12288], &other[..4096]].concat();
        assert_eq!([&updated, &other].map(|new| is_related(&old, new)), [true, false]);
    }
}
