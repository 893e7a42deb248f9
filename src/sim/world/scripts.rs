//! Which script a step comes from, and whether that script is the team's own routine.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value as Tree;

use super::disk::World;
use super::view::View;
use crate::model::limits::{self, Limit};
use crate::platform::files;
use crate::sim::budget::Allowance;

/// A file that holds commands: a script, a Makefile, a `package.json`.
pub struct ScriptFile {
    pub path: PathBuf,
    /// The call has not written it or put another file in its place.
    is_as_on_disk: bool,
    /// The JSON pointer of the one entry that is the script. The rest of such a file changes with every new dependency.
    entry: Option<String>,
    is_routine: OnceCell<bool>,
}

/// A place in a script.
#[derive(Clone)]
pub struct ScriptLine {
    pub file: Rc<ScriptFile>,
    /// Counted from 1, where the reader of that language counts lines.
    pub line: Option<usize>,
}

/// A script that is being followed, and the scripts around it.
pub struct Frame {
    pub at: ScriptLine,
    /// The place in the trace of the command that started the script.
    pub started_by: Option<usize>,
    pub outer: Option<Rc<Frame>>,
}

/// The work that reading one script may take, apart from the commands in it.
pub struct Fuel(Allowance);

impl Default for Fuel {
    fn default() -> Self {
        Self(Allowance::new(limits::SCRIPT_STEPS, Limit::ScriptSteps))
    }
}

impl Fuel {
    /// Whether so much is spent that loops should no longer be followed turn by turn.
    pub fn is_low(&self) -> bool {
        self.0.left() < limits::SCRIPT_STEPS / 4 * 3
    }

    /// One step that handles this much text. It also draws on the call's budget, which bounds all scripts together.
    pub fn spend(&self, world: &World, bytes: usize) -> Result<(), Limit> {
        self.0.spend(1 + bytes / limits::PART_BYTES)?;
        world.spend_bytes(bytes + limits::PART_BYTES / 4)
    }
}

impl View<'_> {
    /// The script at a resolved path, as it is at this moment of the call.
    pub fn script(&self, path: &Path) -> ScriptLine {
        self.script_entry(path, None)
    }

    /// Like [`Self::script`], for one entry of a JSON file.
    pub fn script_entry(&self, path: &Path, entry: Option<String>) -> ScriptLine {
        let is_as_on_disk = self.original(path).is_some_and(|original| original == path);
        let file = ScriptFile { path: path.to_owned(), is_as_on_disk, entry, is_routine: OnceCell::new() };
        ScriptLine { file: Rc::new(file), line: None }
    }
}

impl ScriptLine {
    pub fn at(&self, line: usize) -> Self {
        Self { file: Rc::clone(&self.file), line: Some(line) }
    }
}

impl Frame {
    /// This frame, then the one around it, and so on.
    pub fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |frame| frame.outer.as_deref())
    }
}

impl ScriptFile {
    /// Whether the script is committed and unchanged. Git is asked only once a guard has something to object to.
    pub fn is_routine(&self, world: &World) -> bool {
        *self.is_routine.get_or_init(|| self.is_as_on_disk && self.is_as_committed(world).unwrap_or(false))
    }

    fn is_as_committed(&self, world: &World) -> Option<bool> {
        let committed = world.untouched().committed_content(&self.path)?;
        let present = files::read_regular(&self.path, limits::FILE_BYTES).ok()?;
        // Git may have changed the line ends on checkout.
        let is_text = |byte: &&u8| **byte != b'\r';
        if committed.iter().filter(is_text).eq(present.iter().filter(is_text)) {
            return Some(true);
        }
        let entry = |bytes: &[u8]| {
            let tree: Tree = serde_json::from_str(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}')).ok()?;
            tree.pointer(self.entry.as_ref()?).cloned()
        };
        Some(entry(&committed)? == entry(&present)?)
    }
}
