//! What monban could not judge is never passed in silence.

use std::path::Path;

use super::context::GuardContext;
use super::past_limit::past;
use super::spec::GuardSpec;
use crate::model::effect::{Effect, Naming};
use crate::model::truth::Cause;
use crate::model::verdict::{Action, Finding, Guard};
use crate::policy::Shape;
use crate::sim::world::Step;

pub static SPEC: GuardSpec = GuardSpec {
    guard: Guard::LIMIT,
    summary: "A call that monban could not judge in full.",
    table: Shape::NO_TABLE,
    check,
    instructions: |_| Vec::new(),
    docs: "Asks about a call that passes one of monban's limits, that would destroy something in a folder that monban cannot read, or during whose judging monban failed. No policy can turn this off.",
    examples: &[],
};

fn check<'a>(context: &GuardContext<'a>) -> Vec<Finding> {
    let finding = |step: &'a Step| match &step.effect {
        Effect::Unread(limit) => Some(past(*limit)),
        Effect::Unchecked { target, cause } => unchecked(context, &target.path, cause),
        Effect::Delete { target, naming: Naming::Recursive, .. } => {
            // Counting the losses lists the folder, and so finds what cannot be listed.
            context.losses(step)?;
            let folder = context.before(step).original(&target.path)?;
            if context.trace.keeps(step, &folder) && !target.is_guess() {
                return None;
            }
            unchecked(context, &target.path, &context.world.obstacle_below(&folder)?)
        }
        _ => None,
    };
    context.steps().filter_map(finding).collect()
}

/// The question about a path that would be destroyed, where nobody can tell what it holds.
pub fn unchecked(context: &GuardContext, path: &Path, cause: &Cause) -> Option<Finding> {
    if context.action(super::data_loss::GUARD, path) < Action::Backup {
        return None;
    }
    let reason = m::cannot_tell(context.world.shown(path), cause.describe(|path| context.world.shown(path)));
    Some(Finding::new(Guard::LIMIT, Action::Ask, reason).instead(m::move_it_aside()))
}

mod m {
    crate::messages! {
        cannot_tell(path, cause) {
            en: "What this would destroy at {path} cannot be checked or saved, because {cause}.",
            ja: "{cause}ため、{path} で失われるものを確認することも保存することもできません。",
        }
        move_it_aside() {
            en: "Make it readable in a call of its own first, or move it aside with `mv`.",
            ja: "先に別の呼び出しで読み取れるようにするか、`mv` で別の場所に退避してください。",
        }
    }
}
