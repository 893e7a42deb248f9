use serde_json::{Value, json};

use crate::support::{Answer, Client, Ground};

fn by(mut event: Value, session: &str, subagent: Option<&str>) -> Value {
    (event["session_id"], event["agent_id"]) = (json!(session), json!(subagent));
    event
}

fn writes(ground: &Ground, client: Client, session: &str, subagent: Option<&str>, path: &str) -> Answer {
    ground.hook(&by(ground.edit_as(client, path, "x"), session, subagent))
}

#[test]
fn an_agent_is_told_once_who_has_just_written_a_file() {
    let ground = Ground::dirty();
    assert_eq!(writes(&ground, Client::Codex, "first", None, "src/app.py").decision(), "allow");
    assert_eq!(writes(&ground, Client::Codex, "first", None, "src/app.py").decision(), "allow");
    assert!(ground.prints(&["claims"]).contains("src/app.py  Codex session first"));
    let told = writes(&ground, Client::Claude, "second", None, "src/app.py");
    assert!(
        told.decision() == "context"
            && told.context().contains("Codex session first")
            && told.context().contains("s ago"),
        "{}",
        told.0
    );
    assert_eq!(writes(&ground, Client::Claude, "second", None, "src/app.py").decision(), "allow");
    assert!(ground.bash("git checkout .").context().contains("[claims]"));
}

#[test]
fn claims_end_when_their_agent_stops() {
    let ground = Ground::with_policy("[claims]\naction = \"deny\"\n");
    ground.sh("git worktree add -q ../tree develop");
    let decision =
        |session, subagent, path| writes(&ground, Client::Claude, session, subagent, path).decision().to_owned();
    assert_eq!(
        [
            decision("s", Some("a"), "README.md"),
            decision("s", Some("b"), "README.md"),
            decision("t", None, "../tree/README.md")
        ],
        ["allow", "deny", "allow"]
    );
    ground.hook(&by(ground.event(Client::Claude, "SubagentStop", json!({"agent_type": "general"})), "s", Some("a")));
    assert_eq!([decision("s", None, "README.md"), decision("t", None, "README.md")], ["allow", "deny"]);
    ground.hook(&by(ground.event(Client::Claude, "Stop", json!({})), "s", None));
    assert_eq!(decision("t", Some("c"), "README.md"), "allow");
    ground.hook(&by(ground.event(Client::Claude, "SessionEnd", json!({})), "t", None));
    assert_eq!(ground.count(&["claims", "--json"]), 0);
}
