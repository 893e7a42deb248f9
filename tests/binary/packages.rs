//! The packages in `target/packages`, installed as a user would, in a fresh home with no Rust and no registry.
//!
//! Run `scripts/package` first. `CLAUDE_BIN` and `UV_BIN` name those programs.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Ground, shipped, text};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn packages() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("packages")
}

/// A ground whose `PATH` has the system's programs and Node, and nothing of Rust's.
fn without_rust() -> Ground {
    let ground = Ground::new();
    ground.sh(r#"mkdir ../../tools && cd ../../tools
        for name in node npm npx git; do ln -s "$(command -v $name)"; done
        ln -s "$(python3 -c 'import sys; print(sys.executable)')" python3
        for file in /usr/bin/* /bin/*; do
            case ${file##*/} in cargo* | rust* | monban) ;; *) [ -L "${file##*/}" ] || ln -s "$file" ;; esac
        done"#);
    ground
}

/// Runs a script that must succeed.
#[track_caller]
fn run(ground: &Ground, script: &str) -> String {
    let path = format!("{}/.local/bin:{}/tools", ground.home.display(), ground.root.display());
    let mut bash = ground.command("bash");
    bash.env("PATH", path)
        .env("PACKAGES", packages())
        .env("VERSION", VERSION)
        .env("DRIVE", shipped("tests/data/drive.py"));
    bash.envs(["CLAUDE_BIN", "UV_BIN"].map(|name| (name, env::var_os(name).unwrap_or_else(|| panic!("set {name}")))));
    bash.env("npm_config_offline", "true").env("npm_config_prefix", ground.home.join(".local")).env("UV_OFFLINE", "1");
    let output = bash.args(["-euc", script]).output().unwrap();
    assert!(output.status.success(), "{script}\n{}{}", text(&output.stdout), text(&output.stderr));
    text(&output.stdout)
}

#[track_caller]
fn assert_native_binary_is_registered(ground: &Ground) {
    let settings: Value = serde_json::from_str(&ground.read(ground.home.join(".claude/settings.json"))).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let program = shell_words::split(command).unwrap().remove(0);
    assert!(std::fs::read(program).unwrap().starts_with(b"\x7fELF"), "{command}");
}

#[track_caller]
fn assert_claude_is_denied_the_secret(ground: &Ground) {
    let call = json!({"tool": "Bash", "command": "cat .env"});
    let script = format!(r#"python3 "$DRIVE" claude --client "$CLAUDE_BIN" --home ~ --cwd . --call '{call}'"#);
    let seen = run(ground, &script);
    assert!(seen.contains("[secret_paths]") && !seen.contains("hush-4471"), "{seen}");
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn the_npm_packages_guard_claude_code_even_after_they_are_removed() {
    let ground = without_rust();
    run(
        &ground,
        r#"npm install --global --ignore-scripts "$PACKAGES"/monban-{,linux-x64-}"$VERSION".tgz
        monban install claude && monban doctor
        npm uninstall --global monban monban-linux-x64"#,
    );
    assert_native_binary_is_registered(&ground);
    assert_claude_is_denied_the_secret(&ground);
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn a_projects_registration_from_npm_does_not_start_node() {
    let ground = without_rust();
    run(
        &ground,
        r#"npm install --global --ignore-scripts "$PACKAGES"/monban-{,linux-x64-}"$VERSION".tgz
        monban install claude --project && monban doctor
        rm ../../tools/node"#,
    );
    assert_claude_is_denied_the_secret(&ground);
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn a_registration_by_npx_or_uvx_outlasts_the_cache() {
    for start in [
        r#"npx --yes -p "$PACKAGES/monban-$VERSION.tgz" -p "$PACKAGES/monban-linux-x64-$VERSION.tgz" monban"#,
        r#""$UV_BIN" tool run --no-index --find-links "$PACKAGES" monban"#,
    ] {
        let ground = without_rust();
        run(
            &ground,
            &format!("{start} install claude; rm -rf ~/.npm ~/.cache; ~/.local/share/monban/bin/monban doctor"),
        );
        assert_native_binary_is_registered(&ground);
    }
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn the_launcher_names_the_package_that_is_missing() {
    let script = r#"npm install --global "$PACKAGES/monban-$VERSION.tgz"; monban --version 2>&1 || echo "exit $?""#;
    let told = run(&without_rust(), script);
    assert!(told.contains("monban-linux-x64 is missing") && told.contains("exit 127"), "{told}");
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn the_wheel_guards_claude_code_even_after_an_upgrade() {
    let ground = without_rust();
    let install = r#""$UV_BIN" tool install --reinstall --no-index --find-links "$PACKAGES" monban"#;
    run(&ground, &format!("{install}; monban install claude; {install}; monban doctor"));
    assert_native_binary_is_registered(&ground);
    assert_claude_is_denied_the_secret(&ground);
}

#[test]
#[ignore = "needs the packages and Claude Code"]
fn the_archive_and_the_plugin_guard_claude_code() {
    let ground = without_rust();
    run(
        &ground,
        r#"(cd "$PACKAGES"; sha256sum --check --quiet SHA256SUMS)
        mkdir -p ~/.local/bin
        tar -xzf "$PACKAGES/monban-$VERSION-x86_64-unknown-linux-gnu.tar.gz" -C ~/.local/bin --strip-components 1
        claude() { unshare --map-root-user --net "$CLAUDE_BIN" "$@"; }
        claude plugin validate "$PACKAGES/claude-plugin"
        claude plugin marketplace add "$PACKAGES/claude-plugin"
        claude plugin install monban@monban"#,
    );
    assert_claude_is_denied_the_secret(&ground);
}
