//! The branches, tags and stashes that are saved before a call deletes them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::net;
use crate::guards::GuardContext;
use crate::model::effect::Effect;
use crate::platform::repository;
use crate::sim::world::{History, LostRef, World};
use crate::state::backups::{STASH, SavedRef, Writer};

/// The refs that are saved before one call.
pub const MOST: usize = 100;

/// Each with whether it holds commits that nothing else does. Those come first.
#[derive(Default)]
pub struct SavedRefs<'a>(Vec<(&'a LostRef, bool)>);

impl<'a> SavedRefs<'a> {
    pub fn of(context: &GuardContext<'a>) -> Self {
        let mut refs = Vec::new();
        let discards = context.steps().filter(|step| matches!(step.effect, Effect::Discard { .. }));
        for losses in discards.filter_map(|step| context.losses(step)) {
            let name = |history: &'a History| match history {
                History::Ref { name, .. } => Some(name.as_str()),
                History::Stashes { .. } | History::Popped(_) => Some(STASH),
                _ => None,
            };
            let at_risk: BTreeSet<_> = losses.history.iter().filter_map(name).collect();
            refs.extend(losses.refs.iter().map(|lost| (lost, at_risk.contains(lost.name.as_str()))));
        }
        // A stash that is dropped because it is applied is no loss.
        refs.retain(|(lost, is_at_risk)| *is_at_risk || lost.name != STASH);
        refs.sort_by_key(|(_, is_at_risk)| !is_at_risk);
        Self(refs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, path: &Path) -> bool {
        self.0.iter().take(MOST).any(|(lost, _)| lost.path() == path)
    }

    pub fn left_out(&self) -> impl Iterator<Item = &'a LostRef> {
        self.0.iter().skip(MOST).map(|(lost, _)| *lost)
    }

    /// After an error only the commit's id is saved, which serves until git collects its garbage.
    pub fn save(
        &self,
        world: &World,
        writer: &mut Writer,
        most_bytes: u64,
    ) -> Vec<(&'a LostRef, SavedRef, io::Result<()>)> {
        // None of the refs that go can be relied on to keep a commit.
        let going: BTreeSet<_> = self.0.iter().map(|(lost, _)| lost.name.as_str()).chain([STASH]).collect();
        let mut repositories = BTreeMap::new();
        let save = |&(lost, _): &(&'a LostRef, bool)| {
            let opened = repositories.entry(&lost.repo.git_dir).or_insert_with(|| {
                let opened = repository::open(&lost.repo.git_dir)?;
                let here = self.0.iter().take(MOST).filter(|(other, _)| other.repo == lost.repo);
                let tips: Vec<_> = here.filter_map(|(other, _)| repository::object_id(&other.commit)).collect();
                let bases = world.bases(&lost.repo, &tips, |name| !going.contains(name)).unwrap_or_default();
                Some((bases, net::stashes(&opened), opened))
            });
            let pack = match (&*opened, repository::object_id(&lost.commit)) {
                (Some((bases, _, opened)), Some(tip)) if let Some(bases) = bases.get(&tip) => {
                    writer.save_commits(opened, tip, bases, most_bytes)
                }
                _ => Err(io::ErrorKind::Unsupported.into()),
            };
            let mut stashes = opened.iter().flat_map(|(_, stashes, _)| stashes);
            let stash = stashes.find(|stash| lost.name == STASH && stash.commit == lost.commit);
            let saved = SavedRef {
                git_dir: lost.repo.git_dir.clone(),
                name: lost.name.clone(),
                commit: lost.commit.clone(),
                message: stash.map(|stash| stash.message.clone()).unwrap_or_default(),
                pack: pack.as_ref().ok().cloned().flatten(),
                is_moved: false,
            };
            (lost, saved, pack.map(drop))
        };
        self.0.iter().take(MOST).map(save).collect()
    }
}
