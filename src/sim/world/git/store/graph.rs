//! One walk of the history, which finds the commits that some tips lead to and others do not.

use std::cell::OnceCell;
use std::collections::{BinaryHeap, HashMap, HashSet};

use git2::{ObjectType, Oid};

use super::checkout::{Checkout, read_file};
use super::commit_graph::CommitGraph;
use crate::model::truth::Cause;
use crate::sim::budget::Allowance;

/// Counting further would not change anybody's mind.
const COMMITS_COUNTED: usize = 1000;
/// A walk that has read this many commits is long enough for the commit-graph to be worth loading.
const READ_BEFORE_GRAPH: usize = 500;
/// How many held commits are walked past the last lost one, in case a clock was wrong. Git allows the same.
const SLOP: usize = 5;

struct Commit {
    parents: Vec<Oid>,
    is_held: bool,
    is_queued: bool,
}

/// The commits that nothing holds, each with its parents.
#[derive(Default)]
pub struct Unheld(HashMap<Oid, Vec<Oid>>);

impl Unheld {
    /// How many of the commits these tips lead to, up to [`COMMITS_COUNTED`], and the held commits where they end.
    pub fn behind(&self, tips: &[Oid]) -> (usize, Vec<Oid>) {
        self.follow(tips, COMMITS_COUNTED)
    }

    /// All the held commits at which the way back from a tip ends. `None` if the way is longer than `commits` allows.
    pub fn bases(&self, tip: Oid, commits: &Allowance) -> Option<Vec<Oid>> {
        let (count, ends) = self.follow(&[tip], commits.left() + 1);
        commits.spend(count).ok()?;
        Some(ends)
    }

    fn follow(&self, tips: &[Oid], most: usize) -> (usize, Vec<Oid>) {
        let (mut seen, mut pending, mut count, mut ends) = (HashSet::new(), tips.to_vec(), 0, Vec::new());
        while count < most
            && let Some(id) = pending.pop()
        {
            match self.0.get(&id) {
                _ if !seen.insert(id) => {}
                Some(parents) => {
                    count += 1;
                    pending.extend(parents);
                }
                None => ends.push(id),
            }
        }
        (count, ends)
    }
}

struct Walk<'a> {
    checkout: &'a Checkout,
    graph: OnceCell<CommitGraph>,
    /// The commits at which a shallow clone ends.
    shallow: HashSet<Oid>,
    commits: HashMap<Oid, Commit>,
    /// The newest comes first.
    queue: BinaryHeap<(i64, Oid)>,
    unheld_in_queue: usize,
}

impl Checkout {
    /// The commits that `doomed` lead to and `held` do not. `doomed` are commits, and `held` may be any objects.
    pub fn unheld(&self, doomed: &[Oid], held: &HashSet<Oid>) -> Result<Unheld, Cause> {
        let doomed: Vec<_> = doomed.iter().filter(|tip| !held.contains(tip)).collect();
        if doomed.is_empty() {
            return Ok(Unheld::default());
        }
        let shallow = read_file(&self.common_dir.join("shallow")).unwrap_or_default();
        let mut walk = Walk {
            checkout: self,
            graph: OnceCell::new(),
            shallow: shallow.split(|&byte| byte == b'\n').filter_map(|hex| self.objects.id(hex)).collect(),
            commits: HashMap::new(),
            queue: BinaryHeap::new(),
            unheld_in_queue: 0,
        };
        doomed.into_iter().try_for_each(|&tip| walk.reach(tip, false))?;
        held.iter().try_for_each(|&tip| walk.reach(tip, true))?;
        walk.run()?;
        let unheld = walk.commits.into_iter().filter(|(_, commit)| !commit.is_held);
        Ok(Unheld(unheld.map(|(id, commit)| (id, commit.parents)).collect()))
    }
}

impl Walk<'_> {
    fn run(&mut self) -> Result<(), Cause> {
        let (mut oldest_unheld, mut slop) = (i64::MAX, SLOP);
        while let Some((time, id)) = self.queue.pop() {
            let Some(commit) = self.commits.get_mut(&id) else { continue };
            commit.is_queued = false;
            let (is_held, parents) = (commit.is_held, commit.parents.clone());
            if !is_held {
                self.unheld_in_queue -= 1;
                (oldest_unheld, slop) = (oldest_unheld.min(time), SLOP);
            } else if self.unheld_in_queue == 0 && time < oldest_unheld {
                let Some(less) = slop.checked_sub(1) else { break };
                slop = less;
            }
            parents.into_iter().try_for_each(|parent| self.reach(parent, is_held))?;
        }
        Ok(())
    }

    fn reach(&mut self, id: Oid, is_held: bool) -> Result<(), Cause> {
        if self.commits.contains_key(&id) {
            if is_held {
                self.hold(id);
            }
            return Ok(());
        }
        self.checkout.commits.spend(1)?;
        match self.read(id) {
            Some((time, parents)) => {
                let parents = if self.shallow.contains(&id) { Vec::new() } else { parents };
                self.commits.insert(id, Commit { parents, is_held, is_queued: true });
                self.queue.push((time, id));
                self.unheld_in_queue += usize::from(!is_held);
                Ok(())
            }
            None if !is_held => Err(self.checkout.objects.fault()),
            // A tag leads to its commit. A tag of a blob, or a pruned entry of a reflog, holds nothing.
            None => match self.checkout.objects.peel(id, ObjectType::Commit) {
                Ok(Some(commit)) if commit != id => self.reach(commit, true),
                _ => Ok(()),
            },
        }
    }

    /// Marks a commit as held, with all that the walk has already found behind it.
    fn hold(&mut self, id: Oid) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if let Some(commit) = self.commits.get_mut(&id).filter(|commit| !commit.is_held) {
                commit.is_held = true;
                if commit.is_queued {
                    self.unheld_in_queue -= 1;
                } else {
                    pending.extend(&commit.parents);
                }
            }
        }
    }

    fn read(&self, id: Oid) -> Option<(i64, Vec<Oid>)> {
        let objects = &self.checkout.objects;
        if self.commits.len() >= READ_BEFORE_GRAPH
            && let Some(cached) =
                self.graph.get_or_init(|| CommitGraph::load(&objects.folder, objects.id_bytes())).get(id)
        {
            return Some(cached);
        }
        let odb = objects.database().ok()?.odb().ok()?;
        let object = odb.read(id).ok().filter(|object| object.kind() == ObjectType::Commit)?;
        let mut parents = Vec::new();
        for line in object.data().split(|&byte| byte == b'\n') {
            if let Some(hex) = line.strip_prefix(b"parent ") {
                parents.push(objects.id(hex)?);
            } else if line.starts_with(b"committer ") {
                let time =
                    line.rsplit(|&byte| byte == b' ').nth(1).and_then(|time| str::from_utf8(time).ok()?.parse().ok());
                return Some((time.unwrap_or(0), parents));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::limits::Limit;

    #[test]
    fn each_way_back_is_paid_for() {
        let [base, middle, tip] = [1, 2, 3].map(|byte| Oid::from_bytes(&[byte; 20]).unwrap());
        let unheld = Unheld(HashMap::from([(tip, vec![middle]), (middle, vec![base])]));
        let commits = Allowance::new(3, Limit::GitCommits);
        assert_eq!(unheld.bases(tip, &commits), Some(vec![base]));
        assert_eq!(unheld.bases(tip, &commits), None);
    }
}
