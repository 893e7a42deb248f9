//! Choosing what `monban undo` restores, and where.

use serde_json::json;

use super::BACK_UP;
use crate::net::{EDITED, PLAN};
use crate::support::{Client, Ground, text};

fn exists(ground: &Ground, path: &str) -> bool {
    ground.project.join(path).exists()
}

#[test]
fn paths_come_from_the_latest_backup_that_has_each() {
    let ground = Ground::at_work();
    ground.agent_writes("drafts/second.md", "another draft\n");
    ground.agent_runs("rm drafts/second.md");
    ground.agent_runs("echo 'One more line.' >> drafts/plan.md");
    ground.program_does("rm -r drafts data");
    ground.program_does("git checkout -q -- src");
    // The user refuses this call, so its backup is of no use.
    assert_eq!(ground.bash("sed -i 1d src/app.py").decision(), "ask");
    ground.prints(&["undo", "--", "drafts", "src/app.py"]);
    assert_eq!(ground.read("drafts/plan.md"), format!("{PLAN}One more line.\n"));
    assert_eq!([ground.read("drafts/second.md"), ground.read("src/app.py")], ["another draft\n", EDITED]);
    assert!(!exists(&ground, "data"));

    let output = ground.monban(&["undo", "--", "data", "nowhere.txt"]);
    assert!(text(&output.stderr).contains("no backup has nowhere.txt") && !exists(&ground, "data"));
    ground.sh(&format!("cd src; {} undo -- ../data/dev.db", crate::support::MONBAN));
    assert!(exists(&ground, "data/dev.db"));
}

#[test]
fn a_folder_gets_back_all_that_was_destroyed_in_it_and_keeps_earlier_edits() {
    let ground = Ground::at_work();
    ground.agent_runs("rm src/util.py");
    ground.agent_writes("src/app.py", &format!("{EDITED}# wanted\n"));
    ground.agent_writes("src/new.py", "new work\n");
    ground.agent_runs("rm src/new.py");
    ground.prints(&["undo", "--", "src"]);
    assert!(
        exists(&ground, "src/util.py") && exists(&ground, "src/new.py") && ground.read("src/app.py").contains("wanted")
    );
}

#[test]
fn a_path_is_taken_from_the_agents_call_and_not_from_the_users_later_edit() {
    let ground = Ground::at_work();
    ground.program_does("sed -i s/March/May/ drafts/plan.md");
    ground.sh("echo 'This morning.' >> drafts/plan.md");
    let output = ground.monban(&["undo", "--", "drafts/plan.md"]);
    assert!(text(&output.stdout).contains("work was done after that call") && !output.status.success());
    ground.prints(&["undo", "--to", "../old", "--", "drafts/plan.md"]);
    assert_eq!(ground.read("../old/drafts/plan.md"), PLAN);
    assert!(ground.read("drafts/plan.md").contains("This morning."));
}

#[test]
fn an_id_and_paths_restore_a_part_of_that_backup() {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts data");
    ground.prints(&["undo", ground.backups()[0]["id"].as_str().unwrap(), "--", "data"]);
    assert_eq!([exists(&ground, "data/dev.db"), exists(&ground, "drafts")], [true, false]);
}

#[test]
fn to_restores_beside_and_replaces_nothing() {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts; git checkout -q -- src");
    ground.write("../old/drafts/plan.md", "in the way\n");
    let output = ground.monban(&["undo", "--to", "../old"]);
    assert!(text(&output.stdout).contains("exists already") && !output.status.success());
    assert_eq!([ground.read("../old/src/app.py"), ground.read("../old/drafts/plan.md")], [EDITED, "in the way\n"]);
    assert_eq!((ground.read("src/app.py").as_str(), exists(&ground, "drafts")), ("old text of src/app.py\n", false));
}

#[test]
fn a_session_goes_back_to_before_its_first_change_and_leaves_others_alone() {
    let ground = Ground::at_work();
    let mut other = ground.unseen_call();
    other["session_id"] = json!("evening");
    ground.around(&other, "rm -r data");
    ground.agent_writes("src/app.py", &format!("{EDITED}# first\n"));
    ground.agent_writes("src/app.py", &format!("{EDITED}# second\n"));
    ground.agent_writes("README.md", "rewritten\n");
    ground.program_does("rm -r drafts");
    ground.program_does("git branch -f develop $(git commit-tree -m other HEAD^{tree}); git commit -q --allow-empty -m next; git branch -f main");
    assert!(ground.prints(&["undo", "--session"]).contains("also moved the branch develop"));
    assert_eq!(
        ["src/app.py", "drafts/plan.md", "README.md"].map(|path| ground.read(path)),
        [EDITED, PLAN, "old text of README.md\n"]
    );
    assert!(!exists(&ground, "data"));
    ground.prints(&["undo", "--session", "even"]);
    assert!(exists(&ground, "data/dev.db"));
    assert_eq!(ground.monban(&["undo", "--session", "morning"]).status.code(), Some(1));
}

