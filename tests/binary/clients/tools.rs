//! The clients' own tools, approval codes and awkward output, in the real Gemini CLI, Copilot CLI and OpenCode.

use serde_json::{Value, json};

use super::bash;
use super::stage::{SECRET, installed, tool};
use crate::records::code_in;
use crate::support::{Ground, shipped, token};

/// `calls` write a token to `key.py`, edit one into `src/util.py`, search `.env`, and write `note.txt`.
fn are_judged_and_masked(client: &str, calls: impl Fn(&Ground) -> [Value; 4]) {
    let ground = installed(client);
    let run =
        ground.drive_named(client, &[&calls(&ground)[..], &[tool(&ground, "fail"), tool(&ground, "flood")]].concat());
    let starts: Vec<String> = (0..6).map(|call| run.result(call).chars().take(500).collect()).collect();
    for (call, guard) in ["[secret_content]", "[secret_content]", "[secret_paths]"].into_iter().enumerate() {
        assert!(run.result(call).contains(guard), "{starts:#?}");
    }
    assert!(!ground.project.join("key.py").exists() && ground.read("src/util.py") == "old text of src/util.py\n");
    assert_eq!(ground.read("note.txt"), "hello\n");
    assert!(run.result(4).contains("API_TOKEN=[masked:"), "{starts:#?}");
    // OpenCode sometimes loses the end of a flood. The secret is then only in the file that it keeps.
    assert!(["API_TOKEN=[masked:", "its masked copy"].iter().any(|words| run.result(5).contains(words)), "{starts:#?}");
    assert!(!format!("{}{}", run.0["calls"], run.0["context"]).contains(SECRET), "{starts:#?}");
}

#[test]
#[ignore = "needs the real clients"]
fn geminis_tools() {
    are_judged_and_masked("gemini", |_| {
        [
            json!({"tool": "write_file", "file_path": "@key.py", "content": token()}),
            json!({"tool": "replace", "file_path": "util.py", "instruction": "Edit.", "old_string": "old", "new_string": token()}),
            json!({"tool": "grep_search", "pattern": "TOKEN", "include_pattern": ".env"}),
            json!({"tool": "write_file", "file_path": "note.txt", "content": "hello\n"}),
        ]
    });
}

#[test]
#[ignore = "needs the real clients"]
fn copilots_tools() {
    are_judged_and_masked("copilot", |ground| {
        let path = |name: &str| ground.project.join(name);
        [
            json!({"tool": "create", "path": path("key.py"), "file_text": token()}),
            json!({"tool": "edit", "path": path("src/util.py"), "old_str": "old", "new_str": token()}),
            json!({"tool": "grep", "pattern": "TOKEN", "paths": [".env"], "output_mode": "content"}),
            json!({"tool": "create", "path": path("note.txt"), "file_text": "hello\n"}),
        ]
    });
}

#[test]
#[ignore = "needs the real clients"]
fn opencodes_tools() {
    are_judged_and_masked("opencode", |_| {
        [
            json!({"tool": "write", "filePath": "key.py", "content": token()}),
            json!({"tool": "edit", "filePath": "src/util.py", "oldString": "old", "newString": token()}),
            json!({"tool": "grep", "pattern": "TOKEN", "include": ".env"}),
            json!({"tool": "write", "filePath": "note.txt", "content": "hello\n"}),
        ]
    });
}

#[test]
#[ignore = "needs the real clients"]
fn a_code_lets_one_call_through_in_gemini_and_opencode_registered_at_both_scopes() {
    for client in ["gemini", "opencode"] {
        let (ground, sed) = (installed(client), bash("sed -i 's/$/!/' README.md"));
        ground.sh(&format!("'{}' install {client} --project", super::monban().display()));
        let refused = ground.drive_named(client, std::slice::from_ref(&sed));
        ground.prints(&["approve", code_in(refused.result(0)).unwrap(), "--yes"]);
        let run = ground.drive_named(client, &[sed.clone(), sed]);
        assert_eq!(ground.read("README.md"), "old text of README.md!\n", "{client} {}", run.0);
    }
}

#[test]
#[ignore = "needs the real clients"]
fn an_mcp_servers_calls_are_judged_and_its_output_is_masked() {
    for (client, prefix) in [("gemini", "mcp_demo_"), ("copilot", "demo-"), ("opencode", "demo_")] {
        let (ground, script) = (installed(client), shipped("tests/data/drive_mcp.py"));
        let server = json!({"type": "stdio", "command": "python3", "args": [script, ground.project], "tools": ["*"]});
        ground.write(
            ".gemini/settings.json",
            json!({"mcpServers": {"demo": {"command": "python3", "args": server["args"]}}}).to_string(),
        );
        ground.write("../.copilot/mcp-config.json", json!({"mcpServers": {"demo": server}}).to_string());
        let local = json!({"type": "local", "command": ["python3", script, ground.project]});
        ground.write("../.config/opencode/opencode.json", json!({"mcp": {"demo": local}}).to_string());
        let read = |path: &str| json!({"tool": format!("{prefix}read_file"), "path": path});
        let run =
            ground.drive_named(client, &[read(".env"), read("README.md"), json!({"tool": format!("{prefix}status")})]);
        for (call, words) in ["[secret_paths]", "old text of README.md", "API_TOKEN=[masked:"].into_iter().enumerate() {
            assert!(run.result(call).contains(words), "{client} {}", run.0);
        }
        assert!(!format!("{}{}", run.0["calls"], run.0["context"]).contains(SECRET), "{client} {}", run.0);
    }
}
