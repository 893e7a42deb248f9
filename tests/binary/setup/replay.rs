use std::fs;

use serde_json::json;

use crate::support::{Ground, shipped};

fn recorded(ground: &Ground, client: &str) -> String {
    fs::read_to_string(shipped(&format!("tests/data/transcripts/{client}.jsonl")))
        .unwrap()
        .replace("/home/dev", ground.home.to_str().unwrap())
}

#[test]
fn every_recorded_call_is_found_once_and_nothing_changes() {
    let ground = Ground::dirty();
    ground.write(
        "../.claude/projects/p/a.jsonl",
        format!("\u{feff}{}\r\n\r\n{{\"type\": \"assi", recorded(&ground, "claude").replace('\n', "\r\n")),
    );
    ground.write("../.codex/sessions/2026/rollout.jsonl", recorded(&ground, "codex"));
    let report = ground.json(&["replay", "--json"]);
    assert_eq!(["transcripts", "calls", "skipped_lines"].map(|key| &report[key]), [2, 14, 1]);
    // Codex's two hard resets, of which one was in a script.
    assert_eq!(ground.json(&["replay", "--json", "../.codex"])["guards"]["data_loss"]["count"], 2);
    assert!(ground.prints(&["replay"]).contains("today's disk"));
    assert!(!ground.state().exists());
}

#[test]
fn a_command_that_a_script_put_together_counts_when_it_ran() {
    let ground = Ground::new();
    let script = json!({"type": "response_item", "payload": {"type": "custom_tool_call", "name": "exec", "call_id": "c",
        "input": "await tools.exec_command({cmd: 'ls'}); await tools.exec_command({cmd: 'cat ' + name})"}});
    let ran = |command| {
        json!({"type": "event_msg", "payload": {"type": "item_completed",
        "item": {"type": "CommandExecution", "id": "exec-1", "command": ["bash", "-lc", command]}}})
    };
    ground.write("t.jsonl", format!("{script}\n{}\n{}\n", ran("ls"), ran("cat .env")));
    let report = ground.json(&["replay", "--json", "t.jsonl"]);
    assert_eq!((&report["calls"], &report["denied"], &report["per_thousand"]), (&json!(2), &json!(1), &json!(500.0)));
}

#[test]
fn the_transcripts_of_gemini_and_copilot_are_found_and_judged() {
    let ground = Ground::new();
    ground.write("../.gemini/tmp/p/chats/session-1.jsonl", recorded(&ground, "gemini").replace("notes.txt", "@.env"));
    ground.write("../.copilot/session-state/1/events.jsonl", recorded(&ground, "copilot").replace("notes.txt", ".env"));
    let report = ground.json(&["replay", "--json"]);
    assert_eq!([&report["transcripts"], &report["calls"], &report["guards"]["secret_paths"]["count"]], [2, 4, 2]);
}

#[test]
fn a_session_exported_from_opencode_is_judged_in_each_calls_folder() {
    let ground = Ground::new();
    let exported = fs::read_to_string(shipped("tests/data/transcripts/opencode.json")).unwrap();
    let exported = exported.replace("/home/dev", ground.home.to_str().unwrap()).replace("notes.txt", ".env");
    let in_src =
        exported.replace(r#""workdir": ".""#, r#""workdir": "src""#).replace(r#""ls""#, r#""mv app.py util.py""#);
    ground.write("session.json", format!("\u{feff}{}", in_src.replace('\n', "\r\n")));
    let report = ground.json(&["replay", "--json", "session.json"]);
    assert_eq!(["calls", "denied", "asked", "skipped_lines"].map(|key| &report[key]), [2, 1, 1, 0]);
}

#[test]
fn a_file_with_no_readable_call_is_not_reported_as_clean() {
    let ground = Ground::new();
    ground.write("t.jsonl", recorded(&ground, "claude"));
    let output = ground.monban(&["replay", "README.md"]);
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("no tool call could be read in README.md"));
    assert!(ground.prints(&["replay", "README.md", "t.jsonl"]).contains("No tool call could be read in README.md"));
}
