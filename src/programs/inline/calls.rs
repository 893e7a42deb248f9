//! Finds the calls in inline code that open or remove a file or start a process.

use std::collections::BTreeMap;

use super::tables::{Act, Language, calls};
use super::tokens::{self, Token};
use crate::effect::{Copying, Effect, Writing};
use crate::limits::{self, Limit};
use crate::programs::copy::Transfer;
use crate::programs::{Process, lists, remove, sed};
use crate::text::Text;
use crate::world::{Globbing, Links};

#[derive(Clone, Default)]
enum Value {
    Text(Text),
    /// Python's `Path`, whose methods are not those of a string.
    Path(Text),
    List(Vec<Text>),
    /// A loop's variable, which is each of these in turn.
    Each(Vec<Text>),
    #[default]
    Other,
}

impl Value {
    fn text(&self) -> Option<&Text> {
        if let Self::Text(text) | Self::Path(text) = self { Some(text) } else { None }
    }

    fn word(&self) -> Text {
        self.text().cloned().unwrap_or_else(|| Text::unknown("{…}"))
    }
}

#[derive(Default)]
struct Arguments<'t> {
    positional: Vec<Value>,
    named: BTreeMap<&'t str, Value>,
}

struct Reader<'r, 't, 'a, 'w> {
    process: &'r mut Process<'a, 'w>,
    language: Language,
    tokens: &'r [Token<'t>],
    variables: BTreeMap<&'t str, Value>,
    last_opened: Option<Text>,
}

pub fn follow(process: &mut Process, language: Language, code: &Text) -> Result<(), Limit> {
    let tokens = tokens::split(language, code);
    if tokens.len() >= limits::CODE_TOKENS {
        return Err(Limit::CodeTokens);
    }
    let mut reader = Reader { process, language, tokens: &tokens, variables: BTreeMap::new(), last_opened: None };
    while let Some(left) = Some(reader.tokens.len()).filter(|&left| left > 0) {
        reader.expression(0)?;
        if reader.tokens.len() == left {
            reader.tokens.split_off_first();
        }
    }
    Ok(())
}

