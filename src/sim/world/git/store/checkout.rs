//! One checkout of a repository. Each of its parts is read when it is first asked about.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use git2::{ObjectFormat, ObjectType, Oid};

use super::attributes::Attributes;
use super::entry::Entry;
use super::ignore::Ignores;
use super::index::Index;
use super::objects::Objects;
use super::refs::{Pointer, Refs};
use super::settings::{self, ConfigFiles, Place, ReadFile, Settings};
use crate::model::limits;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::platform::{files, names};
use crate::sim::budget::{Allowance, Budget};

/// The extensions that monban reads, and those that change nothing that it reads.
const KNOWN_EXTENSIONS: [&str; 10] = [
    "compatobjectformat",
    "noop",
    "noop-v1",
    "objectformat",
    "partialclone",
    "preciousobjects",
    "refstorage",
    "relativeworktrees",
    "submodulepathconfig",
    "worktreeconfig",
];

pub struct Checkout {
    pub git_dir: PathBuf,
    /// The git folder that all worktrees of the repository share.
    pub common_dir: PathBuf,
    pub top: PathBuf,
    pub settings: Rc<Settings>,
    pub objects: Rc<Objects>,
    pub refs: Refs,
    pub index: Index,
    pub attributes: Attributes,
    /// The call's allowances of entries, of commits, and of bytes to hash.
    pub entries: Rc<Allowance>,
    pub commits: Rc<Allowance>,
    pub hashed_bytes: Rc<Allowance>,
    head_tree: OnceCell<Result<Option<Oid>, Cause>>,
    pub(super) merge_trees: OnceCell<Vec<Oid>>,
    pub(super) staged: OnceCell<Result<Vec<PathBuf>, Cause>>,
    pub(super) stashes: OnceCell<Result<Rc<[StashTrees]>, Cause>>,
    pub(super) commit_changes: RefCell<BTreeMap<Oid, Rc<CommitChanges>>>,
    ids_by_size: OnceCell<Vec<(u64, Oid)>>,
    ignores: RefCell<BTreeMap<PathBuf, Ignores>>,
}

/// One stash: the tree that it was made on, that of the tracked files, and that of the untracked ones.
#[derive(Clone, Copy)]
pub struct StashTrees {
    pub commit: Oid,
    pub base: Option<Oid>,
    pub saved: Option<Oid>,
    pub untracked: Option<Oid>,
}

/// What a commit changes from its first parent.
pub struct CommitChanges {
    pub time: i64,
    pub parent: Option<Oid>,
    /// Each file's content before and after.
    pub files: BTreeMap<OsString, (Option<Oid>, Option<Oid>)>,
}

pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    files::read_regular(path, limits::FILE_BYTES)
}

/// The path that a small file of git's holds, from that file's folder.
fn path_in(file: &Path) -> Option<PathBuf> {
    let named = file.with_file_name("").join(names::from_bytes(read_file(file).ok()?.trim_ascii()));
    Some(names::real(&named).unwrap_or(named))
}

impl Checkout {
    /// A git folder that does not exist reads as an empty repository.
    pub fn open(git_dir: &Path, top: &Path, sources: ConfigFiles, budget: &Budget) -> Self {
        let common_dir = path_in(&git_dir.join("commondir")).unwrap_or_else(|| git_dir.to_owned());
        let entries = budget.git_entries.clone();
        let objects = |format| Rc::new(Objects::new(common_dir.join("objects"), format, entries.clone()));
        let refs = |objects| Refs::new(git_dir, &common_dir, objects, entries.clone());
        // A branch's name can be read before the format of object ids is known.
        let branch = || match refs(objects(ObjectFormat::Sha1)).pointer("HEAD") {
            Ok(Some(Pointer::Symbolic(name))) => name.strip_prefix("refs/heads/").map(Value::from),
            _ => None,
        };
        let settings =
            Settings::load(sources, Some(&Place { git_dir, common_dir: &common_dir, branch: &branch }), &read_file);
        let is_sha256 = settings.get("extensions.objectformat").is_some_and(|format| *format == "sha256");
        let objects = objects(if is_sha256 { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 });
        let users_attributes = settings.users_file("core.attributesfile", "attributes");
        Self {
            refs: refs(objects.clone()),
            index: Index::new(git_dir, top, objects.clone(), entries.clone(), settings.is_on("core.sparsecheckout")),
            attributes: Attributes::new(top, users_attributes, common_dir.join("info/attributes")),
            git_dir: git_dir.to_owned(),
            top: top.to_owned(),
            settings: Rc::new(settings),
            objects,
            common_dir,
            entries,
            commits: budget.git_commits.clone(),
            hashed_bytes: budget.hashed_bytes.clone(),
            head_tree: OnceCell::new(),
            merge_trees: OnceCell::new(),
            staged: OnceCell::new(),
            stashes: OnceCell::new(),
            commit_changes: RefCell::default(),
            ids_by_size: OnceCell::new(),
            ignores: RefCell::default(),
        }
    }

    /// The settings as git would read them with other files, or on another branch.
    pub fn settings_with(&self, sources: ConfigFiles, branch: &dyn Fn() -> Option<Value>, read: ReadFile) -> Settings {
        Settings::load(sources, Some(&Place { git_dir: &self.git_dir, common_dir: &self.common_dir, branch }), read)
    }

