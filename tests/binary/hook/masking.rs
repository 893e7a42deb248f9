//! Masking secrets in a tool's output, and stopping what could not be masked.

use serde_json::{Value, json};

use crate::support::{Answer, Client, Ground, MONBAN, feed, token};

const SECRET: &str = "k9Qv2xLm7Rt4Zp";

fn ground() -> Ground {
    let ground = Ground::new();
    ground.write(".env", format!("API_TOKEN={SECRET}\nPORT=3000\nNODE_ENV=development\nDB_HOST=db.example.invalid\n"));
    ground
}

fn finished(ground: &Ground, client: Client, tool: &str, input: Value, response: Value) -> Value {
    let mut event = ground.call(client, tool, input);
    event["hook_event_name"] = json!("PostToolUse");
    event["tool_response"] = response;
    event
}

fn printed(ground: &Ground, output: &str) -> Value {
    finished(ground, Client::Claude, "Bash", json!({"command": "./run"}), json!({"stdout": output, "stderr": ""}))
}

fn replacement(answer: &Answer) -> &Value {
    &answer.0["hookSpecificOutput"]["updatedToolOutput"]
}

/// What the model sees of a command's output.
fn shown(ground: &Ground, output: &str) -> String {
    replacement(&ground.hook(&printed(ground, output)))["stdout"].as_str().unwrap_or(output).to_owned()
}

fn with_variables(ground: &Ground, event: &Value) -> Answer {
    let mut hook = ground.command(MONBAN);
    hook.arg("hook")
        .env("DEPLOY_TOKEN", "w3Jd8sNq5Yb1Hc6Ue0")
        .env("TOKEN_TTL", "3600")
        .env("BUILD", "8f3c0d0a41b7e592");
    hook.env("DATABASE_URL", "postgres://app:Zx81kqP0w2@db.example.invalid/shop");
    Answer::of(&feed(&mut hook, event.to_string().as_bytes()))
}

#[test]
fn a_value_becomes_a_marker_and_nothing_else_changes() {
    let ground = ground();
    assert_eq!(
        shown(&ground, &format!("設定\r\n\ta={SECRET},{SECRET}!\n")),
        "設定\r\n\ta=[masked:API_TOKEN],[masked:API_TOKEN]!\n"
    );
    let ordinary = "development on db.example.invalid:3000, let token = next_token(); password: ask, postgres://user:password@host/db";
    assert_eq!(ground.hook(&printed(&ground, ordinary)).0, Value::Null);
    let answer =
        with_variables(&ground, &printed(&ground, "w3Jd8sNq5Yb1Hc6Ue0 3600 8f3c0d0a41b7e592 app:Zx81kqP0w2@db"));
    assert_eq!(
        replacement(&answer)["stdout"],
        "[masked:DEPLOY_TOKEN] 3600 8f3c0d0a41b7e592 app:[masked:DATABASE_URL]@db"
    );
}

#[test]
fn a_value_is_found_in_every_spelling() {
    let ground = ground();
    ground.write(".env", "\u{feff}export DB_PASSWORD=\"p@ss w/rd\\\"&é'9\"\r\nPIN_SECRET=x7!\r\nODD_SECRET=a$b%c^d\r\nMAIL_PASSWORD=sunshine\r\n");
    for spelled in [
        "p@ss w/rd\"&é'9",
        r#"p@ss w\/rd\"\u0026\u00e9'9"#,
        r#"p@ss w/rd\\\"&é'9"#,
        "p%40ss%20w%2Frd%22%26%C3%A9%279",
        "p%40ss+w%2frd%22%26%c3%a9'9",
        "p@ss w/rd&quot;&amp;é&#x27;9",
        r#"p@ss w/rd"&é'\''9"#,
    ] {
        assert_eq!(shown(&ground, &format!("<{spelled}>")), "<[masked:DB_PASSWORD]>", "{spelled}");
    }
    assert_eq!(shown(&ground, "PIN_SECRET=x7! and x7!"), "PIN_SECRET=[masked:PIN_SECRET] and x7!");
    assert_eq!(shown(&ground, "a%24b%25c%5Ed"), "[masked:ODD_SECRET]");
    assert_eq!(shown(&ground, "sunshine sunshines"), "[masked:MAIL_PASSWORD] sunshines");
    ground.write(".env", format!("API_TOKEN={SECRET}\n"));
    for user in ["a", "ab", "abc"] {
        let encoded = ground.sh(&format!("printf {user}:{SECRET} | base64"));
        assert!(shown(&ground, &encoded).contains("[masked:API_TOKEN]"), "{encoded}");
    }
}

