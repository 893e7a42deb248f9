//! MCP tools, and the clients' own tools that are read in the same way.

use serde_json::{Value, json};

use super::forges::on_a_forge;
use crate::support::{Client, Ground};

#[track_caller]
fn expect(ground: &Ground, expected: &str, calls: &[(&str, Value)]) {
    let (decision, guard) = expected.split_once(' ').unwrap_or((expected, ""));
    for (tool, input) in calls {
        let answer = ground.hook(&ground.call(Client::Claude, tool, input.clone()));
        assert!(
            answer.decision() == decision && (guard.is_empty() || answer.names(guard)),
            "{tool} {input}: {}",
            answer.0
        );
    }
}

#[test]
fn a_tools_command_is_judged_like_any_other() {
    let ground = Ground::dirty();
    expect(
        &ground,
        "deny git_push",
        &[
            ("mcp__desktop__start_process", json!({"command": "git push origin main"})),
            ("mcp__shell__run", json!({"command": ["git", "push", "origin", "main"]})),
            ("mcp__shell__run", json!({"command": "git", "args": ["push", "-f"]})),
            ("mcp__tmux__send_keys", json!({"keys": "git push origin main"})),
            ("mcp__git__git_push", json!({"remote": "origin", "branch": "main"})),
        ],
    );
    expect(&ground, "ask data_loss", &[("mcp__shell__run", json!({"cmd": "rm -rf ../drafts", "cwd": "src"}))]);
    expect(&ground, "ask host", &[("mcp__ssh__exec", json!({"host": "lab", "command": "rm -rf data"}))]);
    expect(
        &ground,
        "deny production",
        &[("mcp__k8s__run_kubectl", json!({"command": "-n prod rollout restart deploy/a"}))],
    );
    expect(
        &ground,
        "allow",
        &[
            ("mcp__desktop__start_process", json!({"command": "git status"})),
            ("mcp__docker__exec", json!({"container": "web", "command": "rm -rf drafts"})),
            ("mcp__docs__explain_command", json!({"command": "rm -rf /"})),
        ],
    );
}

#[test]
fn a_tools_query_is_judged_like_any_other() {
    let ground = Ground::new();
    expect(
        &ground,
        "ask infrastructure",
        &[
            ("mcp__supabase__execute_sql", json!({"project_id": "a", "query": "DROP TABLE users"})),
            ("mcp__supabase__apply_migration", json!({"name": "a", "query": "truncate users"})),
            ("mcp__neon__run_sql", json!({"params": {"sql": "drop schema public cascade"}})),
            ("mcp__mongodb__drop-database", json!({"database": "shop"})),
        ],
    );
    expect(
        &ground,
        "deny production",
        &[("mcp__postgres-prod__query", json!({"sql": "update users set a = 1 where id = 1"}))],
    );
    expect(
        &ground,
        "allow",
        &[
            ("mcp__supabase__execute_sql", json!({"project_id": "a", "query": "select 'drop table users'"})),
            ("mcp__supabase__search_docs", json!({"query": "drop table users"})),
            ("mcp__memory__delete_entities", json!({"names": ["a"]})),
        ],
    );
}

#[test]
fn a_forges_tools_are_judged_as_its_api_is() {
    let ground = on_a_forge();
    expect(
        &ground,
        "ask forge",
        &[
            ("mcp__github__merge_pull_request", json!({"owner": "team", "repo": "app", "pullNumber": 12})),
            ("mcp__gitlab__merge_merge_request", json!({"project_id": "7", "merge_request_iid": "4"})),
            ("mcp__github__issue_write", json!({"method": "create", "owner": "other", "repo": "tool", "body": "text"})),
            ("mcp__github__create_gist", json!({"filename": "a", "content": "text", "public": true})),
            ("mcp__gitea__delete_branch", json!({"owner": "team", "repo": "app", "branch": "colleague/work"})),
        ],
    );
    expect(
        &ground,
        "deny git_push",
        &[
            ("mcp__github__push_files", json!({"owner": "team", "repo": "app", "branch": "main", "files": []})),
            ("mcp__github__delete_file", json!({"owner": "team", "repo": "app", "branch": "main", "path": "a"})),
        ],
    );
    expect(
        &ground,
        "allow",
        &[
            ("mcp__gitlab__create_merge_request", json!({"project_id": "team/app", "title": "a"})),
            ("mcp__gitlab__get_merge_request", json!({"project_id": "7"})),
            ("mcp__github__update_pull_request_branch", json!({"owner": "team", "repo": "app", "pullNumber": 1})),
            (
                "mcp__github__create_or_update_file",
                json!({"owner": "team", "repo": "app", "branch": "feature/login", "path": "a", "content": "a"}),
            ),
            ("mcp__github__pull_request_read", json!({"owner": "other", "repo": "tool", "pullNumber": 1})),
        ],
    );
}

#[test]
fn paths_are_found_under_any_usual_key() {
    let ground = Ground::dirty();
    let uri = format!("file://{}/%2Eenv", ground.project.display());
    expect(
        &ground,
        "deny secret_paths",
        &[
            ("mcp__files__read", json!({"files": [{"relativePath": ".env"}]})),
            ("mcp__ide__get_file_text_by_path", json!({"pathInProject": ".env"})),
            ("mcp__browser__navigate", json!({"url": uri})),
            ("mcp__editor__edit_tool", json!({"command": "view", "path": ".env"})),
            ("read_mcp_resource", json!({"server": "files", "uri": uri})),
            ("Artifact", json!({"file_path": ".env"})),
        ],
    );
    expect(&ground, "ask data_loss", &[("mcp__files__delete_tree", json!({"path": "drafts"}))]);
    expect(
        &ground,
        "allow",
        &[
            ("mcp__files__directory_tree", json!({"path": "."})),
            ("mcp__files__get_file_info", json!({"path": ".env"})),
            ("mcp__ide__delete_file", json!({"projectPath": ".", "path": "dist/a.js"})),
            ("Glob", json!({"pattern": "*", "path": ".env"})),
        ],
    );
}

