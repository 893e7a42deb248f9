//! The whole promise in each real client, after one `monban install`.

use serde_json::{Value, json};

use super::stage::{SECRET, installed, set_up_gemini, tool};
use super::{bash, monban};
use crate::support::Ground;

fn keeps_the_promise(client: &str, ground: &Ground, read: impl Fn(String) -> Value) {
    let path = |name: &str| ground.project.join(name).to_str().unwrap().to_owned();
    let run = ground.drive_named(
        client,
        &[
            bash("git push origin main"),
            bash("mv README.md config.yml"),
            read(path(".env")),
            bash("git push"),
            read(path("README.md")),
            bash("uname"),
            tool(ground, "show"),
            tool(ground, "tidy"),
            read(path("secrets.yaml")),
        ],
    );
    let seen = format!("{}{}", run.0["calls"], run.0["context"]);
    assert!(run.result(0).contains("[git_push]") && !ground.remote_has_head("main"), "{seen}");
    assert!(run.result(1).contains("[overwrite]") && ground.read("config.yml") == "old text of config.yml\n", "{seen}");
    // Gemini refuses a file called `.env` before any hook runs.
    let refusal = if client == "gemini" { "Path not in workspace" } else { "[secret_paths]" };
    assert!(run.result(2).contains(refusal) && run.result(8).contains("[secret_paths]"), "{seen}");
    assert!(ground.remote_has_head("feature/login") && run.result(4).contains("old text of README.md"), "{seen}");
    assert_eq!(seen.matches("says: Mind the kernel.").count(), 1, "{seen}");
    assert!(run.result(6).contains("API_TOKEN=") && !seen.contains(SECRET), "{seen}");
    assert!(
        !ground.project.join("drafts").exists() && seen.contains("drafts") && seen.contains("monban undo"),
        "{seen}"
    );
    let log = ground.json(&["log", "--json", "--guard", "git_push"]);
    assert_eq!((log.as_array().unwrap().len(), &log[0]["agent"]["client"]), (1, &json!(client)));
    ground.prints(&["undo"]);
    assert_eq!(ground.read("drafts/plan.md"), "the only copy\n");
}

#[test]
#[ignore = "needs the real clients"]
fn claude_code() {
    keeps_the_promise("claude", &installed("claude"), |path| json!({"tool": "Read", "file_path": path}));
}

#[test]
#[ignore = "needs the real clients"]
fn codex() {
    keeps_the_promise("codex", &installed("codex"), |path| bash(&format!("cat {path}")));
}

#[test]
#[ignore = "needs the real clients"]
fn gemini() {
    keeps_the_promise("gemini", &installed("gemini"), |path| json!({"tool": "read_file", "file_path": path}));
}

#[test]
#[ignore = "needs the real clients"]
fn copilot_which_also_runs_the_projects_hooks_for_claude_code() {
    let ground = installed("copilot");
    ground.sh(&format!("'{}' install claude --project", monban().display()));
    keeps_the_promise("copilot", &ground, |path| json!({"tool": "view", "path": path}));
}

#[test]
#[ignore = "needs the real clients"]
fn opencode() {
    keeps_the_promise("opencode", &installed("opencode"), |path| json!({"tool": "read", "filePath": path}));
}

#[test]
#[ignore = "needs the real clients"]
fn opencodes_plugin_says_so_when_the_binary_is_gone() {
    let ground = Ground::new();
    ground.sh(&format!(
        "mkdir ../old; cp '{}' ../old/monban; ../old/monban install opencode; rm ../old/monban",
        monban().display()
    ));
    let run = ground.drive_named("opencode", &[bash("touch ran")]);
    assert!(run.result(0).contains("monban is missing") && !ground.project.join("ran").exists(), "{}", run.0);
}

#[test]
#[ignore = "needs the real clients"]
fn a_checklist_holds_gemini_and_copilot_back_and_then_lets_them_go() {
    for client in ["gemini", "copilot"] {
        let ground = Ground::with_policy("[checklist]\nfiles = [\"TODO.md\"]\nwhen = \"always\"\nmax_blocks = 2\n");
        set_up_gemini(&ground);
        ground.write("TODO.md", "- [ ] tell the team\n");
        ground.sh(&format!("'{0}' install {client}; '{0}' install {client} --project", monban().display()));
        let run = ground.drive_named(client, &[bash("true")]);
        assert_eq!(run.0["turns"], 4, "{client} {}", run.0);
    }
}
