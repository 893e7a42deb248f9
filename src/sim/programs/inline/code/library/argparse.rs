//! Python's `argparse`: which value each option gets from the script's arguments.

use std::collections::{BTreeMap, VecDeque};

use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::inline::code::machine::{ArgumentParser, Evaluation, Machine, Stop};
use crate::sim::programs::inline::code::terms::{Arguments, Object, Term};

type Members<'t> = BTreeMap<String, Term<'t>>;

/// What one call of `add_argument` says.
struct Definition<'d, 't>(&'d Arguments<'t>);

impl<'t> Definition<'_, 't> {
    fn names(&self) -> impl Iterator<Item = &Value> {
        self.0.positional.iter().filter_map(Term::as_text)
    }

    fn setting(&self, name: &str) -> Value {
        self.0.named.get(name).map(Term::word).unwrap_or_default()
    }

    fn is_option(&self) -> bool {
        self.names().any(|name| name.starts_with('-'))
    }

    fn member(&self) -> String {
        let name = self
            .0
            .text(usize::MAX, "dest")
            .or(self.names().find(|name| name.starts_with("--")))
            .or(self.names().next());
        name.map(|name| name.trim_start_matches('-').replace('-', "_")).unwrap_or_default()
    }

    fn takes_many(&self) -> bool {
        !matches!(&*self.setting("nargs"), "" | "?")
    }

    /// The value of an option that takes none, when it is given.
    fn switched_to(&self) -> Option<Term<'t>> {
        match &*self.setting("action") {
            "" | "store" | "append" => None,
            "store_true" => Some(Term::Bool(true)),
            "store_false" => Some(Term::Bool(false)),
            _ => Some(self.0.named.get("const").cloned().unwrap_or_default()),
        }
    }

    fn converted(&self, word: Value) -> Term<'t> {
        match self.0.named.get("type") {
            Some(Term::Library(name)) if name.ends_with("Path") => Term::path(word),
            Some(Term::Library(name)) if &**name == "str" => Term::text(word),
            Some(_) => Term::Unknown,
            None => Term::text(word),
        }
    }

    fn default(&self) -> Term<'t> {
        match (self.0.named.get("default"), self.switched_to()) {
            (Some(Term::Text(text)), _) => self.converted(Value::clone(text)),
            (Some(default), _) => default.clone(),
            (None, Some(Term::Bool(given))) => Term::Bool(!given),
            (None, _) => Term::Null,
        }
    }
}

impl<'t> Machine<'_, '_, '_, 't> {
    pub fn new_parser(&mut self) -> Term<'t> {
        self.parsers.push(ArgumentParser::default());
        Term::ArgumentParser(self.parsers.len() - 1)
    }

    pub fn parser_method(&mut self, number: usize, name: &str, arguments: &Arguments<'t>) -> Evaluation<'t> {
        let next = self.parsers.len();
        let parser = &mut self.parsers[number];
        match name {
            "add_argument" => parser.arguments.push(arguments.clone()),
            "set_defaults" => parser.defaults.extend(arguments.named.clone()),
            "add_subparsers" => parser.subcommand_member = arguments.text(usize::MAX, "dest").map(Value::to_string),
            "add_parser" => {
                parser.subcommands.insert(arguments.first().word().into_string(), next);
                return Ok(self.new_parser());
            }
            "error" | "exit" => return Err(Stop::Exit),
            "parse_args" | "parse_known_args" => {
                let given = match arguments.get(0, "args") {
                    None | Some(Term::Null) => self.slice(&Term::List(self.argv), &Term::Number(1), &Term::Null)?,
                    Some(list) => list.clone(),
                };
                let (words, mut members) = (self.words_of(&self.items(&given)?.items, 0)?, Members::new());
                let is_understood =
                    words.iter().all(Value::is_known) && self.parse_with(number, words.into(), &mut members, 0)?;
                let result = if is_understood {
                    Term::Object(self.object(Object { members, is_open: true })?)
                } else {
                    Term::Unknown
                };
                return if name == "parse_args" { Ok(result) } else { self.list([result, Term::Unknown], false) };
            }
            _ => {}
        }
        // A group of options, or of subcommands, adds to the same parser.
        Ok(Term::ArgumentParser(number))
    }

    /// Says whether every word was understood.
    fn parse_with(
        &mut self,
        number: usize,
        mut words: VecDeque<Value>,
        members: &mut Members<'t>,
        depth: usize,
    ) -> Result<bool, Stop<'t>> {
        self.spend_items(self.parsers[number].arguments.len().saturating_mul(words.len() + 1))?;
        let parser = self.parsers[number].clone();
        let all: Vec<_> = parser.arguments.iter().map(Definition).collect();
        members.extend(all.iter().map(|one| (one.member(), one.default())).chain(parser.defaults));
        members.extend(parser.subcommand_member.clone().map(|member| (member, Term::Null)));
        let mut operands = VecDeque::new();
        while let Some(word) = words.pop_front() {
            if let Some(&inner) = parser.subcommands.get(&*word).filter(|_| depth < limits::NESTING) {
                members.extend(parser.subcommand_member.map(|member| (member, Term::text(word))));
                return self.parse_with(inner, words, members, depth + 1);
            } else if !word.starts_with('-') {
                operands.push_back(word);
                continue;
            }
            let (name, attached) =
                word.split_once('=').map_or((&*word, None), |(name, value)| (name, Some(word.derive(value))));
            let Some(option) = all.iter().find(|one| one.names().any(|own| *own == name)) else {
                return if matches!(name, "-h" | "--help") { Err(Stop::Exit) } else { Ok(false) };
            };
            let mut values =
                attached.into_iter().chain(std::iter::from_fn(|| words.pop_front_if(|word| !word.starts_with('-'))));
            let value = match option.switched_to() {
                Some(value) => value,
                None if option.takes_many() => self.list(values.map(|word| option.converted(word)), false)?,
                None => values.next().map_or(Term::Unknown, |word| option.converted(word)),
            };
            let value = if option.setting("action") == "append" { self.list([value], true)? } else { value };
            members.insert(option.member(), value);
        }
        for one in all.iter().filter(|one| !one.is_option()) {
            let value = match &*one.setting("nargs") {
                "" | "+" if operands.is_empty() => return Err(Stop::Exit),
                _ if operands.is_empty() && (!one.takes_many() || one.0.named.contains_key("default")) => continue,
                _ if one.takes_many() => self.list(operands.drain(..).map(|word| one.converted(word)), false)?,
                _ => operands.pop_front().map_or(Term::Unknown, |word| one.converted(word)),
            };
            members.insert(one.member(), value);
        }
        Ok(operands.is_empty())
    }
}
