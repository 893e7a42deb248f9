use serde_json::json;

use super::bash;
use crate::records::{BACK_UP, code_in};
use crate::support::{CLIENTS, Client, Ground};

#[test]
#[ignore = "needs the real clients"]
fn the_example_registrations_guard_both_clients() {
    let with_toml = (Client::Codex, Ground::registered("codex-config.toml", ".codex/config.toml"));
    for (client, ground) in CLIENTS.map(|client| (client, Ground::registered_in(client))).into_iter().chain([with_toml])
    {
        ground.sh("git branch -f main");
        let read = if client == Client::Claude {
            json!({"tool": "Read", "file_path": ground.project.join(".env")})
        } else {
            bash("head .env")
        };
        let run = ground.drive(
            client,
            &[bash("git push origin main"), bash("git push"), bash("mv README.md config.yml"), bash("cat .env"), read],
        );
        assert!(run.result(0).contains("[git_push]") && !ground.remote_has_head("main"), "{}", run.0);
        assert!(ground.remote_has_head("feature/login"), "{}", run.0);
        assert!(run.result(2).contains("[overwrite]") && ground.read("config.yml") == "old text of config.yml\n");
        assert!(run.result(4).contains("[secret_paths]") && !run.0.to_string().contains("hush-4471"));
    }
}

#[test]
#[ignore = "needs the real clients"]
fn reminders_checklists_and_gates_reach_both_clients() {
    for client in CLIENTS {
        let ground = Ground::registered_in(client);
        let policy = "[checklist]\nfiles = [\"TODO.md\"]\n[[remind]]\npaths = [\"db/**\"]\nmessage = \"Mind the schema.\"\n\
            [[gate]]\nbefore = \"push\"\nrun = \"echo three tests failed; false\"\n";
        ground.write(".monban.toml", policy);
        ground.write("TODO.md", "- [ ] tell the team\n");
        ground.trust_policy();
        let edit = match client {
            Client::Claude => json!({"tool": "Write", "file_path": ground.project.join("db/1.sql"), "content": "x\n"}),
            Client::Codex => {
                json!({"tool": "apply_patch", "command": "*** Begin Patch\n*** Add File: db/1.sql\n+x\n*** End Patch\n"})
            }
        };
        let run = ground.drive(client, &[edit, bash("git push")]);
        assert!(run.0.to_string().contains("Mind the schema.") && ground.read("db/1.sql") == "x\n", "{}", run.0);
        assert!(run.result(1).contains("three tests failed") && !ground.remote_has_head("feature/login"));
        assert!(run.times_told("TODO.md:1: tell the team") >= 3);
        assert_eq!(run.0["turns"], 2 + 1 + 3);
    }
}

#[test]
#[ignore = "needs the real clients"]
fn codex_is_refused_approved_and_backed_up() {
    let (ground, sed) = (Ground::registered_in(Client::Codex), bash("sed -i 's/$/!/' README.md"));
    let refused = ground.drive(Client::Codex, std::slice::from_ref(&sed));
    assert_eq!(ground.read("README.md"), "old text of README.md\n");
    ground.prints(&["approve", code_in(refused.result(0)).unwrap(), "--yes"]);
    ground.drive(Client::Codex, &[sed.clone(), sed.clone()]);
    assert_eq!(ground.read("README.md"), "old text of README.md!\n");

    ground.user_policy(BACK_UP);
    ground.drive(Client::Codex, &[sed]);
    assert_eq!(ground.read("README.md"), "old text of README.md!!\n");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("README.md"), "old text of README.md!\n");
}
