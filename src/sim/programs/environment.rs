//! Programs that print the environment: `env`, `printenv`, and inline code that plainly does the same.

use std::collections::BTreeMap;

use super::names::plain_name;
use super::options::Options;
use super::process::{Outcome, Process, Status};
use crate::model::credentials::secrets;
use crate::model::effect::Effect;
use crate::model::marks::Marks;
use crate::model::value::Value;
use crate::sim::world::{Stream, environment_listing, inherited_variables};

/// No variable can have this name. A shell answers it with the names that the call has set, one on each line.
pub const NAMES_SET_BY_CALL: &str = "=";
/// No shell can spell this name either. It holds the tool that has put unknown secrets into the environment.
pub const SUPPLIER_OF_SECRETS: &str = "supplier of secrets";

pub fn printenv(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("0|null"))?;
    if parsed.operands.is_empty() {
        print_all(process, &[]);
        return Ok(Status::Success);
    }
    if parsed.operands.iter().any(|name| secrets::is_named_as_secret(name)) {
        note_supplied_secret(process);
    }
    let values: Vec<_> = parsed.operands.iter().map(|name| (name, (process.environment)(name))).collect();
    let is_complete = values.iter().all(|(_, value)| value.is_some());
    let or_unknown =
        |(name, value): (&Value, Option<Value>)| value.unwrap_or_else(|| Value::unknown(&format!("${name}")));
    process.print_lines(&values.into_iter().map(or_unknown).collect::<Vec<_>>());
    Ok(match is_complete {
        true => Status::Success,
        // The agent's shell may have a variable that the hook lacks, but what was found may well be printed in vain.
        false if parsed.operands.len() > 1 => {
            process.trace.flows.allow_for_failure();
            Status::Unknown
        }
        false => Status::Unknown,
    })
}

/// Prints the environment, with `changes` laid over it.
pub fn print_all(process: &mut Process, changes: &[(String, Option<Value>)]) {
    note_supplied_secret(process);
    if process.elsewhere.is_some() {
        return process.print_unknown();
    }
    let names = (process.environment)(NAMES_SET_BY_CALL).unwrap_or_default();
    let own = names.lines().map(|name| (name.to_owned(), (process.environment)(name)));
    process.stdout = listing(own.chain(changes.iter().cloned()).collect());
}

/// Notes that the program prints a secret, if a tool has supplied its environment with some.
fn note_supplied_secret(process: &mut Process) {
    if let Some(supplier) = process.variable(SUPPLIER_OF_SECRETS) {
        process.record(Effect::PrintsSecret { action: format!("{supplier} {}", process.name) });
    }
}

/// The same for `echo "$API_TOKEN"`.
pub fn note_repeated_secret(process: &mut Process) {
    let is_secret = |word: &Value| {
        let variable = word.unknown_spelling().and_then(|spelling| spelling.strip_prefix('$')).unwrap_or_default();
        let name = variable.trim_matches(['{', '}']);
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && secrets::is_named_as_secret(name)
    };
    if matches!(process.name, "echo" | "printf") && process.args.iter().any(is_secret) {
        note_supplied_secret(process);
    }
}

/// The hook's environment with `changes` laid over it, where `None` takes a variable away.
pub fn listing(changes: Vec<(String, Option<Value>)>) -> Stream {
    let marks =
        changes.iter().filter_map(|(_, value)| value.as_ref()).fold(Marks::default(), |all, value| all | value.marks());
    let variables = move || {
        let inherited = inherited_variables().into_iter().map(|(name, value)| (name, Some(value)));
        let all: BTreeMap<_, _> = inherited.chain(changes.iter().cloned()).collect();
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    };
    let mut listing = environment_listing(variables, "\n");
    listing.mark(marks);
    listing
}

/// Marks the output of a one-liner that hands the environment, or one variable, straight to a function that prints.
pub fn note_printing_code(process: &mut Process) {
    const PRINTERS: [&str; 11] =
        ["Exit(", "exit(", "Error(", "print(", "log(", "write(", "puts ", "p ", "pp ", "print ", "say "];
    const WRAPPERS: [&str; 4] = ["dict(", "JSON.stringify(", "json.dumps(", "str("];
    const WHOLE: [&str; 5] = ["os.environ", "process.env", "ENV", "%ENV", "$ENV"];
    #[rustfmt::skip]
    const ONE: [&str; 9] = [
        "os.environ[", "os.environ.get(", "os.getenv(", "process.env.", "process.env[", "ENV[", "$ENV{", "$ENV.", "ENVIRON[",
    ];
    let code = match plain_name(process.name) {
        "python" | "node" | "nodejs" | "bun" | "ruby" | "perl" | "awk" | "gawk" | "mawk" | "nawk" => {
            String::from(&*Value::join(process.args, " "))
        }
        // jq prints whatever its filter gives.
        "jq" => {
            let rest =
                process.args.iter().find_map(|word| word.strip_prefix("env").or_else(|| word.strip_prefix("$ENV")));
            rest.map(|rest| format!("print($ENV{rest})")).unwrap_or_default()
        }
        _ => return,
    };
    if !WHOLE.iter().chain(&ONE).any(|word| code.contains(word)) {
        return;
    }
    for mut argument in PRINTERS.iter().flat_map(|printer| code.split(printer).skip(1)) {
        while let Some(inner) = WRAPPERS.iter().find_map(|wrapper| argument.strip_prefix(wrapper)) {
            argument = inner;
        }
        let ends_argument = |rest: &str| rest.is_empty() || rest.trim_start().starts_with([')', ',', ';', '}']);
        let shown = if WHOLE.iter().filter_map(|whole| argument.strip_prefix(whole)).any(ends_argument) {
            Some(listing(Vec::new()))
        } else {
            let name = ONE
                .iter()
                .find_map(|one| argument.strip_prefix(one))
                .unwrap_or_default()
                .trim_start_matches(['"', '\'']);
            let (name, rest) =
                name.split_at(name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len()));
            let value = process.variable(name).filter(|value| !value.marks().is_empty());
            if ends_argument(rest.trim_start_matches(['"', '\'', ']'])) { value.map(Stream::from) } else { None }
        };
        if let Some(shown) = shown {
            process.trace.flows.filter(shown, &mut process.stdout, false);
            if ["raise", "throw", "exit", "abort", "assert"].iter().any(|word| code.contains(word)) {
                process.trace.flows.allow_for_failure();
            }
        }
    }
}
