//! Entries as people write them.

use serde_json::json;

use crate::support::{Ground, text};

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
        ("src/**,docs/**", "docs/guide.md"),
        ("src/* docs/*", "docs/guide.md"),
        ("src,docs", "docs/guide.md"),
        ("*.pem;*.key", "a.key"),
        ("src/** docs/**", "docs/guide.md"),
        ("*.md, !README.md", "docs/guide.md"),
        ("**, !README.md", "docs/guide.md"),
        ("*、!README.md", "docs/guide.md"),
        ("docs／＊＊", "docs/guide.md"),
        ("docs¥guide.md", "docs/guide.md"),
        ("２０２４年度/", "２０２４年度/a.md"),
    ] {
        ground.write(".monban.toml", format!("[[protect]]\npaths = ['{entry}']"));
        assert_eq!(ground.rules_in(".")["problems"], json!([]), "{entry}");
        let verdict = |path| ground.json(&["check", "--json", "--write", path])["verdict"].clone();
        assert_eq!([verdict(path), verdict("README.md")], ["deny", "allow"], "{entry}");
    }
}

#[test]
fn a_backslash_in_double_quotes_separates_folders() {
    let ground = Ground::new();
    for (entry, path) in [
        (r"db\tables", "db/tables/a"),
        (r"src\build\release", "src/build/release/a"),
        (r"config\new\\form\env", "config/new/form/env"),
        (r"bin\x64", "bin/x64/a"),
        (r"\tools", "tools/a"),
        (r"\tdocs/**\n", "docs/a"),
        (r"caf\u00e9", "café/a"),
    ] {
        ground.write(".monban.toml", format!("[[protect]]\npaths = [\"{entry}\"]"));
        ground.prints(&["test"]);
        let verdict = |path| ground.json(&["check", "--json", "--write", path])["verdict"].clone();
        assert_eq!([verdict(path), verdict("README.md")], ["deny", "allow"], "{entry}");
    }
}

#[test]
fn an_unusual_name_is_neither_a_fault_nor_a_list() {
    let ground = Ground::new();
    for file in ["Reports, 2024/a.md", "a.md,b.md", "^old/a", "(a|b)/c", "$DATA/a", "＊印＊/a"] {
        ground.write(file, "");
    }
    for (entry, covered, other) in [
        ("Reports, 2024/**", "Reports, 2024/a.md", "2024/a.md"),
        ("a.md,b.md", "a.md,b.md", "b.md"),
        ("*,v", "main.c,v", "main.c"),
        ("data/a,b.csv", "data/a,b.csv", "b.csv"),
        ("docs/*,v", "docs/a,v", "docs/a"),
        ("docs/* copy.md", "docs/a copy.md", "docs/a.md"),
        ("my docs/**", "my docs/a", "docs/a"),
        ("app/(auth)/**", "app/(auth)/page.tsx", "app/auth/page.tsx"),
        ("$id.tsx", "$id.tsx", "id.tsx"),
        ("$RECYCLE.BIN/", "$RECYCLE.BIN/a", "a"),
        ("^old/**", "^old/a", "old/a"),
        ("(a|b)/**", "(a|b)/c", "a/c"),
        ("$DATA/**", "$DATA/a", "a"),
        ("＊印＊/**", "＊印＊/a", "目印/a"),
    ] {
        ground.write(".monban.toml", format!("[[protect]]\npaths = ['{entry}']"));
        ground.prints(&["test"]);
        let verdict = |path| ground.json(&["check", "--json", "--write", path])["verdict"].clone();
        assert_eq!([verdict(covered), verdict(other)], ["deny", "allow"], "{entry}");
    }
}

#[test]
fn an_entry_in_doubt_still_protects_what_it_names() {
    let ground = Ground::with_policy(
        "[[protect]]\npaths = ['^new/**']\n[[remind]]\nmatch = ['a | b', 'make deploy']\nmessage = 'Mind.'\n[[command]]\nmatch = [\"just\\tship\"]",
    );
    ground.expect("deny protect", &["mkdir ^new && touch ^new/a"]);
    ground.expect("context remind", &["make deploy"]);
    ground.expect("deny command", &["just ship"]);
}

