//! Laravel Sail, DDEV and Lando, which run a project's commands in a container that has the project mounted.

use super::options::Options;
use super::process::{Outcome, Process, Status};
use super::unmodelled;
use crate::model::effect::{Effect, Impact, Machine, Mount, Service};
use crate::model::value::Value;

/// The programs that all three run under their own names.
const PROGRAMS: &[&str] = &[
    "artisan", "php", "composer", "console", "drush", "wp", "node", "npm", "npx", "pnpm", "yarn", "bun", "mysql",
    "mariadb", "psql",
];

pub fn sail(process: &mut Process) -> Outcome {
    let Some((verb, rest)) = process.args.split_first() else { return unmodelled::harmless(process) };
    let with = |program: &str| [&[program.into()], rest].concat();
    let command = match &**verb {
        "art" | "a" => with("artisan"),
        "shell" | "bash" | "root-shell" | "root-bash" => with("bash"),
        "redis" => with("redis-cli"),
        "run" | "bin" => rest.to_vec(),
        program if PROGRAMS.contains(&program) => process.args.to_vec(),
        // Sail hands all else to Compose.
        _ => {
            process.start([&["docker-compose".into()], process.args].concat());
            return Ok(Status::Success);
        }
    };
    start_inside(process, command, "/var/www/html")
}

/// Also for Lando.
pub fn ddev(process: &mut Process) -> Outcome {
    let Some((verb, rest)) = process.args.split_first() else { return unmodelled::harmless(process) };
    let shell = |text: Value| vec!["sh".into(), "-c".into(), text];
    let parsed = Options::new("s|service= d|dir= u|user= c|command=").in_order().parse(rest);
    let command = match (&**verb, parsed.value("c")) {
        ("exec" | ".", _) => shell(Value::join(&parsed.operands, " ")),
        ("ssh", Some(text)) => shell(text.clone()),
        (program, _) if PROGRAMS.contains(&program) => process.args.to_vec(),
        // DDEV keeps a snapshot of the database unless it is told not to.
        (verb, _) if verb == "destroy" || (verb == "delete" && rest.iter().any(omits_snapshot)) => {
            let action = format!("{} {verb}", process.name);
            process.record(Effect::Service(Service { action, impact: Impact::Destroy, clues: Vec::new() }));
            return unmodelled::run(process);
        }
        _ => return unmodelled::run(process),
    };
    start_inside(process, command, if process.name == "lando" { "/app" } else { "/var/www/html" })
}

fn omits_snapshot(word: &Value) -> bool {
    *word == "--omit-snapshot" || (word.starts_with('-') && !word.starts_with("--") && word.contains('O'))
}

fn start_inside(process: &mut Process, command: Vec<Value>, folder: &str) -> Outcome {
    let mount = Mount { here: process.target(&".".into()).path, inside: folder.into() };
    let machine = Machine { mounts: vec![mount], ..Machine::container(process.name.into()) };
    process.start(command).run_on(machine).cwd = folder.into();
    Ok(Status::Success)
}
