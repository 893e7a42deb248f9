//! What scripts, registrations and policies that were written for the first release rely on.
//!
//! `tests/data/release-v1/answers.json` is what that release answered to [`conversation`]. It is never recorded from
//! a later one. The stored state of that release is tested in `records/store.rs`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::support::{CLIENTS, Client, Ground, MONBAN, feed, shipped, text};

const ANSWERS: &str = "tests/data/release-v1/answers.json";
const REGISTRATIONS: [&str; 2] = ["../.claude/settings.json", "../.codex/hooks.json"];

/// Sentences, times and generated names may change. Only their type is promised.
const FREE_KEYS: [&str; 12] = [
    "monban",
    "note",
    "additionalContext",
    "call",
    "fix",
    "id",
    "instead",
    "message",
    "permissionDecisionReason",
    "reason",
    "systemMessage",
    "time",
];

/// The first release's binary, which `.ci/run` builds from the history.
fn released() -> PathBuf {
    std::env::var_os("MONBAN_RELEASED").expect("set MONBAN_RELEASED to the binary of commit 2e8e1d4").into()
}

/// The exit code and the JSON of one run, with this machine's paths taken out.
fn outcome(ground: &Ground, program: &Path, arguments: &[&str], input: &str) -> Value {
    let output = feed(ground.command(program).args(arguments), input.as_bytes());
    json!({"code": output.status.code(), "output": portable(ground, program, &text(&output.stdout))})
}

fn portable(ground: &Ground, program: &Path, json: &str) -> Value {
    let json = json.replace(program.to_str().unwrap(), "MONBAN").replace(ground.root.to_str().unwrap(), "ROOT");
    serde_json::from_str(&json).unwrap_or_default()
}

/// Uses every command, and every kind of event, that has an exit code or JSON to keep.
fn conversation(program: &Path) -> Map<String, Value> {
    let (ground, mut answers) = (Ground::dirty(), Map::new());
    ground.write(".monban.toml", fs::read(shipped("tests/data/release-v1/project.toml")).unwrap());
    ground.write("TODO.md", "- [ ] one\n");
    ground.user_policy("[project.\"~/project\".system]\naction = \"ask\"\n");
    let transcript = fs::read_to_string(shipped("tests/data/transcripts/codex.jsonl")).unwrap();
    ground.write("../rollout.jsonl", transcript.replace("/home/dev", ground.home.to_str().unwrap()));

    let run = |answers: &mut Map<_, _>, line: &str| {
        let words = shell_words::split(line).unwrap();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        answers.insert(line.to_owned(), outcome(&ground, program, &words, ""));
    };
    for line in ["test", "trust --yes", "rules --json", "install claude", "install codex", "install git", "init"] {
        run(&mut answers, line);
    }
    for path in REGISTRATIONS {
        answers.insert(path.to_owned(), portable(&ground, program, &ground.read(path)));
    }
    let commands = [
        "ls",
        "git push origin main",
        "git reset --hard",
        "sed -i 1d README.md",
        "echo a >> docs/guide.md",
        "make deploy",
    ];
    for command in commands {
        run(&mut answers, &format!("check --json '{command}'"));
        for client in CLIENTS {
            let event = ground.call(client, "Bash", json!({"command": command})).to_string();
            answers.insert(format!("{client:?}: {command}"), outcome(&ground, program, &["hook"], &event));
        }
    }
    for (client, flag) in [(Client::Claude, "claude"), (Client::Codex, "codex")] {
        let event = ground.event(client, "Stop", json!({"stop_hook_active": false})).to_string();
        answers.insert(format!("{client:?} stops"), outcome(&ground, program, &["hook", "--agent", flag], &event));
    }
    answers.insert("a broken event".to_owned(), outcome(&ground, program, &["hook"], "{"));
    ground.write("README.md", "as sed left it\n");
    for line in [
        "log --json",
        "log --json --guard git_push --verdict deny --agent codex --session s1 --here --since 1h -n 5",
        "log --json --summary",
        "undo --list --json",
        "undo --dry-run",
        "undo no-such-id",
        "claims --json",
        "approve",
        "replay --json ../rollout.jsonl",
        "doctor git --json",
        "instructions --skill",
        "install claude --project --dry-run --fail-open",
        "uninstall claude",
        "trust --revoke",
        "undo --purge --all",
        "no-such-command",
    ] {
        run(&mut answers, line);
    }
    answers
}

/// Where `now` lacks something that `then` had. More keys and more items are no break.
fn lacking(then: &Value, now: &Value, at: &str) -> Option<String> {
    let differs = || Some(format!("{at}: was {then}, is {now}"));
    match (then, now) {
        (Value::Null, _) => None,
        (Value::Object(then), Value::Object(now)) => then.iter().find_map(|(key, then)| match now.get(key) {
            None => Some(format!("{at}.{key} is gone")),
            Some(now) if FREE_KEYS.contains(&&**key) && then.is_string() && now.is_string() => None,
            Some(now) => lacking(then, now, &format!("{at}.{key}")),
        }),
        (Value::Array(then), Value::Array(items)) => {
            let gone = then.iter().find(|then| items.iter().all(|item| lacking(then, item, at).is_some()))?;
            Some(format!("{at} lacks {gone}, and is {now}"))
        }
        _ if then == now => None,
        _ => differs(),
    }
}

