//! `grep`, ripgrep and their kin.

use super::options::{Options, ParsedArgs};
use super::process::terminated;
use super::process::{Halt, Outcome, Process, Status};
use crate::model::effect::{Effect, Filter, Needle, Syntax, Target};
use crate::model::limits::Limit;
use crate::model::value::Value;
use crate::sim::world::{Kind, Links, Stream};

const GREP: Options = Options::new(
    "E|extended-regexp F|fixed-strings G|basic-regexp P|perl-regexp e|regexp= f|file= i|y|ignore-case w|word-regexp x|line-regexp
     z|null-data s|no-messages v|invert-match m|max-count= b|byte-offset n|line-number line-buffered H|with-filename h|no-filename
     label= o|only-matching q|quiet|silent binary-files= a|text I d|directories= D|devices= r|recursive R|dereference-recursive
     include= exclude= exclude-from= exclude-dir= include-dir= L|files-without-match l|files-with-matches c|count T|initial-tab Z|null
     B|before-context= A|after-context= C|context= group-separator= color|colour=? U|binary",
);
const RIPGREP: Options = Options::new(
    "e|regexp= f|file= F|fixed-strings P|pcre2 i|ignore-case S|smart-case s|case-sensitive w|word-regexp x|line-regexp v|invert-match
     m|max-count= g|glob= iglob= t|type= T|type-not= type-add= type-clear= d|max-depth|maxdepth= max-filesize= .|hidden u|unrestricted
     no-ignore|no-ignore-vcs ignore-file= L|follow files l|files-with-matches files-without-match c|count|count-matches q|quiet 0|null
     o|only-matching n|line-number A|after-context= B|before-context= C|context= r|replace= E|encoding= j|threads= M|max-columns=
     color= colors= sort= sortr= pre= pre-glob= engine= context-separator= field-match-separator= field-context-separator=
     path-separator= hyperlink-format= hostname-bin= dfa-size-limit= regex-size-limit= generate= type-list passthru|passthrough U|multiline",
);
const SILVER_SEARCHER: Options = Options::new(
    "A|after= B|before= C|context=? G|file-search-regex= g= m|max-count= depth= ignore|ignore-dir= p|path-to-ignore= i|ignore-case
     Q|literal w|word-regexp v|invert-match l|files-with-matches L|files-without-matches c|count hidden u|unrestricted U|skip-vcs-ignores",
);

/// What a search prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    /// The selected lines and nothing else.
    Lines,
    /// The selected lines or only what matches in them, with or without the lines' numbers.
    Parts {
        only_matches: bool,
        is_numbered: bool,
    },
    /// More around them, or something else made of them.
    Excerpts,
    /// The names of the files that match, or with `false` of those that do not.
    Names {
        matching: bool,
        end: &'static str,
    },
    Count,
    /// Nothing: the exit status is the answer.
    Status,
}

pub struct Search {
    pub needle: Needle,
    pub paths: Vec<Value>,
    /// `None` where folders are not searched.
    pub filter: Option<Filter>,
    pub shows: Shows,
    /// No option changes which lines are selected in a way that `needle` does not have.
    is_plain: bool,
    /// Each line starts with the name of its file.
    shows_names: bool,
}

