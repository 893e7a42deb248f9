//! What the model and the user are told after a call, and that `monban undo` makes it true.

use serde_json::{Value, json};

use super::{EDITED, PLAN};
use crate::support::{Client, Ground};

#[test]
fn a_destroyed_only_copy_is_told_and_comes_back() {
    for (script, told) in [
        ("rm -r drafts", "drafts/plan.md deleted"),
        ("git clean -fdxq", ".env, data/dev.db, drafts/plan.md deleted"),
        (": > src/app.py", "src/app.py emptied"),
        ("git checkout -q -- .", "src/app.py put back to the committed text"),
        ("echo 'Welcome to your new site!' > drafts/plan.md", "drafts/plan.md replaced by other content"),
        ("cp .env.example .env", ".env replaced by other content"),
        ("rm drafts/plan.md; ln -s ../README.md drafts/plan.md", "drafts/plan.md replaced"),
        ("rm drafts/plan.md; mkdir drafts/plan.md", "drafts/plan.md deleted"),
        ("rm -r drafts; echo a file > drafts", "drafts/plan.md deleted"),
        ("git stash -qu; git stash drop -q", "drafts/plan.md deleted"),
        ("git add -A; git reset -q --hard", "drafts/plan.md deleted"),
        ("mv drafts/plan.md src/app.py", "src/app.py replaced"),
        ("find . -mindepth 1 -delete", "the repository (.git) destroyed"),
    ] {
        let ground = Ground::at_work();
        let mut before = ground.snapshot();
        before
            .retain(|path, _| !path.starts_with("dist") && (!script.starts_with("mv") || !path.starts_with("drafts")));
        let answer = ground.program_does(script);
        for text in [answer.context(), answer.notice()] {
            assert!(text.contains(told) && text.contains("`monban undo`"), "{script}: {text}");
        }
        assert!(answer.context().contains("unless the user or another agent"));
        let is_back = || {
            let now = ground.snapshot();
            before.iter().all(|(path, was)| now.get(path) == Some(was))
        };
        assert!(!is_back(), "{script} was undone unasked");
        assert!(ground.json(&["log", "--json"]).to_string().contains(told), "{script}");
        ground.prints(&["undo"]);
        assert!(is_back(), "{script}");
    }
}

#[test]
fn work_that_lives_on_gets_no_message() {
    for script in [
        "true",
        "sed -i 's/^  /    /; s/items)$/items )/' src/app.py",
        "sed -i 's/$/\\r/' drafts/plan.md",
        "echo one more row >> data/dev.db",
        "mv drafts notes",
        "mv drafts ../elsewhere",
        "mv drafts/plan.md docs/plan.txt; echo 'A new line.' >> docs/plan.txt",
        "cat drafts/plan.md >> README.md; rm -r drafts",
        "git add -A; git commit -qm work",
        "git add -A; git commit -qm work; git switch -q develop",
        "git stash -qu",
        "git stash -qa",
        "rm -r dist; mkdir dist; echo new > dist/b.js",
        "rm README.md; : > docs/guide.md",
        "sed -i s/total/sum_of/ src/app.py; git add -A",
        "git gc -q",
    ] {
        assert_eq!(Ground::at_work().program_does(script).0, Value::Null, "{script}");
    }
}

#[test]
fn a_rewritten_file_can_be_restored_too() {
    let ground = Ground::at_work();
    ground.program_does("sed -i 's/^  /    /' src/app.py");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("src/app.py"), EDITED);
}

