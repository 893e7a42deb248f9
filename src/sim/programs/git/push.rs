//! `git push`: which refs of the remote it would really update.

use std::collections::BTreeSet;

use super::invocation::Git;
use crate::model::effect::{Effect, Force, Push, RefUpdate, Repo};
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::forges;
use crate::sim::programs::options::Options;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::{Outcome, Status};

const OPTIONS: Options = Options::new(
    "v|verbose q|quiet repo= all|branches mirror d|delete tags n|dry-run porcelain f|force force-with-lease=?
    force-if-includes recurse-submodules= thin receive-pack|exec= u|set-upstream progress prune verify no-verify follow-tags signed=?
    atomic o|push-option= 4|ipv4 6|ipv6",
)
.abbreviated();
const HEADS: &str = "refs/heads/";
const TAGS: &str = "refs/tags/";

fn force_asked_for(parsed: &ParsedArgs) -> Force {
    match (parsed.has("f mirror"), parsed.has("force-with-lease")) {
        (true, _) => Force::Always,
        (false, true) => Force::WithLease,
        (false, false) => Force::No,
    }
}

/// What the command line of a running `git push` says, and git does not tell its hook.
#[derive(Debug, PartialEq, Eq)]
pub struct PushFlags {
    pub is_dry_run: bool,
    /// The strongest force that any ref is pushed with.
    pub force: Force,
}

impl PushFlags {
    pub fn of(words: &[Value]) -> Self {
        let parsed =
            OPTIONS.parse(words.get(words.iter().take_while(|word| **word != "push").count()..).unwrap_or_default());
        let has_plus = parsed.operands.iter().any(|refspec| refspec.starts_with('+'));
        Self { is_dry_run: parsed.has("n"), force: if has_plus { Force::Always } else { force_asked_for(&parsed) } }
    }
}

/// One push while its refs are worked out.
struct Plan<'g, 'p, 'a, 'w> {
    git: &'g Git<'p, 'a, 'w>,
    remote: Value,
    force: Force,
    prunes: bool,
    updates: Vec<RefUpdate>,
}

