//! The small programs that package scripts are written with, and those that run a script in many packages.

use super::manifest::{Invocation, Package};
use super::workspaces::Workspace;
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Options, Outcome, Process, Program, Status, lists, split_words, unmodelled};
use crate::sim::tasks::command::{Progress, conclude, despite_failure, with_arguments};
use crate::sim::tasks::document::{self, Document, strings};

pub fn find(name: &str) -> Option<Program> {
    Some(match name {
        "run-s" | "run-p" | "npm-run-all" | "npm-run-all2" => run_all,
        "concurrently" | "conc" => concurrently,
        "cross-env-shell" => cross_env_shell,
        "shx" => shx,
        "lerna" => lerna,
        "turbo" => turbo,
        _ => return None,
    })
}

/// Whether pnpm, yarn and bun would run an installed program that monban follows, when given this bare name.
pub fn is_node_program(name: &str) -> bool {
    find(name).is_some() || lists("rimraf premove del-cli cross-env dotenv node tsx ts-node", name)
}

/// `node --run NAME`, which runs no `pre` or `post` script.
pub fn node_run(process: &mut Process, name: &Value, arguments: &[Value]) -> Outcome {
    let how = Invocation { arguments: arguments.to_vec(), skips_hooks: true, ..Invocation::default() };
    let progress = Package::nearest(process).map_or(Ok(()), |package| package.run(process, name, &how));
    conclude(process, progress)
}

fn run_all(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("p|parallel c|continue-on-error max-parallel= npm-path="))?;
    let (tasks, extra) = parsed.operands.split_at(parsed.before_dashes.unwrap_or(parsed.operands.len()));
    let goes_on = process.name == "run-p" || parsed.has("p c");
    let progress = Package::nearest(process).map_or(Ok(()), |package| {
        tasks.iter().try_for_each(|task| {
            let progress = run_matching(process, &package, &with_placeholders(task, extra));
            if goes_on { despite_failure(progress) } else { progress }
        })
    });
    conclude(process, progress)
}

/// Fills in `{1}`, `{@}` and `{*}`.
fn with_placeholders(task: &Value, extra: &[Value]) -> Value {
    const MOST: usize = 9;
    let all = with_arguments(&Value::default(), extra);
    let task = task.substitute("{@}", &all).substitute("{*}", &all);
    (1..=MOST).fold(task, |task, number| {
        let word = extra.get(number - 1..number).unwrap_or_default();
        task.substitute(&format!("{{{number}}}"), &with_arguments(&Value::default(), word))
    })
}

/// Follows a task such as `build:* -- --watch`, in whose name `:` counts as `/` does in a path.
fn run_matching(process: &mut Process, package: &Package, task: &Value) -> Progress {
    let words = split_words(task);
    let (wildcards, rest) = words.split_first().ok_or(Halt::FAILS)?;
    let arguments = rest.iter().filter(|word| **word != "--").cloned().collect();
    let how = Invocation { arguments, ..Invocation::default() };
    let is_meant = |name: &&str| pattern::matches_path(&wildcards.replace(':', "/"), &name.replace(':', "/"));
    package.script_names().filter(is_meant).try_for_each(|name| package.run(process, name, &how))
}

fn concurrently(process: &mut Process) -> Outcome {
    const OPTIONS: Options = Options::new(
        "n|names= c|prefix-colors= p|prefix= s|success= m|max-processes= l|prefix-length= t|timestamp-format= hide= restart-tries=
         restart-after= kill-signal= name-separator= default-input-target=",
    );
    for text in &process.parse(OPTIONS)?.operands {
        let shorthand = text.split_once(':').filter(|(manager, _)| lists("npm pnpm yarn bun", manager));
        let Some((manager, task)) = shorthand else {
            process.start_shell(text.clone());
            continue;
        };
        let (wildcards, arguments) = task.split_once(' ').unwrap_or((task, ""));
        // `lint:*(!fix)` leaves out the names that hold `fix`.
        let (wildcards, omitted) = wildcards.split_once("(!").unwrap_or((wildcards, ")"));
        let omitted = omitted.trim_end_matches(')');
        let package = Package::nearest(process);
        for name in package.iter().flat_map(Package::script_names) {
            if pattern::matches(wildcards, name) && (omitted.is_empty() || !name.contains(omitted)) {
                process.start_shell(text.derive(format!("{manager} run {} {arguments}", shell_words::quote(name))));
            }
        }
    }
    process.note_unseen_work();
    Ok(Status::Success)
}

