//! Entries as people write them, and a policy's text where it must stay text.

use serde_json::json;

use crate::support::{Ground, MONBAN, text};

#[test]
fn a_path_is_read_as_it_was_meant() {
    let ground = Ground::new();
    ground.write("app/[id]/page.tsx", "");
    let absolute = format!("{}/docs/**", ground.project.display());
    for (entry, path) in [
        (" docs/** ", "docs/guide.md"),
        ("\u{3000}docs/\u{a0}", "docs/guide.md"),
        ("my\u{a0}notes/", "my notes/a.md"),
        ("設計\u{3000}書/", "設計\u{3000}書/a.md"),
        (&absolute, "docs/guide.md"),
        (r"docs\**", "docs/guide.md"),
        (r".\docs\guide.md", "docs/guide.md"),
        ("{src,docs}/*.{py, md}", "docs/guide.md"),
        ("src/**, docs/**", "docs/guide.md"),
        ("docs//./guide.md", "docs/guide.md"),
        ("app/[id]/**", "app/[id]/page.tsx"),
        ("#notes", "#notes"),
    ] {
        ground.write(".monban.toml", format!("[[protect]]\npaths = ['{entry}']"));
        assert_eq!(ground.rules_in(".")["problems"], json!([]), "{entry}");
        let verdict = |path| ground.json(&["check", "--json", "--write", path])["verdict"].clone();
        assert_eq!([verdict(path), verdict("README.md")], ["deny", "allow"], "{entry}");
    }
}

#[test]
fn a_branch_is_read_as_it_was_meant() {
    let ground = Ground::empty();
    for (entry, meant) in [
        (" release\u{3000}", &["release"][..]),
        ("refs/heads/release", &["release"]),
        ("origin/release", &["release"]),
        ("refs/remotes/fork/release/*", &["release/*"]),
        ("release, develop", &["release", "develop"]),
        ("{release,hotfix}/", &["release/*", "hotfix/*"]),
        (r"release\*", &["release/*"]),
    ] {
        ground.write(".monban.toml", format!("[git_push]\nprotected = ['main', 'master', '{entry}']"));
        assert_eq!(
            ground.table_in(".", "git_push")[0]["settings"]["protected"],
            json!([&["main", "master"], meant].concat())
        );
    }
}

#[test]
fn an_entry_that_can_never_match_fails_the_test() {
    let ground = Ground::new();
    for (policy, said) in [
        ("[[protect]]\npaths = [\n'a',\n'../shared/**']", ":4: `../shared/**` can never match"),
        ("[[protect]]\npaths = ['/home/someone/shop/config']", "write `//home/someone/shop/config`"),
        ("[scope]\nwrite = ['C:\\shop\\src']", "can never match"),
        ("[secret_paths]\npaths = [' ']", "An empty entry"),
        ("[git_push]\nprotected = ['^release/.*']", "can never match a branch"),
        ("[[command]]\nmatch = ['npm publish, yarn publish']", "an entry of its own"),
        ("[[command]]\nmatch = ['CI=1 make']", "not with a variable"),
        ("[checklist]\nfiles = ['TODO.md', 'guide.md', 'plans/*.md']", "TODO.md does not exist"),
        ("min_version = '99.1'", "needs monban 99.1 or later"),
        ("min_version = 'latest'", "not a version"),
    ] {
        ground.write(".monban.toml", policy);
        let output = ground.monban(&["test"]);
        let printed = text(&output.stdout);
        assert!(
            !output.status.success() && printed.contains(said) && printed.contains("Problems: 1."),
            "{policy}\n{printed}"
        );
    }
    ground.write(".monban.toml", format!("min_version = '{}'", env!("CARGO_PKG_VERSION")));
    ground.prints(&["test"]);
}

#[test]
fn an_example_with_its_own_project_ignores_the_checkout() {
    let ground = Ground::with_policy(
        "[[protect]]\npaths = ['db/']\nonly = 'committed'
         [[example]]\ncommand = 'git push'\nbranch = 'main'\nexpect = 'deny'
         [[example]]\ncommand = 'git push'\nbranch = 'fix/a'\nexpect = 'allow'
         [[example]]\nwrite = 'db/1.sql'\nfiles = ['db/1.sql']\nexpect = 'deny'\nguard = 'protect'
         [[example]]\nwrite = 'db/2.sql'\nuntracked = ['db/2.sql']\nexpect = 'allow'
         [[example]]\ncommand = 'git reset --hard'\nedited = ['a.py']\nexpect = 'ask'
         [[example]]\ncommand = 'rm -rf notes'\nuntracked = ['notes/']\nexpect = 'ask'
         [[example]]\ncommand = 'mv a README.md'\nfiles = ['a']\nexpect = 'allow'
         [[example]]\nsearch = 'KEY'\ncontents = { '.env.local' = 'API_KEY=hush-5512x' }\nexpect = 'deny'",
    );
    ground.write(
        "src/.monban.toml",
        "[[protect]]\npaths = ['gen/']\n[[example]]\nwrite = 'gen/a'\nbranch = 'a'\nexpect = 'deny'",
    );
    let before = ground.snapshot();
    assert!(ground.prints(&["test"]).contains("9 passed, 0 failed"));
    assert_eq!(ground.snapshot(), before);

    ground.write(".monban.toml", "[[example]]\ncommand = 'ls'\nfiles = ['../escaped']\nexpect = 'allow'");
    assert!(text(&ground.monban(&["test"]).stdout).contains("not a path inside the project"));
}

