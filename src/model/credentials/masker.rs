//! Replaces known secret values and credentials of a known form with markers, and leaves every other byte alone.
//!
//! The hook is a new process for each output, so building an automaton would cost more than the search. Instead, a few
//! bytes of each value go into a table, the text is sampled at intervals, and only a hit is compared in full.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use base64::Engine;

use super::secrets::{self, Secret};
use super::settings::{self, Layout};
use super::shape::Kind;
use super::spelling::{self, Direction};
use super::{scan, values};
use crate::model::message::Language;

pub const MARKER_START: &str = "[masked:";
/// The bytes in one sample of the text.
const SAMPLE: usize = 4;
const LONGEST_INTERVAL: usize = 8;
const FILTER_BITS: usize = 1 << 15;
/// One line of a longer value is masked by itself from this length.
const SHORTEST_LINE: usize = 8;

pub struct Masker<'s> {
    sampled: Vec<Wanted<'s>>,
    /// Values with no run of letters and digits as long as a sample, and those that count only after their name.
    unsampled: Vec<Wanted<'s>>,
    /// Sorted: four bytes of a value, the value's position in `sampled`, and theirs in the value.
    samples: Vec<(u32, usize, usize)>,
    /// A bit for the hash of each sample.
    filter: Vec<u64>,
    interval: usize,
}

struct Wanted<'s> {
    secret: &'s Secret,
    text: Cow<'s, str>,
    /// The longest run of letters and digits, which no escaping changes.
    run: Range<usize>,
}

/// A stretch of text that is secret.
pub struct Hit<'s> {
    pub bytes: Range<usize>,
    pub name: Cow<'s, str>,
    /// It is a known value, and not merely of a credential's form.
    pub is_known: bool,
}

pub struct Masked {
    pub text: String,
    /// The variables, and the kinds of credential, that were masked.
    pub names: BTreeSet<String>,
}

impl<'s> Masker<'s> {
    pub fn new(secrets: &'s [Secret]) -> Self {
        let all = secrets
            .iter()
            .flat_map(|secret| forms(secret).map(move |text| Wanted { run: longest_run(&text), secret, text }));
        let (sampled, unsampled): (Vec<_>, Vec<_>) =
            all.partition(|wanted| wanted.run.len() >= SAMPLE && wanted.secret.only_after.is_none());
        // Whatever the text's alignment, one sample then falls wholly inside each run.
        let interval = sampled.iter().map(|wanted| wanted.run.len() - SAMPLE + 1).fold(LONGEST_INTERVAL, usize::min);
        let (mut samples, mut filter) = (Vec::new(), vec![0; FILTER_BITS / 64]);
        for (index, wanted) in sampled.iter().enumerate() {
            // Values often share their start, and seldom their end.
            for offset in (wanted.run.start..=wanted.run.end - SAMPLE).rev().take(interval) {
                let sample = sample_at(wanted.text.as_bytes(), offset).unwrap_or_default();
                filter[bit(sample) / 64] |= 1 << (bit(sample) % 64);
                samples.push((sample, index, offset));
            }
        }
        samples.sort_unstable();
        Self { sampled, unsampled, samples, filter, interval }
    }

    /// Hits that overlap become one marker, with the name of the first. Every line stays a line.
    pub fn replace(text: &str, mut hits: Vec<Hit>) -> Masked {
        hits.sort_by_key(|hit| (hit.bytes.start, std::cmp::Reverse(hit.bytes.end)));
        let (mut masked, mut done) = (Masked { text: String::with_capacity(text.len()), names: BTreeSet::new() }, 0);
        for hit in hits {
            let (start, end) = (text.floor_char_boundary(hit.bytes.start), text.ceil_char_boundary(hit.bytes.end));
            // The marker may land inside a JSON string, so a name brings no quotes along.
            let name =
                || hit.name.chars().filter(|&c| c.is_alphanumeric() || " _-.".contains(c)).take(64).collect::<String>();
            if let Some(plain) = text.get(done..start) {
                masked.text.extend([plain, MARKER_START, &name(), "]"]);
                masked.names.insert(name());
            }
            let covered = text.get(done.max(start)..end).unwrap_or_default();
            masked
                .text
                .extend(covered.matches('\n').flat_map(|_| ["\n".to_owned(), format!("{MARKER_START}{}]", name())]));
            done = done.max(end);
        }
        masked.text.push_str(text.get(done..).unwrap_or_default());
        masked
    }

