//! Putting monban in place, and proving that it runs.

mod backstop;
mod clients;
mod doctor;
mod hook_managers;
mod install;
mod replay;

use serde_json::Value;

use crate::support::Ground;

pub const CLAUDE_SETTINGS: &str = "../.claude/settings.json";
pub const CODEX_HOOKS: &str = "../.codex/hooks.json";

impl Ground {
    pub fn settings(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn change_settings(&self, path: &str, change: impl FnOnce(&mut Value)) {
        let mut settings = self.settings(path);
        change(&mut settings);
        self.write(path, settings.to_string());
    }

    /// The ids of the checks that fail. Each must come with its fix, and with a failing exit code.
    pub fn faults_in(mut doctor: std::process::Command) -> Vec<String> {
        let output = doctor.arg("--json").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let failed: Vec<_> =
            report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == "failure").collect();
        assert_eq!(output.status.success(), failed.is_empty());
        assert!(failed.iter().all(|check| check["fix"].is_string()), "{report}");
        let mut ids: Vec<_> = failed.iter().map(|check| check["id"].as_str().unwrap().to_owned()).collect();
        ids.dedup();
        ids
    }
}

#[test]
fn every_line_of_help_has_japanese() {
    let ground = crate::support::Ground::empty();
    let help = |arguments: &[&str]| {
        let output =
            ground.command(crate::support::MONBAN).env("LANG", "ja_JP.UTF-8").args(arguments).arg("--help").output();
        crate::support::text(&output.unwrap().stdout)
    };
    let overview = help(&[]);
    let listed = overview.lines().skip_while(|line| *line != "コマンド:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(names.contains(&"undo"), "{overview}");
    for page in names.into_iter().map(|name| help(&[name])).chain([overview.clone()]) {
        // A list of values holds only names.
        let is_prose =
            |line: &str| line.trim().contains("  ") && !line.trim().starts_with("- ") && !line.contains("values");
        assert!(page.contains("使い方") && !page.lines().any(|line| is_prose(line) && line.is_ascii()), "{page}");
    }
}
