//! `install`, `doctor` and `uninstall` in every client.

use serde_json::json;

use super::{CLAUDE_SETTINGS, CODEX_HOOKS};
use crate::support::{Ground, MONBAN, text};

/// Each client's file, for the user and for a project.
const FILES: [(&str, &str, &str); 5] = [
    ("gemini", "../.gemini/settings.json", ".gemini/settings.json"),
    ("copilot", "../.copilot/hooks/monban.json", ".github/hooks/monban.json"),
    ("opencode", "../.config/opencode/plugins/monban.js", ".opencode/plugins/monban.js"),
    ("cursor", "../.cursor/hooks.json", ".cursor/hooks.json"),
    ("vscode", "../.copilot/hooks/monban.json", ".github/hooks/monban.json"),
];

/// A monban with no client on its `PATH`.
fn monban(ground: &Ground, arguments: &[&str]) -> std::process::Command {
    ground.sh(&format!("mkdir -p ~/bin; ln -sf \"$(command -v git)\" {MONBAN} ~/bin/"));
    let mut command = ground.command(MONBAN);
    command.args(arguments).env("PATH", ground.home.join("bin"));
    command
}

fn trusting() -> Ground {
    let ground = Ground::new();
    ground
        .write("../.gemini/trustedFolders.json", json!({ground.project.to_str().unwrap(): "TRUST_FOLDER"}).to_string());
    ground.write("../.copilot/config.json", format!("// Managed.\n{}", json!({"trustedFolders": [ground.project]})));
    ground
}

#[test]
fn each_client_is_registered_proved_and_left_without_a_trace() {
    let ground = trusting();
    for (client, own, shared) in FILES {
        for (file, scope) in [(own, &[][..]), (shared, &["--project"])] {
            ground.prints(&[&["install", client], scope].concat());
            let installed = ground.read(file);
            assert_eq!(installed.contains(MONBAN), scope.is_empty());
            assert!(
                ground.prints(&[&["install", client], scope].concat()).contains("already")
                    && ground.read(file) == installed
            );
            let report = text(&monban(&ground, &["doctor", client]).output().unwrap().stdout);
            assert!(
                ["runs, and denies", "reported its loss", "No check failed"].iter().all(|words| report.contains(words)),
                "{report}"
            );
            ground.prints(&[&["uninstall", client], scope].concat());
            assert!(!ground.project.join(file).exists(), "{file}");
        }
    }
    assert_eq!(ground.sh("git clean -nd"), "");
}

#[test]
fn a_bare_install_covers_the_clients_that_it_finds() {
    let ground = Ground::new();
    ground.sh("mkdir -p ~/.gemini ~/.config/opencode");
    assert!(monban(&ground, &["install"]).output().unwrap().status.success());
    assert_eq!(FILES.map(|(_, own, _)| ground.project.join(own).exists()), [true, false, true, false, false]);
    assert!(!ground.project.join(CLAUDE_SETTINGS).exists());
}

#[test]
fn a_teams_client_is_examined_unless_the_user_has_another() {
    let ground = Ground::new();
    ground.prints(&["install", "gemini", "--project"]);
    assert_eq!(Ground::faults_in(monban(&ground, &["doctor"])), ["untrusted_project"]);
    ground.prints(&["install", "claude"]);
    assert_eq!(Ground::faults_in(monban(&ground, &["doctor"])), [""; 0]);
}

