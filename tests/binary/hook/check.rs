use serde_json::json;

use crate::support::{Ground, text};

#[test]
fn check_shows_effects_verdict_guard_and_the_safe_way() {
    let ground = Ground::new();
    let output = ground.monban(&["check", "mv README.md config.yml && git push origin HEAD:main"]);
    assert_eq!(output.status.code(), Some(1));
    for part in [
        "README.md → config.yml",
        "origin refs/heads/main",
        "deny",
        "[git_push]",
        "[overwrite]",
        "cp config.yml config.yml.bak",
    ] {
        assert!(text(&output.stdout).contains(part), "{part}\n{}", text(&output.stdout));
    }
    assert!(!text(&output.stdout).contains('\u{1b}'));
}

#[test]
fn check_changes_nothing_and_speaks_json() {
    let ground = Ground::dirty();
    assert!(ground.monban(&["check", "rm", "-f", "drafts/plan.md"]).status.success());
    assert_eq!(
        ground.json(&["check", "--json", "rm drafts/plan.md"]),
        json!({"verdict": "allow", "findings": [], "saved": ["drafts/plan.md"],
            "effects": [{"kind": "run", "target": "rm"}, {"kind": "delete", "target": "drafts/plan.md"}]})
    );
    assert!(!ground.state().exists());
}

#[test]
fn check_does_not_print_what_a_secret_file_holds() {
    let output = Ground::new()
        .monban(&["check", "source .env; echo $API_TOKEN; $API_TOKEN; cat $API_TOKEN; git push origin $(cat .env)"]);
    assert!(
        text(&output.stdout).contains("[secret_paths]") && !text(&output.stdout).contains("hush"),
        "{}",
        text(&output.stdout)
    );
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let ground = Ground::new();
    let errors = ground.sh(&format!(
        "for c in 'check ls' rules man --help 'completions zsh'; do {{ sleep 0.05; {} $c; }} 2>&3 | true; done 3>&1",
        crate::support::MONBAN
    ));
    assert_eq!(errors, "");
}

#[test]
fn check_names_a_gate_and_does_not_run_it() {
    let ground = Ground::with_policy("[[gate]]\nbefore = 'push'\nrun = 'touch ~/ran; false'");
    ground.trust_policy();
    assert!(ground.prints(&["check", "git push"]).contains("The gate `touch ~/ran; false` would have to pass first"));
    let gates = |command| ground.json(&["check", "--json", command])["gates"].clone();
    assert_eq!(gates("git push"), json!(["touch ~/ran; false"]));
    assert!(gates("git status").is_null() && gates("git push origin main").is_null());
    assert!(!ground.home.join("ran").exists());
}
