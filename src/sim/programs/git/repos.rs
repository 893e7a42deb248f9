//! The subcommands that make repositories and worktrees, and change their settings.

use std::path::PathBuf;

use super::branches::Tracking;
use super::invocation::Git;
use crate::model::effect::{Doubt, Effect, Naming, Pathspec, Repo, Target, Writing};
use crate::model::value::Value;
use crate::sim::programs::create;
use crate::sim::programs::options::Options;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::{Head, config_key};

const CLONE: &str =
    "b|branch= o|origin= c|config= u|upload-pack= j|jobs= depth= reference|reference-if-able= template= filter=
    separate-git-dir= shallow-since= shallow-exclude= server-option= bundle-uri= ref-format= revision=";
const CONFIG: &str =
    "global|system local|worktree f|file|blob= add|append unset|unset-all get|get-all|get-regexp|l|list|e|edit t|type=
    default= comment= value=";

impl Git<'_, '_, '_> {
    /// Makes a checkout whose files are not known.
    fn make_checkout(&mut self, folder: &Value, head: Head) -> Repo {
        create::make_folders(self.process, folder);
        let top = self.process.target(folder).path;
        let repo = Repo { git_dir: top.join(".git"), top };
        self.process.view.make_folder(&repo.git_dir);
        self.process.view.change_repo(&repo, |changes| changes.head = Some(head));
        repo
    }

    pub(super) fn init(&mut self) -> Outcome {
        let parsed =
            self.parse_some("b|initial-branch= template= separate-git-dir= object-format= ref-format= shared=? bare")?;
        let folder = parsed.operands.first().cloned().unwrap_or_else(|| ".".into());
        if parsed.has("bare") {
            create::make_folders(self.process, &folder);
        } else if self.process.view.repo_at(&self.process.target(&folder).path).is_none() {
            let branch = parsed.value("b").cloned().or_else(|| self.setting("init.defaultBranch"));
            self.make_checkout(&folder, Head::Branch(branch.unwrap_or_else(|| "master".into())));
        }
        Ok(Status::Likely)
    }

    pub(super) fn clone_repository(&mut self) -> Outcome {
        let parsed = self.parse_some(CLONE)?;
        let from_url =
            |url: &Value| url.derive(url.base_name().rsplit(':').next().unwrap_or_default().trim_end_matches(".git"));
        let folder =
            parsed.operands.get(1).cloned().or_else(|| parsed.operands.first().map(from_url)).ok_or(Halt::FAILS)?;
        if self.process.view.kind(&self.process.target(&folder).path.join(".git")).is_some() {
            return Err(self.fails());
        }
        let branch = parsed.value("b").cloned().unwrap_or_else(|| Value::unknown("HEAD after git clone"));
        let url = parsed
            .operands
            .first()
            .map(|url| if url.contains(':') { url.clone() } else { self.process.cwd.descend(url) });
        let repo = self.make_checkout(&folder, Head::Branch(branch));
        self.process.view.set_config(Some(&repo), "remote.origin.url", url.into_iter().collect());
        self.process.view.world.allow_for_unseen_changes();
        Ok(Status::Likely)
    }

    pub(super) fn worktree(&mut self) -> Outcome {
        let parsed = self.parse_some("b|B= d|detach f|force n|dry-run reason= expire= track no-track")?;
        if let (Some(repo), [verb], false) = (self.repo(), &*parsed.operands, parsed.has("n"))
            && *verb == "prune"
        {
            self.process.view.note_pruned_worktrees(&repo);
        }
        let (Some(verb), Some(folder)) = (parsed.operands.first(), parsed.operands.get(1)) else {
            return Ok(Status::Likely);
        };
        let repo = self.needs_repo()?;
        match &**verb {
            "add" => {
                let start = parsed.operands.get(2);
                let new = parsed
                    .value("b")
                    .cloned()
                    .or_else(|| (start.is_none() && !parsed.has("d")).then(|| folder.base_name()));
                if let Some(name) =
                    new.as_ref().filter(|name| parsed.has("b") || !self.has_ref(&name.after("refs/heads/")))
                {
                    self.create_branch(&repo, name, start, Tracking::of(&parsed));
                }
                let is_branch = |name: &&Value| {
                    !parsed.has("d")
                        && (self.has_ref(&name.after("refs/heads/")) || !self.process.view.is_revision(&repo, name))
                };
                let head = new.or_else(|| start.filter(is_branch).cloned()).map_or(Head::Detached, Head::Branch);
                let (made, shared) = (self.make_checkout(folder, head), self.process.view.repo_changes(&repo));
                self.process.view.change_repo(&made, |changes| {
                    (changes.refs, changes.config, changes.worktree_of) =
                        (shared.refs, shared.config, shared.worktree_of.or(Some(repo.git_dir)));
                });
                self.process.view.world.allow_for_unseen_changes();
            }
            "remove" => {
                self.remove_worktree(&repo, folder, parsed.has("f"));
                self.process.view.note_pruned_worktrees(&repo);
            }
            _ => {}
        }
        Ok(Status::Likely)
    }

    /// Unless it is forced, git removes only a worktree that has no changes. Its ignored files go either way.
    fn remove_worktree(&mut self, repo: &Repo, folder: &Value, is_forced: bool) {
        let (view, named) = (&self.process.view, self.process.target(folder));
        let is_meant = |path: &PathBuf| match folder.known() {
            Some(_) => *path == named.path || path.ends_with(folder.to_path()),
            None => folder.could_match(&Value::from_path(path)),
        };
        let goes = |path: &PathBuf| is_forced || view.repo_at(path).is_some_and(|worktree| self.is_clean(&worktree));
        let all = view.worktrees(repo).into_iter().map(|path| view.world.real(&path));
        for path in all.filter(is_meant).filter(goes).collect::<Vec<_>>() {
            let doubt = (!folder.is_known()).then(|| Doubt::Guess(folder.clone()));
            let target = Target { doubt, ..Target::at(path) };
            self.process.record(Effect::Delete { target, naming: Naming::Recursive, shred: false });
        }
    }

    pub(super) fn submodule(&mut self) -> Outcome {
        let verb =
            self.args.iter().position(|word| !word.starts_with('-')).and_then(|at| self.args.get(at..)?.split_first());
        let Some((verb, rest)) = verb else { return Ok(Status::Likely) };
        let options = Options::new("f|force recursive reference= depth= j|jobs= filter=");
        let (repo, parsed) =
            (self.needs_repo()?, if *verb == "foreach" { options.in_order() } else { options }.parse(rest));
        let paths = if *verb == "foreach" { Pathspec::default() } else { self.pathspec(&repo, &parsed.operands) };
        match &**verb {
            "foreach" => {
                for inner in self.submodules(&repo, &paths, parsed.has("recursive")) {
                    self.process.start_shell(Value::join(&parsed.operands, " ")).cwd = Value::from_path(inner.top);
                }
            }
            "update" if parsed.has("f") => self.discard_in_submodules(&repo, &paths, parsed.has("recursive")),
            "deinit" => {
                for inner in self.submodules(&repo, &paths, false) {
                    if parsed.has("f") || self.is_clean(&inner) {
                        self.process.record(Effect::Delete {
                            target: Target::at(inner.top),
                            naming: Naming::Recursive,
                            shred: false,
                        });
                    }
                }
            }
            _ => {}
        }
        self.process.view.world.allow_for_unseen_changes();
        Ok(Status::Likely)
    }

    pub(super) fn config_command(&mut self) -> Outcome {
        let parsed = self.parse_some(CONFIG)?;
        let verb = parsed.operands.first().map(|word| &**word).filter(|word| !word.contains('.'));
        let (key, values) =
            parsed.after(usize::from(verb.is_some())).split_first().ok_or(Halt::Ends(Status::Unknown))?;
        let unsets = parsed.has("unset") || verb == Some("unset");
        if parsed.has("f get") || !(unsets || (matches!(verb, None | Some("set")) && !values.is_empty())) {
            return Ok(Status::Unknown);
        }
        if config_key(key) == "core.hookspath"
            && let Some(hooks) = self.repo().and_then(|repo| self.process.view.hooks_folder(&repo))
        {
            // To git this is the same as switching off the hooks that are there.
            let hook = hooks.join("pre-push");
            if self.process.view.kind(&hook).is_some() {
                self.process.record(Effect::Write { target: Target::at(hook), how: Writing::Mode, content: None });
            }
        }
        let mut all = if parsed.has("add") { self.settings(key) } else { Vec::new() };
        all.extend(if unsets { None } else { values.first().cloned() });
        let repo = if parsed.has("global") { None } else { self.repo() };
        self.process.view.set_config(repo.as_ref(), key, all);
        Ok(Status::Likely)
    }

    pub(super) fn remote(&mut self) -> Outcome {
        let parsed = self.parse_some("mirror=? t|track= m|master=")?;
        if let [verb, name, url] = &*parsed.operands
            && (*verb == "add" || *verb == "set-url")
        {
            let key = format!("remote.{name}.url");
            self.process.view.set_config(self.repo().as_ref(), &key, [self.settings(&key), vec![url.clone()]].concat());
        }
        if let [verb, name, _] = &*parsed.operands
            && *verb == "add"
            && parsed.has("mirror")
            && parsed.value("mirror").is_none_or(|mode| *mode == "push")
        {
            self.process.view.set_config(self.repo().as_ref(), &format!("remote.{name}.mirror"), vec!["true".into()]);
        }
        Ok(Status::Likely)
    }
}
