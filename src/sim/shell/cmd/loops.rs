//! `for`, over names, folders, numbers and lines.

use super::expand;
use super::interpreter::{Interpreter, States};
use super::state::State;
use super::syntax::{For, unquoted, words};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::platform::path::Notation;
use crate::sim::programs::{Wanted, matching};

/// The values of a loop's variables in one turn.
type Turn = Vec<Value>;

impl Interpreter<'_, '_> {
    pub(super) fn repeat(&mut self, mut state: State, whole: &For) -> Result<States, Limit> {
        let set = expand::as_run(self.world, &state, &whole.set)?;
        let turns = match () {
            () if whole.switches.contains('f') => self.lines(&mut state, &unquoted(&whole.setting), &set)?,
            () if whole.switches.contains('l') => numbers(&set).into_iter().map(|number| vec![number]).collect(),
            () => self.names(&mut state, whole, &set)?.into_iter().map(|name| vec![name]).collect(),
        };
        let is_certain = !self.world.has_unseen_changes() && turns.iter().flatten().all(Value::is_known);
        let mut ways = vec![state.clone()];
        for (count, mut turn) in turns.into_iter().enumerate() {
            let is_idle =
                count >= limits::LOOP_TURNS && ways.iter().all(|way| way.start.overlay.is(&state.start.overlay));
            if is_idle {
                turn.fill(self.world.rest_of_listing(&format!("%{}", whole.variable)));
            }
            self.context.spend_steps(1)?;
            for (letter, value) in (whole.variable..=char::MAX).zip(turn) {
                ways.iter_mut().for_each(|way| way.loop_variables.insert_mut(letter, value.clone()));
            }
            ways = self.list(ways, &whole.body);
            if is_idle {
                break;
            }
        }
        ways.iter_mut().for_each(|way| way.loop_variables = state.loop_variables.clone());
        ways.extend((!is_certain).then_some(state));
        Ok(self.merge_branches(ways))
    }

    fn names(&mut self, state: &mut State, whole: &For, set: &Value) -> Result<Vec<Value>, Limit> {
        let wanted = if whole.switches.contains('d') { Wanted::Folders } else { Wanted::Files };
        let (is_recursive, root) = (whole.switches.contains('r'), self.path(state, &whole.setting)?);
        let mut names = Vec::new();
        for word in words(set) {
            if !is_recursive && !word.contains(['*', '?']) {
                names.push(word);
                continue;
            }
            let path = unquoted(&word).normal_path(Notation::Windows, &state.start.cwd);
            // Under `/r`, a plain name is tried in every folder, and only those that are there matter.
            let wanted = if path.contains(['*', '?']) { wanted } else { Wanted::Both };
            let below = path.derive(path.trim_start_matches('/'));
            let path = if is_recursive { state.start.cwd.descend(&root).descend(&below) } else { path };
            names.extend(self.act(state, "for", |process| matching(process, &path, wanted, is_recursive)));
        }
        Ok(names)
    }

    /// `for /f`, over a string, the output of a command, or files.
    fn lines(&mut self, state: &mut State, options: &str, set: &Value) -> Result<Vec<Turn>, Limit> {
        let lower = options.to_ascii_lowercase();
        let (command_quote, string_quote) = if lower.contains("usebackq") { ('`', '\'') } else { ('\'', '"') };
        let inside = |quote: char| Some(set.derive(set.trim().strip_prefix(quote)?.strip_suffix(quote)?));
        let text = if let Some(command) = inside(command_quote) {
            let output =
                self.capture(state, |shell, inner| shell.script(State { arguments: [].into(), ..inner }, &command));
            output.read(self.world)?
        } else if let Some(text) = inside(string_quote) {
            text
        } else {
            let files = words(set).iter().map(|word| self.path(state, word)).collect::<Result<Vec<_>, _>>()?;
            self.act(state, "for", |process| process.read_all(&files))?.read(self.world)?
        };
        let option = |name: &str| Some(&options[lower.find(name)? + name.len()..]);
        let first_word = |name| option(name).map(|rest| rest.split(' ').next().unwrap_or_default());
        let delimiters = option("delims=").map_or(" \t", |rest| {
            rest.split_once(' ').filter(|(_, more)| !more.is_empty()).map_or(rest, |(own, _)| own)
        });
        let (tokens, skipped) =
            (first_word("tokens=").unwrap_or("1"), first_word("skip=").and_then(|count| count.parse().ok()));
        self.world.spend_bytes(text.lines().count().saturating_mul(MOST_TOKENS * size_of::<Value>()))?;
        let lines = text.lines().skip(skipped.unwrap_or(0)).filter(|line| !line.is_empty() && !line.starts_with(';'));
        Ok(lines.map(|line| fields(&text.derive(line), delimiters, tokens)).collect())
    }
}

const MOST_TOKENS: usize = 31;

/// The fields that `tokens=1,3-4*` picks.
fn fields(line: &Value, delimiters: &str, tokens: &str) -> Turn {
    let is_delimiter = |c: char| delimiters.contains(c);
    let ranges = tokens.trim_end_matches('*').split(',').filter_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse::<usize>().ok()?..=last.parse().ok()?)
    });
    let wanted: Vec<_> = ranges.flatten().take(MOST_TOKENS).collect();
    let (mut turn, mut rest) = (Turn::new(), line.trim_start_matches(is_delimiter));
    for number in 1..=wanted.iter().copied().max().unwrap_or(0).min(MOST_TOKENS) {
        let (field, after) = rest.split_once(is_delimiter).unwrap_or((rest, ""));
        turn.extend(wanted.contains(&number).then(|| line.derive(field)));
        rest = after.trim_start_matches(is_delimiter);
    }
    turn.extend(tokens.ends_with('*').then(|| line.derive(rest)));
    if !line.is_known() {
        turn.fill(line.clone());
    }
    turn
}

/// `for /l`, whose set is the start, the step and the end.
fn numbers(set: &Value) -> Vec<Value> {
    let given: Vec<i64> = words(set).iter().filter_map(|word| word.parse().ok()).collect();
    let all = match *given {
        [start, step, end] => {
            let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
            numbers
                .take_while(|number| if step < 0 { *number >= end } else { *number <= end })
                .take(limits::LOOP_TURNS)
                .collect()
        }
        _ => vec![0; limits::LOOP_TURNS],
    };
    if all.len() < limits::LOOP_TURNS {
        all.iter().map(|number| number.to_string().into()).collect()
    } else {
        vec![Value::unknown_number("for /l")]
    }
}
