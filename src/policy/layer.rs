//! Lays one file's settings over the policy so far, holding back whatever needs the user's trust.

use std::path::Path;
use std::rc::Rc;

use serde::Serialize;
use serde_json::json;

use super::file::{self, PlainAction, Settings, When};
use super::globs::Globs;
use super::rules::{self, CommandPatterns, DEFAULT_GATE_SECONDS, Demand, Demands, SecretList, Source, Terms};
use super::trust::Ledger;
use super::{PRODUCTION_NAMES, PROTECTED_BRANCHES, Policy};
use crate::model::verdict::{Action, Guard};

pub struct Layer<'a> {
    pub policy: &'a mut Policy,
    pub source: Source,
    /// Where the layer's globs start and its gates run.
    pub base: Rc<Path>,
    /// The file belongs to a repository around this one, so it loosens nothing here, and has no say about git.
    pub encloses: bool,
    pub ledger: &'a Ledger<'a>,
}

impl Layer<'_> {
    pub fn apply(mut self, settings: Settings) {
        if let Some(language) = settings.language {
            self.policy.language = language;
            self.policy.note("language", &self.source);
        }
        self.wrappers(settings.wrappers);
        self.git_push(settings.git_push);
        let plain = |action: Option<PlainAction>| action.map(Action::from);
        for (guard, action) in [
            (Guard::Overwrite, settings.overwrite.action),
            (Guard::InPlace, settings.in_place.action),
            (Guard::SecretPaths, plain(settings.secret_paths.action)),
            (Guard::SecretContent, plain(settings.secret_content.action)),
            (Guard::DataLoss, settings.data_loss.action),
            (Guard::System, plain(settings.system.action)),
            (Guard::Production, plain(settings.production.action)),
            (Guard::Infrastructure, plain(settings.infrastructure.action)),
            (Guard::Tamper, plain(settings.tamper.action)),
            (Guard::Claims, plain(settings.claims.action)),
        ] {
            self.action(guard, action);
        }
        self.secret_paths(settings.secret_paths);
        self.production(settings.production);
        self.backup(settings.backup);
        self.demands(settings.scope, settings.branch, settings.checklist);
        self.entries(settings.protect, settings.command, settings.remind);
        if !self.encloses {
            self.gates(settings.gate);
            let example = |entry| rules::Example { entry, folder: self.base.clone() };
            self.policy.examples.extend(settings.example.into_iter().map(example));
        }
    }

    /// Makes a change, unless a project's file loosens something with it and lacks the trust.
    fn set(&mut self, key: &str, value: &impl Serialize, loosens: bool, change: impl FnOnce(&mut Policy)) {
        if !loosens || !self.source.is_project() || self.is_trusted(key, value) {
            change(self.policy);
            self.policy.note(key, &self.source);
        }
    }

    fn is_trusted(&mut self, key: &str, value: &impl Serialize) -> bool {
        let Some(root) = self.policy.root.as_deref().filter(|_| !self.encloses) else { return false };
        let request = self.ledger.look_up(key, value, self.base.strip_prefix(root).unwrap_or(&self.base), &self.source);
        let trusted = request.trusted;
        self.policy.requests.push(request);
        trusted
    }

    fn action(&mut self, guard: Guard, action: Option<Action>) {
        let Some(action) = action else { return };
        let loosens = action < self.policy.action(guard);
        self.set(&format!("{}.action", guard.name()), &action, loosens, |policy| {
            _ = policy.actions.insert(guard, action)
        });
    }

    /// A wrapper shows monban more commands, but can also make it believe in a backup or a `cd`.
    fn wrappers(&mut self, names: Vec<String>) {
        if names.is_empty() {
            return;
        }
        self.set("wrappers", &names, true, |policy| unite(&mut policy.wrappers, names.clone()));
        let untrusted = names.into_iter().filter(|name| !self.policy.wrappers.contains(name));
        self.policy.untrusted_wrappers.extend(untrusted);
    }

    fn git_push(&mut self, table: file::GitPush) {
        if self.encloses {
            return;
        }
        let lease_before = self.policy.force_with_lease();
        self.action(Guard::GitPush, table.action.map(Action::from));
        if let Some(lease) = table.force_with_lease.map(Action::from) {
            let change = |policy: &mut Policy| policy.force_with_lease = Some(lease);
            self.set("git_push.force_with_lease", &lease, lease < lease_before, change);
        }
        self.guarded_list("git_push.protected", table.protected, &PROTECTED_BRANCHES, |policy| &mut policy.protected);
    }

    fn production(&mut self, table: file::Production) {
        self.guarded_list("production.names", table.names, &PRODUCTION_NAMES, |policy| &mut policy.production.names);
        if !table.hosts.is_empty() {
            unite(&mut self.policy.production.hosts, table.hosts);
            self.policy.note("production.hosts", &self.source);
        }
    }

    /// Files' lists are united, and take the place of the built-in one. An exception replaces them all.
    fn guarded_list(
        &mut self,
        key: &str,
        given: Option<Vec<String>>,
        built_in: &[&str],
        list: fn(&mut Policy) -> &mut Vec<String>,
    ) {
        let Some(given) = given else { return };
        let is_first = self.policy.sources(key).is_empty();
        if matches!(self.source, Source::Exception(_)) {
            list(self.policy).clear();
            self.policy.origins.retain(|(known, _)| known != key);
        }
        unite(list(self.policy), given.clone());
        self.policy.note(key, &self.source);
        let dropped: Vec<_> =
            built_in.iter().map(|&name| name.to_owned()).filter(|name| !given.contains(name)).collect();
        if is_first && !dropped.is_empty() {
            self.set(key, &json!({"without": dropped}), true, |policy| {
                list(policy).retain(|name| !dropped.contains(name))
            });
        }
    }

    fn secret_paths(&mut self, table: file::SecretPaths) {
        if !table.paths.is_empty() {
            let list = SecretList { paths: self.guarded(table.paths), secret: true };
            self.policy.secret_lists.push(list);
            self.policy.note("secret_paths.paths", &self.source);
        }
        if !table.except.is_empty() {
            let paths = Globs::new(&self.base, table.except.clone());
            let list = SecretList { paths, secret: false };
            self.set("secret_paths.except", &table.except, true, |policy| policy.secret_lists.push(list));
        }
    }

    /// Less would lose files and more could fill the disk, so any change needs trust.
    fn backup(&mut self, table: file::Backup) {
        let now = self.policy.backup;
        let bytes = |megabytes: u32| u64::from(megabytes) << 20;
        if let Some(on) = table.enabled {
            self.set("backup.enabled", &on, on != now.enabled, |policy| policy.backup.enabled = on);
        }
        if let Some(mb) = table.max_call_mb {
            let change = |policy: &mut Policy| policy.backup.call_bytes = bytes(mb);
            self.set("backup.max_call_mb", &mb, bytes(mb) != now.call_bytes, change);
        }
        if let Some(mb) = table.max_total_mb {
            let change = |policy: &mut Policy| policy.backup.total_bytes = bytes(mb);
            self.set("backup.max_total_mb", &mb, bytes(mb) != now.total_bytes, change);
        }
        if let Some(days) = table.keep_days {
            self.set("backup.keep_days", &days, days != now.days, |policy| policy.backup.days = days);
        }
    }

    fn demands(&mut self, scope: file::Scope, branch: file::Branch, checklist: file::Checklist) {
        let action_only =
            |action: Option<PlainAction>| Stated { action: action.map(Action::from), ..Stated::default() };
        let write = scope.write.map(|lines| Globs::new(&self.base, lines));
        self.demand("scope", write, action_only(scope.action), |policy| &mut policy.scope);
        if !self.encloses {
            self.demand("branch", branch.names, action_only(branch.action), |policy| &mut policy.branch);
        }
        let file::Checklist { action, files, max_blocks, when, subagents } = checklist;
        let stated = Stated { max_blocks, when, subagents, ..action_only(action) };
        let files = files.map(|lines| Globs::new(&self.base, lines));
        self.demand("checklist", files, stated, |policy| &mut policy.checklist);
    }

    /// Terms given with a list are for that list. Without one, or in an exception, they are for all so far.
    fn demand<T>(&mut self, key: &str, list: Option<T>, stated: Stated, of: fn(&mut Policy) -> &mut Demands<T>) {
        let terms = stated.over(of(self.policy).inherited);
        if (list.is_none() || matches!(self.source, Source::Exception(_))) && stated != Stated::default() {
            let Demands { all, inherited } = of(self.policy);
            let loosens = stated.loosens(*inherited) || all.iter().any(|earlier| stated.loosens(earlier.terms));
            self.set(key, &stated, loosens, |policy| {
                let demands = of(policy);
                demands.inherited = stated.over(demands.inherited);
                demands.all.iter_mut().for_each(|earlier| earlier.terms = stated.over(earlier.terms));
            });
        }
        if let Some(list) = list {
            of(self.policy).all.push(Demand { list, terms, source: self.source.clone() });
        }
    }

    fn entries(&mut self, protect: Vec<file::Protect>, command: Vec<file::Command>, remind: Vec<file::Remind>) {
        for file::Protect { paths, action, reason } in protect {
            let (paths, source) = (self.guarded(paths), self.source.clone());
            self.policy.protect.push(rules::Protect { paths, action: or_deny(action), reason, source });
        }
        for file::Command { patterns, action, reason } in command {
            let (patterns, source) = (CommandPatterns(patterns), self.source.clone());
            self.policy.commands.push(rules::Command { patterns, action: or_deny(action), reason, source });
        }
        for file::Remind { paths, patterns, message, file, once } in remind {
            let (paths, patterns, source) = (self.guarded(paths), CommandPatterns(patterns), self.source.clone());
            self.policy.reminders.push(rules::Remind { paths, patterns, message, file, once, source });
        }
    }

    /// Even the user's own `cargo test` runs the repository's code, so it waits for trust unless
    /// the user wrote it for this very project.
    fn gates(&mut self, gates: Vec<file::Gate>) {
        for file::Gate { before, run, timeout, action, reason } in gates {
            let (Some(before), action @ (Action::Remind | Action::Ask | Action::Deny)) = (before, or_deny(action))
            else {
                continue;
            };
            let trusted = matches!(self.source, Source::Exception(_))
                || self.is_trusted("gate", &json!({"before": before, "run": run}));
            let (folder, source) = (self.base.clone(), self.source.clone());
            let seconds = timeout.unwrap_or(DEFAULT_GATE_SECONDS);
            self.policy.gates.push(rules::Gate { before, run, seconds, action, reason, folder, trusted, source });
        }
    }

    /// A list of paths to guard. The user's own also holds outside any project.
    fn guarded(&self, lines: Vec<String>) -> Globs {
        Globs::new(&self.base, lines).everywhere(matches!(self.source, Source::User(_)))
    }
}

/// The [`Terms`] that one table spells out.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
struct Stated {
    action: Option<Action>,
    max_blocks: Option<u32>,
    when: Option<When>,
    subagents: Option<bool>,
}

impl Stated {
    fn over(self, terms: Terms) -> Terms {
        Terms {
            action: self.action.unwrap_or(terms.action),
            max_blocks: self.max_blocks.unwrap_or(terms.max_blocks),
            when: self.when.unwrap_or(terms.when),
            subagents: self.subagents.unwrap_or(terms.subagents),
        }
    }

    fn loosens(self, old: Terms) -> bool {
        let new = self.over(old);
        new.action < old.action
            || new.max_blocks < old.max_blocks
            || new.when < old.when
            || (old.subagents && !new.subagents)
    }
}

fn or_deny(action: Option<PlainAction>) -> Action {
    action.map_or(Action::Deny, Action::from)
}

fn unite(list: &mut Vec<String>, more: Vec<String>) {
    list.extend(more);
    let mut seen = std::collections::BTreeSet::new();
    list.retain(|item| seen.insert(item.clone()));
}
