//! The program `patch`.

use super::diffs;
use super::options::Options;
use super::process::{Outcome, Process, Status};
use crate::model::effect::Writing;

const OPTIONS: Options = Options::new(
    "p|strip= i|input= o|output= d|directory= r|reject-file= F|fuzz= D|ifdef= B|prefix= Y|basename-prefix= z|suffix=
     V|version-control= g|get= quoting-style= reject-format= read-only= dry-run|C|check R|reverse",
);

pub fn patch(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS)?;
    if let Some(folder) = parsed.value("d") {
        process.change_folder(folder);
    }
    let diff = process.read_all(parsed.value("i").or(parsed.operands.get(1)).cloned().as_slice())?;
    match parsed.value("o").or(parsed.operands.first()) {
        _ if parsed.has("dry-run") || (parsed.has("R") && super::git::reverse_patch(process, &diff)) => {}
        Some(file) => process.write(file, Writing::Edit),
        None => {
            diffs::apply(process, &process.text_of(&diff)?, parsed.value("p").and_then(|count| count.parse().ok()))?
        }
    }
    process.print_unknown();
    Ok(Status::Likely)
}
