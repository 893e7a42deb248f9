//! Registering monban in a client that lists its hooks in settings files.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::absence;
use super::examine;
use super::format::HookFormat;
use super::interface::{Change, Definition, Examination, Original, Purpose, Registration, Scope};
use super::launch::{self, Form, same_file};
use super::layout::{Role, Slot};
use super::plan::{self, Wanted};
use super::settings::Settings;
use super::sources::{self, Sources};
use crate::clients::profile::{Moment, Profile};
use crate::model::message::Message;
use crate::model::reply::{Objection, Reply};

impl<F: HookFormat> Registration for F {
    fn owner(&self) -> &'static Profile {
        self.profile()
    }

    fn project_mark(&self, folder: &Path) -> PathBuf {
        sources::project_root(folder).join(self.layout().project_folder)
    }

    fn install(&self, definition: &Definition, folder: &Path) -> Result<Change, Message> {
        let layout = self.layout();
        let paths = sources::files_of(layout, definition.scope(), folder)?;
        let mut files = paths.iter().map(|path| Settings::read(layout, path));
        let usual = files.next().ok_or_else(sources::no_home)?;
        let before = match files.flatten().find(Settings::is_registered) {
            Some(other) if layout.mends_any_file && !usual.as_ref().is_ok_and(Settings::is_registered) => other,
            _ => usual.map_err(sources::left_untouched)?,
        };
        let wanted = wanted(self, &as_registered(self, definition, &before), &before);
        let mut after = before.edited(|settings| plan::register(settings, &wanted))?;
        let to_do = self.finish(&before, &mut after);
        let is_reversible = without_monban(&after, &Value::Null).is_ok_and(|undone| undone.text == before.text);
        let note =
            if definition.scope() == Scope::Project { self.project_note(sources::project_root(folder)) } else { None };
        Ok(Change { is_reversible, to_do, notes: Vec::from_iter(note), ..change(before, after) })
    }

    fn uninstall(&self, scope: Scope, folder: &Path, original: Original) -> Result<Vec<Change>, Message> {
        let (layout, mut changes) = (self.layout(), Vec::new());
        for path in sources::files_of(layout, scope, folder)? {
            let before = Settings::read(layout, &path).map_err(sources::left_untouched)?;
            if before.monban_hooks().next().is_none() {
                continue;
            }
            let original = original(&path).and_then(|text| Settings::parse(layout, &path, Some(text)).ok());
            let mut after =
                without_monban(&before, original.as_ref().map_or(&Value::Null, |original| &original.value))?;
            let mut to_do = self.finish(&before, &mut after);
            if after.monban_hooks().next().is_some() {
                to_do.push(launch::own_command_remains(&path));
            }
            changes.push(Change { to_do, ..change(before, after) });
        }
        Ok(changes)
    }

    fn examine(&self, folder: &Path, purpose: Purpose) -> Examination {
        examine::examine(self, folder, purpose)
    }

    fn checkpoints_apart(&self, folder: &Path) -> bool {
        if self.layout().slots.iter().all(|slot| slot.role != Role::Checkpoint) {
            return false;
        }
        // A project's file counts only where it is sure to be loaded.
        let sources = Sources::read(self.layout(), folder);
        let mut near = sources.files.iter().filter(|source| source.scope == Scope::User || source.level == folder);
        near.any(|source| source.settings.monban_hooks().any(|(_, launch)| launch.is_checkpoint))
    }
}

fn change(before: Settings, after: Settings) -> Change {
    let is_update = before.is_registered();
    Change { path: before.path, before: before.text, after: after.text, is_update, ..Change::default() }
}

/// `original` is the content from before `install`, whose empty lists stay. A file that was only monban's goes.
fn without_monban(settings: &Settings, original: &Value) -> Result<Settings, Message> {
    let mut after = settings.edited(|settings| plan::unregister(settings, original))?;
    let bare = after.text.iter().flat_map(|text| text.chars()).filter(|c| !c.is_whitespace());
    if original.is_null() && matches!(&*bare.collect::<String>(), "{}" | r#"{"version":1}"#) {
        after.text = None;
    }
    Ok(after)
}

fn wanted(format: &impl HookFormat, definition: &Definition, settings: &Settings) -> Vec<Wanted> {
    let notice = absence::notice_for(settings);
    format
        .layout()
        .slots
        .iter()
        .map(|slot| Wanted { slot, handler: handler(format, definition, slot, &notice) })
        .collect()
}

fn handler(format: &impl HookFormat, definition: &Definition, slot: &Slot, notice: &str) -> Value {
    // On a stop, a client would turn each failure into a block, without end.
    let blocks = slot.moment == Moment::BeforeCall && definition.blocks();
    let arguments = launch::arguments(format.profile(), slot.role == Role::Checkpoint);
    let command = match definition {
        Definition::Personal { program, .. } => launch::direct(program, &arguments),
        Definition::Shared { search, .. } => {
            launch::shared(format.profile(), *search, &arguments, when_absent(format, slot, blocks, notice).as_deref())
        }
    };
    let command = if format.layout().failure_objects && !blocks { launch::never_failing(&command) } else { command };
    let mut handler = format.handler(slot, command, blocks);
    if let Some(seconds) = slot.seconds() {
        handler["timeout"] = json!(seconds * format.layout().timeout_units);
    }
    if slot.role != Role::Awaited {
        handler["async"] = json!(true);
    }
    handler
}

/// What a shared command prints on a machine without monban.
fn when_absent(format: &impl HookFormat, slot: &Slot, blocks: bool, notice: &str) -> Option<String> {
    if slot.role != Role::Awaited || !matches!(slot.moment, Moment::BeforeCall | Moment::SessionStart) {
        return None;
    }
    let (text, answer) = (notice.to_owned(), |reply| format.fixed_answer(slot.moment, &reply));
    if blocks {
        return answer(Reply { objection: Some(Objection::Deny(text)), ..Reply::default() });
    }
    match answer(Reply { notice: Some(text.clone()), ..Reply::default() }) {
        // Where a hook cannot tell the user, it tells the model, and only once.
        None if slot.moment == Moment::SessionStart => answer(Reply { context: Some(text), ..Reply::default() }),
        to_user => to_user,
    }
}

/// The definition in the terms of what is registered already, since a needless change loses a client's trust.
fn as_registered(format: &impl HookFormat, definition: &Definition, settings: &Settings) -> Definition {
    let mut definition = definition.clone();
    if let Definition::Personal { program, .. } = &mut definition {
        let mut registered = settings.monban_hooks().filter_map(|(_, launch)| match launch.form {
            Form::Direct { program } => Some(PathBuf::from(program)),
            Form::Portable(_) | Form::Custom => None,
        });
        if let Some(same) = registered.find(|path| path.is_absolute() && same_file(path, program)) {
            *program = same;
        }
    }
    if let Definition::Shared { search, .. } = &mut definition
        && let Some(Form::Portable(registered)) =
            settings.monban_hooks().map(|(_, launch)| launch.form).find(|form| matches!(form, Form::Portable(_)))
    {
        *search = registered;
    }
    // Adding events to an older registration keeps the option that it was made with.
    let with_option = match definition.clone() {
        Definition::Personal { program, .. } => Definition::Personal { program, fail_open: true },
        Definition::Shared { search, .. } => Definition::Shared { required: true, search },
    };
    let edits = plan::register(settings, &wanted(format, &with_option, settings));
    if settings.is_registered() && !edits.is_empty() && edits.iter().all(|edit| edit.appends_to_the_net()) {
        return with_option;
    }
    definition
}
