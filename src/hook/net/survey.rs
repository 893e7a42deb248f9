//! Makes a project's next checkpoint from its last, reading only the files whose stamps have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;

use super::by_products;
use super::listing::{self, Candidate, Listing, NewWork};
use super::repositories;
use super::site::Site;
use crate::model::message::Message;
use crate::platform::stamp::{self, Stamp};
use crate::state::backups::checkpoint::{Checkpoint, FileKind, Held, HeldFile, Stamps, Watch};
use crate::state::backups::{Cap, Caps, Writer};

/// Only copies that are not saved are still watched, so that their loss is told. These are enough to tell of it.
const WATCHED_UNSAVED: usize = 64;
/// More ignored files than this are a cache of some kind, which must not crowd out untracked work.
const FAVOURED_IGNORED: usize = 200;

#[derive(Default)]
pub struct Survey {
    pub checkpoint: Checkpoint,
    /// What the checkpoint leaves out.
    pub gaps: Vec<Gap>,
    /// Git's index or refs have changed since the last checkpoint.
    pub git_changed: bool,
}

pub struct Gap {
    /// The same for gaps of one cause, of which the user is told once.
    pub cause: String,
    pub text: Message,
}

impl Gap {
    pub fn unwritten(error: std::io::Error) -> Self {
        Self { cause: error.to_string(), text: m::unwritten(error) }
    }

    pub fn too_wide(folder: &Path) -> Self {
        let text = m::too_wide(folder);
        Self { cause: text.to_string(), text }
    }
}

/// With `lists_all`, or where git's state has changed, the whole project is listed. Otherwise new work is sought
/// at the lookouts and in the `named` places.
pub fn survey(site: &Site, writer: &mut Writer, last: &Checkpoint, lists_all: bool, named: &[&PathBuf]) -> Survey {
    let (start, taken) = (SystemTime::now(), Timestamp::now());
    let git_changed = last.watch.sees_git_change() || last.watch.git.0.is_empty();
    let mut saver = Saver::new(site, writer, last, start);
    let stamped_by = |stamp: fn(&Path, SystemTime) -> Stamp, paths: Vec<PathBuf>| -> Stamps {
        paths.into_iter().map(|path| (path.clone(), stamp(&path, start))).collect()
    };
    let stamped = |paths| stamped_by(Stamp::to_remember, paths);
    let mut watch = Watch { taken, ..last.watch.clone() };
    let mut gaps = Vec::new();
    let repositories;
    if lists_all || git_changed {
        let mut listing = Listing::of(site);
        (watch.listed, watch.listing_took) = (taken, Timestamp::now().duration_since(taken));
        if !listing.gaps.is_empty() {
            // What was an only copy before may be one still, in the part that could not be listed.
            listing.files.extend(still_there(&last.held));
        }
        saver.save_all(std::mem::take(&mut listing.files));
        watch.lookouts = stamped(listing::choose_lookouts(site, &saver.files.keys().collect()));
        let git_paths;
        (repositories, git_paths) = repositories::read_all(site, saver.writer, &listing, &last.held.repositories);
        watch.git = stamped_by(Stamp::to_remember_ignoring_links, git_paths);
        gaps.extend(listing.gaps.into_iter().map(|text| Gap { cause: text.to_string(), text }));
    } else {
        let places = last.watch.lookouts.changed().chain(named.iter().copied()).collect();
        let since = last.watch.taken.try_into().unwrap_or(SystemTime::UNIX_EPOCH);
        let new = NewWork::find(site, &places, since, |path| saver.known.contains_key(path));
        let mut lookouts = listing::extend_lookouts(site, last.watch.lookouts.paths(), &new);
        saver.save_all(still_there(&last.held).chain(new.files).collect());
        lookouts.retain(|path| !saver.files.contains_key(path));
        watch.lookouts = stamped(lookouts);
        repositories = last.held.repositories.clone();
    }
    gaps.extend(saver.gaps());
    watch.is_complete = (watch.is_complete || watch.listed == taken) && gaps.is_empty() && !repositories.is_empty();
    watch.only_copies = saver.files.iter().map(|(path, (_, stamp))| (path.clone(), *stamp)).collect();
    let files = saver.files.into_values().map(|(file, _)| file).collect();
    let held = Held { files, repositories, mirrored: last.held.mirrored };
    Survey { checkpoint: Checkpoint { watch, held }, gaps, git_changed }
}

fn still_there(held: &Held) -> impl Iterator<Item = Candidate> {
    held.files.iter().filter_map(|file| {
        let metadata = file.path.symlink_metadata().ok().filter(|metadata| !metadata.is_dir())?;
        Some(Candidate { path: file.path.clone(), kind: file.kind, size: metadata.len() })
    })
}

/// Saves as many of the candidates as the caps allow.
struct Saver<'a, 'w> {
    site: &'a Site,
    writer: &'a mut Writer<'w>,
    start: SystemTime,
    known: BTreeMap<&'a Path, (&'a HeldFile, Stamp)>,
    files: BTreeMap<PathBuf, (HeldFile, Stamp)>,
    past_cap: BTreeMap<Cap, Vec<PathBuf>>,
    /// By the text of the error.
    failed: BTreeMap<String, Vec<PathBuf>>,
}

