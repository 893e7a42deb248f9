//! `awk`, with GNU's `-i inplace`.

use super::options::Options;
use super::process::{Outcome, Process, Status};
use super::{filters, inline, sed};
use crate::model::value::Value;
use crate::sim::world::{Links, Stream};

const OPTIONS: Options =
    Options::new("F|field-separator= v|assign= f|file= e|source= E|exec= i|include= l|load= W= d=? D=? L=? o=? p=?");

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS.in_order())?;
    let has_program = parsed.has("f e E");
    let programs = if has_program { parsed.values("e") } else { parsed.operands.iter().take(1).cloned().collect() };
    let is_assignment = |word: &str| {
        word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || "_:".contains(c)))
    };
    let (assignments, files): (Vec<_>, Vec<_>) =
        parsed.after(usize::from(!has_program)).iter().cloned().partition(|word| is_assignment(word));
    for program in &programs {
        inline::awk(process, program)?;
    }
    if parsed.has("f E l") || programs.iter().any(may_reach_outside) {
        process.note_unseen_work();
    }
    let includes = programs.iter().any(|program| program.contains("@include \"inplace"));
    if includes || parsed.values("i").iter().any(|library| library.trim_end_matches(".awk") == "inplace") {
        let mut settings = parsed.values("v").into_iter().chain(assignments);
        let suffix = settings.find_map(|word| {
            Some(word.derive(word.strip_prefix("inplace::suffix=").or(word.strip_prefix("INPLACE_SUFFIX="))?))
        });
        sed::edit_in_place(process, &files, suffix.as_ref(), Links::Keep, programs.first().cloned());
    } else {
        let input = process.read_all(&files)?;
        let output = if let [program] = &*programs
            && !parsed.has("F v f")
        {
            filters::print_field(program, &input)
        } else {
            None
        };
        process.stdout = output.unwrap_or_else(|| Stream::unknown(process.name));
    }
    Ok(Status::Unknown)
}

/// Whether a program may start a command, or use a file that it is not given as an argument.
fn may_reach_outside(program: &Value) -> bool {
    let code: String = program.split('"').step_by(2).collect();
    let redirects = |after_print: &str| {
        let statement = after_print.split([';', '}', '\n']).next().unwrap_or_default();
        statement.replace("||", "").replace(">=", "").contains(['>', '|'])
    };
    let reads_elsewhere = code.contains("getline") && code.contains(['<', '|']);
    program.is_wholly_unknown()
        || code.contains("system")
        || reads_elsewhere
        || code.split("print").skip(1).any(redirects)
}
