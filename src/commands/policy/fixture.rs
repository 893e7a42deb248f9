//! The project in which `monban test` judges an example that states its own files and branch.

use std::fs;
use std::path::{Path, PathBuf};

use git2::{IndexAddOption, Repository, RepositoryInitOptions, Signature};
use tempfile::TempDir;

use crate::platform::names;
use crate::platform::{files, places};
use crate::policy::Policy;
use crate::policy::example::AsWritten;

const DEFAULT_BRANCH: &str = "main";
const COPIED_BYTES: usize = 1 << 20;

/// A repository in a temporary folder, which goes when this is dropped.
pub struct Fixture {
    _temporary: TempDir,
    /// Where the example is judged.
    pub folder: PathBuf,
}

impl Fixture {
    /// It holds the project's policy files and `.gitignore`, and otherwise only what the example states.
    /// `folder` is where the example's own policy file is.
    pub fn new(example: &AsWritten, folder: &Path, policy: &Policy) -> anyhow::Result<Self> {
        let temporary = tempfile::tempdir()?;
        let (root, top) = (policy.root.as_deref().unwrap_or(folder), names::real(temporary.path())?.join("project"));
        let here = top.join(folder.strip_prefix(root).unwrap_or(Path::new("")));
        let repository = Repository::init_opts(
            &top,
            RepositoryInitOptions::new().external_template(false).initial_head(DEFAULT_BRANCH)?,
        )?;
        fs::create_dir_all(&here)?;
        for above in folder.ancestors().filter_map(|above| above.strip_prefix(root).ok()) {
            for name in [places::PROJECT_POLICY, ".gitignore"] {
                if let Ok(bytes) = files::read_regular(&root.join(above).join(name), COPIED_BYTES) {
                    fs::write(top.join(above).join(name), bytes)?;
                }
            }
        }
        let write = |name: &String, version: &str| {
            let path = if name.ends_with('/') { here.join(name).join("file") } else { here.join(name) };
            // No two files are alike, and a file with a secret's name holds what passes for a secret.
            let filler = || format!("SAMPLE_PASSWORD={}\n", crate::state::digest([name, version]));
            let stated = if version == "current" { example.contents.get(name).cloned() } else { None };
            fs::create_dir_all(path.parent().unwrap_or(&here))?;
            fs::write(&path, stated.unwrap_or_else(filler))
        };
        example.files.iter().try_for_each(|name| write(name, "current"))?;
        example.edited.iter().try_for_each(|name| write(name, "committed"))?;
        commit_and_push(&repository, example.branch.as_deref().unwrap_or(DEFAULT_BRANCH))?;
        let only_in_contents = example.contents.keys().filter(|name| !example.files.contains(name));
        example
            .edited
            .iter()
            .chain(&example.untracked)
            .chain(only_in_contents)
            .try_for_each(|name| write(name, "current"))?;
        Ok(Self { _temporary: temporary, folder: here })
    }
}

/// Commits every file on `main` and on `branch`, and notes that `origin` has both.
fn commit_and_push(repository: &Repository, branch: &str) -> Result<(), git2::Error> {
    let mut index = repository.index()?;
    index.add_all(["*"], IndexAddOption::FORCE, None)?;
    index.write()?;
    let (tree, author) =
        (repository.find_tree(index.write_tree()?)?, Signature::now("monban", "monban@example.invalid")?);
    let commit = repository.commit(None, &author, &author, "Example", &tree, &[])?;
    repository.remote("origin", "https://example.invalid/project.git")?;
    let mut config = repository.config()?;
    // The machine's own settings must not decide where a push goes, or what is ignored.
    config.set_str("push.default", "simple")?;
    config.set_str("core.excludesFile", "/dev/null")?;
    for name in [DEFAULT_BRANCH, branch] {
        repository.reference(&format!("refs/heads/{name}"), commit, true, "")?;
        repository.reference(&format!("refs/remotes/origin/{name}"), commit, true, "")?;
        config.set_str(&format!("branch.{name}.remote"), "origin")?;
        config.set_str(&format!("branch.{name}.merge"), &format!("refs/heads/{name}"))?;
    }
    repository.set_head(&format!("refs/heads/{branch}"))
}
