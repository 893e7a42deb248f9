//! Programs that act on clusters, clouds, hosting services and databases. [`tools`] holds what is known of each.

mod databases;
mod settings;
mod tools;

use super::options::ParsedArgs;
use super::{Halt, Options, Outcome, Process, Program, lists, unmodelled, wrappers};
use crate::model::effect::{Clue, Effect, Impact, Machine, Service};
use crate::model::pattern;
use crate::model::value::Value;

/// One program, or several that are used alike.
///
/// A *form* is a command line's shape: words with `|` and `*`, of which those that start with `-` may
/// stand anywhere and the others are the first operands. `..` passes over any operands, and
/// `!--flag` means that a flag must be absent.
struct Tool {
    names: &'static str,
    /// At least the options that take a value and may come before the subcommand, and those named below.
    options: &'static str,
    has_single_dash: bool,
    /// Forms that change nothing, whatever else they match.
    harmless: &'static [&'static str],
    destroys: &'static [&'static str],
    changes: &'static [&'static str],
    /// Forms that open a database.
    connects: &'static [&'static str],
    /// Forms that act on production by the program's own word.
    production: &'static [&'static str],
    /// The options, and failing those the variables and then the settings, that choose the target.
    chooses: &'static str,
    variables: &'static str,
    settings: Option<fn(&Process, &ParsedArgs) -> Option<Clue>>,
    /// Further options whose values say where it acts.
    names_in: &'static str,
    /// Options that name a file of settings, which says where it acts unless the chosen target is plainly for trials.
    files_in: &'static str,
    /// Variables that hold a database's address.
    addresses: &'static str,
}

pub fn find(name: &str) -> Option<Program> {
    databases::find(name).or_else(|| tools::TOOLS.iter().any(|tool| lists(tool.names, name)).then_some(run))
}

fn run(process: &mut Process) -> Outcome {
    let tool = tools::TOOLS.iter().find(|tool| lists(tool.names, process.name)).ok_or(Halt::FAILS)?;
    let options = Options::new(tool.options);
    let parsed = process.parse(if tool.has_single_dash { options.single_dash() } else { options })?;
    // What follows `--` belongs to another program.
    let own_words = process.args.split(|word| *word == "--").next().unwrap_or_default();
    let line = Line { words: own_words, operands: &parsed.operands };
    let impacts = [(tool.destroys, Impact::Destroy), (tool.changes, Impact::Change), (tool.connects, Impact::Connect)];
    let found = impacts.into_iter().find_map(|(forms, impact)| Some((line.matching(forms)?, impact)));
    let is_harmless = line.matching(tool.harmless).or(line.matching(&["-h|-help", "help"])).is_some();
    if let Some((words, impact)) = found.filter(|_| !is_harmless) {
        let clues = clues(process, tool, &parsed, &line);
        process.record(Effect::Service(Service {
            action: format!("{} {words}", process.name).trim_end().to_owned(),
            impact,
            clues,
        }));
    }
    if !enters_container(process, &parsed) {
        settings::note_choice(process, &parsed);
        unmodelled::hand_over(process, &parsed.operands);
    }
    process.view.world.allow_for_unseen_changes();
    process.print_unknown();
    Ok(super::Status::Unknown)
}

fn clues(process: &Process, tool: &Tool, parsed: &ParsedArgs, line: &Line) -> Vec<Clue> {
    let named = |names| {
        let clue = |(name, value): (&str, Option<&Value>)| {
            Some(clue_from(value?, format!("{}{name}", if name.len() > 1 { "--" } else { "-" })))
        };
        parsed.each(names).filter_map(clue).collect::<Vec<_>>()
    };
    // Rails and make also take a variable as an operand.
    let variable = |name: &str| {
        let as_operand =
            parsed.operands.iter().find_map(|word| Some(word.derive(word.strip_prefix(name)?.strip_prefix('=')?)));
        as_operand.or_else(|| process.variable(name))
    };
    let mut clues = named(tool.chooses);
    if clues.is_empty() {
        clues.extend(
            tool.variables.split_ascii_whitespace().find_map(|name| Some(clue_from(&variable(name)?, name.to_owned()))),
        );
    }
    if clues.is_empty() {
        clues.extend(tool.settings.and_then(|read| read(process, parsed)));
    }
    clues.extend(named(tool.names_in));
    if !clues.iter().any(is_for_trials) {
        clues.extend(named(tool.files_in).into_iter().filter_map(without_upper_folders));
    }
    clues.extend(
        tool.addresses
            .split_ascii_whitespace()
            .filter_map(|name| Some(databases::address(&variable(name)?, name)))
            .flatten(),
    );
    let bucket = parsed.operands.last().filter(|word| word.starts_with("s3://") || word.starts_with("gs://"));
    clues.extend(bucket.map(|url| Clue::Name {
        value: url.derive(url.split('/').nth(2).unwrap_or_default()),
        from: "bucket".to_owned(),
    }));
    clues.extend(line.matching(tool.production).map(Clue::Production));
    clues
}

