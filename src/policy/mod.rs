//! The policy in force in one folder: built-in defaults, the user's file, the project's files, and
//! last the user's exceptions for that project. `docs/policy.md` is the reference.

pub mod checklist;
mod file;
pub mod gate;
mod globs;
mod layer;
mod policies;
mod problem;
mod read;
pub mod rules;
mod schema;
mod site;
mod trust;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use file::{Moment, When};
pub use globs::Globs;
pub use policies::Policies;
pub use problem::Problem;
pub use rules::Source;
pub use schema::schema;
pub use trust::Request;

use crate::model::message::Language;
use crate::model::pattern;
use crate::model::verdict::{Action, Guard};
use crate::platform::places;
use crate::state::Store;
use crate::state::backups::Caps;
use layer::Layer;
use read::{Owner, read};
use rules::Demands;
use site::Site;
use trust::Ledger;

/// The guards that are on with no policy file.
pub const BUILT_IN_GUARDS: [Guard; 11] = [
    Guard::GitPush,
    Guard::Overwrite,
    Guard::InPlace,
    Guard::SecretPaths,
    Guard::SecretContent,
    Guard::DataLoss,
    Guard::System,
    Guard::Production,
    Guard::Infrastructure,
    Guard::Tamper,
    Guard::Claims,
];
const PROTECTED_BRANCHES: [&str; 2] = ["main", "master"];
const PRODUCTION_NAMES: [&str; 2] = ["prod", "production"];

#[derive(Debug)]
pub struct Policy {
    pub language: Language,
    /// The top of the checkout, or outside one the outermost folder with a policy file. It has no links in it.
    pub root: Option<PathBuf>,
    /// The folder under which trust is kept: the same for all worktrees of a repository.
    pub repository: Option<PathBuf>,
    /// The policy files that were found, in the order of their layers.
    pub files: Vec<Source>,
    pub problems: Vec<Problem>,
    /// The settings that need trust, with or without it. Empty when the project only tightens.
    pub requests: Vec<Request>,

    pub wrappers: Vec<String>,
    /// Wrappers that only an untrusted file names. They may add findings, but never take one away.
    pub untrusted_wrappers: Vec<String>,
    pub protected: Vec<String>,
    pub production: Production,
    pub backup: Caps,
    pub secret_lists: Vec<rules::SecretList>,
    pub scope: Demands<Globs>,
    pub branch: Demands<Vec<String>>,
    pub checklist: Demands<Globs>,
    pub protect: Vec<rules::Protect>,
    pub commands: Vec<rules::Command>,
    pub reminders: Vec<rules::Remind>,
    pub gates: Vec<rules::Gate>,
    pub examples: Vec<rules::Example>,

    actions: BTreeMap<Guard, Action>,
    force_with_lease: Option<Action>,
    /// Which layers set which keys.
    origins: Vec<(String, Source)>,
    /// The policy is the same in every folder from `innermost` down to `folder`.
    folder: PathBuf,
    innermost: PathBuf,
}

#[derive(Debug)]
pub struct Production {
    pub names: Vec<String>,
    pub hosts: Vec<String>,
}

impl Default for Policy {
    /// The built-in policy alone.
    fn default() -> Self {
        Self {
            language: Language::from_locale(),
            root: None,
            repository: None,
            files: Vec::new(),
            problems: Vec::new(),
            requests: Vec::new(),
            wrappers: Vec::new(),
            untrusted_wrappers: Vec::new(),
            protected: PROTECTED_BRANCHES.map(String::from).into(),
            production: Production { names: PRODUCTION_NAMES.map(String::from).into(), hosts: Vec::new() },
            backup: Caps::default(),
            secret_lists: Vec::new(),
            scope: Demands::default(),
            branch: Demands::default(),
            checklist: Demands::default(),
            protect: Vec::new(),
            commands: Vec::new(),
            reminders: Vec::new(),
            gates: Vec::new(),
            examples: Vec::new(),
            actions: BTreeMap::new(),
            force_with_lease: None,
            origins: Vec::new(),
            folder: PathBuf::new(),
            innermost: PathBuf::new(),
        }
    }
}

impl Policy {
    /// Never fails: a file that cannot be used is listed in `problems`, and the other layers hold.
    pub fn load(folder: &Path) -> Self {
        Self::layered(folder, places::user_policy().as_deref(), Some(&Store::locate()))
    }