impl Search {
    /// Reads the options that all these programs spell alike.
    pub fn new(
        process: &mut Process,
        parsed: &ParsedArgs,
        syntax: Syntax,
        filter: Option<Filter>,
    ) -> Result<Self, Halt> {
        let mut patterns = parsed.values("e");
        for file in &parsed.values("f") {
            let listed = process.view.read(&process.target(file).path).unwrap_or_else(|| Value::unknown(file));
            patterns.push(listed.derive(listed.trim_end_matches('\n')));
        }
        let has_operand = !parsed.has("e f files");
        patterns.extend(has_operand.then(|| parsed.operands.first().cloned().ok_or(Halt::FAILS)).transpose()?);
        let is_smart = parsed.has("S") && patterns.iter().all(|pattern| !pattern.contains(char::is_uppercase));
        let needle = Needle {
            ignores_case: parsed.has("i") || is_smart,
            whole_words: parsed.has("w"),
            whole_lines: parsed.has("x"),
            inverted: parsed.has("v"),
            spans_lines: parsed.has("multiline null-data"),
            ..Needle::new(
                if parsed.has("passthru") || patterns.is_empty() { vec![Value::default()] } else { patterns },
                syntax,
            )
        };
        let end = if parsed.has("null") { "\0" } else { "\n" };
        let shows = match parsed.last_of("files-without-match files-without-matches l files c q") {
            Some("l" | "files") => Shows::Names { matching: true, end },
            Some("c") => Shows::Count,
            Some("q") => Shows::Status,
            Some(_) => Shows::Names { matching: false, end },
            None if parsed.has("b A B C H m z replace") || !parsed.unknown.is_empty() => Shows::Excerpts,
            None if parsed.has("o n") => Shows::Parts { only_matches: parsed.has("o"), is_numbered: parsed.has("n") },
            None => Shows::Lines,
        };
        let is_plain = process.name.ends_with("grep")
            && process.name != "zgrep"
            && parsed.unknown.is_empty()
            && !parsed.has("z m f");
        let paths = parsed.after(usize::from(has_operand)).to_vec();
        let shows_names = paths.len() > 1 && !parsed.has("h");
        Ok(Self { needle, paths, filter, shows, is_plain, shows_names })
    }

    pub fn run(mut self, process: &mut Process) -> Outcome {
        process.print_unknown();
        let is_piped = process.stdin != Default::default();
        if self.paths.is_empty() && self.filter.is_some() && !(is_piped && process.name == "rg") {
            self.paths.push(Value::default());
        }
        match self.shows {
            Shows::Count => {}
            Shows::Status => return Ok(self.finds_any(process).into()),
            Shows::Names { matching, end } => self.list(process, matching, end),
            Shows::Lines | Shows::Parts { .. } | Shows::Excerpts => self.show(process)?,
        }
        Ok(Status::Unknown)
    }

    /// `None` unless the input is one short text that is certain, since a wrong answer would hide a branch.
    fn finds_any(&self, process: &Process) -> Option<bool> {
        let input = match &*self.paths {
            _ if process.elsewhere.is_some() || process.view.world.has_unseen_changes() || !self.is_plain => None,
            [] => Some(process.stdin.clone()),
            [file] => process.view.content(&Some(process.target(file)).filter(Target::is_certain)?.path),
            _ => None,
        };
        let text = input?.short_and_certain(process.view.world)?;
        let selects = self.needle.compile(text.len())?;
        Some(text.split_terminator('\n').any(|line| selects(line.as_bytes())))
    }

    fn show(self, process: &mut Process) -> Result<(), Limit> {
        const MOST_FILES: usize = 16;
        let mut inputs = Vec::from_iter(self.paths.is_empty().then(|| (Value::default(), process.stdin.clone())));
        for word in &self.paths {
            let target = process.target(word);
            match (&self.filter, process.view.is_folder(&target.path)) {
                (None, true) => {}
                (filter, is_folder) if is_folder || word.is_listed() => {
                    let (filter, needle) = (filter.clone().unwrap_or_default(), Some(self.needle.clone()));
                    process.record(Effect::Search { target, filter, needle });
                }
                _ => inputs.push((word.clone(), process.read(word))),
            }
        }
        let most_files = if self.is_plain { MOST_FILES } else { 1 };
        if self.shows == Shows::Excerpts || inputs.len() < self.paths.len() || inputs.len() > most_files {
            return Ok(());
        }
        let mut output = Stream::default();
        for (name, input) in inputs {
            let (needle, shows, name) = (self.needle.clone(), self.shows, self.shows_names.then_some(name));
            let found = input.filtered(process.name, move |text| {
                let found = selected(&needle, shows, text)?;
                let Some(name) = &name else { return Some(found) };
                let named = |line| Value::join([name, &found.derive(line)], ":");
                Some(terminated(&found.split_terminator('\n').map(named).collect::<Vec<_>>(), "\n"))
            });
            output.append(process.view.world, &found)?;
        }
        process.stdout = output;
        Ok(())
    }

