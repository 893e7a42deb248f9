//! `cargo bench`: what a call costs, as a ratio to a Rust program that only reads its input.
//!
//! Whole processes are timed in turns, so that all see the same load. Other guards are timed too where
//! they are on the `PATH`. Everything runs in a scratch home and, on Linux, with no network.

mod net;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

const MONBAN: &str = env!("CARGO_BIN_EXE_monban");
const ROUNDS: usize = 300;
/// Rounds for what takes a tenth of a second or more.
const SLOW_ROUNDS: usize = 15;
const HARMLESS: &str = "cd src && cargo test --quiet 2>&1 | tail -20 && git status --short";
const SHIP: &str = "git add -A && git commit -m x && git push";
const RIVALS: [&[&str]; 2] = [&["cc-safety-net", "hook", "--claude-code"], &["dcg"]];

struct Bench {
    home: PathBuf,
    empty: String,
}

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
    let scratch = tempfile::tempdir()?;
    let bench = Bench::new(&scratch.path().canonicalize()?)?;
    let rivals: Vec<_> =
        RIVALS.into_iter().filter(|rival| env::var_os(ISOLATED).is_some() && which::which(rival[0]).is_ok()).collect();
    println!("binary: {:.1} MB", fs::metadata(MONBAN)?.len() as f64 / 1e6);

    bench.net()?;
    if env::args().any(|word| word == "net") {
        return Ok(ExitCode::SUCCESS);
    }
    let small = bench.repository("small", 20)?;
    bench.table("20 files", &small, &rivals)?;
    let rule = |n| match n % 3 {
        0 => format!("[[protect]]\npaths = [\"config/{n}/**\"]\nreason = \"Rule {n}.\"\n"),
        1 => format!("[[command]]\nmatch = [\"tool{n} deploy\"]\nreason = \"Rule {n}.\"\n"),
        _ => format!("[[remind]]\npaths = [\"docs/{n}/*.md\"]\nmessage = \"Rule {n}.\"\n"),
    };
    fs::write(small.join(".monban.toml"), (0..100).map(rule).collect::<String>())?;
    bench.row("harmless, under 100 rules", &small, &bash(HARMLESS), &[])?;
    fs::remove_file(small.join(".monban.toml"))?;

    println!("\n5,000 files");
    bench.row("add, commit and push", &bench.repository("medium", 5000)?, &bash(SHIP), &[])?;

    let large = bench.repository("large", 100_000)?;
    bench.table("100,000 files", &large, &[])?;
    let times =
        bench.medians(&large, &bash("git reset --hard"), &[&["git", "status"], &[MONBAN, "hook"]], SLOW_ROUNDS)?;
    println!("{:<34}{:>6.2}× of `git status` ({:.0} ms)", "git reset --hard", times[1] / times[0], times[0] * 1e3);

    bench.make_history(&small)?;
    bench.table("20 files, after 2,000 sessions with a backup and a log line each", &small, &[])?;
    bench.growth(&small).map(|()| ExitCode::SUCCESS)
}

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

impl Bench {
    fn new(home: &Path) -> Result<Self> {
        let (source, empty) = (home.join("empty.rs"), home.join("empty"));
        fs::write(&source, "fn main() { std::io::read_to_string(std::io::stdin()).unwrap(); }")?;
        ensure!(
            Command::new("rustc").args(["-O", "-Cstrip=symbols", "-o"]).arg(&empty).arg(source).status()?.success()
        );
        fs::write(
            home.join(".gitconfig"),
            "[user]\nname = dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
        )?;
        Ok(Self { home: home.to_owned(), empty: empty.to_string_lossy().into_owned() })
    }

