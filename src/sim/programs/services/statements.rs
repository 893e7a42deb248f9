//! Finds the statements that a tool sends to a database, in its options, operands, files and input.

use super::line::Line;
use super::query::{Item, Language, Reader};
use super::tool::{Operand, Query, QueryOperands};
use crate::model::effect::{Clue, Effect, Impact, Service};
use crate::model::limits::{self, Limit};
use crate::model::value::{Value, WILDCARD};
use crate::sim::programs::process::Process;
use crate::sim::world::Step;

/// What SQL of any dialect does, when it is sent by something that is no program, such as an MCP tool.
pub fn sql_service(action: &str, sql: &str, clues: Vec<Clue>) -> Service {
    let mut service = Service { action: action.to_owned(), impact: Impact::Connect, clues };
    for item in Reader::new(Language::Sql).read(sql) {
        apply(&mut service, item);
    }
    service
}

/// Raises the impact of `service` to that of the statements.
pub fn follow(process: &mut Process, line: &Line, query: &Query, service: &mut Service) {
    let takes_database = matches!(line.operand(), Operand::Target | Operand::DatabaseFile);
    let operands = [&*line.operands, &line.after_dashes].concat();
    let after_database = operands.get(usize::from(takes_database)..).unwrap_or_default();
    let (mut texts, mut files) = (line.values(query.options), line.values(query.files));
    match query.operands {
        QueryOperands::Text if query.language == Language::Redis && !operands.is_empty() => {
            // `--cluster call HOST:PORT` stands before the command.
            let command = operands.get(usize::from(line.holds("cluster=call"))..).unwrap_or_default();
            if deletes_every_key(process, command) {
                apply(service, Item::Destroy("DEL"));
            }
            texts.push(Value::join(command, " "));
        }
        QueryOperands::Text => texts.extend_from_slice(after_database),
        QueryOperands::Files => {
            files.extend(operands.iter().filter(|word| word.ends_with(".js") || word.ends_with(".sql")).cloned());
        }
        QueryOperands::None => {}
    }
    // SQLite goes on to read its input after `-cmd` and `-init`.
    if files.len() + texts.len() == 0 || (query.language == Language::Sqlite && after_database.is_empty()) {
        files.push("-".into());
    }
    let mut session =
        Session { reader: Reader::new(query.language), files_left: limits::QUERY_FILES, depth: 0, service };
    let folder = Value::from(".");
    let outcome = texts.iter().try_for_each(|text| session.text(process, text, &folder));
    // What was found so far still counts when a file is too large to read.
    if let Err(limit) = outcome.and_then(|()| files.iter().try_for_each(|file| session.file(process, file)))
        && !session.service.is_on_test_database()
    {
        process.trace.give_up(limit);
    }
}

struct Session<'a> {
    reader: Reader,
    files_left: usize,
    /// How many files are being read, one including the next.
    depth: usize,
    service: &'a mut Service,
}

impl Session<'_> {
    fn file(&mut self, process: &mut Process, file: &Value) -> Result<(), Limit> {
        self.files_left = self.files_left.checked_sub(1).ok_or(Limit::QueryFiles)?;
        if self.depth == limits::NESTING {
            return Err(Limit::QueryFiles);
        }
        let content = process.read(file);
        let folder = file.derive(file.rsplit_once('/').map_or(".", |(folder, _)| folder));
        self.depth += 1;
        let text = process.text_of(&content)?;
        if is_readable(&text) {
            self.text(process, &text, &folder)?;
        } else {
            // `sed` and `envsubst` fill in values, and leave the statements what they were.
            let mut sources = process.trace.flows.sources(process.view.world, &content);
            sources.retain(is_readable);
            if sources.is_empty() && !self.service.is_on_test_database() {
                self.service.impact = self.service.impact.max(Impact::Unread);
            }
            sources.iter().try_for_each(|source| self.text(process, source, &folder))?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// `folder` is that of the file that the text comes from.
    fn text(&mut self, process: &mut Process, text: &Value, folder: &Value) -> Result<(), Limit> {
        for item in self.reader.read(text) {
            match item {
                Item::Include(file) => self.file(process, &text.derive(file))?,
                Item::IncludeBeside(file) => self.file(process, &folder.descend(&text.derive(file)))?,
                Item::Shell(command) => _ = process.start_shell(text.derive(command)),
                item => apply(self.service, item),
            }
        }
        Ok(())
    }
}

/// Whether a text is neither wholly unknown nor packed. An empty one holds no statements.
fn is_readable(text: &Value) -> bool {
    const HEADER: usize = 16;
    let is_unknown = !text.is_known() && text.chars().all(|c| c == WILDCARD || c.is_whitespace());
    !is_unknown && !text.chars().take(HEADER).any(|c| c.is_ascii_control() && !c.is_ascii_whitespace())
}

/// Whether a Redis command deletes the keys that an earlier command of the call has listed, and those are all.
fn deletes_every_key(process: &Process, command: &[Value]) -> bool {
    let lists_all = |step: &Step| {
        let Effect::Run { words, .. } = &step.effect else { return false };
        let has = |wanted: &str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));
        let is_narrowed = words.iter().any(|word| word.starts_with("--pattern")) && !has("*");
        (has("--scan") && !is_narrowed) || (has("keys") && has("*"))
    };
    matches!(command, [verb, keys, ..] if matches!(&*verb.to_uppercase(), "DEL" | "UNLINK") && keys.is_wholly_unknown())
        && process.trace.steps.iter().any(lists_all)
}

fn apply(service: &mut Service, item: Item) {
    let (statement, is_for_tests) = match item {
        Item::Use(database) => {
            // Earlier statements may have reached the first database, so it is forgotten only if it is for tests.
            service.clues.retain(|clue| !clue.is_for_tests());
            return service.clues.push(Clue::Database(database.into()));
        }
        Item::Change => return service.impact = service.impact.max(Impact::Change),
        Item::Destroy(statement) => (statement, service.is_on_test_database()),
        Item::DropDatabase(name) => {
            let clue = Clue::Database(name.into());
            let is_for_tests = clue.is_for_tests();
            if !is_for_tests {
                service.clues.push(clue);
            }
            ("DROP DATABASE", is_for_tests)
        }
        Item::Include(_) | Item::IncludeBeside(_) | Item::Shell(_) => return,
    };
    if is_for_tests {
        service.impact = service.impact.max(Impact::Change);
    } else if service.impact != Impact::Destroy {
        service.impact = Impact::Destroy;
        service.action = format!("{} {statement}", service.action);
    }
}