    /// Fails where the settings or HEAD cannot be read, or say that the repository has a form that monban does not know.
    pub fn check_form(&self) -> Result<(), Cause> {
        if let Some(fault) = &self.settings.fault {
            return Err(fault.clone());
        }
        let has_extensions = self.settings.get("core.repositoryformatversion").is_some_and(|version| *version != "0");
        let is_known = |name: &str, value: &str| match name {
            "objectformat" => matches!(value, "sha1" | "sha256"),
            "refstorage" => matches!(value, "files" | "reftable"),
            _ => KNOWN_EXTENSIONS.contains(&name),
        };
        let mut extensions = self.settings.under("extensions.");
        match extensions.find(|(name, values)| !values.iter().all(|value| is_known(name, value))) {
            Some((name, _)) if has_extensions => Err(Cause::GitExtension(name.to_owned())),
            _ => self.refs.pointer("HEAD").map(drop),
        }
    }

    /// The tree of a revision. `None` if there is no such revision.
    pub fn tree(&self, revision: &str) -> Result<Option<Oid>, Cause> {
        self.refs.resolve(revision)?.map_or(Ok(None), |id| self.objects.peel(id, ObjectType::Tree))
    }

    pub fn head_tree(&self) -> Result<Option<Oid>, Cause> {
        self.head_tree.get_or_init(|| self.tree("HEAD")).clone()
    }

    /// What the last commit has at a path.
    pub fn committed(&self, relative: &Path) -> Result<Option<Oid>, Cause> {
        self.objects.at(self.head_tree()?, relative)
    }

    /// Whether git leaves this entry's file alone, whatever it holds. In a sparse checkout git takes the mark off
    /// any file that is on disk.
    pub fn skips(&self, entry: &Entry) -> bool {
        entry.skips_worktree && !self.settings.is_on("core.sparsecheckout")
    }

    /// The id that git would give to a regular file's content as it is.
    pub fn hash(&self, path: &Path) -> Option<Oid> {
        let file = path.symlink_metadata().ok().filter(|file| file.is_file())?;
        self.hashed_bytes.spend(usize::try_from(file.len()).ok()?).ok()?;
        Oid::hash_file_ext(ObjectType::Blob, path, self.objects.format).ok()
    }

    /// Whether any tracked file, by whatever name, has this file's content.
    pub fn has_twin_of(&self, path: &Path, size: u64) -> bool {
        let ids = self.ids_by_size.get_or_init(|| {
            let entries = self.index.all().unwrap_or_default();
            let mut ids: Vec<_> = entries.iter().map(|entry| (entry.stamp.size, entry.id)).collect();
            ids.sort_unstable_by_key(|(size, _)| *size);
            ids
        });
        let later = ids.iter().skip(ids.partition_point(|(own, _)| *own < size));
        let mut alike = later.take_while(|(own, _)| *own == size).peekable();
        alike.peek().is_some() && self.hash(path).is_some_and(|id| alike.any(|(_, own)| *own == id))
    }

    /// The rules from the files outside the checkout. `read` gives a file's text.
    pub fn outer_ignores(&self, read: &dyn Fn(&Path) -> Vec<u8>) -> Ignores {
        let rules = Ignores::new(self.settings.is_on("core.ignorecase"));
        self.outer_ignore_files().iter().fold(rules, |rules, file| rules.with_file(b"", &read(file)))
    }

    pub fn outer_ignore_files(&self) -> [PathBuf; 2] {
        [self.top.join(self.settings.users_file("core.excludesfile", "ignore")), self.common_dir.join("info/exclude")]
    }

    /// The rules that hold for the children of a folder.
    pub fn ignores_in(&self, folder: &Path) -> Ignores {
        let read = |file: &Path| read_file(file).unwrap_or_default();
        let mut known = self.ignores.borrow_mut();
        let unknown: Vec<_> = folder.ancestors().take_while(|folder| !known.contains_key(*folder)).collect();
        let nearest = folder.ancestors().nth(unknown.len()).and_then(|folder| known.get(folder)).cloned();
        unknown.into_iter().rev().fold(nearest.unwrap_or_else(|| self.outer_ignores(&read)), |outer, folder| {
            let name = &*names::to_bytes(folder);
            let rules = if name.is_empty() { outer } else { outer.entering(name) };
            let text = if rules.covers_all { Vec::new() } else { read(&self.top.join(folder).join(".gitignore")) };
            known.entry(folder.to_owned()).or_insert(rules.with_file(name, &text)).clone()
        })
    }

    /// The git folder and the top of each of the repository's worktrees, the main one first.
    pub fn worktrees(&self) -> Vec<(PathBuf, PathBuf)> {
        let main = match self.common_dir.parent() {
            Some(top) if self.common_dir.ends_with(".git") => top,
            _ => &self.common_dir,
        };
        let linked = self.common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let mut linked: Vec<_> = linked
            .take(self.entries.left())
            .filter_map(|folder| Some((folder.path(), path_in(&folder.path().join("gitdir"))?.parent()?.to_owned())))
            .collect();
        linked.sort();
        [(self.common_dir.clone(), main.to_owned())].into_iter().chain(linked).collect()
    }

    /// The folders of the submodules that `.gitmodules` names, from the top.
    pub fn submodules(&self) -> Vec<PathBuf> {
        let listed = read_file(&self.top.join(".gitmodules")).ok().and_then(|text| settings::parse(&text).ok());
        let is_path = |key: &str| key.starts_with("submodule.") && key.ends_with(".path");
        let paths = listed.into_iter().flatten().filter(|(key, _)| is_path(key)).map(|(_, path)| path.to_path());
        paths.filter(|path| self.index.named(path).is_ok_and(|found| found.iter().any(Entry::is_submodule))).collect()
    }
}
