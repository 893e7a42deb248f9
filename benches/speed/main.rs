//! `cargo bench [-- WORD…]`: what a call costs, as a ratio to a Rust program that only reads its input, or to git.
//!
//! Whole processes are timed in turns, so that all see the same load. Other guards are timed too where they are on the
//! `PATH`. Everything runs in a scratch home and, on Linux, with no network. Given words, only the rows that have each of
//! them in their name or title run. The repositories stay in `target/tmp/bench` for the next run.

mod everyday;
mod git;
mod harness;
mod net;
mod repositories;
mod tasks;

use std::env;
use std::process::{Command, ExitCode};

use anyhow::Result;

fn main() -> Result<ExitCode> {
    const ISOLATED: &str = "MONBAN_BENCH_ISOLATED";
    // `cargo test --all-targets` runs this too, without the flag.
    if !env::args().any(|word| word == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let can_isolate = || Command::new("unshare").args(["-rn", "true"]).status().is_ok_and(|status| status.success());
    if env::var_os(ISOLATED).is_none() && can_isolate() {
        let status = Command::new("unshare").arg("-rn").args(env::args_os()).env(ISOLATED, "1").status()?;
        return Ok(ExitCode::from(u8::from(!status.success())));
    }
    let words = env::args().skip(1).filter(|word| word != "--bench").collect();
    let bench = harness::Bench::new(words, env::var_os(ISOLATED).is_some())?;
    everyday::run(&bench)?;
    net::run(&bench)?;
    git::run(&bench)?;
    tasks::run(&bench)?;
    bench.finish().map(|()| ExitCode::SUCCESS)
}
