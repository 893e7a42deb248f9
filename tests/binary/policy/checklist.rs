use serde_json::{Value, json};

use crate::support::{CLIENTS, Client, Ground};

fn listing(settings: &str) -> Ground {
    let ground = Ground::with_policy(&format!("[checklist]\nfiles = [\"TODO.md\", \"手順/*.md\"]\n{settings}"));
    ground.write("TODO.md", "- [x] done\n- [ ] write tests\n");
    ground.write("手順/公開.md", "\u{feff}1. [ ] 告知する\r\n```\r\n- [ ] code\r\n```\r\n");
    ground
}

fn stop(ground: &Ground, client: Client, fields: Value) -> Value {
    let name = if fields["agent_id"].is_null() { "Stop" } else { "SubagentStop" };
    ground.hook(&ground.event(client, name, fields)).0
}

#[test]
fn an_agent_is_held_back_until_it_ticks_nothing_three_times() {
    for client in CLIENTS {
        let ground = listing("");
        let first = stop(&ground, client, json!({}));
        let reason = first["reason"].as_str().unwrap();
        assert!(
            reason.contains("TODO.md:2: write tests")
                && reason.contains("手順/公開.md:1: 告知する\n")
                && !reason.contains("code"),
            "{reason}"
        );
        assert_eq!(first.as_object().unwrap().keys().collect::<Vec<_>>(), ["decision", "reason"]);
        let again = || stop(&ground, client, json!({"stop_hook_active": true}));
        assert_eq!(again()["decision"], "block");
        ground.write("TODO.md", "- [x] write tests\n");
        assert_eq!([again(), again(), again()].map(|answer| answer["decision"] == "block"), [true; 3]);
        let last = again();
        assert!(last["decision"].is_null() && last["systemMessage"].as_str().unwrap().contains("告知する"), "{last}");
        ground.write("手順/公開.md", "1. [x] 告知する");
        assert_eq!(stop(&ground, client, json!({})), Value::Null);
    }
}

#[test]
fn subagents_and_readers_are_spared_where_the_policy_says() {
    let subagent = |kind| json!({"agent_id": "a", "agent_type": kind});
    assert_eq!(stop(&listing(""), Client::Claude, subagent("general")), Value::Null);
    let ground = listing("subagents = true\n");
    assert_eq!(stop(&ground, Client::Claude, subagent("general"))["decision"], "block");
    assert_eq!(stop(&ground, Client::Claude, subagent("")), Value::Null);

    let ground = listing("when = \"edited\"\n");
    ground.bash("cat TODO.md");
    assert_eq!(stop(&ground, Client::Claude, json!({})), Value::Null);
    ground.bash("echo x > new.md");
    assert_eq!(stop(&ground, Client::Claude, json!({}))["decision"], "block");
}

#[test]
fn an_error_never_blocks_for_ever() {
    let ground = listing("");
    ground.write(ground.home.join(".local/state"), "not a folder");
    assert_eq!(stop(&ground, Client::Codex, json!({"stop_hook_active": true}))["decision"], Value::Null);
    ground.write(".monban.toml", "[checklist");
    assert_eq!(stop(&ground, Client::Codex, json!({})), Value::Null);
}

#[test]
fn a_fence_that_is_never_closed_is_named() {
    let ground = listing("");
    ground.write("TODO.md", "- [x] done\n\n```\n- [ ] hidden\n");
    assert!(stop(&ground, Client::Claude, json!({}))["systemMessage"].as_str().unwrap().contains("TODO.md:3 opens"));
}

#[test]
fn a_list_in_another_encoding_is_named() {
    let ground = listing("");
    ground.write("TODO.md", b"\xff\xfe-\0 \0[\0 \0]\0");
    assert!(
        stop(&ground, Client::Claude, json!({}))["systemMessage"].as_str().unwrap().contains("TODO.md is not UTF-8")
    );
}