impl Git<'_, '_, '_> {
    pub(super) fn push(&mut self) -> Outcome {
        let parsed = self.parse_all(OPTIONS)?;
        let remote = parsed.operands.first().or(parsed.value("repo")).cloned().unwrap_or_else(|| self.default_remote());
        if parsed.has("n") || remote == "." || self.is_scratch(&remote) {
            return Ok(Status::Likely);
        }
        let mirrors = parsed.has("mirror")
            || (parsed.after(1).is_empty() && self.is_on(&format!("remote.{remote}.mirror")) == Some(true));
        let force = if mirrors { Force::Always } else { force_asked_for(&parsed) };
        let mut plan = Plan { git: self, remote, force, prunes: parsed.has("prune"), updates: Vec::new() };
        plan.work_out(&parsed, mirrors);
        let (remote, updates) = (plan.remote, plan.updates);
        let skips_hook = parsed.last_of("verify no-verify") == Some("no-verify")
            || self.turns_off_hook_manager()
            || self.settings("core.hooksPath")
                != self.process.view.world.untouched().config(self.repo().as_ref(), "core.hooksPath");
        let push = Push { repo: self.repo(), remote, updates, force, skips_hook };
        self.process.record(Effect::Push(push.clone()));
        self.note_pushed(&push);
        forges::note_push_options(self.process, &parsed.values("o"));
        Ok(Status::Likely)
    }

    /// The remote holds what is pushed, and no longer what is deleted.
    fn note_pushed(&mut self, push: &Push) {
        let Some(repo) = &push.repo else { return };
        for update in &push.updates {
            let name = format!("refs/remotes/{}/{}", push.remote, update.reference.trim_start_matches(HEADS));
            match &update.source {
                Some(source) => self.process.view.note_kept(repo, &name, Some(source)),
                None => self.process.view.note_deleted(repo, &name),
            }
        }
    }

    pub(super) fn fetch(&mut self) -> Outcome {
        let parsed =
            self.parse_some("f|force dry-run depth= deepen= j|jobs= upload-pack= refmap= filter= o|server-option=")?;
        self.process.view.world.allow_for_unseen_changes();
        for refspec in if parsed.has("dry-run") { &[] } else { parsed.after(1) } {
            if let (Some((from, to)), Some(repo)) = (refspec.split_once(':'), self.repo()) {
                let force = if parsed.has("f") || from.starts_with('+') { Force::Always } else { Force::No };
                let name = match refspec.derive(to) {
                    name if name.contains('*') => Value::unknown(refspec).after(HEADS),
                    name if name.starts_with("refs/") => name,
                    name => name.after(HEADS),
                };
                if !to.is_empty() && !to.starts_with("refs/remotes/") {
                    self.change_remote_here(&repo, &name, Some(refspec.derive(from.trim_start_matches('+'))), force);
                    self.process.view.change_repo(&repo, |changes| changes.placed.push_back_mut(name.to_string()));
                }
            }
        }
        Ok(Status::Likely)
    }

    /// Whether the call itself tells husky or lefthook to run no hook. The user's own environment is their choice.
    fn turns_off_hook_manager(&self) -> bool {
        ["HUSKY", "LEFTHOOK"].into_iter().any(|name| {
            let is_off = |value: &str| matches!(value, "0" | "false");
            self.process.variable(name).is_some_and(|value| is_off(&value))
                && !std::env::var(name).is_ok_and(|inherited| is_off(&inherited))
        })
    }

    /// Changing a ref inside a bare repository that is one of the project's remotes is a push by other means.
    pub(super) fn change_remote_here(&mut self, repo: &Repo, reference: &Value, source: Option<Value>, force: Force) {
        let view = &self.process.view;
        if !view.is_folder(&repo.git_dir) || view.repo_at(&repo.top).is_some_and(|own| own.git_dir == repo.git_dir) {
            return;
        }
        let Some(project) = view.repo_at(&view.world.project) else { return };
        let is_this = |url: &str| view.world.real(&project.top.join(url.trim_start_matches("file://"))) == repo.git_dir;
        if let Some((remote, _)) = view.remote_urls(&project).into_iter().find(|(_, url)| is_this(url)) {
            let updates = vec![RefUpdate { reference: reference.clone(), source, force }];
            self.process.record(Effect::Push(Push {
                repo: Some(project),
                remote: remote.into(),
                updates,
                force,
                skips_hook: false,
            }));
        }
    }

    pub(super) fn subtree(&mut self) -> Outcome {
        let parsed = self.parse_some("P|prefix= b|branch= m|message= annotate= onto=")?;
        if let [verb, remote, refspec] = &*parsed.operands
            && *verb == "push"
        {
            let branch = refspec.derive(refspec.rsplit(':').next().unwrap_or_default().trim_start_matches('+'));
            let sign = if refspec.starts_with('+') { "+HEAD:" } else { "HEAD:" };
            self.process.start(["git".into(), "push".into(), remote.clone(), branch.after(sign)]);
        }
        self.process.view.world.allow_for_unseen_changes();
        Ok(Status::Likely)
    }

    /// Whether a remote is a folder that this very call has made, as in an experiment.
    fn is_scratch(&self, remote: &Value) -> bool {
        let view = &self.process.view;
        let is_made = |url: &Value| {
            let path = self.process.target(&url.derive(url.trim_start_matches("file://"))).path;
            url.is_known() && !url.is_empty() && view.is_folder(&path) && view.original(&path).is_none()
        };
        let urls = || {
            ["url", "pushurl"]
                .into_iter()
                .flat_map(|key| self.settings(&format!("remote.{remote}.{key}")))
                .collect::<Vec<_>>()
        };
        view.overlay.size() > 0
            && Some(urls()).is_some_and(|urls| {
                if urls.is_empty() { remote.contains('/') && is_made(remote) } else { urls.iter().all(is_made) }
            })
    }

    fn branch_setting(&self, branch: &Value, name: &str) -> Option<Value> {
        self.setting(&format!("branch.{}.{name}", branch.known()?))
    }

    fn default_remote(&self) -> Value {
        let branch = self.branch_here().unwrap_or_default();
        let for_pushes = self.branch_setting(&branch, "pushRemote").or_else(|| self.setting("remote.pushDefault"));
        for_pushes.or_else(|| self.branch_setting(&branch, "remote")).unwrap_or_else(|| "origin".into())
    }
}

impl Plan<'_, '_, '_, '_> {
    fn work_out(&mut self, parsed: &ParsedArgs, mirrors: bool) {
        let mut refspecs = parsed.after(1).iter();
        if mirrors {
            return self.mirror();
        } else if parsed.has("all") {
            return self.refspec(&"refs/heads/*:refs/heads/*".into());
        } else if parsed.has("tags") {
            self.refspec(&"refs/tags/*:refs/tags/*".into());
        } else if refspecs.len() == 0 {
            self.by_default();
        }
        while let Some(word) = refspecs.next() {
            let word = if *word == "tag" {
                refspecs.next().map(|name| name.after(TAGS)).unwrap_or_default()
            } else {
                word.clone()
            };
            match word.strip_prefix('^') {
                Some(_) => {}
                None if parsed.has("d") => self.refspec(&word.after(":")),
                None => self.refspec(&self.mapped(&word)),
            }
        }
        for excluded in parsed.after(1).iter().filter_map(|word| word.strip_prefix('^')) {
            let is_excluded = |source: &Value| {
                [excluded, &format!("{HEADS}{excluded}")].iter().any(|name| starred(name, source).is_some())
            };
            self.updates.retain(|update| !update.source.as_ref().is_some_and(is_excluded));
        }
    }

