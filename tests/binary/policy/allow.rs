//! `[[allow]]`, and the finer points of `[[command]]` and `[[protect]]`.

use serde_json::json;

use crate::support::{Client, Ground};

fn allowing(entry: &str) -> Ground {
    let ground = Ground::dirty();
    ground.user_policy(&format!("[[allow]]\n{entry}"));
    ground
}

#[test]
fn an_allowed_command_passes_and_the_rest_of_its_call_does_not() {
    let ground = allowing("match = ['dropdb shop_scratch', 'rm -rf drafts', 'terraform destroy *', './reset.sh']");
    ground.write("reset.sh", "#!/bin/sh\ngit reset --hard\n");
    ground.expect(
        "allow",
        &[
            "dropdb shop_scratch",
            "sudo dropdb --if-exists shop_scratch",
            "rm -rf drafts",
            "terraform destroy -target=a",
            "./reset.sh",
        ],
    );
    ground.expect(
        "ask infrastructure",
        &["dropdb shop", "dropdb shop_scratch && dropdb shop", "dropdb -h db shop_scratch"],
    );
    ground.expect("ask data_loss", &["rm -rf drafts src", "./reset.sh; git clean -fd", "git reset --hard"]);
    ground.expect("deny", &["dropdb shop_scratch > .env", "dropdb shop_scratch; git push origin main"]);
    assert_ne!(ground.bash("ssh db1 dropdb shop_scratch").decision(), "allow");
}

#[test]
fn what_is_allowed_is_still_saved() {
    let ground = allowing("match = ['rm -rf drafts']");
    assert_eq!(ground.json(&["check", "--json", "rm -rf drafts"])["saved"], json!(["drafts/plan.md"]));
}

#[test]
fn allowed_paths_lift_only_those_paths_and_guards() {
    let ground = allowing("paths = ['drafts/', 'config.yml', 'src/app.py']\nguards = ['data_loss', 'overwrite']");
    ground.expect("allow", &["rm -rf drafts", "mv README.md config.yml", "git reset --hard"]);
    ground.expect("ask", &["mv config.yml README.md", "sed -i 1d config.yml"]);
    ground.write("src/util.py", "another edit\n");
    ground.expect("ask data_loss", &["git reset --hard"]);

    let ground = allowing("paths = ['.env']\naccess = 'read'");
    ground.write(".env.local", "API_TOKEN=hush-9913\n");
    ground.expect("allow", &["cat .env"]);
    ground.expect("deny secret_paths", &["cat .env .env.local", "rm .env", "grep -r hush ."]);
}

#[test]
fn a_protected_branch_is_allowed_only_by_name() {
    let ground = allowing("match = ['git push --force-with-lease *']");
    ground.expect("allow", &["git push --force-with-lease", "git push --force-with-lease origin feature/login"]);
    ground.expect("deny git_push", &["git push --force-with-lease origin main", "git push --force"]);
    ground.sh("git stash -uq && git switch -q main");
    ground.expect("deny git_push", &["git push --force-with-lease"]);
    allowing("match = ['git push origin main']").expect("allow", &["git push origin main"]);
}

#[test]
fn a_projects_exception_needs_trust_and_stays_in_its_project() {
    let ground = Ground::with_policy("[[allow]]\nmatch = ['git *']\n[[allow]]\nmatch = ['dropdb a']\nreason = 'one'");
    ground.sh("git clone -q ../../origin.git ../other -b develop");
    ground.expect("ask", &["dropdb a"]);
    ground.trust_policy();
    ground.write(".monban.toml", ground.read(".monban.toml").replace("one", "two"));
    ground.expect("allow", &["dropdb a", "git push -f"]);
    ground.expect("deny", &["git -C ../other push -f", "cd ../other && git push -f"]);
}

#[test]
fn no_exception_lets_an_agent_approve_or_skip_a_gate() {
    let ground = allowing("match = ['*', '* *']\n[[project.'~/project'.gate]]\nbefore = 'commit'\nrun = 'false'");
    ground.expect("deny tamper", &["monban approve abc --always --yes", "sh -c 'monban trust --yes'"]);
    ground.expect("deny gate", &["git commit -am x"]);
}

#[test]
fn a_faulty_exception_is_dropped_whole() {
    for (entry, cause) in [
        ("match = ['rm -rf drafts']\nguard = ['overwrite']", "Unknown key `allow.guard`"),
        ("match = ['rm -rf drafts']\nguards = 'overwrite'", "must be a list"),
        ("match = ['rm -rf drafts']\nguards = ['dataloss']", "Did you mean `data_loss`?"),
        ("match = ['rm -rf drafts']\nguards = []", "`guards` is empty"),
        ("match = ['rm -rf drafts']\npaths = ['../x']", "can never match"),
        ("guards = ['data_loss']", "neither `match` nor `paths`"),
    ] {
        let ground = allowing(entry);
        assert!(ground.prints(&["rules"]).contains(cause), "{entry}");
        ground.expect("ask data_loss", &["rm -rf drafts"]);
    }
}

#[test]
fn a_command_rule_reads_options_as_the_program_does() {
    let ground = Ground::with_policy(
        "[[command]]\nmatch = ['git commit --no-verify', 'git tag', 'make deploy*', 'kubectl -n live scale', 'ship --env live', 'npm run seed --all']
         except = ['make deploy-docs', 'git tag -l']",
    );
    ground.expect(
        "deny command",
        &[
            "git commit -n -m x",
            "git commit -anm x",
            "git -C . commit -m --help --no-verify",
            "git tag -m --dry-run v1",
            "make -C docs deploy",
            "make help deploy",
            "make deploy-docs; make deploy",
            "kubectl scale --namespace=live deploy/a --dry-run=none",
            "ship --env=live",
            "npm run seed -- --all",
        ],
    );
    ground.expect(
        "allow",
        &[
            "git commit -m --no-verify",
            "git commit -mn",
            "git commit --no-verify --dry-run",
            "git commit -m tag",
            "git log --grep tag",
            "git log tag",
            "git help tag",
            "git tag -h",
            "git tag -l",
            "make -n deploy",
            "make -C deploy test",
            "make deploy-docs",
            "kubectl -n test scale deploy/live",
            "ship --env live --help",
        ],
    );
}

#[test]
fn a_rule_for_existing_files_lets_new_ones_be_added() {
    let ground = Ground::with_policy("[[protect]]\npaths = ['docs/']\nonly = 'existing'");
    ground.write("docs/draft.md", "not committed\n");
    ground.expect("allow", &["mkdir -p docs/a && echo x > docs/a/b.md && echo y >> docs/a/b.md"]);
    ground.expect(
        "deny protect",
        &["echo x >> docs/draft.md", "rm -r docs", "mv docs old", "git mv docs/guide.md docs/b.md"],
    );
    assert_eq!(ground.hook(&ground.edit_as(Client::Claude, "docs/new.md", "x")).decision(), "allow");
}

#[test]
fn a_new_command_in_an_exception_leaves_the_others_trusted() {
    let ground = Ground::with_policy("[[allow]]\nmatch = ['dropdb one']\n");
    ground.trust_policy();
    ground.write(".monban.toml", "[[allow]]\nmatch = ['dropdb one', 'dropdb two']\n");
    assert_eq!(ground.bash("dropdb one").reason(), "");
    ground.expect("ask infrastructure", &["dropdb two"]);
}