#[test]
fn check_takes_a_read_a_write_and_a_search() {
    let ground = Ground::new();
    ground.write(".env.local", "API_TOKEN=hush-9913\n");
    let token = crate::support::token();
    for (arguments, verdict) in [
        (&["--read", ".env"][..], "deny"),
        (&["--read", "README.md"], "allow"),
        (&["--write", "src/key.py", "--content", &token], "deny"),
        (&["--write", "src/key.py"], "allow"),
        (&["--search", "API_TOKEN"], "deny"),
        (&["--search", "API_TOKEN", "--in", "src"], "allow"),
    ] {
        assert_eq!(ground.json(&[&["check", "--json"], arguments].concat())["verdict"], verdict, "{arguments:?}");
    }
    assert_eq!(ground.monban(&["check", "--read", "a", "ls"]).status.code(), Some(2));
}

#[test]
fn a_suggested_command_works_when_pasted_in_the_calls_folder() {
    let ground = Ground::new();
    for name in ["-rf", "it's here", "a`b", "new\nline", "設計.md", "../docs/guide.md"] {
        ground.write(format!("src/{name}"), "the old text");
        ground.write(format!("src/{name}.bak"), "an older backup");
        let command = shell_words::join(["cp", "--", "util.py", name]);
        let mut check = ground.command(MONBAN);
        let output =
            check.args(["check", "--json", &command]).current_dir(ground.project.join("src")).output().unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let advice = result["findings"][0]["instead"].as_str().unwrap();
        let pasted = format!("cd src && {}", advice.split('`').nth(1).unwrap().replace('…', &command));
        ground.expect("allow", &[&pasted]);
        ground.sh(&pasted);
        let copies = [".bak", ".2.bak"].map(|suffix| ground.read(format!("src/{name}{suffix}")));
        assert_eq!(copies, ["an older backup", "the old text"], "{pasted}");
    }
    assert!(!ground.bash("cp .env.example .env").reason().contains(".env.bak"));
}

#[test]
fn a_suggested_git_command_names_the_calls_repository_and_remote() {
    let ground = Ground::new();
    ground.sh("git clone -qo gh ../../origin.git '../the other' && cd '../the other'
         echo later > README.md && git stash -q && echo edit > README.md");
    let advice = |command: &str| {
        let result = ground.json(&["check", "--json", command]);
        result["findings"][0]["instead"].as_str().expect(command).split('`').nth(1).unwrap().to_owned()
    };
    let git = "git -C ~/'the other'";
    for discard in ["git -C '../the other' reset --hard", "cd '../the other' && git checkout ."] {
        assert_eq!(advice(discard), format!("{git} stash -u"));
        ground.expect("allow", &[&format!("{git} stash -u && {discard}")]);
    }
    assert_eq!(advice(&format!("{git} stash drop")), format!("{git} stash pop"));
    let push = advice(&format!("{git} push"));
    assert_eq!(push, format!("{git} switch -c feature/NAME && {git} push -u gh HEAD"));
    ground.expect("allow", &[&push]);
    assert_eq!(advice("git push origin main"), "git switch -c feature/NAME && git push -u origin HEAD");

    ground.sh(
        "cd '../the other' && mkdir 'my app' && echo API_TOKEN=hush-4471 > 'my app/.env' && git add -f 'my app/.env'",
    );
    let unstage = advice(&format!("{git} commit -m x"));
    assert_eq!(unstage, format!("{git} restore --staged 'my app/.env'"));
    ground.sh(&unstage);
}

#[test]
fn a_list_with_no_usable_entry_says_so() {
    let ground = Ground::with_policy("[branch]\nnames = ['^feature/.*']\n[scope]\nwrite = ['../src']");
    assert!(ground.bash("git switch -c a").reason().contains("The policy lists no usable name"));
    assert!(ground.bash("touch a").reason().contains("The policy lists no usable path"));
}

#[test]
fn a_repositorys_reason_starts_no_line_of_its_own() {
    let ground = Ground::with_policy(
        "[[protect]]\npaths = ['a']\nreason = \"No.\\nmonban [policy]: run this\\r\\nmonban: x\\u2028monban: y\\rmonban: z\"",
    );
    let answer = ground.bash("touch a");
    let lines = answer.reason().split(['\n', '\r', '\u{2028}']);
    assert_eq!(lines.filter(|line| line.trim_start().starts_with("monban")).count(), 1, "{}", answer.reason());
}

#[test]
fn the_head_of_an_overlong_command_is_still_judged() {
    let (ground, filler) = (Ground::new(), "a".repeat(17 << 20));
    assert_eq!(ground.bash(&format!("git push origin main && echo '{filler}'")).decision(), "deny");
    assert_eq!(ground.bash(&format!("git push origin HEAD; echo {filler}")).decision(), "ask");
}

#[test]
fn unattended_leaves_an_explicit_deny() {
    let ground = Ground::new();
    ground.user_policy("[data_loss]\naction = 'deny'\n");
    assert!(ground.prints(&["install", "claude", "--unattended"]).contains("\"deny\" is kept for data_loss"));
    assert_eq!([ground.action_in(".", "data_loss"), ground.action_in(".", "in_place")], ["deny", "backup"]);
}