    /// The project's own files as if they were trusted, with nothing of the user's: the same on every machine.
    pub fn of_project_alone(folder: &Path) -> Self {
        Self::layered(folder, None, None)
    }

    fn layered(folder: &Path, user_file: Option<&Path>, store: Option<&Store>) -> Self {
        let folder = site::physical(folder);
        let Site { root, repository, files } = Site::of(&folder);
        let base: Rc<Path> = root.as_deref().unwrap_or(&folder).into();
        let innermost = files.last().map(|file| &*file.base).filter(|inner| inner.starts_with(&base)).unwrap_or(&base);
        let mut policy = Self { root, repository, innermost: innermost.to_owned(), folder, ..Self::default() };
        let ledger = Ledger::new(store, policy.repository.clone());
        let apply = |policy: &mut Self, settings, source, base, encloses| {
            Layer { policy, source, base, encloses, ledger: &ledger }.apply(settings);
        };

        let mut exceptions = Vec::new();
        if let Some(file) = user_file.map(Rc::<Path>::from)
            && let Some(mut settings) = policy.read(Source::User(file.clone()))
        {
            let folders = || [Some(&*base), policy.repository.as_deref()].into_iter().flatten();
            let own = std::mem::take(&mut settings.project)
                .into_iter()
                .filter(|(named, _)| site::names_any(named, folders()));
            exceptions.extend(own.map(|(_, settings)| (settings, Source::Exception(file.clone()))));
            apply(&mut policy, settings, Source::User(file), base.clone(), false);
        }
        for file in files {
            let source = Source::Project(file.path.into());
            if let Some(settings) = policy.read(source.clone()) {
                apply(&mut policy, settings, source, file.base.into(), file.encloses);
            }
        }
        for (settings, source) in exceptions {
            apply(&mut policy, settings, source, base.clone(), false);
        }
        policy
    }

    fn read(&mut self, source: Source) -> Option<file::Settings> {
        let known_problems = self.problems.len();
        let owner = if source.is_project() { Owner::Project } else { Owner::User };
        let settings = read(source.file(), owner, &mut self.problems);
        if settings.is_some() || self.problems.len() > known_problems {
            self.files.push(source);
        }
        settings
    }

    /// What a guard does when it fires. Rules such as `[[protect]]` and `[scope]` carry their own.
    pub fn action(&self, guard: Guard) -> Action {
        self.actions.get(&guard).copied().unwrap_or_else(|| default_action(guard))
    }

    pub fn protects_branch(&self, name: &str) -> bool {
        self.protected.iter().any(|protected| pattern::matches(protected, name))
    }

    /// What happens on `--force-with-lease` to an unprotected branch: never more than on plain force.
    pub fn force_with_lease(&self) -> Action {
        let on_force = self.action(Guard::GitPush);
        self.force_with_lease.map_or(on_force, |on_lease| on_lease.min(on_force))
    }

    /// Whether the last list that covers an absolute path calls it secret. `None` leaves it to the built-in list.
    pub fn lists_as_secret(&self, path: &Path) -> Option<bool> {
        self.secret_lists.iter().rev().find(|list| list.paths.covers(path, false)).map(|list| list.secret)
    }

    /// The settings that are ignored for lack of trust.
    pub fn ignored(&self) -> impl Iterator<Item = &Request> {
        self.requests.iter().filter(|request| !request.trusted)
    }

    /// The layers that set a key such as `git_push.action`, or any key of a table. With none, it is built in.
    pub fn sources(&self, key: &str) -> Vec<&Source> {
        let is_meant =
            |known: &str| known.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        let mut sources: Vec<_> =
            self.origins.iter().filter(|(known, _)| is_meant(known)).map(|(_, source)| source).collect();
        sources.dedup();
        sources
    }

    fn note(&mut self, key: &str, source: &Source) {
        self.origins.push((key.to_owned(), source.clone()));
    }
}

fn default_action(guard: Guard) -> Action {
    use Guard::*;
    match guard {
        GitPush | SecretPaths | SecretContent | System | Production => Action::Deny,
        Scope | Branch | Checklist | Protect | Command | Gate => Action::Deny,
        Overwrite | InPlace | DataLoss | Infrastructure | Tamper | Policy | Limit => Action::Ask,
        Claims | Remind => Action::Remind,
    }
}
