//! The most that an awk program can print when each of its rules has a pattern, as in `awk '/##/ {print $1}'`.

use regex::RegexSet;

use super::options::Options;
use super::process::{Process, terminated};
use crate::sim::world::Stream;

const AWK: Options = Options::new("F= v=");
/// With these a rule sees other text than the lines that its pattern matches.
const READS_OTHERWISE: [&str; 3] = ["getline", "RS", "IGNORECASE"];

/// The lines that a rule is run on. `None` for any other program.
pub fn matched_lines(process: &Process, input: &Stream) -> Option<Stream> {
    if !process.name.ends_with("awk") {
        return None;
    }
    let parsed = AWK.parse(process.args);
    let reads_otherwise = process.args.iter().any(|word| READS_OTHERWISE.iter().any(|name| word.contains(name)));
    if reads_otherwise || !parsed.unknown.is_empty() {
        return None;
    }
    let patterns = patterns(parsed.operands.first()?.exact()?)?;
    Some(input.filtered(process.name, move |text| {
        let patterns = RegexSet::new(&patterns).ok()?;
        let lines = text.known()?.split_terminator('\n').filter(|line| patterns.is_match(line));
        Some(terminated(&lines.map(|line| text.derive(line)).collect::<Vec<_>>(), "\n"))
    }))
}

fn patterns(mut program: &str) -> Option<Vec<String>> {
    let mut patterns = Vec::new();
    loop {
        program = program.trim_start_matches([' ', '\t', '\n', '\\', ';']);
        if program.is_empty() {
            return (!patterns.is_empty()).then_some(patterns);
        }
        let action = if let Some(action) = program.strip_prefix("BEGIN") {
            action
        } else {
            let (pattern, action) = program.strip_prefix('/')?.split_once('/')?;
            patterns.push(pattern.to_owned());
            action
        };
        program = after_action(action.trim_start_matches([' ', '\t']).strip_prefix('{')?)?;
    }
}

/// The text after the brace that closes an action.
fn after_action(text: &str) -> Option<&str> {
    let (mut depth, mut is_quoted, mut chars) = (1_usize, false, text.chars());
    while depth > 0 {
        match chars.next()? {
            '\\' => _ = chars.next(),
            '"' => is_quoted = !is_quoted,
            '{' if !is_quoted => depth += 1,
            '}' if !is_quoted => depth -= 1,
            _ => {}
        }
    }
    Some(chars.as_str())
}