impl<'a, 'w> Saver<'a, 'w> {
    fn new(site: &'a Site, writer: &'a mut Writer<'w>, last: &'a Checkpoint, start: SystemTime) -> Self {
        let stamps: BTreeMap<_, _> = last.watch.only_copies.0.iter().map(|(path, stamp)| (&path.0, *stamp)).collect();
        let with_stamp = |file: &'a HeldFile| Some((file.path.as_path(), (file, *stamps.get(&file.path)?)));
        let known = last.held.files.iter().filter_map(with_stamp).collect();
        Self { site, writer, start, known, files: BTreeMap::new(), past_cap: BTreeMap::new(), failed: BTreeMap::new() }
    }

    fn save_all(&mut self, mut candidates: Vec<Candidate>) {
        const LARGE_BYTES: u64 = 1 << 20;
        candidates.retain(|file| !by_products::is_not_worth_saving(file));
        // Where not all fit, hand-made work is more likely to be small and near the top.
        candidates.sort_by_cached_key(|file| {
            let depth = file.path.components().count();
            (file.kind != FileKind::Edited, file.size > LARGE_BYTES, depth, file.size, file.path.clone())
        });
        let mut ignored = 0;
        let is_in_flood = |file: &mut Candidate| {
            ignored += usize::from(file.kind == FileKind::Ignored);
            file.kind == FileKind::Ignored && ignored > FAVOURED_IGNORED
        };
        let flood: Vec<_> = candidates.extract_if(.., is_in_flood).collect();
        candidates.extend(flood);
        let caps = self.site.caps;
        let ((mut bytes_left, bytes_cap), mut files_left) = (caps.for_checkpoint(), caps.checkpoint_files);
        let mut watched_unsaved = 0;
        for file in candidates {
            if self.files.contains_key(&file.path) || (!caps.secrets && self.site.is_secret(&file.path)) {
                continue;
            }
            let cap = match file.size {
                size if file.kind == FileKind::Ignored && size > caps.ignored_bytes => Some(Cap::Ignored),
                size if size > caps.call_bytes => Some(Cap::Call),
                size if Caps::cost(size) > bytes_left => Some(bytes_cap),
                _ => (files_left == 0).then_some(Cap::CheckpointFiles),
            };
            if let Some(cap) = cap {
                self.past_cap.entry(cap).or_default().push(file.path.clone());
                watched_unsaved += 1;
            } else {
                (bytes_left, files_left) = (bytes_left - Caps::cost(file.size), files_left - 1);
            }
            if cap.is_none() || watched_unsaved <= WATCHED_UNSAVED {
                self.hold(file, cap.is_none());
            }
        }
    }

    fn hold(&mut self, file: Candidate, saves: bool) {
        let Ok(metadata) = file.path.symlink_metadata() else { return };
        let known = self.known.get(file.path.as_path()).copied();
        let held = match known {
            // A copy that is made already stays, though a cap has been lowered since.
            Some((held, stamp)) if stamp == Stamp::from(&metadata) && (held.saved.is_some() || !saves) => {
                (HeldFile { kind: file.kind, ..held.clone() }, stamp)
            }
            _ => {
                let (stamp, secret) = (Stamp::to_remember(&file.path, self.start), self.site.is_secret(&file.path));
                let saved = saves.then(|| self.writer.save(&file.path, secret)).transpose().unwrap_or_else(|error| {
                    self.failed.entry(error.to_string()).or_default().push(file.path.clone());
                    None
                });
                let (inode, maker) = (stamp::inode(&metadata), known.and_then(|(held, _)| held.maker.clone()));
                (HeldFile { path: file.path.clone(), saved, inode, kind: file.kind, secret, maker }, stamp)
            }
        };
        self.files.insert(file.path, held);
    }

    fn gaps(&self) -> Vec<Gap> {
        let capped = self.past_cap.iter().map(|(cap, paths)| (self.site.caps.describe(*cap), paths));
        let failed = self.failed.iter().map(|(error, paths)| (Message::quoting(error), paths));
        let gap = |(cause, paths): (Message, &Vec<PathBuf>)| Gap {
            cause: cause.to_string(),
            text: m::left_out(self.site.world.listed(BTreeSet::from_iter(paths)), cause),
        };
        capped.chain(failed).map(gap).collect()
    }
}

mod m {
    crate::messages! {
        unwritten(cause) { en: "the latest changes, because it cannot be written ({cause})", ja: "最新の変更（書き込めません: {cause}）" }
        too_wide(folder) {
            en: "{folder}, which is no project's own folder; start the agent in one",
            ja: "{folder}（プロジェクトのフォルダーではありません。プロジェクトの中でエージェントを起動してください）",
        }
        left_out(files, cause) { en: "{files} ({cause})", ja: "{files}（{cause}）" }
    }
}
