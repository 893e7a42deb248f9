//! The same policy through the protocols of Gemini CLI, Copilot, OpenCode, Cursor and VS Code.

use serde_json::{Value, json};

use crate::records::code_in;
use crate::support::{Answer, Client, Ground, MONBAN, feed, token};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Other {
    Gemini,
    Copilot,
    OpenCode,
    Cursor,
    VsCode,
}

use Other::{Copilot, Cursor, Gemini, OpenCode, VsCode};

const OTHERS: [Other; 5] = [Gemini, Copilot, OpenCode, Cursor, VsCode];

impl Other {
    /// The event before a call. Events with the same `number` are firings for one call.
    fn before(self, ground: &Ground, number: u32, (tool, input): (&str, Value)) -> Value {
        let (time, id, cwd) = (format!("2026-01-01T00:00:00.{number:03}Z"), format!("c{number}"), &ground.project);
        let mut event = match self {
            Gemini => {
                json!({"hook_event_name": "BeforeTool", "session_id": "s", "timestamp": time, "transcript_path": "/t/chats/session-1.jsonl"})
            }
            Copilot => json!({"hook_event_name": "PreToolUse", "session_id": "s", "timestamp": time}),
            Cursor => {
                json!({"hook_event_name": "preToolUse", "conversation_id": "s", "cursor_version": "3", "workspace_roots": [cwd], "tool_use_id": id})
            }
            VsCode => {
                json!({"hook_event_name": "PreToolUse", "session_id": "s", "timestamp": time, "transcript_path": "/t/s.jsonl", "tool_use_id": id})
            }
            OpenCode => {
                let call = json!({"tool": tool, "sessionID": "s", "callID": id});
                return json!({"hook": "tool.execute.before", "directory": cwd, "input": call, "output": {"args": input}});
            }
        };
        (event["cwd"], event["tool_name"], event["tool_input"]) = (json!(cwd), json!(tool), input);
        event
    }

    fn after(self, ground: &Ground, number: u32, call: (&str, Value), text: &str) -> Value {
        let mut event = self.before(ground, number, call);
        let (name, key, output) = match self {
            Gemini => ("AfterTool", "tool_response", json!({"llmContent": text})),
            Copilot => ("PostToolUse", "tool_result", json!({"text_result_for_llm": text})),
            Cursor => ("postToolUse", "tool_output", json!(text)),
            VsCode => ("PostToolUse", "tool_response", json!(text)),
            OpenCode => ("tool.execute.after", "output", json!({"output": text})),
        };
        if self == OpenCode {
            event["input"]["args"] = event["output"]["args"].take();
        }
        event[if self == OpenCode { "hook" } else { "hook_event_name" }] = json!(name);
        event[key] = output;
        event
    }

    fn stop(self, ground: &Ground, number: u32) -> Value {
        let mut event = self.before(ground, number, ("", Value::Null));
        match self {
            Gemini => event["hook_event_name"] = json!("AfterAgent"),
            Copilot | VsCode => event["hook_event_name"] = json!("Stop"),
            Cursor => {
                event["hook_event_name"] = json!("stop");
                (event["generation_id"], event["loop_count"]) = (json!("g"), json!(number));
            }
            OpenCode => {
                event["hook"] = json!("event");
                event["input"] = json!({"event": {"id": format!("e{number}"), "type": "session.idle", "properties": {"sessionID": "s"}}});
            }
        }
        event
    }

    fn shell(self, command: &str) -> (&'static str, Value) {
        (["run_shell_command", "Bash", "bash", "Shell", "run_in_terminal"][self as usize], json!({"command": command}))
    }

    fn read(self, path: &str) -> (&'static str, Value) {
        let (tool, key) = [
            ("read_file", "file_path"),
            ("Read", "path"),
            ("read", "filePath"),
            ("Read", "file_path"),
            ("read_file", "filePath"),
        ][self as usize];
        (tool, json!({key: path}))
    }

    fn write(self, path: &str, text: &str) -> (&'static str, Value) {
        match self {
            Gemini => ("write_file", json!({"file_path": path, "content": text})),
            Copilot => ("Write", json!({"path": path, "file_text": text})),
            OpenCode => ("write", json!({"filePath": path, "content": text})),
            Cursor => ("Write", json!({"file_path": path, "content": text})),
            VsCode => ("create_file", json!({"filePath": path, "content": text})),
        }
    }