#[test]
fn a_checklist_is_missing_only_if_no_reading_of_it_is_there() {
    let ground = Ground::with_policy("[checklist]\nfiles = ['README.md, guide.md', 'a, b.md', 'docs／guide.md']");
    ground.write("docs/a, b.md", "");
    ground.prints(&["test"]);
}

#[test]
fn a_host_is_read_as_it_was_pasted() {
    let ground = Ground::new();
    for (entry, command) in [
        ("https://api.acme.com/v1", "curl -X PUT https://api.acme.com/x"),
        ("db.acme.com:5432", "psql -h db.acme.com -c 'delete from a where id=1'"),
        ("postgres://app@db.acme.com:5432/shop", "psql postgres://db.acme.com:5432/shop"),
        ("deploy@web1.acme.com", "ssh deploy@web1.acme.com systemctl restart app"),
        (".acme.com", "psql -h db.acme.com"),
        ("db?.acme.com", "psql -h db1.acme.com"),
    ] {
        ground.write(".monban.toml", format!("[production]\nhosts = ['{entry}']"));
        ground.prints(&["test"]);
        ground.expect("deny production", &[command]);
        ground.expect("allow", &[&command.replace("acme", "example")]);
    }
    ground.user_policy("[host]\ndisposable = ['box1']\n[publish]\nregistries = ['npm.example.com']");
    ground.expect("allow", &["ssh box1 rm -rf /srv/data", "npm publish --registry https://npm.example.com"]);
    assert_ne!(ground.bash("ssh box2 rm -rf /srv/data").decision(), "allow");
}

#[test]
fn an_exempt_command_is_one_entry_with_all_its_words() {
    let ground = Ground::new();
    ground.user_policy("[secret_store]\nexcept = ['gh auth *', 'gcloud auth print-access-token']");
    ground.expect("allow", &["gh auth token", "gcloud auth print-access-token"]);
    ground.expect("deny secret_store", &["vault kv get secret/db"]);
}

#[test]
fn a_branch_on_a_named_remote_is_protected_there() {
    let ground = Ground::with_policy("[git_push]\nprotected = ['main', 'master', 'upstream/release']");
    ground.sh("git remote add upstream ../../origin.git");
    ground.expect("deny git_push", &["git push upstream HEAD:release", "git push origin HEAD:upstream/release"]);
    ground.expect("allow", &["git push origin HEAD:release", "git push upstream HEAD"]);
}

#[test]
fn spaces_around_a_projects_folder_are_dropped() {
    let ground = Ground::new();
    for folder in ["~/project\u{3000}", " ~/project "] {
        ground.user_policy(&format!("[project.\"{folder}\".git_push]\naction = 'off'"));
        assert_eq!((ground.action_in(".", "git_push"), &ground.rules_in(".")["problems"]), (json!("off"), &json!([])));
    }
}

#[test]
fn a_script_is_the_same_however_it_is_started() {
    let ground = Ground::new();
    ground.write("scripts/deploy.sh", "#!/bin/sh\necho done\n");
    for entry in ["./scripts/deploy.sh", "deploy.sh", "$ ./deploy.sh", r"scripts\deploy.sh", "ｄｅｐｌｏｙ．ｓｈ"]
    {
        ground.write(".monban.toml", format!("[[command]]\nmatch = ['{entry}']\nexcept = ['deploy.sh staging']"));
        ground.expect(
            "deny command",
            &[
                "scripts/deploy.sh",
                "bash scripts/deploy.sh",
                "cd scripts && sh ./deploy.sh live",
                "bash -euo pipefail scripts/deploy.sh -n",
                ". scripts/deploy.sh",
                "source scripts/deploy.sh",
            ],
        );
        ground
            .expect("allow", &["bash scripts/deploy.sh staging", "cat scripts/deploy.sh", "zsh -n scripts/deploy.sh"]);
    }
    ground.write(
        ".monban.toml",
        "[[command]]\nmatch = ['node tools/seed.js', 'wipe.rb', 'ruby test', 'bash -x a.sh', 'zsh *']",
    );
    ground.expect("deny command", &["./tools/seed.js", "ruby -Ilib -r json wipe.rb"]);
    ground.expect("allow", &["ruby -c wipe.rb", "test -f a", "./a.sh", "bash a.sh"]);
}

