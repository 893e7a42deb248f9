//! Judges a push that git has already worked out, by the same guard and exceptions as one that is foreseen.

use crate::guards::{self, GuardContext, git_push};
use crate::model::effect::{Effect, Push};
use crate::model::event::Event;
use crate::model::value::Value;
use crate::model::verdict::Verdict;
use crate::policy::Policies;
use crate::sim::world::{Trace, World};
use crate::state::Store;

/// `words` are git's command line, and the repository is the one around the event's folder.
pub fn try_push(event: &Event, words: Vec<Value>, push: Push, policies: &Policies) -> Verdict {
    let (world, mut trace) = (World::new(&event.cwd, None), Trace::default());
    let mut view = world.untouched();
    let push = Push { repo: view.find_repo(&world.real(&event.cwd)), ..push };
    trace.begin_command();
    trace.record(&mut view, Effect::Run { words, folder: Value::from_path(&event.cwd) });
    trace.record(&mut view, Effect::Push(push));
    let context = GuardContext {
        world: &world,
        trace: &trace,
        cwd: &event.cwd,
        policies,
        store: &Store::locate(),
        agent: &event.agent,
        abilities: event.abilities,
        transcript: None,
        is_backed_up: false,
        memo: Default::default(),
    };
    Verdict { findings: guards::check_one(&context, &git_push::SPEC) }
}
