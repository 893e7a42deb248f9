//! The effects of a call in order, each with the world that it met and the one that it left.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use super::disk::World;
use super::elsewhere;
use super::flows::{Arrival, Flows, Sink};
use super::git::changes::{GitOutput, Saving};
use super::kind::Kind;
use super::losses::lost::Losses;
use super::overlay::{Node, Overlay, Visit};
use super::scripts::{Frame, ScriptLine};
use super::stream::Stream;
use super::view::View;
use crate::model::effect::{Copying, Doubt, Effect, Target, Writing};
use crate::model::limits::{self, Limit};
use crate::model::marks::Marks;
use crate::model::value::Value;

pub struct Step {
    pub effect: Effect,
    pub before: Overlay,
    pub after: Overlay,
    /// The mark on the text that this step reads or prints, where that text is followed.
    pub mark: Marks,
    /// The [`Effect::Run`] of the command that this step is part of. A redirection is not part of its command.
    started_by: Option<usize>,
    /// The script that this step comes from, unless the call itself spells it out.
    pub frame: Option<Rc<Frame>>,
    pub(super) losses: OnceCell<Losses>,
}

impl Step {
    /// Whether this step comes from a committed, unchanged script.
    pub fn is_routine(&self, world: &World) -> bool {
        self.frame.as_ref().is_some_and(|frame| frame.at.file.is_routine(world))
    }
}

/// An [`Effect::Run`], and its place in the trace.
pub struct Command<'t> {
    pub index: usize,
    pub step: &'t Step,
    pub words: &'t [Value],
    pub folder: &'t Value,
}

/// Where a condition could not be decided, the steps of both branches are here.
#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The world at each way that the call can end.
    pub ends: Vec<Overlay>,
    /// The program or shell that is acting, and its folder.
    actor: (Value, Value),
    pub flows: Flows,
    running: Option<usize>,
    frame: Option<Rc<Frame>>,
    is_starting_command: bool,
    /// The patches and archives that git has printed, by which a later command that is given one knows it.
    pub git_outputs: Vec<(Stream, GitOutput)>,
    limits_met: Vec<Limit>,
    weight: usize,
}

/// What judging one change to a file costs, where a read costs one.
const CHANGE_WEIGHT: usize = 8;

const RAISE_PRIVILEGE: [&str; 5] = ["sudo", "doas", "su", "pkexec", "run0"];

/// The path whose present content an effect does away with.
fn destroyed_by(effect: &Effect) -> Option<&Target> {
    match effect {
        Effect::Write { target, how: Writing::Whole | Writing::InPlace { .. } | Writing::Overwrite { .. }, .. }
        | Effect::Delete { target, .. } => Some(target),
        Effect::Copy(copy) => Some(&copy.to),
        _ => None,
    }
}

fn weight(effect: &Effect) -> usize {
    match effect {
        Effect::Read { .. } | Effect::Search { .. } | Effect::Run { .. } | Effect::Unseen { .. } => 1,
        Effect::Stage(_) | Effect::Commit { .. } | Effect::Discard { .. } | Effect::Push(_) => 10 * CHANGE_WEIGHT,
        // Every file that it could be is looked at.
        Effect::Write { target, how: Writing::InPlace { .. }, .. } if !target.is_certain() => 10 * CHANGE_WEIGHT,
        _ => CHANGE_WEIGHT,
    }
}

impl Trace {
    /// Adds an effect, and lays it over `view`.
    pub fn record(&mut self, view: &mut View, effect: Effect) {
        if self.is_full() {
            return;
        }
        self.weight += weight(&effect);
        if view.world.has_cut_listing.get() && effect.changes().any(|change| !change.target.is_certain()) {
            self.give_up(Limit::TreeEntries);
        }
        if let Effect::Run { words, folder } = &effect {
            self.set_actor(words.first().cloned().unwrap_or_default(), folder.clone());
        }
        let doubts = self.doubts_about(view, &effect);
        self.record_through_mounts(view, &effect);
        for service in elsewhere::as_service(&view.overlay, &effect) {
            self.record(view, service);
        }
        let before = view.overlay.clone();
        if let Err(limit) = view.apply(&effect) {
            self.give_up(limit);
        }
        let effect = elsewhere::placed(&before, effect);
        let started_by = self.running;
        if matches!(effect, Effect::Run { .. }) && std::mem::take(&mut self.is_starting_command) {
            self.running = Some(self.steps.len());
        }
        self.steps.push(Step {
            effect,
            started_by,
            frame: self.frame.clone(),
            before,
            after: view.overlay.clone(),
            mark: Marks::default(),
            losses: OnceCell::new(),
        });
        if self.is_full() {
            self.give_up(Limit::Effects);
        }
        doubts.into_iter().for_each(|doubt| self.record(view, doubt));
    }