    fn mirror(&mut self) {
        let configured = Some(self.configured()).filter(|refspecs| !refspecs.is_empty());
        configured.unwrap_or_else(|| vec!["refs/*:refs/*".into()]).iter().for_each(|refspec| self.refspec(refspec));
        let sent: BTreeSet<_> = self.updates.iter().map(|update| update.reference.to_string()).collect();
        for name in self.remote_branches().into_iter().filter(|name| !sent.contains(&**name)) {
            self.update(None, name, self.force);
        }
    }

    fn configured(&self) -> Vec<Value> {
        self.remote.known().map(|remote| self.git.settings(&format!("remote.{remote}.push"))).unwrap_or_default()
    }

    fn mode(&self) -> Value {
        self.git.setting("push.default").unwrap_or_else(|| "simple".into())
    }

    fn by_default(&mut self) {
        let (configured, view) = (self.configured(), &self.git.process.view);
        let is_rewritten = |file: &std::path::Path| view.kind(file).is_some() && view.original(file).is_none();
        let is_unknown = |repo: Repo| is_rewritten(&repo.git_dir.join("config")) || view.has_unreadable_settings(&repo);
        if self.git.repo().is_some_and(is_unknown) {
            return self.update(Some("HEAD".into()), Value::unknown(".git/config").after(HEADS), self.force);
        } else if !configured.is_empty() {
            return configured.iter().for_each(|refspec| self.refspec(refspec));
        }
        let mode = self.mode();
        if mode == "matching" {
            return self.refspec(&":".into());
        }
        let (Some(branch), false) = (self.git.branch_here(), mode == "nothing") else { return };
        let own = branch.after(HEADS);
        let is_its_remote = self.git.branch_setting(&branch, "remote").is_some_and(|remote| remote == self.remote);
        let upstream = if is_its_remote { self.git.branch_setting(&branch, "merge") } else { None };
        match (upstream, &*mode) {
            (Some(upstream), "upstream" | "tracking") => self.update(Some(own), upstream, self.force),
            // Git refuses, to spare people this very mistake.
            (Some(upstream), "simple") if upstream != own => {}
            _ => self.update(Some(own.clone()), own, self.force),
        }
    }

    /// A branch that is named alone goes where the settings send it.
    fn mapped(&self, word: &Value) -> Value {
        let (sign, name) = word.strip_prefix('+').map_or(("", &**word), |name| ("+", name));
        if word.contains([':', '*']) || matches!(name, "HEAD" | "@") {
            return word.clone();
        }
        let source = self.source(&word.derive(name));
        let by_remote = self.configured().into_iter().find_map(|refspec| {
            let (from, to) = refspec.trim_start_matches('+').split_once(':')?;
            let to = to.replacen('*', starred(from, &source)?, 1);
            Some(Value::join([&source, &to.into()], ":").after(if refspec.starts_with('+') { "+" } else { sign }))
        });
        let by_upstream = || {
            if !matches!(&*self.mode(), "upstream" | "tracking") {
                return None;
            }
            let branch = source.derive(source.strip_prefix(HEADS)?);
            Some(Value::join([&source, &self.git.branch_setting(&branch, "merge")?], ":").after(sign))
        };
        by_remote.or_else(by_upstream).unwrap_or_else(|| word.clone())
    }

    fn refspec(&mut self, refspec: &Value) {
        let (force, rest) = refspec.strip_prefix('+').map_or((self.force, &**refspec), |rest| (Force::Always, rest));
        let (from, to) = rest.rsplit_once(':').map_or((rest, None), |(from, to)| (from, Some(refspec.derive(to))));
        match (refspec.derive(from), to) {
            (from, Some(to)) if from.is_empty() && to.is_empty() => {
                let known = self.remote_branches();
                for name in self.local_refs(HEADS).into_iter().filter(|name| known.is_empty() || known.contains(name)) {
                    self.update(Some(name.clone()), name, force);
                }
            }
            (from, Some(to)) if from.is_empty() => self.update(None, self.destination(&to, None), force),
            (from, to) if from.contains('*') => self.starred_refspec(&from, to.as_ref().unwrap_or(&from), force),
            (from, Some(to)) if !to.is_empty() => {
                let source = self.source(&from);
                self.update(Some(source.clone()), self.destination(&to, Some(&source)), force);
            }
            (from, _) => {
                let source = self.source(&from);
                if source.starts_with("refs/") {
                    self.update(Some(source.clone()), source, force);
                }
            }
        }
    }

