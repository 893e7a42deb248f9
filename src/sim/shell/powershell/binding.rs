//! Matching a command's arguments to its parameters.

use super::object::Object;

/// The variable that holds, under keys such as `Remove-Item:Recurse`, the values of parameters that are not given.
pub const DEFAULT_PARAMETERS: &str = "psdefaultparametervalues";

/// An argument with its value worked out.
#[derive(Clone)]
pub enum ArgumentValue {
    Named(String, Option<Object>),
    /// A word with no quotes.
    Bare(Object),
    Plain(Object),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    /// A value, which may also be given by its position.
    Position,
    Value,
    Nothing,
}

/// Every cmdlet has these, or would ignore them here.
const COMMON: [(&str, Takes); 14] = [
    ("erroraction", Takes::Value),
    ("errorvariable", Takes::Value),
    ("warningaction", Takes::Value),
    ("warningvariable", Takes::Value),
    ("informationaction", Takes::Value),
    ("informationvariable", Takes::Value),
    ("progressaction", Takes::Value),
    ("outvariable", Takes::Value),
    ("outbuffer", Takes::Value),
    ("pipelinevariable", Takes::Value),
    ("verbose", Takes::Nothing),
    ("debug", Takes::Nothing),
    ("whatif", Takes::Nothing),
    ("confirm", Takes::Nothing),
];

/// Other names for parameters. Each holds in the commands that have the parameter.
#[rustfmt::skip]
const ALIASES: [(&str, &str); 21] = [
    ("ea", "erroraction"), ("ev", "errorvariable"), ("wa", "warningaction"), ("ov", "outvariable"), ("wi", "whatif"),
    ("cf", "confirm"), ("lp", "literalpath"), ("pspath", "literalpath"), ("filepath", "path"), ("path", "filepath"),
    ("s", "recurse"), ("ad", "directory"), ("af", "file"), ("type", "itemtype"), ("target", "value"), ("args", "argumentlist"),
    ("head", "totalcount"), ("first", "totalcount"), ("last", "tail"), ("command", "scriptblock"), ("rso", "redirectstandardoutput"),
];

#[derive(Default)]
pub struct Bound<'p> {
    /// Under the parameters' full names, in lower case.
    pub named: Vec<(&'p str, Object)>,
    /// The arguments that no parameter took.
    pub rest: Vec<Object>,
    /// A name that is none of the parameters. It may belong to another version of the command.
    pub has_stray_name: bool,
    pub lacks_a_value: bool,
}

impl<'p> Bound<'p> {
    /// A name that starts several parameters means the first of them.
    pub fn new(parameters: &[(&'p str, Takes)], given: &[ArgumentValue], has_common_ones: bool) -> Self {
        let all = || parameters.iter().chain(if has_common_ones { &COMMON[..] } else { &[] }).copied();
        let find = |typed: &str| {
            let typed = typed.to_lowercase();
            let exactly = |wanted: &str| all().find(|(name, _)| *name == wanted);
            let by_alias = || ALIASES.iter().filter(|(alias, _)| *alias == typed).find_map(|(_, name)| exactly(name));
            exactly(&typed).or_else(by_alias).or_else(|| all().find(|(name, _)| name.starts_with(&typed)))
        };
        let (mut bound, mut positional, mut given) = (Self::default(), Vec::new(), given.iter().peekable());
        while let Some(argument) = given.next() {
            let (typed, value) = match argument {
                ArgumentValue::Bare(Object::Text(dashes)) if *dashes == "--" => continue,
                ArgumentValue::Bare(value) | ArgumentValue::Plain(value) => {
                    positional.push((true, value.clone()));
                    continue;
                }
                ArgumentValue::Named(typed, value) => (typed, value.clone()),
            };
            match (find(typed), value) {
                (Some((name, _)), Some(value)) => bound.named.push((name, value)),
                (Some((name, Takes::Nothing)), None) => bound.named.push((name, Object::Bool(true))),
                (Some((name, _)), None) => {
                    match given.next_if(|next| !matches!(next, ArgumentValue::Named(next, _) if find(next).is_some())) {
                        Some(ArgumentValue::Bare(value) | ArgumentValue::Plain(value)) => {
                            bound.named.push((name, value.clone()))
                        }
                        Some(ArgumentValue::Named(word, _)) => bound.named.push((name, dashed(word))),
                        None => bound.lacks_a_value = true,
                    }
                }
                (None, value) => {
                    bound.has_stray_name = true;
                    positional.extend([dashed(typed)].into_iter().chain(value).map(|word| (false, word)));
                }
            }
        }
        let is_taken = |name: &str| {
            bound.get(name).is_some() || (matches!(name, "path" | "filepath") && bound.get("literalpath").is_some())
        };
        let free: Vec<_> =
            parameters.iter().filter(|(name, takes)| *takes == Takes::Position && !is_taken(name)).collect();
        let mut free = free.into_iter();
        for (can_bind, value) in positional {
            match if can_bind { free.next() } else { None } {
                Some((name, _)) => bound.named.push((name, value)),
                None => bound.rest.push(value),
            }
        }
        bound
    }

    pub fn get(&self, name: &str) -> Option<&Object> {
        self.named.iter().rev().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

pub fn dashed(name: &str) -> Object {
    Object::Text(format!("-{name}").into())
}
