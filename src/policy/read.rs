//! One policy file into its settings, less the entries that make no sense.

use std::io::ErrorKind;
use std::path::{Component, Path};

use toml::de::{DeTable, Deserializer};

use super::file::{Example, Gate, Remind, Settings};
use super::problem::{Fault, Problem, Step, line_at};
use super::rules::{GATE_SECONDS, MOST_BLOCKS};
use super::schema::schema;
use crate::model::message::Message;
use crate::platform::files;

const POLICY_BYTES: usize = 1 << 20;
const PROBLEMS_PER_FILE: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    Project,
}

/// The settings in `file`, or `None` if it is missing or unusable. What is wrong goes to `problems`.
pub fn read(file: &Path, owner: Owner, problems: &mut Vec<Problem>) -> Option<Settings> {
    let bytes = match files::read_regular(file, POLICY_BYTES) {
        Ok(bytes) => bytes,
        // A project's file is read only once it was seen, so there this is a link that leads nowhere.
        Err(error)
            if owner == Owner::User && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
        {
            return None;
        }
        Err(error) => {
            problems.push(Problem::unusable(file, None, m::unreadable(error)));
            return None;
        }
    };
    parse(file, &bytes, owner, problems).map_err(|problem| problems.push(problem)).ok()
}

fn parse(file: &Path, bytes: &[u8], owner: Owner, problems: &mut Vec<Problem>) -> Result<Settings, Problem> {
    let text = str::from_utf8(bytes)
        .map_err(|error| Problem::unusable(file, Some(line_at(bytes, error.valid_up_to())), m::not_utf8()))?;
    // A text of several lines is the same, and keeps its trust, however the file ends its lines.
    let text = &*text.replace("\r\n", "\n");
    let broken = |error| {
        Problem::misshapen_table(file, text, &schema()).unwrap_or_else(|| Problem::from_toml(file, text, &error))
    };

    let mut faults = Vec::new();
    let document = Deserializer::parse(text).map_err(broken)?;
    let mut settings: Settings =
        serde_ignored::deserialize(document, |path| faults.push(Fault::unknown_key(&path))).map_err(broken)?;
    Review { within: Vec::new(), faults: &mut faults }.file(&mut settings, owner);

    // Lines and suggestions cost a second parse and the schema, which a sound file never pays for.
    if !faults.is_empty() {
        let (document, schema) = (DeTable::parse(text).map_err(broken)?, schema());
        let faults = faults.into_iter().take(PROBLEMS_PER_FILE);
        let mut found: Vec<_> =
            faults.map(|fault| fault.into_problem(file, text, document.get_ref(), &schema)).collect();
        found.sort_by_key(|problem| problem.line);
        problems.append(&mut found);
    }
    Ok(settings)
}

/// Checks what the types cannot.
struct Review<'a> {
    within: Vec<Step>,
    faults: &'a mut Vec<Fault>,
}

impl Review<'_> {
    fn file(&mut self, settings: &mut Settings, owner: Owner) {
        self.settings(settings);
        settings.project.retain(|folder, exception| {
            self.within = vec![key("project"), key(folder)];
            let cause = match owner {
                Owner::Project => m::exceptions_are_private(),
                Owner::User if !folder.starts_with(['/', '~']) => m::exception_needs_folder(folder),
                Owner::User => {
                    self.settings(exception);
                    return true;
                }
            };
            self.report([], cause);
            false
        });
    }

    fn settings(&mut self, settings: &mut Settings) {
        self.entries("protect", &mut settings.protect, |entry| {
            entry.paths.is_empty().then(|| needs("protect", "paths"))
        });
        self.entries("command", &mut settings.command, |entry| {
            entry.patterns.is_empty().then(|| needs("command", "match")).or_else(|| bad_pattern(&entry.patterns))
        });
        self.entries("remind", &mut settings.remind, bad_reminder);
        for (index, gate) in settings.gate.iter_mut().enumerate() {
            self.limit([key("gate"), Step::Index(index), key("timeout")], &mut gate.timeout, 1, GATE_SECONDS);
        }
        self.entries("gate", &mut settings.gate, bad_gate);
        self.entries("example", &mut settings.example, bad_example);
        self.limit([key("checklist"), key("max_blocks")], &mut settings.checklist.max_blocks, 0, MOST_BLOCKS);
    }

    fn entries<T>(&mut self, table: &str, entries: &mut Vec<T>, fault: impl Fn(&T) -> Option<Message>) {
        let mut index = 0;
        entries.retain(|entry| {
            let sound = fault(entry).map(|cause| self.report([key(table), Step::Index(index)], cause)).is_none();
            index += 1;
            sound
        });
    }

    fn limit(&mut self, at: impl IntoIterator<Item = Step>, value: &mut Option<u32>, least: u32, most: u32) {
        if let Some(number) = value.as_mut().filter(|number| !(least..=most).contains(*number)) {
            let used = (*number).clamp(least, most);
            self.report(at, m::out_of_range(*number, least, most, used));
            *number = used;
        }
    }

    fn report(&mut self, at: impl IntoIterator<Item = Step>, cause: Message) {
        self.faults.push(Fault { at: self.within.iter().cloned().chain(at).collect(), cause: Some(cause) });
    }
}

