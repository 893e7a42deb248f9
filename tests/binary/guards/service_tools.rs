//! The examples in each file that describes a service tool.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::{Ground, shipped};

#[derive(Deserialize)]
struct Description {
    programs: Vec<String>,
    /// The commands, by the verdict that they must get.
    examples: BTreeMap<String, Vec<String>>,
}

fn descriptions() -> impl Iterator<Item = Description> {
    fs::read_dir(shipped("src/sim/programs/services/tools")).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap_or_else(|error| panic!("{path:?}: {error}"))
    })
}

#[test]
fn each_example_gets_its_verdict() {
    let ground = Ground::new();
    let mut by_verdict = BTreeMap::<String, Vec<String>>::new();
    for description in descriptions() {
        assert!(!description.examples.is_empty(), "{:?} has no examples", description.programs);
        for (verdict, commands) in description.examples {
            by_verdict.entry(verdict).or_default().extend(commands);
        }
    }
    for (verdict, commands) in by_verdict {
        ground.expect(&verdict, &commands.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn the_manual_names_each_tool() {
    let manual = fs::read_to_string(shipped("docs/services.md")).unwrap();
    let mut missing: Vec<_> = descriptions().map(|description| description.programs[0].clone()).collect();
    missing.retain(|program| !manual.contains(&format!("`{program}`")));
    assert!(missing.is_empty(), "docs/services.md lacks {missing:?}");
}
