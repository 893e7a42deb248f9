//! What the call has changed so far. Its maps share their structure, so a snapshot costs nothing.

use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rpds::{List, RedBlackTreeMap};

use super::disk::World;
use super::git::changes::RepoChanges;
use super::stream::Stream;
use crate::model::effect::Machine;
use crate::platform::names;

#[derive(Clone, PartialEq)]
pub(super) enum Node {
    Absent,
    /// A new folder, which holds only what the overlay puts in it.
    Folder,
    File(Stream),
    Link(PathBuf),
    /// What the disk has at this other path, folders with all that they hold.
    Disk(PathBuf),
}

#[derive(Clone, Default)]
pub struct Overlay {
    /// Keyed by bytes, so that all below a folder is one range.
    nodes: RedBlackTreeMap<Rc<[u8]>, Node>,
    /// For a path on disk, where the call has put its content. The nodes say whether it is still there.
    copies: RedBlackTreeMap<Rc<[u8]>, List<PathBuf>>,
    /// The paths that, on this way through the call, an unseen program is supposed to have removed.
    supposed_gone: List<PathBuf>,
    /// Keyed by git folder.
    pub(super) repos: RedBlackTreeMap<PathBuf, RepoChanges>,
    /// Set where these are the files of another machine.
    pub(super) visit: Option<Rc<Visit>>,
}

/// A command's stay on another machine.
pub(super) struct Visit {
    pub machine: Rc<Machine>,
    /// The files of the machine that it came from.
    pub outer: Overlay,
}

impl Overlay {
    /// What stands at a path whose folders are no links.
    pub(super) fn node(&self, path: &Path) -> Node {
        let own = |folder| Some((folder, self.nodes.get(&*names::to_bytes(folder))?));
        let nearest = if self.nodes.is_empty() { None } else { path.ancestors().find_map(own) };
        match nearest {
            None => Node::Disk(path.to_owned()),
            Some((folder, node)) if folder.as_os_str() == path.as_os_str() => node.clone(),
            Some((folder, Node::Disk(original))) => {
                Node::Disk(original.join(path.strip_prefix(folder).unwrap_or(path)))
            }
            Some(_) => Node::Absent,
        }
    }

    /// Whether the call has put something at exactly this path.
    pub(super) fn has_node(&self, path: &Path) -> bool {
        self.nodes.contains_key(&*names::to_bytes(path))
    }

    /// The nodes below a folder, by their paths from it.
    pub(super) fn below(&self, folder: &Path) -> impl Iterator<Item = (PathBuf, &Node)> {
        let mut start = names::to_bytes(folder).to_vec();
        if start.last() != Some(&b'/') {
            start.push(b'/');
        }
        let range = self.nodes.range::<Rc<[u8]>, _>((Bound::Excluded(Rc::from(start.as_slice())), Bound::Unbounded));
        range.map_while(move |(path, node)| Some((names::from_bytes(path.strip_prefix(start.as_slice())?), node)))
    }

    /// Replaces whatever stood at and below a path.
    pub(super) fn put(&mut self, path: &Path, node: Node) {
        let replaced: Vec<_> = self.below(path).map(|(rest, _)| path.join(rest)).collect();
        for old in replaced {
            self.nodes.remove_mut(&*names::to_bytes(&old));
        }
        match &node {
            Node::Disk(original) => self.note_copy(original, path),
            Node::File(content) => {
                let earlier = if let Some(Node::File(earlier)) = self.nodes.get(&*names::to_bytes(path)) {
                    Some(earlier)
                } else {
                    None
                };
                content.originals_since(earlier).for_each(|original| self.note_copy(original, path));
            }
            _ => {}
        }
        self.nodes.insert_mut(names::to_bytes(path).into(), node);
    }

    fn note_copy(&mut self, original: &Path, copy: &Path) {
        let known = self.copies.get(&*names::to_bytes(original)).cloned().unwrap_or_default();
        if original != copy && known.first().is_none_or(|last| last != copy) {
            self.copies.insert_mut(names::to_bytes(original).into(), known.push_front(copy.to_owned()));
        }
    }

    /// Puts at `to` what `source` has at `from`, and says how many nodes that took.
    pub(super) fn graft(&mut self, source: &Self, from: &Path, to: &Path) -> usize {
        self.put(to, source.node(from));
        source.below(from).map(|(rest, node)| self.put(&to.join(rest), node.clone())).count()
    }

    /// Whether the file now at `path` holds all of what the disk has at `original`.
    fn holds(&self, path: &Path, original: &Path) -> bool {
        match self.node(path) {
            Node::Disk(source) => source == original,
            Node::File(content) => content.holds(original),
            _ => false,
        }
    }

    pub fn is_in_place(&self, original: &Path) -> bool {
        self.holds(original, original)
    }

    /// Whether the call has put a file's content somewhere else, and left it there.
    pub fn has_copy_of(&self, original: &Path) -> bool {
        const LATEST: usize = 64;
        original.ancestors().any(|source| {
            let rest = original.strip_prefix(source).unwrap_or(original);
            let copies = self.copies.get(&*names::to_bytes(source)).into_iter().flatten().take(LATEST);
            copies
                .map(|copy| copy.join(rest).components().collect::<PathBuf>())
                .any(|copy| copy != original && self.holds(&copy, original))
        })
    }

    pub fn keeps(&self, original: &Path) -> bool {
        self.is_in_place(original)
            || self.has_copy_of(original)
            || self.supposed_gone.iter().any(|gone| original.starts_with(gone))
    }

    /// Takes a path to be missing, which is no loss that the call is known to cause.
    pub fn suppose_gone(&mut self, path: &Path) {
        self.put(path, Node::Absent);
        self.supposed_gone.push_front_mut(path.to_owned());
    }

    /// Whether both are the same snapshot.
    pub fn is(&self, other: &Self) -> bool {
        self.nodes.ptr_eq(&other.nodes) && self.repos.ptr_eq(&other.repos)
    }

    pub fn size(&self) -> usize {
        self.nodes.size()
    }

    /// Becomes cautious enough to stand for `other` too: a file of either exists, and a backup needs both.
    pub fn merge(&mut self, other: &Self, world: &World) {
        if self.is(other) {
            return;
        }
        let mine = self.clone();
        for key in mine.nodes.keys().chain(other.nodes.keys()) {
            let path = names::from_bytes(key);
            let worth = |node: &Node| match node {
                Node::Absent => 0,
                Node::Disk(original) if world.kind(original).is_none() => 0,
                Node::Disk(_) => 2,
                _ => 1,
            };
            let (ours, theirs) = (mine.node(&path), other.node(&path));
            if ours != theirs {
                // One node now stands for two, so no condition may rest on it.
                world.allow_for_unseen_changes();
                if worth(&theirs) > worth(&ours) {
                    self.nodes.insert_mut(key.clone(), theirs);
                }
            }
        }
        for (original, copies) in &mine.copies {
            if other.copies.get(original) != Some(copies) {
                self.copies.remove_mut(original);
            }
        }
        for git_dir in mine.repos.keys().chain(other.repos.keys()) {
            let [ours, theirs] = [&mine, other].map(|side| side.repos.get(git_dir).cloned().unwrap_or_default());
            self.repos.insert_mut(git_dir.clone(), ours.merged(&theirs));
        }
    }
}
