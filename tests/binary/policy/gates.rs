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

/// `status` is "good" on the current branch and "bad" on the branch `bad`.
fn with_a_bad_branch() -> Ground {
    let ground = gated("push", "grep -q good status && test -f node_modules/a && test -f .env", "");
    ground.write("node_modules/a", "");
    ground.sh("echo good > status; git add -A; git commit -qm good
        git switch -qc bad; echo bad > status; git commit -qam bad; git switch -q -");
    ground
}

#[test]
fn a_push_is_checked_by_the_commit_that_it_sends() {
    let ground = with_a_bad_branch();
    ground.expect(
        "allow",
        &["git push", "git switch -c feature/new && git push -u origin HEAD", "git tag v1 && git push origin v1"],
    );
    ground.expect(
        "deny gate",
        &[
            "git push origin bad",
            "git push origin bad:feature/login",
            "git push origin HEAD bad",
            "git switch bad && git push -u origin HEAD",
            "git merge bad && git push",
            "./generate && git add -A && git commit -m x && git push",
            "git pull . bad; git push",
            "git cherry-pick bad && git push",
            "git rebase bad && git push",
            "git reset --soft bad && git push",
            "git switch -c feature/new bad && git push -u origin HEAD",
            "git branch -f develop bad && git push origin develop",
            "git tag v2 bad && git push origin v2",
            "git push origin \"$(./pick)\":refs/heads/develop",
        ],
    );
    ground.sh("git switch -q bad");
    ground.expect("allow", &["git push origin feature/login"]);
}

#[test]
fn only_a_fix_that_is_committed_counts() {
    let ground = with_a_bad_branch();
    ground.sh("git switch -q bad; echo good > status; echo note > notes.txt");
    assert!(ground.bash("git push origin bad").reason().contains("uncommitted work"));
    ground.expect("deny gate", &["git add notes.txt && git commit -m x && git push origin bad"]);
    ground.expect(
        "allow",
        &["git commit -am x && git push origin bad", "git add -A && git commit -m x && git push origin bad"],
    );
    ground.sh("git add status; echo bad again > status");
    ground.expect("allow", &["git commit -m x && git push origin bad"]);
    ground.expect("deny gate", &["git commit -am x && git push origin bad"]);
    assert_eq!(std::fs::read_dir(ground.root.join("tmp")).unwrap().count(), 0);
}

#[test]
fn a_gate_with_paths_or_in_a_subfolder_runs_when_its_part_changes() {
    let failing = |more: &str| format!("[[gate]]\nbefore = \"push\"\nrun = 'pwd; false'\n{more}");
    let ground = Ground::with_policy(&failing("paths = [\"src/**\"]\n"));
    ground.write("docs/.monban.toml", failing("[[gate]]\nbefore = \"commit\"\nrun = 'test ! -f draft'\n"));
    ground.sh("git add -A; git commit -qm policies; git push -q");
    ground.trust_policy();
    ground.sh("echo more >> README.md; git commit -qam readme");
    ground.expect("allow", &["git push", "git push origin HEAD:refs/heads/feature/new"]);

    ground.write("docs/draft", "");
    ground.expect("allow", &["git commit -m x"]);
    ground.expect("deny gate", &["git add docs && git commit -m x"]);
    ground.sh("mv docs/draft docs/page; git add docs; git commit -qm docs");
    assert!(ground.bash("git push").reason().contains("project/docs\n"));
    ground.sh("git push -q; git rm -q src/util.py; git commit -qm source");
    ground.expect("deny gate", &["git push", "git push origin HEAD:refs/heads/feature/new"]);
}

#[test]
fn the_policies_of_subfolders_are_tested_too() {
    let ground = Ground::new();
    ground.write("src/.monban.toml", "[[example]]\ncommand = \"git push origin main\"\nexpect = \"allow\"\n");
    let output = ground.monban(&["test"]);
    assert!(output.status.code() == Some(1) && crate::support::text(&output.stdout).contains("1 failed"));
}

#[test]
fn the_copy_has_refs_and_generated_files_and_its_packages_are_its_own() {
    let ground = gated(
        "push",
        "git diff --check origin/main...HEAD && test -f dist/a.js && grep -q good node_modules/@shop/lib/status",
        "",
    );
    ground.sh("mkdir -p lib node_modules/@shop; ln -s ../../lib node_modules/@shop/lib
        echo good > lib/status; git add -A; git commit -qm good; echo note > notes.txt");
    ground.expect("allow", &["git push"]);
    ground.sh("echo bad > lib/status; git commit -qam bad; echo good > lib/status");
    ground.expect("deny gate", &["git push"]);
}
