use serde_json::json;

use crate::support::{CLIENTS, Client, Ground};

/// The check counts its runs outside the checkout.
fn gated(before: &str, run: &str, more: &str) -> Ground {
    let ground =
        Ground::with_policy(&format!("[[gate]]\nbefore = \"{before}\"\nrun = 'echo >> ~/runs; {run}'\n{more}"));
    ground.trust_policy();
    ground.write("../runs", "");
    ground
}

fn runs(ground: &Ground) -> usize {
    ground.read("../runs").len()
}

#[test]
fn a_failing_check_denies_with_the_end_of_its_output() {
    let ground = gated("push", "seq 100; exit 3", "");
    for client in CLIENTS {
        let event = ground.call(client, "Bash", json!({"command": "git push --no-verify"}));
        for answer in [ground.hook(&event), ground.hook(&event)] {
            assert!(
                answer.decision() == "deny"
                    && answer.reason().contains("exit code 3")
                    && answer.reason().contains("99\n100"),
                "{}",
                answer.0
            );
        }
    }
    assert_eq!(runs(&ground), 2);
    ground.expect("allow", &["git commit -m x", "git push --dry-run", "git push origin :develop"]);
}

#[test]
fn a_pass_is_remembered_for_that_exact_content() {
    let ground = gated("commit", "test -f README.md", "");
    ground.expect("allow", &["git commit -m x", "cd src && git commit -m y"]);
    assert_eq!(runs(&ground), 1);
    ground.write("src/app.py", "changed");
    ground.expect("allow", &["git commit -am x"]);
    assert_eq!(runs(&ground), 2);
}

#[test]
fn a_check_runs_only_where_it_can_vouch_for_the_call() {
    let ground = gated("commit", "true", "");
    assert!(ground.bash("echo x >> README.md && git commit -am x").reason().contains("separate call"));
    ground.expect("deny git_push", &["git commit -m x && git push origin main"]);
    ground.expect("ask gate", &["git commit -m x && dropdb a"]);
    ground.expect("allow", &["cd \"$TMPDIR\" && git init a && cd a && git commit -m x"]);
    assert!(ground.monban(&["check", "git commit -m x"]).status.success());
    assert_eq!(runs(&ground), 0);
    let mut from_elsewhere = ground.call(
        Client::Claude,
        "Bash",
        json!({"command": "echo m > \"$TMPDIR/m\"; git -C project commit -F \"$TMPDIR/m\""}),
    );
    from_elsewhere["cwd"] = json!(ground.home);
    assert_eq!((ground.hook(&from_elsewhere).decision(), runs(&ground)), ("allow", 1));
}

#[test]
fn a_check_that_takes_too_long_is_ended_with_all_that_it_started() {
    let ground = gated("push", "sleep 300 & echo $! > ~/pid; wait", "timeout = 1\n");
    assert!(ground.bash("git push").reason().contains("timed out"));
    let state = ground.sh("ps -o stat= -p \"$(cat ~/pid)\" || true");
    assert!(state.trim().is_empty() || state.trim().starts_with('Z'), "{state}");
}
