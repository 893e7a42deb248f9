//! Reading the fields that most clients' events share, under the names that they share.

use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::json::Fields;
use super::output::Output;
use super::tools::Tools;
use crate::clients::client::{Client, Sample};
use crate::clients::profile::Moment;
use crate::model::agent::{Agent, CallId, ClientName};
use crate::model::call::ToolCall;
use crate::model::event::{Event, FinishedCall, Kind, Stop};
use crate::platform::{names, places};

pub const PRE_TOOL_USE: &str = "PreToolUse";

/// The names of the events in most clients.
pub const USUAL_NAMES: &[(&str, Moment)] = &[
    (PRE_TOOL_USE, Moment::BeforeCall),
    ("PostToolUse", Moment::AfterCall),
    ("PostToolUseFailure", Moment::AfterFailure),
    ("UserPromptSubmit", Moment::Prompt),
    ("Stop", Moment::Stop),
    ("SubagentStop", Moment::SubagentStop),
    ("SessionStart", Moment::SessionStart),
    ("SessionEnd", Moment::SessionEnd),
];

/// An event typed by hand needs no name to be a call.
pub fn moment(fields: &Fields, names: &[(&str, Moment)]) -> Option<Moment> {
    match fields.text("hook_event_name") {
        Some(name) => names.iter().find(|(known, _)| *known == name).map(|(_, moment)| *moment),
        None => fields.has("tool_name").then_some(Moment::BeforeCall),
    }
}

pub fn name_of(moment: Moment, names: &[(&'static str, Moment)]) -> &'static str {
    names.iter().find(|(_, known)| *known == moment).map_or("", |(name, _)| name)
}

pub fn absolute(folder: Option<PathBuf>) -> PathBuf {
    std::path::absolute(folder.map_or_else(|| ".".into(), names::normal)).map_or_else(|_| "/".into(), names::normal)
}

/// The folder that a tool's argument names, with `..` taken as text, as the clients take it.
pub fn below(start: &Path, folder: PathBuf) -> PathBuf {
    start.join(names::normal(folder)).components().fold(PathBuf::new(), |mut path, part| {
        match part {
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
        path
    })
}

/// The event, with no workspace.
pub fn read(client: &dyn Client, fields: &Fields, moment: Moment, kind: Kind) -> Event {
    let subagent = fields.text("agent_id").or_else(|| (moment == Moment::SubagentStop).then(|| "subagent".to_owned()));
    let session = fields.text("session_id").unwrap_or_default();
    Event {
        workdir: None,
        agent: Agent { client: ClientName::new(client.profile().name), session, subagent },
        cwd: absolute(fields.path("cwd")),
        workspace: None,
        transcript: fields.path("agent_transcript_path").or_else(|| fields.path("transcript_path")),
        abilities: client.abilities(),
        kind,
    }
}

/// What happened. `output` is wanted only after a call.
pub fn kind(fields: &Fields, moment: Moment, tools: &Tools, id: CallId, output: Output) -> anyhow::Result<Kind> {
    let arguments = fields.get("tool_input").map_or("{}", |input| input.get());
    Ok(match moment {
        Moment::BeforeCall => Kind::Call(tools.call(id, fields.needed("tool_name")?, arguments)?),
        Moment::AfterCall | Moment::AfterFailure => {
            let call = tools.past_call(id, &fields.text("tool_name").unwrap_or_default(), arguments);
            Kind::AfterCall(finished(call, moment == Moment::AfterFailure, output))
        }
        Moment::Prompt => Kind::Prompt,
        Moment::Stop | Moment::SubagentStop => Kind::Stop(Stop {
            id: fields.text("timestamp"),
            is_continued: fields.is_true("stop_hook_active"),
            last_message: fields.text("last_assistant_message").unwrap_or_default(),
        }),
        Moment::SessionStart => {
            Kind::SessionStart { has_compacted: matches!(fields.text("source").as_deref(), Some("compact" | "clear")) }
        }
        Moment::SessionEnd => Kind::SessionEnd,
    })
}

pub fn finished(call: ToolCall, failed: bool, output: Output) -> FinishedCall {
    FinishedCall { call, failed, output: output.texts(), output_file: None }
}

pub fn tool_use_id(fields: &Fields) -> CallId {
    fields.text("tool_use_id").map_or(CallId::Anonymous, CallId::Own)
}

/// For a client that gives a call no id. It stamps the event once, however many hooks it then runs.
pub fn id_by_time(fields: &Fields) -> CallId {
    let milliseconds = match fields.text("timestamp") {
        Some(text) => text.parse::<jiff::Timestamp>().ok().map(|time| time.as_millisecond().to_string()),
        None => fields.get("timestamp").map(|number| number.get().to_owned()),
    };
    milliseconds.map_or(CallId::Anonymous, CallId::Own)
}

pub const SAMPLE_TIME: &str = "2026-01-01T00:00:00.000Z";

/// A sample event with the shared fields, and the client's `own` laid over them.
pub fn sample(moment: Moment, names: &[(&'static str, Moment)], shell: &str, sample: &Sample, own: Value) -> Value {
    let mut event = json!({
        "hook_event_name": name_of(moment, names), "session_id": Sample::SESSION, "cwd": sample.folder.to_string_lossy(),
        "tool_name": shell, "tool_input": {"command": sample.command},
    });
    for (key, value) in own.as_object().into_iter().flatten() {
        event[key] = value.clone();
    }
    event
}

/// The folder that a variable of the hook's environment names.
pub fn folder_in(variable: &str) -> Option<PathBuf> {
    places::named_by(variable)
}
