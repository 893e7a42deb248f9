//! Generated control flow runs in a real shell. Every marker command that ran there must be among the effects.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::pick;
use crate::support::{Ground, text};

/// The markers are programs that monban knows nothing of. A `yes` succeeds and a `no` fails, a `twice`
/// succeeds two times, and a `wipe` or a `make` removes or makes the files that the script tests.
const MARKERS: &str = r#"
    echo "$1" >> "$HOME/ran"
    case $1 in
        yes_*) ;;
        no_*) exit 3 ;;
        twice_*) [ "$(grep -cx "$1" "$HOME/ran")" -le 2 ] ;;
        wipe_*) rm -rf a b ;;
        make_*) mkdir -p a b ;;
        list_*) echo 1 2 ;;
    esac
"#;

struct Generator {
    rng: Rng,
    markers: usize,
    counters: usize,
    /// A function calls only those with a lower number, so that none recurses.
    functions: usize,
    is_in_function: bool,
    is_zsh: bool,
}

impl Generator {
    fn marker(&mut self, kinds: &[&str]) -> String {
        self.markers += 1;
        format!("{}_{}_", pick(&mut self.rng, kinds), self.markers)
    }

    fn simple(&mut self) -> String {
        let choices: &[&str] = match self.rng.usize(..12) {
            0..=3 => return self.marker(&["yes", "yes", "no", "no", "twice", "wipe", "make"]),
            4 => return self.marker(&["yes", "no"]) + "$v",
            5 if self.functions > 0 => return format!("f{}", self.rng.usize(..self.functions)),
            5 | 6 => &["true", "false", "(exit 2)", "((v > 1))", "x=$(false)", "x=$(true)"],
            7 => &["[ $v = 1 ]", "[[ $v != 2 ]]", "[ $? -eq 0 ]", "[ $? = 3 ]", "[ $? = 1 ]", "[ $v -lt 3 ]"],
            8 => &["[ -d a ]", "[ ! -e b ]", "[[ -d b ]]", "mkdir a", "mkdir b", "rm -r a", "ls b", "(cd a)"],
            9 => &["v=1", "v=2", "v=$((v + 1))"],
            10 => &["set -e", "set -e", "set +e", "set -o pipefail"],
            _ => &["break", "continue", "break 2", "continue 2", "return", "return 1", "exit", "exit 1"],
        };
        pick(&mut self.rng, choices).to_owned()
    }

    fn command(&mut self, depth: usize) -> String {
        if depth == 0 || self.rng.usize(..5) < 2 {
            return self.simple();
        }
        let kind = self.rng.usize(..if self.is_zsh { 19 } else { 15 });
        if kind == 0 && !self.is_in_function {
            let name = self.functions;
            self.is_in_function = true;
            let body = self.list(depth - 1);
            (self.functions, self.is_in_function) = (name + 1, false);
            return format!("f{name}() {{ {body}; }}");
        }
        self.counters += 1;
        let (counter, body) = (format!("c{}", self.counters), self.list(depth - 1));
        match kind {
            0 | 1 => format!("( {body} )"),
            2 => format!("{{ {body}; }}"),
            3 => format!("if {}; then {body}; fi", self.chain(depth - 1)),
            4 => format!("if {}; then {body}; else {}; fi", self.chain(depth - 1), self.list(depth - 1)),
            5 => format!("for v in 1 2 3; do {body}; done"),
            6 => format!("for v in $({}); do {body}; done", self.marker(&["list", "yes"])),
            7 => format!("for (({counter} = 0; {counter} < 3; {counter}++)); do {body}; done"),
            8 => format!("while {}; do {body}; done", self.marker(&["twice", "no"])),
            9 => format!("{{ {counter}=0; until (({counter}++ >= 2)); do {body}; done; }}"),
            10 => format!("case $v in 1) {body};; 2|3) {};& *) {};; esac", self.simple(), self.simple()),
            11 => format!("x=$( {body} )"),
            12 => format!("printf '1\\n2\\n' | while read v; do {body}; done"),
            13 => format!("( trap '{}' EXIT; {body} )", self.marker(&["yes"])),
            14 => format!("{} | {{ {body}; }}", pick(&mut self.rng, &["true", "false"])),
            15 => format!("repeat 2 {{ {body} }}"),
            16 => format!("{{ {body} }} always {{ {} }}", self.marker(&["yes", "no"])),
            17 => format!("() {{ {body} }}"),
            _ => format!("{{ for v (1 2) {{ {body} }} }}"),
        }
    }

