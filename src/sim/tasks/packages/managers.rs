//! The command lines of npm, pnpm, yarn and bun: which scripts they run, and in which packages.

use super::helpers::is_node_program;
use super::manifest::{Invocation, Package};
use super::workspaces::Workspace;
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::programs::{Halt, Options, Outcome, ParsedArgs, Process, lists};
use crate::sim::tasks::command::{Progress, Variables, conclude, despite_failure};
use crate::sim::tasks::document;

const NPM: Options = Options::new(
    "w|workspace|filter= ws|workspaces|all include-workspace-root|with-root C|prefix|folder= ignore-scripts h|help g|global
     loglevel= registry= script-shell= tag= otp= m|message= preid= access= cache= userconfig= omit= include=",
);
const PNPM: Options = Options::new(
    "F|filter|filter-prod= r|recursive|all include-workspace-root|with-root w|workspace-root|root C|dir|prefix|folder=
     ignore-scripts h|help g|global reporter= loglevel= workspace-concurrency= resume-from=",
);
const YARN: Options = Options::new(
    "cwd|folder= T|top-level|root include|from|filter= exclude= j|jobs= ignore-scripts h|help mutex= registry= network-timeout=",
);
const BUN: Options = Options::new(
    "cwd|folder= F|filter= workspaces|all ignore-scripts h|help g|global env-file= c|config= shell= elide-lines=",
);

const RUN: &str = "run run-script rum urn";
/// The subcommands that a script of the same name does not replace.
const OWN_VERBS: &str =
    "add audit bin cache config create dedupe dlx exec help import info init install licenses link list login logout
    ls outdated pack patch publish rebuild remove run store unlink up update upgrade version why x";
const PNPM_VERBS: &str = "deploy env fetch prune root setup";
const BUN_VERBS: &str = "build test pm repl";

/// The scripts that a subcommand runs by itself, in order.
fn lifecycle(verb: &str, has_operands: bool) -> &'static [&'static str] {
    match verb {
        "install" | "i" | "ci" if !has_operands => {
            &["preinstall", "install", "postinstall", "preprepare", "prepare", "postprepare"]
        }
        "version" if has_operands => &["preversion", "version", "postversion"],
        "pack" => &["prepack", "prepare", "postpack"],
        "publish" => &["prepublishOnly", "prepack", "prepare", "postpack", "publish", "postpublish"],
        _ => &[],
    }
}

enum Job {
    Script(Value),
    Lifecycle(&'static [&'static str]),
    /// A program that is run in each chosen package.
    Program,
    /// `npm pkg set`, with its assignments.
    Set(Vec<Value>),
}

/// What one command line asks for.
#[derive(Default)]
struct Request {
    folder: Option<Value>,
    filters: Vec<Value>,
    takes_all: bool,
    takes_root_too: bool,
    takes_root_only: bool,
    runs_nothing: bool,
    how: Invocation,
}

impl Request {
    /// Takes in the options at the start of `words`, and gives the rest.
    fn read(&mut self, options: Options, words: &[Value]) -> Vec<Value> {
        let parsed = options.parse(words);
        self.folder = parsed.value("folder").cloned().or(self.folder.take());
        self.filters.extend(parsed.values("filter"));
        self.filters.extend(parsed.values("exclude").iter().map(|name| name.after("!")));
        self.takes_all |= parsed.has("all");
        self.takes_root_too |= parsed.has("with-root");
        self.takes_root_only |= parsed.has("root");
        self.runs_nothing |= parsed.has("help global");
        self.how.skips_hooks |=
            parsed.has("ignore-scripts") && parsed.value("ignore-scripts").is_none_or(|is| *is != "false");
        self.how.variables.extend(settings(&parsed));
        parsed.operands
    }

    fn chooses_packages(&self) -> bool {
        self.takes_all || !self.filters.is_empty()
    }

    fn packages(&self, process: &Process) -> Result<Vec<Package>, Limit> {
        if !self.chooses_packages() && !self.takes_root_only {
            return Ok(Vec::from_iter(Package::nearest(process)));
        }
        let workspace = Workspace::find(process)?;
        let root = Package::in_folder(process, &workspace.root);
        if !self.chooses_packages() {
            return Ok(Vec::from_iter(root.or_else(|| Package::nearest(process))));
        }
        let members = workspace.select(&document::here(process).unwrap_or_default(), &self.filters);
        Ok(if self.takes_root_too { root.into_iter().chain(members).collect() } else { members })
    }
}

/// A script finds an option that npm does not know, such as `--branch=main`, in `npm_config_branch`.
fn settings(parsed: &ParsedArgs) -> Variables {
    let setting = |option: &Value| {
        let long = option.strip_prefix("--")?;
        let (name, value) = long.split_once('=').unwrap_or((long, "true"));
        Some((format!("npm_config_{}", name.replace('-', "_")), Some(option.derive(value))))
    };
    parsed.unknown.iter().filter_map(setting).collect()
}

pub fn scripts(process: &mut Process) -> Option<Outcome> {
    let mut request = Request::default();
    let job = if process.name == "npm" { npm_job(process, &mut request) } else { other_job(process, &mut request) }?;
    if request.runs_nothing {
        return None;
    }
    let started_in = process.cwd.clone();
    if let Some(folder) = &request.folder {
        process.change_folder(folder);
    }
    match follow(process, &job, request) {
        Ok(false) => {
            process.cwd = started_in;
            None
        }
        progress => Some(conclude(process, progress.map(drop))),
    }
}

