//! `git`: its global options and aliases. Each group of subcommands has a file.

mod branches;
mod files;
mod push;
mod queries;
mod repos;
mod stash;
mod switch;

use std::cell::OnceCell;

pub use push::OPTIONS as PUSH_OPTIONS;
pub use switch::move_head;

use super::options::ParsedArgs;
use super::{Halt, Launch, Options, Outcome, Process, Status, lists, unmodelled, wrappers};
use crate::model::effect::{Pathspec, Repo};
use crate::model::value::Value;
use crate::sim::world::{Head, config_key, tidy};

const GLOBAL: Options =
    Options::new("C= c= git-dir= work-tree= namespace= config-env= attr-source= exec-path=? literal-pathspecs")
        .in_order();

/// Subcommands that change no file of the checkout and show none. An alias cannot take their names.
const INERT: &str = "status ls-tree ls-remote rev-list merge-base describe shortlog show-ref check-ignore check-attr
    check-ref-format count-objects fsck gc prune repack maintenance help version var name-rev cherry notes verify-commit verify-tag
    range-diff show-branch diff-tree diff-index diff-files write-tree commit-tree update-index interpret-trailers merge-tree";
/// Subcommands that bring in files or refs that cannot be seen.
const UNSEEN: &str =
    "fetch pull merge cherry-pick revert am format-patch bundle archive sparse-checkout lfs mergetool filter-branch";

struct Git<'p, 'a, 'w> {
    process: &'p mut Process<'a, 'w>,
    globals: ParsedArgs,
    /// The words after the subcommand.
    args: &'p [Value],
    repo: OnceCell<Option<Repo>>,
}

