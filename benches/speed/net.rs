//! What the safety net and masking cost, and so what a user pays for a call in all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::harness::{Bench, HARMLESS, bash, finished, ratio};

const OUTPUT: &str = "test result: ok. 12 passed\n";
/// With the edited file, these make 50 only copies.
const DRAFTS: &str = "mkdir drafts; for n in $(seq 49); do echo draft $n > drafts/$n.md; done";

pub fn run(bench: &Bench) -> Result<()> {
    for (title, files) in [("The safety net, 20 files", 20), ("The safety net, 100,000 files", 100_000)] {
        bench.title(title)?;
        for (name, command) in
            [("harmless, before and after: ls", "ls src"), ("harmless, before and after: compound", HARMLESS)]
        {
            bench.row(name, || {
                let top = watched(bench, bench.checkout(files)?)?;
                let [empty, before, after] = around(bench, &top, command)?;
                Ok(ratio(before + after, empty, "one empty program") + &bench.by_rivals(&top, &bash(command))?)
            })?;
        }
        let with_drafts = || watched(bench, bench.checkout_after("drafts", files, DRAFTS)?);
        bench.row("after an unseen program, 50 only copies", || {
            let [empty, _, after] = around(bench, &with_drafts()?, "some-program --flag")?;
            Ok(ratio(after, empty, "an empty program"))
        })?;
        bench.row("a checkpoint with nothing changed", || {
            bench.against(&["git", "status"], "`git status`", &with_drafts()?, &prompt())
        })?;
    }
    masking(bench)
}

fn prompt() -> Value {
    json!({"hook_event_name": "UserPromptSubmit"})
}

/// A file that is changed in the very tick of a checkpoint is read once more by the next, so several are made.
fn watched(bench: &Bench, top: PathBuf) -> Result<PathBuf> {
    (0..3).try_for_each(|_| bench.send(&top, &prompt()).map(drop))?;
    Ok(top)
}

/// The times of an empty program, and of the hooks before and after one call.
fn around(bench: &Bench, top: &Path, command: &str) -> Result<[f64; 3]> {
    let (before, after) = (bash(command), finished(bash(command), OUTPUT));
    bench.medians(top, [(&bench.empty(), &before), (&bench.hook(), &before), (&bench.hook(), &after)])
}

fn masking(bench: &Bench) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<String> = (0..100).map(|_| (0..32).map(|_| random.alphanumeric()).collect()).collect();
    let masked = |known: usize, output: &str| {
        let top = bench.checkout_after("secrets", 20, "")?;
        let lines = values.iter().take(known).enumerate().map(|(n, value)| format!("SERVICE_{n}_TOKEN={value}\n"));
        fs::write(top.join(".env"), lines.collect::<String>())?;
        bench.against_empty(&top, &finished(bash(HARMLESS), output))
    };
    let line = |n: usize| match values.get(n / 160).filter(|_| n.is_multiple_of(160)) {
        Some(value) => format!("request {n} was sent with the token {value}\n"),
        None => format!("test module_{n:05}::handles_the_request ... ok, in 12 milliseconds\n"),
    };
    bench.title("Masking")?;
    bench.row("after a harmless call, 5 values", || masked(5, OUTPUT))?;
    bench.row("1 MB with 100 known values", || masked(100, &(0..16_000).map(line).collect::<String>()))
}