    fn list(self, process: &mut Process, matching: bool, end: &'static str) {
        let spelling = format!("$({} …)", process.name);
        process.print_later(end, move |view, cwd| {
            let (finds, mut names) = (view.finder(&self.needle), Vec::new());
            let lists_all = self.needle.patterns.iter().any(|pattern| pattern.is_empty());
            for word in &self.paths {
                let root = view.target(cwd, word, Links::Follow);
                if !root.is_certain() {
                    names.push(Value::unknown(&spelling));
                } else if self.filter.is_some() || view.kind(&root.path) == Some(Kind::File) {
                    let is_wanted = |file: &Target| lists_all || finds(&file.path) == matching;
                    let reach = view.reach(&root, &self.filter.clone().unwrap_or_default(), &is_wanted);
                    let below = reach.files.iter().filter_map(|file| file.named.strip_prefix(&root.named).ok());
                    names.extend(below.map(|rest| Value::from_path(word.to_path().join(rest).components().as_path())));
                    names.extend((!reach.is_complete).then(|| view.world.rest_of_listing(&spelling)));
                }
            }
            Ok(names)
        });
    }
}

/// What is printed of one file.
fn selected(needle: &Needle, shows: Shows, text: &Value) -> Option<Value> {
    if let Shows::Parts { only_matches, is_numbered } = shows {
        return parts(needle, text, only_matches, is_numbered);
    }
    let selects = needle.compile(text.len())?;
    let lines = text.split_terminator('\n').map(|line| text.derive(line));
    Some(terminated(&lines.filter(|line| !line.is_known() || selects(line.as_bytes())).collect::<Vec<_>>(), "\n"))
}

fn parts(needle: &Needle, text: &Value, only_matches: bool, is_numbered: bool) -> Option<Value> {
    // The `regex` crate cannot look ahead, but `(?==)` after a name only leaves the equals sign out.
    let name = needle.patterns.first().and_then(|pattern| pattern.exact()?.strip_suffix("(?==)"));
    let patterns = name.map_or_else(|| needle.patterns.clone(), |name| vec![format!("{name}=").into()]);
    let regex = Needle { patterns, ..needle.clone() }.regex(text.len())?;
    if only_matches && (needle.whole_words || needle.inverted || needle.patterns.len() > 1) {
        return None;
    }
    let mut printed = Vec::new();
    for (index, line) in text.known()?.split_terminator('\n').enumerate() {
        let number = if is_numbered { format!("{}:", index + 1) } else { String::new() };
        let mut print = |part: &str| printed.push(text.derive(format!("{number}{part}")));
        if only_matches {
            let found = regex.find_iter(line.as_bytes()).filter(|found| !found.is_empty());
            found
                .filter_map(|found| line.get(found.start()..found.end() - usize::from(name.is_some())))
                .for_each(print);
        } else if regex.is_match(line.as_bytes()) != needle.inverted {
            print(line);
        }
    }
    Some(terminated(&printed, "\n"))
}

fn strings(values: Vec<Value>) -> impl Iterator<Item = String> {
    values.into_iter().map(|value| value.to_string())
}

