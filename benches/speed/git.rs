//! What the calls cost that need an answer from git. Each row first checks the verdict, so that none is fast by mistake.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::harness::{Bench, bash};
use crate::repositories::source_file;

const LARGE: usize = 100_000;
const COMMIT: &str = "git add -A && git commit -m x";
const PASSES: Option<&str> = None;
const LOSES_WORK: Option<&str> = Some("[data_loss]");

pub fn run(bench: &Bench) -> Result<()> {
    bench.title("Git, 100,000 files")?;
    by_files(bench, &|| bench.checkout(LARGE))?;
    bench.title("Git, 100,000 files with feature.manyFiles")?;
    let many_files =
        "git config feature.manyFiles true; git update-index --index-version 4; sleep 1; git status > /dev/null";
    by_files(bench, &|| bench.checkout_after("many-files", LARGE, many_files))?;

    bench.title("Git, other sizes")?;
    for files in [20, 5000] {
        bench.row(&format!("add and commit, {files} files"), || {
            against_status(bench, &bench.checkout(files)?, COMMIT, PASSES)
        })?;
    }
    bench.row("rm of one file, 200,000 files", || {
        bench.against_empty(&bench.checkout(2 * LARGE)?, &bash("rm src/0/0.rs"))
    })?;
    bench.row("clean -fd, 200,000 files", || {
        against_status(bench, &bench.checkout(2 * LARGE)?, "git clean -fd", PASSES)
    })?;

    bench.title("Git, 100,000 commits")?;
    for branches in [30, 2000] {
        bench.row(&format!("branch -D of {branches} branches"), || {
            let (top, call) = deletion(bench, LARGE, branches)?;
            bench.against(&["git", "rev-list", "--count", "--all"], "one walk by git", &top, &call)
        })?;
    }

    bench.title("Git, at ten times the size")?;
    let in_checkout = |command: &str| bench.growth(|scale| Ok((bench.checkout(10_000 * scale)?, bash(command))));
    bench.row("10,000 files: rm of one file", || in_checkout("rm src/0/0.rs"))?;
    bench.row("10,000 files: add and commit", || in_checkout(COMMIT))?;
    bench.row("200 paths: restore", || {
        bench.growth(|scale| Ok((bench.checkout(LARGE)?, bash(&restore(200 * scale)))))
    })?;
    bench.row("200 refs: branch -D", || bench.growth(|scale| deletion(bench, 10_000, 200 * scale)))?;
    bench.row("10,000 commits: branch -D", || bench.growth(|scale| deletion(bench, 10_000 * scale, 30)))
}

fn by_files(bench: &Bench, top: &dyn Fn() -> Result<PathBuf>) -> Result<()> {
    let on_one_file = |call: &dyn Fn(&Path) -> Value, stop| {
        let top = top()?;
        expect(bench, &top, &call(&top), stop)?;
        bench.against_empty(&top, &call(&top))
    };
    let file = source_file(LARGE / 2);
    let write =
        |top: &Path| json!({"tool_name": "Write", "tool_input": {"file_path": top.join(&file), "content": "new\n"}});
    bench.row("rm of one file", || on_one_file(&|_| bash(&format!("rm {file}")), PASSES))?;
    bench.row("sed -i on one file", || on_one_file(&|_| bash(&format!("sed -i s/N/M/ {file}")), Some("[in_place]")))?;
    bench.row("Write of one file", || on_one_file(&write, PASSES))?;
    bench.row("add and commit", || against_status(bench, &top()?, COMMIT, PASSES))?;
    bench.row("reset --hard", || against_status(bench, &top()?, "git reset --hard", LOSES_WORK))?;
    bench.row("clean -fd", || against_status(bench, &top()?, "git clean -fd", PASSES))?;
    bench.row("restore of 2,000 named files", || against_status(bench, &top()?, &restore(2000), LOSES_WORK))
}

/// Files from all over a large checkout, starting with the edited one.
fn restore(count: usize) -> String {
    let files: Vec<_> = (1..LARGE).step_by(LARGE / count).map(source_file).collect();
    format!("git restore {}", files.join(" "))
}

fn deletion(bench: &Bench, commits: usize, branches: usize) -> Result<(PathBuf, Value)> {
    let names: Vec<_> = (0..branches).map(|number| format!("topic-{number}")).collect();
    let (top, call) = (bench.history(commits, branches)?, bash(&format!("git branch -D {}", names.join(" "))));
    expect(bench, &top, &call, LOSES_WORK)?;
    Ok((top, call))
}

fn against_status(bench: &Bench, top: &Path, command: &str, stop: Option<&str>) -> Result<String> {
    expect(bench, top, &bash(command), stop)?;
    bench.against(&["git", "status"], "`git status`", top, &bash(command))
}

/// `stop` is the guard that must stop the call.
fn expect(bench: &Bench, top: &Path, call: &Value, stop: Option<&str>) -> Result<()> {
    let answer = bench.send(top, call)?;
    let is_right = stop.map_or(answer.is_empty(), |guard| answer.contains(guard) && !answer.contains("[limit]"));
    ensure!(is_right, "expected {stop:?}, and got {answer}");
    Ok(())
}
