//! What one step of a call would destroy, and whether anything else holds it.

mod count;
mod discards;
mod git_folder;
pub(super) mod lost;
mod trees;

use count::Count;
pub use lost::{History, Losses, LostRef, OnlyCopy};

use super::disk::World;
use super::trace::Step;
use super::view::View;
use crate::model::effect::{Doubt, Effect, Naming, Target, Writing};
use crate::model::truth::Cause;

impl Step {
    pub fn losses(&self, world: &World) -> &Losses {
        self.losses.get_or_init(|| {
            let view = View::new(world, self.before.clone());
            let mut count = Count { view, after: &self.after, is_one_file: false, losses: Losses::default() };
            match count.effect(&self.effect) {
                Ok(()) => {}
                Err(Cause::Limit(limit)) => count.losses.limit = Some(limit),
                Err(cause) => count.losses.doubt = Some(cause),
            }
            count.losses
        })
    }
}

impl Count<'_> {
    fn effect(&mut self, effect: &Effect) -> Result<(), Cause> {
        self.is_one_file = match effect {
            Effect::Delete { target, naming, .. } => {
                *naming == Naming::One && target.path.starts_with(&self.view.world.project)
            }
            Effect::Discard { .. } => false,
            _ => true,
        };
        match effect {
            Effect::Write { how: Writing::Append | Writing::Touch | Writing::Mode | Writing::Folder, .. } => Ok(()),
            Effect::Write {
                target: Target { doubt: Some(Doubt::Partial(word)), .. },
                how: Writing::InPlace { .. },
                ..
            } => self.all_that_could_be(word),
            Effect::Write { target, .. } | Effect::Link { target, .. } => self.file(&target.path, target.is_guess()),
            Effect::Copy(copy) => self.file(&copy.to.path, copy.to.is_guess() || copy.from.is_guess()),
            Effect::Delete { target, .. } => self.tree(&target.path, target.is_guess()),
            Effect::Discard { repo, what } => self.discard(repo, what),
            _ => Ok(()),
        }
    }
}
