//! What a program does on another host, where monban has no files to work it out from.
//!
//! A program whose work cannot be seen is taken for a change, unless it is known only to look.

use super::looking::only_looks;
use crate::model::effect::{Discard, Doubt, Effect, Impact, Naming, Pathspec, Repo, Service};
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::options::Options;
use crate::sim::programs::process::Process;

#[rustfmt::skip]
const LOOKING_GIT: &[&str] = &[
    "status", "log", "show", "diff", "rev-parse", "rev-list", "describe", "blame", "grep", "ls-files", "ls-tree", "ls-remote", "shortlog",
    "show-ref", "for-each-ref", "cat-file", "merge-base", "name-rev", "reflog", "count-objects", "version", "help",
];

/// Adds to the effects that a program has recorded from `first_step` on.
pub fn note(process: &mut Process, first_step: usize) {
    let (mut does_unseen_work, mut follows_unknown_read) = (false, false);
    for step in process.trace.steps.iter().skip(first_step) {
        let Effect::Elsewhere { effect, .. } = &step.effect else { continue };
        // The note that follows the read of an unknown path is about that path, and not about the program.
        does_unseen_work |= matches!(**effect, Effect::Unseen { .. }) && !follows_unknown_read;
        follows_unknown_read = matches!(&**effect, Effect::Read { target, .. } | Effect::Search { target, .. }
            if matches!(target.doubt, Some(Doubt::Partial(_))));
    }
    match process.name {
        "find" => find(process),
        "git" => git(process),
        name if does_unseen_work && !only_looks(name, process.args) => change(process, process.args.first()),
        _ => {}
    }
}

fn change(process: &mut Process, subcommand: Option<&Value>) {
    // Any other word may be a password.
    let subcommand = subcommand.filter(|word| word.len() < 20 && word.chars().all(|c| c.is_ascii_lowercase()));
    let program = process.name.replace(WILDCARD, "…");
    let action = subcommand.map_or(program.clone(), |word| format!("{program} {word}"));
    process.record(Effect::Service(Service { action, impact: Impact::Change, clues: Vec::new() }));
}

/// `find` deletes whatever fits its name test, anywhere below its roots.
fn find(process: &mut Process) {
    let words = process.args;
    let runs_rm = words.array_windows().any(|[action, program]| {
        action.starts_with("-exec") && matches!(&*program.base_name(), "rm" | "shred" | "unlink")
    });
    if !runs_rm && !words.iter().any(|word| *word == "-delete") {
        return;
    }
    let is_narrowed = !words.iter().any(|word| matches!(&**word, "!" | "-not" | "-o" | "-or"));
    let name = words.array_windows().find(|[test, _]| is_narrowed && (*test == "-name" || *test == "-iname"));
    let mut roots: Vec<_> = words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).cloned().collect();
    roots.extend(roots.is_empty().then(|| ".".into()));
    for root in roots {
        let target = process.entry(&name.map_or(root.clone(), |[_, name]| root.descend(name)));
        process.record(Effect::Delete { target, naming: Naming::Listed, shred: false });
    }
}

fn git(process: &mut Process) {
    let globals = Options::new("C= c= git-dir= work-tree=").in_order().parse(process.args);
    let Some(verb) = globals.operands.first() else { return };
    let parsed = Options::new(
        "f|force n|dry-run X hard S|staged W|worktree D d|delete b= B= l|list get|get-all|get-regexp e|exclude=
         contains|no-contains|merged|no-merged|points-at|sort|format=",
    )
    .parse(globals.after(1));
    let first = parsed.operands.first().map(|word| &**word);
    let only_looks = match &**verb {
        "branch" | "tag" | "remote" => parsed.has("l") || matches!(first, None | Some("show" | "get-url")),
        "stash" | "worktree" | "submodule" => matches!(first, Some("list" | "show" | "status")),
        "config" => parsed.has("l get") || parsed.operands.len() == 1,
        other => LOOKING_GIT.contains(&other) || (other == "clean" && parsed.has("n")),
    };
    if only_looks {
        return;
    }
    change(process, Some(verb));
    let discards = match &**verb {
        "clean" => parsed.has("f"),
        "reset" => parsed.has("hard"),
        "checkout" | "switch" => parsed.has("f") || parsed.before_dashes.is_some() || first == Some("."),
        "restore" => parsed.has("W") || !parsed.has("S"),
        "stash" => matches!(first, Some("drop" | "clear")),
        _ => false,
    };
    if discards {
        let folder = globals.values("C").iter().fold(Value::from("."), |folder, next| folder.descend(next));
        let top = process.target(&folder).path;
        let what = Discard::Edits { paths: Pathspec::default(), staged: true, source: None };
        process.record(Effect::Discard { repo: Repo { git_dir: top.join(".git"), top }, what });
    }
}
