//! The files as a command would find them at one moment of the call.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};

use super::disk::World;
use super::kind::Kind;
use super::overlay::{Node, Overlay};
use super::stream::Stream;
use crate::model::effect::{Doubt, Target};
use crate::model::limits::{self, Limit};
use crate::model::truth::{Cause, Truth};
use crate::model::value::Value;
use crate::platform::{names, places};

/// Whether a program acts on a symbolic link at the end of a path, or on what it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    Keep,
}

/// Something met on a walk.
pub struct Entry {
    pub path: PathBuf,
    /// From the root of the walk.
    pub relative: PathBuf,
    pub kind: Kind,
}

#[derive(Clone)]
pub struct View<'w> {
    pub world: &'w World,
    pub overlay: Overlay,
}

impl World {
    /// `workspace` is where the client was started, if it says so.
    pub fn new(cwd: &Path, workspace: Option<&Path>) -> Self {
        let mut world = Self::blank();
        world.learn_working_folder(cwd);
        let cwd = world.real(cwd);
        let workspace = || workspace.map(|folder| world.real(folder)).filter(|folder| cwd.starts_with(folder));
        world.project = world.checkout_top(&cwd).map(Path::to_owned).or_else(workspace).unwrap_or(cwd);
        world.home = places::home().map(|home| world.real(&home));
        world
    }

    /// The world before any effect.
    pub fn untouched(&self) -> View<'_> {
        View::new(self, Overlay::default())
    }

    /// An absolute path with every link resolved.
    pub fn real(&self, path: &Path) -> PathBuf {
        self.untouched().resolve(path, Links::Follow)
    }
}

impl<'w> View<'w> {
    pub fn new(world: &'w World, overlay: Overlay) -> Self {
        Self { world, overlay }
    }

    /// What a word names, seen from the folder `cwd`.
    pub fn target(&self, cwd: &Value, word: &Value, links: Links) -> Target {
        // No system takes a longer path.
        const LONGEST: usize = 4096;
        let whole = cwd.descend(&word.derive(&word[..word.floor_char_boundary(LONGEST)]));
        let path = whole.derive(&whole[..whole.floor_char_boundary(2 * LONGEST)]).to_path();
        let path = if self.overlay.machine().is_none() { places::meant_by_shell(path) } else { path };
        let path = if path.has_root() { path } else { self.world.project.join(path) };
        let links = if word.ends_with('/') || word.ends_with("/.") { Links::Follow } else { links };
        if self.is_estimate() || whole.is_estimate() || !whole.is_known() {
            self.world.note_estimate();
        }
        let doubt = (!whole.is_known()).then_some(Doubt::Partial(whole));
        Target { path: self.resolve(&path, links), named: tidy(&path), doubt }
    }

    /// Resolves `..` and links in an absolute path, as the kernel would. What is missing stays as it is, and
    /// what exists is spelled as the disk spells it, so that one file has one path.
    pub fn resolve(&self, path: &Path, links: Links) -> PathBuf {
        const MOST_LINKS: usize = 40;
        let mut pending: Vec<OsString> = names::steps(path).rev().collect();
        let (mut resolved, mut followed, mut missing) = (PathBuf::from("/"), 0, 0_usize);
        let mut has_met_change = self.overlay.has_node(&resolved);
        while let Some(name) = pending.pop() {
            if name == ".." {
                resolved.pop();
                missing = missing.saturating_sub(1);
            } else if name != "." {
                resolved.push(&name);
                let is_kept = pending.is_empty() && links == Links::Keep;
                if missing > 0 || !self.world.can_afford(&resolved) {
                    missing += 1;
                } else if !is_about_this_process(&resolved) {
                    if let Some(stored) = self.other_spelling(&resolved) {
                        resolved.set_file_name(stored);
                    }
                    if is_kept {
                        break;
                    }
                    has_met_change = has_met_change || self.overlay.has_node(&resolved);
                    match if has_met_change { self.kind(&resolved) } else { self.world.kind(&resolved) } {
                        None => missing = 1,
                        Some(Kind::Link) if followed < MOST_LINKS => {
                            let points_to = self.link_text(&resolved).unwrap_or_default();
                            pending.extend(names::steps(&points_to).rev());
                            resolved.pop();
                            followed += 1;
                            // The path is still resolved to its end. It is the next expansion that meets the limit.
                            _ = self.world.spend_bytes(limits::LINK_BYTES);
                        }
                        Some(_) => {}
                    }
                }
            }
        }
        resolved
    }

    pub fn link_text(&self, path: &Path) -> Option<PathBuf> {
        match self.overlay.node(path) {
            Node::Link(points_to) => Some(points_to),
            Node::Disk(original) => fs::read_link(original).ok().map(names::normal),
            _ => None,
        }
    }

    /// What stands at a resolved path. A link there is not followed.
    pub fn kind(&self, path: &Path) -> Option<Kind> {
        self.kind_of(&self.overlay.node(path))
    }

