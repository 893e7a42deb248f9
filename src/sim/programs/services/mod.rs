//! Programs that act on clusters, clouds, hosting services and databases.
//!
//! Each is described by one file in `tools/`, whose keys [`tool`] explains. `docs/services.md` says how to add one.

mod address;
mod catalog;
mod choices;
mod commands;
mod compose;
pub mod documents;
pub mod environment;
mod line;
mod query;
mod statements;
mod stored;
mod targets;
mod terraform;
mod tool;

pub use catalog::program_of_package;
use compose::Project;
use line::Line;
pub use statements::sql_service;
use tool::{Does, Operand, Plan};

use super::hosts::transfer::Arrival;
use super::http::downloads;
use super::process::{Outcome, Process, Program, Status};
use super::{forges, unmodelled, wrappers};
use crate::model::effect::{Clue, Effect, Impact, Service, Writing};
use crate::model::url::Url;
use crate::sim::world::Step;

pub fn find(name: &str) -> Option<Program> {
    catalog::tool(name).map(|_| run as Program)
}

fn run(process: &mut Process) -> Outcome {
    let Some(line) = read_line(process).filter(Line::is_described) else { return unmodelled::run(process) };
    if line.asks_for_help() {
        return unmodelled::harmless(process);
    }
    let verb = line.verb;
    let needs_target = line.does != Does::Read || verb.runs.is_some() || verb.plan.is_some();
    let clues = if needs_target { targets::clues(process, &line) } else { Vec::new() };
    if let Some(service) = service(process, &line, clues.clone()) {
        process.record(Effect::Service(service));
    }
    if verb.merges && !line.is_dry_run() {
        forges::note_merge(process, None);
    }
    if verb.plan == Some(Plan::Saves) {
        terraform::save_plan(process, &line, &clues);
    }
    if let Some(selects) = verb.selects {
        choices::select(process, &line, selects);
    }
    for file in line.values(line.tool.writes) {
        process.write(&file, Writing::Whole);
    }
    if verb.mirrors_here
        && !line.is_dry_run()
        && let Some(folder) = line.operands.last()
    {
        Arrival { replaces: true, mirrors: true }.put_at(process, folder)?;
    }
    if verb.runs.is_some_and(|runs| commands::start(process, &line, runs, &clues)) {
        return Ok(Status::Success);
    }
    unmodelled::hand_over(process, &line.operands);
    process.note_unseen_work();
    if prints_secret(process, &line) {
        process.record(Effect::PrintsSecret { action: action(process, &line) });
    }
    match process.args.iter().find(|word| verb.prints_download && word.contains("://")) {
        Some(file) => process.stdout = downloads::content_of(process, file),
        None => process.print_unknown(),
    }
    Ok(Status::Unknown)
}

fn read_line(process: &Process) -> Option<Line> {
    let tool = catalog::tool(process.name)?;
    let verb = process.args.iter().find(|word| !word.starts_with('-')).map_or("", |verb| verb);
    let added = tool.argument_variables.iter().filter_map(|name| process.variable(&name.replace("VERB", verb)));
    let words: Vec<_> = process.args.iter().cloned().chain(added.flat_map(|text| wrappers::split(&text))).collect();
    let mut line = Line::read(tool, &words, process.stdin != Default::default());
    let mut endpoints = tool.local_endpoints.iter().filter_map(|name| process.variable(name));
    if endpoints.any(|address| Url::parse(&address).is_local()) || commands::only_looks(&line) {
        line.does = Does::Read;
    }
    Some(line)
}

/// Whether a tool's file says what this run of it does. It does not for `mix test` or `dotnet run`.
pub fn describes(process: &Process) -> bool {
    read_line(process).is_some_and(|line| line.is_described())
}

/// If the steps from `first_step` on hold work that cannot be seen, notes the databases and settings that it is given.
pub fn note_given_databases(process: &mut Process, first_step: usize) {
    let is_unseen = |step: &Step| match &step.effect {
        Effect::Elsewhere { effect, .. } => matches!(**effect, Effect::Unseen { .. }),
        effect => matches!(effect, Effect::Unseen { .. }),
    };
    // These run hooks and plug-ins, but open no database.
    let is_for_repositories = matches!(process.name, "git" | "gh" | "glab");
    if process.trace.steps.iter().skip(first_step).any(is_unseen) && !is_for_repositories {
        let clues = environment::given_databases(process);
        let targets = environment::open_targets(process);
        if (clues.is_empty() && targets.is_empty()) || describes(process) {
            return;
        }
        environment::note_connection(process, clues);
        if !targets.is_empty() {
            let action = process.name.to_owned();
            process.record(Effect::Service(Service { action, impact: Impact::Unknown, clues: targets }));
        }
    }
}

fn prints_secret(process: &Process, line: &Line) -> bool {
    let prints_env_files =
        || Project::read(process, line).is_some_and(|project| project.takes_secrets_from_env_files(process, line));
    // The env files of another host cannot be read, and a server's nearly always hold secrets.
    let is_on_host = process.view.overlay.host().is_some();
    (line.verb.prints_secret && !line.is_dry_run())
        || (line.verb.prints_env_files && (is_on_host || prints_env_files()))
}

/// The program and the words that make it do what it does.
fn action(process: &Process, line: &Line) -> String {
    let words = [process.name.to_owned()].into_iter().chain(line.label.iter().cloned());
    words.chain(line.first_holding(line.verb.with)).collect::<Vec<_>>().join(" ")
}

/// What the run does beyond this machine, if it does more than look.
fn service(process: &mut Process, line: &Line, clues: Vec<Clue>) -> Option<Service> {
    let impact = match line.does {
        Does::Read => return None,
        _ if line.operand() == Operand::DatabaseFile && !holds_data(process, line) => return None,
        Does::Connect => Impact::Connect,
        Does::Change => Impact::Change,
        Does::Deploy => Impact::Deploy,
        Does::Destroy => Impact::Destroy,
    };
    let mut service = Service { action: action(process, line), impact, clues };
    if line.verb.plan == Some(Plan::Applies)
        && let Some(plan) = terraform::saved_plan(process, line)
    {
        service.clues.extend(plan.clues);
        service.impact = if plan.destroys { Impact::Destroy } else { impact };
    }
    if line.operand() == Operand::DatabaseFile {
        service
            .clues
            .extend(line.operands.first().map(|file| Clue::Database(file.base_name())).filter(Clue::is_for_tests));
    }
    if line.tool.is_database && impact == Impact::Destroy && service.is_on_test_database() {
        service.impact = Impact::Change;
    }
    if let Some(query) = line.verb.query {
        statements::follow(process, line, query, &mut service);
    }
    Some(service)
}

/// Whether a database file was there before the call, and is one that somebody would miss.
fn holds_data(process: &Process, line: &Line) -> bool {
    let Some(file) = line.operands.first().filter(|file| **file != ":memory:") else { return false };
    let path = process.target(file).path;
    match process.view.original(&path) {
        Some(original) => original.is_file() && !process.view.world.is_disposable(&original),
        // The files of another machine cannot be seen.
        None => process.elsewhere.is_some() && !process.view.world.is_disposable(&path),
    }
}
