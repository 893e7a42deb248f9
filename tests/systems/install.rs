use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::desk::{Desk, PROGRAM, monban};

const CLIENTS: [&str; 5] = ["claude", "codex", "gemini", "copilot", "cursor"];

fn copy_into(folder: &Path) -> PathBuf {
    fs::create_dir_all(folder).unwrap();
    fs::copy(monban(), folder.join(PROGRAM)).unwrap();
    folder.join(PROGRAM)
}

fn registered_program(desk: &Desk) -> PathBuf {
    let text = desk.read(desk.home.join(".claude/settings.json"));
    let settings: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    shell_words::split(command).unwrap().remove(0).into()
}

#[test]
fn a_binary_under_spaces_and_japanese_is_registered_proved_and_removed() {
    let desk = Desk::new();
    let program = copy_into(&desk.home.join("my tools"));
    let settings = "\u{feff}{\r\n  \"model\": \"any\"\r\n}\r\n";
    desk.write(desk.home.join(".claude/settings.json"), settings);
    for client in CLIENTS {
        desk.run(&program, &["install", client]);
    }
    assert_eq!(registered_program(&desk), program);
    for client in CLIENTS {
        let report = desk.command(&program).args(["doctor", client, "--json"]).output().unwrap();
        let report = String::from_utf8_lossy(&report.stdout);
        assert!(report.contains("\"denies\"") && !report.contains("not_denied"), "{client}: {report}");
    }
    desk.run(&program, &["doctor", "claude"]);

    let before = desk.read(desk.home.join(".claude/settings.json"));
    desk.run(&program, &["install", "claude"]);
    assert_eq!(desk.read(desk.home.join(".claude/settings.json")), before);
    desk.run(&program, &["uninstall"]);
    assert_eq!(desk.read(desk.home.join(".claude/settings.json")), settings);
    assert!(!desk.home.join(".copilot/hooks/monban.json").exists());
}

#[test]
fn a_registration_outlasts_the_package_and_follows_its_upgrade() {
    let desk = Desk::new();
    let packages = desk.home.join("node_modules");
    let program = copy_into(&packages.join("monban-any/bin"));
    desk.run(&program, &["install", "claude", "--dry-run"]);
    assert!(!desk.home.join(".local/share").exists() && !desk.home.join("AppData/Local/monban/bin").exists());

    desk.run(&program, &["install", "claude"]);
    let kept = registered_program(&desk);
    fs::write(&kept, "an older version").unwrap();
    desk.run(&program, &["install", "claude"]);
    assert_eq!(registered_program(&desk), kept);

    fs::remove_dir_all(packages).unwrap();
    desk.run(&kept, &["doctor", "claude"]);
}

#[test]
fn doctor_names_a_binary_that_has_gone() {
    let desk = Desk::new();
    let program = copy_into(&desk.home.join("bin"));
    desk.run(&program, &["install", "claude"]);
    fs::remove_file(program).unwrap();
    let report = desk.command(monban()).args(["doctor", "claude", "--json"]).output().unwrap();
    assert!(!report.status.success() && String::from_utf8_lossy(&report.stdout).contains("dead_path"));
}
