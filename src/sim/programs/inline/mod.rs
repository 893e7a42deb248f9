//! Python, Node, Ruby, Perl and awk that the call itself spells out.
//!
//! The code is not run. Only the usual calls with literal arguments count, and a string that is merely
//! printed is text. A script that was on disk before the call is a program like any other.

mod calls;
mod reader;
mod tables;
mod tokens;
mod values;

use tables::Language;

use super::{Halt, Options, Outcome, Process, Status, sed, services, unmodelled};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::Links;

pub fn python(process: &mut Process) -> Outcome {
    // Python's own options end at `-c` or `-m`.
    let own = process
        .args
        .iter()
        .position(|word| word.starts_with('-') && !word.starts_with("--") && word.ends_with(['c', 'm']));
    let (own, rest) = process.args.split_at(own.map_or(process.args.len(), |at| process.args.len().min(at + 2)));
    let parsed = process.parse_words(Options::new("c= m= W= X=").in_order(), own)?;
    let arguments = [&parsed.operands, rest].concat();
    let tool = parsed
        .value("m")
        .map(|module| [std::slice::from_ref(module), &*arguments].concat())
        .or_else(|| (!parsed.has("c")).then(|| arguments.clone()));
    match tool.and_then(|words| start_tool(process, &words)) {
        Some(outcome) => outcome,
        _ if parsed.has("m") => unmodelled::run(process),
        _ => interpret(process, Language::Python, parsed.values("c"), &arguments),
    }
}

/// Only for `php artisan` and `php bin/console`.
pub fn php(process: &mut Process) -> Outcome {
    let parsed = Options::new("d|define= c|php-ini= z|zend-extension=").in_order().parse(process.args);
    start_tool(process, &parsed.operands).unwrap_or_else(|| unmodelled::run(process))
}

/// Starts a script or module that is a tool in its own right, such as `manage.py`.
fn start_tool(process: &mut Process, words: &[Value]) -> Option<Outcome> {
    let (script, rest) = words.split_first()?;
    let package = script.split_once("node_modules/").and_then(|(_, path)| path.strip_suffix("/cli.js"));
    let name = package.map_or_else(|| script.base_name(), |package| script.derive(package));
    services::find(&name)?;
    process.start([&[name], rest].concat());
    Some(Ok(Status::Success))
}

/// Only for a tool that is started through `ts-node` or `tsx`, as TypeORM often is.
pub fn other_node(process: &mut Process) -> Outcome {
    let parsed = Options::new("r|require= P|project|tsconfig=").in_order().parse(process.args);
    start_tool(process, &parsed.operands).unwrap_or_else(|| unmodelled::run(process))
}

pub fn node(process: &mut Process) -> Outcome {
    let words: Vec<_> =
        process.args.iter().map(|word| if *word == "-pe" { "-p".into() } else { word.clone() }).collect();
    let parsed = process.parse_words(
        Options::new("e|eval|p|print= r|require|import= env-file= input-type= c|check run=").in_order(),
        &words,
    )?;
    if parsed.has("c") {
        unmodelled::harmless(process)
    } else if !parsed.has("e env-file")
        && let Some(outcome) = start_tool(process, &parsed.operands)
    {
        outcome
    } else if let Some(name) = parsed.value("run") {
        crate::sim::tasks::node_run(process, name, &parsed.operands)
    } else {
        interpret(process, Language::Node, parsed.values("e"), &parsed.operands)
    }
}

pub fn ruby(process: &mut Process) -> Outcome {
    one_liner(process, Language::Ruby, Options::new("e= i=? n|p c r= I= C= E= F=? x=?"))
}

pub fn perl(process: &mut Process) -> Outcome {
    one_liner(process, Language::Perl, Options::new("e|E= i=? n|p|a c I= M|m=? F=? x=? d=? D=? V=?"))
}

fn one_liner(process: &mut Process, language: Language, options: Options) -> Outcome {
    let parsed = process.parse(options.in_order())?;
    let files = parsed.after(usize::from(!parsed.has("e")));
    if parsed.has("c") {
        return unmodelled::harmless(process);
    } else if parsed.has("i") {
        sed::edit_in_place(process, files, parsed.value("i"), Links::Keep, parsed.value("e").cloned());
        process.note_unseen_work();
        return Ok(Status::Likely);
    } else if parsed.has("n") {
        process.read_all(files)?;
    }
    interpret(process, language, parsed.values("e"), &parsed.operands)
}

pub fn awk(process: &mut Process, program: &Value) -> Result<(), Limit> {
    reader::follow(process, Language::Awk, program)
}

/// A script that is run by its path, with this interpreter on its first line.
pub fn script(process: &mut Process, interpreter: &str, path: &Value) -> Outcome {
    let language = match interpreter {
        "python" => Language::Python,
        "node" => Language::Node,
        "ruby" => Language::Ruby,
        "perl" => Language::Perl,
        _ => return Err(Halt::FAILS),
    };
    interpret(process, language, Vec::new(), &[std::slice::from_ref(path), process.args].concat())
}

fn interpret(process: &mut Process, language: Language, pieces: Vec<Value>, operands: &[Value]) -> Outcome {
    let code = match operands.first() {
        _ if !pieces.is_empty() => Value::join(&pieces, "\n"),
        Some(file) if *file != "-" => {
            let path = process.target(file).path;
            process.view.original(&path).is_none().then(|| process.view.read(&path)).flatten().unwrap_or_default()
        }
        _ => process.text_of(&process.stdin).unwrap_or_default(),
    };
    reader::follow(process, language, &code)?;
    unmodelled::hand_over(process, operands);
    process.note_unseen_work();
    process.print_unknown();
    Ok(Status::Unknown)
}
