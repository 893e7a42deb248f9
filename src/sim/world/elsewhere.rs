//! The files of another host or a container. Nothing of this disk shows there, except through a mount.

use std::path::Path;
use std::rc::Rc;

use super::disposable::is_disposable_by_name;
use super::overlay::{Node, Overlay, Visit};
use crate::model::effect::{Effect, FOREIGN_HOME, Impact, Machine, MachineKind, Naming, Push, Repo, Service, Target};
use crate::platform::names;

impl Overlay {
    /// The files that a command finds on `machine`.
    pub fn entering(&self, machine: &Rc<Machine>) -> Self {
        let mut inner = Self::default();
        inner.put(Path::new("/"), Node::Folder);
        for mount in &machine.mounts {
            inner.graft(self, &mount.here, &mount.inside);
        }
        inner.visit = Some(Rc::new(Visit { machine: Rc::clone(machine), outer: self.clone() }));
        inner
    }

    /// The files of the machine that the command came from, with what it changed through mounts.
    pub fn leaving(self) -> Self {
        self.visit.as_ref().map(|visit| visit.outer.clone()).unwrap_or(self)
    }

    /// The machine whose files these are, unless it is this one.
    pub fn machine(&self) -> Option<&Rc<Machine>> {
        self.visit.as_ref().map(|visit| &visit.machine)
    }

    /// The other host that these files are on, perhaps in a container there.
    pub fn host(&self) -> Option<&Machine> {
        let mut visits = std::iter::successors(self.visit.as_deref(), |visit| visit.outer.visit.as_deref());
        visits.find(|visit| visit.machine.kind == MachineKind::Host).map(|visit| &*visit.machine)
    }
}

/// What an effect means for the host or the volume that it happens on, which matters if that is production.
pub(super) fn as_service(overlay: &Overlay, effect: &Effect) -> Vec<Effect> {
    let service = |action, impact| Effect::Service(Service { action, impact, clues: Vec::new() });
    let mut services = Vec::new();
    if let (Some(machine), Effect::Delete { target, naming, .. }) = (overlay.machine(), effect)
        && let Some(volume) = emptied_volume(machine, &target.path, *naming)
    {
        services.push(service(format!("delete {}", names::to_text(volume)), Impact::Destroy));
    }
    if overlay.host().is_some()
        && let Some(change) = effect.changes().next()
    {
        let verb = if change.removes { "delete" } else { "write" };
        let action = format!("{verb} {}", names::to_text(&change.target.named)).replace(FOREIGN_HOME, "~");
        services.push(service(action, Impact::Change));
    }
    services
}

/// The named volume that a delete empties, unless it only holds a cache. Deleting a part of one is routine.
fn emptied_volume<'m>(machine: &'m Machine, path: &Path, naming: Naming) -> Option<&'m Path> {
    let folder = if path.ends_with("*") { path.parent()? } else { path };
    let mut volumes = machine.volumes.iter().map(|volume| &**volume);
    volumes.find(|volume| naming == Naming::Recursive && volume.starts_with(folder) && !is_disposable_by_name(volume))
}

/// What an effect does to the outer machine.
pub(super) fn through_mounts(machine: &Machine, effect: &Effect) -> Vec<Effect> {
    let here =
        |target: &Target| Some(Target { doubt: target.doubt.clone(), ..Target::at(machine.path_here(&target.path)?) });
    let mut mapped = effect.clone();
    let is_mounted = match &mut mapped {
        Effect::Read { target, .. }
        | Effect::Search { target, .. }
        | Effect::Write { target, .. }
        | Effect::Delete { target, .. } => here(target).map(|local| *target = local),
        Effect::Copy(copy) => here(&copy.from).zip(here(&copy.to)).map(|ends| (copy.from, copy.to) = ends),
        Effect::Discard { repo, .. } => (machine.path_here(&repo.git_dir).zip(machine.path_here(&repo.top)))
            .map(|(git_dir, top)| *repo = Repo { git_dir, top }),
        _ => None,
    };
    let mut effects = Vec::from_iter(is_mounted.map(|()| mapped));
    // Deleting a folder also empties the mounts below it.
    if let Effect::Delete { target, naming: Naming::Recursive, shred } = effect {
        let below =
            machine.mounts.iter().filter(|mount| mount.inside != target.path && mount.inside.starts_with(&target.path));
        effects.extend(below.map(|mount| Effect::Delete {
            target: Target { doubt: target.doubt.clone(), ..Target::at(mount.here.clone()) },
            naming: Naming::Recursive,
            shred: *shred,
        }));
    }
    effects
}

/// An effect on another machine, in a form that no guard can take for one on this disk.
pub(super) fn placed(files: &Overlay, mut effect: Effect) -> Effect {
    let Some(machine) = files.machine() else { return effect };
    match &mut effect {
        Effect::Service(service) => {
            service.clues.extend(machine.all_clues());
            if machine.kind == MachineKind::Container {
                service.clues.extend(files.host().into_iter().flat_map(Machine::all_clues));
            }
        }
        // The remote is the same from anywhere, but the branch that is checked out there is not known.
        Effect::Push(Push { repo, updates, .. }) => {
            *repo = None;
            updates.retain(|update| update.reference.is_known());
        }
        Effect::Read { .. }
        | Effect::Search { .. }
        | Effect::Write { .. }
        | Effect::Copy(_)
        | Effect::Link { .. }
        | Effect::Delete { .. }
        | Effect::Stage(_)
        | Effect::Commit { .. }
        | Effect::CreateBranch { .. }
        | Effect::Discard { .. }
        | Effect::Unseen { .. } => return Effect::Elsewhere { machine: Rc::clone(machine), effect: Box::new(effect) },
        _ => {}
    }
    effect
}
