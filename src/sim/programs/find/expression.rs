//! The tests and actions of a `find` command.

use std::path::PathBuf;
use std::time::Duration;

use regex::bytes::Regex;

use crate::model::effect::{Needle, Syntax};
use crate::model::limits::{self, Limit};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::lists;
use crate::sim::world::{Kind, Links, View};

/// The tests and options that take one value and are not worked out.
const WITH_VALUE: &str =
    "-amin -anewer -atime -cmin -cnewer -ctime -Bmin -Bnewer -Btime -context -flags -fstype -gid -group -ilname
    -inum -links -lname -perm -samefile -uid -used -user -xtype -files0-from";

pub struct File<'a> {
    pub cwd: &'a Value,
    /// As `find` prints it.
    pub spelled: Value,
    pub path: PathBuf,
    pub kind: Kind,
    pub depth: usize,
}

pub enum Action {
    /// Prints the name, and this after it.
    Print(&'static str),
    /// Prints something else.
    Describe,
    Write(Value),
    Delete,
    Execute {
        command: Vec<Value>,
        is_batched: bool,
        is_in_folder: bool,
    },
}

enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Name {
        wildcards: Value,
        is_whole_path: bool,
        ignores_case: bool,
    },
    Regex(Regex),
    Type(Value),
    Empty,
    /// `-mtime` or `-mmin`: a count such as `+7`, of this unit.
    Age(Value, Duration),
    /// A count such as `+1M`.
    Size(Value),
    /// The file to compare with, as it was spelled.
    Newer(Value),
    Constant(Option<bool>),
    Prune,
    Act(usize),
}

pub struct Expression {
    test: Test,
    pub actions: Vec<Action>,
    min_depth: usize,
    max_depth: usize,
    size: usize,
}

#[derive(Default)]
pub struct Verdict {
    /// The actions that the file reaches, or may.
    pub actions: Vec<usize>,
    pub is_pruned: bool,
}

struct Parser<'a> {
    words: &'a [Value],
    expression: Expression,
    regex_syntax: Syntax,
}

impl Expression {
    /// `None` for one that `find` would refuse.
    pub fn parse(words: &[Value]) -> Result<Option<Self>, Limit> {
        let expression =
            Self { test: Test::Prune, actions: Vec::new(), min_depth: 0, max_depth: usize::MAX, size: words.len() };
        let mut parser = Parser { words, expression, regex_syntax: Syntax::Basic };
        let mut test = parser.any(0)?;
        if parser.expression.actions.is_empty() {
            test = Test::All(vec![test, parser.act(Action::Print("\n"))]);
        }
        Ok(parser.words.is_empty().then_some(Self { test, ..parser.expression }))
    }

    /// How many times dearer than a usual one it is to evaluate.
    pub fn weight(&self) -> usize {
        1 + self.size / 100
    }

    pub fn goes_below(&self, depth: usize) -> bool {
        depth < self.max_depth
    }

    pub fn evaluate(&self, view: &View, file: &File) -> Verdict {
        let mut verdict = Verdict::default();
        if file.depth >= self.min_depth {
            self.test.holds(view, file, true, &mut verdict);
        }
        verdict
    }
}

impl Test {
    /// `is_sure` says that no undecided test stands before this one.
    fn holds(&self, view: &View, file: &File, is_sure: bool, verdict: &mut Verdict) -> Option<bool> {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                let (decisive, mut is_decided) = (matches!(self, Self::Any(_)), true);
                for test in tests {
                    match test.holds(view, file, is_sure && is_decided, verdict) {
                        Some(result) if result == decisive => return Some(decisive),
                        result => is_decided &= result.is_some(),
                    }
                }
                is_decided.then_some(!decisive)
            }
            Self::Not(test) => test.holds(view, file, is_sure, verdict).map(|result| !result),
            Self::Name { wildcards, is_whole_path, ignores_case } => {
                let matches = if *ignores_case { pattern::matches_ignoring_case } else { pattern::matches };
                let name = if *is_whole_path {
                    &file.spelled
                } else {
                    file.spelled.trim_end_matches('/').rsplit('/').next()?
                };
                Some(matches(wildcards.known()?, name))
            }
            Self::Regex(regex) => Some(regex.is_match(file.spelled.as_bytes())),
            Self::Type(letters) => Some(letters.contains(match file.kind {
                Kind::File => &['f'][..],
                Kind::Folder => &['d'],
                Kind::Link => &['l'],
                Kind::Special => &['b', 'c', 'p', 's'],
            })),
            Self::Empty if file.kind == Kind::Folder => Some(view.children(&file.path).ok()?.is_empty()),
            Self::Empty => Some(view.metadata(&file.path)?.len() == 0),
            Self::Age(count, unit) => {
                let age = view.metadata(&file.path)?.modified().ok()?.elapsed().unwrap_or_default().as_secs()
                    / unit.as_secs();
                let number: u64 = count.trim_start_matches(['+', '-']).parse().ok()?;
                Some(match count.chars().next() {
                    Some('+') => age > number || (age == number && unit.as_secs() == 60),
                    Some('-') => age < number,
                    _ => age == number,
                })
            }
            Self::Size(count) => {
                let unit: u64 = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)]
                    .into_iter()
                    .find(|(letter, _)| count.ends_with(*letter))
                    .map_or(512, |(_, unit)| unit);
                let order = view
                    .metadata(&file.path)?
                    .len()
                    .div_ceil(unit)
                    .cmp(&count.trim_matches(['+', '-', 'c', 'k', 'M', 'G', 'b']).parse().ok()?);
                Some(if count.starts_with('+') {
                    order.is_gt()
                } else if count.starts_with('-') {
                    order.is_lt()
                } else {
                    order.is_eq()
                })
            }
            Self::Newer(other) => {
                let written = |path| view.metadata(path)?.modified().ok();
                Some(written(&file.path)? > written(&view.target(file.cwd, other, Links::Follow).path)?)
            }
            Self::Constant(result) => *result,
            Self::Prune => {
                verdict.is_pruned |= is_sure;
                Some(true)
            }
            Self::Act(action) => {
                verdict.actions.push(*action);
                Some(true)
            }
        }
    }
}

