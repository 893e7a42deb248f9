//! What a checkpoint holds, and what is saved before a call.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::{Value, json};

use super::{EDITED, PLAN};
use crate::support::{Client, Ground, MONBAN, text};

fn contents(ground: &Ground) -> String {
    ground.sh("cd ~/.local/state/monban/projects; find . -path '*/objects/*' -not -path '*/git/*' -type f -printf '%i %T@ %f\\n' | sort")
}

#[test]
fn equal_content_is_stored_once_and_an_unchanged_file_is_not_stored_again() {
    let ground = Ground::with_work();
    ground.write("drafts/copy.md", PLAN);
    ground.write("node_modules/left/index.js", "a dependency");
    ground.prompt();
    let first = contents(&ground);
    // The edit, the plan, the database and `.env`.
    assert_eq!(first.lines().count(), 4, "{first}");
    ground.prompt();
    assert_eq!((contents(&ground), ground.backups().len()), (first, 0));
}

#[test]
fn a_call_that_comes_before_any_checkpoint_makes_it() {
    let ground = Ground::with_work();
    assert!(ground.program_does("rm -r drafts").context().contains("drafts/plan.md deleted"));
}

#[test]
fn a_call_waits_for_a_checkpoint_that_is_being_made() {
    let ground = Ground::with_work();
    (0..300).for_each(|n| ground.write(format!("drafts/{n}.md"), format!("draft {n}")));
    let before = ground.snapshot();
    let event = ground.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Go on."}));
    let mut checkpoint = ground.start_hook(&event);
    drop(checkpoint.stdin.take());
    ground.program_does("rm -r drafts");
    checkpoint.wait().unwrap();
    ground.prints(&["undo"]);
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn what_the_agent_makes_after_the_prompt_is_covered() {
    let ground = Ground::with_work();
    // In a project of this size, only a few folders are watched.
    (0..200).for_each(|n| ground.write(format!("lib/{n}/deep/code.py"), format!("module {n}\n")));
    ground.sh("git add lib; git commit -qm more");
    ground.prompt();
    ground.agent_writes("lib/150/deep/new.py", "written by a file tool\n");
    ground.agent_writes("lib/151/deep/code.py", "module 151\nedited by a file tool\n");
    ground.agent_runs("echo 'appended by the shell' >> lib/152/deep/code.py");
    ground.program_does("mkdir migrations; echo 'made by a generator' > migrations/0001.sql");
    // An edit in place shows at no lookout, and is found once a listing is due.
    ground.write("lib/153/deep/code.py", "module 153\nedited by the user\n");
    ground.sh("sed -i -E '1s/\"listing_took\":\"[^\"]*\"/\"listing_took\":\"PT0S\"/' ~/.local/state/monban/projects/*/checkpoint.jsonl");
    let before = ground.snapshot();
    ground.program_does("git reset -q --hard; git clean -fdq");
    ground.prints(&["undo"]);
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn each_file_tool_saves_an_only_copy_first() {
    let ground = Ground::with_work();
    let path = ground.project.join("drafts/plan.md");
    for (tool, input) in [
        ("Write", json!({"file_path": path, "content": "new"})),
        ("Edit", json!({"file_path": path, "old_string": PLAN, "new_string": "new"})),
        ("NotebookEdit", json!({"notebook_path": path, "new_source": "new"})),
        ("mcp__filesystem__write_file", json!({"path": path, "content": "new"})),
        ("mcp__filesystem__edit_file", json!({"path": path, "edits": [{"oldText": PLAN, "newText": "new"}]})),
    ] {
        assert_eq!(ground.hook(&ground.call(Client::Claude, tool, input)).0, Value::Null, "{tool}");
        ground.write("drafts/plan.md", "new");
        ground.prints(&["undo"]);
        assert_eq!(ground.read("drafts/plan.md"), PLAN, "{tool}");
        ground.prints(&["undo", "--purge"]);
    }
}

#[test]
fn harmless_edits_do_not_hide_the_loss_that_the_agent_was_told_of() {
    let ground = Ground::at_work();
    ground.program_does("rm -r drafts");
    assert_eq!(ground.agent_writes("src/app.py", &format!("{EDITED}print(total([]))\n")).0, Value::Null);
    assert_eq!(ground.agent_writes("notes.md", "A first attempt.\n").0, Value::Null);
    assert_eq!(ground.agent_writes("notes.md", "Quite different words.\n").0, Value::Null);
    ground.prints(&["undo"]);
    assert_eq!([ground.read("drafts/plan.md"), ground.read("notes.md")], [PLAN, "Quite different words.\n"]);
}

#[test]
fn names_modes_and_links_come_back_exactly() {
    let ground = Ground::with_work();
    ground.write("drafts/資料/設計 1.md", "\u{feff}来週の会議で設計を見直す。\r\n");
    ground.write("drafts/line\nbreak", [0, 255, 13]);
    // Some file systems refuse such a name.
    let _ = std::fs::write(ground.project.join("drafts").join(OsStr::from_bytes(b"\x90\xdd")), "not UTF-8");
    ground.sh("chmod 751 drafts/plan.md; ln -s plan.md drafts/link");
    let before = ground.snapshot();
    ground.prompt();
    ground.program_does("rm -r drafts");
    ground.prints(&["undo"]);
    assert_eq!(ground.snapshot(), before);
}

#[test]
fn a_folder_with_no_repository_is_covered_but_the_home_folder_is_not() {
    let ground = Ground::empty();
    ground.write("thesis.txt", PLAN);
    ground.prompt();
    assert!(ground.program_does("rm thesis.txt").context().contains("thesis.txt deleted"));
    let at_home = ground.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Go on.", "cwd": ground.home}));
    assert!(ground.hook(&at_home).notice().contains("no project's own folder"));
}

#[test]
fn a_saved_secret_is_private_unreadable_to_the_agent_and_masked_in_a_diff() {
    let ground = Ground::at_work();
    assert!(!ground.program_does("rm .env").0.to_string().contains("hush-4471"));
    assert_eq!(
        ground.sh("cd ~/.local/state/monban; grep -rl hush-4471 . || true; find . -perm /077 -not -path '*/git/*'"),
        ""
    );
    let copy = ground.sh("find ~/.local/state/monban -name '*.inverted'");
    ground.expect(
        "deny",
        &[
            &format!("cat {copy}"),
            &format!("cp {} /tmp/x", copy.trim()),
            "cat ~/.local/state/monban/projects/*/objects/*",
        ],
    );
    let diff = ground.prints(&["undo", "--dry-run"]);
    assert!(diff.contains("+API_TOKEN=") && !diff.contains("hush-4471"), "{diff}");
    let by_agent = ground.command(MONBAN).args(["undo", "--to", "out"]).env("CLAUDECODE", "1").output().unwrap();
    assert!(!by_agent.status.success() && !ground.project.join("out/.env").exists());
    ground.prints(&["undo"]);
    assert_eq!(ground.read(".env"), "API_TOKEN=hush-4471\n");
}

#[test]
fn the_policy_turns_off_secrets_or_checkpoints() {
    let ground = Ground::with_work();
    ground.prompt();
    ground.user_policy("[backup]\nsecrets = false\n");
    ground.prompt();
    assert_eq!(contents(&ground).lines().count(), 3);
    let ground = Ground::with_work();
    ground.user_policy("[backup]\ncheckpoints = false\n");
    ground.prompt();
    assert_eq!((ground.program_does("rm -r drafts").0, ground.backups().len()), (Value::Null, 0));
}

#[test]
fn a_project_cannot_turn_the_net_off_untrusted() {
    let ground = Ground::with_work();
    ground.write(".monban.toml", "[backup]\ncheckpoints = false\nmax_checkpoint_files = 0\n");
    assert!(ground.program_does("rm -r drafts").context().contains("monban undo"));
}

#[test]
fn what_is_past_a_cap_is_said_once_with_its_key() {
    for (key, path) in [
        ("max_call_mb", "drafts/film.bin"),
        ("max_checkpoint_mb", "drafts/film.bin"),
        ("max_ignored_mb", "data/dump.bin"),
        ("max_checkpoint_files", "drafts/film.bin"),
    ] {
        let ground = Ground::with_work();
        ground.user_policy(&format!("[backup]\n{key} = 1\n"));
        ground.write(path, vec![7; 2 << 20]);
        let answer = ground.prompt();
        assert!(answer.notice().contains(path) && answer.notice().contains(key), "{key}: {}", answer.0);
        assert_eq!(ground.prompt().0, Value::Null);
    }
}

#[test]
fn a_flood_of_ignored_files_does_not_crowd_out_untracked_work() {
    let ground = Ground::with_work();
    ground.user_policy("[backup]\nmax_checkpoint_files = 210\n");
    (0..220).for_each(|n| ground.write(format!("data/{n}"), "cached"));
    ground.write("src/deep/down/new.py", "written by hand\n");
    assert!(ground.program_does("rm -r src/deep").context().contains("new.py deleted"));
}

#[test]
fn an_undo_of_a_partly_saved_call_fails_and_names_what_is_missing() {
    let ground = Ground::with_work();
    ground.user_policy("[backup]\nmax_call_mb = 1\n");
    ground.write("drafts/film.bin", vec![7; 2 << 20]);
    ground.prompt();
    assert!(ground.program_does("rm -r drafts").context().contains("drafts/film.bin vanished"));
    let output = ground.monban(&["undo"]);
    assert!(text(&output.stdout).contains("could not restore drafts/film.bin"));
    assert_eq!((output.status.code(), ground.read("drafts/plan.md")), (Some(1), PLAN.to_owned()));
}

#[test]
fn files_born_in_the_session_pass_only_if_they_are_saved() {
    let ground = Ground::at_work();
    ground.user_policy("[backup]\nmax_call_mb = 1\n");
    // A file's time of birth may lag behind the clock by a tick.
    ground.sh("sleep 0.05; mkdir small large; echo 'an hour of work' > small/notes.md");
    ground.write("large/results.bin", vec![7; 2 << 20]);
    for command in
        ["rm -rf large", "rm large/results.bin", "git clean -fdq large", "find large -delete", ": > large/results.bin"]
    {
        let answer = ground.bash(command);
        assert_eq!(answer.decision(), "ask", "{command}");
        assert!(answer.reason().contains("1 MB") && answer.reason().contains("max_call_mb"), "{}", answer.reason());
    }
    assert_eq!(ground.agent_runs("rm -rf small").context(), "");
    ground.prints(&["undo"]);
    assert_eq!(ground.read("small/notes.md"), "an hour of work\n");
}

#[test]
fn a_file_tool_asks_before_it_replaces_an_only_copy_that_cannot_be_saved() {
    let ground = Ground::with_work();
    ground.user_policy("[backup]\nmax_call_mb = 1\n");
    ground.write("drafts/film.bin", vec![7; 2 << 20]);
    assert!(ground.hook(&ground.edit_as(Client::Claude, "drafts/film.bin", "new")).reason().contains("max_call_mb"));
}
