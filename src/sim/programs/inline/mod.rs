//! Python, Node, Ruby, Perl and awk: their command lines, and where their code comes from.
//!
//! Python and JavaScript are followed by [`code`], inline or on disk. The others are only skimmed for the usual calls
//! with literal arguments, where the call itself spells them out.

mod code;
mod files;
mod language;
mod skim;

use files::{first_file, read_script};
use language::Language;

use super::{Halt, Options, Outcome, Process, Status, sed, services, unmodelled};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::tasks;
use crate::sim::world::Links;

const NODE: Options = Options::new(
    "e|eval|p|print= r|require|import= loader|experimental-loader= env-file= input-type= c|check run= test C|conditions= watch-path=",
)
.in_order();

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
    if let Some(outcome) = tool.and_then(|words| start_tool(process, &words)) {
        return outcome;
    }
    let Some(module) = parsed.value("m") else {
        return interpret(process, Language::Python, parsed.values("c"), &arguments);
    };
    match first_file(process, &module.derive(module.replace('.', "/")), &[".py", "/__main__.py"]) {
        Some(file) => interpret(process, Language::Python, Vec::new(), &[vec![file], arguments].concat()),
        None => unmodelled::run(process),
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

pub fn node(process: &mut Process) -> Outcome {
    let words: Vec<_> =
        process.args.iter().map(|word| if *word == "-pe" { "-p".into() } else { word.clone() }).collect();
    let parsed = process.parse_words(NODE, &words)?;
    if parsed.has("c") {
        unmodelled::harmless(process)
    } else if parsed.has("test") {
        unmodelled::unseen(process)
    } else if !parsed.has("e env-file")
        && let Some(outcome) = start_tool(process, &parsed.operands)
    {
        outcome
    } else if let Some(name) = parsed.value("run") {
        tasks::node_run(process, name, &parsed.operands)
    } else {
        interpret(process, Language::Node, parsed.values("e"), &parsed.operands)
    }
}

/// The other programs that run a file of JavaScript or TypeScript: Bun, Deno, tsx and their kin.
pub fn other_node(process: &mut Process) -> Outcome {
    const OPTIONS: Options =
        Options::new("e|eval= r|require|import|preload= env-file= c|config= P|project|tsconfig=").in_order();
    let before = process.parse(OPTIONS)?;
    let parsed = match before.operands.split_first() {
        Some((verb, rest)) if *verb == "eval" => OPTIONS.parse(&[&["-e".into()], rest].concat()),
        Some((verb, rest)) if *verb == "run" || *verb == "watch" => OPTIONS.parse(rest),
        _ => before,
    };
    if let Some(outcome) = start_tool(process, &parsed.operands) {
        outcome
    } else if parsed.has("e") || parsed.operands.first().is_some_and(|file| file.contains(['.', '/'])) {
        interpret(process, Language::Node, parsed.values("e"), &parsed.operands)
    } else {
        unmodelled::run(process)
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
    skim::follow(process, Language::Awk, program)
}

/// A script that is run by its path, with this interpreter on its first line.
pub fn script(process: &mut Process, interpreter: &str, path: &Value) -> Outcome {
    let language = match interpreter {
        "python" | "pypy" | "uv" => Language::Python,
        "node" | "nodejs" | "bun" | "deno" | "tsx" | "ts-node" | "zx" | "npx" => Language::Node,
        "ruby" => Language::Ruby,
        "perl" => Language::Perl,
        _ => return Err(Halt::FAILS),
    };
    interpret(process, language, Vec::new(), &[std::slice::from_ref(path), process.args].concat())
}

fn interpret(process: &mut Process, language: Language, pieces: Vec<Value>, operands: &[Value]) -> Outcome {
    let (mut words, mut script) = (operands.to_vec(), None);
    let text = match operands.first() {
        _ if !pieces.is_empty() => {
            words.insert(0, if language == Language::Python { "-c" } else { "" }.into());
            Value::join(&pieces, "\n")
        }
        Some(file) if *file != "-" => {
            let (text, at) = read_script(process, language, file).unzip();
            script = at;
            text.unwrap_or_default()
        }
        _ => {
            words.extend(words.is_empty().then(Value::default));
            process.text_of(&process.stdin).unwrap_or_default()
        }
    };
    if matches!(language, Language::Python | Language::Node) {
        code::follow(process, language, &text, script, words)?;
    } else {
        skim::follow(process, language, &text)?;
    }
    unmodelled::hand_over(process, operands);
    unmodelled::unseen_after_output(process)
}
