//! `gh`, `glab` and Gitea's `tea`.

use std::path::Path;

use super::site::{Site, repository_named};
use super::{aliases, rest};
use crate::model::effect::{Clue, Direction, Effect, Force, ForgeAct, Impact, Service};
use crate::model::url::Url;
use crate::model::value::Value;
use crate::sim::programs::http::downloads;
use crate::sim::programs::http::request::{Body, Request};
use crate::sim::programs::options::{Options, ParsedArgs};
use crate::sim::programs::process::{Outcome, Process, Status};
use crate::sim::programs::{git, unmodelled};
use crate::sim::world::{Head, Stream};

const GLOBAL: Options = Options::new("R|repo= hostname= h").in_order();
const API: Options = Options::new(
    "X|method= f|raw-field= F|field= H|header= input= q|jq= t|template= p|preview= cache= hostname= output= R|repo= h",
);
const MERGE: Options = Options::new(
    "R|repo= d|delete-branch|remove-source-branch disable-auto b|body= F|body-file= t|subject= A|author-email= match-head-commit=
     sha= message= squash-message= c|comment= h",
);
/// For issues, pull requests and comments. `-d` is a draft to gh, and `-m` a milestone.
const GH_POST: Options = Options::new(
    "R|repo= b|body= t|title= F|body-file= a|assignee= l|label= m|milestone= p|project= r|reviewer= B|base= H|head= T|template=
     c|checkout dry-run w|web h",
);
const GLAB_POST: Options = Options::new(
    "R|repo= d|description|m|message|body= t|title= a|assignee= l|label= b|target-branch= s|source-branch= H|head= reviewer= auto-merge
     w|web h",
);
const RELEASE: Options = Options::new(
    "R|repo= d|draft=? n|notes= N= F|notes-file= t|title|name= target|r|ref= notes-start-tag= discussion-category= tag= O|output= D|dir= h",
);
const REPO: Options = Options::new(
    "R|repo= visibility= default-branch|defaultBranch= b|branch= s|source= force public push d|description= homepage= add-topic= r|remote=",
);
const WORKFLOW: Options = Options::new("R|repo= f|raw-field|F|field= r|ref= h");
const VARIABLE: Options = Options::new("R|repo= e|env|s|scope= b|body= f|env-file= v|value|visibility= h");
const GIST: Options = Options::new("R|repo= p|public=? v|visibility= d|desc|description= f|filename= t|title= h");

pub fn run(process: &mut Process) -> Outcome {
    let globals = process.parse(GLOBAL)?;
    let Some((group, words)) = globals.operands.split_first() else { return unmodelled::harmless(process) };
    if *group == "api" {
        return api(process, words);
    } else if let Some(outcome) = aliases::follow(process, group, words) {
        return outcome;
    }
    let before_verb = GLOBAL.parse(words);
    let verb = before_verb.operands.first().map_or("", |verb| verb);
    let table = match (&**group, verb) {
        ("pr" | "mr" | "pulls" | "pull", "merge" | "m" | "accept" | "close") => MERGE,
        ("workflow", _) => WORKFLOW,
        ("secret" | "variable", _) => VARIABLE,
        ("release" | "releases", _) => RELEASE,
        ("repo" | "project", _) => REPO,
        ("gist" | "snippet", _) => GIST,
        _ if process.name == "gh" => GH_POST,
        _ => GLAB_POST,
    };
    let parsed = process.parse_words(table, before_verb.after(1))?;
    let action = format!("{} {group} {verb}", process.name);
    if [&globals, &before_verb, &parsed].iter().any(|options| options.has("h")) {
        return unmodelled::harmless(process);
    } else if matches!(&**group, "secret" | "variable") {
        // Unlike a variable, a secret cannot be read beforehand, so nobody can put it back.
        if *group == "secret" && matches!(verb, "delete" | "remove") {
            Site::new(process, None).destroy(action.clone());
        }
        if matches!(verb, "set" | "update" | "delete" | "remove") {
            change_environments(process, action, parsed.values("env"));
        }
        return unmodelled::harmless(process);
    }
    let operand = parsed.operands.first().filter(|word| word.contains("://") || matches!(&**group, "repo" | "project"));
    let option = [&parsed, &before_verb, &globals].into_iter().find_map(|options| options.value("R"));
    let variable = process.variable(if process.name == "gh" { "GH_REPO" } else { "GITLAB_REPO" });
    let repository = operand.or(option).or(variable.as_ref()).and_then(repository_named);
    let mut command = Command { action, site: Site::new(process, repository), parsed };
    let moves_checkout = command.carry_out(group, verb);
    let Command { action, parsed, .. } = command;
    if moves_checkout && let Some(repo) = git::repo_here(process) {
        git::move_head(process.view, &repo, Head::Branch(Value::unknown(&format!("HEAD after {action}"))));
    }
    let stays_on_forge = matches!(
        &**group,
        "pr" | "mr" | "issue" | "gist" | "snippet" | "release" | "run" | "workflow" | "search" | "label"
    ) && !moves_checkout
        && !matches!(verb, "download" | "clone");
    unmodelled::hand_over(process, process.args);
    let outcome = if stays_on_forge { unmodelled::harmless(process) } else { unmodelled::unseen(process) };
    if matches!((&**group, verb), ("gist" | "snippet", "view") | ("release", "download")) {
        let content = downloads::content_of(process, &action.into());
        match parsed.value("O") {
            Some(file) if *file != "-" => downloads::save(process, file, content),
            _ => process.stdout = content,
        }
    }
    outcome
}

