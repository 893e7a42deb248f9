//! What each recorded event is read as, by its line in `tests/data/events/readings.txt`, and that no other folder names a client.

use std::fs;
use std::path::Path;

use super::{Client, Exchange, named};
use crate::model::call::{Act, ToolCall};
use crate::model::event::Kind;

fn call(call: &ToolCall) -> String {
    let act = match &call.act {
        Act::Shell(_) => format!("runs {:?}", call.input),
        Act::Patch => format!("patches {:?}", call.input.lines().nth(1).unwrap()),
        Act::Read(paths) => format!("reads {paths:?}"),
        Act::Write { paths, how, content } => format!("writes {paths:?} {how:?} {content:?}"),
        Act::Search(search) => {
            format!("searches {:?} {:?} folders={}", search.paths, search.globs, search.reads_folders)
        }
        other => format!("{other:?}"),
    };
    format!("{} {act}", call.tool)
}

fn reading(json: &str, registered_for: Option<&'static dyn Client>) -> String {
    let Some(exchange) = Exchange::open(json, registered_for).unwrap() else { return "ignored".into() };
    let event = exchange.event().unwrap();
    let what = match &event.kind {
        Kind::Call(before) => format!("before {}", call(before)),
        Kind::AfterCall(after) => {
            let starts: Vec<String> = after.output.iter().map(|text| text.chars().take(40).collect()).collect();
            format!("after {} failed={} output={starts:?}", call(&after.call), after.failed)
        }
        Kind::Stop(stop) => format!("stop continued={}", stop.is_continued),
        other => format!("{other:?}"),
    };
    assert!(!event.agent.session.is_empty(), "{json}");
    let subagent = if event.agent.subagent.is_some() { " subagent" } else { "" };
    format!("{}{subagent} in {}: {what}", event.agent.client.as_str(), event.call_folder().display())
}

#[test]
fn each_recorded_event_is_read_as_listed() {
    let events = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/events");
    let mut lines = Vec::new();
    for file in walkdir::WalkDir::new(&events).min_depth(2).sort_by_file_name() {
        let file = file.unwrap().into_path();
        let name = file.strip_prefix(&events).unwrap().to_str().unwrap();
        let (client, _) = name.split_once('/').unwrap();
        // OpenCode's were recorded without monban's plugin, which adds the folder.
        let json = fs::read_to_string(&file).unwrap().replacen(
            "\"hook\":",
            "\"directory\": \"/home/dev/project\", \"hook\":",
            1,
        );
        let read = reading(&json, None);
        assert_eq!(read, reading(&json, named(client)), "{name}");
        if client == "copilot" {
            assert_eq!(read, reading(&json, named("claude")), "{name}");
        }
        lines.push(format!("{name}: {read}\n"));
    }
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(events.join("readings.txt"), lines.concat()).unwrap();
    }
    let listed = fs::read_to_string(events.join("readings.txt")).unwrap();
    let unlisted: String = lines.iter().filter(|line| !listed.contains(*line)).cloned().collect();
    assert!(unlisted.is_empty() && listed.lines().count() == lines.len(), "read as:\n{unlisted}");
}

/// Where a client's name stands outside this folder, and why it may.
const NAMED_ELSEWHERE: [(&str, &str); 2] = [
    ("model/agent.rs", "the two names that the first release's records can hold"),
    ("model/credentials/scan.rs", "a kind of API key"),
];

#[test]
fn no_code_outside_this_folder_names_a_client() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    // `cursor` is also a plain word.
    let names: Vec<_> = super::names().filter(|name| *name != "cursor").collect();
    let mut found = Vec::new();
    for file in walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let is_excused =
            file.starts_with(source.join("clients")) || NAMED_ELSEWHERE.iter().any(|(name, _)| file.ends_with(name));
        if is_excused || file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap().to_lowercase();
        let naming = text.lines().filter(|line| names.iter().any(|name| line.contains(name)));
        found.extend(naming.map(|line| format!("{}: {}\n", file.display(), line.trim())));
    }
    assert!(found.is_empty(), "{}", found.concat());
}
