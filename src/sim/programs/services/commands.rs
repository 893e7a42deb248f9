//! Starts the command that a tool runs for its user: here, on a host, or in a container.

use super::catalog;
use super::compose::{self, Container, Project};
use super::environment::{self, EnvFiles, Variable};
use super::line::Line;
use super::tool::{List, Place, Runs, Syntax};
use crate::model::effect::{Clue, Machine, Mount};
use crate::model::value::Value;
use crate::sim::programs::environment::SUPPLIER_OF_SECRETS;
use crate::sim::programs::hosts::looking;
use crate::sim::programs::process::{Nested, Process};

/// Whether there was a command to start. `clues` say where the tool acts.
pub fn start(process: &mut Process, line: &Line, runs: &Runs, clues: &[Clue]) -> bool {
    let name = if runs.skips > 0 { line.operands.first().cloned().unwrap_or_default() } else { Value::default() };
    let container = container(process, line, runs.on, &name);
    let mut variables: Vec<Variable> = Vec::new();
    if let Some(container) = &container {
        variables.extend(container.database_urls.iter().map(|(name, url)| (name.clone(), Some(url.clone()))));
        variables.extend(given_variables(process, line));
    }
    let is_running_on_host = line.verb.only_runs && process.view.overlay.host().is_some();
    if runs.has_secrets || is_running_on_host {
        let supplier = format!("{} {}", process.name, line.label.join(" "));
        variables.push((SUPPLIER_OF_SECRETS.to_owned(), Some(supplier.into())));
    }
    let Some(nested) = launch(process, line, runs, &name) else {
        // The image's own command gets the variables.
        let values: Vec<_> = variables.into_iter().filter_map(|(_, value)| value).collect();
        environment::note_connection(process, environment::databases_in(&values));
        return false;
    };
    let machine = match runs.on {
        Place::Here => {
            nested.variables.extend(variables);
            nested.variables.push(environment::fetched_from(clues));
            if runs.has_secrets && !only_builds(line, runs) {
                nested.variables.push(environment::opening_to(clues));
            }
            return true;
        }
        Place::Host => Machine::host(name),
        // An image's tag says how it was built, not where it runs.
        Place::Image => Machine::container(line.value("name").unwrap_or_default()),
        Place::Platform | Place::Container | Place::ComposeService => Machine::container(name),
    };
    let Container { mounts, volumes, folder, .. } = container.unwrap_or_default();
    nested.variables = variables;
    let is_running_on_platform =
        line.verb.only_runs && runs.on == Place::Platform && !clues.iter().any(Clue::is_local_cluster);
    let may_hold_data = is_running_on_host || is_running_on_platform;
    nested.run_on(Machine { clues: clues.to_vec(), mounts, volumes, may_hold_data, ..machine });
    if let Some(folder) = folder {
        nested.cwd = folder;
    }
    true
}

/// Whether the command is one plain build, which takes a target's settings only to put them into its output.
fn only_builds(line: &Line, runs: &Runs) -> bool {
    const BUILDS: [&str; 6] = ["build", "compile", "precompile", "lint", "typecheck", "tsc"];
    let words = [&*line.values(runs.options), &line.operands, &line.after_dashes].concat();
    let text = Value::join(&words, " ");
    !text.contains([';', '&', '|', '\n']) && text.split([' ', ':']).any(|word| BUILDS.contains(&word))
}

/// Whether the verb only runs a command that looks around in a container that is already there.
pub fn only_looks(line: &Line) -> bool {
    let (Some(runs), true) = (line.verb.runs, line.verb.only_runs) else { return false };
    let words = match line.values(runs.options).pop() {
        Some(text) => return looking::text_only_looks(&text),
        None if line.after_dashes.is_empty() => line.operands.get(runs.skips..).unwrap_or_default(),
        None => &line.after_dashes,
    };
    match words {
        [shell, option, text] if matches!(&*shell.base_name(), "sh" | "bash") && *option == "-c" => {
            looking::text_only_looks(text)
        }
        _ => looking::command_only_looks(words),
    }
}