#[test]
fn another_way_to_start_a_script_neither_voids_a_rule_nor_bars_every_way() {
    let ground = Ground::new();
    for file in ["deploy.sh", "build.sh", "env"] {
        ground.write(file, "echo done\n");
    }
    for (patterns, except, denied, allowed) in [
        ("'sh deploy.sh'", "'bash deploy.sh'", "sh deploy.sh", "bash deploy.sh"),
        ("'sh *.sh'", "'./scripts/*.sh'", "sh deploy.sh", "./deploy.sh"),
        ("'./deploy.sh'", "'bash *.sh'", "./deploy.sh", "bash deploy.sh"),
        ("'node *.ts'", "", "node a.ts", "npx tsx a.ts"),
        ("'sh build.sh'", "", "sh build.sh", "bash build.sh"),
        ("'./deploy.sh'", "'./deploy.sh staging'", ". ./deploy.sh", ". ./deploy.sh staging"),
        ("'./deploy.sh prod'", "", ". ./deploy.sh prod", ". ./deploy.sh"),
        ("'. deploy.sh'", "", "source deploy.sh", "bash deploy.sh"),
        ("'env'", "", "env", ". ./env"),
        ("'deploy*'", "", "bash deploy.sh", "source deploy.conf"),
        ("'* *prod*'", "", "tool prod", ". config/prod.sh"),
    ] {
        ground.write(".monban.toml", format!("[[command]]\nmatch = [{patterns}]\nexcept = [{except}]"));
        assert!(ground.bash(denied).names("command"), "{patterns}: {denied}");
        ground.expect("allow", &[allowed]);
    }
}

#[test]
fn a_fault_in_one_part_of_a_list_costs_no_other_part() {
    let ground = Ground::new();
    for entry in ["docs/**, app/(a|b)/**", "docs/**,app/(a|b)/**", "../a/**, docs/**", "docs/** /home/nobody/a/"] {
        ground.write(".monban.toml", format!("[[protect]]\npaths = ['{entry}']"));
        assert!(!ground.monban(&["test"]).status.success(), "{entry}");
        ground.expect("deny protect", &["echo x >> docs/guide.md"]);
    }
}

#[test]
fn a_name_with_a_dot_and_a_space_is_one_path() {
    let ground = Ground::new();
    for file in ["Next.js app/config/a", "app/a.md", "../Next.js app/a", "../old/ app/a"] {
        ground.write(file, "work");
    }
    let absolute = format!("'{}/Next.js app/config/**'", ground.project.display());
    let paths = format!("{absolute}, '~/Next.js app/', '~/old/ app/', 'docs/**', '!docs/Vue.js guide.md'");
    ground.write(".monban.toml", format!("[[protect]]\npaths = [{paths}]"));
    ground.prints(&["test"]);
    ground.expect("deny protect", &["echo x >> 'Next.js app/config/a'", "echo x >> docs/guide.md"]);
    ground.expect("allow", &["echo x >> app/a.md"]);
    ground.user_policy("[data_loss]\nbuild_output = ['~/Next.js app/', 'Nuxt.js app/']");
    assert_eq!(ground.rules_in(".")["problems"], json!([]));
    ground.expect("ask data_loss", &["rm -r app"]);
}

