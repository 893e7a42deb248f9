//! Gathers all that says where one run of a tool acts.

use std::path::Path;

use super::environment::{self, EnvFiles};
use super::line::Line;
use super::tool::{Meaning, Operand, Source};
use super::{address, choices, documents, stored};
use crate::model::effect::{Clue, Effect};
use crate::model::value::Value;
use crate::sim::programs::process::Process;

/// Stands for the value of a tool's first target, in the name of an env file or in a key.
const ENVIRONMENT: &str = "ENVIRONMENT";
/// The last word of a key such as `stage=` or `global.env=` whose value names an environment.
const ENVIRONMENT_KEYS: &[&str] = &["env", "environment", "stage", "workspace", "deployment", "target", "db", "url"];
/// No verb has more targets than this, and a longer list must not cost more.
const MOST_VALUES: usize = 64;
/// How many files of a folder are read for their namespaces.
const MOST_MANIFESTS: usize = 256;

pub fn clues(process: &Process, line: &Line) -> Vec<Clue> {
    let mut search = Search { process, line, env_files: env_files(process, line, None), environment: None };
    let (mut clues, mut is_trial) = (Vec::<Clue>::new(), false);
    for (index, source) in line.tool.targets.iter().enumerate() {
        // A host in a variable gives way to the one in a URL.
        let has_host = clues.iter().any(|clue| matches!(clue, Clue::Host(_)));
        if (source.is == Meaning::Manifest && is_trial)
            || (source.is == Meaning::Host && has_host && line.values(source.options).is_empty())
        {
            continue;
        }
        clues.extend(search.clues(source, index == 0));
        if index == 0 {
            if clues.first().is_some_and(Clue::is_local_cluster) {
                return clues;
            }
            is_trial = clues.first().is_some_and(Clue::is_for_trials);
            search.environment = clues.first().map(Clue::value).cloned();
            if line.tool.env_files.iter().any(|name| name.contains(ENVIRONMENT)) {
                search.env_files = env_files(process, line, search.environment.as_ref());
            }
        }
    }
    clues.extend(operand_clues(process, line));
    clues.extend(environment::inherited_clues(process));
    clues.extend(line.first_holding(line.tool.production).map(|switch| Clue::Production(switch.into())));
    if line.verb.is_production {
        clues.push(Clue::Production(line.label.join(" ").into()));
    }
    clues
}

fn env_files(process: &Process, line: &Line, environment: Option<&Value>) -> EnvFiles {
    let named = |name: &str| match environment {
        Some(environment) => Some(name.replace(ENVIRONMENT, environment)),
        None => (!name.contains(ENVIRONMENT)).then(|| name.to_owned()),
    };
    if !line.tool.env_gem.is_empty()
        && let Some(gems) = documents::nearest(process, ["Gemfile"]).and_then(|path| process.view.read(&path))
        && !gems.contains(line.tool.env_gem)
    {
        return EnvFiles::read(process, []);
    }
    EnvFiles::read(process, line.tool.env_files.iter().filter_map(named))
}

struct Search<'a, 'p, 'w> {
    process: &'a Process<'p, 'w>,
    line: &'a Line,
    env_files: EnvFiles,
    environment: Option<Value>,
}