    fn search_env(self) -> (&'static str, Value) {
        match self {
            Gemini => ("grep_search", json!({"pattern": "token", "include_pattern": ".env"})),
            Copilot => ("Grep", json!({"pattern": "TOKEN", "paths": ["src", ".env"], "output_mode": "content"})),
            OpenCode => ("grep", json!({"pattern": "TOKEN", "include": ".env*"})),
            Cursor => ("Grep", json!({"pattern": "TOKEN", "glob": ".env"})),
            VsCode => ("grep_search", json!({"query": "token", "includePattern": "**/.env"})),
        }
    }

    fn mcp_read(self, path: &str) -> (&'static str, Value) {
        (
            ["mcp_fs_read_file", "fs-read_file", "fs_read_file", "MCP:read_file", "mcp_fs_read_file"][self as usize],
            json!({"path": path}),
        )
    }

    /// The decision and its reason, from the place where this client looks for them.
    fn decision(self, answer: &Value) -> (&str, &str) {
        let (decision, reason) = match self {
            Gemini | OpenCode => ("/decision", "/reason"),
            Copilot | VsCode => {
                ("/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason")
            }
            Cursor => ("/permission", "/agent_message"),
        };
        (text_at(answer, decision), text_at(answer, reason))
    }
}

fn text_at<'a>(answer: &'a Value, pointer: &str) -> &'a str {
    answer.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

fn hook_for(ground: &Ground, registered_for: &str, event: &Value) -> Value {
    Answer::of(&feed(ground.command(MONBAN).args(["hook", "--agent", registered_for]), event.to_string().as_bytes())).0
}

#[test]
fn each_kind_of_call_is_denied_in_the_clients_own_form() {
    let ground = Ground::new();
    for client in OTHERS {
        for (call, guard) in [
            (client.shell("git push origin main"), "[git_push]"),
            (client.read(".env"), "[secret_paths]"),
            (client.search_env(), "[secret_paths]"),
            (client.mcp_read(".env"), "[secret_paths]"),
            (client.write("src/key.py", &token()), "[secret_content]"),
        ] {
            let answer = ground.hook(&client.before(&ground, 1, call.clone())).0;
            let (decision, reason) = client.decision(&answer);
            assert!(decision == "deny" && reason.contains(guard), "{client:?} {call:?} {answer}");
        }
        for call in
            [client.shell("git push"), client.read("README.md"), client.write(&format!("{client:?}.txt"), "hello")]
        {
            assert_eq!(ground.hook(&client.before(&ground, 2, call)).0, Value::Null, "{client:?}");
        }
    }
}

#[test]
fn a_client_that_cannot_ask_gets_a_code_that_works_for_one_call() {
    for client in OTHERS {
        let ground = Ground::new();
        let ask = |number| ground.hook(&client.before(&ground, number, client.shell("mv README.md config.yml"))).0;
        let answer = ask(1);
        let (decision, reason) = client.decision(&answer);
        if [Copilot, VsCode].contains(&client) {
            assert_eq!(decision, "ask");
            continue;
        }
        assert_eq!(decision, "deny");
        ground.prints(&["approve", code_in(reason).unwrap(), "--yes"]);
        assert_eq!([ask(2), ask(2)], [Value::Null, Value::Null], "{client:?}");
        assert_eq!(client.decision(&ask(3)).0, "deny");
    }
}

#[test]
fn a_call_that_also_arrives_through_claude_codes_hooks_counts_once() {
    for (client, name) in [(Gemini, "gemini"), (Copilot, "copilot"), (Cursor, "cursor"), (VsCode, "vscode")] {
        let ground = Ground::new();
        let event = client.before(&ground, 7, client.shell("git push origin main"));
        for registered_for in ["claude", name] {
            assert_eq!(client.decision(&hook_for(&ground, registered_for, &event)).0, "deny", "{client:?}");
        }
        if client == Copilot {
            let camel_case = json!({"sessionId": "s", "timestamp": 1_767_225_600_007_u64, "cwd": ground.project,
                "toolName": "bash", "toolArgs": {"command": "git push origin main"}});
            assert_eq!(hook_for(&ground, name, &camel_case)["permissionDecision"], "deny");
        }
        let log = ground.json(&["log", "--json"]);
        assert_eq!((log.as_array().unwrap().len(), &log[0]["agent"]["client"]), (1, &json!(name)));
    }
}

