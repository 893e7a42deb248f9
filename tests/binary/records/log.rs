use serde_json::json;

use crate::support::{Client, Ground, token};

#[test]
fn every_verdict_but_allow_is_logged_with_credentials_masked() {
    let ground = Ground::new();
    ground.bash("ls");
    ground.bash(&format!("git push https://dev:{}@example.invalid/a.git main", token()));
    ground.bash_as(Client::Codex, "sed -i 1d README.md");
    ground.hook(&ground.edit_as(Client::Claude, "a.py", &token()));
    assert_eq!(ground.sh(&format!("grep -rl {} ~/.local || true", token())), "");
    for (filter, count) in [
        (&[][..], 3),
        (&["--guard", "git_push"], 1),
        (&["--agent", "codex"], 1),
        (&["--verdict", "deny"], 2),
        (&["--here", "--since", "1h"], 3),
        (&["-n", "2"], 2),
    ] {
        assert_eq!(ground.count(&[&["log", "--json"], filter].concat()), count, "{filter:?}");
    }
    assert_eq!(
        ground.json(&["log", "--summary", "--json"]),
        json!({"git_push": {"deny": 1}, "in_place": {"ask": 1}, "secret_content": {"deny": 1}})
    );
    assert!(ground.prints(&["log"]).contains("Bash sed -i 1d README.md"));
    assert_eq!(ground.sh("find ~/.local/state/monban \\( -perm -040 -o -perm -004 \\)"), "");
}

#[test]
fn the_log_is_bounded_and_outlives_half_a_line() {
    let ground = Ground::new();
    for _ in 0..3 {
        ground.write(ground.state().join("log/current.jsonl"), "x".repeat(2 << 20));
        ground.bash("cat .env");
    }
    assert_eq!(ground.sh("ls ~/.local/state/monban/log"), "current.jsonl\nlock\nprevious.jsonl\n");
    ground.sh("printf '{\"v\":1,\"ti' >> ~/.local/state/monban/log/current.jsonl");
    ground.bash("cat .env");
    assert_eq!(ground.count(&["log", "--json"]), 2);
}
