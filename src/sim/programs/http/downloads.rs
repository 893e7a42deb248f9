//! Text that the call downloads, and the ways in which it comes to be run.
//!
//! A download is an unknown value that remembers its address through pipes, variables and files. A shell that is
//! given it meets it as the name of a program. Each other interpreter is in [`interpreter`].

use std::rc::Rc;

use crate::model::effect::{Effect, Writing};
use crate::model::url::Url;
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::names::plain_name;
use crate::sim::programs::options::Options;
use crate::sim::programs::process::{Process, is_sink};
use crate::sim::world::Stream;

/// What an address gives. What this machine serves is no download.
pub fn content_of(process: &Process, url: &Value) -> Stream {
    Stream::unknown(process.name).downloaded_from(source(url).as_ref())
}

fn source(address: &str) -> Option<Rc<String>> {
    let url = Url::parse(address);
    (!url.is_local()).then(|| url.to_string().into())
}

pub fn save(process: &mut Process, file: &Value, content: Stream) {
    if *file == "/dev/stdout" {
        process.stdout = content;
    } else if !is_sink(file) {
        process.write(file, Writing::Whole);
        process.view.refill(&process.target(file).path, content);
    }
}

/// Takes what a program prints to be made of the download that it was given, if it was given one.
pub fn pass_on(process: &mut Process) {
    const FIRST_WORDS: usize = 8;
    if process.stdout == Stream::default() {
        return;
    }
    // Only a file that the call has written can be a download.
    let files = if process.view.overlay.size() > 0 { process.args } else { &[] };
    let source = process
        .stdin
        .download()
        .cloned()
        .or_else(|| files.iter().take(FIRST_WORDS).find_map(|word| in_file(process, word)));
    process.stdout = std::mem::take(&mut process.stdout).downloaded_from(source.as_ref());
}

fn in_file(process: &Process, file: &Value) -> Option<Rc<String>> {
    match &**file {
        "-" | "/dev/stdin" => process.stdin.download().cloned(),
        _ => process.view.content(&process.target(file).path)?.download().cloned(),
    }
}

/// Records it if the program that `typed` names is a download, or is an interpreter that is given one to run.
pub fn note_run(process: &mut Process, typed: &Value) {
    let source = as_whole(typed).or_else(|| interpreter(plain_name(process.name))?.download_run_by(process));
    if let Some(source) = source {
        process.record(Effect::RunDownload { source });
    }
}

/// The source of text that is all unknown. A download that is only a part, such as a version, is data.
fn as_whole(text: &Value) -> Option<Rc<String>> {
    let source = text.download()?;
    text.lines().any(|line| line.trim().trim_end_matches(';').chars().eq([WILDCARD])).then(|| Rc::clone(source))
}

/// In the options, `code` takes the program's text, and under `other` no script is run.
struct Interpreter {
    options: &'static str,
    /// The subcommands that run a script. With none, the script is the first operand.
    verbs: &'static [&'static str],
}

fn interpreter(name: &str) -> Option<Interpreter> {
    let (options, verbs): (_, &[&str]) = match name {
        "python" | "pypy" | "ipython" => ("c|code= m|other= W= X=", &[]),
        "node" | "nodejs" | "tsx" | "ts-node" | "zx" => {
            ("e|eval|p|print|code= c|check|other r|require|import= input-type=", &[])
        }
        "ruby" => ("e|code= c|other r= I= C= E=", &[]),
        "perl" => ("e|E|code= c|other I= M|m=? i=? F=?", &[]),
        "php" => ("r|R|code= l|S|other d= c= f", &[]),
        "lua" | "luajit" | "Rscript" | "julia" | "osascript" | "elixir" | "groovy" | "swift" | "tclsh" => {
            ("e|eval|code= l=", &[])
        }
        "csh" | "tcsh" | "nu" | "xonsh" => ("c|code= n|other", &[]),
        "deno" | "bun" => ("c|config=", &["run"]),
        "uv" | "pipx" => ("p|python= w|with= project= directory= spec=", &["run"]),
        _ => return None,
    };
    Some(Interpreter { options, verbs })
}

impl Interpreter {
    fn download_run_by(&self, process: &Process) -> Option<Rc<String>> {
        let options = Options::new(self.options).in_order();
        let mut parsed = options.parse(process.args);
        let has_verb = parsed.operands.first().is_some_and(|word| self.verbs.contains(&&**word));
        if has_verb {
            parsed = options.parse(parsed.after(1));
        }
        let follows_dashes = parsed.before_dashes == Some(0) && process.name == "php";
        match (parsed.value("code"), parsed.operands.first()) {
            _ if parsed.has("other") => None,
            (Some(code), _) if *code == "-" => process.stdin.download().cloned(),
            (Some(code), _) => as_whole(code).or_else(|| evaluated_by(process, code)),
            (None, Some(script)) if has_verb && script.starts_with("http") && script.contains("://") => source(script),
            (None, Some(script)) if !follows_dashes && *script != "-" => in_file(process, script),
            (None, None) if !self.verbs.is_empty() => None,
            (None, _) => process.stdin.download().cloned().or_else(|| {
                let code = process.stdin.spelled_out(process.view.world)?;
                fetched_and_evaluated(&code)
            }),
        }
    }
}

/// The download that a one-liner evaluates: its input, or an address that it fetches itself.
fn evaluated_by(process: &Process, code: &str) -> Option<Rc<String>> {
    const INPUTS: [&str; 5] = ["stdin", "STDIN", "readFileSync(0", "ARGF", "open(0"];
    let reads_input = evaluated_parts(code).any(|part| INPUTS.iter().any(|input| part.contains(input)));
    if reads_input { process.stdin.download().cloned() } else { fetched_and_evaluated(code) }
}

fn fetched_and_evaluated(code: &str) -> Option<Rc<String>> {
    const FETCHES: [&str; 7] =
        ["urlopen(", "requests.get(", "httpx.get(", "fetch(", "Net::HTTP", "URI.open(", "file_get_contents("];
    let part = evaluated_parts(code).find(|part| FETCHES.iter().any(|call| part.contains(call)))?;
    source(part.split(['\'', '"', '`']).find(|text| text.starts_with("http") && text.contains("://"))?)
}

/// What follows each call of `exec` or `eval`, up to the end of its statement.
fn evaluated_parts(code: &str) -> impl Iterator<Item = &str> {
    code.split([';', '\n']).filter_map(|statement| {
        let is_own_word = |(start, _): &(usize, &str)| {
            !statement[..*start].ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '\'' | '"'))
        };
        let (start, _) =
            ["exec(", "eval(", "eval "].into_iter().find_map(|call| statement.match_indices(call).find(is_own_word))?;
        statement.get(start..)
    })
}
