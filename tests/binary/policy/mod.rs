//! Policy files, the rules that they declare, and the subcommands about them.

mod advice;
mod allow;
mod as_meant;
mod checklist;
mod commands;
mod files;
mod first_day;
mod gates;
mod generated;
mod layers;
mod rules;

use serde_json::Value;

use crate::support::Ground;

/// A policy that uses every table.
const SAMPLE: &str = include_str!("sample.toml");

impl Ground {
    /// `monban rules --json` in a folder, by its path from the project's root.
    fn rules_in(&self, folder: &str) -> Value {
        let mut command = self.command(crate::support::MONBAN);
        let output = command.args(["rules", "--json"]).current_dir(self.project.join(folder)).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The rules of one table that are in force in a folder.
    fn table_in(&self, folder: &str, table: &str) -> Vec<Value> {
        let rules = self.rules_in(folder);
        rules["rules"].as_array().unwrap().iter().filter(|rule| rule["table"] == table).cloned().collect()
    }

    fn action_in(&self, folder: &str, table: &str) -> Value {
        self.table_in(folder, table)[0]["action"].clone()
    }
}
