//! The subcommands that create, rename and delete refs.

use super::invocation::Git;
use crate::model::effect::{Discard, Effect, Force, Repo};
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Halt, Outcome, Status};
use crate::sim::world::{Head, is_true};

const BRANCH: &str = "v|verbose q|quiet t|track=? no-track u|set-upstream-to= unset-upstream color=? r|remotes contains no-contains abbrev=?
    a|all d|delete D m|move M omit-empty c|copy C l|list show-current create-reflog edit-description f|force merged no-merged column=?
    sort= points-at= i|ignore-case recurse-submodules format=";
const TAG: &str = "l|list|contains|no-contains|merged|no-merged|points-at|v|verify n=? d|delete f|force m|message= F|file= u|local-user=
    sort= format= cleanup= trailer=";

/// What the options of a command that makes a branch say about its upstream.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracking {
    /// `branch.autoSetupMerge` decides.
    BySettings,
    Direct,
    /// The upstream of the branch that it starts from.
    Inherit,
    None,
}

impl Tracking {
    pub fn of(parsed: &ParsedArgs) -> Self {
        match parsed.last_of("track no-track orphan") {
            Some("track") if parsed.value("track").is_some_and(|mode| *mode == "inherit") => Self::Inherit,
            Some("track") => Self::Direct,
            Some(_) => Self::None,
            None => Self::BySettings,
        }
    }
}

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
                    return Err(self.fails());
                }
                self.create_branch(&self.needs_repo()?, name, start.first(), Tracking::of(&parsed));
            }
            (None, []) if !parsed.has("v r a contains no-contains merged no-merged points-at") => {
                self.print_refs(&["refs/heads".into()], parsed.value("format"))?;
            }
            _ => {}
        }
        Ok(Status::Likely)
    }

    pub(super) fn create_branch(&mut self, repo: &Repo, name: &Value, start: Option<&Value>, tracking: Tracking) {
        let is_new = !self.has_ref(&name.after("refs/heads/"));
        // A local copy of a remote branch has a name that somebody else chose.
        let is_copy = start.is_some_and(|start| {
            start.split_once('/').is_some_and(|(_, branch)| branch == &**name)
                && self.has_ref(&start.after("refs/remotes/"))
        });
        if is_new && !is_copy {
            self.process.record(Effect::CreateBranch { repo: repo.clone(), name: name.clone() });
        }
        self.process.view.change_repo(repo, |changes| changes.has_rewound |= !is_new);
        self.process.view.make_ref(repo, &name.after("refs/heads/"), start);
        self.change_remote_here(
            repo,
            &name.after("refs/heads/"),
            Some(start.cloned().unwrap_or_else(|| "HEAD".into())),
            Force::No,
        );
        let mode = match tracking {
            Tracking::BySettings => self.setting("branch.autoSetupMerge").unwrap_or_else(|| "true".into()),
            Tracking::Direct => "always".into(),
            Tracking::Inherit => "inherit".into(),
            Tracking::None => return,
        };
        let origin = start.filter(|start| **start != "HEAD").cloned().or_else(|| self.branch_here());
        match (&*mode, origin) {
            ("inherit", Some(origin)) => self.copy_upstream(repo, &origin, name),
            ("always", Some(origin)) => self.set_upstream(repo, name, &origin, true),
            (_, Some(origin)) if is_true(&mode) || (mode == "simple" && is_copy) => {
                self.set_upstream(repo, name, &origin, false)
            }
            _ => {}
        }
    }

    fn copy_upstream(&mut self, repo: &Repo, from: &Value, to: &Value) {
        for key in ["remote", "merge"] {
            let values = self.settings(&format!("branch.{from}.{key}"));
            self.process.view.set_config(Some(repo), &format!("branch.{to}.{key}"), values);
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
        if self.branch_here().is_some_and(|current| current.is_known() && current == *name) {
            return Ok(());
        }
        self.change_remote_here(&repo, &name.after("refs/heads/"), None, Force::No);
        self.process.view.change_repo(&repo, |changes| changes.has_rewound |= is_forced);
        if is_forced {
            self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Branch(name.clone()) });
            self.process.view.delete_ref(&repo, &name.after("refs/heads/"));
        } else {
            self.process
                .view
                .change_repo(&repo, |changes| changes.refs.insert_mut(format!("refs/heads/{name}"), false));
        }
        Ok(())
    }

    fn rename_branch(&mut self, old: &Value, new: &Value, option: &str) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        if old == new {
            return Ok(());
        } else if self.has_ref(&new.after("refs/heads/")) {
            if !matches!(option, "M" | "C") {
                return Err(self.fails());
            }
            self.delete_branch(new, true)?;
        }
        self.create_branch(&repo, new, Some(&old.after("refs/heads/")), Tracking::None);
        self.copy_upstream(&repo, old, new);
        if matches!(option, "m" | "M") {
            if self.branch_here().as_ref() == Some(old) {
                self.process.view.change_repo(&repo, |changes| changes.head = Some(Head::Branch(new.clone())));
            }
            self.delete_branch(old, false)?;
        }
        Ok(())
    }

    pub(super) fn tag(&mut self) -> Outcome {
        let parsed = self.parse_some(TAG)?;
        match &*parsed.operands {
            _ if parsed.has("l n") => {}
            names if parsed.has("d") => names.iter().try_for_each(|name| self.delete_tag(name))?,
            [name, start @ ..] => {
                let full = name.after("refs/tags/");
                // A tag has no reflog, so moving it is deleting it.
                if parsed.has("f") && self.has_ref(&full) {
                    self.delete_tag(name)?;
                }
                self.process.view.make_ref(&self.needs_repo()?, &full, start.first());
            }
            [] => {}
        }
        Ok(Status::Likely)
    }

    fn delete_tag(&mut self, name: &Value) -> Result<(), Halt> {
        let repo = self.needs_repo()?;
        self.process.record(Effect::Discard { repo: repo.clone(), what: Discard::Tag(name.clone()) });
        self.process.view.delete_ref(&repo, &name.after("refs/tags/"));
        Ok(())
    }

    pub(super) fn update_ref(&mut self) -> Outcome {
        let parsed = self.parse_some("d m= stdin")?;
        if parsed.has("stdin") {
            let orders = self.process.text_of(&self.process.stdin)?;
            for name in orders.lines().filter_map(|line| line.strip_prefix("delete ")?.split(' ').next()) {
                self.delete_ref(&orders.derive(name))?;
            }
        }
        match &*parsed.operands {
            [name, ..] if parsed.has("d") => self.delete_ref(name)?,
            [name, start, ..] => match name.strip_prefix("refs/heads/") {
                Some(branch) => {
                    self.create_branch(&self.needs_repo()?, &name.derive(branch), Some(start), Tracking::None)
                }
                None => self.process.view.make_ref(&self.needs_repo()?, name, Some(start)),
            },
            _ => {}
        }
        Ok(Status::Likely)
    }

    /// Deletes a ref by its full name.
    fn delete_ref(&mut self, name: &Value) -> Result<(), Halt> {
        match (name.strip_prefix("refs/heads/"), name.strip_prefix("refs/tags/")) {
            (Some(branch), _) => self.delete_branch(&name.derive(branch), true),
            (_, Some(tag)) => self.delete_tag(&name.derive(tag)),
            _ if *name == "refs/stash" => self.drop_stash(None),
            _ => Ok(()),
        }
    }
}
