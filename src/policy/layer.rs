//! One file while it is laid over the policy so far: reading its values, reporting its faults, and
//! holding back whatever needs the user's trust.

use std::path::Path;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde_json::Value;
use toml::de::DeValue;

use super::as_meant::names::Form;
use super::as_meant::text::{Role, Understood};
use super::as_meant::{anchor, commands, paths};
use super::command_patterns::CommandPatterns;
use super::globs::Globs;
use super::in_force::Policy;
use super::problem::{Problem, nearest, shortened};
use super::read::{PolicyText, Written};
use super::schema;
use super::source::{Origin, Source};
use super::trust::Ledger;
use crate::model::message::Message;

pub struct Layer<'a> {
    pub policy: &'a mut Policy,
    /// The place of the setting that is being read.
    pub origin: Origin,
    /// Where the layer's globs start and its gates run.
    pub base: Rc<Path>,
    /// The file belongs to a repository around this one, so it loosens nothing here, and has no say about git.
    pub encloses: bool,
    /// The lines of the keys of the table that was read last.
    pub(super) key_lines: Vec<(String, usize)>,
    pub(super) guard_names: &'a [&'static str],
    pub(super) text: &'a PolicyText,
    pub(super) ledger: &'a Ledger<'a>,
}

impl Layer<'_> {
    pub fn is_exception(&self) -> bool {
        matches!(self.origin.source, Source::Exception(_))
    }

    /// Whether a setting takes effect. It does unless a project's file loosens something and lacks the trust.
    pub fn admits(&mut self, key: &str, value: &impl Serialize, loosens: bool) -> bool {
        let is_admitted = !loosens || !self.origin.source.is_project() || self.is_trusted(key, value);
        if is_admitted {
            self.policy.origins.push((key.to_owned(), self.origin.clone()));
        }
        is_admitted
    }

    /// The items that take effect, of a list whose every item loosens something.
    pub fn admitted_items(&mut self, key: &str, items: Vec<String>) -> Vec<String> {
        let admitted = match (self.policy.root.as_deref(), self.encloses) {
            _ if items.is_empty() || !self.origin.source.is_project() => items,
            (Some(root), false) => {
                let folder = self.base.strip_prefix(root).unwrap_or(&self.base);
                let (request, admitted) = self.ledger.look_up_items(key, &items, folder, &self.origin.source);
                self.policy.requests.push(request);
                admitted
            }
            _ => Vec::new(),
        };
        if !admitted.is_empty() {
            self.policy.origins.push((key.to_owned(), self.origin.clone()));
        }
        admitted
    }

    /// Whether the user trusts a setting. It is listed for `monban trust` either way.
    pub fn is_trusted(&mut self, key: &str, value: &impl Serialize) -> bool {
        let (Some(root), false) = (self.policy.root.as_deref(), self.encloses) else { return false };
        let folder = self.base.strip_prefix(root).unwrap_or(&self.base);
        let request = self.ledger.look_up(key, value, folder, &self.origin.source);
        let trusted = request.trusted;
        self.policy.requests.push(request);
        trusted
    }

    /// A list of paths that starts at this layer's folder.
    pub fn paths(&mut self, entries: Vec<String>, role: Role) -> Globs {
        paths::doubt_about_list(&entries).into_iter().for_each(|doubt| self.report(doubt));
        self.globs(entries, role)
    }

    /// The paths that take effect, of a list whose every entry loosens something.
    pub(super) fn admitted_paths(&mut self, key: &str, entries: Vec<String>) -> Globs {
        paths::doubt_about_list(&entries).into_iter().for_each(|doubt| self.report(doubt));
        let admitted = self.admitted_items(key, entries);
        self.globs(admitted, Role::Loosens)
    }

    fn globs(&mut self, entries: Vec<String>, role: Role) -> Globs {
        let base = Rc::clone(&self.base);
        let entries = self.text.with_backslashes(entries, |entry| anchor::exists(&base, entry));
        let lines = self.as_meant(&entries, |entry| paths::lines(entry, &base, role));
        Globs::new(&base, lines).read_from(entries)
    }

    pub fn commands(&mut self, entries: Vec<String>, role: Role) -> CommandPatterns {
        // A tab may stand between a command's words.
        let entries = self.text.with_backslashes(entries, |_| true);
        let read = |entry: &str| Understood::new(commands::patterns(entry, role), commands::doubt(entry, role));
        CommandPatterns(self.as_meant(&entries, read))
    }

    pub fn names(&mut self, entries: Vec<String>, form: Form, role: Role) -> Vec<String> {
        let entries = if let Form::Branches = form { self.text.with_backslashes(entries, |_| false) } else { entries };
        self.as_meant(&entries, |entry| form.read(entry, role))
    }

    /// Reports each entry that can never match or that is in doubt, at its own line.
    fn as_meant(&mut self, entries: &[String], read: impl Fn(&str) -> Understood) -> Vec<String> {
        let (mut meant, list_line) = (Vec::new(), self.origin.line);
        for entry in entries {
            let Understood { entries: more, doubt } = read(entry);
            meant.extend(more);
            if let Some(cause) = doubt {
                self.origin.line = self.text.line_of_string(entry, list_line);
                self.report(cause);
                self.origin.line = list_line;
            }
        }
        meant
    }

    pub fn check_guard_name(&self, name: &str) -> Result<(), Message> {
        match nearest(name, self.guard_names) {
            _ if self.guard_names.contains(&name) => Ok(()),
            Some(likely) => Err(m::misspelt_guard(shortened(name), likely)),
            None => Err(m::unknown_guard(shortened(name))),
        }
    }

    /// A list of paths to guard. The user's own also holds outside any project.
    pub fn guarded_paths(&mut self, lines: Vec<String>) -> Globs {
        self.paths(lines, Role::Tightens).everywhere(matches!(self.origin.source, Source::User(_)))
    }

    /// The nearest number in the range, which is reported if it is another.
    pub fn clamped(&mut self, key: &str, number: u32, least: u32, most: u32) -> u32 {
        let used = number.max(least).min(most);
        if used != number {
            self.report_key(key, m::out_of_range(number, least, most, used));
        }
        used
    }

    /// Reports a fault in the setting that is being read. The rest of the file holds.
    pub fn report(&mut self, cause: Message) {
        self.suggest(cause, None);
    }

    /// Reports a fault in one key of the table that is being read.
    pub fn report_key(&mut self, key: &str, cause: Message) {
        let table_line = self.origin.line;
        self.origin.line = self.key_lines.iter().find(|(known, _)| known == key).map_or(table_line, |(_, line)| *line);
        self.report(cause);
        self.origin.line = table_line;
    }

    pub(super) fn suggest(&mut self, cause: Message, did_you_mean: Option<String>) {
        self.policy.problems.push(Problem { did_you_mean, ..Problem::at(&self.origin, cause) });
    }

    /// Makes `written` the setting that is being read.
    pub(super) fn move_to(&mut self, written: &Written) {
        self.origin.line = self.text.line_at(written.span().start);
    }

    /// One value, or `None` once it is reported as wrong.
    pub(super) fn read<T: DeserializeOwned + JsonSchema>(&mut self, key: &str, written: &Written) -> Option<T> {
        self.move_to(written);
        let value = T::deserialize(written.clone().into_deserializer()).ok();
        if value.is_none() {
            self.report_wrong_value(key, written, &schema::of::<T>());
        }
        value
    }

    /// A table, less the keys that are unknown or have a wrong value. Each key of `T` must be optional.
    pub(super) fn read_table<T: DeserializeOwned + JsonSchema>(&mut self, name: &str, written: &Written) -> Option<T> {
        let read = |table: Written| {
            let mut has_unknown_key = false;
            let value = serde_ignored::deserialize(table.into_deserializer(), |_| has_unknown_key = true);
            if has_unknown_key { None::<T> } else { value.ok() }
        };
        let table = written.get_ref().as_table()?;
        self.move_to(written);
        self.key_lines =
            table.keys().map(|key| (key.get_ref().to_string(), self.text.line_at(key.span().start))).collect();
        if let Some(value) = read(written.clone()) {
            return Some(value);
        }
        // Only a faulty table pays for the schema, and for being read key by key.
        let schema = schema::of::<T>();
        let table_of = |keys| Written::new(written.span(), DeValue::Table(keys));
        let mut sound = Vec::new();
        for (key, value) in table {
            self.move_to(value);
            match schema["properties"].get(&**key.get_ref()) {
                None => self.report_unknown_key(name, key.get_ref(), &schema::keys(&schema)),
                Some(_) if read(table_of([(key.clone(), value.clone())].into_iter().collect())).is_some() => {
                    sound.push((key.clone(), value.clone()));
                }
                Some(wanted) => self.report_wrong_value(&format!("{name}.{}", key.get_ref()), value, wanted),
            }
        }
        self.move_to(written);
        read(table_of(sound.into_iter().collect()))
    }

    /// `table` is empty for the top of the file.
    pub(super) fn report_unknown_key(&mut self, table: &str, key: &str, known: &[&str]) {
        // TOML puts every key below a table's header into that table.
        if !table.is_empty() && ["language", "wrappers", "min_version"].contains(&key) {
            return self.report(m::belongs_at_top(key));
        }
        let name = if table.is_empty() { key.to_owned() } else { format!("{table}.{key}") };
        self.suggest(m::unknown_key(shortened(&name)), nearest(key, known));
    }

    fn report_wrong_value(&mut self, key: &str, written: &Written, wanted: &Value) {
        let (choices, word) = (schema::choices(wanted), written.get_ref().as_str());
        let advice = match (word, wanted["type"].as_str()) {
            (Some(word), _) if !choices.is_empty() => m::unknown_value(shortened(word), Message::list(&choices)),
            _ if !choices.is_empty() => m::needs_choice(Message::list(&choices)),
            (_, Some("array")) => m::needs_list(),
            (_, Some("boolean")) => m::needs_flag(),
            (_, Some("integer")) => m::needs_number(),
            (_, Some("object")) => m::needs_table(),
            _ => m::needs_text(),
        };
        self.suggest(m::ignored(key, advice), word.and_then(|word| nearest(word, &choices)));
    }

    /// For `[protect]` in place of `[[protect]]`, or the reverse.
    pub(super) fn report_wrong_header(&mut self, name: &str, header: &str) {
        self.report(m::ignored(name, m::needs_header(header)));
    }
}

