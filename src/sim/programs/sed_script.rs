//! What sed prints for a script of substitutions, deletions and prints, each with at most one pattern as its address.

use regex::bytes::Regex;

use crate::model::effect::{Needle, Syntax};
use crate::model::value::Value;
use crate::sim::world::Stream;

const MOST_COMMANDS: usize = 8;
const LONGEST_TEXT: usize = 1 << 16;
const LONGEST_REPLACEMENT: usize = 256;

struct Command {
    address: Option<String>,
    is_negated: bool,
    action: Action,
}

enum Action {
    /// `new` is in the syntax of the `regex` crate.
    Substitute {
        old: String,
        new: String,
        is_global: bool,
        prints: bool,
    },
    Delete,
    Print,
}

/// `None` for a script that does anything else. `is_quiet` is `-n`.
pub fn output(script: &Value, syntax: Syntax, is_quiet: bool, input: &Stream) -> Option<Stream> {
    let commands = parse(script.exact()?)?;
    Some(input.filtered("sed", move |text| {
        let compile = |pattern: &str| Needle::new(vec![pattern.into()], syntax).regex(text.len());
        let compiled = |command: &Command| {
            let address = command.address.as_deref().map_or(Some(None), |pattern| compile(pattern).map(Some))?;
            let old = if let Action::Substitute { old, .. } = &command.action { Some(compile(old)?) } else { None };
            Some([address, old])
        };
        let patterns = commands.iter().map(compiled).collect::<Option<Vec<_>>>()?;
        let mut printed = Vec::new();
        for line in text.known().filter(|text| text.len() <= LONGEST_TEXT)?.split_terminator('\n') {
            edit(line, commands.iter().zip(&patterns), is_quiet, &mut printed)?;
        }
        Some(text.derive(Value::from_bytes(&printed).into_string()))
    }))
}

/// `None` once the text has grown past all bounds.
fn edit<'a>(
    line: &str,
    commands: impl Iterator<Item = (&'a Command, &'a [Option<Regex>; 2])>,
    is_quiet: bool,
    printed: &mut Vec<u8>,
) -> Option<()> {
    let mut line = line.as_bytes().to_vec();
    let mut print = |line: &[u8]| {
        printed.extend(line.iter().chain(b"\n"));
        (printed.len() <= LONGEST_TEXT * LONGEST_REPLACEMENT).then_some(())
    };
    for (command, [address, old]) in commands {
        if address.as_ref().is_some_and(|address| address.is_match(&line) == command.is_negated) {
            continue;
        }
        match (&command.action, old) {
            (Action::Delete, _) => return Some(()),
            (Action::Substitute { new, is_global, prints, .. }, Some(old)) if old.is_match(&line) => {
                (line.len() <= LONGEST_TEXT).then_some(())?;
                line = old.replacen(&line, usize::from(!is_global), new.as_bytes()).into_owned();
                if *prints {
                    print(&line)?;
                }
            }
            (Action::Print, _) => print(&line)?,
            (Action::Substitute { .. }, _) => {}
        }
    }
    if is_quiet { Some(()) } else { print(&line) }
}

fn parse(script: &str) -> Option<Vec<Command>> {
    let (mut commands, mut rest) = (Vec::new(), script);
    loop {
        rest = rest.trim_start_matches([';', '\n', ' ']);
        if rest.is_empty() || commands.len() == MOST_COMMANDS {
            return rest.is_empty().then_some(commands);
        }
        let address =
            if skip(&mut rest, '/') { Some(until(&mut rest, '/').filter(|own| !own.is_empty())?) } else { None };
        let is_negated = address.is_some() && skip(&mut rest, '!');
        rest = rest.trim_start();
        let action = match next(&mut rest)? {
            'd' => Action::Delete,
            'p' => Action::Print,
            's' => {
                let delimiter = next(&mut rest)?;
                let old = until(&mut rest, delimiter).filter(|old| !old.is_empty())?;
                let new = replacement(&until(&mut rest, delimiter)?)?;
                let flags;
                (flags, rest) = rest.split_at(rest.find(|c| !matches!(c, 'g' | 'p')).unwrap_or(rest.len()));
                Action::Substitute { old, new, is_global: flags.contains('g'), prints: flags.contains('p') }
            }
            _ => return None,
        };
        if !(rest.trim_start_matches(' ').is_empty() || rest.trim_start_matches(' ').starts_with([';', '\n'])) {
            return None;
        }
        commands.push(Command { address, is_negated, action });
    }
}

fn next(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = rest.get(first.len_utf8()..)?;
    Some(first)
}

fn skip(rest: &mut &str, wanted: char) -> bool {
    rest.starts_with(wanted) && next(rest).is_some()
}

fn until(rest: &mut &str, delimiter: char) -> Option<String> {
    let mut taken = String::new();
    loop {
        match next(rest)? {
            c if c == delimiter => return Some(taken),
            '\\' if delimiter == '/' && skip(rest, '/') => taken.push('/'),
            '\\' => taken.extend(['\\', next(rest).filter(|&escaped| escaped != delimiter)?]),
            c => taken.push(c),
        }
    }
}

fn replacement(mut spelled: &str) -> Option<String> {
    let mut new = String::new();
    (spelled.len() < LONGEST_REPLACEMENT).then_some(())?;
    while let Some(c) = next(&mut spelled) {
        match (c, if c == '\\' { next(&mut spelled) } else { None }) {
            ('&', _) => new.push_str("${0}"),
            ('$', _) => new.push_str("$$"),
            (_, Some(group @ '0'..='9')) => new.extend(['$', '{', group, '}']),
            (_, Some(literal @ ('&' | '\\' | '*' | '.'))) => new.push(literal),
            (_, Some(_)) => return None,
            (c, None) => new.push(c),
        }
    }
    // Each reference may copy the whole line.
    (new.matches("${").count() <= 4).then_some(new)
}