    /// The known values first, then what only has the form of a credential.
    pub fn find(&self, text: &str) -> Vec<Hit<'s>> {
        let mut hits = self.find_known(text);
        hits.extend(scan::real_shapes(text.as_bytes()).flat_map(|shape| {
            let name = shape.kind.describe().text(Language::En).to_owned();
            let parts =
                if shape.kind == Kind::PrivateKey { encoded_lines(text, shape.bytes) } else { vec![shape.bytes] };
            parts.into_iter().map(move |bytes| Hit { bytes, name: name.clone().into(), is_known: false })
        }));
        hits
    }

    pub fn find_known(&self, text: &str) -> Vec<Hit<'s>> {
        let mut hits = Vec::new();
        let (bytes, mut at) = (text.as_bytes(), 0);
        while !self.samples.is_empty()
            && let Some(sample) = sample_at(bytes, at)
        {
            if self.filter.get(bit(sample) / 64).is_some_and(|bits| bits >> (bit(sample) % 64) & 1 == 1) {
                self.compare(bytes, at, sample, &mut hits);
            }
            at += self.interval;
        }
        for wanted in &self.unsampled {
            let found = match &wanted.secret.only_after {
                Some(label) => wanted.after_label(text, label),
                None => wanted.anywhere(text),
            };
            hits.extend(found.into_iter().map(|bytes| wanted.hit(bytes)));
        }
        hits
    }

    fn compare(&self, text: &[u8], at: usize, sample: u32, hits: &mut Vec<Hit<'s>>) {
        let first = self.samples.partition_point(|&(own, ..)| own < sample);
        for &(_, index, offset) in self.samples.iter().skip(first).take_while(|(own, ..)| *own == sample) {
            let Some(wanted) = self.sampled.get(index) else { continue };
            let found = at.checked_sub(offset - wanted.run.start).and_then(|start| wanted.around_run(text, start));
            hits.extend(found.map(|bytes| wanted.hit(bytes)));
        }
    }
}

impl<'s> Wanted<'s> {
    fn hit(&self, bytes: Range<usize>) -> Hit<'s> {
        Hit { bytes, name: Cow::Borrowed(&self.secret.name), is_known: true }
    }

    /// The whole value, if its run stands at `start`.
    fn around_run(&self, text: &[u8], start: usize) -> Option<Range<usize>> {
        let (before, rest) = text.split_at_checked(start)?;
        let after = rest.strip_prefix(self.text.get(self.run.clone())?.as_bytes())?;
        let end = start + self.run.len() + spelling::length(self.text.get(self.run.end..)?, after, Direction::Forward)?;
        let start = start - spelling::length(self.text.get(..self.run.start)?, before, Direction::Backward)?;
        // A password that is a plain word or number is not meant where it is part of a longer one.
        let continues = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(u8::is_ascii_alphanumeric);
        let is_word = self.text.len() < 12 && self.run.len() == self.text.len() && !values::is_strong(&self.text);
        let follows_escape = matches!(before, [.., b'\\', _] | [.., b'%', _, _] | [.., b'-', b'p']);
        let is_inside = is_word && ((continues(start.checked_sub(1)) && !follows_escape) || continues(Some(end)));
        (!is_inside).then_some(start..end)
    }

    fn anywhere(&self, text: &str) -> Vec<Range<usize>> {
        let first = self.text.bytes().next();
        let may_start = |&(_, &byte): &(usize, &u8)| Some(byte) == first || matches!(byte, b'\\' | b'%' | b'&');
        let whole = |(start, _)| {
            Some(start..start + spelling::length(&self.text, text.as_bytes().get(start..)?, Direction::Forward)?)
        };
        match self.text.get(self.run.clone()).filter(|run| !run.is_empty()) {
            Some(run) => {
                text.match_indices(run).filter_map(|(start, _)| self.around_run(text.as_bytes(), start)).collect()
            }
            None => text.as_bytes().iter().enumerate().filter(may_start).filter_map(whole).collect(),
        }
    }

    fn after_label(&self, text: &str, label: &str) -> Vec<Range<usize>> {
        let value_after = |(at, _)| {
            let rest = text.get(at + label.len()..)?.trim_start_matches([' ', '\t', '=', ':', '>', '"', '\'', '\\']);
            let length = spelling::length(&self.text, rest.as_bytes(), Direction::Forward)?;
            let start = text.len() - rest.len();
            (!rest.as_bytes().get(length).is_some_and(u8::is_ascii_alphanumeric)).then_some(start..start + length)
        };
        text.match_indices(label).filter_map(value_after).collect()
    }
}

