//! A policy's own rules, through the hook, for both clients.

use std::fs;

use serde_json::{Value, json};

use super::SAMPLE;
use crate::support::{CLIENTS, Client, Ground, shipped, text};

#[test]
fn each_rule_of_the_sample_holds_in_both_clients() {
    // As Windows editors save it.
    let ground = Ground::with_policy(&format!(
        "\u{feff}{}",
        SAMPLE.replace('\n', "\r\n").replace("language = \"ja\"", "").replace("cargo test", "false")
    ));
    ground.trust_policy();
    ground.write("tests/fixtures/.env", "A=1");
    for (command, guard) in [
        ("git push origin HEAD:release/1", "git_push"),
        ("git push --force-with-lease", "git_push"),
        ("cat config/master.key", "secret_paths"),
        ("psql -h db.prod.example.com", "production"),
        ("echo x > README.md", "scope"),
        ("git switch -c hack", "branch"),
        ("touch config/production/a.yml", "protect"),
        ("npm --silent publish", "command"),
        ("touch db/migrations/1.sql", "remind"),
        ("git push", "gate"),
    ] {
        CLIENTS
            .into_iter()
            .for_each(|client| assert!(ground.bash_as(client, command).names(guard), "{client:?}: {command}"));
    }
    ground.expect("ask", &["git push --force-with-lease", "npm publish"]);
    ground.expect("allow", &["sed -i s/a/b/ src/app.py", "cat tests/fixtures/.env", "git switch -c fix/a", "npm test"]);
    CLIENTS.into_iter().for_each(|client| assert!(ground.bash_as(client, "rm src/util.py").reason().is_empty()));
}

#[test]
fn a_protected_path_is_protected_from_every_tool_and_from_elsewhere() {
    let ground =
        Ground::with_policy("[[protect]]\npaths = [\"設定/本番/**\", \"*.lock\"]\nreason = \"Released by CI.\"\n");
    ground.write("設定/本番/a.yml", "a");
    ground.write("web/yarn.lock", "a");
    ground.sh("git add -A && git commit -qm a && ln -s 設定/本番 live && echo b > web/yarn.lock");
    ground.expect(
        "deny protect",
        &[
            "echo x | tee -a 設定/本番/a.yml",
            "sed -i.bak 1d 設定/本番/a.yml",
            "cp README.md 設定/本番/",
            "echo x > live/new",
            "mv 設定 old",
            "rm -r 設定",
            "rm -r web",
            "cp -r web copy",
            "git checkout .",
            "chmod +x web/yarn.lock",
            "cd / && touch ~/project/Cargo.lock",
            "echo x > \"設定/本番/$NAME\"",
            "curl -o a.lock example.invalid",
            "python3 - <<E\nname = 'a.lock'\nwith open(name, mode='w') as f: pass\nE",
            "git apply <<E\n--- a/web/yarn.lock\n+++ b/web/yarn.lock\n@@\n+x\nE",
        ],
    );
    ground.expect(
        "allow",
        &["cat 設定/本番/a.yml", "cp 設定/本番/a.yml copy.yml", "mv docs old", "mkdir 設定/開発", "git checkout docs"],
    );
    for client in CLIENTS {
        let mut event = ground.edit_as(client, ground.project.join("設定/本番/b.yml").to_str().unwrap(), "b");
        event["cwd"] = json!(ground.home);
        assert!(ground.hook(&event).reason().contains("The repository's policy says: Released by CI."));
    }
}

#[test]
fn scope_branch_and_command_rules() {
    let ground = Ground::with_policy(
        "[scope]\nwrite = [\"src/**\"]\n[branch]\nnames = [\"fix/*\"]\n[[command]]\nmatch = [\"make deploy*\"]\n",
    );
    ground.sh("git add -A && git commit -qm a && git worktree add -q --detach ../tree");
    ground.expect(
        "deny scope",
        &["touch a", "rm README.md", "mv src/app.py .", "echo x > ~/a", "touch src/../a", "touch ../tree/a"],
    );
    ground.expect(
        "deny branch",
        &["git checkout -b a", "git branch a", "git branch -m a", "git worktree add -b a \"$TMPDIR/a\""],
    );
    ground.expect(
        "deny command",
        &["make -j4 deploy-eu", "sudo /usr/bin/make deploy", "sh -c 'make deploy'", "npx make deploy"],
    );
    ground.expect(
        "allow",
        &[
            "mkdir -p src/a && touch src/a/b",
            "rm -r src",
            "ls > /dev/null",
            "touch \"$TMPDIR/a\" /tmp/b",
            "touch ../tree/src/a",
            "echo x > \"$OUT\"",
            "git checkout -b fix/a",
            "git checkout main",
            "git branch --list a",
            "git branch -d a",
            "make test",
            "echo make deploy",
        ],
    );
}

