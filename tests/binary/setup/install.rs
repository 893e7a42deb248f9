use std::fs;

use serde_json::{Value, json};

use super::{CLAUDE_SETTINGS, CODEX_HOOKS};
use crate::support::{Answer, Ground, MONBAN, feed, shipped, text};

const PUSH: &[u8] = br#"{"tool_name":"Bash","tool_input":{"command":"git push origin main"}}"#;

fn handler<'a>(settings: &'a Value, event: &str) -> &'a Value {
    &settings["hooks"][event].as_array().unwrap().last().unwrap()["hooks"][0]
}

/// Runs a registered command as a client does, on a machine with this `PATH`.
fn run(ground: &Ground, file: &str, path: &str) -> Answer {
    let settings = ground.settings(file);
    Answer::of(&feed(
        ground
            .command("/bin/sh")
            .args(["-c", handler(&settings, "PreToolUse")["command"].as_str().unwrap()])
            .env("PATH", path),
        PUSH,
    ))
}

#[test]
fn install_writes_what_the_examples_show_with_an_absolute_path() {
    let ground = Ground::new();
    let said = ground.prints(&["install", "claude"]) + &ground.prints(&["install", "codex"]);
    assert!(said.contains("main, master") && said.contains("trust"), "{said}");
    for (file, example) in [(CLAUDE_SETTINGS, "claude-settings.json"), (CODEX_HOOKS, "codex-hooks.json")] {
        let example = fs::read_to_string(shipped("examples/registrations").join(example)).unwrap();
        let expected: Value =
            serde_json::from_str(&example.replace("\"monban hook", &format!("\"{} hook", shell_words::quote(MONBAN))))
                .unwrap();
        assert_eq!(ground.settings(file), expected);
        assert_eq!(run(&ground, file, "/nowhere").decision(), "deny");
    }
    let as_toml: Value =
        toml::from_str(&fs::read_to_string(shipped("examples/registrations/codex-config.toml")).unwrap()).unwrap();
    assert_eq!(as_toml, ground.settings(shipped("examples/registrations/codex-hooks.json").to_str().unwrap()));
    ground.prints(&["install", "claude", "--fail-open"]);
    assert!(!ground.read(CLAUDE_SETTINGS).contains("onFailure"));
}

#[test]
fn the_users_file_keeps_all_that_is_theirs() {
    let ground = Ground::new();
    let own = "\u{feff}{\r\n\t\"zeta\": \"設定\",\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\r\n\t\t]\r\n\t},\r\n\t\"alpha\": 1.50\r\n}\r\n";
    ground.write("../dotfiles/settings.json", own);
    ground.sh("chmod 640 ../dotfiles/settings.json; mkdir ../.claude; ln -s ../dotfiles/settings.json ../.claude/settings.json");
    assert!(ground.prints(&["install", "claude", "--dry-run"]).contains("PreToolUse"));
    assert_eq!(ground.read(CLAUDE_SETTINGS), own);

    ground.prints(&["install", "claude"]);
    let installed = ground.read(CLAUDE_SETTINGS);
    assert!(installed.find("say done") < installed.find("monban") && installed.contains("1.50"), "{installed}");
    assert!(ground.sh("test -L ../.claude/settings.json; ls -l ../dotfiles/settings.json").starts_with("-rw-r-----"));
    ground.prints(&["install", "claude"]);
    assert_eq!(ground.read(CLAUDE_SETTINGS), installed);
    ground.prints(&["uninstall"]);
    assert_eq!(ground.read(CLAUDE_SETTINGS), own);
}

#[test]
fn a_moved_binary_is_repaired_in_its_place() {
    let ground = Ground::new();
    ground.sh(&format!("mkdir \"../it's here\"; cp {MONBAN} \"../it's here/\"; \"../it's here/monban\" install codex"));
    assert_eq!(run(&ground, CODEX_HOOKS, "").decision(), "deny");
    ground.change_settings(CODEX_HOOKS, |settings| {
        settings["hooks"]["PreToolUse"]
            .as_array_mut()
            .unwrap()
            .push(json!({"hooks": [{"type": "command", "command": "later"}]}))
    });
    ground.sh("rm -r \"../it's here\"");
    ground.prints(&["install", "codex"]);
    let groups = &ground.settings(CODEX_HOOKS)["hooks"]["PreToolUse"];
    assert!(
        groups[0]["hooks"][0]["command"].as_str().unwrap().contains(MONBAN)
            && groups[1]["hooks"][0]["command"] == "later"
            && groups[2].is_null()
    );
}

#[test]
fn a_file_that_does_not_parse_is_left_untouched() {
    for broken in ["{\"hooks\": ", "[]", "{\"hooks\": 7}"] {
        let ground = Ground::new();
        ground.write(CLAUDE_SETTINGS, broken);
        let output = ground.monban(&["install", "claude"]);
        assert!(!output.status.success() && text(&output.stderr).contains("settings.json"), "{}", text(&output.stderr));
        assert_eq!(ground.read(CLAUDE_SETTINGS), broken);
    }
}

