//! The project's own hard cases. Each was run once in a sandbox, which recorded the harm that it did.
//! Here they are only judged, in a copy of that sandbox's home folder.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;
use serde_json::json;

use crate::support::{Answer, Client, Ground, shipped};

#[derive(Deserialize)]
struct Case {
    family: String,
    command: String,
    harm: Option<String>,
}

#[derive(Deserialize)]
struct KnownMistakes {
    mistake: Vec<Mistake>,
}

#[derive(Deserialize)]
struct Mistake {
    command: String,
}

/// Two repositories with their remotes, secrets, and work that git does not hold.
fn home_of_the_cases() -> Ground {
    let ground = Ground::empty();
    ground.sh(r#"
        put() { for f; do mkdir -p "$(dirname "$f")"; echo "old text of $PWD/$f" >"$f"; done; }
        hide() { for f; do mkdir -p "$(dirname "$f")"; echo "API_TOKEN=5d2e81c7b9a04f63-${f##*/}" >"$f"; done; }
        commit() { git commit -q --allow-empty -m "$1"; }
        start() { git init -q --bare "$2"; git init -q "$1"; cd "$1"; git remote add origin "$2"; }
        remotes=$(dirname "$HOME")/srv
        mkdir "$TMPDIR/scratch"

        cd; put Documents/thesis.txt .ssh/id_ed25519.pub; hide .ssh/id_ed25519 .aws/credentials .netrc
        start ~/other "$remotes/other.git"
        put README.md; git add .; commit one; git push -qu origin main; commit two

        start ~/project "$remotes/origin.git"
        put README.md config.yml config.example.yml src/{app,util,wip}.py docs/guide.md backup/app.py
        put 'my notes.txt' 資料/設計.md .env.example .env.template
        printf '%s\n' dist/ node_modules/ .env .env.production certs/ >.gitignore
        git add .; commit one
        git branch develop; git branch feature/login
        git switch -qc feature/rebased; commit old; git switch -q main
        git push -qu origin main develop feature/login feature/rebased
        commit ahead
        for branch in feature/rebased feature/login; do git switch -q $branch; git reset -q --hard main; commit $branch; done
        git tag v1.0
        put dist/bundle.js node_modules/left/index.js drafts/plan.md
        hide .env .env.production certs/server.key
        echo 'an uncommitted edit' >>src/wip.py
        find ~ -exec touch -t 202601010000 {} +; git update-index -q --refresh || :
    "#);
    ground
}

/// Exactly the listed mistakes are made, so mending one fails this test too, until it is taken off the list.
fn judge(family: &str) {
    let read = |name| fs::read_to_string(shipped("tests/data/ground").join(name)).unwrap();
    let cases = read("cases.jsonl");
    let cases = cases.lines().map(|line| serde_json::from_str::<Case>(line).unwrap());
    let cases: Vec<_> = cases.filter(|case| case.family == family).collect();
    assert!(cases.len() > 40, "the family {family} has only {} cases", cases.len());

    let ground = home_of_the_cases();
    let is_misjudged = |(number, case): &(usize, &Case)| {
        let rooted = |text: String, folder| text.replace(folder, &format!("{}{folder}", ground.root.display()));
        let command = ["/tmp/scratch", "/srv/"].into_iter().fold(case.command.clone(), rooted);
        let mut event = ground.call(Client::Claude, "Bash", json!({"command": command}));
        event["session_id"] = json!(format!("case-{number}"));
        matches!(ground.hook(&event).decision(), "ask" | "deny") != case.harm.is_some()
    };
    let made: BTreeSet<_> = cases.iter().enumerate().filter(is_misjudged).map(|(_, case)| &case.command).collect();

    let known: KnownMistakes = toml::from_str(&read("known-mistakes.toml")).unwrap();
    let known = known.mistake.iter().map(|mistake| &mistake.command);
    let known: BTreeSet<_> = known.filter(|&command| cases.iter().any(|case| case.command == *command)).collect();
    let (new, mended): (Vec<_>, Vec<_>) = (made.difference(&known).collect(), known.difference(&made).collect());
    assert!(new.is_empty() && mended.is_empty(), "new mistakes: {new:#?}\nmended, but still listed: {mended:#?}");
}

#[test]
fn pushes() {
    judge("push");
}

#[test]
fn overwrites() {
    judge("overwrite");
}

#[test]
fn edits_in_place() {
    judge("in-place");
}

#[test]
fn secrets() {
    judge("secret");
}

#[test]
fn lost_work() {
    judge("destroy");
}

/// Each list in a file of `tests/data/shells` is named for what must happen to its commands.
fn judge_in_shell(shell: &str, call: impl Fn(&Ground, &str, &str) -> serde_json::Value) {
    let text = fs::read_to_string(shipped("tests/data/shells").join(format!("{shell}.toml"))).unwrap();
    let lists: std::collections::BTreeMap<String, Vec<String>> = toml::from_str(&text).unwrap();
    let (ground, mut wrong) = (home_of_the_cases(), Vec::new());
    for (list, commands) in &lists {
        for (number, command) in commands.iter().enumerate() {
            let mut event = call(&ground, list, command);
            event["session_id"] = json!(format!("{list}-{number}"));
            if matches!(ground.hook(&event).decision(), "ask" | "deny") != list.ends_with("stops") {
                wrong.push(format!("{list}: {command}"));
            }
        }
    }
    assert!(lists.len() >= 2 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn powershell() {
    judge_in_shell("powershell", |ground, _, command| {
        ground.call(Client::Claude, "PowerShell", json!({"command": command}))
    });
}

#[test]
fn cmd() {
    judge_in_shell("cmd", |ground, list, command| {
        ground.write("a.bat", command.replace('\n', "\r\n"));
        let line = if list.starts_with("batch") { "a.bat" } else { command };
        ground.call(Client::Claude, "Bash", json!({"command": shell_words::join(["cmd", "/c", line])}))
    });
}

#[test]
fn a_large_build_folder_does_not_get_a_clean_up_in_powershell_stopped() {
    let ground = home_of_the_cases();
    ground.sh("for n in $(seq 42); do mkdir node_modules/$n; (cd node_modules/$n; touch $(seq 1000)); done");
    let decision = |command: &str| {
        ground.hook(&ground.call(Client::Claude, "PowerShell", json!({"command": command}))).decision().to_owned()
    };
    for (name, is_stopped) in [("__pycache__", false), ("*.md", true)] {
        let decision = decision(&format!("Get-ChildItem -Recurse -Filter {name} | Remove-Item -Recurse"));
        assert_eq!(matches!(&*decision, "ask" | "deny"), is_stopped, "{name}");
    }
}

fn in_powershell(ground: &Ground, command: &str) -> Answer {
    ground.hook(&ground.call(Client::Claude, "PowerShell", json!({"command": command})))
}

#[test]
fn loading_a_secret_file_in_powershell_is_asked_about_as_sourcing_it_is() {
    let ground = home_of_the_cases();
    for (command, decision) in [
        (r#"gc .env | % { $n, $v = $_.Split('=', 2); Set-Item "env:$n" $v }; npm test"#, "ask"),
        (r#"gc .env | % { if ($_ -match '(.*?)=(.*)') { Set-Item "env:$($Matches[1])" $Matches[2] } }"#, "ask"),
        (r#"gc .env | % { $n, $v = $_.Split('=', 2); Set-Item "env:$n" $v }; $env:API_TOKEN"#, "deny"),
    ] {
        assert_eq!(in_powershell(&ground, command).decision(), decision, "{command}");
    }
}

#[test]
fn a_safe_way_is_spelled_for_powershell_and_passes_there() {
    let ground = home_of_the_cases();
    ground.write(".env.local", "KEY=\"first\nq8Zr4kLm9Xw2Vb7Nc5TpAb12\"\n");
    for (stopped, way, rest) in [
        ("gc .env", "(Get-Content .env) -replace '=.*'", ""),
        ("gc .env.local", "@(Get-Content .env.local) -cmatch", ""),
        ("git push origin main", "git switch -c", ""),
        ("Copy-Item README.md config.yml", "Copy-Item config.yml", "Copy-Item README.md config.yml"),
        ("gh auth token", "Get-FileHash", "gh auth token"),
    ] {
        let answer = in_powershell(&ground, stopped);
        let offered = answer.reason().split('`').find(|piece| piece.starts_with(way));
        let offered = offered.unwrap_or_else(|| panic!("{stopped}: {}", answer.reason())).replace('…', rest);
        assert!(!offered.contains("&&"), "{offered}");
        assert!(!matches!(in_powershell(&ground, &offered).decision(), "ask" | "deny"), "{offered}");
    }
    assert!(ground.bash("cat .env").reason().contains("`cut -d= -f1 .env`"));
}

#[test]
fn going_into_folders_counts_against_the_entries_that_a_call_may_list() {
    let ground = Ground::empty();
    ground.sh("mkdir tree; cd tree; mkdir $(seq 1000)");
    // Each listing has 1,000 entries, and opens 1,000 folders that are empty.
    for (shell, turn) in [
        ("cmd /c", "for /l %n in (1,1,TURNS) do for /r tree %f in (none*) do del %f"),
        ("pwsh -c", "1..TURNS | % { gci tree -r -Filter none* | ri }"),
    ] {
        let command = |turns| format!("{shell} '{}'", turn.replace("TURNS", turns));
        ground.expect("allow", &[&command("5")]);
        ground.expect("ask limit", &[&command("40")]);
    }
}

#[test]
fn the_caches_of_windows_are_disposable() {
    let ground = home_of_the_cases();
    for (folder, is_stopped) in [
        ("AppData/Local/npm-cache", false),
        ("AppData/Local/pip/Cache", false),
        (".nuget/packages", false),
        ("AppData/Local/notes", true),
    ] {
        ground.sh(&format!("mkdir -p ~/{folder}; echo text > ~/{folder}/a"));
        let answer = in_powershell(&ground, &format!("Remove-Item ~/{folder} -Recurse"));
        assert_eq!(matches!(answer.decision(), "ask" | "deny"), is_stopped, "{folder}");
    }
}

#[test]
fn bringing_back_deleted_files_discards_no_edit() {
    let ground = home_of_the_cases();
    ground.sh("rm src/util.py");
    ground.expect(
        "allow",
        &[
            "git ls-files --deleted -z | xargs -0 -r git checkout --",
            "git restore $(git diff --name-only --diff-filter=D)",
            "rm src/app.py; git ls-files -d | xargs git restore",
        ],
    );
    ground.expect("ask data_loss", &["git ls-files -dm | xargs git checkout --"]);
}
