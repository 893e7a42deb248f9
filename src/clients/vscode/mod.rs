//! VS Code's Local harness, as its documentation describes it. It reads Copilot's hook files, and so shares that
//! registration. VS Code's other sessions send the events of Copilot, Claude Code or Codex.

mod tools;

use std::path::PathBuf;

use serde_json::{Value, json};

use super::client::{Client, Sample};
use super::copilot;
use super::profile::{Moment, Profile};
use super::protocol::answer::{Object, context, permission};
use super::protocol::event::{self, USUAL_NAMES};
use super::protocol::json::Fields;
use super::protocol::output::Output;
use super::registration::interface::Registration;
use super::registration::settings::consult;
use super::registration::sources::{Sources, hooks_off};
use crate::model::diagnosis::Check;
use crate::model::event::{Abilities, Event};
use crate::model::reply::Reply;
use crate::platform::places;
use crate::platform::shell::WindowsShell;

const SWITCH: &str = "chat.useHooks";
const PLACES: &str = "chat.hookFilesLocations";
const WORKSPACE_SETTINGS: &str = ".vscode/settings.json";

static PROFILE: Profile = Profile {
    name: "vscode",
    title: "VS Code",
    home,
    programs: &["code"],
    user_settings: &[],
    project_settings: &[],
    system_settings: &[],
    off_words: &[
        (WORKSPACE_SETTINGS, SWITCH),
        (WORKSPACE_SETTINGS, PLACES),
        ("User/settings.json", SWITCH),
        ("User/settings.json", PLACES),
    ],
    off_commands: &[],
    // They are in the system's keychain.
    credentials: &[],
    transcripts: None,
    instructions: ".github/copilot-instructions.md",
    markers: &[],
    project_variable: None,
    uses_account_shell: false,
    windows_shell: WindowsShell::PowerShell,
    runs_hooks_of: &["claude", "copilot"],
    blocks_on_failure: false,
};

fn home() -> Option<PathBuf> {
    let on_macos = places::home().map(|home| home.join("Library/Application Support/Code/User"));
    on_macos
        .filter(|folder| folder.is_dir())
        .or_else(|| Some(places::folder("XDG_CONFIG_HOME", ".config")?.join("Code/User")))
}

pub struct VsCode;

impl Client for VsCode {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    /// Gemini CLI has these marks too, and comes earlier in the list.
    fn recognises(&self, fields: &Fields) -> bool {
        fields.has("timestamp")
            && (fields.has("tool_use_id") || fields.has("transcript_path"))
            && !fields.has("stop_reason")
            && !fields.has("cursor_version")
    }

    fn moment(&self, fields: &Fields) -> Option<Moment> {
        event::moment(fields, USUAL_NAMES)
    }

    fn abilities(&self) -> Abilities {
        Abilities { replaces_output: false, replaces_failed_output: false, ..Abilities::ALL }
    }

    fn read(&self, fields: &Fields, moment: Moment) -> anyhow::Result<Event> {
        let output = Output::of(fields.get("tool_response"));
        let kind = event::kind(fields, moment, &tools::TOOLS, event::tool_use_id(fields), output)?;
        Ok(event::read(self, fields, moment, kind))
    }

    fn answer(&self, _: &Fields, moment: Moment, reply: &Reply) -> Option<String> {
        let (top, name) = (Object::default(), event::name_of(moment, USUAL_NAMES));
        let top = match moment {
            Moment::BeforeCall => top.specific(name, permission(reply, "ask")),
            Moment::AfterCall | Moment::AfterFailure | Moment::SessionStart => top.specific(name, context(reply)),
            Moment::Stop => top.specific(name, Object::default().deciding("block", reply.reason())),
            Moment::SubagentStop => top.deciding("block", reply.reason()),
            Moment::Prompt | Moment::SessionEnd => top,
        };
        top.with("systemMessage", &reply.notice).finish()
    }

    fn registration(&self) -> &'static dyn Registration {
        &copilot::Hooks { review }
    }

    fn sample(&self, moment: Moment, sample: &Sample) -> Value {
        let own =
            json!({"timestamp": event::SAMPLE_TIME, "tool_use_id": sample.command, "tool_response": sample.output});
        event::sample(moment, USUAL_NAMES, tools::SHELL, sample, own)
    }
}

/// The workspace's settings override the user's.
fn review(sources: &mut Sources) -> Vec<Check> {
    let files = [Some(sources.root().join(WORKSPACE_SETTINGS)), home().map(|home| home.join("settings.json"))];
    match files.iter().flatten().find_map(|file| Some((file, consult(file)[SWITCH].as_bool()?))) {
        Some((file, false)) => vec![hooks_off(SWITCH, file)],
        _ => Vec::new(),
    }
}