fn cross_env_shell(process: &mut Process) -> Outcome {
    let assignment = |word: &Value| {
        let (name, value) = word.split_once('=').filter(|(name, _)| !name.contains(' '))?;
        Some((name.to_owned(), Some(word.derive(value))))
    };
    let variables: Vec<_> = process.args.iter().map_while(assignment).collect();
    let text = Value::join(&process.args[variables.len()..], " ");
    process.start_shell(text).variables = variables;
    Ok(Status::Success)
}

/// The usual file commands for every system. It expands globs itself.
fn shx(process: &mut Process) -> Outcome {
    let words = process.parse(Options::new("").in_order())?.operands;
    let mut expanded = Vec::new();
    for word in words {
        let is_glob = word.is_known() && pattern::has_wildcard(&word);
        let found = if is_glob { process.view.glob(&process.cwd, &word, Default::default())? } else { Vec::new() };
        expanded.extend(if found.is_empty() { vec![word] } else { found });
    }
    process.start(expanded);
    Ok(Status::Success)
}

fn lerna(process: &mut Process) -> Outcome {
    let parsed = process.parse(Options::new("scope= ignore= concurrency= loglevel= npm-client="))?;
    let ignored = parsed.values("ignore").into_iter().map(|name| name.after("!"));
    let filters: Vec<_> = parsed.values("scope").into_iter().chain(ignored).collect();
    match &*parsed.operands {
        [verb, name, arguments @ ..] if *verb == "run" => {
            in_members(process, &filters, std::slice::from_ref(name), arguments)
        }
        [verb, command @ ..] if *verb == "exec" => {
            let workspace = Workspace::find(process)?;
            let root = workspace.root.clone();
            for member in workspace.select(&root, &filters) {
                process.start_shell(Value::join(command, " ")).cwd = member.0.folder();
            }
            unmodelled::run(process)
        }
        _ => unmodelled::run(process),
    }
}

fn turbo(process: &mut Process) -> Outcome {
    let parsed = process
        .parse(Options::new("F|filter= concurrency= cache-dir= ui= log-order= output-logs= dry|dry-run=? graph=?"))?;
    if parsed.has("dry graph") {
        return unmodelled::run(process);
    }
    let (tasks, arguments) = parsed.operands.split_at(parsed.before_dashes.unwrap_or(parsed.operands.len()));
    let mut tasks = tasks[usize::from(tasks.first().is_some_and(|word| *word == "run"))..].to_vec();
    let settings = document::nearest(process, &["turbo.json"]).and_then(|path| Document::read(process, &path));
    let table = settings.as_ref().and_then(|settings| settings.tree.get("tasks").or(settings.tree.get("pipeline")));
    // What a task depends on is put after it, and the list is then run from its end.
    let mut next = 0;
    while let Some(needs) = tasks.get(next).and_then(|task| Some(strings(&table?[&**task]["dependsOn"]))) {
        for need in needs.into_iter().map(|need| Value::from(need.trim_start_matches('^'))) {
            process.view.world.budget.steps.spend(1)?;
            tasks.extend((!tasks.contains(&need)).then_some(need));
        }
        next += 1;
    }
    tasks.reverse();
    in_members(process, &parsed.values("filter"), &tasks, arguments)
}

fn in_members(process: &mut Process, filters: &[Value], scripts: &[Value], arguments: &[Value]) -> Outcome {
    let workspace = Workspace::find(process)?;
    let root = workspace.root.clone();
    let members = workspace.select(&root, filters);
    let how = Invocation { arguments: arguments.to_vec(), ..Invocation::default() };
    let mut runs = scripts.iter().flat_map(|name| members.iter().map(move |member| (name, member)));
    let progress = runs.try_for_each(|(name, member)| despite_failure(member.run(process, name, &how)));
    conclude(process, progress)
}