fn launch<'p>(process: &'p mut Process, line: &Line, runs: &Runs, name: &Value) -> Option<&'p mut Nested> {
    if let Some(text) = line.values(runs.options).pop() {
        return Some(process.start_shell(text));
    }
    let mut words = match line.after_dashes.is_empty() {
        true if !runs.options.is_empty() && runs.on == Place::Host => &[],
        true => line.operands.get(runs.skips..).unwrap_or_default(),
        // `heroku run rails -- -e` has a part of the command on each side.
        false if runs.is_shell_text => {
            &[line.operands.get(runs.skips..).unwrap_or_default(), &line.after_dashes].concat()
        }
        false => &*line.after_dashes,
    };
    if line.tool.syntax == Syntax::OptionsFirst
        && let [dashes, rest @ ..] = words
        && *dashes == "--"
    {
        words = rest;
    }
    let program = match runs.on {
        Place::Image | Place::ComposeService => line.value("entrypoint").or_else(|| program_of_image(name, words)),
        _ => (!runs.program.is_empty()).then(|| runs.program.into()),
    };
    let words: Vec<_> =
        program.into_iter().filter(|program| !program.is_empty()).chain(words.iter().cloned()).collect();
    match &*words {
        [] => None,
        _ if runs.is_shell_text => Some(process.start_shell(Value::join(&words, " "))),
        _ => Some(process.start(words)),
    }
}

/// The tool that an image such as `hashicorp/terraform:1.9` starts with its arguments.
fn program_of_image(image: &str, arguments: &[Value]) -> Option<Value> {
    let name = image.split('@').next()?;
    let name = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(name, |(name, _)| name);
    let start = name.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
    let program = catalog::program_of_package(name.get(start..).filter(|name| name.contains('/'))?)?;
    arguments.first().is_some_and(|first| *first != program).then(|| program.into())
}

fn container(process: &Process, line: &Line, place: Place, name: &str) -> Option<Container> {
    let project = || Project::read(process, line);
    let mut container = match place {
        Place::Here | Place::Host | Place::Platform => return None,
        Place::Image => None,
        Place::ComposeService => project().map(|project| project.container(process, name)),
        Place::Container => project().and_then(|project| Some(project.container(process, project.service_of(name)?))),
    }
    .unwrap_or_default();
    let here = process.target(&".".into()).path;
    let volumes = line.values(List("volume"));
    container.mounts.extend(volumes.iter().filter_map(|volume| compose::short_mount(process, &here, volume)));
    container.volumes.extend(volumes.iter().filter_map(|volume| compose::named_volume(volume)));
    container.mounts.extend(line.values(List("mount")).iter().filter_map(|fields| bind_mount(process, fields)));
    container.folder = line.value("workdir").or(container.folder);
    container.database_urls.extend(EnvFiles::of(process, &line.values(List("env-file"))).database_urls());
    Some(container)
}

/// Reads `--mount type=bind,source=…,target=…`.
fn bind_mount(process: &Process, fields: &Value) -> Option<Mount> {
    let field = |keys: &[&str]| {
        let mut pairs = fields.split(',').map(|field| field.split_once('=').unwrap_or((field, "true")));
        pairs.find(|(key, _)| keys.contains(key)).map(|(_, value)| value.trim_matches('"'))
    };
    if field(&["type"]) != Some("bind") || matches!(field(&["readonly", "ro"]), Some("true" | "1")) {
        return None;
    }
    let source = process.cwd.descend(&fields.derive(field(&["source", "src"])?));
    compose::mount(process, &source.to_path(), &source, field(&["target", "destination", "dst"])?)
}

/// `-e NAME=value`, and `-e NAME`, which passes on the value that it has here.
fn given_variables(process: &Process, line: &Line) -> Vec<Variable> {
    let variable = |word: &Value| match word.split_once('=') {
        Some((name, value)) => (name.to_owned(), Some(word.derive(value))),
        None => (word.to_string(), process.variable(word)),
    };
    line.values(List("env")).iter().map(variable).collect()
}
