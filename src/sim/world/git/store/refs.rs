//! A repository's refs and their logs, from files or from a reftable.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use git2::{ErrorCode, Oid, Repository};
use walkdir::WalkDir;

use super::objects::Objects;
use crate::model::limits;
use crate::model::truth::Cause;
use crate::model::value::Value;
use crate::platform::{files, repository};
use crate::sim::budget::Allowance;

/// No real list of refs or reflog is larger.
const LARGEST_FILE: usize = 1 << 29;
/// As deep as git follows symbolic refs.
const SYMBOLIC_DEPTH: usize = 5;
/// What reading one commit costs of the allowance of entries.
const ENTRIES_PER_COMMIT: usize = limits::GIT_ENTRIES / limits::GIT_COMMITS;

#[derive(Clone)]
pub enum Pointer {
    Object(Oid),
    /// Another ref, by its full name.
    Symbolic(String),
}

pub struct Refs {
    git_dir: PathBuf,
    common_dir: PathBuf,
    uses_reftable: bool,
    objects: Rc<Objects>,
    allowance: Rc<Allowance>,
    packed: OnceCell<Result<Packed, Cause>>,
    library: OnceCell<Option<Repository>>,
    /// Deleting many branches asks for the same few refs again and again.
    known: RefCell<BTreeMap<String, Option<Pointer>>>,
}

/// The file `packed-refs`, and where its lines are, sorted by the names of their refs.
struct Packed {
    text: Vec<u8>,
    lines: Vec<Range<usize>>,
}

/// Whether a name could be a ref's, and so stays inside the git folder.
fn is_ref_name(name: &str) -> bool {
    let is_special = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    (is_special || name.starts_with("refs/"))
        && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && part.len() < 256)
        && !name.contains(|c: char| c.is_ascii_control() || " ~^:?*[\\".contains(c))
}

impl Refs {
    pub fn new(git_dir: &Path, common_dir: &Path, objects: Rc<Objects>, allowance: Rc<Allowance>) -> Self {
        Self {
            git_dir: git_dir.to_owned(),
            common_dir: common_dir.to_owned(),
            uses_reftable: common_dir.join("reftable").is_dir(),
            objects,
            allowance,
            packed: OnceCell::new(),
            library: OnceCell::new(),
            known: RefCell::default(),
        }
    }

    /// The whole repository as libgit2 reads it.
    fn library(&self) -> Result<&Repository, Cause> {
        self.library.get_or_init(|| repository::open(&self.git_dir)).as_ref().ok_or_else(|| self.fault())
    }

    fn fault(&self) -> Cause {
        Cause::GitFile(self.common_dir.join(if self.uses_reftable { "reftable" } else { "refs" }))
    }

    /// HEAD and a few other refs belong to one worktree.
    fn folder_of(&self, name: &str) -> &Path {
        let is_own = ["refs/bisect/", "refs/worktree/", "refs/rewritten/"].iter().any(|own| name.starts_with(own));
        if is_own || !name.starts_with("refs/") { &self.git_dir } else { &self.common_dir }
    }

    pub fn pointer(&self, name: &str) -> Result<Option<Pointer>, Cause> {
        if !is_ref_name(name) {
            return Ok(None);
        }
        self.allowance.spend(1)?;
        if let Some(known) = self.known.borrow().get(name) {
            return Ok(known.clone());
        }
        let pointer = self.read_pointer(name)?;
        self.known.borrow_mut().insert(name.to_owned(), pointer.clone());
        Ok(pointer)
    }

    fn read_pointer(&self, name: &str) -> Result<Option<Pointer>, Cause> {
        // These two are files in every repository.
        if self.uses_reftable && !matches!(name, "MERGE_HEAD" | "FETCH_HEAD") {
            return match self.library()?.find_reference(name) {
                Ok(found) => Ok(match found.symbolic_target_bytes() {
                    Some(other) => Some(Pointer::Symbolic(Value::from_bytes(other).into_string())),
                    None => found.target().map(Pointer::Object),
                }),
                Err(error) if matches!(error.code(), ErrorCode::NotFound | ErrorCode::InvalidSpec) => Ok(None),
                Err(_) => Err(self.fault()),
            };
        }
        let path = self.folder_of(name).join(Value::from(name).to_path());
        match read_if_there(&path)? {
            Some(text) => match text.strip_prefix(b"ref:") {
                Some(other) => Ok(Some(Pointer::Symbolic(Value::from_bytes(other.trim_ascii()).into_string()))),
                None => {
                    let id = text.split(u8::is_ascii_whitespace).next().and_then(|hex| self.objects.id(hex));
                    id.map(|id| Some(Pointer::Object(id))).ok_or(Cause::GitFile(path))
                }
            },
            None if !name.starts_with("refs/") => Ok(None),
            None => {
                Ok(self.packed_under(name)?.next().filter(|(own, _)| own == name).map(|(_, id)| Pointer::Object(id)))
            }
        }
    }