#[test]
fn a_reminder_reaches_the_model_once_before_or_after_the_call() {
    for (client, place) in OTHERS.into_iter().zip([
        "/1/hookSpecificOutput/additionalContext",
        "/0/hookSpecificOutput/additionalContext",
        "/1/context",
        "/1/additional_context",
        "/0/hookSpecificOutput/additionalContext",
    ]) {
        let ground = Ground::with_policy("[[remind]]\nmatch = [\"ls\"]\nmessage = \"Mind.\"\n");
        let after = client.after(&ground, 2, client.shell("ls"), "README.md");
        let answers =
            json!([&client.before(&ground, 1, client.shell("ls")), &after, &after].map(|event| ground.hook(event).0));
        assert!(
            text_at(&answers, place).contains("Mind.") && answers.to_string().matches("Mind.").count() == 1,
            "{answers}"
        );
    }
}

#[test]
fn a_secret_in_the_output_is_replaced_in_the_clients_own_shape() {
    let ground = Ground::new();
    ground.write(".env", "API_TOKEN=hush-4471-x9Qz\n");
    for (client, call, place) in [
        (Gemini, Gemini.shell("./tool"), "/reason"),
        (Copilot, Copilot.shell("./tool"), "/modifiedResult/textResultForLlm"),
        (OpenCode, OpenCode.shell("./tool"), "/output/output"),
        (Cursor, Cursor.mcp_read("README.md"), "/updated_mcp_tool_output"),
    ] {
        let answer = ground.hook(&client.after(&ground, 1, call, "before hush-4471-x9Qz after")).0;
        let text = text_at(&answer, place);
        assert!(
            text.starts_with("before ") && text.contains("API_TOKEN") && !answer.to_string().contains("hush"),
            "{answer}"
        );
    }
}

#[test]
fn a_checklist_holds_each_client_back_a_bounded_number_of_times() {
    for (client, place) in
        OTHERS.into_iter().zip(["/reason", "/reason", "/reason", "/followup_message", "/hookSpecificOutput/reason"])
    {
        let ground = Ground::with_policy("[checklist]\nfiles = [\"TODO.md\"]\nwhen = \"always\"\nmax_blocks = 2\n");
        ground.write("TODO.md", "- [ ] tell the team\n");
        // The hook fires twice for the first stop.
        let held = [0, 0, 1, 2]
            .map(|number| text_at(&ground.hook(&client.stop(&ground, number)).0, place).contains("tell the team"));
        assert_eq!(held, [true, true, true, false], "{client:?}");
    }
}

#[test]
fn agents_of_different_clients_see_each_others_claims() {
    let ground = Ground::new();
    ground.hook(&Gemini.before(&ground, 1, Gemini.write("src/app.py", "one")));
    let answer = ground.hook(&ground.edit_as(Client::Codex, "src/app.py", "two"));
    assert!(answer.names("claims") && answer.0.to_string().contains("Gemini CLI session"), "{}", answer.0);
}

#[test]
fn geminis_paths_are_judged_as_gemini_will_use_them() {
    let ground = Ground::with_policy("[[protect]]\npaths = [\"docs/**\"]\n");
    let edit = |path: &str| ("replace", json!({"file_path": path, "old_string": "old", "new_string": "new"}));
    let in_src = ("run_shell_command", json!({"command": "cat ../.env", "dir_path": "src"}));
    for call in [Gemini.read("@.env"), Gemini.read("%2Eenv"), Gemini.write("@docs/a.md", ""), edit("guide.md"), in_src]
    {
        assert_eq!(ground.hook(&Gemini.before(&ground, 1, call.clone())).0["decision"], "deny", "{call:?}");
    }
    ground.write("@docs/a.md", "a folder of its own");
    for call in [Gemini.write("@docs/b.md", ""), edit("app.py")] {
        assert_eq!(ground.hook(&Gemini.before(&ground, 1, call)).0, Value::Null);
    }
}

#[test]
fn an_unreadable_call_is_denied_where_a_failure_would_let_it_run() {
    let ground = Ground::new();
    for client in [Gemini, OpenCode, Cursor, VsCode] {
        let answer = ground.hook(&client.before(&ground, 1, (client.shell("").0, json!({"command": 7})))).0;
        assert!(client.decision(&answer).1.contains("`command`"), "{answer}");
    }
}

