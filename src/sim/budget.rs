//! What is left of the work that judging one call may take. [`limits`] has the amounts.

use std::cell::Cell;
use std::rc::Rc;

use crate::model::limits::{self, Limit};

/// One kind of work, counted down to nothing.
pub struct Allowance {
    left: Cell<usize>,
    whole: usize,
    limit: Limit,
}

impl Allowance {
    pub const fn new(amount: usize, limit: Limit) -> Self {
        Self { left: Cell::new(amount), whole: amount, limit }
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }

    /// Asking for more than is left uses up the rest, so that later work is refused too.
    pub fn spend(&self, amount: usize) -> Result<(), Limit> {
        let rest = self.left().checked_sub(amount);
        self.left.set(rest.unwrap_or(0));
        rest.map(drop).ok_or(self.limit)
    }
}

/// Every shell, script and program of a call draws on the same budget.
pub struct Budget {
    /// Commands followed, counting each turn of a loop.
    pub steps: Allowance,
    /// Commands and words parsed.
    pub syntax_nodes: Allowance,
    /// Words that expansions produce.
    pub words: Allowance,
    /// Bytes expanded or read.
    pub bytes: Allowance,
    /// Folder entries listed.
    pub entries: Allowance,
    /// Folder entries that recursive deletes hold.
    pub deleted_entries: Allowance,
    /// Folder entries that recursive searches visit.
    pub searched_entries: Allowance,
    /// How deep the readers of scripts are inside one another.
    script_depth: Cell<usize>,
    /// Entries, commits and bytes that questions to git go through. Each open repository shares these.
    pub git_entries: Rc<Allowance>,
    pub git_commits: Rc<Allowance>,
    pub hashed_bytes: Rc<Allowance>,
}

/// One level of nesting in a script, which is given back when this is dropped.
pub struct Level<'b>(&'b Cell<usize>);

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.update(|depth| depth - 1);
    }
}

impl Budget {
    pub fn descend_in_script(&self) -> Result<Level<'_>, Limit> {
        if self.script_depth.get() >= limits::SCRIPT_DEPTH {
            return Err(Limit::ScriptSteps);
        }
        self.script_depth.update(|depth| depth + 1);
        Ok(Level(&self.script_depth))
    }

    pub fn refill(&self) {
        let Self { steps, syntax_nodes, words, bytes, entries, deleted_entries, searched_entries, .. } = self;
        let of_git = [&*self.git_entries, &*self.git_commits, &*self.hashed_bytes];
        for allowance in
            [steps, syntax_nodes, words, bytes, entries, deleted_entries, searched_entries].into_iter().chain(of_git)
        {
            allowance.left.set(allowance.whole);
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            steps: Allowance::new(limits::STEPS, Limit::Steps),
            syntax_nodes: Allowance::new(limits::SYNTAX_NODES, Limit::SyntaxNodes),
            words: Allowance::new(limits::WORDS, Limit::Words),
            bytes: Allowance::new(limits::EXPANSION_BYTES, Limit::ExpansionBytes),
            entries: Allowance::new(limits::ENTRIES, Limit::Entries),
            deleted_entries: Allowance::new(limits::TREE_ENTRIES, Limit::TreeEntries),
            git_entries: Rc::new(Allowance::new(limits::GIT_ENTRIES, Limit::GitEntries)),
            git_commits: Rc::new(Allowance::new(limits::GIT_COMMITS, Limit::GitCommits)),
            hashed_bytes: Rc::new(Allowance::new(limits::HASHED_BYTES, Limit::HashedBytes)),
            searched_entries: Allowance::new(limits::ENTRIES, Limit::Entries),
            script_depth: Cell::new(0),
        }
    }
}
