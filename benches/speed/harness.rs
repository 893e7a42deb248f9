//! Chooses the rows, runs programs in the scratch home, and times them.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

pub const HARMLESS: &str = "cd src && cargo test --quiet 2>&1 | tail -20 && git status --short";
const RIVALS: [&[&str]; 2] = [&["cc-safety-net", "hook", "--claude-code"], &["dcg"]];
/// A row takes the most rounds that fit into about this time.
const ROW_TIME: Duration = Duration::from_secs(6);
const FEWEST_ROUNDS: usize = 7;
const MOST_ROUNDS: usize = 300;

pub struct Bench {
    pub home: PathBuf,
    monban: String,
    empty: String,
    rivals: Vec<&'static [&'static str]>,
    words: Vec<String>,
    /// The title of the present rows, and whether it has been printed.
    title: RefCell<(String, bool)>,
    has_run: Cell<bool>,
    calls: Cell<usize>,
}

/// A program with its arguments, and the event that it is given.
pub type Turn<'a> = (&'a [&'a str], &'a Value);

pub fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

/// The same call, once it has run.
pub fn finished(mut call: Value, output: &str) -> Value {
    call["tool_response"] = json!({"stdout": output, "stderr": ""});
    call["hook_event_name"] = json!("PostToolUse");
    call
}

pub fn ratio(time: f64, baseline: f64, of: &str) -> String {
    format!("{:>6.2}× {of} ({:.2} ms)", time / baseline, baseline * 1e3)
}

