//! Which project a folder is in, and which policy files bear on it. No repository is opened.

use std::path::{Path, PathBuf};

use super::as_meant::text::is_blank;
use crate::model::pattern;
use crate::platform::places::{self, PROJECT_POLICY};
use crate::platform::{files, names};

#[derive(Debug, Default)]
pub struct Site {
    /// The top of the checkout, or outside one the outermost folder with a policy file.
    pub root: Option<PathBuf>,
    /// The main checkout, if `root` is a linked worktree, and otherwise `root`.
    pub repository: Option<PathBuf>,
    /// Outermost first. A file in a subfolder adds to the ones above it, and never hides them.
    pub files: Vec<ProjectFile>,
}

#[derive(Debug)]
pub struct ProjectFile {
    pub path: PathBuf,
    /// Where its globs start.
    pub base: PathBuf,
    /// It belongs to a repository around this one, as to a submodule's parent.
    pub encloses: bool,
}

impl Site {
    /// `folder` has no links in it.
    pub fn of(folder: &Path) -> Self {
        let home = places::home();
        let mut site = Self::default();
        let mut seen = Vec::new();
        for above in folder.ancestors() {
            let at_home = home.as_deref() == Some(above);
            // A home folder kept in git does not make every project in it a part of that repository.
            if at_home && site.root.is_some() {
                break;
            }
            if has(above, PROJECT_POLICY) {
                seen.push(above);
            }
            if let Ok(git) = above.join(".git").symlink_metadata() {
                let main = git.is_file().then(|| main_checkout(above)).flatten();
                site.add_checkout(above, main.as_deref(), &std::mem::take(&mut seen));
                // A worktree often lies inside its main checkout, whose globs start somewhere else.
                if main.is_some() {
                    break;
                }
            }
            if at_home {
                break;
            }
        }
        if site.root.is_none() {
            site.root = seen.last().map(|&outermost| outermost.to_owned());
            site.repository = site.root.clone();
            site.files.extend(seen.iter().map(|&base| ProjectFile::at(base, false)));
        }
        site.files.reverse();
        site
    }

    fn add_checkout(&mut self, top: &Path, main: Option<&Path>, with_policy: &[&Path]) {
        let encloses = self.root.is_some();
        self.files.extend(with_policy.iter().map(|base| ProjectFile::at(base, encloses)));
        // A branch older than the policy, or a policy that is not committed yet, must not free a worktree.
        if let Some(main) = main.filter(|main| !with_policy.contains(&top) && has(main, PROJECT_POLICY)) {
            self.files.push(ProjectFile { base: top.to_owned(), ..ProjectFile::at(main, encloses) });
        }
        if !encloses {
            (self.root, self.repository) = (Some(top.to_owned()), Some(main.unwrap_or(top).to_owned()));
        }
    }
}

impl ProjectFile {
    fn at(base: &Path, encloses: bool) -> Self {
        Self { path: base.join(PROJECT_POLICY), base: base.to_owned(), encloses }
    }
}

fn has(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// Whether the policy in `folder` can differ from the one in its parent.
pub fn starts_project(folder: &Path) -> bool {
    has(folder, ".git") || has(folder, PROJECT_POLICY)
}

/// Whether a folder's name means the same from anywhere.
pub fn is_whole_path(named: &str) -> bool {
    let named = named.trim_start_matches(is_blank);
    named.starts_with('~') || Path::new(named).has_root()
}

/// Whether the folder of a `[project."…"]` table, which may have wildcards, is one of `folders`.
pub fn names_any<'a>(named: &str, folders: impl Iterator<Item = &'a Path> + Clone) -> bool {
    let (named, trimmed) = (named.trim_start_matches(is_blank), named.trim_matches(is_blank));
    // A folder's name may really end with a space.
    is_among(named, folders.clone()) || (trimmed != named && is_among(trimmed, folders))
}

fn is_among<'a>(named: &str, mut folders: impl Iterator<Item = &'a Path>) -> bool {
    let named = match named.strip_prefix('~').zip(places::home()) {
        Some((rest, home)) => physical(&home.join(rest.trim_start_matches('/'))),
        None => physical(&names::normal(named.into())),
    };
    folders.any(|folder| folder == named || pattern::matches_path(&names::to_text(&named), &names::to_text(folder)))
}

/// `path` without links, as far as it exists.
pub fn physical(path: &Path) -> PathBuf {
    let resolve = |above: &Path| {
        let rest = path.strip_prefix(above).ok()?;
        Some(names::real(above).ok()?.components().chain(rest.components()).collect())
    };
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// If `top` is a linked worktree, its main checkout, or else its bare repository.
fn main_checkout(top: &Path) -> Option<PathBuf> {
    let pointer = |file: &Path, prefix: &[u8]| {
        let text = files::read_regular(file, 8192).ok()?;
        let target = names::from_bytes(text.strip_prefix(prefix)?.trim_ascii());
        names::real(&file.parent()?.join(target)).ok()
    };
    let link = top.join(".git");
    let admin = pointer(&link, b"gitdir:")?;
    let repository = admin.parent().filter(|folder| folder.ends_with("worktrees"))?.parent()?;
    // Any folder can claim to belong to a trusted repository, so the repository must say so too.
    if pointer(&admin.join("gitdir"), b"")? != link {
        return None;
    }
    Some(if repository.ends_with(".git") { repository.parent()? } else { repository }.to_owned())
}
