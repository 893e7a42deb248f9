//! The values that a secret file held before a call replaced, renamed or deleted it. The call may have printed them.

use std::collections::BTreeSet;

use super::site::Site;
use crate::guards::secret_names::{self, Named};
use crate::guards::secret_values;
use crate::model::credentials::Secret;
use crate::state::backups::Writer;
use crate::state::backups::checkpoint::{HeldFile, Watch};

/// Reads them from the checkpoint, which must not have been refreshed since the call.
pub fn read(site: &Site, watch: &Watch, writer: &Writer) -> Vec<Secret> {
    let view = site.world.untouched();
    let changed: BTreeSet<_> = watch
        .only_copies
        .changed()
        .filter(|path| secret_names::named(&site.policies, &view, path) != Named::Ordinary)
        .collect();
    if changed.is_empty() {
        return Vec::new();
    }
    let secrets_of = |file: &HeldFile| {
        let version = file.saved.as_ref().filter(|saved| saved.size() <= secret_values::LARGEST_FILE as u64)?;
        let text = secret_values::as_text(&site.store.objects().read(version).ok()?)?;
        Some(secret_values::in_text(&secret_names::secret_file(&view, &file.path), &text))
    };
    let held = writer.checkpoint().map(|checkpoint| checkpoint.held.files).unwrap_or_default();
    held.iter().filter(|file| file.secret && changed.contains(&file.path)).filter_map(secrets_of).flatten().collect()
}
