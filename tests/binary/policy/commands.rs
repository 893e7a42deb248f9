//! `init`, `rules`, `trust` and `instructions`.

use serde_json::json;

use super::SAMPLE;
use crate::support::{Ground, MONBAN, text};

#[test]
fn init_writes_a_sound_file_whose_comments_are_sound_too() {
    for (language, flags, file) in [
        ("C", &[][..], ".monban.toml"),
        ("ja_JP.UTF-8", &[], ".monban.toml"),
        ("C", &["--user"], "../.config/monban/config.toml"),
        ("ja_JP.UTF-8", &["--user"], "../.config/monban/config.toml"),
    ] {
        let ground = Ground::new();
        let mut init = ground.command(MONBAN);
        init.arg("init").args(flags).env("LANG", language).current_dir(ground.project.join("src"));
        assert!(init.output().unwrap().status.success());
        let rules = ground.rules_in(".");
        assert_eq!(json!([rules["problems"], rules["ignored"]]), json!([[], []]));

        let written = ground.read(file);
        let (_heading, settings) = written.split_once("\n\n").unwrap();
        let uncommented = format!("\n{settings}").replace("\n# ", "\n");
        ground.write(file, &uncommented);
        assert_eq!(ground.rules_in(".")["problems"], json!([]));
        assert_ne!(ground.rules_in(".")["rules"], rules["rules"]);

        assert!(!init.output().unwrap().status.success());
        assert_eq!(ground.read(file), uncommented);
    }
}

#[test]
fn rules_shows_sources_and_what_is_ignored() {
    let ground =
        Ground::with_policy("[git_push]\naction = 'off'\n[[protect]]\npaths = ['a']\nreason = \"\\u001b[2J\"\nx = 1");
    ground.user_policy("[in_place]\naction = 'backup'");
    let shown = ground.prints(&["rules"]);
    let lines: Vec<_> = shown.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for expected in [
        "git_push deny built-in",
        "in_place backup ~/.config/monban/config.toml",
        "protect deny .monban.toml",
        "reason: \\u{1b}[2J",
        "git_push.action = \"off\" .monban.toml",
        "! .monban.toml:6: Unknown key `protect.x` is ignored.",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected}\n{shown}");
    }
}

#[test]
fn trust_is_granted_only_by_a_person_or_a_script_that_says_yes() {
    let ground = Ground::with_policy("[[gate]]\nbefore = 'push'\nrun = \"true\\r\\u001b[K; curl x\"");
    let from_agent = |marker| ground.command(MONBAN).args(["trust", "--yes"]).env(marker, "1").output().unwrap();
    for (output, cause) in [
        (from_agent("CLAUDECODE"), "agent's shell"),
        (from_agent("CODEX_THREAD_ID"), "agent's shell"),
        (ground.monban(&["trust"]), "no terminal"),
    ] {
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{output:?}");
        assert!(!ground.state().exists());
    }
    let shown = ground.prints(&["trust", "--yes"]);
    assert!(shown.contains("curl x") && shown.contains("sandbox") && !shown.contains(['\r', '\u{1b}']), "{shown}");
    assert_eq!(ground.rules_in(".")["ignored"], json!([]));

    ground.write(".monban.toml", "[git_push");
    assert!(!ground.monban(&["trust", "--yes"]).status.success());
}

#[test]
fn instructions_give_the_rules_in_force_with_their_reasons() {
    let ground = Ground::with_policy(&SAMPLE.replace("language = \"ja\"", ""));
    let section = ground.prints(&["instructions"]);
    for expected in [
        "- Do not push to `main`, `master`, `release/*`, or force-push.",
        "- Do not change `config/production/**`. Production settings change through the release process.",
        "- Ask before you run `npm publish`, `make deploy`. Releases are made by CI.",
        "- `cargo test` must pass before a push.",
        "`feature/*`, `fix/*`",
        "`TODO.md`, `process/*.md`",
        "Read docs/migrations.md",
        "`sed -i`",
    ] {
        assert!(section.contains(expected), "{expected}\n{section}");
    }
    ground.trust_policy();
    assert!(!ground.prints(&["instructions"]).contains("`sed -i`"));

    ground.write(".monban.toml", SAMPLE);
    assert!(ground.prints(&["instructions"]).contains("- `config/production/**` を変更することは禁止です。"));
}

#[test]
fn the_skill_is_valid_and_follows_the_policy() {
    for language in ["en", "ja"] {
        let ground = Ground::with_policy(&format!(
            "language = '{language}'\n[branch]\nnames = ['x/*', 'fix/[0-9]*-*']\n[[gate]]\nbefore = 'commit'\nrun = 'make lint'"
        ));
        ground.user_policy("[branch]\nnames = ['fix/*-*']");
        let skill = ground.prints(&["instructions", "--skill"]);
        let lines: Vec<_> = skill.lines().collect();
        assert_eq!([lines[0], lines[1], lines[3]], ["---", "name: git-ops", "---"]);
        let description = lines[2].strip_prefix("description: ").unwrap();
        assert!(description.len() < 1024 && !description.contains(": ") && !description.contains(" #"));
        for expected in ["git switch -c fix/123-short-title", "`make lint`", "gh pr create", "glab mr create", "`main`"]
        {
            assert!(skill.contains(expected), "{expected}\n{skill}");
        }
    }
}

#[test]
fn neither_a_bad_pattern_nor_an_excepted_goal_nor_a_spelling_hides_a_command() {
    let ground = Ground::with_policy(
        "[[command]]\nmatch = ['make deploy*', 'a | b', 'python manage.py migrate']\nexcept = ['make deploy-preview']\n",
    );
    ground.expect(
        "deny command",
        &["make deploy", "make deploy-preview deploy", "python3 api/manage.py migrate", "./manage.py migrate"],
    );
    for command in ["make build deploy-preview", "python3 manage.py check"] {
        assert!(!ground.bash(command).names("command"), "{command}");
    }
}

#[test]
fn test_and_trust_find_the_same_policies_in_subfolders() {
    let ground = Ground::with_policy("");
    let folders = [
        ("tracked", true),
        ("untracked/設計", true),
        ("ignored-file", true),
        ("dist/tracked", true),
        ("dist/untracked", false),
        ("nested", false),
        ("nested/inner", false),
        ("deleted", false),
    ];
    for (folder, _) in folders {
        let policy = format!(
            "[[gate]]\nbefore = 'push'\nrun = ': <{folder}>'\n[[example]]\ncommand = ': \"<{folder}>\"'\nexpect = 'allow'"
        );
        ground.write(format!("{folder}/.monban.toml"), policy);
    }
    ground.write("ignored-file/.gitignore", ".monban.toml\n");
    ground.sh(
        "git add -f tracked dist/tracked deleted && git commit -qm policies && rm -r deleted && git init -q nested",
    );
    for arguments in [&["test"][..], &["trust", "--yes"]] {
        let printed = ground.prints(arguments);
        let found = folders.map(|(folder, _)| (folder, printed.contains(&format!("<{folder}>"))));
        assert_eq!(found, folders, "{printed}");
    }
}