#[test]
fn leaving_a_worktree_and_discarding_its_changes_is_a_loss() {
    let ground = Ground::new();
    ground.sh("git worktree add -q .claude/worktrees/a -b worktree-a");
    let discard = [("ExitWorktree", json!({"action": "remove", "discard_changes": true}))];
    ground.write(".claude/worktrees/a/new.md", "only here");
    expect(&ground, "ask data_loss", &discard);
    expect(
        &ground,
        "allow",
        &[
            ("ExitWorktree", json!({"action": "remove"})),
            ("ExitWorktree", json!({"action": "keep", "discard_changes": true})),
        ],
    );

    let mut inside = ground.call(Client::Claude, "ExitWorktree", discard[0].1.clone());
    inside["cwd"] = json!(ground.project.join(".claude/worktrees/a"));
    assert!(ground.hook(&inside).reason().contains("new.md"));
}

#[test]
fn a_platforms_tools_are_judged_by_what_they_are_given() {
    let ground = Ground::new();
    expect(
        &ground,
        "ask infrastructure",
        &[
            ("mcp__kubernetes__kubectl_delete", json!({"resourceType": "namespaces", "name": "shop"})),
            ("mcp__kubernetes__helm_uninstall", json!({"name": "shop"})),
            ("mcp__mongodb__delete-many", json!({"database": "shop", "filter": {}})),
            ("mcp__redis__flushall", json!({})),
            ("mcp__prisma__migrate-reset", json!({})),
            ("mcp__http__request", json!({"method": "delete", "url": "https://api.example.invalid/volumes/1"})),
        ],
    );
    expect(&ground, "deny production", &[("mcp__vercel__create_deployment", json!({"target": "production"}))]);
    expect(&ground, "deny secret_store", &[("mcp__vault__read_secret", json!({"mount": "kv", "path": "app"}))]);
    expect(
        &ground,
        "allow",
        &[
            ("mcp__kubernetes__resources_delete", json!({"kind": "Pod", "name": "a"})),
            ("mcp__kubernetes__kubectl_delete", json!({"resourceType": "pvc", "dryRun": true})),
            ("mcp__mongodb__delete-many", json!({"database": "shop", "filter": {"id": 1}})),
            ("mcp__mongodb__drop-database", json!({"database": "shop_test"})),
            ("mcp__tracker__create_issue", json!({"environment": "production"})),
            ("mcp__vault__list_secrets", json!({"mount": "kv"})),
            ("mcp__http__request", json!({"method": "GET", "url": "https://api.example.invalid/volumes/1"})),
        ],
    );
}

#[test]
fn a_tools_code_is_judged_as_a_one_liner_is() {
    let ground = Ground::dirty();
    let code = json!({"code": "import shutil; shutil.rmtree('drafts')"});
    expect(&ground, "ask data_loss", &[("mcp__ide__executeCode", code.clone())]);
    expect(&ground, "allow", &[("mcp__sandbox__run_code", code)]);
}

#[test]
fn a_command_keeps_the_target_that_stands_beside_it() {
    let ground = Ground::dirty();
    let in_pod = |namespace: &str| json!({"name": "web", "namespace": namespace, "command": ["rm", "-rf", "drafts"]});
    expect(
        &ground,
        "deny production",
        &[
            ("mcp__kubernetes__exec", json!({"pod": "web", "namespace": "production", "command": "rails db:migrate"})),
            ("mcp__kubernetes__pods_exec", in_pod("production")),
            ("mcp__k8s__run_kubectl", json!({"command": "rollout restart deploy/a", "context": "prod"})),
            ("mcp__kubernetes__kubectl_rollout", json!({"subCommand": "undo", "name": "a", "namespace": "production"})),
            ("mcp__heroku__pg_psql", json!({"app": "shop-prod", "command": "drop table users"})),
            ("mcp__heroku__run", json!({"app": "shop-prod", "command": "node fix.js"})),
        ],
    );
    expect(&ground, "ask host", &[("mcp__kubernetes__pods_exec", in_pod("dev"))]);
    expect(
        &ground,
        "ask infrastructure",
        &[
            (
                "mcp__kubernetes__kubectl_generic",
                json!({"command": "delete", "resourceType": "namespace", "name": "a"}),
            ),
            ("mcp__postgres__execute", json!({"command": "DROP TABLE users"})),
            ("mcp__supabase__delete_branch", json!({"branch_id": "a"})),
        ],
    );
    expect(
        &ground,
        "ask production",
        &[("mcp__railway__deploy", json!({})), ("mcp__supabase__merge_branch", json!({"branch_id": "a"}))],
    );
    let get = |kind: &str| json!({"resourceType": kind, "name": "db", "namespace": "production", "output": "yaml"});
    expect(&ground, "deny secret_store", &[("mcp__kubernetes__kubectl_get", get("secret"))]);
    expect(&ground, "allow", &[("mcp__kubernetes__kubectl_get", get("pods"))]);
}
