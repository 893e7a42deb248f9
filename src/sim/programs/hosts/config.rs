//! The real host behind a name, as `~/.ssh/config` has it.

use crate::model::effect::{Clue, Machine};
use crate::model::pattern;
use crate::model::value::Value;
use crate::sim::programs::options::ParsedArgs;
use crate::sim::programs::process::Process;
use crate::sim::world::Globbing;

/// Bounds the work on files that include each other.
const MOST_FILES: usize = 64;

/// The machine that `[user@]host` reaches, under the options `-F` and `-o` of ssh.
pub fn machine(process: &Process, destination: &Value, options: &ParsedArgs) -> Machine {
    let name = destination.derive(destination.rsplit('@').next().unwrap_or_default().trim_matches(['[', ']']));
    let real = option(options, "hostname").or_else(|| {
        let file = options.value("F").cloned().unwrap_or_else(|| "~/.ssh/config".into());
        Search { process, name: &name, files_left: MOST_FILES }.host_name_in(&file)
    });
    let clues = real.map(|real| Clue::Host(real.substitute("%h", &name))).into_iter().collect();
    Machine { clues, ..Machine::host(name) }
}

/// The value of a setting that is given with `-o`. As in the file, the first one holds.
pub fn option(options: &ParsedArgs, keyword: &str) -> Option<Value> {
    options.values("o").iter().find_map(|setting| {
        let (own, value) = keyword_and_value(setting)?;
        own.eq_ignore_ascii_case(keyword).then(|| setting.derive(value))
    })
}

fn keyword_and_value(line: &str) -> Option<(&str, &str)> {
    let (keyword, value) = line.trim_start_matches('\u{feff}').trim().split_once([' ', '\t', '='])?;
    Some((keyword, value.trim_start_matches([' ', '\t', '='])))
}

struct Search<'s, 'a, 'w> {
    process: &'s Process<'a, 'w>,
    name: &'s str,
    files_left: usize,
}

impl Search<'_, '_, '_> {
    fn host_name_in(&mut self, file: &Value) -> Option<Value> {
        self.files_left = self.files_left.checked_sub(1)?;
        let text = self.process.view.read(&self.process.target(&self.with_home(file)?).path)?;
        let mut applies = true;
        for (keyword, value) in text.lines().filter_map(keyword_and_value) {
            let words = shell_words::split(value).unwrap_or_default();
            let found = match &*keyword.to_ascii_lowercase() {
                "host" => {
                    applies = self.is_among(words.iter().map(String::as_str));
                    None
                }
                "match" => {
                    applies = self.meets(&words);
                    None
                }
                "hostname" if applies => words.first().map(|host| text.derive(host)),
                "include" if applies => words.iter().find_map(|files| self.host_name_in_any(files)),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn host_name_in_any(&mut self, wildcards: &str) -> Option<Value> {
        let folder = self.with_home(&"~/.ssh".into())?;
        let files = self.process.view.glob(&folder, &self.with_home(&wildcards.into())?, Globbing::default()).ok()?;
        files.iter().find_map(|file| self.host_name_in(&folder.descend(file)))
    }

    fn with_home(&self, path: &Value) -> Option<Value> {
        let Some(rest) = path.strip_prefix("~/") else { return Some(path.clone()) };
        Some(Value::from_path(self.process.view.world.home.as_ref()?).descend(&path.derive(rest)))
    }

    fn is_among<'p>(&self, patterns: impl Iterator<Item = &'p str>) -> bool {
        let (excluded, included): (Vec<_>, Vec<_>) = patterns.partition(|pattern| pattern.starts_with('!'));
        let fits = |wildcards: &&str| pattern::matches_ignoring_case(wildcards.trim_start_matches('!'), self.name);
        included.iter().any(fits) && !excluded.iter().any(fits)
    }

    /// Only the conditions on the host's name can be decided here. The others are taken to hold.
    fn meets(&self, conditions: &[String]) -> bool {
        conditions.array_windows().all(|[condition, patterns]| {
            !matches!(&*condition.to_ascii_lowercase(), "host" | "originalhost") || self.is_among(patterns.split(','))
        })
    }
}
