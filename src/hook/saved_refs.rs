//! The branches, tags and stashes that are saved before a call deletes them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::path::Path;

use git2::{Oid, Repository};

use super::net;
use crate::guards::GuardContext;
use crate::model::effect::Effect;
use crate::platform::repository;
use crate::sim::world::{History, LostRef, World};
use crate::state::backups::checkpoint::HeldStash;
use crate::state::backups::{STASH, SavedRef, Version, Writer};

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
        let mut sources = BTreeMap::new();
        let save = |&(lost, _): &(&'a LostRef, bool)| {
            let source = sources.entry(&lost.repo.git_dir).or_insert_with(|| {
                let here = self.0.iter().take(MOST).filter(|(other, _)| other.repo == lost.repo);
                let tips: Vec<_> = here.filter_map(|(other, _)| repository::object_id(&other.commit)).collect();
                let bases = world.bases(&lost.repo, &tips, |name| !going.contains(name)).unwrap_or_default();
                Source::open(&lost.repo.git_dir, bases, writer, most_bytes)
            });
            let pack = match (&*source, repository::object_id(&lost.commit)) {
                (Some(source), Some(tip)) => source.pack_of(tip, writer, most_bytes),
                _ => Err(io::ErrorKind::Unsupported.into()),
            };
            let mut stashes = source.iter().flat_map(|source| &source.stashes);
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

/// A repository that loses some refs.
struct Source {
    repository: Repository,
    /// For each ref's tip, the nearest commits behind it that stay.
    bases: HashMap<Oid, Vec<Oid>>,
    stashes: Vec<HeldStash>,
    /// All their commits, unless that is too much. libgit2 reads every ref for each pack that it builds.
    shared_pack: Option<Version>,
}

impl Source {
    fn open(git_dir: &Path, bases: HashMap<Oid, Vec<Oid>>, writer: &mut Writer, most_bytes: u64) -> Option<Self> {
        let repository = repository::open(git_dir)?;
        let mut tips = Vec::from_iter(bases.iter().map(|(&tip, bases)| (tip, &**bases)));
        tips.sort_unstable();
        let shared_pack = writer.save_commits(&repository, &tips, most_bytes).ok().flatten();
        Some(Self { stashes: net::stashes(&repository), repository, bases, shared_pack })
    }

    fn pack_of(&self, tip: Oid, writer: &mut Writer, most_bytes: u64) -> io::Result<Option<Version>> {
        match (self.bases.get(&tip), &self.shared_pack) {
            (None, _) => Err(io::ErrorKind::Unsupported.into()),
            (Some(bases), _) if *bases == [tip] => Ok(None),
            (Some(_), Some(pack)) => Ok(Some(pack.clone())),
            (Some(bases), None) => writer.save_commits(&self.repository, &[(tip, bases)], most_bytes),
        }
    }
}
