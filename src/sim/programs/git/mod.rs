//! `git`: its global options and aliases. Each group of subcommands has a file.

mod branches;
mod clean;
mod files;
mod invocation;
mod merges;
mod patches;
mod push;
mod queries;
mod reflogs;
mod repos;
mod stash;
mod switch;

use invocation::Git;
pub use patches::{reverse_patch, unpack_archive};
pub use push::PushFlags;
pub use switch::move_head;

use super::options::{Options, ParsedArgs};
use super::process::{Halt, Launch, Outcome, Process, Status};
use super::{unmodelled, wrappers};
use crate::model::effect::Repo;
use crate::model::value::Value;

const GLOBAL: Options =
    Options::new("C= c= git-dir= work-tree= namespace= config-env= attr-source= exec-path=? literal-pathspecs")
        .in_order();

/// Subcommands that change no file of the checkout and show none. An alias cannot take their names.
const INERT: &[&str] = &[
    "check-attr",
    "check-ignore",
    "check-ref-format",
    "cherry",
    "commit-graph",
    "commit-tree",
    "count-objects",
    "describe",
    "diff-files",
    "diff-index",
    "diff-tree",
    "fsck",
    "help",
    "interpret-trailers",
    "ls-remote",
    "ls-tree",
    "maintenance",
    "merge-base",
    "merge-tree",
    "name-rev",
    "notes",
    "pack-refs",
    "prune",
    "range-diff",
    "repack",
    "rev-list",
    "shortlog",
    "show-branch",
    "show-ref",
    "status",
    "var",
    "verify-commit",
    "verify-tag",
    "version",
    "write-tree",
];
/// Subcommands that write files which cannot be listed, or run other programs.
const UNSEEN: &[&str] = &["format-patch", "bundle", "sparse-checkout", "lfs", "mergetool", "filter-branch"];

pub fn run(process: &mut Process) -> Outcome {
    let globals = process.parse(GLOBAL)?;
    globals.values("C").iter().filter(|folder| !folder.is_empty()).for_each(|folder| process.change_folder(folder));
    let words = globals.operands.clone();
    let (subcommand, args) = words.split_first().ok_or(Halt::FAILS)?;
    process.print_unknown();
    let mut git = Git::new(process, globals, args);
    match &**subcommand {
        name if name != "grep" && args.first().is_some_and(|word| *word == "-h") => Ok(Status::Failure),
        "push" | "send-pack" => git.push(),
        "subtree" => git.subtree(),

        "add" | "stage" => git.add(),
        "update-index" => git.update_index(),
        "commit" => git.commit(),
        "reset" => git.reset(),
        "restore" => git.restore(),
        "clean" => git.clean(),
        "rm" => git.rm(),
        "mv" => git.mv(),
        "apply" => git.apply(),
        "archive" => git.archive(),
        "checkout-index" | "read-tree" => git.plumbing_checkout(),
        "stash" => git.stash(),

        "checkout" => git.checkout(),
        "switch" => git.switch(),
        "branch" => git.branch(),
        "tag" => git.tag(),
        "update-ref" => git.update_ref(),
        "reflog" => git.reflog(),
        "gc" => git.gc(),
        "filter-repo" => git.filter_repo(),

        "rebase" => git.rebase(),
        "merge" | "cherry-pick" | "revert" | "am" | "pull" => git.merge(subcommand),
        "fetch" => git.fetch(),

        "init" => git.init(),
        "clone" => git.clone_repository(),
        "worktree" => git.worktree(),
        "submodule" => git.submodule(),
        "config" => git.config_command(),
        "remote" => git.remote(),

        "rev-parse" => git.rev_parse(),
        "symbolic-ref" => git.symbolic_ref(),
        "ls-files" => git.ls_files(),
        "for-each-ref" => git.for_each_ref(),
        "grep" => git.grep(),
        "diff" | "log" | "show" | "blame" | "annotate" | "cat-file" | "hash-object" | "whatchanged" => {
            git.show(subcommand)
        }

        "bisect" if args.first().is_some_and(|word| *word == "run") => {
            git.process.start(args.get(1..).unwrap_or_default());
            Ok(Status::Unknown)
        }
        inert if INERT.contains(&inert) => Ok(Status::Likely),
        unseen if UNSEEN.contains(&unseen) => {
            git.process.note_unseen_work();
            Ok(Status::Likely)
        }
        other => git.alias(other),
    }
}

/// `git-push` and the other names under which git installs itself.
pub fn dashed(process: &mut Process) -> Outcome {
    process.start([&["git".into(), process.name.trim_start_matches("git-").into()], process.args].concat());
    Ok(Status::Success)
}

/// The repository that a program other than git would work on.
pub fn repo_here(process: &mut Process) -> Option<Repo> {
    Git::new(process, ParsedArgs::default(), &[]).repo()
}

impl Git<'_, '_, '_> {
    fn alias(&mut self, name: &str) -> Outcome {
        let alias = self.setting(&format!("alias.{name}.command")).or_else(|| self.setting(&format!("alias.{name}")));
        let Some(alias) = alias else { return unmodelled::run(self.process) };
        match alias.strip_prefix('!') {
            Some(script) => {
                let text = alias.derive(script).followed_by(if self.args.is_empty() { "" } else { " \"$@\"" });
                let arguments = [&["git".into()], self.args].concat();
                let top = self.repo().map(|repo| Value::from_path(repo.top));
                let nested = self.process.launch(Launch::Script { text, arguments, exits_on_error: false });
                nested.cwd = top.unwrap_or_else(|| nested.cwd.clone());
            }
            None => {
                // `-C` has been followed already.
                let kept = self.globals.each("c git-dir work-tree").filter_map(|(option, value)| {
                    Some([if option == "c" { "-c".into() } else { format!("--{option}").into() }, value?.clone()])
                });
                let words = ["git".into()].into_iter().chain(kept.flatten()).chain(wrappers::split(&alias));
                self.process.start(words.chain(self.args.iter().cloned()).collect::<Vec<_>>());
            }
        }
        self.process.print("");
        Ok(Status::Success)
    }
}
