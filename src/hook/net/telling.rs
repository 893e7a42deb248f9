//! Which losses the agent and the user are told of, and in what words.

use std::path::PathBuf;

use super::by_products;
use super::site::Site;
use crate::model::limits;
use crate::model::message::Message;
use crate::state::backups::checkpoint::{FileKind, HeldFile, Maker};
use crate::state::backups::{Fate, STASH, SavedFile, SavedRef};
use crate::state::running::{Reach, RunningCall};

const NAMED_REFS: usize = 4;

#[derive(Default)]
pub struct Losses {
    pub files: Vec<(Fate, PathBuf)>,
    pub staged: Vec<PathBuf>,
    pub refs: Vec<SavedRef>,
    pub repository: bool,
    /// Only copies that are gone and were never saved.
    pub unsaved: Vec<PathBuf>,
}

/// Whether the going of this file during this call would be news, and bad news.
pub fn is_missed(site: &Site, held: &HeldFile, fate: Fate, note: &RunningCall) -> bool {
    // An agent that deletes a file knows that it is there. One that writes over it may not.
    let is_spelled_out = note.reach < Reach::Unseen && (fate == Fate::Deleted || note.discards);
    let is_intended = note.is_approved || is_spelled_out || held.maker.is_some();
    let is_output = match &held.maker {
        _ if held.kind == FileKind::Edited => false,
        Some(maker) if *maker == Maker::program(&note.programs) => true,
        Some(Maker::Agent) => false,
        maker => {
            let relative = held.path.strip_prefix(&site.project).unwrap_or(&held.path);
            (maker.is_some() || !site.is_repository()) && by_products::is_likely_output(relative)
        }
    };
    let was_meant = is_intended && note.was_seen_to_change(&held.path);
    !(was_meant || is_output || by_products::is_not_missed(&held.path, held.kind))
}

/// Whether the saved content is something that a person could have made.
pub fn held_work(site: &Site, file: &SavedFile, held: &HeldFile) -> bool {
    let is_generated = matches!(held.maker, Some(Maker::Program(_)));
    let is_made_again = is_generated && file.ignored && !file.secret && file.fate == Some(Fate::Replaced);
    let is_compiled = || {
        (file.ignored || is_generated)
            && file.was.size() <= 4 * limits::FILE_BYTES as u64
            && site.store.objects().read(&file.was).is_ok_and(|content| by_products::is_compiled(&content))
    };
    file.was.size() > 0 && !is_made_again && !is_compiled()
}

impl Losses {
    fn can_be_restored(&self) -> bool {
        self.repository || !self.files.is_empty() || !self.staged.is_empty() || !self.refs.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        !self.can_be_restored() && self.unsaved.is_empty()
    }

    /// `id` is that of the backup, unless it could not be written.
    pub fn describe(&self, site: &Site, id: Option<&str>) -> Message {
        let with_fate = |fate| self.files.iter().filter(move |(own, _)| *own == fate).map(|(_, path)| path);
        let files = [Fate::Deleted, Fate::Emptied, Fate::Reverted, Fate::Replaced]
            .into_iter()
            .filter(|&fate| with_fate(fate).next().is_some())
            .map(|fate| fate.describe(site.world.listed(with_fate(fate))));
        let staged = (!self.staged.is_empty()).then(|| m::staged(site.world.listed(&self.staged)));
        let refs = self.refs.iter().take(NAMED_REFS).map(|saved| saved.describe());
        let more_refs = self.refs.get(NAMED_REFS..).filter(|rest| !rest.is_empty()).map(|rest| {
            if rest.iter().all(|saved| saved.name == STASH) {
                m::more_stashes(rest.len())
            } else {
                m::more_refs(rest.len())
            }
        });
        let parts =
            self.repository.then(m::repository).into_iter().chain(files).chain(staged).chain(refs).chain(more_refs);
        let restorable = self.can_be_restored().then(|| {
            let how = id.map_or_else(m::undo, m::undo_with_id);
            Message::sentences([m::lost(Message::clauses(parts)), how])
        });
        let unsaved = (!self.unsaved.is_empty()).then(|| m::not_saved(site.world.listed(&self.unsaved)));
        Message::sentences(restorable.into_iter().chain(unsaved))
    }
}

/// What the model is told besides the losses.
pub fn advice() -> Message {
    m::advice()
}

mod m {
    crate::messages! {
        lost(what) {
            en: "Work that git does not hold was lost while this call ran: {what}.",
            ja: "この呼び出しの実行中に、git にない作業が失われました（{what}）。",
        }
        staged(files) { en: "the staged version of {files} dropped", ja: "{files} のステージ済みの内容を破棄" }
        repository() { en: "the repository (.git) destroyed", ja: "リポジトリ（.git）を破壊" }
        more_stashes(count) { en: "{count} more stashes dropped", ja: "ほかに stash {count} 件を削除" }
        more_refs(count) { en: "{count} more branches or stashes deleted", ja: "ほかにブランチや stash {count} 件を削除" }
        undo() { en: "`monban undo` brings it back.", ja: "`monban undo` で復元できます。" }
        undo_with_id(id) {
            en: "`monban undo` brings it back, or after later changes `monban undo {id}`.",
            ja: "`monban undo`（ほかの変更の後は `monban undo {id}`）で復元できます。",
        }
        not_saved(files) {
            en: "{files} vanished while this call ran, and monban had not been able to save a copy.",
            ja: "この呼び出しの実行中に {files} がなくなりました。monban はコピーを保存できていませんでした。",
        }
        advice() {
            en: "This call probably did it, unless the user or another agent did so meanwhile. Nothing has been restored. If the loss was not intended, tell the user.",
            ja: "ユーザーや別のエージェントが同時に変更したのでなければ、原因はこの呼び出しです。まだ何も復元していません。意図しない変更であれば、ユーザーに伝えてください。",
        }
    }
}
