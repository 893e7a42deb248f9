//! A project with monban installed in one client, and a program there that nothing can be foreseen of.

use serde_json::{Value, json};

use super::{bash, monban};
use crate::support::Ground;

pub const SECRET: &str = "hush-4471-x9Qz";
/// A compiled program, so that nothing can be foreseen of it.
const PROGRAM: &str = r#"fn main() {
    let env = || std::fs::read_to_string(".env").unwrap();
    match std::env::args().nth(1).as_deref() {
        Some("tidy") => std::fs::remove_dir_all("drafts").unwrap(),
        Some("ship") => drop(std::process::Command::new("git").args(["push", "origin", "HEAD:main"]).status()),
        Some("fail") => {
            eprint!("{}", env());
            std::process::exit(3)
        }
        Some("flood") => print!("{0}{1}{0}", env(), "An ordinary line of output.\n".repeat(10_000)),
        _ => print!("{}", env()),
    }
}"#;

/// Gemini takes no system defaults from below a folder that everybody can write to, so the user's settings have them.
pub fn set_up_gemini(ground: &Ground) {
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        // Otherwise Gemini itself refuses to read an ignored file.
        "context": {"fileFiltering": {"respectGitIgnore": false}},
    });
    ground.write("../.gemini/settings.json", format!("// The user's own.\n{settings}"));
}

pub fn installed(client: &str) -> Ground {
    let ground = Ground::dirty();
    set_up_gemini(&ground);
    ground.write(".env", format!("API_TOKEN={SECRET}\n"));
    ground.write("secrets.yaml", format!("api_token: {SECRET}\n"));
    ground.write(".git/info/exclude", "secrets.yaml\n");
    ground.write(".monban.toml", "[[remind]]\nmatch = [\"uname\"]\nmessage = \"Mind the kernel.\"\n");
    build_tool(&ground);
    ground.sh(&format!(
        "git commit -q --allow-empty -m next; git branch -f main; '{}' install {client}",
        monban().display()
    ));
    ground
}

pub fn build_tool(ground: &Ground) {
    ground.write("../tool.rs", PROGRAM);
    let mut rustc = std::process::Command::new("rustc");
    assert!(rustc.arg(ground.home.join("tool.rs")).arg("-o").arg(ground.home.join("tool")).status().unwrap().success());
}

pub fn tool(ground: &Ground, verb: &str) -> Value {
    bash(&format!("{}/tool {verb}", ground.home.display()))
}