pub fn run(process: &mut Process) -> Outcome {
    let globals = process.parse(GLOBAL)?;
    globals.values("C").iter().filter(|folder| !folder.is_empty()).for_each(|folder| process.change_folder(folder));
    let words = globals.operands.clone();
    let (subcommand, args) = words.split_first().ok_or(Halt::FAILS)?;
    process.print_unknown();
    let mut git = Git { process, globals, args, repo: OnceCell::new() };
    match &**subcommand {
        _ if args.first().is_some_and(|word| *word == "-h") => Ok(Status::Failure),
        "push" | "send-pack" => git.push(),
        "subtree" => git.subtree(),

        "add" | "stage" => git.add(),
        "commit" => git.commit(),
        "reset" => git.reset(),
        "restore" => git.restore(),
        "clean" => git.clean(),
        "rm" => git.rm(),
        "mv" => git.mv(),
        "apply" => git.apply(),
        "checkout-index" | "read-tree" => git.plumbing_checkout(),
        "stash" => git.stash(),

        "checkout" => git.checkout(),
        "switch" => git.switch(),
        "branch" => git.branch(),
        "tag" => git.tag(),
        "update-ref" => git.update_ref(),
        "reflog" => git.reflog(),
        "rebase" => git.rebase(),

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
        inert if lists(INERT, inert) => Ok(Status::Likely),
        unseen if lists(UNSEEN, unseen) => {
            git.process.view.world.allow_for_unseen_changes();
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
    Git { process, globals: ParsedArgs::default(), args: &[], repo: OnceCell::new() }.repo()
}

impl Git<'_, '_, '_> {
    fn parse(&mut self, table: &'static str) -> Result<ParsedArgs, Halt> {
        self.process.parse_words(Options::new(table).abbreviated(), self.args)
    }

    /// For a table that does not have every long option.
    fn parse_some(&mut self, table: &'static str) -> Result<ParsedArgs, Halt> {
        self.process.parse_words(Options::new(table), self.args)
    }

    fn repo(&self) -> Option<Repo> {
        self.repo.get_or_init(|| self.locate()).clone()
    }

    fn locate(&self) -> Option<Repo> {
        let process = &*self.process;
        let named = |option, variable| {
            self.globals.value(option).cloned().or_else(|| process.variable(variable)).map(|word| process.target(&word))
        };
        let here = process.target(&".".into());
        let found = match named("git-dir", "GIT_DIR") {
            Some(named) => {
                // In a linked worktree `.git` is a file that points to the git folder.
                let pointed_to = named
                    .path
                    .parent()
                    .filter(|_| named.path.ends_with(".git"))
                    .and_then(|top| process.view.repo_at(top));
                Repo { git_dir: pointed_to.map_or(named.path, |repo| repo.git_dir), top: here.path }
            }
            // A folder that cannot be seen is taken for a repository of which nothing is known.
            None if process.view.exists(&here).is_none() => Repo { git_dir: here.path.join(".git"), top: here.path },
            None => process.view.find_repo(&here.path).filter(|_| process.view.is_folder(&here.path))?,
        };
        Some(Repo { top: named("work-tree", "GIT_WORK_TREE").map_or(found.top, |top| top.path), ..found })
    }

    /// For a command that destroys work. In a folder that is not known, the project is what is at stake.
    fn repo_at_stake(&self) -> Result<Repo, Halt> {
        let project = || self.process.view.find_repo(&self.process.view.world.project);
        self.repo()
            .filter(|_| self.process.cwd.is_known())
            .or_else(|| project().filter(|_| !self.process.cwd.is_known()))
            .ok_or(Halt::FAILS)
    }

    fn needs_repo(&self) -> Result<Repo, Halt> {
        self.repo().ok_or(Halt::FAILS)
    }

    fn branch_here(&self) -> Option<Value> {
        match self.process.view.head(&self.repo()?) {
            Head::Branch(name) => Some(name),
            Head::Detached => None,
        }
    }

    fn has_ref(&self, name: &str) -> bool {
        self.repo().is_some_and(|repo| self.process.view.has_ref(&repo, name))
    }

    /// Every value of a setting, with those from `-c` and the environment last.
    fn settings(&self, key: &str) -> Vec<Value> {
        let process = &*self.process;
        let count = process.variable("GIT_CONFIG_COUNT").and_then(|count| count.parse().ok()).unwrap_or(0_u8);
        let numbered = (0..count).filter_map(|n| {
            process.variable(&format!("GIT_CONFIG_KEY_{n}")).zip(process.variable(&format!("GIT_CONFIG_VALUE_{n}")))
        });
        let on_line = self.globals.each("c config-env").filter_map(|(option, setting)| {
            let setting = setting?;
            let (name, value) = setting.split_once('=').unwrap_or((setting, "true"));
            let value = if option == "c" {
                setting.derive(value)
            } else {
                process.variable(value).unwrap_or_else(|| Value::unknown(value))
            };
            Some((setting.derive(name), value))
        });
        let parsed = numbered.chain(on_line).filter(|(name, _)| config_key(name) == config_key(key));
        process.view.config(self.repo().as_ref(), key).into_iter().chain(parsed.map(|(_, value)| value)).collect()
    }

    fn setting(&self, key: &str) -> Option<Value> {
        self.settings(key).pop()
    }

    fn is_on(&self, key: &str) -> Option<bool> {
        self.setting(key).map(|value| lists("true yes on 1", &value.to_lowercase()))
    }

    /// The paths that a command was given, as operands or in a file.
    fn given_paths(&mut self, parsed: &ParsedArgs, operands: &[Value]) -> Result<Vec<Value>, Halt> {
        let Some(file) = parsed.value("pathspec-from-file") else { return Ok(operands.to_vec()) };
        let list = self.process.read(file);
        let list = self.process.text_of(&list)?;
        Ok(list.split_terminator(['\n', '\0']).map(|line| list.derive(line)).collect())
    }

    fn pathspec(&self, repo: &Repo, words: &[Value]) -> Pathspec {
        let here = self.process.target(&".".into()).path;
        let here = if here.starts_with(&repo.top) { here } else { repo.top.clone() };
        let mut paths = Pathspec::default();
        for word in words {
            let (magic, rest) = match word.strip_prefix(':') {
                Some(long) if long.starts_with('(') => long.split_once(')').unwrap_or(("", long)),
                Some(short) => short.split_at(short.len() - short.trim_start_matches(['/', '!', '^']).len()),
                None => ("", &**word),
            };
            let base = if magic.contains('/') || magic.contains("top") { &repo.top } else { &here };
            let rest = word.derive(rest);
            let path = tidy(&base.join(Value::from(rest.replace(crate::model::value::WILDCARD, "*")).to_path()));
            let resolved = self.process.view.resolve(&path, crate::sim::world::Links::Keep);
            let Some(relative) = [&path, &resolved].into_iter().find_map(|path| path.strip_prefix(&repo.top).ok())
            else {
                // Git refuses a path outside the checkout, so this must select nothing.
                paths.included.push("/".to_owned());
                continue;
            };
            let is_excluded = magic.contains(['!', '^']) || magic.contains("exclude");
            if is_excluded { &mut paths.excluded } else { &mut paths.included }
                .push(Value::from_path(relative).into_string());
        }
        paths
    }

    fn alias(&mut self, name: &str) -> Outcome {
        let Some(alias) = self.setting(&format!("alias.{name}")) else { return unmodelled::run(self.process) };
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