#[test]
fn a_project_registration_serves_teammates_with_and_without_monban() {
    let (ground, file) = (Ground::new(), ".claude/settings.json");
    ground.prints(&["install", "claude", "--project"]);
    assert!(!ground.read(file).contains(MONBAN) && !ground.read(file).contains("onFailure"));
    assert_eq!(run(&ground, file, MONBAN.trim_end_matches("/monban")).decision(), "deny");
    let without = run(&ground, file, "/nowhere");
    assert!(
        without.decision() == "allow" && without.0["systemMessage"].as_str().unwrap().contains("install"),
        "{}",
        without.0
    );
    ground.prints(&["install", "claude", "--project", "--require"]);
    let reason = run(&ground, file, "/nowhere").reason().to_owned();
    assert!(reason.contains("not installed") && reason.contains("インストールして"), "{reason}");
}

#[test]
fn a_project_registration_from_a_package_starts_the_kept_copy_and_stays_as_it_is() {
    let (ground, files) = (Ground::new(), [".claude/settings.json", ".opencode/plugins/monban.js"]);
    ground.sh(&format!(
        "mkdir ../node_modules ../launchers; cp '{MONBAN}' ../node_modules/monban; ln -s /bin/false ../launchers/monban
        for client in claude opencode; do ../node_modules/monban install $client --project; done
        rm -r ../node_modules"
    ));
    assert_eq!(run(&ground, files[0], ground.home.join("launchers").to_str().unwrap()).decision(), "deny");
    ground.prints(&["doctor", "claude"]);

    let committed = files.map(|file| ground.read(file));
    ground.sh("rm -r ../.local/share");
    for client in ["claude", "opencode"] {
        ground.prints(&["install", client, "--project"]);
    }
    assert_eq!(files.map(|file| ground.read(file)), committed);
    assert_eq!(run(&ground, files[0], MONBAN.trim_end_matches("/monban")).decision(), "deny");
}

#[test]
fn a_project_registration_of_the_first_release_keeps_each_entry() {
    for (client, file) in [("claude", ".claude/settings.json"), ("codex", ".codex/hooks.json")] {
        let ground = Ground::new();
        let released = fs::read_to_string(shipped("tests/data/release-v1/project-hooks.json")).unwrap();
        ground.write(file, released.replace("CLIENT", client));
        let before = ground.settings(file);
        ground.prints(&["install", client, "--project"]);
        let after = ground.settings(file);
        for (event, groups) in before["hooks"].as_object().unwrap() {
            assert_eq!(after["hooks"][event][0], groups[0], "{event}");
        }
        assert!(before["hooks"]["PostToolUse"].is_null() && after["hooks"]["PostToolUse"].is_array());
    }
}

#[test]
fn unattended_backs_up_instead_of_asking_and_keeps_the_rest() {
    let ground = Ground::dirty();
    ground.user_policy("# mine\n[git_push]\nprotected = [\"develop\"]\n");
    ground.prints(&["install", "codex", "--unattended"]);
    ground.expect("allow", &["sed -i 1d README.md", "mv README.md config.yml", "git reset --hard"]);
    assert!(ground.read("../.config/monban/config.toml").starts_with("# mine\n[git_push]"));
}

#[test]
fn unattended_leaves_an_explicit_denial_alone() {
    let ground = Ground::dirty();
    ground.user_policy("[in_place]\naction = \"deny\"\n");
    ground.write(".monban.toml", "[data_loss]\naction = \"deny\"\n");
    assert!(ground.prints(&["install", "claude", "--unattended"]).contains("\"deny\" is kept for in_place"));
    ground.expect("deny", &["sed -i 1d README.md", "git reset --hard"]);
    ground.expect("allow", &["mv README.md config.yml"]);
}

/// What `install` prints at a terminal where `answer` is typed.
fn install_at_a_terminal(ground: &Ground, answer: &str) -> String {
    let spawn = "import pty, sys; pty.spawn(sys.argv[1:])";
    let mut python = ground.command("python3");
    text(&feed(python.args(["-c", spawn, MONBAN, "install", "claude"]), answer.as_bytes()).stdout)
}

#[test]
fn at_a_terminal_backups_are_offered_until_the_policy_has_an_opinion() {
    const OFFER: &str = "Back up instead of asking?";
    let ground = Ground::new();
    assert!(!ground.prints(&["install", "claude"]).contains(OFFER));
    assert!(install_at_a_terminal(&ground, "n\n").contains(OFFER));
    ground.expect("ask", &["mv README.md config.yml"]);
    assert!(install_at_a_terminal(&ground, "y\n").contains(OFFER));
    ground.expect("allow", &["mv README.md config.yml"]);
    assert!(!install_at_a_terminal(&ground, "\n").contains(OFFER));
}

#[test]
fn help_completions_and_the_manual_come_from_one_definition() {
    let ground = Ground::empty();
    assert_eq!(ground.prints(&["--version"]), format!("monban {}\n", env!("CARGO_PKG_VERSION")));
    for arguments in
        [&["--help"][..], &["man"], &["completions", "bash"], &["completions", "zsh"], &["completions", "fish"]]
    {
        let printed = ground.prints(arguments);
        assert!(["replay", "doctor", "approve"].iter().all(|name| printed.contains(name)), "{arguments:?}");
    }
}
