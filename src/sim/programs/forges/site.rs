//! One repository on a forge, and the effects of what can be done to it.

use crate::model::effect::{
    Direction, Effect, Force, Forge, ForgeAct, Impact, Publication, Push, RefUpdate, Repo, Repository, Service,
};
use crate::model::value::Value;
use crate::sim::programs::git;
use crate::sim::programs::process::Process;

pub struct Site<'p, 'a, 'w> {
    pub process: &'p mut Process<'a, 'w>,
    repo: Option<Repo>,
    /// `None` is the one that the checkout belongs to.
    pub repository: Option<Repository>,
}

impl<'p, 'a, 'w> Site<'p, 'a, 'w> {
    pub fn new(process: &'p mut Process<'a, 'w>, repository: Option<Repository>) -> Self {
        Self { repo: git::repo_here(process), process, repository }
    }

    pub fn record(&mut self, act: ForgeAct) {
        self.process.record(Effect::Forge(Forge { repo: self.repo.clone(), repository: self.repository.clone(), act }));
    }

    /// Moves a branch, or with `None` the default one, as a push would.
    pub fn move_branch(&mut self, branch: Option<Value>, force: Force) {
        let branch = branch.unwrap_or_else(|| self.default_branch());
        self.push(&branch, Some(Value::unknown("API")), force);
    }

    pub fn delete_branch(&mut self, branch: &Value) {
        self.push(branch, None, Force::No);
        self.record(ForgeAct::DeleteBranch(branch.clone()));
    }

    /// Deletes a repository, an organisation or an issue.
    pub fn destroy(&mut self, action: String) {
        self.process.record(Effect::Service(Service { action, impact: Impact::Destroy, clues: Vec::new() }));
    }

    pub fn publish(&mut self, action: String, direction: Direction) {
        self.process.record(Effect::Publish(Publication { action, direction, registry: None }));
    }

    fn push(&mut self, branch: &Value, source: Option<Value>, force: Force) {
        let reference = branch.derive(branch.trim_start_matches("refs/heads/")).after("refs/heads/");
        let remote = self.repository.as_ref().map_or("origin", |repository| &repository.path).into();
        // No commit of the checkout is sent, so what guards its pushes has nothing to check.
        let updates = vec![RefUpdate { reference, source, force }];
        self.process.record(Effect::Push(Push { repo: None, remote, updates, force, skips_hook: false }));
    }

    fn default_branch(&self) -> Value {
        let head = self.repo.as_ref().and_then(|repo| self.process.view.symbolic_ref(repo, "refs/remotes/origin/HEAD"));
        head.as_deref().and_then(|name| name.strip_prefix("refs/remotes/origin/")).unwrap_or("main").into()
    }
}

/// Reads `owner/name`, `host/owner/name`, or the address of a repository or of a page in it.
pub fn repository_named(name: &Value) -> Option<Repository> {
    const PAGES: [&str; 5] = ["/-/", "/pull/", "/issues/", "/discussions/", "/releases/"];
    let name = name.known().filter(|name| name.contains('/'))?;
    let name = PAGES.iter().find_map(|page| name.split_once(page)).map_or(name, |(repository, _)| repository);
    let is_placeholder = name.contains('{') || name.starts_with(':');
    (!is_placeholder).then(|| Repository::from_url(name).unwrap_or_else(|| Repository::at(name)))
}