impl Search<'_, '_, '_> {
    fn clues(&self, source: &Source, is_first: bool) -> Vec<Clue> {
        let mut given = self.line.named_values(source.options);
        // Of an option that is given twice, the last counts, unless it is one that adds to a list.
        if is_first {
            given.dedup_by(|later, earlier| {
                let is_repeated = later.0 == earlier.0;
                if is_repeated {
                    std::mem::swap(later, earlier);
                }
                is_repeated
            });
        }
        given.truncate(MOST_VALUES);
        if given.is_empty() {
            given.extend(self.fallback(source, is_first));
        }
        let mut clues: Vec<_> = given.iter().flat_map(|(from, value)| self.meaning(source.is, from, value)).collect();
        if let Some(stored) = source.stored {
            let chosen = given.last().map(|(_, value)| value);
            clues.extend(stored::clues(self.process, self.line, stored, chosen, self.environment.as_ref()));
        }
        clues
    }

    /// The value of a target that no option gives, and where it comes from. An operand comes from nowhere.
    fn fallback(&self, source: &Source, is_first: bool) -> Option<(String, Value)> {
        let mut operands = self.line.operands.iter();
        if is_first
            && self.line.operand() == Operand::Target
            && let Some(operand) = operands.next()
        {
            return Some((String::new(), operand.clone()));
        }
        let in_variable = |name: &str| {
            // Rake and make also take a variable as an operand.
            let assigned = |word: &Value| Some(word.derive(word.strip_prefix(name)?.strip_prefix('=')?));
            let value = self.process.args.iter().rev().find_map(assigned).or_else(|| self.process.variable(name));
            Some((name.to_owned(), value?))
        };
        let in_env_file = |name: &str| Some((name.to_owned(), self.env_files.get(name)?));
        let selected = || {
            let value = if source.choice.is_empty() { None } else { choices::get(self.process, source.choice) };
            Some((source.choice.to_owned(), value?))
        };
        (source.variables.iter().find_map(in_variable))
            .or_else(|| source.variables.iter().find_map(in_env_file))
            .or_else(selected)
            .or_else(|| self.in_settings_file(source))
            .or_else(|| (!source.default.is_empty()).then(|| ("default".to_owned(), source.default.into())))
    }

    fn in_settings_file(&self, source: &Source) -> Option<(String, Value)> {
        if source.keys.is_empty() {
            return None;
        }
        let named = if source.file_option.is_empty() { None } else { self.line.value(source.file_option) };
        let path = match named {
            Some(file) => self.process.target(&file).path,
            None => documents::nearest(self.process, source.files.iter())?,
        };
        let tree = documents::read(self.process, &path)?;
        let has_sections = source.keys.iter().any(|key| key.contains(ENVIRONMENT));
        let value = source.keys.iter().find_map(|key| match &self.environment {
            Some(_) if has_sections && !key.contains(ENVIRONMENT) => None,
            Some(environment) => documents::text_at(&tree, &key.replace(ENVIRONMENT, environment)),
            None => documents::text_at(&tree, key),
        })?;
        Some((path.file_name()?.to_string_lossy().into_owned(), value))
    }

    fn meaning(&self, meaning: Meaning, from: &str, value: &Value) -> Vec<Clue> {
        match meaning {
            Meaning::Name => name(from, value),
            Meaning::Host if value.contains("://") => address::host_of_url(value),
            Meaning::Host => {
                let name = value.derive(value.rsplit('@').next().unwrap_or_default());
                vec![address::host(&name, self.line.value("port").as_deref())]
            }
            Meaning::Address => {
                // In `dotenv -- sh -c 'psql $URL'`, an env file has the value that the shell will find.
                let variable = value.unknown_spelling().map(|name| name.trim_matches(['$', '{', '}', '"']));
                let loaded = variable.and_then(|name| self.env_files.get(name));
                address::clues(loaded.as_ref().unwrap_or(value))
            }
            Meaning::Path => name(from, &telling_part(self.process, value)),
            Meaning::Manifest => {
                [name(from, &telling_part(self.process, value)), in_manifests(self.process, self.line, value)].concat()
            }
            Meaning::Setting => {
                let pairs = value.split([',', ' ']).filter_map(|pair| pair.split_once('='));
                let is_environment = |key: &str| {
                    let word = key.rsplit(['.', '_', '-']).next().unwrap_or_default().to_lowercase();
                    ENVIRONMENT_KEYS.contains(&&*word) && key != "NODE_ENV" && !key.ends_with(".NODE_ENV")
                };
                pairs
                    .filter(|(key, _)| is_environment(key))
                    .flat_map(|(key, own)| name(key, &value.derive(own)))
                    .collect()
            }
        }
    }
}