    fn chain(&mut self, depth: usize) -> String {
        let mut chain = format!("{}{}", pick(&mut self.rng, &["", "", "", "", "", "! "]), self.command(depth));
        for _ in 0..self.rng.usize(..3) {
            chain = format!("{chain} {} {}", pick(&mut self.rng, &["&&", "||"]), self.command(depth));
        }
        chain
    }

    fn list(&mut self, depth: usize) -> String {
        (0..self.rng.usize(1..=2)).map(|_| self.chain(depth)).collect::<Vec<_>>().join("; ")
    }
}

/// A script and the number of its markers. A long one takes longer to judge, and is no harder.
fn script(rng: &mut Rng, is_zsh: bool) -> (String, usize) {
    const LONGEST: usize = 350;
    loop {
        let mut generator =
            Generator { rng: rng.fork(), markers: 0, counters: 0, functions: 0, is_in_function: false, is_zsh };
        let script = format!("v=1; {}; {}", generator.list(2), generator.list(1));
        if script.len() <= LONGEST {
            return (script, generator.markers);
        }
    }
}

/// Whether a predicted name, whose end may be an unknown value, stands for the marker.
fn covers(predicted: &str, marker: &str) -> bool {
    predicted
        .split_once(['$', '…'])
        .map_or(predicted == marker, |(known, _)| !known.is_empty() && marker.starts_with(known))
}

fn compare(shell: &str, handler: &str, seed: u64) {
    let rounds = std::env::var("MONBAN_TEST_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (ground, mut rng) = (Ground::empty(), Rng::with_seed(seed));
    let (mut ran_in_all, mut ruled_out, mut missed) = (0, 0, Vec::new());
    for _ in 0..rounds {
        let (script, markers) = script(&mut rng, shell == "zsh");
        for folder in ["a", "b"] {
            _ = std::fs::remove_dir(ground.project.join(folder));
        }
        std::fs::create_dir(ground.project.join("a")).unwrap();
        ground.write("../ran", "");
        let effects = ground.predict(&shell_words::join([shell, "-c", &script]));
        let predicted: BTreeSet<_> = effects.iter().filter(|(kind, _)| kind == "run").map(|(_, name)| name).collect();
        let whole = format!("{handler}() {{ ( {MARKERS} ) }}\n{script}");
        let output = ground.command(shell).args(["-c", &whole]).output().unwrap();
        assert!(!text(&output.stderr).contains("error near"), "{script}\n{}", text(&output.stderr));
        let ran = ground.read("../ran");
        let ran: BTreeSet<_> = ran.lines().filter(|name| name.contains('_')).collect();
        if let Some(marker) = ran.iter().find(|marker| !predicted.iter().any(|name| covers(name, marker))) {
            missed.push(format!("{marker} in: {script}"));
        }
        ran_in_all += ran.len();
        ruled_out += (1..=markers).filter(|n| !predicted.iter().any(|name| name.contains(&format!("_{n}_")))).count();
    }
    missed.sort_by_key(String::len);
    assert!(
        missed.is_empty(),
        "{} scripts ran an unforeseen command:\n{}",
        missed.len(),
        missed[..missed.len().min(5)].join("\n")
    );
    // Neither side may pass by doing nothing: the shell runs markers, and monban rules some out.
    assert!(ran_in_all > rounds && ruled_out > rounds / 4, "{ran_in_all} ran, {ruled_out} ruled out");
}

#[test]
#[cfg(target_os = "linux")]
fn every_command_that_bash_runs_is_foreseen() {
    compare("bash", "command_not_found_handle", 1);
}

#[test]
fn every_command_that_zsh_runs_is_foreseen() {
    compare("zsh", "command_not_found_handler", 2);
}