    fn command(&self, words: &[&str], folder: &Path) -> Command {
        let mut command = Command::new(which::which(words[0]).unwrap_or_else(|_| words[0].into()));
        command
            .args(&words[1..])
            .current_dir(folder)
            .env_clear()
            .env("HOME", &self.home)
            .envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// A pushed feature branch with one edited file, and a `node_modules` a fifth as large.
    fn repository(&self, name: &str, files: usize) -> Result<PathBuf> {
        let top = self.home.join(name);
        for (folder, count) in [("src", files), ("node_modules", files / 5)] {
            for n in 0..count {
                let folder = top.join(folder).join((n / 100).to_string());
                fs::create_dir_all(&folder)?;
                fs::write(folder.join(format!("{n}.rs")), format!("const N: u32 = {};\n", n % 1000))?;
            }
        }
        let script = "echo node_modules/ > .gitignore && sleep 1 && git init -qb feature && git add . && git commit -qm first &&
            git init -q --bare \"$PWD.git\" && git remote add origin \"$PWD.git\" && git push -qu origin feature && echo // >> src/0/1.rs";
        ensure!(self.command(&["sh", "-c", script], &top).status()?.success());
        Ok(top)
    }

    fn event(folder: &Path, call: &Value, session: usize, id: usize) -> String {
        let mut event = json!({"session_id": format!("s{session}"), "transcript_path": "/none.jsonl", "cwd": folder, "hook_event_name": "PreToolUse"});
        for key in ["tool_name", "tool_input"] {
            event[key] = call[key].clone();
        }
        if let Some(response) = call.get("tool_response") {
            (event["hook_event_name"], event["tool_response"]) = (json!("PostToolUse"), response.clone());
        }
        event["tool_use_id"] = json!(format!("call_{id}"));
        event.to_string()
    }

    /// The seconds that a program takes, and what it prints on standard error.
    fn run(&self, words: &[&str], folder: &Path, event: &str) -> Result<(f64, String)> {
        let mut command = self.command(words, folder);
        let start = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        // git does not read it.
        let _ = child.stdin.take().map(|mut input| input.write_all(event.as_bytes()));
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "{words:?} failed");
        Ok((start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr).into_owned()))
    }

    fn medians(&self, folder: &Path, call: &Value, programs: &[&[&str]], rounds: usize) -> Result<Vec<f64>> {
        let mut times = vec![Vec::new(); programs.len()];
        for round in 0..rounds {
            let event = Self::event(folder, call, 0, round);
            for index in (0..programs.len()).map(|index| (index + round) % programs.len()) {
                times[index].push(self.run(programs[index], folder, &event)?.0);
            }
        }
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        Ok(times.iter().map(|times| times[times.len() / 2]).collect())
    }

    fn row(&self, name: &str, folder: &Path, call: &Value, rivals: &[&[&str]]) -> Result<()> {
        let times = self.medians(folder, call, &[&[&self.empty], &[MONBAN, "hook"]], ROUNDS)?;
        print!("{name:<34}{:>6.2}× of {:.2} ms", times[1] / times[0], times[0] * 1e3);
        if let Ok((_, kilobytes)) =
            self.run(&["time", "-f%M", MONBAN, "hook"], folder, &Self::event(folder, call, 0, 0))
        {
            print!("  {:>4.1} MB", kilobytes.trim().parse::<f64>()? / 1e3);
        }
        for rival in rivals {
            let times = self.medians(folder, call, &[&[&self.empty], rival], SLOW_ROUNDS * 2)?;
            print!("  {} {:.1}×", rival[0], times[1] / times[0]);
        }
        println!();
        Ok(())
    }

    fn table(&self, title: &str, folder: &Path, rivals: &[&[&str]]) -> Result<()> {
        let file = folder.join("src/0/0.rs");
        println!("\n{title}");
        [
            ("harmless compound command", bash(HARMLESS)),
            ("Read", json!({"tool_name": "Read", "tool_input": {"file_path": file}})),
            (
                "Edit",
                json!({"tool_name": "Edit", "tool_input": {"file_path": file, "old_string": "N", "new_string": "M"}}),
            ),
            ("add, commit and push", bash(SHIP)),
            ("rm -rf node_modules", bash("rm -rf node_modules")),
            ("sed -i (saved, logged, asked)", bash("sed -i s/N/M/ src/0/0.rs")),
        ]
        .iter()
        .try_for_each(|(name, call)| self.row(name, folder, call, rivals))
    }

    fn make_history(&self, folder: &Path) -> Result<()> {
        for session in 1..=2000 {
            let (name, start) = (
                format!("old-{session}"),
                json!({"hook_event_name": "SessionStart", "session_id": format!("s{session}")}),
            );
            fs::write(folder.join(&name), &name)?;
            self.run(&[MONBAN, "hook"], folder, &start.to_string())?;
            self.run(
                &[MONBAN, "hook"],
                folder,
                &Self::event(folder, &bash(&format!("sed -i 1d {name}")), session, session),
            )?;
            fs::remove_file(folder.join(name))?;
        }
        Ok(())
    }

    fn growth(&self, folder: &Path) -> Result<()> {
        type Make = fn(usize) -> Value;
        let inputs: [(&str, Make); 3] = [
            ("heredoc of 0.5 MB", |scale| {
                bash(&format!("cat > new <<EOF\n{}EOF", "some text\n".repeat(50_000 * scale)))
            }),
            (
                "Write of 2 MB",
                |scale| json!({"tool_name": "Write", "tool_input": {"file_path": "new", "content": "some text\n".repeat(200_000 * scale)}}),
            ),
            ("1,000 commands", |scale| bash(&"test -f a && echo \"$HOME\" | cat\n".repeat(500 * scale))),
        ];
        println!("\nAt ten times the size");
        for (name, make) in inputs {
            let time =
                |scale| self.medians(folder, &make(scale), &[&[MONBAN, "hook"]], SLOW_ROUNDS).map(|times| times[0]);
            let (usual, tenfold) = (time(1)?, time(10)?);
            println!("{name:<34}{:>6.1}× of {:.1} ms", tenfold / usual, usual * 1e3);
        }
        Ok(())
    }
}
