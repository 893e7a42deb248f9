use serde_json::json;

use super::code_in;
use crate::support::{Answer, Client, Ground, MONBAN, feed, text};

const SED: &str = "sed -i 1d README.md";

#[test]
fn an_approved_call_passes_once_and_only_that_call() {
    let ground = Ground::new();
    let refused = ground.bash_as(Client::Codex, SED);
    let code = code_in(refused.reason()).unwrap();
    assert_eq!(code_in(ground.bash_as(Client::Codex, SED).reason()), Some(code));
    assert!(ground.prints(&["approve"]).contains(code));
    assert!(ground.prints(&["approve", code, "--yes"]).contains(SED));

    let mut elsewhere = ground.call(Client::Codex, "Bash", json!({"command": SED}));
    elsewhere["cwd"] = json!(ground.project.join("src"));
    assert_eq!(
        [ground.hook(&elsewhere).decision(), ground.bash_as(Client::Codex, "sed -i 2d README.md").decision()],
        ["deny"; 2]
    );
    let event = ground.call(Client::Codex, "Bash", json!({"command": SED}));
    assert_eq!([ground.hook(&event).decision(), ground.hook(&event).decision()], ["allow"; 2]);
    assert_eq!(ground.count(&["undo", "--list", "--json"]), 1);
    assert_ne!(code_in(ground.bash_as(Client::Codex, SED).reason()).unwrap(), code);
    assert!(!ground.monban(&["approve", code, "--yes"]).status.success());
}

#[test]
fn there_is_a_code_only_where_a_question_cannot_be_put() {
    let ground = Ground::new();
    let event = ground.call(Client::Claude, "Bash", json!({"command": SED})).to_string();
    let unattended =
        Answer::of(&feed(ground.command(MONBAN).env("CLAUDE_CODE_SESSION_ATTENDED", "0"), event.as_bytes()));
    assert!(code_in(unattended.reason()).is_some());
    assert_eq!(code_in(ground.bash(SED).reason()), None);
    assert!(code_in(ground.bash("git push origin main").reason()).is_some());
}

#[test]
fn only_a_person_approves() {
    let ground = Ground::new();
    let refused = ground.bash_as(Client::Codex, SED);
    let code = code_in(refused.reason()).unwrap();
    let by_agent =
        ground.command(MONBAN).args(["approve", code, "--yes"]).env("CODEX_THREAD_ID", "1").output().unwrap();
    assert!(text(&by_agent.stderr).contains("agent's shell"));
    assert!(text(&ground.monban(&["approve", code]).stderr).contains("--yes"));
    assert_eq!(ground.bash_as(Client::Codex, SED).decision(), "deny");
}

#[test]
fn an_approval_lapses_after_ten_minutes() {
    let ground = Ground::new();
    ground.prints(&["approve", code_in(ground.bash_as(Client::Codex, SED).reason()).unwrap(), "--yes"]);
    let file = ground.state().join("approvals/requests.json");
    let mut stored: serde_json::Value = serde_json::from_str(&ground.read(&file)).unwrap();
    stored["requests"][0]["granted"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_mins(11));
    ground.write(&file, stored.to_string());
    assert_eq!(ground.bash_as(Client::Codex, SED).decision(), "deny");
}
