//! just: its command line, and the files that it reads.

mod evaluate;
mod parse;
mod parser;
mod recipes;
mod syntax;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use evaluate::Module;
use recipes::Run;
use syntax::Justfile;

use super::command::{Fuel, Progress, conclude, within_allowance};
use super::document::{self, folder_of};
use crate::model::limits;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Options, Outcome, ParsedArgs, Process};
use crate::sim::world::Stream;

const OPTIONS: Options = Options::new(
    "f|justfile= d|working-directory= set= yes no-deps c|command color= shell= shell-arg= dotenv-filename= E|dotenv-path= tempdir=
     n|dry-run|l|list|s|show|summary|evaluate|dump|variables|groups|fmt|init|choose|e|edit|h|V|completions|changelog|usage|no-run",
)
.in_order();
const NAMES: [&str; 4] = ["justfile", "Justfile", ".justfile", "JUSTFILE"];

struct Request<'r> {
    parsed: &'r ParsedArgs,
    root: PathBuf,
    fuel: Fuel,
}

pub fn run(process: &mut Process) -> Outcome {
    let parsed = process.parse_words(OPTIONS, &with_joined_settings(process.args))?;
    if parsed.has("command") {
        process.start(&*parsed.operands);
    }
    let is_override = |word: &&Value| word.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
    let (overrides, words) = parsed.operands.split_at(parsed.operands.iter().take_while(is_override).count());
    let mut words = words.to_vec();
    // `just docs/build` looks for the justfile in `docs`.
    let mut folder = process.cwd.clone();
    if let Some((start, name)) = words.first().and_then(|word| word.rsplit_once('/')) {
        folder = folder.descend(&words[0].derive(start));
        words.splice(..1, Vec::from_iter((!name.is_empty()).then(|| words[0].derive(name))));
    }
    let nearest =
        || process.target(&folder).path.ancestors().find_map(|folder| document::in_folder(process, folder, &NAMES));
    let named = parsed.value("justfile").cloned().or_else(|| process.variable("JUST_JUSTFILE"));
    let root = named.map(|file| process.target(&file).named).or_else(nearest);
    let (Some(root), false) = (root, parsed.has("no-run command")) else { return conclude(process, Ok(())) };
    let assigned = |word: &Value| word.split_once('=').map(|(name, value)| (name.to_owned(), word.derive(value)));
    let values = parsed.values("set").iter().chain(overrides).filter_map(assigned).collect();
    let request = Request { parsed: &parsed, root, fuel: Fuel::default() };
    let progress = request.follow(process, &request.root, values, &words, 0).map(drop);
    let progress = within_allowance(process, &document::script_at(process, &request.root), progress);
    conclude(process, progress)
}

/// Turns `--set name value` into `--set name=value`, as the option parser takes one value.
fn with_joined_settings(mut words: &[Value]) -> Vec<Value> {
    let mut joined = Vec::new();
    loop {
        words = match words {
            [option, name, value, rest @ ..] if *option == "--set" => {
                joined.extend([option.clone(), Value::join([name, value], "=")]);
                rest
            }
            [word, rest @ ..] => {
                joined.push(word.clone());
                rest
            }
            [] => return joined,
        };
    }
}

impl Request<'_> {
    /// Follows the recipes that `words` name, and gives the words that are left. A module takes only one recipe.
    fn follow(
        &self,
        process: &mut Process,
        path: &Path,
        values: BTreeMap<String, Value>,
        words: &[Value],
        depth: usize,
    ) -> Result<Vec<Value>, Halt> {
        let justfile = load(process, path, &self.fuel)?;
        let given = self.parsed.value("working-directory").map(|folder| process.cwd.descend(folder));
        let mut folder = if depth == 0 { given } else { None }.unwrap_or_else(|| folder_of(path));
        if let Some(setting) = justfile.settings.get("working-directory").and_then(|values| values.first()) {
            folder = folder.descend(setting);
        }
        let module =
            Module { justfile: &justfile, path: path.to_owned(), root: &self.root, folder, values, fuel: &self.fuel };
        let is_confirmed =
            self.parsed.has("yes") || process.stdin != Stream::default() || process.variable("JUST_YES").is_some();
        let mut run =
            Run { module, done: HashSet::new(), skips_dependencies: self.parsed.has("no-deps"), is_confirmed };
        justfile.assignments.iter().try_for_each(|one| run.module.variable(process, &one.name).map(drop))?;
        if words.is_empty() {
            return run_default(process, &mut run).map(|()| Vec::new());
        }
        let mut words = words.to_vec();
        while let Some((word, rest)) = words.split_first() {
            let named = justfile.aliases.get(&**word).map_or(&**word, |target| target);
            let (name, inner) =
                named.split_once("::").map_or((named, None), |(name, inner)| (name, Some(word.derive(inner))));
            words = if let Some(recipe) = justfile.recipe(name) {
                let takes_all = recipe.parameters.iter().any(|parameter| parameter.takes_the_rest);
                let (own, rest) =
                    rest.split_at(if takes_all { rest.len() } else { recipe.parameters.len().min(rest.len()) });
                run.recipe(process, recipe, own)?;
                rest.to_vec()
            } else {
                let words = Vec::from_iter(inner.into_iter().chain(rest.iter().cloned()));
                let other = module_file(process, &justfile, path, name).ok_or(Halt::FAILS)?;
                if depth >= limits::NESTING {
                    return Err(Halt::FAILS);
                }
                self.follow(process, &other, BTreeMap::new(), &words, depth + 1)?
            };
            self.fuel.spend(process.view.world, words.len() * limits::PART_BYTES)?;
            if depth > 0 {
                break;
            }
        }
        Ok(words)
    }
}

fn run_default(process: &mut Process, run: &mut Run) -> Progress {
    let recipes = &run.module.justfile.recipes;
    let recipe = recipes.iter().find(|recipe| recipe.attributes.contains_key("default")).or(recipes.first());
    run.recipe(process, recipe.ok_or(Halt::FAILS)?, &[])
}

/// A justfile with all that it imports.
fn load(process: &Process, path: &Path, fuel: &Fuel) -> Result<Justfile, Halt> {
    let (mut justfile, mut pending, mut seen) = (Justfile::default(), vec![path.to_owned()], BTreeSet::new());
    while let Some(path) = pending.pop() {
        fuel.spend(process.view.world, 0)?;
        let Some(text) = seen.insert(path.clone()).then(|| document::text_of(process, &path)).flatten() else {
            continue;
        };
        parse::parse(&text, &document::script_at(process, &path), &mut justfile).ok_or(Halt::FAILS)?;
        pending.extend(justfile.imports.drain(..).map(|file| process.target(&folder_of(&path).descend(&file)).path));
    }
    Ok(justfile)
}

fn module_file(process: &Process, justfile: &Justfile, path: &Path, name: &str) -> Option<PathBuf> {
    let given = justfile.modules.get(name)?;
    let place = process.target(&folder_of(path).descend(given.as_ref().unwrap_or(&name.into()))).path;
    let inside =
        || document::in_folder(process, &place, &["mod.just"]).or_else(|| document::in_folder(process, &place, &NAMES));
    match given {
        Some(_) => inside().or(Some(place.clone())),
        None => document::in_folder(process, path.parent()?, &[&format!("{name}.just")]).or_else(inside),
    }
}
