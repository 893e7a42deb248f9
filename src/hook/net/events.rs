//! The safety net's work at a prompt, after a call, and before an undo.

use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;

use super::refresh::{Refreshed, refresh};
use super::site::{self, Site};
use super::sorting::Occasion;
use super::survey::Gap;
use super::{former_secrets, logging, telling};
use crate::guards::secret_values;
use crate::hook::secret_survey;
use crate::model::credentials::Secret;
use crate::model::event::{Event, FinishedCall};
use crate::model::message::Message;
use crate::model::reply::Reply;
use crate::platform::stamp;
use crate::sim::world::World;
use crate::state::backups::checkpoint::Watch;
use crate::state::backups::{Backup, Item};
use crate::state::log::Noticed;
use crate::state::running::{Reach, RunningCall};
use crate::state::{Call, Store};

/// Saves the project's only copies, at the start of a session and at each prompt.
pub fn checkpoint(event: &Event) -> Reply {
    let (arrived, store) = (Timestamp::now(), Store::locate());
    let site = Site::open(&project_of(event));
    let mut gaps = Vec::new();
    if site.caps.keeps_checkpoints() && site::is_too_wide(&site.project, &site.world) {
        gaps.push(Gap::too_wide(&site.world.shown(&site.project)));
    } else if site.caps.keeps_checkpoints() {
        match site.store.writer() {
            Ok(mut writer) => {
                // Another hook may have listed the project while this one waited for the lock.
                let lists_all = writer.checkpoint().is_none_or(|last| last.watch.listed < arrived);
                let refreshed = refresh(
                    &site,
                    &mut writer,
                    Occasion { agent: Some(&event.agent), lists_all, ..Occasion::default() },
                );
                logging::log_branches(&site, &logging::between_calls(event), &refreshed.branches);
                gaps = refreshed.gaps;
            }
            Err(error) => gaps.push(Gap::unwritten(error)),
        }
    }
    let _ = store.backups().tidy(&site.project, site.caps);
    Reply { notice: logging::tell_of_gaps(&site, event, &gaps, true), ..Reply::default() }
}

fn project_of(event: &Event) -> std::path::PathBuf {
    site::project_of(&World::new(&event.cwd, event.workspace.as_deref()), &Store::locate())
}

/// Saves what a call has written, and tells the model and the user what it has destroyed.
/// Adds to `former` the values of the secret files that it has changed.
pub fn after_call(event: &Event, finished: &FinishedCall, former: &mut Vec<Secret>) -> Reply {
    let store = Store::locate();
    let known_secrets = || secret_values::known(&secret_survey::files(event, &store));
    let call = Call::of(event, &finished.call).hiding(&known_secrets);
    let Some(note) = store.running().finish(&call) else { return Reply::default() };
    let mut projects: Vec<_> = note.projects.iter().map(|project| project.0.clone()).collect();
    if projects.is_empty() {
        projects.push(project_of(event));
    }
    let mut look = |project: &Path| {
        let watch = store.backups().of(project).watch();
        let lists_all = watch.as_ref().is_some_and(|watch| is_due_for_listing(watch, &note));
        let is_quiet = note.backup.is_none() && !lists_all && watch.is_none_or(|watch| shows_nothing(&watch, &note));
        if is_quiet { Reply::default() } else { look_over(event, &call, &note, project, lists_all, former) }
    };
    projects.iter().map(|project| look(project)).fold(Reply::default(), Reply::and)
}

/// The usual end of a call: one `stat` for each watched path, and nothing more.
fn shows_nothing(watch: &Watch, note: &RunningCall) -> bool {
    let since = note.started.try_into().unwrap_or(SystemTime::UNIX_EPOCH);
    let is_written = |path: &std::path::PathBuf| {
        path.symlink_metadata().is_ok_and(|metadata| stamp::has_changed_since(&metadata, since))
    };
    watch.sees_no_change()
        && watch.unexplained.iter().all(|(time, _)| *time <= note.started)
        && !note.named_paths().any(is_written)
}

/// After a long call, a listing is worth a fiftieth more.
fn is_due_for_listing(watch: &Watch, note: &RunningCall) -> bool {
    let is_long = || Timestamp::now().duration_since(note.started) >= watch.listing_took.saturating_mul(50);
    note.reach == Reach::Unseen && (watch.is_due_for_listing() || is_long())
}

fn look_over(
    event: &Event,
    call: &Call,
    note: &RunningCall,
    project: &Path,
    lists_all: bool,
    former: &mut Vec<Secret>,
) -> Reply {
    let site = Site::open(project);
    let occasion = Occasion { agent: Some(&event.agent), after: Some((call, note)), lists_all, restored: &[] };
    // This waits for any writer, so it comes before the lock is taken.
    let watch = site.store.watch();
    let Ok(mut writer) = site.store.writer() else { return Reply::default() };
    former.extend(watch.iter().flat_map(|watch| former_secrets::read(&site, watch, &writer)));
    let Refreshed { backup, is_stored, losses, branches, gaps } = refresh(&site, &mut writer, occasion);
    drop(writer);
    logging::log_branches(&site, call, &branches);
    let gaps = Reply { notice: logging::tell_of_gaps(&site, event, &gaps, false), ..Reply::default() };
    if losses.is_empty() {
        return gaps;
    }
    let id = backup.and_then(|backup| is_stored.then_some(backup.id));
    let text = losses.describe(&site, id.as_deref());
    logging::log(&site, call, Noticed::Destroyed { backup: id.unwrap_or_default() }, &text);
    let said = |text: &Message| Some(format!("monban: {}", site.say(text)));
    Reply { context: said(&Message::sentences([&text, &telling::advice()])), notice: said(&text), ..Reply::default() }
        .and(gaps)
}

/// Brings the checkpoint of a project up to date, if it has one, so that what was lost since the last hook is in
/// a backup. Gives that backup if it could not be written, as on a full disk.
pub fn catch_up(project: &Path) -> Option<Backup> {
    if Store::locate().backups().of(project).watch()?.sees_no_change() {
        return None;
    }
    let site = Site::open(project);
    let refreshed = refresh(&site, &mut site.store.writer_at_any_cost(), Occasion::default());
    if refreshed.is_stored { None } else { refreshed.backup }
}

/// Takes what an undo has put back into the checkpoint, so that it is covered again and no call is blamed for it.
pub fn accept_restored(project: &Path, restored: &[Item]) {
    let site = Site::open(project);
    if site.store.has_checkpoint()
        && let Ok(mut writer) = site.store.writer()
    {
        refresh(&site, &mut writer, Occasion { lists_all: true, restored, ..Occasion::default() });
    }
}
