//! Brings a project's checkpoint up to date, and keeps the versions that it gives up as a backup.
//!
//! The backup is written before the checkpoint. If either fails or the hook is killed, the last checkpoint still
//! holds every version, and the next refresh finds the same changes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;

use super::repositories::BranchChange;
use super::site::{self, Site};
use super::sorting::{Occasion, Sorted};
use super::survey::{self, Gap};
use super::telling;
use crate::state::backups::checkpoint::{Checkpoint, FileKind, Held, Maker};
use crate::state::backups::{Backup, Mirroring, Writer};
use crate::state::running::{Reach, RunningCall};

/// The backups of unexplained losses that a running call may yet answer for.
const UNEXPLAINED_KEPT: usize = 8;

#[derive(Default)]
pub struct Refreshed {
    /// What the call changed, or with no call, what has changed since the last checkpoint.
    pub backup: Option<Backup>,
    /// False if the backup could not be written. Its contents are then still in the last checkpoint.
    pub is_stored: bool,
    pub losses: telling::Losses,
    pub branches: Vec<BranchChange>,
    pub gaps: Vec<Gap>,
}

pub fn refresh(site: &Site, writer: &mut Writer, occasion: Occasion) -> Refreshed {
    let note = occasion.after.map(|(_, note)| note);
    let last = writer.checkpoint();
    let is_wanted = site.caps.keeps_checkpoints() && !site::is_too_wide(&site.project, &site.world);
    // One edit is no reason to list a project for the first time.
    let surveys = is_wanted && (last.is_some() || note.is_none_or(|note| note.reach > Reach::Listed));
    let last = if surveys { last.unwrap_or_default() } else { Checkpoint::default() };
    // A file that has vanished may have been renamed, to any place.
    let has_vanished =
        |path: &PathBuf| path.symlink_metadata().is_err() && !note.is_some_and(|note| note.was_seen_to_change(path));
    let lists_all = occasion.lists_all || last.watch.only_copies.changed().any(has_vanished);
    let named: Vec<_> = note.into_iter().flat_map(RunningCall::named_paths).collect();
    let mut survey = if surveys { survey::survey(site, writer, &last, lists_all, &named) } else { Default::default() };

    let Sorted { mut own, mut between, losses, branches, absorbed } =
        Sorted::new(site, writer, occasion, &last, &survey.checkpoint.held);
    own.iter_mut().for_each(|backup| backup.reported |= !losses.is_empty());
    let was_unrecorded = writer.has_unrecorded_loss();
    between.reported = was_unrecorded;

    let mut is_stored = true;
    for backup in own.iter().chain([&between]).filter(|backup| !backup.is_empty()) {
        is_stored &= writer.write(backup).is_ok();
        if is_stored && backup.repository.is_some() && writer.keep_mirror(&backup.id).is_ok() {
            survey.checkpoint.held.mirrored = None;
        }
    }
    let is_unrecorded = !is_stored && (was_unrecorded || !losses.is_empty());
    if is_unrecorded != was_unrecorded {
        let _ = writer.set_unrecorded_loss(is_unrecorded);
    }
    if is_stored && surveys {
        absorbed.iter().for_each(|id| _ = writer.remove(id));
        let checkpoint = &mut survey.checkpoint;
        note_makers(checkpoint, &last.held, occasion, own.as_ref());
        let unexplained = &mut checkpoint.watch.unexplained;
        unexplained.retain(|(_, id)| !absorbed.contains(id));
        unexplained.extend(between.holds_a_loss().then(|| (Timestamp::now(), between.id.clone())));
        unexplained.drain(..unexplained.len().saturating_sub(UNEXPLAINED_KEPT));
        survey.gaps.extend(store(site, writer, checkpoint, survey.git_changed).err().map(Gap::unwritten));
        // The user has just turned the saving of secrets off.
        if !site.caps.secrets && last.held.files.iter().any(|file| file.secret) {
            let _ = writer.remove_unused();
        }
    }
    // What is saved is safe whether or not old backups can be cleared away.
    let _ = writer.account(site.caps);
    let backup = Some(own.unwrap_or(between)).filter(|backup| !backup.is_empty());
    Refreshed { backup, is_stored, losses, branches, gaps: survey.gaps }
}

/// Writes the checkpoint, and then mirrors `.git`, which must not take the last free space from it.
fn store(site: &Site, writer: &mut Writer, checkpoint: &mut Checkpoint, git_changed: bool) -> std::io::Result<()> {
    let git_dir = site.project.join(".git");
    let is_whole = || git_dir.join("HEAD").is_file() && git_dir.join("objects").is_dir();
    if !git_changed || !is_whole() {
        return writer.write_checkpoint(checkpoint);
    }
    let complete_at = checkpoint.held.mirrored.take().and_then(|time| time.try_into().ok());
    writer.write_checkpoint(checkpoint)?;
    let (start, mirroring) = (Timestamp::now(), Mirroring { complete_at, copy_bytes: site.caps.for_call().0 });
    match mirroring.run(&git_dir, &site.store.mirror()?) {
        Ok(()) => {
            checkpoint.held.mirrored = Some(start);
            writer.write_checkpoint(checkpoint)
        }
        Err(error) if error.kind() == std::io::ErrorKind::StorageFull => writer.remove_mirror(),
        Err(_) => Ok(()),
    }
}

fn note_makers(checkpoint: &mut Checkpoint, last: &Held, occasion: Occasion, own: Option<&Backup>) {
    let before: BTreeMap<_, _> = last.files.iter().map(|file| (&file.path, &file.saved)).collect();
    let replaced: BTreeSet<_> =
        own.iter().flat_map(|own| &own.files).filter(|file| file.is_lost()).map(|file| &file.path).collect();
    for file in checkpoint.held.files.iter_mut().filter(|file| before.get(&file.path) != Some(&&file.saved)) {
        let is_new = !before.contains_key(&file.path) || replaced.contains(&file.path);
        file.maker = match occasion.after {
            Some((_, note)) if note.was_seen_to_change(&file.path) => {
                (is_new || file.maker.is_some()).then_some(Maker::Agent)
            }
            Some((_, note)) if note.reach == Reach::Unseen && is_new && file.kind != FileKind::Edited => {
                Some(Maker::program(&note.programs))
            }
            Some((_, note)) if note.reach == Reach::Unseen => file.maker.take(),
            _ => None,
        };
    }
}