#[test]
fn later_work_is_not_replaced_without_a_yes_and_is_kept() {
    let ground = Ground::at_work();
    ground.program_does("git checkout -q -- src");
    ground.write("src/app.py", "old text of src/app.py\nwritten this morning\n");
    let output = ground.monban(&["undo"]);
    assert!(text(&output.stdout).contains("work was done after that call on src/app.py"));
    assert!(text(&output.stderr).contains("--yes") && ground.read("src/app.py").contains("this morning"));
    ground.prints(&["undo", "--yes"]);
    assert_eq!(ground.read("src/app.py"), EDITED);
    ground.prints(&["undo"]);
    assert!(ground.read("src/app.py").contains("this morning"));
}

#[test]
fn a_deleted_branch_or_stash_passes_under_backup_and_comes_back() {
    let ground = Ground::dirty();
    ground.user_policy(BACK_UP);
    ground.sh("git branch idea $(git commit-tree -p HEAD -m idea HEAD^{tree}); git stash -q; git stash -qu");
    let state = || ground.sh("git stash list --format='%H %gs'; git rev-parse idea");
    let before = state();
    // No hook follows the call, as under an old registration.
    assert_eq!(ground.ask_then_run("git branch -D idea && git stash clear").reason(), "");
    ground.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    ground.prints(&["undo"]);
    assert_eq!(state(), before);
    ground.sh("git fsck");
}

#[test]
fn branches_and_tags_that_go_in_one_call_all_come_back() {
    let ground = Ground::new();
    ground.user_policy(BACK_UP);
    ground.sh("start=$(git branch --show-current)
        for name in one two three; do git switch -qc $name; echo $name > $name; git add $name; git commit -qm $name; done
        git tag -a marked -m marked two; git switch -q $start; git reflog expire --expire=now --all");
    let state = || ground.sh("git rev-parse one two three marked; git show three:one three:two three:three");
    let before = state();
    assert_eq!(ground.ask_then_run("git branch -D one two three && git tag -d marked").reason(), "");
    ground.sh("git gc -q --prune=now");
    ground.prints(&["undo"]);
    assert_eq!(state(), before);
    ground.sh("git fsck");
}

#[test]
fn a_branch_whose_name_is_taken_comes_back_under_another() {
    let ground = Ground::at_work();
    let tip = ground.sh("git branch idea $(git commit-tree -p HEAD -m idea HEAD^{tree}); git rev-parse idea");
    ground.program_does("git branch -qD idea");
    ground.sh("git branch idea");
    assert!(ground.prints(&["undo"]).contains("idea-restored-"));
    assert_eq!(ground.sh(&format!("git rev-parse idea-restored-{}", &tip[..7])), tip);
    assert_eq!(ground.sh("git rev-parse idea"), ground.sh("git rev-parse HEAD"));
}

#[test]
fn the_list_shows_clock_times_and_sessions_and_takes_since() {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts");
    ground.sh("sed -i -E 's/\"time\":\"[^\"]*\"/\"time\":\"2020-01-02T03:04:05Z\"/' ~/.local/state/monban/projects/*/backups/*");
    ground.hook(&ground.call(Client::Codex, "Bash", json!({"command": "rm data/dev.db"})));
    let listed = ground.sh(&format!("TZ=JST-9 {} undo --list", crate::support::MONBAN));
    assert!(
        listed.contains("2020-01-02 12:04:05") && listed.contains("s1") && listed.contains("drafts/plan.md"),
        "{listed}"
    );
    assert_eq!(ground.count(&["undo", "--list", "--json", "--since", "1h"]), 1);
    assert_eq!(ground.count(&["undo", "--list", "--json", "--", "drafts"]), 1);
    assert_eq!(ground.monban(&["undo", "--list", "--since", "soon"]).status.code(), Some(2));
}

#[test]
fn undo_never_writes_through_a_link_that_has_come_since() {
    let ground = Ground::at_work();
    ground.write("../elsewhere/plan.md", "another file\n");
    ground.program_does("rm -r drafts; ln -s ../elsewhere drafts");
    ground.monban(&["undo", "--yes"]);
    assert_eq!(ground.read("../elsewhere/plan.md"), "another file\n");
}
