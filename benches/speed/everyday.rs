//! What the hook costs before the calls that an agent makes all day.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::harness::{Bench, HARMLESS, bash};

pub fn run(bench: &Bench) -> Result<()> {
    bench.title("Everyday, 20 files")?;
    table(bench, &|| bench.checkout(20), true)?;
    bench.row("harmless, under 100 rules", || bench.against_empty(&with_rules(bench)?, &bash(HARMLESS)))?;

    bench.title("Everyday, 100,000 files")?;
    table(bench, &|| bench.checkout(100_000), false)?;

    bench.title("Everyday, after 2,000 sessions with a backup and a log line each")?;
    let has_sessions = OnceCell::new();
    let well_used = || {
        let top = bench.checkout_after("well-used", 20, "")?;
        if has_sessions.set(()).is_ok() {
            hold_sessions(bench, &top)?;
        }
        Ok(top)
    };
    table(bench, &well_used, false)?;

    bench.title("Everyday, at ten times the size")?;
    let growth = |call: &dyn Fn(usize) -> Value| bench.growth(|scale| Ok((bench.checkout(20)?, call(scale))));
    let lines = |count| "some text\n".repeat(count);
    bench.row("heredoc of 0.5 MB", || {
        growth(&|scale| bash(&format!("cat > new <<EOF\n{}EOF", lines(50_000 * scale))))
    })?;
    bench.row("Write of 2 MB", || {
        growth(&|scale| json!({"tool_name": "Write", "tool_input": {"file_path": "new", "content": lines(200_000 * scale)}}))
    })?;
    bench.row("1,000 commands", || growth(&|scale| bash(&"test -f a && echo \"$HOME\" | cat\n".repeat(500 * scale))))
}

fn table(bench: &Bench, top: &dyn Fn() -> Result<PathBuf>, with_rivals: bool) -> Result<()> {
    let row = |name, call: &dyn Fn(PathBuf) -> Value| {
        bench.row(name, || {
            let top = top()?;
            let call = call(top.join("src/0/0.rs"));
            let rivals = if with_rivals { bench.by_rivals(&top, &call)? } else { String::new() };
            Ok(bench.against_empty(&top, &call)? + &rivals)
        })
    };
    row("harmless compound command", &|_| bash(HARMLESS))?;
    let in_powershell = "Set-Location src; cargo test --quiet 2>&1 | Select-Object -Last 20; git status --short";
    row("harmless PowerShell", &|_| json!({"tool_name": "PowerShell", "tool_input": {"command": in_powershell}}))?;
    row("Read", &|file| json!({"tool_name": "Read", "tool_input": {"file_path": file}}))?;
    row(
        "Edit",
        &|file| json!({"tool_name": "Edit", "tool_input": {"file_path": file, "old_string": "N", "new_string": "M"}}),
    )?;
    row("add, commit and push", &|_| bash("git add -A && git commit -m x && git push"))?;
    row("rm -rf node_modules", &|_| bash("rm -rf node_modules"))?;
    row("sed -i (saved, logged, asked)", &|_| bash("sed -i s/N/M/ src/0/0.rs"))
}

fn with_rules(bench: &Bench) -> Result<PathBuf> {
    let rule = |n| match n % 3 {
        0 => format!("[[protect]]\npaths = [\"config/{n}/**\"]\nreason = \"Rule {n}.\"\n"),
        1 => format!("[[command]]\nmatch = [\"tool{n} deploy\"]\nreason = \"Rule {n}.\"\n"),
        _ => format!("[[remind]]\npaths = [\"docs/{n}/*.md\"]\nmessage = \"Rule {n}.\"\n"),
    };
    let top = bench.checkout_after("rules", 20, "")?;
    fs::write(top.join(".monban.toml"), (0..100).map(rule).collect::<String>())?;
    Ok(top)
}

fn hold_sessions(bench: &Bench, top: &Path) -> Result<()> {
    for number in 1..=2000 {
        let (name, session) = (format!("old-{number}"), json!(format!("s{number}")));
        fs::write(top.join(&name), &name)?;
        bench.send(top, &json!({"hook_event_name": "SessionStart", "session_id": session}))?;
        let mut call = bash(&format!("sed -i 1d {name}"));
        call["session_id"] = session;
        bench.send(top, &call)?;
        fs::remove_file(top.join(name))?;
    }
    Ok(())
}