#[test]
fn a_guess_never_loosens() {
    let ground = Ground::new();
    ground.write("app/a.md", "work");
    for (policy, command) in [
        ("[data_loss]\nbuild_output = ['out/ app/']", "rm -r app"),
        ("[data_loss]\nbuild_output = ['app／']", "rm -r app"),
        ("[[protect]]\npaths = ['docs/**', '!a/** docs/**']", "echo x >> docs/guide.md"),
        ("[[protect]]\npaths = ['docs/**', 'a/,!docs/**']", "echo x >> docs/guide.md"),
        ("[scope]\nwrite = ['src/**;docs/**']", "echo x >> docs/guide.md"),
        ("[[allow]]\npaths = ['out/,app/']", "rm -r app"),
        ("[[command]]\nmatch = ['make']\nexcept = ['$ make test']", "make test"),
        ("[branch]\nnames = ['a/*|b/*']", "git switch -c b/c"),
        ("[publish]\nregistries = ['registry.example.com:5001']", "docker push registry.example.com/app:1"),
        ("[host]\ndisposable = ['dev.example.com:2222']", "ssh dev.example.com rm -rf /srv/app"),
        ("[host]\ndisposable = ['ci@build.example.com']", "ssh root@build.example.com rm -rf /srv/app"),
    ] {
        ground.user_policy(policy);
        assert_eq!(ground.rules_in(".")["problems"].as_array().unwrap().len(), 1, "{policy}");
        assert!(matches!(ground.bash(command).decision(), "ask" | "deny"), "{policy}");
    }
    ground.user_policy("[scope]\nwrite = ['**, !docs/**', '２０２４/']");
    assert_eq!(ground.rules_in(".")["problems"], json!([]));
    ground.expect("allow", &["touch src/new.py"]);
    ground.expect("deny scope", &["touch docs/new.md"]);
}

#[test]
fn a_tunnel_or_a_context_is_production_as_written() {
    let ground =
        Ground::with_policy("[production]\nhosts = ['localhost:5433', 'https://127.0.0.1:15432', 'team/live']");
    ground.prints(&["test"]);
    ground.expect(
        "deny production",
        &[
            "mongosh --host localhost:5433 --eval 'db.a.drop()'",
            "kubectl --server 127.0.0.1:15432 delete pod a",
            "kubectl --context team/live delete pod a",
            "redis-cli -u redis://127.0.0.1:15432 set a b",
            "redis-cli -h 127.0.0.1 -p 15432 set a b",
            "psql -h localhost -p 5433 -c 'update a set b = 1 where id = 2'",
        ],
    );
    ground.expect(
        "allow",
        &["kubectl --context team delete pod a", "psql -h localhost", "redis-cli -u redis://127.0.0.1:6379 set a b"],
    );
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
        ("heads/release", &["heads/release", "release"]),
        ("release|develop", &["release", "develop", "release|develop"]),
        ("4月～5月", &["4月～5月"]),
        ("ｒｅｌ＊", &["ｒｅｌ＊", "rel*"]),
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
        ("[[protect]]\npaths = ['${CLAUDE_PROJECT_DIR}/docs']", "is not expanded"),
        ("[[protect]]\npaths = ['%USERPROFILE%\\docs']", "is not expanded"),
        ("[[protect]]\npaths = ['^config/prod/.*$']", "regular expression"),
        ("[[protect]]\npaths = ['config/(prod|stg)/**']", "regular expression"),
        ("[[protect]]\npaths = ['!docs/**']", "covers nothing"),
        ("[[protect]]\npaths = [\"config\\prod\"]", "lone backslash"),
        ("[[protect]]\npaths = [\"docs\\\"]", "lone backslash"),
        ("[git_push]\nprotected = ['(release|develop)']", "regular expression"),
        ("[production]\nhosts = ['10.0.0.0/8']", "not a host's name"),
        ("[publish]\nregistries = ['registry.acme.com/trials']", "exempts no host"),
        ("[scope]\nwrite = ['src/** docs/**']", "If you mean \"src/**\", \"docs/**\""),
        ("[branch]\nnames = ['feature/*|fix/*']", "taken as written"),
        ("[[allow]]\nmatch = ['$ make deploy']", "taken as written"),
        ("[[command]]\nmatch = ['git commit —no-verify']", "typographic dash"),
        ("[[command]]\nmatch = ['Bash(make deploy:*)']", "permission rule"),
        ("[[remind]]\npaths = ['a']\nfile = 'notes.md'", "notes.md, which is missing"),
        ("[checklist]\nfiles = ['README.md, B.md']", "checklist B.md does not exist"),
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
