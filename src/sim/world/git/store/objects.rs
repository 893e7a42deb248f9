//! A repository's blobs, trees and commits.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use git2::{ErrorCode, ObjectFormat, ObjectType, Oid, Repository};

use super::entry::FOLDER_MODE;
use super::tree;
use crate::model::limits;
use crate::model::truth::Cause;
use crate::platform::{names, repository};
use crate::sim::budget::Allowance;

const RECENT_TREES: usize = 256;

pub struct Objects {
    pub folder: PathBuf,
    pub format: ObjectFormat,
    allowance: Rc<Allowance>,
    database: OnceCell<Option<Repository>>,
    /// The trees on the way to the paths that were asked about last. libgit2 keeps only small ones.
    recent_trees: RefCell<BTreeMap<Oid, Children>>,
}

/// A file that two trees do not have alike.
pub struct Difference {
    pub path: PathBuf,
    pub old: Option<Oid>,
    pub new: Option<Oid>,
    /// The mode of the new file.
    pub mode: u32,
}

/// The id and the mode of each child of a tree.
pub type Children = BTreeMap<Vec<u8>, (Oid, u32)>;

impl Objects {
    pub fn new(folder: PathBuf, format: ObjectFormat, allowance: Rc<Allowance>) -> Self {
        Self { folder, format, allowance, database: OnceCell::new(), recent_trees: RefCell::default() }
    }

    pub fn id_bytes(&self) -> usize {
        if self.format == ObjectFormat::Sha1 { 20 } else { 32 }
    }

    /// A whole object id, spelled in hexadecimal.
    pub fn id(&self, hex: &[u8]) -> Option<Oid> {
        let mut id = [0; 32];
        let id = id.get_mut(..self.id_bytes())?;
        hex::decode_to_slice(hex, id).ok()?;
        Oid::from_bytes(id).ok()
    }

    pub fn fault(&self) -> Cause {
        Cause::GitFile(self.folder.clone())
    }

    pub fn database(&self) -> Result<&Repository, Cause> {
        let open = || repository::open_objects(&self.folder, self.format);
        self.database.get_or_init(open).as_ref().ok_or_else(|| self.fault())
    }

    /// What an object leads to, through tags and from a commit to its tree. `None` if it leads to no such kind.
    pub fn peel(&self, id: Oid, kind: ObjectType) -> Result<Option<Oid>, Cause> {
        self.allowance.spend(1)?;
        let object = self.database()?.find_object(id, None).map_err(|_| self.fault())?;
        match object.peel(kind) {
            Ok(peeled) => Ok(Some(peeled.id())),
            Err(error) if matches!(error.code(), ErrorCode::Peel | ErrorCode::InvalidSpec) => Ok(None),
            Err(_) => Err(self.fault()),
        }
    }

    /// A tree as git stores it. No tree is an empty one.
    fn tree(&self, id: Option<Oid>) -> Result<Vec<u8>, Cause> {
        let Some(id) = id else { return Ok(Vec::new()) };
        let odb = self.database()?.odb().map_err(|_| self.fault())?;
        let tree = odb.read(id).ok().filter(|tree| tree.kind() == ObjectType::Tree).ok_or_else(|| self.fault())?;
        self.allowance.spend(1 + tree.len() / (2 * self.id_bytes()))?;
        Ok(tree.data().to_vec())
    }

    pub fn children(&self, tree: Option<Oid>) -> Result<Children, Cause> {
        let tree = self.tree(tree)?;
        let children = tree::children(&tree, self.id_bytes());
        Ok(children.filter_map(|child| Some((child.name.to_vec(), (child.id()?, child.mode())))).collect())
    }

    /// What a tree has at a path.
    pub fn at(&self, tree: Option<Oid>, relative: &Path) -> Result<Option<Oid>, Cause> {
        let mut found = tree.map(|id| (id, FOLDER_MODE));
        for part in relative.components() {
            let (Some((folder, FOLDER_MODE)), Component::Normal(name)) = (found, part) else { return Ok(None) };
            let mut recent = self.recent_trees.borrow_mut();
            if !recent.contains_key(&folder) {
                if recent.len() >= RECENT_TREES {
                    recent.clear();
                }
                recent.insert(folder, self.children(Some(folder))?);
            }
            self.allowance.spend(1)?;
            found = recent.get(&folder).and_then(|children| children.get(name.as_encoded_bytes())).copied();
        }
        Ok(found.map(|(id, _)| id))
    }

    /// The files in which two trees differ. Subtrees that are alike are not read.
    pub fn differences(&self, old: Option<Oid>, new: Option<Oid>) -> Result<Vec<Difference>, Cause> {
        let (mut found, mut pending) = (Vec::new(), vec![(PathBuf::new(), old, new)]);
        while let Some((folder, old, new)) = pending.pop() {
            if old == new {
                continue;
            }
            for (old, new) in tree::unlike(&self.tree(old)?, &self.tree(new)?, self.id_bytes()) {
                let Some(child) = new.or(old) else { continue };
                let path = folder.join(names::from_bytes(child.name));
                let (old_id, new_id) = (old.and_then(|old| old.id()), new.and_then(|new| new.id()));
                if child.mode() == FOLDER_MODE {
                    pending.push((path, old_id, new_id));
                } else {
                    found.push(Difference { path, old: old_id, new: new_id, mode: new.map_or(0, |new| new.mode()) });
                }
            }
        }
        Ok(found)
    }

    /// Hands `read` a blob of any size that `bytes` has room for. libgit2 holds all of it in memory.
    pub fn with_blob<T>(&self, id: Oid, bytes: &Allowance, read: impl FnOnce(&[u8]) -> T) -> Result<T, Cause> {
        let odb = self.database()?.odb().map_err(|_| self.fault())?;
        bytes.spend(odb.read_header(id).map_err(|_| self.fault())?.0)?;
        Ok(read(odb.read(id).map_err(|_| self.fault())?.data()))
    }

    /// A blob of up to `most` bytes.
    pub fn blob(&self, id: Oid, most: usize) -> Option<Vec<u8>> {
        let odb = self.database().ok()?.odb().ok()?;
        let (size, kind) = odb.read_header(id).ok()?;
        if size > most || kind != ObjectType::Blob {
            return None;
        }
        Some(odb.read(id).ok()?.data().to_vec())
    }

    /// A blob that is small enough to be compared line by line. No blob is empty text.
    pub fn text(&self, id: Option<Oid>) -> Option<Vec<u8>> {
        let text = id.map_or(Some(Vec::new()), |id| self.blob(id, limits::FILE_BYTES))?;
        self.allowance.spend(text.len() / 64).ok()?;
        Some(text)
    }
}