/// The value, each of its lines, its random part, and what Base64 makes of it wherever in the encoded text it starts.
fn forms(secret: &Secret) -> impl Iterator<Item = Cow<'_, str>> {
    let value = &*secret.value;
    let lines =
        value.lines().map(str::trim).filter(move |line| line.len() >= SHORTEST_LINE && line.len() < value.len());
    let is_encodable = value.len() >= SHORTEST_LINE && !value.contains('\n') && secret.only_after.is_none();
    let encoded = (0..if is_encodable { 3 } else { 0 }).filter_map(move |skipped| {
        let (whole_groups, _) = value.as_bytes().get(skipped..)?.as_chunks::<3>();
        let encoded = base64::prelude::BASE64_STANDARD.encode(whole_groups.as_flattened());
        (longest_run(&encoded).len() >= SHORTEST_LINE).then_some(Cow::Owned(encoded))
    });
    let random = value
        .get(longest_run(value))
        .filter(|run| run.len() < value.len() && run.len() >= 16 && values::is_random(run));
    [value].into_iter().chain(lines).chain(random).map(Cow::Borrowed).chain(encoded)
}

fn longest_run(text: &str) -> Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for run in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        if run.len() >= longest.len().max(1) {
            longest = start..start + run.len();
        }
        start += run.len() + 1;
    }
    longest
}

fn sample_at(text: &[u8], at: usize) -> Option<u32> {
    text.get(at..)?.first_chunk().copied().map(u32::from_le_bytes)
}

fn bit(sample: u32) -> usize {
    (sample.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS.ilog2())) as usize
}

/// The encoded part of each line of a private key. Its armour, line numbers and indentation are no secret.
fn encoded_lines(text: &str, key: Range<usize>) -> Vec<Range<usize>> {
    let is_encoded = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let (mut lines, mut start) = (Vec::<Range<usize>>::new(), key.start);
    for line in text.get(key).unwrap_or_default().split_inclusive('\n') {
        let (armour, body) = line.split_at(line.rfind("-----").map_or(0, |dashes| dashes + 5));
        let body = body.trim_end_matches("\\n").trim_end_matches(|c| !is_encoded(c));
        // A key in a string is one line, whose encoded runs are parted by escapes.
        let is_one_line = !armour.is_empty() || body.contains("\\n");
        let encoded = if is_one_line {
            body.trim_start().trim_start_matches("\\n")
        } else {
            body.rsplit(|c| !is_encoded(c)).next().unwrap_or_default()
        };
        let end = start + armour.len() + body.len();
        let is_line_number = encoded.len() < SHORTEST_LINE && encoded.bytes().all(|byte| byte.is_ascii_digit());
        if !is_line_number && !encoded.is_empty() && (encoded.len() >= 2 * SHORTEST_LINE || !lines.is_empty()) {
            lines.push(end - encoded.len()..end);
            // Only the last line is short, and a key that was cut off has other text after it.
            if encoded.len() < 2 * SHORTEST_LINE {
                break;
            }
        }
        start += line.len();
    }
    lines
}

/// A secret file as it may be shown in a diff: names, comments and lines stay, and every value becomes a marker.
pub fn mask_secret_file(path: &Path, text: &str) -> String {
    let file_name = secrets::file_name(path);
    let settings = settings::read(text, Layout::of(file_name));
    let values = settings.iter().filter(|setting| !setting.bytes.is_empty()).map(|setting| Hit {
        bytes: setting.bytes.clone(),
        name: if setting.name.is_empty() || values::is_random(setting.name) { file_name } else { setting.name }.into(),
        is_known: true,
    });
    // A comment may repeat a value, or hold an old token.
    let known = secrets::in_file(path, text, "");
    Masker::replace(text, values.chain(Masker::new(&known).find(text)).collect()).text
}