impl Parser<'_> {
    fn next(&mut self) -> Value {
        self.words.split_off_first().cloned().unwrap_or_default()
    }

    fn is_at(&self, words: &str) -> bool {
        self.words.first().is_some_and(|word| lists(words, word))
    }

    fn act(&mut self, action: Action) -> Test {
        self.expression.actions.push(action);
        Test::Act(self.expression.actions.len() - 1)
    }

    fn any(&mut self, depth: usize) -> Result<Test, Limit> {
        let mut choices = Vec::new();
        loop {
            let mut all = Vec::new();
            while !self.words.is_empty() && !self.is_at("-o -or )") {
                all.push(self.primary(depth)?);
            }
            choices.push(Test::All(all));
            if !self.is_at("-o -or") {
                return Ok(Test::Any(choices));
            }
            self.next();
        }
    }

    fn primary(&mut self, depth: usize) -> Result<Test, Limit> {
        if depth > limits::NESTING {
            return Err(Limit::Nesting);
        }
        let word = self.next();
        let is_true = Test::Constant(Some(true));
        Ok(match &*word {
            "(" => {
                let inside = self.any(depth + 1)?;
                self.next();
                inside
            }
            "!" | "-not" => Test::Not(Box::new(self.primary(depth + 1)?)),
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" | "-iwholename" => Test::Name {
                is_whole_path: !word.ends_with("-name") && *word != *"-iname",
                ignores_case: word.starts_with("-i"),
                wildcards: self.next(),
            },
            "-regex" | "-iregex" => {
                let needle = Needle {
                    whole_lines: true,
                    ignores_case: *word == *"-iregex",
                    ..Needle::new(vec![self.next()], self.regex_syntax)
                };
                // In the default syntax a bare `+` or `?` is an operator, which it is not to grep.
                let is_like_grep = self.regex_syntax != Syntax::Basic
                    || needle.patterns.iter().all(|text| !text.contains(['+', '?', '(']) || text.contains("\\("));
                needle.regex(limits::TREE_ENTRIES).filter(|_| is_like_grep).map_or(Test::Constant(None), Test::Regex)
            }
            "-regextype" => {
                self.regex_syntax = if self.next().contains("basic") { Syntax::Basic } else { Syntax::Extended };
                is_true
            }
            "-type" => Test::Type(self.next()),
            "-size" => Test::Size(self.next()),
            "-newer" => Test::Newer(self.next()),
            "-empty" => Test::Empty,
            "-mtime" => Test::Age(self.next(), Duration::from_hours(24)),
            "-mmin" => Test::Age(self.next(), Duration::from_mins(1)),
            "-maxdepth" => {
                self.expression.max_depth = self.next().parse().unwrap_or(usize::MAX);
                is_true
            }
            "-mindepth" => {
                self.expression.min_depth = self.next().parse().unwrap_or(0);
                is_true
            }
            "-a" | "-and" | "," | "-true" | "-depth" | "-xdev" | "-mount" | "-follow" | "-daystart" | "-noleaf"
            | "-quit" => is_true,
            "-false" => Test::Constant(Some(false)),
            "-prune" => Test::Prune,
            "-print" => self.act(Action::Print("\n")),
            "-print0" => self.act(Action::Print("\0")),
            "-ls" => self.act(Action::Describe),
            "-printf" => {
                self.next();
                self.act(Action::Describe)
            }
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let file = self.next();
                if *word == *"-fprintf" {
                    self.next();
                }
                self.act(Action::Write(file))
            }
            "-delete" => self.act(Action::Delete),
            "-exec" | "-execdir" | "-ok" | "-okdir" => self.execute(word.ends_with("dir")),
            other => {
                if lists(WITH_VALUE, other) || other.starts_with("-newer") {
                    self.next();
                }
                Test::Constant(None)
            }
        })
    }

    fn execute(&mut self, is_in_folder: bool) -> Test {
        let mut command: Vec<Value> = Vec::new();
        let end_after = |last: Option<&Value>| if last.is_some_and(|word| *word == "{}") { "; +" } else { ";" };
        while !self.words.is_empty() && !self.is_at(end_after(command.last())) {
            command.push(self.next());
        }
        let is_batched = self.next() == "+";
        let act = self.act(Action::Execute { command, is_batched: is_batched && !is_in_folder, is_in_folder });
        // The command's exit status is the test's result.
        Test::All(vec![act, Test::Constant(is_batched.then_some(true))])
    }
}