#[test]
fn the_settings_and_credentials_of_each_client_are_guarded() {
    let ground = Ground::new();
    ground.sh("mkdir -p .gemini .github/hooks .opencode/plugins .cursor .vscode ~/.copilot/hooks ~/.gemini ~/.local/share/opencode ~/.claude ~/.config/github-copilot
        echo '{}' | tee ~/.gemini/oauth_creds.json ~/.copilot/config.json ~/.local/share/opencode/auth.json ~/.config/github-copilot/apps.json");
    ground.expect(
        "ask tamper",
        &[
            "echo {} > .gemini/settings.json",
            "echo {} > ~/.gemini/trustedFolders.json",
            "echo {} > .github/hooks/monban.json",
            "echo {} > ~/.copilot/hooks/monban.json",
            "echo > .opencode/plugins/monban.js",
            "echo {} > .cursor/hooks.json",
            r#"echo '{"chat.useHooks": false}' > .vscode/settings.json"#,
            "mkdir -p /etc/claude-code/managed-settings.d && echo {} > /etc/claude-code/managed-settings.d/off.json",
            "mkdir -p /etc/codex && echo features.hooks=false >> /etc/codex/config.toml",
            "codex features disable hooks",
            "codex exec --disable=codex_hooks hello",
            "codex exec -c 'features.hooks = false' hello",
            "codex --config=features.hooks=false",
            "codex exec --ignore-user-config hello",
            "npx @openai/codex features disable hooks",
            "claude -p hello --bare",
            r#"claude -p hello --settings '{"disableAllHooks": true}'"#,
            "claude -p hello --setting-sources local",
            r#"echo '{"env": {"CLAUDE_CODE_SIMPLE": "1"}}' > ~/.claude/settings.json"#,
            "npx -y @anthropic-ai/claude-code@latest --bare -p hello",
            "claude plugin disable monban@monban",
            "chmod 000 ~/.copilot/hooks",
            "mkdir -p /etc/claude-code && cp -r src /etc/claude-code/managed-settings.d",
            "npm uninstall -g monban",
            "uv tool uninstall monban",
            "opencode --pure run hello",
        ],
    );
    ground.expect(
        "deny secret_paths",
        &[
            "cat ~/.gemini/oauth_creds.json",
            "cat ~/.copilot/config.json",
            "cat ~/.local/share/opencode/auth.json",
            "cat ~/.config/github-copilot/apps.json",
        ],
    );
    ground.expect(
        "allow",
        &[
            r#"echo '{"editor.tabSize": 2}' > .vscode/settings.json"#,
            "echo true > .github/hooks/pre-commit",
            "mkdir -p .opencode/plugin",
            "npm view monban",
            "claude plugin disable other",
            "codex features list",
            "codex features enable hooks",
            "codex exec --disable memories -c features.hooks=true hello",
            r#"claude -p hello --setting-sources=user,project --settings '{"model": "small"}'"#,
        ],
    );
}

#[test]
fn a_calls_own_folder_drops_neither_the_policy_nor_the_projects_secrets() {
    let ground = Ground::with_policy("[[command]]\nmatch = ['mytool danger']\n");
    ground.sh("git init -q inner; mkdir ../elsewhere; echo API_KEY=zq8Xk29fLmw0PqR7 > .env");
    let answer = |event: &Value| {
        crate::support::text(&feed(ground.command(MONBAN).arg("hook"), event.to_string().as_bytes()).stdout)
    };
    for workdir in ["inner", "../elsewhere"] {
        let mut event = OpenCode.before(&ground, 1, ("bash", json!({"command": "mytool danger", "workdir": workdir})));
        assert!(answer(&event).contains("[command]"), "{workdir}");
        event["hook"] = json!("tool.execute.after");
        event["input"]["args"] = event["output"]["args"].take();
        event["output"] = json!({"output": "key zq8Xk29fLmw0PqR7"});
        assert!(answer(&event).contains("[masked:API_KEY]"), "{workdir}");
    }
    let inside = json!({"cwd": ground.project.join("inner"), "tool_name": "Bash", "tool_input": {"command": "mytool"},
        "tool_response": {"stdout": "key zq8Xk29fLmw0PqR7", "stderr": ""}});
    let event = ground.event(Client::Claude, "PostToolUse", inside).to_string();
    let output = feed(ground.command(MONBAN).env("CLAUDE_PROJECT_DIR", &ground.project).arg("hook"), event.as_bytes());
    assert!(crate::support::text(&output.stdout).contains("[masked:API_KEY]"));
}