fn recorded() -> Map<String, Value> {
    serde_json::from_slice(&fs::read(shipped(ANSWERS)).unwrap()).unwrap()
}

#[test]
fn commands_events_and_policies_of_the_first_release_get_its_answers() {
    let now = conversation(Path::new(MONBAN));
    let breaks: Vec<_> = recorded().iter().filter_map(|(name, then)| lacking(then, &now[name], name)).collect();
    assert!(breaks.is_empty(), "{}", breaks.join("\n\n"));
}

#[test]
fn a_registration_of_the_first_release_still_guards_and_install_only_adds_to_it() {
    let (ground, recorded) = (Ground::new(), recorded());
    for (path, (client, name)) in REGISTRATIONS.into_iter().zip([(Client::Claude, "claude"), (Client::Codex, "codex")])
    {
        ground.write(path, recorded[path].to_string().replace("MONBAN", MONBAN));
        let before = ground.settings(path);
        let command = before["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
        let event = ground.call(client, "Bash", json!({"command": "git push origin main"})).to_string();
        assert!(text(&feed(ground.command("sh").args(["-c", command]), event.as_bytes()).stdout).contains("\"deny\""));

        ground.prints(&["install", name]);
        for (event, groups) in before["hooks"].as_object().unwrap() {
            assert_eq!(ground.settings(path)["hooks"][event][0], groups[0], "{event} of {name}");
        }
    }
}

#[test]
#[ignore = "needs the first release's binary"]
fn the_recorded_answers_are_those_of_the_first_release() {
    let then = conversation(&released());
    if !shipped(ANSWERS).exists() {
        fs::write(shipped(ANSWERS), format!("{:#}\n", Value::Object(then.clone()))).unwrap();
    }
    let (then, recorded) = (Value::Object(then), Value::Object(recorded()));
    assert_eq!((lacking(&recorded, &then, "recorded"), lacking(&then, &recorded, "released")), (None, None));
}

/// Teams run mixed versions, and one person may have both: the first release in a project's settings, and this one.
#[test]
#[ignore = "needs the first release's binary"]
fn the_two_releases_share_a_state_folder_and_lose_none_of_each_others_records() {
    let ground = Ground::at_work();
    let old = |arguments: &[&str], input: &str| {
        let output = feed(ground.command(released()).args(arguments), input.as_bytes());
        assert!(output.status.success(), "{arguments:?}: {}", text(&output.stderr));
        text(&output.stdout)
    };
    let old_call =
        |command: &str| old(&["hook"], &ground.call(Client::Codex, "Bash", json!({"command": command})).to_string());
    // A client that the first release does not know.
    let gemini = |command: &str| {
        let fields = json!({"tool_name": "run_shell_command", "tool_input": {"command": command}});
        let event = ground.event(Client::Claude, "BeforeTool", fields).to_string();
        feed(ground.command(MONBAN).args(["hook", "--agent", "gemini"]), event.as_bytes())
    };
    ground.write("notes.md", "saved by the first release\n");
    let before = ground.snapshot();
    ground.program_does("rm -r drafts");
    gemini("rm data/dev.db");
    ground.sh("rm data/dev.db");
    gemini("git push origin main");
    let records = || [&["undo", "--list", "--json"][..], &["log", "--json"]].map(|listing| ground.json(listing));
    let ([backups, log], waiting) = (records(), ground.prints(&["approve"]));
    assert_eq!((&backups[0]["agent"]["client"], backups.as_array().unwrap().len()), (&json!("gemini"), 2));

    // All that makes the first release sweep: a session's start, a backup past its caps, and a purge.
    ground.user_policy("[backup]\nmax_total_mb = 1\nkeep_days = 0\n");
    old(&["hook"], &ground.event(Client::Codex, "SessionStart", json!({"source": "startup"})).to_string());
    for n in 1..=3 {
        ground.write("large.bin", vec![n; 600 << 10]);
        old_call("rm large.bin");
    }
    ground.sh("rm large.bin");
    old(&["undo", "--purge", "--all"], "");
    ground.user_policy("");
    assert_eq!(records()[0], backups);
    let seen_by_old: Value = serde_json::from_str(&old(&["log", "--json"], "")).unwrap();
    assert_eq!(seen_by_old.as_array().unwrap().len(), log.as_array().unwrap().len());

    // It rewrites the list of approvals, and saves a file of its own.
    old_call("dropdb shop");
    old_call("rm notes.md");
    ground.sh("rm notes.md");
    assert!(waiting.contains("git push origin main") && ground.prints(&["approve"]).contains("git push origin main"));
    assert_eq!(lacking(&log, &records()[1], "log"), None);
    ground.prompt();
    assert!(old(&["undo", "--list"], "").contains("rm notes.md"));
    for backup in ground.backups() {
        ground.prints(&["undo", backup["id"].as_str().unwrap()]);
    }
    let now = ground.snapshot();
    assert!(before.iter().all(|(path, was)| now.get(path) == Some(was)));
}
