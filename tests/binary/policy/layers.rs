//! Which files bear on a folder, how they add up, and what needs trust.

use serde_json::{Value, json};

use crate::support::Ground;

const USER: &str = "
[git_push]
protected = ['main', 'master', 'staging']
[secret_paths]
paths = ['vault/']
[scope]
write = ['src/**']
[branch]
names = ['me/*']
[checklist]
files = ['TODO.md']
subagents = true
";

/// What is in force, without where it came from.
fn in_force(ground: &Ground) -> Vec<Value> {
    let rules = ground.rules_in(".");
    let rules = rules["rules"].as_array().unwrap().iter();
    rules.map(|rule| json!([rule["table"], rule["action"], rule["settings"]])).collect()
}

#[test]
fn every_loosening_is_ignored_until_it_is_trusted() {
    let ground = Ground::new();
    ground.user_policy(USER);
    let before = in_force(&ground);
    let guards = "git_push overwrite in_place secret_paths secret_content data_loss system production infrastructure
        tamper claims scope branch checklist";
    let switched_off = guards.split_whitespace().map(|guard| format!("[{guard}]\naction = 'off'"));
    let others = [
        "wrappers = ['rm']",
        "[git_push]\naction = 'ask'",
        "[git_push]\nforce_with_lease = 'ask'",
        "[in_place]\naction = 'backup'",
        "[secret_paths]\nexcept = ['.env']",
        "[production]\nnames = []",
        "[checklist]\nmax_blocks = 0",
        "[checklist]\nwhen = 'edited'",
        "[checklist]\nsubagents = false",
        "[backup]\nenabled = false",
        "[backup]\nmax_call_mb = 0",
        "[backup]\nmax_total_mb = 4000000",
        "[backup]\nkeep_days = 0",
    ];
    for loosening in switched_off.chain(others.map(String::from)) {
        ground.write(".monban.toml", &loosening);
        assert_eq!(in_force(&ground), before, "{loosening}");
        assert_eq!(ground.rules_in(".")["ignored"].as_array().unwrap().len(), 1, "{loosening}");
        ground.trust_policy();
        assert_ne!(in_force(&ground), before, "{loosening}");
    }
}

#[test]
fn an_untrusted_file_cannot_loosen_a_later_layer() {
    let ground = Ground::with_policy("[scope]\naction = 'off'");
    ground.user_policy("[project.'~/project'.scope]\nwrite = ['src/**']");
    assert_eq!(ground.action_in(".", "scope"), "deny");
}

#[test]
fn lists_are_united_and_only_trust_drops_the_built_in_names() {
    let ground = Ground::with_policy("[git_push]\nprotected = ['develop']");
    let protected = || ground.table_in(".", "git_push")[0]["settings"]["protected"].clone();
    assert_eq!(protected(), json!(["main", "master", "develop"]));
    ground.trust_policy();
    assert_eq!(protected(), json!(["develop"]));
    ground.user_policy("[git_push]\nprotected = ['trunk']");
    assert_eq!(protected(), json!(["trunk", "develop"]));
    ground.user_policy("[project.'~/project'.git_push]\nprotected = []");
    assert_eq!(protected(), json!([]));
}

#[test]
fn trust_is_for_those_settings_in_that_repository() {
    let loose = "[in_place]\naction = 'backup'\n";
    let ground = Ground::with_policy(loose);
    ground.trust_policy();
    ground.write(".monban.toml", format!("# a comment\n{loose}[[remind]]\npaths = ['a']\nmessage = 'b'\n"));
    assert_eq!(ground.action_in("src", "in_place"), "backup");

    ground.write(".monban.toml", format!("{loose}[overwrite]\naction = 'off'\n"));
    assert_eq!([ground.action_in(".", "in_place"), ground.action_in(".", "overwrite")], ["backup", "ask"]);
    ground.write(".monban.toml", "[in_place]\naction = 'off'\n");
    assert_eq!(ground.action_in(".", "in_place"), "ask");

    ground.write(".monban.toml", loose);
    ground.sh("git add .monban.toml && git commit -qm policy && git clone -q . ../clone && git worktree add -q ../tree
        mkdir ../forged && cp ../tree/.git .monban.toml ../forged");
    let actions = ["../tree", "../clone", "../forged"].map(|folder| ground.action_in(folder, "in_place"));
    assert_eq!(actions, ["backup", "ask", "ask"]);

    ground.prints(&["trust", "--revoke"]);
    assert_eq!(ground.action_in("../tree", "in_place"), "ask");
}

#[test]
fn the_policy_is_found_from_anywhere_in_the_project() {
    let ground = Ground::with_policy("[tamper]\naction = 'deny'");
    ground.sh("git worktree add -q ../older develop && git worktree add -q .claude/worktrees/inner main
        git init -q vendor/nested && ln -s project/src ../link && git init -q ../other");
    ground.write("docs/.monban.toml", "[tamper]\naction = 'ask'");
    for folder in ["src", "docs", "../older/src", ".claude/worktrees/inner", "vendor/nested", "../link"] {
        assert_eq!(ground.action_in(folder, "tamper"), "deny", "{folder}");
    }
    assert_eq!(ground.rules_in(".claude/worktrees/inner")["files"].as_array().unwrap().len(), 1);
    assert_eq!(ground.action_in("../other", "tamper"), "ask");
}

#[test]
fn a_policy_above_a_repository_counts_only_inside_another() {
    let ground = Ground::with_policy("[in_place]\naction = 'off'\n[[gate]]\nbefore = 'push'\nrun = 'true'");
    ground.trust_policy();
    ground.write("../.monban.toml", "[tamper]\naction = 'deny'");
    ground.sh("git init -q .. && git init -q vendor/nested");
    assert_eq!([ground.action_in(".", "tamper"), ground.action_in("..", "tamper")], ["ask", "deny"]);
    assert_eq!([ground.action_in(".", "in_place"), ground.action_in("vendor/nested", "in_place")], ["off", "ask"]);
    assert_eq!(ground.table_in("vendor/nested", "gate"), [json!(null); 0]);
}

#[test]
fn an_exception_is_for_its_project_and_has_the_last_word() {
    let ground = Ground::with_policy("[git_push]\naction = 'deny'\n[scope]\nwrite = ['src/**']");
    ground.sh("git worktree add -q ../tree && git init -q ../other && git init -q vendor/nested");
    for named in ["~/project", "~/project/", "~/pro*", ground.project.to_str().unwrap()] {
        ground.user_policy(&format!("[project.'{named}']\ngit_push.action = 'off'\nscope.action = 'off'"));
        let actions =
            ["src", "../tree", "../other", "vendor/nested"].map(|folder| ground.action_in(folder, "git_push"));
        assert_eq!(actions, ["off", "off", "deny", "deny"], "{named}");
        assert!(ground.table_in(".", "scope").is_empty());
    }
}

#[test]
fn the_users_gates_wait_for_trust_unless_written_for_the_project() {
    let ground = Ground::new();
    ground
        .user_policy("[[gate]]\nbefore = 'push'\nrun = 'a'\n[[project.'~/project'.gate]]\nbefore = 'push'\nrun = 'b'");
    let trusted =
        || Vec::from_iter(ground.table_in(".", "gate").iter().map(|gate| gate["settings"]["trusted"].clone()));
    assert_eq!(trusted(), [false, true]);
    ground.trust_policy();
    assert_eq!(trusted(), [true, true]);
}