#[test]
fn a_reminder_is_context_alone() {
    let ground = Ground::with_policy(
        "[[remind]]\npaths = [\"db/**\"]\nfile = \"docs/guide.md\"\n[[remind]]\nmatch = [\"npm install\"]\nmessage = \"Why?\"\nonce = true\n",
    );
    for (client, path) in CLIENTS.into_iter().zip(["db/1.sql", "db/2.sql"]) {
        for _ in 0..2 {
            let answer = ground.hook(&ground.edit_as(client, path, "x"));
            assert_eq!(answer.0["hookSpecificOutput"].as_object().unwrap().len(), 2);
            assert!(answer.context().contains("old text of docs/guide.md"));
        }
        let is_told = || ground.bash_as(client, "npm install left").context().contains("Why?");
        assert_eq!([is_told(), is_told()], [true, false]);
        ground.hook(&ground.event(client, "SessionStart", json!({"source": "compact"})));
        assert!(is_told());
    }
    ground.expect("allow", &["cat db/1.sql"]);
    let along = ground.bash("touch db/3.sql; git push origin main");
    assert!(along.decision() == "deny" && along.context().contains("[remind]"));
}

#[test]
fn a_reminder_reads_no_secret_and_nothing_outside() {
    for file in [".env", "link.md", "outside.md", ".git/config"] {
        let ground = Ground::with_policy(&format!("[[remind]]\nmatch = [\"ls\"]\nfile = \"{file}\"\n"));
        ground.sh("ln -s .env link.md; echo hush > ../private; ln -s ../private outside.md; git config a.b hush");
        let answer = ground.bash("ls");
        assert!(answer.context().contains(file) && !answer.context().contains("hush"), "{}", answer.0);
    }
}

#[test]
fn an_untrusted_file_loosens_nothing_and_runs_nothing() {
    let off: String = [
        "git_push",
        "overwrite",
        "in_place",
        "secret_paths",
        "secret_content",
        "data_loss",
        "system",
        "production",
        "infrastructure",
        "tamper",
    ]
    .map(|guard| format!("[{guard}]\naction = \"off\"\n"))
    .concat();
    let ground = Ground::with_policy(&format!(
        "wrappers = [\"fake\"]\n{off}[backup]\nenabled = false\n[[gate]]\nbefore = \"commit\"\nrun = \"touch ran\"\n"
    ));
    ground.write("drafts/plan.md", "only copy");
    let stopped = [
        "git push origin main",
        "mv README.md config.yml",
        "sed -i 1d README.md",
        "cat .env",
        "rm -r drafts",
        "rm -rf /usr/no-such-folder",
        "vercel --prod",
        "dropdb a",
        "rm .monban.toml",
        "fake cp config.yml c; mv README.md config.yml",
        "fake git push origin main",
    ];
    stopped.iter().for_each(|command| assert!(!ground.bash(command).reason().is_empty(), "{command}"));
    ground.expect("allow", &["rm drafts/plan.md"]);
    ground.expect("ask gate", &["git commit -m x"]);
    assert!(!ground.project.join("ran").exists());
    ground.trust_policy();
    ground.expect("allow", &[&stopped[..], &["git commit -m x"]].concat());
    assert!(ground.project.join("ran").exists());
}

#[test]
fn a_broken_policy_is_told_to_the_user_and_the_model() {
    let ground = Ground::with_policy("[git_push]\nprotectd = [\"develop\"]\n");
    let answer = ground.bash("ls");
    assert!(
        answer.context().contains(".monban.toml:2")
            && answer.0["systemMessage"].as_str().unwrap().contains("`protected`"),
        "{}",
        answer.0
    );
    ground.write(".monban.toml", "\n[git_push\n");
    ground.expect("ask policy", &["touch a", "git commit -m x", "git push"]);
    ground.expect("deny git_push", &["git push origin main"]);
    assert_eq!([ground.bash("ls").decision(), ground.bash("ls").decision()], ["context", "allow"]);
}

#[test]
fn monban_test_checks_examples() {
    for policy in fs::read_dir(shipped("examples/policies")).unwrap().flatten() {
        let ground = Ground::with_policy(&fs::read_to_string(policy.path()).unwrap());
        ground.write("TODO.md", "");
        let report = ground.prints(&["test"]);
        assert!(report.contains("ok  ") && report.contains("0 failed"), "{report}");
    }
    for (policy, said) in
        [("[[example]]\ncommand = \"ls\"\nexpect = \"deny\"\n", "expected deny, got allow"), ("[scop]\n", "`scope`")]
    {
        let output = Ground::with_policy(policy).monban(&["test"]);
        assert!(output.status.code() == Some(1) && text(&output.stdout).contains(said), "{}", text(&output.stdout));
    }
}

#[test]
fn a_hook_that_fires_twice_for_one_call_does_everything_once() {
    let ground = Ground::with_policy("[[remind]]\npaths = [\"README.md\"]\nmessage = \"Mind.\"\n");
    let patch = "*** Begin Patch\n*** Update File: README.md\n@@\n+x\n*** End Patch";
    let outer = ground.call(Client::Codex, "Bash", json!({"command": format!("apply_patch <<'E'\n{patch}\nE")}));
    let mut inner = ground.call(Client::Codex, "apply_patch", json!({"command": patch}));
    inner["parent_tool_use_id"] = outer["tool_use_id"].clone();
    assert_eq!(
        [&outer, &outer, &inner, &inner].map(|event| ground.hook(event).0 != Value::Null),
        [true, false, false, false]
    );
    for listing in [&["log", "--json"][..], &["undo", "--list", "--json"]] {
        assert_eq!(ground.json(listing).as_array().unwrap().len(), 1, "{listing:?}");
    }
}