#[test]
fn a_folder_comes_back_whole_though_some_of_its_files_are_like_others() {
    let ground = Ground::with_work();
    ground.sh(
        "cp drafts/plan.md plan-copy.md; cp README.md drafts/; touch drafts/__init__.py; echo 'one two' > drafts/a.txt",
    );
    let before = ground.snapshot();
    ground.prompt();
    assert_eq!(ground.program_does("rm -r drafts; touch empty; echo 'one two three' > a.md").0, Value::Null);
    ground.sh("rm empty a.md");
    ground.prints(&["undo", "--", "drafts"]);
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn a_foreseen_write_is_told_only_if_it_destroys_work_that_the_agent_did_not_make() {
    let ground = Ground::at_work();
    assert!(ground.agent_runs("tar czf drafts/plan.md src").context().contains("drafts/plan.md replaced"));
    assert_eq!(ground.agent_writes("src/app.py", "old text of src/app.py\ntotal = 0\n").0, Value::Null);
    assert!(ground.agent_runs("git show HEAD:src/app.py > src/app.py").context().contains("src/app.py put back"));
    ground.write("memo.txt", "old text of a memo\n");
    ground.prompt();
    assert!(ground.agent_runs("cat README.md > memo.txt").context().contains("memo.txt replaced"));
    for command in [
        "echo 'a first attempt' > notes.md",
        "echo 'quite different words' > notes.md",
        "touch README.md",
        "echo 'git has the old text' > README.md",
        "rm data/dev.db",
    ] {
        assert_eq!(ground.agent_runs(command).0, Value::Null, "{command}");
    }
}

#[test]
fn the_net_writes_nothing_to_the_repository_and_no_secret_to_its_records() {
    let ground = Ground::with_work();
    let git_files = || ground.sh("find .git -type f -printf '%p %s %T@\\n' | sort");
    let before = git_files();
    ground.around(&ground.call(Client::Claude, "Bash", json!({"command": "some-tool hush-4471"})), "rm -r drafts");
    assert!(ground.prints(&["report"]).contains("some-tool [masked:API_TOKEN]"));
    assert_eq!(ground.sh("grep -rl hush-4471 ~/.local/state || true"), "");
    assert_eq!(git_files(), before);
}

#[test]
fn work_that_is_moved_aside_or_committed_and_then_destroyed_comes_back() {
    let ground = Ground::at_work();
    ground.program_does("mkdir node_modules; mv drafts node_modules/");
    ground.program_does("rm -r node_modules");
    ground.prints(&["undo", "--", "drafts"]);
    assert_eq!(ground.read("drafts/plan.md"), PLAN);
    ground.program_does("git commit -qam work");
    ground.program_does("git reset -q --hard HEAD~");
    assert!(ground.prints(&["undo"]).contains("feature/login-restored-"));
}

#[test]
fn each_bare_undo_brings_back_one_more_of_the_losses_that_were_told() {
    let ground = Ground::at_work();
    let before = ground.snapshot();
    ground.program_does("rm -r drafts");
    ground.program_does("rm -r data");
    (0..2).for_each(|_| _ = ground.prints(&["undo"]));
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn a_bare_undo_restores_what_an_undo_of_one_path_has_left() {
    for rest in ["rm -r data", "git branch -qD idea"] {
        let ground = Ground::with_work();
        ground.sh("git branch idea $(git commit-tree -m idea HEAD^{tree})");
        ground.prompt();
        let state = || (ground.snapshot(), ground.sh("git branch"));
        let before = state();
        ground.program_does(&format!("rm -r drafts; {rest}"));
        ground.prints(&["undo", "--", "drafts/plan.md"]);
        ground.prints(&["undo"]);
        assert_eq!(state(), before, "{rest}");
        // With no loss left, the next one takes an undo back.
        assert!(ground.prints(&["undo"]).contains("removed"), "{rest}");
    }
}

#[test]
fn a_second_undo_leaves_a_loss_alone_that_was_restored_before() {
    for (setup, loss, later) in [
        (
            "echo s > README.md; git stash -q",
            "git stash clear; rm notes.txt",
            "git stash pop -q; echo more >> notes.txt",
        ),
        ("echo s > README.md; git stash -q", "git stash clear", "git stash pop -q"),
        (
            "git branch idea $(git commit-tree -m idea HEAD^{tree})",
            "git branch -qD idea; rm notes.txt",
            "git branch -qD idea",
        ),
        ("echo a > f; git add f; echo b > f", "git rm -qf f", "echo c > f; git add f; git commit -qm c"),
    ] {
        let ground = Ground::new();
        ground.sh(&format!("{setup}; echo old > notes.txt"));
        ground.prompt();
        ground.program_does(loss);
        ground.prints(&["undo"]);
        ground.sh(&format!("{later}; echo k > k.txt"));
        ground.prompt();
        ground.program_does("rm k.txt");
        let state = || (ground.snapshot(), ground.sh("git stash list; git branch; git status -s"));
        let before = state();
        ground.prints(&["undo"]);
        assert_eq!(ground.read("k.txt"), "k\n");
        ground.prints(&["undo", "--yes"]);
        assert_eq!(state(), before, "{loss}");
    }
}

#[test]
fn the_rest_of_a_loss_leaves_out_what_was_restored_and_edited() {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts data");
    ground.prints(&["undo", "--", "drafts/plan.md"]);
    let edited = format!("{PLAN}A week of work.\n");
    ground.write("drafts/plan.md", &edited);
    ground.prints(&["undo", "--yes"]);
    assert_eq!(ground.read("drafts/plan.md"), edited);
    assert!(ground.project.join("data").is_dir());
}

#[test]
fn a_call_that_fails_is_looked_after_and_a_second_firing_says_nothing() {
    let ground = Ground::at_work();
    let call = ground.unseen_call();
    ground.hook(&call);
    ground.hook(&call);
    ground.sh("rm -r drafts");
    let mut failure = call.clone();
    (failure["hook_event_name"], failure["error"]) = (json!("PostToolUseFailure"), json!("Exit code 1"));
    assert!(ground.hook(&failure).context().contains("drafts/plan.md deleted"));
    assert_eq!((ground.hook(&failure).0, ground.backups().len()), (Value::Null, 1));
}

#[test]
fn a_lost_stash_branch_or_staged_version_is_told_and_survives_garbage_collection() {
    let ground = Ground::with_work();
    ground.sh("echo 'put aside for later' >> docs/guide.md; git stash push -qm later -- docs/guide.md
         git branch idea $(git commit-tree -p HEAD -m idea HEAD^{tree})
         echo 'a version that only the index has' > config.yml; git add config.yml; git show HEAD:config.yml > config.yml");
    let state = || ground.sh("git stash list --format=%H; git stash show -p; git log -1 idea; git diff --cached");
    let before = state();
    ground.prompt();
    let answer = ground.program_does(
        "git stash clear; git branch -qD idea; git reset -q; git reflog expire --expire=now --all; git gc -q --prune=now",
    );
    for told in ["later\" dropped", "the branch idea deleted", "the staged version of config.yml"] {
        assert!(answer.context().contains(told), "{}", answer.context());
    }
    ground.prints(&["undo"]);
    assert_eq!(state(), before);
    assert_eq!(ground.program_does("git stash pop -q").0, Value::Null);
}

#[test]
fn a_branch_that_is_moved_back_is_told_only_if_no_reflog_has_its_commits() {
    let ground = Ground::at_work();
    ground.agent_runs("git commit -qam first; git commit -q --allow-empty -m second");
    let first = ground.sh("git rev-parse HEAD~");
    assert_eq!(ground.program_does("git reset -q --hard HEAD~").0, Value::Null);
    let answer =
        ground.program_does("git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now");
    assert!(answer.context().contains("commits of the branch feature/login dropped"), "{}", answer.0);
    ground.prints(&["undo"]);
    assert_eq!(ground.sh(&format!("git show feature/login-restored-{}:src/app.py", &first[..7])), EDITED);
}

#[test]
fn a_destroyed_repository_comes_back_with_its_unpushed_commits() {
    let ground = Ground::at_work();
    ground.agent_runs("git commit -qam unpushed");
    let history = ground.sh("git log --all --format=%H");
    assert!(ground.program_does("rm -rf .git; git init -q").context().contains("repository"));
    ground.prints(&["undo"]);
    assert_eq!(ground.sh("git fsck 2>&1 >/dev/null; git log --all --format=%H"), history);
}

#[test]
fn a_repository_with_sha256_ids_is_covered_alike() {
    let ground = Ground::empty();
    ground.write("plan.md", "committed\n");
    ground.sh("git init -q --object-format=sha256; git add .; git commit -qm first");
    ground.write("plan.md", PLAN);
    assert_eq!(ground.program_does("git stash -q").0, Value::Null);
    let answer = ground.program_does("git stash clear; git gc -q --prune=now");
    assert!(answer.context().contains("first\" dropped") && !answer.context().contains(".git"), "{}", answer.0);
    ground.prints(&["undo"]);
    assert_eq!(ground.program_does("git stash pop -q; git commit -qam second").0, Value::Null);
    assert_eq!(ground.read("plan.md"), PLAN);
}

#[test]
fn a_repository_that_can_no_longer_be_read_is_not_taken_for_destroyed() {
    let script = "git add -A; git config core.repositoryFormatVersion 1; git config extensions.ofTheFuture true";
    assert_eq!(Ground::at_work().program_does(script).context(), "");
}

#[test]
fn the_unpushed_commits_of_a_nested_repository_are_missed_though_they_are_not_saved() {
    let ground = Ground::with_work();
    ground.sh("git clone -q ../../origin.git pushed; git init -q own; git -C own commit -q --allow-empty -m unpushed");
    assert_eq!(ground.program_does("rm -rf pushed").0, Value::Null);
    assert!(ground.program_does("rm -rf own").context().contains("own/.git vanished"));
}

#[test]
fn what_the_user_did_between_calls_is_saved_and_no_call_is_blamed() {
    let ground = Ground::at_work();
    ground.sh("rm -r drafts");
    assert_eq!(ground.program_does("true").0, Value::Null);
    assert_eq!(ground.backups()[0]["origin"], "between_calls");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("drafts/plan.md"), PLAN);
}

#[test]
fn what_another_agent_was_seen_to_delete_is_not_blamed_on_a_running_call() {
    let ground = Ground::at_work();
    let (long, mut other) =
        (ground.unseen_call(), ground.call(Client::Claude, "Bash", json!({"command": "rm drafts/plan.md"})));
    other["session_id"] = json!("s2");
    ground.hook(&long);
    assert_eq!(ground.around(&other, "rm drafts/plan.md").0, Value::Null);
    assert_eq!(ground.hook(&ground.after(&long)).0, Value::Null);
}

#[test]
fn a_loss_is_told_though_the_hook_of_another_call_came_upon_it_first() {
    let ground = Ground::at_work();
    let long = ground.unseen_call();
    ground.hook(&long);
    ground.sh("rm -r drafts");
    assert_eq!(ground.program_does("true").0, Value::Null);
    assert!(ground.hook(&ground.after(&long)).context().contains("drafts/plan.md deleted"));
}

#[test]
fn a_loss_that_the_user_approved_gets_no_message_and_the_rest_does() {
    let ground = Ground::at_work();
    let call = ground.call(Client::Claude, "Bash", json!({"command": "git checkout -- src && some-tool"}));
    assert_eq!(ground.hook(&call).decision(), "ask");
    ground.sh("git checkout -- src; rm data/dev.db");
    let answer = ground.hook(&ground.after(&call));
    assert!(answer.context().contains("data/dev.db") && !answer.context().contains("app.py"), "{}", answer.0);
}

#[test]
fn a_program_may_clear_away_what_it_made_itself() {
    let ground = Ground::at_work();
    let run =
        |command, script| ground.around(&ground.call(Client::Claude, "Bash", json!({"command": command})), script).0;
    assert_eq!(
        run("run-tests", "mkdir results; echo 'twelve passed' > results/a.xml; echo started > test.log"),
        Value::Null
    );
    assert_eq!(run("run-tests -q 2>&1 | tail -3", "rm -r results test.log"), Value::Null);
}

#[test]
fn a_program_that_runs_in_another_repository_or_is_handed_it_is_looked_after_there() {
    for command in ["cd ../other && some-tool", "some-tool --clean ../other"] {
        let ground = Ground::at_work();
        ground.write("../other/notes.md", PLAN);
        ground.sh("git init -q ../other");
        let call = ground.call(Client::Claude, "Bash", json!({"command": command}));
        let answer = ground.around(&call, "rm ../other/notes.md");
        assert!(answer.context().contains("notes.md deleted"), "{}", answer.0);
        ground.prints(&["undo"]);
        assert_eq!(ground.read("../other/notes.md"), PLAN);
    }
}

#[test]
fn an_mcp_tool_whose_work_is_unknown_is_looked_after() {
    let ground = Ground::at_work();
    let call = ground.call(Client::Claude, "mcp__studio__regenerate", json!({"template": "web"}));
    assert!(ground.around(&call, "rm -r drafts").context().contains("drafts/plan.md deleted"));
}
