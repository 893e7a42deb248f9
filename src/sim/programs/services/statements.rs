//! Finds the statements that a tool sends to a database, in its options, operands, files and input.

use super::line::Line;
use super::query::{Item, Language, Reader};
use super::tool::{Operand, Query, QueryOperands};
use crate::model::effect::{Clue, Impact, Service};
use crate::model::limits::{self, Limit};
use crate::model::value::Value;
use crate::sim::programs::process::Process;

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
        self.text(process, &process.text_of(&content)?, &folder)?;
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
