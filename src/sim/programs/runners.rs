//! Package and environment managers, where they run another program: `npx`, `uv run`, `bundle exec`.

use super::options::Options;
use super::process::{Halt, Outcome, Process, Program, Status};
use super::services::{self, environment};
use super::{inline, unmodelled, wrappers};
use crate::model::value::Value;
use crate::sim::tasks;

struct Runner {
    names: &'static [&'static str],
    /// The subcommands that run a program. With none, it always does.
    verbs: &'static [&'static str],
    options: &'static str,
    /// The option that names a folder to run in.
    folder: &'static str,
    /// The command comes after `--`, whatever stands before.
    needs_dashes: bool,
}

const PLAIN: Runner = Runner { names: &[], verbs: &[], options: "", folder: "", needs_dashes: false };

#[rustfmt::skip]
const RUNNERS: &[Runner] = &[
    Runner { names: &["npx", "pnpx", "bunx"], options: "p|package= c|call= w|workspace= cache= registry= prefix=", ..PLAIN },
    Runner { names: &["npm"], verbs: &["exec", "x"], options: "package= c|call= w|workspace= cache= registry= prefix=", ..PLAIN },
    Runner { names: &["pnpm"], verbs: &["exec", "dlx"], options: "F|filter= C|dir= package= reporter= workspace-concurrency=", folder: "C", ..PLAIN },
    Runner { names: &["yarn"], verbs: &["exec", "dlx"], options: "cwd= p|package=", folder: "cwd", ..PLAIN },
    Runner { names: &["bun"], verbs: &["x"], options: "cwd= p|package= env-file=", folder: "cwd", ..PLAIN },
    Runner { names: &["uv"], verbs: &["run"], folder: "directory", options: "directory= project= p|python= w|with= with-editable= with-requirements= extra=
        group= no-group= only-group= package= env-file= index= default-index= config-file= cache-dir= color= m|module", ..PLAIN },
    Runner { names: &["uvx"], options: "from= p|python= w|with= with-requirements= env-file= index=", ..PLAIN },
    Runner { names: &["poetry"], verbs: &["run"], options: "C|directory= P|project=", folder: "C", ..PLAIN },
    Runner { names: &["pipenv", "pdm", "rye", "hatch", "pipx", "pixi"], verbs: &["run"], options: "spec= python= e|env|environment= p|project=", ..PLAIN },
    Runner { names: &["conda", "mamba", "micromamba"], verbs: &["run"], options: "n|name= p|prefix= cwd=", folder: "cwd", ..PLAIN },
    Runner { names: &["bundle", "bundler", "rbenv", "pyenv", "asdf", "composer"], verbs: &["exec"], options: "gemfile=", ..PLAIN },
    Runner { names: &["mise"], verbs: &["exec", "x"], needs_dashes: true, ..PLAIN },
    Runner { names: &["volta"], verbs: &["run"], options: "node= npm= yarn= pnpm=", ..PLAIN },
];

pub fn find(name: &str) -> Option<Program> {
    if name == "cargo" {
        return Some(cargo);
    }
    RUNNERS.iter().any(|runner| runner.names.contains(&name)).then_some(run)
}

fn run(process: &mut Process) -> Outcome {
    if let Some(outcome) = tasks::package_scripts(process) {
        return outcome;
    }
    let runner = RUNNERS.iter().find(|runner| runner.names.contains(&process.name)).ok_or(Halt::FAILS)?;
    let options = Options::new(runner.options).in_order();
    let before = process.parse(options)?;
    let starts_with = |verbs: &[&str]| before.operands.first().is_some_and(|word| verbs.contains(&&**word));
    let after = options.parse(before.after(1));
    // These three also run an installed program by its bare name.
    let bare = if starts_with(&["run"]) { &after.operands } else { &before.operands };
    let is_tool = matches!(process.name, "pnpm" | "yarn" | "bun")
        && bare.first().is_some_and(|word| services::find(word).is_some() || tasks::is_node_program(word));
    let (parsed, command) = match before.operands.iter().position(|word| *word == "--") {
        _ if runner.verbs.is_empty() => (&before, &*before.operands),
        _ if is_tool => (&before, &**bare),
        Some(dashes) if runner.needs_dashes && starts_with(runner.verbs) => (&before, before.after(dashes + 1)),
        _ if starts_with(runner.verbs) => (&after, &*after.operands),
        _ if process.name == "bun" => return inline::other_node(process),
        _ => return unmodelled::run(process),
    };
    if let Some(folder) = parsed.value(runner.folder).or(before.value(runner.folder)) {
        process.change_folder(folder);
    }
    if let Some(text) = parsed.value("call") {
        process.start_shell(text.clone());
    } else if let Some((program, arguments)) = command.split_first() {
        let arguments = arguments
            .iter()
            .enumerate()
            .filter(|(index, word)| *index > 0 || **word != "--")
            .map(|(_, word)| word.clone());
        let env_files = [before.values("env-file"), parsed.values("env-file")].concat();
        let variables = environment::loading(process, &env_files).into_iter().collect();
        // These runners give a Python file or module to the interpreter.
        let python: &[&str] = match process.name {
            "uv" if parsed.has("module") => &["python", "-m"],
            "uv" | "pdm" | "hatch" | "pipx" if program.ends_with(".py") => &["python"],
            _ => &[],
        };
        wrappers::start_with_variables(
            process,
            &python.iter().map(|&word| word.into()).chain([command_of(program)]).chain(arguments).collect::<Vec<_>>(),
            variables,
        );
    }
    Ok(Status::Success)
}

/// The program of a package such as `netlify-cli@17`.
fn command_of(package: &Value) -> Value {
    let name = package.rsplit_once('@').map(|(name, _)| name).filter(|name| !name.is_empty()).unwrap_or(package);
    package.derive(services::program_of_package(name).unwrap_or(match name {
        "dotenv-cli" => "dotenv",
        "@dotenvx/dotenvx" => "dotenvx",
        other => other,
    }))
}

/// Cargo starts `cargo-NAME` for a subcommand that is not its own.
fn cargo(process: &mut Process) -> Outcome {
    let plugin = process.args.first().map(|verb| verb.after("cargo-")).filter(|name| services::find(name).is_some());
    let Some(plugin) = plugin else { return unmodelled::run(process) };
    process.start([&[plugin], process.args].concat());
    Ok(Status::Success)
}
