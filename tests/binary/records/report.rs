//! `monban report`.

use serde_json::json;

use super::code_in;
use crate::support::{Client, Ground};

/// A night in which each kind of thing has happened. Gives the code of the call that waits.
fn night() -> (Ground, String) {
    let ground = Ground::with_work();
    ground.write(".monban.toml", "[checklist]\nfiles = [\"TODO.md\"]\nwhen = \"always\"\n");
    ground.write("TODO.md", "- [ ] tell the team\n");
    ground.sh("git branch idea $(git commit-tree -p HEAD -m idea HEAD^{tree}); git commit -q --allow-empty -m local");
    ground.prompt();
    ground.agent_writes("README.md", "old text of README.md\nand more\n");
    (0..3).for_each(|_| _ = ground.bash("git push origin main"));
    ground.program_does("rm -r drafts");
    ground.program_does("git branch -qD idea; git reset -q --soft HEAD~");
    let mut printed = ground.after(&ground.unseen_call());
    printed["tool_response"]["stdout"] = json!("hush-4471");
    ground.hook(&printed);
    ground.hook(&ground.event(Client::Claude, "Stop", json!({"stop_hook_active": false})));
    let code = code_in(ground.bash_as(Client::Codex, "dropdb shop").reason()).unwrap().to_owned();
    (ground, code)
}

#[test]
fn a_night_fits_one_screen_with_only_copies_first() {
    let (ground, code) = night();
    let report = ground.prints(&["report"]);
    let mut rest = &*report;
    for expected in [
        "drafts/plan.md deleted  →  monban undo ",
        "idea deleted, was at ",
        "feature/login moved from ",
        "git push origin main  deny [git_push] ×3",
        "tell the team",
        "Write README.md",
        "Secrets masked: API_TOKEN",
        &format!("dropdb shop  ask [infrastructure]  →  monban approve {code}"),
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected} is not in its place:\n{report}")).1;
    }
    assert!(report.lines().count() <= 24 && !report.contains("hush-4471"), "{report}");
}

#[test]
fn each_command_that_it_offers_restores_what_it_says() {
    let (ground, _) = night();
    let session = &ground.json(&["report", "--json"])["sessions"][0];
    assert_eq!((&session["agent"]["client"], &session["destroyed"][0]["is_back"]), (&json!("claude"), &json!(false)));
    let branches = session["branches"].as_array().unwrap();
    for item in branches.iter().chain([&session["destroyed"][0]]) {
        ground.sh(&item["restore"].as_str().unwrap().replace("monban", crate::support::MONBAN));
    }
    assert_eq!(branches.len(), 2);
    for branch in branches {
        assert_ne!(ground.sh(&format!("git branch --points-at {}", branch["was"])), "");
    }
    assert_eq!(ground.read("drafts/plan.md"), crate::net::PLAN);
    let report = ground.prints(&["report"]);
    assert!(
        report.contains("back in place") && report.matches("a branch is at that commit again").count() == 2,
        "{report}"
    );
}

#[test]
fn it_keeps_to_this_project_and_to_the_time_asked_for() {
    let ground = Ground::at_work();
    ground.program_does("true");
    assert!(ground.prints(&["report"]).starts_with("Nothing was stopped"));
    ground.sh("git init -q ../other");
    let mut call = ground.call(Client::Claude, "Bash", json!({"command": "dropdb shop"}));
    call["cwd"] = json!(ground.home.join("other"));
    ground.hook(&call);
    let sessions =
        |more: &[&str]| ground.json(&[&["report", "--json"], more].concat())["sessions"].as_array().unwrap().len();
    assert_eq!(
        [&[][..], &["--all"], &["--all", "--since", "yesterday"], &["--all", "--since", "0s"]].map(sessions),
        [0, 1, 1, 0]
    );
}

#[test]
fn a_name_cannot_send_escape_codes_to_the_terminal() {
    let ground = Ground::with_work();
    ground.write("drafts/\u{1b}]0;title\u{7}.md", "a draft with an odd name\n");
    ground.program_does("rm -r drafts");
    for arguments in [&["report"][..], &["undo", "--list"], &["undo", "--dry-run"], &["undo"]] {
        let printed = ground.prints(arguments);
        assert!(printed.contains("title") && !printed.contains(['\u{1b}', '\u{7}']), "{printed:?}");
    }
}