/// `hub` is git with a few commands more, of which these two read like gh's.
pub fn hub(process: &mut Process) -> Outcome {
    match process.args.first() {
        Some(group) if *group == "api" || *group == "release" => run(process),
        _ => git::run(process),
    }
}

struct Command<'p, 'a, 'w> {
    site: Site<'p, 'a, 'w>,
    /// The words after the verb.
    parsed: ParsedArgs,
    /// The program, the group and the verb.
    action: String,
}

impl Command<'_, '_, '_> {
    /// Says whether the command leaves another branch checked out.
    fn carry_out(&mut self, group: &str, verb: &str) -> bool {
        let first = self.parsed.operands.first().cloned();
        match (group, verb) {
            ("pr" | "mr", "checkout") | ("co", _) => return true,
            ("issue", "develop") => return self.parsed.has("c"),
            ("pr" | "mr" | "pulls" | "pull", "merge" | "m" | "accept") if !self.parsed.has("disable-auto") => {
                self.site.record(ForgeAct::Merge(first));
                return self.parsed.has("d");
            }
            ("pr", "close") if self.parsed.has("d") => {
                let branch = |request: Value| {
                    let is_branch = !request.contains("://") && request.trim_start_matches('#').parse::<u64>().is_err();
                    if is_branch {
                        request
                    } else {
                        Value::unknown(&format!("#{}", request.base_name().trim_start_matches('#')))
                    }
                };
                first.into_iter().for_each(|request| self.site.record(ForgeAct::DeleteBranch(branch(request))));
                return true;
            }
            (
                "pr" | "mr" | "issue" | "discussion",
                "create" | "new" | "comment" | "note" | "edit" | "update" | "review" | "close",
            ) => self.post(verb),
            ("issue", "delete") => self.site.destroy(self.action.clone()),
            ("workflow", "run") => self.run_workflow(),
            ("release" | "releases", _) => self.release(verb, first),
            ("repo" | "project", _) => self.repository(verb, first),
            ("gist" | "snippet", "create" | "new") if self.is_public() => self.site.record(ForgeAct::PostPublicly),
            _ => {}
        }
        false
    }

    /// A switch, which may be given as `--draft=false`.
    fn flag(&self, name: &str) -> Option<bool> {
        self.parsed.each(name).next_back().map(|(_, value)| value.is_none_or(|value| *value != "false"))
    }

    fn is_public(&self) -> bool {
        self.flag("p") == Some(true) || self.parsed.value("v").is_some_and(|visibility| *visibility == "public")
    }

    fn post(&mut self, verb: &str) {
        if self.parsed.has("dry-run w") {
            return;
        }
        let (mut body, process) = (Body::default(), &mut *self.site.process);
        self.parsed.values("body title comment").iter().for_each(|text| body.note_word(process, text));
        self.parsed.values("body-file").iter().for_each(|file| _ = body.read_file(process, file));
        // `--fill` takes the text from the commits.
        if matches!(verb, "create" | "new") {
            body.note_word(process, &Value::default());
        }
        body.origin.into_iter().for_each(|origin| self.site.record(ForgeAct::Post(origin)));
        if self.parsed.has("auto-merge") || self.parsed.values("body").iter().any(|text| rest::tells_bot_to_merge(text))
        {
            self.site.record(ForgeAct::Merge(None));
        }
    }

    /// A workflow that is told which environment to work on changes that environment.
    fn run_workflow(&mut self) {
        let environment = |field: &Value| {
            let (name, value) = field.split_once('=')?;
            matches!(name, "environment" | "env" | "stage" | "target").then(|| field.derive(value))
        };
        let names = self.parsed.values("f").iter().filter_map(environment).collect();
        change_environments(self.site.process, self.action.clone(), names);
    }

    fn release(&mut self, verb: &str, tag: Option<Value>) {
        // A draft is remembered as a file that no disk has, so that it is known for the rest of the call.
        let draft = Path::new("/dev/fd/drafts").join(tag.as_deref().unwrap_or_default().replace('/', "%2F"));
        match (verb, self.flag("d")) {
            ("create" | "new", Some(true)) => self.site.process.view.fill(&draft, Stream::default()),
            ("upload", _) if self.site.process.view.kind(&draft).is_some() => {}
            ("create" | "new", None | Some(false)) | ("edit", Some(false)) | ("upload", _) => {
                self.site.publish(self.action.clone(), Direction::Publish);
            }
            ("delete" | "delete-asset" | "rm", _) => self.site.record(ForgeAct::DeleteRelease(tag)),
            _ => {}
        }
    }

    fn repository(&mut self, verb: &str, named: Option<Value>) {
        let parsed = &self.parsed;
        match verb {
            "delete" => self.site.destroy(self.action.clone()),
            "edit" | "update" if parsed.has("visibility") => self.site.record(ForgeAct::ChangeVisibility),
            "edit" | "update" if parsed.has("default-branch") => self.site.record(ForgeAct::Reorganise),
            "archive" | "rename" | "transfer" => self.site.record(ForgeAct::Reorganise),
            "create" | "new" if parsed.has("public") && parsed.has("push") => self.site.record(ForgeAct::PostPublicly),
            // Without a name it updates the checkout, and without force it only brings a fork up to date.
            "sync" if named.is_some() && parsed.has("force") => {
                self.site.move_branch(parsed.value("b").cloned(), Force::Always)
            }
            _ => {}
        }
    }
}

