//! `monban why`, codes for denials, and `monban approve --always`.

use serde_json::json;

use super::code_in;
use crate::support::{Client, Ground, MONBAN, text, token};

const USER_FILE: &str = "../.config/monban/config.toml";

impl Ground {
    /// The code of a call that is stopped where nobody can be asked.
    #[track_caller]
    fn code_for(&self, command: &str) -> String {
        code_in(self.bash_as(Client::Codex, command).reason()).expect(command).to_owned()
    }
}

#[test]
fn why_names_the_effect_the_rule_the_key_and_the_exception() {
    let ground =
        Ground::with_policy("\n[git_push]\nprotected = ['main', 'master', 'develop']\n[[protect]]\npaths = ['docs/']");
    assert!(ground.prints(&["why"]).contains("No call has been stopped"));
    let code = ground.code_for("ls && git push origin develop");
    ground.bash("echo x >> docs/guide.md");
    for (arguments, expected) in [
        (
            &["why"][..],
            &[
                "protect (deny)",
                "append docs/guide.md",
                ".monban.toml:4",
                "protect.action",
                "paths = [\"/docs/guide.md\"]",
            ][..],
        ),
        (
            &["why", &code],
            &[
                "origin refs/heads/develop",
                ".monban.toml:3",
                "git_push.protected",
                "match = [\"git push origin develop\"]",
                &code,
            ],
        ),
    ] {
        let shown = ground.prints(arguments);
        assert!(expected.iter().all(|text| shown.contains(text)), "{expected:?}\n{shown}");
    }
    assert_eq!(ground.json(&["why", "--json"])["objections"][0]["guard"], "protect");
    let elsewhere = ground.command(MONBAN).arg("why").current_dir(ground.root.join("tmp")).output().unwrap();
    assert!(text(&elsewhere.stdout).contains("No call has been stopped"));
    assert!(!ground.monban(&["why", "aaaaaa"]).status.success());
}

#[test]
fn an_approved_denial_passes_once_and_only_as_it_was_shown() {
    let ground = Ground::new();
    ground.prints(&["approve", code_in(ground.bash("git push -f").reason()).unwrap(), "--yes"]);
    ground.sh("git switch -q main");
    ground.expect("deny", &["git push -f"]);
    ground.sh("git switch -q feature/login");
    ground.expect("allow", &["git push -f"]);
    ground.expect("deny", &["git push -f"]);
}

#[test]
fn an_approved_denial_is_backed_up() {
    let ground = Ground::with_policy("[[protect]]\npaths = ['notes.md']");
    ground.write("notes.md", "the only copy");
    ground.prints(&["approve", &ground.code_for("rm notes.md"), "--yes"]);
    ground.expect("allow", &["rm notes.md"]);
    assert_eq!(ground.count(&["undo", "--list", "--json"]), 1);
}

#[test]
fn always_allows_just_what_was_stopped() {
    for (stopped, still_stopped) in [
        (
            "git push --force-with-lease",
            &[
                "git push --force-with-lease origin main",
                "git switch main && git push --force-with-lease",
                "git push -f",
            ][..],
        ),
        (
            "echo a; dropdb 'shop*' && rm -rf drafts",
            &["dropdb shop", "rm -rf drafts src", "cd src && rm -rf ../drafts"],
        ),
        ("cat .env", &["rm .env", "cp .env public.txt"]),
        ("git reset --hard", &["git checkout ."]),
        ("sed -i 's/a b/{c,d}/' README.md", &["sed -i 's/a b/{c,d}/' config.yml"]),
        ("echo A=1 >> .env", &["cat .env"]),
    ] {
        let ground = Ground::dirty();
        let own = "# mine\r\n[claims]\r\naction = 'off' # why";
        ground.user_policy(own);
        ground.sh("git commit -qm none --allow-empty");
        let shown = ground.prints(&["approve", &ground.code_for(stopped), "--always", "--yes"]);
        let written = ground.read(USER_FILE);
        assert!(written.starts_with(own) && shown.contains("[[project.\"~/project\".allow]]"), "{shown}");
        assert_eq!(ground.json(&["rules", "--json"])["problems"], json!([]), "{written}");
        ground.expect("allow", &[stopped, stopped]);
        for command in still_stopped {
            assert_ne!(ground.bash(command).decision(), "allow", "{command}\n{written}");
        }
    }
}

