//! Reads the expression of a `find` command, GNU's or BSD's.

use std::time::Duration;

use super::expression::{Action, Expression, Test, compare};
use crate::model::effect::{Needle, Syntax};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;

/// The tests and options that take one value and are not worked out.
const WITH_VALUE: &[&str] = &[
    "-amin",
    "-anewer",
    "-atime",
    "-cmin",
    "-cnewer",
    "-ctime",
    "-Bmin",
    "-Bnewer",
    "-Btime",
    "-context",
    "-flags",
    "-fstype",
    "-group",
    "-ilname",
    "-lname",
    "-perm",
    "-used",
    "-user",
    "-xtype",
    "-files0-from",
    "-xattrname",
    "-mnewer",
];

struct Parser<'a> {
    words: &'a [Value],
    expression: Expression,
    regex_syntax: Syntax,
}

impl Expression {
    /// `None` for one that `find` would refuse.
    pub fn parse(words: &[Value], regex_syntax: Syntax) -> Result<Option<Self>, Limit> {
        let expression =
            Self { test: Test::Prune, actions: Vec::new(), min_depth: 0, max_depth: usize::MAX, size: words.len() };
        let mut parser = Parser { words, expression, regex_syntax };
        let mut test = parser.any(0)?;
        if parser.expression.actions.is_empty() {
            test = Test::All(vec![test, parser.act(Action::Print("\n"))]);
        }
        Ok(parser.words.is_empty().then_some(Self { test, ..parser.expression }))
    }
}

impl Parser<'_> {
    fn next(&mut self) -> Value {
        self.words.split_off_first().cloned().unwrap_or_default()
    }

    fn is_at(&self, words: &[&str]) -> bool {
        self.words.first().is_some_and(|word| words.contains(&&**word))
    }

    fn act(&mut self, action: Action) -> Test {
        self.expression.actions.push(action);
        Test::Act(self.expression.actions.len() - 1)
    }

    fn any(&mut self, depth: usize) -> Result<Test, Limit> {
        let mut choices = Vec::new();
        loop {
            let mut all = Vec::new();
            while !self.words.is_empty() && !self.is_at(&["-o", "-or", ")"]) {
                all.push(self.primary(depth)?);
            }
            choices.push(Test::All(all));
            if !self.is_at(&["-o", "-or"]) {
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
                match needle.regex(limits::TREE_ENTRIES) {
                    Some(regex) if is_like_grep => Test::Regex(regex),
                    _ => Test::Constant(None),
                }
            }
            "-regextype" => {
                self.regex_syntax = if self.next().contains("basic") { Syntax::Basic } else { Syntax::Extended };
                is_true
            }
            "-type" => Test::Type(self.next()),
            "-size" => Test::Size(self.next()),
            "-newer" => Test::Newer(self.next()),
            "-inum" => Test::Number(self.next(), |file| file.inode),
            "-links" => Test::Number(self.next(), |file| file.links),
            "-uid" => Test::Number(self.next(), |file| file.user),
            "-gid" => Test::Number(self.next(), |file| file.group),
            "-samefile" => Test::SameFile(self.next()),
            "-nouser" | "-nogroup" => Test::Orphaned,
            "-depth" if self.words.first().is_some_and(|count| compare(0, count).is_some()) => Test::Depth(self.next()),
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
            "-a" | "-and" | "," | "-true" | "-depth" | "-d" | "-xdev" | "-mount" | "-follow" | "-daystart"
            | "-noleaf" | "-quit" => is_true,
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
                if WITH_VALUE.contains(&other) || other.starts_with("-newer") {
                    self.next();
                }
                Test::Constant(None)
            }
        })
    }

    fn execute(&mut self, is_in_folder: bool) -> Test {
        let mut command: Vec<Value> = Vec::new();
        let end_after =
            |last: Option<&Value>| if last.is_some_and(|word| *word == "{}") { &[";", "+"][..] } else { &[";"] };
        while !self.words.is_empty() && !self.is_at(end_after(command.last())) {
            command.push(self.next());
        }
        let is_batched = self.next() == "+";
        let act = self.act(Action::Execute { command, is_batched: is_batched && !is_in_folder, is_in_folder });
        // The command's exit status is the test's result.
        Test::All(vec![act, Test::Constant(is_batched.then_some(true))])
    }
}