mod m {
    crate::messages! {
        ignored(key, advice) { en: "`{key}` is ignored. {advice}", ja: "`{key}` は無視されます。{advice}" }
        out_of_range(value, least, most, used) {
            en: "{value} is not between {least} and {most}, so {used} is used.",
            ja: "{value} は {least}〜{most} の範囲外のため、{used} として扱います。",
        }
        needs_list() {
            en: "It must be a list, as in [\"a\", \"b\"].",
            ja: "[\"a\", \"b\"] のようなリストを書いてください。",
        }
        needs_flag() { en: "Write true or false, without quotes.", ja: "引用符を付けずに true または false と書いてください。" }
        needs_number() { en: "Write a whole number, without quotes.", ja: "引用符を付けずに 0 以上の整数を書いてください。" }
        needs_text() { en: "Write one text in quotes.", ja: "引用符で囲んだ文字列を 1 つ書いてください。" }
        needs_table() {
            en: "It must be a table of texts, as in {{ \"a\" = \"b\" }}.",
            ja: "{{ \"a\" = \"b\" }} のようなテーブルを書いてください。",
        }
        needs_choice(allowed) { en: "Write one of {allowed}, in quotes.", ja: "{allowed} のいずれかを、引用符で囲んで書いてください。" }
        needs_header(header) {
            en: "Write it as the header {header}, with its keys below.",
            ja: "見出し {header} として書き、その下にキーを並べてください。",
        }
        unknown_value(value, allowed) {
            en: "`{value}` is not one of {allowed}.",
            ja: "`{value}` は使えません。指定できるのは {allowed} です。",
        }
        unknown_key(key) { en: "Unknown key `{key}` is ignored.", ja: "不明なキー `{key}` は無視されます。" }
        belongs_at_top(key) {
            en: "`{key}` is ignored here. Move it above the first [table].",
            ja: "この位置の `{key}` は無視されます。最初の [テーブル] より上に移してください。",
        }
        unknown_guard(name) { en: "There is no guard `{name}`. `monban guards` lists them.", ja: "`{name}` というガードはありません。一覧は `monban guards`（英語）で確認できます。" }
        misspelt_guard(name, likely) { en: "There is no guard `{name}`. Did you mean `{likely}`?", ja: "`{name}` というガードはありません。`{likely}` の誤りではありませんか？" }
    }
}
