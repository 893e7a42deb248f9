//! Globs with more than `*`, `?` and `[…]`: bash's `@(a|b)`, and zsh's `(a|b)`, `<1-9>`, `^a`, `a~b` and `a#`.
//!
//! The disk is listed with a plain glob that matches more, and regular expressions pick from the result.

use regex::{Regex, RegexBuilder};

use crate::model::limits::Limit;
use crate::sim::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Bash,
    Zsh,
    ZshExtended,
}

pub struct GroupPattern {
    /// A plain glob that matches at least as much.
    pub wider: String,
    pub names_hidden_files: bool,
    /// `None` where the pattern is not understood, so that all of the wider glob counts.
    wanted: Option<Regex>,
    unwanted: Vec<Regex>,
}

const ANY_NAME: &str = "[^/]*";
const ANY_FOLDERS: &str = "(?:[^/]+/)*";

impl GroupPattern {
    /// `None` for a plain glob.
    pub fn read(pattern: &str, syntax: Syntax, world: &World) -> Result<Option<Self>, Limit> {
        /// What compiling one regular expression counts for, in bytes.
        const COST: usize = 1 << 16;
        if !is_grouped(pattern, syntax) && !pattern.contains("***/") {
            return Ok(None);
        }
        let pattern = pattern.replace("***/", "**/").replace("(*/)#", "**/");
        let mut halves =
            if syntax == Syntax::ZshExtended { split_outside_groups(&pattern, '~') } else { vec![&*pattern] };
        let names = split_outside_groups(halves.remove(0), '/');
        world.spend_bytes((names.len() + halves.len()) * COST)?;
        // The expression for the whole path, in which the name at `negated` matches what it should not.
        let whole = |negated: Option<usize>| {
            let mut expression = String::new();
            for (index, name) in names.iter().enumerate() {
                let is_last = index + 1 == names.len();
                if *name == "**" && !is_last {
                    expression.push_str(ANY_FOLDERS);
                    continue;
                }
                match negation(name, syntax) {
                    Some(inside) if negated == Some(index) => {
                        expression.push_str(&translate(inside, syntax, ANY_NAME)?)
                    }
                    Some(_) => expression.push_str(ANY_NAME),
                    None => expression.push_str(&translate(name, syntax, ANY_NAME)?),
                }
                expression.push_str(if is_last { "" } else { "/" });
            }
            compile(&expression)
        };
        let negated = (0..names.len()).filter(|&index| negation(names[index], syntax).is_some());
        let excluded = halves.iter().filter_map(|half| compile(&translate(&half.replace("**/", "*"), syntax, ".*")?));
        let widened = |name: &&str| match is_grouped(name, syntax) {
            true if name.starts_with('.') => ".*".to_owned(),
            true => "*".to_owned(),
            false => (*name).to_owned(),
        };
        let may_be_hidden = |name: &&str| {
            name.trim_start_matches(['@', '+', '?']).starts_with('(') && (name.contains("(.") || name.contains("|."))
        };
        Ok(Some(Self {
            wider: names.iter().map(widened).collect::<Vec<_>>().join("/"),
            names_hidden_files: names.iter().any(may_be_hidden),
            wanted: whole(None),
            unwanted: negated.filter_map(|index| whole(Some(index))).chain(excluded).collect(),
        }))
    }

    pub fn matches(&self, path: &str) -> bool {
        self.wanted.as_ref().is_none_or(|wanted| wanted.is_match(path))
            && !self.unwanted.iter().any(|unwanted| unwanted.is_match(path))
    }
}

/// The characters that no backslash quotes, with their places.
fn unquoted(pattern: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    pattern.char_indices().filter(move |&(_, c)| {
        let was_quoted = is_quoted;
        is_quoted = !was_quoted && c == '\\';
        !was_quoted
    })
}

fn is_grouped(pattern: &str, syntax: Syntax) -> bool {
    unquoted(pattern).any(|(at, c)| match c {
        '(' => syntax != Syntax::Bash || pattern[..at].ends_with(['*', '?', '+', '@', '!']),
        '<' => syntax != Syntax::Bash,
        '^' | '#' | '~' => syntax == Syntax::ZshExtended,
        _ => false,
    })
}