impl Bench {
    /// `MONBAN_BENCH_BINARY` names another build of monban to time. Other guards run only where there is no network.
    pub fn new(words: Vec<String>, is_isolated: bool) -> Result<Self> {
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
        fs::create_dir_all(&home)?;
        let home = home.canonicalize()?;
        let (source, empty) = (home.join("empty.rs"), home.join("empty"));
        fs::write(&source, "fn main() { std::io::read_to_string(std::io::stdin()).unwrap(); }")?;
        ensure!(
            Command::new("rustc").args(["-O", "-Cstrip=symbols", "-o"]).arg(&empty).arg(source).status()?.success()
        );
        let settings = "[user]\nname = dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";
        fs::write(home.join(".gitconfig"), settings)?;
        let monban = env::var("MONBAN_BENCH_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_monban").to_owned());
        println!("binary: {:.1} MB", fs::metadata(&monban)?.len() as f64 / 1e6);
        Ok(Self {
            home,
            monban,
            empty: empty.to_string_lossy().into_owned(),
            rivals: RIVALS.into_iter().filter(|rival| is_isolated && which::which(rival[0]).is_ok()).collect(),
            words,
            title: RefCell::default(),
            has_run: Cell::new(false),
            calls: Cell::new(0),
        })
    }

    pub fn finish(&self) -> Result<()> {
        ensure!(self.has_run.get(), "no row has all of these words: {:?}", self.words);
        Ok(())
    }

    pub fn hook(&self) -> [&str; 2] {
        [&self.monban, "hook"]
    }

    pub fn empty(&self) -> [&str; 1] {
        [&self.empty]
    }

    /// Starts a group of rows, with nothing in monban's state.
    pub fn title(&self, title: &str) -> Result<()> {
        self.title.replace((title.to_owned(), false));
        let state = self.home.join(".local");
        if state.exists() {
            fs::remove_dir_all(state)?;
        }
        Ok(())
    }

    /// Prints what `measure` says, if this row is wanted.
    pub fn row(&self, name: &str, measure: impl FnOnce() -> Result<String>) -> Result<()> {
        let (title, is_printed) = self.title.borrow().clone();
        if self.words.iter().all(|word| name.contains(word) || title.contains(word)) {
            if !is_printed {
                println!("\n{title}");
            }
            self.title.borrow_mut().1 = true;
            self.has_run.set(true);
            println!("{name:<46}{}", measure()?);
        }
        Ok(())
    }

    pub fn command(&self, words: &[&str], folder: &Path) -> Command {
        let mut command = Command::new(which::which(words[0]).unwrap_or_else(|_| words[0].into()));
        command.args(&words[1..]).current_dir(folder).env_clear().env("HOME", &self.home);
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// `fields` are laid over an event of the session `s0` that comes before the present call.
    fn event(&self, folder: &Path, fields: &Value) -> String {
        let id = format!("call_{}", self.calls.get());
        let mut event = json!({"session_id": "s0", "transcript_path": "/none.jsonl", "cwd": folder, "hook_event_name": "PreToolUse", "tool_use_id": id});
        for (key, value) in fields.as_object().into_iter().flatten() {
            event[key] = value.clone();
        }
        event.to_string()
    }

    /// The seconds that a program takes.
    fn time(&self, (words, fields): Turn, folder: &Path) -> Result<(f64, Output)> {
        let (mut command, event) = (self.command(words, folder), self.event(folder, fields));
        let start = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        // git does not read it.
        let _ = child.stdin.take().map(|mut input| input.write_all(event.as_bytes()));
        let output = child.wait_with_output()?;
        ensure!(output.status.success(), "{words:?} failed");
        Ok((start.elapsed().as_secs_f64(), output))
    }

    /// Sends monban one event, and gives its answer.
    pub fn send(&self, folder: &Path, fields: &Value) -> Result<String> {
        self.calls.update(|calls| calls + 1);
        Ok(String::from_utf8(self.time((&self.hook(), fields), folder)?.1.stdout)?)
    }

    /// Each turn's median time. The turns of a round are about the same call, and keep their order.
    pub fn medians<const N: usize>(&self, folder: &Path, turns: [Turn; N]) -> Result<[f64; N]> {
        let (mut times, start) = ([const { Vec::new() }; N], Instant::now());
        for _ in (0..MOST_ROUNDS).take_while(|&round| round < FEWEST_ROUNDS || start.elapsed() < ROW_TIME) {
            self.calls.update(|calls| calls + 1);
            for (times, turn) in times.iter_mut().zip(turns) {
                times.push(self.time(turn, folder)?.0);
            }
        }
        Ok(times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        }))
    }

    /// The hook's time as a ratio to that of another program, and its peak memory where GNU `time` can tell.
    pub fn against(&self, baseline: &[&str], name: &str, folder: &Path, call: &Value) -> Result<String> {
        let [baseline, time] = self.medians(folder, [(baseline, call), (&self.hook(), call)])?;
        self.calls.update(|calls| calls + 1);
        let peak = self.time((&["time", "-f%M", &self.monban, "hook"], call), folder).ok();
        let kilobytes = peak.and_then(|(_, output)| String::from_utf8_lossy(&output.stderr).trim().parse::<f64>().ok());
        Ok(ratio(time, baseline, name) + &kilobytes.map_or_else(String::new, |peak| format!("  {:.1} MB", peak / 1e3)))
    }

    pub fn against_empty(&self, folder: &Path, call: &Value) -> Result<String> {
        self.against(&self.empty(), "an empty program", folder, call)
    }

    /// What each of the other guards takes for a call, as a ratio to the empty program.
    pub fn by_rivals(&self, folder: &Path, call: &Value) -> Result<String> {
        let by_rival = |rival: &&[&str]| {
            let [empty, time] = self.medians(folder, [(&self.empty(), call), (rival, call)])?;
            Ok(format!("  {} {:.1}×", rival[0], time / empty))
        };
        self.rivals.iter().map(by_rival).collect()
    }

    /// How the hook's time grows. `case` gives the folder and the call at a scale of 1 or 10.
    pub fn growth(&self, case: impl Fn(usize) -> Result<(PathBuf, Value)>) -> Result<String> {
        let time = |scale| case(scale).and_then(|(folder, call)| self.medians(&folder, [(&self.hook(), &call)]));
        let ([usual], [tenfold]) = (time(1)?, time(10)?);
        Ok(ratio(tenfold, usual, "the usual size"))
    }
}