fn key(name: &str) -> Step {
    Step::Key(name.to_owned())
}

fn needs(table: &str, key: &str) -> Message {
    m::entry_needs(table, key)
}

fn bad_pattern(patterns: &[String]) -> Option<Message> {
    let unsplittable = |text: &str| text.contains(['"', '\'', '#', '\\']) && super::rules::words_of(text).is_empty();
    patterns.iter().find(|text| text.trim().is_empty() || unsplittable(text)).map(m::bad_command_pattern)
}

fn bad_reminder(entry: &Remind) -> Option<Message> {
    let stays_inside = |file: &&str| {
        !file.starts_with("~/")
            && Path::new(file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    if entry.paths.is_empty() && entry.patterns.is_empty() {
        Some(m::entry_needs_either("remind", "paths", "match"))
    } else if entry.message.is_none() && entry.file.is_none() {
        Some(m::entry_needs_either("remind", "message", "file"))
    } else if let Some(file) = entry.file.as_deref().filter(|file| !stays_inside(file)) {
        Some(m::file_outside_project(file))
    } else {
        bad_pattern(&entry.patterns)
    }
}

fn bad_gate(entry: &Gate) -> Option<Message> {
    match entry.before {
        None => Some(needs("gate", "before")),
        Some(_) => entry.run.trim().is_empty().then(|| needs("gate", "run")),
    }
}

fn bad_example(entry: &Example) -> Option<Message> {
    match [&entry.command, &entry.write, &entry.read].into_iter().flatten().count() {
        1 => entry.expect.is_none().then(|| needs("example", "expect")),
        _ => Some(m::example_needs_one_call()),
    }
}

mod m {
    crate::messages! {
        unreadable(cause) { en: "The file cannot be read ({cause}).", ja: "ファイルを読み取れません（{cause}）。" }
        not_utf8() {
            en: "The file is not UTF-8 text. Save it as UTF-8.",
            ja: "ファイルの文字コードが UTF-8 ではありません。UTF-8 で保存し直してください。",
        }
        entry_needs(table, key) {
            en: "This [[{table}]] is ignored, because it has no `{key}`.",
            ja: "この [[{table}]] には `{key}` がないため、無視されます。",
        }
        entry_needs_either(table, one, other) {
            en: "This [[{table}]] is ignored, because it has neither `{one}` nor `{other}`.",
            ja: "この [[{table}]] には `{one}` も `{other}` もないため、無視されます。",
        }
        example_needs_one_call() {
            en: "This [[example]] is ignored. It needs exactly one of `command`, `write` and `read`.",
            ja: "この [[example]] は無視されます。`command`、`write`、`read` のうち 1 つだけを指定してください。",
        }
        bad_command_pattern(pattern) {
            en: "This entry is ignored, because `{pattern}` in `match` is empty or has an open quote.",
            ja: "`match` の `{pattern}` が空であるか、引用符が閉じていないため、この項目は無視されます。",
        }
        file_outside_project(file) {
            en: "This [[remind]] is ignored, because `{file}` is not a path inside the project.",
            ja: "`{file}` はプロジェクト内のパスではないため、この [[remind]] は無視されます。",
        }
        out_of_range(value, least, most, used) {
            en: "{value} is not between {least} and {most}, so {used} is used.",
            ja: "{value} は {least}〜{most} の範囲外のため、{used} として扱います。",
        }
        exceptions_are_private() {
            en: "[project.\"…\"] is ignored here. It belongs in the user's own file.",
            ja: "[project.\"…\"] はユーザー自身の設定ファイルにだけ書けます。ここでは無視されます。",
        }
        exception_needs_folder(folder) {
            en: "[project.\"{folder}\"] is ignored. The folder must start with `/` or `~/`.",
            ja: "[project.\"{folder}\"] は無視されます。フォルダーは `/` または `~/` から書いてください。",
        }
    }
}
