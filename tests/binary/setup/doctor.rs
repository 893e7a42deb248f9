use serde_json::{Value, json};

use super::CLAUDE_SETTINGS;
use crate::support::{Ground, MONBAN};

/// No client is on this `PATH`, so none is started.
fn faults(ground: &Ground, client: &str, folder: &str) -> Vec<String> {
    let mut doctor = ground.command(MONBAN);
    ground.sh(&format!("mkdir -p ~/bin; ln -sf \"$(command -v git)\" {MONBAN} ~/bin/"));
    doctor.args(["doctor", client]).current_dir(ground.project.join(folder)).env("PATH", ground.home.join("bin"));
    Ground::faults_in(doctor)
}

fn set(ground: &Ground, pointer: &str, value: Value) {
    ground.change_settings(CLAUDE_SETTINGS, |settings| {
        *settings.pointer_mut(&format!("/hooks/PreToolUse/0/{pointer}")).unwrap() = value
    });
}

/// Registers a script that calls itself monban.
fn impostor(ground: &Ground, script: &str) {
    ground.write("../other/monban", format!("#!/bin/sh\n{script}\n"));
    ground.sh("chmod +x ../other/monban");
    set(ground, "hooks/0/command", json!(format!("{}/other/monban hook --agent claude", ground.home.display())));
}

#[test]
fn each_fault_is_reported_by_its_cause() {
    type Fault = fn(&Ground);
    let cases: [(&[&str], Fault); 11] = [
        (&[], |_| {}),
        (&["not_registered"], |ground| _ = ground.prints(&["uninstall"])),
        (&["dead_path"], |ground| set(ground, "hooks/0/command", json!("/gone/monban hook --agent claude"))),
        (&["other_version"], |ground| {
            impostor(ground, &format!("[ $1 = hook ] && exec {MONBAN} \"$@\"; echo monban 0.0.1"))
        }),
        (&["not_denied"], |ground| impostor(ground, "")),
        (&["matcher"], |ground| set(ground, "matcher", json!("Bash|Edit"))),
        (&["hooks_off"], |ground| ground.write(".claude/settings.local.json", "{\"disableAllHooks\": true}")),
        (&["unreadable_settings"], |ground| ground.write(".claude/settings.json", "{")),
        (&["broken_policy"], |ground| ground.write(".monban.toml", "[git_push")),
        (&["untrusted_policy"], |ground| ground.write(".monban.toml", "[in_place]\naction = \"off\"")),
        (&["unwritable_state"], |ground| ground.write("../.local/state", "")),
    ];
    for (expected, fault) in cases {
        let ground = Ground::new();
        ground.prints(&["install", "claude"]);
        fault(&ground);
        assert_eq!(faults(&ground, "claude", "."), expected);
    }
}

#[test]
fn project_settings_are_not_loaded_from_a_subfolder() {
    let ground = Ground::new();
    ground.prints(&["install", "claude", "--project"]);
    assert_eq!([faults(&ground, "claude", "."), faults(&ground, "claude", "src")], [vec![], vec!["subfolder"]]);
}

#[test]
fn codex_needs_trust_and_its_hooks_feature() {
    let ground = Ground::new();
    ground.prints(&["install", "codex"]);
    assert_eq!(faults(&ground, "codex", "."), ["untrusted_hook"]);
    ground.write("../.codex/config.toml", "[features]\nhooks = false\n");
    assert_eq!(faults(&ground, "codex", "."), ["hooks_off"]);
}
