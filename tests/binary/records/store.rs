//! The store under strain, and its formats.

use std::time::Duration;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{BACK_UP, code_in};
use crate::support::{Answer, Client, Ground, MONBAN, shipped};

#[test]
fn thirty_two_hooks_at_once_lose_nothing() {
    let ground = Ground::new();
    (0..32).for_each(|n| ground.write(format!("{n}.txt"), n.to_string()));
    let event = |n| {
        let mut event =
            ground.call(Client::Claude, "Bash", json!({"command": format!("sed -i 1d {n}.txt; echo >> README.md")}));
        event["session_id"] = json!(format!("s{n}"));
        event
    };
    ground.at_once((0..32).map(event));
    assert_eq!(
        [&["log", "--json"][..], &["claims", "--json"], &["undo", "--list", "--json"]]
            .map(|listing| ground.count(listing)),
        [32, 64, 32]
    );
}

#[test]
fn one_approval_is_used_exactly_once() {
    let ground = Ground::new();
    ground.prints(&["approve", code_in(ground.bash_as(Client::Codex, "dropdb a").reason()).unwrap(), "--yes"]);
    let answers = ground.at_once((0..32).map(|_| ground.call(Client::Codex, "Bash", json!({"command": "dropdb a"}))));
    assert_eq!(answers.iter().filter(|answer| answer.decision() == "allow").count(), 1);
}

#[test]
fn a_hook_that_is_killed_leaves_state_that_the_next_one_reads() {
    let ground = Ground::with_policy("[[remind]]\npaths = [\"work/**\"]\nmessage = \"m\"\n");
    ground.user_policy(BACK_UP);
    for round in 0..40 {
        (0..20).for_each(|n| ground.write(format!("work/{n}"), format!("{round} {n}")));
        let mut child = ground.start_hook(&ground.call(Client::Claude, "Bash", json!({"command": "rm work/*"})));
        drop(child.stdin.take());
        std::thread::sleep(Duration::from_micros(round * round * 25));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for backup in ground.json(&["undo", "--list", "--json"]).as_array().unwrap() {
        ground.prints(&["undo", "--yes", backup["id"].as_str().unwrap()]);
    }
    let before = ground.snapshot();
    assert_eq!(ground.ask_then_run("rm -r work").decision(), "context");
    ground.prints(&["undo"]);
    assert_eq!(ground.snapshot(), before);
    assert!(ground.count(&["log", "--json"]) > 0 && ground.count(&["claims", "--json"]) == 20);
}

#[test]
fn without_a_writable_store_denials_deny_and_backup_asks() {
    let ground = Ground::dirty();
    ground.user_policy(BACK_UP);
    // No file can grow, as on a full disk. Permissions would not hold for root.
    let on_full_disk = |command: &str| {
        let event = ground.call(Client::Claude, "Bash", json!({"command": command})).to_string();
        let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" hook";
        Answer::of(&crate::support::feed(ground.command("sh").args(["-c", script, MONBAN]), event.as_bytes()))
            .decision()
            .to_owned()
    };
    let commands = ["git push origin main", "sed -i 1d README.md", "rm drafts/plan.md", "rm README.md"];
    assert_eq!(commands.map(on_full_disk), ["deny", "ask", "ask", "allow"]);
    ground.sh("rm -r ~/.local/state; touch ~/.local/state");
    assert_eq!(commands.map(|command| ground.bash(command).decision().to_owned()), ["deny", "ask", "ask", "allow"]);
}

/// `tests/data/state-v1` is what version 1 wrote. Every later release must pass this with those files unchanged.
#[test]
fn the_state_of_version_1_opens_whole() {
    let ground = Ground::with_policy("[in_place]\naction = \"off\"\n");
    let (fixture, project) = (shipped("tests/data/state-v1"), ground.project.to_str().unwrap());
    let repository =
        hex::encode(Sha256::new().chain_update((project.len() as u64).to_le_bytes()).chain_update(project).finalize());
    for entry in walkdir::WalkDir::new(&fixture).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let content = std::fs::read_to_string(entry.path()).unwrap();
        let content = content
            .replace("/home/dev", ground.home.to_str().unwrap())
            .replace("2026-01-01T00:00:00Z", &jiff::Timestamp::now().to_string());
        let name =
            entry.path().strip_prefix(&fixture).unwrap().to_str().unwrap().replace("REPOSITORY", &repository[..32]);
        ground.write(ground.state().join(name), content);
    }
    let log = ground.json(&["log", "--json"]);
    assert_eq!((&log[0]["guards"], &log[0]["call"]), (&json!(["infrastructure"]), &json!("dropdb shop")));
    assert!(ground.prints(&["approve"]).contains("dropdb shop"));
    assert!(ground.prints(&["claims"]).contains("notes.txt"));
    ground.expect("allow", &["sed -i 1d missing"]);
    ground.prints(&["undo"]);
    assert_eq!([ground.read("notes.txt"), ground.read("link")], ["saved by version 1\n"; 2]);
    assert_eq!(ground.snapshot()[std::path::Path::new("notes.txt")].1 & 0o777, 0o640);
}
