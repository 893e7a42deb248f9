//! The checkouts that a call has opened, with the answers that were dear to find.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::path::PathBuf;
use std::rc::Rc;

use super::store::{Checkout, Comparison, Unheld};
use crate::model::effect::{Pathspec, Repo};
use crate::model::truth::Cause;
use crate::sim::world::kind::Kind;

#[derive(Default)]
pub struct Checkouts(pub(super) RefCell<BTreeMap<Repo, Rc<Opened>>>);

pub struct Opened {
    checkout: Checkout,
    /// The selections whose files have all been compared with the index.
    pub(super) compared: RefCell<Vec<Pathspec>>,
    /// The files that were found not to be the same as in the index.
    pub(super) differing: RefCell<BTreeMap<PathBuf, Comparison>>,
    pub(super) last_untracked: RefCell<Option<(UntrackedQuestion, Rc<Vec<PathBuf>>)>>,
    pub(super) ref_plan: RefCell<RefPlan>,
    /// The tracked policy files below the top.
    pub(super) policy_files: OnceCell<Vec<PathBuf>>,
}

#[derive(PartialEq)]
pub(super) struct UntrackedQuestion {
    pub paths: Pathspec,
    pub takes_ignored: bool,
    /// What the call had changed in the checkout by then.
    pub changes: Vec<(PathBuf, Option<Kind>)>,
}

/// What the whole call does to refs. Knowing it all, one walk of the history answers for every deletion.
#[derive(Default)]
pub(super) struct RefPlan {
    pub deleted: BTreeSet<String>,
    /// The refs that are set to another commit, and so may no longer hold what they do on disk.
    pub reset: BTreeSet<String>,
    /// For each ref that the call makes or moves, the revisions that it will lead to.
    pub kept: BTreeMap<String, BTreeSet<String>>,
    pub expires_reflogs: bool,
    /// The git folders of the worktrees that go, and with them their reflogs.
    pub removed_worktrees: BTreeSet<PathBuf>,
    /// The result of the walk, until the plan changes.
    pub unheld: Option<Result<Rc<Unheld>, Cause>>,
}

impl From<Checkout> for Opened {
    fn from(checkout: Checkout) -> Self {
        Self {
            checkout,
            compared: RefCell::default(),
            differing: RefCell::default(),
            last_untracked: RefCell::default(),
            ref_plan: RefCell::default(),
            policy_files: OnceCell::new(),
        }
    }
}

impl Deref for Opened {
    type Target = Checkout;

    fn deref(&self) -> &Checkout {
        &self.checkout
    }
}
