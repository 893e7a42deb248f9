//! `[[gate]]` as a policy file gives it.

use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::model::message::Message;
use crate::model::verdict::Action;
use crate::policy::as_meant::text::Role;
use crate::policy::entries::{Entries, Entry};
use crate::policy::globs::Globs;
use crate::policy::kinds::PlainAction;
use crate::policy::layer::Layer;
use crate::policy::source::Origin;
use crate::policy::table::Shown;

/// What all the gates of one call may take together. The registered hook is given 600 seconds,
/// and a hook that runs out of time lets the call through.
pub const GATE_SECONDS: u32 = 570;
const DEFAULT_GATE_SECONDS: u32 = 300;

pub static GATES: Entries<Gate> = Entries::ALL;

#[derive(Debug)]
pub struct Gate {
    pub before: Moment,
    pub run: String,
    pub seconds: u32,
    pub action: Action,
    pub reason: Option<String>,
    /// Where it runs.
    pub folder: Rc<Path>,
    /// With a list, it runs only when one of these is changed.
    pub paths: Option<Globs>,
    /// An untrusted gate never runs.
    pub trusted: bool,
    pub origin: Origin,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["before", "run"]))]
pub struct AsWritten {
    /// What the check guards.
    before: Option<Moment>,
    /// A shell command, run beside the policy file. It passes when it exits with 0.
    run: String,
    /// Run the check only when the commit or push changes one of these paths, written as in `.gitignore`.
    paths: Vec<String>,
    /// Seconds after which the check is stopped and counts as failed. The default is 300.
    #[schemars(range(min = 1, max = GATE_SECONDS))]
    timeout: Option<u32>,
    /// What happens when the check fails. The default is "deny".
    action: Option<PlainAction>,
    /// Why, and what to do about a failure. The model reads it.
    reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Moment {
    /// Before `git commit`.
    Commit,
    /// Before `git push`.
    Push,
}

impl Gate {
    /// Each subfolder's policy repeats the gates of the folders above it.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.origin.source, self.origin.line) == (&other.origin.source, other.origin.line) && self.run == other.run
    }
}

impl Entry for Gate {
    type AsWritten = AsWritten;
    const TABLE: &'static str = "gate";

    fn new(given: AsWritten, layer: &mut Layer) -> Result<Option<Self>, Message> {
        let AsWritten { before, run, paths, timeout, action, reason } = given;
        let before = before.ok_or_else(|| GATES.needs("before"))?;
        if run.trim().is_empty() {
            return Err(GATES.needs("run"));
        }
        let action = action.map_or(Action::Deny, Action::from);
        if action == Action::Off {
            return Ok(None);
        }
        let seconds = layer.clamped("timeout", timeout.unwrap_or(DEFAULT_GATE_SECONDS), 1, GATE_SECONDS);
        // Even the user's own `cargo test` runs the repository's code, so it waits for trust unless
        // the user wrote it for this very project.
        let trusted = layer.is_exception() || layer.is_trusted("gate", &json!({"before": before, "run": run}));
        let (folder, origin) = (layer.base.clone(), layer.origin.clone());
        let paths = (!paths.is_empty()).then(|| layer.paths(paths, Role::Tightens));
        Ok(Some(Self { before, run, seconds, action, reason, folder, paths, trusted, origin }))
    }

    fn show(&self) -> Option<Shown<'_>> {
        let Self { before, run, seconds, reason, trusted, .. } = self;
        let mut settings =
            json!({"before": before, "run": run, "timeout": seconds, "reason": reason, "trusted": trusted});
        if let Some(paths) = &self.paths {
            settings["paths"] = json!(paths.lines());
        }
        Some(Shown::new(Some(self.action), settings, vec![&self.origin.source]))
    }
}
