//! The policies that one call touches: the working folder's, and those of other projects.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use super::in_force::Policy;
use super::site;
use super::table::GuardTables;

pub struct Policies {
    here: Rc<Policy>,
    guards: GuardTables,
    load: fn(&Path, GuardTables) -> Policy,
    /// Every folder asked about so far, so that many files in one tree cost one look.
    by_folder: RefCell<BTreeMap<OsString, Rc<Policy>>>,
}

impl Policies {
    pub fn new(cwd: &Path, guards: GuardTables) -> Self {
        Self::around(Policy::load(cwd, guards), guards)
    }

    pub fn around(here: Policy, guards: GuardTables) -> Self {
        let here = Rc::new(here);
        let known = here.folder.ancestors().take_while(|folder| folder.starts_with(&here.innermost));
        let by_folder = known.map(|folder| (folder.into(), Rc::clone(&here))).collect();
        Self { here, guards, load: Policy::load, by_folder: RefCell::new(by_folder) }
    }

    /// The policies that would hold once the user had run `monban trust`.
    pub fn as_if_trusted(&self) -> Self {
        let here = Policy::as_if_trusted(&self.here.folder, self.guards);
        Self { load: Policy::as_if_trusted, ..Self::around(here, self.guards) }
    }

    pub fn here(&self) -> &Policy {
        &self.here
    }

    pub fn shared_here(&self) -> Rc<Policy> {
        Rc::clone(&self.here)
    }

    /// The policy of the project that holds an absolute path, or for a path in no project, [`Self::here`].
    pub fn governing(&self, path: &Path) -> Rc<Policy> {
        let mut by_folder = self.by_folder.borrow_mut();
        let mut visited = Vec::new();
        let found = path.ancestors().find_map(|folder| {
            if let Some(known) = by_folder.get(folder.as_os_str()) {
                return Some(Rc::clone(known));
            }
            visited.push(folder);
            site::starts_project(folder).then(|| Rc::new((self.load)(folder, self.guards)))
        });
        let policy = found.unwrap_or_else(|| Rc::clone(&self.here));
        by_folder.extend(visited.into_iter().map(|folder| (folder.into(), Rc::clone(&policy))));
        policy
    }

    /// Every policy that was asked for so far, [`Self::here`] first.
    pub fn loaded(&self) -> Vec<Rc<Policy>> {
        let mut all = vec![Rc::clone(&self.here)];
        for policy in self.by_folder.borrow().values() {
            if !all.iter().any(|known| Rc::ptr_eq(known, policy)) {
                all.push(Rc::clone(policy));
            }
        }
        all
    }
}
