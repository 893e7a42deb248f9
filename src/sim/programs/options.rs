//! The one option parser, driven by a table for each program.
//!
//! A table lists options, parted by spaces. `|` parts an option's names, and a name of one letter is a
//! short option. `=` at the end means that it takes a value, and `=?` that it takes one only if attached.
//! An option that is not listed is taken to have no value, so a table may leave those out.

use crate::model::value::Value;

#[derive(Clone, Copy)]
pub struct Options {
    table: &'static str,
    /// Looked at first, for the BSD tool of the same name.
    bsd_table: &'static str,
    abbreviates: bool,
    ends_at_operand: bool,
    has_single_dash: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Entry(&'static str);

impl Entry {
    fn names(self) -> impl Iterator<Item = &'static str> {
        self.0.trim_end_matches(['=', '?']).split('|')
    }

    fn is(self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    fn needs_value(self) -> bool {
        self.0.ends_with('=')
    }

    fn takes_value(self) -> bool {
        self.needs_value() || self.0.ends_with("=?")
    }
}

/// A parsed command line.
#[derive(Default)]
pub struct ParsedArgs {
    options: Vec<(Entry, Option<Value>)>,
    pub operands: Vec<Value>,
    /// How many operands came before a `--`.
    pub before_dashes: Option<usize>,
    /// The options that the table does not have, as they were typed.
    pub unknown: Vec<Value>,
}

impl Options {
    pub const fn new(table: &'static str) -> Self {
        Self { table, bsd_table: "", abbreviates: false, ends_at_operand: false, has_single_dash: false }
    }

    /// The program takes any unique start of a long option, so the table must have them all.
    pub const fn abbreviated(self) -> Self {
        Self { abbreviates: true, ..self }
    }

    /// The options that mean something else to the program that macOS has under this name.
    pub const fn on_bsd(self, bsd_table: &'static str) -> Self {
        Self { bsd_table, ..self }
    }

    /// All from the first operand on is an operand.
    pub const fn in_order(self) -> Self {
        Self { ends_at_operand: true, ..self }
    }

    /// One dash starts a long option too, and there are no clusters.
    pub const fn single_dash(self) -> Self {
        Self { has_single_dash: true, ..self }
    }

    pub fn parse(self, words: &[Value]) -> ParsedArgs {
        let (mut parsed, mut rest) = (ParsedArgs::default(), words.iter());
        while let Some(word) = rest.next() {
            if *word == "--" {
                parsed.before_dashes = Some(parsed.operands.len());
                break;
            } else if let Some(long) = word
                .strip_prefix("--")
                .or(word.strip_prefix('-').filter(|name| self.has_single_dash && !name.is_empty()))
            {
                self.long(word, long, &mut rest, &mut parsed);
            } else if let Some(cluster) = word.strip_prefix('-').filter(|cluster| !cluster.is_empty()) {
                self.cluster(word, cluster, &mut rest, &mut parsed);
            } else {
                parsed.operands.push(word.clone());
                if self.ends_at_operand {
                    break;
                }
            }
        }
        parsed.operands.extend(rest.cloned());
        parsed
    }

    fn entries(self) -> impl Iterator<Item = Entry> {
        [self.bsd_table, self.table].into_iter().flat_map(str::split_ascii_whitespace).map(Entry)
    }

    fn find_long(self, name: &str) -> Option<Entry> {
        if let Some(exact) = self.entries().find(|entry| entry.is(name))
            && (name.len() > 1 || self.has_single_dash)
        {
            return Some(exact);
        } else if !self.abbreviates {
            return None;
        }
        let is_start = |entry: &Entry| entry.names().any(|own| own.len() > 1 && own.starts_with(name));
        let mut candidates = self.entries().filter(is_start);
        match (candidates.next(), candidates.next()) {
            (only, None) => only,
            _ => None,
        }
    }

    fn long<'a>(self, word: &Value, long: &str, rest: &mut impl Iterator<Item = &'a Value>, parsed: &mut ParsedArgs) {
        let (name, attached) =
            long.split_once('=').map_or((long, None), |(name, value)| (name, Some(word.derive(value))));
        if let Some(entry) = self.find_long(name) {
            parsed.options.push((entry, attached.or_else(|| entry.needs_value().then(|| rest.next().cloned())?)));
        } else if let Some(negated) = name.strip_prefix("no-").and_then(|name| self.find_long(name)) {
            parsed.options.retain(|(entry, _)| *entry != negated);
        } else {
            parsed.unknown.push(word.clone());
        }
    }

    fn cluster<'a>(
        self,
        word: &Value,
        cluster: &str,
        rest: &mut impl Iterator<Item = &'a Value>,
        parsed: &mut ParsedArgs,
    ) {
        // No program has more short options than this, and a longer word must not cost more.
        const LONGEST: usize = 64;
        let mut is_known = true;
        for (start, letter) in cluster.char_indices().take(LONGEST) {
            let Some(entry) = self.entries().find(|entry| entry.is(letter.encode_utf8(&mut [0; 4]))) else {
                is_known = false;
                continue;
            };
            if entry.takes_value() {
                let attached = cluster.get(start + letter.len_utf8()..).filter(|value| !value.is_empty());
                let value = attached
                    .map(|value| word.derive(value))
                    .or_else(|| entry.needs_value().then(|| rest.next().cloned())?);
                parsed.options.push((entry, value));
                break;
            }
            parsed.options.push((entry, None));
        }
        parsed.unknown.extend((!is_known).then(|| word.clone()));
    }
}