#[test]
fn always_with_no_code_is_for_the_last_stop_and_its_project() {
    let ground = Ground::new();
    ground.sh("git init -q ../other");
    ground.expect("ask", &["dropdb scratch"]);
    for _ in 0..2 {
        ground.prints(&["approve", "--always", "--yes"]);
    }
    assert_eq!(ground.read(USER_FILE).matches("dropdb").count(), 1);
    ground.expect("allow", &["dropdb scratch"]);
    ground.expect("ask", &["cd ../other && dropdb scratch"]);
}

#[test]
fn always_writes_nothing_that_is_secret_wider_or_unasked() {
    let ground = Ground::new();
    for command in [format!("dropdb --password={}", token()), "git push -f origin \"$BRANCH\"".into()] {
        assert!(
            !ground.monban(&["approve", &ground.code_for(&command), "--always", "--yes"]).status.success(),
            "{command}"
        );
        assert!(!ground.prints(&["why"]).contains(&token()));
    }
    let code = ground.code_for("dropdb a");
    assert!(!ground.monban(&["approve", &code, "--always"]).status.success());
    let by_agent = ground.command(MONBAN).args(["approve", &code, "--always", "--yes"]).env("CLAUDECODE", "1").output();
    assert!(!by_agent.unwrap().status.success() && !ground.project.join(USER_FILE).exists());

    ground.user_policy("[broken");
    assert!(!ground.monban(&["approve", &code, "--always", "--yes"]).status.success());
    assert_eq!(ground.read(USER_FILE), "[broken");
}

#[test]
fn an_agents_own_approval_gets_no_code() {
    let ground = Ground::new();
    assert_eq!(code_in(&ground.bash("monban approve abc").reason().replace("`monban approve` ", "")), None);
    assert!(!ground.monban(&["approve", "--always", "--yes"]).status.success());
    ground.expect("allow", &["monban why"]);
}

#[test]
fn approve_shows_what_follows_a_long_text() {
    let ground = Ground::new();
    for lines in [1000, 50_000] {
        let command = format!("cat > notes.md <<EOF\n{}EOF\ndropdb shop\nmake install", "some text\n".repeat(lines));
        let shown = ground.prints(&["approve", &ground.code_for(&command), "--yes"]);
        assert!(
            shown.contains("$ dropdb shop") && shown.contains("$ make install") && shown.contains("write notes.md")
        );
    }
}

#[test]
fn a_record_that_names_an_unknown_guard_still_reads() {
    let ground = Ground::new();
    ground.bash("git push origin main");
    let log = ground.state().join("log/current.jsonl");
    ground.write(&log, ground.read(&log).replace("git_push", "from_the_future"));
    assert_eq!(ground.json(&["log", "--json"])[0]["guards"], json!(["from_the_future"]));
}

#[test]
fn no_password_is_written_into_an_exception() {
    let ground = Ground::new();
    for command in [
        "mysql -h prod-db -uroot -pHunter2xyz -e 'drop database shop'",
        "redis-cli -a Hunter2xyz flushall",
        "mongosh -u a -p Hunter2xyz --host prod-db --eval 'db.dropDatabase()'",
    ] {
        assert_ne!(ground.bash(command).decision(), "allow");
        assert!(!ground.prints(&["why"]).contains("Hunter2xyz"), "{command}");
    }
    assert_eq!(ground.sh("grep -rl Hunter2xyz ~/.local/state || true"), "");
}
