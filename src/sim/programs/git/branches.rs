//! The subcommands that create, rename and delete refs.

use super::Git;
use crate::model::effect::{Discard, Effect, Repo};
use crate::model::value::Value;
use crate::sim::programs::{Halt, Outcome, Status};
use crate::sim::world::Head;

const BRANCH: &str = "v|verbose q|quiet t|track=? no-track u|set-upstream-to= unset-upstream color=? r|remotes contains no-contains abbrev=?
    a|all d|delete D m|move M omit-empty c|copy C l|list show-current create-reflog edit-description f|force merged no-merged column=?
    sort= points-at= i|ignore-case recurse-submodules format=";
const LISTS: &str =
    "v r a l contains no-contains merged no-merged points-at sort format edit-description unset-upstream";

impl Git<'_, '_, '_> {
    pub(super) fn branch(&mut self) -> Outcome {
        let parsed = self.parse(BRANCH)?;
        match (parsed.last_of("show-current d D m M c C u"), &*parsed.operands) {
            (Some("show-current"), _) => {
                self.process.print_lines(self.branch_here().as_slice());
                return Ok(self.repo().is_some().into());
            }
            (Some("d" | "D"), _) if parsed.has("r") => {}
            (Some("d" | "D"), names) => {
                names.iter().try_for_each(|name| self.delete_branch(name, parsed.has("D f")))?
            }
            (Some("u"), names) => {
                let branch = names.first().cloned().or_else(|| self.branch_here()).ok_or(Halt::FAILS)?;
                self.set_upstream(&self.needs_repo()?, &branch, parsed.value("u").ok_or(Halt::FAILS)?, true);
            }
            (Some(option), [new]) => self.rename_branch(&self.branch_here().ok_or(Halt::FAILS)?, new, option)?,
            (Some(option), [old, new]) => self.rename_branch(old, new, option)?,
            (None, [name, start @ ..]) if !parsed.has(LISTS) => {
                if !parsed.has("f") && self.has_ref(&name.after("refs/heads/")) {
                    return Err(Halt::FAILS);
                }
                self.create_branch(
                    &self.needs_repo()?,
                    name,
                    start.first().filter(|_| !parsed.has("no-track")),
                    parsed.has("t"),
                );
            }
            (None, []) if !parsed.has("v r a contains no-contains merged no-merged points-at") => {
                self.print_refs(&["refs/heads".into()], parsed.value("format"))?;
            }
            _ => {}
        }
        Ok(Status::Likely)
    }

    pub(super) fn create_branch(&mut self, repo: &Repo, name: &Value, start: Option<&Value>, tracks: bool) {
        let is_new = !self.has_ref(&name.after("refs/heads/"));
        // A local copy of a remote branch has a name that somebody else chose.
        let is_copy = start.is_some_and(|start| {
            start.split_once('/').is_some_and(|(_, branch)| branch == &**name)
                && self.has_ref(&start.after("refs/remotes/"))
        });
        if is_new && !is_copy {
            self.process.record(Effect::CreateBranch { repo: repo.clone(), name: name.clone() });
        }
        self.process.view.change_repo(repo, |changes| {
            changes.has_rewound |= !is_new;
            changes.refs.insert_mut(name.after("refs/heads/").into_string(), true);
        });
        if let Some(start) = start.filter(|_| {
            tracks || self.setting("branch.autoSetupMerge").is_none_or(|mode| mode != "false" && mode != "simple")
        }) {
            self.set_upstream(repo, name, start, tracks);
        }
    }

    /// A local branch is an upstream only where that is asked for.
    fn set_upstream(&mut self, repo: &Repo, branch: &Value, upstream: &Value, may_be_local: bool) {
        let (remote, merge) = match upstream.split_once('/') {
            Some(parts) if self.has_ref(&upstream.after("refs/remotes/")) => parts,
            _ if may_be_local => (".", &**upstream),
            _ => return,
        };
        for (key, value) in
            [("remote", upstream.derive(remote)), ("merge", upstream.derive(merge).after("refs/heads/"))]
        {
            self.process.view.set_config(Some(repo), &format!("branch.{branch}.{key}"), vec![value]);
        }
    }

    /// Unless it is forced, git deletes only a branch that is merged.
    fn delete_branch(&mut self, name: &Value, is_forced: bool) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        if is_forced {
            self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Branch(name.clone()) });
        }
        self.process.view.change_repo(&repo, |changes| {
            changes.has_rewound |= is_forced;
            changes.refs.insert_mut(name.after("refs/heads/").into_string(), false);
        });
        Ok(())
    }

    fn rename_branch(&mut self, old: &Value, new: &Value, option: &str) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        if old == new {
            return Ok(());
        } else if self.has_ref(&new.after("refs/heads/")) {
            matches!(option, "M" | "C").then_some(()).ok_or(Halt::FAILS)?;
            self.delete_branch(new, true)?;
        }
        self.create_branch(&repo, new, None, false);
        for key in ["remote", "merge"] {
            let values = self.settings(&format!("branch.{old}.{key}"));
            self.process.view.set_config(Some(&repo), &format!("branch.{new}.{key}"), values);
        }
        if matches!(option, "m" | "M") {
            self.delete_branch(old, false)?;
            if self.branch_here().as_ref() == Some(old) {
                self.process.view.change_repo(&repo, |changes| changes.head = Some(Head::Branch(new.clone())));
            }
        }
        Ok(())
    }

    pub(super) fn tag(&mut self) -> Outcome {
        let parsed = self.parse_some("l|list|contains|no-contains|merged|no-merged|points-at|v|verify n=? d|delete m|message= F|file= u|local-user= sort= format=")?;
        if let Some(name) = parsed.operands.first().filter(|_| !parsed.has("l n")) {
            let (repo, exists) = (self.needs_repo()?, !parsed.has("d"));
            self.process
                .view
                .change_repo(&repo, |changes| changes.refs.insert_mut(name.after("refs/tags/").into_string(), exists));
        }
        Ok(Status::Likely)
    }

    pub(super) fn update_ref(&mut self) -> Outcome {
        let parsed = self.parse_some("d m=")?;
        let Some(name) = parsed.operands.first() else { return Ok(Status::Likely) };
        match name.strip_prefix("refs/heads/").map(|branch| name.derive(branch)) {
            Some(branch) if parsed.has("d") => self.delete_branch(&branch, true)?,
            Some(branch) => self.create_branch(&self.needs_repo()?, &branch, None, false),
            None if *name == "refs/stash" && parsed.has("d") => {
                self.process.record(Effect::Discard { repo: self.needs_repo()?, what: Discard::Stash(None) });
            }
            None => {}
        }
        Ok(Status::Likely)
    }

    pub(super) fn reflog(&mut self) -> Outcome {
        let parsed = self.parse_some("expire|expire-unreachable= n|dry-run")?;
        let is_at_once = parsed.values("expire").iter().any(|time| matches!(&**time, "now" | "all" | "0"));
        if parsed.operands.first().is_some_and(|verb| *verb == "expire") && is_at_once && !parsed.has("n") {
            self.process.record(Effect::Discard { repo: self.repo_at_stake()?, what: Discard::Reflogs });
        }
        Ok(Status::Likely)
    }
}