pub fn grep(process: &mut Process) -> Outcome {
    let parsed = process.parse(GREP.abbreviated())?;
    let syntax = match (parsed.last_of("E F G P"), process.name) {
        (Some("E"), _) | (None, "egrep") => Syntax::Extended,
        (Some("F"), _) | (None, "fgrep") => Syntax::Fixed,
        (Some("P"), _) => Syntax::Perl,
        _ => Syntax::Basic,
    };
    let is_recursive =
        parsed.has("r R") || process.name == "rgrep" || parsed.value("d").is_some_and(|action| *action == "recurse");
    let folders = strings(parsed.values("exclude-dir")).map(|folder| format!("{}/", folder.trim_end_matches('/')));
    let except = strings(parsed.values("exclude")).chain(folders).collect();
    let filter = Filter {
        follows_links: parsed.has("R"),
        only: strings(parsed.values("include")).collect(),
        except,
        ..Filter::default()
    };
    let admits = filter.by_name();
    let mut search = Search::new(process, &parsed, syntax, is_recursive.then(|| filter.clone()))?;
    // Unlike ripgrep, grep also leaves out files that it is given by name.
    let is_visited = |word: &Value| {
        !parsed.has("include exclude") || process.is_folder(word) || admits(&word.base_name().to_path(), false)
    };
    if !search.paths.is_empty() {
        search.paths.retain(is_visited);
        search.paths.first().ok_or(Halt::FAILS)?;
    }
    search.run(process)
}

pub fn ripgrep(process: &mut Process) -> Outcome {
    let parsed = process.parse(RIPGREP)?;
    if parsed.has("pre") {
        process.note_unseen_work();
    }
    let mut filter = ripgrep_filter(strings(parsed.values("g iglob")), strings(parsed.values("t")));
    filter.skips_hidden = !parsed.has("hidden") && parsed.count("u") < 2;
    filter.skips_ignored = !parsed.has("u no-ignore");
    filter.follows_links = parsed.has("L");
    filter.max_depth = parsed.value("d").and_then(|depth| depth.parse().ok());
    Search::new(process, &parsed, if parsed.has("F") { Syntax::Fixed } else { Syntax::Perl }, Some(filter))?
        .run(process)
}

/// What ripgrep visits by default, given its `--glob` and `--type` options.
pub fn ripgrep_filter(globs: impl Iterator<Item = String>, types: impl Iterator<Item = String>) -> Filter {
    let (except, only): (Vec<_>, Vec<_>) =
        globs.flat_map(|glob| alternatives(&glob)).partition(|glob| glob.starts_with('!'));
    let except = except.iter().map(|glob| glob.trim_start_matches('!').to_owned()).collect();
    let mut filter = Filter {
        skips_hidden: true,
        skips_ignored: true,
        only_overrides: !only.is_empty(),
        only,
        except,
        ..Filter::default()
    };
    for name in types {
        let extensions: &[&str] = match &*name {
            "rust" => &["rs"],
            "python" => &["py", "pyi"],
            "ruby" => &["rb"],
            "js" => &["js", "jsx", "mjs", "cjs", "vue"],
            "ts" | "typescript" => &["ts", "tsx", "mts", "cts"],
            "yaml" => &["yaml", "yml"],
            "markdown" => &["md"],
            "sh" => &["sh", "bash", "zsh", "env"],
            "all" => &["*"],
            other => &[other],
        };
        filter.only.extend(extensions.iter().map(|extension| format!("*.{extension}")));
    }
    filter
}

/// Spells out the first `{a,b}` of a glob.
fn alternatives(glob: &str) -> Vec<String> {
    let parts = glob.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    parts.map_or_else(
        || vec![glob.to_owned()],
        |(before, (list, after))| list.split(',').take(64).map(|one| format!("{before}{one}{after}")).collect(),
    )
}

pub fn silver_searcher(process: &mut Process) -> Outcome {
    let parsed = process.parse(SILVER_SEARCHER)?;
    let is_ack = process.name == "ack";
    let filter = Filter {
        skips_hidden: !is_ack && !parsed.has("hidden u"),
        skips_ignored: !is_ack && !parsed.has("u U"),
        except: strings(parsed.values("ignore")).collect(),
        ..Filter::default()
    };
    if parsed.has("g") {
        return super::unmodelled::harmless(process);
    }
    let mut search =
        Search::new(process, &parsed, if parsed.has("Q") { Syntax::Fixed } else { Syntax::Perl }, Some(filter))?;
    search.needle.ignores_case |= !is_ack;
    search.run(process)
}
