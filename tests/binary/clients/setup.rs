use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::stage::{build_tool, tool};
use super::{bash, executable, monban};
use crate::setup::CODEX_HOOKS;
use crate::support::{CLIENTS, Ground};

fn installed(commands: &[&str]) -> Ground {
    let ground = Ground::new();
    ground.sh("git commit -q --allow-empty -m next");
    commands.iter().for_each(|arguments| _ = ground.sh(&format!("'{}' install {arguments}", monban().display())));
    ground
}

#[test]
#[ignore = "needs the real clients"]
fn after_install_neither_a_push_nor_a_compiled_program_moves_main() {
    let ground = installed(&["claude", "codex", "git"]);
    build_tool(&ground);
    for client in CLIENTS {
        let run = ground.drive(client, &[bash("git push origin HEAD:main"), tool(&ground, "ship")]);
        assert!(
            run.result(0).contains("Nothing in this call ran") && run.result(1).contains("Nothing was pushed"),
            "{}",
            run.0
        );
        assert!(!ground.remote_has_head("main"));
    }
    ground.sh("~/tool ship");
    assert!(ground.remote_has_head("main"));
}

#[test]
#[ignore = "needs the real clients"]
fn registered_at_both_scopes_nothing_is_done_twice() {
    for client in CLIENTS {
        let ground = installed(&["claude", "codex", "claude --project", "codex --project"]);
        ground.write(".monban.toml", "[[remind]]\nmatch = [\"rm\"]\nmessage = \"Mind.\"\n[[gate]]\nbefore = \"push\"\nrun = \"echo >> ~/runs; false\"\n");
        ground.trust_policy();
        let run = ground.drive(client, &[bash("git push"), bash("rm README.md")]);
        assert_eq!(run.0.to_string().matches("says: Mind.").count(), 1, "{}", run.0);
        let counts = [&["log", "--json"][..], &["undo", "--list", "--json"]]
            .map(|listing| ground.json(listing).as_array().unwrap().len());
        assert_eq!((counts, ground.read("../runs").len()), ([2, 1], 1));
    }
}

/// A program that may start Codex, in a network namespace that leads nowhere.
fn offline(ground: &Ground, program: &std::path::Path) -> Command {
    let mut command = ground.command("unshare");
    command
        .arg("-rn")
        .arg(program)
        .env("PATH", format!("{}:/usr/bin:/bin", executable("codex").parent().unwrap().display()));
    command
}

/// Trusts every hook by the hash that Codex itself gives, as its own review does.
fn trust_in_codex(ground: &Ground) {
    let mut server = offline(ground, &executable("codex"))
        .arg("app-server")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut input, output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "hooks/list", "params": {"cwds": [ground.project]}}),
    ] {
        writeln!(input, "{message}").unwrap();
    }
    let listing = output
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap())
        .find(|reply| reply["id"] == 2)
        .unwrap();
    server.kill().and_then(|()| server.wait()).unwrap();
    let hooks = listing["result"]["data"][0]["hooks"].as_array().unwrap();
    let states: Vec<_> = hooks
        .iter()
        .map(|hook| format!("[hooks.state.{}]\ntrusted_hash = {}\n", hook["key"], hook["currentHash"]))
        .collect();
    ground.write("../.codex/config.toml", states.concat());
}

#[test]
#[ignore = "needs the real clients"]
fn doctor_agrees_with_codex_about_trust() {
    let ground = installed(&["codex"]);
    // Once asking Codex, and once working it out from Codex's files alone.
    let faults = || {
        let [mut asking, mut alone] = [(); 2].map(|()| offline(&ground, &monban()));
        asking.args(["doctor", "codex"]);
        alone.args(["doctor", "codex"]).env("PATH", "/usr/bin:/bin");
        let [asking, alone] = [asking, alone].map(Ground::faults_in);
        assert_eq!(asking, alone);
        asking
    };
    assert_eq!(faults(), ["untrusted_hook"]);
    trust_in_codex(&ground);
    assert_eq!(faults(), [""; 0]);
    ground.change_settings(CODEX_HOOKS, |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = json!(601)
    });
    assert_eq!(faults(), ["modified_hook"]);
}
