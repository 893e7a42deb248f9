//! `gh` and `glab`, where they move the checkout or delete a repository.

use super::{Options, Outcome, Process, unmodelled};
use crate::model::effect::{Effect, Impact, Service};
use crate::model::value::Value;
use crate::sim::world::Head;

const OPTIONS: Options =
    Options::new("R|repo= d|delete-branch c|checkout b|body|branch= t|title|subject= F|body-file= f|env-file=");

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse(OPTIONS)?;
    let [group, verb] = [0, 1].map(|index| parsed.operands.get(index).map_or("", |word| word));
    let moves_checkout = match (group, verb) {
        ("pr" | "mr", "checkout") | ("co", _) => true,
        ("pr", "merge" | "close") => parsed.has("d"),
        ("issue", "develop") => parsed.has("c"),
        ("secret" | "variable", "set") => return unmodelled::harmless(process),
        ("repo", "delete") => {
            let action = format!("{} repo delete", process.name);
            process.record(Effect::Service(Service { action, impact: Impact::Destroy, clues: Vec::new() }));
            false
        }
        _ => false,
    };
    if moves_checkout && let Some(repo) = super::git::repo_here(process) {
        let branch = Value::unknown(&format!("HEAD after {} {group} {verb}", process.name));
        super::git::move_head(process.view, &repo, Head::Branch(branch));
    }
    unmodelled::run(process)
}
