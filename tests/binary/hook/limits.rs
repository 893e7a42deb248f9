//! Input that is meant to exhaust the hook. It runs under a memory cap, so that running out is a failure.

use serde_json::{Value, json};

use crate::support::{Answer, Client, Ground, MONBAN, feed};

fn capped(ground: &Ground, event: &Value) -> Answer {
    let script = "ulimit -v 1000000 2>/dev/null; exec \"$0\" hook";
    Answer::of(&feed(ground.command("sh").args(["-c", script, MONBAN]), event.to_string().as_bytes()))
}

fn bash(ground: &Ground, command: &str) -> Answer {
    capped(ground, &ground.call(Client::Claude, "Bash", json!({"command": command})))
}

#[test]
fn past_a_limit_the_call_is_asked_about_and_the_limit_named() {
    let ground = Ground::new();
    ground.write("loop.sh", ". ./loop.sh");
    ground.sh("git config alias.a b; git config alias.b a");
    let nested = |open: &str, close: &str| format!("{}x{}", open.repeat(20_000), close.repeat(20_000));
    for (command, limit) in [
        (nested("echo $(", ")"), "levels of nesting"),
        (nested("( ", " )"), "levels of nesting"),
        (nested("if x; then ", "; fi"), "levels of nesting"),
        (nested("echo ${a:-", "}"), "levels of nesting"),
        (nested("f() ", ""), "levels of nesting"),
        (format!("echo {}", nested("{a,", "}")), "levels of nesting"),
        (format!("{}ls", "env ".repeat(200)), "levels of nesting"),
        (format!("find . {}", "! ".repeat(20_000)), "levels of nesting"),
        ("f() { f; }; f".into(), "levels of nesting"),
        ("sh loop.sh".into(), "levels of nesting"),
        ("git a".into(), "levels of nesting"),
        (":(){ :|:& };:".into(), "steps"),
        (format!("echo {}", "{a,b}".repeat(40)), "expanded text"),
        (format!("a=x; {}", "a=$a$a; ".repeat(40)), "expanded text"),
        (format!("a=(x); {}", "a=(\"${a[@]}\" \"${a[@]}\"); ".repeat(40)), "expanded words"),
        (format!("{}ls", "env ".repeat(100_000)), "expanded words"),
        (format!("env -S '{}'", "a ".repeat(7 << 20)), "expanded words"),
        (format!("xargs rm <<EOF\n{}EOF", "a\n".repeat(7 << 20)), "folder entries"),
        (format!("parallel '{}' ::: {}", "{}".repeat(1 << 20), "a".repeat(1 << 20)), "expanded text"),
        (format!("python3 -c '{}'", ",".repeat(4 << 20)), "inline code"),
        ("mkdir x; cd x\n".repeat(30_000), "expanded text"),
        ("git reset --hard\n".repeat(3000), "operations on files"),
        ("x ".repeat(600_000), "commands and words"),
        ("x".repeat(17 << 20), "of shell text"),
        ("x".repeat(65 << 20), "in one event"),
    ] {
        let answer = bash(&ground, &command);
        assert!(answer.decision() == "ask" && answer.reason().contains(limit), "{:.60}: {}", command, answer.0);
    }
}

#[test]
fn one_long_command_in_a_loop_counts_by_its_length() {
    let ground = Ground::new();
    ground.sh("ln -s loop loop");
    for (start, repeated, end, limit) in [
        ("a=", "$unset", "", "expanded text"),
        ("a=", "$()", "", "expanded text"),
        ("a=", "$(())", "", "expanded text"),
        ("a=", "plain_text", "", "expanded text"),
        ("", "a= ", "", "expanded text"),
        (": ", "$1 ", "", "expanded text"),
        (": ", "<<<a ", "", "expanded text"),
        ("[[ ", "a && ", "a ]]", "expanded text"),
        ("[[ ", "-f loop || ", "a ]]", "expanded text"),
        ("false ", "&& : ", "", "steps"),
    ] {
        let answer = bash(&ground, &format!("for i in {{1..900}}; do {start}{}{end}; done", repeated.repeat(40_000)));
        assert!(answer.decision() == "ask" && answer.reason().contains(limit), "{repeated}: {}", answer.0);
    }
}

#[test]
fn large_and_tangled_calls_below_the_limits_are_judged_to_the_end() {
    let ground = Ground::new();
    ground.sh("ln -s a b; ln -s b a; ln -s . self; mkfifo pipe");
    let undecided = (0..300).map(|n| format!("if probe {n}; then v{n}=1; touch f{n}; fi\n")).collect::<String>();
    for start in [
        format!("cat > big <<EOF\n{}EOF", "a line of $HOME text\n".repeat(260_000)),
        format!("[[ {} a ]]", "a && ".repeat(20_000)),
        format!("echo $(({}1))", "1+".repeat(20_000)),
        format!("python3 -c '{}'", "f([".repeat(20_000)),
        undecided,
        "cat README.md >> log\n".repeat(3000),
        format!("echo {} | grep -E '(a{{1,100}}){{1,100}}b' | xargs cat", "a".repeat(100_000)),
        format!("xargs grep word <<EOF\n{}EOF", "a\n".repeat(300_000)),
        "cat a; grep -R nothing self; cp -rL src a".into(),
        "sh pipe; . /dev/zero; ./pipe; x=$(cat pipe /dev/zero); while read l; do :; done < pipe".into(),
        "while true; do sleep 1; done".into(),
    ] {
        let answer = bash(&ground, &format!("{start}\ngit push origin main"));
        assert!(answer.decision() == "deny" && !answer.names("limit"), "{:.60}: {}", start, answer.0);
    }
    assert_eq!(
        capped(&ground, &ground.edit_as(Client::Claude, "big.txt", &"text\n".repeat(4 << 20))).decision(),
        "allow"
    );
}

#[test]
fn a_delete_that_could_be_anything_lists_nothing() {
    let answer = bash(&Ground::dirty(), "rm -rf \"/$(unknown)\"");
    assert!(answer.names("system") && !answer.names("data_loss") && !answer.names("limit"), "{}", answer.0);
}

#[test]
fn a_fifo_or_a_device_in_a_files_place_does_not_hang() {
    for make in ["mkfifo", "ln -s /dev/zero"] {
        let ground = Ground::new();
        ground.user_policy("[checklist]\nfiles = [\"TODO.md\"]\n");
        ground.sh(&format!(
            "rm .gitignore; mv .git/index ..; for f in .monban.toml TODO.md .gitignore .git/index; do {make} $f; done"
        ));
        assert!(bash(&ground, "echo x > a; git add -A; git commit -m x; rm -rf dist").names("policy"));
        assert_eq!(capped(&ground, &ground.event(Client::Claude, "Stop", json!({}))).0["decision"], Value::Null);
        ground.sh("mv ../index .git/index");
        assert!(bash(&ground, "echo x > a; git add -A; git commit -m x; rm -rf dist").names("policy"));
    }
}
