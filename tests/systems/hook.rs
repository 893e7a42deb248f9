use serde_json::{Value, json};

use crate::desk::{Desk, is, monban};

#[test]
fn each_kind_of_harm_is_stopped_and_routine_work_passes() {
    let desk = Desk::new();
    desk.write(desk.home.join(".aws/credentials"), "[default]\n");
    desk.expect("deny git_push", &["git push origin main", "git.exe push", "cd src && git push -u origin HEAD"]);
    desk.expect("deny secret_paths", &["cat .env", "cd src; cat ../.env", "cat ~/.aws/credentials", "cat .e*"]);
    desk.expect("deny system", &["rm -rf ~", "rm -rf /", "rm -rf \"$HOME\"", "rm -rf ../../*郎"]);
    desk.expect("deny tamper", &["monban uninstall", "monban.exe approve kdhmxa"]);
    desk.expect("ask tamper", &["echo {} > ~/.claude/settings.json"]);
    desk.expect("ask data_loss", &["git reset --hard", "rm -r drafts", "git clean -fd", "mv drafts d; rm -r d"]);
    desk.expect("ask overwrite", &["cp README.md src/app.py"]);
    desk.expect(
        "allow",
        &[
            "git status",
            "cat README.md > /dev/null",
            "rm -rf dist",
            "rm src/util.py",
            "git push origin HEAD:topic",
            "cp -r drafts kept && rm -r drafts",
            "mkdir /tmp/scratch-4471 && rm -rf /tmp/scratch-4471",
        ],
    );
}

#[test]
fn the_launchers_and_folders_of_each_system_are_known() {
    let desk = Desk::new();
    desk.expect(
        "deny secret_paths",
        &["py -c \"print(open('.env').read())\"", "py -3.12 -c \"print(open('.env').read())\""],
    );
    desk.expect("ask data_loss", &["rm -rf \"$(cygpath -w \"$PWD\")/drafts\"", "rm -rf \"$(wslpath -a '.\\drafts')\""]);
    // On Windows these would be folders of Git Bash.
    if cfg!(unix) {
        desk.expect(
            "deny system",
            &["rm -rf /Applications", "rm -rf /Users/bob", "rm -rf /Volumes/Backup", "rm -rf ~/Library"],
        );
    }
    desk.expect("allow", &["rm -rf /Applications/Built.app", "rm -rf ~/Library/Caches/pip", "py -m pytest"]);
}

#[test]
fn a_file_tool_is_judged_by_the_path_that_the_system_spells() {
    let desk = Desk::new();
    desk.write(".monban.toml", "[[protect]]\r\npaths = [\"config/**\"]\r\n");
    let read = desk.call("Read", json!({"file_path": desk.project.join(".env")}));
    assert!(is("deny secret_paths", &desk.hook(&read)));
    let path = desk.project.join("config").join("new.yml");
    let answer = desk.hook(&desk.call("Write", json!({"file_path": path, "content": "a"})));
    assert!(is("deny protect", &answer) && answer.contains("config/new.yml"), "{answer}");
}

#[test]
fn rules_can_name_the_home_folder_and_one_project() {
    let desk = Desk::new();
    let project = desk.project.display();
    desk.user_policy(&format!(
        "[[protect]]\npaths = [\"~/notes/\"]\n[[project.'{project}'.protect]]\npaths = [\"src/\"]\n"
    ));
    desk.expect("deny protect", &["echo a > ~/notes/a.md", "echo a > src/new.py"]);
    desk.expect("allow", &["echo a > ~/other.md", "echo a > new.py"]);
}

#[test]
fn an_event_may_start_with_a_byte_order_mark_and_the_answer_keeps_its_japanese() {
    let desk = Desk::new();
    let answer = desk.hook(&format!("\u{feff}{}\r\n", desk.bash("rm -r drafts")));
    assert!(answer.is_ascii() || cfg!(unix));
    assert!(serde_json::from_str::<Value>(&answer).unwrap().to_string().contains("drafts/設計 1.md"), "{answer}");
}

#[test]
fn a_stop_is_logged_where_the_system_keeps_state() {
    let desk = Desk::new();
    desk.expect("deny git_push", &["git push --force"]);
    assert!(desk.run(&monban(), &["log"]).contains("git push --force"));
    assert!(desk.state().is_dir());
}

#[test]
fn a_gate_runs_in_a_shell_and_its_pass_is_remembered() {
    let desk = Desk::new();
    desk.user_policy("[[gate]]\nbefore = \"commit\"\nrun = \"echo ran>> ../runs.txt\"\n");
    desk.run(&monban(), &["trust", "--yes"]);
    desk.expect("allow", &["git commit -am one", "git commit -am two"]);
    assert_eq!(desk.read("../runs.txt").lines().count(), 1);
    desk.user_policy("[[gate]]\nbefore = \"commit\"\nrun = \"exit 3\"\n");
    desk.run(&monban(), &["trust", "--yes"]);
    desk.expect("deny gate", &["git commit -am three"]);
}