impl<'t> Reader<'_, 't, '_, '_> {
    fn skip(&mut self, mark: char) -> bool {
        self.tokens.first() == Some(&Token::Mark(mark)) && self.tokens.split_off_first().is_some()
    }

    fn expression(&mut self, depth: usize) -> Result<Value, Limit> {
        if depth > limits::NESTING {
            return Ok(Value::Other);
        }
        if let [Token::Name(name), Token::Mark('='), next, ..] = self.tokens
            && !matches!(next, Token::Mark('=' | '>' | '~'))
        {
            self.tokens = self.tokens.get(2..).unwrap_or_default();
            let value = self.expression(depth + 1)?;
            self.variables.insert(name, value);
            return Ok(Value::Other);
        }
        if let [Token::Name("for"), Token::Name(name), Token::Name("in"), rest @ ..] = self.tokens {
            self.tokens = rest;
            let items =
                if let Value::List(items) = self.expression(depth + 1)? { Value::Each(items) } else { Value::Other };
            self.variables.insert(name, items);
            return Ok(Value::Other);
        }
        let mut value = self.operand(depth)?;
        while let Some(&Token::Mark(operator @ ('+' | '/' | '%'))) = self.tokens.first() {
            self.skip(operator);
            value = match (value, self.operand(depth)?, operator) {
                (Value::Path(left), Value::Text(right) | Value::Path(right), '/') => Value::Path(left.descend(&right)),
                (Value::List(left), Value::List(right), '+') => Value::List([left, right].concat()),
                (Value::Text(left), Value::Text(right), '+') => Value::Text(Text::join([&left, &right], "")),
                _ => Value::Other,
            };
            self.spend(&value)?;
        }
        Ok(value)
    }

    fn spend(&self, value: &Value) -> Result<(), Limit> {
        match value {
            Value::List(items) | Value::Each(items) => self.process.view.world.spend_words(items),
            _ => self.process.view.world.spend_bytes(value.text().map_or(0, |text| text.len())),
        }
    }

    /// Puts into a string the variables that are known.
    fn interpolate(&self, pieces: &[(Text, &str)]) -> Result<Text, Limit> {
        let mut text = Text::default();
        for (literal, name) in pieces {
            let value = if name.is_empty() {
                Value::Text(Text::default())
            } else {
                self.variables.get(name.trim()).cloned().unwrap_or_default()
            };
            self.spend(&value)?;
            text.push(literal);
            text.push(&value.word());
        }
        Ok(text)
    }

    /// A literal or a name, with all the calls and members that follow it.
    fn operand(&mut self, depth: usize) -> Result<Value, Limit> {
        let (mut value, mut owner, mut name) = (Value::Other, "", "");
        match self.tokens {
            [Token::Mark(open @ ('(' | '[')), ..] => {
                self.skip(*open);
                let items = self.arguments(depth, true)?.positional;
                value = match &*items {
                    [only] if *open == '(' => only.clone(),
                    _ => Value::List(items.iter().map(Value::word).collect()),
                };
            }
            [Token::Mark(arrow @ ('<' | '>')), Token::String(file), rest @ ..]
                if self.language == Language::Awk && file.contains(['.', '/']) =>
            {
                self.tokens = rest;
                self.open(file, if *arrow == '<' { "r" } else { "w" });
            }
            [Token::Mark(_), ..] | [] => return Ok(Value::Other),
            [token, rest @ ..] => {
                self.tokens = rest;
                match token {
                    Token::String(text) => value = Value::Text(text.clone()),
                    Token::Template(pieces) => value = Value::Text(self.interpolate(pieces)?),
                    Token::Command(pieces) => _ = self.process.start_shell(self.interpolate(pieces)?),
                    Token::Name(word) => (name, value) = (word, self.variables.get(word).cloned().unwrap_or_default()),
                    Token::Mark(_) => {}
                }
            }
        }
        self.spend(&value)?;
        let mut receiver = Value::Other;
        loop {
            let is_bare_call = matches!(self.language, Language::Ruby | Language::Perl)
                && matches!(self.tokens.first(), Some(Token::String(_) | Token::Template(_) | Token::Name(_)))
                && self.act(owner, name, false).is_some();
            match self.tokens {
                [Token::Mark('[' | '{'), key, Token::Mark(']' | '}'), rest @ ..]
                | [Token::Mark('.'), key, rest @ ..]
                    if lists("env environ ENV $ENV", name) && key.spells("HOME") =>
                {
                    self.tokens = rest;
                    return Ok(Value::Text(self.home()));
                }
                [Token::Mark('.'), Token::Name(member), rest @ ..]
                | [Token::Mark(':'), Token::Mark(':'), Token::Name(member), rest @ ..] => {
                    (self.tokens, owner, name, receiver) = (rest, name, member, std::mem::take(&mut value));
                }
                _ if is_bare_call || self.tokens.first() == Some(&Token::Mark('(')) => {
                    self.skip('(');
                    let arguments = self.arguments(depth, !is_bare_call)?;
                    // `require('fs')` goes on as if it were called `fs`.
                    let module = arguments
                        .positional
                        .first()
                        .and_then(Value::text)
                        .filter(|_| name == "require" || name == "__import__");
                    let module = ["os", "shutil", "subprocess", "path", "child_process"]
                        .into_iter()
                        .find(|known| module.is_some_and(|text| text.ends_with(known)));
                    value = self.call(owner, name, std::mem::take(&mut receiver), arguments)?;
                    (owner, name) = ("", module.unwrap_or_default());
                }
                _ => return Ok(value),
            }
        }
    }

    /// Reads up to a closing bracket, or without one to the end of the statement.
    fn arguments(&mut self, depth: usize, is_bracketed: bool) -> Result<Arguments<'t>, Limit> {
        let (mut arguments, mut is_first, mut braces) = (Arguments::default(), true, 0_usize);
        while let Some(token) = self.tokens.first() {
            let left = self.tokens.len();
            match (token, self.tokens.get(1)) {
                (Token::Mark(')' | ']'), _) if is_bracketed => {
                    self.tokens.split_off_first();
                    break;
                }
                (Token::Mark(')' | ']' | '}' | ';' | '\n'), _) if !is_bracketed => break,
                (Token::Mark(','), _) => is_first = braces == 0,
                (Token::Mark('{'), _) => (braces, is_first) = (braces + 1, false),
                (Token::Mark('}'), _) => braces = braces.saturating_sub(1),
                (Token::Mark('\n'), _) => {}
                (Token::Name(name), Some(Token::Mark('=' | ':')))
                    if !matches!(self.tokens.get(2), Some(Token::Mark('=' | '>' | ':'))) =>
                {
                    self.tokens = self.tokens.get(2..).unwrap_or_default();
                    arguments.named.insert(name, self.expression(depth + 1)?);
                }
                _ => {
                    let value = self.expression(depth + 1)?;
                    // More after a value, as in `'a' if x else 'b'`, makes it something else.
                    match arguments.positional.last_mut() {
                        _ if std::mem::take(&mut is_first) => arguments.positional.push(value),
                        Some(last) if braces == 0 && self.language != Language::Perl => *last = Value::Other,
                        _ => {}
                    }
                }
            }
            if self.tokens.len() == left {
                self.tokens.split_off_first();
            }
        }
        Ok(arguments)
    }

    fn act(&self, owner: &str, name: &str, is_on_path: bool) -> Option<Act> {
        let is_it = |call: &str| match call.split_once('.') {
            Some(("", method)) => is_on_path && method == name,
            Some(qualified) => qualified == (owner, name),
            None => !is_on_path && (call == name || (owner.is_empty() && call.strip_prefix(':') == Some(name))),
        };
        calls(self.language).iter().find(|(_, names)| names.split(' ').any(is_it)).map(|(act, _)| *act)
    }

    fn call(&mut self, owner: &str, name: &str, receiver: Value, mut arguments: Arguments) -> Result<Value, Limit> {
        if let Some(line) = receiver.text().filter(|_| name == "split" && arguments.positional.is_empty()) {
            return Ok(Value::List(line.split_whitespace().map(|word| line.derive(word)).collect()));
        }
        let is_on_path = matches!(receiver, Value::Path(_) | Value::Each(_))
            && (name != "replace" || arguments.positional.len() == 1);
        let Some(act) = self.act(owner, name, is_on_path) else { return Ok(Value::Other) };
        if is_on_path {
            arguments.positional.insert(0, receiver);
        }
        // Perl's `unlink` and Ruby's `rm` take a list.
        let items = match arguments.positional.first() {
            Some(Value::Each(items)) if !matches!(act, Act::Path | Act::Glob) => items.clone(),
            Some(Value::List(items)) if matches!(act, Act::Delete | Act::DeleteTree | Act::Lines) => items.clone(),
            _ => return self.carry_out(act, owner, name, &arguments),
        };
        for item in items {
            arguments.positional.splice(..1, [Value::Text(item)]);
            self.carry_out(act, owner, name, &arguments)?;
        }
        Ok(Value::Other)
    }

    fn home(&self) -> Text {
        self.process.variable("HOME").unwrap_or_else(|| Text::unknown("$HOME"))
    }

    fn carry_out(&mut self, act: Act, owner: &str, name: &str, arguments: &Arguments) -> Result<Value, Limit> {
        let values = &*arguments.positional;
        let (home, is_object) =
            (self.home(), name == "Path" || owner == "Path" || matches!(values.first(), Some(Value::Path(_))));
        let path = if is_object { Value::Path } else { Value::Text };
        let [first, second, third] = [0, 1, 2].map(|index| values.get(index).and_then(Value::text));
        match (act, first, second) {
            (Act::Home, ..) => return Ok(path(home)),
            (Act::Variable, Some(variable), _) => {
                return Ok(self.process.variable(variable).map_or(Value::Other, Value::Text));
            }
            (Act::Split, Some(line), _) => return Ok(Value::List(crate::programs::wrappers::split(line))),
            (Act::Glob, Some(first), inside) => {
                let wildcards = inside.filter(|_| is_object).map_or(first.clone(), |inside| first.descend(inside));
                let found = self.process.view.glob(
                    &self.process.cwd,
                    &wildcards,
                    Globbing { recursive: true, ..Globbing::default() },
                );
                return Ok(found.map_or(Value::Other, Value::List));
            }
            (Act::Lines, Some(file), _) if arguments.named.contains_key("inplace") => {
                let backup = arguments.named.get("backup").and_then(Value::text);
                sed::edit_in_place(self.process, std::slice::from_ref(file), backup, Links::Keep, None);
            }
            (Act::Path, Some(first), _) => {
                let start = first.strip_prefix('~').map_or_else(|| first.clone(), |rest| home.followed_by(rest));
                let parts: Option<Vec<_>> = values.iter().skip(1).map(Value::text).collect();
                return Ok(parts.map_or(Value::Other, |parts| {
                    path(parts.into_iter().fold(start, |path, part| path.descend(part)))
                }));
            }
            (Act::Run | Act::Spawn, ..) => self.run(act, arguments),
            (Act::Open, _, Some(mode)) if self.language == Language::Perl => {
                let file = third.cloned().unwrap_or_else(|| mode.derive(mode.trim_start_matches(['<', '>', '+', ' '])));
                self.open(
                    &file,
                    [(">>", "a"), (">", "w"), ("", "r")]
                        .into_iter()
                        .find(|(sign, _)| mode.starts_with(sign))
                        .map_or("", |(_, mode)| mode),
                );
            }
            (Act::Open, Some(file), mode) => {
                self.open(file, mode.or(arguments.named.get("mode").and_then(Value::text)).map_or("r", |mode| mode))
            }
            (Act::Open, None, _) => self.last_opened = None,
            (Act::Read | Act::Lines, Some(file), _) => _ = self.process.read(file),
            (Act::Write, Some(file), content) => self.write(file, Writing::Whole, content),
            (Act::Append, Some(file), content) => self.write(file, Writing::Append, content),
            (Act::WriteMore, Some(content), _) if !lists("stdout stderr", owner) => {
                self.last_opened.clone().into_iter().for_each(|file| self.write(&file, Writing::Append, Some(content)));
            }
            (Act::Delete | Act::DeleteTree, Some(path), _) if path.is_known() => {
                let is_recursive = act == Act::DeleteTree
                    && (self.language != Language::Node
                        || name == "removeSync"
                        || arguments.named.contains_key("recursive"));
                remove::delete(self.process, path, is_recursive)?;
            }
            (Act::Copy | Act::Move, Some(from), Some(to)) if from.is_known() && to.is_known() => {
                let is_into = self.process.is_folder(to) && lists("copy copy2 move cp cp_r mv", name);
                let to = if is_into { to.descend(&from.base_name()) } else { to.clone() };
                Transfer::new(if act == Act::Copy { Copying::Copy } else { Copying::Move }).carry_out(
                    self.process,
                    &self.process.target(from),
                    &to,
                )?;
            }
            (Act::ChangeFolder, folder, _) => self.process.change_folder(folder.unwrap_or(&Text::unknown("{…}"))),
            _ => {}
        }
        Ok(Value::Other)
    }

    fn open(&mut self, file: &Text, mode: &str) {
        self.last_opened = mode.contains(['w', 'a', 'x', '+']).then(|| file.clone());
        match mode.chars().find(|letter| "wax".contains(*letter)) {
            Some('a') => self.write(file, Writing::Append, None),
            Some(_) => self.write(file, Writing::Whole, None),
            None if mode.contains('+') => self.write(file, Writing::Edit, None),
            None => _ = self.process.read(file),
        }
    }

    fn write(&mut self, file: &Text, how: Writing, content: Option<&Text>) {
        if !crate::programs::is_sink(file) {
            self.process.record(Effect::Write { target: self.process.target(file), how, content: content.cloned() });
        }
    }

    fn run(&mut self, act: Act, arguments: &Arguments) {
        let cwd = arguments
            .named
            .get("cwd")
            .or(arguments.named.get("chdir"))
            .map(|folder| self.process.cwd.descend(&folder.word()));
        let nested = match (act, &*arguments.positional) {
            (_, [Value::List(words), ..]) => self.process.start(words.clone()),
            (Act::Spawn, [Value::Text(program), Value::List(words), ..]) => {
                self.process.start([std::slice::from_ref(program), words].concat())
            }
            (Act::Run, words @ [Value::Text(_), Value::Text(_), ..])
                if matches!(self.language, Language::Ruby | Language::Perl) =>
            {
                self.process.start(words.iter().map(Value::word).collect::<Vec<_>>())
            }
            (_, [Value::Text(line), ..]) => self.process.start_shell(line.clone()),
            _ => return,
        };
        nested.cwd = cwd.unwrap_or_else(|| nested.cwd.clone());
    }
}
