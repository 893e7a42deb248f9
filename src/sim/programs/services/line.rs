//! Reads a tool's command line: which verb it is, with which options and operands.

use std::rc::Rc;

use super::catalog;
use super::tool::{Does, List, Operand, Syntax, Tool, Verb};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::options::{Options, ParsedArgs};

#[derive(Clone)]
pub struct Line {
    pub tool: &'static Tool,
    /// [`Verb::DEFAULT`] for one that the tool's file does not list.
    pub verb: &'static Verb,
    is_listed: bool,
    pub does: Does,
    /// The words that say which verb it is. They are safe to quote.
    pub label: Vec<String>,
    /// The operands after the verb, and before any `--`.
    pub operands: Vec<Value>,
    pub after_dashes: Vec<Value>,
    /// The tool's options, and then the verb's own.
    levels: Vec<Rc<ParsedArgs>>,
}

impl Line {
    pub fn read(tool: &'static Tool, words: &[Value], has_input: bool) -> Self {
        let start = Self {
            tool,
            verb: &Verb::DEFAULT,
            is_listed: false,
            does: tool.otherwise,
            label: Vec::new(),
            operands: Vec::new(),
            after_dashes: Vec::new(),
            levels: Vec::new(),
        };
        let mut line = start.continued(tool, words, has_input);
        if line.is_dry_run() {
            line.does = Does::Read;
        }
        line
    }

    fn continued(mut self, tool: &'static Tool, words: &[Value], has_input: bool) -> Self {
        let options = Options::new(tool.options.0);
        let parsed = Rc::new(match tool.syntax {
            Syntax::OptionsFirst => options.in_order().parse(words),
            Syntax::SingleDash => options.single_dash().parse(&with_values_attached(tool, words)),
            Syntax::Usual | Syntax::Valued => options.parse(&with_values_attached(tool, words)),
        });
        (self.tool, self.verb, self.is_listed) = (tool, &Verb::DEFAULT, false);
        self.levels.push(Rc::clone(&parsed));
        let prefix = tool.prefixes.iter().find_map(|prefix| fit(prefix, &parsed.operands));
        let operands = parsed.after(prefix.map_or(0, |fitted| fitted.end));

        for verb in tool.verbs {
            let fitted = match verb.words.is_empty() {
                true => Some(Fitted::default()),
                false => verb.words.iter().find_map(|words| fit(words, operands)),
            };
            let Some(fitted) = fitted else { continue };
            let mut line = Self { verb, is_listed: true, does: verb.does, ..self.clone() };
            line.label.extend(fitted.words.into_iter().filter(|word| is_plain_word(word)).map(str::to_owned));
            let rest = operands.get(fitted.end..).unwrap_or_default();
            if let Some(next) = catalog::tool(verb.continues_as) {
                return line.continued(next, rest, has_input);
            }
            line.take_operands(&parsed, rest);
            let last = line.after_dashes.last().or(line.operands.last());
            let ends_rightly = last.is_some_and(|last| verb.last.iter().any(|end| pattern::matches(end, last)));
            if (verb.last.is_empty() || ends_rightly)
                && (verb.with.is_empty() || line.holds_any(verb.with))
                && !line.holds_any(verb.without)
                && (has_input || !verb.has_input)
            {
                return line;
            }
        }
        let verb_words = operands.iter().take(tool.verb_words).take_while(|word| is_plain_word(word));
        self.label.extend(verb_words.map(Value::to_string));
        self.does = if operands.is_empty() && tool.verb_words > 0 { Does::Read } else { tool.otherwise };
        self.take_operands(&parsed, operands.get(usize::from(tool.verb_words > 0)..).unwrap_or_default());
        self
    }

    /// `rest` is the end of the operands of `parsed`.
    fn take_operands(&mut self, parsed: &ParsedArgs, rest: &[Value]) {
        if self.tool.syntax == Syntax::OptionsFirst {
            let options =
                Options::new(if self.verb.options.is_empty() { self.tool.options } else { self.verb.options }.0);
            let own = if self.verb.runs.is_some() { options.in_order() } else { options }.parse(rest);
            self.operands.clone_from(&own.operands);
            self.levels.push(Rc::new(own));
        } else {
            let after_dashes = parsed.before_dashes.map_or(0, |before| parsed.operands.len() - before);
            let (before, after) = rest.split_at(rest.len().saturating_sub(after_dashes));
            (self.operands, self.after_dashes) = (before.to_vec(), after.to_vec());
        }
    }

    /// Whether the tool only prints its help or its version. With anything else, `--version` is a verb's option.
    pub fn asks_for_help(&self) -> bool {
        let mut undeclared = self.levels.iter().flat_map(|level| &level.unknown);
        undeclared.any(|word| matches!(&**word, "--help" | "-help" | "-h" | "-?"))
            || self.levels.first().is_some_and(|level| match level.operands.first() {
                Some(first) => *first == "help",
                None => level.unknown.iter().any(|word| *word == "--version"),
            })
    }

