//! The tests and actions of a `find` command.

use std::path::PathBuf;
use std::time::Duration;

use regex::bytes::Regex;

use crate::model::pattern;
use crate::model::value::{Value, WILDCARD};
use crate::platform::files;
use crate::sim::world::{Kind, Links, View};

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

pub enum Test {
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
    /// A count such as `+1`, to compare with one of the file's numbers.
    Number(Value, fn(&files::Identity) -> u64),
    /// BSD's `-depth` with a count.
    Depth(Value),
    SameFile(Value),
    /// `-nouser` or `-nogroup`.
    Orphaned,
    Constant(Option<bool>),
    Prune,
    Act(usize),
}

pub struct Expression {
    pub test: Test,
    pub actions: Vec<Action>,
    pub min_depth: usize,
    pub max_depth: usize,
    /// How many words it has.
    pub size: usize,
}

#[derive(Default)]
pub struct Evaluation {
    /// The actions that the file reaches, or may.
    pub actions: Vec<usize>,
    pub is_pruned: bool,
    /// Every test that was tried could be decided.
    pub is_certain: bool,
}

impl Expression {
    /// How many times dearer than a usual one it is to evaluate.
    pub fn weight(&self) -> usize {
        1 + self.size / 100
    }

    pub fn goes_below(&self, depth: usize) -> bool {
        depth < self.max_depth
    }

    pub fn evaluate(&self, view: &View, file: &File) -> Evaluation {
        let mut evaluation = Evaluation::default();
        if file.depth >= self.min_depth {
            evaluation.is_certain = self.test.holds(view, file, true, &mut evaluation).is_some();
        }
        evaluation
    }
}

/// Compares with a count as `find` spells it: `3` for exactly, `+3` for more and `-3` for less.
pub fn compare(number: u64, count: &str) -> Option<bool> {
    let order = number.cmp(&count.trim_start_matches(['+', '-']).parse().ok()?);
    Some(match count.chars().next() {
        Some('+') => order.is_gt(),
        Some('-') => order.is_lt(),
        _ => order.is_eq(),
    })
}

impl Test {
    /// `is_sure` says that no undecided test stands before this one.
    fn holds(&self, view: &View, file: &File, is_sure: bool, evaluation: &mut Evaluation) -> Option<bool> {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                let (decisive, mut is_decided) = (matches!(self, Self::Any(_)), true);
                for test in tests {
                    match test.holds(view, file, is_sure && is_decided, evaluation) {
                        Some(result) if result == decisive => return Some(decisive),
                        result => is_decided &= result.is_some(),
                    }
                }
                is_decided.then_some(!decisive)
            }
            Self::Not(test) => test.holds(view, file, is_sure, evaluation).map(|result| !result),
            Self::Name { wildcards, is_whole_path, ignores_case } => {
                let matches = if *ignores_case { pattern::matches_ignoring_case } else { pattern::matches };
                let name = if *is_whole_path {
                    &file.spelled
                } else {
                    file.spelled.trim_end_matches('/').rsplit('/').next()?
                };
                if name.contains(WILDCARD) && *wildcards != "*" {
                    return None;
                }
                Some(matches(wildcards.known()?, name))
            }
            Self::Regex(regex) => Some(regex.is_match(file.spelled.as_bytes())),
            Self::Type(letters) => Some(letters.contains(match file.kind {
                Kind::File => &['f'][..],
                Kind::Folder => &['d'],
                Kind::Link => &['l'],
                Kind::Special => &['b', 'c', 'p', 's'],
            })),
            Self::Empty if file.kind == Kind::Folder => {
                let is_empty = view.children(&file.path).ok()?.is_empty();
                Some(is_empty && view.obstacle(&file.path).is_none())
            }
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
                let size = view.metadata(&file.path)?.len().div_ceil(unit);
                compare(size, count.trim_end_matches(['c', 'k', 'M', 'G', 'b']))
            }
            Self::Newer(other) => {
                let written = |path| view.metadata(path)?.modified().ok();
                Some(written(&file.path)? > written(&view.target(file.cwd, other, Links::Follow).path)?)
            }
            Self::Number(count, number) => compare(number(&files::identity(&view.metadata(&file.path)?)?), count),
            Self::Depth(count) => compare(file.depth as u64, count),
            Self::SameFile(other) => {
                let inode = |path| Some(files::identity(&view.metadata(path)?)?.inode);
                Some(inode(&file.path)? == inode(&view.target(file.cwd, other, Links::Keep).path)?)
            }
            Self::Orphaned => files::identity(&view.metadata(&file.path)?)?.is_ours.then_some(false),
            Self::Constant(result) => *result,
            Self::Prune => {
                evaluation.is_pruned |= is_sure;
                Some(true)
            }
            Self::Act(action) => {
                evaluation.actions.push(*action);
                Some(true)
            }
        }
    }
}
