//! Generated calls are really run, in a temporary folder, to see that they do what monban predicted.

mod control;
mod files;
mod git_losses;
mod powershell;
mod push;
mod tasks;
mod zsh;

use fastrand::Rng;

use crate::support::Ground;

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

impl Ground {
    /// Each effect's kind and target.
    fn predict(&self, command: &str) -> Vec<(String, String)> {
        let report = self.json(&["check", "--json", command]);
        let field = |effect: &serde_json::Value, key: &str| effect[key].as_str().unwrap().to_owned();
        report["effects"]
            .as_array()
            .unwrap()
            .iter()
            .map(|effect| (field(effect, "kind"), field(effect, "target")))
            .collect()
    }
}