fn npm_job(process: &Process, request: &mut Request) -> Option<Job> {
    let long = |word: &Value| match &**word {
        "-ws" => "--workspaces".into(),
        "-iwr" => "--include-workspace-root".into(),
        _ => word.clone(),
    };
    let operands = request.read(NPM, &process.args.iter().map(long).collect::<Vec<_>>());
    let (verb, rest) = operands.split_first()?;
    let (job, arguments) = match &**verb {
        run if lists(RUN, run) => (Job::Script(rest.first()?.clone()), &rest[1..]),
        "test" | "t" | "tst" | "it" | "cit" | "install-test" => (Job::Script("test".into()), rest),
        "start" | "stop" | "restart" => (Job::Script(verb.clone()), rest),
        "exec" | "x" if request.chooses_packages() && !rest.is_empty() => (Job::Program, rest),
        "pkg" if rest.first().is_some_and(|verb| *verb == "set") => return Some(Job::Set(rest[1..].to_vec())),
        _ => return lifecycle_job(verb, rest),
    };
    request.how.arguments = arguments.to_vec();
    Some(job)
}

/// These three give a script all the words after its name, and also run one without `run`.
fn other_job(process: &Process, request: &mut Request) -> Option<Job> {
    let (options, own_verbs) = match process.name {
        "pnpm" => (PNPM.in_order(), PNPM_VERBS),
        "yarn" => (YARN.in_order(), "check"),
        _ => (BUN.in_order(), BUN_VERBS),
    };
    let mut words = request.read(options, process.args);
    words = match (process.name, &*words) {
        ("yarn", []) => vec!["install".into()],
        ("yarn", [verb, name, rest @ ..]) if *verb == "workspace" => {
            request.filters.push(name.clone());
            request.read(options, rest)
        }
        ("yarn", [verb, rest @ ..]) | ("pnpm", [verb, rest @ ..]) if lists("workspaces recursive multi m", verb) => {
            request.takes_all = true;
            request.read(options, &rest[usize::from(rest.first().is_some_and(|word| *word == "foreach"))..])
        }
        _ => words,
    };
    let (verb, rest) = words.split_first()?;
    let (job, arguments) = match &**verb {
        run if lists(RUN, run) => {
            let words = request.read(options, rest);
            (Job::Script(words.first()?.clone()), words[1..].to_vec())
        }
        "exec" if request.chooses_packages() => (Job::Program, rest.to_vec()),
        "t" | "tst" => (Job::Script("test".into()), rest.to_vec()),
        own if lists(OWN_VERBS, own) || lists(own_verbs, own) || lists("i ci", own) => {
            // `yarn version --patch` names the new version in an option.
            let operands = request.read(options, rest);
            return lifecycle_job(verb, if own == "version" { rest } else { &operands });
        }
        _ => (Job::Script(verb.clone()), rest.to_vec()),
    };
    request.how.arguments = arguments[usize::from(arguments.first().is_some_and(|word| *word == "--"))..].to_vec();
    Some(job)
}

fn lifecycle_job(verb: &str, operands: &[Value]) -> Option<Job> {
    let scripts = lifecycle(verb, !operands.is_empty());
    (!scripts.is_empty()).then_some(Job::Lifecycle(scripts))
}

/// Says whether there was anything to follow.
fn follow(process: &mut Process, job: &Job, mut request: Request) -> Result<bool, Halt> {
    if matches!(job, Job::Script(_))
        && let Some(manifest) = document::nearest(process, &["package.json"])
    {
        document::note_if_edited(process, &manifest);
    }
    let packages = request.packages(process)?;
    let is_wanted = |package: &&Package| match job {
        Job::Script(name) => package.has(name) || (request.chooses_packages() && is_node_program(name)),
        Job::Lifecycle(names) => names.iter().any(|name| package.has(name)),
        Job::Program | Job::Set(_) => true,
    };
    let packages: Vec<_> = packages.iter().filter(is_wanted).collect();
    if packages.is_empty() {
        return Ok(false);
    }
    request.how.skips_hooks |= skips_hooks(process, job);
    for package in packages {
        despite_failure(run_in(process, package, job, &request.how))?;
    }
    Ok(true)
}

fn run_in(process: &mut Process, package: &Package, job: &Job, how: &Invocation) -> Progress {
    let words = match job {
        Job::Script(name) if package.has(name) => return package.run(process, name, how),
        Job::Set(assignments) => return package.set_scripts(process, assignments),
        Job::Lifecycle(_) if how.skips_hooks => return Ok(()),
        Job::Lifecycle(names) => {
            process.note_unseen_work();
            return names.iter().try_for_each(|name| package.run_alone(process, name, how));
        }
        Job::Script(program) => [std::slice::from_ref(program), &how.arguments].concat(),
        Job::Program => how.arguments.clone(),
    };
    process.start(words).cwd = package.0.folder();
    Ok(())
}

/// Whether the project's settings turn off `pre` and `post` scripts. Yarn has none from version 2 on.
fn skips_hooks(process: &Process, job: &Job) -> bool {
    if process.name == "yarn" {
        return matches!(job, Job::Script(_)) && document::nearest(process, &[".yarnrc.yml"]).is_some();
    }
    let settings = document::nearest(process, &["package.json"]).map(|path| path.with_file_name(".npmrc"));
    let text = settings.and_then(|path| process.view.read(&path)).unwrap_or_default();
    text.lines().any(|line| line.replace(' ', "") == "ignore-scripts=true")
}
