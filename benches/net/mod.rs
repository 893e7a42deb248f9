//! What the safety net and masking cost. `cargo bench -- net` runs these rows alone.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Bench, HARMLESS, MONBAN, ROUNDS, SLOW_ROUNDS, bash};

const HOOK: &[&str] = &[MONBAN, "hook"];
const ONLY_COPIES: usize = 50;

fn printed(mut call: Value, output: &str) -> Value {
    call["tool_response"] = json!({"stdout": output, "stderr": ""});
    call
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn print_ratio(name: &str, time: f64, baseline: f64, of: &str) {
    println!("{name:<44}{:>6.2}× of {of} ({:.2} ms)", time / baseline, baseline * 1e3);
}

/// The medians of an empty program, and of the hooks before and after one call.
struct Times {
    empty: f64,
    before: f64,
    after: f64,
}

impl Bench {
    pub fn net(&self) -> Result<()> {
        for (title, files) in [("20 files", 20), ("100,000 files", 100_000)] {
            println!("\nThe safety net, {title}");
            self.net_in(&self.repository(&format!("net-{files}"), files)?)?;
        }
        self.masking(&self.repository("secrets", 20)?)
    }

    fn net_in(&self, folder: &Path) -> Result<()> {
        let prompt = json!({"hook_event_name": "UserPromptSubmit", "session_id": "s0", "transcript_path": "/none.jsonl", "cwd": folder}).to_string();
        // A file that is changed in the very tick of a checkpoint is read once more by the next.
        let settle = || (0..3).try_for_each(|_| self.run(HOOK, folder, &prompt).map(drop));
        settle()?;
        for (name, command) in
            [("harmless, before and after: ls", "ls src"), ("harmless, before and after: compound", HARMLESS)]
        {
            let times = self.around(folder, &bash(command))?;
            print_ratio(name, times.before + times.after, times.empty, "one empty program");
        }

        // The edited file is the first.
        fs::create_dir(folder.join("drafts"))?;
        (1..ONLY_COPIES).try_for_each(|n| fs::write(folder.join(format!("drafts/{n}.md")), format!("draft {n}\n")))?;
        settle()?;
        let times = self.around(folder, &bash("some-program --flag"))?;
        print_ratio("after an unseen program, 50 only copies", times.after, times.empty, "one empty program");

        let (mut status, mut checkpoint) = (Vec::new(), Vec::new());
        for _ in 0..SLOW_ROUNDS {
            status.push(self.run(&["git", "status"], folder, "")?.0);
            checkpoint.push(self.run(HOOK, folder, &prompt)?.0);
        }
        print_ratio("a checkpoint with nothing changed", median(checkpoint), median(status), "`git status`");
        Ok(())
    }

    /// The hook after a call has work to do only if the hook before it has run.
    fn around(&self, folder: &Path, call: &Value) -> Result<Times> {
        let (finished, mut times) = (printed(call.clone(), "test result: ok. 12 passed\n"), [const { Vec::new() }; 3]);
        for round in 0..ROUNDS {
            let [before, after] = [call, &finished].map(|call| Self::event(folder, call, 0, round));
            times[0].push(self.run(&[&self.empty], folder, &before)?.0);
            times[1].push(self.run(HOOK, folder, &before)?.0);
            times[2].push(self.run(HOOK, folder, &after)?.0);
        }
        let [empty, before, after] = times.map(median);
        Ok(Times { empty, before, after })
    }

    fn masking(&self, folder: &Path) -> Result<()> {
        let mut random = fastrand::Rng::with_seed(1);
        let values: Vec<String> = (0..100).map(|_| (0..32).map(|_| random.alphanumeric()).collect()).collect();
        let know = |count| {
            let lines = values.iter().take(count).enumerate().map(|(n, value)| format!("SERVICE_{n}_TOKEN={value}\n"));
            fs::write(folder.join(".env"), lines.collect::<String>())
        };
        let line = |n: usize| match values.get(n / 160).filter(|_| n.is_multiple_of(160)) {
            Some(value) => format!("request {n} was sent with the token {value}\n"),
            None => format!("test module_{n:05}::handles_the_request ... ok, in 12 milliseconds\n"),
        };
        println!("\nMasking");
        know(5)?;
        self.row(
            "after a harmless call, 5 values",
            folder,
            &printed(bash(HARMLESS), "test result: ok. 12 passed\n"),
            &[],
        )?;
        know(100)?;
        let output: String = (0..16_000).map(line).collect();
        self.row("1 MB with 100 known values", folder, &printed(bash(HARMLESS), &output), &[])
    }
}
