//! Opening a git repository through libgit2 without the risk of waiting for ever.

use std::ffi::OsStr;
use std::path::Path;

use git2::{ObjectFormat, ObjectType, Odb, Oid, Reflog, Repository, RepositoryOpenFlags};

use super::{places, stall};

/// Opens exactly this git folder, or the one that a `.git` file names.
pub fn open(git_dir: &Path) -> Option<Repository> {
    stall::watch();
    // libgit2 would wait for ever on a FIFO.
    let is_special = |name| git_dir.join(name).metadata().is_ok_and(|metadata| !metadata.is_file());
    if ["HEAD", "config", "index", "packed-refs"].into_iter().any(is_special) {
        return None;
    }
    let repository =
        Repository::open_ext(git_dir, RepositoryOpenFlags::NO_SEARCH, std::iter::empty::<&OsStr>()).ok()?;
    if has_special_file(&repository.commondir().join("objects")) { None } else { Some(repository) }
}

/// Opens a folder of objects alone, so that no setting or extension can make libgit2 refuse.
pub fn open_objects(folder: &Path, format: ObjectFormat) -> Option<Repository> {
    stall::watch();
    if has_special_file(folder) {
        return None;
    }
    let odb = Odb::new_ext(format).ok()?;
    odb.add_disk_alternate(folder.to_str()?).ok()?;
    Repository::from_odb(odb).ok()
}

/// The repository whose checkout has this path, and the path from its top.
pub fn holding(path: &Path) -> Option<(Repository, &Path)> {
    let top = places::checkout_top(path.parent()?)?;
    Some((open(&top.join(".git"))?, path.strip_prefix(top).ok()?))
}

/// A ref's log. libgit2 would create one that is missing, and so write to the user's repository.
pub fn reflog<'r>(repository: &'r Repository, name: &str) -> Option<Reflog<'r>> {
    if repository.reference_has_log(name).ok()? { repository.reflog(name).ok() } else { None }
}

/// A whole object id in hexadecimal, of SHA-1 or of SHA-256.
pub fn object_id(hex: &str) -> Option<Oid> {
    Oid::from_bytes(&hex::decode(hex).ok()?).ok()
}

/// The id under which this repository would store the content.
pub fn blob_id(repository: &Repository, content: &[u8]) -> Option<Oid> {
    Oid::hash_object_ext(ObjectType::Blob, content, repository.object_format()).ok()
}

/// Whether libgit2, on opening a folder of objects and those that it borrows from, would meet something that is
/// neither a file nor a folder. It would wait for ever on a FIFO.
fn has_special_file(objects: &Path) -> bool {
    const MOST_FOLDERS: usize = 64;
    const LARGEST_LIST: usize = 1 << 20;
    let is_special = |entry: std::fs::DirEntry| {
        !entry.file_type().is_ok_and(|kind| kind.is_file())
            && entry.path().metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
    };
    let mut pending = vec![objects.to_owned()];
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = pending.pop() else { break };
        let listed = ["info", "pack"].into_iter().flat_map(|name| folder.join(name).read_dir());
        if listed.flatten().flatten().any(is_special) {
            return true;
        }
        let list = super::files::read_regular(&folder.join("info/alternates"), LARGEST_LIST).unwrap_or_default();
        let lines = list.split(|byte| b"\r\n".contains(byte)).filter(|line| !matches!(line, [] | [b'#', ..]));
        pending.extend(lines.map(|line| folder.join(super::names::from_bytes(line))));
    }
    false
}