fn split_outside_groups(pattern: &str, separator: char) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in unquoted(pattern) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if c == separator && depth == 0 => {
                pieces.push(&pattern[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&pattern[start..]);
    pieces
}

/// What a name must not match, if that is all that it says.
fn negation(name: &str, syntax: Syntax) -> Option<&str> {
    match syntax {
        Syntax::Bash => name.strip_prefix("!(")?.strip_suffix(')').filter(|inside| !inside.contains('(')),
        Syntax::Zsh => None,
        Syntax::ZshExtended => name.strip_prefix('^'),
    }
}

/// `None` for a pattern that is not understood. `star` is what `*` stands for.
fn translate(pattern: &str, syntax: Syntax, star: &str) -> Option<String> {
    let (mut expression, mut rest, mut closers) = ("(?:".to_owned(), pattern, Vec::new());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '*' | '?' | '+' | '@' | '!' if syntax == Syntax::Bash && rest.starts_with('(') => {
                closers.push(match c {
                    '*' => ")*",
                    '?' => ")?",
                    '+' => ")+",
                    '@' => ")",
                    _ => return None,
                });
                expression.push_str("(?:");
                rest = &rest[1..];
            }
            '(' if rest.starts_with("#i)") => {
                expression.push_str("(?i)");
                rest = &rest["#i)".len()..];
            }
            '(' if rest.starts_with('#') => return None,
            '(' => {
                closers.push(")");
                expression.push_str("(?:");
            }
            ')' => expression.push_str(closers.pop()?),
            '|' => expression.push('|'),
            '*' => expression.push_str(star),
            '?' => expression.push_str("[^/]"),
            '[' => {
                let (class, after) = rest.split_once(']').filter(|(class, _)| !class.contains(['[', '\\']))?;
                let (negation, class) = class.strip_prefix(['!', '^']).map_or(("", class), |class| ("^", class));
                expression.push_str(&format!("[{negation}{class}]"));
                rest = after;
            }
            '<' if syntax != Syntax::Bash => {
                let (range, after) = rest.split_once('>')?;
                expression.push_str(&numbers(range));
                rest = after;
            }
            '#' if syntax == Syntax::ZshExtended => {
                expression.push(if rest.starts_with('#') { '+' } else { '*' });
                rest = rest.strip_prefix('#').unwrap_or(rest);
            }
            '^' | '~' if syntax == Syntax::ZshExtended => return None,
            '\\' => {
                let quoted = rest.chars().next()?;
                expression.push_str(&regex::escape(quoted.encode_utf8(&mut [0; 4])));
                rest = &rest[quoted.len_utf8()..];
            }
            plain => expression.push_str(&regex::escape(plain.encode_utf8(&mut [0; 4]))),
        }
    }
    Some(expression + ")")
}

/// The expression for a range such as `1-10`, either end of which may be open.
fn numbers(range: &str) -> String {
    let (low, high) = range.split_once('-').unwrap_or_default();
    let bound = |text: &str| text.parse::<u64>().ok().map(u128::from);
    let (mut next, mut choices) = (bound(low).unwrap_or(0), Vec::new());
    let last = bound(high).unwrap_or_else(|| {
        let digits = next.checked_ilog10().unwrap_or(0) + 1;
        choices.push(format!("[1-9][0-9]{{{digits},}}"));
        10_u128.pow(digits) - 1
    });
    // Each choice is the longest run of numbers that share their first digits, such as 300 to 399.
    while next <= last {
        let fits = |free: &u32| next > 0 && next % 10_u128.pow(*free) == 0 && next + 10_u128.pow(*free) - 1 <= last;
        let free = (1..).take_while(fits).last().unwrap_or(0);
        choices.push(format!("{}[0-9]{{{free}}}", next / 10_u128.pow(free)));
        next += 10_u128.pow(free);
    }
    if choices.is_empty() { "[0&&1]".to_owned() } else { format!("0*(?:{})", choices.join("|")) }
}

fn compile(expression: &str) -> Option<Regex> {
    const MOST_BYTES: usize = 1 << 18;
    RegexBuilder::new(&format!("^{expression}$")).size_limit(MOST_BYTES).build().ok()
}