    /// Makes all steps from the next [`Effect::Run`] on part of that command, until the result is given to
    /// [`Self::end_command`].
    pub fn begin_command(&mut self) -> Option<usize> {
        self.is_starting_command = true;
        self.running
    }

    pub fn end_command(&mut self, outer: Option<usize>) {
        (self.running, self.is_starting_command) = (outer, false);
    }

    /// Makes all steps part of a script, until the result is given to [`Self::leave_script`].
    pub fn enter_script(&mut self, at: Option<&ScriptLine>) -> Option<Rc<Frame>> {
        let outer = self.frame.clone();
        if let Some(at) = at {
            self.frame = Some(Rc::new(Frame { at: at.clone(), started_by: self.running, outer: outer.clone() }));
        }
        outer
    }

    pub fn leave_script(&mut self, outer: Option<Rc<Frame>>) {
        self.frame = outer;
    }

    /// Whether a line of a committed script keeps leading back to itself, on a condition that cannot be decided.
    pub fn is_going_in_circles(&self, world: &World, at: &ScriptLine) -> bool {
        const ROUNDS: usize = 3;
        let is_same = |frame: &&Frame| frame.at.line == at.line && frame.at.file.path == at.file.path;
        self.frame.iter().flat_map(|frame| frame.outwards()).filter(is_same).count() >= ROUNDS
            && at.file.is_routine(world)
    }

    pub fn follows_a_script(&self) -> bool {
        self.steps.iter().any(|step| step.frame.is_some())
    }

    /// The command that a step is or is part of, then the one that started that, and so on.
    pub fn commands_behind(&self, step: usize) -> impl Iterator<Item = Command<'_>> {
        std::iter::successors(Some(step), |&index| self.steps.get(index)?.started_by).filter_map(|index| {
            let step = self.steps.get(index)?;
            let Effect::Run { words, folder } = &step.effect else { return None };
            Some(Command { index, step, words, folder })
        })
    }

    /// Says who the next effects belong to. An [`Effect::Run`] does so by itself.
    pub fn set_actor(&mut self, program: Value, folder: Value) {
        self.actor = (program, folder);
    }

    fn unseen(&self) -> Effect {
        let (program, folder) = self.actor.clone();
        Effect::Unseen { program, folder }
    }

    /// The effects that say what cannot be told about `effect`. No program has to remember to record them.
    fn doubts_about(&self, view: &View, effect: &Effect) -> Vec<Effect> {
        let mut doubts = Vec::new();
        // Guesses follow the target that they are guesses for, which has been noted.
        let is_unknown = |target: &Target| matches!(target.doubt, Some(Doubt::Partial(_)));
        let reads_unknown = match effect {
            Effect::Read { target, .. } | Effect::Search { target, .. } => is_unknown(target),
            Effect::Copy(copy) => is_unknown(&copy.from),
            _ => false,
        };
        let changes_unknown = effect.changes().any(|change| is_unknown(change.target));
        if effect.changes().any(|change| !change.target.is_certain()) || matches!(effect, Effect::Unseen { .. }) {
            view.world.allow_for_unseen_changes();
        }
        if reads_unknown || changes_unknown {
            doubts.push(self.unseen());
        }
        match effect {
            Effect::Run { words, .. }
                if words.first().is_some_and(|name| RAISE_PRIVILEGE.contains(&&*name.base_name())) =>
            {
                view.world.allow_for_wider_access();
            }
            Effect::Write { how: Writing::Mode, .. } => view.world.allow_for_wider_access(),
            _ => {}
        }
        if let Some(target) = destroyed_by(effect)
            && view.kind(&target.path).is_none()
            && let Some(cause) = view.obstacle(&target.path).or_else(|| view.obstacle(target.path.parent()?))
            && (!target.is_certain() || view.obstacle(&target.path).is_some())
            && !view.world.is_disposable(&target.path)
        {
            doubts.push(Effect::Unchecked { target: target.clone(), cause });
        }
        doubts
    }

    fn record_through_mounts(&mut self, view: &mut View, effect: &Effect) {
        let Some(visit) = view.overlay.visit.clone() else { return };
        for effect in elsewhere::through_mounts(&visit.machine, effect) {
            let mut outer = View::new(view.world, view.overlay.clone().leaving());
            self.record(&mut outer, effect);
            view.overlay.visit = Some(Rc::new(Visit { machine: Rc::clone(&visit.machine), outer: outer.overlay }));
        }
    }

    /// Makes room for a second reading of the same call, and gives the place where its steps will start.
    pub fn begin_second_reading(&mut self) -> usize {
        self.weight = 0;
        self.steps.len()
    }

    /// Drops the steps of the second reading if it did just what the first did.
    pub fn end_second_reading(&mut self, start: usize) {
        let Some((first, second)) = self.steps.split_at_checked(start) else { return };
        // Effects hold types that cannot be compared, but their debug text says all there is to them.
        let is_same = |(one, other): (&Step, &Step)| format!("{:?}", one.effect) == format!("{:?}", other.effect);
        let is_followed = second.iter().any(|step| !step.mark.is_empty());
        if first.len() == second.len() && !is_followed && first.iter().zip(second).all(is_same) {
            self.steps.truncate(start);
            for arrival in self.flows.arrivals.iter_mut().filter(|arrival| arrival.after_steps > start) {
                arrival.after_steps -= start;
            }
        }
    }

    pub fn has_met_limit(&self) -> bool {
        !self.limits_met.is_empty()
    }

    /// Notes where text ends up, if it is marked.
    pub fn arrive(&mut self, text: &Stream, at: Sink) {
        if !text.marks().is_empty() {
            self.flows.arrivals.push(Arrival { text: text.clone(), at, after_steps: self.steps.len() });
        }
    }

    /// Marks the content of the file that the last step has opened as a command's input.
    pub fn follow_last_read(&mut self, content: &mut Stream) {
        if let Some(step) = self.steps.last_mut().filter(|step| matches!(step.effect, Effect::Read { .. })) {
            step.mark = self.flows.filter(content.clone(), content, false).unwrap_or_default();
        }
    }

    /// Tells a redirection's step what the command went on to write there.
    pub fn set_content(&mut self, step: usize, text: Option<Value>) {
        if let Some(Step { effect: Effect::Write { content, .. }, .. }) = self.steps.get_mut(step) {
            *content = text;
        }
    }

    /// Whether a file's content is still somewhere, after `step` and however the call ends.
    pub fn keeps(&self, step: &Step, original: &Path) -> bool {
        step.after.keeps(original) && self.ends.iter().all(|end| end.keeps(original))
    }

    pub fn is_full(&self) -> bool {
        self.weight > limits::EFFECTS * CHANGE_WEIGHT
    }

    /// Notes that a limit kept part of the call from being followed.
    pub fn give_up(&mut self, limit: Limit) {
        if !self.limits_met.contains(&limit) {
            self.limits_met.push(limit);
            for effect in [Effect::Unread(limit), self.unseen()] {
                let (before, after) = Default::default();
                self.steps.push(Step {
                    effect,
                    started_by: None,
                    frame: None,
                    before,
                    after,
                    mark: Marks::default(),
                    losses: OnceCell::new(),
                });
            }
        }
    }
}