impl ParsedArgs {
    /// Whether any of these options was given. Here and below, `names` are parted by spaces.
    pub fn has(&self, names: &str) -> bool {
        self.last_of(names).is_some()
    }

    pub fn count(&self, names: &str) -> usize {
        self.each(names).count()
    }

    /// Which of these options was given last.
    pub fn last_of<'n>(&self, names: &'n str) -> Option<&'n str> {
        self.each(names).next_back().map(|(name, _)| name)
    }

    pub fn value(&self, names: &str) -> Option<&Value> {
        self.each(names).rev().find_map(|(_, value)| value)
    }

    pub fn values(&self, names: &str) -> Vec<Value> {
        self.each(names).filter_map(|(_, value)| value.cloned()).collect()
    }

    /// Each use of these options in order, with its value.
    pub fn each<'n>(&self, names: &'n str) -> impl DoubleEndedIterator<Item = (&'n str, Option<&Value>)> {
        let named = move |entry: Entry| names.split_ascii_whitespace().find(|name| entry.is(name));
        self.options.iter().filter_map(move |(entry, value)| Some((named(*entry)?, value.as_ref())))
    }

    /// The operands after the first `count`.
    pub fn after(&self, count: usize) -> &[Value] {
        self.operands.get(count..).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE: Options = Options::new("f|force forward t|target= i|in-place=? n");

    fn shown(options: Options, line: &str) -> String {
        let parsed = options.parse(&line.split(' ').map(Value::from).collect::<Vec<_>>());
        let option =
            |(name, value): (&str, Option<&Value>)| value.map_or(name.to_owned(), |value| format!("{name}={value}"));
        let options: Vec<_> = parsed.each("f forward t i n").map(option).collect();
        format!("{} / {}", options.join(" "), Value::join(&parsed.operands, " "))
    }

    #[test]
    fn options_are_read_as_getopt_reads_them() {
        for (line, expected) in [
            ("-fn a", "f n / a"),
            ("a -t dir b", "t=dir / a b"),
            ("-ftdir a", "f t=dir / a"),
            ("-ft -n", "f t=-n / "),
            ("--target dir --target=other", "t=dir t=other / "),
            ("-i a", "i / a"),
            ("-ni.bak --in-place=~ a", "n i=.bak i=~ / a"),
            ("--tar dir --forc --for", "t=dir f / "),
            ("-f --no-force a", " / a"),
            ("a -- -f -", " / a -f -"),
            ("-xf --other a", "f / a"),
            ("-t", "t / "),
        ] {
            assert_eq!(shown(TABLE.abbreviated(), line), expected, "{line}");
        }
    }

    #[test]
    fn a_program_may_read_them_otherwise() {
        assert_eq!(shown(TABLE, "--tar dir"), " / dir");
        assert_eq!(shown(TABLE.on_bsd("t"), "-t dir"), "t / dir");
        assert_eq!(shown(TABLE.in_order(), "-f a -n"), "f / a -n");
        assert_eq!(shown(TABLE.single_dash(), "-force -target=dir -t other -fn"), "f t=dir t=other / ");
    }
}
