//! zsh's glob qualifiers, such as the `(.N)` of `*(.N)`. A file that a qualifier cannot be told of is kept.

use std::cmp::{Ordering, Reverse};
use std::fs::Metadata;
use std::path::Path;

use crate::model::value::Value;
use crate::platform::files;
use crate::sim::shell::posix::zsh_syntax::{Modifier, read_modifiers};
use crate::sim::world::{Kind, Links, View};

#[derive(Default)]
pub struct Qualifiers {
    /// A file must pass all the tests of any one list.
    choices: Vec<Vec<Test>>,
    order: Option<(Order, Direction)>,
    /// Counted from 1, or from the end if negative.
    range: Option<(i64, i64)>,
    pub may_match_nothing: bool,
    pub matches_hidden: bool,
    pub runs_code: bool,
    pub modifiers: Vec<Modifier>,
}

struct Test {
    property: Property,
    is_negated: bool,
    links: Links,
}

enum Property {
    Kind(Kind),
    Executable,
    /// A folder that is not empty.
    Full,
    Size(Comparison),
    /// The time since the last change.
    Age(Comparison),
    Other,
}

struct Comparison {
    /// In bytes or seconds.
    unit: u64,
    count: u64,
    wanted: Ordering,
}

#[derive(Clone, Copy)]
enum Order {
    Name,
    Newest,
    Smallest,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    Backwards,
}

const SIZE_UNITS: [(char, u64); 7] =
    [('k', 1 << 10), ('K', 1 << 10), ('m', 1 << 20), ('M', 1 << 20), ('g', 1 << 30), ('G', 1 << 30), ('p', 512)];
const DAY: u64 = 24 * 60 * 60;
const TIME_UNITS: [(char, u64); 6] = [('M', 30 * DAY), ('w', 7 * DAY), ('d', DAY), ('h', 60 * 60), ('m', 60), ('s', 1)];

impl Qualifiers {
    /// A pattern without its qualifiers, and those. A last group with `|` or `~` is part of the pattern.
    pub fn split_off(pattern: &str) -> (&str, Option<Self>) {
        let split = pattern.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).filter(|(before, inside)| {
            !before.is_empty() && !before.ends_with('\\') && !inside.ends_with('\\') && !inside.contains(['|', '~'])
        });
        match split
            .and_then(|(before, inside)| Some((before, Self::read(inside.strip_prefix("#q").unwrap_or(inside))?)))
        {
            Some((before, qualifiers)) => (before, Some(qualifiers)),
            None => (pattern, None),
        }
    }

    fn read(mut rest: &str) -> Option<Self> {
        let (mut qualifiers, mut tests) = (Self::default(), Vec::new());
        let (mut is_negated, mut links) = (false, Links::Keep);
        while let Some(letter) = rest.chars().next().filter(|&letter| letter != ':') {
            rest = &rest[letter.len_utf8()..];
            let mut test = |property| tests.push(Test { property, is_negated, links });
            match letter {
                '.' => test(Property::Kind(Kind::File)),
                '/' => test(Property::Kind(Kind::Folder)),
                '@' => test(Property::Kind(Kind::Link)),
                '=' | 'p' | '%' => test(Property::Kind(Kind::Special)),
                '*' => test(Property::Executable),
                'F' => test(Property::Full),
                'L' => test(Property::Size(Comparison::read(&mut rest, &SIZE_UNITS, 1)?)),
                'm' => test(Property::Age(Comparison::read(&mut rest, &TIME_UNITS, DAY)?)),
                'a' | 'c' | 'l' | 'Y' => test(Comparison::read(&mut rest, &TIME_UNITS, DAY).map(|_| Property::Other)?),
                'r' | 'w' | 'x' | 'R' | 'W' | 'X' | 'A' | 'I' | 'E' | 'U' | 'G' | 's' | 'S' | 't' => {
                    test(Property::Other)
                }
                // These take an argument of their own form, so nothing after them is read.
                'e' | '+' | 'u' | 'g' | 'f' | 'd' | 'P' => {
                    test(Property::Other);
                    qualifiers.runs_code = matches!(letter, 'e' | '+');
                    qualifiers.matches_hidden |= rest.ends_with('D');
                    rest = "";
                }
                '^' => is_negated = !is_negated,
                '-' => links = if links == Links::Keep { Links::Follow } else { Links::Keep },
                ',' => {
                    qualifiers.choices.push(std::mem::take(&mut tests));
                    (is_negated, links) = (false, Links::Keep);
                }
                'N' => qualifiers.may_match_nothing = !is_negated,
                'D' => qualifiers.matches_hidden = !is_negated,
                'n' => qualifiers.order = Some((Order::Other, Direction::Forwards)),
                'M' | 'T' => {}
                'o' | 'O' => {
                    let (key, after) = rest.split_at_checked(1)?;
                    let order = match key {
                        "n" => Order::Name,
                        "m" => Order::Newest,
                        "L" => Order::Smallest,
                        _ => Order::Other,
                    };
                    let direction =
                        if (letter == 'O') == is_negated { Direction::Forwards } else { Direction::Backwards };
                    qualifiers.order.get_or_insert((order, direction));
                    rest = after;
                }
                '[' => {
                    let (range, after) = rest.split_once(']')?;
                    let (first, last) = range.split_once(',').unwrap_or((range, range));
                    qualifiers.range = first.parse().ok().zip(last.parse().ok());
                    rest = after;
                }
                _ => return None,
            }
        }
        qualifiers.choices.push(tests);
        qualifiers.modifiers = read_modifiers(rest, true).0;
        Some(qualifiers)
    }

    pub fn select(&self, view: &View, cwd: &Value, mut paths: Vec<Value>) -> Vec<Value> {
        let mut is_decided = true;
        paths.retain(|word| {
            let mut holds = |test: &Test| {
                let holds = test.property.holds(view, &view.target(cwd, word, test.links).path);
                is_decided &= holds.is_some();
                holds != Some(test.is_negated)
            };
            !word.is_known() || self.choices.iter().any(|tests| tests.iter().all(&mut holds))
        });
        let metadata = |word: &Value| view.metadata(&view.target(cwd, word, Links::Keep).path);
        let (order, direction) = self.order.unwrap_or((Order::Name, Direction::Forwards));
        paths.sort_by(|one, other| (**one).cmp(other));
        match order {
            Order::Name => {}
            Order::Newest => paths.sort_by_cached_key(|word| metadata(word).map(|file| Reverse(file.modified().ok()))),
            Order::Smallest => paths.sort_by_cached_key(|word| metadata(word).as_ref().map(Metadata::len)),
            Order::Other => is_decided = false,
        }
        if direction == Direction::Backwards {
            paths.reverse();
        }
        match self.range {
            Some((first, last)) if is_decided => from_one(&paths, first, last).to_vec(),
            _ => paths,
        }
    }
}