    /// The object that a ref leads to.
    pub fn target(&self, name: &str) -> Result<Option<Oid>, Cause> {
        let mut pointer = self.pointer(name)?;
        for _ in 0..SYMBOLIC_DEPTH {
            match pointer {
                Some(Pointer::Symbolic(other)) => pointer = self.pointer(&other)?,
                Some(Pointer::Object(id)) => return Ok(Some(id)),
                None => break,
            }
        }
        Ok(None)
    }

    fn packed_under<'a>(&'a self, prefix: &'a str) -> Result<impl Iterator<Item = (String, Oid)> + 'a, Cause> {
        let hex_bytes = 2 * self.objects.id_bytes();
        let name_in = move |text: &'a [u8], line: &Range<usize>| {
            text.get(line.start + hex_bytes + 1..line.end).unwrap_or_default()
        };
        let packed = self.packed.get_or_init(|| self.load_packed()).as_ref().map_err(Cause::clone)?;
        let first = packed.lines.partition_point(|line| name_in(&packed.text, line) < prefix.as_bytes());
        Ok(packed.lines.iter().skip(first).map_while(move |line| {
            let name = name_in(&packed.text, line);
            let id = self.objects.id(packed.text.get(line.start..line.start + hex_bytes)?)?;
            name.starts_with(prefix.as_bytes()).then(|| (Value::from_bytes(name).into_string(), id))
        }))
    }

    fn load_packed(&self) -> Result<Packed, Cause> {
        let (path, hex_bytes) = (self.common_dir.join("packed-refs"), 2 * self.objects.id_bytes());
        let text = read_if_there(&path)?.unwrap_or_default();
        let (mut lines, mut start) = (Vec::new(), 0);
        for end in memchr::memchr_iter(b'\n', &text) {
            match text.get(start..end) {
                // The header, and the commit that the tag on the line before leads to.
                Some([b'#' | b'^', ..]) => {}
                Some(line) if line.get(hex_bytes) == Some(&b' ') => lines.push(start..end),
                _ => return Err(Cause::GitFile(path)),
            }
            start = end + 1;
        }
        // The file was cut short, and the refs after the cut are unknown.
        if start != text.len() {
            return Err(Cause::GitFile(path));
        }
        self.allowance.spend(lines.len())?;
        lines.sort_by_key(|line| text.get(line.start + hex_bytes..line.end));
        Ok(Packed { text, lines })
    }

    /// The refs whose full names start with `prefix`, with the objects that they lead to.
    pub fn under(&self, prefix: &str) -> Result<BTreeMap<String, Oid>, Cause> {
        let (mut found, mut loose) = (BTreeMap::new(), Vec::new());
        if self.uses_reftable {
            let mut all = self.library()?.references().map_err(|_| self.fault())?;
            loose.extend(all.names().flatten().map(str::to_owned));
            self.allowance.spend(loose.len())?;
        } else {
            found.extend(self.packed_under(prefix)?);
            let folder = prefix.rsplit_once('/').map_or("refs", |(folder, _)| folder);
            let folder = if is_ref_name(folder) { folder } else { "refs" };
            for file in WalkDir::new(self.common_dir.join(folder)).into_iter().flatten() {
                self.allowance.spend(1)?;
                if let (false, Ok(name)) = (file.file_type().is_dir(), file.path().strip_prefix(&self.common_dir)) {
                    loose.push(Value::from_path(name).into_string());
                }
            }
        }
        self.allowance.spend(found.len())?;
        for name in loose.into_iter().filter(|name| name.starts_with(prefix) && !name.ends_with(".lock")) {
            match self.target(&name) {
                Ok(Some(id)) => _ = found.insert(name, id),
                Err(limit @ Cause::Limit(_)) => return Err(limit),
                // Git passes over a broken ref too.
                Ok(None) | Err(_) => {}
            }
        }
        Ok(found)
    }

    /// What a ref has pointed to, with the message of each move, the latest first.
    pub fn log(&self, name: &str) -> Result<Vec<(Oid, String)>, Cause> {
        let mut log = Vec::new();
        if self.uses_reftable {
            if self.library()?.reference_has_log(name) == Ok(true) {
                let moves = self.library()?.reflog(name).map_err(|_| self.fault())?;
                let message = |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned();
                log.extend(moves.iter().map(|entry| (entry.id_new(), message(entry.message_bytes()))));
            }
        } else if is_ref_name(name) {
            let text = read_if_there(&self.folder_of(name).join("logs").join(name))?.unwrap_or_default();
            log.extend(text.rsplit(|&byte| byte == b'\n').filter_map(|line| {
                let id = self.objects.id(line.split(|&byte| byte == b' ').nth(1)?)?;
                let message = line.splitn(2, |&byte| byte == b'\t').nth(1).unwrap_or_default();
                Some((id, String::from_utf8_lossy(message).into_owned()))
            }));
        }
        self.allowance.spend(log.len())?;
        log.retain(|(id, _)| !id.is_zero());
        Ok(log)
    }

    /// The object that a revision such as `main~2` or `stash@{1}` names.
    pub fn resolve(&self, revision: &str) -> Result<Option<Oid>, Cause> {
        let (start, steps) = split_revision(revision);
        // A search for a commit's message may read the whole history, out of reach of the allowance.
        if revision.contains('\0') || start.is_empty() || steps.contains("^{/") {
            return Ok(None);
        } else if start.contains("@{") {
            let logged = self.library().ok().and_then(|library| library.revparse_single(start).ok());
            return logged.map_or(Ok(None), |object| self.follow(&object.id().to_string(), steps));
        }
        let start = if start == "@" { "HEAD" } else { start };
        let prefixes = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"];
        let candidates = prefixes.map(|prefix| format!("{prefix}{start}"));
        for name in candidates.into_iter().chain([format!("refs/remotes/{start}/HEAD")]) {
            if let Some(id) = self.target(&name)? {
                return if steps.is_empty() { Ok(Some(id)) } else { self.follow(&id.to_string(), steps) };
            }
        }
        let is_id = start.len() >= 4 && start.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_id { self.follow(start, steps) } else { Ok(None) }
    }

    /// Where steps such as `~2^` lead from an object.
    fn follow(&self, id: &str, steps: &str) -> Result<Option<Oid>, Cause> {
        let before_path = steps.split(':').next().unwrap_or_default();
        let distances = before_path.split(['~', '^']).map(|count| count.parse().unwrap_or(1));
        let commits = distances.fold(0, usize::saturating_add);
        self.allowance.spend(commits.saturating_mul(ENTRIES_PER_COMMIT))?;
        match self.objects.database()?.revparse_single(&format!("{id}{steps}")) {
            Ok(object) => Ok(Some(object.id())),
            Err(error) => match error.code() {
                ErrorCode::NotFound | ErrorCode::InvalidSpec | ErrorCode::Ambiguous | ErrorCode::Peel => Ok(None),
                _ => Err(self.objects.fault()),
            },
        }
    }
}

/// The name that a revision starts from, and the steps after it. A time, as in `main@{10:00}`, is part of the name.
fn split_revision(revision: &str) -> (&str, &str) {
    let mut is_in_braces = false;
    let starts_steps = |c: char| {
        is_in_braces = c == '{' || (is_in_braces && c != '}');
        !is_in_braces && matches!(c, '~' | '^' | ':')
    };
    revision.split_at(revision.find(starts_steps).unwrap_or(revision.len()))
}

/// A folder in a ref's place holds other refs, so it counts as no file.
fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, Cause> {
    match files::read_regular(path, LARGEST_FILE) {
        Ok(text) => Ok(Some(text)),
        Err(error)
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename)
                || path.is_dir() =>
        {
            Ok(None)
        }
        Err(error) => Err(Cause::of_git_file(path, &error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_is_split_before_its_first_step() {
        for (start, steps) in [("main", ""), ("HEAD", "~2^"), ("main@{10:00}", "~1"), ("@{u}", ":a"), ("v1", "^{/a:b}")]
        {
            assert_eq!(split_revision(&format!("{start}{steps}")), (start, steps));
        }
    }
}
