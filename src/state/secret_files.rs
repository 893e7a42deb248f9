//! Where each project's secret files are, and which saved outputs hold a secret. Only paths are kept, never a value.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::model::digest::digest;
use crate::platform::names;

const OUTPUTS: &str = "outputs.json";
const KEPT_OUTPUTS: usize = 256;

pub struct SecretFiles(pub(super) Folder);

/// When a folder or file last changed, in nanoseconds. `None` if it is missing, or has not been looked at.
pub type Changed = Option<u64>;

/// The little that is read after every call.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Shortlist {
    pub files: Vec<SecretFile>,
    /// A change to one of these folders makes the list stale.
    pub folders: Vec<(PathBuf, Changed)>,
    /// A change to one of these makes every earlier look at a folder stale.
    pub policies: Vec<(PathBuf, Changed)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SecretFile {
    pub path: PathBuf,
    /// The files that it is made from, whose values are public.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub templates: Vec<PathBuf>,
}

/// Every folder of a project, so that only those that have changed are listed again.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    /// By their paths from the project's top.
    pub folders: BTreeMap<String, Changed>,
    /// The files whose names say that they may be secret.
    pub candidates: Vec<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
struct Outputs {
    paths: VecDeque<PathBuf>,
}

impl SecretFiles {
    pub fn shortlist(&self, project: &Path) -> Option<Shortlist> {
        self.0.read(&name(project, "json"))
    }

    pub fn survey(&self, project: &Path) -> Survey {
        self.0.read(&name(project, "survey.json")).unwrap_or_default()
    }

    pub fn save_shortlist(&self, project: &Path, shortlist: &Shortlist) -> io::Result<()> {
        self.0.write(&name(project, "json"), shortlist)
    }

    pub fn save_survey(&self, project: &Path, survey: &Survey) -> io::Result<()> {
        self.0.write(&name(project, "survey.json"), survey)
    }

    pub fn outputs(&self) -> VecDeque<PathBuf> {
        self.0.read::<Outputs>(OUTPUTS).unwrap_or_default().paths
    }

    pub fn note_output(&self, path: &Path) -> io::Result<()> {
        self.0.update(OUTPUTS, |outputs: &mut Outputs| {
            outputs.paths.retain(|known| known != path);
            outputs.paths.push_front(path.to_owned());
            outputs.paths.truncate(KEPT_OUTPUTS);
        })
    }
}

fn name(project: &Path, ending: &str) -> String {
    format!("{}.{ending}", digest([&*names::to_bytes(project)]))
}