    fn kind_of(&self, node: &Node) -> Option<Kind> {
        match node {
            Node::Absent => None,
            Node::Folder => Some(Kind::Folder),
            Node::File(_) => Some(Kind::File),
            Node::Link(_) => Some(Kind::Link),
            Node::Disk(original) => self.world.kind(original),
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(Kind::Folder)
    }

    /// Whether the running call may find other files than these.
    pub fn is_estimate(&self) -> bool {
        self.world.has_unseen_changes() || self.overlay.machine().is_some()
    }

    /// Whether anything stands at the target. What is there now is taken to be there still.
    pub fn presence(&self, target: &Target) -> Truth {
        if self.kind(&target.path).is_some() {
            Truth::Yes
        } else if let Some(cause) = self.obstacle(&target.path) {
            Truth::CannotTell(cause)
        } else if !target.is_certain() {
            Truth::CannotTell(Cause::UnknownValue(target.unknown_value().unwrap_or_default().to_owned()))
        } else if self.is_estimate() {
            Truth::CannotTell(Cause::EarlierProgram)
        } else {
            Truth::No
        }
    }

    /// Like [`Self::presence`], without the cause.
    pub fn exists(&self, target: &Target) -> Option<bool> {
        self.presence(target).known().ok()
    }

    /// Why a path seemed to be missing, or a folder that was just listed seemed to be empty, when it may not be.
    pub fn obstacle(&self, path: &Path) -> Option<Cause> {
        self.world.obstacle(&self.original(path)?)
    }

    /// The metadata of a file that the call has not rewritten.
    pub fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.original(path)?.symlink_metadata().ok()
    }

    /// Where on disk the unchanged file or folder at `path` is, if it is not the call's own work.
    pub fn original(&self, path: &Path) -> Option<PathBuf> {
        match self.overlay.node(path) {
            Node::Disk(original) => Some(original),
            _ => None,
        }
    }

    /// The files on disk whose content the file at `path` holds.
    pub fn originals(&self, path: &Path) -> Vec<PathBuf> {
        match self.overlay.node(path) {
            Node::Disk(original) if matches!(self.world.kind(&original), Some(Kind::File | Kind::Link)) => {
                vec![original]
            }
            Node::File(content) => content.originals().map(Path::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// The content of a regular file. Nothing is read until the stream is.
    pub fn content(&self, path: &Path) -> Option<Stream> {
        match self.overlay.node(path) {
            _ if let Some(listing) = super::flows::process_environment(path) => Some(listing),
            Node::File(content) => Some(content),
            Node::Disk(original) if self.world.kind(&original) == Some(Kind::File) => Some(Stream::on_disk(original)),
            _ if path == Path::new("/dev/null") => Some(Stream::default()),
            _ => None,
        }
    }

    /// The text of a small file, such as a program's settings.
    pub fn read(&self, path: &Path) -> Option<Value> {
        self.content(&self.resolve(path, Links::Follow))?.read(self.world).ok()
    }

    /// A folder's entries, sorted by name.
    pub fn children(&self, folder: &Path) -> Result<Vec<(OsString, Kind)>, Limit> {
        let children = self.some_children(folder, self.world.budget.entries.left() + 1);
        self.world.spend_entries(children.len() + 1)?;
        Ok(children)
    }

    pub(super) fn some_children(&self, folder: &Path, most: usize) -> Vec<(OsString, Kind)> {
        let mut children = BTreeMap::new();
        if let Node::Disk(original) = self.overlay.node(folder) {
            children.extend(self.world.list(&original, most));
        }
        for (name, node) in self.overlay.below(folder).filter(|(rest, _)| rest.components().count() == 1) {
            match self.kind_of(node) {
                Some(kind) => children.insert(name.into_os_string(), kind),
                None => children.remove(name.as_os_str()),
            };
        }
        children.into_iter().collect()
    }

    /// Visits what is below a folder, nearest first. `visit` says whether to go into each folder.
    pub fn walk(&self, root: &Path, mut visit: impl FnMut(&Entry) -> bool) -> Result<(), Limit> {
        let mut folders = VecDeque::from([(root.to_owned(), PathBuf::new())]);
        while let Some((folder, relative)) = folders.pop_front() {
            for (name, kind) in self.children(&folder)? {
                let entry = Entry { path: folder.join(&name), relative: relative.join(&name), kind };
                if visit(&entry) && kind == Kind::Folder {
                    folders.push_back((entry.path, entry.relative));
                }
            }
        }
        Ok(())
    }

    /// Sets a file's content, for text that is no effect of its own: a redirection's output, a pipe's name.
    pub fn fill(&mut self, path: &Path, content: Stream) {
        self.overlay.put(path, Node::File(content));
    }

    /// Makes a folder that is no effect of its own.
    pub fn make_folder(&mut self, path: &Path) {
        self.overlay.put(path, Node::Folder);
    }

    /// Like [`Self::fill`], unless something other than a regular file stands there.
    pub fn refill(&mut self, path: &Path, content: Stream) {
        if self.kind(path) == Some(Kind::File) {
            self.fill(path, content);
        }
    }
}

/// Links such as `/dev/stdout` would lead to the hook's own files, not the command's.
fn is_about_this_process(path: &Path) -> bool {
    ["/dev/fd", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/proc/self"].iter().any(|own| {
        names::to_bytes(path).strip_prefix(own.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    })
}

/// Drops `.` and `..` from an absolute path without looking at the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidied.pop();
        } else {
            tidied.push(part);
        }
    }
    tidied
}