impl View<'_> {
    fn apply(&mut self, effect: &Effect) -> Result<(), Limit> {
        // A guess may not happen, so what follows still finds the file there.
        if effect.changes().any(|change| change.target.is_guess()) {
            return Ok(());
        }
        match effect {
            Effect::Write { target, how, content } => self.write(target, how, content.clone().map(Stream::from))?,
            Effect::Link { target, points_to } => self.overlay.put(&target.path, Node::Link(points_to.clone())),
            Effect::Delete { target, .. } => self.overlay.put(&target.path, Node::Absent),
            Effect::Copy(copy) => {
                let source = self.clone();
                if copy.how == Copying::Move {
                    self.overlay.put(&copy.from.path, Node::Absent);
                }
                match source.kind(&copy.from.path) {
                    _ if self.kind(&copy.to.path) == Some(Kind::Special) => {}
                    None | Some(Kind::Special) => self.fill(&copy.to.path, Stream::unknown(&copy.program)),
                    Some(_) => {
                        self.world.spend_entries(self.overlay.graft(&source.overlay, &copy.from.path, &copy.to.path))?
                    }
                }
            }
            Effect::Stage(stage) => self.note_saving(&stage.repo, Saving::Stage(stage.clone())),
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, target: &Target, how: &Writing, content: Option<Stream>) -> Result<(), Limit> {
        let (path, existing) = (&target.path, self.kind(&target.path));
        let unknown = || Stream::unknown("cat");
        match (how, existing) {
            (Writing::Folder, None) => self.overlay.put(path, Node::Folder),
            (Writing::Touch, None) => self.fill(path, Stream::default()),
            // The content stays, but the time on disk no longer holds.
            (Writing::Touch, Some(Kind::File)) => self.fill(path, self.content(path).unwrap_or_default()),
            (Writing::Folder | Writing::Touch | Writing::Mode, _) | (_, Some(Kind::Folder | Kind::Special)) => {}
            (Writing::Whole, _) => self.fill(path, content.unwrap_or_else(unknown)),
            (Writing::Append, _) => {
                let mut whole = self.content(path).unwrap_or_default();
                whole.append(self.world, &content.unwrap_or_else(unknown))?;
                self.fill(path, whole);
            }
            (Writing::InPlace { .. }, None) => {}
            (Writing::Edit | Writing::InPlace { .. }, _) => {
                self.fill(path, unknown().downloaded_from(self.content(path).unwrap_or_default().download()));
            }
            (Writing::Overwrite { .. }, _) => self.fill(path, unknown()),
        }
        Ok(())
    }
}