#[test]
fn doctor_knows_each_clients_trust_and_off_switches() {
    for (client, scope, file, content, fault) in [
        ("claude", &[][..], ".claude/settings.json", r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#, "hooks_off"),
        ("gemini", &[], ".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "hooks_off"),
        ("gemini", &[], ".gemini/settings.json", r#"{"hooksConfig": {"disabled": ["monban"]}} // ours"#, "hooks_off"),
        ("gemini", &[], "../.gemini/trustedFolders.json", "{}", "untrusted_project"),
        ("copilot", &[], ".claude/settings.local.json", r#"{"disableAllHooks": true}"#, "hooks_off"),
        ("copilot", &["--project"], "../.copilot/config.json", "{}", "untrusted_project"),
        ("vscode", &[], ".vscode/settings.json", r#"{"chat.useHooks": false,}"#, "hooks_off"),
        ("opencode", &[], FILES[2].1, "// Written by `monban install opencode`.\n", "handler"),
    ] {
        let ground = trusting();
        ground.prints(&[&["install", client], scope].concat());
        ground.write(file, content);
        assert_eq!(Ground::faults_in(monban(&ground, &["doctor", client])), [fault], "{client} {content}");
    }
}

#[test]
fn install_adds_the_net_to_an_older_registration_and_changes_no_entry() {
    for (client, file, scope, option) in [
        ("codex", CODEX_HOOKS, &[][..], &[][..]),
        ("claude", CLAUDE_SETTINGS, &[], &["--fail-open"]),
        ("claude", ".claude/settings.json", &["--project"], &["--require"]),
    ] {
        let ground = Ground::new();
        ground.prints(&[&["install", client], scope, option].concat());
        let whole = ground.settings(file);
        assert!(
            whole["hooks"]["SessionStart"][1]["hooks"][0]["async"] == true
                && whole["hooks"]["UserPromptSubmit"][0]["hooks"][0]["async"] == true
        );
        ground.change_settings(file, |settings| {
            let events = settings["hooks"].as_object_mut().unwrap();
            events.retain(|event, _| !event.starts_with("Post") && event != "UserPromptSubmit");
            events["SessionStart"].as_array_mut().unwrap().pop();
        });
        let report = text(&monban(&ground, &["doctor", client]).output().unwrap().stdout);
        assert!(
            report.contains("! The safety net")
                && report.contains("PostToolUse")
                && report.contains("runs, and denies"),
            "{report}"
        );
        ground.prints(&[&["install", client], scope].concat());
        assert_eq!(ground.settings(file), whole);
    }
}

#[test]
fn uninstall_gives_a_file_back_as_it_was() {
    let commented = "// Mine.\n{\n  \"hooks\": { /* none yet */\n    \"BeforeTool\": [] // later\n  },\n  \"url\": \"http://a\"\n}\n";
    for (client, file, own) in [
        ("claude", CLAUDE_SETTINGS, ""),
        ("claude", CLAUDE_SETTINGS, "{}"),
        ("claude", CLAUDE_SETTINGS, "{\"a\":1,\"hooks\":{}}"),
        ("claude", CLAUDE_SETTINGS, "{\n  \"hooks\": {\n    \"Stop\": [ ],\n    \"Notification\": []\n  }\n}\n"),
        ("gemini", FILES[0].1, commented),
        ("cursor", FILES[3].1, "{\"hooks\": {\"stop\": [{\"command\": \"say done\"}]}}"),
    ] {
        let ground = Ground::new();
        ground.write(file, own);
        ground.prints(&["install", client]);
        assert!(
            ["// Mine.", "/* none yet */", "// later"]
                .iter()
                .all(|comment| ground.read(file).contains(comment) == own.contains(comment))
        );
        ground.prints(&["install", client, "--fail-open"]);
        ground.prints(&["uninstall"]);
        assert_eq!(ground.read(file), own);
    }
    let ground = Ground::new();
    ground.write(CLAUDE_SETTINGS, "{\"hooks\": {\"Stop\": []}}");
    ground.prints(&["install", "claude"]);
    ground.change_settings(CLAUDE_SETTINGS, |settings| settings["added"] = json!(1));
    ground.prints(&["uninstall"]);
    assert_eq!(ground.settings(CLAUDE_SETTINGS), json!({"hooks": {"Stop": []}, "added": 1}));
}

#[test]
fn a_character_that_only_looks_like_json_is_named() {
    let ground = Ground::new();
    for (settings, cause) in [
        ("{\u{3000}\"a\":1}", "full-width space"),
        ("{\n“a”:1}", "curly quote “"),
        ("{\"a\"：1}", "full-width character ："),
        (r#"{"a":"C:\Users"}"#, "lone backslash"),
    ] {
        ground.write(CLAUDE_SETTINGS, settings);
        let said = text(&ground.monban(&["install", "claude"]).stderr);
        assert!(said.contains(cause) && ground.read(CLAUDE_SETTINGS) == settings, "{said}");
    }
}

#[test]
fn a_comment_is_named_as_the_cause_where_the_client_takes_none() {
    let ground = Ground::new();
    ground.write(CLAUDE_SETTINGS, "{\n  \"url\": \"http://a\" // mine\n}\n");
    let output = ground.monban(&["install", "claude"]);
    assert!(
        !output.status.success() && text(&output.stderr).contains("line 2 has a comment"),
        "{}",
        text(&output.stderr)
    );
}

#[test]
fn install_and_uninstall_say_what_a_user_would_not_expect() {
    let ground = Ground::new();
    assert!(ground.prints(&["install", "claude", "--project"]).contains("started in a subfolder does not load"));
    ground.prints(&["install", "claude", "--unattended"]);
    ground.bash("git push origin main");
    let said = ground.prints(&["uninstall"]);
    assert!(
        ["uninstall claude --project", "~/.local/state/monban", "config.toml stays"]
            .iter()
            .all(|words| said.contains(words)),
        "{said}"
    );
}
