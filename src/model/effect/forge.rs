//! What a call does on GitHub, GitLab and their kin. A ref that it moves there is a [`super::Push`].

use super::git::Repo;
use crate::model::value::Value;

#[derive(Clone, Debug)]
pub struct Forge {
    /// The checkout that the call is made in, whose remotes are the project's own.
    pub repo: Option<Repo>,
    /// The repository on the forge, where the call names one.
    pub repository: Option<Repository>,
    pub act: ForgeAct,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ForgeAct {
    /// Merges a pull request, at once or when its checks pass. The value is its number or branch.
    Merge(Option<Value>),
    /// Removes or rewrites the rules that protect branches.
    Unprotect,
    ChangeVisibility,
    /// Renames, archives or gives away the repository, or changes its default branch.
    Reorganise,
    DeleteRelease(Option<Value>),
    /// Deletes a branch. The value is unknown where the call names only its pull request.
    DeleteBranch(Value),
    /// Writes an issue, a pull request, a comment or a file.
    Post(Posted),
    /// Makes a gist, a snippet or a repository of local files that anybody can read.
    PostPublicly,
}

impl ForgeAct {
    /// How `monban check` lists it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Merge(_) => "merge",
            Self::Unprotect => "unprotect",
            Self::ChangeVisibility => "visibility",
            Self::Reorganise => "reorganise",
            Self::DeleteRelease(_) => "delete-release",
            Self::DeleteBranch(_) => "delete-branch",
            Self::Post(_) => "post",
            Self::PostPublicly => "post-publicly",
        }
    }
}

/// Where posted text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Posted {
    /// The call spells it out.
    Typed,
    /// A file or the output of a command.
    Local,
}

/// A repository on a forge.
#[derive(Clone, Debug, PartialEq)]
pub struct Repository {
    /// `owner/name`, with any groups between them.
    pub path: String,
}

impl Repository {
    /// Reads a remote's URL in any of git's forms. A folder on this machine gives `None`.
    pub fn from_url(url: &str) -> Option<Self> {
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':').filter(|(authority, _)| !authority.contains('/'))?,
        };
        (!authority.is_empty()).then(|| Self::at(path))
    }

    pub fn at(path: &str) -> Self {
        let path = path.trim_matches('/');
        Self { path: path.strip_suffix(".git").unwrap_or(path).to_owned() }
    }

    /// Hosts are not compared, because one forge goes by several: its API's, its web pages', an alias for ssh.
    pub fn is(&self, other: &Self) -> bool {
        let ends_with = |long: &str, short: &str| {
            let (long, short) = (long.to_lowercase(), short.to_lowercase());
            long == short || (short.contains('/') && long.ends_with(&format!("/{short}")))
        };
        ends_with(&self.path, &other.path) || ends_with(&other.path, &self.path)
    }
}
