//! One spelling for each file, on a disk that takes several.

use std::ffi::OsString;
use std::path::Path;

use super::disk::World;
use super::overlay::Node;
use super::view::View;
use crate::platform::comparison::Comparison;

impl World {
    /// How the project's disk compares names.
    pub fn comparison(&self) -> Comparison {
        *self.comparison.get_or_init(|| Comparison::in_folder(&self.project))
    }
}

impl View<'_> {
    /// The name of what the call would find at a path whose folders are resolved, if that is spelled otherwise.
    pub(super) fn other_spelling(&self, path: &Path) -> Option<OsString> {
        match self.overlay.node(path) {
            _ if self.overlay.has_node(path) => None,
            Node::Disk(original) if self.world.kind(&original).is_some() => {
                self.world.stored_names.other_spelling(&original)
            }
            _ => self.spelling_by_the_call(path),
        }
    }

    /// The disk knows nothing of the files that the call has made so far.
    fn spelling_by_the_call(&self, path: &Path) -> Option<OsString> {
        const MOST_COMPARED: usize = 256;
        if self.overlay.size() == 0 || self.overlay.machine().is_some() || self.world.comparison() == Comparison::EXACT
        {
            return None;
        }
        let comparison = self.world.comparison();
        let key = comparison.path_key(Path::new(path.file_name()?));
        let mut made = self.overlay.below(path.parent()?).take(MOST_COMPARED).map(|(name, _)| name);
        made.find(|name| comparison.path_key(name) == key).map(Into::into)
    }
}
