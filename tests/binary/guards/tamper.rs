use crate::support::{Ground, MONBAN};

#[test]
fn an_agent_does_not_change_its_own_guard() {
    let ground = Ground::with_policy("");
    ground.write(".claude/settings.json", "{}");
    ground.user_policy("");
    ground.sh("git add -A && git commit -qm policy && echo >> .monban.toml && git commit -qam later");
    ground.expect(
        "ask tamper",
        &[
            "echo x >> .monban.toml",
            "rm .monban.toml",
            "git rm .monban.toml",
            "git checkout HEAD~ -- .monban.toml",
            "git restore -s HEAD~ .",
            "touch src/.monban.toml",
            "mv .claude old",
            "rm -rf ~/.config",
            "echo {} > .claude/settings.local.json",
            "tee ~/.codex/config.toml",
            "python3 -c 'open(\".codex/hooks.json\", \"w\")'",
            "echo > ~/.config/monban/config.toml",
            &format!("chmod -x {MONBAN}"),
            "monban install --fail-open",
            "monban undo --purge",
        ],
    );
    ground.expect(
        "allow",
        &[
            "cat .monban.toml",
            "echo x > .claude/commands/a.md",
            "monban rules",
            "git checkout HEAD -- .monban.toml",
            "git reset --hard HEAD~",
            "monban undo",
            "monban trust --help",
            "echo monban approve x",
        ],
    );
    ground.user_policy("[tamper]\naction = \"off\"\n");
    ground.expect(
        "deny tamper",
        &["monban approve abc", "env -u CLAUDECODE ~/.cargo/bin/monban trust --yes", "sh -c 'monban uninstall'"],
    );
}