#[test]
fn a_value_is_found_at_any_place_in_the_output() {
    let ground = ground();
    let lines = |value: &str| (0..20).map(|indent| format!("{}{value}", " ".repeat(indent))).collect::<String>();
    assert_eq!(shown(&ground, &lines(SECRET)), lines("[masked:API_TOKEN]"));
}

#[test]
fn tokens_and_keys_are_masked_by_their_form_and_keep_their_lines() {
    let (ground, token) = (ground(), token());
    assert_eq!(shown(&ground, &format!("a {token} b")), "a [masked:GitHub token] b");
    assert_eq!(
        shown(&ground, "mysql://me:Qw81kqP0w2@db.shop.invalid/a"),
        "mysql://me:[masked:password in a URL]@db.shop.invalid/a"
    );
    let allowed = format!("key = '{token}'  # gitleaks:allow");
    assert_eq!(shown(&ground, &allowed), allowed);
    let line = [&token[4..], SECRET, SECRET].concat();
    let key = |body: &str, last: &str| {
        format!("1\t-----BEGIN PRIVATE KEY-----\n2\t{body}\n3\t{last}\n4\t-----END PRIVATE KEY-----\nok")
    };
    assert_eq!(shown(&Ground::new(), &key(&line, "Ab9=")), key("[masked:private key]", "[masked:private key]"));
    let in_json =
        |body: &str| format!(r#"{{"key":"-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\n"}}"#);
    assert_eq!(shown(&Ground::new(), &in_json(&line)), in_json("[masked:private key]"));
    ground.write(".env", "SIGNING_SECRET=\"first-line-71\nsecond-line-82\"\n");
    assert_eq!(
        shown(&ground, "1 first-line-71\n2 second-line-82"),
        "1 [masked:SIGNING_SECRET]\n2 [masked:SIGNING_SECRET]"
    );
}

#[test]
fn secret_files_are_found_below_the_top_at_home_and_when_they_are_new() {
    let ground = ground();
    assert_eq!(shown(&ground, "one-8841 two-7732"), "one-8841 two-7732");
    ground.write(".gitignore", ".env*\n*.tfvars\n");
    ground.write("services/api/.env.local", "SESSION_SECRET=one-8841\n");
    ground.write("infra/a.tfvars", "db_password = \"two-7732\"\n");
    ground.write("../.aws/credentials", "[default]\naws_secret_access_key = three-6623\n");
    assert_eq!(
        shown(&ground, "one-8841 two-7732 three-6623"),
        "[masked:SESSION_SECRET] [masked:db_password] [masked:aws_secret_access_key]"
    );
    ground.write(".env.example", "DEMO_TOKEN=shared-5514\n");
    ground.write(".env", "DEMO_TOKEN=shared-5514\nNEXT_PUBLIC_API_KEY=public-4405\nOTHER_TOKEN=four-3396\n");
    assert_eq!(shown(&ground, "shared-5514 public-4405 four-3396"), "shared-5514 public-4405 [masked:OTHER_TOKEN]");
    ground.write(".env.sample", "OTHER_TOKEN=four-3396\n");
    assert_eq!(shown(&ground, "shared-5514 four-3396"), "shared-5514 four-3396");
}

#[test]
fn every_tool_and_client_keeps_the_shape_of_its_output() {
    let ground = ground();
    for (tool, input, response) in [
        ("Read", json!({"file_path": "log"}), json!({"type": "text", "file": {"content": SECRET, "numLines": 1}})),
        ("Grep", json!({"pattern": "a", "output_mode": "content"}), json!({"mode": "content", "content": SECRET})),
        ("mcp__db__query", json!({}), json!([{"type": "text", "text": SECRET}])),
    ] {
        let expected = response.to_string().replace(SECRET, "[masked:API_TOKEN]");
        let answer = ground.hook(&finished(&ground, Client::Claude, tool, input, response));
        assert!(answer.0.to_string().contains(&expected), "{tool}: {}", answer.0);
    }
    let answer = ground.hook(&finished(&ground, Client::Codex, "Bash", json!({"command": "./run"}), json!(SECRET)));
    assert!(
        answer.0["decision"] == "block" && answer.0["reason"].as_str().unwrap().contains("[masked:API_TOKEN]"),
        "{}",
        answer.0
    );
}

#[test]
fn the_sessions_secrets_are_known_in_a_nested_repository() {
    let ground = ground();
    ground.sh("git init -q sub");
    let mut event = printed(&ground, SECRET);
    event["cwd"] = json!(ground.project.join("sub"));
    let output = feed(
        ground.command(MONBAN).arg("hook").env("CLAUDE_PROJECT_DIR", &ground.project),
        event.to_string().as_bytes(),
    );
    assert_eq!(replacement(&Answer::of(&output))["stdout"], "[masked:API_TOKEN]");
}

#[test]
fn no_value_is_stored() {
    let ground = ground();
    let command = json!({"command": format!("./run {SECRET}")});
    ground.hook(&finished(&ground, Client::Claude, "Bash", command, json!({"stdout": SECRET, "stderr": ""})));
    assert!(ground.prints(&["log"]).contains("API_TOKEN"));
    assert_eq!(ground.bash(&format!("./run {SECRET}; git push origin main")).decision(), "deny");
    assert_eq!(ground.sh(&format!("grep -rl {SECRET} ~/.local/state || true")), "");
}

#[test]
fn the_user_is_told_when_a_failed_call_has_printed_a_secret() {
    let ground = ground();
    let fields =
        json!({"tool_name": "Bash", "tool_input": {"command": "./run"}, "error": format!("Exit code 1\n{SECRET}")});
    let answer = ground.hook(&ground.event(Client::Claude, "PostToolUseFailure", fields));
    assert!(
        answer.0["systemMessage"].as_str().unwrap().contains("API_TOKEN") && !answer.0.to_string().contains(SECRET)
    );
}

#[test]
fn a_saved_output_with_a_secret_is_guarded_and_has_a_masked_copy() {
    let ground = ground();
    let saved = |name: &str, text: &str| {
        let path = ground.root.join(name);
        ground.write(&path, text);
        let mut event = printed(&ground, "start");
        event["tool_response"]["persistedOutputPath"] = json!(path);
        (ground.hook(&event), path.display().to_string())
    };
    let (answer, path) = saved("a.txt", &format!("start\n{SECRET}\n"));
    assert!(answer.context().contains("a.txt.masked"), "{}", answer.0);
    assert_eq!(ground.read(format!("{path}.masked")), "start\n[masked:API_TOKEN]\n");
    ground.expect("deny secret_output", &[&format!("tail {path}")]);
    assert_eq!(ground.hook(&ground.call(Client::Claude, "Read", json!({"file_path": path}))).decision(), "deny");
    let (answer, harmless) = saved("b.txt", "start\nend\n");
    assert_eq!(answer.0, Value::Null);
    ground.expect("allow", &[&format!("cat {path}.masked"), &format!("wc -l {path}"), &format!("cat {harmless}")]);
    ground.write("../.claude/projects/p/s1/tool-results/c.txt", SECRET);
    ground.expect("deny secret_output", &["cat ~/.claude/projects/p/s1/tool-results/c.txt"]);
}

#[test]
fn what_could_not_be_masked_is_stopped_beforehand() {
    let ground = ground();
    let decision = |client, input| with_variables(&ground, &ground.call(client, "Bash", input)).decision().to_owned();
    for (command, in_claude, in_codex) in [
        ("env", "allow", "allow"),
        ("env | grep -i token", "allow", "allow"),
        ("echo $DEPLOY_TOKEN; echo done", "allow", "allow"),
        ("env; ls missing || true", "allow", "allow"),
        ("env | cut -d= -f1; ls missing", "allow", "allow"),
        ("env | grep TTL | column -t; ./run", "allow", "allow"),
        ("echo ${DEPLOY_TOKEN:0:4} ${#DEPLOY_TOKEN} ${DATABASE_URL##*@}; ./run", "allow", "allow"),
        ("curl -H \"Authorization: $DEPLOY_TOKEN\" example.invalid; ./run", "allow", "allow"),
        ("echo $DEPLOY_TOKEN | base64 | ./run", "allow", "allow"),
        ("env; ls missing", "deny", "allow"),
        ("export -p; exit 1", "deny", "allow"),
        ("printenv DATABASE_URL && ./run", "deny", "allow"),
        ("printenv DEPLOY_TOKEN MISSING", "deny", "allow"),
        ("a=$DEPLOY_TOKEN; echo $a >&2; ./run", "deny", "allow"),
        ("tr '\\0' '\\n' < /proc/self/environ; ./run", "deny", "allow"),
        ("node -e 'console.log(process.env)'; ./run", "deny", "allow"),
        ("python3 -c 'import os, sys; sys.exit(os.getenv(\"DEPLOY_TOKEN\"))'", "deny", "allow"),
        ("jq -n env; ./run", "deny", "allow"),
        ("jq -nr '$ENV.DEPLOY_TOKEN'; ./run", "deny", "allow"),
        ("jq -n 'env | keys'; jq -n env.TOKEN_TTL; jq . env.json; ./run", "allow", "allow"),
        ("perl -e 'print $ENV{DEPLOY_TOKEN}'; ./run", "deny", "allow"),
        ("awk 'BEGIN { print ENVIRON[\"DEPLOY_TOKEN\"] }'; ./run", "deny", "allow"),
        ("echo $DEPLOY_TOKEN | base64", "deny", "deny"),
        ("echo ${DEPLOY_TOKEN:0:16}", "deny", "deny"),
        ("env | tr a-z A-Z", "deny", "deny"),
    ] {
        let input = json!({"command": command});
        assert_eq!(
            [decision(Client::Claude, input.clone()), decision(Client::Codex, input)],
            [in_claude, in_codex],
            "{command}"
        );
    }
    assert_eq!(decision(Client::Claude, json!({"command": "env", "run_in_background": true})), "deny");
}

#[test]
fn a_marker_is_not_written_over_the_secret_that_it_hides() {
    let ground = ground();
    ground.write("config.yml", format!("token: {SECRET}\n"));
    let write = |path| ground.hook(&ground.edit_as(Client::Claude, path, "token: [masked:API_TOKEN]\n"));
    assert!(write("config.yml").names("secret_content"));
    assert_eq!(write("README.md").decision(), "allow");
}

#[test]
fn the_policy_turns_masking_off_in_whole_or_in_part_once_it_is_trusted() {
    let both = format!("{SECRET} {}", token());
    for (setting, expected) in [
        ("enabled = false", both.clone()),
        ("shapes = false", format!("[masked:API_TOKEN] {}", token())),
        ("except = ['API_*']", format!("{SECRET} [masked:GitHub token]")),
    ] {
        let ground = ground();
        ground.write(".monban.toml", format!("[mask]\n{setting}\n"));
        assert_eq!(shown(&ground, &both), "[masked:API_TOKEN] [masked:GitHub token]");
        ground.trust_policy();
        assert_eq!(shown(&ground, &both), expected, "{setting}");
    }
}

#[test]
fn a_key_in_a_path_and_a_recovery_phrase_are_secrets() {
    let ground = ground();
    let phrase = "legal winner sample year wave test worth useful local winner thank yellow";
    let ordinary = "AUTHORITY_URL=https://login.shop.invalid/3f2a9c1e-7b4d-4e8a-9c6f-1d2e3b5a7c90/v2.0
DOCS_URL=https://shop.invalid/getting-started-with-the-shop/app.3f2a9c1e7b4d4e8a9c6f.js
HARDHAT_MNEMONIC=\"test test test test test test test test test test test junk\"\n";
    let file = |key: &str, hex: &str, phrase: &str| {
        format!(
            "NODE_URL=https://a.invalid/v2/{key}\nRPC_ENDPOINT=wss://b.invalid/{hex}/?v=3\nSEED_PHRASE=\"{phrase}\"\n{ordinary}"
        )
    };
    let text = file("Qw8Kq2LmZ9pWv4RtY7nBc3HdF1aB2cD3", "9aa3d95b3bc440fa88ea12eaa4456161", phrase);
    ground.write(".env", &text);
    assert_eq!(shown(&ground, &text), file("[masked:NODE_URL]", "[masked:RPC_ENDPOINT]", "[masked:SEED_PHRASE]"));
}

#[test]
fn a_value_is_masked_though_the_call_took_it_out_of_its_file() {
    for change in ["echo API_TOKEN= > .env", "rm .env", "mv .env settings.bak"] {
        let ground = ground();
        ground.hook(&ground.event(Client::Claude, "UserPromptSubmit", json!({"prompt": "Set it up."})));
        let mut call = ground.call(Client::Claude, "Bash", json!({"command": "mytool"}));
        ground.hook(&call);
        ground.sh(change);
        call["hook_event_name"] = json!("PostToolUse");
        call["tool_response"] = json!({"stdout": format!("was {SECRET}"), "stderr": ""});
        assert_eq!(replacement(&ground.hook(&call))["stdout"], "was [masked:API_TOKEN]", "{change}");
    }
}