fn name(from: &str, value: &Value) -> Vec<Clue> {
    if address::is_database_url(value) {
        address::clues(value)
    } else if value.contains("://") && from.is_empty() {
        address::host_of_url(value)
    } else if let Some((_, rest)) = value.split_once("://") {
        // A queue's URL has its name at the end. Credentials stand before `@` or after `?`.
        let place = rest.split('?').next().and_then(|place| place.rsplit('@').next()).unwrap_or_default();
        name(from, &value.derive(place.replace("://", "/")))
    } else if from.is_empty() {
        vec![Clue::Operand(value.clone())]
    } else {
        vec![Clue::Name { value: value.clone(), from: from.to_owned() }]
    }
}

/// The part of a path that can say something. Where a checkout happens to be does not.
fn telling_part(process: &Process, word: &Value) -> Value {
    if !word.is_known() || word.contains("://") {
        return word.clone();
    }
    let path = process.target(word).named;
    let last_two = || path.strip_prefix(path.ancestors().nth(2)?).ok();
    let relative: Option<&Path> = path.strip_prefix(&process.view.world.project).ok().or_else(last_two);
    relative.map_or_else(|| word.clone(), Value::from_path)
}

/// What the objects in a file, a folder or the input say of where they go.
fn in_manifests(process: &Process, line: &Line, word: &Value) -> Vec<Clue> {
    let path = process.target(word).path;
    let (mut clues, mut texts) = (Vec::new(), Vec::new());
    if *word == "-" {
        texts = process.trace.flows.sources(process.view.world, &process.stdin);
        for step in process.trace.steps.iter().filter(|step| process.stdin.marks().has_any(step.mark)) {
            if let Effect::Read { target, .. } = &step.effect {
                clues.extend(name("", &telling_part(process, &Value::from_path(&target.named))));
            }
        }
    } else if !process.view.is_folder(&path) {
        texts.extend(process.view.read(&path));
    } else if let Some(kustomization) = process.view.read(&path.join("kustomization.yaml")) {
        texts.push(kustomization);
    } else {
        let (is_recursive, mut files) = (line.holds("R") || line.holds("recursive"), Vec::new());
        // What was found before a limit still counts.
        _ = process.view.walk(&path, |entry| {
            if entry.path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml") {
                files.push(entry.path.clone());
            }
            is_recursive && files.len() < MOST_MANIFESTS
        });
        texts.extend(files.iter().take(MOST_MANIFESTS).filter_map(|file| process.view.read(file)));
    }
    clues.extend(texts.iter().flat_map(namespaces_in));
    clues.dedup();
    clues
}

/// The namespaces that Kubernetes objects or a kustomization name for themselves.
fn namespaces_in(text: &Value) -> Vec<Clue> {
    // Deeper keys of that name refer to other objects, such as the subjects of a role.
    let mut is_in_metadata = false;
    let own_namespace = |line: &str| {
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            is_in_metadata = line.starts_with("metadata:");
        }
        let field = if is_in_metadata { line.trim_start() } else { line };
        let value = field.strip_prefix("namespace:")?.split('#').next()?.trim().trim_matches(['"', '\'']);
        Some(Clue::Name { value: text.derive(value), from: "namespace".to_owned() })
    };
    text.lines().filter_map(own_namespace).take(MOST_VALUES).collect()
}

fn operand_clues(process: &Process, line: &Line) -> Vec<Clue> {
    let mut words = line.operands.iter().filter(|word| !word.contains('=') || address::is_database_url(word));
    let named: Vec<Value> = match line.operand() {
        Operand::None | Operand::Target | Operand::DatabaseFile => Vec::new(),
        Operand::First => words.next().into_iter().cloned().collect(),
        Operand::Last => words.next_back().into_iter().cloned().collect(),
        Operand::All => words.take(MOST_VALUES).cloned().collect(),
        Operand::Urls => words.filter(|word| address::is_database_url(word)).take(MOST_VALUES).cloned().collect(),
        Operand::Paths => words.take(MOST_VALUES).map(|word| telling_part(process, word)).collect(),
    };
    named.iter().flat_map(|word| name("", word)).collect()
}
