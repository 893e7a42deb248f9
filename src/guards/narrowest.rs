//! Finds the commands that a guard's stop is about, and for each the narrowest `[[allow]]` that lifts it.
//! Both are found by asking the guard again, so an exception is offered only once it is known to work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::allowed::{can_be_allowed, findings_in, policy_of_step};
use super::context::{Focus, GuardContext};
use super::spec::GuardSpec;
use super::{git_push, tamper};
use crate::model::credentials::redact;
use crate::model::effect::Effect;
use crate::model::pattern;
use crate::model::value::Value;
use crate::model::verdict::Action;
use crate::platform::names;
use crate::policy::allow::{Access, Allow, AsWritten};

/// How often a guard is asked again, to find what its stop is about.
const QUESTIONS: usize = 48;
/// A longer call is not taken apart.
const MOST_STEPS: usize = 5000;
const MOST_PATHS: usize = 16;
const LONGEST_COMMAND: usize = 1000;

/// The steps of one command, or one step that belongs to no command, such as a redirection.
type Part = Vec<usize>;

pub struct Culprit {
    pub steps: Vec<usize>,
    /// The project's folder, and the entry to write for it.
    pub exception: Option<(PathBuf, AsWritten)>,
}

pub struct Inquiry<'i, 'a> {
    pub context: &'i GuardContext<'a>,
    pub spec: &'i GuardSpec,
    /// Milder findings did not stop the call.
    pub least: Action,
    /// Whether a word holds no secret, and so may be written down.
    pub may_show: &'i dyn Fn(&str) -> bool,
}

impl Inquiry<'_, '_> {
    pub fn culprits(&self) -> Vec<Culprit> {
        let trace = self.context.trace;
        if !can_be_allowed(self.spec) || trace.steps.len() > MOST_STEPS {
            return Vec::new();
        }
        let mut parts = BTreeMap::<usize, Part>::new();
        for index in 0..trace.steps.len() {
            let command = trace.commands_behind(index).next().map_or(index, |command| command.index);
            parts.entry(command).or_default().push(index);
        }
        let mut culprits = Vec::new();
        self.narrow_down(&Vec::from_iter(parts.into_values()), &mut { QUESTIONS }, &mut culprits);
        culprits
    }

    fn stops(&self, steps: &[usize], extra: Option<&Allow>) -> bool {
        let findings = findings_in(self.context, self.spec, steps, extra);
        findings.iter().any(|finding| finding.guard == self.spec.guard && finding.action >= self.least)
    }

    /// Halves `parts`, which the guard stops, until single ones are left.
    fn narrow_down(&self, parts: &[Part], questions: &mut usize, culprits: &mut Vec<Culprit>) {
        if let [part] = parts {
            return culprits.push(Culprit { steps: part.clone(), exception: self.exception(part) });
        }
        let known = culprits.len();
        if let Some(left) = questions.checked_sub(2) {
            *questions = left;
            let (first, second) = parts.split_at(parts.len() / 2);
            for half in [first, second].into_iter().filter(|half| !half.is_empty() && self.stops(&half.concat(), None))
            {
                self.narrow_down(half, questions, culprits);
            }
        }
        // No one command is the cause, or there are too many.
        if culprits.len() == known {
            culprits.push(Culprit { steps: parts.concat(), exception: None });
        }
    }

