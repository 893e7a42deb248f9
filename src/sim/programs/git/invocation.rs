//! One run of `git`: its repository, its settings and the paths that it is given.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::model::effect::{Effect, Pathspec, Repo, Target};
use crate::model::pattern;
use crate::model::truth::Cause;
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::options::{Options, ParsedArgs};
use crate::sim::programs::process::{Halt, Process, Status};
use crate::sim::world::{ConfigFiles, Head, Links, Settings, config_key, is_true, tidy};

pub struct Git<'p, 'a, 'w> {
    pub process: &'p mut Process<'a, 'w>,
    pub globals: ParsedArgs,
    /// The words after the subcommand.
    pub args: &'p [Value],
    repo: OnceCell<Option<Repo>>,
    settings: OnceCell<Rc<Settings>>,
}

impl<'p, 'a, 'w> Git<'p, 'a, 'w> {
    pub fn new(process: &'p mut Process<'a, 'w>, globals: ParsedArgs, args: &'p [Value]) -> Self {
        Self { process, globals, args, repo: OnceCell::new(), settings: OnceCell::new() }
    }
}

impl Git<'_, '_, '_> {
    pub fn parse(&mut self, table: &'static str) -> Result<ParsedArgs, Halt> {
        self.parse_all(Options::new(table).abbreviated())
    }

    /// Git prints its usage and fails wherever `-h` stands among the options.
    pub fn parse_all(&mut self, options: Options) -> Result<ParsedArgs, Halt> {
        let parsed = self.process.parse_words(options, self.args)?;
        if parsed.unknown.iter().any(|option| *option == "-h") { Err(Halt::FAILS) } else { Ok(parsed) }
    }

    /// For a table that does not have every long option.
    pub fn parse_some(&mut self, table: &'static str) -> Result<ParsedArgs, Halt> {
        self.process.parse_words(Options::new(table), self.args)
    }

    pub fn repo(&self) -> Option<Repo> {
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
                let top = if named.path.ends_with(".git") { named.path.parent() } else { None };
                let pointed_to = top.and_then(|top| process.view.repo_at(top));
                Repo { git_dir: pointed_to.map_or(named.path, |repo| repo.git_dir), top: here.path }
            }
            // A folder that cannot be seen is taken for a repository of which nothing is known.
            None if process.view.exists(&here).is_none() => Repo { git_dir: here.path.join(".git"), top: here.path },
            None if !process.view.is_folder(&here.path) => return None,
            None => match process.view.find_repo(&here.path) {
                // So is a folder in which an earlier program may have made one.
                None if process.view.world.has_unseen_changes() => {
                    Repo { git_dir: here.path.join(".git"), top: here.path }
                }
                found => found?,
            },
        };
        Some(Repo { top: named("work-tree", "GIT_WORK_TREE").map_or(found.top, |top| top.path), ..found })
    }

    /// For a command that destroys work. In a folder that is not known, the project is what is at stake.
    pub fn repo_at_stake(&self) -> Result<Repo, Halt> {
        let view = &self.process.view;
        if self.process.cwd.is_known() {
            self.needs_repo()
        } else {
            view.find_repo(&view.world.project).ok_or(Halt::Ends(Status::Unknown))
        }
    }

    pub fn needs_repo(&self) -> Result<Repo, Halt> {
        self.repo().ok_or_else(|| self.fails())
    }

    /// Git fails as things are, which is certain only if no earlier program may have changed them.
    pub fn fails(&self) -> Halt {
        if self.process.view.world.has_unseen_changes() { Halt::Ends(Status::Unknown) } else { Halt::FAILS }
    }

    pub fn branch_here(&self) -> Option<Value> {
        match self.process.view.head(&self.repo()?) {
            Head::Branch(name) => Some(name),
            Head::Detached => None,
        }
    }

    pub fn has_ref(&self, name: &str) -> bool {
        self.repo().is_some_and(|repo| self.process.view.has_ref(&repo, name))
    }

    /// Every value of a setting, with those from `-c` and the environment last.
    pub fn settings(&self, key: &str) -> Vec<Value> {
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
        let given = numbered.chain(on_line).filter(|(name, _)| config_key(name) == config_key(key));
        let parsed: Vec<_> = given.map(|(_, value)| value).collect();
        let (repo, key) = (self.repo(), config_key(key));
        let from_files = || {
            let sources = || ConfigFiles::of(|name| process.variable(name)).seen_from(&process.cwd.to_path());
            self.settings.get_or_init(|| process.view.settings(repo.as_ref(), sources())).all(&key).to_vec()
        };
        let stored = process.view.config_set_by_call(repo.as_ref(), &key).unwrap_or_else(from_files);
        stored.into_iter().chain(parsed).collect()
    }

    pub fn setting(&self, key: &str) -> Option<Value> {
        self.settings(key).pop()
    }

    pub fn is_on(&self, key: &str) -> Option<bool> {
        self.setting(key).map(|value| is_true(&value))
    }

    /// The paths that a command was given, as operands or in a file.
    pub fn given_paths(&mut self, parsed: &ParsedArgs, operands: &[Value]) -> Result<Vec<Value>, Halt> {
        let Some(file) = parsed.value("pathspec-from-file") else { return Ok(operands.to_vec()) };
        let list = self.process.read(file);
        let list = self.process.text_of(&list)?;
        Ok(list.split_terminator(['\n', '\0']).map(|line| list.derive(line)).collect())
    }

    pub fn pathspec(&self, repo: &Repo, words: &[Value]) -> Pathspec {
        let here = self.process.target(&".".into()).path;
        let here = if here.starts_with(&repo.top) { here } else { repo.top.clone() };
        let is_set = |option, variable| {
            self.globals.has(option) || self.process.variable(variable).is_some_and(|value| is_true(&value))
        };
        let all_literal = is_set("literal-pathspecs", "GIT_LITERAL_PATHSPECS");
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for word in words {
            let (magic, rest) = match word.strip_prefix(':') {
                _ if all_literal => ("literal", &**word),
                Some(long) if long.starts_with('(') => long.split_once(')').unwrap_or(("", long)),
                Some(short) => short.split_at(short.len() - short.trim_start_matches(['/', '!', '^']).len()),
                None => ("", &**word),
            };
            let base = if magic.contains('/') || magic.contains("top") { &repo.top } else { &here };
            let path = tidy(&base.join(Value::from(rest.replace(WILDCARD, "*")).to_path()));
            // A path may reach the checkout through a link.
            let path = if path.starts_with(&repo.top) { path } else { self.process.view.resolve(&path, Links::Keep) };
            let Ok(relative) = path.strip_prefix(&repo.top) else {
                // Git refuses a path outside the checkout.
                included.push(Pathspec::NOTHING.to_owned());
                continue;
            };
            let mut spec = Value::from_path(relative).into_string();
            let specs =
                if magic.contains(['!', '^']) || magic.contains("exclude") { &mut excluded } else { &mut included };
            if magic.contains("literal") && word.is_known() && pattern::has_wildcard(&spec) {
                let name = std::mem::take(&mut spec);
                pattern::push_escaped(&mut spec, &name);
                specs.push(format!("{spec}/*"));
            } else if magic.contains("glob") && spec.contains("**/") {
                // There, `**/` also stands for no folder at all.
                specs.push(spec.replace("**/", ""));
            } else if magic.contains("icase") && !spec.contains('[') {
                let either = |c: char| format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase());
                spec = spec.chars().map(|c| if c.is_ascii_alphabetic() { either(c) } else { c.to_string() }).collect();
                specs.push(format!("{spec}/*"));
            }
            specs.push(spec);
        }
        let composes = included.iter().chain(&excluded).any(|spec| !spec.is_ascii())
            && self.process.view.world.comparison().ignores_composition
            && self.settings("core.precomposeunicode").last().is_some_and(|value| is_true(value));
        if composes { Pathspec::composed(included, excluded) } else { Pathspec::new(included, excluded) }
    }

    /// The answer to a question on which it depends what the command destroys in `repo`.
    pub fn or_doubt<T>(&mut self, repo: &Repo, answer: Result<T, Cause>) -> Result<T, Halt> {
        answer.map_err(|cause| match cause {
            Cause::Limit(limit) => Halt::Limit(limit),
            cause => {
                self.process.record(Effect::Unchecked { target: Target::at(repo.top.clone()), cause });
                Halt::Ends(Status::Unknown)
            }
        })
    }

    /// Notes the work of hooks, if the repository has any of these. Nothing says what a hook does.
    pub fn run_hooks(&mut self, names: &[&str]) {
        let Some(folder) = self.repo().and_then(|repo| self.process.view.hooks_folder(&repo)) else { return };
        if names.iter().any(|name| self.process.view.kind(&folder.join(name)).is_some()) {
            self.process.note_unseen_work();
        }
    }
}