fn change_environments(process: &mut Process, action: String, names: Vec<Value>) {
    let clues: Vec<_> = names.into_iter().map(|value| Clue::Name { value, from: "environment".to_owned() }).collect();
    if !clues.is_empty() {
        process.record(Effect::Service(Service { action, impact: Impact::Change, clues }));
    }
}

fn api(process: &mut Process, words: &[Value]) -> Outcome {
    let parsed = process.parse_words(API, words)?;
    let (Some(endpoint), false) = (parsed.operands.first(), parsed.has("h")) else {
        return unmodelled::harmless(process);
    };
    let mut body = Body::default();
    for (option, field) in parsed.each("f F") {
        let Some((field, (name, value))) = field.and_then(|field| Some((field, field.split_once('=')?))) else {
            continue;
        };
        let value = match value.strip_prefix('@') {
            Some(file) if option == "F" => body.read_file(process, &field.derive(file)),
            _ => {
                body.note_word(process, field);
                field.derive(value)
            }
        };
        body.add(name, value);
    }
    if let Some(file) = parsed.value("input") {
        let text = body.read_file(process, file);
        body.add_encoded(&text);
    }
    let usual_method = if body.origin.is_some() { "POST" } else { "GET" };
    let method = parsed.value("X").map_or(usual_method.to_owned(), |method| method.to_uppercase());
    let url = endpoint.derive(endpoint.trim_start_matches('/'));
    let request = Request { method, url, body };
    if endpoint.contains("://") && !Url::parse(endpoint).host.is_empty() {
        rest::send_to_address(process, &request);
    } else {
        rest::send(process, &request, request.url.split('?').next().unwrap_or_default());
    }
    // Most answers are facts about the project. These are files that somebody else may have written.
    let is_file = ["/contents/", "/raw", "gists/", "/readme"].iter().any(|part| endpoint.contains(part));
    process.stdout = if is_file { downloads::content_of(process, &request.url) } else { Stream::unknown(process.name) };
    Ok(Status::Unknown)
}