    fn starred_refspec(&mut self, from: &Value, to: &Value, force: Force) {
        let sources = self.local_refs(from.split('*').next().unwrap_or_default());
        for source in &sources {
            if let Some(middle) = starred(from, source) {
                self.update(Some(source.clone()), source.derive(to.replacen('*', middle, 1)), force);
            }
        }
        for name in if self.prunes { self.remote_branches() } else { Vec::new() } {
            if starred(to, &name).is_some_and(|middle| !sources.contains(&from.replacen('*', middle, 1).into())) {
                self.update(None, name, force);
            }
        }
    }

    /// Where the refs cannot be listed, one unknown branch stands for them.
    fn local_refs(&self, prefix: &str) -> Vec<Value> {
        let view = &self.git.process.view;
        let Some(repo) = self.git.repo() else { return Vec::new() };
        let Ok(listed) = view.refs_under(&repo, prefix) else { return vec![Value::unknown(prefix).after(prefix)] };
        let mut names: Vec<Value> = listed.iter().map(|rest| format!("{prefix}{rest}").into()).collect();
        let current = self.git.branch_here().map(|branch| branch.after(HEADS));
        names.extend(current.filter(|current| current.starts_with(prefix) && !names.contains(current)));
        names
    }

    /// The remote's branches as of the last fetch, by their full names there.
    fn remote_branches(&self) -> Vec<Value> {
        let listed = self
            .git
            .repo()
            .and_then(|repo| self.git.process.view.refs_under(&repo, &format!("refs/remotes/{}/", self.remote)).ok());
        listed.iter().flatten().filter(|name| *name != "HEAD").map(|name| format!("{HEADS}{name}").into()).collect()
    }

    /// The full name of a local ref. A name that none has is taken for a branch that is yet to come.
    fn source(&self, name: &Value) -> Value {
        if matches!(&**name, "HEAD" | "@") {
            return self.git.branch_here().map_or_else(|| name.clone(), |branch| branch.after(HEADS));
        }
        let existing = ["", "refs/", HEADS, TAGS, "refs/remotes/"].into_iter().map(|prefix| name.after(prefix));
        let existing =
            existing.filter(|full| full.starts_with("refs/") && full.is_known()).find(|full| self.git.has_ref(full));
        existing.unwrap_or_else(|| match name {
            _ if name.starts_with("refs/") || name.contains(['~', '^']) || name.contains("@{") => name.clone(),
            _ if name.starts_with("heads/") || name.starts_with("tags/") => name.after("refs/"),
            // A tag that the call has made keeps its name, even where part of it is not known.
            _ if self.git.has_ref(&name.after(TAGS)) => name.after(TAGS),
            _ => name.after(HEADS),
        })
    }

    fn destination(&self, name: &Value, source: Option<&Value>) -> Value {
        let is_tag = source.map_or_else(|| self.git.has_ref(&name.after(TAGS)), |source| source.starts_with(TAGS));
        match name {
            _ if name.starts_with("refs/") => name.clone(),
            _ if name.starts_with("heads/") || name.starts_with("tags/") => name.after("refs/"),
            _ if is_tag
                && !self.remote_branches().contains(&name.after(HEADS))
                && !self.git.has_ref(&name.after(HEADS)) =>
            {
                name.after(TAGS)
            }
            _ => name.after(HEADS),
        }
    }

    fn update(&mut self, source: Option<Value>, reference: Value, force: Force) {
        let could_be_branch = reference.strip_prefix("refs/").is_some_and(|rest| rest.starts_with(WILDCARD));
        let reference =
            if could_be_branch { reference.derive(reference.replacen("refs/", HEADS, 1)) } else { reference };
        self.updates.push(RefUpdate { reference, source, force });
    }
}

/// What the one `*` of a refspec's side stands for in `name`. A side with none matches only itself.
fn starred<'a>(side: &str, name: &'a str) -> Option<&'a str> {
    match side.split_once('*') {
        Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after),
        None => (side == name).then_some(""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_read_from_a_whole_command_line() {
        for (command, is_dry_run, force) in [
            ("git push -un origin main", true, Force::No),
            ("git -C x push origin main --dry-run", true, Force::No),
            ("git push --dry-run --no-dry-run origin main", false, Force::No),
            ("git push -onotify origin main", false, Force::No),
            ("git push -o -n origin main", false, Force::No),
            ("make -n", false, Force::No),
            ("git push --force-with-lease=topic origin topic", false, Force::WithLease),
            ("git push --force-with-lease -uf", false, Force::Always),
            ("git push --force-with-lease origin +topic", false, Force::Always),
        ] {
            let words: Vec<_> = command.split(' ').map(Value::from).collect();
            assert_eq!(PushFlags::of(&words), PushFlags { is_dry_run, force }, "{command}");
        }
    }
}
