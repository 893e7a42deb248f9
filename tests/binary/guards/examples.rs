//! The examples in the guards' descriptors, and the safe ways that their stops offer.

use serde_json::Value;

use crate::support::Ground;

#[test]
fn every_example_gets_its_verdict_and_every_safe_way_passes() {
    let guards = Ground::empty().json(&["guards", "--json"]);
    // A trial changes nothing, so the examples that need no preparation share one project.
    let plain = Ground::new();
    let mut faults = Vec::new();
    for guard in guards.as_array().unwrap() {
        for example in guard["examples"].as_array().unwrap() {
            let own = prepared(example);
            let found = faults_of(own.as_ref().unwrap_or(&plain), &guard["name"], example);
            faults.extend(found.iter().map(|fault| format!("{} {}: {fault}", guard["name"], example["command"])));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn prepared(example: &Value) -> Option<Ground> {
    let (policy, setup) = (example["policy"].as_str(), example["setup"].as_str());
    policy.or(setup)?;
    let ground = Ground::new();
    if let Some(policy) = policy {
        ground.write(".monban.toml", policy);
        ground.trust_policy();
    }
    if let Some(setup) = setup {
        ground.sh(setup);
    }
    Some(ground)
}

fn faults_of(ground: &Ground, guard: &Value, example: &Value) -> Vec<String> {
    let check = |command: &str| ground.json(&["check", "--json", command]);
    let result = check(example["command"].as_str().unwrap());
    let findings: Vec<_> = result["findings"].as_array().unwrap().iter().filter(|own| own["guard"] == *guard).collect();
    let is_by_guard = findings.iter().any(|finding| finding["verdict"] == example["verdict"]);
    if result["verdict"] != example["verdict"] || !(is_by_guard || example["verdict"] == "allow") {
        return vec![format!("expected {}, got {}", example["verdict"], result["findings"])];
    }

    let safe_way = example["safe_way"].as_str();
    let advice = findings.iter().filter_map(|finding| finding["instead"].as_str());
    let (with_gaps, whole): (Vec<_>, Vec<_>) = advice.flat_map(quoted_commands).partition(|text| text.contains('…'));
    let is_filled = |text: &str| safe_way.is_some_and(|way| text.split('…').all(|piece| way.contains(piece)));
    let unfilled =
        with_gaps.into_iter().filter(|text| !is_filled(text)).map(|text| format!("no safe_way fills `{text}`"));
    let stopped = whole.into_iter().chain(safe_way).filter_map(|command| {
        let result = check(command);
        let is_stopped = result["verdict"] == "ask" || result["verdict"] == "deny";
        is_stopped.then(|| format!("the safe way `{command}` is stopped: {}", result["findings"]))
    });
    unfilled.chain(stopped).collect()
}

/// The commands between backticks, but for options and for monban's own, which are the user's to run.
fn quoted_commands(advice: &str) -> impl Iterator<Item = &str> {
    let quoted = advice.split('`').skip(1).step_by(2);
    quoted.filter(|text| text.contains(' ') && !text.starts_with(['-', '[']) && !text.starts_with("monban "))
}