    fn exception(&self, part: &Part) -> Option<(PathBuf, AsWritten)> {
        // An agent that may always write a policy file can lift any stop.
        if self.spec.guard == tamper::GUARD {
            return None;
        }
        let (context, first) = (self.context, *part.first()?);
        let policies: Vec<_> = part.iter().map(|&index| (index, policy_of_step(context, index))).collect();
        // A command may start in one project and act on another, and the exception belongs to the one that objects.
        let objects = |root: &Option<PathBuf>| {
            let there = policies.iter().filter(|(_, policy)| policy.root == *root).map(|(index, _)| *index);
            self.stops(&there.collect::<Vec<_>>(), None)
        };
        let roots = BTreeSet::from_iter(policies.iter().map(|(_, policy)| &policy.root));
        let objecting: Vec<_> = roots.iter().filter(|root| roots.len() == 1 || objects(root)).collect();
        let [&root] = *objecting else { return None };
        let (_, policy) = policies.iter().find(|(_, policy)| policy.root == *root)?;
        let base = root.clone().unwrap_or_else(|| context.world.real(context.cwd));

        let effects = || part.iter().filter_map(|&index| context.trace.steps.get(index)).map(|step| &step.effect);
        let common = AsWritten {
            guards: Some(vec![self.spec.guard.name().to_owned()]),
            branches: self.branches(effects()),
            paths: self.paths(part, &base),
            ..AsWritten::default()
        };
        // What these commands touch depends on the day, so their words alone would allow far more than this call.
        let needs_paths = effects()
            .any(|effect| matches!(effect, Effect::Commit { .. } | Effect::Stage(_) | Effect::Search { .. }))
            && self.spec.guard.name().starts_with("secret");
        let mut candidates = Vec::new();
        for text in context.trace.commands_behind(first).filter_map(|command| self.pattern(command.words)) {
            let with_paths = AsWritten { patterns: Some(vec![text]), ..common.clone() };
            let alone = AsWritten { paths: None, ..with_paths.clone() };
            candidates.extend(
                common.paths.is_some().then_some(with_paths).into_iter().chain((!needs_paths).then_some(alone)),
            );
        }
        if common.paths.is_some() {
            candidates.extend(
                [Access::Read, Access::Write].map(|access| AsWritten { access: Some(access), ..common.clone() }),
            );
        }
        let entry = candidates.into_iter().find(|entry| !self.stops(part, Some(&Allow::trial(entry, &base))))?;
        Some((policy.repository.clone().unwrap_or(base), entry))
    }

    /// The pattern that matches just these words.
    fn pattern(&self, words: &[Value]) -> Option<String> {
        let can_be_written = |word: &Value| word.is_known() && (self.may_show)(word);
        let is_short = words.iter().map(|word| word.len() + 1).sum::<usize>() <= LONGEST_COMMAND;
        let quoted = |word: &Value| {
            let word = escaped(word);
            let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:=@+%".contains(c)) && !word.is_empty();
            if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
        };
        // A password may be known only by the program and the option before it.
        let has_no_password = || {
            let line = Value::join(words, " ");
            redact(&line) == *line
        };
        (is_short && words.iter().all(can_be_written) && has_no_password())
            .then(|| words.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }

    fn branches<'e>(&self, effects: impl Iterator<Item = &'e Effect>) -> Option<Vec<String>> {
        let pushes = effects.filter_map(|effect| if let Effect::Push(push) = effect { Some(push) } else { None });
        let branches = pushes.flat_map(|push| &push.updates).filter_map(|update| Some(update.branch()?.to_string()));
        let branches = Vec::from_iter(BTreeSet::from_iter(branches));
        (self.spec.guard == git_push::GUARD && !branches.is_empty()).then_some(branches)
    }

    /// The files that the guard objects to in a part, as lines of a policy file.
    fn paths(&self, part: &Part, base: &Path) -> Option<Vec<String>> {
        let focused = self.context.focused(Focus::new(part.clone(), Vec::new()));
        (self.spec.check)(&focused);
        let mut paths = focused.paths_asked_about();
        paths.remove(base);
        if paths.is_empty() {
            paths.extend(focused.written().iter().map(|written| written.target.path.clone()));
        }
        let line = |path: &PathBuf| {
            let in_home = || path.strip_prefix(self.context.world.home.as_ref()?).ok();
            let from_top = names::from_top(path);
            let (start, rest) = match (path.strip_prefix(base), in_home()) {
                (Ok(rest), _) => ("/", rest),
                (_, Some(rest)) => ("~/", rest),
                _ => ("//", &*from_top),
            };
            let name = Value::from_path(rest);
            let can_be_written =
                !name.is_empty() && name.is_known() && name.trim() == &*name && !name.contains(['\\', '{', ',', '、']);
            can_be_written.then(|| format!("{start}{}", escaped(&name)))
        };
        if paths.is_empty() || paths.len() > MOST_PATHS { None } else { paths.iter().map(line).collect() }
    }
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    pattern::push_escaped(&mut escaped, text);
    escaped
}
