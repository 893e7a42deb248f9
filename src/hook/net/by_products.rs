//! The files that tools leave among people's work, and that nobody misses.

use std::path::Path;

use super::listing::Candidate;
use crate::state::backups::checkpoint::FileKind;

/// What compilers, editors and running programs make again.
const ENDINGS: &[&str] = &[
    ".o",
    ".a",
    ".so",
    ".dylib",
    ".obj",
    ".class",
    ".pyo",
    ".elc",
    ".beam",
    ".map",
    ".tsbuildinfo",
    ".pid",
    ".tmp",
    ".swp",
    ".swo",
    "-shm",
    "-journal",
    ".coverage",
    ".eslintcache",
    ".stylelintcache",
    ".aux",
    ".prof",
    ".test",
];
/// Where a build puts its output, which only git's ignore rules can confirm.
const LIKELY_OUTPUT_FOLDERS: &[&str] = &["dist", "build", "out", "target", "coverage", "tmp"];
/// A longer log grows with every call, and would be copied each time.
const LOG_BYTES: u64 = 256 << 10;

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn is_log(path: &Path) -> bool {
    name(path).split('.').skip(1).any(|ending| ending == "log")
}

fn is_made_again(path: &Path) -> bool {
    // `.env.test` is no test program.
    !name(path).starts_with(".env") && ENDINGS.iter().any(|ending| name(path).ends_with(ending))
}

pub fn is_not_worth_saving(file: &Candidate) -> bool {
    file.kind == FileKind::Ignored && is_log(&file.path) && file.size > LOG_BYTES
}

/// Whether the loss of a file that git does not track needs no message. It can be restored all the same.
pub fn is_not_missed(path: &Path, kind: FileKind) -> bool {
    // SQLite folds its write-ahead log into the database, and then removes it.
    let is_passing = [".swp", ".swo", "-wal", "-shm", "-journal"].iter().any(|ending| name(path).ends_with(ending));
    is_passing || (kind == FileKind::Ignored && (is_log(path) || is_made_again(path)))
}

/// `relative` is the path from the project's top.
pub fn is_likely_output(relative: &Path) -> bool {
    let is_output_folder = |part: &std::ffi::OsStr| LIKELY_OUTPUT_FOLDERS.iter().any(|folder| part == *folder);
    is_log(relative)
        || is_made_again(relative)
        || relative.parent().is_some_and(|folder| folder.iter().any(is_output_folder))
}

/// A compiled program: ELF, Mach-O or WebAssembly.
pub fn is_compiled(content: &[u8]) -> bool {
    [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"].iter().any(|start| content.starts_with(*start))
}