/// The items from `first` to `last`, counted from 1, or from the end if negative.
pub fn from_one<T>(items: &[T], first: i64, last: i64) -> &[T] {
    let count = i64::try_from(items.len()).unwrap_or(i64::MAX);
    let place = |index: i64| if index < 0 { count.saturating_add(index) + 1 } else { index };
    let (start, end) = (place(first).max(1) - 1, place(last).clamp(0, count));
    items.get(start as usize..end as usize).unwrap_or_default()
}

impl Property {
    fn holds(&self, view: &View, path: &Path) -> Option<bool> {
        Some(match self {
            Self::Kind(kind) => view.kind(path) == Some(*kind),
            Self::Executable => view.kind(path) == Some(Kind::File) && files::is_executable(&view.metadata(path)?),
            Self::Full => view.is_folder(path) && !view.children(path).ok()?.is_empty(),
            Self::Size(size) => view.metadata(path)?.len().div_ceil(size.unit).cmp(&size.count) == size.wanted,
            Self::Age(age) => {
                let seconds = view.metadata(path)?.modified().ok()?.elapsed().unwrap_or_default().as_secs();
                (seconds / age.unit).cmp(&age.count) == age.wanted
            }
            Self::Other => return None,
        })
    }
}

impl Comparison {
    /// Reads a unit, a sign and a count, as in `h-2`.
    fn read(rest: &mut &str, units: &[(char, u64)], usual_unit: u64) -> Option<Self> {
        let named = units.iter().find_map(|(letter, unit)| Some((*unit, rest.strip_prefix(*letter)?)));
        let (unit, text) = named.unwrap_or((usual_unit, rest));
        let (wanted, text) = match text.split_at_checked(1)? {
            ("+", digits) => (Ordering::Greater, digits),
            ("-", digits) => (Ordering::Less, digits),
            _ => (Ordering::Equal, text),
        };
        let (digits, after) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        *rest = after;
        Some(Self { unit, count: digits.parse().ok()?, wanted })
    }
}
