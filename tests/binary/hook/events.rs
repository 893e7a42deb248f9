use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use serde_json::{Value, json};

use crate::support::{Answer, CLIENTS, Client, Ground, MONBAN, feed, shipped, text, token};

fn keys(value: &Value) -> Vec<&str> {
    value.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn every_recorded_event_passes_in_silence() {
    let ground = Ground::new();
    for client in ["claude", "codex", "gemini", "copilot", "opencode"] {
        for file in fs::read_dir(shipped("tests/data/events").join(client)).unwrap().flatten() {
            let event = fs::read_to_string(file.path()).unwrap().replace("/home/dev", ground.home.to_str().unwrap());
            // Sessions of their own, or the recorded writes would be claims on one another.
            let output = feed(
                ground.command(MONBAN).env("XDG_STATE_HOME", ground.root.join(file.file_name()).join(client)),
                event.as_bytes(),
            );
            assert_eq!(Answer::of(&output).0, Value::Null, "{:?}", file.path());
        }
    }
}

#[test]
fn each_client_gets_exactly_the_keys_that_it_accepts() {
    let ground = Ground::new();
    for (client, asks_with) in [(Client::Codex, "deny"), (Client::Claude, "ask")] {
        for (command, decision) in [("git push origin main", "deny"), ("sed -i 1d README.md", asks_with)] {
            let answer = ground.bash_as(client, command);
            assert_eq!(keys(&answer.0), ["hookSpecificOutput"]);
            assert_eq!(
                keys(&answer.0["hookSpecificOutput"]),
                ["hookEventName", "permissionDecision", "permissionDecisionReason"]
            );
            assert_eq!(answer.decision(), decision);
            assert!(answer.reason().contains("Nothing in this call ran"));
        }
    }
    let event = ground.call(Client::Claude, "Bash", json!({"command": "sed -i 1d README.md"})).to_string();
    assert_eq!(
        Answer::of(&feed(ground.command(MONBAN).args(["hook", "--agent", "codex"]), event.as_bytes())).decision(),
        "deny"
    );
}

#[test]
fn the_example_events_do_what_their_names_say() {
    let ground = Ground::new();
    for (name, decision) in [
        ("push-to-main", "deny"),
        ("read-env", "deny"),
        ("sed-in-place", "ask"),
        ("codex-patch", "deny"),
        ("harmless", "allow"),
    ] {
        let event = fs::read(shipped(&format!("examples/events/{name}.json"))).unwrap();
        assert_eq!(Answer::of(&feed(&mut ground.command(MONBAN), &event)).decision(), decision, "{name}");
    }
}

#[test]
fn an_unreadable_event_exits_1_with_the_cause() {
    let ground = Ground::empty();
    for (event, cause) in [
        ("", "EOF"),
        ("{\"tool_name\":", "EOF"),
        ("[]", "expected a map"),
        (r#"{"tool_name":"Bash","tool_input":{"command":7}}"#, "`command`"),
    ] {
        let output = feed(ground.command(MONBAN).arg("hook"), event.as_bytes());
        assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b""[..]), "{event}");
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

#[test]
fn oddities_in_an_event_do_not_hide_the_call() {
    let ground = Ground::new();
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (start, extra) in [("\u{feff}\r\n", "0"), ("", "\"\\ud83d\""), ("", &deep)] {
        let event = format!(
            r#"{start}{{"session_id":7,"new":{extra},"tool_name":"Bash","tool_input":{{"command":"echo \ud83d \u0000; git push origin main","x":{extra}}}}}"#
        );
        assert_eq!(Answer::of(&feed(ground.command(MONBAN).arg("hook"), event.as_bytes())).decision(), "deny");
    }
    assert_eq!(ground.hook(&ground.call(Client::Claude, "Unheard", json!("of"))).0, Value::Null);
}

#[test]
fn a_missing_folder_or_home_changes_no_denial() {
    let ground = Ground::new();
    let event = br#"{"tool_name":"Bash","tool_input":{"command":"git push origin main; cat .env"}}"#;
    let no_home = feed(ground.command(MONBAN).env_clear(), event);
    let deleted = feed(
        ground.command("sh").args(["-c", "mkdir gone && cd gone && rmdir ../gone && exec \"$0\" hook", MONBAN]),
        event,
    );
    for answer in [no_home, deleted].iter().map(Answer::of) {
        assert!(answer.names("git_push") && answer.names("secret_paths"), "{}", answer.0);
    }
}

#[test]
fn names_are_text_whatever_they_hold() {
    let ground = Ground::new();
    ground.write("odd/a\"\u{1b}[31m\nb", "only copy");
    // Some file systems refuse such a name.
    let is_written =
        fs::write(ground.project.join("odd").join(OsStr::from_bytes(b"\x90\xdd\x8cv")), "only copy").is_ok();
    let answer = ground.bash("rm odd/*");
    assert!(
        answer.reason().contains(if is_written { "2 files" } else { "1 file" }) && !answer.reason().contains('\u{1b}'),
        "{}",
        answer.0
    );
}

#[test]
fn verdicts_are_in_japanese_by_locale_or_policy() {
    let ground = Ground::new();
    let event = ground.call(Client::Claude, "Bash", json!({"command": "git push origin main"})).to_string();
    assert!(
        Answer::of(&feed(ground.command(MONBAN).env("LANG", "ja_JP.UTF-8"), event.as_bytes()))
            .reason()
            .contains("保護されたブランチ main")
    );
    ground.write(".monban.toml", "language = \"ja\"");
    CLIENTS.into_iter().for_each(|client| {
        assert!(ground.bash_as(client, "sed -i 1d README.md").reason().contains("バックアップなし"))
    });
}

#[test]
fn a_call_that_reads_and_passes_writes_nothing() {
    let ground = Ground::new();
    let listing = || ground.sh("cd \"$HOME\" && ls -lAR && cksum project/.git/index");
    // The first call in a checkout notes that its default branch has no policy.
    ground.expect("allow", &["true"]);
    let before = listing();
    ground.expect("allow", &["cat README.md | grep -r old src", "git status && git push"]);
    ground.hook(&ground.call(Client::Claude, "Read", json!({"file_path": "README.md"})));
    assert_eq!(listing(), before);
}

#[test]
fn copilots_file_tools_are_judged_under_claude_codes_registration() {
    let ground = Ground::new();
    let patch = |path: &str| json!(format!("*** Begin Patch\n*** Add File: {path}\n+{}\n*** End Patch\n", token()));
    for (tool, input, decision) in [
        ("Read", json!({"path": "README.md"}), "allow"),
        ("Read", json!({"path": ".env"}), "deny"),
        ("Write", json!({"path": "new.txt", "file_text": "hello"}), "allow"),
        ("Write", json!({"path": "new.txt", "file_text": token()}), "deny"),
        ("Edit", json!({"path": "README.md", "old_str": "old", "new_str": "new"}), "allow"),
        ("Edit", json!({"path": "README.md", "old_str": "old", "new_str": token()}), "deny"),
        ("Edit", patch("src/key.py"), "deny"),
    ] {
        let event = json!({"hook_event_name": "PreToolUse", "session_id": "s1", "timestamp": "2026-01-01T00:00:00.000Z",
            "cwd": ground.project, "tool_name": tool, "tool_input": input});
        let output = feed(ground.command(MONBAN).args(["hook", "--agent", "claude"]), event.to_string().as_bytes());
        assert_eq!(Answer::of(&output).decision(), decision, "{event}");
    }
}