    /// Each use of an option, with the name that it has there and its value. `name` may have wildcards.
    fn uses(&self, name: &'static str) -> Vec<(&str, Option<Value>)> {
        let mut uses = Vec::new();
        for level in &self.levels {
            // Programs written in Go take `-n=value`.
            let plain = |value: &Value| value.derive(value.strip_prefix('=').unwrap_or(value));
            uses.extend(level.each(name).map(|(name, value)| (name, value.map(plain))));
            for word in &level.unknown {
                let typed = word.trim_start_matches('-');
                let (own, value) = typed.split_once('=').map_or((typed, None), |(own, value)| (own, Some(value)));
                if pattern::matches(name, own) {
                    uses.push((own, value.map(|value| word.derive(value))));
                }
            }
        }
        uses
    }

    /// The values of these options, each with its option as a user writes it.
    pub fn named_values(&self, names: List) -> Vec<(String, Value)> {
        let uses = names.iter().flat_map(|name| self.uses(name));
        uses.filter_map(|(name, value)| Some((self.spelled(name), value?))).collect()
    }

    pub fn values(&self, names: List) -> Vec<Value> {
        names.iter().flat_map(|name| self.uses(name)).filter_map(|(_, value)| value).collect()
    }

    pub fn value(&self, name: &'static str) -> Option<Value> {
        self.values(List(name)).pop()
    }

    pub fn holds(&self, condition: &'static str) -> bool {
        match condition.split_once('=') {
            Some((name, wanted)) => self.values(List(name)).iter().any(|value| pattern::matches(wanted, value)),
            None => self.uses(condition).pop().is_some_and(|(_, value)| {
                value.is_none_or(|value| !matches!(&*value.to_lowercase(), "false" | "none" | "0"))
            }),
        }
    }

    pub fn operand(&self) -> Operand {
        self.verb.operand.or(self.tool.operand).unwrap_or(Operand::None)
    }

    pub fn is_described(&self) -> bool {
        self.is_listed || self.tool.otherwise != Does::Read
    }

    pub fn is_dry_run(&self) -> bool {
        self.holds_any(self.tool.dry_runs)
    }

    fn holds_any(&self, conditions: List) -> bool {
        conditions.iter().any(|condition| self.holds(condition))
    }

    /// The first of these conditions that holds, as a user writes it.
    pub fn first_holding(&self, conditions: List) -> Option<String> {
        let condition = conditions.iter().find(|condition| self.holds(condition))?;
        let has_pattern = pattern::has_wildcard(condition);
        Some(self.spelled(if has_pattern { condition.split('=').next()? } else { condition }))
    }

    fn spelled(&self, name: &str) -> String {
        let has_one_dash = name.len() == 1 || self.tool.syntax == Syntax::SingleDash;
        format!("{}{name}", if has_one_dash { "-" } else { "--" })
    }
}

/// Joins `--name value` for the options that take a value without being listed.
fn with_values_attached(tool: &Tool, words: &[Value]) -> Vec<Value> {
    let takes_value = |word: &str| {
        let name = word.trim_start_matches('-');
        let is_long = word.starts_with("--") || (word.starts_with('-') && tool.syntax == Syntax::SingleDash);
        let is_listed = || tool.options.iter().any(|entry| entry.split(['|', '=']).any(|own| own == name));
        let mut read = tool.targets.iter().flat_map(|source| source.options.iter().chain([source.file_option]));
        is_long
            && !name.contains('=')
            && !name.starts_with("no-")
            && !is_listed()
            && (read.any(|own| pattern::matches(own, name)) || (tool.syntax == Syntax::Valued && name != "help"))
    };
    let (mut attached, mut rest) = (Vec::new(), words.iter().peekable());
    while let Some(word) = rest.next_if(|word| **word != "--") {
        match rest.next_if(|next| !next.starts_with('-') && takes_value(word)) {
            Some(value) => attached.push(Value::join([word, value], "=")),
            None => attached.push(word.clone()),
        }
    }
    attached.extend(rest.cloned());
    attached
}

#[derive(Default)]
struct Fitted<'a> {
    /// The operands that the pattern names.
    words: Vec<&'a str>,
    /// How many operands it covers.
    end: usize,
}

fn fit<'a>(words: &str, operands: &'a [Value]) -> Option<Fitted<'a>> {
    let (mut fitted, mut may_skip) = (Fitted::default(), false);
    for wanted in words.split(' ') {
        let rest = operands.get(fitted.end..).unwrap_or_default();
        match wanted {
            "**" => may_skip = true,
            "$" if rest.is_empty() => {}
            "$" => return None,
            _ => {
                let reach = if std::mem::take(&mut may_skip) { rest.len() } else { 1 };
                let skipped = rest.iter().take(reach).position(|word| pattern::matches(wanted, word))?;
                fitted.words.extend(rest.iter().take(skipped + 1).map(|word| &**word));
                fitted.end += skipped + 1;
            }
        }
    }
    Some(fitted)
}

/// Whether a word looks like a subcommand, and so holds no URL, path or credential.
fn is_plain_word(word: &str) -> bool {
    const LONGEST: usize = 48;
    word.len() <= LONGEST
        && word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_' | ':' | '.'))
}
