//! What a teammate meets in a fresh clone.

use serde_json::{Value, json};

use crate::support::{Client, Ground, text};

fn start(ground: &Ground) -> Value {
    ground.hook(&ground.event(Client::Claude, "SessionStart", json!({"source": "startup"}))).0
}

#[test]
fn the_session_and_each_stop_that_trust_would_lift_are_told() {
    let ground = Ground::with_policy("[in_place]\naction = \"off\"\n");
    let told = start(&ground);
    assert!(told["systemMessage"].as_str().unwrap().contains("monban trust"), "{told}");
    assert!(told["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains("in_place.action"));
    assert!(ground.bash("sed -i 1d README.md").reason().contains("monban trust"));
    assert!(!ground.bash("git push origin main").reason().contains("monban trust"));

    let trusting = Ground::with_policy("[in_place]\naction = \"off\"\n");
    trusting.trust_policy();
    assert_eq!(start(&trusting), Value::Null);
}

#[test]
fn a_new_item_leaves_the_trusted_ones_in_force() {
    let except = |items: &str| format!("[secret_paths]\nexcept = [{items}]\n");
    let ground = Ground::with_policy(&except(r#""a/*", "!a/.env.live", "b/.env""#));
    for path in ["a/.env", "a/.env.live", "b/.env", "c/.env"] {
        ground.write(path, format!("TOKEN={}\n", crate::support::token()));
    }
    ground.trust_policy();
    ground.write(".monban.toml", except(r#""c/.env", "b/.env", "a/*", "!a/.env.live", "d""#));
    ground.expect("allow", &["cat a/.env", "cat b/.env"]);
    ground.expect("deny secret_paths", &["cat c/.env", "cat a/.env.live"]);
    assert_eq!(ground.json(&["rules", "--json"])["ignored"][0]["value"], json!(["c/.env", "d"]));
    // Without the line that limited it, the first item would allow more than the user saw.
    ground.write(".monban.toml", except(r#""a/*", "b/.env""#));
    ground.expect("deny secret_paths", &["cat a/.env.live"]);
}

#[test]
fn a_branch_older_than_the_policy_keeps_the_teams_rules() {
    let ground = Ground::new();
    ground.expect("allow", &["make deploy"]);
    ground.sh("git switch -q main");
    ground.write(".monban.toml", "[[command]]\nmatch = [\"make deploy\"]\n");
    ground.sh("git add .monban.toml; git commit -qm policy; git push -q; git switch -q develop");
    ground.expect("deny command", &["make deploy", "make deploy"]);
    assert!(start(&ground)["systemMessage"].as_str().unwrap().contains("origin/main"));
    ground.sh("git switch -qc feature/free main; git rm -q .monban.toml; git commit -qm 'no policy'");
    ground.expect("allow", &["make deploy"]);
}

#[test]
fn a_stale_instruction_file_is_found_and_renewed() {
    let ground = Ground::with_policy("[branch]\nnames = [\"fix/*\"]\n");
    let check = || ground.monban(&["instructions", "--check"]);
    assert_eq!(check().status.code(), Some(1));
    let own = |section: &str| format!("# Agents\n\n{section}\nOur own words.\n\n- An item\n").replace('\n', "\r\n");
    ground.write("AGENTS.md", own(&ground.prints(&["instructions"])));
    assert!(check().status.success());

    ground.write(".monban.toml", "[branch]\nnames = [\"task/*\"]\n");
    assert!(check().status.code() == Some(1) && text(&check().stdout).contains("task/*"));
    ground.prints(&["instructions", "--write"]);
    assert_eq!(ground.read("AGENTS.md"), own(&ground.prints(&["instructions"])));
    ground.user_policy("language = \"ja\"\n[overwrite]\naction = \"off\"\n");
    assert!(check().status.success());
}

#[test]
fn the_first_policy_overrides_nothing_of_the_users() {
    for locale in ["C.UTF-8", "ja_JP.UTF-8"] {
        let ground = Ground::new();
        assert!(
            ground.command(crate::support::MONBAN).arg("init").env("LANG", locale).output().unwrap().status.success()
        );
        ground.user_policy("language = \"en\"\n[git_push]\nprotected = [\"main\"]\n");
        ground.expect("allow", &["git push origin HEAD:master"]);
        assert_eq!(ground.json(&["rules", "--json"])["language"], "en");
    }
}
