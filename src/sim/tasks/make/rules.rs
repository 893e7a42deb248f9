//! The rules of a Makefile, by target.

use std::collections::HashMap;
use std::rc::Rc;

use super::text;
use crate::model::value::Value;
use crate::sim::world::ScriptLine;

#[derive(Default)]
pub struct Rules {
    all: Vec<Rule>,
    by_target: HashMap<String, Vec<usize>>,
    by_pattern: Vec<(String, usize)>,
    /// The variables of single targets: a pattern, and the text of an assignment.
    pub settings: Vec<(String, Value)>,
}

#[derive(Default)]
pub struct Rule {
    pub prerequisites: Value,
    /// The middle part of `a.o b.o: %.o: %.c`.
    pub static_pattern: Option<String>,
    /// Its recipe is run besides those of other rules: it has two colons, or a condition around it is undecided.
    pub adds_recipe: bool,
    pub recipe: Vec<Rc<RecipeLine>>,
}

pub struct RecipeLine {
    pub text: Value,
    pub at: ScriptLine,
    /// A condition around it is undecided.
    pub is_doubtful: bool,
}

/// All that the rules say of one target.
#[derive(Default)]
pub struct Plan {
    pub prerequisites: Vec<Value>,
    /// The prerequisites after a `|`, which never make the target out of date.
    pub order_only: Vec<Value>,
    pub recipe: Vec<Rc<RecipeLine>>,
    pub stem: String,
}

impl Rules {
    /// Gives the rule's number, for [`Self::add_line`].
    pub fn add(&mut self, targets: &str, mut rule: Rule) -> usize {
        let number = self.all.len();
        for target in targets.split_ascii_whitespace() {
            if rule.prerequisites.trim().is_empty()
                && let Some((from, to)) = suffixes(target)
            {
                rule.prerequisites = format!("%.{from}").into();
                self.by_pattern.push((format!("%.{to}"), number));
            }
            if target.contains('%') {
                self.by_pattern.push((target.to_owned(), number));
            } else {
                self.by_target.entry(plain(target).to_owned()).or_default().push(number);
            }
        }
        self.all.push(rule);
        number
    }

    pub fn add_line(&mut self, number: usize, line: RecipeLine) {
        self.all[number].recipe.push(Rc::new(line));
    }

    pub fn has(&self, target: &str) -> bool {
        self.by_target.contains_key(target)
    }

    fn of(&self, target: &str) -> impl Iterator<Item = &Rule> {
        self.by_target.get(target).into_iter().flatten().map(|&number| &self.all[number])
    }

    pub fn is_phony(&self, target: &str) -> bool {
        self.of(".PHONY").any(|rule| rule.prerequisites.split_ascii_whitespace().any(|name| name == target))
    }

    /// The bytes that looking at one target goes through.
    pub fn cost_of_a_look(&self) -> usize {
        let phony: usize = self.of(".PHONY").map(|rule| 1 + rule.prerequisites.len() / 8).sum();
        phony + self.by_pattern.len() + self.settings.len()
    }

    /// What the rules that name a target say.
    pub fn explicit(&self, target: &str) -> Plan {
        let mut plan = Plan::default();
        for rule in self.of(target) {
            let stem = rule.static_pattern.as_ref().and_then(|pattern| text::stem(pattern, target));
            plan.take(Plan::of(rule, "", stem), rule.adds_recipe);
        }
        plan
    }

    /// The pattern rules that fit a target, the closest first. `skips_catch_all` leaves out those for a bare `%`.
    pub fn implicit(&self, target: &str, skips_catch_all: bool) -> Vec<Plan> {
        let fit = |(pattern, number): &(String, usize)| {
            let (folder, name) = if pattern.contains('/') { ("", target) } else { text::folder_and_name(target) };
            let (rule, stem) = (&self.all[*number], text::stem(pattern, name)?);
            let is_left_out = stem.is_empty() || rule.recipe.is_empty() || (skips_catch_all && pattern == "%");
            (!is_left_out).then(|| Plan::of(rule, folder, Some(stem)))
        };
        let mut plans: Vec<_> = self.by_pattern.iter().filter_map(fit).collect();
        plans.sort_by_key(|plan| plan.stem.len());
        plans
    }
}

impl Plan {
    fn of(rule: &Rule, folder: &str, stem: Option<&str>) -> Self {
        let filled = |word: &str| match stem {
            Some(stem) if word.contains('%') => {
                rule.prerequisites.derive(format!("{folder}{}", word.replacen('%', stem, 1)))
            }
            _ => rule.prerequisites.derive(plain(word)),
        };
        let (usual, order_only) = rule.prerequisites.split_once('|').unwrap_or((&rule.prerequisites, ""));
        Self {
            prerequisites: usual.split_ascii_whitespace().map(filled).collect(),
            order_only: order_only.split_ascii_whitespace().map(filled).collect(),
            recipe: rule.recipe.clone(),
            stem: format!("{folder}{}", stem.unwrap_or_default()),
        }
    }

    /// The prerequisites of the rule that has the recipe come first, and a later recipe replaces an earlier one.
    pub fn take(&mut self, mut other: Self, adds_recipe: bool) {
        self.order_only.append(&mut other.order_only);
        if other.recipe.is_empty() || adds_recipe {
            self.prerequisites.append(&mut other.prerequisites);
            self.recipe.append(&mut other.recipe);
        } else {
            self.prerequisites.splice(..0, other.prerequisites);
            (self.recipe, self.stem) = (other.recipe, other.stem);
        }
    }
}

pub fn plain(target: &str) -> &str {
    target.strip_prefix("./").unwrap_or(target)
}

/// The two endings of an old-fashioned rule such as `.c.o`.
fn suffixes(target: &str) -> Option<(&str, &str)> {
    let is_ending = |ending: &str| (1..=3).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_alphanumeric());
    let (from, to) = target.strip_prefix('.')?.split_once('.')?;
    (is_ending(from) && is_ending(to) && from != "env").then_some((from, to))
}