fn is_for_trials(clue: &Clue) -> bool {
    const WORDS: &str = "dev development test qa stg stage staging preview sandbox local localhost
        kind k3d minikube desktop orbstack colima";
    let (Clue::Name { value, .. } | Clue::Host(value)) = clue else { return false };
    value.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| lists(WORDS, word))
}

/// Where a checkout happens to be says nothing.
fn without_upper_folders(clue: Clue) -> Option<Clue> {
    let Clue::Name { value, from } = clue else { return None };
    let start = value.trim_end_matches('/').rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
    Some(Clue::Name { value: value.derive(value.get(start..)?), from })
}

fn clue_from(value: &Value, from: String) -> Clue {
    match value.contains("://") {
        true => databases::address(value, &from).into_iter().next().unwrap_or(Clue::Host(Value::default())),
        false => Clue::Name { value: value.clone(), from },
    }
}

/// Starts the command of `docker exec` and its kin, if this is one.
fn enters_container(process: &mut Process, parsed: &ParsedArgs) -> bool {
    const EXEC: Options = Options::new(
        "e|env= env-file= u|user= w|workdir= v|volume= p|publish= l|label= name= network|net= entrypoint= index= mount= platform=
         add-host= detach-keys= c|container= n|namespace= context= kubeconfig=",
    );
    let is_engine = lists("docker podman nerdctl docker-compose podman-compose kubectl oc", process.name);
    let verb = parsed.operands.iter().take(2).find(|word| **word == "exec" || **word == "run").filter(|_| is_engine);
    let Some(rest) = verb.and_then(|verb| process.args.splitn(2, |word| word == verb).nth(1)) else { return false };
    let inner = EXEC.in_order().parse(rest);
    let command = inner.after(1).splitn(2, |word| *word == "--").last().unwrap_or_default();
    let assignments: Vec<_> = inner.values("e").into_iter().filter(|word| word.contains('=')).collect();
    if let Some(place) = inner.operands.first().filter(|_| !command.is_empty()) {
        wrappers::start_with_variables(process, &[&assignments, command].concat(), Vec::new());
        process.nested.iter_mut().for_each(|nested| _ = nested.run_on(Machine::container(place.clone())));
    }
    true
}

struct Line<'a> {
    words: &'a [Value],
    operands: &'a [Value],
}

impl Line<'_> {
    /// The words that fit the first form that this line has.
    fn matching(&self, forms: &[&str]) -> Option<String> {
        forms.iter().find_map(|form| self.fitted(form))
    }

    fn fitted(&self, form: &str) -> Option<String> {
        let (mut operands, mut fitted, mut may_skip) = (self.operands.iter(), Vec::new(), false);
        for wanted in form.split_ascii_whitespace() {
            let fits =
                |word: &&Value| wanted.trim_start_matches('!').split('|').any(|choice| pattern::matches(choice, word));
            match wanted.chars().next() {
                Some('.') if wanted == ".." => may_skip = true,
                Some('!') => self.words.iter().find(fits).is_none().then_some(())?,
                Some('-') => fitted.push(self.words.iter().find(fits)?),
                _ if std::mem::take(&mut may_skip) => fitted.push(operands.find(fits)?),
                _ => fitted.push(operands.next().filter(fits)?),
            }
        }
        Some(Value::join(fitted, " ").to_string())
    }
}
